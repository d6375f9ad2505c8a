//! A 2D linear program: the velocity nearest to a preferred one that lies in a set of half-planes.

use glam::Vec2;

/// Allows the velocities whose component along `normal`, a unit vector, is at least `min_dot`.
#[derive(Clone, Copy, Debug, Default)]
pub struct HalfPlane {
    pub normal: Vec2,
    pub min_dot: f32,
    /// Whether it is never relaxed, even when the constraints conflict. It must allow standing still.
    pub is_hard: bool,
}

impl HalfPlane {
    pub fn allows(&self, velocity: Vec2) -> bool {
        velocity.dot(self.normal) >= self.min_dot
    }

    fn relaxed(self, slack: f32) -> Self {
        Self { min_dot: if self.is_hard { self.min_dot } else { self.min_dot - slack }, ..self }
    }
}

/// The allowed velocity nearest to `wanted`. If the constraints conflict, the soft ones are relaxed equally, as little
/// as possible.
pub fn solve(limits: &[HalfPlane], wanted: Vec2, max_speed: f32) -> Vec2 {
    if let Some(velocity) = nearest_allowed(limits, 0.0, wanted, max_speed) {
        return velocity;
    }
    // Standing still satisfies every constraint that is relaxed by this much.
    let mut enough = limits.iter().map(|limit| limit.min_dot).fold(0.0, f32::max);
    let mut too_little = 0.0_f32;
    let mut best = Vec2::ZERO;
    for _ in 0..3 {
        let slack = too_little.midpoint(enough);
        match nearest_allowed(limits, slack, wanted, max_speed) {
            Some(velocity) => (best, enough) = (velocity, slack),
            None => too_little = slack,
        }
    }
    best
}

/// If the best velocity so far breaks the next limit, the new best lies on that limit's line.
fn nearest_allowed(limits: &[HalfPlane], slack: f32, wanted: Vec2, max_speed: f32) -> Option<Vec2> {
    let mut best = wanted.clamp_length_max(max_speed);
    for (index, limit) in limits.iter().enumerate() {
        let limit = limit.relaxed(slack);
        if limit.allows(best) {
            continue;
        }
        if limit.min_dot > max_speed {
            return None;
        }
        let (foot, along) = (limit.normal * limit.min_dot, limit.normal.perp());
        let mut high = (max_speed * max_speed - limit.min_dot * limit.min_dot).max(0.0).sqrt();
        let mut low = -high;
        for earlier in &limits[..index] {
            let rate = earlier.normal.dot(along);
            let shortfall = earlier.relaxed(slack).min_dot - earlier.normal.dot(foot);
            if rate > 1e-5 {
                low = low.max(shortfall / rate);
            } else if rate < -1e-5 {
                high = high.min(shortfall / rate);
            } else if shortfall > 1e-5 {
                return None;
            }
        }
        if low > high {
            return None;
        }
        best = foot + along * wanted.dot(along).max(low).min(high);
    }
    Some(best)
}
