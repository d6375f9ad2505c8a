//! Answers a simulation's questions from the engine.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use slotmap::{Key, SecondaryMap};
use wary_core::ObjectId;
use wary_core::actor::Setup;
use wary_core::body::Pose;
use wary_core::event::Part;
use wary_core::movement::{Navigation, Terrain};
use wary_core::navmesh::Corner;
use wary_core::perception::{Eye, Target};
use wary_core::prefetch::AHEAD;
use wary_core::simulation::{ActorKey, Output, Pass, Surroundings, TargetKey};
use wary_core::waypoints::{Contact, Hull, Solids};

use super::monitors::Tally;
use super::{Card, Layout, Seat};
use crate::engine::{
    self, Body, FloorCache, Lights, MotionTester, MotorContext, Scenery, ServerPaths, Space, Spatial, Subject, WorldRef,
};
use crate::{report, settings};

/// A target's collision shape is measured again after this many ticks.
const MEASURE_EVERY: u64 = 12;

/// Which colliders are scenery is found out again after this many ticks, in case one was re-parented.
const FORGET_EVERY: u64 = 60;

/// The engine's side of an actor.
pub(super) struct Binding {
    pub seat: Arc<Seat>,
    pub body: Option<Body>,
    pub is_agent: bool,
    is_dead: bool,
    /// Whether the body is not above its nodes, and so can go with no notification.
    pub is_remote: bool,
    pub needs_navmesh: bool,
    /// Whether its seat has a copy of its body's momentum.
    has_shared_momentum: bool,
    pub floor_mask: u32,
    /// Its profile, its variant, its route and its graph.
    uses: [Option<InstanceId>; 4],
    /// Whether it has a tree, chart or plan of its own.
    pub has_documents: bool,
}

impl Binding {
    pub fn new(seat: Arc<Seat>, layout: &Layout, setup: &Setup, body: Option<Body>) -> Self {
        Self {
            seat,
            body,
            is_agent: setup.parts.has(Part::Agent),
            is_dead: setup.is_dead,
            is_remote: layout.is_remote(),
            needs_navmesh: setup.needs_navmesh(),
            has_shared_momentum: true,
            floor_mask: setup.solid_mask,
            uses: [layout.profile(), layout.variant(), layout.route(), layout.graph()],
            has_documents: layout.has_documents(),
        }
    }

    /// Keeps the seat's copy of the momentum up to date while the body falls or is thrown.
    fn share_momentum(&mut self) {
        let momentum = self.body.as_ref().and_then(Body::momentum).filter(|momentum| !momentum.is_settled());
        let was_unsettled = std::mem::replace(&mut self.has_shared_momentum, momentum.is_some());
        if was_unsettled || momentum.is_some() {
            self.seat.momentum.with(|shared| *shared = momentum);
        }
        // A calm actor that stands would not look at its body for up to half a second.
        if momentum.is_some() && !was_unsettled {
            self.seat.edit(|_| ());
        }
    }
}

/// The engine's side of a target.
pub(super) struct TargetBinding {
    pub card: Arc<Card>,
    subject: Subject,
    /// The card's revision when it was last copied.
    revision: Option<u32>,
}

impl TargetBinding {
    pub fn new(card: Arc<Card>, subject: Subject) -> Self {
        Self { card, subject, revision: None }
    }
}

/// The engine's side of a world.
pub(super) struct Stage {
    pub actors: SecondaryMap<ActorKey, Binding>,
    pub targets: SecondaryMap<TargetKey, TargetBinding>,
    /// The bodies that agents possess. They block nobody's sight, or a squad would blind itself.
    pub agent_bodies: HashSet<InstanceId>,
    /// Those of them that are dead, and so in nobody's way.
    corpses: HashSet<InstanceId>,
    /// The actors whose bodies can go with no notification.
    remote: HashSet<ActorKey>,
    /// Who uses what, so that an edit costs the same in any crowd. Each new patrol path is an edit.
    users: BTreeSet<(InstanceId, Option<ActorKey>)>,
    tick: u64,
    shadow_mask: u32,
    space: Space,
    tester: MotionTester,
    server: ServerPaths,
    /// Printing runs the game's loggers, so what goes wrong in a step waits until after it.
    lost_bodies: Vec<InstanceId>,
}

