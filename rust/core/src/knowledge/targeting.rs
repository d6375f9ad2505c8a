//! An agent's target, and the place that it investigates.

use glam::Vec3;

use super::memory::LastKnown;
use crate::base::{ObjectId, Shift, is_due};
use crate::config::profile::Profile;

/// The place to investigate moves only by more than this, so that a search is not restarted for every step.
const MIN_PLACE_CHANGE: f32 = 1.0;
/// A target is kept for at least this many seconds.
const MIN_TARGET_TIME: f64 = 1.0;
/// For this many seconds a noise keeps the agent's attention from noises of lower priority.
const NOISE_PRECEDENCE: f64 = 1.0;
/// A noise is the reason for a change of state within this many seconds.
const NOISE_REACTION_TIME: f64 = 0.5;
/// The seconds between two reports of a sighting to allies.
const SHARE_INTERVAL: f64 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Targeting {
    target: Option<ObjectId>,
    chosen_at: f64,
    /// Whether the target has been of a hostile faction since it was chosen.
    was_hostile: bool,
    /// When the target was last seen or felt.
    contact_at: f64,
    last_known: Option<Vec3>,
    /// Where to investigate.
    place: Option<Vec3>,
    /// When the disturbance was last known to be there.
    placed_at: f64,
    /// The corner that a noise from there came round.
    opening: Option<Vec3>,
    /// The target's last velocity, until a search has looked that way.
    drift: Vec3,
    /// The priority of the last noise followed, and when it was heard.
    noise: Option<(i32, f64)>,
    /// Until when disturbances beyond the leash are ignored.
    leashed_until: f64,
    may_flee_at: f64,
    may_share_at: f64,
}

impl Targeting {
    pub fn target(&self) -> Option<ObjectId> {
        self.target
    }

    /// Where the latest target was last known to be. It outlasts the target.
    pub fn last_known(&self) -> Option<Vec3> {
        self.last_known
    }

    /// Where the current target is believed to be.
    pub fn target_location(&self) -> Option<Vec3> {
        self.target.and(self.last_known)
    }

    /// Where to investigate.
    pub fn place(&self) -> Option<Vec3> {
        self.place
    }

    /// How many seconds ago the disturbance was known to be at that place.
    pub fn place_age(&self, now: f64) -> f64 {
        now - self.placed_at
    }

    /// Where to look: the corner that a noise came round, or else the place.
    pub fn look_location(&self) -> Option<Vec3> {
        self.place.map(|place| self.opening.unwrap_or(place))
    }

    pub fn drift(&self) -> Vec3 {
        self.drift
    }

    pub fn take_drift(&mut self) -> Vec3 {
        std::mem::take(&mut self.drift)
    }

    pub fn contact_at(&self) -> f64 {
        self.contact_at
    }

    /// Returns whether this is a new target.
    pub fn acquire(&mut self, target: ObjectId, now: f64) -> bool {
        let is_new = self.target.replace(target) != Some(target);
        if is_new {
            self.chosen_at = now;
            self.contact_at = now;
            self.was_hostile = false;
        }
        is_new
    }

    /// Returns whether there was a target.
    pub fn release(&mut self) -> bool {
        self.target.take().is_some()
    }

    /// Whether the target was chosen too recently to be replaced by one that is seen.
    pub fn is_target_new(&self, now: f64) -> bool {
        now - self.chosen_at < MIN_TARGET_TIME
    }

    /// Whether the target has been neither seen nor felt for a moment.
    pub fn is_out_of_contact(&self, now: f64) -> bool {
        now - self.contact_at > MIN_TARGET_TIME
    }

    pub fn note_contact(&mut self, now: f64) {
        self.contact_at = now;
    }

    /// Takes the target's relation as it is now. Returns whether it has been hostile, and no longer is.
    pub fn note_hostility(&mut self, is_hostile: bool) -> bool {
        self.was_hostile |= is_hostile;
        self.was_hostile && !is_hostile
    }

    /// Takes what memory holds of the target.
    pub fn track_target(&mut self, known: &LastKnown, now: f64) {
        self.last_known = Some(known.position);
        if known.in_sight(now) {
            self.contact_at = now;
        }
    }

    /// Sets the place to investigate. Unless the agent `is_calm`, a small change is ignored.
    pub fn attend_to(&mut self, place: Vec3, is_calm: bool, now: f64) {
        self.placed_at = now;
        self.opening = None;
        if is_calm || self.place.is_none_or(|old| old.distance(place) > MIN_PLACE_CHANGE) {
            self.place = Some(place);
        }
    }

    /// Investigates where someone was last known to be.
    pub fn attend_to_memory(&mut self, known: &LastKnown, is_calm: bool) {
        self.attend_to(known.position, is_calm, known.noted_at());
        self.drift = known.velocity;
    }

    /// Investigates a noise, which may have come round a corner.
    pub fn attend_to_noise(&mut self, place: Vec3, opening: Option<Vec3>, is_calm: bool, now: f64) {
        self.attend_to(place, is_calm, now);
        self.opening = opening;
        self.drift = Vec3::ZERO;
    }

    /// Investigates where the target was last known to be, if there is one.
    pub fn attend_to_target(&mut self) {
        self.place = self.target_location().or(self.place);
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply([&mut self.last_known, &mut self.place, &mut self.opening].into_iter().flatten());
    }

    pub fn clear_place(&mut self) {
        self.place = None;
        self.drift = Vec3::ZERO;
    }

    /// Follows a noise of this priority, and returns true, unless a recent one outranks it.
    pub fn accept_noise(&mut self, priority: i32, now: f64) -> bool {
        let is_outranked = self.noise.is_some_and(|(last, at)| last > priority && now - at < NOISE_PRECEDENCE);
        if !is_outranked {
            self.noise = Some((priority, now));
        }
        !is_outranked
    }

    /// Whether a noise has just been followed. Other disturbances have the highest priority.
    pub fn has_just_heard(&self, now: f64) -> bool {
        self.noise.is_some_and(|(priority, at)| priority < i32::MAX && now - at < NOISE_REACTION_TIME)
    }

    /// Whether the leash has turned the agent back, so that it ignores what lies beyond.
    pub fn is_leashed(&self, now: f64) -> bool {
        now < self.leashed_until
    }

    pub fn tighten_leash(&mut self, profile: &Profile, now: f64) {
        self.leashed_until = now + f64::from(profile.target_memory_time);
    }

    pub fn release_leash(&mut self) {
        self.leashed_until = 0.0;
    }

    pub fn may_flee(&self, now: f64) -> bool {
        now >= self.may_flee_at
    }

    pub fn start_flee_cooldown(&mut self, profile: &Profile, now: f64) {
        self.may_flee_at = now + f64::from(profile.flee_cooldown);
    }

    /// Returns true at most once in each interval between reports to allies.
    pub fn take_turn_to_share(&mut self, now: f64) -> bool {
        let may_share = is_due(self.may_share_at, now);
        if may_share {
            self.may_share_at = now + SHARE_INTERVAL;
        }
        may_share
    }

    /// Takes the target that a proxy's authority has.
    pub fn show_target(&mut self, target: Option<ObjectId>) {
        self.target = target;
    }

    /// Takes the last known location that a proxy's authority has.
    pub fn show_last_known(&mut self, place: Option<Vec3>) {
        self.last_known = place;
    }
}

crate::save::persist! {
    Targeting as Targeting {
        target, chosen_at, was_hostile, contact_at, last_known, place, placed_at, opening, drift, noise, leashed_until,
        may_flee_at, may_share_at,
    }
}
