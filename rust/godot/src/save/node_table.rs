//! Lists the nodes that a save names.

use std::collections::HashMap;

use godot::prelude::*;
use wary_core::save::schema::{
    NodeId, {self},
};

use super::spawns::SpawnIndex;
use crate::engine;

pub struct NodeTableBuilder {
    nodes: Vec<schema::Node>,
    ids: HashMap<InstanceId, NodeId>,
    /// For each node above the root, its child on the way to the root.
    ancestors: HashMap<InstanceId, InstanceId>,
    spawns: SpawnIndex,
}

impl NodeTableBuilder {
    pub fn new(root: &Gd<Node>) -> Self {
        let ancestry: Vec<_> = engine::ancestry(root.clone()).map(|node| node.instance_id()).collect();
        Self {
            nodes: Vec::new(),
            ids: HashMap::from([(root.instance_id(), 0)]),
            ancestors: ancestry.windows(2).map(|pair| (pair[1], pair[0])).collect(),
            spawns: SpawnIndex::default(),
        }
    }

    /// None unless it is a node in the tree.
    pub fn add(&mut self, id: InstanceId) -> Option<NodeId> {
        if let Some(&known) = self.ids.get(&id) {
            return Some(known);
        }
        let node = engine::find::<Node>(id).filter(|node| node.is_inside_tree())?;
        let entry = match self.ancestors.get(&id) {
            Some(&below) => schema::Node { parent: self.add(below)?, name: "..".into(), spawn: None },
            None => schema::Node {
                parent: self.add(node.get_parent()?.instance_id())?,
                name: node.get_name().to_string(),
                spawn: self.spawns.describe(&node),
            },
        };
        self.nodes.push(entry);
        self.ids.insert(id, self.nodes.len() as NodeId);
        Some(self.nodes.len() as NodeId)
    }

    pub fn into_nodes(self) -> Vec<schema::Node> {
        self.nodes
    }
}
