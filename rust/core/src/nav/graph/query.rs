//! Straight-line reachability for one body, tested against the level's colliders.

use glam::Vec3;

use super::bake::HOVER_HEIGHT;
use super::barriers::{first_barrier, is_barred, is_obstructed};
use super::ground_trace::TraceEnd;
use super::platforms::waypoint_on;
use super::{BodyAbilities, BodySize, LinkKind, ShapeCaster, StaticColliders, WaypointGraph};
use crate::nav::Traveller;
use crate::nav::mesh::nearest_on_segment;

/// A goal is on a floor if it is at most `HEAD_HEIGHT` above it, or at most `MAX_SINK` below it.
const HEAD_HEIGHT: f32 = 2.0;
const MAX_SINK: f32 = 0.5;
/// How far below a point in the air to look for ground.
const GROUND_SEARCH_DEPTH: f32 = 30.0;
/// The longest walk that is simulated.
const MAX_WALK: f32 = 100.0;
/// A flight that an obstacle is on is shortened in this many parts.
const PARTS: u32 = 32;
/// The share of its width that a body needs to keep to a way. It slides past what touches the rest.
const GOING_ON: f32 = 0.75;
/// A point this near to a link is on it.
const ON_LINK: f32 = 0.15;
/// An anchor, the waypoint at which a body joins the graph, is one of this many nearest waypoints, within
/// `ANCHOR_RANGE` times the graph's range.
pub(super) const MAX_TRIED: usize = 16;
const ANCHOR_RANGE: f32 = 4.0;

/// Answers reachability and path queries on a waypoint graph, for one body.
pub struct GraphQuery<'a> {
    pub(super) graph: &'a WaypointGraph,
    pub(super) abilities: BodyAbilities,
    pub(super) caster: ShapeCaster<'a>,
    /// The waypoints of the moving platforms that the body and the goal of its route are on, if any.
    pub(super) aboard: [Option<u32>; 2],
    /// With none, it knows of no doors, ladders, lifts or obstacles.
    pub(super) traveller: Option<Traveller<'a>>,
    /// Whether obstacles close the lines that they are on. Otherwise a route is bent round them afterwards.
    pub(super) avoids_obstacles: bool,
}

impl<'a> GraphQuery<'a> {
    /// Queries on `graph` for a body with these abilities, among these colliders.
    pub fn new(graph: &'a WaypointGraph, abilities: BodyAbilities, colliders: &'a mut dyn StaticColliders) -> Self {
        Self {
            graph,
            abilities,
            aboard: [None; 2],
            caster: ShapeCaster::new(colliders, graph.limits).among(&graph.platforms.bodies),
            traveller: None,
            avoids_obstacles: false,
        }
    }

    /// The same queries, among the doors, ladders, lifts and obstacles of the body's world.
    #[must_use]
    pub fn for_traveller(self, traveller: Traveller<'a>) -> Self {
        Self { traveller: Some(traveller), ..self }
    }

    /// The work done so far, in rays.
    pub fn cost(&self) -> u32 {
        self.caster.cost
    }

    /// Whether the body can go straight from `feet` to `goal`.
    pub fn is_directly_reachable(&mut self, feet: Vec3, goal: Vec3) -> bool {
        self.straight_to(feet, goal).is_some()
    }

    /// Where the body stops, if it can go straight from `feet` to `goal`.
    pub(crate) fn straight_to(&mut self, feet: Vec3, goal: Vec3) -> Option<Vec3> {
        let from = self.start_point(feet).filter(|&from| !is_obstructed(self, [from, goal]))?;
        if self.is_along_a_link([from, goal]) && !is_barred(self, [from, goal]) {
            return Some(goal);
        }
        let (to, _) = self.goal_point(goal).filter(|&(_, is_at)| is_at)?;
        self.straight_end(from, to)
    }

    /// Whether the body can go straight from `feet` to a point of its path.
    pub(crate) fn can_walk_to(&mut self, feet: Vec3, point: Vec3) -> bool {
        self.start_point(feet)
            .filter(|&from| !is_obstructed(self, [from, point]))
            .and_then(|from| self.straight_end(from, point))
            .is_some_and(|end| end.distance(point) < 0.1)
    }

    /// Whether a body that is on its way to a point can keep to it. That takes less room than setting out does, or a
    /// way that only just fits would be taken and dropped by turns.
    pub(crate) fn can_go_on_to(&mut self, feet: Vec3, point: Vec3) -> bool {
        let abilities = self.abilities;
        // Doors keep crowds at a doorway's edge. With none, the strict test keeps bodies from wedging a gap.
        if self.traveller.is_some_and(|traveller| !traveller.nav.passages().is_empty()) {
            self.abilities.size.width *= GOING_ON;
        }
        let can_go_on = self.can_walk_to(feet, point);
        self.abilities = abilities;
        can_go_on
    }

