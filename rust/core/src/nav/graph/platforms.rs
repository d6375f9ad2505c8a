//! The moving platforms of a graph, as its agents see them.

use std::sync::Arc;

use glam::Vec3;
use parking_lot::Mutex;

use super::{GraphQuery, Leap, LinkKind};
use crate::base::ObjectId;
use crate::nav::{GraphLink, PathLink, PathPoint};

/// The platform under one end of a leap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Carrier {
    /// A waypoint that rides it.
    pub waypoint: u32,
    /// How far that waypoint was from its baked place when the leap was measured.
    pub offset: Vec3,
}

/// Where a waypoint has been carried to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlatformMotion {
    /// From its baked place.
    pub offset: Vec3,
    pub velocity: Vec3,
    /// The distance between the ends of its course, as far as that has been seen.
    pub extent: f32,
}

/// A waypoint that rides a platform.
#[derive(Clone, Debug)]
pub(super) struct MovingWaypoint {
    pub waypoint: u32,
    pub body: ObjectId,
    /// Shared with the survey, since it changes in every tick and the graph does not.
    pub motion: Arc<Mutex<PlatformMotion>>,
}

/// The platforms of a graph that have been seen to move.
#[derive(Clone, Debug, Default)]
pub struct Platforms {
    pub(super) waypoints: Vec<MovingWaypoint>,
    pub(super) bodies: Vec<ObjectId>,
    /// Whether some platform may yet turn out to lead somewhere new.
    pub(crate) is_surveying: bool,
}

impl Platforms {
    fn find(&self, waypoint: u32) -> Option<&MovingWaypoint> {
        self.waypoints.iter().find(|it| it.waypoint == waypoint)
    }

    /// Whether a waypoint rides a platform.
    pub(super) fn carries(&self, waypoint: u32) -> bool {
        self.find(waypoint).is_some()
    }

    /// How the ground under one end of a leap moves. Its offset is from where the leap was measured.
    pub(crate) fn motion(&self, carrier: Option<Carrier>) -> PlatformMotion {
        let Some((carrier, moving)) = carrier.and_then(|it| Some((it, self.find(it.waypoint)?))) else {
            return PlatformMotion::default();
        };
        let motion = *moving.motion.lock();
        PlatformMotion { offset: motion.offset - carrier.offset, ..motion }
    }

    /// Whether both ends of a leap are on one platform.
    pub(crate) fn is_on_one(&self, leap: &Leap) -> bool {
        let [from, to] = leap.carriers.map(|carrier| Some(self.find(carrier?.waypoint)?.body));
        from.is_some() && from == to
    }
}

/// The waypoint that is nearest to a point of a platform, among those that ride it.
pub(super) fn waypoint_on(query: &GraphQuery, body: ObjectId, point: Vec3) -> Option<u32> {
    let distance =
        |it: &MovingWaypoint| (query.graph.point(it.waypoint, false) + it.motion.lock().offset).distance(point);
    let riders = query.graph.platforms.waypoints.iter().filter(|it| it.body == body);
    riders.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|it| it.waypoint)
}

/// A walk to the point of a waypoint's platform that is now at `position`.
pub(super) fn walk_aboard(query: &GraphQuery, waypoint: u32, position: Vec3) -> PathPoint {
    let offset = query.graph.platforms.motion(Some(Carrier { waypoint, offset: Vec3::ZERO })).offset;
    let leap = Leap::aboard([position; 2], [Carrier { waypoint, offset }; 2]);
    let link = GraphLink { kind: LinkKind::Walk, leap: Some(leap), waypoint: query.graph.object(waypoint) };
    PathPoint { position, link: Some(PathLink::Graph(Box::new(link))) }
}

crate::save::persist! {
    Carrier as Carrier { waypoint, offset }
}
