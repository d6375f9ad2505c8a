//! Pairs saved agents with spawned sibling nodes, and fails rather than guess.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use glam::{IVec3, Vec3};
use godot::prelude::*;
use wary_core::save::schema::{NodeId, Save};

use super::scene_walk::handles_under;
use super::spawns::{instance_token, profile_token};
use crate::bridge::AgentSettings;
use crate::engine;

/// Saved nodes and live nodes that could be paired in more than one way.
pub struct Ambiguity {
    pub saved: Vec<NodeId>,
    pub present: Vec<Gd<Node>>,
}

/// The bits of the `max_health` that an agent was spawned with, and a checksum of its profile.
type Archetype = (u64, u32);

/// What distinguishes a saved or live agent from its siblings.
#[derive(Clone, Default)]
pub struct MatchKeys {
    pub instance: Option<u64>,
    /// Only if it may be one that the game chose.
    pub name: Option<String>,
    /// Whether the game surely chose it, so that a node with another name is another agent.
    pub is_named: bool,
    /// In centimetres: where it was spawned, and where it is.
    pub start: Option<IVec3>,
    pub position: Option<IVec3>,
    /// This tells a boss from a grunt if neither has a scene file.
    pub archetype: Archetype,
    /// Its index and the count: among all its siblings, and among those of its archetype.
    pub rank: [usize; 2],
    pub rank_among_equals: [usize; 2],
}

fn centimetres(position: Vec3) -> IVec3 {
    (position * 100.0).round().as_ivec3()
}

/// The match keys of the first agent at or under each saved node that has one.
pub fn saved_match_keys(save: &Save) -> HashMap<NodeId, MatchKeys> {
    let mut records: Vec<_> =
        save.scenes.iter().flat_map(|scene| scene.agent_nodes.iter().zip(&scene.world.agents)).collect();
    records.sort_by_key(|(record, _)| !record.has_agent);
    let mut all = HashMap::new();
    for (record, agent) in records {
        let start = record.start.as_ref().or(agent.brain.home.spawn.as_ref());
        let match_keys = MatchKeys {
            start: start.map(|pose| centimetres(pose.position.0.into())),
            position: record.body.as_ref().map(|body| centimetres(body.transform[3].0.into())),
            archetype: (
                record.start_settings.as_ref().unwrap_or(&record.settings).max_health.to_bits(),
                record.profile,
            ),
            ..MatchKeys::default()
        };
        let mut id = record.node;
        while id != 0 && !all.contains_key(&id) {
            all.insert(id, match_keys.clone());
            id = save.nodes[id as usize - 1].parent;
        }
    }
    all
}

pub fn present_match_keys(node: &Gd<Node>) -> Option<MatchKeys> {
    let handle = handles_under(node).find(|handle| handle.body().is_some()).or_else(|| handles_under(node).next())?;
    let start = handle.history(|it| it.start.clone());
    let position = handle.body().and_then(engine::locate);
    Some(MatchKeys {
        instance: Some(instance_token(node)),
        start: start.as_ref().map_or(position, |start| start.pose.map(|pose| pose.position)).map(centimetres),
        position: position.map(centimetres),
        archetype: (
            start.map_or_else(|| AgentSettings::read(&handle), |start| start.settings).max_health.to_bits(),
            profile_token(&handle),
        ),
        ..MatchKeys::default()
    })
}

fn rank<T>(siblings: &mut [(T, MatchKeys)]) {
    let (count, mut equals) = (siblings.len(), HashMap::<Archetype, usize>::new());
    for (order, (_, match_keys)) in siblings.iter_mut().enumerate() {
        let before = equals.entry(match_keys.archetype).or_default();
        match_keys.rank = [order, count];
        match_keys.rank_among_equals[0] = *before;
        *before += 1;
    }
    for (_, match_keys) in siblings {
        match_keys.rank_among_equals[1] = equals[&match_keys.archetype];
    }
}

/// Siblings of one kind that have agents, and have yet to be paired.
pub struct Pairing {
    saved: Vec<(NodeId, MatchKeys)>,
    present: Vec<(Gd<Node>, MatchKeys)>,
    pairs: Vec<(NodeId, Gd<Node>)>,
}

impl Pairing {
    pub fn new(saved: Vec<(NodeId, MatchKeys)>, present: Vec<(Gd<Node>, MatchKeys)>) -> Self {
        Self { saved, present, pairs: Vec::new() }
    }

    /// Pairs, in their order, those that have the same key, if each side has as many of them.
    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(&MatchKeys) -> Option<K>) {
        let mut groups = HashMap::<K, (Vec<NodeId>, Vec<Gd<Node>>)>::new();
        for (id, key) in self.saved.iter().filter_map(|(id, match_keys)| Some((*id, key(match_keys)?))) {
            groups.entry(key).or_default().0.push(id);
        }
        for (node, key) in self.present.iter().filter_map(|(node, match_keys)| Some((node, key(match_keys)?))) {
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

    /// Pairs by each key in turn, from the most reliable to the least.
    pub fn run(mut self, is_one_scene: bool) -> Result<Vec<(NodeId, Gd<Node>)>, Ambiguity> {
        rank(&mut self.saved);
        rank(&mut self.present);
        let saved_archetypes: HashSet<_> = self.saved.iter().map(|(_, it)| it.archetype).collect();
        let common: HashSet<_> =
            self.present.iter().map(|(_, it)| it.archetype).filter(|it| saved_archetypes.contains(it)).collect();

        self.pair_by(|it| it.instance);
        // Some instances have survived since the save, so the rest were freed or spawned since, and order means
        // nothing.
        let has_survivors = !self.pairs.is_empty();
        self.pair_by(|it| it.name.clone());
        self.saved.retain(|(_, it)| !it.is_named);
        self.present.retain(|(_, it)| !it.is_named);
        self.pair_by(|it| Some((it.start?, it.archetype)));
        self.pair_by(|it| Some((it.position?, it.archetype)));
        if has_survivors {
            return Ok(self.pairs);
        }
        self.pair_by(|it| Some((it.rank_among_equals, it.archetype)));
        // A patch may have changed an archetype, unless both saved and live agents have it.
        let may_be_patched = |it: &MatchKeys| is_one_scene || !common.contains(&it.archetype);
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
