//! A subtree that is read from a key, and so can be swapped.

use std::sync::Arc;

use godot::prelude::*;
use wary_core::tree::{Call, External, Host, Runner, Status, Tree};

use super::Run;
use crate::documents::{WaryTree, library};
use crate::engine;

/// One actor's place in a subtree.
#[derive(Default)]
pub(super) struct Running {
    pub runner: Runner,
    tree: Option<Arc<Tree>>,
    /// Whether the runner is from a save, and has yet to be given its tree.
    is_detached: bool,
}

impl Running {
    pub fn saved(runner: Runner) -> Self {
        Self { runner, tree: None, is_detached: true }
    }
}

impl Run<'_> {
    pub(super) fn run_subtree(&mut self, node: &Arc<External>, running: &mut Running, call: Call) -> Status {
        if std::mem::take(&mut running.is_detached) {
            let given = self.value(node, node.record.get("tree_key").text()).try_to::<Option<Gd<WaryTree>>>();
            running.runner.reattach(given.ok().and_then(|given| library::subtree(node, engine::id_of(given))).as_ref());
        }
        let Call::Tick(_) = call else {
            running.runner.abort(self);
            return Status::BUSY;
        };
        let key = node.record.get("tree_key").text();
        let found = self.value(node, key);
        let Ok(given) = found.try_to::<Option<Gd<WaryTree>>>() else {
            self.complain(node, &format!("`{key}` holds {found}. Put a WaryTree in it, or null."));
            return Status::FAILURE;
        };
        let Some(tree) = library::subtree(node, engine::id_of(given)) else { return Status::FAILURE };
        if running.tree.replace(tree.clone()).is_none_or(|old| !Arc::ptr_eq(&old, &tree)) {
            self.actor(|actor| actor.declare(tree.plan()));
        }
        match running.runner.tick(&tree, self) {
            // The tree above does not know of these keys, and so would sleep through their changes.
            Status::Running(_) if tree.observes_keys() => Status::BUSY,
            status => status,
        }
    }
}
