//! An order to follow a leader. It has the body while the agent is calm, and waits through anything else.

use glam::Vec3;

use super::{edit, hurry};
use crate::agent::event::AgentSignal;
use crate::agent::{Agent, decision, interaction, movement};
use crate::base::{ObjectId, Shift};
use crate::locomotion::MoveResult;

/// The distance between two points of a leader's trail, and how many are kept.
const TRAIL_SPACING: f32 = 0.4;
const MAX_TRAIL: usize = 64;
/// A leader that is this far from its trail's end has been put there.
const TELEPORT: f32 = 5.0;

#[derive(Clone, Debug)]
pub(crate) struct Follower {
    leader: ObjectId,
    /// None for the profile's.
    distance: Option<f32>,
    /// Where the leader has walked, the latest last.
    trail: Vec<Vec3>,
    /// Where its feet last were, and when.
    seen: Option<(Vec3, f64)>,
    may_fire: bool,
}

impl Follower {
    pub fn leader(&self) -> ObjectId {
        self.leader
    }

    pub fn distance(&self, agent: &Agent) -> f32 {
        self.distance.unwrap_or(agent.profile().follow_distance).max(agent.config.arms_length())
    }

    pub fn trail(&self) -> &[Vec3] {
        &self.trail
    }

    pub fn leader_place(&self) -> Option<Vec3> {
        self.seen.map(|(place, _)| place)
    }

    /// How the leader has moved, if its feet are now here.
    pub fn leader_velocity(&self, feet: Vec3, now: f64) -> Vec3 {
        let before = self.seen.filter(|&(place, at)| at < now && place.distance(feet) < TELEPORT);
        before.map_or(Vec3::ZERO, |(place, at)| (feet - place) / (now - at) as f32)
    }

    pub fn may_fire(&self) -> bool {
        self.may_fire
    }

    fn new(leader: ObjectId, distance: Option<f32>) -> Self {
        Self { leader, distance, trail: Vec::new(), seen: None, may_fire: false }
    }

    pub(super) fn renewed(&self) -> Self {
        Self::new(self.leader, self.distance)
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        shift.apply(self.trail.iter_mut().chain(self.seen.iter_mut().map(|(place, _)| place)));
    }
}

/// How things stand with a leader.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LeaderUpdate {
    pub feet: Vec3,
    pub may_fire: bool,
}

/// Whether it has a leader, and nothing better to do. A nested state is the game's own business.
pub(crate) fn is_keeping_up(agent: &Agent) -> bool {
    agent.social().follower.is_some() && agent.state().is_calm() && !agent.is_in_nested_state()
}

/// Starts to follow. For the same leader, it only changes the distance.
pub(in crate::agent) fn start(agent: &mut Agent, leader: ObjectId, distance: Option<f32>) {
    if let Some(follower) = edit(agent).follower.as_mut().filter(|follower| follower.leader == leader) {
        follower.distance = distance;
        return;
    }
    stop(agent);
    movement::end_order(agent, MoveResult::Cancelled);
    edit(agent).follower = Some(Follower::new(leader, distance));
    hurry(agent);
    if agent.target() == Some(leader) {
        agent.forget(leader);
    }
    if is_keeping_up(agent) {
        interaction::cancel(agent);
        decision::restart_state(agent);
    }
}

/// Ends the order. Returns whether there was one.
pub(in crate::agent) fn stop(agent: &mut Agent) -> bool {
    let had_body = is_keeping_up(agent);
    if agent.social.as_mut().and_then(|social| social.follower.take()).is_none() {
        return false;
    }
    agent.emit(AgentSignal::MoveFinished(MoveResult::Cancelled));
    if had_body {
        decision::restart_state(agent);
    }
    true
}

pub(super) fn take_update(agent: &mut Agent, update: Option<LeaderUpdate>) {
    let Some(LeaderUpdate { feet, may_fire }) = update else {
        stop(agent);
        return;
    };
    let now = agent.now;
    let Some(follower) = &mut edit(agent).follower else { return };
    follower.may_fire = may_fire;
    follower.seen = Some((feet, now));
    let gap = follower.trail.last().map_or(f32::MAX, |last| last.distance(feet));
    if gap >= TELEPORT {
        follower.trail.clear();
    }
    if gap >= TRAIL_SPACING {
        follower.trail.drain(..follower.trail.len().saturating_sub(MAX_TRAIL - 1));
        follower.trail.push(feet);
    }
}

crate::save::persist! {
    Follower as Follower { leader, distance, trail, seen, may_fire }
}
