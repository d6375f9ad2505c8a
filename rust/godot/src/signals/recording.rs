//! Keeps the events of replicated agents until the end of the tick, when they are sent to other peers.

use std::collections::BTreeMap;

use wary_core::agent::Event;

use crate::bridge::AgentHandle;
use crate::support::Guarded;

/// Events by the address of their agent's handle.
pub type RecordedEvents = BTreeMap<usize, Vec<Event>>;

static EVENTS: Guarded<RecordedEvents> = Guarded::new(BTreeMap::new());

pub(super) fn record(handle: &AgentHandle, event: &Event) {
    EVENTS.with(|events| events.entry(std::ptr::from_ref(handle).addr()).or_default().push(event.clone()));
}

/// Removes and returns the events recorded since the last call.
pub fn take_recorded_events() -> RecordedEvents {
    EVENTS.with(std::mem::take)
}
