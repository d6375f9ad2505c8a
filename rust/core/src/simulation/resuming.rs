//! Holds loaded actors until their level is ready. A game may load before its navigation mesh has arrived.

use std::collections::BTreeMap;

use glam::Vec3;

use super::relocation::way_out;
use super::restoring::has_behaviour;
use super::{ActorKey, Simulation, Surroundings};
use crate::actor::{Actor, Setup};
use crate::movement::{Map, Terrain};
use crate::navmesh::FanMemo;
use crate::save::schema::Navigation;

/// Some colliders block no ray until their second tick.
const SETTLING_TICKS: u32 = 3;
/// How long a level that differs from the save's is given to be put right.
const PATIENCE: u32 = 12;
/// The longest wait for a navigation mesh that is on its way.
const MAX_WAIT: u32 = 600;

/// The path searches that actors share, and the length of the tick that bodies are coasting on.
type PathState = ([FanMemo; 2], Option<f32>);

#[derive(Clone, Debug, Default)]
pub(super) struct Loading {
    waiting: BTreeMap<ActorKey, Waiting>,
    /// Only if the whole world was loaded.
    pub path_state: Option<PathState>,
}

#[derive(Clone, Debug)]
struct Waiting {
    saved: Navigation,
    ticks: u32,
    /// The revision of the map when it began to wait.
    first_revision: u32,
}

/// What [`Simulation::resume`] leaves for the game to do.
#[derive(Debug, Default)]
pub struct Resumed {
    /// Whether every actor is waiting, so that the world should not be stepped.
    pub is_frozen: bool,
    /// The bodies that were saved where they can no longer stand, and how far to move each.
    pub moves: Vec<(ActorKey, Vec3)>,
}

fn mesh_fingerprint(terrain: &Terrain) -> u32 {
    terrain.mesh().map_or(0, |mesh| mesh.fingerprint())
}

impl Waiting {
    fn is_on_saved_ground(&self, actor: &Actor, terrain: &Terrain) -> bool {
        let has_mesh = !matches!(terrain.map, Map::Pending) && mesh_fingerprint(terrain) == self.saved.mesh;
        match actor.ways() {
            Some((network, _)) => !network.is_pending && network.serial == self.saved.graph,
            None => self.saved.graph == 0 && (has_mesh || !actor.setup().needs_navmesh()),
        }
    }

    /// While the world is frozen it costs nobody else to wait for the very ground that was saved.
    fn is_ready(&self, actor: &Actor, terrain: &Terrain, is_frozen: bool) -> bool {
        if self.is_on_saved_ground(actor, terrain) || self.ticks >= MAX_WAIT {
            return true;
        }
        let is_coming = match actor.ways() {
            Some((network, _)) => network.is_pending,
            None => terrain.is_outdated || matches!(terrain.map, Map::Pending),
        };
        // A streamed world always has a newer map on its way, so it is enough that the actor's own part is there.
        let is_walkable = |point| terrain.is_walkable(point, actor.setup().profile.navigation_layers);
        let has_floor = actor.setup().needs_navmesh()
            && terrain.mesh().is_some()
            && (is_walkable(actor.feet()) || actor.home().is_some_and(is_walkable));
        if is_frozen {
            self.ticks >= PATIENCE && (!is_coming || (has_floor && terrain.revision != self.first_revision))
        } else {
            (has_floor && self.ticks >= SETTLING_TICKS) || (!is_coming && self.ticks >= PATIENCE)
        }
    }
}

impl Simulation {
    pub(super) fn await_level(&mut self, key: ActorKey, saved: Navigation) {
        let schedule = &mut self.schedules[key];
        schedule.paused_after_load = Some(std::mem::replace(&mut schedule.paused, true));
        self.loading.waiting.insert(key, Waiting { saved, ticks: 0, first_revision: self.terrain.revision });
    }

    /// What an actor's paths were planned on.
    pub(super) fn navigation_of(&self, key: ActorKey) -> Navigation {
        let actor = &self.actors[key];
        self.loading.waiting.get(&key).map(|waiting| waiting.saved.clone()).unwrap_or_else(|| Navigation {
            mesh: mesh_fingerprint(&self.terrain),
            revision: self.terrain.revision,
            graph: actor.ways().map_or(0, |(network, _)| network.serial),
            is_off_mesh: !self.terrain.is_walkable(actor.feet(), actor.setup().profile.navigation_layers),
        })
    }

