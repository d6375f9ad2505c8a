//! Finds paths, and gives each moving body its motion.
//!
//! Bodies step one after another, each against where those before it have gone, so that no two step into one gap.

use glam::Vec3;

use super::steering;
use crate::agent::movement;
use crate::base::AgentKey;
use crate::base::geometry::flat_distance;
use crate::base::prefetch::AHEAD;
use crate::locomotion::{MoveConditions, NavRequest};
use crate::nav::avoidance::{MAX_NEIGHBOURS, Neighbour};
use crate::nav::{Navigation, Pathfinder, mesh};
use crate::world::{Agents, Crowd, NearBody, Output, Tick, Work, sort_by_urgency};
use crate::world_queries::WorldQueries;

/// How often a body chooses how to get past others.
const STEERING_INTERVAL: f32 = 1.0 / 12.0;
/// A body that is further than this from where its last step should have put it has been held up or pushed.
const ON_COURSE: f32 = 0.005;

#[derive(Debug, Default)]
pub(crate) struct MovementPhase {
    pathfinder: Pathfinder,
    /// The revision of the map and the length of the tick that motions are being extrapolated with.
    last_conditions: Option<(u32, f32)>,
    /// The agents that need a path, with their urgency.
    queue: Vec<(f32, AgentKey)>,
    scratch: StepScratch,
}

#[derive(Debug, Default)]
struct StepScratch {
    neighbours: Vec<NearBody>,
    /// One body's requests, and those of all the bodies that have stepped in this tick.
    own_requests: Vec<NavRequest>,
    requests: Vec<(AgentKey, NavRequest)>,
}

impl MovementPhase {
    /// What the bodies have asked for in this tick. It must be left empty.
    pub fn requests_mut(&mut self) -> &mut Vec<(AgentKey, NavRequest)> {
        &mut self.scratch.requests
    }

    pub fn has_any_path_fallen_short(&self) -> bool {
        self.pathfinder.has_fallen_short()
    }

    pub fn path_scratch(&self) -> &mesh::MeshScratch {
        &self.pathfinder.scratch
    }

    pub fn path_scratch_mut(&mut self) -> &mut mesh::MeshScratch {
        &mut self.pathfinder.scratch
    }

    /// The length of the last tick, if motions that were found on this map may be extrapolated.
    pub fn tick_length(&self, nav: &Navigation) -> Option<f32> {
        self.last_conditions.filter(|&(revision, _)| revision == nav.revision()).map(|(_, delta)| delta)
    }

    pub fn set_tick_length(&mut self, length: Option<f32>, nav: &Navigation) {
        self.last_conditions = length.map(|length| (nav.revision(), length));
    }
}

pub(super) fn conditions<'a>(tick: &Tick<'a>) -> MoveConditions<'a> {
    MoveConditions { nav: tick.nav, delta: tick.delta }
}

/// Lists the bodies that stand, and takes those that repeat their last step out of `movers`. It reads no agent.
pub(crate) fn extrapolate(
    tick: &Tick,
    phase: &mut MovementPhase,
    movers: &mut Vec<AgentKey>,
    agents: &mut Agents,
    crowd: &mut Crowd,
    output: &mut Output,
) {
    let standing = agents.running().filter(|(_, schedule)| schedule.motion().is_driven && !schedule.motion().is_moving);
    output.standing.extend(standing.map(|(key, _)| key));
    if !movers.is_empty() {
        crowd.index();
    }
    let is_steady = phase.tick_length(tick.nav) == Some(tick.delta);
    phase.set_tick_length(Some(tick.delta), tick.nav);
    movers.retain(|&key| {
        let motion = agents.schedule_mut(key).motion_mut();
        let repeats = is_steady && motion.extrapolated_ticks > 0;
        if repeats {
            motion.extrapolated_ticks -= 1;
            output.extrapolated.push((key, crowd.extrapolate(key, tick.delta)));
        }
        !repeats
    });
}

/// Reads each mover's pose, and steps it, unless it needs a path first.
pub(crate) fn step_those_with_paths(
    tick: &Tick,
    phase: &mut MovementPhase,
    movers: &[AgentKey],
    agents: &mut Agents,
    crowd: &mut Crowd,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    phase.queue.clear();
    for (index, &key) in movers.iter().enumerate() {
        if let Some(&later) = movers.get(index + AHEAD) {
            movement::prefetch_for_step(&agents[later]);
            world.prefetch(later);
        }
        let Some(pose) = world.pose(key) else { continue };
        let (agent, schedule) = agents.entry(key);
        schedule.sync_clock(agent, tick.now);
        agent.set_pose(pose);
        movement::track_goals(agent, |object| world.locate(object));
        let (locomotion, body) = movement::split(agent, conditions(tick));
        // A path over a graph is found with rays, which some floors do not stop at first.
        if locomotion.needs_path(&body) && (body.graph.is_none() || !schedule.is_blind()) {
            let wait = &mut schedule.motion_mut().path_wait;
            *wait = wait.saturating_add(1);
            phase.queue.push((10.0 * agent.awareness().level() + f32::from(*wait), key));
        } else {
            step(tick, key, &mut phase.scratch, agents, crowd, world, output);
        }
    }
}

