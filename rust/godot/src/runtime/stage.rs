//! Answers a simulation's questions from the engine.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use slotmap::{Key, SecondaryMap};
use wary_core::ObjectId;
use wary_core::body::Pose;
use wary_core::event::Part;
use wary_core::movement::{MapStatus, Navigation};
use wary_core::perception::{Eye, Target};
use wary_core::simulation::{ActorKey, Surroundings, TargetKey};

use super::{Card, Seat};
use crate::engine::{self, Body, ServerMap, Space, Subject, WorldRef};
use crate::report;

/// A target's collision shape is measured again after this many ticks.
const MEASURE_EVERY: u64 = 12;

/// The engine's side of an actor.
pub(super) struct Binding {
    pub seat: Arc<Seat>,
    pub body: Option<Body>,
    pub floor_mask: u32,
    /// Its profile and its route.
    pub uses: [Option<InstanceId>; 2],
}

/// The engine's side of a target.
pub(super) struct TargetBinding {
    card: Arc<Card>,
    subject: Subject,
    /// The card's revision when it was last copied.
    revision: Option<u32>,
}

impl TargetBinding {
    pub fn new(card: Arc<Card>, subject: Subject) -> Self {
        Self { card, subject, revision: None }
    }
}

pub(super) struct Stage {
    pub actors: SecondaryMap<ActorKey, Binding>,
    pub targets: SecondaryMap<TargetKey, TargetBinding>,
    pub tick: u64,
    world: InstanceId,
    space: Space,
    map: ServerMap,
    /// Printing runs the game's loggers, so what goes wrong in a step waits until after it.
    lost_bodies: Vec<InstanceId>,
    lacks_navmesh: bool,
    has_told_of_navmesh: bool,
}

impl Stage {
    pub fn new(world: &WorldRef) -> Self {
        Self {
            actors: SecondaryMap::new(),
            targets: SecondaryMap::new(),
            tick: 0,
            world: world.id(),
            space: Space::new(world.clone()),
            map: ServerMap::new(world),
            lost_bodies: Vec::new(),
            lacks_navmesh: false,
            has_told_of_navmesh: false,
        }
    }

    pub fn report_troubles(&mut self) {
        for body in self.lost_bodies.drain(..) {
            report::error(body, "its position is not finite, so its AI is halted. Give it a finite position.");
        }
        if self.lacks_navmesh && !self.has_told_of_navmesh {
            let walker = self.actors.values().find(|binding| binding.seat.read(|actor| actor.mover.is_travelling()));
            let agent = walker.and_then(|binding| binding.seat.roster(|roster| roster.node(Part::Agent)));
            let problem = "its world has no navigation mesh, so agents walk in straight lines. Add a NavigationRegion3D and bake it.";
            report::warning(agent.unwrap_or(self.world), problem);
        }
        self.has_told_of_navmesh |= self.lacks_navmesh;
    }

    fn read_pose(&mut self, actor: ActorKey, is_settled: fn(&Body) -> bool) -> Option<Pose> {
        let binding = &mut self.actors[actor];
        let Some(body) = &mut binding.body else { return Some(Pose::default()) };
        if !body.is_in_world() {
            // Only a possessed body that is not the agent's parent can go without a notification.
            binding.seat.touch();
            return None;
        }
        let pose = body.pose(is_settled(body));
        if pose.is_none() {
            self.lost_bodies.push(body.id());
        }
        pose
    }
}

impl Surroundings for Stage {
    fn observe(&mut self, actor: ActorKey) -> Option<(Pose, Eye)> {
        // A standing character is swept at each thought, in case its floor has gone.
        let pose = self.read_pose(actor, |_| false)?;
        Some((pose, self.actors[actor].body.as_ref().map(Body::eye).unwrap_or_default()))
    }

    fn pose(&mut self, actor: ActorKey) -> Option<Pose> {
        self.read_pose(actor, Body::is_settled)
    }

    fn refresh(&mut self, key: TargetKey, target: &mut Target) -> Option<Vec3> {
        let binding = &mut self.targets[key];
        let position = binding.subject.position()?;
        let revision = binding.card.revision();
        let is_edited = binding.revision.replace(revision) != Some(revision);
        if is_edited {
            target.presence = binding.card.read(Clone::clone);
        }
        let is_due = self.tick.wrapping_add(key.data().as_ffi()).is_multiple_of(MEASURE_EVERY);
        binding.subject.describe(target, position, is_edited || is_due);
        Some(position)
    }

    fn locate(&mut self, object: ObjectId) -> Option<Vec3> {
        engine::locate(InstanceId::try_from_i64(object.0)?)
    }

    fn blocker(&mut self, actor: ActorKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId> {
        let own = [self.actors[actor].body.as_ref()?.id(), InstanceId::try_from_i64(target.0)?];
        self.space.blocker(from, to, mask, own).map(engine::object_id)
    }

    fn floor(&mut self, actor: ActorKey, near: Vec3) -> Option<f32> {
        let binding = &self.actors[actor];
        self.space.floor(near, binding.floor_mask, binding.body.as_ref()?.id())
    }
}

impl Navigation for Stage {
    fn map_status(&mut self) -> MapStatus {
        let status = self.map.status();
        self.lacks_navmesh = status == MapStatus::Absent;
        status
    }

    fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Vec3>) {
        self.map.find_path(from, to, layers, path);
    }
}
