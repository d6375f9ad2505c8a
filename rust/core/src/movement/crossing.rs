//! Taking a link: a straight glide from one end to the other, unless the game takes over.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Mobile, Movement};
use crate::geometry::ground_distance;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Crossing {
    /// Where the feet come out.
    pub end: Vec3,
    /// Whether the game has the body for now.
    pub is_held: bool,
}

impl Crossing {
    /// This tick's move, or none if the link is behind.
    pub fn step(&self, body: &Mobile) -> Option<Vec3> {
        let to_go = self.end - body.feet;
        let is_across = match body.movement {
            Movement::Manual => ground_distance(body.feet, self.end) <= body.arrival(),
            _ => to_go.length() < 0.01,
        };
        match () {
            () if self.is_held => Some(Vec3::ZERO),
            () if is_across => None,
            () => Some(to_go.clamp_length_max(body.speed * body.delta)),
        }
    }
}
