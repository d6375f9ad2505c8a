//! Takes some agents out of a simulation as data, with all that they share.

use super::loading::PathState;
use super::{Simulation, loading};
use crate::base::AgentKey;
use crate::save::{Persist, Writer, schema};

pub(super) fn save(simulation: &Simulation, keys: &[AgentKey], writer: &mut Writer) -> schema::World {
    let Simulation { now, tick_number, agents, crowd, targets, noises, evidence, coordination, .. } = simulation;
    let has = |key: AgentKey| keys.binary_search(&key).is_ok();
    let PathState { searches, tick_length } = loading::path_state(simulation);
    let mut saved = schema::World {
        now: *now,
        tick: *tick_number,
        path_searches: searches.save(writer),
        tick_length,
        injuries: simulation.injuries.save(writer),
        crimes: simulation.crimes.save(writer),
        solids: simulation.nav.obstacles.solids().iter().map(|solid| solid.save(writer)).collect(),
        ..schema::World::default()
    };
    for &key in keys {
        saved.agents.push(schema::Agent {
            id: key.save(writer),
            schedule: agents.schedule(key).save(writer),
            crowd_body: crowd.body(key).save(writer),
            navigation: simulation.loading.navigation_of(key, &agents[key], &simulation.nav),
            ..crate::agent::saving::save(&agents[key], writer)
        });
    }
    targets.save_into(&mut saved, writer);
    noises.save_into(&mut saved, has, writer);
    evidence.save_into(&mut saved, writer);
    simulation.objects.save_into(&mut saved, writer);
    coordination.save_into(&mut saved, has, targets, writer);
    saved
}
