//! Turns "go there" and "look there" into a step and a turn for each tick.

mod context;
mod doors;
mod facing;
mod follower;
mod following;
mod ground;
mod ground_snap;
mod headway;
mod leaves;
mod link;
mod motion;
mod moves;
mod orders;
mod passing;
pub mod patrol;
mod platform;
mod request;
mod steering;
mod step;

use std::collections::VecDeque;

pub(crate) use context::{MoveConditions, MoveContext};
use facing::FacingControl;
pub(crate) use following::Followed;
use following::Following;
use glam::Vec3;
use ground_snap::GroundSnap;
use link::LinkTraversal;
pub use motion::{Facing, Gait, Motion, MoveResult, Movement, Passes};
use moves::Moves;
pub(crate) use moves::{MoveId, MoveRequest, MoveStatus, Way};
use orders::Orders;
pub use orders::{Destination, OrderStatus};
use passing::Passing;
pub(crate) use passing::STRANDED_DISTANCE;
pub(crate) use request::{Applicant, NavRequest, RideStage, Rider, Turn};
use steering::Steering;
pub(crate) use step::StepEvent;

use crate::base::geometry::flat_distance;
use crate::base::{Changed, ObjectId, Pose, Random, Shift};
use crate::nav::{Navigation, graph};

/// How an agent moves and turns.
#[derive(Clone, Debug, Default)]
pub struct Locomotion {
    moves: Moves,
    /// The link being taken. It is finished whatever becomes of the move.
    link: Option<Box<LinkTraversal>>,
    passing: Passing,
    steering: Steering,
    following: Following,
    facing: FacingControl,
    ground_snap: GroundSnap,
    /// The velocity that the last tick asked for.
    velocity: Vec3,
    /// Whether no hostile target is within the agent's `physics_range`.
    is_distant: bool,
    changed: Changed,
}

/// What the game can read and set.
impl Locomotion {
    /// The velocity that the last tick asked for.
    pub fn desired_velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The level direction that the last tick asked to face, if any.
    pub fn desired_facing(&self) -> Option<Vec3> {
        self.facing.desired()
    }

    /// Whether there is somewhere to go.
    pub fn is_travelling(&self) -> bool {
        self.moves.is_travelling()
    }

    /// Whether a move that the game ordered has yet to end.
    pub fn has_order(&self) -> bool {
        self.moves.orders().is_pending()
    }

    /// The points of its path that are still to come.
    pub fn corners(&self) -> Vec<Vec3> {
        self.moves.corners()
    }

    /// The kind of waypoint link that the body is jumping, dropping or gliding along.
    pub fn link_kind(&self) -> Option<graph::LinkKind> {
        self.link.as_ref()?.kind()
    }

    pub(crate) fn hold_at_link(&mut self, is_held: bool) -> bool {
        self.link.as_mut().map(|link| link.set_held(is_held)).is_some()
    }

    /// The ladder or lift that the body is in the queue for.
    pub fn awaited_link(&self) -> Option<ObjectId> {
        self.passing.awaited()
    }

    /// Whether the body stands at a door, in a queue, or where its mesh has been unloaded.
    pub fn is_waiting(&self) -> bool {
        self.passing.is_waiting()
    }

    /// Backs out of the link that the body is on, or is in the queue for. Returns whether it does.
    pub(crate) fn cancel_link(&mut self, feet: Vec3, now: f64) -> bool {
        match (&mut self.link, self.passing.awaited()) {
            (Some(link), _) => link.cancel(feet),
            (None, awaited) => {
                awaited.inspect(|&link| self.turn_back(Some(link), MoveResult::Unreachable, now)).is_some()
            }
        }
    }

    pub(crate) fn order(&mut self, destination: Destination, object_reach: f32, now: f64) -> OrderStatus {
        self.changed.mark();
        self.moves.orders_mut().give(destination, object_reach, now)
    }

