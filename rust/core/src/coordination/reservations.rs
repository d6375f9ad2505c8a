//! Who holds each thing that only so many agents may use at once: attack tokens, smart objects, people, and queries' places.
//!
//! An entry counts only while its agent still [holds](Agent::holds) it, so nothing has to be released here.

use glam::Vec3;

use crate::agent::chores::ASK_INTERVAL;
use crate::agent::inbox::Message;
use crate::agent::{Reservable, inbox, trees};
use crate::base::{AgentKey, ObjectId, Shift};
use crate::perception::TargetConfig;
use crate::save::{Persist, Reader, Writer, schema};
use crate::world::{Agents, Targets};

/// For how many seconds after it last asked a waiter keeps its place in line.
fn kept_for(awaited: Reservable) -> f64 {
    if matches!(awaited, Reservable::Object(_)) { 2.5 * ASK_INTERVAL } else { 0.25 }
}

/// One who has been refused something, and is among the next in line for it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waiter {
    pub key: AgentKey,
    pub waiting_for: f64,
    pub asked_at: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Reservations {
    /// Sorted by [`group`].
    held: Vec<(Reservable, AgentKey)>,
    /// For each thing, whoever has gone longest without it comes first.
    waiting: Vec<(Reservable, Waiter)>,
}

/// An agent has at most one reservation in each group: one token of a target, one slot of an object, one
/// person, and one place.
fn group(reserved: Reservable) -> Option<(ObjectId, bool)> {
    match reserved {
        Reservable::AttackToken(id) | Reservable::Object(id) => Some((id, false)),
        Reservable::Person(id) => Some((id, true)),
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

    /// Whether fewer than `limit` others hold something or have waited longer for it.
    pub(super) fn is_open_to(&self, wanted: Reservable, limit: usize, asker: Waiter, agents: &Agents) -> bool {
        let holders = self.holders_now(wanted, agents).filter(|&key| key != asker.key).count();
        holders < limit && holders + self.ahead_of(asker, wanted).count() < limit
    }

    /// Reserves something that is open to an agent, which leaves the line for it and for any like it.
    pub(super) fn grant(&mut self, wanted: Reservable, key: AgentKey, agents: &Agents) {
        self.leave_line(wanted, key);
        self.retain_in_group(wanted, |entry| is_held(agents, entry));
        self.take(wanted, key, agents);
    }

    /// Puts an agent that has been refused something in the line for it.
    pub(super) fn wait_for(&mut self, wanted: Reservable, limit: usize, asker: Waiter) {
        self.waiting.retain(|&(awaited, waiter)| asker.asked_at - waiter.asked_at < kept_for(awaited));
        self.leave_line(wanted, asker.key);
        let ahead = self.ahead_of(asker, wanted).count();
        let place = self.waiters(wanted).nth(ahead).map_or(self.waiting.len(), |(index, _)| index);
        self.waiting.insert(place, (wanted, asker));
        // All turns may come free at once, so the line is as long as there are turns.
        let surplus = self.waiters(wanted).nth(limit);
        if let Some((index, _)) = surplus {
            self.waiting.remove(index);
        }
    }

    /// Those who hold something, in the order in which they got it.
    pub fn holders_now(&self, of: Reservable, agents: &Agents) -> impl Iterator<Item = AgentKey> {
        self.holders(of).filter(move |&key| is_held(agents, &(of, key)))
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
        let is_granted = limit == 0 || self.is_open_to(token, limit as usize, asker, agents);
        if !is_granted {
            self.retain_in_group(token, |entry| entry.1 != key && is_held(agents, entry));
            self.wait_for(token, limit as usize, asker);
        } else if limit > 0 {
            self.grant(token, key, agents);
        }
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
        // An object's holders are in their agents' records.
        for &(awaited, waiter) in self.waiting.iter().filter(|(_, waiter)| has(waiter.key)) {
            if let Reservable::Object(object) = awaited {
                saved.object_waiters.push((object, waiter).save(writer));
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
        for (object, waiter) in Vec::load(&saved.object_waiters, reader)? {
            loaded.waiting.push((Reservable::Object(object), waiter));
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

    /// Those in the line for something who have gone longer without it.
    fn ahead_of(&self, asker: Waiter, wanted: Reservable) -> impl Iterator<Item = Waiter> {
        let age = move |other: &Waiter| asker.asked_at - other.asked_at;
        let line = self.waiters(wanted).map(|(_, other)| other).filter(move |other| age(other) < kept_for(wanted));
        line.take_while(move |other| other.key != asker.key && other.waiting_for + age(other) >= asker.waiting_for)
    }

    /// An agent waits for one smart object at a time.
    fn leave_line(&mut self, wanted: Reservable, key: AgentKey) {
        let is_alike =
            |awaited| matches!((awaited, wanted), (Reservable::Object(_), Reservable::Object(_))) || awaited == wanted;
        self.waiting.retain(|&(awaited, other)| other.key != key || !is_alike(awaited));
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
