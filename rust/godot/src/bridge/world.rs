//! One world's simulation, and the nodes that it drives.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use godot::prelude::*;
use wary_core::agent::{Agent, AgentConfig, Component};
use wary_core::base::{ObjectId, TargetKey};
use wary_core::config::Rules;
use wary_core::locomotion::Movement;
use wary_core::locomotion::patrol::Route;
use wary_core::nav::NavMap;
use wary_core::nav::passages::PassageUse;
use wary_core::perception::{Noise, Target, TargetStatus};
use wary_core::sim::{Output, Simulation};

use super::agent_handle::{AgentHandle, SharedSimulation};
use super::bindings::{AgentBinding, GodotWorld, SceneBindings};
use super::layout::AgentLayout;
use super::routines::GuardRoutine;
use super::smart_objects::SmartObjectData;
use super::stats::TickStats;
use super::target_handle::{TargetHandle, TargetPlacement};
use super::world_object::WorldObjectData;
use super::{clocks, history, passages, paths, review, routines, simulations, smart_objects};
use crate::assets::AssetEdits;
use crate::engine;
use crate::engine::{Body, Dimension, Lights, MapWatcher, Momentum, Spatial, WorldRef};
use crate::support::{Guarded, report, settings};

/// After a load, a new world waits this many ticks for its colliders to appear.
const COLLIDER_WAIT_TICKS: u32 = 3;

/// The simulation of one `World3D` or `World2D`.
pub struct World {
    reference: WorldRef,
    simulation: SharedSimulation,
    bindings: SceneBindings,
    map: MapWatcher,
    /// The revision of the navigation that scripts find paths on.
    published_revision: u32,
    /// Whether the navigation mesh appeared or disappeared in this tick.
    has_navmesh_changed: bool,
    has_warned_of_navmesh: bool,
    /// Whether any agent has planned a path since the last check for a missing mesh.
    has_planned: bool,
    /// For each target node, its key and its body.
    targets: HashMap<InstanceId, (TargetKey, InstanceId)>,
    world_objects: HashSet<InstanceId>,
    /// The trees and patrol paths of each smart object that has any.
    object_assets: BTreeMap<InstanceId, Vec<InstanceId>>,
    /// The passages and smart objects whose states may have changed since they were last shown.
    unshown_objects: Vec<InstanceId>,
    /// Those that were shown after the last step.
    shown_objects: Vec<InstanceId>,
    /// The targets whose statuses may have changed since they were last shown.
    unshown_targets: Vec<Arc<TargetHandle>>,
    pass_through: engine::PassThrough,
    output: Output,
    /// The ticks since the world was created.
    age: u32,
    /// The agents that have not had their first tick.
    new_agents: Vec<Arc<AgentHandle>>,
}

impl World {
    pub(super) fn new(reference: WorldRef) -> Self {
        let mut simulation = Simulation::default();
        simulation.set_budgets(settings::budgets());
        let simulation = Arc::new(Guarded::new(simulation));
        simulations::register(&reference, &simulation);
        Self {
            bindings: SceneBindings::new(&reference),
            map: MapWatcher::new(&reference),
            published_revision: 0,
            has_navmesh_changed: false,
            has_warned_of_navmesh: false,
            has_planned: false,
            reference,
            simulation,
            targets: HashMap::new(),
            world_objects: HashSet::new(),
            object_assets: BTreeMap::new(),
            unshown_objects: Vec::new(),
            shown_objects: Vec::new(),
            unshown_targets: Vec::new(),
            pass_through: engine::PassThrough::default(),
            output: Output::default(),
            age: 0,
            new_agents: Vec::new(),
        }
    }

    /// The engine's world.
    pub fn reference(&self) -> &WorldRef {
        &self.reference
    }

    /// The core's simulation of it.
    pub fn simulation(&self) -> &SharedSimulation {
        &self.simulation
    }

    pub(super) fn is_empty(&self) -> bool {
        self.agents().next().is_none() && self.targets.is_empty() && self.world_objects.is_empty()
    }

    /// The agents that use any of the edited assets, in key order.
    pub(super) fn users_of(&self, edits: &AssetEdits) -> impl Iterator<Item = Arc<AgentHandle>> {
        let mut users: BTreeSet<_> = edits.assets.iter().flat_map(|&asset| self.bindings.users_of(asset)).collect();
        if edits.has_behavior_changed {
            users.extend(self.bindings.agents().filter(|(_, binding)| binding.has_documents()).map(|(key, _)| key));
        }
        users.into_iter().map(|key| self.bindings.agent(key).handle().clone())
    }

