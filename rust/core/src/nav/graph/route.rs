//! Plans a route from a body to a goal: straight if possible, and otherwise over the graph.

use glam::Vec3;
use pathfinding::directed::astar::astar;
use pathfinding::directed::dijkstra::{build_path, dijkstra_all};

use super::barriers::{go_round_obstacles, is_link_open};
use super::landings::{PassageLink, passage_links};
use super::platforms::walk_aboard;
use super::query::MAX_TRIED;
use super::{GraphQuery, LinkKind, WaypointLink};
use crate::nav::path::{GraphLink, PathLink, PathPoint};

/// How many waypoints at each end of a route may be cut out.
const MAX_CUT: usize = 3;
/// Searches use integer costs, with this many units per metre.
const COST_SCALE: f32 = 1024.0;

/// A route to a goal, or to the nearest reachable point.
#[derive(Debug, Default)]
pub struct GraphRoute {
    /// The waypoints, starting at the anchor. Empty if there is no anchor, or if the route is straight.
    pub waypoints: Vec<u32>,
    /// Whether it gets to the goal.
    pub is_complete: bool,
    /// Whether the route needed the graph, and the body could reach no waypoint.
    pub has_no_anchor: bool,
    /// Whether it falls short only because of obstacles.
    pub(crate) is_cut_off: bool,
    pub(crate) points: Vec<PathPoint>,
}

