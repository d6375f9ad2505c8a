//! Finds the node that each node of a save is now, and never takes one guard for another.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;

use glam::{IVec3, Vec3};
use godot::prelude::*;
use wary_core::save::schema::{NodeId, Save, Spawn};

use super::settings::Settings;
use super::spawns::{Spawns, has_scene, instance_token, is_automatic, is_spawned, profile_token};
use super::{children, seats_under};
use crate::engine;

pub struct FoundNodes {
    /// The node of each [`NodeId`], if it is there.
    nodes: Vec<Option<InstanceId>>,
    anonymous: HashSet<InstanceId>,
}

impl FoundNodes {
    pub fn get(&self, id: NodeId) -> Option<Gd<Node>> {
        engine::find((*self.nodes.get(id as usize)?)?)
    }

    /// Whether a guard's name is not one that the game chose.
    pub fn is_anonymous(&self, node: &Gd<Node>) -> bool {
        self.anonymous.contains(&node.instance_id())
    }
}

/// Saved nodes and nodes in the scene that could be each other's in more than one way.
pub struct Ambiguity {
    pub saved: Vec<NodeId>,
    pub present: Vec<Gd<Node>>,
}

/// The bits of the `max_health` that a guard was spawned with, and a checksum of its profile.
type Build = (u64, u32);

/// What tells a guard from its siblings, on either side of a load.
#[derive(Clone, Default)]
struct Traits {
    instance: Option<u64>,
    /// Only if it may be one that the game chose.
    name: Option<String>,
    /// In centimetres: where it was spawned, and where it is.
    start: Option<IVec3>,
    position: Option<IVec3>,
    /// This tells a boss from a grunt if neither has a scene file.
    build: Build,
    /// Its order, and how many there are: among all its siblings, and among those of its build.
    rank: [usize; 2],
    rank_among_equals: [usize; 2],
}

fn centimetres(position: Vec3) -> IVec3 {
    (position * 100.0).round().as_ivec3()
}

/// The traits of the first actor at or under each saved node that has one.
fn saved_traits(save: &Save) -> HashMap<NodeId, Traits> {
    let mut actors: Vec<_> =
        save.scenes.iter().flat_map(|scene| scene.actors.iter().zip(&scene.world.agents)).collect();
    actors.sort_by_key(|(actor, _)| !actor.has_agent);
    let mut all = HashMap::new();
    for (actor, agent) in actors {
        let start = actor.start.as_ref().or(agent.brain.home.spawn.as_ref());
        let traits = Traits {
            start: start.map(|pose| centimetres(pose.position.0.into())),
            position: actor.body.as_ref().map(|body| centimetres(body.transform[3].0.into())),
            build: (actor.start_settings.as_ref().unwrap_or(&actor.settings).max_health.to_bits(), actor.profile),
            ..Traits::default()
        };
        let mut id = actor.node;
        while id != 0 && !all.contains_key(&id) {
            all.insert(id, traits.clone());
            id = save.nodes[id as usize - 1].parent;
        }
    }
    all
}

fn present_traits(node: &Gd<Node>) -> Option<Traits> {
    let seat = seats_under(node).find(|seat| seat.body().is_some()).or_else(|| seats_under(node).next())?;
    let (start, position) = (seat.history.with(|it| it.start.clone()), seat.body().and_then(engine::locate));
    Some(Traits {
        instance: Some(instance_token(node)),
        start: start.as_ref().map_or(position, |start| start.pose.map(|pose| pose.position)).map(centimetres),
        position: position.map(centimetres),
        build: (
            start.map_or_else(|| Settings::read(&seat), |start| start.settings).max_health.to_bits(),
            profile_token(&seat),
        ),
        ..Traits::default()
    })
}

fn rank<T>(siblings: &mut [(T, Traits)]) {
    let (count, mut equals) = (siblings.len(), HashMap::<Build, usize>::new());
    for (order, (_, traits)) in siblings.iter_mut().enumerate() {
        let before = equals.entry(traits.build).or_default();
        traits.rank = [order, count];
        traits.rank_among_equals[0] = *before;
        *before += 1;
    }
    for (_, traits) in siblings {
        traits.rank_among_equals[1] = equals[&traits.build];
    }
}

