//! Sends one member of a squad to check on each small disturbance, while the others watch.

use crate::agent::inbox::Message;
use crate::agent::{Agent, inbox};
use crate::base::AgentKey;
use crate::save::{Persist, Reader, Writer, schema};
use crate::search::SearchRole;
use crate::world::Agents;

/// One who is going this near to a disturbance is checking on it.
const SAME_PLACE: f32 = 6.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Checkers {
    /// Those who have gone to check, and may still be doing so.
    keys: Vec<AgentKey>,
}

impl Checkers {
    /// If an agent has been lured, tells it whether a squadmate is already on the way.
    pub fn assign(&mut self, key: AgentKey, agents: &mut Agents) {
        let Some(place) = agents[key].lure() else { return };
        let is_checking = |agent: &Agent| agent.role() == SearchRole::Searcher && agent.lure().is_some();
        self.keys.retain(|&other| other != key && agents.get(other).is_some_and(is_checking));
        let squad = agents[key].squad();
        let covers =
            |other: &Agent| other.lure().is_some_and(|own| own.distance(place) < SAME_PLACE) && other.is_in(&squad);
        let is_covered = self.keys.iter().any(|&other| covers(&agents[other]));
        inbox::receive(&mut agents[key], Message::LureCovered(is_covered));
        if is_checking(&agents[key]) {
            self.keys.push(key);
        }
    }

    pub(super) fn retain_agents(&mut self, is_kept: impl Fn(AgentKey) -> bool) {
        self.keys.retain(|&key| is_kept(key));
    }

    pub(super) fn save_into(&self, saved: &mut schema::World, has: impl Fn(AgentKey) -> bool, writer: &mut Writer) {
        saved.checkers = self.keys.iter().filter(|&&key| has(key)).map(|key| key.save(writer)).collect();
    }

    pub(super) fn load(saved: &schema::World, reader: &Reader) -> Option<Self> {
        Some(Self { keys: Persist::load(&saved.checkers, reader)? })
    }

    pub(super) fn merge(&mut self, loaded: Self) {
        self.keys.extend(loaded.keys);
    }
}
