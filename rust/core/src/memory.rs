//! What an actor believes about the world. Behaviour reads this, and never a target itself.

use glam::Vec3;

use crate::ObjectId;
use crate::profile::Profile;

const MOST_POINTS: usize = 8;
/// Points nearer to each other than this are one place.
const SAME_PLACE: f32 = 2.0;

/// The last thing known about a target.
#[derive(Clone, Copy, Debug)]
pub struct Trace {
    /// Whom it is about.
    pub target: ObjectId,
    /// Where the target was.
    pub position: Vec3,
    /// How it was moving.
    pub velocity: Vec3,
    pub(crate) noted_at: f64,
    in_sight_until: f64,
}

impl Trace {
    /// Whether the target is in sight.
    pub fn in_sight(&self, now: f64) -> bool {
        now < self.in_sight_until
    }
}

#[derive(Clone, Copy, Debug)]
struct Threat {
    attacker: ObjectId,
    damage: f32,
    hurt_at: f64,
}

/// Last known locations, who dealt damage, and places to check. All of it fades.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    traces: Vec<Trace>,
    threats: Vec<Threat>,
    points: Vec<(Vec3, f64)>,
}

/// From 1 when new to 0 when `span` old.
fn freshness(since: f64, now: f64, span: f32) -> f32 {
    (1.0 - (now - since) as f32 / span).clamp(0.0, 1.0)
}

impl Memory {
    /// Every target that is remembered.
    pub fn traces(&self) -> &[Trace] {
        &self.traces
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.traces.is_empty() && self.threats.is_empty() && self.points.is_empty()
    }

    /// What is remembered of one target.
    pub fn trace(&self, target: ObjectId) -> Option<&Trace> {
        self.traces.iter().find(|trace| trace.target == target)
    }

    /// How fresh a target's trace is, from 1 to 0.
    pub fn confidence(&self, target: ObjectId, profile: &Profile, now: f64) -> f32 {
        let trace = self.trace(target);
        trace.map_or(0.0, |trace| freshness(trace.noted_at, now, profile.target_memory_time))
    }

    /// Notes where a target is.
    pub fn note(&mut self, target: ObjectId, position: Vec3, velocity: Vec3, now: f64) {
        let fresh = Trace { target, position, velocity, noted_at: now, in_sight_until: f64::MIN };
        match self.traces.iter_mut().find(|trace| trace.target == target) {
            Some(trace) => *trace = Trace { in_sight_until: trace.in_sight_until, ..fresh },
            None => self.traces.push(fresh),
        }
    }

    pub(crate) fn set_in_sight_until(&mut self, target: ObjectId, until: f64) {
        if let Some(trace) = self.traces.iter_mut().find(|trace| trace.target == target) {
            trace.in_sight_until = until;
        }
    }

    pub(crate) fn in_sight(&self, target: ObjectId, now: f64) -> bool {
        self.trace(target).is_some_and(|trace| trace.in_sight(now))
    }

    /// The damage dealt by an attacker, as far as it has not faded.
    pub fn threat(&self, attacker: ObjectId, profile: &Profile, now: f64) -> f32 {
        let threat = self.threats.iter().find(|threat| threat.attacker == attacker);
        threat.map_or(0.0, |t| t.damage * freshness(t.hurt_at, now, profile.threat_memory_time))
    }

    /// Holds damage against an attacker.
    pub fn add_threat(&mut self, attacker: ObjectId, damage: f32, profile: &Profile, now: f64) {
        let damage = (damage + self.threat(attacker, profile, now)).min(f32::MAX);
        self.threats.retain(|threat| threat.attacker != attacker);
        self.threats.push(Threat { attacker, damage, hurt_at: now });
    }

    /// The places still to check, newest first.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.points.iter().rev().map(|&(point, _)| point)
    }

    /// Notes a place to check.
    pub fn add_point(&mut self, point: Vec3, now: f64) {
        self.cross_off(point);
        if self.points.len() == MOST_POINTS {
            self.points.remove(0);
        }
        self.points.push((point, now));
    }

    pub(crate) fn cross_off(&mut self, place: Vec3) {
        self.points.retain(|(point, _)| point.distance(place) > SAME_PLACE);
    }

    /// Drops all that is known of a target.
    pub fn forget(&mut self, target: ObjectId) {
        self.traces.retain(|trace| trace.target != target);
        self.threats.retain(|threat| threat.attacker != target);
    }

    pub(crate) fn fade(&mut self, profile: &Profile, now: f64) {
        let lasts = |since, span| freshness(since, now, span) > 0.0;
        self.traces.retain(|t| t.in_sight(now) || lasts(t.noted_at, profile.target_memory_time));
        self.threats.retain(|threat| lasts(threat.hurt_at, profile.threat_memory_time));
        self.points.retain(|&(_, since)| lasts(since, profile.point_memory_time));
    }
}

crate::save::persist! {
    Memory as Memory { traces, threats, points }
    Trace as LastKnown { target, position, velocity, noted_at, in_sight_until }
    Threat as Threat { attacker, damage, hurt_at }
}
