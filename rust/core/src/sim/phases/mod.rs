//! The phases of a tick.
#![expect(clippy::too_many_arguments, reason = "a phase's signature names all that it reads and writes")]

pub mod coordinate;
pub mod crimes;
pub mod evidence;
pub mod hearing;
pub mod light;
pub mod movement;
pub mod navigation;
pub mod read;
pub mod remote_passages;
pub mod sight;
pub mod standing;
mod steering;
pub mod think;

use std::collections::VecDeque;

use crate::base::{AgentKey, ObjectId, TargetKey};
use crate::blackboard::Key;
use crate::world::{Backlogs, SoundScratch};

/// What the phases keep between ticks. Most of it is working memory, so that a steady tick allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct PhaseStates {
    pub active: ActiveAgents,
    pub hearing: SoundScratch,
    pub backlogs: Backlogs,
    pub light: VecDeque<(TargetKey, u64)>,
    pub evidence: evidence::EvidencePhase,
    pub crimes: crimes::CrimePhase,
    pub standing: standing::StandingPhase,
    pub sight: sight::SightPhase,
    pub movement: movement::MovementPhase,
    pub navigation: navigation::NavigationPhase,
    pub remote_uses: remote_passages::RemoteUses,
}

/// The agents that this tick attends to. Most are skipped in most ticks.
#[derive(Clone, Debug, Default)]
pub(crate) struct ActiveAgents {
    pub thinkers: Vec<AgentKey>,
    pub movers: Vec<AgentKey>,
    /// The thinkers that have requests in their outboxes.
    pub requesters: Vec<AgentKey>,
    /// The keys of one thinker that hold objects.
    objects: Vec<(Key, ObjectId)>,
}
