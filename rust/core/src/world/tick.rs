//! What every phase of a tick is given, and what the tick leaves for the game.

use glam::Vec3;

use super::budgets::{Budgets, Work};
use crate::agent::smart_object::ObjectState;
use crate::base::{AgentKey, ObjectId, TargetKey};
use crate::config::Rules;
use crate::locomotion::Motion;
use crate::nav::Navigation;
use crate::nav::passages::{PassageProblem, PassageState, PassageUse};
use crate::perception::{Noise, TargetStatus};

/// What no phase changes.
#[derive(Clone, Copy)]
pub(crate) struct Tick<'a> {
    /// The world's clock, at the end of this tick.
    pub now: f64,
    pub number: u64,
    pub delta: f32,
    pub rules: &'a Rules,
    pub nav: &'a Navigation,
    pub budgets: Budgets,
}

/// What a tick leaves for the game to do, with no lock held.
#[derive(Debug, Default)]
pub struct Output {
    /// The bodies to move.
    pub motions: Vec<(AgentKey, Motion)>,
    /// The bodies that repeat their last step, and its offset. Their poses have not been read.
    pub extrapolated: Vec<(AgentKey, Vec3)>,
    /// The bodies that want no motion, but still fall, ride their floors and can be pushed.
    pub standing: Vec<AgentKey>,
    /// The agents that have events waiting. One may be listed more than once.
    pub with_events: Vec<AgentKey>,
    /// The targets whose light has been measured, and that light.
    pub lit: Vec<(TargetKey, f32)>,
    /// The targets whose statuses have changed.
    pub statuses: Vec<(TargetKey, TargetStatus)>,
    /// Agents' bodies, each with a body that it should not collide with. A pair is repeated every 0.1 s or so while that holds.
    pub passing: Vec<[ObjectId; 2]>,
    /// The noises that were made, while journals are kept.
    pub noises: Vec<Noise>,
    /// The doors, ladders and lifts whose states have changed. Of several states for one, the last holds.
    pub passages: Vec<(ObjectId, PassageState)>,
    /// The faults that have been found in ladders and lifts.
    pub passage_problems: Vec<(ObjectId, PassageProblem)>,
    /// What guards want of the passages that other peers own.
    pub passage_uses: Vec<(AgentKey, ObjectId, PassageUse)>,
    /// The smart objects whose states have changed.
    pub objects: Vec<(ObjectId, ObjectState)>,
    /// The kinds of work that the tick has left waiting.
    pub waiting: Vec<Work>,
    /// The kinds that have only now been left waiting for so long that the developer should be told.
    pub overloaded: Vec<Work>,
    /// How many rays the tick cast.
    pub rays: u32,
    /// How many paths it found.
    pub paths: u32,
}

impl Output {
    pub(crate) fn clear(&mut self) {
        self.motions.clear();
        self.extrapolated.clear();
        self.standing.clear();
        self.with_events.clear();
        self.lit.clear();
        self.statuses.clear();
        self.passing.clear();
        self.noises.clear();
        self.passages.clear();
        self.passage_problems.clear();
        self.passage_uses.clear();
        self.objects.clear();
        self.waiting.clear();
        self.overloaded.clear();
        self.rays = 0;
        self.paths = 0;
    }
}

/// Sorts a queue by falling urgency. Keys break ties, so that the order is the same in every run.
pub(crate) fn sort_by_urgency(queue: &mut [(f32, AgentKey)]) {
    queue.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
}
