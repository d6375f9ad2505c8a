//! A subtree that is read from a blackboard key, and so can be swapped at run time.

use std::sync::Arc;

use godot::prelude::*;
use wary_core::agent::Agent;
use wary_core::behavior::tree::{Host, Runner, ScriptCall, ScriptNode, Status, Tree};

use super::key_value;
use crate::assets::{WaryTree, compile_cache};
use crate::engine;
use crate::scripting::host::ScriptHost;

/// One agent's progress through a subtree.
#[derive(Default)]
pub(super) struct SubtreeInstance {
    runner: Runner<Agent>,
    tree: Option<Arc<Tree<Agent>>>,
    /// Whether the runner is from a save, and has not been given its tree yet.
    is_detached: bool,
}

impl SubtreeInstance {
    pub fn from_loaded(runner: Runner<Agent>) -> Self {
        Self { runner, tree: None, is_detached: true }
    }

    pub fn runner(&self) -> &Runner<Agent> {
        &self.runner
    }

    pub fn call(&mut self, host: &mut ScriptHost, node: &Arc<ScriptNode>, call: ScriptCall) -> Status {
        if std::mem::take(&mut self.is_detached) {
            let given =
                key_value(host.handle(), node, node.record.get("tree_key").text()).try_to::<Option<Gd<WaryTree>>>();
            self.runner
                .reattach(given.ok().and_then(|given| compile_cache::subtree(node, engine::id_of(given))).as_ref());
        }
        let ScriptCall::Tick(_) = call else {
            self.runner.abort(host);
            return Status::BUSY;
        };
        let key = node.record.get("tree_key").text();
        let found = key_value(host.handle(), node, key);
        let Ok(given) = found.try_to::<Option<Gd<WaryTree>>>() else {
            host.report_error(node, &format!("`{key}` holds {found}. Put a WaryTree in it, or null."));
            return Status::FAILURE;
        };
        let Some(tree) = compile_cache::subtree(node, engine::id_of(given)) else { return Status::FAILURE };
        if self.tree.replace(tree.clone()).is_none_or(|old| !Arc::ptr_eq(&old, &tree)) {
            host.edit(|agent| agent.declare(tree.plan()));
        }
        match self.runner.tick(&tree, host) {
            // The parent tree does not observe the subtree's keys, and so would sleep through their changes.
            Status::Running(_) if tree.observes_keys() => Status::BUSY,
            status => status,
        }
    }
}
