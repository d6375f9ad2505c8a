//! Pairs saved guards with the spawned siblings that they may be, and never takes one for another.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use glam::{IVec3, Vec3};
use godot::prelude::*;
use wary_core::save::schema::{NodeId, Save};

use super::seats_under;
use super::settings::Settings;
use super::spawns::{instance_token, profile_token};
use crate::engine;

/// Saved nodes and nodes in the scene that could be each other's in more than one way.
pub struct Ambiguity {
    pub saved: Vec<NodeId>,
    pub present: Vec<Gd<Node>>,
}

/// The bits of the `max_health` that a guard was spawned with, and a checksum of its profile.
type Build = (u64, u32);

/// What tells a guard from its siblings, on either side of a load.
#[derive(Clone, Default)]
pub struct Traits {
    pub instance: Option<u64>,
    /// Only if it may be one that the game chose.
    pub name: Option<String>,
    /// Whether the game surely chose it, so that a node with another name is another guard.
    pub is_named: bool,
    /// In centimetres: where it was spawned, and where it is.
    pub start: Option<IVec3>,
    pub position: Option<IVec3>,
    /// This tells a boss from a grunt if neither has a scene file.
    pub build: Build,
    /// Its order, and how many there are: among all its siblings, and among those of its build.
    pub rank: [usize; 2],
    pub rank_among_equals: [usize; 2],
}

fn centimetres(position: Vec3) -> IVec3 {
    (position * 100.0).round().as_ivec3()
}

/// The traits of the first actor at or under each saved node that has one.
pub fn saved_traits(save: &Save) -> HashMap<NodeId, Traits> {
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

pub fn present_traits(node: &Gd<Node>) -> Option<Traits> {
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
pub struct Pairing {
    saved: Vec<(NodeId, Traits)>,
    present: Vec<(Gd<Node>, Traits)>,
    pairs: Vec<(NodeId, Gd<Node>)>,
}

impl Pairing {
    pub fn new(saved: Vec<(NodeId, Traits)>, present: Vec<(Gd<Node>, Traits)>) -> Self {
        Self { saved, present, pairs: Vec::new() }
    }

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
    pub fn run(mut self, is_one_scene: bool) -> Result<Vec<(NodeId, Gd<Node>)>, Ambiguity> {
        rank(&mut self.saved);
        rank(&mut self.present);
        let saved_builds: HashSet<_> = self.saved.iter().map(|(_, it)| it.build).collect();
        let common: HashSet<_> =
            self.present.iter().map(|(_, it)| it.build).filter(|it| saved_builds.contains(it)).collect();

        self.pair_by(|it| it.instance);
        // Some have lived on since the save, so the rest have been freed or spawned since, and order means nothing.
        let has_survivors = !self.pairs.is_empty();
        self.pair_by(|it| it.name.clone());
        self.saved.retain(|(_, it)| !it.is_named);
        self.present.retain(|(_, it)| !it.is_named);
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
