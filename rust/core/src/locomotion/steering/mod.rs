//! Takes a body off its path, or away from where it stands, to let it and other agents get past each other.

mod giving_way;
mod ledge;
mod on_path;
mod queueing;
mod spacing;

use giving_way::Displacement;
use glam::Vec3;
pub(crate) use queueing::Circling;

use super::context::MoveContext;
use super::following::Following;
use super::ground::{Ground, Surface};
use super::ground_snap::GroundSnap;
use super::motion::Movement;
use super::moves::Moves;
use crate::base::Shift;
use crate::base::geometry::{flat, flat_distance};
use crate::nav::avoidance::{Avoider, Intent, MoveGoal, Neighbour, Neighbourhood, Priority, free_share, slide_past};
use crate::nav::graph::StaticColliders;
use crate::nav::{NavMap, avoidance};

/// On a graph, a sidestep needs room for this many seconds beyond those for which it is held.
const LOOK_AHEAD: f32 = 0.15;
/// Bodies that overlap by more than this move apart.
const MAX_OVERLAP: f32 = 0.02;
/// A body that is this far from where it arrived has left, unless it is only letting someone by.
const LEAVING_DISTANCE: f32 = 1.0;

/// The other parts of locomotion that steering uses.
pub(super) struct Walker<'a> {
    pub moves: &'a mut Moves,
    pub following: &'a mut Following,
    pub ground_snap: &'a mut GroundSnap,
    /// The velocity of the last tick.
    pub velocity: Vec3,
    /// Whether it stands at a door or in a queue, and so steers as if it had nowhere to go.
    pub is_waiting: bool,
}

impl Walker<'_> {
    fn is_walking(&self) -> bool {
        self.moves.is_travelling() && self.velocity != Vec3::ZERO
    }
}

/// Where a body arrived, and at what.
#[derive(Clone, Copy, Debug)]
struct Arrival {
    feet: Vec3,
    goal: MoveGoal,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Steering {
    avoider: Avoider,
    priority: Priority,
    /// The velocity held while getting past someone.
    detour: Option<Vec3>,
    /// The velocity held while giving way, or moving out of someone. It comes before any path.
    sidestep: Option<Vec3>,
    /// What is left of a step out of someone that a side-on body has stopped in.
    shuffle: Option<Vec3>,
    /// Whether the body has left its path since it last steered, other than on a detour.
    has_strayed: bool,
    /// Whether it may be inside someone, or in someone's way.
    must_check_spacing: bool,
    /// Whether it is going through others, on a ledge where they could not give way.
    is_passing_through: bool,
    displacement: Option<Displacement>,
    arrival: Option<Arrival>,
}

impl Steering {
    pub fn detour(&self) -> Option<Vec3> {
        self.detour
    }

    pub fn sidestep(&self) -> Option<Vec3> {
        self.sidestep
    }

    pub fn is_shuffling(&self) -> bool {
        self.shuffle.is_some()
    }

    pub fn is_making_way(&self) -> bool {
        self.must_check_spacing || self.sidestep.is_some() || self.displacement.is_some()
    }

    pub fn must_check_spacing_now(&self) -> bool {
        self.must_check_spacing && self.sidestep.is_none()
    }

    pub fn is_passing_through(&self) -> bool {
        self.is_passing_through
    }

    pub fn is_contending(&self) -> bool {
        self.priority.claim.is_some()
    }

    /// The goal at which the body has arrived, if it still stands there.
    pub fn reached_goal(&self, feet: Vec3, is_walking: bool) -> Option<MoveGoal> {
        let is_there =
            |arrival: &Arrival| self.displacement.is_some() || flat_distance(arrival.feet, feet) < LEAVING_DISTANCE;
        self.arrival.filter(|arrival| !is_walking && is_there(arrival)).map(|arrival| arrival.goal)
    }

