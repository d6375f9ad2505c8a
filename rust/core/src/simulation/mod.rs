//! Steps all the actors of one world in a batch.

mod moving;
mod sensing;
mod surroundings;

use std::collections::HashMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use slotmap::{SecondaryMap, SlotMap};
pub use surroundings::Surroundings;

use crate::actor::{Actor, Setup};
use crate::event::{Event, Part};
use crate::grid::Grid;
use crate::movement::Motion;
use crate::perception::{Noise, Sighting, Target};
use crate::rules::Rules;
use crate::{Name, ObjectId, is_due};

slotmap::new_key_type! {
    /// An actor in a simulation.
    pub struct ActorKey;
    /// A target in a simulation.
    pub struct TargetKey;
}

/// Ticks before a new actor looks: some walls block no ray until their second tick.
const SETTLING_TICKS: u64 = 2;

/// The most work that one tick does. They are counts, so that results never depend on a clock.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Budgets {
    /// Sight rays. A look that has begun is finished.
    pub rays: u32,
    /// Path queries.
    pub paths: u32,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { rays: 1024, paths: 16 }
    }
}

/// When an actor needs attention. Kept apart from the actor so that a tick scans little memory.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Schedule {
    /// When it must next think, on the simulation's clock.
    due: f64,
    /// The simulation's time at which the actor's own clock read zero.
    epoch: f64,
    first_look_tick: u64,
    /// Ticks for which it has been waiting for a path.
    path_wait: u32,
    moving: bool,
    paused: bool,
}

/// What a tick leaves for the game to do, with no lock held.
#[derive(Debug, Default)]
pub struct Output {
    /// The bodies to move.
    pub motions: Vec<(ActorKey, Motion)>,
    /// The actors that have events to announce. One may be listed twice.
    pub announcers: Vec<ActorKey>,
}

/// Lists that a tick fills and empties, kept so that a steady tick allocates nothing.
#[derive(Clone, Debug, Default)]
struct Scratch {
    thinkers: Vec<ActorKey>,
    queue: Vec<(f32, ActorKey)>,
    nearby: Vec<(f32, TargetKey)>,
    sightings: Vec<(ObjectId, Sighting)>,
    movers: Vec<ActorKey>,
    path: Vec<Vec3>,
    target_grid: Grid<TargetKey>,
    actor_grid: Grid<ActorKey>,
}

/// The actors and targets of one world.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Simulation {
    /// Limits on each tick.
    pub budgets: Budgets,
    now: f64,
    tick: u64,
    actors: SlotMap<ActorKey, Actor>,
    schedules: SecondaryMap<ActorKey, Schedule>,
    seeds: SecondaryMap<ActorKey, u64>,
    targets: SlotMap<TargetKey, Target>,
    target_keys: HashMap<ObjectId, TargetKey>,
    /// The faction of each body that an agent possesses.
    factions: HashMap<ObjectId, Name>,
    noises: Vec<Noise>,
    #[serde(skip)]
    scratch: Scratch,
}

impl Simulation {
    /// Adds an actor. If it has never been simulated, `seed` starts its random stream.
    pub fn add_actor(&mut self, mut actor: Actor, seed: u64) -> ActorKey {
        actor.mover.drop_paths();
        let schedule = Schedule {
            due: self.now,
            epoch: self.now - actor.now,
            first_look_tick: self.tick + 1 + SETTLING_TICKS,
            path_wait: 0,
            moving: false,
            paused: false,
        };
        let key = self.actors.insert(actor);
        self.schedules.insert(key, schedule);
        self.seeds.insert(key, seed);
        key
    }

    /// Takes an actor out, with all its state. Its key must not be used again.
    pub fn remove_actor(&mut self, key: ActorKey) -> Actor {
        agent_body(self.actor(key).setup()).map(|body| self.factions.remove(&body));
        self.schedules.remove(key);
        self.seeds.remove(key);
        self.actors.remove(key).unwrap_or_default()
    }

    /// Reads an actor.
    pub fn actor(&mut self, key: ActorKey) -> &Actor {
        let actor = &mut self.actors[key];
        self.schedules[key].wind(actor, self.now);
        actor
    }

    /// Changes an actor, which then thinks in the next tick.
    pub fn edit<R>(&mut self, key: ActorKey, change: impl FnOnce(&mut Actor) -> R) -> R {
        let actor = &mut self.actors[key];
        self.schedules[key].stir(actor, self.now);
        change(actor)
    }

    /// The oldest of an actor's events that has not been announced.
    pub fn next_event(&mut self, key: ActorKey) -> Option<Event> {
        self.actors[key].next_event()
    }

    /// Applies what the game has set up for an actor, and stops or starts its clock.
    pub fn configure(&mut self, key: ActorKey, setup: Setup, paused: bool) {
        let actor = self.actor(key);
        let (old_body, own_time) = (agent_body(actor.setup()), actor.now);
        old_body.map(|body| self.factions.remove(&body));
        if let Some(body) = agent_body(&setup) {
            self.factions.insert(body, setup.profile.faction.clone());
        }
        let schedule = &mut self.schedules[key];
        if std::mem::replace(&mut schedule.paused, paused) && !paused {
            schedule.epoch = self.now - own_time;
        }
        self.edit(key, |actor| actor.configure(setup));
    }

