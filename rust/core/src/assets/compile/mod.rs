//! Turns documents into the shared forms that agents run, and says what is wrong with them.

mod chart;
mod nodes;
mod plan;

use std::cell::Cell;
use std::sync::Arc;

pub use chart::chart;
pub use nodes::{subtree, tree};
pub use plan::plan;

use crate::behavior::{CompileError, NodeSource};
use crate::document::Record;
use crate::query::{Query, compile_query};

/// Compiles a `Query`.
pub fn query(record: &Record) -> Result<Arc<Query>, CompileError> {
    compile_query(&NodeSource::root(record, String::new(), &Cell::default()))
}
