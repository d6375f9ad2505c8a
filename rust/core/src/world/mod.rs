//! What one world holds: its agents, their bodies, its targets, noises, evidence and light. Each owns its state.

mod agents;
mod crowd;
mod evidence;
mod lighting;
mod noises;
mod schedule;
mod sound;
mod targets;
mod tick;

pub(crate) use agents::Agents;
pub(crate) use crowd::{Crowd, NearBody};
pub(crate) use evidence::EvidenceSet;
pub(crate) use lighting::Lighting;
pub(crate) use noises::{Noises, PendingNoise};
pub(crate) use schedule::Schedule;
pub(crate) use sound::{SoundPath, SoundScratch};
pub(crate) use targets::{TARGET_SPEED_LIMIT, Targets};
pub use tick::{Budgets, Output};
pub(crate) use tick::{Tick, sort_by_urgency};
