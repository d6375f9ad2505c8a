//! One agent's instance of one tree node that needs the engine.

mod builtin;
mod script;
mod snapshot;
mod subtree;

use std::sync::Arc;

use builtin::BuiltinNodes;
use godot::prelude::*;
pub use snapshot::ScriptSnapshot;
use subtree::SubtreeInstance;
use wary_core::behavior::tree::{ScriptCall, ScriptKind, ScriptNode, Status};

use super::errors;
use super::host::ScriptHost;
use crate::bridge::{AgentHandle, keys};
use crate::engine::{Sendable, values};

/// What one tree node keeps for one agent.
#[derive(Default)]
pub(super) struct NodeInstance {
    /// The agent's own copy of a script, or a parsed expression.
    object: Option<Sendable<Gd<RefCounted>>>,
    /// A `ForEach` node's position in its array.
    index: usize,
    subtree: SubtreeInstance,
    is_entered: bool,
    /// Whether it was running when the game was saved, and its `_resume()` has not been called yet.
    must_resume: bool,
    /// Whether its script has had an error. It is then not run again, or the engine would print the error in every tick.
    is_broken: bool,
    /// Whether it is kept only to receive its exit.
    is_retired: bool,
}

impl NodeInstance {
    /// Marks the instance to be dropped as soon as it has exited.
    pub fn retire(&mut self) {
        self.is_retired = true;
    }

    /// Whether it has been retired, and needs no exit.
    pub fn is_finished(&self) -> bool {
        self.is_retired && !self.is_entered
    }

    pub fn call(&mut self, host: &mut ScriptHost, node: &Arc<ScriptNode>, call: ScriptCall) -> Status {
        // A failed check is neither true nor false, so that a negated condition fails too.
        let failure = if call == ScriptCall::Check { Status::BUSY } else { Status::FAILURE };
        match call {
            ScriptCall::Exit(_) if !std::mem::take(&mut self.is_entered) => return failure,
            ScriptCall::Exit(_) => {}
            _ if self.is_broken => return failure,
            _ => self.is_entered |= call == ScriptCall::Enter,
        }
        if node.kind == ScriptKind::Subtree {
            return self.subtree.call(host, node, call);
        }
        let has_scope = !node.renames.is_empty();
        if has_scope {
            host.state().set_scope(Some(node.clone()));
        }
        let (result, has_error) = errors::catch_script_errors(|| {
            if node.kind == ScriptKind::User {
                script::call(host, node, self, call)
            } else {
                BuiltinNodes::new(host.handle()).call(node, self, call)
            }
        });
        if has_scope {
            host.state().set_scope(None);
        }
        self.is_broken |= has_error;
        let problem = match result {
            _ if has_error => "its script had an error, so it fails from now on. Fix the error above.".into(),
            Ok(status) => return status,
            Err(problem) => problem,
        };
        host.report_error(node, &problem);
        failure
    }
}

/// The value of the blackboard key that a name refers to at a tree node.
fn key_value(handle: &AgentHandle, node: &ScriptNode, name: &str) -> Variant {
    values::to_variant(&keys::get(handle, node.key(name)))
}
