//! Bakes, validates and caches a waypoint graph, for its 2D and 3D classes.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::nav::graph::{BakedGraph, GraphLimits, LinkOverrides, StoredBake, WaypointGraph};

use super::as_twin;
use super::graph_platforms::GraphPlatforms;
use crate::engine::{Dimension, Space, Spatial, StaticGeometry, WorldRef};
use crate::support::{report, settings};
use crate::{assets, engine};

/// CSG has its colliders this many ticks after it enters the tree.
const COLLIDER_WAIT_TICKS: u8 = 3;

pub(super) struct GraphState {
    id: InstanceId,
    limits: GraphLimits,
    /// The saved bake, kept even if it cannot be decoded.
    bytes: Vec<u8>,
    /// The graph last given to agents, and whether anything has changed since.
    graph: Option<Arc<WaypointGraph>>,
    has_changed: bool,
    /// The ticks until the graph is validated, and baked if necessary.
    wait: u8,
    /// Whether the level may not have its colliders yet.
    is_loading: bool,
    wants_bake: bool,
    platforms: GraphPlatforms,
    /// Whether the waypoints may have changed since platforms were last looked for.
    must_find_platforms: bool,
}

/// A graph's waypoints as they stand.
struct WaypointScan {
    node: Spatial,
    waypoints: Vec<InstanceId>,
    positions: Vec<Vec3>,
    edits: LinkOverrides,
    /// The waypoints whose link lists name a waypoint of another graph.
    with_foreign_links: Vec<InstanceId>,
}

/// The graph that a node is under.
pub(super) fn graph_above(node: Gd<Node>) -> Option<InstanceId> {
    engine::ancestry(node).find(is_graph).map(|graph| graph.instance_id())
}

fn is_graph(node: &Gd<Node>) -> bool {
    as_twin!(node, WaryWaypointGraph, _ => ()).is_some()
}

fn with<R>(graph: InstanceId, use_it: impl FnOnce(&mut GraphState) -> R) -> Option<R> {
    as_twin!(engine::find::<Node>(graph)?, WaryWaypointGraph, mut node => use_it(&mut node.bind_mut().graph))
}

/// Where a waypoint is in its graph's space, if a platform below that graph is its parent and so will move it.
pub(super) fn home_on_platform(waypoint: Gd<Node>, graph: InstanceId) -> Option<Vec3> {
    let mut between = engine::ancestry(waypoint.clone()).take_while(|node| node.instance_id() != graph);
    if engine::is_editor() || !between.any(|node| engine::is_platform(&node)) {
        return None;
    }
    Some(Spatial::find(graph)?.converter(true)(Spatial::new(waypoint)?.position()?))
}

pub(super) fn mark_changed(graph: InstanceId) {
    with(graph, GraphState::mark_changed);
}

impl WaypointScan {
    fn of(graph: InstanceId) -> Option<Self> {
        let node = Spatial::find(graph)?;
        let mut found = Vec::new();
        let mut unvisited = Vec::from_iter(node.node().get_children().iter_shared());
        unvisited.reverse();
        while let Some(child) = unvisited.pop() {
            let own = as_twin!(child, WaryWaypoint, waypoint => (waypoint.bind().lists(), waypoint.bind().home()));
            let place = Spatial::find(child.instance_id()).filter(|place| place.dimension() == node.dimension());
            if let Some(((lists, home), position)) = own.zip(place.and_then(|place| place.position())) {
                found.push((child.instance_id(), home.map_or(position, node.converter(false)), lists));
            }
            let below = Vec::from_iter(child.get_children().iter_shared().filter(|_| !is_graph(&child)));
            unvisited.extend(below.into_iter().rev());
        }
        let numbers: HashMap<InstanceId, u32> = found.iter().map(|(id, ..)| *id).zip(0..).collect();
        let mut edits = LinkOverrides::default();
        let mut with_foreign_links = Vec::new();
        for ((id, _, lists), own) in found.iter().zip(0..) {
            with_foreign_links.extend(lists.iter().flatten().any(|other| !numbers.contains_key(other)).then_some(*id));
            let [forced, one_way, disabled] =
                lists.each_ref().map(|list| list.iter().filter_map(|other| numbers.get(other).copied()));
            edits.forced.extend(forced.flat_map(|other| [[own, other], [other, own]]));
            edits.shut.extend(
                one_way.map(|other| [other, own]).chain(disabled.flat_map(|other| [[own, other], [other, own]])),
            );
        }
        let (waypoints, positions) = found.into_iter().map(|(id, position, _)| (id, position)).unzip();
        Some(Self { node, waypoints, positions, edits, with_foreign_links })
    }

