//! Takes turns at a ladder: several may climb one way, one behind another.

use glam::Vec3;

use super::{Demand, HEADWAY, PassageScene};
use crate::base::AgentKey;
use crate::base::geometry::flat;
use crate::nav::passages::Ladder;

/// A ladder turns round for a body that has waited this many seconds longer than any at the other end.
const MAX_UNFAIRNESS: f32 = 6.0;

/// Those who are this far below a climber, and this near to being under it, get out of its way.
const WARNING_HEIGHTS: std::ops::Range<f32> = 0.5..3.5;
const GAP: f32 = 0.1;

pub(super) fn operate(ladder: &Ladder, demand: &Demand, scene: &mut PassageScene) {
    let descends = |is_forward: bool| is_forward == (ladder.ends[1].y < ladder.ends[0].y);
    for &(key, _) in demand.riders.iter().filter(|(_, rider)| descends(rider.is_forward)) {
        clear_the_foot(ladder, key, demand, scene);
    }
    let called = demand.called();
    let in_use = demand.riders.first().map(|(_, rider)| rider.is_forward).or(called.map(|(_, it)| it.is_forward));
    let wait = |is_forward| demand.next(is_forward).and(demand.longest_wait(is_forward)).unwrap_or(f32::MIN);
    let way = in_use.unwrap_or_else(|| wait(true) >= wait(false));
    let is_fair = wait(way) >= wait(!way) - MAX_UNFAIRNESS;
    let has_room = demand.riders.iter().all(|(_, rider)| rider.distance >= HEADWAY);
    let going = called.map(|(key, _)| key).or_else(|| demand.next(way).filter(|_| is_fair && has_room));
    demand.answer(going.map(|key| (key, 0)), is_fair.then_some(way), scene.agents);
}

/// Asks the agents that a climber would come down on to step aside.
fn clear_the_foot(ladder: &Ladder, climber: AgentKey, demand: &Demand, scene: &mut PassageScene) {
    let (feet, radius) = (scene.agents[climber].feet(), scene.agents[climber].config().shape.radius);
    let mut under = Vec::new();
    scene.crowd.within(feet, WARNING_HEIGHTS.end, |key, body, _| {
        let is_under = WARNING_HEIGHTS.contains(&(feet.y - body.position.y)) && body.gap(feet, radius) < GAP;
        if is_under && demand.riders.iter().all(|&(rider, _)| rider != key) {
            under.push((key, flat(body.position - feet)));
        }
    });
    let outward = flat(feet - ladder.ends[0].midpoint(ladder.ends[1])).normalize_or(Vec3::X);
    for (key, offset) in under {
        scene.ask_to_retreat(key, (offset + outward * radius).normalize_or(outward));
    }
}
