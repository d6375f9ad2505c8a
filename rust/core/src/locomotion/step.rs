//! What the movement phases call for one body in one tick: planning, steering, and the step itself.

use glam::Vec3;

use super::context::MoveContext;
use super::follower::{Effort, Step};
use super::ground::Ground;
use super::headway::Headway;
use super::link::LinkTraversal;
use super::motion::{Gait, Motion, MoveResult, Movement, Passes};
use super::moves::MoveStatus;
use super::passing::Hold;
use super::request::NavRequest;
use super::steering::{Steering, Walker};
use super::{Locomotion, doors};
use crate::base::ObjectId;
use crate::base::geometry::flat;
use crate::knowledge::Memory;
use crate::nav::avoidance::{Intent, MoveGoal, Neighbour, Neighbourhood};
use crate::nav::graph::StaticColliders;
use crate::nav::{EnginePaths, Pathfinder, SolidProbe, Traveller};
use crate::world_queries::WorldQueries;

/// A body that is jostled along at less than this share of its speed keeps facing its path.
const JOSTLED: f32 = 0.4;
/// How far a baked mesh usually is from its floor, at most.
const MAX_MESH_HEIGHT: f32 = 0.6;
/// The furthest that a body's motion is extrapolated between full steps.
const MAX_EXTRAPOLATION: f32 = 0.5;
/// A body brakes before it turns back, which is a turn whose cosine is less than this.
const REVERSAL: f32 = -0.5;
/// A body that has braked for its goal covers the last of the way at this speed.
const CREEP_SPEED: f32 = 0.05;

/// What a step has to tell the game.
#[derive(Clone, Copy, Debug)]
pub(crate) enum StepEvent {
    OrderEnded(MoveResult),
    LinkReached { link: ObjectId, start: Vec3, end: Vec3 },
}

/// One tick's travel.
#[derive(Default)]
struct Travel {
    /// None if the path asks for no move.
    offset: Option<Vec3>,
    /// The direction to face for it.
    direction: Option<Vec3>,
    event: Option<StepEvent>,
}

/// The share of its speed at which a body walks while it turns, so as not to walk backward.
///
/// It has only a few values, since each change of velocity costs a character a slide.
fn turning_pace(cosine: f32) -> f32 {
    ((0.65 + 0.5 * cosine).clamp(0.25, 1.0) * 4.0).round() / 4.0
}

/// Paths and steering.
impl Locomotion {
    /// The speed that the current task has asked for, if any.
    pub(crate) fn task_speed(&self) -> Option<f32> {
        self.moves.speed()
    }

    /// Whether the current task's move is trying to end exactly on its goal.
    pub(crate) fn is_task_exact(&self) -> bool {
        self.moves.is_exact()
    }

    /// Finds out where the object that the body follows is. Of a target, it learns only what memory holds.
    pub(crate) fn track_leader(&mut self, memory: &Memory, now: f64, locate: impl FnOnce(ObjectId) -> Option<Vec3>) {
        self.following.track(&self.moves, memory, now, locate);
    }

    pub(crate) fn needs_path(&mut self, body: &MoveContext) -> bool {
        let Some(follower) = self.moves.active(body.now) else { return false };
        follower.follow_changes(body);
        self.link.is_none() && !body.is_stunned && follower.needs_path(body) && !self.passing.is_stranded(body.feet)
    }

    /// Finds one path. Returns false if the graph has no waypoint for it to start from.
    pub(crate) fn plan(
        &mut self,
        body: &MoveContext,
        pathfinder: &mut Pathfinder,
        engine: &mut dyn EnginePaths,
    ) -> bool {
        let Some(follower) = self.moves.active(body.now) else { return true };
        let traveller = Traveller { avoided: self.passing.avoided(body.now), ..body.traveller() };
        let has_start = follower.plan(body, traveller, pathfinder, engine);
        // A link that an earlier move turned back from may be the only way, and may have opened since.
        if !follower.has_turned_back() && follower.falls_short(body) && self.passing.forgive(body.now) {
            follower.drop_path();
        }
        has_start
    }