    /// What is wrong with the graph as baked. Moving platforms may join parts that the bake does not.
    fn problems(&self, baked: &BakedGraph, range: f32, has_platforms: bool) -> Vec<String> {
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
        let has_passages = || super::passage_parts::is_any_near(&self.node.node(), &self.positions, range);
        let unjoined = baked.disconnected_pair(&self.edits.forced).filter(|_| !has_platforms && !has_passages());
        problems.extend(unjoined.map(|ends| {
            let [a, b] = ends.map(|end| name(self.waypoints[end as usize]));
            format!("no links join \"{a}\" to \"{b}\". Add waypoints between them or raise link_range, and bake; or force a link.")
        }));
        problems.extend(self.with_foreign_links.first().map(|&waypoint| {
            format!(
                "the waypoint \"{}\" lists one that is not in this graph, which is ignored. Take it off the list.",
                name(waypoint)
            )
        }));
        problems
    }
}

impl GraphState {
    pub fn new(id: InstanceId, dimension: Dimension) -> Self {
        let limits = engine::default_limits(dimension);
        Self {
            id,
            limits,
            bytes: Vec::new(),
            graph: None,
            has_changed: true,
            wait: 0,
            is_loading: true,
            wants_bake: false,
            platforms: GraphPlatforms::default(),
            must_find_platforms: true,
        }
    }

    pub fn limits(&self) -> &GraphLimits {
        &self.limits
    }

