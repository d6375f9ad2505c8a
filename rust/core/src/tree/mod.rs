//! Behaviour trees: one flat definition shared by all, and a small running state for each actor.
//!
//! The runtime knows nothing of what tasks do. A [`Host`] runs them.

mod definition;
mod runner;
#[cfg(test)]
mod tests;

pub use definition::{Abort, Branch, Condition, Kind, Number, Tree};
pub use runner::Runner;
use serde::{Deserialize, Serialize};

use crate::blackboard::Key;

/// How a node ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It did what it set out to.
    Success,
    /// It could not.
    Failure,
    /// Something above it cut it short.
    Aborted,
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

    /// Running until a deadline, and a success from then on.
    pub fn until(deadline: f64, now: f64) -> Self {
        if crate::is_due(deadline, now) { Self::SUCCESS } else { Self::Running(deadline) }
    }
}

/// What one node remembers for one actor.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Scratch {
    /// A moment that matters to the node.
    pub time: f64,
    /// A count, or for a composite the child that is running.
    pub step: u16,
}

/// Whoever a tree runs for.
pub trait Host<Task> {
    /// The host's own clock.
    fn now(&self) -> f64;
    /// The value of a parameter.
    fn number(&self, number: Number) -> f32;
    /// Whether a condition is true.
    fn holds(&self, condition: &Condition) -> bool;
    /// Starts a task.
    fn enter(&mut self, task: &Task, scratch: &mut Scratch);
    /// Carries a task on. It follows `enter` in the same tick.
    fn tick(&mut self, task: &Task, scratch: &mut Scratch) -> Status;
    /// Ends a task. It is called exactly once for each `enter`.
    fn exit(&mut self, task: &Task, outcome: Outcome);
}

impl Condition {
    /// The key whose changes can turn this condition.
    fn key(&self) -> Key {
        match *self {
            Self::Equals(key, _) | Self::InRange(key, _) => key,
        }
    }
}
