//! Has each agent that is due decide, and run its trees.

use super::ActiveAgents;
use crate::agent::decision::CommonKnowledge;
use crate::agent::{Agent, decision, sensing};
use crate::base::prefetch::{AHEAD, prefetch};
use crate::coordination::SharedKeys;
use crate::world::{Agents, Output, Schedule, Targets, Tick};

/// About how many agents stay in the cache from one phase to the next.
const CACHED: usize = 200;

/// Has each thinker think, and lists those that have requests. It does not use the engine.
///
/// It changes only the agent in hand, except that a shared key reaches the squad at once. Two members that add to a
/// counter in one tick would otherwise lose one of the additions.
pub(crate) fn think(
    tick: &Tick,
    knowledge: CommonKnowledge,
    active: &mut ActiveAgents,
    agents: &mut Agents,
    targets: &Targets,
    shared_keys: &mut SharedKeys,
    output: &mut Output,
) {
    let ActiveAgents { thinkers, movers, requesters, .. } = active;
    requesters.clear();
    for (index, &key) in thinkers.iter().enumerate() {
        if let Some(&later) = thinkers.get(index + AHEAD).filter(|_| thinkers.len() > CACHED) {
            prefetch(&agents[later]);
        }
        let (agent, schedule) = agents.entry(key);
        think_one(tick, knowledge, agent, schedule, targets);
        shared_keys.serve(key, agents, tick.now);
        let (agent, schedule) = agents.entry(key);
        movers.extend(reschedule(agent, schedule, tick.now).then_some(key));
        requesters.extend((!agent.outbox().requests().is_empty()).then_some(key));
        output.with_events.extend(agent.has_events().then_some(key));
    }
}

fn think_one(tick: &Tick, knowledge: CommonKnowledge, agent: &mut Agent, schedule: &mut Schedule, targets: &Targets) {
    sensing::hunt(agent, targets.iter().map(|(_, target)| target), tick.rules);
    if let Some(target) = agent.target().and_then(|body| targets.of_body(body)) {
        sensing::review_target(agent, target, tick.rules);
    }
    if decision::think(agent, knowledge) {
        schedule.motion_mut().extrapolated_ticks = 0;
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
