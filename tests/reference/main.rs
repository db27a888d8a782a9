//! What the crate says about the API: its docs, names and facts, and its plain types' traits.

mod answers;
mod docs;
mod names;
mod plain;
mod roles;
