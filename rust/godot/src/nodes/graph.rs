//! What a waypoint graph does, in any number of dimensions.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::waypoints::{Baked, Edits, Limits, Network, Stored};

use super::as_twin;
use crate::engine::{self, Dimension, Scenery, Space, Spatial, WorldRef};
use crate::{report, runtime, settings};

/// CSG has its colliders this many ticks after it enters the tree.
const SETTLING_TICKS: u8 = 3;

pub(super) struct Graph {
    pub id: InstanceId,
    pub limits: Limits,
    /// As saved, even if it cannot be read.
    bytes: Vec<u8>,
    /// As agents last had it, and whether anything has changed since.
    network: Option<Arc<Network>>,
    has_changed: bool,
    /// The ticks until it is looked over, and baked if need be.
    wait: u8,
    /// Whether the level may not have its colliders yet.
    is_young: bool,
    wants_bake: bool,
}

/// A graph's waypoints as they stand.
struct Survey {
    node: Spatial,
    waypoints: Vec<InstanceId>,
    positions: Vec<Vec3>,
    edits: Edits,
    /// Those that list a waypoint of another graph.
    strays: Vec<InstanceId>,
}

/// The graph that a node is under.
pub(super) fn above(node: Gd<Node>) -> Option<InstanceId> {
    engine::lineage(node).find(is_graph).map(|graph| graph.instance_id())
}

fn is_graph(node: &Gd<Node>) -> bool {
    as_twin!(node, WaryWaypointGraph, _ => ()).is_some()
}

fn with<R>(graph: InstanceId, use_it: impl FnOnce(&mut Graph) -> R) -> Option<R> {
    as_twin!(engine::find::<Node>(graph)?, WaryWaypointGraph, mut node => use_it(&mut node.bind_mut().graph))
}

pub(super) fn note_change(graph: InstanceId) {
    with(graph, Graph::note_change);
}

/// A graph as agents travel it. None if it is not in the tree.
pub fn network_of(graph: InstanceId) -> Option<Arc<Network>> {
    with(graph, Graph::network)?
}

impl Survey {
    fn of(graph: InstanceId) -> Option<Self> {
        let node = Spatial::find(graph)?;
        let (mut found, mut unvisited) = (Vec::new(), Vec::from_iter(node.node().get_children().iter_shared()));
        unvisited.reverse();
        while let Some(child) = unvisited.pop() {
            let lists = as_twin!(child, WaryWaypoint, waypoint => waypoint.bind().lists());
            let place = Spatial::find(child.instance_id()).filter(|place| place.dimension() == node.dimension());
            found.extend(
                lists.zip(place.and_then(|place| place.position())).map(|(lists, at)| (child.instance_id(), at, lists)),
            );
            let below = Vec::from_iter(child.get_children().iter_shared().filter(|_| !is_graph(&child)));
            unvisited.extend(below.into_iter().rev());
        }
        let numbers: HashMap<InstanceId, u32> = found.iter().map(|(id, ..)| *id).zip(0..).collect();
        let (mut edits, mut strays) = (Edits::default(), Vec::new());
        for ((id, _, lists), own) in found.iter().zip(0..) {
            strays.extend(lists.iter().flatten().any(|other| !numbers.contains_key(other)).then_some(*id));
            let [forced, one_way, disabled] =
                lists.each_ref().map(|list| list.iter().filter_map(|other| numbers.get(other).copied()));
            edits.forced.extend(forced.flat_map(|other| [[own, other], [other, own]]));
            edits.shut.extend(
                one_way.map(|other| [other, own]).chain(disabled.flat_map(|other| [[own, other], [other, own]])),
            );
        }
        let (waypoints, positions) = found.into_iter().map(|(id, position, _)| (id, position)).unzip();
        Some(Self { node, waypoints, positions, edits, strays })
    }

    /// What is wrong with the graph as baked.
    fn problems(&self, baked: &Baked) -> Vec<String> {
        let name = |id: InstanceId| {
            engine::find::<Node>(id).map(|node| self.node.node().get_path_to(&node)).unwrap_or_default()
        };
        let mut problems = Vec::new();
        let buried: Vec<_> = self.waypoints.iter().zip(&baked.places).filter(|(_, place)| place.is_buried).collect();
        problems.extend(buried.first().map(|&(&first, _)| {
            let others = if buried.len() > 1 { format!(", as are {} more", buried.len() - 1) } else { String::new() };
            format!(
                "the waypoint \"{}\" is inside a collider{others}, and so has no links. Move it out, and bake.",
                name(first)
            )
        }));
        problems.extend(baked.rift(&self.edits.forced).map(|ends| {
            let [a, b] = ends.map(|end| name(self.waypoints[end as usize]));
            format!("no links join \"{a}\" to \"{b}\". Add waypoints between them or raise link_range, and bake; or force a link.")
        }));
        problems.extend(self.strays.first().map(|&stray| {
            format!(
                "the waypoint \"{}\" lists one that is not in this graph, which is ignored. Take it off the list.",
                name(stray)
            )
        }));
        problems
    }
}

