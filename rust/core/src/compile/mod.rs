//! Turns documents into the shared forms that actors run, and says what is wrong with them.

mod chart;
mod keys;
mod leaves;
mod nodes;
mod query;
mod stock;

pub use chart::chart;
pub use keys::plan;
pub use nodes::{subtree, tree};
pub use query::query;
pub(crate) use stock::any_stock_query;
pub use stock::stock_chart;

/// What is wrong, with the path of the node that it is wrong with.
pub type Problem = String;
