//! Describes the nodes that a game adds while it runs, whose names may differ in the next run.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::sync::LazyLock;

use godot::classes::{PackedScene, ResourceUid};
use godot::prelude::*;
use wary_core::base::fingerprint;
use wary_core::save::schema::Spawn;

use super::scene_walk::{children, handles_under};
use crate::bridge::AgentHandle;
use crate::engine;

/// Whether Godot made the name up, as it does for `@Node3D@9`.
pub fn is_automatic(name: &str) -> bool {
    name.starts_with('@')
}

/// Whether the game added the node, rather than a scene that it is part of.
pub fn is_spawned(node: &Gd<Node>) -> bool {
    node.get_owner().is_none() || is_automatic(&node.get_name().to_string())
}

pub fn has_scene(node: &Gd<Node>) -> bool {
    !node.get_scene_file_path().is_empty()
}

/// A checksum of the path of an agent's profile, or 0 if that has no file.
pub fn profile_token(handle: &AgentHandle) -> u32 {
    let profile = handle.components(|components| components.profile()).and_then(engine::find::<Resource>);
    let path = profile.map(|profile| profile.get_path().to_string()).filter(|path| !path.is_empty());
    path.map_or(0, |path| fingerprint(&path))
}

/// Differs for each node of each run.
pub fn instance_token(node: &Gd<Node>) -> u64 {
    static THIS_RUN: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    THIS_RUN.hash_one(node.instance_id())
}

/// The spawned children of one node that are of one kind, in their order.
pub struct Siblings {
    pub kind: Vec<u32>,
    pub nodes: Rc<[Gd<Node>]>,
}

/// Groups spawned nodes by parent and kind. Results are cached, since a thousand siblings need the same ones.
#[derive(Default)]
pub struct SpawnIndex {
    by_parent: HashMap<InstanceId, Rc<[Siblings]>>,
    descriptions: HashMap<InstanceId, Spawn>,
    instances: HashMap<u64, Gd<Node>>,
    scene_kinds: HashMap<GString, Vec<u32>>,
    scene_names: HashMap<GString, Option<String>>,
}

impl SpawnIndex {
    /// None if the node's name is enough.
    pub fn describe(&mut self, node: &Gd<Node>) -> Option<Spawn> {
        self.under(&Some(node).filter(|node| is_spawned(node))?.get_parent()?);
        self.descriptions.get(&node.instance_id()).cloned()
    }

    pub fn under(&mut self, parent: &Gd<Node>) -> Rc<[Siblings]> {
        if let Some(known) = self.by_parent.get(&parent.instance_id()) {
            return known.clone();
        }
        let mut kinds = Vec::<(Vec<u32>, Vec<Gd<Node>>)>::new();
        for node in children(parent).into_iter().filter(is_spawned) {
            self.instances.insert(instance_token(&node), node.clone());
            let kind = self.kind_of(&node);
            match kinds.iter_mut().find(|(own, _)| *own == kind) {
                Some((_, nodes)) => nodes.push(node),
                None => kinds.push((kind, vec![node])),
            }
        }
        let groups = Vec::from_iter(kinds.into_iter().map(|(kind, nodes)| Siblings { kind, nodes: nodes.into() }));
        let is_ambiguous = |node: &Gd<Node>| has_scene(node) || is_automatic(&node.get_name().to_string());
        for Siblings { kind, nodes } in groups.iter().filter(|siblings| siblings.nodes.iter().any(is_ambiguous)) {
            for (order, node) in (0..).zip(nodes.iter()) {
                let count = nodes.len() as u32;
                let spawn = Spawn { kind: kind.clone(), order, count, instance: instance_token(node) };
                self.descriptions.insert(node.instance_id(), spawn);
            }
        }
        self.by_parent.entry(parent.instance_id()).or_insert(groups.into()).clone()
    }

    /// The very node that was saved, if it is under a node that [`Self::under`] has been asked about.
    pub fn instance(&self, token: u64) -> Option<Gd<Node>> {
        self.instances.get(&token).cloned()
    }

    /// A scene keeps its UID when a patch moves it, and its path when it is first given a UID.
    fn kind_of(&mut self, node: &Gd<Node>) -> Vec<u32> {
        if has_scene(node) {
            let kind = self.scene_kinds.entry(node.get_scene_file_path()).or_insert_with_key(|path| {
                vec![fingerprint(&ResourceUid::path_to_uid(path).to_string()), fingerprint(&path.to_string())]
            });
            return kind.clone();
        }
        let script = node.get_script().map(|script| script.get_path().to_string());
        vec![fingerprint(&(node.get_class().to_string(), script, handles_under(node).next().is_some()))]
    }

    /// Whether a node has the name of its scene's root, which goes to whichever instance is first to ask for it.
    pub fn has_default_name(&mut self, node: &Gd<Node>) -> bool {
        self.default_name(node) == Some(node.get_name().to_string())
    }

    /// None for a node that has no scene file.
    pub fn default_name(&mut self, node: &Gd<Node>) -> Option<String> {
        let path = Some(node.get_scene_file_path()).filter(|path| !path.is_empty())?;
        let name = self.scene_names.entry(path).or_insert_with_key(|path| {
            Some(try_load::<PackedScene>(path).ok()?.get_state()?.get_node_name(0).to_string())
        });
        name.clone()
    }
}
