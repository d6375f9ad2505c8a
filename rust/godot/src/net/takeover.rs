//! The server takes over the agents and objects of a peer that has left, and tells the other peers.
//!
//! Only the server decides. In a mesh, a peer that has lost its own link to the owner cannot tell whether the owner has quit.

use std::collections::{BTreeMap, HashMap};

use godot::prelude::*;
use wary_core::agent::Component;
use wary_core::net::{Packet, PeerRequest};

use super::net_tick::NetTick;
use super::objects::ReplicatedObjects;
use super::replicated::{ReplicatedAgent, ReplicatedAgents};
use super::{MAX_PATH_LENGTH, MAX_SUBSCRIPTIONS, SERVER};
use crate::{bridge, engine};

/// Seconds that the server waits for an owner that it has never seen, such as one that left before the level loaded.
const OWNER_TIMEOUT: f64 = 10.0;

/// The owners of agents and objects, by their paths.
type Owners = HashMap<String, i32>;

#[derive(Default)]
pub(super) struct Takeovers {
    /// On the server, what each peer waits to hear of.
    watchers: BTreeMap<i32, Owners>,
    /// On any other peer, what the server has been asked to watch.
    watched: Owners,
}

impl Takeovers {
    /// Forgets what was agreed with a peer.
    pub fn reset(&mut self, peer: i32) {
        self.watchers.remove(&peer);
        if peer == SERVER {
            self.watched.clear();
        }
    }

    pub fn on_watch_request(&mut self, peer: i32, path: String, owner: Option<i32>) {
        let watched = self.watchers.entry(peer).or_default();
        watched.remove(&path);
        if let Some(owner) = owner.filter(|_| path.len() <= MAX_PATH_LENGTH && watched.len() < MAX_SUBSCRIPTIONS) {
            watched.insert(path, owner);
        }
    }

    /// The server has taken an agent or an object over.
    pub fn on_taken_over(&mut self, replicas: &ReplicatedAgents, objects: &ReplicatedObjects, path: &str, owner: i32) {
        self.watched.remove(path);
        if let Some(replica) = replicas.at(path) {
            give_to_server(replica, owner);
        } else if let Some((node, _)) = objects.at(path) {
            give_object_to_server(node, owner);
        }
    }

    /// On the server: takes over what has lost its owner, and tells the peers that watch it.
    pub fn take_over(
        &mut self,
        net: &mut NetTick,
        replicas: &mut ReplicatedAgents,
        objects: &mut ReplicatedObjects,
        has_left: impl Fn(i32) -> bool,
    ) {
        let is_lost = |owner: i32, unowned_since: &mut Option<f64>| {
            if owner == SERVER || net.peers.contains(&owner) {
                *unowned_since = None;
                return false;
            }
            has_left(owner) || net.now - *unowned_since.get_or_insert(net.now) >= OWNER_TIMEOUT
        };
        for replica in replicas.iter_mut() {
            let owner = replica.authority();
            if is_lost(owner, &mut replica.unowned_since) {
                give_to_server(replica, owner);
                replica.taken_from = Some(owner);
            }
        }
        for (node, object) in objects.iter_mut() {
            if is_lost(object.authority, &mut object.unowned_since) {
                give_object_to_server(node, object.authority);
                object.taken_from = Some(object.authority);
            }
        }
        for (&peer, watched) in &mut self.watchers {
            let is_taken = |path: &String, &mut owner: &mut i32| match replicas.at(path) {
                Some(replica) => {
                    replica.authority() == SERVER && (replica.taken_from == Some(owner) || has_left(owner))
                }
                None => has_left(owner) || objects.at(path).is_some_and(|(_, it)| it.taken_from == Some(owner)),
            };
            for (path, owner) in watched.extract_if(is_taken) {
                net.send(peer, &Packet::TakenOver(path, owner));
            }
        }
    }

    /// On a client: asks the server to watch each agent and object that the server does not own.
    pub fn watch(&mut self, net: &mut NetTick, replicas: &ReplicatedAgents, objects: &ReplicatedObjects) {
        let owners = replicas
            .iter()
            .map(|it| (&it.path, it.authority()))
            .chain(objects.iter().map(|it| (&it.path, it.authority)));
        let owners: Owners =
            owners.filter(|&(_, owner)| owner != SERVER).map(|(path, owner)| (path.clone(), owner)).collect();
        if owners == self.watched || !net.ensure_handshake(SERVER, || None) {
            return;
        }
        let ended = self.watched.keys().filter(|&path| !owners.contains_key(path));
        let mut requests: Vec<_> = ended.map(|path| PeerRequest::Watch(path.clone(), None)).collect();
        for (path, &owner) in owners.iter().filter(|&(path, owner)| self.watched.get(path) != Some(owner)) {
            requests.push(PeerRequest::Watch(path.clone(), Some(owner)));
        }
        net.send_requests(SERVER, requests);
        self.watched = owners;
    }
}

fn give_object_to_server(object: InstanceId, owner: i32) {
    if let Some(mut node) = engine::find::<Node>(object).filter(|node| node.get_multiplayer_authority() == owner) {
        node.set_multiplayer_authority_ex(SERVER).recursive(false).done();
        bridge::mark_world_object_dirty(object);
    }
}

/// Moves the nodes of an agent that a peer owned. Any that belong to a third peer stay with it.
fn give_to_server(replica: &ReplicatedAgent, owner: i32) {
    let agent = replica.handle.node(Component::Agent);
    let tops = [replica.handle.body(), agent, Some(replica.replicator)];
    let mut unvisited: Vec<Gd<Node>> = tops.into_iter().flatten().filter_map(engine::find).collect();
    while let Some(mut node) = unvisited.pop() {
        if node.get_multiplayer_authority() == owner {
            node.set_multiplayer_authority_ex(SERVER).recursive(false).done();
        }
        unvisited.extend(node.get_children_ex().include_internal(true).done().iter_shared());
    }
    replica.handle.mark_dirty();
}
