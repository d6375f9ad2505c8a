//! Arriving at a goal that others have reached first.

use std::f32::consts::PI;

use glam::Vec3;

use super::Situation;
use crate::base::geometry::{flat_distance, turned};
use crate::locomotion::context::MoveContext;
use crate::locomotion::ground::Ground;
use crate::nav::avoidance::{Course, MoveGoal, Neighbour, Neighbourhood, free_share};

/// A body is next to another if the gap between them is less than this, and up against it if less than this.
const NEXT_TO: f32 = 0.4;
const UP_AGAINST: f32 = 0.15;
/// One that goes at less than this share of its speed has all but stopped.
const STALLED: f32 = 0.03;
/// A crowd of n is compact if it reaches no further than this many radii times (1 + √n) from its goal.
const COMPACT: f32 = 1.4;
/// A latecomer goes round a lopsided crowd for this many seconds at a time, and looks for a place for at most this many.
const ARC_TIME: f32 = 0.5;
const CIRCLING_TIME: f32 = 15.0;
/// It does not try if there is less than this much room on both sides, or if its goal is this wide.
const CIRCLING_ROOM: f32 = 2.0;
/// The turns from its course, in radians, that it tries. The sharper ones take it out of a hollow.
const TURNS: [f32; 4] = [1.6, 2.0, 2.4, 2.8];

/// Going round a crowd, which otherwise would grow only on the side that people come from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Circling {
    /// 1 for to the right, and -1 for to the left.
    side: f32,
    /// Seconds of this arc that are left, and since the first began.
    left: f32,
    spent: f32,
}

impl Circling {
    pub fn is_under_way(&self) -> bool {
        self.left > 0.0
    }

    /// Starts an arc, unless there is no better place to hope for. Returns whether it did.
    pub(super) fn start(
        &mut self,
        body: &MoveContext,
        course: Course,
        near: &Neighbourhood,
        ground: &mut Ground,
    ) -> bool {
        let distance = flat_distance(body.feet, course.goal.place);
        // Half a lap takes it to the far side, beyond which there is nothing new.
        let patience = (PI * distance / body.speed).min(CIRCLING_TIME);
        if body.shape.is_side_on || self.spent >= patience || course.goal.within >= CIRCLING_ROOM {
            return false;
        }
        let count = (near.count_standing)(course.goal.place, distance) as f32;
        let is_compact = distance <= COMPACT * body.radius * (1.0 + count.sqrt()) + NEXT_TO;
        let has_gap = free_share(body.feet, body.radius, course.direction * NEXT_TO, near.neighbours) == 1.0;
        if is_compact || has_gap || ground.walled_sides(body.feet, course.direction, CIRCLING_ROOM) == 2 {
            return false;
        }
        if self.side == 0.0 {
            // It goes the way in which the crowd thins out.
            let middle = body.feet.midpoint(course.goal.place);
            let aside = course.direction.cross(Vec3::Y) * 0.5 * distance;
            let [right, left] = [aside, -aside].map(|it| (near.count_standing)(middle + it, 0.5 * distance));
            self.side = if right <= left { 1.0 } else { -1.0 };
        }
        if self.way(body, course, near).is_none() {
            self.side = -self.side;
        }
        self.left = ARC_TIME;
        self.way(body, course, near).is_some()
    }

    /// The direction to go in for the next `interval`, during an arc.
    pub(super) fn advance(&mut self, body: &MoveContext, course: Course, near: &Neighbourhood) -> Option<Vec3> {
        if self.side != 0.0 {
            self.spent += near.interval;
        }
        if !self.is_under_way() {
            return None;
        }
        self.left -= near.interval;
        self.way(body, course, near)
    }

    /// The least turn to its side that nobody stands in the way of.
    fn way(&self, body: &MoveContext, course: Course, near: &Neighbourhood) -> Option<Vec3> {
        let is_free = |&way: &Vec3| {
            let mut standing = near.neighbours.iter().filter(|other| other.is_standing());
            standing.all(|&other| free_share(body.feet, body.radius, way * UP_AGAINST, &[other]) > 0.9)
        };
        TURNS.into_iter().map(|turn| turned(course.direction, -self.side * turn)).find(is_free)
    }
}

/// Whether a goal is taken, and the body has open ground to it, so that those who hold it up are bound there too.
pub(super) fn is_behind_crowd(body: &MoveContext, course: Course, near: &Neighbourhood, ground: &mut Ground) -> bool {
    (near.count_standing)(course.goal.place, 4.0 * body.radius) > 1
        && ground.is_clear_to(course.goal.place)
        && ground.walled_sides(body.feet, course.direction, CIRCLING_ROOM) == 0
}

/// Whether someone at the body's goal keeps it from getting nearer. A queue on the way does not count.
///
/// `rest` is a goal that the body has already reached.
pub(super) fn is_queued(goal: MoveGoal, rest: Option<MoveGoal>, is_held_up: bool, situation: &Situation) -> bool {
    let Situation { body, near, ground, velocity } = situation;
    let distance = flat_distance(body.feet, goal.place);
    let is_ahead = |other: &Neighbour, gap: f32| {
        other.gap(body.feet, body.radius) < gap && flat_distance(other.position, goal.place) < distance
    };
    let is_on_goal = |other: &Neighbour| other.is_standing() && other.gap(goal.place, body.radius) < 0.1;
    // Seen from the side, a body can walk through the others until it is in range.
    if body.shape.is_side_on && goal.within > 2.0 * body.radius {
        return false;
    }
    // One that has arrived before does not shuffle forward each time that it is sent again.
    let was_there = rest.is_some_and(|rest| rest.serves(&goal));
    let is_near_enough = |other: &Neighbour| {
        let is_in_range = other.is_standing() && flat_distance(other.position, goal.place) <= goal.within;
        is_in_range || is_on_goal(other)
    };
    // Between two who stand, avoidance lets it creep on for many seconds before it is up against either.
    let is_stalled = velocity.length() < STALLED * body.speed;
    near.iter().filter(|(_, intent)| !intent.is_waiting).any(|(other, intent)| {
        let is_there = is_near_enough(other) || intent.rest.is_some_and(|rest| rest.serves(&goal));
        // Until it is held up, it slides round the others into a gap, which keeps the crowd compact.
        let is_stopped_by = if was_there || is_on_goal(other) {
            is_ahead(other, NEXT_TO)
        } else {
            is_held_up && is_ahead(other, if is_stalled { NEXT_TO } else { UP_AGAINST })
        };
        // A wall may lie between two who do not touch.
        is_there && is_stopped_by && (is_ahead(other, UP_AGAINST) || ground.is_clear_to(other.position))
    })
}

crate::save::persist! {
    Circling as Circling { side, left, spent }
}