    /// Whether the body can take a horizontal step from `feet` and stay clear of any edge.
    pub(crate) fn has_room(&mut self, feet: Vec3, step: Vec3) -> bool {
        let (way, length) = step.normalize_and_length();
        let beyond = way * (length + self.abilities.size.width / 2.0);
        self.start_point(feet)
            .is_some_and(|from| (self.furthest_toward(from, from + beyond) - from).dot(way) >= length - 1e-3)
    }

    /// The nearest waypoint that the body can go straight to from `feet`.
    pub fn anchor(&mut self, feet: Vec3) -> Option<u32> {
        self.start_point(feet).and_then(|from| self.anchor_from(from))
    }

    /// Where a path from `feet` starts: a flyer's middle, or the ground that a walker stands on or falls to.
    pub(super) fn start_point(&mut self, feet: Vec3) -> Option<Vec3> {
        if self.abilities.flies {
            return Some(feet + self.abilities.middle);
        }
        // A body may stand on a ledge by its rim alone.
        let rim = 0.45 * self.abilities.size.width;
        let sides = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        let sides = &sides[..if self.caster.limits.is_flat { 3 } else { 5 }];
        let platform = sides.iter().find_map(|&side| self.caster.platform_at(feet + side * rim, 0.3, 0.3 + rim));
        self.caster.stand_on(platform.map(|(body, _)| body));
        self.aboard = [platform.and_then(|(body, point)| waypoint_on(self, body, point)), None];
        if self.graph.is_empty() {
            self.caster.avoid_platforms(feet);
        }
        let near = sides.iter().find_map(|&side| self.caster.floor(feet + side * rim, 0.3, 0.3 + rim));
        near.or_else(|| self.caster.floor(feet, 0.0, GROUND_SEARCH_DEPTH)).map(|floor| floor.point)
    }

    /// The point that the body would go to for a goal, and whether that counts as reaching the goal.
    pub(crate) fn goal_point(&mut self, goal: Vec3) -> Option<(Vec3, bool)> {
        let up = self.caster.up;
        if self.abilities.flies {
            let clearance = self.abilities.size.height / 2.0 + 0.1;
            let hover = if self.caster.limits.is_flat { clearance } else { clearance.max(HOVER_HEIGHT) };
            return Some((
                self.caster.floor(goal, 0.1, clearance).map_or(goal, |floor| floor.point + up * hover),
                true,
            ));
        }
        let floor = self.caster.floor(goal, MAX_SINK, GROUND_SEARCH_DEPTH)?.point;
        Some((floor, (goal - floor).dot(up) <= HEAD_HEIGHT))
    }

    /// Like [`Self::goal_point`], for a route, which may end on a moving platform and is otherwise on the fixed level.
    pub(super) fn route_target(&mut self, goal: Vec3) -> Option<(Vec3, bool)> {
        self.caster.stand_on(None);
        let platform = self.caster.platform_at(goal, 0.15, HEAD_HEIGHT).filter(|_| !self.abilities.flies);
        self.aboard[1] = platform.and_then(|(body, point)| waypoint_on(self, body, point));
        platform.map(|(_, point)| (point, true)).or_else(|| self.goal_point(goal))
    }

    /// A place near a point where there is room for the body, if there is one.
    pub(crate) fn free_point_near(&mut self, point: Vec3, depth: f32) -> Option<Vec3> {
        let position = match self.abilities.flies {
            true => self.goal_point(point)?.0,
            false => self.caster.floor(point, 2.0 * MAX_SINK, depth)?.point,
        };
        self.fits(position).then_some(position)
    }

    pub(super) fn fits(&mut self, position: Vec3) -> bool {
        let (hull, lift) = if self.abilities.flies {
            (self.abilities.size, 0.0)
        } else {
            self.caster.hull_above_step(self.abilities.size)
        };
        self.caster.fits(hull, self.abilities.flies, position + self.caster.up * lift)
    }

    fn is_along_a_link(&self, ends: [Vec3; 2]) -> bool {
        let Self { graph, abilities, .. } = *self;
        let starts = graph.near(ends[0], graph.limits.range + HOVER_HEIGHT, abilities.flies);
        starts.into_iter().flat_map(|start| graph.links_from(start, abilities)).any(|link| {
            let [a, b] = link.ends.map(|end| graph.point(end, abilities.flies));
            let slack = ON_LINK.min((link.size.width - abilities.size.width) / 2.0);
            matches!(link.kind, LinkKind::Walk | LinkKind::Fly)
                && link.leap.is_none()
                && (b - a).dot(ends[1] - ends[0]) >= 0.0
                && ends.iter().all(|&end| nearest_on_segment(a, b, end).distance(end) <= slack)
        })
    }

