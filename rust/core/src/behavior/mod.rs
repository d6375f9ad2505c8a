//! Behaviour trees and state charts. They are generic over their owner, and know nothing of agents.

pub mod chart;
mod operand;
mod source;
pub mod tree;

use std::fmt::Debug;

pub use operand::Operand;
pub use source::CompileError;
pub(crate) use source::NodeSource;

use crate::blackboard::Blackboard;
use crate::config::profile::Profile;

/// Whatever runs a tree or a chart.
pub trait Owner: Clone + Debug + 'static {
    /// The clock of the tree that is running.
    fn now(&self) -> f64;
    /// Its keys.
    fn blackboard(&self) -> &Blackboard;
    /// The settings that parameters may name.
    fn profile(&self) -> &Profile;
    /// The next number of its random stream, from 0 up to but not including 1.
    fn draw(&mut self) -> f32;
    /// Keeps the answer of the chart's scripted condition with this index.
    fn set_polled_answer(&mut self, index: u32, holds: bool);

    /// When a debugger began to watch, if one is watching.
    fn watched_since(&self) -> Option<f64> {
        None
    }

    /// While a debugger is watching, takes the nodes that a tick has started in the tree with this fingerprint.
    fn note_entered(&mut self, _tree: u32, _nodes: &[&tree::Label]) {}
}
