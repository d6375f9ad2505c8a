//! What each stimulus does to the meter, to memory, and to the facts that the chart reads.

use glam::Vec3;

use super::bark::Bark;
use super::components::Component;
use super::event::AgentSignal;
use super::inbox::Reaction;
use super::outbox::AllyCall;
use super::social::{civilian, witnessing};
use super::{Agent, attention, calls, journal, leash};
use crate::base::{Name, ObjectId};
use crate::behavior::chart::{Fact, State};
use crate::perception::{EvidenceKind, Sense, Stimulus};

/// For how many seconds a touch, or a sighting that the game reports, counts as seeing.
const REPORTED_SIGHT: f64 = 0.5;
/// A new attacker takes over as the target once it has dealt this many times the damage.
const TAKEOVER_THREAT: f32 = 1.5;

/// Takes a stimulus from the agent's own senses.
pub(super) fn perceive(agent: &mut Agent, stimulus: Stimulus) {
    agent.emit(AgentSignal::Perceived(stimulus.clone()));
    absorb(agent, &stimulus, f64::MAX);
}

/// Takes a stimulus from the game.
pub(super) fn take_report(agent: &mut Agent, stimulus: &Stimulus) -> Reaction {
    absorb(agent, stimulus, agent.now + REPORTED_SIGHT);
    Reaction::Decide
}

pub(super) fn take_damage(agent: &mut Agent, stimulus: Stimulus, is_friend: bool) -> Reaction {
    if !agent.can_sense(Sense::Damage) {
        Reaction::None
    } else if is_friend {
        agent.emit(AgentSignal::Perceived(stimulus));
        Reaction::None
    } else {
        if agent.profile().is_civilian {
            civilian::take_fright(agent, stimulus.position, true, true);
        }
        perceive(agent, stimulus);
        Reaction::Decide
    }
}

pub(super) fn raise_alert(agent: &mut Agent, amount: f32) -> Reaction {
    agent.awareness.raise(agent.target(), amount, [0.0, 1.0], agent.now);
    let (level, profile) = (agent.awareness.level(), &agent.config.profile);
    if level >= profile.suspicious_threshold {
        agent.machine.raise(Fact::Disturbed);
    }
    if level >= profile.alerted_threshold {
        agent.machine.raise(Fact::Told);
    }
    Reaction::Decide
}

pub(super) fn investigate(agent: &mut Agent, place: Vec3) -> Reaction {
    agent.targeting.release_leash();
    agent.false_alarms.set_lured(false);
    agent.memory.add_point(place, agent.now);
    agent.awareness.raise(None, 0.0, [agent.profile().suspicious_threshold, 1.0], agent.now);
    if agent.target().is_none() {
        attention::attend_to(agent, place);
    }
    agent.machine.raise(Fact::Disturbed);
    Reaction::Decide
}

/// Takes an ally's call. A shared detection comes late and inexact.
pub(super) fn hear_ally(agent: &mut Agent, call: AllyCall) -> Reaction {
    let AllyCall { target: source, position, velocity, .. } = call;
    let mut stimulus = Stimulus { sense: Sense::Team, source, position, velocity, ..Stimulus::default() };
    if agent.profile().is_civilian || (source.is_some() && source == agent.social().leader()) {
        return Reaction::None;
    }
    if !call.is_urgent {
        let is_known =
            source.is_some_and(|it| agent.memory.in_sight(it, agent.now)) || agent.inbox.has_any_about(source);
        if is_known || !agent.can_sense(Sense::Team) || agent.acuity() < 1.0 {
            return Reaction::None;
        }
        stimulus.position += agent.random.in_disc(agent.config.profile.team_error);
        let arrives_at = agent.now + f64::from(agent.profile().team_delay - call.age).max(0.0);
        agent.inbox.delay(stimulus, arrives_at);
        return Reaction::ThinkAt(arrives_at);
    }
    let is_free = agent.state() <= State::Suspicious || agent.state() == State::Searching;
    if !is_free || !agent.config.components.runs(Component::StateMachine) || !leash::allows(agent, position) {
        return Reaction::None;
    }
    if call.is_search {
        agent.awareness.grow_wary(agent.now);
        journal::note_stimulus(agent, &stimulus);
        absorb_disturbance(agent, &stimulus, true);
        return Reaction::ThinkAt(agent.now);
    }
    perceive(agent, stimulus);
    if let Some(target) = source {
        attention::take_target(agent, target);
    }
    agent.machine.raise(Fact::Called);
    Reaction::Decide
}