    /// Changes the bake settings, which makes the saved bake out of date.
    pub fn edit_limits(&mut self, change: impl FnOnce(&mut GraphLimits)) {
        change(&mut self.limits);
        self.mark_changed();
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn set_bytes(&mut self, bytes: Vec<u8>) {
        self.bytes = bytes;
        self.mark_changed();
    }

    pub fn leave_tree(&mut self) {
        self.platforms.leave_world();
        self.mark_changed();
    }

    pub fn mark_changed(&mut self) {
        self.must_find_platforms = true;
        if !std::mem::replace(&mut self.has_changed, true) || self.wait == 0 {
            assets::mark_edited(self.id);
            // Deferred, because the node is in use, and may not be whole yet.
            let method = if engine::is_editor() {
                ("update_configuration_warnings", vec![])
            } else {
                ("set_physics_process_internal", vec![true.to_variant()])
            };
            if let Some(mut node) = engine::find::<Node>(self.id) {
                node.call_deferred(method.0, &method.1);
            }
        }
        self.wait = if engine::is_editor() { 0 } else { COLLIDER_WAIT_TICKS };
    }

    /// The saved bake, if it can be used, or else why not.
    fn baked(&self, scan: &WaypointScan) -> Result<BakedGraph, String> {
        if engine::is_editor() {
            settings::read_scale();
        }
        let stored = StoredBake::from_bytes(&self.bytes).map_err(|cause| format!("its saved bake is {cause}"))?;
        let placed = stored.to_world(&self.limits, &scan.positions, &scan.node.converter(false));
        placed.ok_or_else(|| "its waypoints or settings have changed since it was baked".into())
    }

    pub fn is_baked(&self) -> bool {
        WaypointScan::of(self.id).is_some_and(|scan| self.baked(&scan).is_ok())
    }

    /// The graph for agents. While the bake is out of date, it is the previous graph, or a pending one.
    pub fn waypoint_graph(&mut self) -> Option<Arc<WaypointGraph>> {
        if std::mem::take(&mut self.has_changed) {
            let scan = WaypointScan::of(self.id);
            let baked = self.platforms.apply(scan.as_ref().and_then(|scan| self.baked(scan).ok()));
            self.graph = scan.map(|scan| match baked {
                Some((baked, platforms)) => {
                    let objects = scan.waypoints.iter().copied().map(engine::object_id).collect();
                    let graph =
                        WaypointGraph::new(engine::object_id(self.id), self.limits, &baked, objects, &scan.edits);
                    Arc::new(graph.with_platforms(platforms))
                }
                None => self.graph.take().unwrap_or_else(|| Arc::new(WaypointGraph::pending(self.limits))),
            });
        }
        self.graph.clone()
    }

    /// The bytes of a new bake. None if the physics cannot be asked now.
    pub fn new_bake(&self) -> Option<Vec<u8>> {
        if engine::is_editor() {
            settings::read_scale();
        }
        let WaypointScan { node, positions, .. } = WaypointScan::of(self.id)?;
        let world = WorldRef::around(&node.node()).filter(WorldRef::can_be_queried)?;
        world.flush_tiles(&node.node().get_viewport()?.upcast());
        let mut space = Space::new(world);
        let baked =
            BakedGraph::new(&mut StaticGeometry(&mut space, &self.platforms.displaced(&node)), self.limits, &positions);
        Some(StoredBake::new(baked, &self.limits, &positions, &node.converter(true)).to_bytes())
    }

    pub fn bake(&mut self) {
        let bytes = self.new_bake();
        self.wants_bake = bytes.is_none() || self.is_loading;
        if let Some(bytes) = bytes {
            self.bytes = bytes;
        }
        self.platforms.forget_level();
        self.mark_changed();
        if (!self.wants_bake || engine::is_editor())
            && let Some(mut node) = engine::find::<Node>(self.id)
        {
            node.call_deferred("emit_signal", &["baked".to_variant()]);
        }
    }

    /// Returns whether it needs more ticks.
    pub fn tick(&mut self, delta: f32) -> bool {
        if engine::is_editor() {
            return false;
        }
        // This comes first, while the platforms are still where the level has them.
        if let Some(scan) = std::mem::take(&mut self.must_find_platforms).then(|| WaypointScan::of(self.id)).flatten() {
            self.platforms.find(&scan.node, &self.limits, &scan.waypoints, &scan.positions);
        }
        let is_waiting = self.wait > 0 && self.validate();
        if let Some(node) = Spatial::find(self.id).filter(|_| self.platforms.needs_ticks()) {
            // The survey gets its bake from this, whether or not any agent has asked yet.
            if !is_waiting {
                self.waypoint_graph();
            }
            if self.platforms.tick(&node, &self.limits, delta) {
                self.has_changed = true;
                assets::mark_edited(self.id);
            }
        }
        is_waiting || self.platforms.needs_ticks()
    }

    /// Validates the graph once it has stopped changing. Returns whether it needs more ticks.
    fn validate(&mut self) -> bool {
        self.wait = self.wait.saturating_sub(1);
        let Some(scan) = (self.wait == 0).then(|| WaypointScan::of(self.id)).flatten() else { return self.wait > 0 };
        self.is_loading = false;
        match self.baked(&scan) {
            Ok(_) if scan.waypoints.is_empty() && !self.wants_bake => {
                report::warning(self.id, &Self::empty_warning(&scan))
            }
            Ok(baked) if !self.wants_bake => {
                for problem in scan.problems(&baked, self.limits.range, !self.platforms.is_empty()).iter() {
                    report::warning(self.id, problem);
                }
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

    fn empty_warning(scan: &WaypointScan) -> String {
        format!(
            "it has no waypoints, so its agents can only go straight. Give it WaryWaypoint{} children.",
            scan.node.dimension().suffix()
        )
    }

    /// For the editor.
    pub fn warnings(&self) -> Vec<String> {
        let Some(scan) = WaypointScan::of(self.id) else { return Vec::new() };
        match self.baked(&scan) {
            _ if scan.waypoints.is_empty() => vec![Self::empty_warning(&scan)],
            Ok(baked) => {
                let mut platforms = GraphPlatforms::default();
                platforms.find(&scan.node, &self.limits, &scan.waypoints, &scan.positions);
                scan.problems(&baked, self.limits.range, !platforms.is_empty())
            }
            Err(_) if self.bytes.is_empty() => {
                vec!["it is not baked, so the game will bake it at each start. Press Bake.".into()]
            }
            Err(cause) => vec![format!("{cause}. Press Bake.")],
        }
    }

    /// Each open link, as the game sees it.
    pub fn links(&mut self, dimension: Dimension) -> Array<VarDictionary> {
        let Some(graph) = self.waypoint_graph() else { return Array::new() };
        let node = |waypoint| engine::object::<Node>(graph.object(waypoint)).to_variant();
        let entry = |link: &wary_core::nav::graph::WaypointLink| {
            vdict! {
                "from" => &node(link.ends[0]),
                "to" => &node(link.ends[1]),
                "kind" => link.kind as i64,
                "width" => link.size.width,
                "height" => link.size.height,
                "cost" => link.cost,
                "points" => &dimension.packed_points(&graph.link_polyline(link)),
            }
        };
        graph.links().iter().map(entry).collect()
    }
}
