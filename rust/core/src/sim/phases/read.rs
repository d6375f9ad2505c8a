//! Reads where things are from the engine.

use super::ActiveAgents;
use crate::agent::inbox::Message;
use crate::agent::{Agent, inbox};
use crate::base::ObjectId;
use crate::base::prefetch::{AHEAD, prefetch};
use crate::behavior::chart::State;
use crate::blackboard::{Key, Value};
use crate::perception::Noise;
use crate::world::{Agents, Crowd, Noises, TARGET_SPEED_LIMIT, Targets, Tick};
use crate::world_queries::WorldQueries;

/// Follows each target, which may make a footstep.
pub(crate) fn targets(
    tick: &Tick,
    targets: &mut Targets,
    agents: &mut Agents,
    noises: &mut Noises,
    is_hidden: impl Fn(ObjectId) -> bool,
    world: &mut dyn WorldQueries,
) {
    let mut is_any_too_fast = false;
    targets.update(|key, target| {
        let position = world.refresh(key, target).unwrap_or(target.position());
        let agent = agents.of_body(target.id).map(|agent| (&agent.profile().faction, agent.state() == State::Disabled));
        target.follow_agent(agent, agents.is_dead(target.id));
        target.set_hidden(is_hidden(target.id));
        is_any_too_fast |= position.distance(target.position()) > TARGET_SPEED_LIMIT * tick.delta;
        if let Some(kind) = target.move_to(position, tick.delta).and_then(|footstep| tick.rules.noise(footstep)) {
            let loudness = world.surface(target.id, target.shape.feet(position));
            noises.add(Noise { source: Some(target.id), position, kind: kind.clone(), loudness });
        }
    });
    if is_any_too_fast {
        targets.forbid_sleep(agents, tick.now);
    }
}

/// Lists the agents that must think and those that are moving, and reads all that the thinkers need of the engine.
pub(crate) fn agents(
    tick: &Tick,
    active: &mut ActiveAgents,
    agents: &mut Agents,
    crowd: &mut Crowd,
    targets: &Targets,
    world: &mut dyn WorldQueries,
) {
    let ActiveAgents { thinkers, movers, .. } = active;
    thinkers.clear();
    movers.clear();
    for (key, schedule) in agents.running() {
        movers.extend(schedule.motion().is_moving.then_some(key));
        thinkers.extend(schedule.is_due(tick.now).then_some(key));
    }
    agents.take_has_delivered();
    read_thinkers(tick, active, 0, agents, crowd, targets, world);
}

/// Adds the agents that have sensed something since to the thinkers. Otherwise whether one reacted in this tick or the
/// next would depend on whether it was putting off its looks, and so on where an unseen target is.
pub(crate) fn disturbed_agents(
    tick: &Tick,
    active: &mut ActiveAgents,
    agents: &mut Agents,
    crowd: &mut Crowd,
    targets: &Targets,
    world: &mut dyn WorldQueries,
) {
    if !agents.take_has_delivered() {
        return;
    }
    let listed = active.thinkers.len();
    for (key, schedule) in agents.running() {
        if schedule.is_due(tick.now) && active.thinkers[..listed].binary_search(&key).is_err() {
            active.thinkers.push(key);
        }
    }
    read_thinkers(tick, active, listed, agents, crowd, targets, world);
    if active.thinkers.len() > listed {
        active.thinkers.sort_unstable();
    }
}

/// Reads the thinkers from an index on, and drops those whose bodies are gone.
fn read_thinkers(
    tick: &Tick,
    ActiveAgents { thinkers, objects, .. }: &mut ActiveAgents,
    first: usize,
    agents: &mut Agents,
    crowd: &mut Crowd,
    targets: &Targets,
    world: &mut dyn WorldQueries,
) {
    let mut present = first;
    for index in first..thinkers.len() {
        if let Some(&later) = thinkers.get(index + AHEAD) {
            prefetch(&agents[later]);
            world.prefetch(later);
        }
        let key = thinkers[index];
        let agent = agents.synced(key, tick.now);
        let Some((pose, eye)) = world.observe(key) else { continue };
        agent.set_pose(pose);
        agent.set_eye(eye);
        if agent.is_new() {
            let seed = agents.seed(key);
            agents[key].edit(|agent| agent.spawn(seed));
        }
        locate_objects(&mut agents[key], objects, targets, world);
        if agents.schedule(key).motion().extrapolated_ticks == 0 {
            crowd.place(key, crate::agent::movement::as_neighbour(&agents[key]));
        }
        thinkers[present] = key;
        present += 1;
    }
    thinkers.truncate(present);
}

/// Tells an agent where the objects in its keys are, and which of them are gone.
fn locate_objects(
    agent: &mut Agent,
    objects: &mut Vec<(Key, ObjectId)>,
    targets: &Targets,
    world: &mut dyn WorldQueries,
) {
    objects.extend(agent.blackboard().objects());
    for (key, object) in objects.drain(..) {
        let message = match world.exists(object) {
            true => Message::ObjectMoved(key, world.locate(object)),
            false => Message::KeyValue(key, Value::Null),
        };
        inbox::receive(agent, message);
    }
    // Nothing else says when an attacker that is not a target has gone.
    if let Some(gone) = agent.target().filter(|&body| targets.of_body(body).is_none() && world.locate(body).is_none()) {
        agent.forget(gone);
    }
}
