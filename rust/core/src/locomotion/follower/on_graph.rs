//! What is particular to following a path over a waypoint graph.

use glam::Vec3;

use super::path::{Ending, Path, Plan};
use super::stuck::StuckStatus;
use super::{Approach, CUTTING_DISTANCE, PathFollower, Step};
use crate::base::geometry::flat_distance;
use crate::locomotion::context::MoveContext;
use crate::locomotion::motion::{MoveResult, Movement};
use crate::locomotion::platform::{self, Boarding};
use crate::nav::graph::{GraphQuery, Leap, LinkKind, StaticColliders, WaypointGraph, places_near};
use crate::nav::{PathPoint, Pathfinder, Traveller};

/// A body that is this far from where a leap should end, or above or below a point, is not where its path expects.
const MAX_DEVIATION: f32 = 1.0;
/// For this many seconds from the start of a path, such a body is given time to land.
pub(super) const LANDING_TIME: f64 = 0.75;
/// Those who are this near to where they board a platform are waiting for it.
const WAITING_DISTANCE: f32 = 2.5;

/// See [`PathFollower::plan`].
pub(super) fn plan(
    follower: &mut PathFollower,
    body: &MoveContext,
    graph: &WaypointGraph,
    traveller: Traveller,
    pathfinder: &mut Pathfinder,
    colliders: &mut dyn StaticColliders,
) -> bool {
    let mut query = GraphQuery::new(graph, body.abilities(graph), colliders).for_traveller(traveller);
    if let Some((radius, mut random)) = follower.wander.take() {
        let places = places_near(&mut query, follower.goal, radius);
        follower.goal = places.get(random.below(places.len())).copied().unwrap_or(follower.goal);
    }
    let goal = follower.goal;
    let (points, ending, has_start) = match follower.via.pop_front() {
        // A route's curve is followed where the body can follow it, and the graph is used for the rest.
        Some(via) => (Vec::from_iter(query.straight_to(body.feet, via).map(PathPoint::at)), Ending::OnTheWay, true),
        None if follower.is_direct => (vec![PathPoint::at(goal)], Ending::Arrives, true),
        None => {
            let route = query.route(body.feet, goal);
            follower.is_cut_off = route.is_cut_off;
            (route.points, if route.is_complete { Ending::Arrives } else { Ending::FallsShort }, !route.has_no_anchor)
        }
    };
    pathfinder.count_graph_path(query.cost(), ending != Ending::FallsShort);
    follower.path.clear();
    follower.path.set_plan(Plan {
        goal,
        made_at: body.now,
        revision: body.nav.revision(),
        serial: graph.serial,
        ending,
        via: None,
    });
    follower.path.extend(body.feet, points);
    has_start || graph.is_empty()
}

/// See [`PathFollower::review`].
pub(super) fn review(path: &mut Path, feet: Vec3, has_strayed: bool, query: &mut GraphQuery) -> bool {
    let may_leave_line = pass_near_waypoints(path, feet, query);
    if has_strayed && path.get(0).is_some_and(|next| next.link.is_none() && !query.can_go_on_to(feet, next.position)) {
        path.clear();
    }
    may_leave_line
}

/// Someone may be standing at a waypoint, so one that is near and no longer needed is passed. Returns whether the next
/// point need not be reached exactly.
fn pass_near_waypoints(path: &mut Path, feet: Vec3, query: &mut GraphQuery) -> bool {
    while let Some(&PathPoint { position, link: None }) = path.get(0) {
        if flat_distance(feet, position) > CUTTING_DISTANCE || (path.len() == 1 && !path.ends_on_the_way()) {
            return true;
        }
        if !path.get(1).is_some_and(|after| after.link.is_none() && query.can_walk_to(feet, after.position)) {
            break;
        }
        path.pass();
    }
    false
}

/// The step toward, or onto, the next link, which has an end on a moving platform. None if it has been passed.
pub(super) fn use_platform(
    follower: &mut PathFollower,
    (leap, kind): (Leap, LinkKind),
    body: &MoveContext,
    graph: &WaypointGraph,
) -> Option<Step> {
    let step = match platform::approach(&leap, kind, body, graph) {
        Boarding::Walk([offset, carried]) => {
            // Being carried along is no progress.
            let status = follower.stuck.check(&MoveContext { feet: body.feet - carried, ..*body }, false);
            return Some(if matches!(status, StuckStatus::Stuck) {
                Step::End(MoveResult::Stuck)
            } else {
                Step::By(offset)
            });
        }
        Boarding::Wait => Some(Step::By(Vec3::ZERO)),
        Boarding::Lost => Some(follower.restart()),
        Boarding::Go => follower.pass_point(body),
        Boarding::Done => follower.path.pass().and(None),
    };
    // Such a leap ends wherever its platform has got to.
    follower.path.take_landing();
    follower.stuck.pause();
    step
}

/// See [`PathFollower::is_at_platform`].
pub(super) fn is_at_platform(path: &Path, feet: Vec3) -> bool {
    let leap = |index| Some(path.get(index)?.platform_leap()?.0);
    leap(0).is_some() || (1..3).filter_map(leap).any(|leap| leap.start.distance(feet) < WAITING_DISTANCE)
}

/// The point of the body that a graph's paths are for: its feet, or a flyer's middle.
pub(super) fn position(body: &MoveContext, graph: &WaypointGraph) -> Vec3 {
    body.feet + body.abilities(graph).middle
}

/// The move that would take the body to a point. Only a flyer's has any height.
pub(super) fn offset_to(point: Vec3, body: &MoveContext, graph: &WaypointGraph) -> Vec3 {
    let offset = point - position(body, graph);
    if body.abilities(graph).flies { offset } else { graph.limits.level(offset) }
}

pub(super) fn distance_to(goal: Vec3, body: &MoveContext, graph: &WaypointGraph) -> f32 {
    match body.abilities(graph).flies {
        true => goal.distance(position(body, graph)),
        false => body.shape.reach_to(body.feet, goal),
    }
}

/// Whether the body has just come off a link somewhere other than its end.
pub(super) fn has_missed_landing(path: &mut Path, body: &MoveContext, graph: &WaypointGraph) -> bool {
    path.take_landing().is_some_and(|landing| landing.distance(position(body, graph)) > MAX_DEVIATION)
}

pub(super) fn approach(
    point: &PathPoint,
    is_last: bool,
    is_direct: bool,
    body: &MoveContext,
    graph: &WaypointGraph,
) -> Approach {
    // A link starts where the point before it was reached.
    if point.link.is_some() {
        return Approach::Reached;
    }
    let reach = match body.movement {
        _ if is_last => body.arrival(),
        Movement::Manual => body.waypoint_reach(),
        _ => 0.05,
    };
    let height = (point.position - position(body, graph)).dot(graph.limits.up());
    if offset_to(point.position, body, graph).length() > reach {
        Approach::OnTheWay
    } else if !body.abilities(graph).flies && !is_direct && height.abs() > MAX_DEVIATION {
        Approach::OnAnotherLevel
    } else {
        Approach::Reached
    }
}
