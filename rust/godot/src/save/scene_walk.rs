//! Walks the part of the scene tree that a save covers.

use std::sync::Arc;

use godot::prelude::*;

use crate::bridge;
use crate::bridge::AgentHandle;

/// The agent of each agent node and component node at or under a node, in tree order. An agent may come more than once.
pub(super) fn handles_under(node: &Gd<Node>) -> impl Iterator<Item = Arc<AgentHandle>> {
    nodes_under(node).filter_map(|node| Some(bridge::any_link(&node)?.handle()))
}

/// A node and all that are under it, in tree order.
pub(super) fn nodes_under(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    let mut unvisited = vec![node.clone()];
    std::iter::from_fn(move || {
        let node = unvisited.pop()?;
        unvisited.extend(children(&node).into_iter().rev());
        Some(node)
    })
}

/// A node's children, including internal ones, but not those queued for deletion.
pub(super) fn children(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let all = node.get_children_ex().include_internal(true).done();
    all.iter_shared().filter(|child| !child.is_queued_for_deletion()).collect()
}
