//! The sending side: publishes each agent to the peers that have subscribed to it and may see it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::agent::{Component, Event};
use wary_core::base::{Name, ObjectId};
use wary_core::net::{AgentSnapshot, BodyState, Item, Packet, Subscription, VariantId, Viewer};

use super::net_tick::NetTick;
use super::players::Players;
use super::replicated::ReplicatedAgents;
use super::replicator::{Replicator, VisibilityRules};
use super::{MAX_PATH_LENGTH, MAX_PAYLOAD_BYTES, MAX_SUBSCRIPTIONS, variants};
use crate::bridge::{AgentHandle, component_state};
use crate::signals::RecordedEvents;
use crate::support::report;
use crate::{engine, scripting};

/// Updates stop at this multiple of `visibility_range`, so that an agent at the edge does not flicker.
const RANGE_SLACK: f32 = 1.1;

struct Publisher {
    handle: Arc<AgentHandle>,
    snapshot: AgentSnapshot,
    /// The variant that it has drawn, and that variant's identity, which is slow to work out.
    variant: (Option<InstanceId>, Option<Arc<VariantId>>),
    /// The replicator's visibility rules, if the agent has an update in this tick.
    visibility: Option<VisibilityRules>,
}

/// One peer's subscriptions.
#[derive(Default)]
struct Subscriber {
    /// The paths that it has asked for, by its own numbers.
    subscriptions: BTreeMap<u32, (String, Subscription)>,
    /// The variants that it has been reported not to have.
    missing_variants: HashSet<Vec<String>>,
}

#[derive(Default)]
pub(super) struct Publishers {
    by_path: HashMap<String, Publisher>,
    paths: HashMap<usize, String>,
    subscribers: BTreeMap<i32, Subscriber>,
}

/// For each object named in this tick's updates, its path and the peer whose target it is part of.
type PathCache = HashMap<ObjectId, (Option<Name>, Option<i32>)>;

struct PeerView<'a> {
    peer: i32,
    shares_targets: bool,
    players: &'a Players,
    net: &'a NetTick<'a>,
    paths: &'a mut PathCache,
}

impl Viewer for PeerView<'_> {
    fn may_know(&self, target: Option<ObjectId>) -> bool {
        self.shares_targets || target.and_then(|target| self.players.owner_of(target)) == Some(self.peer)
    }

    fn path_of(&mut self, object: ObjectId) -> Option<Name> {
        let (path, owner) = self.paths.entry(object).or_insert_with(|| {
            let Some(node) = engine::object::<Node>(object) else { return (None, None) };
            let owner_of = |node: Gd<Node>| self.players.owner_of(engine::object_id(node.instance_id()));
            (self.net.path_to(&node).map(Name::from), engine::ancestry(node).find_map(owner_of))
        });
        path.clone().filter(|_| self.shares_targets || owner.is_none_or(|owner| owner == self.peer))
    }
}

impl Publisher {
    fn update(&mut self, net: &mut NetTick, players: &Players, events: &[Event]) -> Option<VisibilityRules> {
        let handle = &self.handle;
        let (replicator, variant, route) = handle.components(|components| {
            (components.node(Component::Replicator), components.variant(), components.properties().route)
        });
        let replicator = Replicator::find(replicator?)?;
        let pose = net.worlds.iter_mut().find_map(|world| world.body_of(handle)?.pose())?;
        if self.variant.0 != variant {
            self.variant = (variant, variants::identify(handle));
        }
        let body = BodyState {
            pose,
            health: component_state::health(handle).map_or([1.0; 2], |it| it.map(|amount| amount.min(1e30) as f32)),
            variant: self.variant.1.clone(),
            route: route.map(engine::object_id),
        };
        let snapshot = &mut self.snapshot;
        let targets = &players.positions;
        handle.read(|agent| snapshot.update(agent, body, events, targets));
        Some(replicator.visibility_rules())
    }
}

/// `distance` is from the agent to the peer's player. It may run the game's code.
fn is_visible_to(rules: &mut VisibilityRules, peer: i32, distance: Option<f32>, was_visible: bool) -> bool {
    let range = rules.range * if was_visible { RANGE_SLACK } else { 1.0 };
    if range > 0.0 && distance.is_none_or(|distance| distance > range) {
        return false;
    }
    let Some((replicator, filter)) = rules.filter.clone() else { return true };
    let (answer, has_error) =
        scripting::catch_script_errors(|| filter.is_valid().then(|| filter.callv(&varray![peer])));
    answer.filter(|_| !has_error).and_then(|answer| answer.try_to().ok()).unwrap_or_else(|| {
            report::error(replicator, "its visibility_filter gave no answer, and is cleared. Give one that takes a peer's id, and returns true or false.");
            if let Some(mut node) = Replicator::find(replicator) { node.clear_visibility_filter(); }
            rules.filter = None;
            true
        })
}

