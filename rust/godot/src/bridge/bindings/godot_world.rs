//! Answers the simulation's questions about the world by asking the engine.

use glam::Vec3;
use godot::prelude::*;
use slotmap::Key;
use wary_core::base::{AgentKey, ObjectId, Pose, TargetKey};
use wary_core::nav::EnginePaths;
use wary_core::nav::graph::{Hull, StaticColliders, SurfaceHit};
use wary_core::nav::mesh::Corner;
use wary_core::perception::{Eye, Target};
use wary_core::world_queries::{Phase, WorldQueries};

use super::SceneBindings;
use crate::bridge::stats::TickStats;
use crate::engine;
use crate::engine::{Body, Lights, Spatial, StaticGeometry, SweepKind};

/// A target's collision shapes are measured again after this many ticks.
const MEASURE_EVERY: u64 = 12;
/// An eye that would be in or beyond a wall is kept this far before it.
const EYE_CLEARANCE: f32 = 0.1;

/// The core's view of the engine during one step.
pub struct GodotWorld<'a> {
    bindings: &'a mut SceneBindings,
    lights: &'a mut Lights,
    stats: &'a mut TickStats,
}

impl<'a> GodotWorld<'a> {
    /// Borrows what one step needs.
    pub fn new(bindings: &'a mut SceneBindings, lights: &'a mut Lights, stats: &'a mut TickStats) -> Self {
        Self { bindings, lights, stats }
    }

    fn static_geometry(&mut self) -> StaticGeometry<'_> {
        StaticGeometry(&mut self.bindings.space, &self.bindings.possessed_bodies)
    }
}

