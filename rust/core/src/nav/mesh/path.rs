//! Finding paths.

use glam::{Vec3, Vec3Swizzles};

use super::geometry::nearest_on_segment;
use super::search::PathGoal;
use super::{Filter, Location, MeshScratch, NavMesh, Polygon};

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

/// The outcome of a path search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PathInfo {
    /// Whether the path ends at the point of the mesh nearest to the goal, however far from the
    /// goal that is. If not, it ends at the nearest point that can be reached.
    pub complete: bool,
    /// The work done, for budgets; 0 for a straight line.
    pub polygons_visited: u32,
}

/// Replaces `out` with a cheap path whose first corner is `from` and whose last is as near to
/// `goal` as can be reached. It is empty if the filter allows nothing or a point is not finite.
///
/// A path costs its length times the travel costs, plus the enter costs of regions and links.
pub fn find_path<'a>(
    mesh: &NavMesh,
    scratch: &mut MeshScratch,
    from: Location,
    goal: Vec3,
    filter: impl Into<Filter<'a>>,
    out: &mut Vec<Corner>,
) -> PathInfo {
    let filter = filter.into();
    out.clear();
    let (Some(from), Some(mut end)) = (mesh.valid_start(from, filter), mesh.locate(goal, filter)) else {
        return PathInfo::default();
    };
    let MeshScratch { flood, search, corridor, shared, .. } = scratch;
    let complete = mesh.islands.connect(mesh, flood, [from.polygon, end.polygon], filter);
    if !complete {
        let reachable = |polygon| flood.has_seen(mesh.islands.of(polygon));
        end = mesh.nearest_among(goal, reachable).unwrap_or(from);
    }

    let goal = PathGoal::new(mesh, from.point, end, filter);
    if straight_is_cheapest(mesh, from, &goal) {
        out.extend([from.point, end.point].map(Corner::at));
        return PathInfo { complete, polygons_visited: 0 };
    }
    let (is_shared, grown) = shared.find_portals(mesh, from, &goal, &mut corridor.portals);
    if is_shared {
        corridor.corners(mesh, end, from.point, out);
        reverse_path(out);
        return PathInfo { complete, polygons_visited: grown + corridor.portals.len() as u32 / 2 };
    }
    let found = search.run(mesh, from, &goal, &mut corridor.portals);
    shared.note_search(mesh, &goal, search.visited);
    corridor.corners(mesh, from, if found { end.point } else { from.point }, out);
    PathInfo { complete: complete && found, polygons_visited: grown + search.visited }
}

/// Replaces `out` with a path that is no longer than about `limit`, and avoids the portals near the
/// `closed` points. Returns whether there is one, and how many polygons were visited.
pub fn find_short_path(
    mesh: &NavMesh,
    scratch: &mut MeshScratch,
    [from, to]: [Location; 2],
    limit: f32,
    filter: Filter,
    closed: &[Vec3],
    out: &mut Vec<Corner>,
) -> (bool, u32) {
    if from.point.distance(to.point) > limit || !is_connected(mesh, scratch, from, to, filter) {
        return (false, 0);
    }
    let mut goal = PathGoal::new(mesh, from.point, to, filter);
    goal.limit = limit * mesh.costs.iter().fold(0.0, |highest, costs| costs.travel.max(highest));
    goal.closed.extend(closed);
    let is_found = scratch.search.run(mesh, from, &goal, &mut scratch.corridor.portals);
    if is_found {
        scratch.corridor.corners(mesh, from, to.point, out);
    }
    (is_found, scratch.search.visited)
}

/// The point nearest to `door` on the portals of the last path found. Closing it blocks that path, even if the door
/// itself is far from any portal.
pub fn portal_point_near(mesh: &NavMesh, scratch: &MeshScratch, door: Vec3) -> Option<Vec3> {
    let portals = scratch.corridor.portals.iter().map(|&portal| &mesh.portals[portal as usize]);
    portals
        .map(|portal| nearest_on_segment(portal.left, portal.right, door))
        .min_by(|a, b| a.distance_squared(door).total_cmp(&b.distance_squared(door)))
}

/// Whether a path leads from one place to another.
pub fn is_connected(mesh: &NavMesh, scratch: &mut MeshScratch, from: Location, to: Location, filter: Filter) -> bool {
    mesh.islands.connect(mesh, &mut scratch.flood, [from.polygon, to.polygon], filter)
}

fn straight_is_cheapest(mesh: &NavMesh, from: Location, goal: &PathGoal) -> bool {
    let start = mesh.polygon(from.polygon);
    let cheapest = |polygon: &Polygon| {
        let costs = &mesh.costs[polygon.region as usize];
        mesh.gates.allows(polygon, goal.filter)
            && costs.travel == goal.rate
            && (costs.enter == 0.0 || polygon.region == start.region)
    };
    let arrived = |end: Location| end.polygon == goal.at.polygon;
    cheapest(start)
        && goal.rate * from.point.distance(goal.at.point) <= goal.by_shortcut
        && mesh.raycast(from, goal.at.point.xz(), cheapest, arrived).is_some()
}

fn reverse_path(path: &mut [Corner]) {
    path.reverse();
    for index in 1..path.len() {
        path[index - 1].link = path[index].link.take();
    }
}
