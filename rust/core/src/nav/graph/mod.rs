//! Getting about with no navmesh: on foot, by leaps or by air, over a graph of waypoints.
//!
//! Everything here is found out from the level's colliders, and serves both dimensions. A flat world
//! lies in `(x, z)`, and gravity in it pulls along +Z.

mod bake;
mod cells;
mod leap;
mod network;
mod probe;
mod route;
mod stored;
mod track;
mod ways;

pub use bake::{Baked, Place};
use glam::Vec3;
pub use leap::Leap;
pub use network::{Edits, WaypointGraph};
pub(crate) use probe::Probe;
pub use probe::{Contact, Hull, Solids};
pub use route::Route;
use serde::{Deserialize, Serialize};
pub use stored::Stored;
pub use ways::Ways;

use crate::base::{BodyShape, up};
use crate::config::profile::Profile;

/// The room that a body needs, or that a link has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Size {
    /// From side to side.
    pub width: f32,
    /// From the soles up.
    pub height: f32,
}

/// How a link is travelled. The numbers are flags that users see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Over the ground.
    Walk = 1,
    /// Over a gap or a hurdle, or up to a ledge.
    Jump = 2,
    /// Off a ledge.
    Drop = 4,
    /// Straight through the air.
    Fly = 8,
    /// Straight, by anyone, whatever is in the way.
    Forced = 16,
}

/// One way from one waypoint to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The waypoints, by their places in the graph.
    pub ends: [u32; 2],
    /// How it is travelled.
    pub kind: Kind,
    /// The largest body that is known to fit.
    pub size: Size,
    /// At least the distance between its ends.
    pub cost: f32,
    /// The part of a jump or a drop that is in the air.
    pub leap: Option<Leap>,
}

/// What holds for all of one graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// Whether the world has two dimensions.
    pub is_flat: bool,
    /// The physics layers that are solid.
    pub mask: u32,
    /// The longest link.
    pub range: f32,
    /// The highest step that is walked up or down.
    pub step_height: f32,
    /// The steepest ground that is walked, in degrees.
    pub max_slope: f32,
    /// The kinds of link that are baked, as flags.
    pub kinds: u32,
    /// What times a leap.
    pub gravity: f32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { is_flat: false, mask: 1, range: 8.0, step_height: 0.3, max_slope: 45.0, kinds: 15, gravity: 9.8 }
    }
}

impl Limits {
    pub(crate) fn up(&self) -> Vec3 {
        up(self.is_flat)
    }

    /// The part of a vector that is across gravity.
    pub(crate) fn level(&self, vector: Vec3) -> Vec3 {
        vector.reject_from_normalized(self.up())
    }
}

/// A body, as far as it decides which ways are open.
#[derive(Clone, Copy, Debug)]
pub struct Traveller {
    size: Size,
    /// Whether gravity has no hold on it, as on any body seen from above.
    pub flies: bool,
    /// From its feet to the point that follows a path: for a flyer, its middle.
    pub middle: Vec3,
    jump_height: f32,
    jump_distance: f32,
    drop_height: f32,
}

impl Traveller {
    /// A body of this shape, with these abilities.
    pub fn new(shape: &BodyShape, profile: &Profile, is_flat: bool) -> Self {
        let (flies, width) = (if is_flat { !shape.is_side_on } else { profile.can_fly }, 2.0 * shape.radius);
        let &Profile { jump_height, jump_distance, drop_height, .. } = profile;
        let size = Size { width, height: if flies && is_flat { width } else { shape.height } };
        let middle = if flies { shape.up() * shape.height / 2.0 } else { Vec3::ZERO };
        Self { size, flies, middle, jump_height, jump_distance, drop_height }
    }

    /// Whether it fits a link, and is able to travel it.
    pub fn can_take(&self, link: &Link, limits: &Limits) -> bool {
        /// Lets a ledge be exactly as high as a jump.
        const LEEWAY: f32 = 0.01;
        let is_able = match (link.kind, link.leap) {
            (Kind::Forced, _) => return true,
            (Kind::Fly, _) => self.flies,
            (_, None) => !self.flies,
            (kind, Some(leap)) => {
                let may_jump = self.jump_height > 0.0
                    && leap.rise <= self.jump_height + LEEWAY
                    && leap.gap <= self.jump_distance + LEEWAY;
                let fall = (leap.start - leap.end).dot(limits.up());
                !self.flies && (kind == Kind::Drop || may_jump) && fall <= self.drop_height + LEEWAY
            }
        };
        is_able && self.size.width <= link.size.width && self.size.height <= link.size.height
    }
}

crate::save::persist_enum!(Kind { 1 Walk, 2 Jump, 4 Drop, 8 Fly, 16 Forced });
