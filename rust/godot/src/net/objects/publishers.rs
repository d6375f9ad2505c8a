//! The sending side: tells peers of changes to objects, and takes the requests of those peers' guards.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use wary_core::nav::passages::PassageUse;
use wary_core::net::{ObjectUpdate, Packet, PassageUpdate, SmartObjectUpdate};

use super::{ReplicatedObjects, Secrecy};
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
    subscriptions: HashMap<u32, (String, Option<ObjectUpdate>)>,
    numbers: HashMap<String, u32>,
    /// Those to look at when guards are next sent, since that decides which guards the peer knows of.
    deferred: BTreeSet<u32>,
    /// By a passage's number and a guard's path.
    uses: BTreeMap<(u32, String), PassageUse>,
}

#[derive(Default)]
pub struct ObjectPublishers {
    subscribers: BTreeMap<i32, Subscriber>,
}

impl ObjectPublishers {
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

    /// The object at a path has gone.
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
    pub fn apply_uses(&self, objects: &ReplicatedObjects, replicas: &ReplicatedAgents) {
        for (&peer, subscriber) in &self.subscribers {
            for ((number, guard), &usage) in &subscriber.uses {
                if let Some((node, _)) = subscriber.subscriptions.get(number).and_then(|(path, _)| objects.at(path))
                    && let Some(guard) = replicas.at(guard).filter(|guard| guard.authority() == peer)
                    && let Some((simulation, key)) = guard.handle.simulation()
                {
                    simulation.with(|simulation| simulation.use_passage(key, engine::object_id(node), usage));
                }
            }
        }
    }

    pub fn publish(&mut self, net: &mut NetTick, objects: &ReplicatedObjects, secrecy: &Secrecy) {
        for (&peer, subscriber) in &mut self.subscribers {
            let changed =
                super::changed(net).filter_map(|node| subscriber.numbers.get(&objects.by_node.get(&node)?.path));
            let mut numbers: BTreeSet<u32> = changed.copied().collect();
            if net.is_due {
                numbers.append(&mut subscriber.deferred);
            }
            let updates = numbers
                .into_iter()
                .filter_map(|number| Some((number, subscriber.next_update(number, (&*net, peer), objects, secrecy)?)));
            for updates in Packet::batches(updates.collect(), MAX_PAYLOAD_BYTES) {
                net.send(peer, &Packet::Objects(updates));
            }
        }
    }
}

impl Subscriber {
    /// What the peer must be sent of one object now, if anything.
    fn next_update(
        &mut self,
        number: u32,
        (net, peer): (&NetTick, i32),
        objects: &ReplicatedObjects,
        secrecy: &Secrecy,
    ) -> Option<ObjectUpdate> {
        let (path, sent) = self.subscriptions.get_mut(&number)?;
        let Some((node, _)) = objects.at(path).filter(|(node, it)| it.authority == net.own && node.lookup_validity())
        else {
            return without_anyone(sent.take()?);
        };
        let path_of = |object| secrecy.path_for(net, peer, object);
        let (update, is_in_use, is_news) = if let Some(mut node) = bridge::passage_node(node) {
            let is_barred = node.dyn_bind().is_barred();
            let state = node.dyn_bind_mut().passage_mut().state().clone();
            let mut update = PassageUpdate::of(&state, is_barred, path_of);
            let is_news = !matches!(sent, Some(ObjectUpdate::Passage(sent)) if !update.is_news_after(sent));
            update.user = state.user.filter(|_| is_news).and_then(path_of);
            (ObjectUpdate::Passage(update), !state.riders.is_empty(), is_news)
        } else if let Some(zone) = bridge::zone_node(node) {
            let update = ObjectUpdate::Zone(zone.dyn_bind().rules().into());
            let is_news = sent.as_ref() != Some(&update);
            (update, false, is_news)
        } else {
            let mut node = bridge::smart_object_node(node)?;
            let is_enabled = node.dyn_bind().is_enabled();
            let state = node.dyn_bind_mut().record_mut().state().clone();
            let update = SmartObjectUpdate::of(&state, is_enabled, path_of);
            let is_news = !matches!(sent, Some(ObjectUpdate::SmartObject(sent)) if !update.is_news_after(sent));
            if let Some(ObjectUpdate::SmartObject(sent)) = sent {
                sent.time_left = update.time_left;
            }
            (ObjectUpdate::SmartObject(update), !state.users.is_empty() || !state.occupants.is_empty(), is_news)
        };
        let is_early = sent.is_none() && !net.is_due;
        if is_early || is_in_use {
            self.deferred.insert(number);
        }
        (is_news && !is_early).then(|| sent.insert(update).clone())
    }
}

/// When an object has gone, the peer's copy stays as it is, with nobody using it. None if nobody was.
fn without_anyone(last: ObjectUpdate) -> Option<ObjectUpdate> {
    match last {
        ObjectUpdate::Passage(last) if !last.riders.is_empty() => {
            Some(ObjectUpdate::Passage(PassageUpdate { riders: Vec::new(), ..last }))
        }
        ObjectUpdate::SmartObject(last) if !last.users.is_empty() => {
            Some(ObjectUpdate::SmartObject(SmartObjectUpdate { users: Vec::new(), ..last }))
        }
        _ => None,
    }
}
