//! Writes an agent's keys. The built-in ones are copies of what its components hold.

use glam::Vec3;

use super::Agent;
use super::components::Component;
use super::event::AgentSignal;
use super::outbox::Request;
use crate::base::{Name, Numbered};
use crate::behavior::chart::State;
use crate::blackboard::{Key, Stance, Value};

/// The most seconds between two checks on the objects in keys.
const OBJECT_INTERVAL: f64 = 0.1;

/// A write that was refused, because the agent keeps that key itself or needs another type in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WriteRefused;

/// Writes a key for the game or for a tree.
pub(super) fn set_value(agent: &mut Agent, key: Key, value: Value) -> Result<(), WriteRefused> {
    match (key, agent.blackboard.value_type(key).coerce(value).ok_or(WriteRefused)?) {
        (Key::COMBAT_STANCE, Value::Int(number)) => {
            agent.combat.set_stance(Stance::from_number(number).ok_or(WriteRefused)?)
        }
        (Key::HOME_LOCATION, home) => agent.post.choose(Some(agent.config.point_in(&home).ok_or(WriteRefused)?)),
        (Key::COMBAT_STANCE | Key::SELF_ACTOR, _) => return Err(WriteRefused),
        _ if key.is_read_only() && agent.config.components.runs(Component::StateMachine) => return Err(WriteRefused),
        (_, value) => {
            if write(agent, key, value) && agent.blackboard.is_shared(key) {
                agent.outbox.request(Request::ShareKey { key, is_written: true });
            }
        }
    }
    Ok(())
}

/// Gives an event's data to the keys that the transitions which wait for it name. One of another type gets null,
/// so that it never holds the data of an earlier event.
pub(super) fn write_event_data(agent: &mut Agent, event: &Name, data: &Value, position: Option<Vec3>) {
    let chart = agent.config.chart.clone();
    let waiting = chart.transitions().iter().filter(|it| it.event.as_ref() == Some(event));
    let state = agent.machine.index();
    for key in waiting.filter(|it| it.from & 1 << state != 0 && it.to != Some(state)).filter_map(|it| it.data_key) {
        if agent.set_value_at(key, data.clone(), position).is_err() {
            set_value(agent, key, Value::Null).ok();
        }
    }
}

/// Returns whether the value differs from the old one.
#[inline(always)]
pub(super) fn write(agent: &mut Agent, key: Key, value: Value) -> bool {
    let differs = agent.blackboard.set(key, value);
    if differs {
        agent.emit(AgentSignal::ValueChanged(key));
    }
    differs
}

/// Nothing says when an object has moved or gone, so an agent that holds one in a key cannot sleep for long.
pub(super) fn next_object_check(agent: &Agent) -> f64 {
    if agent.blackboard.objects().next().is_some() { agent.now + OBJECT_INTERVAL } else { f64::MAX }
}

/// Copies the components' state to the built-in keys.
pub(super) fn publish(agent: &mut Agent) {
    let object = |id: Option<_>| id.map_or(Value::Null, Value::Object);
    let point = |agent: &Agent, place: Option<_>| place.map_or(Value::Null, |place| agent.config.value_at(place));
    write(agent, Key::SELF_ACTOR, object(agent.config.body));
    write(agent, Key::HOME_LOCATION, point(agent, agent.home()));
    write(agent, Key::COMBAT_STANCE, Value::Int(agent.combat.stance() as i64));
    if !agent.config.components.runs(Component::StateMachine) {
        return;
    }
    let state = agent.state();
    let has_los = agent.reported_activity.map_or_else(|| agent.sees_target(), |activity| activity.sees_target);
    write(agent, Key::TARGET_ACTOR, object(agent.target()));
    write(agent, Key::TARGET_LOCATION, point(agent, agent.targeting.target_location()));
    write(agent, Key::LAST_KNOWN_LOCATION, point(agent, agent.targeting.last_known()));
    write(agent, Key::STIMULUS_LOCATION, point(agent, agent.targeting.place()));
    write(agent, Key::LOOK_LOCATION, point(agent, agent.targeting.look_location()));
    write(agent, Key::AI_STATE, Value::Int(state as i64));
    write(agent, Key::ALERT_LEVEL, Value::Float(agent.awareness.level().into()));
    write(agent, Key::HAS_LOS, Value::Bool(has_los));
    write(agent, Key::IS_INVESTIGATING, Value::Bool(matches!(state, State::Suspicious | State::Searching)));
    write(agent, Key::PATROL_INDEX, Value::Int(agent.patrol.next() as i64));
    write(agent, Key::PATROL_PATH, object(agent.route().map(|route| route.id)));
}
