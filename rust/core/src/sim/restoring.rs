//! Puts saved agents back into a simulation, and leaves the other agents as they are.

use std::collections::{HashMap, HashSet};

use super::Simulation;
use super::loading::PathState;
use crate::agent::saving::{LoadMismatch, LoadedAgent};
use crate::agent::{Agent, Component};
use crate::assets::stock_config;
use crate::base::{AgentKey, ObjectId};
use crate::coordination::Coordination;
use crate::nav::Solid;
use crate::nav::avoidance::Neighbour;
use crate::perception::{Crime, TargetMotion};
use crate::save::{Persist, Reader, schema};
use crate::world::{CrowdRole, Injuries, Noises, Schedule};

/// A clock beyond this has lost the precision of a tick.
const MAX_TIME: f64 = 1e12;

/// A saved world in the simulation's own types. It is read whole before anything changes.
struct LoadedWorld<'a> {
    agents: Vec<(LoadedAgent<'a>, Schedule, Neighbour)>,
    targets: Vec<(ObjectId, TargetMotion)>,
    noises: Noises,
    injuries: Injuries,
    crimes: Vec<Crime>,
    coordination: Coordination,
    paths: PathState,
    solids: Vec<Solid>,
}

impl<'a> LoadedWorld<'a> {
    fn new(saved: &'a schema::World, reader: &Reader) -> Option<Self> {
        let placeholder = stock_config();
        let agent = |record: &'a schema::Agent| {
            let agent = LoadedAgent::new(record, placeholder.clone(), reader)?;
            Some((agent, Schedule::load(&record.schedule, reader)?, Neighbour::load(&record.crowd_body, reader)?))
        };
        Some(Self {
            agents: saved.agents.iter().map(agent).collect::<Option<_>>()?,
            targets: Persist::load(&saved.targets, reader)?,
            noises: Noises::load(saved, reader)?,
            injuries: Persist::load(&saved.injuries, reader)?,
            crimes: Persist::load(&saved.crimes, reader)?,
            coordination: Coordination::load(saved, reader)?,
            solids: Persist::load(&saved.solids, reader)?,
            paths: PathState { searches: Persist::load(&saved.path_searches, reader)?, tick_length: saved.tick_length },
        })
    }
}

/// Whether a saved world's parts agree with each other, so that [`Simulation::restore`] will take it.
pub fn check_world(saved: &schema::World, reader: &Reader) -> bool {
    let times = saved.agents.iter().flat_map(|agent| [agent.brain.now, agent.schedule.epoch]);
    times.chain([saved.now]).all(|time| time.abs() < MAX_TIME)
        && saved.tick < 1 << 60
        && LoadedWorld::new(saved, reader).is_some()
}

/// Whether an agent has more than health, and so would notice a load that is not its own.
pub(super) fn has_behaviour(agent: &Agent) -> bool {
    let behaving = [
        Component::Perception,
        Component::Alert,
        Component::Memory,
        Component::StateMachine,
        Component::Blackboard,
        Component::TreeRunner,
    ];
    behaving.into_iter().any(|component| agent.config().components.runs(component))
}

/// See [`Simulation::restore`].
pub(super) fn restore(
    simulation: &mut Simulation,
    saved: &schema::World,
    reader: &mut Reader,
    keys: &[Option<AgentKey>],
    is_in_branch: &dyn Fn(ObjectId) -> bool,
) -> HashMap<AgentKey, LoadMismatch> {
    let restored: HashSet<_> = keys.iter().flatten().copied().collect();
    let others = simulation.agents.iter().filter(|(key, agent)| !restored.contains(key) && has_behaviour(agent));
    let is_whole = others.clone().next().is_none();
    let outsiders = others.filter(|(_, agent)| !agent.config().body.is_some_and(is_in_branch));
    let outsiders: Vec<_> = outsiders.map(|(key, _)| key).collect();
    reader.agents = saved.agents.iter().zip(keys).filter_map(|(agent, key)| Some((agent.id, (*key)?))).collect();
    reader.time_offset = if is_whole { 0.0 } else { simulation.now - saved.now };
    reader.search_offset = if is_whole { 0 } else { simulation.coordination.searches.last_id() };
    let Some(mut loaded) = LoadedWorld::new(saved, reader) else { return HashMap::new() };

    if is_whole {
        set_clock(simulation, saved);
        simulation.injuries = loaded.injuries;
        simulation.crimes = loaded.crimes;
        simulation.loading.keep_path_state(loaded.paths);
        simulation.nav.obstacles.forget(|_| true);
    } else {
        loaded.coordination.reservations.drop_tokens();
    }
    for solid in loaded.solids {
        simulation.nav.obstacles.remember(solid);
    }
    let Simulation {
        now, nav, agents, crowd, targets, noises, evidence, objects, coordination, loading, phases, ..
    } = simulation;
    let stays = |key| !restored.contains(&key) && agents.contains(key);
    noises.retain_agents(stays);
    coordination.retain_agents(stays);

    let mut mismatches = HashMap::new();
    for (((loaded, saved_schedule, body), record), key) in loaded.agents.into_iter().zip(&saved.agents).zip(keys) {
        let Some(key) = *key else { continue };
        let (agent, schedule) = agents.entry(key);
        let mismatch = crate::agent::saving::restore(agent, loaded, |id| objects.get(id).map(|entry| &entry.object));
        schedule.restore(saved_schedule, agent, !is_whole, *now);
        if mismatch.is_some() || !is_whole {
            schedule.wake(agent, *now);
        }
        schedule.hold();
        loading.await_level(key, record.navigation.clone(), nav);
        evidence.update_body(agent, *now);
        crowd.place(key, body);
        crowd.set_role(key, CrowdRole::of(agent));
        phases.standing.note(key, agent);
        mismatches.extend(mismatch.map(|mismatch| (key, mismatch)));
    }

    phases.standing.is_stale = true;
    for (_, target) in targets.iter_mut() {
        target.forget_status();
    }

    // What lies outside the branch belongs to the agents there, if there are any.
    let covers = |object| outsiders.is_empty() || is_in_branch(object);
    for (body, motion) in loaded.targets.into_iter().filter(|&(body, _)| covers(body)) {
        targets.restore_motion(body, motion);
    }
    evidence.restore(saved, covers, reader);
    objects.restore(saved, covers, reader);
    loaded.noises.retain_agents(|key| restored.contains(&key));
    noises.merge(loaded.noises, outsiders.is_empty());
    coordination.merge(loaded.coordination, &restored, &outsiders, objects, agents, *now);
    coordination.queries.restore(saved, &restored, agents, reader);
    mismatches
}

fn set_clock(simulation: &mut Simulation, saved: &schema::World) {
    let jump = saved.now - simulation.now;
    simulation.now = saved.now;
    simulation.tick_number = saved.tick;
    simulation.targets.restore_clock(saved);
    simulation.agents.for_each_mut(|_, schedule| schedule.postpone(jump));
    simulation.evidence.postpone(jump);
}