/// A piece of evidence that an agent has found.
#[derive(Clone, Debug)]
pub(crate) struct Discovery {
    pub id: ObjectId,
    pub kind: EvidenceKind,
    pub position: Vec3,
    /// The smart object that puts it right.
    pub restorer: Option<ObjectId>,
    /// Whether it has lately been put right too often for that to be chance.
    pub is_repeated: bool,
    pub missing_disguise: Option<Name>,
}

/// Takes in a piece of evidence. A body brings the allies to search as well, and so does what keeps happening.
pub(super) fn find_evidence(agent: &mut Agent, discovery: Discovery) {
    let Discovery { id, kind, position, restorer, is_repeated, missing_disguise } = discovery;
    agent.emit(AgentSignal::EvidenceFound(id, kind));
    if let Some(disguise) = &missing_disguise {
        witnessing::find_stripped_body(agent, disguise, position);
    }
    let (is_body, is_civilian) = (kind == EvidenceKind::Body, agent.profile().is_civilian);
    if is_body && is_civilian {
        civilian::take_fright(agent, position, true, true);
    }
    let (restorer, is_repeated) = (restorer.filter(|_| !is_civilian), is_repeated && !is_civilian);
    let is_alarming = is_body || is_repeated;
    if is_alarming {
        agent.awareness.grow_wary(agent.now);
    }
    if let Some(object) = restorer.filter(|_| agent.profile().restores_evidence && agent.can_move()) {
        agent.chores.note_restorer(object);
    }
    if agent.target().is_some() {
        return;
    }
    let stimulus = Stimulus { sense: Sense::Sight, position, ..Stimulus::default() };
    journal::note_stimulus(agent, &Stimulus { source: Some(id), ..stimulus.clone() });
    absorb_disturbance(agent, &stimulus, is_alarming);
    agent.outbox.bark(match kind {
        EvidenceKind::Body => Bark::FoundBody,
        _ if is_repeated => Bark::NotAgain,
        _ => Bark::FoundEvidence,
    });
    if is_body {
        agent.chores.note_body(position);
    }
    if is_alarming && agent.config.components.has(Component::Agent) {
        calls::begin(agent, calls::for_search(position, is_body.then_some(id)));
    }
}

/// Goes to look for someone who should have come from a place. Too far off for a suspicion, that takes a search.
pub(super) fn miss_ally(agent: &mut Agent, place: Vec3) {
    agent.outbox.bark(Bark::MissingAlly);
    agent.awareness.decay(&agent.config.profile, agent.now);
    investigate(agent, place);
    if agent.distance_to(place) > agent.profile().suspicion_range {
        agent.machine.raise(Fact::Alarmed);
    }
}

/// Takes in the sight of someone being hurt. That does not show who did it.
pub(super) fn witness(agent: &mut Agent, victim: ObjectId, position: Vec3) {
    let stimulus = Stimulus { sense: Sense::Sight, position, ..Stimulus::default() };
    journal::note_stimulus(agent, &Stimulus { source: Some(victim), ..stimulus.clone() });
    if agent.profile().is_civilian {
        civilian::take_fright(agent, position, true, agent.state() != State::Fleeing);
    }
    agent.awareness.decay(&agent.config.profile, agent.now);
    agent.awareness.grow_wary(agent.now);
    absorb_disturbance(agent, &stimulus, true);
}

/// Takes in a civilian's word that there is trouble at a place.
pub(super) fn take_alarming_report(agent: &mut Agent, position: Vec3) {
    let stimulus = Stimulus { sense: Sense::Team, position, ..Stimulus::default() };
    journal::note_stimulus(agent, &stimulus);
    agent.awareness.decay(&agent.config.profile, agent.now);
    agent.awareness.grow_wary(agent.now);
    absorb_disturbance(agent, &stimulus, true);
}

fn absorb(agent: &mut Agent, stimulus: &Stimulus, in_sight_until: f64) {
    if stimulus.sense != Sense::Sight {
        journal::note_stimulus(agent, stimulus);
    }
    let (now, profile) = (agent.now, &agent.config.profile);
    agent.awareness.decay(profile, now);
    agent.senses.wake(profile, now);
    match (stimulus.sense, stimulus.source) {
        (Sense::Sight, Some(target)) => {
            agent.memory.note(target, stimulus.position, stimulus.velocity, now);
            agent.memory.set_in_sight_until(target, in_sight_until);
            agent.awareness.raise(Some(target), stimulus.strength, [0.0, 1.0], now);
        }
        (Sense::Damage | Sense::Touch, Some(attacker)) => absorb_contact(agent, attacker, stimulus),
        (Sense::Team, _) => absorb_ally_report(agent, stimulus),
        (Sense::Damage, None) => absorb_disturbance(agent, stimulus, true),
        (Sense::Hearing, _) | (Sense::Sight | Sense::Touch, None) => {
            absorb_disturbance(agent, stimulus, stimulus.noise.as_ref().is_some_and(|(_, kind)| kind.loud));
        }
    }
}

