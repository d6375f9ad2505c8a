//! Carries an agent's calls to its allies, and has them take turns to advance.

use super::social::telling;
use crate::agent::inbox::Message;
use crate::agent::outbox::AllyCall;
use crate::agent::social::witnessing::Briefing;
use crate::agent::{Component, Reservable, cover, inbox};
use crate::base::AgentKey;
use crate::behavior::chart::State;
use crate::config::Relation;
use crate::world::{Agents, Crowd, Tick};

/// Tells the guards in range, with all that the caller knows of crimes, and returns whether there were any.
/// Each thinks about it in a later tick.
pub(super) fn call(caller: AgentKey, call: AllyCall, tick: &Tick, agents: &mut Agents, crowd: &mut Crowd) -> bool {
    let (centre, profile) = (agents[caller].feet(), agents[caller].config().profile.clone());
    let range = if call.is_urgent { profile.reinforcement_range } else { profile.team_range };
    let (mut is_heard, crimes) = (false, Briefing::by(&agents[caller]).crimes);
    crowd.index();
    crowd.within(centre, range, |key, _, _| {
        let (other, schedule) = agents.entry(key);
        let is_ally = || tick.rules.relation(&profile.faction, &other.profile().faction) == Relation::Friendly;
        if key != caller && range > 0.0 && !schedule.is_paused() && is_ally() && !other.profile().is_civilian {
            is_heard |= other.state() != State::Disabled && other.config().components.runs(Component::StateMachine);
            schedule.sync_clock(other, tick.now);
            let briefing =
                telling::briefing_for(other, &crimes).filter(|_| call.is_urgent || telling::is_listening(other));
            for message in briefing.into_iter().chain([Message::AllyCall(call)]) {
                if let Some(time) = inbox::receive(other, message) {
                    schedule.think_by(time);
                }
            }
        }
    });
    is_heard
}

/// Lets an agent leave its cover for a nearer one, if no ally is doing so, and one is firing or there are none.
pub(super) fn grant_advance(asker: AgentKey, tick: &Tick, agents: &mut Agents, crowd: &mut Crowd) {
    let agent = &agents[asker];
    let Some(target) = agent.target() else { return };
    let (mut is_alone, mut is_covered, mut is_taken) = (true, false, false);
    crowd.index();
    crowd.within(agent.feet(), agent.profile().reinforcement_range, |key, _, _| {
        let other = &agents[key];
        let is_ally = || tick.rules.relation(&agent.profile().faction, &other.profile().faction) == Relation::Friendly;
        if key != asker && other.target() == Some(target) && cover::has_any(other) && is_ally() {
            is_alone = false;
            is_covered |= other.holds(Reservable::AttackToken(target));
            is_taken |= cover::is_advancing(other);
        }
    });
    if is_alone || (is_covered && !is_taken) {
        agents.deliver(asker, Message::MayAdvance, tick.now);
    }
}