    /// The smart objects that may use any of them.
    pub(super) fn objects_using(&self, edits: &AssetEdits) -> impl Iterator<Item = InstanceId> {
        let is_edited =
            |assets: &[InstanceId]| edits.has_behavior_changed || assets.iter().any(|it| edits.assets.contains(it));
        self.object_assets.iter().filter(move |(_, assets)| is_edited(assets)).map(|(&node, _)| node)
    }

    /// Every agent in the world.
    pub fn agents(&self) -> impl Iterator<Item = &Arc<AgentHandle>> {
        self.bindings.agents().map(|(_, binding)| binding.handle())
    }

    /// Every target in the world, with its body.
    pub fn targets(&self) -> impl Iterator<Item = (&Arc<TargetHandle>, InstanceId)> {
        self.bindings.targets().filter_map(|handle| Some((handle, self.targets.get(&handle.node())?.1)))
    }

    /// An agent's body, if both are in this world.
    pub fn body_of(&mut self, handle: &AgentHandle) -> Option<&mut Body> {
        self.bindings.body_mut(handle.key_in(&self.simulation)?).filter(|body| body.is_in_world())
    }

    /// Records the settings and poses of new agents, before play changes them.
    pub(super) fn record_start_states(&mut self) {
        for handle in std::mem::take(&mut self.new_agents) {
            if !history::has_started(&handle) && handle.key_in(&self.simulation).is_some() {
                history::record_start(&handle, self.body_of(&handle).and_then(Body::pose));
            }
        }
    }

    /// Adds an agent, or configures it again.
    pub(super) fn insert_agent(
        &mut self,
        handle: &Arc<AgentHandle>,
        layout: &AgentLayout,
        route: Option<Arc<Route>>,
        routine: Option<GuardRoutine>,
    ) {
        let key =
            handle.key_in(&self.simulation).unwrap_or_else(|| handle.enter_simulation(&self.simulation, layout.seed()));
        // The body is measured at its full height.
        let is_lowered = handle.read(Agent::lowered_height).is_some();
        if is_lowered {
            handle.reshape(true);
        }
        let mut body = layout.body(layout.is_side_on(self.has_navmesh()));
        if let Some(body) = &mut body {
            body.take_over_mirror(self.bindings.body_mut(key).map(|old| &*old));
        }
        let (routine, routine_assets) = routine.map(|it| (Arc::new(it.routine), it.assets)).unzip();
        if routine.as_deref().is_some_and(|it| !routines::is_timeless(it))
            && clocks::time_in(self.reference.id()).is_none()
        {
            let problem =
                "it has a routine, but there is no WaryClock, so it is always midnight. Add a WaryClock to the level.";
            report::warning(layout.lead().instance_id(), problem);
        }
        let config = AgentConfig { routine, ..layout.config(body.as_ref(), route, self.has_navmesh()) };
        let is_paused = layout.is_paused();
        if let Some(body) = &mut body
            && matches!(config.movement, Movement::Physics | Movement::Navmesh)
            && !config.is_proxy
        {
            let old = self.bindings.body_mut(key).filter(|old| old.id() == body.id());
            // Starting a new body's motor at rest makes any velocity that it was spawned with count as a push.
            let at_rest = || handle.read(Agent::is_new).then(Momentum::default);
            let momentum = old.as_ref().and_then(|old| old.momentum()).or_else(|| handle.momentum()).or_else(at_rest);
            body.start_motor(&config, layout.is_down(), momentum);
            if let Some(old) = old {
                body.take_over_motor(old);
            }
        }
        let is_enabled = layout.is_enabled(body.as_ref());
        review::review_once(handle, layout, &config);
        let plan = layout.plan();
        let binding =
            AgentBinding::new(handle.clone(), layout, &config, body).with_assets(routine_assets.unwrap_or_default());
        self.simulation.with(|simulation| {
            if let Some(config) = simulation.configure_quietly(key, config, is_paused) {
                simulation.edit(key, |agent| agent.declare(&plan));
                simulation.configure(key, config, is_paused);
            }
        });
        handle.set_enabled(is_enabled);
        if is_lowered {
            handle.reshape(false);
        }
        if layout.awaits_body() {
            handle.mark_dirty();
        }
        if !history::has_started(handle) {
            self.new_agents.push(handle.clone());
        }
        if let Some(graph) = layout.graph() {
            self.map.add_graph(graph);
        }
        self.bindings.insert_agent(key, binding);
    }

