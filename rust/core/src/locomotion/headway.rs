//! Measures a body's progress among others, where detours keep the stuck detector from judging it.

use glam::Vec3;

use crate::base::Shift;

/// A body that is slower along its path than this share of its preferred speed is losing time.
const SLOW: f32 = 0.25;
/// It is held up once it has lost this many seconds.
const PATIENCE: f32 = 0.35;
/// It has advanced each time that it gains this many metres.
const ADVANCE: f32 = 0.4;
/// It is getting through, and not just shuffling, after this many advances with at most this many seconds between them.
const STREAK: u8 = 2;
const STREAK_TIME: f32 = 1.5;
/// It is stuck when neither it nor its crowd has advanced for this many seconds.
const JAM_TIME: f32 = 8.0;
/// The same when some in the crowd shuffle forward, but nobody gets through.
const BLOCKED_TIME: f32 = 20.0;
/// It is also stuck after this many seconds in a queue that moves for others only.
const LONGEST_WAIT: f32 = 90.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Headway {
    last_feet: Option<Vec3>,
    /// Metres along the path since the last advance. Ground that was given up has to be regained.
    gained: f32,
    /// Seconds since the last advance.
    waited: f32,
    streak: u8,
    /// Seconds since it was last getting through.
    impeded_for: f32,
    /// Seconds lost lately.
    lost: f32,
    is_stuck: bool,
}

impl Headway {
    /// Notes where the body really is, `elapsed` seconds after the last call. Returns whether it has advanced.
    pub fn measure(&mut self, feet: Vec3, preferred: Vec3, is_obstructed: bool, elapsed: f32) -> bool {
        let (direction, speed) = preferred.normalize_and_length();
        let Some(last) = self.last_feet.replace(feet).filter(|_| speed > 0.0) else { return false };
        let gain = (feet - last).dot(direction);
        // Linear in the gain, so that jostling to and fro adds up to standing still.
        let lag = 1.0 - (gain / (speed * elapsed)).clamp(-1.0, 1.0) / SLOW;
        self.lost = (self.lost + lag * elapsed).clamp(0.0, 3.0 * PATIENCE);
        // Trying to step round an obstacle, and coming back to it, is no advance.
        if !is_obstructed {
            self.gained += gain;
        }
        self.waited += elapsed;
        self.impeded_for += elapsed;
        let has_advanced = self.gained >= ADVANCE.min(speed);
        if has_advanced {
            self.streak = if self.waited < STREAK_TIME { self.streak.saturating_add(1) } else { 0 };
            (self.gained, self.waited) = (0.0, 0.0);
            if self.is_getting_through() {
                self.impeded_for = 0.0;
            }
        }
        has_advanced
    }

    /// Whether its last advance was one of a streak.
    pub fn is_getting_through(&self) -> bool {
        self.streak >= STREAK
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(&mut self.last_feet);
    }

    pub fn is_stuck(&self) -> bool {
        self.is_stuck
    }

    pub fn is_held_up(&self) -> bool {
        self.lost >= PATIENCE
    }

    /// Whether the body is held up, and for `seconds` neither it nor its crowd, still for `still_for`, has advanced.
    pub fn is_jammed_for(&self, seconds: f32, still_for: f32) -> bool {
        self.is_held_up() && self.waited.min(still_for) > seconds
    }

    /// Gives up with the rest of its queue, rather than shove past them to the same obstacle.
    pub fn give_up_too(&mut self) {
        self.is_stuck |= self.impeded_for > JAM_TIME;
    }

    /// Gives up if the wait has been too long. It is given the seconds since its crowd advanced, and got through.
    pub fn judge(&mut self, still_for: f32, blocked_for: f32) {
        let is_blocked =
            self.is_held_up() && self.waited > JAM_TIME && self.impeded_for.min(blocked_for) > BLOCKED_TIME;
        self.is_stuck = is_blocked || self.is_jammed_for(JAM_TIME, still_for) || self.waited > LONGEST_WAIT;
    }
}

crate::save::persist! {
    Headway as Headway { last_feet, gained, waited, streak, impeded_for, lost, is_stuck }
}