impl WorldQueries for GodotWorld<'_> {
    fn observe(&mut self, agent: AgentKey) -> Option<(Pose, Eye)> {
        let pose = self.bindings.read_pose(agent)?;
        let binding = &mut self.bindings.agents[agent];
        let Some(body) = &mut binding.body else { return Some((pose, Eye::default())) };
        let mut eye = body.eye();
        if body.may_poke_through(eye.position) {
            let (head, mask) = (body.head(), binding.occlusion_mask);
            if let Some((hit, _)) = self.static_geometry().raycast_for(SweepKind::Static, [head, eye.position], mask) {
                eye.position = hit.point.move_towards(head, EYE_CLEARANCE);
            }
        }
        Some((pose, eye))
    }

    fn pose(&mut self, agent: AgentKey) -> Option<Pose> {
        self.bindings.read_pose(agent)
    }

    fn prefetch(&self, agent: AgentKey) {
        if let Some(body) = &self.bindings.agents[agent].body {
            body.prefetch();
        }
    }

    fn refresh(&mut self, key: TargetKey, target: &mut Target) -> Option<Vec3> {
        let binding = &mut self.bindings.targets[key];
        let revision = binding.handle.revision();
        let is_edited = binding.revision.replace(revision) != Some(revision);
        if is_edited {
            target.config = binding.handle.read(Clone::clone);
        }
        let is_due = self.bindings.tick.wrapping_add(key.data().as_ffi()).is_multiple_of(MEASURE_EVERY);
        binding.body.update_target(target, is_edited || is_due)
    }

    fn exists(&mut self, object: ObjectId) -> bool {
        InstanceId::try_from_i64(object.0).is_some_and(InstanceId::lookup_validity)
    }

    fn locate(&mut self, object: ObjectId) -> Option<Vec3> {
        engine::locate(InstanceId::try_from_i64(object.0)?)
    }

    fn blocker(&mut self, agent: AgentKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId> {
        let SceneBindings { agents, possessed_bodies, space, .. } = &mut *self.bindings;
        let own = [agents[agent].body.as_ref()?.id(), InstanceId::try_from_i64(target.0)?];
        space.sight_blocker([from, to], mask, own, possessed_bodies).map(engine::object_id)
    }

    fn obstacle(&mut self, agent: AgentKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId> {
        let SceneBindings { agents, possessed_bodies, space, .. } = &mut *self.bindings;
        let own = [agents[agent].body.as_ref().map(Body::id), InstanceId::try_from_i64(target.0)];
        space.obstacle(from, to, mask, own, possessed_bodies).map(engine::object_id)
    }

    fn stops_shot(&mut self, agent: AgentKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> bool {
        let SceneBindings { agents, possessed_bodies, space, .. } = &mut *self.bindings;
        let own = agents[agent].body.as_ref().map(Body::id);
        let is_passed = |id| Some(id) == own || engine::object_id(id) == target || possessed_bodies.contains(&id);
        space.shot_blocker([from, to], mask, is_passed).is_some()
    }

    fn is_shown(&mut self, object: ObjectId) -> bool {
        engine::object(object).and_then(Spatial::new).is_some_and(|node| node.is_visible())
    }

    fn group_members(&mut self, group: &str, visit: &mut dyn FnMut(ObjectId, Vec3)) {
        self.bindings.space.world().visit_group(group, |node, position| visit(engine::object_id(node), position));
    }

    fn light(&mut self, body: Option<ObjectId>, point: Vec3) -> Option<(f32, u32)> {
        let SceneBindings { possessed_bodies, space, shadow_mask, .. } = &mut *self.bindings;
        let body = body.and_then(|body| InstanceId::try_from_i64(body.0));
        let query = engine::LightQuery { point, body, shadow_mask: *shadow_mask, agent_bodies: possessed_bodies };
        self.lights.level(space, &query)
    }

    fn sound_blocker(&mut self, source: Option<ObjectId>, from: Vec3, to: Vec3, mask: u32) -> Option<Vec3> {
        let source = source.and_then(|source| InstanceId::try_from_i64(source.0));
        self.bindings.space.sound_blocker(from, to, mask, source, &self.bindings.possessed_bodies)
    }

    fn surface(&mut self, body: ObjectId, feet: Vec3) -> f32 {
        InstanceId::try_from_i64(body.0).and_then(|body| self.bindings.space.footstep_factor(feet, body)).unwrap_or(1.0)
    }

    fn meets_loose_body(&mut self, hull: Hull, ends: [Vec3; 2]) -> bool {
        self.static_geometry().sweep_for(SweepKind::Loose, hull, ends, u32::MAX) < 1.0
    }

    fn end_phase(&mut self, phase: Phase) {
        self.stats.end_phase(phase);
    }

    fn floor(&mut self, agent: AgentKey, near: Vec3) -> Option<f32> {
        let binding = &self.bindings.agents[agent];
        self.bindings.space.floor(near, binding.floor_mask, binding.body.as_ref()?.id())
    }
}

impl EnginePaths for GodotWorld<'_> {
    fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Corner>) {
        self.bindings.server.find_path(from, to, layers, path);
    }

    fn solid_ray(&mut self, ends: [Vec3; 2], mask: u32) -> Option<SurfaceHit> {
        self.static_geometry().raycast_for(SweepKind::Solid, ends, mask).map(|(hit, _)| hit)
    }

    fn solid_sweep(&mut self, hull: Hull, ends: [Vec3; 2], mask: u32) -> f32 {
        self.static_geometry().sweep_for(SweepKind::Solid, hull, ends, mask)
    }
}

impl StaticColliders for GodotWorld<'_> {
    fn is_moving_platform(&mut self, body: ObjectId) -> bool {
        self.static_geometry().is_moving_platform(body)
    }

    fn ray(&mut self, ends: [Vec3; 2], mask: u32) -> Option<SurfaceHit> {
        self.static_geometry().ray(ends, mask)
    }

    fn sweep(&mut self, hull: Hull, ends: [Vec3; 2], mask: u32) -> f32 {
        self.static_geometry().sweep(hull, ends, mask)
    }

    fn ray_past(&mut self, ends: [Vec3; 2], mask: u32, bodies: &[ObjectId]) -> Option<(SurfaceHit, Option<ObjectId>)> {
        self.static_geometry().ray_past(ends, mask, bodies)
    }

    fn sweep_past(&mut self, hull: Hull, ends: [Vec3; 2], mask: u32, bodies: &[ObjectId]) -> f32 {
        self.static_geometry().sweep_past(hull, ends, mask, bodies)
    }
}
