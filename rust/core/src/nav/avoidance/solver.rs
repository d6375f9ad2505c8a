//! The velocity nearest to a wanted one, among those that some limits allow.

use glam::Vec2;

/// Allows the velocities whose component along `normal`, a unit vector, is at least `least`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limit {
    pub normal: Vec2,
    pub least: f32,
    /// Whether it holds even when the limits cannot all be met. It must allow standing still.
    pub firm: bool,
}

impl Limit {
    pub fn allows(&self, velocity: Vec2) -> bool {
        velocity.dot(self.normal) >= self.least
    }

    fn eased(self, slack: f32) -> Self {
        Self { least: if self.firm { self.least } else { self.least - slack }, ..self }
    }
}

/// Where the limits conflict, those that are not firm give way equally, as little as they can.
pub fn solve(limits: &[Limit], wanted: Vec2, max_speed: f32) -> Vec2 {
    if let Some(velocity) = nearest_allowed(limits, 0.0, wanted, max_speed) {
        return velocity;
    }
    // Standing still meets every limit eased by this much.
    let mut enough = limits.iter().map(|limit| limit.least).fold(0.0, f32::max);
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
fn nearest_allowed(limits: &[Limit], slack: f32, wanted: Vec2, max_speed: f32) -> Option<Vec2> {
    let mut best = wanted.clamp_length_max(max_speed);
    for (index, limit) in limits.iter().enumerate() {
        let limit = limit.eased(slack);
        if limit.allows(best) {
            continue;
        }
        if limit.least > max_speed {
            return None;
        }
        let (foot, along) = (limit.normal * limit.least, limit.normal.perp());
        let mut high = (max_speed * max_speed - limit.least * limit.least).max(0.0).sqrt();
        let mut low = -high;
        for earlier in &limits[..index] {
            let rate = earlier.normal.dot(along);
            let shortfall = earlier.eased(slack).least - earlier.normal.dot(foot);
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