    /// Where the body stops, if it can go straight between two points. A wall may stop it slightly short.
    pub(crate) fn straight_end(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let BodyAbilities { size, flies, .. } = self.abilities;
        let head = if flies { Vec3::ZERO } else { self.caster.up * size.height * 0.9 };
        if is_barred(self, [from, to]) {
            return None;
        }
        if self.is_along_a_link([from, to]) {
            return Some(to);
        }
        let is_excluded = from.distance(to) > MAX_WALK || self.graph.is_disabled([from, to], flies);
        if is_excluded || !self.caster.is_open(from + head, to + head) {
            return None;
        }
        let slack = size.width.max(if flies { size.height } else { 0.0 }) / 2.0 + 0.05;
        if flies {
            let stop = from.lerp(to, self.caster.sweep(size, true, from, to));
            // A body that meets a wall at a slant stops well short, and then slides along it.
            let slim = BodySize { width: size.width / 4.0, height: size.height / 4.0 };
            let gap = stop.distance(to);
            let is_near =
                gap <= slack || (gap <= 3.0 * slack && !self.fits(to) && self.caster.sweep(slim, true, stop, to) > 0.5);
            return is_near.then_some(stop);
        }
        let trace = self.caster.trace_ground(from, to);
        if trace.end != TraceEnd::Complete || (trace.last() - to).dot(self.caster.up).abs() > 0.2 {
            return None;
        }
        // Over uneven ground, the line between the ends may miss what the walk meets, and no detour would be added.
        if first_barrier(self, &trace, !is_obstructed(self, [from, to])).is_some() {
            return None;
        }
        let run = self.caster.clear_distance(&trace, f32::MAX, size);
        (run >= trace.length() - slack).then(|| trace.at(run).point)
    }

    /// How far the body gets if it goes straight toward a point, keeping back from any edge, barred door or obstacle.
    pub(crate) fn furthest_toward(&mut self, from: Vec3, toward: Vec3) -> Vec3 {
        let (BodyAbilities { size, flies, .. }, toward) = (self.abilities, from.move_towards(toward, MAX_WALK));
        let end = if flies {
            let end = from.lerp(toward, self.caster.sweep(size, true, from, toward)).move_towards(from, 0.05);
            let door = self.traveller.and_then(|traveller| traveller.barred_at([from, end]));
            let end = door.map_or(end, |door| door.move_towards(from, size.width / 2.0 + 0.15));
            let mut shorter = (0..=PARTS).map(|part| end.lerp(from, part as f32 / PARTS as f32));
            shorter.find(|&end| !is_obstructed(self, [from, end])).unwrap_or(from)
        } else {
            let trace = self.caster.trace_ground(from, toward);
            let limit = trace.length() - if trace.end == TraceEnd::Complete { 0.0 } else { size.width / 2.0 };
            let limit =
                first_barrier(self, &trace, true).map_or(limit, |barrier| limit.min(barrier - size.width / 2.0 - 0.05));
            trace.at(self.caster.clear_distance(&trace, limit.max(0.0), size)).point
        };
        if self.graph.is_disabled([from, end], flies) { from } else { end }
    }

    /// The waypoints in anchor range of a position, nearest first.
    pub(super) fn candidates(&self, position: Vec3) -> Vec<u32> {
        self.graph.near(position, ANCHOR_RANGE * self.graph.limits.range, self.abilities.flies)
    }

    pub(super) fn anchor_from(&mut self, from: Vec3) -> Option<u32> {
        let (graph, abilities) = (self.graph, self.abilities);
        if self.aboard[0].is_some() {
            return self.aboard[0];
        }
        let mut candidates = self.candidates(from);
        candidates.truncate(4 * MAX_TRIED);
        // Waypoints with no usable link out are tried last.
        let (open, dead_ends): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|&waypoint| graph.links_from(waypoint, abilities).next().is_some());
        if !self.fits(from) {
            // The body overlaps a wall, so test with a narrower one to let it out.
            self.abilities.size.width /= 4.0;
        }
        let mut tried = open.into_iter().take(MAX_TRIED).chain(dead_ends.into_iter().take(MAX_TRIED));
        let anchor = tried.find(|&waypoint| self.straight_end(from, graph.point(waypoint, abilities.flies)).is_some());
        self.abilities = abilities;
        anchor
    }
}
