//! Ledges and passages of a graph that are too narrow for two bodies to get round each other.

use glam::Vec3;

use super::{Arrival, Situation};
use crate::base::geometry::flat_distance;
use crate::locomotion::context::MoveContext;
use crate::locomotion::ground::Surface;
use crate::nav::avoidance::{Course, MoveGoal, Neighbour};

/// A body is still among those at its last goal within this many radii of it.
const CROWD_RADII: f32 = 12.0;
/// How far along its course, ahead and behind, a body looks for a place to pass.
const PASSING_PLACES: [f32; 7] = [0.0, 1.5, -1.5, 3.0, -3.0, 4.5, -4.5];
/// The room, in widths of a body, that it needs to get past another, and past a queue.
pub(super) const ROOM_TO_PASS: f32 = 1.1;
pub(super) const ROOM_TO_QUEUE: f32 = 2.2;
/// A body has met one that comes toward it when the gap between them is less than this.
const MEETING_GAP: f32 = 0.4;

/// Whether a body on a graph is bound for a new goal, and is still near the one at which it last arrived.
pub(super) fn is_leaving(arrival: &Arrival, goal: MoveGoal, body: &MoveContext) -> bool {
    body.graph.is_some()
        && !arrival.goal.serves(&goal)
        && flat_distance(arrival.goal.place, body.feet) < CROWD_RADII * body.radius
}

/// Whether there is no place nearby where the body could move across its course by this many of its widths.
pub(super) fn is_narrow(course: Course, widths: f32, Situation { body, ground, .. }: &mut Situation) -> bool {
    let aside = course.direction.cross(Vec3::Y) * widths * body.radius;
    let is_graph = matches!(ground.surface, Surface::Graph(_));
    let is_passing_place = |distance: f32| {
        let place = body.feet + course.direction * distance;
        let mut has_room = |step: Vec3| ground.can_walk_to(place, place + step);
        let is_wide = match [aside, -aside].map(&mut has_room) {
            [true, true] => true,
            [false, false] => false,
            [is_right, _] => has_room(aside * if is_right { 2.0 } else { -2.0 }),
        };
        is_wide && (distance == 0.0 || ground.can_walk_to(body.feet, place))
    };
    body.shape.is_side_on || (is_graph && !PASSING_PLACES.into_iter().any(is_passing_place))
}

/// Whether someone is just ahead, and is not walking away.
pub(super) fn meets_someone(course: Course, is_held_up: bool, situation: &Situation) -> bool {
    let (body, near) = (situation.body, situation.near);
    let is_in_the_way = |other: &Neighbour| {
        other.gap(body.feet, body.radius) < MEETING_GAP
            && (other.position - body.feet).dot(course.direction) > 0.0
            && (is_held_up || other.velocity.dot(course.direction) <= 0.0)
    };
    near.neighbours.iter().any(is_in_the_way)
}
