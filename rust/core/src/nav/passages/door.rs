//! The shape of a door, and of its swing.

use glam::{Vec3, Vec3Swizzles};

use crate::base::geometry::{flat, nearest_on_segment, turned};
use crate::base::{Name, ObjectId};
use crate::config::profile::Profile;
use crate::nav::mesh::Doorway;
use crate::save::numbered;

/// A path is this far under a door's foot at most.
const MAX_DEPTH: f32 = 0.8;

numbered! {
    /// How a door's body moves.
    DoorMotion {
        /// It turns about its origin.
        Swing,
        /// It slides.
        Slide,
        /// An animation moves it.
        Animation,
        /// The game moves it.
        Manual,
    }
}

/// What the game has configured for a door.
#[derive(Clone, Debug, PartialEq)]
pub struct Door {
    /// The collider that moves.
    pub body: ObjectId,
    /// Where it stands when it is closed.
    pub doorway: Doorway,
    /// From its foot to its top. 0 in a flat world.
    pub height: f32,
    /// None if its leaf is not known to stand in anyone's way when it is open.
    pub swing: Option<Swing>,
    /// The seconds that it takes to open or close.
    pub duration: f32,
    /// Whether only those who have its key open it.
    pub is_locked: bool,
    /// The name of that key. Nobody has the empty one.
    pub key: Name,
    /// Whether it is evidence while it is left open.
    pub should_be_closed: bool,
}

/// How a door turns about a vertical axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swing {
    /// A point of the axis.
    pub hinge: Vec3,
    /// The angle to its left at position 1.
    pub radians: f32,
    /// Whether it can also go to position -1.
    pub is_two_way: bool,
}

impl Door {
    /// The position to open to, for someone who stands at a point: away from them, if it can.
    pub fn open_position(&self, user: Option<Vec3>) -> f32 {
        let is_two_way = self.swing.is_some_and(|swing| swing.is_two_way);
        if is_two_way && user.is_some_and(|user| self.swings_toward(1.0, user)) { -1.0 } else { 1.0 }
    }

    /// The ends of the leaf's foot at a position. One that does not swing is given where it stands when closed.
    pub fn leaf(&self, position: f32) -> [Vec3; 2] {
        let Some(Swing { hinge, radians, .. }) = self.swing else { return self.doorway.ends };
        self.doorway.ends.map(|end| (hinge + turned(end - hinge, radians * position)).with_y(end.y))
    }

    pub(crate) fn opens_for(&self, profile: &Profile) -> bool {
        profile.opens_doors && (!self.is_locked || (!self.key.is_empty() && profile.door_keys.contains(&self.key)))
    }

    /// Whether the leaf goes to the side that a point is on, as it opens to a position.
    pub(crate) fn swings_toward(&self, position: f32, point: Vec3) -> bool {
        let [a, b] = self.leaf(0.5 * position.signum());
        let side = if self.side(a).abs() > self.side(b).abs() { self.side(a) } else { self.side(b) };
        // One that turns about its middle goes to both.
        let is_revolving = self.side(a) * self.side(b) < -0.01;
        self.swing.is_some() && (is_revolving || side * self.side(point) > 0.0)
    }

    /// How far the leaf reaches from its hinge.
    pub(crate) fn swing_radius(&self) -> f32 {
        let reach = |swing: Swing| self.doorway.ends.map(|end| flat(end - swing.hinge).length());
        self.swing.map_or(0.0, |swing| reach(swing).into_iter().fold(0.0, f32::max))
    }

    /// The signed distance of a point from the plane of the doorway.
    pub(crate) fn side(&self, point: Vec3) -> f32 {
        self.doorway.along().0.perp_dot((point - self.doorway.ends[0]).xz())
    }

    pub(crate) fn is_level_with(&self, point: Vec3) -> bool {
        (-MAX_DEPTH..=self.height.max(1.0)).contains(&(point.y - self.doorway.ends[0].y))
    }

    /// The level distance from a point to the face of the leaf at a position.
    pub(crate) fn gap(&self, position: f32, point: Vec3) -> f32 {
        let [a, b] = self.leaf(position).map(flat);
        nearest_on_segment(a, b, flat(point)).distance(flat(point)) - self.doorway.thickness / 2.0
    }

    /// How far along a segment it goes through the doorway, or within `margin` of its ends.
    pub(crate) fn crossing(&self, [from, to]: [Vec3; 2], margin: f32) -> Option<f32> {
        let [before, after] = [from, to].map(|point| self.side(point));
        let share = ((before > 0.0) != (after > 0.0)).then(|| before / (before - after))?;
        let (point, (along, width)) = (from.lerp(to, share), self.doorway.along());
        let is_within = along.dot((point - self.doorway.centre()).xz()).abs() <= width / 2.0 + margin;
        (is_within && self.is_level_with(point)).then_some(share)
    }
}