    pub(crate) fn orders(&self) -> &Orders {
        self.moves.orders()
    }

    pub(crate) fn orders_mut(&mut self) -> &mut Orders {
        self.moves.orders_mut()
    }

    /// Ends the game's order, so that giving it again starts it afresh. Returns whether there was one.
    pub(crate) fn cancel_order(&mut self) -> bool {
        self.following.stop();
        self.moves.orders_mut().cancel()
    }

    /// Takes the motion that a proxy's authority has given the body.
    pub(crate) fn show(&mut self, velocity: Vec3, heading: Vec3) {
        self.velocity = velocity;
        self.facing.set_desired(Some(heading));
    }
}

/// What tasks use. One task's move runs at a time, and waits while the game has ordered one.
impl Locomotion {
    /// Starts a move in place of any other task's.
    pub(crate) fn start_move(&mut self, request: MoveRequest, now: f64) -> MoveId {
        let id = self.moves.start(&request, now);
        if let Some(leader) = request.leader {
            self.following.follow(leader, Some(id), now);
        }
        id
    }

    /// Starts a move by way of some points.
    pub(crate) fn start_move_along(&mut self, route: impl FnOnce(&mut dyn FnMut(Vec3)) -> Vec3) -> MoveId {
        self.moves.start_along(route)
    }

    /// Starts a move to anywhere that can be reached within a radius.
    pub(crate) fn start_wandering(&mut self, centre: Vec3, radius: f32, random: Random) -> MoveId {
        self.moves.start_wandering(centre, radius, random)
    }

    /// Changes the goal of the current move, and the place that it keeps facing.
    pub(crate) fn redirect_move(&mut self, goal: Vec3, focus: Option<Vec3>) {
        self.moves.redirect(goal, focus);
    }

    /// Changes all that a request says of the current move, and the place that it keeps facing, with no pause.
    pub(crate) fn revise_move(&mut self, request: &MoveRequest, focus: Option<Vec3>, feet: Vec3) {
        self.moves.revise(request, focus, (!self.is_on_link()).then_some(feet));
    }

    /// How a move is going. One that another has replaced is [`MoveStatus::None`].
    pub(crate) fn move_status(&self, id: MoveId) -> MoveStatus {
        self.moves.status_of(id)
    }

    /// Drops a move, unless another has replaced it. A task calls it on exit.
    pub(crate) fn release_move(&mut self, id: MoveId) {
        self.moves.release(id);
    }

    pub(crate) fn task_goal(&self) -> Option<Vec3> {
        self.moves.task_goal()
    }

    /// The goal of the task's move, and where its path leads.
    pub(crate) fn task_way(&self, body: &MoveContext) -> Option<(Vec3, Way)> {
        self.moves.task_way(body)
    }

    /// The goal of the task's move, while the body is trying to work free of something in its way.
    pub(crate) fn obstructed_task_goal(&self, feet: Vec3) -> Option<Vec3> {
        self.moves.obstructed_goal(feet)
    }

    /// The goal of the task's move, if that has ended for want of a way.
    pub(crate) fn failed_task_goal(&self) -> Option<Vec3> {
        self.moves.failed_goal()
    }

    pub(crate) fn has_task_move(&self) -> bool {
        self.moves.status() == MoveStatus::UnderWay
    }

    /// Fails the current task's move.
    pub(crate) fn cancel_task_move(&mut self) {
        self.following.stop();
        self.moves.cancel();
        self.changed.mark();
    }

    /// Drops the move of a task that can have no exit.
    pub(crate) fn abandon_task_move(&mut self) {
        self.moves.abandon();
    }

    pub(crate) fn facing_mut(&mut self) -> &mut FacingControl {
        &mut self.facing
    }

    pub(crate) fn following_mut(&mut self) -> &mut Following {
        &mut self.following
    }

