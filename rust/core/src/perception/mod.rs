//! The senses: the only code that reads where a target really is.

mod sight;
mod stimulus;
mod target;

use serde::{Deserialize, Serialize};
pub(crate) use sight::View;
pub use sight::{Eye, Reason, Sighting};
pub use stimulus::{Noise, Sense, Stimulus};
pub use target::{LightMode, MOST_SAMPLE_POINTS, Presence, Target};

use crate::ObjectId;
use crate::profile::Profile;

/// One actor's own switch for each [`Sense`], by its number.
pub type Switches = [bool; 5];

/// An actor's eyes and ears.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Perception {
    /// A sense works only if it is on both here and in the profile.
    pub switches: Switches,
    pub(crate) eye: Eye,
    /// The targets that the last look cast rays at.
    pub(crate) sightings: Vec<(ObjectId, Sighting)>,
    pub(crate) looked_at: f64,
    pub(crate) next_look: f64,
    /// Stimuli on their way, and when each arrives.
    pub(crate) inbox: Vec<(f64, Stimulus)>,
}

impl Default for Perception {
    fn default() -> Self {
        Self {
            switches: [true; 5],
            eye: Eye::default(),
            sightings: Vec::new(),
            looked_at: 0.0,
            next_look: 0.0,
            inbox: Vec::new(),
        }
    }
}

impl Perception {
    /// Whether the last look saw a target.
    pub fn sees(&self, target: ObjectId) -> bool {
        self.sighting(target).is_some_and(|sighting| sighting.reason == Reason::Visible)
    }

    pub(crate) fn sighting(&self, target: ObjectId) -> Option<&Sighting> {
        self.sightings.iter().find(|(id, _)| *id == target).map(|(_, sighting)| sighting)
    }

    pub(crate) fn is_on(&self, sense: Sense, profile: &Profile) -> bool {
        self.switches[sense as usize]
            && match sense {
                Sense::Sight => profile.sight_enabled,
                Sense::Hearing => profile.hearing_enabled,
                Sense::Damage => profile.damage_enabled,
                Sense::Touch => profile.touch_enabled,
                Sense::Team => profile.team_enabled,
            }
    }
}
