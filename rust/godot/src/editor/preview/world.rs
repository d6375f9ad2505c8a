//! What a preview's simulation takes for the world: the real level, with simulated bodies and no targets.

use glam::Vec3;
use slotmap::SecondaryMap;
use wary_core::base::{AgentKey, ObjectId, Pose, TargetKey};
use wary_core::nav::EnginePaths;
use wary_core::nav::graph::{Hull, StaticColliders, SurfaceHit};
use wary_core::nav::mesh::Corner;
use wary_core::perception::{Eye, Target};
use wary_core::sim::Output;
use wary_core::world_queries::WorldQueries;

use super::{PreviewBody, Scenery};
use crate::bridge::{AgentBinding, GodotWorld, SceneBindings, TickStats};
use crate::engine::Lights;

/// All of a preview that is outside its simulation.
pub(super) struct Surroundings {
    scenery: Scenery,
    bindings: SceneBindings,
    bodies: SecondaryMap<AgentKey, PreviewBody>,
    are_bodies_held: bool,
    /// Stands in for the scene's lamps while those are left out.
    no_lights: Option<Lights>,
    stats: TickStats,
}

impl Surroundings {
    pub fn new(scenery: Scenery, uses_light: bool) -> Self {
        let mut bindings = SceneBindings::new(scenery.world());
        bindings.see_through(scenery.transparent_bodies());
        let no_lights = (!uses_light).then(Lights::default);
        Self {
            scenery,
            bindings,
            bodies: SecondaryMap::new(),
            are_bodies_held: false,
            no_lights,
            stats: TickStats::default(),
        }
    }

    pub fn add_agent(&mut self, key: AgentKey, body: PreviewBody, binding: AgentBinding) {
        self.bodies.insert(key, body);
        self.bindings.insert_agent(key, binding);
    }

    pub fn scenery(&self) -> &Scenery {
        &self.scenery
    }

    pub fn bodies(&self) -> &SecondaryMap<AgentKey, PreviewBody> {
        &self.bodies
    }

    pub fn uses_light(&self) -> bool {
        self.no_lights.is_none()
    }

    /// Keeps the bodies and the doors where they are, whatever the agents do.
    pub fn hold_bodies(&mut self) {
        self.are_bodies_held = true;
    }

    /// Moves the bodies and the doors as a step has said.
    pub fn apply(&mut self, output: &Output) {
        if self.are_bodies_held {
            return;
        }
        for &(key, motion) in &output.motions {
            let pose = &mut self.bodies[key].pose;
            pose.position += motion.offset;
            pose.heading = motion.heading;
        }
        for &(key, offset) in &output.extrapolated {
            self.bodies[key].pose.position += offset;
        }
        for (id, state) in &output.passages {
            self.scenery.move_door(*id, state.position);
        }
    }

    pub fn queries(&mut self) -> PreviewWorld<'_> {
        let uses_light = self.uses_light();
        let lights = self.no_lights.as_mut().unwrap_or_else(|| self.scenery.lights());
        PreviewWorld {
            level: GodotWorld::new(&mut self.bindings, lights, &mut self.stats),
            bodies: &self.bodies,
            uses_light,
        }
    }
}

pub(super) struct PreviewWorld<'a> {
    level: GodotWorld<'a>,
    bodies: &'a SecondaryMap<AgentKey, PreviewBody>,
    uses_light: bool,
}

impl WorldQueries for PreviewWorld<'_> {
    fn observe(&mut self, agent: AgentKey) -> Option<(Pose, Eye)> {
        Some((self.bodies[agent].pose, self.bodies[agent].eye()))
    }

    fn pose(&mut self, agent: AgentKey) -> Option<Pose> {
        Some(self.bodies[agent].pose)
    }

    fn refresh(&mut self, _: TargetKey, _: &mut Target) -> Option<Vec3> {
        None
    }

    fn exists(&mut self, object: ObjectId) -> bool {
        self.level.exists(object)
    }

    fn locate(&mut self, object: ObjectId) -> Option<Vec3> {
        self.level.locate(object)
    }

    fn blocker(&mut self, agent: AgentKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId> {
        self.level.blocker(agent, target, from, to, mask)
    }

    fn obstacle(&mut self, agent: AgentKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId> {
        self.level.obstacle(agent, target, from, to, mask)
    }

    fn stops_shot(&mut self, agent: AgentKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> bool {
        self.level.stops_shot(agent, target, from, to, mask)
    }

    fn group_members(&mut self, group: &str, visit: &mut dyn FnMut(ObjectId, Vec3)) {
        self.level.group_members(group, visit);
    }

    fn light(&mut self, body: Option<ObjectId>, point: Vec3) -> Option<(f32, u32)> {
        if self.uses_light { self.level.light(body, point) } else { Some((1.0, 0)) }
    }

    fn floor(&mut self, agent: AgentKey, near: Vec3) -> Option<f32> {
        self.level.floor(agent, near)
    }
}

impl EnginePaths for PreviewWorld<'_> {
    fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Corner>) {
        self.level.find_path(from, to, layers, path);
    }
}

impl StaticColliders for PreviewWorld<'_> {
    fn ray(&mut self, ends: [Vec3; 2], mask: u32) -> Option<SurfaceHit> {
        self.level.ray(ends, mask)
    }

    fn sweep(&mut self, hull: Hull, ends: [Vec3; 2], mask: u32) -> f32 {
        self.level.sweep(hull, ends, mask)
    }
}
