//! Users' profiles, plans, trees, charts and queries: their classes, their RON form, and the compiler.

mod classes;
pub mod compile;
mod other_classes;
pub mod review;
pub mod ron;
mod stock;

pub use classes::{all_classes, class_named, classes_with_role};
pub use stock::{stock_chart, stock_config};
