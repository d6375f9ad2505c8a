//! Keeps pace with a goal that walks away, so that a follower does not stop and start.
//!
//! A follower eases to its leader's speed as it closes. After it has arrived it keeps that pace for a moment, which is
//! long enough for the next move, or the next attack, to take over.

use glam::Vec3;

use super::{Mobile, Mover};
use crate::ObjectId;
use crate::geometry::flat;
use crate::memory::Trace;

/// For how many seconds a follower keeps pace after its move has ended.
const GRACE: f64 = 0.25;
/// A leader that draws away more slowly than this is as good as still.
const WALKING: f32 = 0.2;
/// The metres a second that a follower adds for each metre that it lags.
const GAIN: f32 = 4.0;
/// It aims this far inside its distance, so that it does arrive.
const INSIDE: f32 = 0.1;
/// A walking leader's velocity is measured over this many seconds, since it may not move in every tick.
const SAMPLE_TIME: f64 = 0.1;
/// Older news of a leader says nothing of its velocity.
const STALE: f64 = 0.5;

/// The object that a body follows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leader {
    object: ObjectId,
    /// Whether it is the body's target, and so known only from memory.
    is_target: bool,
    /// The number of the errand that follows it; none for an order.
    errand: Option<u32>,
    /// Where it is thought to be.
    place: Vec3,
    velocity: Vec3,
    /// Where it was when its velocity was last measured, and when that was.
    sample: Option<(Vec3, f64)>,
    /// The distance to keep, and the speed not to exceed.
    distance: f32,
    top_speed: f32,
    /// When the body stops keeping pace.
    until: f64,
}

impl Leader {
    /// The level direction to it, and the speed that would bring the body to its distance. None unless it draws away.
    fn pace(&self, body: &Mobile) -> Option<(Vec3, f32)> {
        let (direction, distance) = body.level(self.place - body.feet).normalize_and_length();
        let receding = self.velocity.dot(direction);
        let lag = distance - self.distance + INSIDE;
        let closing = (GAIN * lag).min(body.braking_speed(lag.abs()));
        (receding > WALKING).then(|| (direction, (receding + closing).max(0.0)))
    }
}

impl Mover {
    /// Says that the errand just started goes to an object.
    pub(crate) fn follow_on_errand(&mut self, object: ObjectId, is_target: bool, now: f64) {
        self.follow(object, is_target, Some(self.errand_number), now);
    }

    fn follow(&mut self, object: ObjectId, is_target: bool, errand: Option<u32>, now: f64) {
        let fresh = Leader {
            object,
            is_target,
            errand,
            place: Vec3::ZERO,
            velocity: Vec3::ZERO,
            sample: None,
            distance: 0.0,
            top_speed: 0.0,
            until: now,
        };
        let known = self.leader.filter(|it| it.object == object && it.is_target == is_target);
        self.leader = Some(known.map_or(fresh, |known| Leader { errand, ..known }));
    }

    /// Has a body that is keeping pace with an object go on doing so, for `seconds` and a moment more.
    pub(crate) fn keep_pace_with(&mut self, object: ObjectId, seconds: f64, now: f64) {
        if let Some(leader) = self.leader.as_mut().filter(|it| it.object == object && now <= it.until) {
            leader.until = leader.until.max(now + seconds + GRACE);
        }
    }

    /// Cuts the pacing short for a behaviour that means to stand for `seconds`.
    pub(crate) fn pause_following(&mut self, seconds: f64, now: f64) {
        if let Some(leader) = self.leader.as_mut().filter(|_| seconds > GRACE) {
            leader.until = leader.until.min(now + GRACE);
        }
    }

    pub(super) fn stop_following(&mut self) {
        self.leader = None;
    }

    /// Brings what is known of the leader up to date, before a step.
    pub(crate) fn track_leader(
        &mut self,
        now: f64,
        recall: impl FnOnce(ObjectId) -> Option<Trace>,
        locate: impl FnOnce(ObjectId) -> Option<Vec3>,
    ) {
        if let Some(object) = self.orders.leader(now) {
            self.follow(object, false, None, now);
            self.keep_pace_with(object, 0.0, now);
        }
        let Some(mut leader) = self.leader.take() else { return };
        let is_followed = match leader.errand {
            Some(number) => !self.orders.overrides(now) && (number == self.errand_number || !self.is_on_errand()),
            None => self.orders.leader(now).is_some() || !self.is_travelling(),
        };
        if !is_followed || (!self.is_travelling() && now > leader.until + STALE) {
            return;
        }
        if leader.is_target {
            let Some(trace) = recall(leader.object) else { return };
            leader.velocity = if trace.in_sight(now) { trace.velocity } else { Vec3::ZERO };
            leader.place = trace.position + leader.velocity * (now - trace.noted_at).min(STALE) as f32;
        } else {
            let Some(place) = locate(leader.object) else { return };
            leader.place = place;
            let (from, since) = leader.sample.unwrap_or((place, f64::MIN));
            let elapsed = now - since;
            if elapsed >= SAMPLE_TIME || (elapsed > 0.0 && leader.velocity == Vec3::ZERO) {
                leader.velocity = if elapsed < STALE { (place - from) / elapsed as f32 } else { Vec3::ZERO };
                leader.sample = Some((place, now));
            }
        }
        self.leader = Some(leader);
    }

    /// Notes the distance and speed of the move under way, which are kept after it. Call it before the move can end.
    pub(super) fn note_station(&mut self, body: &Mobile) {
        if self.leader.is_none() {
            return;
        }
        let within = self.journey(body.now).filter(|it| !it.has_settled()).map(|it| it.within.max(body.arrival()));
        if let Some((leader, within)) = self.leader.as_mut().zip(within) {
            (leader.distance, leader.top_speed) = (within, body.speed);
            leader.until = leader.until.max(body.now + GRACE);
        }
    }

    /// The speed at which the body would walk its path if it were alone, and could change speed at once.
    pub(super) fn cruising_speed(&self, body: &Mobile) -> f32 {
        let pace = self.leader.as_ref().and_then(|leader| leader.pace(body));
        pace.map_or(body.speed, |(_, speed)| speed.max(WALKING).min(body.speed))
    }

    /// The fastest that the body may go to keep pace, or 0 if it follows nothing.
    pub(super) fn leader_speed_limit(&self) -> f32 {
        self.leader.as_ref().map_or(0.0, |leader| leader.top_speed)
    }

    /// Whether the goal draws away, so that there is no need to brake for it.
    pub(super) fn is_chasing(&self, body: &Mobile) -> bool {
        self.leader.as_ref().is_some_and(|leader| leader.pace(body).is_some())
    }

    /// The velocity that keeps pace with the leader, for a tick in which no path moves the body.
    pub(super) fn keep_pace(&mut self, body: &Mobile) -> Option<Vec3> {
        let is_travelling = self.is_travelling();
        let leader = self.leader.as_mut().filter(|leader| body.now <= leader.until && body.can_walk())?;
        let Some((direction, speed)) = leader.pace(body).filter(|&(_, speed)| speed > 0.0) else {
            // Once it has stopped, only another move sets it off.
            leader.until = leader.until.min(body.now - f64::from(body.delta));
            return None;
        };
        if !is_travelling {
            // A move that was cut short leaves it further off, and it does not go on closing.
            let distance = flat(leader.place - body.feet).length();
            leader.distance = leader.distance.max(distance - 3.0 * INSIDE);
        }
        Some(direction * speed.min(leader.top_speed))
    }
}

crate::save::persist! {
    Leader as Leader { object, is_target, errand, place, velocity, sample, distance, top_speed, until }
}
