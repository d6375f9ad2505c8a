//! The numbers by which scripts know the status of a tree node. They are constants on `Wary`.

use wary_core::behavior::tree::Outcome;

/// `Wary.SUCCESS`.
pub const SUCCESS: i64 = 1;
/// `Wary.FAILURE`.
pub const FAILURE: i64 = 2;
/// `Wary.RUNNING`.
pub const RUNNING: i64 = 3;
/// `Wary.ABORTED`.
pub const ABORTED: i64 = 4;

/// The number for one of the core's outcomes.
pub fn from_outcome(outcome: Outcome) -> i64 {
    match outcome {
        Outcome::Success => SUCCESS,
        Outcome::Failure => FAILURE,
        Outcome::Aborted => ABORTED,
    }
}
