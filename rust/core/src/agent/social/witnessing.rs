//! How an agent comes to know of crimes: by seeing them, by recognizing a target, or by being told.

use glam::Vec3;

use super::{Attitude, civilian, edit, escort};
use crate::agent::bark::Bark;
use crate::agent::event::AgentSignal;
use crate::agent::{Agent, attention, calls, journal, stimuli};
use crate::base::{Name, ObjectId};
use crate::behavior::chart::{Fact, State};
use crate::knowledge::KnownCrime;
use crate::perception::{Crime, Sense, Stimulus, Target};

/// A crime that an agent has seen or suffered.
#[derive(Debug)]
pub(crate) struct SeenCrime {
    pub crime: Crime,
    /// Where the culprit is, and how it moves.
    pub position: Vec3,
    pub velocity: Vec3,
}

/// What an ally, a civilian or an alarm tells an agent.
#[derive(Debug)]
pub(crate) struct Briefing {
    /// Their times are counted from the telling, and so are not above 0.
    pub crimes: Vec<KnownCrime>,
    /// Where a civilian says that there is trouble.
    pub place: Option<Vec3>,
}

impl Briefing {
    /// All that an agent knows.
    pub fn by(teller: &Agent) -> Self {
        let retell = |crime: &KnownCrime| KnownCrime {
            informant: teller.config.body,
            happened_at: crime.happened_at - teller.now,
            ..crime.clone()
        };
        Self { crimes: teller.social().crimes.all().iter().map(retell).collect(), place: None }
    }
}

pub(super) fn learn(agent: &mut Agent, crime: KnownCrime) {
    let signal =
        AgentSignal::CrimeLearned { culprit: crime.culprit, kind: crime.kind.clone(), informant: crime.informant };
    if !is_stale(agent, &crime) && edit(agent).crimes.add(crime) {
        agent.emit(signal);
    }
}

fn is_stale(agent: &Agent, crime: &KnownCrime) -> bool {
    let span = agent.profile().crime_memory_time;
    span > 0.0 && agent.now - crime.happened_at >= f64::from(span)
}

pub(super) fn fade(agent: &mut Agent) {
    let (span, now) = (agent.profile().crime_memory_time, agent.now);
    if span > 0.0 {
        edit(agent).crimes.retain(|crime| now - crime.happened_at < f64::from(span));
    }
}

/// Forgets a culprit's crimes, or with none all crimes.
pub(crate) fn pardon(agent: &mut Agent, culprit: Option<ObjectId>) {
    if let Some(social) = &mut agent.social {
        social.crimes.retain(|crime| culprit.is_some() && crime.culprit != culprit);
        if social.crimes.all().is_empty() {
            social.civilian.drop_news();
        }
    }
}

pub(super) fn see_crime(agent: &mut Agent, &SeenCrime { ref crime, position, velocity }: &SeenCrime) {
    let (culprit, (name, kind)) = (crime.culprit, &crime.kind);
    let known = KnownCrime::perceived(name, Some(culprit), &crime.disguise, position, agent.now);
    if kind.compromises {
        if agent.social().crimes.is_news(&known) && !agent.is_down() {
            agent.outbox.bark(Bark::SawCrime);
        }
        learn(agent, KnownCrime { is_violent: kind.violent, ..known });
    }
    if agent.is_down() || (crime.victim.is_some() && crime.victim == agent.config.body) {
        // It will come round, or the damage itself has roused it.
        return;
    }
    agent.awareness.decay(&agent.config.profile, agent.now);
    let strength = (kind.strength - agent.awareness.awareness_of(culprit)).max(0.0);
    let stimulus = Stimulus { source: Some(culprit), position, velocity, strength, ..Stimulus::default() };
    journal::note_crime(agent, name);
    stimuli::take_report(agent, &stimulus);
    let (level, profile) = (agent.awareness.awareness_of(culprit), agent.profile());
    if profile.is_civilian && (kind.compromises || kind.violent) {
        civilian::take_fright(agent, position, kind.violent, true);
    } else if !profile.is_civilian && level >= profile.combat_threshold {
        // A crime that fills the meter starts a fight at any range.
        if agent.target().is_none() {
            attention::take_target(agent, culprit);
        }
        agent.machine.raise(Fact::Attacked);
    }
}

