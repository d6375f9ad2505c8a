//! Navigation without a navmesh: walking, leaping or flying over a graph of waypoints.
//!
//! All of it is computed from the level's colliders, in 2D and 3D. A 2D world lies in `(x, z)`, with gravity along +Z.

mod bake;
mod barriers;
mod caster;
mod cells;
mod course;
mod crossing;
mod ground_trace;
mod landings;
mod leap;
mod platforms;
mod query;
mod route;
mod stored;
mod survey;
mod transfer;
mod waypoint_graph;

pub use bake::{BakedGraph, BakedWaypoint, MAX_ABOVE_GROUND, MAX_BELOW_GROUND};
pub(crate) use caster::ShapeCaster;
pub use caster::{Hull, StaticColliders, SurfaceHit};
pub(crate) use cells::{cells_around, places_near};
use glam::Vec3;
pub(crate) use landings::has_landing;
pub use leap::Leap;
pub use platforms::{Carrier, Platforms};
pub use query::GraphQuery;
pub use route::GraphRoute;
use serde::{Deserialize, Serialize};
pub use stored::StoredBake;
pub use survey::{PlatformSighting, PlatformSurvey};
pub use waypoint_graph::{LinkOverrides, WaypointGraph};

use crate::base::{BodyShape, up};
use crate::config::profile::Profile;

/// The room that a body needs, or that a link has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodySize {
    /// From side to side.
    pub width: f32,
    /// From the soles up.
    pub height: f32,
}

/// How a link is travelled. The numbers are flags that users see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkKind {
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
    /// Up or down a ladder. No bake has this kind or the next.
    Ladder = 32,
    /// On a lift.
    Lift = 64,
}

/// A one-way link between two waypoints.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaypointLink {
    /// The indices of its start and end waypoints.
    pub ends: [u32; 2],
    /// How it is travelled.
    pub kind: LinkKind,
    /// The largest body that is known to fit.
    pub size: BodySize,
    /// At least the distance between its ends.
    pub cost: f32,
    /// The part of a jump or a drop that is in the air.
    pub leap: Option<Leap>,
}

/// The settings of one graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GraphLimits {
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
    /// The gravity that sets a leap's duration.
    pub gravity: f32,
}

impl Default for GraphLimits {
    fn default() -> Self {
        Self { is_flat: false, mask: 1, range: 8.0, step_height: 0.3, max_slope: 45.0, kinds: 15, gravity: 9.8 }
    }
}

impl GraphLimits {
    /// The unit vector against gravity.
    pub fn up(&self) -> Vec3 {
        up(self.is_flat)
    }

    /// The horizontal part of a vector, perpendicular to gravity.
    pub fn level(&self, vector: Vec3) -> Vec3 {
        vector.reject_from_normalized(self.up())
    }
}

/// The size and abilities of a body, which select the links that it can take.
#[derive(Clone, Copy, Debug)]
pub struct BodyAbilities {
    size: BodySize,
    /// Whether it ignores gravity, as any body in a top-down 2D world does.
    pub flies: bool,
    /// From its feet to the point that follows a path: for a flyer, its middle.
    pub middle: Vec3,
    jump_height: f32,
    jump_distance: f32,
    drop_height: f32,
}

impl BodyAbilities {
    /// A body of this shape, with these abilities.
    pub fn new(shape: &BodyShape, profile: &Profile, is_flat: bool) -> Self {
        let (flies, width) = (if is_flat { !shape.is_side_on } else { profile.can_fly }, 2.0 * shape.radius);
        let &Profile { jump_height, jump_distance, drop_height, .. } = profile;
        let size = BodySize { width, height: if flies && is_flat { width } else { shape.height } };
        let middle = if flies { shape.up() * shape.height / 2.0 } else { Vec3::ZERO };
        Self { size, flies, middle, jump_height, jump_distance, drop_height }
    }

    /// Whether it fits a link, and is able to travel it.
    pub fn can_take(&self, link: &WaypointLink, limits: &GraphLimits) -> bool {
        /// Lets a ledge be exactly as high as a jump.
        const TOLERANCE: f32 = 0.01;
        let is_able = match (link.kind, link.leap) {
            (LinkKind::Forced, _) => return true,
            (LinkKind::Fly, _) => self.flies,
            (_, None) => !self.flies,
            (kind, Some(leap)) => {
                let may_jump = self.jump_height > 0.0
                    && leap.rise <= self.jump_height + TOLERANCE
                    && leap.gap <= self.jump_distance + TOLERANCE;
                let fall = (leap.start - leap.end).dot(limits.up());
                !self.flies && (kind != LinkKind::Jump || may_jump) && fall <= self.drop_height + TOLERANCE
            }
        };
        is_able && self.size.width <= link.size.width && self.size.height <= link.size.height
    }
}

crate::save::persist_enum!(LinkKind { 1 Walk, 2 Jump, 4 Drop, 8 Fly, 16 Forced, 32 Ladder, 64 Lift });
