//! Has each agent that is due decide, and run its trees.

use super::ActiveAgents;
use crate::agent::outbox::Request;
use crate::agent::{Agent, decision, sensing};
use crate::base::prefetch::{AHEAD, prefetch};
use crate::coordination::Coordination;
use crate::world::{Agents, Crowd, Output, Schedule, Targets, Tick};
use crate::world_queries::WorldQueries;

/// About how many agents stay in the cache from one phase to the next.
const CACHED: usize = 200;

/// Each agent's requests are served before the next agent thinks.
pub(crate) fn think(
    tick: &Tick,
    active: &mut ActiveAgents,
    agents: &mut Agents,
    crowd: &mut Crowd,
    targets: &Targets,
    coordination: &mut Coordination,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    let ActiveAgents { thinkers, movers, objects } = active;
    for (index, &key) in thinkers.iter().enumerate() {
        if let Some(&later) = thinkers.get(index + AHEAD).filter(|_| thinkers.len() > CACHED) {
            prefetch(&agents[later]);
        }
        let (agent, schedule) = agents.entry(key);
        sensing::hunt(agent, targets.iter().map(|(_, target)| target), tick.rules);
        super::read::objects(agent, objects, world);
        if let Some(id) = agent.target() {
            match targets.of_body(id) {
                Some(target) => sensing::review_target(agent, target, tick.rules),
                // Nothing else says when an attacker that is not a target has gone.
                None if world.locate(id).is_none() => agent.forget(id),
                None => {}
            }
        }
        if decision::think(agent) {
            schedule.motion_mut().extrapolated_ticks = 0;
        }
        coordination.serve(key, |request| !matches!(request, Request::CallAllies(_)), tick, agents, crowd, targets);
        let (agent, schedule) = agents.entry(key);
        if reschedule(agent, schedule, tick.now) {
            movers.push(key);
        }
        if agent.has_events() {
            output.with_events.push(key);
        }
    }
}

/// Sets when an agent next thinks. Returns whether its body has only now begun to move.
pub(super) fn reschedule(agent: &Agent, schedule: &mut Schedule, now: f64) -> bool {
    if schedule.is_blind() {
        schedule.think_now(now);
    } else {
        schedule.think_at(decision::next_thought(agent));
    }
    let motion = schedule.motion_mut();
    let has_begun = !motion.is_moving && crate::agent::movement::is_moving(agent);
    motion.is_driven = agent.is_driven();
    motion.is_moving |= has_begun;
    has_begun
}