impl Publishers {
    /// Publishes an agent at a path, or stops that for `None`.
    pub fn set(&mut self, handle: &Arc<AgentHandle>, path: Option<String>) {
        let address = Arc::as_ptr(handle).addr();
        if self.paths.get(&address) == path.as_ref() {
            return;
        }
        let is_own = |old: &String| self.by_path.get(old).is_some_and(|source| Arc::ptr_eq(&source.handle, handle));
        if let Some(old) = self.paths.remove(&address).filter(is_own) {
            self.by_path.remove(&old);
        }
        if let Some(path) = path {
            self.paths.insert(address, path.clone());
            let source = Publisher {
                handle: handle.clone(),
                snapshot: AgentSnapshot::default(),
                variant: (None, None),
                visibility: None,
            };
            self.by_path.insert(path, source);
        }
    }

    /// Drops a peer's subscriptions.
    pub fn reset(&mut self, peer: i32) {
        self.subscribers.remove(&peer);
    }

    pub fn subscribe(&mut self, peer: i32, number: u32, path: String) {
        let subscriptions = &mut self.subscribers.entry(peer).or_default().subscriptions;
        if path.len() <= MAX_PATH_LENGTH && subscriptions.len() < MAX_SUBSCRIPTIONS {
            subscriptions.insert(number, (path, Subscription::default()));
        }
    }

    pub fn unsubscribe(&mut self, peer: i32, number: u32) {
        if let Some(subscriber) = self.subscribers.get_mut(&peer) {
            subscriber.subscriptions.remove(&number);
        }
    }

    /// Whether a peer is being sent updates of the agent at a path.
    pub fn tells(&self, peer: i32, path: &str) -> bool {
        let mut subscriptions = self.subscribers.get(&peer).into_iter().flat_map(|it| it.subscriptions.values());
        subscriptions.any(|(other, subscription)| other == path && subscription.is_relevant())
    }

    pub fn on_missing_variant(&mut self, peer: i32, number: u32) {
        if let Some(subscriber) = self.subscribers.get_mut(&peer)
            && let Some(source) = subscriber.subscriptions.get(&number).and_then(|(path, _)| self.by_path.get(path))
            && let Some(variant) = &source.variant.1
            && subscriber.missing_variants.insert(variant.names.clone())
        {
            variants::report_missing_on_peer(&source.handle, variant, peer);
        }
    }

    pub fn publish(
        &mut self,
        net: &mut NetTick,
        players: &Players,
        replicas: &ReplicatedAgents,
        recorded: &RecordedEvents,
    ) {
        if self.subscribers.is_empty() || (!net.is_due && recorded.is_empty()) {
            return;
        }
        for source in self.by_path.values_mut() {
            let events = recorded.get(&Arc::as_ptr(&source.handle).addr());
            source.visibility = (net.is_due || events.is_some())
                .then(|| source.update(net, players, events.map_or(&[], |it| it)))
                .flatten();
        }
        let time = (net.now * 1e3) as u64;
        let is_due = net.is_due;
        let mut paths = PathCache::new();
        for (&peer, subscriber) in &mut self.subscribers {
            let player = players.of(peer);
            let mut lists = [Vec::new(), Vec::new()];
            for (&number, (path, subscription)) in &mut subscriber.subscriptions {
                let mut send = |item, is_reliable: bool| lists[usize::from(is_reliable)].push((number, item));
                let final_item = match self.by_path.get_mut(path) {
                    Some(Publisher { handle, snapshot, visibility: Some(visibility), .. }) => {
                        let distance = player.map(|(_, position): (_, Vec3)| position.distance(snapshot.position()));
                        if is_visible_to(visibility, peer, distance, subscription.is_relevant()) {
                            let meters =
                                handle.read(|agent| Item::meters(agent.awareness(), player.map(|(body, _)| body)));
                            let shares_targets = visibility.shares_targets;
                            let paths = &mut paths;
                            let mut view = PeerView { peer, shares_targets, players, net, paths };
                            snapshot.send_to(&mut view, meters, subscription, (time, is_due), &mut send);
                            continue;
                        }
                        subscription.end()
                    }
                    _ if !is_due => continue,
                    _ => match replicas.absence(path) {
                        Some(absence) => subscription.end_for(absence),
                        None => subscription.end(),
                    },
                };
                if let Some(item) = final_item {
                    send(item, true);
                }
            }
            for (items, is_reliable) in lists.into_iter().zip([false, true]) {
                for items in Packet::batches(items, MAX_PAYLOAD_BYTES) {
                    net.send(peer, &Packet::Updates { time, is_reliable, items });
                }
            }
        }
    }
}
