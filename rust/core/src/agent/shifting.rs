//! Moves an agent's post, memories and plans along with the level.

use glam::Vec3;

use super::components::Component;
use super::event::AgentSignal;
use super::{Agent, duty};
use crate::base::Shift;
use crate::blackboard::{Key, ValueType};

pub(crate) fn shift(agent: &mut Agent, shift: &Shift) {
    // A vector in any other key may be a direction.
    let in_use = [agent.holdings.place(), agent.locomotion.task_goal()];
    let places = agent.blackboard.added_keys().filter_map(|declared| {
        let place = agent.config.point_in(agent.blackboard.get(declared.key))?;
        let is_place =
            declared.value_type == ValueType::Position || in_use.iter().flatten().any(|it| it.distance(place) < 0.01);
        Some((declared.key, shift.at(place).filter(|_| is_place)?.transform_point3(place)))
    });
    for (key, place) in places.collect::<Vec<_>>() {
        move_key(agent, key, place);
    }
    let mut eye = agent.senses.eye();
    shift.apply([&mut agent.pose.position, &mut eye.position]);
    agent.senses.set_eye(eye);
    agent.post.shift(shift);
    agent.memory.shift(shift);
    agent.targeting.shift(shift);
    agent.holdings.shift(shift);
    agent.search.shift(shift);
    agent.inbox.shift(shift);
    agent.calls.shift(shift);
    agent.chores.shift(shift);
    agent.interaction.shift(shift);
    duty::shift(agent, shift);
    if let Some(engagement) = &mut agent.engagement {
        engagement.shift(shift);
    }
    if let Some(social) = &mut agent.social {
        social.shift(shift);
    }
    agent.locomotion.shift(shift);
    let targeting = &agent.targeting;
    let remembered = [
        (Key::TARGET_LOCATION, targeting.target_location()),
        (Key::LAST_KNOWN_LOCATION, targeting.last_known()),
        (Key::STIMULUS_LOCATION, targeting.place()),
        (Key::LOOK_LOCATION, targeting.look_location()),
    ];
    let is_published = agent.config.components.runs(Component::StateMachine);
    let remembered = remembered.into_iter().filter(|_| is_published);
    for (key, place) in remembered.chain([(Key::HOME_LOCATION, agent.home())]) {
        if let Some(place) = place {
            move_key(agent, key, place);
        }
    }
}

/// It is the same place as before, so no branch of a tree restarts for it.
fn move_key(agent: &mut Agent, key: Key, place: Vec3) {
    if agent.blackboard.set_unobserved(key, agent.config.value_at(place)) {
        agent.emit(AgentSignal::ValueChanged(key));
    }
}
