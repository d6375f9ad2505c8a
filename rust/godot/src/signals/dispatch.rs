//! Empties an agent's event queue.

use std::sync::Arc;

use wary_core::actor::Actor;
use wary_core::event::Event;

use super::{diagnostics, emit, moves, recording};
use crate::assets::WaryProfile;
use crate::bridge::{AgentHandle, ComponentLink, Components, NetRole};
use crate::{debug, scripting};

/// Handlers that keep causing events get this many at a time, and the rest in later ticks.
const MAX_EVENTS_PER_DISPATCH: usize = 256;

/// Handles the agent's queued events in order. Events that a handler causes follow once it has returned.
pub fn dispatch_events(handle: &Arc<AgentHandle>) {
    if handle.begin_dispatch() {
        return;
    }
    for event in std::iter::from_fn(|| handle.next_event()).take(MAX_EVENTS_PER_DISPATCH) {
        if handle.components(Components::net_role) == NetRole::Authority {
            recording::record(handle, &event);
        }
        match event {
            Event::Behave { lane, ticks } => scripting::run_tree(handle, lane, ticks),
            Event::QueryAdvanced(number) => scripting::advance_query(handle, number),
            Event::TooManySamples => diagnostics::report_oversized_query(handle),
            Event::EvidenceFound(id, _) => emit::emit_noticed(handle, id),
            Event::Adrift => diagnostics::warn_no_reachable_waypoint(handle),
            Event::Explained(ref change) => debug::log_state_change(handle, change),
            Event::Nearing(goal) => moves::ask_if_reached(handle, goal),
            _ => {}
        }
        emit::emit_event(handle, &event);
    }
    handle.end_dispatch(false);
}

/// Changes the agent under its current profile, and emits the resulting signals at once. No node may be borrowed.
pub fn edit_and_dispatch<R>(handle: &Arc<AgentHandle>, change: impl FnOnce(&mut Actor) -> R + Send) -> R {
    let (profile, variant) = handle.components(|components| (components.profile(), components.variant()));
    let (profile, chart) = WaryProfile::resolve(profile, variant);
    let result = handle.edit(|agent| {
        agent.set_profile(profile, chart);
        change(agent)
    });
    dispatch_events(handle);
    result
}

/// Like [`edit_and_dispatch`], but does nothing on a proxy: an agent takes orders only on its multiplayer authority.
pub fn command(link: &ComponentLink, change: impl FnOnce(&mut Actor) + Send) {
    let handle = link.handle();
    if !handle.is_proxy() {
        edit_and_dispatch(&handle, change);
    }
}
