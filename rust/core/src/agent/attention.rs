//! Whom an agent is after, and which place it investigates.

use glam::Vec3;

use super::event::AgentSignal;
use super::inbox::Reaction;
use super::outbox::AllyCall;
use super::{Agent, calls, leash};
use crate::base::ObjectId;
use crate::behavior::chart::{Fact, State};
use crate::knowledge::LastKnown;
use crate::locomotion::Movement;
use crate::perception::Sense;
use crate::search::SearchRole;

/// A rival must be this much more dangerous than the target to replace it.
const SWITCH_MARGIN: f32 = 0.25;

/// Chooses the target, and keeps the place to investigate on it, or else on the best glimpse.
pub(super) fn update(agent: &mut Agent) {
    choose_target(agent);
    let now = agent.now;
    let of_target = agent.target().and_then(|target| agent.memory.last_known(target)).copied();
    if let Some(known) = &of_target {
        agent.targeting.track_target(known, now);
    }
    if let Some(known) = of_target.or_else(|| glimpse(agent).copied()) {
        agent.targeting.attend_to_memory(&known, agent.state().is_calm());
        agent.false_alarms.set_lured(false);
    }
    if !agent.state().is_calm() {
        agent.targeting.release_leash();
    } else if agent.targeting.is_leashed(now) && agent.memory.targets().iter().any(|known| known.in_sight(now)) {
        agent.targeting.tighten_leash(&agent.config.profile, now);
    }
    // A search that has lost its target again is open to noises again.
    if agent.state() == State::Searching && agent.targeting.is_out_of_contact(now) {
        drop_target(agent);
    }
}

/// Keeps or drops the target and the place, as a new state needs. The state has not changed yet.
pub(super) fn prepare_for_state(agent: &mut Agent, old: State, new: State) {
    if new == State::Searching && matches!(old, State::Alerted | State::Combat | State::Fleeing) {
        agent.targeting.attend_to_target();
        drop_target(agent);
    }
    if new.is_calm() || new == State::Disabled {
        drop_target(agent);
        agent.targeting.clear_place();
    } else if agent.targeting.place().is_none() {
        attend_to(agent, agent.pose.position);
    }
}

/// Whoever is in sight and makes the agent most suspicious.
pub(super) fn glimpse(agent: &Agent) -> Option<&LastKnown> {
    let awareness = |known: &LastKnown| agent.awareness.awareness_of(known.target);
    in_sight(agent, agent.profile().suspicious_threshold).max_by(|a, b| awareness(a).total_cmp(&awareness(b)))
}

/// Whoever is in sight that the agent is sure of: its target, or else any.
pub(super) fn intruder_in_sight(agent: &Agent) -> Option<LastKnown> {
    let sure = in_sight(agent, agent.profile().alerted_threshold).filter(|_| agent.state() != State::Disabled);
    sure.max_by_key(|known| agent.target() == Some(known.target)).copied()
}

pub(super) fn attend_to(agent: &mut Agent, place: Vec3) {
    agent.targeting.attend_to(place, agent.state().is_calm(), agent.now);
}

pub(super) fn take_target(agent: &mut Agent, target: ObjectId) {
    if agent.targeting.acquire(target, agent.now) {
        agent.emit(AgentSignal::TargetAcquired(target));
    }
}

/// Makes the agent sure of a target at a place.
pub(super) fn set_target(agent: &mut Agent, target: ObjectId, position: Vec3) -> Reaction {
    agent.targeting.release_leash();
    agent.memory.note(target, position, Vec3::ZERO, agent.now);
    agent.awareness.raise(Some(target), 1.0, [0.0, 1.0], agent.now);
    take_target(agent, target);
    agent.machine.raise(Fact::Called);
    Reaction::Decide
}

pub(super) fn forget(agent: &mut Agent, someone: ObjectId) -> Reaction {
    if agent.senses.sees(someone) {
        agent.emit(AgentSignal::SightLost(someone));
    }
    agent.senses.forget(someone);
    agent.inbox.forget(someone);
    agent.calls.forget(someone);
    agent.memory.forget(someone);
    agent.awareness.forget(someone);
    if agent.target() == Some(someone) {
        drop_target(agent);
        agent.machine.raise(Fact::TargetGone);
    }
    Reaction::Decide
}

pub(super) fn lose_sight(agent: &mut Agent) -> Reaction {
    let Some(target) = agent.target() else { return Reaction::None };
    agent.memory.set_in_sight_until(target, f64::MIN);
    Reaction::Decide
}

/// Tells allies of a target that is in sight, now and then.
pub(super) fn share_sighting(agent: &mut Agent) {
    if agent.sees_target() && agent.can_sense(Sense::Team) && agent.targeting.take_turn_to_share(agent.now) {
        calls::begin(agent, AllyCall { is_urgent: false, ..calls::for_reinforcements(agent) });
    }
}

/// A lured agent goes to check, unless a squadmate does or it cannot. Then it only watches.
pub(super) fn choose_role(agent: &mut Agent, is_covered: bool) {
    let goes = !is_covered
        && !agent.profile().is_civilian
        && agent.lure().is_some_and(|place| agent.distance_to(place) <= agent.profile().suspicion_range)
        && !agent.false_alarms.is_over_limit(agent.profile(), agent.now)
        && agent.movement() != Movement::None;
    agent.search.set_role(if goes { SearchRole::Searcher } else { SearchRole::Watcher });
}

fn drop_target(agent: &mut Agent) {
    if agent.targeting.release() {
        agent.engagement = None;
        agent.emit(AgentSignal::TargetLost);
    }
}

fn choose_target(agent: &mut Agent) {
    let rivals = in_sight(agent, agent.profile().alerted_threshold).map(|known| (known.target, danger(agent, known)));
    let Some((rival, rival_danger)) = rivals.max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
    let keeps_target = agent.target().and_then(|target| agent.memory.last_known(target)).is_some_and(|known| {
        agent.targeting.is_target_new(agent.now) || rival_danger < danger(agent, known) + SWITCH_MARGIN
    });
    if !keeps_target {
        take_target(agent, rival);
    }
}

/// Those in sight whose meter has reached a level, and whom the leash allows.
fn in_sight(agent: &Agent, level: f32) -> impl Iterator<Item = &LastKnown> {
    agent.memory.targets().iter().filter(move |known| {
        known.in_sight(agent.now)
            && agent.awareness.awareness_of(known.target) >= level
            && leash::allows(agent, known.position)
    })
}

/// Anyone who has dealt damage outranks anyone who has not. Then nearness and being in sight count.
fn danger(agent: &Agent, known: &LastKnown) -> f32 {
    let threat = agent.memory.threat(known.target, agent.profile(), agent.now);
    let for_damage = if threat > 0.0 { 1.5 + threat / (threat + 25.0) } else { 0.0 };
    let for_nearness = 1.0 / (1.0 + known.position.distance(agent.pose.position) / 8.0);
    for_damage + for_nearness + if known.in_sight(agent.now) { 0.5 } else { 0.0 }
}
