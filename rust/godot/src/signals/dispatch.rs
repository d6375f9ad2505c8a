//! Empties an agent's event queue.

use std::sync::Arc;

use godot::obj::InstanceId;
use wary_core::agent::{Agent, AgentSignal, Component, EngineWork, Event, Warning};

use super::{animation, diagnostics, emit, moves, recording};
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
            Event::Signal(signal) => emit_signal(handle, &signal),
            Event::Work(work) => do_work(handle, work),
            Event::Warning(warning) => warn(handle, warning),
        }
    }
    handle.end_dispatch(false);
}

fn emit_signal(handle: &Arc<AgentHandle>, signal: &AgentSignal) {
    match *signal {
        AgentSignal::EvidenceFound(evidence, _) => emit::emit_noticed(handle, evidence),
        // Others walk through an unconscious body, and one that is carried does not fall.
        AgentSignal::KnockedOut | AgentSignal::WokeUp => handle.mark_dirty(),
        _ => {}
    }
    emit::emit_signal(handle, signal);
}

fn do_work(handle: &Arc<AgentHandle>, work: EngineWork) {
    match work {
        EngineWork::RunTree { slot, ticks } => scripting::run_tree(handle, slot, ticks),
        EngineWork::QueryAdvanced(number) => scripting::advance_query(handle, number),
        EngineWork::AskGoal(goal) => moves::ask_if_reached(handle, goal),
        EngineWork::Reshape => handle.reshape(false),
        EngineWork::Explain(change) => debug::log_state_change(handle, &change),
        EngineWork::Break(breakpoint) => debug::log_breakpoint(handle, &breakpoint),
        EngineWork::Animate(name) => match (agent_node(handle), name) {
            (Some(node), Some(name)) => animation::start_stop_animation(handle, node, &name),
            (Some(_), None) => animation::end_animation(handle),
            (None, _) => {}
        },
    }
}

fn warn(handle: &AgentHandle, warning: Warning) {
    match warning {
        Warning::TooManySamples => diagnostics::report_oversized_query(handle),
        Warning::NoStartWaypoint => diagnostics::warn_no_reachable_waypoint(handle),
        Warning::ObjectUnreachable(object) => diagnostics::warn_object_unused(handle, object, None),
        Warning::ObjectBlocked(object, position) => diagnostics::warn_object_unused(handle, object, Some(position)),
        Warning::UnknownTag(tag) => diagnostics::warn_unknown_tag(handle, &tag),
        Warning::StopUnreachable(_) | Warning::StopBlocked(..) if agent_node(handle).is_none() => {}
        Warning::StopUnreachable(index) => diagnostics::warn_stop_unreachable(handle, index),
        Warning::StopBlocked(index, position) => diagnostics::warn_stop_blocked(handle, index, position),
    }
}

/// None if an earlier handler has freed it.
fn agent_node(handle: &AgentHandle) -> Option<InstanceId> {
    handle.node(Component::Agent).filter(|node| node.lookup_validity())
}

/// Changes the agent under its current profile, and emits the resulting signals at once. No node may be borrowed.
pub fn edit_and_dispatch<R>(handle: &Arc<AgentHandle>, change: impl FnOnce(&mut Agent) -> R + Send) -> R {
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
pub fn command(link: &ComponentLink, change: impl FnOnce(&mut Agent) + Send) {
    let handle = link.handle();
    if !handle.is_proxy() {
        edit_and_dispatch(&handle, change);
    }
}
