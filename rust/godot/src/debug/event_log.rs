//! A log of recent state changes, breakpoints and noises, which is kept only while a debugging tool is watching.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::classes::Engine;
use godot::prelude::*;
use wary_core::agent::{Component, StateChange};
use wary_core::base::ObjectId;
use wary_core::behavior::tree::Breakpoint;
use wary_core::perception::Noise;

use crate::bridge::AgentHandle;
use crate::engine;
use crate::engine::{Sendable, WorldRef};
use crate::support::Guarded;

const MAX_ENTRIES: usize = 4096;

static WATCHERS: AtomicU32 = AtomicU32::new(0);
/// The number of entries ever logged, and the latest of them, each a dictionary.
static LOG: Guarded<(i64, VecDeque<Sendable<Variant>>)> = Guarded::new((0, VecDeque::new()));
static BREAKPOINTS: Guarded<Option<Arc<[Breakpoint]>>> = Guarded::new(None);

/// The nodes whose starts are logged.
pub fn breakpoints() -> Arc<[Breakpoint]> {
    BREAKPOINTS.with(|all| all.clone()).unwrap_or_default()
}

pub(super) fn set_breakpoints(new: Arc<[Breakpoint]>) {
    BREAKPOINTS.with(|all| *all = Some(new));
}

/// Whether any tool is watching.
pub fn is_recording() -> bool {
    WATCHERS.load(Ordering::Relaxed) > 0
}

/// Adds or removes one watcher. The log is cleared when the last one leaves.
pub(super) fn watch(is_watching: bool) {
    let change = |count: u32| Some(count.saturating_add_signed(if is_watching { 1 } else { -1 }));
    WATCHERS.fetch_update(Ordering::Relaxed, Ordering::Relaxed, change).ok();
    if !is_recording() {
        LOG.with(|(_, entries)| entries.clear());
    }
}

/// The entries whose `number` is above this one.
pub(super) fn entries_after(number: i64) -> Array<VarDictionary> {
    let recent: Vec<_> = LOG.with(|(count, entries)| {
        let wanted = count.saturating_sub(number).max(0) as usize;
        entries.iter().skip(entries.len().saturating_sub(wanted)).cloned().collect()
    });
    recent.iter().filter_map(|entry| entry.0.try_to::<VarDictionary>().ok()).collect()
}

fn append(mut entry: VarDictionary) {
    entry.set("tick", Engine::singleton().get_physics_frames() as i64);
    entry.set("number", LOG.with(|(count, _)| *count + 1));
    let entry = Sendable(entry.to_variant());
    LOG.with(move |(count, entries)| {
        *count += 1;
        entries.drain(..entries.len().saturating_sub(MAX_ENTRIES - 1));
        entries.push_back(entry);
    });
}

fn name_of(id: Option<ObjectId>) -> String {
    id.and_then(engine::object::<Node>).map_or("someone".into(), |node| node.get_name().to_string())
}

/// Logs why an agent changed state.
pub fn log_state_change(handle: &AgentHandle, StateChange { states: [from, to], reason, subject }: &StateChange) {
    if let Some(node) = handle.node(Component::Agent).filter(|_| is_recording()) {
        let reason = reason.replace("{}", &name_of(*subject));
        append(
            vdict! { "type" => "change", "agent" => node.to_i64(), "from" => &**from, "to" => &**to, "reason" => reason },
        );
    }
}

/// Logs that an agent or a lone runner has started a node with a breakpoint.
pub fn log_breakpoint(handle: &AgentHandle, Breakpoint { tree, path }: &Breakpoint) {
    if let Some(node) = handle.node(Component::Agent).or(handle.node(Component::TreeRunner)).filter(|_| is_recording())
    {
        append(vdict! { "type" => "breakpoint", "agent" => node.to_i64(), "tree_id" => *tree, "path" => &**path });
    }
}

/// Logs a noise.
pub fn log_noise(noise: &Noise, world: &WorldRef) {
    let position = world.dimension().variant(noise.position);
    let kind = &*noise.kind.0;
    append(
        vdict! { "type" => "noise", "world" => world.id().to_i64(), "position" => &position, "kind" => kind, "radius" => noise.radius() },
    );
}
