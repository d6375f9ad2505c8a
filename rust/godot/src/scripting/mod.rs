//! Runs the behaviour-tree nodes and query tests that need the engine, such as scripts, with no lock held.

mod errors;
mod host;
mod instance;
mod instances;
mod queries;
mod state;
pub mod status;

pub use errors::{catch_script_errors, stop_counting_errors};
pub use instance::ScriptSnapshot;
pub use instances::set_context_factory;
pub use queries::{WaryQueryResult, advance_query, cancel_queries, run_query};
pub use state::{abort_trees, is_running_tree, reset, restore, run_tree, scoped_key, snapshot};
