//! Ids, time, randomness and geometry, which every other module uses.

mod body;
mod bounds;
mod changed;
mod fingerprint;
mod foreign;
pub(crate) mod geometry;
mod grid;
mod ids;
mod numbered;
pub mod prefetch;
mod random;
mod shift;

pub use body::{BodyShape, Pose, up};
pub use bounds::Bounds;
pub(crate) use changed::Changed;
pub use fingerprint::fingerprint;
pub use foreign::{Foreign, ForeignValue};
pub(crate) use grid::Grid;
pub(crate) use ids::Squad;
pub use ids::{AgentKey, Name, ObjectId, TargetKey};
pub use numbered::Numbered;
pub(crate) use random::Random;
pub use shift::Shift;

/// Whether a deadline has come. Sums of tick lengths fall slightly short of round times.
pub(crate) fn is_due(deadline: f64, now: f64) -> bool {
    deadline <= now + 1e-5
}
