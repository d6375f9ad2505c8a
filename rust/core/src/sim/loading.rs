//! Holds loaded agents until their level is ready. A game may load before its navigation mesh has arrived.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Simulation;
use super::phases::navigation;
use super::relocation::way_out;
use super::restoring::has_behaviour;
use crate::agent::Agent;
use crate::base::AgentKey;
use crate::nav::mesh::SharedSearchState;
use crate::nav::{NavData, NavMap, Navigation};
use crate::save::schema;
use crate::world::Agents;
use crate::world_queries::WorldQueries;

/// Some colliders block no ray until their second tick.
const SETTLING_TICKS: u32 = 3;
/// How long a level that differs from the save's is given to be put right.
const PATIENCE: u32 = 12;
/// The longest wait for a navigation mesh that is on its way.
const MAX_WAIT: u32 = 600;

/// What paths and motions depend on beyond the agents themselves.
#[derive(Clone, Debug)]
pub(super) struct PathState {
    /// The path searches that agents share: for moves, and for queries.
    pub searches: [SharedSearchState; 2],
    /// The length of the tick that motions are being extrapolated with.
    pub tick_length: Option<f32>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Loading {
    waiting: BTreeMap<AgentKey, Waiting>,
    /// Only if the whole world was loaded.
    path_state: Option<PathState>,
}

#[derive(Clone, Debug)]
struct Waiting {
    saved: schema::Navigation,
    ticks: u32,
    /// The revision of the map when it began to wait.
    first_revision: u32,
}

/// What [`Simulation::resume`] leaves for the game to do.
#[derive(Debug, Default)]
pub struct Resumed {
    /// Whether every agent is waiting, so that the world should not be stepped.
    pub is_frozen: bool,
    /// The bodies that were saved where they can no longer stand, and how far to move each.
    pub moves: Vec<(AgentKey, Vec3)>,
}

impl Waiting {
    fn is_on_saved_ground(&self, agent: &Agent, nav: &Navigation) -> bool {
        let has_mesh = !matches!(nav.map(), NavMap::Pending) && nav.fingerprint() == self.saved.mesh;
        match agent.config().graph_and_abilities() {
            Some((graph, _)) => !graph.is_pending && graph.serial == self.saved.graph,
            None => self.saved.graph == 0 && (has_mesh || !agent.config().needs_navmesh()),
        }
    }

    /// While the world is frozen it costs nobody else to wait for the exact ground that was saved.
    fn is_ready(&self, agent: &Agent, nav: &Navigation, is_frozen: bool) -> bool {
        if self.is_on_saved_ground(agent, nav) || self.ticks >= MAX_WAIT {
            return true;
        }
        let is_coming = match agent.config().graph_and_abilities() {
            Some((graph, _)) => graph.is_pending,
            None => nav.source().is_outdated || matches!(nav.map(), NavMap::Pending),
        };
        // A streamed world always has a newer map on its way, so it is enough that the agent's own part is there.
        let is_walkable = |point| nav.source().is_walkable(point, agent.config().profile.navigation_layers);
        let has_floor = agent.config().needs_navmesh()
            && nav.uncut_mesh().is_some()
            && (is_walkable(agent.feet()) || agent.post().home().is_some_and(is_walkable));
        if is_frozen {
            self.ticks >= PATIENCE && (!is_coming || (has_floor && nav.revision() != self.first_revision))
        } else {
            (has_floor && self.ticks >= SETTLING_TICKS) || (!is_coming && self.ticks >= PATIENCE)
        }
    }
}

impl Loading {
    pub fn await_level(&mut self, key: AgentKey, saved: schema::Navigation, nav: &Navigation) {
        self.waiting.insert(key, Waiting { saved, ticks: 0, first_revision: nav.revision() });
    }

    pub fn keep_path_state(&mut self, state: PathState) {
        self.path_state = Some(state);
    }

