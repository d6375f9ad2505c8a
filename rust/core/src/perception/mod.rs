//! The senses: the only code that reads where a target really is.

mod sight;
mod stimulus;
mod target;

use glam::Vec3;
pub(crate) use sight::View;
pub use sight::{Eye, Reason, Sighting};
pub use stimulus::{Noise, Sense, Stimulus};
pub(crate) use target::{DEFAULT_FACTION, Stride};
pub use target::{LightMode, MOST_SAMPLE_POINTS, Presence, Target};

use crate::ObjectId;
use crate::profile::Profile;

/// One actor's own switch for each [`Sense`], by its number.
pub type Switches = [bool; 5];

/// An actor's eyes and ears.
#[derive(Clone, Debug)]
pub struct Perception {
    /// A sense works only if it is on both here and in the profile.
    pub switches: Switches,
    pub(crate) eye: Eye,
    /// The targets that the last look cast rays at.
    pub(crate) sightings: Vec<(ObjectId, Sighting)>,
    pub(crate) looked_at: f64,
    pub(crate) next_look: f64,
    /// Whether `next_look` has been put off because nobody is near.
    is_dozing: bool,
    /// Where the eye was at the last look.
    pub(crate) looked_from: Vec3,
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
            is_dozing: false,
            looked_from: Vec3::ZERO,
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

    /// Skips the looks that would come within `time`. The rest keep their place in the stagger.
    pub(crate) fn doze(&mut self, time: f32, profile: &Profile) {
        let skipped = (time / profile.look_interval).max(0.0) as u32;
        self.next_look += f64::from(skipped) * f64::from(profile.look_interval);
        self.is_dozing = skipped > 0;
    }

    /// Puts the skipped looks that are still to come back.
    pub(crate) fn end_doze(&mut self, profile: &Profile, now: f64) {
        if std::mem::take(&mut self.is_dozing) {
            let interval = f64::from(profile.look_interval);
            let to_come = (self.next_look - now.max(self.looked_at + interval / 2.0)) / interval;
            self.next_look -= to_come.floor().max(0.0) * interval;
        }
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

crate::save::persist! {
    Perception as Perception { eye, sightings, looked_at, next_look, is_dozing, looked_from, inbox }
        - unsaved { switches }
}
