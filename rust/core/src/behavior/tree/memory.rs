//! The state that a node keeps for one owner between ticks.

use super::Outcome;

/// The running state of one node.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NodeState {
    pub(super) memory: NodeMemory,
    pub(super) running: bool,
    /// For a condition, its answer when its selector last evaluated it.
    pub(super) held: bool,
    /// How the node has ended, for a parallel above it.
    pub(super) ended: Option<Outcome>,
}

/// Room for one time, one whole number and one amount. It is inline, so that starting a task allocates nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct NodeMemory {
    pub time: f64,
    /// A count, an id, or for a composite the child that is running.
    pub step: u32,
    pub amount: f32,
}

impl NodeMemory {
    /// Migrates the memory of a node that does not use `step`. A save with no `amount` has that number's bits there.
    pub fn migrate_amount(&mut self) {
        let amount = f32::from_bits(std::mem::take(&mut self.step));
        if amount.is_normal() {
            self.amount = amount;
        }
    }
}

crate::save::persist! {
    NodeState as NodeState { memory, running, held, ended }
    NodeMemory as NodeMemory { time, step, amount }
}