    /// Whether the body has a path on which it could meet someone, or has to make way where it stands.
    pub(crate) fn may_steer(&self, body: &MoveContext) -> bool {
        body.avoids() && self.link.is_none() && (self.is_travelling() || self.steering.is_making_way())
    }

    /// Whether the body should steer now, without waiting for its turn.
    pub(crate) fn must_steer(&self, body: &MoveContext) -> bool {
        match self.is_travelling() {
            true => self.reached_goal(body.feet).is_some(),
            false => self.steering.must_check_spacing_now(),
        }
    }

    /// Whether the body's steps must be kept out of other agents. Seen from the side, there is no way round them.
    pub(crate) fn is_solid(&self, body: &MoveContext) -> bool {
        body.avoids() && !body.shape.is_side_on && self.link.is_none() && !self.is_passing_through()
    }

    /// Whether others should walk through the body, as it does through them.
    pub(crate) fn is_passing_through(&self) -> bool {
        self.steering.is_passing_through()
    }

    /// Whether the body is held up, or has a part in someone's right of way.
    pub(crate) fn is_contending(&self) -> bool {
        self.steering.is_contending()
    }

    /// The fastest that the body could go in its next step. It is 0 for one that only turns.
    pub(crate) fn top_speed(&self, body: &MoveContext) -> f32 {
        let may_walk = self.is_travelling() || self.steering.is_making_way();
        let fastest = self.velocity.length().max(self.following.top_speed());
        if may_walk && fastest <= 1.01 * body.speed { body.speed } else { fastest }
    }

    /// What the body lets its neighbours know.
    pub(crate) fn intent(&self, body: &MoveContext) -> Intent {
        let moves_itself = self.is_travelling() || body.movement != Movement::Manual;
        let is_fixed = !(self.is_solid(body) && moves_itself && body.speed > 0.0);
        let is_waiting = self.passing.is_waiting() || self.passing.awaited().is_some() || self.link.is_some();
        Intent { is_waiting, ..self.steering.intent(is_fixed, self.reached_goal(body.feet)) }
    }

    /// Has a standing body look at its neighbours in its next step.
    pub(crate) fn check_spacing(&mut self) {
        self.steering.check_spacing();
    }

    /// Chooses the velocity, if not the path's, to hold until the body's next turn to steer.
    pub(crate) fn steer(&mut self, body: &MoveContext, near: &Neighbourhood, colliders: &mut dyn StaticColliders) {
        let (steering, mut walker) = self.split();
        steering.steer(&mut walker, body, near, colliders);
    }

    /// Whether the body is seen from the side and has nowhere to go, and so may have stopped inside another.
    pub(crate) fn may_make_room(&self, body: &MoveContext) -> bool {
        let is_still = self.velocity == Vec3::ZERO && !self.is_travelling() && self.link.is_none();
        body.shape.is_side_on && body.profile.avoidance_enabled && is_still
    }

    /// Has a body that stands inside another shuffle to a free place nearby, without running into its target.
    pub(crate) fn make_room(
        &mut self,
        body: &MoveContext,
        neighbours: &[Neighbour],
        target: Option<Vec3>,
        colliders: &mut dyn StaticColliders,
    ) {
        self.steering.make_room(body, neighbours, target, colliders);
    }

    fn reached_goal(&self, feet: Vec3) -> Option<MoveGoal> {
        self.steering.reached_goal(feet, self.is_travelling() && self.velocity != Vec3::ZERO)
    }

    fn split(&mut self) -> (&mut Steering, Walker<'_>) {
        let Self { steering, moves, following, ground_snap, velocity, passing, .. } = self;
        (steering, Walker { moves, following, ground_snap, velocity: *velocity, is_waiting: passing.is_waiting() })
    }
}

