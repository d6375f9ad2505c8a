//! An index from an engine's world to its simulation, for readers that have no agent to ask.

use std::sync::{Arc, Weak};

use godot::prelude::*;
use wary_core::sim::Simulation;

use super::agent_handle::SharedSimulation;
use crate::engine::{Dimension, WorldRef};
use crate::support::Guarded;

type Entry = (InstanceId, Dimension, Weak<Guarded<Simulation>>);

static SIMULATIONS: Guarded<Vec<Entry>> = Guarded::new(Vec::new());

pub(super) fn register(world: &WorldRef, simulation: &SharedSimulation) {
    let entry = (world.id(), world.dimension(), Arc::downgrade(simulation));
    SIMULATIONS.with(|all| {
        all.retain(|(id, _, simulation)| *id != entry.0 && simulation.strong_count() > 0);
        all.push(entry);
    });
}

/// The simulation of a `World3D` or a `World2D`, if any of Wary's nodes are in it.
pub fn simulation_of(world: InstanceId) -> Option<(SharedSimulation, Dimension)> {
    SIMULATIONS.with(|all| {
        let (_, dimension, simulation) = all.iter().find(|(id, ..)| *id == world)?;
        Some((simulation.upgrade()?, *dimension))
    })
}
