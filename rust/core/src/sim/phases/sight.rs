//! Looks for targets.

use crate::agent::{Agent, decision, engagement, sensing};
use crate::base::{AgentKey, TargetKey, is_due};
use crate::perception::{LookResult, Volumes};
use crate::world::{Agents, Output, TARGET_SPEED_LIMIT, Targets, Tick, Work, sort_by_urgency};
use crate::world_queries::WorldQueries;

#[derive(Clone, Debug, Default)]
pub(crate) struct SightPhase {
    /// The agents that need rays, with their urgency.
    queue: Vec<(f32, AgentKey)>,
    /// The targets in one agent's range, with their squared distance.
    nearby: Vec<(f32, TargetKey)>,
    result: LookResult,
}

/// Queues each thinker whose look is due and that has a target in range. The others put their next looks off.
///
/// It does not use the engine, and changes only the agent in hand.
pub(crate) fn plan_looks(
    tick: &Tick,
    phase: &mut SightPhase,
    thinkers: &[AgentKey],
    agents: &mut Agents,
    targets: &Targets,
) {
    phase.queue.clear();
    for &key in thinkers {
        let (agent, schedule) = agents.entry(key);
        if !schedule.take_blind_tick()
            && is_due(agent.senses().next_look(), agent.now())
            && let Some(urgency) = plan_look(tick, agent, targets, &mut phase.result)
        {
            phase.queue.push((urgency, key));
        }
    }
    sort_by_urgency(&mut phase.queue);
}

/// Returns the urgency of its look, if that needs rays.
fn plan_look(tick: &Tick, agent: &mut Agent, targets: &Targets, result: &mut LookResult) -> Option<f32> {
    let (radius, physics_range) = (sensing::look_radius(agent), agent.config().physics_range);
    let closing_speed = TARGET_SPEED_LIMIT + agent.senses().eye_speed(agent.profile(), agent.now());
    let max_sleep = if decision::is_at_rest(agent) { targets.max_sleep(tick.now) } else { 0.0 };
    let horizon = radius.max(physics_range) + max_sleep * closing_speed;
    // A player who is left alone may step out of bounds at any time, and can be bumped into.
    let (mut nearest, mut nearest_player) = (f32::INFINITY, f32::INFINITY);
    targets.within(agent.senses().eye().position, horizon, |_, target, squared| {
        if squared < nearest && sensing::looks_for(agent, target, tick.rules) {
            nearest = squared;
        } else if !target.is_npc() && (target.is_social() || agent.profile().is_civilian) {
            nearest_player = nearest_player.min(squared);
        }
    });
    let (nearest, nearest_of_all) = (nearest.sqrt(), nearest.min(nearest_player).sqrt());
    agent.locomotion_mut().set_distant(physics_range > 0.0 && nearest_of_all > physics_range);
    if nearest <= radius {
        // The alert and the near come first, and a tenth of a second of waiting outweighs either.
        return Some(
            agent.awareness().level() - nearest / radius + 10.0 * (agent.now() - agent.senses().next_look()) as f32,
        );
    }
    sensing::look(agent, std::iter::empty(), (&Volumes::default(), tick.rules), result, |_, _, _| None);
    let nearest = if agent.profile().is_civilian && physics_range == 0.0 { nearest } else { nearest_of_all };
    sensing::sleep(agent, (nearest.min(horizon) - radius.max(physics_range)) / closing_speed);
    None
}

/// Carries out the queued looks until the tick has cast `max_rays`. Those that are left out stay due.
pub(crate) fn cast_rays(
    tick: &Tick,
    phase: &mut SightPhase,
    max_rays: u32,
    agents: &mut Agents,
    targets: &Targets,
    volumes: &Volumes,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    let SightPhase { queue, nearby, result } = phase;
    for &(_, key) in queue.iter() {
        if output.rays >= max_rays {
            output.waiting.push(Work::Sight);
            break;
        }
        let agent = &mut agents[key];
        nearby.clear();
        targets.within(agent.senses().eye().position, sensing::look_radius(agent), |key, target, squared| {
            if sensing::looks_for(agent, target, tick.rules) {
                nearby.push((squared, key));
            }
        });
        nearby.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mask = agent.profile().occlusion_mask;
        sensing::look(
            agent,
            nearby.iter().map(|&(_, target)| &targets[target]),
            (volumes, tick.rules),
            result,
            |target, from, to| {
                output.rays += 1;
                world.blocker(key, target, from, to, mask)
            },
        );
        if let Some(target) = agent.target().and_then(|body| targets.of_body(body)) {
            engagement::study_target(agent, target, |from, to, mask| {
                output.rays += 1;
                world.stops_shot(key, target.id, from, to, mask)
            });
        }
    }
}
