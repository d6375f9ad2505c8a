//! Behaviour trees: one flat definition that all its owners share, and a small running state for each.

mod branch;
mod composites;
mod definition;
mod leaves;
mod memory;
mod observers;
mod runner;
mod script;
mod task_state;
#[cfg(test)]
mod tests;
mod trace;
mod utility;
mod walk;

use std::sync::Arc;

pub(crate) use branch::Branch;
pub use definition::{Abort, Comparison, Label, Tree};
pub(crate) use definition::{Condition, NodeKind, Predicate, Service, ServiceAction};
pub(crate) use leaves::{Check, Gate, Task, Update};
pub(crate) use memory::NodeState;
pub use runner::Runner;
pub(crate) use script::resolve_key;
pub use script::{ScriptCall, ScriptKind, ScriptNode};
pub(crate) use task_state::{Cursor, TaskState, task_state};
pub use trace::{Breakpoint, NodeReport};
pub(crate) use utility::Consideration;

use crate::base::is_due;

/// How a node ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It did what it was meant to.
    Success,
    /// It could not.
    Failure,
    /// A node above it cut it short.
    Aborted,
}

impl Outcome {
    /// Success or failure.
    pub fn of(succeeds: bool) -> Self {
        if succeeds { Self::Success } else { Self::Failure }
    }
}

/// What a tick of a node returns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// It has ended.
    Done(Outcome),
    /// It goes on, and needs no tick before this time unless the tree is woken.
    Running(f64),
}

impl Status {
    /// Ended well.
    pub const SUCCESS: Self = Self::Done(Outcome::Success);
    /// Ended badly.
    pub const FAILURE: Self = Self::Done(Outcome::Failure);
    /// Running until the tree is woken.
    pub const ASLEEP: Self = Self::Running(f64::MAX);
    /// Running, and due again in the next tick.
    pub const BUSY: Self = Self::Running(0.0);

    /// Success or failure.
    pub fn of(succeeds: bool) -> Self {
        Self::Done(Outcome::of(succeeds))
    }

    /// Running until a deadline, and a success from then on.
    pub fn until(deadline: f64, now: f64) -> Self {
        if is_due(deadline, now) { Self::SUCCESS } else { Self::Running(deadline) }
    }

    /// The same status, but due by this time at the latest.
    fn by(self, time: f64) -> Self {
        if let Self::Running(until) = self { Self::Running(until.min(time)) } else { self }
    }
}

/// Gives a running tree access to its owner and to the game's scripts.
///
/// The owner is lent for one call at a time, because a script may do anything to it between two calls.
pub trait Host<O> {
    /// Lends the owner to be changed.
    fn edit<R>(&mut self, change: impl FnOnce(&mut O) -> R + Send) -> R;

    /// Lends the owner to be read.
    fn read<R>(&mut self, read: impl FnOnce(&O) -> R + Send) -> R {
        self.edit(|owner| read(owner))
    }

    /// Runs a node that needs the engine.
    fn call(&mut self, node: &Arc<ScriptNode>, call: ScriptCall) -> Status;

    /// Asks a script composite which child is next, given the last one and how it ended. An error is how the
    /// composite ends instead.
    fn next_child(&mut self, _node: &Arc<ScriptNode>, _last: Option<(usize, Outcome)>) -> Result<usize, Outcome> {
        Err(Outcome::Failure)
    }
}

crate::save::persist_enum!(Outcome { 0 Success, 1 Failure, 2 Aborted });