/// Takes in a look's sight or touch of a target, in a level that uses zones, disguises or civilians.
pub(in crate::agent) fn observe(agent: &mut Agent, target: &Target, attitude: Attitude, stimulus: Stimulus) {
    let limit = attitude.limit(agent, target);
    // A bump starts no fight with someone who would only be watched or warned.
    if limit.is_some() && stimulus.sense == Sense::Touch {
        return;
    }
    stimuli::perceive(agent, stimulus);
    if let Some(limit) = limit {
        agent.awareness.limit(target.id, limit);
    }
    let (level, profile) = (agent.awareness.awareness_of(target.id), agent.profile());
    if attitude == Attitude::Trespassing {
        escort::notice(agent, target.id);
    } else if level >= profile.alerted_threshold {
        if target.is_social() && agent.social().leader().is_none_or(|_| !target.is_npc()) {
            identify(agent, target.id, &target.config.disguise, target.position());
        }
        if agent.profile().is_civilian {
            let is_violent = agent.social().crimes.of(target.id).any(|crime| crime.is_violent);
            civilian::take_fright(agent, target.position(), is_violent, agent.state() != State::Fleeing);
        }
    }
}

/// Notes the disguise that a target is known by from now on.
fn identify(agent: &mut Agent, target: ObjectId, disguise: &Name, position: Vec3) {
    if agent.social().crimes.find(Some(target), disguise).is_none() {
        learn(agent, KnownCrime::perceived(KnownCrime::INTRUSION, Some(target), disguise, position, agent.now));
    }
}

/// A target that the game has set is known by whatever it wears, even if the agent knew it by another disguise.
pub(in crate::agent) fn expect(agent: &mut Agent, target: ObjectId) {
    if let Some(social) = agent.social.as_mut().filter(|social| social.crimes.of(target).next().is_some()) {
        social.to_identify = Some(target);
    }
}

/// Notes the disguise of the current target, if the game has just set that.
pub(in crate::agent) fn review_target(agent: &mut Agent, target: &Target) {
    if agent.social.as_mut().and_then(|social| social.to_identify.take()) == Some(target.id) {
        identify(agent, target.id, &target.config.disguise, target.position());
    }
}

/// Whether a target's change from a disguise could matter to an agent.
pub(crate) fn cares_about_change(agent: &Agent, target: ObjectId, old: &Name) -> bool {
    let is_watching = agent.awareness.awareness_of(target) >= agent.profile().suspicious_threshold;
    is_watching || is_after(agent, target) || agent.social().crimes.find(Some(target), old).is_some()
}

fn is_after(agent: &Agent, target: ObjectId) -> bool {
    agent.target() == Some(target)
        || agent.memory.threat(target, agent.profile(), agent.now) > 0.0
        || agent.inbox.has_any_about(Some(target))
}

/// One who sees the change holds against the new disguise what it held against the old. One who does not, and was
/// after the target with no description, goes on looking for the old.
pub(super) fn note_change_of_disguise(agent: &mut Agent, target: ObjectId, [old, new]: &[Name; 2], is_seen: bool) {
    let position = agent.memory.last_known(target).map_or(agent.pose.position, |known| known.position);
    if is_after(agent, target) && agent.social().crimes.of(target).next().is_none() {
        identify(agent, target, old, position);
    }
    if !is_seen {
        return;
    }
    for crime in Vec::from_iter(agent.social().crimes.of(target).filter(|crime| crime.disguise == *old).cloned()) {
        learn(agent, KnownCrime { disguise: new.clone(), informant: None, ..crime });
    }
    if agent.awareness.awareness_of(target) >= agent.profile().suspicious_threshold {
        identify(agent, target, new, position);
    }
}

/// Suspects the disguise that has been taken from a body at a place.
pub(in crate::agent) fn find_stripped_body(agent: &mut Agent, disguise: &Name, position: Vec3) {
    learn(agent, KnownCrime::perceived(KnownCrime::STOLEN_DISGUISE, None, disguise, position, agent.now));
}

pub(super) fn miss_own_clothes(agent: &mut Agent) {
    if agent.social().is_stripped {
        find_stripped_body(agent, &agent.profile().outfit.clone(), agent.pose.position);
    }
}

/// A guard who is told of trouble at a place goes there, and calls others to the search.
pub(super) fn take_briefing(agent: &mut Agent, Briefing { crimes, place }: Briefing) {
    for crime in crimes {
        learn(agent, KnownCrime { happened_at: agent.now + crime.happened_at, ..crime });
    }
    let Some(position) = place.filter(|_| agent.target().is_none()) else { return };
    if agent.state() <= State::Suspicious {
        calls::begin(agent, calls::for_search(position, None));
    }
    agent.chores.note_body(position);
    stimuli::take_alarming_report(agent, position);
}
