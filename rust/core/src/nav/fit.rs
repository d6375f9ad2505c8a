//! Whether a body suits the ground that it is given, as rays against the level tell.

use std::f32::consts::PI;

use glam::Vec3;

use super::graph::{LinkKind, StaticColliders, WaypointGraph};
use crate::base::BodyShape;
use crate::base::geometry::turned;

/// A body may be this much larger than the room that it has.
const TOLERANCE: f32 = 0.02;
/// In how many directions a gap is looked for.
const WAYS: u32 = 6;
/// Two walls face each other if their normals' product is below this. Those of a room's corner do not.
const FACING: f32 = -0.8;
/// How far a baked mesh may float over the floor.
const MAX_FLOAT: f32 = 0.8;
/// A waypoint stands on a ledge if it has this much room above its ground. One in the middle of a corridor that is seen
/// from above has less, or else is too far from the wall below it to have any ground.
const LEDGE_HEADROOM: f32 = 3.1;

/// A place on a mesh that has too little room for a body.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    /// Where it is.
    pub place: Vec3,
    /// The width or the height that there is.
    pub room: f32,
}

/// Measures the gaps between facing walls at a portal. One that is short may be at the mouth of a gap, and not in it.
pub fn narrow_gap([a, b]: [Vec3; 2], shape: &BodyShape, mask: u32, level: &mut dyn StaticColliders) -> Option<Misfit> {
    let (width, middle, along) = (2.0 * shape.radius, a.midpoint(b), (b - a).with_y(0.0).try_normalize()?);
    let in_middle = (0..WAYS).map(|way| (middle, turned(along, PI * way as f32 / WAYS as f32)));
    let beside = [-1.0, -0.5, 0.5, 1.0].map(|share| (middle + along.cross(Vec3::Y) * share * shape.radius, along));
    in_middle.chain(beside.into_iter().filter(|_| a.distance(b) < width)).find_map(|(place, way)| {
        let from = place + Vec3::Y * shape.height / 4.0;
        let one = level.ray([from, from + way * width], mask)?;
        let other = level.ray([from, from - way * width], mask)?;
        let room = (other.point - one.point).dot(one.normal);
        (one.normal.dot(other.normal) < FACING && room < width - TOLERANCE).then_some(Misfit { place, room })
    })
}

/// Measures the headroom in the middle of a portal, and under anything that a head would meet along it.
pub fn low_ceiling([a, b]: [Vec3; 2], shape: &BodyShape, mask: u32, level: &mut dyn StaticColliders) -> Option<Misfit> {
    let height = shape.height - TOLERANCE;
    let mut hit = |from: Vec3, to: Vec3| level.ray([from, to], mask).map(|hit| hit.point);
    let mut floor = |point: Vec3| hit(point + Vec3::Y * 0.1, point - Vec3::Y * MAX_FLOAT);
    let (start, end) = (floor(a)? + Vec3::Y * height, floor(b)? + Vec3::Y * height);
    let beam = hit(start, end).map(|point| (point.distance(start) + 0.03) / end.distance(start));
    [Some(0.5), beam].into_iter().flatten().find_map(|share| {
        let point = a.lerp(b, share) + Vec3::Y * 0.1;
        let place = hit(point, point - Vec3::Y * MAX_FLOAT)?;
        let ceiling = hit(point, place + Vec3::Y * height)?;
        Some(Misfit { place, room: ceiling.y - place.y })
    })
}

/// Whether a flat graph is a platformer's: it has links for walkers, and most of its waypoints stand on ledges.
pub fn is_side_on(graph: &WaypointGraph, level: &mut dyn StaticColliders) -> bool {
    let up = crate::base::up(true);
    let is_ledge =
        |ground: &Vec3| level.ray([ground + up * 0.1, ground + up * LEDGE_HEADROOM], graph.limits.mask).is_none();
    graph.links().iter().any(|link| !matches!(link.kind, LinkKind::Fly | LinkKind::Forced))
        && 2 * graph.grounds().flatten().filter(is_ledge).count() > graph.grounds().count()
}
