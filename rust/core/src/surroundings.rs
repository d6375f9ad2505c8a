//! Everything that a simulation asks of the game's world.

use glam::Vec3;
use slotmap::Key as _;

use crate::ObjectId;
use crate::body::Pose;
use crate::movement::Navigation;
use crate::perception::{Eye, Target};

slotmap::new_key_type! {
    /// An actor in a simulation.
    pub struct ActorKey;
    /// A target in a simulation.
    pub struct TargetKey;
}

impl ActorKey {
    /// A small number that differs between the actors of a simulation.
    pub(crate) fn number(self) -> u32 {
        self.data().as_ffi() as u32
    }
}

/// A part of a tick, for profiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Reading where targets and thinkers are.
    Gather,
    /// Noises, queries and looks, with their rays.
    Sense,
    /// Meters, states, trees and calls to allies.
    Think,
    /// Finding paths.
    Paths,
    /// Following them, and avoidance.
    Move,
}

/// The game's world. No answer may contain a NaN or run the game's code.
pub trait Surroundings: Navigation {
    /// Where an actor's body and eye are; none if the body is gone or nowhere finite.
    fn observe(&mut self, actor: ActorKey) -> Option<(Pose, Eye)>;

    /// Where an actor's body is. Asked in each tick in which it moves.
    fn pose(&mut self, actor: ActorKey) -> Option<Pose>;

    /// Says that an actor's pose will soon be asked for.
    fn expect(&self, _actor: ActorKey) {}

    /// Brings a target's set-up, size and points up to date, and returns where its body is.
    fn refresh(&mut self, key: TargetKey, target: &mut Target) -> Option<Vec3>;

    /// Whether an object has not been freed.
    fn exists(&mut self, object: ObjectId) -> bool;

    /// Where any object is; none if it is gone, or has no place.
    fn locate(&mut self, object: ObjectId) -> Option<Vec3>;

    /// What lies between two points on these layers, other than the actor's and target's bodies.
    fn blocker(&mut self, actor: ActorKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId>;

    /// As [`Self::blocker`], but it goes through the target too, and so says nothing of where that is.
    fn obstacle(&mut self, actor: ActorKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId> {
        self.blocker(actor, target, from, to, mask)
    }

    /// Whether the game has not hidden an object.
    fn is_shown(&mut self, _object: ObjectId) -> bool {
        true
    }

    /// Visits the nodes of a group that have a place in this world.
    fn members(&mut self, _group: &str, _visit: &mut dyn FnMut(ObjectId, Vec3)) {}

    /// The scene's light at a point from 0 to 1, and the rays that took. None until the lights are known.
    /// `body` casts no shadow.
    fn light(&mut self, _body: Option<ObjectId>, _point: Vec3) -> Option<(f32, u32)> {
        Some((1.0, 0))
    }

    /// Where a ray on these layers first meets something other than a character or a noise's source.
    fn muffler(&mut self, _source: Option<ObjectId>, _from: Vec3, _to: Vec3, _mask: u32) -> Option<Vec3> {
        None
    }

    /// What multiplies the radius of a body's footsteps on the floor that it stands on.
    fn surface(&mut self, _body: ObjectId, _feet: Vec3) -> f32 {
        1.0
    }

    /// Says what the time since the last call was spent on.
    fn end_pass(&mut self, _pass: Pass) {}

    /// The height of the floor, within a step or so above and below a point.
    fn floor(&mut self, actor: ActorKey, near: Vec3) -> Option<f32>;
}
