//! The receiving side: shows what objects' authorities send, and tells them what this peer's guards want.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use godot::prelude::*;
use wary_core::nav::passages::{PassageKind, PassageUse};
use wary_core::net::{INTERVALS_BEHIND, ObjectUpdate, PassageUpdate, PeerRequest};

use crate::net::net_tick::NetTick;
use crate::net::replicated::ReplicatedAgents;
use crate::support::report;
use crate::{bridge, engine, signals};

/// A guard's request stands for this many seconds after it was last made, since a body skips some ticks.
const USE_LIFE: f64 = 0.15;
/// More updates than this for one object are not held back.
const MAX_WAITING: usize = 64;
const UNNAMED: &str = "its path has a name that the engine made up, so its authority may not find it. Name each node the same on every peer, or add it with add_child(node, true).";

struct ObjectProxy {
    node: InstanceId,
    path: String,
    authority: i32,
    /// The updates that have yet to be shown, and when each is due.
    waiting: VecDeque<(f64, ObjectUpdate)>,
    /// What the last update that was shown said.
    is_barred: Option<bool>,
    has_riders: bool,
}

/// What this peer has yet to send to one authority.
#[derive(Default)]
struct Unsent {
    subscriptions: BTreeSet<u32>,
    requests: Vec<PeerRequest>,
}

#[derive(Default)]
pub struct ObjectProxies {
    /// Numbers are never reused, so a late packet cannot reach the wrong proxy.
    by_number: HashMap<u32, ObjectProxy>,
    numbers: HashMap<InstanceId, u32>,
    next_number: u32,
    unsent: BTreeMap<i32, Unsent>,
    /// The proxies that have updates waiting.
    behind: BTreeSet<u32>,
    /// By a passage's number and a guard's path: what has been asked for, and when that lapses.
    uses: BTreeMap<(u32, String), (PassageUse, f64)>,
}

impl ObjectProxies {
    /// Makes an object the proxy of the one at a path on an authority, or stops that for `None`.
    pub fn set(&mut self, node: InstanceId, source: Option<(String, i32)>) {
        let old = self.numbers.get(&node).and_then(|number| self.by_number.get(number));
        if old.map(|old| (&old.path, old.authority)) == source.as_ref().map(|(path, authority)| (path, *authority)) {
            return;
        }
        if let Some((number, old)) = self.numbers.remove(&node).and_then(|number| self.by_number.remove_entry(&number))
        {
            let unsent = self.unsent.entry(old.authority).or_default();
            if !unsent.subscriptions.remove(&number) {
                unsent.requests.push(PeerRequest::ForgetObject(number));
            }
        }
        if let Some((path, authority)) = source {
            if path.contains('@') {
                report::warning(node, UNNAMED);
            }
            let number = self.next_number;
            self.next_number = number.wrapping_add(1);
            self.unsent.entry(authority).or_default().subscriptions.insert(number);
            self.numbers.insert(node, number);
            let waiting = VecDeque::new();
            self.by_number
                .insert(number, ObjectProxy { node, path, authority, waiting, is_barred: None, has_riders: false });
        }
    }

    /// Subscribes again, after a peer has dropped its subscriptions.
    pub fn reset(&mut self, peer: i32) {
        self.unsent.remove(&peer);
        for (&number, proxy) in self.by_number.iter_mut().filter(|(_, proxy)| proxy.authority == peer) {
            self.unsent.entry(peer).or_default().subscriptions.insert(number);
            proxy.waiting.clear();
            proxy.has_riders = false;
            if let Some(mut node) = bridge::passage_node(proxy.node) {
                node.dyn_bind_mut().passage_mut().edit(proxy.node).riders.clear();
            } else if let Some(mut node) = bridge::smart_object_node(proxy.node) {
                node.dyn_bind_mut().record_mut().edit(proxy.node).users.clear();
            }
        }
        self.uses.retain(|(number, _), _| self.by_number.get(number).is_some_and(|proxy| proxy.authority != peer));
    }

    pub fn receive(&mut self, net: &NetTick, sender: i32, updates: Vec<(u32, ObjectUpdate)>) {
        for (number, update) in updates {
            let Some(proxy) = self.by_number.get_mut(&number).filter(|proxy| proxy.authority == sender) else {
                continue;
            };
            // Bodies are shown late, and a lift must stay under its riders' feet. A user must have arrived.
            let has_riders = match &update {
                ObjectUpdate::Passage(update) => !update.riders.is_empty(),
                ObjectUpdate::SmartObject(update) => !update.users.is_empty(),
                ObjectUpdate::Zone(_) => false,
            };
            let is_with_riders = std::mem::replace(&mut proxy.has_riders, has_riders) || has_riders;
            let delay = if is_with_riders { INTERVALS_BEHIND * net.interval } else { 0.0 };
            proxy.waiting.push_back((net.now + delay, update));
            self.behind.insert(number);
        }
    }

