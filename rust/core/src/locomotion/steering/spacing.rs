//! Spaces out bodies that are seen from the side. They pass through each other, and so may stop inside each other.

use glam::Vec3;

use crate::base::geometry::{flat, nearest_on_segment};
use crate::locomotion::context::MoveContext;
use crate::nav::avoidance::Neighbour;
use crate::nav::graph::GraphQuery;

/// The gap that a body leaves when it makes room. Places are tried this far apart, and this many each way.
const GAP: f32 = 0.1;
const PLACES: u8 = 40;
/// What each metre further from the target adds to a place's cost. A body that backs out of range only comes in again.
const RETREAT_COST: f32 = 2.0;

pub(super) fn is_inside_another(body: &MoveContext, neighbours: &[Neighbour]) -> bool {
    !is_free(body, neighbours, Vec3::ZERO, -GAP)
}

/// The offset to the best free place that the body can reach without running into its target.
pub(super) fn find_free_place(
    body: &MoveContext,
    neighbours: &[Neighbour],
    target: Option<Vec3>,
    query: &mut GraphQuery,
) -> Option<Vec3> {
    let target = target.map(|target| flat(target - body.feet));
    let is_clear = |offset: &Vec3| {
        target.is_none_or(|it| {
            nearest_on_segment(Vec3::ZERO, *offset, it).distance(it) >= it.length().min(3.0 * body.radius)
        })
    };
    let cost = |offset: &Vec3| {
        offset.length() + target.map_or(0.0, |it| RETREAT_COST * (it.distance(*offset) - it.length()).max(0.0))
    };
    let along = |way: Vec3| {
        (1..=PLACES).map(|place| way * GAP * f32::from(place)).find(|&offset| is_free(body, neighbours, offset, GAP))
    };
    let mut offsets: Vec<_> = [Vec3::X, Vec3::NEG_X].into_iter().filter_map(along).filter(is_clear).collect();
    offsets.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    offsets.into_iter().find(|&offset| query.has_room(body.feet, offset))
}

fn is_free(body: &MoveContext, neighbours: &[Neighbour], offset: Vec3, gap: f32) -> bool {
    let mut standing = neighbours.iter().filter(|other| other.is_standing());
    standing.all(|other| other.gap(body.feet + offset, body.radius) >= gap)
}