impl Graph {
    pub fn new(id: InstanceId, dimension: Dimension) -> Self {
        let limits = engine::usual_limits(dimension);
        Self {
            id,
            limits,
            bytes: Vec::new(),
            network: None,
            has_changed: true,
            wait: 0,
            is_young: true,
            wants_bake: false,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn set_bytes(&mut self, bytes: Vec<u8>) {
        self.bytes = bytes;
        self.note_change();
    }

    pub fn note_change(&mut self) {
        if !std::mem::replace(&mut self.has_changed, true) || self.wait == 0 {
            runtime::note_edit(self.id);
            // Deferred, because the node is in use, and may not be whole yet.
            let method = if engine::is_editor() {
                ("update_configuration_warnings", vec![])
            } else {
                ("set_physics_process_internal", vec![true.to_variant()])
            };
            engine::find::<Node>(self.id).map(|mut node| node.call_deferred(method.0, &method.1));
        }
        self.wait = if engine::is_editor() { 0 } else { SETTLING_TICKS };
    }

    /// The saved bake, if it can be used, or else why not.
    fn baked(&self, survey: &Survey) -> Result<Baked, String> {
        if engine::is_editor() {
            settings::read_scale();
        }
        let stored = Stored::from_bytes(&self.bytes).map_err(|cause| format!("its saved bake is {cause}"))?;
        let placed = stored.placed(&self.limits, &survey.positions, &survey.node.converter(false));
        placed.ok_or_else(|| "its waypoints or settings have changed since it was baked".into())
    }

    pub fn is_baked(&self) -> bool {
        Survey::of(self.id).is_some_and(|survey| self.baked(&survey).is_ok())
    }

    /// While its bake is out of date, it is as it last was, or pending.
    pub fn network(&mut self) -> Option<Arc<Network>> {
        if std::mem::take(&mut self.has_changed) {
            let survey = Survey::of(self.id);
            self.network = survey.map(|survey| match self.baked(&survey) {
                Ok(baked) => {
                    let objects = survey.waypoints.iter().copied().map(engine::object_id).collect();
                    Arc::new(Network::new(engine::object_id(self.id), self.limits, &baked, objects, &survey.edits))
                }
                Err(_) => self.network.take().unwrap_or_else(|| Arc::new(Network::pending(self.limits))),
            });
        }
        self.network.clone()
    }

    /// The bytes of a new bake. None if the physics cannot be asked now.
    pub fn new_bake(&self) -> Option<Vec<u8>> {
        if engine::is_editor() {
            settings::read_scale();
        }
        let Survey { node, positions, .. } = Survey::of(self.id)?;
        let world = WorldRef::around(&node.node()).filter(WorldRef::can_be_probed)?;
        world.flush_tiles(&node.node().get_viewport()?.upcast());
        let mut space = Space::new(world);
        let baked = Baked::new(&mut Scenery(&mut space, &HashSet::new()), self.limits, &positions);
        Some(Stored::new(baked, &self.limits, &positions, &node.converter(true)).to_bytes())
    }

    pub fn bake(&mut self) {
        let bytes = self.new_bake();
        self.wants_bake = bytes.is_none() || self.is_young;
        bytes.into_iter().for_each(|bytes| self.bytes = bytes);
        self.note_change();
        if !self.wants_bake || engine::is_editor() {
            engine::find::<Node>(self.id).map(|mut node| node.call_deferred("emit_signal", &["baked".to_variant()]));
        }
    }

    /// Looks the graph over once it has been still for a moment. Returns whether it needs more ticks.
    pub fn tick(&mut self) -> bool {
        self.wait = self.wait.saturating_sub(1);
        let Some(survey) = (self.wait == 0).then(|| Survey::of(self.id)).flatten() else { return self.wait > 0 };
        self.is_young = false;
        match self.baked(&survey) {
            Ok(_) if survey.waypoints.is_empty() && !self.wants_bake => {
                report::warning(self.id, &Self::emptiness(&survey))
            }
            Ok(baked) if !self.wants_bake => {
                survey.problems(&baked).iter().for_each(|problem| report::warning(self.id, problem))
            }
            outcome => {
                if let Some(cause) = outcome.err().filter(|_| !self.bytes.is_empty() && !self.wants_bake) {
                    report::warning(
                        self.id,
                        &format!(
                            "{cause}, so it is baked again now. Bake it in the editor, or call bake() after a change."
                        ),
                    );
                }
                self.bake();
            }
        }
        self.wait > 0 && !self.wants_bake
    }

    fn emptiness(survey: &Survey) -> String {
        format!(
            "it has no waypoints, so its agents can only go straight. Give it WaryWaypoint{} children.",
            survey.node.dimension().suffix()
        )
    }

    /// For the editor.
    pub fn warnings(&self) -> Vec<String> {
        let Some(survey) = Survey::of(self.id) else { return Vec::new() };
        match self.baked(&survey) {
            _ if survey.waypoints.is_empty() => vec![Self::emptiness(&survey)],
            Ok(baked) => survey.problems(&baked),
            Err(_) if self.bytes.is_empty() => {
                vec!["it is not baked, so the game will bake it at each start. Press Bake.".into()]
            }
            Err(cause) => vec![format!("{cause}. Press Bake.")],
        }
    }

    /// Each open link, as the game sees it.
    pub fn links(&mut self, dimension: Dimension) -> Array<VarDictionary> {
        let Some(network) = self.network() else { return Array::new() };
        let node = |waypoint| engine::object::<Node>(network.object(waypoint)).to_variant();
        let entry = |link: &wary_core::waypoints::Link| {
            vdict! {
                "from" => &node(link.ends[0]),
                "to" => &node(link.ends[1]),
                "kind" => link.kind as i64,
                "width" => link.size.width,
                "height" => link.size.height,
                "cost" => link.cost,
                "points" => &dimension.line(&network.course(link)),
            }
        };
        network.links().iter().map(entry).collect()
    }
}