    /// What an agent's paths were planned on.
    pub fn navigation_of(&self, key: AgentKey, agent: &Agent, nav: &Navigation) -> schema::Navigation {
        self.waiting.get(&key).map(|waiting| waiting.saved.clone()).unwrap_or_else(|| schema::Navigation {
            mesh: nav.fingerprint(),
            revision: nav.revision(),
            toggles: nav.revision().wrapping_sub(nav.mesh_revision()),
            graph: agent.config().graph.as_ref().map_or(0, |graph| graph.serial),
            is_off_mesh: !nav.source().is_walkable(agent.feet(), agent.profile().navigation_layers),
        })
    }
}

/// The state to save, which is the loaded one until the level is ready.
pub(super) fn path_state(Simulation { nav, coordination, phases, loading, .. }: &Simulation) -> PathState {
    loading.path_state.clone().unwrap_or_else(|| PathState {
        searches: [phases.movement.path_scratch(), coordination.queries.path_scratch()]
            .map(|it| it.shared_search_state(nav.first_mesh())),
        tick_length: phases.movement.tick_length(nav),
    })
}

/// See [`Simulation::resume`].
pub(super) fn resume(
    simulation: &mut Simulation,
    delta: f64,
    source: &NavData,
    has_colliders: bool,
    world: &mut dyn WorldQueries,
) -> Resumed {
    let Simulation { now, nav, agents, crowd, targets, coordination, phases, loading, .. } = simulation;
    let mut waiting = std::mem::take(&mut loading.waiting);
    if waiting.is_empty() {
        return Resumed::default();
    }
    navigation::update(nav, source, agents, crowd, targets, *now);
    let nav = &*nav;
    waiting.retain(|&key, entry| {
        entry.ticks += 1;
        agents.contains(key)
    });
    let is_everyone = agents.iter().all(|(key, agent)| waiting.contains_key(&key) || !has_behaviour(agent));
    let is_ready =
        |(key, entry): &(AgentKey, Waiting)| has_colliders && entry.is_ready(&agents[*key], nav, is_everyone);
    let (ready, held): (BTreeMap<_, _>, BTreeMap<_, _>) = waiting.into_iter().partition(is_ready);
    if is_everyone && !held.is_empty() {
        // They start together, as they would have gone on together.
        loading.waiting = held.into_iter().chain(ready).collect();
        return Resumed { is_frozen: true, ..Resumed::default() };
    }
    for &key in held.keys() {
        agents.schedule_mut(key).postpone(delta);
    }
    loading.waiting = held;
    if let Some(PathState { searches, tick_length }) = loading.path_state.take().filter(|_| is_everyone) {
        phases.movement.set_tick_length(tick_length, nav);
        if let Some(mesh) = nav.first_mesh().filter(|_| ready.values().all(|it| it.saved.mesh == nav.fingerprint())) {
            phases.movement.path_scratch_mut().restore_shared_search(mesh, &searches[0]);
            coordination.queries.path_scratch_mut().restore_shared_search(mesh, &searches[1]);
        }
    }
    let moves = ready.iter().filter_map(|(&key, entry)| Some((key, release(key, entry, agents, nav, world, *now)?)));
    Resumed { is_frozen: false, moves: moves.collect() }
}

/// Lets an agent go on. Returns how far its body must be moved, if at all.
fn release(
    key: AgentKey,
    entry: &Waiting,
    agents: &mut Agents,
    nav: &Navigation,
    world: &mut dyn WorldQueries,
    now: f64,
) -> Option<Vec3> {
    let (agent, schedule) = agents.entry(key);
    schedule.release();
    let is_same = entry.is_on_saved_ground(agent, nav);
    let offset = way_out(key, agent, nav.source(), is_same, entry.saved.is_off_mesh, world);
    // On other ground it plans its paths again, as it does whenever the map changes.
    let schema::Navigation { revision, toggles, .. } = entry.saved;
    agent.locomotion_mut().renumber(is_same.then_some([revision, revision.wrapping_sub(toggles)]), nav);
    if let Some(offset) = offset {
        agent.displace(offset);
    }
    if !is_same || offset.is_some() {
        schedule.wake(agent, now);
    }
    offset
}
