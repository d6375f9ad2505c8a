//! Notices a body that is getting nowhere, and tries to work it free.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Mobile;
use crate::geometry::flat_distance;

/// Progress is judged over this many seconds.
const WINDOW: f32 = 0.75;
const MOST_TRIES: u8 = 4;
/// A body that has got this far from a snag is free of it.
const CLEAR: f32 = 3.0;

pub(super) enum Verdict {
    Moving,
    /// Find a new path, by way of a point this many metres to the right if one is given.
    PlanAgain(Option<f32>),
    Stuck,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Snag {
    last_feet: Option<Vec3>,
    window_start: Vec3,
    window_time: f32,
    place: Vec3,
    tries: u8,
}

impl Snag {
    /// Leaves a tick out of the reckoning.
    pub fn pause(&mut self) {
        (self.last_feet, self.window_time) = (None, 0.0);
    }

    pub fn check(&mut self, body: &Mobile, is_lost: bool) -> Verdict {
        let feet = body.feet;
        let flies = body.network.is_some() && body.profile.can_fly;
        let distance = |a: Vec3, b: Vec3| if flies { a.distance(b) } else { flat_distance(a, b) };
        let last_feet = self.last_feet.replace(feet);
        if last_feet.is_some_and(|last| distance(last, feet) > 2.0 + 4.0 * body.speed * body.delta) {
            // The game has moved the body, so its path starts somewhere else.
            return Verdict::PlanAgain(None);
        }
        if self.window_time == 0.0 {
            self.window_start = feet;
        }
        self.window_time += body.delta;
        if self.window_time < WINDOW + body.delta && !is_lost {
            return Verdict::Moving;
        }
        self.window_time = 0.0;
        if !is_lost && distance(self.window_start, feet) > (0.15 * body.speed * WINDOW).min(0.2) {
            return Verdict::Moving;
        }

        if self.tries == 0 || feet.distance(self.place) > CLEAR {
            (self.place, self.tries) = (feet, 0);
        }
        self.tries += 1;
        if self.tries > MOST_TRIES {
            return Verdict::Stuck;
        }
        // Right first, so that two bodies that meet head on go opposite ways.
        Verdict::PlanAgain(Some(if self.tries % 2 == 1 { 1.0 } else { -1.0 }))
    }
}
