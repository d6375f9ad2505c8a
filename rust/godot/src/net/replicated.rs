//! The replicated agents that this peer has under one `MultiplayerAPI`, and those that it has freed.

use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;
use std::sync::Arc;

use godot::prelude::*;
use wary_core::agent::Component;
use wary_core::net::Absence;

use crate::bridge::AgentHandle;
use crate::{bridge, engine};

/// Beyond this many, the older half of the removed agents are forgotten, and count as missing.
const MAX_REMOVED: usize = 4096;

pub(super) struct ReplicatedAgent {
    pub handle: Arc<AgentHandle>,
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

/// An agent that has left the tree while its parent has stayed.
struct RemovedAgent {
    node: InstanceId,
    parent: InstanceId,
    was_dead: bool,
    order: u64,
}

#[derive(Default)]
pub(super) struct ReplicatedAgents {
    /// By the addresses of their agents.
    replicas: BTreeMap<usize, ReplicatedAgent>,
    by_path: HashMap<String, usize>,
    removed: HashMap<String, RemovedAgent>,
    removals: u64,
    /// The key last returned by [`Self::next_round_robin`].
    cursor: usize,
}

/// The node whose path identifies an agent to other peers. Auto-generated names differ between peers, so it is the
/// replicator's parent, or that node's parent if it is an unnamed agent node.
pub fn named_node(replicator: &Gd<Node>) -> Option<Gd<Node>> {
    let is_unnamed_agent =
        |node: &Gd<Node>| node.get_name().to_string().starts_with('@') && bridge::agent_link(node).is_some();
    engine::ancestry(replicator.get_parent()?).find(|node| !is_unnamed_agent(node))
}

fn is_in_tree(node: InstanceId) -> bool {
    engine::find::<Node>(node).is_some_and(|node| node.is_inside_tree())
}

impl ReplicatedAgent {
    pub fn new(handle: &Arc<AgentHandle>, replicator: InstanceId, node: &Gd<Node>, path: String) -> Self {
        let parent = engine::id_of(node.get_parent());
        let handle = handle.clone();
        let node = node.instance_id();
        Self { handle, path, replicator, node, parent, taken_from: None, unowned_since: None }
    }

    /// The agent's multiplayer authority, which the game may have changed since the agent last looked.
    pub fn authority(&self) -> i32 {
        let (agent, known) =
            self.handle.components(|components| (components.node(Component::Agent), components.authority()));
        agent.and_then(engine::find::<Node>).map_or(known, |agent| agent.get_multiplayer_authority())
    }
}

impl ReplicatedAgents {
    /// Adds or updates an agent, or removes it for `None`.
    pub fn set(&mut self, handle: &Arc<AgentHandle>, replica: Option<ReplicatedAgent>) {
        let address = Arc::as_ptr(handle).addr();
        let old = self.replicas.remove(&address);
        if let Some(old) = old.as_ref().filter(|old| self.by_path.get(&old.path) == Some(&address)) {
            self.by_path.remove(&old.path);
            if !is_in_tree(old.node) {
                self.record_removal(old);
            }
        }
        if let Some(mut replica) = replica {
            replica.taken_from = old.and_then(|old| old.taken_from).filter(|_| replica.authority() == super::SERVER);
            self.removed.remove(&replica.path);
            self.by_path.insert(replica.path.clone(), address);
            self.replicas.insert(address, replica);
        }
    }

    fn record_removal(&mut self, replica: &ReplicatedAgent) {
        let Some(parent) = replica.parent.filter(|&parent| is_in_tree(parent)) else { return };
        self.removals += 1;
        let order = self.removals;
        if self.removed.len() >= MAX_REMOVED {
            self.removed.retain(|_, removed| order - removed.order < MAX_REMOVED as u64 / 2);
        }
        // Its health node has gone by now.
        let was_dead = replica.handle.read(|agent| agent.vitals().health <= 0.0);
        self.removed.insert(replica.path.clone(), RemovedAgent { node: replica.node, parent, was_dead, order });
    }

    pub fn at(&self, path: &str) -> Option<&ReplicatedAgent> {
        self.replicas.get(self.by_path.get(path)?)
    }

    pub fn of(&self, handle: &Arc<AgentHandle>) -> Option<&ReplicatedAgent> {
        self.replicas.get(&Arc::as_ptr(handle).addr())
    }

    /// Why there is no agent at a path, if there is none.
    pub fn absence(&self, path: &str) -> Option<Absence> {
        let is_final = |it: &&RemovedAgent| is_in_tree(it.parent) && engine::find::<Node>(it.node).is_none();
        match self.removed.get(path).filter(is_final) {
            _ if self.by_path.contains_key(path) => None,
            Some(removed) if removed.was_dead => Some(Absence::Killed),
            Some(_) => Some(Absence::Freed),
            None => Some(Absence::Missing),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &ReplicatedAgent> {
        self.replicas.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut ReplicatedAgent> {
        self.replicas.values_mut()
    }

    /// The next agent at each call, wrapping around.
    pub fn next_round_robin(&mut self) -> Option<&ReplicatedAgent> {
        let later = self.replicas.range((Bound::Excluded(self.cursor), Bound::Unbounded));
        let (&address, replica) = later.chain(&self.replicas).next()?;
        self.cursor = address;
        Some(replica)
    }
}