    /// Adds a target.
    pub fn add_target(&mut self, target: Target) -> TargetKey {
        let id = target.id;
        let key = self.targets.insert(target);
        self.target_keys.insert(id, key);
        key
    }

    /// Takes a target out. Every actor forgets it.
    pub fn remove_target(&mut self, key: TargetKey) {
        let Some(Target { id, .. }) = self.targets.remove(key) else { return };
        self.target_keys.remove(&id);
        for (key, actor) in self.actors.iter_mut().filter(|(_, actor)| actor.knows_of(id)) {
            self.schedules[key].stir(actor, self.now);
            actor.forget(id);
        }
    }

    /// The target that a body is.
    pub fn target(&self, body: ObjectId) -> Option<&Target> {
        self.targets.get(*self.target_keys.get(&body)?)
    }

    /// The faction of a body that is a target or an agent.
    pub fn faction_of(&self, body: ObjectId) -> Option<&Name> {
        self.target(body).map(|target| &target.faction).or_else(|| self.factions.get(&body))
    }

    /// Why an actor does or does not see a body.
    pub fn explain(&self, key: ActorKey, body: ObjectId, rules: &Rules) -> Sighting {
        self.actors.get(key).map(|actor| actor.explain(self.target(body), rules)).unwrap_or_default()
    }

    /// Makes a noise, which is heard in the next tick.
    pub fn report_noise(&mut self, noise: Noise) {
        self.noises.push(noise);
    }

    /// Whether there is nobody in it.
    pub fn is_empty(&self) -> bool {
        self.actors.is_empty() && self.targets.is_empty()
    }

    /// Simulates `delta` seconds. With none, only events that are waiting go out.
    pub fn step(&mut self, delta: f64, rules: &Rules, world: &mut impl Surroundings, output: &mut Output) {
        output.motions.clear();
        output.announcers.clear();
        if delta <= 0.0 {
            output.announcers.extend(self.actors.iter().filter(|(_, actor)| actor.has_events()).map(|(key, _)| key));
            return;
        }
        self.now += delta;
        self.tick += 1;
        self.track_targets(delta as f32, rules, world);
        self.wake_actors(world);
        self.spread_noises(rules);
        self.look(rules, world);
        self.think(world);
        self.reschedule(output);
        self.spread_calls(rules);
        self.plan_paths(delta as f32, world);
        self.move_bodies(delta as f32, world, output);
    }

    /// Lists those who must think and those who are moving, and finds out where the first stand.
    fn wake_actors(&mut self, world: &mut impl Surroundings) {
        let Scratch { thinkers, movers, .. } = &mut self.scratch;
        thinkers.clear();
        movers.clear();
        for (key, schedule) in self.schedules.iter_mut().filter(|(_, schedule)| !schedule.paused) {
            if schedule.moving {
                movers.push(key);
            }
            if !is_due(schedule.due, self.now) {
                continue;
            }
            let actor = &mut self.actors[key];
            schedule.wind(actor, self.now);
            if let Some((pose, eye)) = world.observe(key) {
                (actor.pose, actor.perception.eye) = (pose, eye);
                if actor.is_new() {
                    actor.arrive(self.seeds[key]);
                }
                thinkers.push(key);
            }
        }
    }

    fn think(&mut self, world: &mut impl Surroundings) {
        for &key in &self.scratch.thinkers {
            let actor = &mut self.actors[key];
            // Nothing else says when an attacker that is not a target has gone.
            if let Some(target) = actor.target()
                && !self.target_keys.contains_key(&target)
                && world.locate(target).is_none()
            {
                actor.forget(target);
            }
            actor.think();
        }
    }

    fn reschedule(&mut self, output: &mut Output) {
        for &key in &self.scratch.thinkers {
            let (actor, schedule) = (&self.actors[key], &mut self.schedules[key]);
            schedule.due = schedule.epoch + actor.next_thought();
            if !schedule.moving && actor.is_moving() {
                schedule.moving = true;
                self.scratch.movers.push(key);
            }
            if actor.has_events() {
                output.announcers.push(key);
            }
        }
    }
}

fn agent_body(setup: &Setup) -> Option<ObjectId> {
    setup.body.filter(|_| setup.parts.has(Part::Agent))
}

impl Schedule {
    /// Brings an actor's clock up to the simulation's.
    fn wind(&self, actor: &mut Actor, now: f64) {
        if !self.paused {
            actor.now = now - self.epoch;
        }
    }

    /// Gets an actor ready for a change, and has it think about that change soon.
    fn stir(&mut self, actor: &mut Actor, now: f64) {
        self.wind(actor, now);
        self.due = now;
    }
}
