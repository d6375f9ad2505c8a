//! What an agent believes. Stimuli change it, and behaviour reads it in place of the world.

mod awareness;
mod crimes;
mod false_alarms;
mod memory;
mod targeting;

pub use awareness::{Awareness, Stage};
pub use crimes::KnownCrime;
pub(crate) use crimes::KnownCrimes;
pub(crate) use false_alarms::FalseAlarms;
pub use memory::{LastKnown, Memory};
pub(crate) use targeting::Targeting;
