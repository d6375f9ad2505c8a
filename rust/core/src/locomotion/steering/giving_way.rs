//! Stepping out of someone's way or out of someone, and going back afterwards.

use glam::Vec3;

use super::{Situation, Steering};
use crate::base::Shift;
use crate::base::geometry::{flat, turned};
use crate::locomotion::context::MoveContext;
use crate::locomotion::ground::Ground;
use crate::nav::avoidance::{
    Avoider, Course, LaneClaim, MoveGoal, Neighbour, Priority, PriorityAgent, PriorityDecision,
};

/// How far to the side of a claimant's line a body aims to be, on top of their radii.
const CLEARANCE: f32 = 0.15;
/// How much a body backs off while it steps aside, if there is room to the side.
const BACKING: f32 = 0.3;
/// A displaced body goes back once no walker has been within this gap for this many seconds.
const PASSING_GAP: f32 = 1.2;
const CALM_TIME: f32 = 0.75;
/// It stays where it is after this many seconds of getting no nearer.
const RETURN_PATIENCE: f32 = 1.0;
/// It is back when it is this near.
const RETURN_DISTANCE: f32 = 0.02;
/// It remembers this many corners of the way back.
const MAX_CORNERS: usize = 4;

/// The place that a standing body has left to let someone by.
#[derive(Clone, Copy, Debug)]
pub(super) struct Displacement {
    place: Vec3,
    /// The corners that it has been pushed round, latest first.
    corners: [Option<Vec3>; MAX_CORNERS],
    /// Where it was at its last turn to steer.
    last_feet: Vec3,
    /// Seconds since anyone passed or it last got nearer.
    waited: f32,
    /// The nearest that it has been since anyone passed.
    nearest: Option<f32>,
}

impl Displacement {
    fn from(place: Vec3) -> Self {
        Self { place, corners: [None; MAX_CORNERS], last_feet: place, waited: 0.0, nearest: None }
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(self.corners.iter_mut().flatten().chain([&mut self.place, &mut self.last_feet]));
    }

    /// Someone is passing, so the wait to go back starts again.
    fn wait_again(&mut self) {
        self.waited = 0.0;
        self.nearest = None;
    }

    /// The point to make for on the way back.
    fn next(&self) -> Vec3 {
        self.corners[0].unwrap_or(self.place)
    }

    /// Keeps the way back as short as the ground allows.
    fn update_corners(&mut self, feet: Vec3, ground: &mut Ground) {
        let last_feet = std::mem::replace(&mut self.last_feet, feet);
        let is_at_next = flat(self.next() - feet).length() < RETURN_DISTANCE;
        if self.corners[0].is_some() && (is_at_next || ground.can_walk_to(feet, self.corners[1].unwrap_or(self.place)))
        {
            self.corners[0] = None;
            self.corners.rotate_left(1);
            self.nearest = self.nearest.map(|_| f32::MAX);
        } else if self.nearest.is_none() && last_feet != feet && !ground.can_walk_to(feet, self.next()) {
            self.corners.rotate_right(1);
            self.corners[0] = Some(last_feet);
        }
    }
}

/// Steers a body that has no path: it moves out of those that it is inside, gives way, or goes back to its place.
pub(super) fn stand(steering: &mut Steering, rest: Option<MoveGoal>, situation: &mut Situation) {
    let MoveContext { feet, radius, .. } = *situation.body;
    if let Some(displacement) = &mut steering.displacement {
        displacement.update_corners(feet, situation.ground);
    }
    if separate(steering, situation) {
        return;
    }
    let agent = PriorityAgent { feet, radius, course: None, rest, is_held_up: false, is_confined: false };
    if let PriorityDecision::GiveWay(other, claim) = steering.priority.decide(&agent, situation.near) {
        steering.displacement.get_or_insert(Displacement::from(feet)).wait_again();
        give_way(steering, &other, &claim, None, situation);
    } else {
        go_back(steering, situation);
    }
}

