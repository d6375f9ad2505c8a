//! Carries an agent's calls to its allies.

use crate::agent::inbox;
use crate::agent::inbox::Message;
use crate::agent::outbox::AllyCall;
use crate::base::AgentKey;
use crate::config::Relation;
use crate::world::{Agents, Crowd, Tick};

/// Tells the allies in range. Each thinks about it in a later tick.
pub(super) fn call(caller: AgentKey, call: AllyCall, tick: &Tick, agents: &mut Agents, crowd: &mut Crowd) {
    let (centre, profile) = (agents[caller].feet(), agents[caller].config().profile.clone());
    let range = if call.is_urgent { profile.reinforcement_range } else { profile.team_range };
    crowd.index();
    crowd.within(centre, range, |key, _, _| {
        let (other, schedule) = agents.entry(key);
        let is_ally = || tick.rules.relation(&profile.faction, &other.profile().faction) == Relation::Friendly;
        if key != caller && range > 0.0 && !schedule.is_paused() && is_ally() {
            schedule.sync_clock(other, tick.now);
            if let Some(time) = inbox::receive(other, Message::AllyCall(call)) {
                schedule.think_by(time);
            }
        }
    });
}
