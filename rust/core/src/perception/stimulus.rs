//! What the senses hand to the rest of an agent.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::{Name, ObjectId};
use crate::config::NoiseKind;
use crate::save::numbered;

numbered! {
    /// A way of noticing.
    Sense {
        /// The eyes.
        Sight,
        /// The ears.
        Hearing,
        /// Being hurt.
        Damage,
        /// Being bumped into.
        Touch,
        /// Being told by an ally.
        Team,
    }
}

/// One thing noticed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stimulus {
    /// How it was noticed.
    pub sense: Sense,
    /// Whom it is about, if that is known.
    pub source: Option<ObjectId>,
    /// Where it seemed to be.
    pub position: Vec3,
    /// How it seemed to move.
    pub velocity: Vec3,
    /// What it adds to the meter; for damage, the amount.
    pub strength: f32,
    /// For hearing, the kind of noise.
    pub noise: Option<(Name, NoiseKind)>,
    /// For a noise that came round a corner, that corner.
    pub opening: Option<Vec3>,
}

/// A sound in the world.
#[derive(Clone, Debug)]
pub struct Noise {
    /// Who made it.
    pub source: Option<ObjectId>,
    /// Where it was made.
    pub position: Vec3,
    /// Its row in the table.
    pub kind: (Name, NoiseKind),
    /// Multiplies the kind's radius.
    pub loudness: f32,
}

impl Noise {
    /// How far it is heard in the open.
    pub fn radius(&self) -> f32 {
        self.kind.1.radius * self.loudness
    }

    /// The noise as heard at a distance by ears of some sensitivity.
    pub(crate) fn heard_at(&self, distance: f32, sensitivity: f32) -> Option<Stimulus> {
        let reach = self.radius() * sensitivity;
        (distance < reach).then(|| Stimulus {
            sense: Sense::Hearing,
            source: self.source,
            position: self.position,
            velocity: Vec3::ZERO,
            strength: self.kind.1.strength * (1.0 - distance / reach),
            noise: Some(self.kind.clone()),
            opening: None,
        })
    }
}

crate::save::persist! {
    Stimulus as Stimulus { sense, source, position, velocity, strength, noise, opening }
    Noise as Noise { source, position, kind, loudness }
}
