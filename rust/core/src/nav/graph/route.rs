//! From a body to a goal: straight if it can be, and otherwise by the graph.

use glam::Vec3;
use pathfinding::directed::dijkstra::{build_path, dijkstra_all};

use super::ways::MAX_TRIED;
use super::{Kind, Ways};
use crate::nav::path::{GraphLink, PathLink, PathPoint};

/// How many waypoints at each end of a route may be cut out.
const MAX_CUT: usize = 3;

/// A way to a goal, or as near to it as there is one.
#[derive(Debug, Default)]
pub struct Route {
    /// From the anchor on. Empty if there is no anchor, or if the way is straight.
    pub waypoints: Vec<u32>,
    /// Whether it gets to the goal.
    pub is_complete: bool,
    /// Whether it needed an anchor and there was none.
    pub is_adrift: bool,
    pub(crate) legs: Vec<PathPoint>,
}

impl Ways<'_> {
    /// The way that the body takes, with its feet here.
    pub(crate) fn route(&mut self, feet: Vec3, goal: Vec3) -> Route {
        let Some(from) = self.footing(feet) else { return Route { is_adrift: true, ..Route::default() } };
        let spot = self.spot(goal);
        if let Some((end, is_complete)) = spot.and_then(|(to, is_at)| Some((self.reach(from, to)?, is_at))) {
            return Route { legs: vec![PathPoint::at(end)], is_complete, ..Route::default() };
        }
        let (mut route, end) = self.chain(from, goal, spot);
        let (network, who) = (self.network, self.who);
        let last = route.waypoints.last().map_or(from, |&last| network.point(last, who.flies));
        let end = match end {
            Some(end) => end,
            None => {
                let (by_graph, direct) = (self.approach(last, goal), self.approach(from, goal));
                if direct.distance(goal) <= by_graph.distance(goal) + 0.5 {
                    return Route { legs: vec![PathPoint::at(direct)], ..route };
                }
                by_graph
            }
        };
        route.legs.push(PathPoint::at(network.point(route.waypoints[0], who.flies)));
        for link in route.waypoints.windows(2).filter_map(|pair| network.link([pair[0], pair[1]], who)) {
            let to = network.point(link.ends[1], who.flies);
            let (kind, leap, waypoint) = (link.kind, link.leap, network.object(link.ends[1]));
            let by_link = |position| PathPoint {
                position,
                link: Some(PathLink::Graph(Box::new(GraphLink { kind, leap, waypoint }))),
            };
            match link.leap {
                Some(leap) => route.legs.extend([PathPoint::at(leap.start), by_link(leap.end), PathPoint::at(to)]),
                None if link.kind == Kind::Forced => route.legs.push(by_link(to)),
                None => route.legs.push(PathPoint::at(to)),
            }
        }
        route.legs.push(PathPoint::at(end));
        self.cut_corners(from, &mut route.legs);
        route
    }

    /// The waypoints from the body's anchor to a goal, even if it could go straight there.
    pub fn find_path(&mut self, feet: Vec3, goal: Vec3) -> Route {
        let Some(from) = self.footing(feet) else { return Route { is_adrift: true, ..Route::default() } };
        let spot = self.spot(goal);
        let (mut route, _) = self.chain(from, goal, spot);
        if !route.is_complete && self.is_directly_reachable(feet, goal) {
            route = Route { is_complete: true, ..Route::default() };
        }
        route
    }

    /// With the point at which the body stops, if it gets to the goal's spot.
    fn chain(&mut self, from: Vec3, goal: Vec3, spot: Option<(Vec3, bool)>) -> (Route, Option<Vec3>) {
        let (network, who) = (self.network, self.who);
        let Some(anchor) = self.anchor_from(from) else { return (Route { is_adrift: true, ..Route::default() }, None) };
        let found = |waypoints, end: Option<Vec3>| {
            let is_complete = end.is_some() && spot.is_some_and(|(_, is_at)| is_at);
            (Route { waypoints, is_complete, ..Route::default() }, end)
        };
        let exit = spot.and_then(|(to, _)| self.exit(to, |_| true));
        if let Some((last, end)) = exit {
            let (chain, visited) = network.search([anchor, last], who);
            self.probe.cost += visited;
            if let Some(chain) = chain {
                return found(chain, Some(end));
            }
        }
        let reached = dijkstra_all(&anchor, |&waypoint| network.steps(waypoint, who));
        self.probe.cost += reached.len() as u32;
        let is_reached = |waypoint: u32| waypoint == anchor || reached.contains_key(&waypoint);
        let exit = spot.filter(|_| exit.is_some()).and_then(|(to, _)| self.exit(to, is_reached));
        let distance = |&waypoint: &u32| (network.point(waypoint, who.flies).distance(goal).to_bits(), waypoint);
        let nearest = || reached.keys().copied().chain([anchor]).min_by_key(distance).unwrap_or(anchor);
        found(build_path(&exit.map_or_else(nearest, |(last, _)| last), &reached), exit.map(|(_, end)| end))
    }

    /// The nearest waypoint from which the body can go straight to a spot, and where it then stops.
    fn exit(&mut self, to: Vec3, is_allowed: impl Fn(u32) -> bool) -> Option<(u32, Vec3)> {
        let mut tried = self.candidates(to).into_iter().filter(|&waypoint| is_allowed(waypoint)).take(MAX_TRIED);
        tried.find_map(|waypoint| Some((waypoint, self.reach(self.network.point(waypoint, self.who.flies), to)?)))
    }

    /// Leaves out the waypoints near the ends that the body need not visit, and any that it would turn back at.
    fn cut_corners(&mut self, from: Vec3, legs: &mut Vec<PathPoint>) {
        let (mut index, mut cuts) = (0, 0);
        while index + 1 < legs.len() {
            let before = index.checked_sub(1).map_or(from, |before| legs[before].position);
            let [own, next] = [&legs[index], &legs[index + 1]];
            let is_near_an_end = (index == 0 && cuts < MAX_CUT) || index + MAX_CUT >= legs.len();
            let is_worth_trying = is_near_an_end || (own.position - before).dot(next.position - own.position) < 0.0;
            let is_cut = own.link.is_none()
                && next.link.is_none()
                && is_worth_trying
                && self.reach(before, next.position).is_some_and(|end| end.distance(next.position) < 0.1);
            if is_cut {
                legs.remove(index);
                cuts += 1;
            } else {
                index += 1;
            }
        }
    }

    /// The length of the way from one place to another, if there is one.
    pub(crate) fn distance(&mut self, from: Vec3, to: Vec3) -> Option<f32> {
        let feet = self.spot(from)?.0 - self.who.middle;
        let Route { legs, is_complete, .. } = self.route(feet, to);
        is_complete.then(|| {
            legs.iter().fold((0.0, from), |(sum, last), leg| (sum + leg.position.distance(last), leg.position)).0
        })
    }
}
