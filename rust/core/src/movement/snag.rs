//! Notices a body that is getting nowhere, and tries to work it free.

use glam::Vec3;

use super::{Mobile, Movement};
use crate::geometry::{flat, flat_distance};

/// Progress is judged over this many seconds.
const WINDOW: f32 = 0.75;
/// The same for a swept body that is trying to work free.
const SHORT_WINDOW: f32 = 0.35;
/// How far each try steps to the right. Right is first, so that two bodies that meet head on go opposite ways.
const SIDESTEPS: [f32; 4] = [1.0, -1.0, 2.0, -2.0];
/// A body is sliding along a wall when less than this share of its steps takes it the way that it meant.
const SLIDING: f32 = 0.5;
/// It is left to slide for this many windows, since that often takes it round.
const MOST_SLIDES: u8 = 4;
/// A body that has got this far from a snag is free of it.
const CLEAR: f32 = 3.0;
/// A body that is falling or being thrown is excused for at most this many seconds.
const LONGEST_FALL: f32 = 5.0;
/// Each second on its feet earns back this much of that, so one that hops on the spot is not excused for ever.
const RECOVERY: f32 = 0.25;
/// One that has then gone this far has left the level.
const OUT_OF_LEVEL: f32 = 50.0;

pub(super) enum Verdict {
    Moving,
    /// Find a new path, by way of a point this many metres to the right if one is given.
    PlanAgain(Option<f32>),
    Stuck,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Snag {
    last_feet: Option<Vec3>,
    window_start: Vec3,
    window_time: f32,
    place: Vec3,
    tries: u8,
    slides: u8,
    /// The sum of the steps asked for in this window.
    meant: Vec3,
    /// For how many seconds it has been falling or being thrown.
    unsettled_for: f32,
    /// Where that began.
    left_ground_at: Option<Vec3>,
}

impl Snag {
    /// Leaves a tick out of the reckoning.
    pub fn pause(&mut self) {
        (self.last_feet, self.window_time) = (None, 0.0);
    }

    /// Whether the body is falling or being thrown, and has not been for too long. Call it once a step.
    pub fn excuses(&mut self, body: &Mobile) -> bool {
        let change = if body.is_settled { -RECOVERY * body.delta } else { body.delta };
        self.unsettled_for = (self.unsettled_for + change).clamp(0.0, 2.0 * LONGEST_FALL);
        self.left_ground_at = (!body.is_settled).then(|| self.left_ground_at.unwrap_or(body.feet));
        let is_excused = !body.is_settled && self.unsettled_for < LONGEST_FALL;
        if is_excused {
            self.pause();
        }
        is_excused
    }

    /// Whether the body has tried to work free, and has neither got past the snag nor gone another way.
    pub fn still_holds(&self, feet: Vec3, goal: Vec3) -> bool {
        let is_past = feet.distance(goal) < self.place.distance(goal) - 1.0;
        self.tries > 0 && !is_past && feet.distance(self.place) <= 3.0 * CLEAR
    }

    /// Counts a step that the body is about to be given.
    pub fn expect(&mut self, offset: Vec3) {
        self.meant += offset;
    }

    /// Counts steps that the body will take with no call of [`Self::check`].
    pub fn coast(&mut self, offset: Vec3, seconds: f32) {
        if self.window_time > 0.0 {
            self.meant += offset;
            self.window_time += seconds;
        }
    }

    /// A body that the game moves may steer wide, and one that is carried along may go fast, but neither slides.
    fn has_slid(&self, body: &Mobile) -> bool {
        let (gone, meant) = (flat(body.feet - self.window_start), flat(self.meant));
        let most = SLIDING * meant.length_squared();
        body.movement == Movement::Physics
            && gone.length_squared() < most
            && gone.dot(meant).powi(2) < most * gone.length_squared()
    }

    pub fn check(&mut self, body: &Mobile, is_lost: bool) -> Verdict {
        let feet = body.feet;
        if self.left_ground_at.is_some_and(|start| start.distance(feet) > OUT_OF_LEVEL) {
            return Verdict::Stuck;
        }
        let flies = body.network.is_some() && body.profile.can_fly;
        let distance = |a: Vec3, b: Vec3| if flies { a.distance(b) } else { flat_distance(a, b) };
        let last_feet = self.last_feet.replace(feet);
        if last_feet.is_some_and(|last| distance(last, feet) > 2.0 + 4.0 * body.speed * body.delta) {
            // The game has moved the body, so its path starts somewhere else.
            return Verdict::PlanAgain(None);
        }
        if self.window_time == 0.0 {
            (self.window_start, self.meant) = (feet, Vec3::ZERO);
        }
        self.window_time += body.delta;
        let is_trying = self.tries > 0 && body.movement == Movement::Physics && feet.distance(self.place) <= CLEAR;
        let window = if is_trying { SHORT_WINDOW } else { WINDOW };
        if self.window_time < window + body.delta && !is_lost {
            return Verdict::Moving;
        }
        self.window_time = 0.0;
        let is_halted = is_lost || distance(self.window_start, feet) <= (0.15 * body.speed).min(0.2 / WINDOW) * window;
        if !is_halted && !self.has_slid(body) {
            return Verdict::Moving;
        }

        // A snag goes with a body that slides, or a long wall would be a new one every few metres.
        if std::mem::replace(&mut self.place, feet).distance(feet) > CLEAR + distance(self.window_start, feet) {
            (self.tries, self.slides) = (0, 0);
        }
        if !is_halted && self.tries == 0 && self.slides < MOST_SLIDES {
            self.slides += 1;
            return Verdict::Moving;
        }
        let Some(&side) = SIDESTEPS.get(usize::from(self.tries)) else { return Verdict::Stuck };
        self.tries += 1;
        Verdict::PlanAgain(Some(side))
    }
}

crate::save::persist! {
    Snag as StuckDetector {
        last_feet, window_start, window_time, place, tries, slides, meant, unsettled_for, left_ground_at,
    }
}
