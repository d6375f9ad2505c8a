//! An index from a body or an agent node to the agent that owns it, and a list of the tree runners.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use godot::prelude::*;
use wary_core::agent::Component;

use super::agent_handle::AgentHandle;
use super::node_traits;
use crate::engine;
use crate::support::Guarded;

static OWNERS: Guarded<BTreeMap<InstanceId, Weak<AgentHandle>>> = Guarded::new(BTreeMap::new());
static RUNNERS: Guarded<BTreeSet<InstanceId>> = Guarded::new(BTreeSet::new());

/// The agent on a body, or the agent of an agent node.
pub fn handle_of(node: InstanceId) -> Option<Arc<AgentHandle>> {
    OWNERS.with(|owners| owners.get(&node)?.upgrade())
}

/// Like [`handle_of`], but only for an agent that has an agent node.
pub fn possessor_of(node: InstanceId) -> Option<Arc<AgentHandle>> {
    handle_of(node).filter(|handle| handle.node(Component::Agent).is_some())
}

/// Every agent node that exists, oldest first.
pub fn agent_nodes() -> Vec<InstanceId> {
    let owners: Vec<_> =
        OWNERS.with(|owners| owners.iter().filter_map(|(&id, handle)| Some((id, handle.upgrade()?))).collect());
    owners.into_iter().filter(|(id, handle)| handle.node(Component::Agent) == Some(*id)).map(|(id, _)| id).collect()
}

/// Every tree runner in the scene tree, oldest first.
pub fn runner_nodes() -> Vec<InstanceId> {
    RUNNERS.with(|runners| runners.iter().copied().collect())
}

/// Notes that a tree runner has entered the scene tree, or is leaving it.
pub fn list_runner(node: InstanceId, is_in_tree: bool) {
    RUNNERS.with(|runners| if is_in_tree { runners.insert(node) } else { runners.remove(&node) });
}

/// Makes an agent the owner of `new` in place of `old`. If another agent has taken `old`, that one keeps it.
pub(super) fn transfer(handle: &Arc<AgentHandle>, old: Option<InstanceId>, new: Option<InstanceId>) {
    let handle = Arc::downgrade(handle);
    OWNERS.with(|owners| {
        if let Some(old) = old.filter(|old| owners.get(old).is_some_and(|owner| owner.ptr_eq(&handle))) {
            owners.remove(&old);
        }
        if let Some(new) = new {
            owners.insert(new, handle);
        }
    });
}

pub(super) fn remove(node: InstanceId) {
    OWNERS.with(|owners| owners.remove(&node));
}

/// The node that a component belongs to: the nearest agent node, possessed body or physics body above it, or else its parent.
pub(super) fn host_of(component: &Gd<Node>) -> Option<Gd<Node>> {
    let parent = component.get_parent()?;
    if node_traits::tree_runner_link(&parent).is_some() {
        return host_of(&parent);
    }
    let is_host = |node: &Gd<Node>| possessor_of(node.instance_id()).is_some() || engine::is_physics_body(node);
    engine::ancestry(parent.clone()).find(is_host).or(Some(parent))
}
