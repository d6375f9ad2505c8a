//! Notices a body that is getting nowhere, and tries to work it free.

use glam::Vec3;

use crate::base::Shift;
use crate::base::geometry::{flat, flat_distance};
use crate::locomotion::context::MoveContext;
use crate::locomotion::motion::Movement;

/// Progress is judged over this many seconds.
const WINDOW: f32 = 0.75;
/// The same for a physics body that is trying to work free.
const SHORT_WINDOW: f32 = 0.35;
/// How far each try steps to the right. Right is first, so that two bodies that meet head on go opposite ways.
const SIDESTEPS: [f32; 4] = [1.0, -1.0, 2.0, -2.0];
/// A body is sliding along a wall when less than this share of its steps takes it the way that it intended.
const SLIDING: f32 = 0.5;
/// It is left to slide for this many windows, since that often takes it round.
const MAX_SLIDES: u8 = 4;
/// A body that has got this far from an obstacle is free of it.
const CLEAR_DISTANCE: f32 = 3.0;
/// A body that is falling or being thrown is excused for at most this many seconds.
const MAX_FALL_TIME: f32 = 5.0;
/// Each second on its feet earns back this much of that, so one that hops on the spot is judged in the end.
const RECOVERY: f32 = 0.25;
/// One that has then gone this far has left the level.
const OUT_OF_LEVEL: f32 = 50.0;

#[derive(Clone, Copy)]
pub(crate) enum StuckStatus {
    Moving,
    /// It is scraping along something, which may yet take it round.
    Sliding,
    /// Find a new path, by way of a point this many metres to the right if one is given.
    PlanAgain(Option<f32>),
    Stuck,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StuckDetector {
    last_feet: Option<Vec3>,
    window_start: Vec3,
    window_time: f32,
    /// Where the body was last obstructed.
    place: Vec3,
    tries: u8,
    slides: u8,
    /// The sum of the steps asked for in this window.
    intended: Vec3,
    /// For how many seconds it has been falling or being thrown.
    unsettled_for: f32,
    /// Where that began.
    left_ground_at: Option<Vec3>,
}

impl StuckDetector {
    /// Leaves this tick out of the measurement.
    pub fn pause(&mut self) {
        self.last_feet = None;
        self.window_time = 0.0;
    }

    /// Whether the body is falling or being thrown, and has not been for too long. Call it once a step.
    pub fn is_airborne(&mut self, body: &MoveContext) -> bool {
        let change = if body.is_settled { -RECOVERY * body.delta } else { body.delta };
        self.unsettled_for = (self.unsettled_for + change).clamp(0.0, 2.0 * MAX_FALL_TIME);
        self.left_ground_at = (!body.is_settled).then(|| self.left_ground_at.unwrap_or(body.feet));
        let is_airborne = !body.is_settled && self.unsettled_for < MAX_FALL_TIME;
        if is_airborne {
            self.pause();
        }
        is_airborne
    }

    /// Whether the body has tried to work free, and has neither got past the obstacle nor gone another way.
    pub fn is_still_obstructed(&self, feet: Vec3, goal: Vec3) -> bool {
        let is_past = feet.distance(goal) < self.place.distance(goal) - 1.0;
        self.tries > 0 && !is_past && feet.distance(self.place) <= 3.0 * CLEAR_DISTANCE
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(
            [&mut self.window_start, &mut self.place]
                .into_iter()
                .chain(&mut self.last_feet)
                .chain(&mut self.left_ground_at),
        );
    }

    /// Counts a step that the body is about to be given.
    pub fn expect(&mut self, offset: Vec3) {
        self.intended += offset;
    }

    /// Counts steps that the body will take with no call of [`Self::check`].
    pub fn extrapolate(&mut self, offset: Vec3, seconds: f32) {
        if self.window_time > 0.0 {
            self.intended += offset;
            self.window_time += seconds;
        }
    }

    /// A body that the game moves may steer wide, and one that is carried along may go fast, but neither slides.
    fn has_slid(&self, body: &MoveContext) -> bool {
        let (gone, intended) = (flat(body.feet - self.window_start), flat(self.intended));
        let limit = SLIDING * intended.length_squared();
        body.movement == Movement::Physics
            && gone.length_squared() < limit
            && gone.dot(intended).powi(2) < limit * gone.length_squared()
    }

    pub fn check(&mut self, body: &MoveContext, is_lost: bool) -> StuckStatus {
        let feet = body.feet;
        if self.left_ground_at.is_some_and(|start| start.distance(feet) > OUT_OF_LEVEL) {
            return StuckStatus::Stuck;
        }
        let flies = body.graph.is_some() && body.profile.can_fly;
        let distance = |a: Vec3, b: Vec3| if flies { a.distance(b) } else { flat_distance(a, b) };
        let last_feet = self.last_feet.replace(feet);
        if last_feet.is_some_and(|last| distance(last, feet) > 2.0 + 4.0 * body.speed * body.delta) {
            // The game has moved the body, so its path starts somewhere else.
            return StuckStatus::PlanAgain(None);
        }
        if self.window_time == 0.0 {
            self.window_start = feet;
            self.intended = Vec3::ZERO;
        }
        self.window_time += body.delta;
        let is_trying =
            self.tries > 0 && body.movement == Movement::Physics && feet.distance(self.place) <= CLEAR_DISTANCE;
        let window = if is_trying { SHORT_WINDOW } else { WINDOW };
        if self.window_time < window + body.delta && !is_lost {
            return StuckStatus::Moving;
        }
        self.window_time = 0.0;
        let is_halted = is_lost || distance(self.window_start, feet) <= (0.15 * body.speed).min(0.2 / WINDOW) * window;
        if !is_halted && !self.has_slid(body) {
            return StuckStatus::Moving;
        }

        // The obstacle moves with a body that slides, or a long wall would be a new obstacle every few metres.
        if std::mem::replace(&mut self.place, feet).distance(feet) > CLEAR_DISTANCE + distance(self.window_start, feet)
        {
            self.tries = 0;
            self.slides = 0;
        }
        if !is_halted && self.tries == 0 && self.slides < MAX_SLIDES {
            self.slides += 1;
            return StuckStatus::Sliding;
        }
        let Some(&side) = SIDESTEPS.get(usize::from(self.tries)) else { return StuckStatus::Stuck };
        self.tries += 1;
        StuckStatus::PlanAgain(Some(side))
    }
}

crate::save::persist! {
    StuckDetector as StuckDetector {
        last_feet, window_start, window_time, place, tries, slides, intended, unsettled_for, left_ground_at,
    }
}
