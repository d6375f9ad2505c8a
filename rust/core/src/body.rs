//! What the core knows of a body in the game.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The upright cylinder that a body fills.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// How far the soles are above the body's origin: negative when the origin is at its centre.
    pub sole: f32,
    /// From the soles to the top of the head.
    pub height: f32,
    /// Half the width.
    pub radius: f32,
}

impl Default for Figure {
    /// A standing human with the origin at the feet.
    fn default() -> Self {
        Self { sole: 0.0, height: 1.8, radius: 0.35 }
    }
}

impl Figure {
    /// The head, chest and feet, as offsets from the origin.
    pub fn sample_points(&self) -> [Vec3; 3] {
        [0.9, 0.6, 0.15].map(|share| Vec3::Y * (self.sole + self.height * share))
    }

    /// The eye, as an offset from the origin.
    pub fn eye(&self) -> Vec3 {
        self.sample_points()[0]
    }

    /// Whether this body touches another whose origin is `offset` away.
    pub fn touches(&self, other: &Self, offset: Vec3) -> bool {
        const SKIN: f32 = 0.05;
        let rise = offset.y + other.sole - self.sole;
        crate::geometry::flat(offset).length() <= self.radius + other.radius + SKIN
            && (-other.height - SKIN..=self.height + SKIN).contains(&rise)
    }
}

/// Where a body is and how it stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Its origin.
    pub position: Vec3,
    /// The level unit vector that it faces along.
    pub heading: Vec3,
    /// False while gravity or a moving floor still has work to do on it.
    pub settled: bool,
}

impl Default for Pose {
    fn default() -> Self {
        Self { position: Vec3::ZERO, heading: Vec3::NEG_Z, settled: true }
    }
}
