//! Who holds each thing that only so many agents may use at once: attack tokens, and the places that queries choose.
//!
//! An entry counts only while its agent still [holds](Agent::holds) it, so nothing has to be released here.

use glam::Vec3;

use crate::agent::inbox::Message;
use crate::agent::{Reservable, inbox, trees};
use crate::base::{AgentKey, ObjectId, Shift};
use crate::perception::TargetConfig;
use crate::save::{Persist, Reader, Writer, schema};
use crate::world::{Agents, Targets};

/// For this many seconds after it last asked, a waiter keeps its place in line.
const KEPT_FOR: f64 = 0.25;

/// One who has been refused something, and is among the next in line for it.
#[derive(Clone, Copy, Debug)]
struct Waiter {
    key: AgentKey,
    waiting_for: f64,
    asked_at: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reservations {
    /// Sorted by [`group`].
    held: Vec<(Reservable, AgentKey)>,
    /// For each thing, whoever has gone longest without it comes first.
    waiting: Vec<(Reservable, Waiter)>,
}

/// An agent has at most one reservation in each group: one token of a target, and one place.
fn group(reserved: Reservable) -> Option<ObjectId> {
    match reserved {
        Reservable::AttackToken(target) => Some(target),
        Reservable::Place(_) => None,
    }
}

fn is_held(agents: &Agents, &(reserved, key): &(Reservable, AgentKey)) -> bool {
    agents.get(key).is_some_and(|agent| agent.holds(reserved))
}

impl Reservations {
    /// Reserves something that has no limit, in place of the agent's last of that group.
    pub fn take(&mut self, wanted: Reservable, key: AgentKey, agents: &Agents) {
        if self.held.len() == self.held.capacity() {
            self.held.retain(|entry| is_held(agents, entry));
        }
        self.retain_in_group(wanted, |&(_, holder)| holder != key);
        self.insert(wanted, key);
    }

    /// Reserves something if fewer than `limit` hold it or have waited longer for it. Returns whether it did.
    fn request(&mut self, wanted: Reservable, limit: usize, asker: Waiter, agents: &Agents) -> bool {
        let now = asker.asked_at;
        self.retain_in_group(wanted, |entry| is_held(agents, entry));
        self.waiting.retain(|(_, waiter)| now - waiter.asked_at < KEPT_FOR);
        let is_ahead =
            |other: &Waiter| other.key != asker.key && other.waiting_for + now - other.asked_at >= asker.waiting_for;
        let ahead = self.waiters(wanted).take_while(|(_, other)| is_ahead(other)).count();
        self.waiting.retain(|&(awaited, other)| awaited != wanted || other.key != asker.key);
        if self.holders(wanted).count() + ahead < limit {
            self.take(wanted, asker.key, agents);
            return true;
        }
        let place = self.waiters(wanted).nth(ahead).map_or(self.waiting.len(), |(index, _)| index);
        self.waiting.insert(place, (wanted, asker));
        // All turns may come free at once, so the line is as long as there are turns.
        let surplus = self.waiters(wanted).nth(limit);
        if let Some((index, _)) = surplus {
            self.waiting.remove(index);
        }
        false
    }

    /// Answers an agent that wants or holds an attack token.
    pub(super) fn serve_token(
        &mut self,
        key: AgentKey,
        target: ObjectId,
        agents: &mut Agents,
        targets: &Targets,
        now: f64,
    ) {
        let token = Reservable::AttackToken(target);
        let limit = targets.of_body(target).map_or(TargetConfig::ATTACK_TOKENS, |target| target.config.attack_tokens);
        // One that was out of the scene has lost its token meanwhile, and asks again.
        if agents[key].holds(token) && (limit == 0 || self.holders(token).any(|holder| holder == key)) {
            return;
        }
        let asker =
            Waiter { key, waiting_for: agents[key].holdings().time_since_token(agents[key].now()), asked_at: now };
        let is_granted = limit == 0 || self.request(token, limit as usize, asker, agents);
        inbox::receive(&mut agents[key], Message::AttackToken { is_granted });
        if limit > 0 {
            trees::resume(&mut agents[key]);
        }
    }

