//! Doors and obstacles on a waypoint graph, which its bake knows nothing of.

use std::collections::VecDeque;

use glam::Vec3;

use super::bake::is_enabled;
use super::ground_trace::GroundTrace;
use super::{GraphQuery, Leap, LinkKind, WaypointLink};
use crate::base::geometry::nearest_on_segment;
use crate::base::{Bounds, ObjectId};
use crate::nav::{GraphLink, PathLink, PathPoint, Prism, go_round, shortest_way};

/// An obstacle is measured a little too large, so a line is blocked only if the body would be this far inside it.
const OVERLAP: f32 = 0.15;
/// A detour keeps this far from an obstacle.
const CLEARANCE: f32 = 0.15;
/// A detour looks at the obstacles this near to the blocked line, and at this many of their corners.
const DETOUR_RANGE: f32 = 3.0;
const MAX_CORNERS: usize = 24;
/// A body that jumps over an obstacle takes off and lands this far from it, and peaks this far over it.
const RUN_UP: f32 = 0.5;
const HEADROOM: f32 = 0.5;
/// The arc is checked for room in this many parts.
const ARC_POINTS: u32 = 12;

fn is_side_on(query: &GraphQuery) -> bool {
    query.graph.limits.is_flat && !query.abilities.flies
}

/// Whether a door that the body may not pass is on a line, or an obstacle that it has found no way round.
pub(super) fn is_barred(query: &GraphQuery, ends: [Vec3; 2]) -> bool {
    has_barred_door(query, ends) || (query.avoids_obstacles && is_obstructed(query, ends))
}

/// How far along a walk the body gets before a door that it may not pass, or with `minds_obstacles` an obstacle.
pub(super) fn first_barrier(query: &GraphQuery, trace: &GroundTrace, minds_obstacles: bool) -> Option<f32> {
    let traveller = query.traveller?;
    if traveller.nav.passages().is_empty() && traveller.obstacles().next().is_none() {
        return None;
    }
    let mut strides = trace.strides();
    strides
        .find(|&(_, ends)| has_barred_door(query, ends) || (minds_obstacles && is_obstructed(query, ends)))
        .map(|(distance, _)| distance)
}

fn has_barred_door(query: &GraphQuery, ends: [Vec3; 2]) -> bool {
    // Seen from the side, feet pass the very end of a door.
    let lift = query.graph.limits.up() * if is_side_on(query) { query.abilities.size.height / 2.0 } else { 0.0 };
    query.traveller.is_some_and(|it| it.barred_at(ends.map(|end| end + lift)).is_some())
}

pub(super) fn is_link_open(query: &GraphQuery, link: &WaypointLink) -> bool {
    let Some(traveller) = query.traveller else { return true };
    let [from, to] = link.ends.map(|end| query.graph.point(end, query.abilities.flies));
    let is_walked = matches!(link.kind, LinkKind::Walk | LinkKind::Fly);
    let is_barred = match link.leap {
        Some(leap) => {
            [[from, leap.start], [leap.start, leap.end], [leap.end, to]].iter().any(|&it| is_barred(query, it))
        }
        None => is_barred(query, [from, to]),
    };
    !is_barred && (is_walked || !traveller.avoided.contains(&query.graph.object(link.ends[1])))
}

/// Bends a route round the obstacles on it. Returns false if one has no way round.
pub(super) fn go_round_obstacles(query: &mut GraphQuery, from: Vec3, points: &mut Vec<PathPoint>) -> bool {
    let pieces: Vec<_> = obstacles(query).collect();
    if pieces.is_empty() {
        return true;
    }
    let (blocking, mut bent) = (Blocking::of(query), VecDeque::from(std::mem::take(points)));
    let is_clear = go_round(
        (from, &mut bent),
        usize::MAX,
        |point| pieces.iter().any(|piece| blocking.covers(piece, point)),
        |ends| pieces.iter().any(|piece| blocking.blocks(piece, ends)),
        |ends| {
            let reach = Bounds::around(&ends, DETOUR_RANGE);
            let near: Vec<_> = pieces.iter().copied().filter(|piece| piece.bounds(0.0).touches(&reach)).collect();
            if is_side_on(query) { jump_over(query, ends, &near) } else { walk_round(query, ends, &near) }
        },
    );
    *points = bent.into();
    is_clear
}

fn obstacles<'a>(query: &GraphQuery<'a>) -> impl Iterator<Item = &'a Prism> + use<'a> {
    query.traveller.into_iter().flat_map(|traveller| traveller.obstacles())
}

/// When an obstacle is in a body's way.
#[derive(Clone, Copy)]
struct Blocking {
    margin: f32,
    /// Seen from the side, a solid starts a step above the line that the feet follow, so lines above it count too.
    spacing: Vec3,
    lines: u32,
}