/// Steps to the side of a claimant's lane if there is room, and otherwise backs off along it.
pub(super) fn give_way(
    steering: &mut Steering,
    other: &Neighbour,
    claim: &LaneClaim,
    course: Option<Course>,
    situation: &mut Situation,
) {
    let body = situation.body;
    let (back, radii) = (claim.direction(), body.radius + other.radius);
    let right = back.cross(Vec3::Y);
    let beside = (body.feet - other.position).dot(right);
    // How far from the claimant's line the body could get on one side.
    let mut room = |side: f32| {
        let step = right * (side * (radii + CLEARANCE) - beside);
        side * (beside + situation.ground.allow(body.feet, step).dot(right))
    };
    // One that is coming the other way keeps to its own right, unless it is well over on the other side.
    let bias = if course.is_some_and(|it| it.trend.dot(back) < -0.7) { 0.6 * radii } else { 0.05 };
    let own_side = if beside > bias { 1.0 } else { -1.0 };
    let (own_room, other_room) = (room(own_side), room(-own_side));
    let crosses = own_room < radii && other_room > own_room + CLEARANCE;
    let (side, room) = if crosses { (-own_side, other_room) } else { (own_side, own_room) };
    let backing = if room >= radii && !crosses { BACKING } else { 1.0 };
    let aside = right * side;
    // A graph cannot turn a step along a wall, as a mesh does, so more ways are tried there.
    let fan = [0.5, -0.5, 1.0, -1.0, 1.5].into_iter().map(|angle| turned(back, side * angle));
    let ways = [(aside + back * backing).normalize_or_zero(), back, aside].into_iter().chain(fan);
    let mut tries = ways.map(|way| (way, allowed_velocity(&steering.avoider, way * body.speed, situation)));
    let (way, velocity) = tries.find(|(_, velocity)| velocity.is_some()).unwrap_or((back, None));
    steering.sidestep = Some(velocity.unwrap_or_default());
    // Where a wall turns it, those in the way are the ones along that wall.
    let way = flat(situation.ground.allow(body.feet, way * body.radius)).normalize_or(back);
    steering.priority.pass_on(claim, way, course);
}

/// Moves a body out of those that it is inside. Returns whether there are any.
fn separate(steering: &mut Steering, situation: &mut Situation) -> bool {
    let (body, near) = (situation.body, situation.near);
    let Some(way_out) = steering.way_out(body, near.neighbours) else { return false };
    let wanted = (way_out / near.interval).clamp_length_max(body.speed);
    steering.priority.ask_for_room(body.feet, wanted.normalize_or_zero(), near);
    let across = wanted.cross(Vec3::Y);
    let velocity =
        [wanted, across, -across].into_iter().find_map(|it| allowed_velocity(&steering.avoider, it, situation));
    steering.sidestep = Some(velocity.unwrap_or_default());
    true
}

fn go_back(steering: &mut Steering, situation: &mut Situation) {
    let (body, near) = (situation.body, situation.near);
    let Some(mut displacement) = steering.displacement.take() else { return };
    let to_go = flat(displacement.next() - body.feet);
    let is_passing = |other: &Neighbour| other.yields && other.gap(body.feet, body.radius) < PASSING_GAP;
    displacement.waited += near.interval;
    if near.neighbours.iter().any(is_passing) {
        displacement.wait_again();
    } else if displacement.nearest.is_some() || displacement.waited >= CALM_TIME {
        if displacement.nearest.is_none_or(|nearest| to_go.length() < nearest - 0.02) {
            displacement.waited = 0.0;
            displacement.nearest = Some(to_go.length());
        }
        let is_back = displacement.corners[0].is_none() && to_go.length() < RETURN_DISTANCE;
        let is_taken = |other: &Neighbour| other.is_standing() && other.gap(displacement.place, body.radius) < 0.0;
        if is_back || displacement.waited > RETURN_PATIENCE || near.neighbours.iter().any(is_taken) {
            return;
        }
        // It brakes early, since the velocity is held until its next turn.
        let speed = body.speed.min(body.braking_speed(0.4 * to_go.length()));
        let wanted = (to_go / near.interval).clamp_length_max(speed);
        steering.sidestep = allowed_velocity(&steering.avoider, wanted, situation);
    }
    steering.displacement = Some(displacement);
}

/// The velocity nearest to `wanted` that neighbours and the ground allow. None if there is no room for it.
fn allowed_velocity(avoider: &Avoider, wanted: Vec3, situation: &mut Situation) -> Option<Vec3> {
    let slide = |point| situation.ground.slide(point);
    let velocity =
        avoider.press(&situation.as_mover(wanted), &Priority::default(), situation.near, slide).unwrap_or(wanted);
    situation.has_room_for(velocity).then_some(velocity)
}

crate::save::persist! {
    Displacement as Displacement { place, corners, last_feet, waited, nearest }
}