/// Siblings of one kind that have actors, and have yet to be paired.
struct Pairing {
    saved: Vec<(NodeId, Traits)>,
    present: Vec<(Gd<Node>, Traits)>,
    pairs: Vec<(NodeId, Gd<Node>)>,
}

impl Pairing {
    /// Pairs, in their order, those that have the same key, if each side has as many of them.
    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(&Traits) -> Option<K>) {
        let mut groups = HashMap::<K, (Vec<NodeId>, Vec<Gd<Node>>)>::new();
        for (id, key) in self.saved.iter().filter_map(|(id, traits)| Some((*id, key(traits)?))) {
            groups.entry(key).or_default().0.push(id);
        }
        for (node, key) in self.present.iter().filter_map(|(node, traits)| Some((node, key(traits)?))) {
            groups.entry(key).or_default().1.push(node.clone());
        }
        for (saved, present) in groups.into_values().filter(|(saved, present)| saved.len() == present.len()) {
            self.pairs.extend(saved.into_iter().zip(present));
        }
        let (ids, nodes): (HashSet<_>, HashSet<_>) =
            self.pairs.iter().map(|(id, node)| (*id, node.instance_id())).unzip();
        self.saved.retain(|(id, _)| !ids.contains(id));
        self.present.retain(|(node, _)| !nodes.contains(&node.instance_id()));
    }

    /// Goes from the surest evidence to the least sure.
    fn run(mut self, is_one_scene: bool) -> Result<Vec<(NodeId, Gd<Node>)>, Ambiguity> {
        rank(&mut self.saved);
        rank(&mut self.present);
        let saved_builds: HashSet<_> = self.saved.iter().map(|(_, it)| it.build).collect();
        let common: HashSet<_> =
            self.present.iter().map(|(_, it)| it.build).filter(|it| saved_builds.contains(it)).collect();

        self.pair_by(|it| it.instance);
        // Some have lived on since the save, so the rest have been freed or spawned since, and order means nothing.
        let has_survivors = !self.pairs.is_empty();
        self.pair_by(|it| it.name.clone());
        self.pair_by(|it| Some((it.start?, it.build)));
        self.pair_by(|it| Some((it.position?, it.build)));
        if has_survivors {
            return Ok(self.pairs);
        }
        self.pair_by(|it| Some((it.rank_among_equals, it.build)));
        // A patch may have changed a build, unless guards on both sides have it.
        let may_be_patched = |it: &Traits| is_one_scene || !common.contains(&it.build);
        self.pair_by(|it| it.start.filter(|_| may_be_patched(it)));
        self.pair_by(|it| Some(it.rank).filter(|_| may_be_patched(it)));
        if self.saved.is_empty() || self.present.is_empty() {
            return Ok(self.pairs);
        }
        Err(Ambiguity {
            saved: self.saved.into_iter().map(|(id, _)| id).collect(),
            present: self.present.into_iter().map(|(node, _)| node).collect(),
        })
    }
}

struct Matcher<'a> {
    save: &'a Save,
    traits: HashMap<NodeId, Traits>,
    spawns: Spawns,
    anonymous: HashSet<InstanceId>,
}

/// The save must be valid.
pub fn find_nodes(save: &Save, root: &Gd<Node>) -> Result<FoundNodes, Ambiguity> {
    let mut matcher =
        Matcher { save, traits: saved_traits(save), spawns: Spawns::default(), anonymous: HashSet::new() };
    let mut siblings = HashMap::<_, Vec<_>>::new();
    for (id, node) in (1..).zip(&save.nodes).filter(|(id, _)| matcher.traits.contains_key(id)) {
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
            Some(spawn) if !matcher.traits.contains_key(&id) => {
                Vec::from_iter(matcher.find_prop(&parent, &node.name, spawn).map(|child| (id, child)))
            }
            Some(spawn) => match siblings.remove(&(node.parent, &spawn.kind)) {
                Some(saved) => matcher.find_guards(&parent, &spawn.kind, saved)?,
                None => continue,
            },
        };
        for (id, node) in pairs {
            found[id as usize] = Some(node.instance_id());
        }
    }
    Ok(FoundNodes { nodes: found, anonymous: matcher.anonymous })
}

