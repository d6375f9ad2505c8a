//! The actors and targets of one world, which are stepped in a batch.

mod clues;
mod fights;
mod hearing;
mod moving;
mod queries;
mod relocation;
mod restoring;
mod resuming;
mod saving;
mod schedule;
mod searches;
mod sensing;
mod squads;
mod step;
mod teamwork;

use std::collections::{HashMap, HashSet, VecDeque};

use glam::Vec3;
pub use restoring::check_world;
pub use resuming::Resumed;
use schedule::{Crowd, Schedule};
use slotmap::{SecondaryMap, SlotMap};

use crate::actor::{Actor, Seeking, Setup};
use crate::avoidance::Neighbour;
use crate::blackboard::Key;
use crate::event::{Event, Part};
use crate::evidence::{Evidence, EvidenceKind};
use crate::grid::Grid;
use crate::movement::{Motion, Pathfinder, Terrain};
use crate::navmesh::{self, Corner};
use crate::perception::{Noise, Sighting, Target};
use crate::query::Stage;
use crate::rules::Rules;
use crate::search::Search;
pub use crate::surroundings::{ActorKey, Pass, Surroundings, TargetKey};
use crate::volume::Volumes;
use crate::{Name, ObjectId};

/// Ticks before a new actor looks: some walls block no ray until their second tick.
const SETTLING_TICKS: u8 = 2;

/// The most work that one tick does. They are counts, so that results never depend on a clock.
#[derive(Clone, Copy, Debug)]
pub struct Budgets {
    /// Sight rays. A look that has begun is finished.
    pub rays: u32,
    /// Paths. A long search counts as several, and a path from the engine as many.
    pub paths: u32,
    /// Work on queries, in places put on the mesh. A ray counts as three, and a path as more.
    pub samples: u32,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { rays: 2048, paths: 128, samples: 1024 }
    }
}

/// What a tick leaves for the game to do, with no lock held.
#[derive(Debug, Default)]
pub struct Output {
    /// The bodies to move.
    pub motions: Vec<(ActorKey, Motion)>,
    /// The bodies that walk straight on, and how far. Their poses have not been asked for.
    pub coasts: Vec<(ActorKey, Vec3)>,
    /// The bodies that want no motion, but still fall, ride their floors and can be pushed.
    pub standing: Vec<ActorKey>,
    /// The actors that have events to announce. One may be listed twice.
    pub announcers: Vec<ActorKey>,
    /// The targets whose light has been measured, and that light.
    pub lit: Vec<(TargetKey, f32)>,
    /// The noises that were made, while journals are kept.
    pub noises: Vec<Noise>,
    /// How many rays the tick cast.
    pub rays: u32,
    /// How many paths it found.
    pub paths: u32,
}