    pub fn intent(&self, is_fixed: bool, rest: Option<MoveGoal>) -> Intent {
        let Priority { claim, flowed_at, passed_at, gave_up, .. } = self.priority;
        Intent { is_fixed, is_waiting: false, claim, rest, flowed_at, passed_at, gave_up }
    }

    pub fn seed(&mut self, seed: u16) {
        self.avoider = Avoider::new(seed);
    }

    pub fn check_spacing(&mut self) {
        self.must_check_spacing = true;
    }

    pub fn note_stray(&mut self) {
        self.has_strayed = true;
    }

    pub fn note_arrival(&mut self, feet: Vec3, goal: MoveGoal) {
        self.arrival = Some(Arrival { feet, goal });
    }

    pub fn shift(&mut self, shift: &Shift) {
        if let Some(arrival) = &mut self.arrival {
            shift.apply([&mut arrival.feet, &mut arrival.goal.place]);
        }
        if let Some(displacement) = &mut self.displacement {
            displacement.shift(shift);
        }
    }

    pub fn drop_detour(&mut self) {
        self.detour = None;
    }

    pub fn stop_shuffling(&mut self) {
        self.shuffle = None;
    }

    /// For a body that is now somewhere else.
    pub fn reset(&mut self) {
        self.shuffle = None;
        self.sidestep = None;
        self.displacement = None;
        self.priority.release();
        self.check_spacing();
    }

    /// Forgets the other agents, for a body that has no reason or no way to avoid them.
    pub fn stop(&mut self, body: &MoveContext, is_on_link: bool) {
        self.priority.release();
        self.detour = None;
        self.sidestep = None;
        self.is_passing_through = false;
        // A body may come off a link, or out of a stun, inside someone.
        let awaits_map = matches!(body.nav.map(), NavMap::Pending) && body.graph.is_none();
        self.must_check_spacing = is_on_link || body.is_stunned || (self.must_check_spacing && awaits_map);
        if !body.is_stunned {
            self.displacement = None;
        }
    }

    /// Chooses the velocity, if not the path's, to hold until the body's next turn.
    pub fn steer(
        &mut self,
        walker: &mut Walker,
        body: &MoveContext,
        near: &Neighbourhood,
        colliders: &mut dyn StaticColliders,
    ) {
        let old_detour = self.detour.take();
        let has_strayed = old_detour.is_some() | std::mem::take(&mut self.has_strayed);
        self.sidestep = None;
        self.must_check_spacing = false;
        let is_inside = |other: &Neighbour| other.gap(body.feet, body.radius) < 0.1;
        self.is_passing_through &= walker.moves.is_travelling() && near.neighbours.iter().any(is_inside);
        if walker.moves.active(body.now).is_some() && !walker.is_waiting {
            on_path::steer(self, walker, body, near, colliders, old_detour, has_strayed);
        } else if !body.shape.is_side_on && body.movement != Movement::Manual {
            let rest = self.reached_goal(body.feet, walker.is_walking());
            let ground = &mut Ground::around(body, walker.ground_snap, colliders);
            giving_way::stand(self, rest, &mut Situation { body, velocity: walker.velocity, near, ground });
        }
    }

    /// Shortens or turns a step so that it takes the body into none of `contacts`.
    pub fn keep_out_of(
        &mut self,
        walker: &mut Walker,
        body: &MoveContext,
        offset: Vec3,
        contacts: &[Neighbour],
        colliders: &mut dyn StaticColliders,
    ) -> Vec3 {
        let way_out = self.way_out(body, contacts);
        self.must_check_spacing |= way_out.is_some();
        // Getting out comes first, since a wall that is not in the mesh may turn any other step further in.
        let way_out =
            way_out.filter(|_| walker.moves.is_travelling() || (offset != Vec3::ZERO && body.graph.is_none()));
        let offset = way_out.map_or(offset, |way| way.clamp_length_max(body.speed * body.delta));
        let share = |step: Vec3| free_share(body.feet, body.radius, step, contacts);
        if way_out.is_none() && share(offset) == 1.0 {
            return offset;
        }
        self.has_strayed = true;
        if let Some(follower) = walker.moves.active(body.now) {
            follower.stuck_detector().pause();
        }
        let slid = slide_past(body.feet, body.radius, offset, contacts);
        let mut ground = Ground::around(body, walker.ground_snap, colliders);
        let mut step = flat(ground.allow(body.feet, slid));
        if step == Vec3::ZERO && way_out.is_none() {
            step = flat(offset);
        }
        step *= share(step);
        // Part of a step that went round a corner of the mesh would cut that corner.
        if matches!(ground.surface, Surface::Mesh(..)) {
            step = Some(flat(ground.allow(body.feet, step))).filter(|&step| share(step) > 0.99).unwrap_or_default();
        }
        step.with_y(offset.y)
    }

