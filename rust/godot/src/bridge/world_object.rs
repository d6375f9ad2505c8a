//! Copies world objects, such as volumes and evidence, into a simulation.

use wary_core::base::ObjectId;
use wary_core::nav::passages::Passage;
use wary_core::perception::{Evidence, Volume, Zone};
use wary_core::sim::Simulation;

use super::smart_objects::SmartObjectData;

/// What one world-object node contributes to its world. The default contributes nothing.
#[derive(Default)]
pub struct WorldObjectData {
    pub volume: Option<Volume>,
    pub zone: Option<Zone>,
    pub evidence: Option<Evidence>,
    pub passage: Option<Passage>,
    pub smart_object: Option<SmartObjectData>,
    /// Whether evidence that has already been noticed may be noticed again.
    pub was_reset: bool,
}

impl WorldObjectData {
    /// Replaces whatever the simulation holds for this object.
    pub(super) fn apply(self, id: ObjectId, simulation: &mut Simulation) {
        // A door is its own evidence.
        if self.passage.is_some() || simulation.navigation().passages().get(id).is_some() {
            return simulation.set_passage(id, self.passage);
        }
        simulation.set_object(id, self.smart_object.map(|data| (data.object, data.state)));
        simulation.set_volume(id, self.volume);
        simulation.set_zone(id, self.zone);
        if self.was_reset {
            simulation.set_evidence(id, None);
        }
        simulation.set_evidence(id, self.evidence);
    }
}