/// Lists that a tick fills and empties, kept so that a steady tick allocates nothing.
#[derive(Debug, Default)]
struct Scratch {
    thinkers: Vec<ActorKey>,
    queue: Vec<(f32, ActorKey)>,
    nearby: Vec<(f32, TargetKey)>,
    sightings: Vec<(ObjectId, Sighting)>,
    movers: Vec<ActorKey>,
    neighbours: Vec<(f32, ActorKey, Neighbour)>,
    pathfinder: Pathfinder,
    jobs: queries::Jobs,
    mesh: navmesh::Scratch,
    corners: Vec<Corner>,
    target_grid: Grid<TargetKey>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The actors and targets of one world.
#[derive(Clone, Debug, Default)]
pub struct Simulation {
    /// Limits on each tick.
    pub budgets: Budgets,
    now: f64,
    tick: u64,
    /// Boxed, so that an actor is never copied, as it comes and goes or as the map grows.
    actors: SlotMap<ActorKey, Box<Actor>>,
    schedules: SecondaryMap<ActorKey, Schedule>,
    crowd: Crowd,
    seeds: SecondaryMap<ActorKey, u64>,
    targets: SlotMap<TargetKey, Target>,
    target_keys: HashMap<ObjectId, TargetKey>,
    /// By the body that each possesses.
    agents: HashMap<ObjectId, ActorKey>,
    /// The value of each shared key, by squad.
    squads: HashMap<(Option<Name>, Key), squads::SharedValue>,
    /// The attack tokens of each target.
    tokens: HashMap<ObjectId, fights::Turns>,
    /// The places that actors have claimed, and may still.
    claims: Vec<(ActorKey, Vec3)>,
    /// The bodies whose health has run out.
    dead: HashSet<ObjectId>,
    noises: Vec<Noise>,
    listeners: VecDeque<hearing::Listener>,
    /// Smoke, leaves and places with their own light.
    pub volumes: Volumes,
    /// Whether any target is lit by the scene, so that darkness also hides bodies and slows a search.
    uses_scene_light: bool,
    clues: Vec<clues::Clue>,
    searches: Vec<Search>,
    last_search: u32,
    /// Those who wait to be put in a search, and when each next asks.
    applicants: Vec<(ActorKey, f64)>,
    /// Those who have gone to check on a noise, and may still be doing so.
    checkers: Vec<ActorKey>,
    remarks: Vec<teamwork::Remark>,
    /// The longest sight range that any actor has had.
    longest_sight: f32,
    /// The highest hearing sensitivity that any actor has had.
    keenest_hearing: f32,
    no_dozing_until: f64,
    /// The revision of the map and the length of the tick that bodies are coasting on.
    last_conditions: Option<(u32, f32)>,
    /// As at the last step, for a save.
    terrain: Terrain,
    loading: resuming::Loading,
    keeps_journals: bool,
    scratch: Scratch,
}

impl Simulation {
    /// Adds an actor. If it has never been simulated, `seed` starts its random stream.
    pub fn add_actor(&mut self, actor: impl Into<Box<Actor>>, seed: u64) -> ActorKey {
        let mut actor = actor.into();
        actor.mover.drop_paths();
        actor.keep_journal(self.keeps_journals);
        actor
            .inquiries
            .iter_mut()
            .filter(|it| !matches!(it.stage, Stage::Done(_)))
            .for_each(|it| it.stage = Stage::New);
        if !matches!(actor.seeking(), Seeking::No) {
            actor.join_search(None);
        }
        let squad = actor.blackboard.squad.clone();
        actor.blackboard.set_squad(squad);
        let schedule =
            Schedule { due: self.now, epoch: self.now - actor.now, blind_ticks: SETTLING_TICKS, ..Schedule::default() };
        let key = self.actors.insert(actor);
        self.schedules.insert(key, Schedule { phase: key.number(), ..schedule });
        self.seeds.insert(key, seed);
        key
    }

    /// Takes an actor out, with all its state. Its key must not be used again.
    pub fn remove_actor(&mut self, key: ActorKey) -> Box<Actor> {
        let setup = self.actor(key).setup();
        if let Some(body) = setup.body.filter(|_| setup.is_dead) {
            self.set_evidence(body, None);
        }
        self.forget_body_of(key);
        self.schedules.remove(key);
        self.seeds.remove(key);
        self.crowd.remove(key);
        self.claims.retain(|&(claimant, _)| claimant != key);
        let actor = self.actors.remove(key).unwrap_or_default();
        self.forget_keys_if_empty();
        actor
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
        actor.end_doze();
        let result = change(actor);
        self.share_keys(key);
        result
    }

    /// The oldest of an actor's events that has not been announced.
    pub fn next_event(&mut self, key: ActorKey) -> Option<Event> {
        self.actors[key].next_event()
    }