    /// The distances to the places within `radius` that agents other than the asker hold.
    pub fn places_near(&self, place: Vec3, radius: f32, asker: AgentKey, agents: &Agents) -> impl Iterator<Item = f32> {
        self.held[self.range_of(Reservable::Place(place))].iter().filter_map(move |entry| {
            let (Reservable::Place(held), key) = *entry else { return None };
            let counts = held.distance_squared(place) < radius * radius && key != asker && is_held(agents, entry);
            counts.then(|| held.distance(place))
        })
    }

    pub fn shift(&mut self, shift: &Shift) {
        for (reserved, _) in &mut self.held {
            if let Reservable::Place(place) = reserved {
                shift.apply([place]);
            }
        }
    }

    pub fn retain_agents(&mut self, is_kept: impl Fn(AgentKey) -> bool) {
        self.held.retain(|&(_, key)| is_kept(key));
        self.waiting.retain(|(_, waiter)| is_kept(waiter.key));
    }

    /// After a partial load, the restored agents must compete for tokens with those who have them now.
    pub fn drop_tokens(&mut self) {
        self.held.retain(|(reserved, _)| !matches!(reserved, Reservable::AttackToken(_)));
        self.waiting.clear();
    }

    pub(super) fn save_into(
        &self,
        saved: &mut schema::World,
        has: impl Fn(AgentKey) -> bool,
        targets: &Targets,
        writer: &mut Writer,
    ) {
        for (_, target) in targets.iter() {
            let token = Reservable::AttackToken(target.id);
            let holders = Vec::from_iter(self.holders(token).filter(|&key| has(key)));
            let mut waiters = self.waiters(token).filter(|(_, it)| has(it.key)).map(|(_, it)| it.save(writer));
            let (next, after_next) = (waiters.next(), waiters.collect());
            if !holders.is_empty() || next.is_some() {
                let tokens = schema::AttackTokens { holders: holders.save(writer), next, after_next };
                saved.tokens.push((target.id.save(writer), tokens));
            }
        }
        for &(reserved, key) in self.held.iter().filter(|(_, key)| has(*key)) {
            if let Reservable::Place(place) = reserved {
                saved.claims.push((key, place).save(writer));
            }
        }
    }

    pub(super) fn load(saved: &schema::World, reader: &Reader) -> Option<Self> {
        let mut loaded = Self::default();
        for (key, place) in Vec::load(&saved.claims, reader)? {
            loaded.held.push((Reservable::Place(place), key));
        }
        for (target, tokens) in &saved.tokens {
            let token = Reservable::AttackToken(ObjectId::load(target, reader)?);
            loaded.held.extend(Vec::load(&tokens.holders, reader)?.into_iter().map(|key| (token, key)));
            for waiter in tokens.next.iter().chain(&tokens.after_next) {
                loaded.waiting.push((token, Waiter::load(waiter, reader)?));
            }
        }
        loaded.held.sort_by_key(|&(reserved, _)| group(reserved));
        Some(loaded)
    }

    pub(super) fn merge(&mut self, loaded: Self) {
        self.held.extend(loaded.held);
        self.held.sort_by_key(|&(reserved, _)| group(reserved));
        self.waiting.extend(loaded.waiting);
    }

    fn holders(&self, of: Reservable) -> impl Iterator<Item = AgentKey> {
        self.held[self.range_of(of)].iter().filter(move |(reserved, _)| *reserved == of).map(|&(_, key)| key)
    }

    /// The line for something, each with its index in `waiting`.
    fn waiters(&self, of: Reservable) -> impl Iterator<Item = (usize, Waiter)> {
        self.waiting
            .iter()
            .enumerate()
            .filter(move |(_, (awaited, _))| *awaited == of)
            .map(|(index, &(_, waiter))| (index, waiter))
    }

    fn insert(&mut self, reserved: Reservable, key: AgentKey) {
        self.held.insert(self.range_of(reserved).end, (reserved, key));
    }

    fn retain_in_group(&mut self, member: Reservable, is_kept: impl Fn(&(Reservable, AgentKey)) -> bool) {
        self.held.extract_if(self.range_of(member), |entry| !is_kept(entry)).for_each(drop);
    }

    fn range_of(&self, member: Reservable) -> std::ops::Range<usize> {
        let start = self.held.partition_point(|&(reserved, _)| group(reserved) < group(member));
        start..self.held.partition_point(|&(reserved, _)| group(reserved) <= group(member))
    }
}

crate::save::persist! {
    Waiter as TokenWaiter { key, waiting_for } + world_times { asked_at }
}
