//! Matches each node in a save to a node in the current scene.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use godot::prelude::*;
use wary_core::save::schema::{NodeId, Save, Spawn};

use super::pairing::{Ambiguity, MatchKeys, Pairing, present_match_keys, saved_match_keys};
use super::scene_walk::{children, handles_under};
use super::spawns::{SpawnIndex, has_scene, is_automatic, is_spawned};
use crate::engine;

pub struct ResolvedNodes {
    /// The node of each [`NodeId`], if it is there.
    nodes: Vec<Option<InstanceId>>,
    anonymous: HashSet<InstanceId>,
}

impl ResolvedNodes {
    pub fn get(&self, id: NodeId) -> Option<Gd<Node>> {
        engine::find((*self.nodes.get(id as usize)?)?)
    }

    /// Whether an agent's name is not one that the game chose.
    pub fn is_anonymous(&self, node: &Gd<Node>) -> bool {
        self.anonymous.contains(&node.instance_id())
    }
}

struct Matcher<'a> {
    save: &'a Save,
    match_keys: HashMap<NodeId, MatchKeys>,
    spawns: SpawnIndex,
    anonymous: HashSet<InstanceId>,
    /// The saved nodes that are found by their names alone, with their parents.
    named: HashSet<(NodeId, &'a str)>,
}

/// The save must be valid.
pub fn find_nodes(save: &Save, root: &Gd<Node>) -> Result<ResolvedNodes, Ambiguity> {
    let named =
        save.nodes.iter().filter(|node| node.spawn.is_none()).map(|node| (node.parent, &node.name[..])).collect();
    let mut matcher = Matcher {
        named,
        save,
        match_keys: saved_match_keys(save),
        spawns: SpawnIndex::default(),
        anonymous: HashSet::new(),
    };
    let mut siblings = HashMap::<_, Vec<_>>::new();
    for (id, node) in (1..).zip(&save.nodes).filter(|(id, _)| matcher.match_keys.contains_key(id)) {
        if let Some(spawn) = &node.spawn {
            siblings.entry((node.parent, &spawn.kind)).or_default().push((id, spawn));
        }
    }
    let mut found = vec![None; save.nodes.len() + 1];
    found[0] = Some(root.instance_id());
    for (id, node) in (1..).zip(&save.nodes) {
        let Some(parent) = found[node.parent as usize].and_then(engine::find) else { continue };
        let pairs = match &node.spawn {
            None => Vec::from_iter(child_named(&parent, &node.name).map(|child| (id, child))),
            Some(spawn) if !matcher.match_keys.contains_key(&id) => {
                Vec::from_iter(matcher.find_plain_node(&parent, &node.name, spawn).map(|child| (id, child)))
            }
            Some(spawn) => match siblings.remove(&(node.parent, &spawn.kind)) {
                Some(saved) => matcher.find_agents(&parent, &spawn.kind, saved)?,
                None => continue,
            },
        };
        for (id, node) in pairs {
            found[id as usize] = Some(node.instance_id());
        }
    }
    Ok(ResolvedNodes { nodes: found, anonymous: matcher.anonymous })
}

/// What Godot makes of an automatic name when a game gives it to a node again.
fn reassigned(name: &str) -> String {
    name.replace('@', "_")
}

fn child_named(parent: &Gd<Node>, name: &str) -> Option<Gd<Node>> {
    (!name.is_empty() && !name.contains([':', '/'])).then(|| parent.get_node_or_null(name))?
}

