//! Takes turns at a ladder: several may climb one way, one behind another.

use super::{Demand, HEADWAY};
use crate::world::Agents;

/// A ladder turns round for a body that has waited this many seconds longer than any at the other end.
const MAX_UNFAIRNESS: f32 = 6.0;

pub(super) fn operate(demand: &Demand, agents: &mut Agents) {
    let called = demand.called();
    let in_use = demand.riders.first().map(|(_, rider)| rider.is_forward).or(called.map(|(_, it)| it.is_forward));
    let wait = |is_forward| demand.next(is_forward).and(demand.longest_wait(is_forward)).unwrap_or(f32::MIN);
    let way = in_use.unwrap_or_else(|| wait(true) >= wait(false));
    let is_fair = wait(way) >= wait(!way) - MAX_UNFAIRNESS;
    let has_room = demand.riders.iter().all(|(_, rider)| rider.distance >= HEADWAY);
    let going = called.map(|(key, _)| key).or_else(|| demand.next(way).filter(|_| is_fair && has_room));
    demand.answer(going.map(|key| (key, 0)), is_fair.then_some(way), agents);
}