/// Finds paths within the budget, for the most alert and those that have waited longest first.
pub(crate) fn find_paths(
    tick: &Tick,
    phase: &mut MovementPhase,
    agents: &mut Agents,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    sort_by_urgency(&mut phase.queue);
    phase.pathfinder.begin_tick();
    for &(_, key) in &phase.queue {
        let (agent, schedule) = agents.entry(key);
        if movement::find_paths(agent, conditions(tick), &mut phase.pathfinder, tick.budgets.paths, world) {
            schedule.motion_mut().path_wait = 0;
        }
    }
    output.paths = phase.pathfinder.queries();
    output.waiting.extend((phase.pathfinder.cost() >= tick.budgets.paths).then_some(Work::Paths));
}

/// Steps those that needed a path, whether or not they have got one.
pub(crate) fn step_the_rest(
    tick: &Tick,
    phase: &mut MovementPhase,
    agents: &mut Agents,
    crowd: &mut Crowd,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    for &(_, key) in &phase.queue {
        step(tick, key, &mut phase.scratch, agents, crowd, world, output);
    }
}

fn step(
    tick: &Tick,
    key: AgentKey,
    StepScratch { neighbours: found, own_requests, requests }: &mut StepScratch,
    agents: &mut Agents,
    crowd: &mut Crowd,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    // Each body has its turn to steer every few ticks.
    let ticks_per_turn = ((STEERING_INTERVAL / tick.delta + 0.5) as u32).max(1);
    let since_turn = (tick.number as u32).wrapping_add(agents.schedule(key).motion().phase) % ticks_per_turn;
    let turn = steering::Turn { interval: ticks_per_turn as f32 * tick.delta, is_due: since_turn == 0 };
    let mut contacts = [Neighbour::default(); MAX_NEIGHBOURS];
    let count = steering::avoid_neighbours(tick, key, turn, found, &mut contacts, agents, crowd, world);

    let (agent, schedule) = agents.entry(key);
    let (locomotion, body) = movement::split(agent, conditions(tick));
    let was_walking = locomotion.desired_velocity() != Vec3::ZERO;
    let is_on_course = was_walking && crowd.feet(key).is_some_and(|meant| flat_distance(meant, body.feet) < ON_COURSE);
    // A disabled body is brought to a halt, and then left to the game.
    let is_driven = schedule.motion().is_driven || (body.movement.is_driven() && was_walking);
    let (motion, event) = locomotion.step(&body, &contacts[..count], world, own_requests, |world, near| {
        output.rays += 1;
        world.floor(key, near)
    });
    requests.extend(own_requests.drain(..).map(|request| (key, request)));
    let is_in_contact = locomotion.is_solid(&body) && schedule.motion().clear_speed == 0.0;
    let max_ticks = if locomotion.orders().judge().is_some() || !is_on_course || is_in_contact {
        0
    } else if locomotion.may_steer(&body) {
        ticks_per_turn - 1 - since_turn
    } else {
        2 * ticks_per_turn
    };
    let extrapolated_ticks = motion.map_or(0, |motion| locomotion.extrapolate(&body, motion, max_ticks.min(255) as u8));
    let has_halted = was_walking && !body.is_disabled && locomotion.may_make_room(&body);
    output.motions.extend(motion.filter(|_| is_driven).map(|motion| (key, motion)));

    if movement::finish_step(agent, event) {
        schedule.think_now(tick.now);
    }
    if agent.has_events() {
        output.with_events.push(key);
    }
    if has_halted {
        steering::make_room(tick, key, agent, found, crowd, world);
    }
    let motion = schedule.motion_mut();
    motion.extrapolated_ticks = extrapolated_ticks;
    motion.is_moving = movement::is_moving(agent);
    if !motion.is_moving {
        motion.clear_speed = 0.0;
    }
    let body = movement::as_neighbour(agent);
    crowd.place(key, Neighbour { position: body.position + body.velocity * tick.delta, ..body });
}
