//! The curve that a jump or a drop follows.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Carrier, GraphLimits};

/// How far inside an edge a leap starts.
pub(super) const TAKEOFF_MARGIN: f32 = 0.15;
/// A long jump is slowed to this speed.
const MAX_SPEED: f32 = 8.0;

/// The part of a link that is in the air.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leap {
    /// Where the feet leave the ground.
    pub start: Vec3,
    /// Where they land.
    pub end: Vec3,
    /// How far above the start it peaks. 0 for a drop.
    pub apex: f32,
    /// The height that it has to clear.
    pub rise: f32,
    /// The horizontal distance that has no ground.
    pub gap: f32,
    /// The moving platforms that it starts and ends on. No stored bake has any.
    #[serde(skip)]
    pub carriers: [Option<Carrier>; 2],
}

impl Leap {
    /// What stands for a walk between two points of a platform, whose ends move as those of a leap do.
    pub(super) fn aboard([start, end]: [Vec3; 2], carriers: [Carrier; 2]) -> Self {
        Self { start, end, apex: 0.0, rise: 0.0, gap: 0.0, carriers: carriers.map(Some) }
    }

    /// Whether either end is on a moving platform.
    pub(crate) fn is_carried(&self) -> bool {
        self.carriers != [None; 2]
    }

    /// Whether it is a drop straight down through a one-way platform.
    pub(crate) fn drops_through(&self, limits: &GraphLimits) -> bool {
        limits.is_flat && self.apex == 0.0 && limits.level(self.end - self.start).length() < 0.01
    }

    /// The horizontal distance that a body moves before all of it is past the edge that it drops from.
    pub(crate) fn lip(&self, radius: f32, limits: &GraphLimits) -> f32 {
        if self.apex > 0.0 {
            0.0
        } else {
            (TAKEOFF_MARGIN + 0.08 + radius).min(limits.level(self.end - self.start).length())
        }
    }

    /// Where the feet are: from -1 to 0 along the lip, and from 0 to 1 in the air.
    pub(crate) fn point(&self, progress: f32, radius: f32, limits: &GraphLimits) -> Vec3 {
        let (way, run) = limits.level(self.end - self.start).normalize_and_length();
        let (lip, share) = (self.lip(radius, limits), progress.max(0.0));
        let (rising, falling) = self.roots(limits);
        let height = self.apex - (share * (rising + falling) - rising).powi(2);
        self.start + way * (lip * (1.0 + progress.min(0.0)) + (run - lip) * share) + limits.up() * height
    }

    /// How long it is in the air.
    pub(crate) fn duration(&self, limits: &GraphLimits) -> f32 {
        let (rising, falling) = self.roots(limits);
        let run = limits.level(self.end - self.start).length();
        ((rising + falling) * (2.0 / limits.gravity).sqrt()).max(run / MAX_SPEED).max(0.05)
    }

    /// The square roots of the climb to the apex and of the fall from it, which are proportional to their durations.
    fn roots(&self, limits: &GraphLimits) -> (f32, f32) {
        (self.apex.sqrt(), (self.apex - (self.end - self.start).dot(limits.up())).max(0.0).sqrt())
    }
}

crate::save::persist! {
    Leap as Leap { start, end, apex, rise, gap, carriers }
}
