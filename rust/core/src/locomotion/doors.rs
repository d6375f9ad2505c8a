//! Going through doors: asking for them to be opened, waiting for that, and keeping clear of their leaves.

use glam::{Vec3, Vec3Swizzles};

use super::context::MoveContext;
use super::follower::PathFollower;
use super::request::NavRequest;
use crate::base::geometry::{flat, flat_distance};
use crate::nav::graph::StaticColliders;
use crate::nav::passages::{Door, Passage};
use crate::nav::{Prism, Solid, ground_at, shortest_way};

/// A door is kept open for a body whose path goes through it within this distance.
const LOOK_AHEAD: f32 = 3.5;
/// A body opens a door from this gap.
const ARM_REACH: f32 = 0.45;
/// The gap that a body keeps to a leaf that is open, or is about to swing.
const LEAF_GAP: f32 = 0.08;
/// A line is blocked by a leaf that is nearer than this share of the body's radius. The body slides past any other.
const BLOCKING_SHARE: f32 = 0.6;
/// How many of a path's points are looked at for a leaf.
const LEAF_POINTS: usize = 4;
/// A door that has been unable to close for this many seconds is taken to stay open.
const STAYING_OPEN: f32 = 1.5;

/// What the doors ahead let a body do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum DoorAhead {
    Clear,
    /// It has come up to one that is not open yet.
    Opening,
    /// It has come up to one that it may not open.
    Barred,
}

/// Asks for the doors on the way through some points.
pub(super) fn approach(
    body: &MoveContext,
    points: impl Iterator<Item = Vec3> + Clone,
    requests: &mut Vec<NavRequest>,
) -> DoorAhead {
    let mut ahead = DoorAhead::Clear;
    body.nav.passages.visit_doors(body.feet, LOOK_AHEAD, |passage, door| {
        let may_pass = passage.admits(body.profile);
        // The other leaf of a double door has to open too.
        let Some(distance) = distance_to(door, body, points.clone(), if may_pass { body.radius } else { 0.0 }) else {
            return;
        };
        let is_near = is_within_reach(passage, door, body, distance);
        let is_open = passage.state.position.abs() == 1.0 && passage.state.target != 0.0;
        if may_pass {
            requests.push(NavRequest::Door { door: passage.id, is_near });
        }
        if is_near && !(may_pass && is_open) {
            ahead = ahead.max(if may_pass { DoorAhead::Opening } else { DoorAhead::Barred });
        }
    });
    ahead
}

/// Whether the body is against a closed door that the end of its path is too near to.
pub(super) fn is_at_closed_door(body: &MoveContext, end: Vec3) -> bool {
    let mut is_there = false;
    body.nav.passages.visit_doors(body.feet, body.radius + ARM_REACH, |passage, door| {
        let is_against = |point| door.is_level_with(point) && door.gap(0.0, point) < body.radius + 2.0 * LEAF_GAP;
        let is_near = flat_distance(body.feet, end) < body.radius + ARM_REACH;
        is_there |= passage.state.position == 0.0 && is_near && is_against(body.feet) && is_against(end);
    });
    is_there
}

/// Whether a step would take a body that physics does not stop into a door that is not open.
pub(super) fn is_shut_to(body: &MoveContext, offset: Vec3) -> bool {
    let ahead = flat(offset) + flat(offset).normalize_or_zero() * body.radius;
    body.nav.passages.first_door_on([body.feet, body.feet + ahead], |door| door.state.position.abs() < 0.5).is_some()
}

