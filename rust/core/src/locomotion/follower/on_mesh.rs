//! What is particular to following a path over a navigation mesh.

use glam::Vec3;

use super::path::{Ending, Path, Plan};
use super::{Approach, CUTTING_DISTANCE, PathFollower, path};
use crate::base::geometry::{bearing, flat, flat_distance, is_level_with};
use crate::locomotion::context::MoveContext;
use crate::locomotion::motion::Movement;
use crate::nav::mesh::Corner;
use crate::nav::{EnginePaths, GOAL_SLACK, NavMap, PathPoint, Pathfinder, Traveller};

/// A point on the way is skipped if it is further off the mesh than this.
const VIA_SLACK: f32 = 0.3;
/// How near to the start of a link a body sets out across it.
pub(super) const LINK_REACH: f32 = 0.2;
/// A body that is this far above or below a point is on another storey.
const STOREY: f32 = 1.5;

pub(super) fn plan(
    follower: &mut PathFollower,
    body: &MoveContext,
    traveller: Traveller,
    pathfinder: &mut Pathfinder,
    engine: &mut dyn EnginePaths,
) {
    let revision = body.nav.revision();
    if let Some((radius, random)) = follower.wander.take() {
        follower.goal = pathfinder.random_place(traveller, follower.goal, radius, random);
    }
    let (path, goal) = (&mut follower.path, follower.goal);
    let old = path.plan_for(body);
    let current = old.filter(|plan| plan.revision == revision);
    let is_extending = current.is_some_and(|plan| plan.via.is_some());
    let from = path.end().filter(|_| is_extending).unwrap_or(body.feet);
    let unreached = old.filter(|_| current.is_none() && !path.is_empty()).and_then(|plan| plan.via);
    let via = unreached.or_else(|| follower.via.pop_front());
    let to = via.unwrap_or(goal);
    let is_complete = pathfinder.find(traveller, follower.is_direct, engine, [from, to]);
    follower.is_cut_off = !is_complete && pathfinder.is_cut_off(traveller, [from, to]);
    let corners = pathfinder.corners();
    let ending = if via.is_some() { Ending::OnTheWay } else { Ending::Arrives };
    path.set_plan(Plan { goal, made_at: body.now, revision, serial: 0, ending, via });

    if current.is_some() && !is_extending && is_no_better(corners, path, body.feet, goal) {
        return;
    }
    if !is_extending {
        path.clear_points();
    }
    let (Some(first), Some(last)) = (corners.first(), corners.last()) else { return };
    if via.is_some() && (flat_distance(last.position, to) > VIA_SLACK || !is_level_with(last.position, to)) {
        return;
    }
    let is_at_first = corners.len() > 1 && first.link.is_none() && flat_distance(from, first.position) <= GOAL_SLACK;
    path.extend(first.position, corners[usize::from(is_at_first)..].iter().map(PathPoint::from));
}

/// Whether a new path turns the body round for little gain, as when two ways are about equally long.
fn is_no_better(corners: &[Corner], old: &Path, feet: Vec3, goal: Vec3) -> bool {
    let positions = corners.iter().map(|corner| corner.position);
    let new_direction = positions.clone().skip(1).find_map(|point| bearing(feet, point));
    let (Some(old_direction), Some(new_direction), Some(old_end)) = (old.direction(feet), new_direction, old.end())
    else {
        return false;
    };
    let old_length = old.remaining(feet) + old_end.distance(goal);
    old_direction.dot(new_direction) < 0.5 && path::length(feet, positions, flat_distance) > 0.85 * old_length
}

/// For a body that has stepped aside: passes the corners that it no longer needs, and drops a path whose next corner
/// it can no longer walk straight to.
pub(super) fn review(path: &mut Path, feet: Vec3, can_walk_to: impl Fn(Vec3) -> bool) {
    while let (Some(corner @ PathPoint { link: None, .. }), Some(after)) = (path.get(0), path.get(1))
        && flat_distance(feet, corner.position) <= CUTTING_DISTANCE
        && can_walk_to(after.position)
    {
        path.pass();
    }
    if path.get(0).is_some_and(|corner| !can_walk_to(corner.position)) {
        path.clear();
    }
}

pub(super) fn approach(
    corner: &PathPoint,
    behind: Vec3,
    is_last: bool,
    is_direct: bool,
    body: &MoveContext,
) -> Approach {
    let reach = match body.movement {
        _ if is_last => body.arrival(),
        Movement::Manual => body.waypoint_reach(),
        _ if corner.link.is_some() => LINK_REACH,
        Movement::Navmesh => 0.001,
        _ => 0.1,
    };
    let beyond = flat(body.feet - corner.position);
    // One that Wary drives can always turn back to its goal, as it must after going round someone.
    let has_overshot = beyond.dot(corner.position - behind) > 0.0 && !(is_last && body.movement.is_driven());
    let reach = if has_overshot { reach.max(0.5 + body.speed * body.delta) } else { reach };
    let height_matters = (is_last || corner.link.is_some()) && !is_direct && !matches!(body.nav.map(), NavMap::Absent);
    if beyond.length() > reach {
        Approach::OnTheWay
    } else if height_matters && (corner.position.y - body.feet.y).abs() > STOREY {
        Approach::OnAnotherLevel
    } else {
        Approach::Reached
    }
}

/// The point one tick's walk along the path. A long stride stops at a turn, and does not cut it.
pub(super) fn stride(path: &mut Path, body: &MoveContext) -> Vec3 {
    let (mut at, mut left) = (body.feet, body.speed * body.delta);
    while let Some(&PathPoint { position: corner, ref link }) = path.get(0) {
        let distance = flat_distance(at, corner);
        if distance > left {
            let share_to_go = ((distance - left) / flat_distance(path.behind(), corner)).min(1.0);
            let height = corner.y + (path.behind().y - corner.y) * share_to_go;
            return at.lerp(corner, left / distance).with_y(height);
        }
        let Some(after) = path.get(1).filter(|_| link.is_none()) else { return corner };
        let turns =
            bearing(body.feet, corner).zip(bearing(corner, after.position)).is_some_and(|(a, b)| a.dot(b) < 0.98);
        if turns && flat_distance(body.feet, corner) > 0.3 {
            return corner;
        }
        at = corner;
        left -= distance;
        path.pass();
    }
    at
}

/// Whether a body whose path has ended at `end` is as near to its goal as a baked mesh lets it get.
pub(super) fn is_at_goal(goal: Vec3, end: Vec3, body: &MoveContext) -> bool {
    flat_distance(body.feet, goal) <= GOAL_SLACK + body.arrival()
        && flat_distance(end, goal) <= GOAL_SLACK
        && is_level_with(body.feet, goal)
}
