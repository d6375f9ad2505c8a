//! Resolves a node that the game names, such as a gun, to the body that holds it.

use godot::prelude::*;
use wary_core::base::ObjectId;
use wary_core::sim::Simulation;

use crate::engine;

/// The ids of a node and its ancestors, which can be searched while the simulation is locked.
pub(super) struct NodeAncestry(Vec<ObjectId>);

impl NodeAncestry {
    pub fn new(node: Option<Gd<Node>>) -> Self {
        let nodes = node.filter(Gd::is_instance_valid).into_iter().flat_map(engine::ancestry);
        Self(nodes.map(|node| engine::object_id(node.instance_id())).collect())
    }

    /// The nearest of them that the simulation knows as a body, or else the node itself.
    pub fn resolve_body(&self, simulation: &Simulation) -> Option<ObjectId> {
        self.0.iter().find(|&&id| simulation.faction_of(id).is_some()).or(self.0.first()).copied()
    }
}
