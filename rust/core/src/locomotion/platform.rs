//! Waiting for a moving platform, walking on it, and getting on and off.

use glam::Vec3;

use super::context::MoveContext;
use super::motion::Movement;
use crate::nav::graph::{Leap, LinkKind, WaypointGraph};

/// A platform is where a link needs it when it is this near.
const AT_STOP: f32 = 0.15;
/// A body leaps ahead of a platform by no more than this share of its course, which it might otherwise never see.
const MAX_LEAD: f32 = 0.4;
/// A body that is this far above or below the place that it walks to has fallen off.
const MAX_HEIGHT_ERROR: f32 = 1.0;
/// One that is this far from where its leap should have it has been moved by the game.
const OFF_COURSE: f32 = 3.0;
/// A body lands this far over a platform, and as far as that goes in this many ticks, so that it is never inside it.
const HOVER: f32 = 0.04;
const LAG_TICKS: f32 = 2.0;
/// A step on or off is quickened by this share of the platform's speed.
const HURRY: f32 = 1.5;

/// What a body does about a link that has an end on a platform.
pub(super) enum Boarding {
    /// It walks by the first vector, on ground that has moved by the second.
    Walk([Vec3; 2]),
    Wait,
    /// The link starts now.
    Go,
    /// It was only a walk on the platform, and is over.
    Done,
    /// The body is not on the ground that the link starts from.
    Lost,
}

pub(super) fn approach(leap: &Leap, kind: LinkKind, body: &MoveContext, graph: &WaypointGraph) -> Boarding {
    let [from, to] = leap.carriers.map(|carrier| graph.platforms.motion(carrier));
    let is_walk_aboard = kind == LinkKind::Walk && graph.platforms.is_on_one(leap);
    let to_go = if is_walk_aboard { leap.end + to.offset } else { leap.start + from.offset } - body.feet;
    let level = graph.limits.level(to_go);
    if body.is_settled && to_go.distance(level) > MAX_HEIGHT_ERROR {
        return Boarding::Lost;
    }
    let reach = if is_walk_aboard || body.movement == Movement::Manual { body.waypoint_reach() } else { 0.1 };
    if level.length() > reach + LAG_TICKS * from.velocity.length() * body.delta {
        return Boarding::Walk([level.clamp_length_max(body.speed * body.delta), from.offset]);
    }
    if is_walk_aboard {
        return Boarding::Done;
    }
    let (to_stop, velocity) = (from.offset - to.offset, to.velocity - from.velocity);
    let slack = AT_STOP + velocity.length() * body.delta;
    // A body leaps for where the platform will be when it lands.
    let flight = if kind == LinkKind::Walk { 0.0 } else { leap.duration(&graph.limits) };
    let lead = (to.velocity.length().min(velocity.length()) * flight).min(MAX_LEAD * to.extent);
    let is_due = if lead < 2.0 * slack {
        to_stop.length() <= slack
    } else {
        (0.5 * lead..=lead + slack).contains(&to_stop.length()) && to_stop.angle_between(velocity) < 0.8
    };
    if is_due && to_go.distance(level) < 0.5 * MAX_HEIGHT_ERROR { Boarding::Go } else { Boarding::Wait }
}

/// This tick's move along such a link, which bends toward wherever its end has got to. None once it is behind.
pub(super) fn cross(
    (leap, progress): &mut (Leap, f32),
    kind: Option<LinkKind>,
    body: &MoveContext,
    graph: &WaypointGraph,
) -> Option<Vec3> {
    if *progress >= 1.0 {
        return None;
    }
    if *progress < 0.0 {
        leap.start = body.feet;
        *progress = 0.0;
    }
    let (limits, [from, to]) = (&graph.limits, leap.carriers.map(|carrier| graph.platforms.motion(carrier)));
    let is_step = kind == Some(LinkKind::Walk);
    let duration = match is_step {
        true => leap.start.distance(leap.end) / (body.speed.max(0.5) + HURRY * to.velocity.distance(from.velocity)),
        false => leap.duration(limits),
    };
    *progress = (*progress + body.delta / duration).min(1.0);
    let point = |share: f32| if is_step { leap.start.lerp(leap.end, share) } else { leap.point(share, 0.0, limits) };
    let lag = to.velocity * LAG_TICKS * body.delta;
    let end = leap.end + to.offset + limits.level(lag) + limits.up() * (HOVER + lag.dot(limits.up()).max(0.0));
    let offset = point(*progress) + (end - point(1.0)) * *progress - body.feet;
    (offset.length() < OFF_COURSE).then_some(offset)
}
