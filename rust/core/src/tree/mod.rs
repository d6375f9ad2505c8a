//! Behaviour trees: one flat definition shared by all, and a small running state for each actor.

mod composites;
mod definition;
mod observers;
mod runner;

use std::sync::Arc;

pub use definition::{Abort, Comparison, External, Label, Operand, Tree};
pub(crate) use definition::{Attack, Chore, Condition, Kind, Node, Question, Service, Task, resolve};
pub use runner::Runner;
use serde::{Deserialize, Serialize};

use crate::actor::Actor;

/// How a node ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// It did what it set out to.
    Success,
    /// It could not.
    Failure,
    /// Something above it cut it short.
    Aborted,
}

impl Outcome {
    /// Success or failure.
    pub fn of(succeeds: bool) -> Self {
        if succeeds { Self::Success } else { Self::Failure }
    }
}

/// What a tick of a node gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// It has ended.
    Done(Outcome),
    /// It goes on, and needs no tick before this time unless its actor is disturbed.
    Running(f64),
}

impl Status {
    /// Ended well.
    pub const SUCCESS: Self = Self::Done(Outcome::Success);
    /// Ended badly.
    pub const FAILURE: Self = Self::Done(Outcome::Failure);
    /// Going on until something wakes it.
    pub const ASLEEP: Self = Self::Running(f64::MAX);
    /// Going on in the next tick.
    pub const BUSY: Self = Self::Running(0.0);

    /// Running until a deadline, and a success from then on.
    pub fn until(deadline: f64, now: f64) -> Self {
        if crate::is_due(deadline, now) { Self::SUCCESS } else { Self::Running(deadline) }
    }

    /// The same, but awake by this time at the latest.
    fn by(self, time: f64) -> Self {
        if let Self::Running(until) = self { Self::Running(until.min(time)) } else { self }
    }
}

/// What one node remembers for one actor.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scratch {
    /// A moment that matters to the node.
    pub time: f64,
    /// A count, a stamp, or for a composite the child that is running.
    pub step: u32,
}

/// What a tree asks of an external node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    /// A task or a decorator starts. Failure ends it at once.
    Enter,
    /// A task goes on, or a service runs, this long after it last did.
    Tick(f64),
    /// A decorator's child is about to start. Unless the answer is running, the decorator ends with it.
    Before,
    /// A decorator's child has ended. If the answer is running, the child runs again.
    After(Outcome),
    /// A task or a decorator ends. There is exactly one for each enter.
    Exit(Outcome),
    /// A condition is asked. Success is true.
    Check,
}

/// Whoever a tree runs for.
pub trait Host {
    /// Lends the actor for a moment.
    fn actor<R>(&mut self, use_it: impl FnOnce(&mut Actor) -> R + Send) -> R;

    /// Runs an external node. The game's code may do anything meanwhile.
    fn call(&mut self, node: &Arc<External>, call: Call) -> Status;
}

/// An actor runs by itself the trees that have no external nodes.
impl Host for Actor {
    fn actor<R>(&mut self, use_it: impl FnOnce(&mut Actor) -> R + Send) -> R {
        use_it(self)
    }

    fn call(&mut self, _: &Arc<External>, _: Call) -> Status {
        Status::FAILURE
    }
}

crate::save::persist! {
    Scratch as NodeMemory { time, step }
}

crate::save::persist_enum!(Outcome { 0 Success, 1 Failure, 2 Aborted });