impl Stage {
    pub fn new(world: &WorldRef) -> Self {
        Self {
            actors: SecondaryMap::new(),
            targets: SecondaryMap::new(),
            agent_bodies: HashSet::new(),
            corpses: HashSet::new(),
            remote: HashSet::new(),
            users: BTreeSet::new(),
            tick: 0,
            shadow_mask: settings::shadow_mask(),
            space: Space::new(world.clone()),
            tester: MotionTester::new(world.dimension()),
            server: ServerPaths::new(world),
            lost_bodies: Vec::new(),
        }
    }

    pub fn begin_tick(&mut self) {
        self.tick += 1;
        for binding in self.remote.iter().map(|&key| &self.actors[key]) {
            if binding.body.as_ref().is_some_and(|body| !body.is_in_world()) {
                binding.seat.touch();
            }
        }
        if self.tick.is_multiple_of(FORGET_EVERY) {
            self.space.forget_colliders();
        }
    }

    /// Replaces an actor's binding, or removes it.
    pub fn bind(&mut self, key: ActorKey, binding: Option<Binding>) {
        let agent_body = |binding: &Binding| binding.body.as_ref().filter(|_| binding.is_agent).map(Body::id);
        if let Some(old) = self.actors.remove(key) {
            if let Some(body) = agent_body(&old) {
                self.agent_bodies.remove(&body);
                self.corpses.remove(&body);
            }
            self.remote.remove(&key);
            for &used in old.uses.iter().flatten() {
                self.users.remove(&(used, Some(key)));
            }
        }
        if let Some(new) = binding {
            self.agent_bodies.extend(agent_body(&new));
            self.corpses.extend(agent_body(&new).filter(|_| new.is_dead));
            self.remote.extend(new.is_remote.then_some(key));
            self.users.extend(new.uses.iter().flatten().map(|&used| (used, Some(key))));
            self.actors.insert(key, new);
        }
    }

    /// The actors that use a profile, variant, route or graph.
    pub fn users_of(&self, used: InstanceId) -> impl Iterator<Item = ActorKey> {
        self.users.range((used, None)..).map_while(move |&(id, key)| key.filter(|_| id == used))
    }

    /// Runs every body's motor. It may run the game's code.
    pub fn move_bodies(&mut self, output: &Output, terrain: &Terrain, delta: f32) {
        let Self { actors, agent_bodies, corpses, space, tester, .. } = self;
        let mut context = MotorContext {
            space,
            tester,
            floors: FloorCache::default(),
            hits: VarArray::new(),
            agents: agent_bodies,
            corpses,
            terrain,
            delta,
        };
        drive(actors, &output.motions, |&(key, _)| key, |body, &(_, motion)| body.apply(motion, &mut context));
        drive(actors, &output.coasts, |&(key, _)| key, |body, &(_, offset)| body.coast(offset, &mut context));
        drive(actors, &output.standing, |&key| key, |body, _| body.coast(Vec3::ZERO, &mut context));
    }

    pub fn report_troubles(&mut self) {
        for body in self.lost_bodies.drain(..) {
            report::error(body, "its position is not finite, so its AI is halted. Give it a finite position.");
        }
    }

    fn read_pose(&mut self, actor: ActorKey) -> Option<Pose> {
        let binding = &mut self.actors[actor];
        let Some(body) = &mut binding.body else { return Some(Pose::default()) };
        if binding.is_remote && !body.is_in_world() {
            return None;
        }
        let pose = body.pose();
        if pose.is_none() {
            self.lost_bodies.push(body.id());
        }
        pose
    }
}

fn drive<T>(
    actors: &mut SecondaryMap<ActorKey, Binding>,
    items: &[T],
    key_of: impl Fn(&T) -> ActorKey,
    mut carry_out: impl FnMut(&mut Body, &T),
) {
    for (index, item) in items.iter().enumerate() {
        if let Some(later) = items.get(index + AHEAD).and_then(|later| actors[key_of(later)].body.as_ref()) {
            later.prefetch_motor();
        }
        let binding = &mut actors[key_of(item)];
        if let Some(body) = binding.body.as_mut().filter(|body| !binding.is_remote || body.is_in_world()) {
            carry_out(body, item);
            binding.share_momentum();
        }
    }
}

/// A stage during one step.
pub(super) struct Answers<'a> {
    pub stage: &'a mut Stage,
    pub lights: &'a mut Lights,
    pub tally: &'a mut Tally,
}