/// The step.
impl Locomotion {
    /// Whether a step would change anything.
    pub(crate) fn is_busy(&self, feet: Vec3, heading: Vec3, movement: Movement) -> bool {
        let is_under_way =
            self.is_travelling() || self.link.is_some() || self.steering.is_shuffling() || self.passing.is_busy();
        let is_driven = movement.is_driven();
        if is_under_way || self.velocity != Vec3::ZERO || (is_driven && self.steering.is_making_way()) {
            return true;
        }
        let wanted = self.facing.wanted(&self.moves, feet, None).map(|(direction, _)| direction);
        self.facing.desired() != wanted || (is_driven && wanted.is_some_and(|wanted| wanted.dot(heading) < 0.99999))
    }

    /// Whether a task's move has ended, and its task has yet to see that.
    pub(crate) fn has_task_result(&self) -> bool {
        matches!(self.moves.status(), MoveStatus::Ended(_))
    }

    /// Takes one tick's step. It gives no motion while the game has the body.
    ///
    /// `contacts` are the agents that the step could reach. `floor` gives the height of the floor near a point.
    pub(crate) fn step(
        &mut self,
        body: &MoveContext,
        contacts: &[Neighbour],
        world: &mut dyn WorldQueries,
        requests: &mut Vec<NavRequest>,
        floor: impl FnOnce(&mut dyn WorldQueries, Vec3) -> Option<f32>,
    ) -> (Option<Motion>, Option<StepEvent>) {
        if self.link.as_mut().is_some_and(|link| link.has_lost(body.feet)) {
            self.drop_paths();
        }
        let on_link = self.link.as_mut().and_then(|link| Some((link.step(body, world, requests)?, link.is_leap())));
        if let Some((link, result)) = self.link.take_if(|_| on_link.is_none()).and_then(|link| link.turned_back()) {
            self.turn_back(link, result, body.now);
        }
        let retreat = self.passing.take_retreat().filter(|_| body.can_walk());
        if body.graph.is_none() {
            self.steering.stop_shuffling();
        }
        let travel = match on_link {
            Some((offset, _)) => self.travel_on_link(offset, body),
            None if body.is_stunned => Travel::default(),
            None => self.travel(body, retreat, world, requests, floor),
        };
        let mut offset = travel.offset.unwrap_or_default();
        if !contacts.is_empty() && self.is_solid(body) {
            let (steering, mut walker) = self.split();
            offset = steering.keep_out_of(&mut walker, body, offset, contacts, world);
        }
        if body.movement == Movement::Navmesh && on_link.is_none() && doors::is_shut_to(body, offset) {
            offset = Vec3::ZERO;
        }
        if !self.may_steer(body) {
            self.steering.stop(body, self.link.is_some());
        }
        let heading = self.facing.turn(body, &self.moves, travel.direction);
        let is_carried = self.link.as_ref().is_some_and(|link| link.is_carried());
        self.velocity = if is_carried { Vec3::ZERO } else { offset / body.delta };
        if self.has_task_result() {
            self.changed.mark();
        }

        let gait = match on_link {
            Some((_, true)) if self.link.as_ref().is_some_and(|link| link.ignores_solids(body)) => Gait::Place,
            Some((_, true)) => Gait::Fly,
            Some((_, false)) => Gait::Place,
            None if !body.is_disabled && body.graph.is_some_and(|graph| body.abilities(graph).flies) => Gait::Fly,
            None => Gait::Walk,
        };
        let passes = match (body.graph, on_link) {
            (None, _) => Passes::Nobody,
            (_, None) => Passes::Agents,
            (_, Some(_)) => Passes::Anyone,
        };
        let is_held = self.link.as_ref().is_some_and(|link| link.is_held());
        ((!is_held).then_some(Motion { offset, heading, gait, is_distant: self.is_distant, passes }), travel.event)
    }

