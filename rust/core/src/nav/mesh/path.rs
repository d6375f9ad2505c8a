//! Finding paths.

use glam::{Vec3, Vec3Swizzles};

use super::geometry::nearest_on_segment;
use super::search::Goal;
use super::{Location, NavMesh, Polygon, Scratch};

/// A point at which a path starts, bends or ends. Between corners it follows the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// A point of the mesh.
    pub position: Vec3,
    /// The link that leads from here to the next corner.
    pub link: Option<u64>,
}

impl Corner {
    /// A corner with no link.
    pub fn at(position: Vec3) -> Self {
        Self { position, link: None }
    }
}

/// How a search for a path went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PathInfo {
    /// Whether the path ends at the point of the mesh nearest to the goal, however far from the
    /// goal that is. If not, it ends at the nearest point that can be reached.
    pub complete: bool,
    /// The work done, for budgets; 0 for a straight line.
    pub polygons_visited: u32,
}

impl NavMesh {
    /// Replaces `out` with a cheap path whose first corner is `from` and whose last is as near to
    /// `goal` as can be reached. It is empty if nothing is on `layers` or a point is not finite.
    ///
    /// A path costs its length times the travel costs, plus the enter costs of regions and links.
    pub fn find_path(
        &self,
        scratch: &mut Scratch,
        from: Location,
        goal: Vec3,
        layers: u32,
        out: &mut Vec<Corner>,
    ) -> PathInfo {
        out.clear();
        let (Some(from), Some(mut end)) = (self.usable(from, layers), self.locate(goal, layers)) else {
            return PathInfo::default();
        };
        let Scratch { flood, search, corridor, fan, .. } = scratch;
        let complete = self.islands.connect(flood, from.polygon, end.polygon, layers);
        if !complete {
            let reachable = |polygon| flood.has_seen(self.islands.of(polygon));
            end = self.nearest_among(goal, reachable).unwrap_or(from);
        }

        let goal = Goal::new(self, from.point, end, layers);
        if self.straight_is_cheapest(from, &goal) {
            out.extend([from.point, end.point].map(Corner::at));
            return PathInfo { complete, polygons_visited: 0 };
        }
        let (is_served, grown) = fan.serve(self, from, &goal, &mut corridor.portals);
        if is_served {
            corridor.corners(self, end, from.point, out);
            turn_round(out);
            return PathInfo { complete, polygons_visited: grown + corridor.portals.len() as u32 / 2 };
        }
        let found = search.run(self, from, &goal, &mut corridor.portals);
        fan.note_search(self, &goal, search.visited);
        corridor.corners(self, from, if found { end.point } else { from.point }, out);
        PathInfo { complete: complete && found, polygons_visited: grown + search.visited }
    }

    /// Replaces `out` with a path on any layers that is no longer than about `limit`, and keeps clear of places
    /// that are `shut`. Returns whether there is one, and how many polygons it visited.
    pub fn find_short_path(
        &self,
        scratch: &mut Scratch,
        [from, to]: [Location; 2],
        limit: f32,
        shut: &[Vec3],
        out: &mut Vec<Corner>,
    ) -> (bool, u32) {
        if from.point.distance(to.point) > limit || !self.connects(scratch, from, to, u32::MAX) {
            return (false, 0);
        }
        let mut goal = Goal::new(self, from.point, to, u32::MAX);
        goal.limit = limit * self.costs.iter().fold(0.0, |most, costs| costs.travel.max(most));
        goal.shut.extend(shut);
        let is_found = scratch.search.run(self, from, &goal, &mut scratch.corridor.portals);
        if is_found {
            scratch.corridor.corners(self, from, to.point, out);
        }
        (is_found, scratch.search.visited)
    }

    /// The place to shut so that the path last found is not taken past a door, which may be far from any portal.
    pub fn threshold_near(&self, scratch: &Scratch, door: Vec3) -> Option<Vec3> {
        let portals = scratch.corridor.portals.iter().map(|&portal| &self.portals[portal as usize]);
        portals
            .map(|portal| nearest_on_segment(portal.left, portal.right, door))
            .min_by(|a, b| a.distance_squared(door).total_cmp(&b.distance_squared(door)))
    }

    /// Whether a path leads from one place to another.
    pub fn connects(&self, scratch: &mut Scratch, from: Location, to: Location, layers: u32) -> bool {
        self.islands.connect(&mut scratch.flood, from.polygon, to.polygon, layers)
    }

    fn straight_is_cheapest(&self, from: Location, goal: &Goal) -> bool {
        let start = self.polygon(from.polygon);
        let cheapest = |polygon: &Polygon| {
            let costs = &self.costs[polygon.region as usize];
            polygon.layers & goal.layers != 0
                && costs.travel == goal.rate
                && (costs.enter == 0.0 || polygon.region == start.region)
        };
        let arrived = |end: Location| end.polygon == goal.at.polygon;
        cheapest(start)
            && goal.rate * from.point.distance(goal.at.point) <= goal.by_shortcut
            && self.trace(from, goal.at.point.xz(), cheapest, arrived).is_some()
    }
}

fn turn_round(path: &mut [Corner]) {
    path.reverse();
    for index in 1..path.len() {
        path[index - 1].link = path[index].link.take();
    }
}
