//! Reads and writes documents as RON text.

mod comments;
mod layout;
mod origin;
mod read;
mod syntax;
mod text;
mod trivia;
mod values;
mod write;

pub use origin::{Origin, OriginOf};
pub use read::{ReadError, read};
pub use write::{RESOURCE_TAG, Rewrite, summary, write};
