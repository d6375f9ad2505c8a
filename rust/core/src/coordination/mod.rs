//! What agents settle between them. Each part owns its state, takes requests from outboxes, and answers with messages.

mod allies;
mod barks;
mod checkers;
mod objects;
pub(crate) mod passages;
mod queries;
mod reservations;
mod search_sight;
mod searches;
mod shared_keys;
mod social;

use std::collections::HashSet;

use barks::Barks;
pub(crate) use checkers::Checkers;
pub use objects::is_within_reach;
pub(crate) use objects::{ObjectScene, ObjectUses};
use queries::QueryQueue;
pub(crate) use queries::QueryScene;
use reservations::Reservations;
use searches::Searches;
pub(crate) use shared_keys::SharedKeys;
use social::SocialRequests;
pub(crate) use social::SocialScene;

use crate::agent::outbox::Request;
use crate::base::AgentKey;
use crate::save::{Reader, Writer, schema};
use crate::world::{Agents, Crowd, EvidenceSet, SmartObjects, Targets, Tick};

#[derive(Debug, Default)]
pub(crate) struct Coordination {
    pub reservations: Reservations,
    pub queries: QueryQueue,
    pub searches: Searches,
    pub objects: ObjectUses,
    pub checkers: Checkers,
    pub barks: Barks,
    pub shared_keys: SharedKeys,
    pub social: SocialRequests,
}

impl Coordination {
    /// Serves those of an agent's requests that are wanted.
    #[expect(clippy::too_many_arguments, reason = "a request may concern any part of the world")]
    pub fn serve(
        &mut self,
        key: AgentKey,
        is_wanted: impl Fn(&Request) -> bool,
        tick: &Tick,
        agents: &mut Agents,
        crowd: &mut Crowd,
        targets: &Targets,
        evidence: &mut EvidenceSet,
    ) {
        while let Some(request) = agents[key].take_request(&is_wanted) {
            match request {
                Request::AttackToken(target) => self.reservations.serve_token(key, target, agents, targets, tick.now),
                Request::Query(number) => self.queries.enqueue(key, number, agents),
                Request::Bark(bark) => self.barks.serve(key, bark, agents, tick.now),
                Request::JoinSearch => self.searches.apply(key, agents, tick.now),
                Request::ShareKey { key: shared, is_written } => {
                    self.shared_keys.share(key, shared, is_written, agents, tick.now)
                }
                Request::CallAllies(call) => {
                    let is_heard = allies::call(key, call, tick, agents, crowd);
                    if let Some(piece) = call.evidence.filter(|_| is_heard) {
                        evidence.mark_reported(piece, &agents[key].profile().faction);
                    }
                }
                Request::Advance => allies::grant_advance(key, tick, agents, crowd),
                Request::Object(request) => self.objects.take_request(key, request),
                Request::Social => self.social.take_request(key),
                Request::UpdateBody => evidence.update_body(&agents[key], tick.now),
            }
        }
    }

    /// Takes every other agent out of what it was sharing.
    pub fn retain_agents(&mut self, is_kept: impl Fn(AgentKey) -> bool) {
        self.reservations.retain_agents(&is_kept);
        self.queries.retain_agents(&is_kept);
        self.searches.retain_agents(&is_kept);
        self.objects.retain_agents(&is_kept);
        self.checkers.retain_agents(&is_kept);
        self.barks.retain_agents(&is_kept);
    }

    /// Saves what concerns the agents that the save `has`.
    pub fn save_into(
        &self,
        saved: &mut schema::World,
        has: impl Fn(AgentKey) -> bool,
        targets: &Targets,
        writer: &mut Writer,
    ) {
        self.shared_keys.save_into(saved, writer);
        self.reservations.save_into(saved, &has, targets, writer);
        self.searches.save_into(saved, &has, writer);
        self.objects.save_into(saved, &has, writer);
        self.checkers.save_into(saved, &has, writer);
        self.barks.save_into(saved, &has, writer);
        self.queries.save_into(saved, &has, writer);
    }

    /// What a save has, to be merged. Its queries need their agents, and are read by [`QueryQueue::restore`].
    pub fn load(saved: &schema::World, reader: &Reader) -> Option<Self> {
        Some(Self {
            reservations: Reservations::load(saved, reader)?,
            queries: QueryQueue::default(),
            searches: Searches::load(saved, reader)?,
            objects: ObjectUses::load(saved, reader)?,
            checkers: Checkers::load(saved, reader)?,
            barks: Barks::load(saved, reader)?,
            shared_keys: SharedKeys::load(saved, reader)?,
            social: SocialRequests::default(),
        })
    }

    /// Adds what has been loaded for the `restored` agents. `outsiders` are agents that the load does not cover.
    pub fn merge(
        &mut self,
        mut loaded: Self,
        restored: &HashSet<AgentKey>,
        outsiders: &[AgentKey],
        objects: &SmartObjects,
        agents: &mut Agents,
        now: f64,
    ) {
        loaded.retain_agents(|key| restored.contains(&key));
        self.shared_keys.merge(loaded.shared_keys, restored, outsiders, agents, now);
        self.reservations.merge(loaded.reservations);
        self.searches.merge(loaded.searches);
        self.objects.merge(loaded.objects, restored, objects, &mut self.reservations, agents);
        self.social.note_load(restored, &mut self.reservations, agents);
        self.checkers.merge(loaded.checkers);
        self.barks.merge(loaded.barks);
    }
}