/// Bends a path round the leaves that have swung out across it. A mesh and a graph know nothing of those, until
/// one that stays open leaves no way nearby.
pub(super) fn go_round_leaves(
    follower: &mut PathFollower,
    body: &MoveContext,
    colliders: &mut dyn StaticColliders,
    requests: &mut Vec<NavRequest>,
) {
    if body.shape.is_side_on {
        return;
    }
    body.nav.passages.visit_doors(body.feet, LOOK_AHEAD / 2.0, |passage, door| {
        if door.swing.is_none() || passage.state.target == 0.0 || passage.state.position != passage.state.target {
            return;
        }
        let [a, b] = door.leaf(passage.state.target);
        let half = door.doorway.thickness / 2.0;
        let leaf = Prism::new(vec![a.xz(), b.xz()], half, [a.y - 0.8, a.y + door.height.max(1.0)]);
        let is_blocked = |ends| leaf.meets(ends, BLOCKING_SHARE * body.radius);
        let is_inside = |point| leaf.contains(point, (BLOCKING_SHARE + 0.1) * body.radius);
        let has_way = follower.go_round(body.feet, LEAF_POINTS, is_inside, is_blocked, |ends| {
            let along = (b - a).normalize_or_zero() * (body.radius + half + LEAF_GAP);
            let aside = along.cross(Vec3::Y);
            let mut corners = [a - along, a, b + along].map(|it| [it + aside, it - aside]).concat();
            // The hinge may be at either end, and the way may lead through the doorway.
            corners.extend([b + aside, b - aside, door.doorway.centre()]);
            let layers = body.profile.navigation_layers;
            match (body.graph, body.mesh()) {
                (Some(graph), _) => {
                    let mut query = body.graph_query(graph, colliders);
                    shortest_way(ends, &corners, |ends| !is_blocked(ends) && query.can_walk_to(ends[0], ends[1]))
                }
                (None, Some(mesh)) => {
                    let on_mesh = |&corner: &Vec3| mesh.surface_near(corner.with_y(ends[1].y), body.radius, layers);
                    let corners: Vec<_> = corners.iter().filter_map(on_mesh).map(|at| at.point).collect();
                    let is_walkable = |[from, to]: [Vec3; 2]| {
                        ground_at(mesh, from, layers).is_some_and(|at| mesh.walkable_line(at, to, layers))
                    };
                    shortest_way(ends, &corners, |ends| !is_blocked(ends) && is_walkable(ends))
                }
                (None, None) => None,
            }
        });
        if !has_way && (!passage.state.closes_itself || passage.state.idle_time > STAYING_OPEN) {
            requests.push(NavRequest::Solid(Box::new(Solid::of_leaf(passage.id, leaf, body.traveller().class))));
        }
    });
}

/// How far along some points the way goes through a door, if it does so soon.
fn distance_to(door: &Door, body: &MoveContext, points: impl Iterator<Item = Vec3>, margin: f32) -> Option<f32> {
    let (mut from, mut passed) = (body.feet, 0.0);
    let lift = if body.shape.is_side_on { body.shape.up() * body.shape.height / 2.0 } else { Vec3::ZERO };
    for to in points {
        let length = from.distance(to);
        if let Some(share) = door.crossing([from + lift, to + lift], margin) {
            return Some(passed + share * length).filter(|&distance| distance <= LOOK_AHEAD);
        }
        passed += length;
        from = to;
        if passed > LOOK_AHEAD {
            break;
        }
    }
    None
}

/// Whether the body should come no nearer until the door is open. It stays out of the way of a leaf that will swing
/// toward it.
fn is_within_reach(passage: &Passage, door: &Door, body: &MoveContext, distance: f32) -> bool {
    let open = match [passage.state.target, passage.state.position] {
        [0.0, 0.0] => door.open_position(Some(body.feet)),
        [0.0, position] | [position, _] => position,
    };
    let stride = 2.0 * body.speed * body.delta + body.braking_distance();
    let is_in_swing = door.swing.is_some_and(|swing| {
        door.swings_toward(open, body.feet)
            && flat_distance(body.feet, swing.hinge) < door.swing_radius() + body.radius + 3.0 * LEAF_GAP + stride
    });
    let reach = body.radius + ARM_REACH + stride;
    is_in_swing || (door.gap(0.0, body.feet) <= reach && distance <= 2.0 * reach + door.doorway.thickness)
}