    /// For how many more ticks, up to `max`, the motion just given can be repeated without meeting a corner, a goal,
    /// a slope or the edge of a polygon.
    pub(crate) fn extrapolate(&mut self, body: &MoveContext, motion: Motion, max: u8) -> u8 {
        let (stride, detour) = (motion.offset.length(), self.steering.detour());
        let is_steady = body.movement.is_driven()
            && body.is_settled
            && self.link.is_none()
            && !self.passing.is_busy()
            && body.graph.is_none()
            && self.facing.focus(&self.moves).is_none()
            && self.facing.desired() == Some(motion.heading)
            && motion.offset.y.abs() < 1e-4
            && self.steering.sidestep().is_none()
            && match detour {
                Some(detour) => body.accelerate(self.velocity, detour) == detour,
                None => (0.99..1.01).contains(&(stride / (body.speed * body.delta))),
            };
        if max == 0 || !is_steady || stride == 0.0 {
            return 0;
        }
        let Some(follower) = self.moves.active(body.now) else { return 0 };
        let room = (follower.clear_run(body) - body.braking_distance()).min(MAX_EXTRAPOLATION);
        let ticks = ((room / stride - 1.0) as u8).min(max);
        // A body that physics moves along its path needs no place on the mesh.
        let is_free = body.movement == Movement::Physics && detour.is_none();
        let run = motion.offset * f32::from(ticks);
        if ticks == 0 || !(is_free || self.ground_snap.extrapolate(body, run)) {
            return 0;
        }
        follower.stuck_detector().extrapolate(run, f32::from(ticks) * body.delta);
        ticks
    }

    fn travel_on_link(&mut self, offset: Vec3, body: &MoveContext) -> Travel {
        let link = self.link.as_ref();
        let direction = body.level(offset).try_normalize().filter(|_| !link.is_some_and(|link| link.is_carried()));
        let direction = link.and_then(|link| link.facing()).or(direction);
        let is_trapped = link.is_some_and(|link| link.is_trapped(body)) && self.is_travelling();
        let event = if is_trapped { self.end_move(MoveResult::Stuck, body).event } else { None };
        Travel { offset: Some(offset), direction, event }
    }

    /// `retreat` is the way in which a door has asked the body to step.
    fn travel(
        &mut self,
        body: &MoveContext,
        retreat: Option<Vec3>,
        world: &mut dyn WorldQueries,
        requests: &mut Vec<NavRequest>,
        floor: impl FnOnce(&mut dyn WorldQueries, Vec3) -> Option<f32>,
    ) -> Travel {
        self.following.note_move(body, &mut self.moves);
        let steers = self.may_steer(body);
        let hold = self.passing.look_ahead(self.moves.active(body.now), body, world, requests);
        if let Some(follower) = self.moves.active(body.now) {
            follower.feel_ahead(body, &mut solid_finder(body, world, requests));
        }
        let detour = self
            .steering
            .detour()
            .filter(|_| steers && hold.is_none())
            .map(|detour| body.accelerate(self.velocity, detour));
        let sidestep = retreat.map(|way| way * body.speed).or(self.steering.sidestep().filter(|_| steers));
        let is_off_path =
            sidestep.is_some() || hold.is_some() || (detour.is_none() && self.must_brake_to_turn_back(body));
        let is_jammed = self.moves.active(body.now).is_some_and(|it| it.crowd_progress().headway.is_stuck());
        let travel = match (self.moves.active(body.now), hold) {
            (Some(_), Some(Hold::End(result))) => self.end_move(result, body),
            (Some(_), None) if is_jammed => self.end_move(MoveResult::Stuck, body),
            (Some(follower), _) if is_off_path => {
                follower.stuck_detector().pause();
                if hold.is_some() {
                    follower.crowd_progress().headway = Headway::default();
                }
                Travel::default()
            }
            _ => self.follow_path(body, detour, world, requests, floor),
        };
        if travel.offset.is_some() || self.link.is_some() {
            return travel;
        }
        // No path moves the body in this tick, but it may be giving way, keeping pace or braking.
        let pace = if is_off_path { None } else { self.following.keep_pace(body, self.moves.is_travelling()) };
        let wanted = sidestep.or(detour.filter(|_| self.is_travelling())).or(pace).unwrap_or_default();
        let velocity = body.accelerate(self.velocity, wanted);
        let offset = if velocity == Vec3::ZERO { velocity } else { self.step_off_path(body, velocity, world) };
        let direction = pace.filter(|_| !self.facing.is_looking()).and_then(Vec3::try_normalize);
        Travel { offset: Some(offset), direction, event: travel.event }
    }