impl Blocking {
    fn of(query: &GraphQuery) -> Self {
        let (limits, width) = (query.graph.limits, query.abilities.size.width);
        if !is_side_on(query) {
            return Self { margin: (width / 2.0 - OVERLAP).max(0.0), spacing: Vec3::ZERO, lines: 1 };
        }
        let margin = (width / 4.0).clamp(0.05, OVERLAP);
        let lines = ((limits.step_height + 0.5) / (2.0 * margin)).ceil().min(16.0) as u32;
        Self { margin, spacing: limits.up() * 2.0 * margin, lines }
    }

    fn lifts(self) -> impl Iterator<Item = Vec3> {
        (0..self.lines).map(move |line| self.spacing * (line as f32 + 0.5))
    }

    fn covers(self, piece: &Prism, point: Vec3) -> bool {
        self.lifts().any(|lift| piece.contains(point + lift, self.margin + OVERLAP))
    }

    fn blocks(self, piece: &Prism, ends: [Vec3; 2]) -> bool {
        self.lifts().map(|lift| ends.map(|end| end + lift)).any(|ends| {
            // A body that is up against it may walk away.
            piece.meets(ends, if piece.contains(ends[0], self.margin) { 0.0 } else { self.margin })
        })
    }
}

pub(super) fn is_obstructed(query: &GraphQuery, ends: [Vec3; 2]) -> bool {
    obstacles(query).any(|piece| Blocking::of(query).blocks(piece, ends))
}

fn can_go(query: &mut GraphQuery, [from, to]: [Vec3; 2]) -> bool {
    query.straight_end(from, to).is_some_and(|end| end.distance(to) < 0.25)
}

fn walk_round(query: &mut GraphQuery, ends: [Vec3; 2], pieces: &[&Prism]) -> Option<Vec<PathPoint>> {
    let (room, middle) = (query.abilities.size.width / 2.0 + CLEARANCE, ends[0].midpoint(ends[1]));
    let mut corners: Vec<_> = pieces.iter().flat_map(|piece| piece.outline(room)).collect();
    corners.retain(|&corner| !pieces.iter().any(|piece| piece.contains(corner, room - CLEARANCE)));
    corners.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    corners.truncate(MAX_CORNERS);
    let on_ground = |corner: Vec3| match query.abilities.flies {
        true => Some(corner.with_y(middle.y)),
        false => query.free_point_near(corner, 2.0),
    };
    let corners: Vec<_> = corners.into_iter().filter_map(on_ground).collect();
    shortest_way(ends, &corners, |ends| !is_obstructed(query, ends) && can_go(query, ends))
}

fn jump_over(query: &mut GraphQuery, [from, to]: [Vec3; 2], pieces: &[&Prism]) -> Option<Vec<PathPoint>> {
    let mut bounds = Bounds::EMPTY;
    // Crates may be stacked on those that are in the way.
    for _ in 0..pieces.len() {
        let is_part = |it: &&&Prism| Blocking::of(query).blocks(it, [from, to]) || it.bounds(0.1).touches(&bounds);
        bounds = pieces.iter().filter(is_part).map(|piece| piece.bounds(0.0)).fold(bounds, Bounds::union);
    }
    if bounds.is_empty() {
        return can_go(query, [from, to]).then(Vec::new);
    }
    let ([low, high], way) = (bounds.corners(), (to.x - from.x).signum());
    let half = (high.x - low.x + query.abilities.size.width) / 2.0;
    let apex_over = |ground: Vec3| (ground.z - low.z).max(0.0) * 1.5 + HEADROOM;
    let beside = nearest_on_segment(from, to, low.midpoint(high));
    // An arc is as high as the obstacle only over its middle part.
    let reach = (half + RUN_UP).max(half / (1.0 - (beside.z - low.z).max(0.0) / apex_over(beside)).sqrt());
    let [start, end] = [-way, way]
        .map(|side| query.free_point_near(from.midpoint(to).with_x(low.x.midpoint(high.x) + side * reach), 2.0));
    let (start, end) = (start?, end?);
    let rise = (start.z - low.z).max(0.0);
    let leap = Leap { start, end, apex: apex_over(start), rise, gap: high.x - low.x, carriers: [None; 2] };
    let link =
        WaypointLink { ends: [0; 2], kind: LinkKind::Jump, size: query.abilities.size, cost: 0.0, leap: Some(leap) };
    let limits = query.graph.limits;
    let is_possible = is_enabled(&query.caster, link.kind)
        && query.abilities.can_take(&link, &limits)
        && (1..ARC_POINTS).all(|step| query.fits(leap.point(step as f32 / ARC_POINTS as f32, 0.0, &limits)))
        && can_go(query, [from, start]);
    let jump = PathLink::Graph(Box::new(GraphLink { kind: link.kind, leap: link.leap, waypoint: ObjectId(0) }));
    is_possible.then(|| vec![PathPoint::at(start), PathPoint { position: end, link: Some(jump) }])
}
