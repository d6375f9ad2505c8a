//! Carries noises to ears.

use crate::agent::inbox::Message;
use crate::coordination::Checkers;
use crate::perception::{Sense, Stimulus};
use crate::world::{Agents, Crowd, Noises, Output, PendingNoise, SoundPath, SoundScratch, Targets, Tick, Work};
use crate::world_queries::WorldQueries;

/// What a listener costs, with the decision and the path that follow. Each ray and each few polygons cost one more.
const LISTENER_WORK: u32 = 11;

/// Queues each new noise for the agents in its range.
pub(crate) fn find_listeners(
    tick: &Tick,
    noises: &mut Noises,
    agents: &Agents,
    crowd: &mut Crowd,
    targets: &Targets,
    output: &mut Output,
) {
    if agents.keeps_journals() {
        output.noises.extend_from_slice(noises.new_noises());
    }
    noises.find_listeners(agents, crowd, targets, tick.rules);
}

/// Finds the way that each queued noise takes to its listener, and tells those that it is still loud enough for.
pub(crate) fn hear(
    tick: &Tick,
    scratch: &mut SoundScratch,
    noises: &mut Noises,
    agents: &mut Agents,
    checkers: &mut Checkers,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    let (mut work, max_work) = (0, tick.budgets.listeners.saturating_mul(LISTENER_WORK));
    while work < max_work
        && let Some(PendingNoise { key, distance, noise, count }) = noises.take_pending()
    {
        let Some(agent) = agents.get(key).filter(|agent| agent.can_sense(Sense::Hearing)) else { continue };
        let Some((pose, eye)) = world.observe(key) else { continue };
        let (feet, ear) = (agent.config().shape.feet(pose.position), eye.position);
        let sensitivity = agent.hearing_sensitivity();
        let mut sound = SoundPath::new(&noise, sensitivity, tick.rules, tick.nav, scratch, world);
        let (apparent_distance, opening) = sound.find(noise.position, [feet, ear], distance);
        work += LISTENER_WORK + sound.rays() + sound.polygons() / 4;
        output.rays += sound.rays();
        if let Some(stimulus) = noise.heard_at(apparent_distance, sensitivity) {
            let strength = stimulus.strength * count as f32;
            agents.deliver(key, Message::Sensed(Stimulus { opening, strength, ..stimulus }), tick.now);
            checkers.assign(key, agents);
        }
    }
    output.waiting.extend(noises.has_pending().then_some(Work::Hearing));
}
