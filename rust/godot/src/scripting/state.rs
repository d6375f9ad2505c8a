//! Runs, aborts and resets the scripts of one agent.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3;
use godot::prelude::*;
use wary_core::agent::{Component, TreeSlot};
use wary_core::behavior::tree::ScriptNode;
use wary_core::blackboard::Key;

use super::host::ScriptHost;
use super::instance::ScriptSnapshot;
use super::instances::ScriptInstances;
use crate::bridge::AgentHandle;
use crate::support::Guarded;

/// An agent's scripting state, which is attached to its handle on first use.
#[derive(Default)]
pub(super) struct ScriptState {
    /// None until a tree needs the engine, and while such a tree runs.
    instances: Guarded<Option<Box<ScriptInstances>>>,
    /// Whether the instances have been taken out to run a tree.
    is_running: AtomicBool,
    /// Whether a running script has asked for a reset, which must wait until it returns.
    is_reset_pending: AtomicBool,
    /// The node whose script is running, if it is in a subtree that renames keys.
    scope: Guarded<Option<Arc<ScriptNode>>>,
}

impl ScriptState {
    pub fn set_scope(&self, node: Option<Arc<ScriptNode>>) {
        self.scope.with(|scope| *scope = node);
    }

    fn put_back(&self, instances: Box<ScriptInstances>) {
        // Dropping a script can run it, so any old instances are dropped after the lock is released.
        drop(self.instances.with(|slot| slot.replace(instances)));
    }
}

fn state_of(handle: &AgentHandle) -> Option<&ScriptState> {
    handle.extensions().get()
}

/// Whether one of the agent's trees is running on the engine's side now.
pub fn is_running_tree(handle: &AgentHandle) -> bool {
    state_of(handle).is_some_and(|state| state.is_running.load(Ordering::Relaxed))
}

/// The key that a name refers to in the running script's subtree, if that subtree renames it.
pub fn scoped_key(handle: &AgentHandle, name: &str) -> Option<Key> {
    state_of(handle)?.scope.with(|scope| Some(scope.as_ref()?.renames.iter().find(|(own, _)| **own == *name)?.1))
}

/// Ticks or aborts one of the agent's trees. Call it only while dispatching that agent's events.
pub fn run_tree(handle: &Arc<AgentHandle>, slot: TreeSlot, ticks: bool) {
    let owner = handle.components(|components| match slot {
        TreeSlot::Runner => components.node(Component::TreeRunner),
        TreeSlot::Services | TreeSlot::State | TreeSlot::Object => {
            components.node(Component::Agent).or(components.node(Component::StateMachine))
        }
    });
    with_host(handle, owner, |host| wary_core::agent::run_tree(host, slot, ticks));
}

/// A script test's value at each position, or NaN where it fails. Call it only while dispatching the agent's events.
pub(super) fn run_query_test(handle: &Arc<AgentHandle>, test: &Arc<ScriptNode>, positions: &[Vec3]) -> Vec<f32> {
    let owner =
        handle.components(|components| components.node(Component::Agent).or(components.node(Component::TreeRunner)));
    with_host(handle, owner, |host| positions.iter().map(|&position| host.test_position(test, position)).collect())
}

fn with_host<R>(handle: &Arc<AgentHandle>, owner: Option<InstanceId>, work: impl FnOnce(&mut ScriptHost) -> R) -> R {
    let state = handle.extensions().get_or_default::<ScriptState>();
    let mut instances =
        state.instances.with(Option::take).unwrap_or_else(|| ScriptInstances::new(handle, HashMap::new()));
    state.is_running.store(true, Ordering::Relaxed);
    let result = work(&mut ScriptHost::new(handle, state, &mut instances, owner));
    state.is_running.store(false, Ordering::Relaxed);
    if state.is_reset_pending.swap(false, Ordering::Relaxed) {
        instances.retire_all();
    }
    state.put_back(instances);
    result
}

/// Calls `_exit()` on running scripts now, while the nodes that they use still exist.
/// If a script is the caller, the exits follow its tick.
pub fn abort_trees(handle: &Arc<AgentHandle>, slots: &[TreeSlot]) {
    let Some(state) = state_of(handle) else { return };
    // Restarting a tree that has ended would run it again.
    let running = slots.iter().copied().filter(|&slot| handle.read(|agent| agent.is_running(slot)));
    if state.is_running.load(Ordering::Relaxed) {
        for slot in running {
            handle.edit(|agent| agent.restart(slot));
        }
    } else if state.instances.with(|instances| instances.is_some()) {
        let was_dispatching = handle.begin_dispatch();
        for slot in running {
            handle.edit(|agent| agent.restart(slot));
            run_tree(handle, slot, false);
        }
        handle.end_dispatch(was_dispatching);
    }
}

/// Aborts the agent's scripts, and makes them start from fresh copies.
pub fn reset(handle: &Arc<AgentHandle>) {
    abort_trees(handle, &TreeSlot::ALL);
    let Some(state) = state_of(handle) else { return };
    if state.is_running.load(Ordering::Relaxed) {
        state.is_reset_pending.store(true, Ordering::Relaxed);
    } else {
        state.instances.with(Option::take);
    }
}

/// The state of the agent's scripts for a save, by the paths of their nodes in their trees.
pub fn snapshot(handle: &AgentHandle) -> BTreeMap<String, ScriptSnapshot> {
    let Some(state) = state_of(handle) else { return BTreeMap::new() };
    let Some(instances) = state.instances.with(Option::take) else { return BTreeMap::new() };
    let snapshots = instances.snapshot();
    state.put_back(instances);
    snapshots
}

/// Gives the agent's scripts their saved state. Each node takes its own when it is next called.
pub fn restore(handle: &Arc<AgentHandle>, snapshots: HashMap<String, ScriptSnapshot>) {
    if !snapshots.is_empty() {
        handle.extensions().get_or_default::<ScriptState>().put_back(ScriptInstances::new(handle, snapshots));
    }
}
