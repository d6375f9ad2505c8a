//! Copies world objects, such as volumes and evidence, into a simulation.

use wary_core::ObjectId;
use wary_core::evidence::Evidence;
use wary_core::simulation::Simulation;
use wary_core::volume::Volume;

/// What one world-object node contributes to its world. The default contributes nothing.
#[derive(Default)]
pub struct WorldObjectData {
    pub volume: Option<Volume>,
    pub evidence: Option<Evidence>,
    /// Whether evidence that has already been noticed may be noticed again.
    pub was_reset: bool,
}

impl WorldObjectData {
    /// Replaces whatever the simulation holds for this object.
    pub(super) fn apply(self, id: ObjectId, simulation: &mut Simulation) {
        simulation.volumes.set(id, self.volume);
        if self.was_reset {
            simulation.set_evidence(id, None);
        }
        simulation.set_evidence(id, self.evidence);
    }
}