    fn follow_path(
        &mut self,
        body: &MoveContext,
        detour: Option<Vec3>,
        world: &mut dyn WorldQueries,
        requests: &mut Vec<NavRequest>,
        floor: impl FnOnce(&mut dyn WorldQueries, Vec3) -> Option<f32>,
    ) -> Travel {
        let is_on_mesh = body.graph.is_none();
        let along_path = self.moves.active(body.now).filter(|_| is_on_mesh).and_then(|it| it.direction(body.feet));
        let turns_first =
            self.facing.focus(&self.moves).is_none() && body.movement != Movement::Manual && detour.is_none();
        let share = along_path.filter(|_| turns_first).map_or(1.0, |way| turning_pace(way.dot(body.heading)));
        let paced = MoveContext { speed: self.path_speed(body, share), ..*body };
        let step = match self.steering.shuffle(body, self.moves.is_travelling()) {
            Some(offset) => Step::By(offset),
            None => self
                .moves
                .active(body.now)
                .map_or(Step::Wait, |follower| follower.step(&paced, detour, &mut solid_finder(body, world, requests))),
        };
        let glides = body.movement == Movement::Navmesh;
        if is_on_mesh && !(glides && matches!(step, Step::To(_))) {
            self.ground_snap.rise_to(None);
        }
        let jostle = JOSTLED * body.speed * body.delta;
        let travel = match step {
            Step::To(mut point) => {
                if glides || detour.is_some() {
                    point = self.ground_snap.keep_on_mesh(body, point, detour.is_none());
                }
                let offset = (point - body.feet).with_y(self.ground_snap.rise_to(glides.then_some(point.y)));
                let (way, length) = flat(offset).normalize_and_length();
                let is_walking = length > 0.0 && (detour.is_none() || length > jostle);
                let direction = if is_walking { Some(way) } else { along_path };
                return Travel { offset: Some(offset), direction, event: None };
            }
            Step::By(offset) => {
                let is_walking = self.is_travelling() && (detour.is_none() || offset.length() >= jostle);
                let direction = body.level(offset).try_normalize().filter(|_| is_walking);
                return Travel { offset: Some(offset), direction, event: None };
            }
            // A detour outlasts the tick in which a mesh path is found again.
            Step::Wait if is_on_mesh => return Travel::default(),
            Step::Wait => Travel::default(),
            Step::MeshLink(id, [start, end]) => {
                // The mesh floats over its floor. Any more than that, and the body is above or below the link's start.
                let level = end - Vec3::Y * (start.y - body.feet.y).clamp(-MAX_MESH_HEIGHT, MAX_MESH_HEIGHT);
                let end = floor(world, level).map_or(level, |height| end.with_y(height));
                let gate = body.nav.gate_of(id, start);
                self.enter_link(ObjectId(id as i64), end, body, world, |world| {
                    LinkTraversal::of_mesh(gate, body, end, world)
                })
            }
            Step::GraphLink(link, end) => {
                self.enter_link(link.waypoint, end, body, world, |_| LinkTraversal::of_graph(body.feet, end, link))
            }
            Step::End(result) => self.end_move(result, body),
        };
        self.steering.drop_detour();
        travel
    }

