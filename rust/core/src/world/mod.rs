//! What one world holds: its agents, their bodies, its targets, noises, evidence, smart objects and light. Each owns its state.

mod agents;
mod budgets;
mod crowd;
mod evidence;
mod injuries;
mod lighting;
mod noises;
mod objects;
mod schedule;
mod sound;
mod targets;
mod tick;

pub(crate) use agents::Agents;
pub(crate) use budgets::Backlogs;
pub use budgets::{Budgets, Work};
pub(crate) use crowd::{Crowd, CrowdRole, NearBody};
pub(crate) use evidence::{EvidenceSet, EvidenceState};
pub(crate) use injuries::{Injuries, Injury};
pub(crate) use lighting::Lighting;
pub(crate) use noises::{Noises, PendingNoise};
pub(crate) use objects::{ObjectEntry, SmartObjects};
pub(crate) use schedule::Schedule;
pub(crate) use sound::{SoundPath, SoundScratch};
pub(crate) use targets::{TARGET_SPEED_LIMIT, Targets};
pub use tick::Output;
pub(crate) use tick::{Tick, sort_by_urgency};
