//! Works a passage that another peer owns: it moves as it was told to, and this peer's guards take turns at it.

use super::{Demand, PassageScene, doors, ladders, lifts};
use crate::nav::passages::{Passage, PassageKind, PassageState};

/// Guards give up on a door, and on a ladder or a lift, when its authority is this many seconds late with any news.
const PATIENCE: [f32; 2] = [3.0, 10.0];
/// They try it again after this many seconds, or at the next news.
const RETRY_TIME: f32 = 10.0;

pub(super) fn operate(passage: &Passage, state: &mut PassageState, demand: &Demand, scene: &mut PassageScene) {
    // Where another peer's guards stand on it is not known, so it is not shared with them.
    let is_taken = demand.riders.is_empty() && !state.riders.is_empty();
    match &passage.kind {
        PassageKind::Door(_) if state.is_held || state.position == state.target => {}
        PassageKind::Door(door) => doors::move_leaf(door, state, scene.delta),
        _ if is_taken => demand.answer(None, None, scene.agents),
        PassageKind::Ladder(ladder) => ladders::operate(ladder, demand, scene),
        // Only the authority sends it anywhere.
        PassageKind::Lift(lift) => lifts::operate(lift, &mut state.clone(), demand, scene),
    }
    let has_queue = [true, false].into_iter().any(|is_forward| demand.next(is_forward).is_some());
    let (is_awaited, patience) = match &passage.kind {
        PassageKind::Door(door) => {
            let is_open = state.target != 0.0 && state.position == state.target;
            (!is_open && demand.passers.iter().any(|&(_, is_near)| is_near), PATIENCE[0] + door.duration)
        }
        PassageKind::Ladder(ladder) => {
            (is_taken && has_queue, PATIENCE[1] + 2.0 * ladder.ends[0].distance(ladder.ends[1]) / ladder.speed)
        }
        PassageKind::Lift(lift) => {
            (has_queue || !demand.riders.is_empty(), PATIENCE[1] + 2.0 * lift.length() / lift.speed)
        }
    };
    state.idle_time = if is_awaited { state.idle_time + scene.delta } else { 0.0 };
    if state.blocked_time > 0.0 || state.idle_time > patience {
        state.blocked_time += scene.delta;
    }
    if state.blocked_time > RETRY_TIME {
        state.blocked_time = 0.0;
        state.idle_time = 0.0;
    }
}