    /// `plain` makes the traversal of a link that is no ladder or lift.
    fn enter_link(
        &mut self,
        link: ObjectId,
        end: Vec3,
        body: &MoveContext,
        world: &mut dyn WorldQueries,
        plain: impl FnOnce(&mut dyn WorldQueries) -> LinkTraversal,
    ) -> Travel {
        let place = self.passing.leave_queue();
        let ride =
            body.nav.passages.get(link).and_then(|passage| LinkTraversal::of_passage(passage, place, body, end, world));
        let traversal = ride.unwrap_or_else(|| plain(world));
        let event = StepEvent::LinkReached { link, start: body.feet, end: traversal.end() };
        self.link = Some(Box::new(traversal));
        Travel { event: Some(event), ..Travel::default() }
    }

    fn end_move(&mut self, result: MoveResult, body: &MoveContext) -> Travel {
        if result == MoveResult::Arrived && self.moves.orders().judge().is_some() {
            return Travel::default();
        }
        match self.moves.active(body.now).filter(|follower| !follower.has_stopped_short()) {
            Some(follower) if result == MoveResult::Arrived => self.steering.note_arrival(body.feet, follower.goal()),
            _ => self.following.stop(),
        }
        let was_order = self.moves.finish(result, body.now);
        Travel { event: was_order.then_some(StepEvent::OrderEnded(result)), ..Travel::default() }
    }

    /// This tick's speed along the path, for a body that would like to go at `share` of its cruising speed.
    ///
    /// On a path, acceleration limits only the speed and not the direction, so that no corner is cut.
    fn path_speed(&mut self, body: &MoveContext, share: f32) -> f32 {
        let mut wanted = self.following.cruising_speed(body) * share;
        let Some(change) = body.max_speed_change() else { return wanted };
        if !self.following.is_chasing(body)
            && let Some(follower) = self.moves.active(body.now)
        {
            wanted = wanted.min(body.braking_speed(follower.distance_to_stop(body)).max(CREEP_SPEED));
        }
        let flies = body.graph.is_some() && body.profile.can_fly;
        let speed = if flies { self.velocity } else { body.level(self.velocity) }.length();
        wanted.clamp(speed - change, speed + change)
    }

    fn must_brake_to_turn_back(&mut self, body: &MoveContext) -> bool {
        let Some(change) = body.max_speed_change() else { return false };
        let (way, speed) = body.level(self.velocity).normalize_and_length();
        let direction = self.moves.active(body.now).and_then(|follower| follower.direction(body.feet));
        speed > change && direction.is_some_and(|direction| direction.dot(way) < REVERSAL)
    }

    /// One tick's move at a level velocity that no path has asked for.
    fn step_off_path(&mut self, body: &MoveContext, velocity: Vec3, colliders: &mut dyn StaticColliders) -> Vec3 {
        self.steering.note_stray();
        let offset = Ground::around(body, &mut self.ground_snap, colliders).allow(body.feet, velocity * body.delta);
        if body.movement == Movement::Navmesh { offset } else { flat(offset) }
    }
}

/// Looks for a solid in a level direction, and asks for one that it finds to be remembered.
fn solid_finder(
    body: &MoveContext,
    world: &mut dyn WorldQueries,
    requests: &mut Vec<NavRequest>,
) -> impl FnMut(Vec3, Effort) -> bool {
    move |direction, effort| {
        let (feet, shape, is_desperate) = (body.feet, body.shape, effort == Effort::Desperate);
        let flies = body.graph.is_some() && body.profile.can_fly;
        let step_height = if flies { 0.0 } else { body.profile.step_height };
        let probe = SolidProbe { traveller: body.traveller(), feet, shape, step_height, is_desperate };
        let solid = probe.find(direction, effort > Effort::Glance, world);
        solid.map(|solid| requests.push(NavRequest::Solid(Box::new(solid)))).is_some()
    }
}
