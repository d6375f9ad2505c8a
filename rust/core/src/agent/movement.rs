//! An agent's side of the movement phases, and the moves and turns that tasks share.

use glam::Vec3;

use super::components::Component;
use super::event::{AgentSignal, EngineWork, Warning};
use super::{Agent, engagement, posture};
use crate::base::ObjectId;
use crate::base::prefetch::prefetch;
use crate::behavior::chart::State;
use crate::blackboard::{Key, Stance, Value};
use crate::locomotion::{
    Locomotion, MoveConditions, MoveContext, MoveId, MoveRequest, MoveResult, Movement, StepEvent, Way,
};
use crate::nav::avoidance::Neighbour;
use crate::nav::{EnginePaths, Pathfinder};

/// A body this near to facing something, in radians, need not wait for the rest of the turn.
const FACING_SLACK: f32 = 0.3;

/// Its locomotion, and the body as that sees it.
pub(crate) fn split<'a>(
    agent: &'a mut Agent,
    MoveConditions { nav, delta }: MoveConditions<'a>,
) -> (&'a mut Locomotion, MoveContext<'a>) {
    let config = &agent.config;
    let body = MoveContext {
        feet: agent.feet(),
        heading: agent.pose.heading,
        radius: config.shape.radius,
        shape: &config.shape,
        graph: config.graph.as_deref(),
        movement: agent.movement(),
        speed: agent.locomotion.task_speed().unwrap_or_else(|| agent.state().speed(&config.profile)),
        is_exact: agent.locomotion.is_task_exact(),
        profile: &config.profile,
        nav,
        solid_mask: config.solid_mask,
        is_settled: agent.pose.settled,
        is_stunned: agent.is_stunned(),
        is_disabled: agent.state() == State::Disabled,
        now: agent.now,
        delta,
    };
    (&mut agent.locomotion, body)
}

/// Starts to fetch the memory that a step reads.
pub(crate) fn prefetch_for_step(agent: &Agent) {
    prefetch(&agent.locomotion);
    prefetch(&agent.config);
    prefetch(&agent.pose);
    prefetch(&agent.now);
    prefetch(&agent.machine);
    prefetch(&agent.outbox);
    prefetch(&agent.combat);
}

/// Whether the body needs a step in every tick.
pub(crate) fn is_moving(agent: &Agent) -> bool {
    agent.locomotion.is_busy(agent.feet(), agent.pose.heading, agent.movement())
        || (!agent.pose.settled && agent.is_driven())
}

/// The body as other agents see it.
pub(crate) fn as_neighbour(agent: &Agent) -> Neighbour {
    let locomotion = &agent.locomotion;
    // A disabled body may be lying on the floor.
    let is_in_the_way = agent.config.components.has(Component::Agent) && agent.state() != State::Disabled;
    Neighbour {
        position: agent.feet(),
        velocity: locomotion.desired_velocity(),
        radius: if is_in_the_way && !locomotion.is_passing_through() { agent.config.shape.radius } else { 0.0 },
        yields: agent.profile().avoidance_enabled
            && locomotion.is_travelling()
            && !agent.is_stunned()
            && !locomotion.is_waiting(),
        is_contending: locomotion.is_contending(),
    }
}

/// Before a step: locates the objects that the body is going to, and ends an order that it cannot follow.
pub(crate) fn track_goals(agent: &mut Agent, mut locate: impl FnMut(ObjectId) -> Option<Vec3>) {
    let is_off = agent.state() == State::Disabled && !agent.config.is_stranded;
    if !agent.locomotion.orders_mut().follow(&mut locate) || is_off {
        end_order(agent, MoveResult::Cancelled);
    } else if agent.movement() == Movement::None {
        finish_order(agent, MoveResult::Unreachable);
    } else if let Some(goal) = agent.locomotion.orders().judge() {
        agent.emit(EngineWork::AskGoal(goal));
    }
    agent.locomotion.track_leader(&agent.memory, agent.now, locate);
}

