//! Keeps a gliding body's feet on the real floor, over which a baked navmesh floats.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::geometry::flat_distance;

/// The distances walked between probes of the floor, on a slope and on the level.
const PROBE_SPACING: (f32, f32) = (0.1, 0.5);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Footing {
    /// The point of the path where the floor was last probed.
    probed: Option<Vec3>,
    /// How far the path is above the floor.
    lift: f32,
    sloping: bool,
}

impl Footing {
    pub fn forget(&mut self) {
        self.probed = None;
    }

    /// The floor under a point of the path. `probe` gives the height of the floor near a point.
    pub fn under(&mut self, point: Vec3, feet: Vec3, probe: impl FnOnce(Vec3) -> Option<f32>) -> Vec3 {
        let is_due = match self.probed {
            None => {
                self.lift = point.y - feet.y;
                true
            }
            Some(last) => {
                let sloping = self.sloping || (last.y - point.y).abs() > 0.01;
                flat_distance(last, point) >= if sloping { PROBE_SPACING.0 } else { PROBE_SPACING.1 }
            }
        };
        if is_due {
            self.probed = Some(point);
            let lift = probe(point - Vec3::Y * self.lift).map_or(self.lift, |floor| point.y - floor);
            self.sloping = (std::mem::replace(&mut self.lift, lift) - lift).abs() > 0.005;
        }
        point - Vec3::Y * self.lift
    }
}
