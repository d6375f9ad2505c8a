//! The cover that an agent fights from, and when it must leave it.

use glam::Vec3;

use super::outbox::Request;
use super::{Agent, engagement};
use crate::base::Shift;
use crate::blackboard::Stance;

/// The target has flanked the cover once it is this many radians from where it was, as seen from there.
const FLANK_ANGLE: f32 = 0.5;
/// It has also done so by coming this near.
const OVERRUN_DISTANCE: f32 = 2.5;
/// The seconds that a look takes to catch up with a body that has just hidden.
const SETTLING_TIME: f64 = 0.4;
/// For this many seconds after it has taken cover, an agent does not give up on a target that is out of sight.
const PATIENCE: f64 = 12.0;
/// An agent advances while it is further from its target than this many times `combat_range`.
const ADVANCE_BEYOND: f32 = 1.25;

/// A place that hides an agent from its target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cover {
    place: Vec3,
    /// Where the target was when the place was chosen.
    threat: Vec3,
    /// When the agent last set out for it.
    taken_at: f64,
    /// When it got there, unless it has since stood up or stepped out.
    hidden_at: Option<f64>,
    /// Whether it was seen or hurt while it was hiding there.
    is_blown: bool,
    has_fired: bool,
    /// Whether it is the agent's turn to leave for a nearer place.
    is_advancing: bool,
}

impl Cover {
    pub fn shift(&mut self, shift: &Shift) {
        shift.apply([&mut self.place, &mut self.threat]);
    }

    fn protects(&self, agent: &Agent) -> bool {
        let [then, now] = [self.threat, agent.targeting.last_known().unwrap_or(self.threat)].map(|it| it - self.place);
        let is_overrun = now.length() < OVERRUN_DISTANCE.min(then.length() - 1.0);
        !self.is_blown && !is_overrun && then.normalize_or_zero().distance(now.normalize_or_zero()) < FLANK_ANGLE
    }
}

fn current(agent: &Agent) -> Option<&Cover> {
    engagement::current(agent)?.cover.as_ref()
}

fn current_mut(agent: &mut Agent) -> Option<&mut Cover> {
    current(agent)?;
    agent.engagement.as_mut()?.cover.as_mut()
}

/// Whether it has cover, even if that has been flanked.
pub(crate) fn has_any(agent: &Agent) -> bool {
    current(agent).is_some()
}

/// Whether it has cover that still hides it.
pub(super) fn is_valid(agent: &Agent) -> bool {
    place(agent).is_some()
}

/// Where that cover is.
pub(super) fn place(agent: &Agent) -> Option<Vec3> {
    current(agent).filter(|cover| cover.protects(agent)).map(|cover| cover.place)
}

/// The place where it has just been seen or hurt, which it must not choose again.
pub(crate) fn blown(agent: &Agent) -> Option<Vec3> {
    current(agent).filter(|cover| cover.is_blown).map(|cover| cover.place)
}

/// Whether it is at its cover, and has not stood up or stepped out.
pub(super) fn is_hiding(agent: &Agent) -> bool {
    current(agent).is_some_and(|cover| cover.hidden_at.is_some())
}

pub(crate) fn is_advancing(agent: &Agent) -> bool {
    current(agent).is_some_and(|cover| cover.is_advancing)
}

/// Until when it keeps fighting a target that it does not see, because it is hiding from it.
pub(super) fn patient_until(agent: &Agent) -> f64 {
    current(agent).map_or(0.0, |cover| cover.taken_at + PATIENCE)
}

/// Sets out for a place, which may be the cover that it has.
pub(super) fn take(agent: &mut Agent, place: Vec3) {
    let threat = agent.targeting.last_known().unwrap_or(place);
    let new = Cover {
        place,
        threat,
        taken_at: agent.now,
        hidden_at: None,
        is_blown: false,
        has_fired: false,
        is_advancing: is_advancing(agent),
    };
    let old = current(agent).filter(|old| old.place.distance(place) < 0.1 && old.protects(agent));
    let cover =
        old.map_or(new, |old| Cover { taken_at: agent.now, has_fired: old.has_fired && !old.is_advancing, ..*old });
    if let Some(engagement) = engagement::current_mut(agent) {
        engagement.cover = Some(cover);
    }
}

pub(super) fn arrive(agent: &mut Agent) {
    let now = agent.now;
    if let Some(cover) = current_mut(agent) {
        cover.hidden_at.get_or_insert(now);
        cover.is_advancing = false;
    }
}

/// Notes that the agent stands up or steps out.
pub(super) fn break_cover(agent: &mut Agent, is_firing: bool) {
    if let Some(cover) = current_mut(agent) {
        cover.hidden_at = None;
        cover.has_fired |= is_firing;
    }
}

/// Gives up a place that cannot be reached or fired from. It is not chosen again next.
pub(super) fn abandon(agent: &mut Agent) {
    if let Some(cover) = current_mut(agent) {
        *cover = Cover { is_blown: true, is_advancing: false, taken_at: -PATIENCE, ..*cover };
    }
}

pub(super) fn allow_advance(agent: &mut Agent) {
    if let Some(cover) = current_mut(agent) {
        cover.is_advancing = true;
    }
}

/// At each thought, checks that a hiding agent is still hidden, and asks for its turn to advance.
pub(super) fn review(agent: &mut Agent) {
    let Some((&cover, hidden_at)) = current(agent).and_then(|cover| Some((cover, cover.hidden_at?))) else { return };
    let settled_at = hidden_at + SETTLING_TIME;
    let is_exposed = agent.sees_target() || engagement::hurt_at(agent).is_some_and(|time| time > settled_at);
    if agent.now > settled_at && is_exposed {
        if let Some(cover) = current_mut(agent) {
            cover.is_blown = true;
        }
    } else if cover.has_fired
        && !cover.is_advancing
        && agent.combat.stance() != Stance::Defensive
        && agent.distance_to(cover.threat) > ADVANCE_BEYOND * agent.profile().combat_range
    {
        agent.outbox.request(Request::Advance);
    }
}

crate::save::persist! {
    Cover as Cover { place, threat, taken_at, hidden_at, is_blown, has_fired, is_advancing }
}
