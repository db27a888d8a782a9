//! The drop-in library.