impl Matcher<'_> {
    fn of_kind(&mut self, parent: &Gd<Node>, kind: &[u32]) -> Rc<[Gd<Node>]> {
        let groups = self.spawns.under(parent);
        let alike = kind.iter().find_map(|checksum| groups.iter().find(|siblings| siblings.kind.contains(checksum)));
        alike.map(|siblings| siblings.nodes.clone()).unwrap_or_default()
    }

    /// Finds a spawned node that has no agent, such as a patrol path or a key's value. An ambiguous one counts as gone.
    fn find_plain_node(&mut self, parent: &Gd<Node>, name: &str, spawn: &Spawn) -> Option<Gd<Node>> {
        let alike = if spawn.kind.is_empty() {
            // Version 1 has only the class, in the name.
            let is_alike = |node: &Gd<Node>| is_spawned(node) && name.starts_with(&format!("@{}@", node.get_class()));
            children(parent).into_iter().filter(is_alike).collect()
        } else {
            self.of_kind(parent, &spawn.kind)
        };
        if let Some(same) = self.spawns.instance(spawn.instance) {
            return Some(same);
        }
        let named = child_named(parent, name).filter(|_| !is_automatic(name));
        let index = if spawn.count == 1 { 0 } else { spawn.order as usize };
        named
            .filter(|node| spawn.count == 1 || !self.spawns.has_default_name(node))
            .or_else(|| alike.get(index).filter(|_| alike.len() == spawn.count as usize).cloned())
    }

    /// The nodes that these saved siblings, of one kind, could be.
    fn candidates(&mut self, parent: &Gd<Node>, kind: &[u32], saved: &[(NodeId, MatchKeys)]) -> Vec<Gd<Node>> {
        let saved_parent = self.save.nodes[saved[0].0 as usize - 1].parent;
        let by_name: HashMap<_, _> = saved.iter().map(|(_, it)| (it.name.clone(), it.archetype)).collect();
        let archetype_named = |node: &Gd<Node>| by_name.get(&Some(node.get_name().to_string()));
        let mut nodes = self.of_kind(parent, kind).to_vec();
        if kind.is_empty() {
            // Version 1 has no kinds, and does not say which siblings of a spawned node were placed.
            nodes = children(parent);
            nodes.retain(|node| {
                (is_spawned(node) || archetype_named(node).is_some()) && handles_under(node).next().is_some()
            });
        } else if nodes.is_empty() {
            // A patch may have moved a scene that has no UID. A name chosen by the game and the same archetype must
            // then match.
            nodes = children(parent);
            nodes.retain(|node| {
                archetype_named(node)
                    .is_some_and(|&archetype| present_match_keys(node).is_some_and(|it| it.archetype == archetype))
                    && !self.spawns.has_default_name(node)
            });
        }
        nodes.retain(|node| !self.named.contains(&(saved_parent, &node.get_name().to_string())));
        nodes
    }

    fn find_agents(
        &mut self,
        parent: &Gd<Node>,
        kind: &[u32],
        mut saved: Vec<(NodeId, &Spawn)>,
    ) -> Result<Vec<(NodeId, Gd<Node>)>, Ambiguity> {
        saved.sort_by_key(|(_, spawn)| spawn.order);
        let saved_names: Vec<_> = saved.iter().map(|(id, _)| self.save.nodes[*id as usize - 1].name.clone()).collect();
        let mut saved = Vec::from_iter(saved.into_iter().zip(&saved_names).map(|((id, spawn), name)| {
            (
                id,
                MatchKeys {
                    instance: Some(spawn.instance),
                    name: Some(reassigned(name)),
                    ..self.match_keys[&id].clone()
                },
            )
        }));
        let nodes = self.candidates(parent, kind, &saved);
        let names: Vec<_> = nodes.iter().map(|node| node.get_name().to_string()).collect();
        let known: HashSet<_> = names.iter().collect();
        let has_automatic = names.iter().any(|name| is_automatic(name))
            || saved_names.iter().any(|name| is_automatic(name) && !known.contains(&reassigned(name)));
        let has_several_names =
            [&saved_names, &names].iter().any(|all| all.iter().filter(|name| !is_automatic(name)).count() > 1);
        let is_one_scene = !kind.is_empty() && nodes.iter().all(has_scene);

        let defaults: HashSet<_> = nodes.iter().filter_map(|node| self.spawns.default_name(node)).collect();
        let was_chosen =
            |name: &String| !is_automatic(name) && !defaults.contains(name) && (is_one_scene || has_several_names);
        for ((_, match_keys), name) in saved.iter_mut().zip(&saved_names) {
            match_keys.is_named = !has_automatic || was_chosen(name);
        }

        let mut present = Vec::new();
        for (node, name) in nodes.into_iter().zip(names) {
            let is_chosen = !is_automatic(&name)
                && (!has_automatic
                    || !is_spawned(&node)
                    || if has_scene(&node) { !self.spawns.has_default_name(&node) } else { has_several_names });
            if !is_chosen {
                self.anonymous.insert(node.instance_id());
            }
            if let Some(mut match_keys) = present_match_keys(&node) {
                // Version 1 has no profiles either.
                if kind.is_empty() {
                    match_keys.archetype.1 = 0;
                }
                present.push((node, MatchKeys { name: is_chosen.then_some(name), is_named: is_chosen, ..match_keys }));
            }
        }
        Pairing::new(saved, present).run(is_one_scene)
    }
}
