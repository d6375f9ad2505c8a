//! The server takes over the guards of a peer that has left, and tells the other peers.
//!
//! Only the server decides. In a mesh, a peer that has lost its own link to the owner cannot tell whether the owner has quit.

use std::collections::{BTreeMap, HashMap};

use godot::prelude::*;
use wary_core::event::Part;
use wary_core::replication::{Packet, Wish};

use super::guards::{Guard, Guards};
use super::{Exchange, LONGEST_PATH, MOST_FOLLOWED, SERVER};
use crate::engine;

/// Seconds that the server waits for an owner that it has never seen, such as one that left before the level loaded.
const PATIENCE: f64 = 10.0;

/// The owners of guards, by the guards' paths.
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

    pub fn hear_watch(&mut self, peer: i32, path: String, owner: Option<i32>) {
        let watched = self.watchers.entry(peer).or_default();
        watched.remove(&path);
        if let Some(owner) = owner.filter(|_| path.len() <= LONGEST_PATH && watched.len() < MOST_FOLLOWED) {
            watched.insert(path, owner);
        }
    }

    /// The server has taken a guard over.
    pub fn hear_taken(&mut self, guards: &Guards, path: &str, owner: i32) {
        self.watched.remove(path);
        if let Some(guard) = guards.at(path) {
            give_to_server(guard, owner);
        }
    }

    /// The server's part.
    pub fn take_over(&mut self, exchange: &mut Exchange, guards: &mut Guards, has_left: impl Fn(i32) -> bool) {
        for guard in guards.iter_mut() {
            let owner = guard.authority();
            if owner == SERVER || exchange.peers.contains(&owner) {
                guard.unowned_since = None;
            } else if has_left(owner) || exchange.now - *guard.unowned_since.get_or_insert(exchange.now) >= PATIENCE {
                give_to_server(guard, owner);
                guard.taken_from = Some(owner);
            }
        }
        for (&peer, watched) in &mut self.watchers {
            let is_taken = |path: &String, &mut owner: &mut i32| match guards.at(path) {
                Some(guard) => guard.authority() == SERVER && (guard.taken_from == Some(owner) || has_left(owner)),
                None => has_left(owner),
            };
            for (path, owner) in watched.extract_if(is_taken) {
                exchange.send(peer, &Packet::TakenOver(path, owner));
            }
        }
    }

    /// The other peers' part: has the server watch each guard that is not the server's.
    pub fn watch(&mut self, exchange: &mut Exchange, guards: &Guards) {
        let owners = guards.iter().map(|guard| (guard, guard.authority())).filter(|&(_, owner)| owner != SERVER);
        let owners: Owners = owners.map(|(guard, owner)| (guard.path.clone(), owner)).collect();
        if owners == self.watched || !exchange.open_link(SERVER, || None) {
            return;
        }
        let ended = self.watched.keys().filter(|&path| !owners.contains_key(path));
        let mut wishes: Vec<_> = ended.map(|path| Wish::Watch(path.clone(), None)).collect();
        for (path, &owner) in owners.iter().filter(|&(path, owner)| self.watched.get(path) != Some(owner)) {
            wishes.push(Wish::Watch(path.clone(), Some(owner)));
        }
        exchange.send_wishes(SERVER, wishes);
        self.watched = owners;
    }
}

/// Moves the nodes of a guard that a peer owned. Any that belong to a third peer stay with it.
fn give_to_server(guard: &Guard, owner: i32) {
    let agent = guard.seat.roster(|roster| roster.node(Part::Agent));
    let tops = [guard.seat.body(), agent, Some(guard.replicator)];
    let mut unvisited: Vec<Gd<Node>> = tops.into_iter().flatten().filter_map(engine::find).collect();
    while let Some(mut node) = unvisited.pop() {
        if node.get_multiplayer_authority() == owner {
            node.set_multiplayer_authority_ex(SERVER).recursive(false).done();
        }
        unvisited.extend(node.get_children_ex().include_internal(true).done().iter_shared());
    }
    guard.seat.touch();
}
