//! What an agent believes about the world. Behaviour reads this, and never a target itself.

use glam::Vec3;

use crate::base::{ObjectId, Shift};
use crate::config::profile::Profile;

const MAX_POINTS: usize = 8;
/// Points nearer to each other than this are one place.
const SAME_PLACE: f32 = 2.0;

/// The last thing known about a target.
#[derive(Clone, Copy, Debug)]
pub struct LastKnown {
    /// Whom it is about.
    pub target: ObjectId,
    /// Where the target was.
    pub position: Vec3,
    /// How it was moving.
    pub velocity: Vec3,
    noted_at: f64,
    in_sight_until: f64,
}

impl LastKnown {
    pub(crate) fn noted_at(&self) -> f64 {
        self.noted_at
    }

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
    targets: Vec<LastKnown>,
    threats: Vec<Threat>,
    points: Vec<(Vec3, f64)>,
}

/// From 1 when new to 0 when `span` old.
fn freshness(since: f64, now: f64, span: f32) -> f32 {
    (1.0 - (now - since) as f32 / span).clamp(0.0, 1.0)
}

impl Memory {
    /// Every target that is remembered.
    pub fn targets(&self) -> &[LastKnown] {
        &self.targets
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.targets.is_empty() && self.threats.is_empty() && self.points.is_empty()
    }

    /// What is remembered of one target.
    pub fn last_known(&self, target: ObjectId) -> Option<&LastKnown> {
        self.targets.iter().find(|known| known.target == target)
    }

    /// How fresh the memory of a target is, from 1 to 0.
    pub fn confidence(&self, target: ObjectId, profile: &Profile, now: f64) -> f32 {
        let known = self.last_known(target);
        known.map_or(0.0, |known| freshness(known.noted_at, now, profile.target_memory_time))
    }

    /// Notes where a target is.
    pub fn note(&mut self, target: ObjectId, position: Vec3, velocity: Vec3, now: f64) {
        let fresh = LastKnown { target, position, velocity, noted_at: now, in_sight_until: f64::MIN };
        match self.targets.iter_mut().find(|known| known.target == target) {
            Some(known) => *known = LastKnown { in_sight_until: known.in_sight_until, ..fresh },
            None => self.targets.push(fresh),
        }
    }

    pub(crate) fn set_in_sight_until(&mut self, target: ObjectId, until: f64) {
        if let Some(known) = self.targets.iter_mut().find(|known| known.target == target) {
            known.in_sight_until = until;
        }
    }

    pub(crate) fn in_sight(&self, target: ObjectId, now: f64) -> bool {
        self.last_known(target).is_some_and(|known| known.in_sight(now))
    }

    /// The damage dealt by an attacker, as far as it has not faded.
    pub fn threat(&self, attacker: ObjectId, profile: &Profile, now: f64) -> f32 {
        let threat = self.threats.iter().find(|threat| threat.attacker == attacker);
        threat.map_or(0.0, |t| t.damage * freshness(t.hurt_at, now, profile.threat_memory_time))
    }

    /// When an attacker last dealt damage.
    pub(crate) fn hurt_at(&self, attacker: ObjectId) -> Option<f64> {
        self.threats.iter().find(|threat| threat.attacker == attacker).map(|threat| threat.hurt_at)
    }

    /// Adds to the damage that an attacker has dealt.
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
        self.remove_points_near(point);
        if self.points.len() == MAX_POINTS {
            self.points.remove(0);
        }
        self.points.push((point, now));
    }

    pub(crate) fn remove_points_near(&mut self, place: Vec3) {
        self.points.retain(|(point, _)| point.distance(place) > SAME_PLACE);
    }

    /// Drops all that is known of a target.
    pub fn forget(&mut self, target: ObjectId) {
        self.targets.retain(|known| known.target != target);
        self.threats.retain(|threat| threat.attacker != target);
    }

    pub(crate) fn shift(&mut self, shift: &Shift) {
        shift.apply(self.targets.iter_mut().map(|known| &mut known.position));
        shift.apply(self.points.iter_mut().map(|(point, _)| point));
    }

    pub(crate) fn fade(&mut self, profile: &Profile, now: f64) {
        let lasts = |since, span| freshness(since, now, span) > 0.0;
        self.targets.retain(|t| t.in_sight(now) || lasts(t.noted_at, profile.target_memory_time));
        self.threats.retain(|threat| lasts(threat.hurt_at, profile.threat_memory_time));
        self.points.retain(|&(_, since)| lasts(since, profile.point_memory_time));
    }
}

crate::save::persist! {
    Memory as Memory { targets, threats, points }
    LastKnown as LastKnown { target, position, velocity, noted_at, in_sight_until }
    Threat as Threat { attacker, damage, hurt_at }
}
