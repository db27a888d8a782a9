//! Runs the histogram program as a user does.

mod command_line;
mod counts;
mod files;
mod harness;
mod refusals;
