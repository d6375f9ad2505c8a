//! Reads and writes documents as RON text.

mod read;
mod text;
mod write;

pub use read::{ReadError, read};
pub use write::{summary, write};
