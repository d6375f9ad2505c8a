//! Keeps pace with a goal that walks away, so that a body does not stop and start.
//!
//! A body eases to its leader's speed as it closes. After it has arrived it keeps that pace for a moment, which is
//! long enough for the next move, or the next attack, to take over.

use glam::Vec3;

use super::context::MoveContext;
use super::moves::{MoveId, MoveStatus, Moves};
use crate::base::geometry::flat;
use crate::base::{ObjectId, Shift};
use crate::knowledge::Memory;

/// For how many seconds a body keeps pace after its move has ended.
const GRACE: f64 = 0.25;
/// A leader that draws away more slowly than this counts as still.
const WALKING: f32 = 0.2;
/// The metres a second that a body adds for each metre that it lags.
const GAIN: f32 = 4.0;
/// It aims this far inside its distance, so that it does arrive.
const INSIDE: f32 = 0.1;
/// A walking leader's velocity is measured over this many seconds, since it may not move in every tick.
const SAMPLE_TIME: f64 = 0.1;
/// A position older than this says nothing of a leader's velocity.
const STALE: f64 = 0.5;

/// An object to follow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Followed {
    pub object: ObjectId,
    /// Whether it is the agent's target, and so is known only from memory.
    pub is_target: bool,
}

#[derive(Clone, Copy, Debug)]
struct Leader {
    object: ObjectId,
    is_target: bool,
    /// The task's move that follows it. None for an order.
    move_id: Option<MoveId>,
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
    fn pace(&self, body: &MoveContext) -> Option<(Vec3, f32)> {
        let (direction, distance) = body.level(self.place - body.feet).normalize_and_length();
        let receding = self.velocity.dot(direction);
        let lag = distance - self.distance + INSIDE;
        let closing = (GAIN * lag).min(body.braking_speed(lag.abs()));
        (receding > WALKING).then(|| (direction, (receding + closing).max(0.0)))
    }
}

/// The object that a body follows, if any.
#[derive(Clone, Debug, Default)]
pub(crate) struct Following {
    leader: Option<Leader>,
}

impl Following {
    /// Has a body that is keeping pace with an object go on doing so, for `seconds` and a moment more.
    pub fn keep_pace_with(&mut self, object: ObjectId, seconds: f64, now: f64) {
        if let Some(leader) = self.leader.as_mut().filter(|it| it.object == object && now <= it.until) {
            leader.until = leader.until.max(now + seconds + GRACE);
        }
    }

    /// Cuts the pacing short for a task that means to stand for `seconds`.
    pub fn pause(&mut self, seconds: f64, now: f64) {
        if let Some(leader) = self.leader.as_mut().filter(|_| seconds > GRACE) {
            leader.until = leader.until.min(now + GRACE);
        }
    }

    pub(super) fn follow(&mut self, Followed { object, is_target }: Followed, move_id: Option<MoveId>, now: f64) {
        let fresh = Leader {
            object,
            is_target,
            move_id,
            place: Vec3::ZERO,
            velocity: Vec3::ZERO,
            sample: None,
            distance: 0.0,
            top_speed: 0.0,
            until: now,
        };
        let known = self.leader.filter(|it| it.object == object && it.is_target == is_target);
        self.leader = Some(known.map_or(fresh, |known| Leader { move_id, ..known }));
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        if let Some(leader) = &mut self.leader {
            shift.apply(leader.sample.iter_mut().map(|(place, _)| place).chain([&mut leader.place]));
        }
    }

    pub(super) fn stop(&mut self) {
        self.leader = None;
    }

    /// Brings what is known of the leader up to date, before a step.
    pub(super) fn track(
        &mut self,
        moves: &Moves,
        memory: &Memory,
        now: f64,
        locate: impl FnOnce(ObjectId) -> Option<Vec3>,
    ) {
        let orders = moves.orders();
        if let Some(object) = orders.leader(now) {
            self.follow(Followed { object, is_target: false }, None, now);
            self.keep_pace_with(object, 0.0, now);
        }
        let Some(mut leader) = self.leader.take() else { return };
        let is_followed = match leader.move_id {
            Some(id) => !orders.overrides(now) && (moves.is_current(id) || moves.status() != MoveStatus::UnderWay),
            None => orders.leader(now).is_some() || !moves.is_travelling(),
        };
        if !is_followed || (!moves.is_travelling() && now > leader.until + STALE) {
            return;
        }
        if leader.is_target {
            let Some(known) = memory.last_known(leader.object) else { return };
            leader.velocity = if known.in_sight(now) { known.velocity } else { Vec3::ZERO };
            leader.place = known.position + leader.velocity * (now - known.noted_at()).min(STALE) as f32;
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

    /// Notes the distance and speed of the current move, which are kept after it. Call it before the move can end.
    pub(super) fn note_move(&mut self, body: &MoveContext, moves: &mut Moves) {
        if let Some(leader) = &mut self.leader
            && let Some(follower) = moves.active(body.now).filter(|follower| !follower.has_stopped_short())
        {
            leader.distance = follower.goal().within.max(body.arrival());
            leader.top_speed = body.speed;
            leader.until = leader.until.max(body.now + GRACE);
        }
    }

    /// The speed at which the body would walk its path if it were alone, and could change speed at once.
    pub(super) fn cruising_speed(&self, body: &MoveContext) -> f32 {
        let pace = self.leader.as_ref().and_then(|leader| leader.pace(body));
        pace.map_or(body.speed, |(_, speed)| speed.max(WALKING).min(body.speed))
    }

    /// The fastest that the body may go to keep pace, or 0 if it follows nothing.
    pub(super) fn top_speed(&self) -> f32 {
        self.leader.as_ref().map_or(0.0, |leader| leader.top_speed)
    }

    /// Whether the goal draws away, so that there is no need to brake for it.
    pub(super) fn is_chasing(&self, body: &MoveContext) -> bool {
        self.leader.as_ref().is_some_and(|leader| leader.pace(body).is_some())
    }

    /// The velocity that keeps pace with the leader, for a tick in which no path moves the body.
    pub(super) fn keep_pace(&mut self, body: &MoveContext, is_travelling: bool) -> Option<Vec3> {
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
    Leader as Leader { object, is_target, move_id, place, velocity, sample, distance, top_speed, until }
}

crate::save::persist_in_brain! {
    Following { leader => locomotion.leader }
}