    pub(super) fn path_state(&self) -> PathState {
        self.loading.path_state.clone().unwrap_or_else(|| {
            let scratches = [&self.scratch.pathfinder.scratch, &self.scratch.jobs.scratch];
            let conditions = self.last_conditions.filter(|&(revision, _)| revision == self.terrain.revision);
            (scratches.map(|scratch| scratch.memo(self.terrain.mesh())), conditions.map(|(_, delta)| delta))
        })
    }

    /// A level that is loading sets its actors up several times, which need not disturb one that is waiting for it.
    /// Gives the set-up back if it must.
    pub fn configure_quietly(&mut self, key: ActorKey, setup: Setup, paused: bool) -> Option<Setup> {
        let is_quiet = self.schedules[key].paused_after_load == Some(paused);
        if is_quiet { self.actors[key].swap_setup(setup) } else { Some(setup) }
    }

    /// Lets loaded actors go on once their level is ready. Call it before each step of `delta` seconds.
    /// `has_colliders` is false in the first ticks of a new world.
    pub fn resume(
        &mut self,
        delta: f64,
        terrain: &Terrain,
        has_colliders: bool,
        world: &mut dyn Surroundings,
    ) -> Resumed {
        let mut waiting = std::mem::take(&mut self.loading.waiting);
        if waiting.is_empty() {
            return Resumed::default();
        }
        waiting.retain(|&key, _| self.actors.contains_key(key));
        waiting.values_mut().for_each(|entry| entry.ticks += 1);
        let is_everyone = self.actors.iter().all(|(key, actor)| waiting.contains_key(&key) || !has_behaviour(actor));
        let is_ready = |(key, entry): &(ActorKey, Waiting)| {
            has_colliders && entry.is_ready(&self.actors[*key], terrain, is_everyone)
        };
        let (ready, held): (BTreeMap<_, _>, BTreeMap<_, _>) = waiting.into_iter().partition(is_ready);
        if is_everyone && !held.is_empty() {
            // They start together, as they would have gone on together.
            self.loading.waiting = held.into_iter().chain(ready).collect();
            return Resumed { is_frozen: true, ..Resumed::default() };
        }
        for &key in held.keys() {
            self.schedules[key].postpone(delta);
        }
        self.loading.waiting = held;
        self.terrain = terrain.clone();
        if let Some((fans, tick_length)) = self.loading.path_state.take().filter(|_| is_everyone) {
            self.last_conditions = tick_length.map(|length| (terrain.revision, length));
            if let Some(mesh) =
                terrain.mesh().filter(|mesh| ready.values().all(|it| it.saved.mesh == mesh.fingerprint()))
            {
                self.scratch.pathfinder.scratch.recall(mesh, &fans[0]);
                self.scratch.jobs.scratch.recall(mesh, &fans[1]);
            }
        }
        let moves = ready.iter().filter_map(|(&key, entry)| Some((key, self.release(key, entry, terrain, world)?)));
        Resumed { is_frozen: false, moves: moves.collect() }
    }

    /// Returns how far its body must be moved, if at all.
    fn release(
        &mut self,
        key: ActorKey,
        entry: &Waiting,
        terrain: &Terrain,
        world: &mut dyn Surroundings,
    ) -> Option<Vec3> {
        let (actor, schedule) = (&mut self.actors[key], &mut self.schedules[key]);
        schedule.paused = schedule.paused_after_load.take().unwrap_or(schedule.paused);
        let is_same = entry.is_on_saved_ground(actor, terrain);
        let offset = way_out(key, actor, terrain, is_same, entry.saved.is_off_mesh, world);
        // On other ground it plans its paths again, as it does whenever the map changes.
        actor.mover.renumber(Some(entry.saved.revision).filter(|_| is_same), terrain);
        if let Some(offset) = offset {
            actor.displace(offset);
        }
        if !is_same || offset.is_some() {
            schedule.stir(actor, self.now);
        }
        offset
    }
}
