//! How things stand for a target: its zone, its crowd and its status.

use glam::Vec3;

use super::target::Target;
use super::zone::{Access, Zones};
use crate::base::{Name, ObjectId};
use crate::save::numbered;

/// How far over its soles a body is in a zone that is too low to hold its chest.
const ANKLE: f32 = 0.15;

numbered! {
    /// How things stand for a target, from the best to the worst.
    TargetStatus {
        /// Nobody minds it.
        Unnoticed,
        /// It is in a zone that does not allow its disguise.
        Trespassing,
        /// Someone is suspicious of it.
        Suspicious,
        /// Someone knows it by its disguise.
        Compromised,
        /// A guard is after it.
        Hunted,
    }
}

/// A target's zone and disguise, as of the last tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Standing {
    /// Where it was. None before its first tick.
    position: Option<Vec3>,
    /// Where its feet count as being, which in a jump may be lower than they are.
    feet: Vec3,
    disguise: Name,
    zone: Option<ObjectId>,
    access: Access,
    has_zones: bool,
}

/// How a target's standing has changed in a tick.
#[derive(Debug, Default)]
pub(crate) struct StandingChange {
    pub has_new_access: bool,
    /// The disguise that it has taken off.
    pub old_disguise: Option<Name>,
}

impl Target {
    /// Finds its zone again if it has moved or changed clothes, or if the zones `have_changed`.
    ///
    /// A jump does not take it out through the top of a zone. `has_floor` says whether anything lies between two points.
    pub(crate) fn update_standing(
        &mut self,
        zones: &Zones,
        have_changed: bool,
        has_floor: impl FnOnce([Vec3; 2]) -> bool,
    ) -> StandingChange {
        let (old, disguise) = (&self.standing, &self.config.disguise);
        let has_changed_clothes = old.disguise != *disguise;
        let has_moved = old.position.is_none_or(|at| !zones.is_empty() && at != self.position());
        if !(has_moved || have_changed || has_changed_clothes) {
            return StandingChange::default();
        }
        let (mut feet, up) = (self.feet(), self.shape.up());
        let mut found = zones.at(self.zone_points(feet), disguise);
        let rise = (feet - old.feet).dot(up);
        if found.0 != old.zone && old.zone.is_some() && old.position.is_some() && rise > 0.0 && self.shape.height > 0.0
        {
            let (lowered, points) = (feet - up * rise, self.zone_points(feet - up * rise));
            let below = zones.at(points, disguise);
            if below.0 == old.zone
                && zones.is_smaller(old.zone, found.0)
                && !has_floor([feet + up * ANKLE, lowered - up * ANKLE])
            {
                feet = lowered;
                found = below;
            }
        }
        let ((zone, access), position) = (found, Some(self.position()));
        let new = Standing { position, feet, disguise: disguise.clone(), zone, access, has_zones: !zones.is_empty() };
        let old = std::mem::replace(&mut self.standing, new);
        StandingChange {
            has_new_access: old.access != access && old.position.is_some(),
            old_disguise: (has_changed_clothes && old.position.is_some()).then_some(old.disguise),
        }
    }

    /// Takes its next disguise as one that it has had all along, as after a load.
    pub(crate) fn forget_standing(&mut self) {
        self.standing.position = None;
    }

    /// Whether it could stand at a place in its disguise.
    pub(crate) fn access_at(&self, feet: Vec3, zones: &Zones) -> Access {
        zones.at(self.zone_points(feet), &self.config.disguise).1
    }

    fn zone_points(&self, feet: Vec3) -> [Vec3; 2] {
        [0.5 * self.shape.height, ANKLE.min(self.shape.height)].map(|height| feet + self.shape.up() * height)
    }

    /// The zone that it is in.
    pub fn zone(&self) -> Option<ObjectId> {
        self.standing.zone
    }

    /// Whether that allows its disguise.
    pub fn access(&self) -> Access {
        self.standing.access
    }

    /// Whether the game uses zones or disguises with it. If not, factions alone decide who minds it.
    pub(crate) fn is_social(&self) -> bool {
        self.standing.has_zones || !self.config.disguise.is_empty() || self.config.suspicion > 0.0
    }

    /// What the calm crowd round it multiplies the speed of detection by.
    pub(crate) fn crowd_factor(&self) -> f32 {
        self.crowd_factor
    }

    pub(crate) fn set_crowd_factor(&mut self, factor: f32) {
        self.crowd_factor = factor;
    }

    /// How things stand for it.
    pub fn status(&self) -> TargetStatus {
        self.status.unwrap_or_default()
    }

    /// Has its next status count as a change.
    pub(crate) fn forget_status(&mut self) {
        self.status = None;
    }

    /// Returns whether that is a change.
    pub(crate) fn set_status(&mut self, status: TargetStatus) -> bool {
        self.status.replace(status) != Some(status)
    }
}