    /// Whether a task's move has ended, or been overridden, since the last call.
    pub(crate) fn take_changed(&mut self) -> bool {
        self.changed.take()
    }
}

/// Changes to the body or the level.
impl Locomotion {
    /// Takes where the body is. One that has just landed may be far from its path.
    pub(crate) fn note_pose(&mut self, old: Pose, new: Pose) {
        if new.settled && !old.settled {
            self.replan();
        }
        // One that the game has thrown or carried may have been put inside another.
        if self.velocity == Vec3::ZERO && flat_distance(old.position, new.position) > 0.01 {
            self.steering.check_spacing();
        }
    }

    /// Forgets what it knew of the ground, for a body that is now somewhere else.
    pub(crate) fn drop_paths(&mut self) {
        self.replan();
        self.ground_snap = GroundSnap::default();
        self.link = None;
        self.passing.leave_queue();
        self.following.stop();
        self.steering.reset();
    }

    /// As [`Self::drop_paths`], but a body that is in the air comes down first.
    pub(crate) fn disable(&mut self) {
        let leap = self.link.take().filter(|link| link.is_leap() && !link.is_held());
        self.drop_paths();
        self.link = leap;
    }

    /// After a load: takes what was true of the `old` revisions of the map and of its mesh to be true of these, and
    /// forgets the rest.
    pub(crate) fn renumber(&mut self, old: Option<[u32; 2]>, nav: &Navigation) {
        for follower in self.moves.followers() {
            follower.renumber(old.map(|[map, _]| map), nav.revision());
        }
        self.ground_snap.renumber(old.map(|[_, mesh]| mesh), nav);
    }

    /// The points that the task's move has yet to plan a path to.
    pub(crate) fn via_mut(&mut self) -> &mut VecDeque<Vec3> {
        self.moves.via_mut()
    }

    pub(crate) fn is_on_link(&self) -> bool {
        self.link.is_some()
    }

    /// Breaks ties between bodies that are at the same place.
    pub(crate) fn seed(&mut self, seed: u16) {
        self.steering.seed(seed);
    }

    pub(crate) fn set_distant(&mut self, is_distant: bool) {
        self.is_distant = is_distant;
    }

    pub(crate) fn take_turn(&mut self, turn: Turn) {
        self.passing.take_turn(turn);
    }

    /// Has the body get out of a door's way for one tick, along a level unit vector.
    pub(crate) fn retreat(&mut self, direction: Vec3) {
        self.passing.retreat(direction);
    }

    /// Has the body wait where it stands until there is a mesh again, or with none go on.
    pub(crate) fn set_stranded(&mut self, feet: Option<Vec3>) {
        self.passing.set_stranded(feet);
    }

    pub(crate) fn is_stranded(&self, feet: Vec3) -> bool {
        self.passing.is_stranded(feet)
    }

    pub(crate) fn shift(&mut self, shift: &Shift) {
        self.moves.shift(shift);
        self.passing.shift(shift);
        self.steering.shift(shift);
        self.following.shift(shift);
        self.facing.shift(shift);
        if let Some(link) = &mut self.link {
            link.shift(shift);
        }
    }

    /// Has the moves find another way than a link, or else end with this result.
    fn turn_back(&mut self, link: Option<ObjectId>, result: MoveResult, now: f64) {
        self.passing.leave_queue();
        if let Some(link) = link {
            self.passing.avoid(link, now);
        }
        for follower in self.moves.followers() {
            follower.turn_back(result);
        }
    }

    /// Drops the paths, so that they are planned again.
    pub(crate) fn replan(&mut self) {
        for follower in self.moves.followers() {
            follower.drop_path();
        }
        self.steering.drop_detour();
    }
}

crate::save::persist_in_brain! {
    Locomotion { link => locomotion.link, passing => locomotion.passing, velocity => locomotion.desired_velocity, is_distant => is_distant }
    + parts { moves, steering, following, facing, ground_snap }
    - unsaved { changed }
}
