//! Works out how things stand for each target: how well a crowd hides it, who passes through it, and its status.

use slotmap::SecondaryMap;

use crate::agent::social::attitude;
use crate::agent::{Agent, Attitude};
use crate::base::{AgentKey, TargetKey};
use crate::behavior::chart::State;
use crate::config::Rules;
use crate::perception::{Access, Target, TargetStatus};
use crate::world::{Agents, Crowd, CrowdRole, Output, Targets, Tick};

/// Statuses are worked out once in this many ticks, and whenever a zone or a disguise changes.
const REVIEW_TICKS: u64 = 6;
/// Calm civilians within this distance are a target's crowd, if it is slower than `STROLL`.
const CROWD_RANGE: f32 = 2.5;
const STROLL: f32 = 2.0;
/// Each civilian after the first adds this to the time that it takes to pick the target out, up to `MAX_SLOWING` times.
const SLOWING: f32 = 0.6;
const MAX_SLOWING: f32 = 4.0;
/// Two bodies that are further apart than this cannot meet before the next review.
const PASSING_RANGE: f32 = 4.0;

#[derive(Debug, Default)]
pub(crate) struct StandingPhase {
    /// The agents that may bear on a status. The others are never read.
    concerned: SecondaryMap<AgentKey, ()>,
    statuses: SecondaryMap<TargetKey, TargetStatus>,
    pub is_stale: bool,
}

impl StandingPhase {
    pub fn note(&mut self, key: AgentKey, agent: &Agent) {
        if agent.has_concerns() {
            self.concerned.insert(key, ());
        }
    }
}

/// Has calm civilians hide the targets among them.
pub(crate) fn blend(targets: &mut Targets, agents: &Agents, crowd: &mut Crowd) {
    if !agents.has_civilians() {
        return;
    }
    crowd.index();
    for (_, target) in targets.iter_mut().filter(|(_, target)| !target.is_npc()) {
        let mut count = 0u32;
        if target.velocity().length() < STROLL {
            crowd.within_role(target.feet(), CROWD_RANGE, CrowdRole::CalmCivilian, |key, _, _| {
                count += u32::from(agents.is_running(key));
            });
        }
        target.set_crowd_factor(1.0 / (1.0 + SLOWING * count.saturating_sub(1) as f32).min(MAX_SLOWING));
    }
}

/// Seen from the side, nobody can walk round anybody, so agents pass through the players that they are not after.
pub(crate) fn let_pass(tick: &Tick, targets: &Targets, agents: &Agents, crowd: &mut Crowd, output: &mut Output) {
    if !tick.number.is_multiple_of(REVIEW_TICKS) {
        return;
    }
    for (_, target) in targets.iter().filter(|(_, it)| !it.is_npc() && (it.is_social() || agents.has_civilians())) {
        crowd.index();
        crowd.within(target.feet(), PASSING_RANGE, |key, _, _| {
            let (agent, config) = (&agents[key], agents[key].config());
            let is_peaceful = || {
                config.profile.is_civilian || (target.is_social() && !attitude(agent, target, tick.rules).is_hostile())
            };
            if config.shape.is_side_on && config.body != Some(target.id) && is_peaceful() {
                output.passing.extend(config.body.map(|body| [body, target.id]));
            }
        });
    }
}

/// Takes note of what this tick's thinkers have become, and updates the statuses if it is their turn.
pub(crate) fn update_statuses(
    tick: &Tick,
    phase: &mut StandingPhase,
    thinkers: &[AgentKey],
    agents: &Agents,
    crowd: &mut Crowd,
    targets: &mut Targets,
    output: &mut Output,
) {
    for &key in thinkers {
        phase.note(key, &agents[key]);
        if agents.has_civilians() {
            crowd.set_role(key, CrowdRole::of(&agents[key]));
        }
    }
    if !std::mem::take(&mut phase.is_stale) && !tick.number.is_multiple_of(REVIEW_TICKS) {
        return;
    }
    let StandingPhase { concerned, statuses, .. } = phase;
    statuses.clear();
    concerned.retain(|key, ()| {
        let Some(agent) = agents.get(key).filter(|agent| agent.has_concerns()) else { return false };
        if agent.is_down() || agent.config().is_proxy || agent.config().is_held {
            return true;
        }
        // A fight with a companion is a fight with its leader.
        let is_fighting = matches!(agent.state(), State::Alerted | State::Combat) && !agent.profile().is_civilian;
        let leader = agent.target().filter(|_| is_fighting).and_then(|it| agents.of_body(it)?.social().leader());
        statuses.extend(leader.and_then(|it| targets.key_of(it)).map(|key| (key, TargetStatus::Hunted)));
        let crimes = agent.social().known_crimes();
        let remembered = agent.memory().targets().iter().map(|known| known.target);
        let known =
            remembered.chain(crimes.iter().filter_map(|crime| crime.culprit)).filter_map(|it| targets.key_of(it));
        let suspects = crimes.iter().any(|crime| crime.culprit.is_none()).then(|| targets.iter().map(|(key, _)| key));
        for target in known.chain(suspects.into_iter().flatten()) {
            let worst = statuses.get(target).copied().unwrap_or_default();
            if worst < TargetStatus::Hunted {
                statuses.insert(target, worst.max(status_with(agent, &targets[target], tick.rules)));
            }
        }
        true
    });
    for (key, target) in targets.iter_mut() {
        let is_trespassing = matches!(target.access(), Access::Trespassing | Access::Forbidden) && !target.is_npc();
        let by_zone = if is_trespassing { TargetStatus::Trespassing } else { TargetStatus::Unnoticed };
        let status = by_zone.max(statuses.get(key).copied().unwrap_or_default());
        if target.set_status(status) {
            output.statuses.push((key, status));
        }
    }
}

/// A target's status, if this agent were the only one.
fn status_with(agent: &Agent, target: &Target, rules: &Rules) -> TargetStatus {
    let attitude = attitude(agent, target, rules);
    // One who knows the target by another disguise is not after it, even where it would be attacked on sight.
    let crimes = agent.social().crimes();
    let is_recognized = attitude == Attitude::Compromised || crimes.of(target.id).next().is_none();
    let is_after = match agent.state() {
        State::Alerted | State::Combat => agent.target() == Some(target.id),
        State::Searching => attitude == Attitude::Compromised || agent.memory().last_known(target.id).is_some(),
        _ => false,
    };
    let has_noticed = agent.awareness().awareness_of(target.id) >= agent.profile().suspicious_threshold;
    match attitude {
        _ if attitude.is_hostile() && is_after && is_recognized && !agent.profile().is_civilian => TargetStatus::Hunted,
        Attitude::Compromised => TargetStatus::Compromised,
        Attitude::SuspectDisguise => TargetStatus::Suspicious,
        _ if attitude.minds() && attitude != Attitude::Trespassing && has_noticed => TargetStatus::Suspicious,
        _ => TargetStatus::Unnoticed,
    }
}
