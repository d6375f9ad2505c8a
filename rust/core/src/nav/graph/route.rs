//! Plans a route from a body to a goal: straight if possible, and otherwise over the graph.

use glam::Vec3;
use pathfinding::directed::dijkstra::{build_path, dijkstra_all};

use super::query::MAX_TRIED;
use super::{GraphQuery, LinkKind};
use crate::nav::path::{GraphLink, PathLink, PathPoint};

/// How many waypoints at each end of a route may be cut out.
const MAX_CUT: usize = 3;

/// A route to a goal, or to the nearest reachable point.
#[derive(Debug, Default)]
pub struct GraphRoute {
    /// The waypoints, starting at the anchor. Empty if there is no anchor, or if the route is straight.
    pub waypoints: Vec<u32>,
    /// Whether it gets to the goal.
    pub is_complete: bool,
    /// Whether the route needed the graph, and the body could reach no waypoint.
    pub has_no_anchor: bool,
    pub(crate) points: Vec<PathPoint>,
}

impl GraphQuery<'_> {
    /// The route that the body takes from `feet` to `goal`.
    pub(crate) fn route(&mut self, feet: Vec3, goal: Vec3) -> GraphRoute {
        let Some(from) = self.start_point(feet) else {
            return GraphRoute { has_no_anchor: true, ..GraphRoute::default() };
        };
        let target = self.goal_point(goal);
        if let Some((end, is_complete)) = target.and_then(|(to, is_at)| Some((self.straight_end(from, to)?, is_at))) {
            return GraphRoute { points: vec![PathPoint::at(end)], is_complete, ..GraphRoute::default() };
        }
        let (mut route, end) = self.search_waypoints(from, goal, target);
        let (graph, abilities) = (self.graph, self.abilities);
        let last = route.waypoints.last().map_or(from, |&last| graph.point(last, abilities.flies));
        let end = match end {
            Some(end) => end,
            None => {
                let (by_graph, direct) = (self.furthest_toward(last, goal), self.furthest_toward(from, goal));
                if direct.distance(goal) <= by_graph.distance(goal) + 0.5 {
                    return GraphRoute { points: vec![PathPoint::at(direct)], ..route };
                }
                by_graph
            }
        };
        route.points.push(PathPoint::at(graph.point(route.waypoints[0], abilities.flies)));
        for link in route.waypoints.windows(2).filter_map(|pair| graph.link([pair[0], pair[1]], abilities)) {
            let to = graph.point(link.ends[1], abilities.flies);
            let (kind, leap, waypoint) = (link.kind, link.leap, graph.object(link.ends[1]));
            let by_link = |position| PathPoint {
                position,
                link: Some(PathLink::Graph(Box::new(GraphLink { kind, leap, waypoint }))),
            };
            match link.leap {
                Some(leap) => route.points.extend([PathPoint::at(leap.start), by_link(leap.end), PathPoint::at(to)]),
                None if link.kind == LinkKind::Forced => route.points.push(by_link(to)),
                None => route.points.push(PathPoint::at(to)),
            }
        }
        route.points.push(PathPoint::at(end));
        self.cut_corners(from, &mut route.points);
        route
    }

    /// The waypoints from the body's anchor to a goal, even if it could go straight there.
    pub fn find_path(&mut self, feet: Vec3, goal: Vec3) -> GraphRoute {
        let Some(from) = self.start_point(feet) else {
            return GraphRoute { has_no_anchor: true, ..GraphRoute::default() };
        };
        let target = self.goal_point(goal);
        let (mut route, _) = self.search_waypoints(from, goal, target);
        if !route.is_complete && self.is_directly_reachable(feet, goal) {
            route = GraphRoute { is_complete: true, ..GraphRoute::default() };
        }
        route
    }

    /// The waypoints toward a goal, and the point at which the body stops if it can reach `target`.
    fn search_waypoints(&mut self, from: Vec3, goal: Vec3, target: Option<(Vec3, bool)>) -> (GraphRoute, Option<Vec3>) {
        let (graph, abilities) = (self.graph, self.abilities);
        let Some(anchor) = self.anchor_from(from) else {
            return (GraphRoute { has_no_anchor: true, ..GraphRoute::default() }, None);
        };
        let found = |waypoints, end: Option<Vec3>| {
            let is_complete = end.is_some() && target.is_some_and(|(_, is_at)| is_at);
            (GraphRoute { waypoints, is_complete, ..GraphRoute::default() }, end)
        };
        let exit = target.and_then(|(to, _)| self.exit(to, |_| true));
        if let Some((last, end)) = exit {
            let (chain, visited) = graph.search([anchor, last], abilities);
            self.caster.cost += visited;
            if let Some(chain) = chain {
                return found(chain, Some(end));
            }
        }
        let reached = dijkstra_all(&anchor, |&waypoint| graph.successors(waypoint, abilities));
        self.caster.cost += reached.len() as u32;
        let is_reached = |waypoint: u32| waypoint == anchor || reached.contains_key(&waypoint);
        let exit = target.filter(|_| exit.is_some()).and_then(|(to, _)| self.exit(to, is_reached));
        let distance = |&waypoint: &u32| (graph.point(waypoint, abilities.flies).distance(goal).to_bits(), waypoint);
        let nearest = || reached.keys().copied().chain([anchor]).min_by_key(distance).unwrap_or(anchor);
        found(build_path(&exit.map_or_else(nearest, |(last, _)| last), &reached), exit.map(|(_, end)| end))
    }

    /// The nearest allowed waypoint from which the body can go straight to `to`, and where it then stops.
    fn exit(&mut self, to: Vec3, is_allowed: impl Fn(u32) -> bool) -> Option<(u32, Vec3)> {
        let mut tried = self.candidates(to).into_iter().filter(|&waypoint| is_allowed(waypoint)).take(MAX_TRIED);
        tried.find_map(|waypoint| {
            Some((waypoint, self.straight_end(self.graph.point(waypoint, self.abilities.flies), to)?))
        })
    }

    /// Leaves out the waypoints near the ends that the body need not visit, and any that it would turn back at.
    fn cut_corners(&mut self, from: Vec3, points: &mut Vec<PathPoint>) {
        let (mut index, mut cuts) = (0, 0);
        while index + 1 < points.len() {
            let before = index.checked_sub(1).map_or(from, |before| points[before].position);
            let [own, next] = [&points[index], &points[index + 1]];
            let is_near_an_end = (index == 0 && cuts < MAX_CUT) || index + MAX_CUT >= points.len();
            let is_worth_trying = is_near_an_end || (own.position - before).dot(next.position - own.position) < 0.0;
            let is_cut = own.link.is_none()
                && next.link.is_none()
                && is_worth_trying
                && self.straight_end(before, next.position).is_some_and(|end| end.distance(next.position) < 0.1);
            if is_cut {
                points.remove(index);
                cuts += 1;
            } else {
                index += 1;
            }
        }
    }

    /// The length of the way from one place to another, if there is one.
    pub(crate) fn distance(&mut self, from: Vec3, to: Vec3) -> Option<f32> {
        let feet = self.goal_point(from)?.0 - self.abilities.middle;
        let GraphRoute { points, is_complete, .. } = self.route(feet, to);
        is_complete.then(|| {
            points
                .iter()
                .fold((0.0, from), |(sum, last), point| (sum + point.position.distance(last), point.position))
                .0
        })
    }
}