impl GraphQuery<'_> {
    /// The cheapest path of links between two waypoints (A*), including both.
    pub fn search(&self, ends: [u32; 2]) -> Option<Vec<u32>> {
        self.search_among(ends, &[]).0
    }

    /// The cheapest link between two waypoints that the body can take.
    pub fn link(&self, [from, to]: [u32; 2]) -> Option<WaypointLink> {
        let links =
            self.graph.links_from(from, self.abilities).filter(|link| link.ends[1] == to && is_link_open(self, link));
        links.min_by(|a, b| a.cost.total_cmp(&b.cost)).copied()
    }

    /// The route that the body takes from `feet` to `goal`.
    pub(crate) fn route(&mut self, feet: Vec3, goal: Vec3) -> GraphRoute {
        let Some(from) = self.start_point(feet) else {
            return GraphRoute { has_no_anchor: true, ..GraphRoute::default() };
        };
        let mut route = self.route_from(from, goal);
        if go_round_obstacles(self, from, &mut route.points) {
            return route;
        }
        self.avoids_obstacles = true;
        let other = self.route_from(from, goal);
        self.avoids_obstacles = false;
        GraphRoute { is_cut_off: route.is_complete && !other.is_complete, has_no_anchor: route.has_no_anchor, ..other }
    }

    fn route_from(&mut self, from: Vec3, goal: Vec3) -> GraphRoute {
        let target = self.route_target(goal);
        let straight = target.filter(|_| self.aboard == [None; 2]);
        if let Some((end, is_complete)) = straight.and_then(|(to, is_at)| Some((self.straight_end(from, to)?, is_at))) {
            return GraphRoute { points: vec![PathPoint::at(end)], is_complete, ..GraphRoute::default() };
        }
        let passages = passage_links(self);
        let (mut route, end) = self.search_waypoints(from, goal, target, &passages);
        let (graph, abilities) = (self.graph, self.abilities);
        let last = route.waypoints.last().map_or(from, |&last| graph.point(last, abilities.flies));
        let end = match end {
            Some(end) => Some(end),
            None if route.waypoints.last().is_some_and(|&last| graph.platforms.carries(last)) => None,
            None => {
                let (by_graph, direct) = (self.furthest_toward(last, goal), self.furthest_toward(from, goal));
                if self.aboard[0].is_none() && direct.distance(goal) <= by_graph.distance(goal) + 0.5 {
                    return GraphRoute { points: vec![PathPoint::at(direct)], ..route };
                }
                Some(by_graph)
            }
        };
        if self.aboard[0].is_none() {
            route.points.push(PathPoint::at(graph.point(route.waypoints[0], abilities.flies)));
        }
        for pair in route.waypoints.windows(2) {
            let to = graph.point(pair[1], abilities.flies);
            let link = self.link([pair[0], pair[1]]);
            let between = passages.iter().filter(|it| it.landings.map(|it| it.waypoint) == pair);
            let cheaper = between.filter(|it| link.is_none_or(|link| it.cost < link.cost));
            if let Some(&PassageLink { passage, kind, landings: [on, off], .. }) =
                cheaper.min_by(|a, b| a.cost.total_cmp(&b.cost))
            {
                let link = Some(PathLink::Graph(Box::new(GraphLink { kind, leap: None, waypoint: passage })));
                route.points.extend([
                    PathPoint::at(on.point),
                    PathPoint { position: off.point, link },
                    PathPoint::at(to),
                ]);
                continue;
            }
            let Some(link) = link else { continue };
            let (kind, leap, waypoint) = (link.kind, link.leap, graph.object(link.ends[1]));
            let by_link = |position| PathPoint {
                position,
                link: Some(PathLink::Graph(Box::new(GraphLink { kind, leap, waypoint }))),
            };
            match link.leap {
                // Only the link itself knows where a point of a platform has got to.
                Some(leap) => {
                    route.points.extend(leap.carriers[0].is_none().then_some(PathPoint::at(leap.start)));
                    route.points.push(by_link(leap.end));
                    route.points.extend(leap.carriers[1].is_none().then_some(PathPoint::at(to)));
                }
                None if link.kind == LinkKind::Forced => route.points.push(by_link(to)),
                None => route.points.push(PathPoint::at(to)),
            }
        }
        route.points.extend(end.map(|end| match self.aboard[1].filter(|_| route.is_complete) {
            Some(waypoint) => walk_aboard(self, waypoint, end),
            None => PathPoint::at(end),
        }));
        if !route.is_complete && graph.platforms.is_surveying {
            // A platform may yet offer a way, so the body takes no leap that it might be unable to undo.
            route.points.truncate(route.points.iter().take_while(|point| point.link.is_none()).count());
        }
        self.cut_corners(from, &mut route.points);
        route
    }

    /// The waypoints from the body's anchor to a goal, even if it could go straight there.
    pub fn find_path(&mut self, feet: Vec3, goal: Vec3) -> GraphRoute {
        let Some(from) = self.start_point(feet) else {
            return GraphRoute { has_no_anchor: true, ..GraphRoute::default() };
        };
        let target = self.route_target(goal);
        let passages = passage_links(self);
        let (mut route, _) = self.search_waypoints(from, goal, target, &passages);
        if !route.is_complete && self.is_directly_reachable(feet, goal) {
            route = GraphRoute { is_complete: true, ..GraphRoute::default() };
        }
        route
    }

    /// The waypoints toward a goal, and the point at which the body stops if it can reach `target`.
    fn search_waypoints(
        &mut self,
        from: Vec3,
        goal: Vec3,
        target: Option<(Vec3, bool)>,
        passages: &[PassageLink],
    ) -> (GraphRoute, Option<Vec3>) {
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
            let (chain, visited) = self.search_among([anchor, last], passages);
            self.caster.cost += visited;
            if let Some(chain) = chain {
                return found(chain, Some(end));
            }
        }
        let reached = dijkstra_all(&anchor, |&waypoint| self.successors(waypoint, passages));
        self.caster.cost += reached.len() as u32;
        let is_reached = |waypoint: u32| waypoint == anchor || reached.contains_key(&waypoint);
        let exit = target.filter(|_| exit.is_some()).and_then(|(to, _)| self.exit(to, is_reached));
        let distance = |&waypoint: &u32| (graph.point(waypoint, abilities.flies).distance(goal).to_bits(), waypoint);
        let is_fixed = |&waypoint: &u32| abilities.flies || !graph.platforms.carries(waypoint);
        let nearest =
            || reached.keys().copied().chain([anchor]).filter(is_fixed).min_by_key(distance).unwrap_or(anchor);
        found(build_path(&exit.map_or_else(nearest, |(last, _)| last), &reached), exit.map(|(_, end)| end))
    }

    /// The waypoints that the body can go on to from another, each with its integer cost.
    fn successors(&self, waypoint: u32, passages: &[PassageLink]) -> impl Iterator<Item = (u32, u64)> {
        let links = self.graph.links_from(waypoint, self.abilities).filter(|link| is_link_open(self, link));
        let passages = passages.iter().filter(move |it| it.landings[0].waypoint == waypoint);
        let costs =
            links.map(|link| (link.ends[1], link.cost)).chain(passages.map(|it| (it.landings[1].waypoint, it.cost)));
        costs.map(|(waypoint, cost)| (waypoint, u64::from((cost * COST_SCALE).ceil() as u32)))
    }

    /// Also returns the number of waypoints visited.
    fn search_among(&self, [from, to]: [u32; 2], passages: &[PassageLink]) -> (Option<Vec<u32>>, u32) {
        let point = |waypoint| self.graph.point(waypoint, self.abilities.flies);
        let mut visited = 0;
        let steps = |&waypoint: &u32| {
            visited += 1;
            self.successors(waypoint, passages)
        };
        let estimate = |&waypoint: &u32| u64::from((point(waypoint).distance(point(to)) * COST_SCALE) as u32);
        let chain = astar(&from, steps, estimate, |&waypoint| waypoint == to).map(|(chain, _)| chain);
        (chain, visited)
    }

    /// The nearest allowed waypoint from which the body can go straight to `to`, and where it then stops.
    fn exit(&mut self, to: Vec3, is_allowed: impl Fn(u32) -> bool) -> Option<(u32, Vec3)> {
        if let Some(waypoint) = self.aboard[1] {
            return is_allowed(waypoint).then_some((waypoint, to));
        }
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