/// Damage or a touch, from someone.
fn absorb_contact(agent: &mut Agent, attacker: ObjectId, stimulus: &Stimulus) {
    let (now, profile) = (agent.now, &agent.config.profile);
    agent.memory.note(attacker, stimulus.position, stimulus.velocity, now);
    agent.awareness.raise(Some(attacker), 1.0, [0.0, 1.0], now);
    if stimulus.sense == Sense::Damage {
        agent.memory.add_threat(attacker, stimulus.strength, profile, now);
        // It may now be under fire.
        agent.trees.wake();
    } else if !agent.senses.sees(attacker) {
        // Someone within reach can be fought unseen.
        agent.memory.set_in_sight_until(attacker, now + REPORTED_SIGHT);
    }
    let threat = |someone| agent.memory.threat(someone, profile, now);
    let takes_over = agent.target().is_none_or(|target| threat(attacker) > TAKEOVER_THREAT * threat(target));
    // A guard that is still walking back from the end of its leash is not drawn out again.
    if leash::distance(agent, agent.pose.position) <= 0.5 * profile.leash_range {
        agent.targeting.release_leash();
    }
    if leash::allows(agent, stimulus.position) {
        if takes_over {
            attention::take_target(agent, attacker);
        }
        if agent.target() == Some(attacker) {
            agent.targeting.note_contact(now);
        }
        agent.machine.raise(Fact::Attacked);
    }
}

fn absorb_ally_report(agent: &mut Agent, &Stimulus { source, position, velocity, .. }: &Stimulus) {
    if let Some(target) = source.filter(|&target| !agent.memory.in_sight(target, agent.now)) {
        agent.memory.note(target, position, velocity, agent.now);
    }
    agent.awareness.raise(source, 0.0, [agent.profile().alerted_threshold, 1.0], agent.now);
    if agent.target().is_some() || !leash::allows(agent, position) {
        return;
    }
    agent.machine.raise(Fact::Told);
    attention::attend_to(agent, position);
    // A search is only redirected, or a guard that cannot get there would change state at every report.
    if let Some(target) = source.filter(|_| agent.state() != State::Searching) {
        attention::take_target(agent, target);
    }
}

/// A noise, or anything else with a place but no culprit.
fn absorb_disturbance(agent: &mut Agent, stimulus: &Stimulus, is_alarming: bool) {
    if is_alarming && agent.profile().is_civilian {
        civilian::take_fright(agent, stimulus.position, true, false);
    }
    let (now, profile) = (agent.now, &agent.config.profile);
    // However many there are, noises alone never make a guard sure enough to attack.
    let max = match is_alarming {
        true => profile.alerted_threshold.min(profile.combat_threshold * 0.99),
        false => profile.alerted_threshold * 0.99,
    };
    let min = if is_alarming { max } else { profile.suspicious_threshold.min(max) };
    agent.awareness.raise(None, stimulus.strength, [min, max], now);
    agent.memory.add_point(stimulus.position, now);
    if !leash::allows(agent, stimulus.position) {
        return;
    }
    agent.machine.raise(if is_alarming { Fact::Alarmed } else { Fact::Disturbed });
    let priority = stimulus.noise.as_ref().map_or(i32::MAX, |(_, kind)| kind.priority);
    if attention::glimpse(agent).is_some() || !agent.targeting.accept_noise(priority, now) {
        return;
    }
    let is_calm = agent.state().is_calm();
    match agent.target() {
        None => {
            agent.targeting.attend_to_noise(stimulus.position, stimulus.opening, is_calm, now);
            // One who is already going to look at something that it saw is not put off by a noise.
            agent.false_alarms.set_lured(!is_alarming && (agent.false_alarms.is_lured() || is_calm));
        }
        Some(target) if stimulus.source == Some(target) => {
            agent.memory.note(target, stimulus.position, Vec3::ZERO, now)
        }
        Some(_) => {}
    }
}
