//! The geometry of one agent meeting another.

use glam::Vec2;

use super::solver::HalfPlane;

/// How many seconds ahead a collision is avoided.
const HORIZON: f32 = 3.0;
/// How many seconds overlapping agents take to part.
const PARTING_TIME: f32 = 0.3;

/// No gap is closed in fewer seconds than this, which is two agents' time between decisions.
const CLOSING_TIME: f32 = 0.2;

/// A neighbour relative to an agent, in XZ.
#[derive(Clone, Copy, Debug, Default)]
pub struct Encounter {
    /// From the agent to the neighbour; never zero.
    pub offset: Vec2,
    /// The neighbour's velocity.
    pub velocity: Vec2,
    /// The distance to keep between their centres.
    pub spacing: f32,
    pub yields: bool,
    /// Whether the agent steers round it. If not, only the hard limit applies.
    pub is_avoided: bool,
}

impl Encounter {
    /// The seconds until an agent moving at `velocity` touches the neighbour, if that is soon.
    pub fn time_to_touch(&self, velocity: Vec2) -> Option<f32> {
        let relative = velocity - self.velocity;
        let closing = relative.dot(self.offset);
        let clearance = self.offset.length_squared() - self.spacing * self.spacing;
        let discriminant = closing * closing - relative.length_squared() * clearance;
        (closing > 0.0 && discriminant > 0.0)
            .then(|| clearance / (closing + discriminant.sqrt()))
            .filter(|&time| time < HORIZON)
    }

    /// The direction that just misses the neighbour: on the right if `side` is 1, the left if -1.
    pub fn tangent(&self, side: f32) -> Vec2 {
        let squared = self.offset.length_squared();
        let across = self.spacing.min(squared.sqrt());
        let along = (squared - across * across).max(0.0).sqrt();
        (self.offset * along + self.offset.perp() * side * across) / squared
    }

    /// The constraint that still applies when no velocity satisfies every [`limit`](Self::limit): do not walk into the
    /// neighbour before the next decision.
    pub fn hard_limit(&self) -> HalfPlane {
        let (toward, distance) = self.offset.normalize_and_length();
        let receding = toward.dot(self.velocity).max(0.0);
        let closing = (distance - self.spacing).max(0.0) / CLOSING_TIME + receding / 2.0;
        HalfPlane { normal: -toward, min_dot: -closing, is_hard: true }
    }

    /// The optimal reciprocal collision avoidance (ORCA) half-plane for an agent now at `velocity`: the side of the
    /// velocity obstacle that is nearest to that velocity.
    pub fn limit(&self, velocity: Vec2) -> HalfPlane {
        let relative = velocity - self.velocity;
        let distance = self.offset.length();
        let from_cap = relative - self.offset / HORIZON;
        let (normal, min_dot) = if distance <= self.spacing {
            (-self.offset / distance, (self.spacing - distance) / PARTING_TIME)
        } else if from_cap.dot(self.offset) < -self.spacing * from_cap.length() {
            let normal = from_cap.normalize();
            (normal, (normal.dot(self.offset) + self.spacing) / HORIZON)
        } else {
            let side = if self.offset.perp_dot(relative) >= 0.0 { 1.0 } else { -1.0 };
            (self.tangent(side).perp() * side, 0.0)
        };
        let share = if self.yields { 0.5 } else { 1.0 };
        let min_dot = normal.dot(velocity) + share * (min_dot - normal.dot(relative));
        HalfPlane { normal, min_dot, is_hard: false }
    }
}