/// Finds the paths that it needs, for as long as `budget` lasts. Returns whether it found any.
pub(crate) fn find_paths(
    agent: &mut Agent,
    conditions: MoveConditions,
    pathfinder: &mut Pathfinder,
    budget: u32,
    engine: &mut dyn EnginePaths,
) -> bool {
    let (locomotion, body) = split(agent, conditions);
    let (mut has_planned, mut has_start) = (false, true);
    while pathfinder.cost() < budget && locomotion.needs_path(&body) {
        has_start &= locomotion.plan(&body, pathfinder, engine);
        has_planned = true;
    }
    if let Some((goal, way)) = has_planned.then(|| locomotion.task_way(&body)).flatten() {
        super::social::note_way(agent, way);
        engagement::note_way(agent, goal, way);
    }
    if !has_start {
        agent.emit(Warning::NoStartWaypoint);
    }
    has_planned
}

/// After a step: passes on its event. Returns whether a task's move has ended, so that the agent should think.
pub(crate) fn finish_step(agent: &mut Agent, event: Option<StepEvent>) -> bool {
    match event {
        Some(StepEvent::OrderEnded(result)) => agent.emit(AgentSignal::MoveFinished(result)),
        Some(StepEvent::LinkReached { link, start, end }) => agent.emit(AgentSignal::LinkReached { link, start, end }),
        None => {}
    }
    // A step changes nothing else that a task waits for, and most steps should not read the other components.
    let has_result = agent.locomotion.has_task_result();
    if has_result {
        if let Some(goal) = agent.locomotion.failed_task_goal() {
            engagement::note_way(agent, goal, Way::EndsAt(agent.feet()));
        }
        agent.propagate_changes();
    }
    has_result
}

/// Ends the game's order, so that giving it again starts it afresh. Returns whether there was one.
pub(super) fn end_order(agent: &mut Agent, result: MoveResult) -> bool {
    let had_order = agent.locomotion.cancel_order();
    if had_order {
        agent.emit(AgentSignal::MoveFinished(result));
    }
    had_order
}

/// Ends the game's order with a result that a repeat of it also gets.
pub(super) fn finish_order(agent: &mut Agent, result: MoveResult) {
    if agent.locomotion.orders_mut().finish(result) {
        agent.emit(AgentSignal::MoveFinished(result));
    }
}

/// Starts a task's move. If the body cannot move, the move has failed.
pub(super) fn start_move(agent: &mut Agent, request: MoveRequest) -> MoveId {
    if !agent.can_move() {
        return MoveId::default();
    }
    posture::stand(agent, false);
    agent.locomotion.start_move(request, agent.now)
}

/// Starts a turn to a level direction, and returns when it will be over.
pub(super) fn turn_to(agent: &mut Agent, direction: Option<Vec3>) -> f64 {
    let Some(direction) = direction else { return agent.now };
    agent.locomotion.facing_mut().face(direction);
    let angle = (agent.pose.heading.angle_between(direction) - FACING_SLACK).max(0.0);
    let seconds =
        if agent.movement() == Movement::None { 0.0 } else { angle / agent.profile().turn_speed.to_radians() };
    agent.now + f64::from(seconds)
}

/// Has glances start from the way that the body is facing, or turning to.
pub(super) fn begin_glancing(agent: &mut Agent) {
    let facing = agent.locomotion.desired_facing().unwrap_or(agent.pose.heading);
    agent.locomotion.facing_mut().set_glance_base(facing);
}

pub(super) fn glance(agent: &mut Agent, radians: f32) {
    agent.locomotion.facing_mut().glance(radians, &agent.config.shape);
}

/// The object whose place a key gives.
pub(super) fn object_in(agent: &Agent, key: Key) -> Option<ObjectId> {
    match agent.blackboard.get(key) {
        _ if key == Key::TARGET_LOCATION => agent.target(),
        &Value::Object(object) => Some(object),
        _ => None,
    }
}

/// A body that has caught up with an object stays with it while it faces or attacks it, unless it is defensive.
pub(super) fn keep_pace_with(agent: &mut Agent, key: Key, seconds: f64) {
    if let Some(object) = object_in(agent, key)
        && agent.combat.stance() != Stance::Defensive
    {
        agent.locomotion.following_mut().keep_pace_with(object, seconds, agent.now);
    }
}