    /// Removes an agent, if it is in this world. Its handle keeps its state.
    pub fn remove_agent(&mut self, handle: &AgentHandle) {
        if let Some(key) = handle.key_in(&self.simulation) {
            handle.leave_simulation();
            self.bindings.remove_agent(key);
        }
    }

    /// Adds or updates a world object, or removes it if `data` is `None`.
    pub(super) fn set_world_object(&mut self, node: InstanceId, data: Option<WorldObjectData>) {
        let object = data.as_ref().and_then(|data| data.smart_object.as_ref());
        match object.map(SmartObjectData::assets).filter(|assets| !assets.is_empty()) {
            Some(assets) => self.object_assets.insert(node, assets),
            None => self.object_assets.remove(&node),
        };
        let has_state =
            object.is_some() || data.as_ref().is_some_and(|data| data.passage.is_some() || data.zone.is_some());
        self.unshown_objects.extend(has_state.then_some(node));
        if data.is_some() {
            self.world_objects.insert(node);
        } else if !self.world_objects.remove(&node) {
            return;
        }
        self.simulation.with(|simulation| data.unwrap_or_default().apply(engine::object_id(node), simulation));
    }

    pub(super) fn insert_target(&mut self, handle: &Arc<TargetHandle>, placement: TargetPlacement) {
        let id = engine::object_id(placement.body_id);
        let position = placement.body.position().unwrap_or_default();
        let known = self.targets.get(&handle.node()).map(|&(key, _)| key);
        let key = known.or_else(|| {
            self.simulation.with(|simulation| {
                simulation.target(id).is_none().then(|| simulation.add_target(Target::new(id, position)))
            })
        });
        let Some(key) = key else {
            return report::error(
                handle.node(),
                "its body already has a target node, so this one is ignored. Remove one of them.",
            );
        };
        if known.is_none() {
            handle.status(|status| status.local = TargetStatus::default());
            self.unshown_targets.push(handle.clone());
        }
        self.targets.insert(handle.node(), (key, placement.body_id));
        handle.set_simulation(&self.simulation, id);
        self.bindings.insert_target(key, handle.clone(), placement.body);
    }

    /// Removes a target, unless its `destination` is the same body in this world.
    pub(super) fn remove_target(&mut self, handle: &TargetHandle, destination: Option<(&WorldRef, InstanceId)>) {
        let Some(&(key, body)) = self.targets.get(&handle.node()) else { return };
        if destination != Some((&self.reference, body)) {
            self.targets.remove(&handle.node());
            self.bindings.remove_target(key);
            self.simulation.with(|simulation| simulation.remove_target(key));
        }
    }

    /// Updates the copy of the navigation map, and prepares the bindings for a step.
    pub fn begin_tick(&mut self, stats: &mut TickStats) {
        let had_navmesh = self.has_navmesh();
        let classes = self.simulation.with(|simulation| simulation.body_classes());
        let shift = self.map.update(classes, &self.bindings);
        if !shift.is_empty() {
            self.simulation.with(|simulation| simulation.shift(&shift));
        }
        self.has_navmesh_changed = had_navmesh != self.has_navmesh();
        // Whether there is a mesh decides whether a 2D body is top-down or side-on.
        if self.has_navmesh_changed && self.reference.dimension() == Dimension::Two {
            for handle in self.agents() {
                handle.mark_dirty();
            }
        }
        self.age = self.age.saturating_add(1);
        self.record_start_states();
        self.bindings.begin_tick();
        stats.end_gather();
    }

    /// Releases loaded agents whose ground is ready. Returns false if the whole world must go on waiting.
    pub fn resume_loaded_agents(&mut self, delta: f64, lights: &mut Lights, stats: &mut TickStats) -> bool {
        let mut queries = GodotWorld::new(&mut self.bindings, lights, stats);
        let has_colliders = self.age > COLLIDER_WAIT_TICKS;
        let resumed = self
            .simulation
            .with_engine(|simulation| simulation.resume(delta, self.map.nav(), has_colliders, &mut queries));
        if resumed.is_frozen {
            return false;
        }
        for (key, offset) in resumed.moves {
            if let Some(body) = self.bindings.body_mut(key).and_then(|body| Spatial::find(body.id())) {
                body.teleport_by(offset);
            }
        }
        true
    }

