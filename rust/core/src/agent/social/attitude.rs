//! Whether an agent minds a target, and why.

use crate::agent::Agent;
use crate::behavior::chart::State;
use crate::config::{Relation, Rules};
use crate::perception::{Access, Target};

/// What an agent makes of a target. From [`Self::Conduct`] on, it minds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attitude {
    /// Its faction is friendly or neutral.
    NotHostile,
    /// The agent is a civilian, and knows nothing against it.
    Indifferent,
    /// Its zone allows its disguise.
    Allowed,
    /// The agent follows it.
    Leader,
    /// The agent waits for its leader to be found out.
    HoldingFire,
    /// It would be left alone, but for its `suspicion`.
    Conduct,
    /// It should be warned and escorted out.
    Trespassing,
    /// Its faction is hostile, and no zone says otherwise.
    Hostile,
    /// Its zone forbids its disguise.
    Intruder,
    /// The agent is an enforcer for its disguise.
    SeenThrough,
    /// The agent knows of a body that was found without that disguise.
    SuspectDisguise,
    /// It is the agent's target, or has hurt the agent.
    Pursued,
    /// The agent knows of a crime that it did in that disguise.
    Compromised,
}

impl Attitude {
    /// As games know it.
    pub fn name(self) -> &'static str {
        match self {
            Self::NotHostile => "not_hostile",
            Self::Indifferent => "indifferent",
            Self::Allowed => "allowed",
            Self::Leader => "leader",
            Self::HoldingFire => "holding_fire",
            Self::Conduct => "conduct",
            Self::Trespassing => "trespassing",
            Self::Hostile => "hostile",
            Self::Intruder => "intruder",
            Self::SeenThrough => "seen_through",
            Self::SuspectDisguise => "suspect_disguise",
            Self::Pursued => "pursued",
            Self::Compromised => "compromised",
        }
    }

    /// Whether the sight of the target raises the meter.
    pub fn minds(self) -> bool {
        self >= Self::Conduct
    }

    /// Whether that ends in a fight.
    pub(crate) fn is_hostile(self) -> bool {
        self >= Self::Hostile
    }

    /// The highest that the meter may go, if it may not be filled.
    pub(super) fn limit(self, agent: &Agent, target: &Target) -> Option<f32> {
        let profile = agent.profile();
        let short_of_sure = 0.99 * profile.alerted_threshold;
        // A civilian who has just told a guard only stares, unless it has seen violence.
        let has_done_its_part = profile.is_civilian
            && agent.state() != State::Fleeing
            && !agent.targeting.may_flee(agent.now)
            && !agent.social().crimes.of(target.id).any(|crime| crime.is_violent);
        match self {
            Self::Conduct if has_done_its_part => Some(target.config.suspicion.min(short_of_sure)),
            Self::Conduct => Some(target.config.suspicion),
            _ => (self == Self::Trespassing || has_done_its_part).then_some(short_of_sure),
        }
    }
}

/// What an agent makes of a target, as it is dressed and where it stands.
pub(crate) fn attitude(agent: &Agent, target: &Target, rules: &Rules) -> Attitude {
    let profile = agent.profile();
    let relation = rules.relation(&profile.faction, target.faction());
    let by_faction = if relation == Relation::Hostile { Attitude::Hostile } else { Attitude::NotHostile };
    let is_pursued = || agent.target() == Some(target.id) || agent.memory.threat(target.id, profile, agent.now) > 0.0;
    if agent.social.is_none() && !target.is_social() && !profile.is_civilian {
        return if relation != Relation::Hostile && is_pursued() { Attitude::Pursued } else { by_faction };
    }
    let (social, disguise, is_pursued) = (agent.social(), &target.config.disguise, is_pursued());
    let is_compromised = social.crimes.find(Some(target.id), disguise).is_some();
    // One who is known by another disguise is a stranger in this one.
    let is_known_otherwise = social.crimes.of(target.id).next().is_some() && social.to_identify != Some(target.id);
    let usual = match target.access() {
        _ if is_pursued && is_compromised => return Attitude::Compromised,
        _ if is_pursued && !is_known_otherwise => return Attitude::Pursued,
        _ if social.leader() == Some(target.id) => return Attitude::Leader,
        _ if relation == Relation::Friendly => return Attitude::NotHostile,
        _ if social.follower.as_ref().is_some_and(|it| !it.may_fire()) => return Attitude::HoldingFire,
        _ if is_compromised => return Attitude::Compromised,
        _ if !disguise.is_empty() && profile.sees_through.contains(disguise) => return Attitude::SeenThrough,
        _ if social.crimes.find(None, disguise).is_some() && !target.is_npc() => return Attitude::SuspectDisguise,
        _ if profile.is_civilian => Attitude::Indifferent,
        _ if !profile.zones_enabled => by_faction,
        Access::Allowed => Attitude::Allowed,
        Access::Trespassing if !target.is_npc() && !is_pursued => Attitude::Trespassing,
        // It is dealt with once the chase is over.
        Access::Trespassing if !target.is_npc() => Attitude::Allowed,
        Access::Forbidden if !target.is_npc() => Attitude::Intruder,
        Access::Unzoned | Access::Trespassing | Access::Forbidden => by_faction,
    };
    let is_scrutinized = || !is_pursued && agent.distance_to(target.position()) <= profile.scrutiny_range;
    if !usual.minds() && target.config.suspicion > 0.0 && is_scrutinized() { Attitude::Conduct } else { usual }
}