    /// Shows the updates that are due. It runs the game's code.
    pub fn apply_state(&mut self, net: &NetTick) {
        self.behind.retain(|number| {
            let Some(proxy) = self.by_number.get_mut(number) else { return false };
            while proxy.waiting.front().is_some_and(|&(due, _)| due <= net.now || proxy.waiting.len() > MAX_WAITING)
                && let Some((_, update)) = proxy.waiting.pop_front()
            {
                proxy.show(net, &update);
            }
            !proxy.waiting.is_empty()
        });
        // The game on this peer may have set `locked` or `enabled`.
        for proxy in super::changed(net).filter_map(|node| self.by_number.get(self.numbers.get(&node)?)) {
            proxy.show_barred();
        }
    }

    /// Sends the new subscriptions, and the changes in what this peer's guards want.
    pub fn send_requests(&mut self, net: &mut NetTick, replicas: &ReplicatedAgents) {
        self.update_uses(net, replicas);
        self.unsent.retain(|&peer, Unsent { subscriptions, requests }| {
            if subscriptions.is_empty() && requests.is_empty() {
                return false;
            }
            if !net.ensure_handshake(peer, || None) {
                return true;
            }
            let follow =
                |&number: &u32| Some(PeerRequest::FollowObject(number, self.by_number.get(&number)?.path.clone()));
            net.send_requests(peer, subscriptions.iter().filter_map(follow).chain(requests.drain(..)).collect());
            false
        });
    }

    fn update_uses(&mut self, net: &NetTick, replicas: &ReplicatedAgents) {
        let mut changes = Vec::new();
        for (guard, passage, usage) in net.worlds.iter().flat_map(bridge::World::passage_uses) {
            let number = InstanceId::try_from_i64(passage.0).and_then(|node| self.numbers.get(&node));
            let Some((&number, guard)) = number.zip(replicas.of(guard)) else { continue };
            let key = (number, guard.path.clone());
            if self.uses.insert(key.clone(), (usage, net.now + USE_LIFE)).is_none_or(|(old, _)| old != usage) {
                changes.push((key, Some(usage)));
            }
        }
        changes.extend(self.uses.extract_if(.., |_, &mut (_, end)| end < net.now).map(|(key, _)| (key, None)));
        for ((number, guard), usage) in changes {
            let Some(proxy) = self.by_number.get(&number) else { continue };
            // While the authority is out of touch, only the latest is worth keeping.
            let requests = &mut self.unsent.entry(proxy.authority).or_default().requests;
            requests
                .retain(|it| !matches!(it, PeerRequest::UsePassage(old, path, _) if (*old, path) == (number, &guard)));
            requests.push(PeerRequest::UsePassage(number, guard, usage));
        }
    }
}

impl ObjectProxy {
    /// It runs the game's code.
    fn show(&mut self, net: &NetTick, update: &ObjectUpdate) {
        match update {
            ObjectUpdate::Passage(update) => self.show_passage(net, update),
            ObjectUpdate::Zone(update) => {
                if let Some(mut zone) = bridge::zone_node(self.node) {
                    zone.dyn_bind_mut().set_rules(update.clone().into());
                }
            }
            ObjectUpdate::SmartObject(update) => {
                let Some(mut node) = bridge::smart_object_node(self.node) else { return };
                let state = update.to_state(engine::locate(self.node).unwrap_or_default(), |path| net.object_at(path));
                *node.dyn_bind_mut().record_mut().edit(self.node) = state;
                self.is_barred = Some(!update.is_enabled);
                self.show_barred();
                signals::show_object(self.node);
            }
        }
    }

    fn show_passage(&mut self, net: &NetTick, update: &PassageUpdate) {
        let Some(mut node) = bridge::passage_node(self.node) else { return };
        let id = engine::object_id(self.node);
        let is_moved_by_game = net.worlds.iter().any(|world| {
            world.simulation().with(|simulation| {
                let kind = simulation.navigation().passages().get(id).map(|passage| &passage.kind);
                matches!(kind, Some(PassageKind::Lift(lift)) if lift.is_moved_by_game)
            })
        });
        update.show(node.dyn_bind_mut().passage_mut().edit(self.node), is_moved_by_game, |path| net.object_at(path));
        self.is_barred = Some(update.is_barred);
        self.show_barred();
        bridge::show_passage(self.node);
    }

    fn show_barred(&self) {
        if let Some((mut node, is_barred)) = bridge::passage_node(self.node).zip(self.is_barred)
            && node.dyn_bind().is_barred() != is_barred
        {
            node.dyn_bind_mut().set_barred(is_barred);
        } else if let Some((mut node, is_barred)) = bridge::smart_object_node(self.node).zip(self.is_barred)
            && node.dyn_bind().is_enabled() == is_barred
        {
            node.dyn_bind_mut().enable(!is_barred);
        }
    }
}