    /// Starts a shuffle, if a side-on body stands inside another.
    pub fn make_room(
        &mut self,
        body: &MoveContext,
        neighbours: &[Neighbour],
        target: Option<Vec3>,
        colliders: &mut dyn StaticColliders,
    ) {
        if let Some(graph) = body.graph.filter(|_| spacing::is_inside_another(body, neighbours)) {
            self.shuffle = spacing::find_free_place(body, neighbours, target, &mut body.graph_query(graph, colliders));
            self.detour = None;
        }
    }

    /// This tick's part of a shuffle. Having somewhere to go ends it.
    pub fn shuffle(&mut self, body: &MoveContext, is_travelling: bool) -> Option<Vec3> {
        let left = self.shuffle.take().filter(|_| !is_travelling)?;
        let offset = left.clamp_length_max(body.speed * body.delta);
        self.shuffle = (offset != left && offset != Vec3::ZERO).then_some(left - offset);
        Some(offset)
    }

    /// The move that would take a body out of those that it is inside, if there are any.
    fn way_out(&self, body: &MoveContext, neighbours: &[Neighbour]) -> Option<Vec3> {
        let push = |other: &Neighbour| {
            let away = flat(body.feet - other.position).try_normalize().unwrap_or_else(|| self.avoider.escape());
            let gap = other.gap(body.feet, body.radius);
            (gap < -MAX_OVERLAP).then(|| away * -gap)
        };
        neighbours.iter().filter_map(push).reduce(|sum, push| sum + push)
    }
}

/// A body that is steering, and what is round it.
struct Situation<'a, 'g> {
    body: &'a MoveContext<'a>,
    /// Its velocity in the last tick.
    velocity: Vec3,
    near: &'a Neighbourhood<'a>,
    ground: &'a mut Ground<'g>,
}

impl Situation<'_, '_> {
    fn as_mover(&self, preferred: Vec3) -> avoidance::AvoidanceAgent {
        let MoveContext { feet, radius, speed, .. } = *self.body;
        avoidance::AvoidanceAgent { position: feet, velocity: flat(self.velocity), preferred, radius, max_speed: speed }
    }

    /// Whether the ground has room for a velocity until the next turn. A mesh always has, but at a lift.
    fn has_room_for(&mut self, velocity: Vec3) -> bool {
        let step = velocity * (self.near.interval + LOOK_AHEAD);
        let MoveContext { feet, radius, nav, .. } = *self.body;
        !nav.passages.enters_shaft([feet, feet + step], radius)
            && (!matches!(self.ground.surface, Surface::Graph(_)) || self.ground.allow(feet, step) == step)
    }
}

crate::save::persist! {
    Arrival as Arrival { feet, goal }
}

crate::save::persist_in_brain! {
    Steering {
        avoider => locomotion.avoider,
        priority => locomotion.priority,
        detour => locomotion.detour,
        sidestep => locomotion.sidestep,
        shuffle => locomotion.shuffle,
        has_strayed => locomotion.has_strayed,
        must_check_spacing => locomotion.must_check_spacing,
        is_passing_through => locomotion.is_passing_through,
        displacement => locomotion.displacement,
        arrival => locomotion.arrival,
    }
}
