//! The engine objects behind each agent and target of a simulation.

mod godot_world;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
pub use godot_world::GodotWorld;
use slotmap::SecondaryMap;
use wary_core::agent::{AgentConfig, Component};
use wary_core::base::prefetch::{AHEAD, prefetch};
use wary_core::base::{AgentKey, Pose, TargetKey};
use wary_core::nav::NavData;
use wary_core::sim::Output;

use super::agent_handle::AgentHandle;
use super::layout::AgentLayout;
use super::target_handle::TargetHandle;
use crate::engine::{
    Body, CarriedBody, FloorCache, MotionTester, MotorContext, ServerPaths, Space, TargetBody, WorldRef,
};
use crate::support::{report, settings};

/// Colliders are classified again after this many ticks, in case one was re-parented.
const RECLASSIFY_EVERY: u64 = 60;

/// The engine objects of one agent.
pub struct AgentBinding {
    handle: Arc<AgentHandle>,
    body: Option<Body>,
    has_agent_node: bool,
    /// Whether it is dead or unconscious.
    is_down: bool,
    carried: Option<Box<CarriedBody>>,
    /// Whether the body is not an ancestor of the agent's nodes, and so can leave the tree with no notification.
    is_remote: bool,
    needs_navmesh: bool,
    /// Whether the handle has a copy of the body's momentum.
    has_shared_momentum: bool,
    floor_mask: u32,
    occlusion_mask: u32,
    /// The agent's profile, variant, patrol path and waypoint graph, and the parts of its routine.
    assets: Vec<InstanceId>,
    has_documents: bool,
}

impl AgentBinding {
    /// The binding for an agent that is about to be configured with `config`.
    pub fn new(handle: Arc<AgentHandle>, layout: &AgentLayout, config: &AgentConfig, body: Option<Body>) -> Self {
        Self {
            handle,
            body,
            has_agent_node: config.components.has(Component::Agent),
            is_down: layout.is_down(),
            carried: None,
            is_remote: layout.is_remote(),
            needs_navmesh: config.needs_navmesh(),
            has_shared_momentum: true,
            floor_mask: config.solid_mask,
            occlusion_mask: config.profile.occlusion_mask,
            assets: [layout.profile(), layout.variant(), layout.route(), layout.graph()]
                .into_iter()
                .flatten()
                .collect(),
            has_documents: layout.has_documents(),
        }
    }

    #[must_use]
    pub(super) fn with_assets(mut self, assets: Vec<InstanceId>) -> Self {
        self.assets.extend(assets);
        self
    }

    pub(super) fn handle(&self) -> &Arc<AgentHandle> {
        &self.handle
    }

    pub(super) fn needs_navmesh(&self) -> bool {
        self.needs_navmesh
    }

    /// Whether the agent has a tree, chart or blackboard plan of its own.
    pub(super) fn has_documents(&self) -> bool {
        self.has_documents
    }

    pub(super) fn possessed_body(&self) -> Option<InstanceId> {
        self.body.as_ref().filter(|_| self.has_agent_node).map(Body::id)
    }

    /// Keeps the handle's copy of the momentum up to date while the body falls or is thrown.
    fn share_momentum(&mut self) {
        let momentum = self.body.as_ref().and_then(Body::momentum).filter(|momentum| !momentum.is_settled());
        let was_unsettled = std::mem::replace(&mut self.has_shared_momentum, momentum.is_some());
        if was_unsettled || momentum.is_some() {
            self.handle.set_momentum(momentum);
        }
        // An empty edit wakes the agent. A calm, standing one would otherwise not notice for up to half a second.
        if momentum.is_some() && !was_unsettled {
            self.handle.edit(|_| ());
        }
    }
}

/// The engine objects of one target.
struct TargetBinding {
    handle: Arc<TargetHandle>,
    body: TargetBody,
    /// The handle's revision when its properties were last copied to the simulation.
    revision: Option<u32>,
}

/// The engine objects of one world.
pub struct SceneBindings {
    agents: SecondaryMap<AgentKey, AgentBinding>,
    targets: SecondaryMap<TargetKey, TargetBinding>,
    /// The bodies that agent nodes possess. They do not block sight, or a squad would blind itself.
    possessed_bodies: HashSet<InstanceId>,
    /// The possessed bodies that are dead or unconscious, which others walk through.
    corpses: HashSet<InstanceId>,
    /// The agents whose bodies can leave the tree with no notification.
    remote: HashSet<AgentKey>,
    /// Each asset with an agent that uses it, so that an edit costs the same in any size of crowd.
    asset_users: BTreeSet<(InstanceId, Option<AgentKey>)>,
    tick: u64,
    shadow_mask: u32,
    space: Space,
    tester: MotionTester,
    server: ServerPaths,
    /// Bodies whose positions are not finite. Printing runs the game's loggers, so they are reported after the step.
    invalid_bodies: Vec<InstanceId>,
}

impl SceneBindings {
    /// Bindings with no agents or targets.
    pub fn new(world: &WorldRef) -> Self {
        Self {
            agents: SecondaryMap::new(),
            targets: SecondaryMap::new(),
            possessed_bodies: HashSet::new(),
            corpses: HashSet::new(),
            remote: HashSet::new(),
            asset_users: BTreeSet::new(),
            tick: 0,
            shadow_mask: settings::shadow_mask(),
            space: Space::new(world.clone()),
            tester: MotionTester::new(world.dimension()),
            server: ServerPaths::new(world),
            invalid_bodies: Vec::new(),
        }
    }