impl Surroundings for Answers<'_> {
    fn observe(&mut self, actor: ActorKey) -> Option<(Pose, Eye)> {
        let pose = self.stage.read_pose(actor)?;
        Some((pose, self.stage.actors[actor].body.as_mut().map(Body::eye).unwrap_or_default()))
    }

    fn pose(&mut self, actor: ActorKey) -> Option<Pose> {
        self.stage.read_pose(actor)
    }

    fn expect(&self, actor: ActorKey) {
        self.stage.actors[actor].body.iter().for_each(Body::prefetch);
    }

    fn refresh(&mut self, key: TargetKey, target: &mut Target) -> Option<Vec3> {
        let binding = &mut self.stage.targets[key];
        let position = binding.subject.position()?;
        let revision = binding.card.revision();
        let is_edited = binding.revision.replace(revision) != Some(revision);
        if is_edited {
            target.presence = binding.card.read(Clone::clone);
        }
        let is_due = self.stage.tick.wrapping_add(key.data().as_ffi()).is_multiple_of(MEASURE_EVERY);
        binding.subject.describe(target, position, is_edited || is_due);
        Some(position)
    }

    fn exists(&mut self, object: ObjectId) -> bool {
        InstanceId::try_from_i64(object.0).is_some_and(InstanceId::lookup_validity)
    }

    fn locate(&mut self, object: ObjectId) -> Option<Vec3> {
        engine::locate(InstanceId::try_from_i64(object.0)?)
    }

    fn blocker(&mut self, actor: ActorKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId> {
        let Stage { actors, agent_bodies, space, .. } = &mut *self.stage;
        let own = [actors[actor].body.as_ref()?.id(), InstanceId::try_from_i64(target.0)?];
        space.blocker(from, to, mask, own, agent_bodies).map(engine::object_id)
    }

    fn obstacle(&mut self, actor: ActorKey, target: ObjectId, from: Vec3, to: Vec3, mask: u32) -> Option<ObjectId> {
        let own = [self.stage.actors[actor].body.as_ref().map(Body::id), InstanceId::try_from_i64(target.0)];
        self.stage.space.obstacle(from, to, mask, own, &self.stage.agent_bodies).map(engine::object_id)
    }

    fn is_shown(&mut self, object: ObjectId) -> bool {
        engine::object(object).and_then(Spatial::new).is_some_and(|node| node.is_shown())
    }

    fn members(&mut self, group: &str, visit: &mut dyn FnMut(ObjectId, Vec3)) {
        self.stage.space.world().members(group, |node, position| visit(engine::object_id(node), position));
    }

    fn light(&mut self, body: Option<ObjectId>, point: Vec3) -> Option<(f32, u32)> {
        let Stage { agent_bodies, space, shadow_mask, .. } = &mut *self.stage;
        let (own, mut rays) = ([body.and_then(|body| InstanceId::try_from_i64(body.0)), None], 0);
        let level = self.lights.level(&space.world().clone(), point, |source| {
            rays += 1;
            space.obstacle(source, point, *shadow_mask, own, agent_bodies).is_some()
        });
        level.map(|level| (level, rays))
    }

    fn muffler(&mut self, source: Option<ObjectId>, from: Vec3, to: Vec3, mask: u32) -> Option<Vec3> {
        let source = source.and_then(|source| InstanceId::try_from_i64(source.0));
        self.stage.space.muffler(from, to, mask, source, &self.stage.agent_bodies)
    }

    fn surface(&mut self, body: ObjectId, feet: Vec3) -> f32 {
        InstanceId::try_from_i64(body.0).and_then(|body| self.stage.space.surface(feet, body)).unwrap_or(1.0)
    }

    fn end_pass(&mut self, pass: Pass) {
        self.tally.lap(pass as usize);
    }

    fn floor(&mut self, actor: ActorKey, near: Vec3) -> Option<f32> {
        let binding = &self.stage.actors[actor];
        self.stage.space.floor(near, binding.floor_mask, binding.body.as_ref()?.id())
    }
}

impl Navigation for Answers<'_> {
    fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Corner>) {
        self.stage.server.find_path(from, to, layers, path);
    }
}

impl Solids for Answers<'_> {
    fn ray(&mut self, ends: [Vec3; 2], mask: u32) -> Option<Contact> {
        Scenery(&mut self.stage.space, &self.stage.agent_bodies).ray(ends, mask)
    }

    fn sweep(&mut self, hull: Hull, ends: [Vec3; 2], mask: u32) -> f32 {
        Scenery(&mut self.stage.space, &self.stage.agent_bodies).sweep(hull, ends, mask)
    }
}