fn child_named(parent: &Gd<Node>, name: &str) -> Option<Gd<Node>> {
    (!name.is_empty() && !name.contains([':', '/'])).then(|| parent.get_node_or_null(name))?
}

impl Matcher<'_> {
    fn of_kind(&mut self, parent: &Gd<Node>, kind: &[u32]) -> Rc<[Gd<Node>]> {
        let family = self.spawns.under(parent);
        let alike = kind.iter().find_map(|checksum| family.iter().find(|siblings| siblings.kind.contains(checksum)));
        alike.map(|siblings| siblings.nodes.clone()).unwrap_or_default()
    }

    /// For a spawned node that has no actor, such as a route or something in a key. If in doubt, it is gone.
    fn find_prop(&mut self, parent: &Gd<Node>, name: &str, spawn: &Spawn) -> Option<Gd<Node>> {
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
            .filter(|node| spawn.count == 1 || !has_scene(node) || !self.spawns.has_default_name(node))
            .or_else(|| alike.get(index).filter(|_| alike.len() == spawn.count as usize).cloned())
    }

    fn find_guards(
        &mut self,
        parent: &Gd<Node>,
        kind: &[u32],
        mut saved: Vec<(NodeId, &Spawn)>,
    ) -> Result<Vec<(NodeId, Gd<Node>)>, Ambiguity> {
        saved.sort_by_key(|(_, spawn)| spawn.order);
        let saved_names: Vec<_> = saved.iter().map(|(id, _)| self.save.nodes[*id as usize - 1].name.clone()).collect();
        // Version 1 has no kinds or profiles, and does not say which siblings of a spawned node were placed.
        let nodes = if kind.is_empty() {
            let is_candidate = |node: &Gd<Node>| is_spawned(node) || saved_names.contains(&node.get_name().to_string());
            children(parent)
                .into_iter()
                .filter(|node| is_candidate(node) && seats_under(node).next().is_some())
                .collect()
        } else {
            self.of_kind(parent, kind).to_vec()
        };
        let names: Vec<_> = nodes.iter().map(|node| node.get_name().to_string()).collect();
        let has_automatic = saved_names.iter().chain(&names).any(|name| is_automatic(name));
        let has_several_names =
            [&saved_names, &names].iter().any(|all| all.iter().filter(|name| !is_automatic(name)).count() > 1);
        let is_one_scene = !kind.is_empty() && nodes.iter().all(has_scene);

        let mut present = Vec::new();
        for (node, name) in nodes.into_iter().zip(names) {
            let is_chosen = !is_automatic(&name)
                && (!has_automatic
                    || !is_spawned(&node)
                    || if has_scene(&node) { !self.spawns.has_default_name(&node) } else { has_several_names });
            if !is_chosen {
                self.anonymous.insert(node.instance_id());
            }
            if let Some(mut traits) = present_traits(&node) {
                if kind.is_empty() {
                    traits.build.1 = 0;
                }
                present.push((node, Traits { name: is_chosen.then_some(name), ..traits }));
            }
        }
        let saved = saved.into_iter().zip(saved_names).map(|((id, spawn), name)| {
            // Godot turns an automatic name into this when a game gives it to a node again.
            let name = Some(name.replace('@', "_"));
            (id, Traits { instance: Some(spawn.instance), name, ..self.traits[&id].clone() })
        });
        let mut pairing = Pairing { saved: saved.collect(), present, pairs: Vec::new() };
        if !has_automatic {
            // The game has named them all, so another name is another guard.
            pairing.pair_by(|it| it.instance);
            pairing.pair_by(|it| it.name.clone());
            return Ok(pairing.pairs);
        }
        pairing.run(is_one_scene)
    }
}
