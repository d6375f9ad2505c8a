//! Going through doors: asking for them to be opened, and waiting for that.

use glam::Vec3;

use super::context::MoveContext;
use super::leaves::LEAF_GAP;
use super::request::NavRequest;
use crate::base::geometry::{flat, flat_distance};
use crate::nav::passages::{Door, Passage};

/// A door is kept open for a body whose path goes through it within this distance.
const LOOK_AHEAD: f32 = 3.5;
/// A body opens a door from this gap.
const ARM_REACH: f32 = 0.45;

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
