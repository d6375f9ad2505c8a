//! Keeps the keys that a squad shares the same on all its blackboards.

use std::collections::{HashMap, HashSet};
use std::sync::atomic;
use std::sync::atomic::AtomicU64;

use crate::agent::inbox;
use crate::agent::inbox::Message;
use crate::agent::outbox::Request;
use crate::base::{AgentKey, Name};
use crate::blackboard::{Key, Value};
use crate::save::{Persist, Reader, Writer, schema};
use crate::world::Agents;

#[derive(Clone, Debug)]
struct SharedValue {
    value: Value,
    /// When it was last written, or 0. Only a load reads this, to tell the later of two values.
    written_at: u64,
}

/// Microseconds of real time, which unlike a world's clock orders the writes of different worlds and runs.
fn timestamp() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_max(std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64, atomic::Ordering::Relaxed);
    LAST.fetch_add(1, atomic::Ordering::Relaxed)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SharedKeys {
    /// By squad and key.
    values: HashMap<(Option<Name>, Key), SharedValue>,
}

impl SharedKeys {
    /// Serves all of an agent's requests about keys.
    pub fn serve(&mut self, from: AgentKey, agents: &mut Agents, now: f64) {
        let is_about_keys = |request: &Request| matches!(request, Request::ShareKey { .. });
        while let Some(Request::ShareKey { key, is_written }) = agents[from].take_request(is_about_keys) {
            self.share(from, key, is_written, agents, now);
        }
    }

    /// Passes on what an agent has written to a key, or gives it the value of one that it has only joined.
    pub(super) fn share(&mut self, from: AgentKey, key: Key, is_written: bool, agents: &mut Agents, now: f64) {
        let agent = &mut agents[from];
        let (squad, own) = (agent.blackboard().squad().cloned(), agent.blackboard().get(key).clone());
        let is_write =
            |request: &Request| matches!(*request, Request::ShareKey { key: other, is_written: true } if other == key);
        let shared = self
            .values
            .entry((squad.clone(), key))
            .or_insert_with(|| SharedValue { value: own.clone(), written_at: 0 });
        if !is_written && !agent.outbox().requests().iter().any(is_write) {
            inbox::receive(agent, Message::KeyValue(key, shared.value.clone()));
            return;
        }
        *shared = SharedValue { value: own.clone(), written_at: timestamp() };
        let place = agent.blackboard().place(key);
        agents.for_each_mut(|member, schedule| {
            if member.blackboard().shares(&squad, key)
                && inbox::receive(member, Message::KeyValue(key, own.clone())).is_some()
            {
                // A member that has yet to think in this tick has already located its objects.
                inbox::receive(member, Message::ObjectMoved(key, place));
                schedule.wake(member, now);
            }
        });
    }

    pub fn clear(&mut self) {
        self.values.clear();
    }

    /// A key that has never been written has what its plan gives, so it is left out.
    pub(super) fn save_into(&self, saved: &mut schema::World, writer: &mut Writer) {
        let mut written: Vec<_> = self.values.iter().filter(|(_, shared)| shared.written_at > 0).collect();
        written.sort_by_key(|((squad, key), _)| (squad.clone(), key.name()));
        for ((squad, key), shared) in written {
            let (squad, name, value) = (squad.save(writer), key.save(writer), shared.value.save(writer));
            saved.shared_keys.push(schema::SharedKey { squad, name, value, written_at: shared.written_at });
        }
    }

    pub(super) fn load(saved: &schema::World, reader: &Reader) -> Option<Self> {
        let entry = |key: &schema::SharedKey| {
            let name = (Persist::load(&key.squad, reader)?, Key::load(&key.name, reader)?);
            Some((name, SharedValue { value: Value::load(&key.value, reader)?, written_at: key.written_at }))
        };
        Some(Self { values: saved.shared_keys.iter().map(entry).collect::<Option<_>>()? })
    }

    /// A key that is shared with `outsiders` keeps the later of its two values.
    pub(super) fn merge(
        &mut self,
        loaded: Self,
        restored: &HashSet<AgentKey>,
        outsiders: &[AgentKey],
        agents: &mut Agents,
        now: f64,
    ) {
        self.values.retain(|(squad, key), _| {
            let shares = |member: &AgentKey| agents[*member].blackboard().shares(squad, *key);
            !outsiders.is_empty() && (outsiders.iter().any(shares) || !restored.iter().any(shares))
        });
        for (name, shared) in loaded.values {
            if self.values.get(&name).is_none_or(|live| live.written_at < shared.written_at) {
                self.values.insert(name, shared);
            }
        }
        // The first to join a key that has no value gives it one, so the restored agents go first.
        let mut members: Vec<_> = agents.iter().map(|(key, _)| key).collect();
        members.sort_by_key(|key| !restored.contains(key));
        for member in members {
            let clock = agents[member].blackboard().clock();
            agents[member].rejoin_squad();
            self.serve(member, agents, now);
            if agents[member].blackboard().clock() != clock {
                agents.wake(member, now);
            }
        }
    }
}