    /// Steps the core's simulation. No game code runs.
    pub fn simulate(
        &mut self,
        delta: f64,
        rules: &Rules,
        keeps_journals: bool,
        lights: &mut Lights,
        stats: &mut TickStats,
    ) {
        let mut queries = GodotWorld::new(&mut self.bindings, lights, stats);
        let hours = clocks::time_in(self.reference.id()).unwrap_or(0.0);
        self.simulation.with_engine(|simulation| {
            simulation.set_time_of_day(hours as f32);
            simulation.keep_journals(keeps_journals);
            simulation.step(delta, rules, self.map.nav(), &mut queries, &mut self.output);
        });
        self.unshown_objects.extend(passages::hand_over(&self.output.passages));
        self.unshown_objects.extend(smart_objects::hand_over(&self.output.objects));
        let published = self.simulation.with(|it| {
            Some(it.navigation())
                .filter(|it| it.revision() != self.published_revision)
                .map(|it| (it.revision(), it.public_mesh()))
        });
        if let Some((revision, mesh)) = published {
            self.published_revision = revision;
            paths::publish_navmesh(self.reference.id(), mesh);
        }
    }

    /// The noises of the last step.
    pub fn noises(&self) -> &[Noise] {
        &self.output.noises
    }

    /// Writes the last step's results to the nodes. It runs the game's code, which may free anything.
    pub fn apply_output(&mut self, delta: f64) {
        for &(key, level) in &self.output.lit {
            self.bindings.target(key).set_scene_light(level);
        }
        for &(key, new) in &self.output.statuses {
            let handle = self.bindings.target(key);
            handle.status(|status| status.local = new);
            self.unshown_targets.push(handle.clone());
        }
        self.pass_through.update(&self.output.passing, delta);
        self.bindings.report_invalid_bodies();
        for &work in &self.output.overloaded {
            report::warning(self.reference.id(), &settings::overload_warning(work));
        }
        self.has_planned |= self.output.paths > 0;
        // A 2D body that has just become side-on needs no mesh, but is not reconfigured until the next tick.
        if !self.has_navmesh_changed {
            self.warn_of_missing_navmesh();
        }
        self.bindings.move_bodies(&self.output, self.map.nav(), delta as f32);
        self.shown_objects = std::mem::take(&mut self.unshown_objects);
        for &passage in &self.shown_objects {
            passages::show_passage(passage);
        }
        for &(passage, problem) in &self.output.passage_problems {
            passages::report_problem(passage, problem);
        }
    }

    /// The passages and smart objects that may have changed in the last step, or just before it.
    pub fn shown_objects(&self) -> &[InstanceId] {
        &self.shown_objects
    }

    /// Signals the statuses that have changed. It runs the game's code.
    pub fn show_statuses(&mut self) {
        for handle in self.unshown_targets.drain(..) {
            handle.show_status();
        }
    }

    /// What guards wanted in the last step of the passages that other peers own.
    pub fn passage_uses(&self) -> impl Iterator<Item = (&Arc<AgentHandle>, ObjectId, PassageUse)> {
        let uses = self.output.passage_uses.iter();
        uses.filter_map(|&(key, passage, usage)| Some((self.bindings.find_agent(key)?.handle(), passage, usage)))
    }

    /// The agents that have events after the last step.
    pub fn agents_with_events(&self) -> impl Iterator<Item = &Arc<AgentHandle>> {
        self.output.with_events.iter().map(|&key| self.bindings.agent(key).handle())
    }

    /// Adds the world's dispatch time and its counts to the statistics.
    pub fn end_tick(&self, stats: &mut TickStats) {
        stats.end_dispatch();
        stats.add_counts(self.bindings.possessed_body_count(), self.output.rays, self.output.paths);
    }

    /// True until the map is known to be empty.
    fn has_navmesh(&self) -> bool {
        !matches!(self.map.nav().map, NavMap::Absent)
    }

    fn warn_of_missing_navmesh(&mut self) {
        if !std::mem::take(&mut self.has_planned) || self.has_warned_of_navmesh || self.has_navmesh() {
            return;
        }
        let is_walking = |agent: &Agent| agent.locomotion().is_travelling();
        let walker =
            self.bindings.agents().find(|(_, binding)| binding.needs_navmesh() && binding.handle().read(is_walking));
        if let Some(node) = walker.and_then(|(_, binding)| binding.handle().node(Component::Agent)) {
            self.has_warned_of_navmesh = true;
            report::warning(node, &missing_navmesh_warning(self.reference.dimension()));
        }
    }
}

/// The warning for an agent whose world has no navigation mesh.
pub fn missing_navmesh_warning(dimension: Dimension) -> String {
    let suffix = dimension.suffix();
    format!(
        "its world has no navigation mesh, so agents walk in straight lines. Add a NavigationRegion{suffix} and bake it, or give it a waypoint_graph."
    )
}

impl Drop for World {
    fn drop(&mut self) {
        paths::publish_navmesh(self.reference.id(), None);
    }
}
