//! Receives the core's calls to the tree nodes that need the engine.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use glam::Vec3;
use godot::prelude::*;
use wary_core::agent::Agent;
use wary_core::behavior::tree::{Host, Outcome, ScriptCall, ScriptNode, Status};

use super::instances::ScriptInstances;
use super::state::ScriptState;
use crate::bridge::AgentHandle;
use crate::engine::values;
use crate::support::report;

/// The engine's side of one tick of one tree.
pub(super) struct ScriptHost<'a> {
    handle: &'a Arc<AgentHandle>,
    state: &'a ScriptState,
    instances: &'a mut ScriptInstances,
    /// The scene node that the tree runs for.
    owner: Option<InstanceId>,
    /// The position that a query's script test is being asked about, and its answer.
    test_position: Vec3,
    test_value: f32,
    /// The answer of a composite's script.
    next_child: usize,
}

impl<'a> ScriptHost<'a> {
    pub fn new(
        handle: &'a Arc<AgentHandle>,
        state: &'a ScriptState,
        instances: &'a mut ScriptInstances,
        owner: Option<InstanceId>,
    ) -> Self {
        Self { handle, state, instances, owner, test_position: Vec3::ZERO, test_value: 0.0, next_child: 0 }
    }

    pub fn handle(&self) -> &'a AgentHandle {
        self.handle
    }

    pub fn state(&self) -> &'a ScriptState {
        self.state
    }

    /// The `WaryContext` to pass to scripts.
    pub fn context(&self) -> &Variant {
        self.instances.context()
    }

    /// A script test's value at a position, or NaN if it fails.
    pub fn test_position(&mut self, test: &Arc<ScriptNode>, position: Vec3) -> f32 {
        self.test_position = position;
        self.test_value = f32::NAN;
        // A script that has had an error still returns its type's default, so the status decides.
        if self.call(test, ScriptCall::Check) == Status::SUCCESS { self.test_value } else { f32::NAN }
    }

    /// The `location` to pass to a script's `_test()`.
    pub fn test_argument(&self) -> Variant {
        self.handle.dimension().variant(self.test_position)
    }

    pub fn set_test_value(&mut self, value: f32) {
        self.test_value = value;
    }

    pub fn set_next_child(&mut self, index: usize) {
        self.next_child = index;
    }

    /// Reports an error in a tree node, once for all the agents that share it.
    pub fn report_error(&self, node: &ScriptNode, problem: &str) {
        let script = values::to_variant(node.record.get("script").value()).try_to::<Gd<Object>>().ok();
        let file = script.and_then(|copy| copy.get_script()).map(|script| script.get_path()).unwrap_or_default();
        let location = if file.is_empty() { node.path.clone() } else { format!("{} ({file})", node.path) };
        if let Some(owner) = self.owner.filter(|_| !node.is_reported.swap(true, Ordering::Relaxed)) {
            report::error_every_time(owner, &format!("{location}: {problem}"));
        }
    }
}

impl Host<Agent> for ScriptHost<'_> {
    fn edit<R>(&mut self, use_it: impl FnOnce(&mut Agent) -> R + Send) -> R {
        self.handle.edit(use_it)
    }

    fn call(&mut self, node: &Arc<ScriptNode>, call: ScriptCall) -> Status {
        // Once a script has freed the owner, only exits are run.
        if !matches!(call, ScriptCall::Exit(_)) && !self.owner.is_some_and(InstanceId::lookup_validity) {
            return Status::ASLEEP;
        }
        let mut instance = self.instances.take(node);
        let status = instance.call(self, node, call);
        self.instances.put_back(node, instance);
        status
    }

    fn next_child(&mut self, node: &Arc<ScriptNode>, last: Option<(usize, Outcome)>) -> Result<usize, Outcome> {
        match self.call(node, ScriptCall::NextChild(last)) {
            Status::BUSY => Ok(self.next_child),
            Status::SUCCESS => {
                let last = Outcome::of(matches!(last, Some((_, Outcome::Success))));
                Err(Outcome::of(self.call(node, ScriptCall::Finish(last)) == Status::SUCCESS))
            }
            _ => Err(Outcome::Failure),
        }
    }
}
