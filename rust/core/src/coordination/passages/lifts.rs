//! Calls, loads and moves a lift.

use super::{Demand, HEADWAY, PassageScene};
use crate::locomotion::RideStage;
use crate::nav::passages::{Lift, PassageState};
use crate::world::Targets;

/// With riders aboard, a lift waits this many seconds for those who are on their way.
const DWELL_TIME: f32 = 2.0;
/// A lift is given up on when it is this many seconds late, on top of twice its journey.
const PATIENCE: f32 = 10.0;
/// It is tried again after this many seconds, or once it is at a stop that it was called to.
const RETRY_TIME: f32 = 30.0;
/// It stops for someone who is this far beneath it.
const HEADROOM: f32 = 2.0;

/// Moves a lift toward its target, unless the game moves it.
pub(crate) fn advance(lift: &Lift, state: &mut PassageState, targets: &Targets, delta: f32) {
    let step = lift.speed * delta / lift.length().max(1e-3);
    let next = state.position + (state.target - state.position).clamp(-step, step);
    let (deck, sinking) = (lift.deck(next), lift.deck(state.position).y - lift.deck(next).y);
    let mut is_someone_beneath = false;
    targets.within(deck, lift.radius() + HEADROOM + 1.0, |_, target, _| {
        let feet = target.shape.feet(target.position());
        let is_lower = (0.5..HEADROOM).contains(&(deck.y - feet.y));
        is_someone_beneath |=
            sinking > 0.0 && is_lower && lift.footprint(next).contains(feet.with_y(deck.y), target.shape.radius);
    });
    if !lift.is_moved_by_game && !is_someone_beneath {
        state.position = if (state.target - next).abs() < 1e-6 { state.target } else { next };
    }
}

pub(super) fn operate(lift: &Lift, state: &mut PassageState, demand: &Demand, scene: &mut PassageScene) {
    let stop = lift.stop_at(state.position);
    state.idle_time += scene.delta;
    // One that the game moves may turn up of its own accord, and is boarded wherever it stops.
    let is_waiting_for = |stop: usize| demand.longest_wait(stop == 0).is_some();
    if let Some(stop) = stop.filter(|&stop| lift.is_moved_by_game && demand.riders.is_empty() && is_waiting_for(stop)) {
        state.target = stop as f32;
    }
    let Some(stop) = stop.filter(|&stop| state.target == stop as f32) else {
        watch_journey(lift, state, demand, scene.delta);
        return demand.answer(None, None, scene.agents);
    };
    state.blocked_time = 0.0;
    let is_forward = stop == 0;
    let is_unloading = demand.riders.iter().any(|(_, rider)| rider.is_forward != is_forward);
    let is_boarding =
        |distance| demand.riders.iter().any(|(_, it)| it.stage == RideStage::Boarding && it.distance < distance);
    let free_place = (0..lift.places()).find(|&place| demand.riders.iter().all(|(_, rider)| rider.place != place));
    let called =
        demand.called().filter(|(_, it)| it.is_forward == is_forward).and_then(|(key, it)| Some((key, it.place?)));
    let next = || demand.next(is_forward).zip(free_place).filter(|_| !is_unloading && !is_boarding(HEADWAY / 2.0));
    let going = called.or_else(next);
    demand.answer(going, (!is_unloading).then_some(is_forward), scene.agents);

    if going.is_some() || is_unloading || is_boarding(f32::MAX) {
        state.idle_time = 0.0;
        return;
    }
    let expects_more = is_waiting_for(stop) && free_place.is_some() && state.idle_time < DWELL_TIME;
    if !expects_more && lift.is_enabled && (!demand.riders.is_empty() || is_waiting_for(1 - stop)) {
        state.target = 1.0 - state.target;
        state.idle_time = 0.0;
    }
}

/// Gives up on a lift that is long overdue, and later gives it another chance.
fn watch_journey(lift: &Lift, state: &mut PassageState, demand: &Demand, delta: f32) {
    if demand.applicants.is_empty() && demand.riders.is_empty() {
        state.idle_time = 0.0;
    }
    if state.blocked_time > 0.0 || state.idle_time > PATIENCE + 2.0 * lift.length() / lift.speed {
        state.blocked_time += delta;
    }
    if state.blocked_time > RETRY_TIME {
        state.blocked_time = 0.0;
        state.idle_time = 0.0;
    }
}
