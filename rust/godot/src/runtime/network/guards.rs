//! The replicated guards that this peer has under one `MultiplayerAPI`, and those that it has freed.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::sync::Arc;

use godot::prelude::*;
use wary_core::event::Part;
use wary_core::replication::Absence;

use crate::runtime::Seat;
use crate::{engine, nodes};

/// Beyond this many, the older half of the removed guards are forgotten, and count as missing.
const MOST_REMOVED: usize = 4096;

pub(super) struct Guard {
    pub seat: Arc<Seat>,
    pub path: String,
    pub replicator: InstanceId,
    /// The node at that path, and its parent.
    node: InstanceId,
    parent: Option<InstanceId>,
    /// On the server, the peer that it was taken over from.
    pub taken_from: Option<i32>,
    /// On the server, since when its authority has been a peer that has never connected.
    pub unowned_since: Option<f64>,
}

/// A guard that has left the tree while its parent has stayed.
struct Removed {
    node: InstanceId,
    parent: InstanceId,
    was_dead: bool,
    order: u64,
}

#[derive(Default)]
pub(super) struct Guards {
    /// By the addresses of their seats.
    guards: BTreeMap<usize, Guard>,
    by_path: HashMap<String, usize>,
    removed: HashMap<String, Removed>,
    removals: u64,
    /// The last one that `next_in_turn` gave.
    turn: usize,
}

/// The node whose path names a guard to other peers. Names that the engine makes up differ between peers, so it is the
/// node that holds the replicator, and not the replicator or an unnamed agent.
pub fn named_node(replicator: &Gd<Node>) -> Option<Gd<Node>> {
    let is_unnamed_agent =
        |node: &Gd<Node>| node.get_name().to_string().starts_with('@') && nodes::agent_member(node).is_some();
    engine::lineage(replicator.get_parent()?).find(|node| !is_unnamed_agent(node))
}

fn is_in_tree(node: InstanceId) -> bool {
    engine::find::<Node>(node).is_some_and(|node| node.is_inside_tree())
}

impl Guard {
    pub fn new(seat: &Arc<Seat>, replicator: InstanceId, node: &Gd<Node>, path: String) -> Self {
        let parent = engine::id_of(node.get_parent());
        let (seat, node) = (seat.clone(), node.instance_id());
        Self { seat, path, replicator, node, parent, taken_from: None, unowned_since: None }
    }

    /// The agent's multiplayer authority, which the game may have changed since the seat last looked.
    pub fn authority(&self) -> i32 {
        let (agent, known) = self.seat.roster(|roster| (roster.node(Part::Agent), roster.authority));
        agent.and_then(engine::find::<Node>).map_or(known, |agent| agent.get_multiplayer_authority())
    }
}

impl Guards {
    /// Records a seat's guard, or with none that it is no longer one.
    pub fn place(&mut self, seat: &Arc<Seat>, guard: Option<Guard>) {
        let address = Arc::as_ptr(seat).addr();
        let old = self.guards.remove(&address);
        if let Some(old) = old.as_ref().filter(|old| self.by_path.get(&old.path) == Some(&address)) {
            self.by_path.remove(&old.path);
            if !is_in_tree(old.node) {
                self.note_removed(old);
            }
        }
        if let Some(mut guard) = guard {
            guard.taken_from = old.and_then(|old| old.taken_from).filter(|_| guard.authority() == super::SERVER);
            self.removed.remove(&guard.path);
            self.by_path.insert(guard.path.clone(), address);
            self.guards.insert(address, guard);
        }
    }

    fn note_removed(&mut self, guard: &Guard) {
        let Some(parent) = guard.parent.filter(|&parent| is_in_tree(parent)) else { return };
        self.removals += 1;
        let order = self.removals;
        if self.removed.len() >= MOST_REMOVED {
            self.removed.retain(|_, removed| order - removed.order < MOST_REMOVED as u64 / 2);
        }
        // Its health node has gone by now.
        let was_dead = guard.seat.read(|actor| actor.vitals.health <= 0.0);
        self.removed.insert(guard.path.clone(), Removed { node: guard.node, parent, was_dead, order });
    }

    pub fn at(&self, path: &str) -> Option<&Guard> {
        self.guards.get(self.by_path.get(path)?)
    }

    /// Why there is no guard at a path, if there is none.
    pub fn absence(&self, path: &str) -> Option<Absence> {
        let is_final = |it: &&Removed| is_in_tree(it.parent) && engine::find::<Node>(it.node).is_none();
        match self.removed.get(path).filter(is_final) {
            _ if self.by_path.contains_key(path) => None,
            Some(removed) if removed.was_dead => Some(Absence::Killed),
            Some(_) => Some(Absence::Freed),
            None => Some(Absence::Missing),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Guard> {
        self.guards.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Guard> {
        self.guards.values_mut()
    }

    /// Another guard at each call, round and round.
    pub fn next_in_turn(&mut self) -> Option<&Guard> {
        let later = self.guards.range((Bound::Excluded(self.turn), Bound::Unbounded));
        let (&address, guard) = later.chain(&self.guards).next()?;
        self.turn = address;
        Some(guard)
    }
}
