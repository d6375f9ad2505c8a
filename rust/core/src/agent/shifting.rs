//! Moves an agent's post, memories and plans along with the level.

use super::{Agent, keys};
use crate::base::Shift;
use crate::blackboard::ValueType;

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
        keys::write(agent, key, agent.config.value_at(place));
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
    agent.locomotion.shift(shift);
    keys::publish(agent);
}