    /// Applies what the game has set up for an actor, and stops or starts its clock.
    pub fn configure(&mut self, key: ActorKey, setup: Setup, paused: bool) {
        let (own_time, was_dead) = (self.actor(key).now, self.actors[key].setup().is_dead);
        self.forget_body_of(key);
        if let Some(body) = setup.body.filter(|_| setup.parts.has(Part::Agent)) {
            self.agents.insert(body, key);
        }
        self.dead.extend(setup.body.filter(|_| setup.is_dead));
        if let Some(body) = setup.body.filter(|_| setup.parts.has(Part::Agent) && (setup.is_dead || was_dead)) {
            let (position, side) = (self.actors[key].pose.position, Some(setup.profile.faction.clone()));
            self.set_evidence(
                body,
                setup.is_dead.then_some(Evidence { kind: EvidenceKind::Body, position, holder: body, side }),
            );
        }
        self.longest_sight = self.longest_sight.max(setup.profile.sight_range);
        self.keenest_hearing = self.keenest_hearing.max(setup.profile.hearing_sensitivity);
        let schedule = &mut self.schedules[key];
        if std::mem::replace(schedule.paused_after_load.as_mut().unwrap_or(&mut schedule.paused), paused) && !paused {
            schedule.epoch = self.now - own_time;
        }
        self.edit(key, |actor| actor.configure(setup));
    }

    fn forget_body_of(&mut self, key: ActorKey) {
        let setup = self.actors[key].setup();
        setup.body.filter(|_| setup.is_dead).map(|body| self.dead.remove(&body));
        if let Some(body) = self.actors[key].setup().body.filter(|body| self.agents.get(body) == Some(&key)) {
            self.agents.remove(&body);
        }
    }

    /// Has every actor keep a journal, or stop.
    pub fn keep_journals(&mut self, keeps: bool) {
        if std::mem::replace(&mut self.keeps_journals, keeps) != keeps {
            self.actors.values_mut().for_each(|actor| actor.keep_journal(keeps));
        }
    }

    /// Adds a target.
    pub fn add_target(&mut self, target: Target) -> TargetKey {
        let id = target.id;
        let key = self.targets.insert(target);
        self.target_keys.insert(id, key);
        self.end_dozing();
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
        self.forget_keys_if_empty();
    }

    /// The target that a body is.
    pub fn target(&self, body: ObjectId) -> Option<&Target> {
        self.targets.get(*self.target_keys.get(&body)?)
    }

    /// The faction of a body that is a target or an agent.
    pub fn faction_of(&self, body: ObjectId) -> Option<&Name> {
        let of_agent = || Some(&self.actors[*self.agents.get(&body)?].setup().profile.faction);
        self.target(body).map(|target| &target.faction).or_else(of_agent)
    }

    /// Why an actor does or does not see a body.
    pub fn explain(&self, key: ActorKey, body: ObjectId, rules: &Rules) -> Sighting {
        self.actors.get(key).map(|actor| actor.explain(self.target(body), rules, &self.volumes)).unwrap_or_default()
    }

    /// Each body that is aware of a target, with its meter for that target.
    pub fn observers(&self, target: ObjectId) -> impl Iterator<Item = (ObjectId, f32)> {
        let observer =
            move |actor: &Actor| actor.setup().body.zip(Some(actor.alert.awareness_of(target)).filter(|&it| it > 0.0));
        self.actors.values().map(Box::as_ref).filter_map(observer)
    }

    /// The map of the search that an actor is in: each place, and the chance that the target is there.
    pub fn search_map(&self, key: ActorKey) -> impl Iterator<Item = (Vec3, f32)> {
        let search = self.searches.iter().find(|search| self.actors[key].search_id() == Some(search.id));
        search.into_iter().flat_map(|Search { map, .. }| {
            map.cells.iter().enumerate().map(|(index, cell)| (cell.position, map.chance(index)))
        })
    }

    /// Makes a noise, which is heard in the next tick.
    pub fn report_noise(&mut self, noise: Noise) {
        self.noises.push(noise);
    }

    /// Whether no actor's clock runs.
    pub fn is_everyone_paused(&self) -> bool {
        self.schedules.values().all(|schedule| schedule.paused)
    }

    /// Whether there is nobody in it.
    pub fn is_empty(&self) -> bool {
        self.actors.is_empty() && self.targets.is_empty()
    }
}
