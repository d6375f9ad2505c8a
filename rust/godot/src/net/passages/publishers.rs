//! The sending side: tells peers of changes to passages, and takes the requests of those peers' guards.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use wary_core::nav::passages::PassageUse;
use wary_core::net::{Packet, PassageUpdate};

use super::{ReplicatedPassages, Secrecy};
use crate::net::net_tick::NetTick;
use crate::net::replicated::ReplicatedAgents;
use crate::net::{MAX_PATH_LENGTH, MAX_PAYLOAD_BYTES, MAX_SUBSCRIPTIONS};
use crate::{bridge, engine};

/// The most requests that one peer's guards may have at once. Each is looked at in every tick.
const MAX_USES: usize = 2048;

/// One peer's subscriptions.
#[derive(Default)]
struct Subscriber {
    /// By the peer's own numbers: each path, and what was last sent for it.
    subscriptions: HashMap<u32, (String, Option<PassageUpdate>)>,
    numbers: HashMap<String, u32>,
    /// Those to look at when guards are next sent, since that decides which guards the peer knows of.
    deferred: BTreeSet<u32>,
    /// By a passage's number and a guard's path.
    uses: BTreeMap<(u32, String), PassageUse>,
}

#[derive(Default)]
pub struct PassagePublishers {
    subscribers: BTreeMap<i32, Subscriber>,
}

impl PassagePublishers {
    /// Drops a peer's subscriptions and requests.
    pub fn reset(&mut self, peer: i32) {
        self.subscribers.remove(&peer);
    }

    pub fn subscribe(&mut self, peer: i32, number: u32, path: String) {
        self.unsubscribe(peer, number);
        let subscriber = self.subscribers.entry(peer).or_default();
        if path.len() <= MAX_PATH_LENGTH && subscriber.subscriptions.len() < MAX_SUBSCRIPTIONS {
            subscriber.numbers.insert(path.clone(), number);
            subscriber.subscriptions.insert(number, (path, None));
            subscriber.deferred.insert(number);
        }
    }

    pub fn unsubscribe(&mut self, peer: i32, number: u32) {
        let Some(subscriber) = self.subscribers.get_mut(&peer) else { return };
        let Some((path, _)) = subscriber.subscriptions.remove(&number) else { return };
        if subscriber.numbers.get(&path) == Some(&number) {
            subscriber.numbers.remove(&path);
        }
        subscriber.deferred.remove(&number);
        subscriber.uses.retain(|&(other, _), _| other != number);
    }

    pub fn on_use(&mut self, peer: i32, number: u32, guard: String, usage: Option<PassageUse>) {
        let Some(Subscriber { uses, .. }) = self.subscribers.get_mut(&peer) else { return };
        let key = (number, guard);
        uses.remove(&key);
        if let Some(usage) = usage.filter(|_| key.1.len() <= MAX_PATH_LENGTH && uses.len() < MAX_USES) {
            uses.insert(key, usage);
        }
    }

    /// The passage at a path has gone.
    pub fn on_removed(&mut self, path: &str) {
        for subscriber in self.subscribers.values_mut() {
            subscriber.deferred.extend(subscriber.numbers.get(path));
        }
    }

    /// Whether [`Self::publish`] may name anyone before guards are next sent.
    pub fn has_changes(&self, net: &NetTick) -> bool {
        !self.subscribers.is_empty() && super::changed(net).next().is_some()
    }

    /// Hands the next step the requests of the guards that each peer really owns.
    pub fn apply_uses(&self, passages: &ReplicatedPassages, replicas: &ReplicatedAgents) {
        for (&peer, subscriber) in &self.subscribers {
            for ((number, guard), &usage) in &subscriber.uses {
                if let Some((node, _)) = subscriber.subscriptions.get(number).and_then(|(path, _)| passages.at(path))
                    && let Some(guard) = replicas.at(guard).filter(|guard| guard.authority() == peer)
                    && let Some((simulation, key)) = guard.handle.simulation()
                {
                    simulation.with(|simulation| simulation.use_passage(key, engine::object_id(node), usage));
                }
            }
        }
    }

    pub fn publish(&mut self, net: &mut NetTick, passages: &ReplicatedPassages, secrecy: &Secrecy) {
        for (&peer, subscriber) in &mut self.subscribers {
            let changed =
                super::changed(net).filter_map(|node| subscriber.numbers.get(&passages.by_node.get(&node)?.path));
            let mut numbers: BTreeSet<u32> = changed.copied().collect();
            if net.is_due {
                numbers.append(&mut subscriber.deferred);
            }
            let updates = numbers
                .into_iter()
                .filter_map(|number| Some((number, subscriber.next_update(number, (&*net, peer), passages, secrecy)?)));
            for updates in Packet::batches(updates.collect(), MAX_PAYLOAD_BYTES) {
                net.send(peer, &Packet::Passages(updates));
            }
        }
    }
}

impl Subscriber {
    /// What the peer must be sent of one passage now, if anything.
    fn next_update(
        &mut self,
        number: u32,
        (net, peer): (&NetTick, i32),
        passages: &ReplicatedPassages,
        secrecy: &Secrecy,
    ) -> Option<PassageUpdate> {
        let (path, sent) = self.subscriptions.get_mut(&number)?;
        let own = passages.at(path).filter(|(_, passage)| passage.authority == net.own);
        let Some(mut node) = own.and_then(|(node, _)| bridge::passage_node(node)) else {
            // The peer's copy stays as it is, with nobody on it.
            let last = sent.take().filter(|last| !last.riders.is_empty())?;
            return Some(PassageUpdate { riders: Vec::new(), ..last });
        };
        let is_barred = node.dyn_bind().is_barred();
        let state = node.dyn_bind_mut().passage_mut().state().clone();
        let is_early = sent.is_none() && !net.is_due;
        if is_early || !state.riders.is_empty() {
            self.deferred.insert(number);
        }
        let path_of = |object| secrecy.path_for(net, peer, object);
        let mut update = PassageUpdate::of(&state, is_barred, path_of);
        if is_early || sent.as_ref().is_some_and(|sent| !update.is_news_after(sent)) {
            return None;
        }
        update.user = state.user.and_then(path_of);
        Some(sent.insert(update).clone())
    }
}