    pub(super) fn begin_tick(&mut self) {
        self.tick += 1;
        for binding in self.remote.iter().map(|&key| &self.agents[key]) {
            if binding.body.as_ref().is_some_and(|body| !body.is_in_world()) {
                binding.handle.mark_dirty();
            }
        }
        if self.tick.is_multiple_of(RECLASSIFY_EVERY) {
            self.space.clear_collider_cache();
        }
    }

    /// Lets sight through more bodies than those of its agents.
    pub fn see_through(&mut self, bodies: &HashSet<InstanceId>) {
        self.possessed_bodies.extend(bodies);
    }

    /// Adds an agent's binding, or replaces it.
    pub fn insert_agent(&mut self, key: AgentKey, mut binding: AgentBinding) {
        self.remove_agent(key);
        if let Some(body) = binding.possessed_body() {
            self.possessed_bodies.insert(body);
            if binding.is_down {
                self.corpses.insert(body);
                binding.carried = CarriedBody::new(body).map(Box::new);
            }
        }
        if binding.is_remote {
            self.remote.insert(key);
        }
        self.asset_users.extend(binding.assets.iter().map(|&asset| (asset, Some(key))));
        self.agents.insert(key, binding);
    }

    pub(super) fn remove_agent(&mut self, key: AgentKey) {
        let Some(old) = self.agents.remove(key) else { return };
        if let Some(body) = old.possessed_body() {
            self.possessed_bodies.remove(&body);
            self.corpses.remove(&body);
        }
        self.remote.remove(&key);
        for &asset in &old.assets {
            self.asset_users.remove(&(asset, Some(key)));
        }
    }

    pub(super) fn agent(&self, key: AgentKey) -> &AgentBinding {
        &self.agents[key]
    }

    pub(super) fn find_agent(&self, key: AgentKey) -> Option<&AgentBinding> {
        self.agents.get(key)
    }

    pub(super) fn agents(&self) -> impl Iterator<Item = (AgentKey, &AgentBinding)> {
        self.agents.iter()
    }

    pub(super) fn body_mut(&mut self, key: AgentKey) -> Option<&mut Body> {
        self.agents.get_mut(key)?.body.as_mut()
    }

    pub(super) fn possessed_body_count(&self) -> usize {
        self.possessed_bodies.len()
    }

    /// The agents that use a profile, variant, patrol path or waypoint graph.
    pub(super) fn users_of(&self, asset: InstanceId) -> impl Iterator<Item = AgentKey> {
        self.asset_users.range((asset, None)..).map_while(move |&(id, key)| key.filter(|_| id == asset))
    }

    pub(super) fn insert_target(&mut self, key: TargetKey, handle: Arc<TargetHandle>, body: TargetBody) {
        self.targets.insert(key, TargetBinding { handle, body, revision: None });
    }

    pub(super) fn remove_target(&mut self, key: TargetKey) {
        self.targets.remove(key);
    }

    pub(super) fn target(&self, key: TargetKey) -> &Arc<TargetHandle> {
        &self.targets[key].handle
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = &Arc<TargetHandle>> {
        self.targets.values().map(|binding| &binding.handle)
    }

    /// Runs every body's motor. It may run the game's code.
    pub(super) fn move_bodies(&mut self, output: &Output, nav: &NavData, delta: f32) {
        let Self { agents, possessed_bodies, corpses, space, tester, .. } = self;
        let mut context = MotorContext {
            space,
            tester,
            floors: FloorCache::default(),
            hits: VarArray::new(),
            agents: possessed_bodies,
            corpses,
            nav,
            delta,
        };
        drive(agents, &output.motions, |&(key, _)| key, |body, &(_, motion)| body.apply(motion, &mut context));
        drive(
            agents,
            &output.extrapolated,
            |&(key, _)| key,
            |body, &(_, offset)| body.extrapolate(offset, &mut context),
        );
        drive(agents, &output.standing, |&key| key, |body, _| body.extrapolate(Vec3::ZERO, &mut context));
    }

    pub(super) fn report_invalid_bodies(&mut self) {
        for body in self.invalid_bodies.drain(..) {
            report::error(body, "its position is not finite, so its AI is halted. Give it a finite position.");
        }
    }

    fn read_pose(&mut self, key: AgentKey) -> Option<Pose> {
        let binding = &mut self.agents[key];
        let Some(body) = &mut binding.body else { return Some(Pose::default()) };
        if binding.is_remote && !body.is_in_world() {
            return None;
        }
        let pose = body.pose();
        if pose.is_none() {
            self.invalid_bodies.push(body.id());
        }
        pose
    }
}

/// Calls `apply` with the body of each item's agent.
fn drive<T>(
    agents: &mut SecondaryMap<AgentKey, AgentBinding>,
    items: &[T],
    key_of: impl Fn(&T) -> AgentKey,
    mut apply: impl FnMut(&mut Body, &T),
) {
    for (index, item) in items.iter().enumerate() {
        // The binding holds the addresses that the next stage prefetches, so it is fetched earlier.
        if let Some(later) = items.get(index + 2 * AHEAD) {
            prefetch(&agents[key_of(later)]);
        }
        if let Some(later) = items.get(index + AHEAD).and_then(|later| agents[key_of(later)].body.as_ref()) {
            later.prefetch_motor();
        }
        let binding = &mut agents[key_of(item)];
        if let Some(body) = binding.body.as_mut().filter(|body| !binding.is_remote || body.is_in_world()) {
            apply(body, item);
            binding.share_momentum();
        }
    }
}
