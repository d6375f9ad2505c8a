//! Everything that a simulation asks of the game's world.

use glam::Vec3;

use crate::base::{AgentKey, ObjectId, Pose, TargetKey};
use crate::nav::EnginePaths;
use crate::nav::graph::Hull;
use crate::perception::{Eye, Target};

/// A group of a tick's phases, for profiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Reading the positions of targets, and of the agents that think in this tick.
    Gather,
    /// Noises, queries and looks, with their rays.
    Sense,
    /// Meters, states, trees and calls to allies.
    Think,
    /// Finding paths.
    Paths,
    /// Following paths, and avoidance.
    Move,
}

/// The game's world. No answer may contain a NaN or run the game's code.
pub trait WorldQueries: EnginePaths {
    /// Where an agent's body and eye are; none if the body is gone or nowhere finite.
    fn observe(&mut self, agent: AgentKey) -> Option<(Pose, Eye)>;

    /// Where an agent's body is. Asked in each tick in which it moves.
    fn pose(&mut self, agent: AgentKey) -> Option<Pose>;

    /// Hints that an agent's pose will soon be needed.
    fn prefetch(&self, _agent: AgentKey) {}

    /// Brings a target's configuration, size and points up to date, and returns where its body is.
    fn refresh(&mut self, key: TargetKey, target: &mut Target) -> Option<Vec3>;

    /// Whether an object has not been freed.
    fn exists(&mut self, object: ObjectId) -> bool;

    /// Where any object is; none if it is gone, or has no place.
    fn locate(&mut self, object: ObjectId) -> Option<Vec3>;

    /// What lies between an eye and a target's point on these layers, other than the agent's and target's bodies.
    /// A one-sided wall counts from both sides, and so does a solid that the eye is in.
    fn blocker(&mut self, agent: AgentKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId>;

    /// What a single ray meets. It passes through the target, and so reveals nothing about its position.
    fn obstacle(&mut self, agent: AgentKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId> {
        self.blocker(agent, target, from, to, mask)
    }

    /// Whether there is no [`Self::obstacle`] either way, so that one-sided walls count from both sides.
    fn is_clear(&mut self, agent: AgentKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> bool {
        [(from, to), (to, from)].into_iter().all(|(from, to)| self.obstacle(agent, target, from, to, mask).is_none())
    }

    /// Whether something on these layers would stop an agent's shot. No character does.
    fn stops_shot(&mut self, agent: AgentKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> bool {
        !self.is_clear(agent, target, from, to, mask)
    }

    /// Whether the game has not hidden an object.
    fn is_shown(&mut self, _object: ObjectId) -> bool {
        true
    }

    /// Visits the nodes of a group that have a place in this world.
    fn group_members(&mut self, _group: &str, _visit: &mut dyn FnMut(ObjectId, Vec3)) {}

    /// The scene's light at a point from 0 to 1, and the rays that took. None until the lights are known.
    /// `body` casts no shadow.
    fn light(&mut self, _body: Option<ObjectId>, _point: Vec3) -> Option<(f32, u32)> {
        Some((1.0, 0))
    }

    /// Where a ray on these layers first meets something other than a character, a door or a noise's source.
    fn sound_blocker(&mut self, _source: Option<ObjectId>, _from: Vec3, _to: Vec3, _mask: u32) -> Option<Vec3> {
        None
    }

    /// The factor on the radius of a body's footsteps, for the floor that it stands on.
    fn surface(&mut self, _body: ObjectId, _feet: Vec3) -> f32 {
        1.0
    }

    /// Whether a hull would meet a character or a rigid body, on any layer, on its way between two points.
    fn meets_loose_body(&mut self, _hull: Hull, _ends: [Vec3; 2]) -> bool {
        false
    }

    /// Marks the end of a phase, for profiling.
    fn end_phase(&mut self, _phase: Phase) {}

    /// The height of the floor, within a step or so above and below a point.
    fn floor(&mut self, agent: AgentKey, near: Vec3) -> Option<f32>;
}
