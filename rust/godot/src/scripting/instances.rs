//! One agent's instances of the script nodes in its trees.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock, Weak};

use godot::prelude::*;
use wary_core::behavior::tree::ScriptNode;

use super::instance::{NodeInstance, ScriptSnapshot};
use crate::bridge::AgentHandle;
use crate::engine::Sendable;

/// Creates the `WaryContext` that an agent's scripts are given.
pub type ContextFactory = fn(&Arc<AgentHandle>) -> Variant;

static CONTEXT_FACTORY: OnceLock<ContextFactory> = OnceLock::new();

/// Call it once, at start-up. `WaryContext` exposes the blackboard node, so it cannot be defined in this module.
pub fn set_context_factory(factory: ContextFactory) {
    CONTEXT_FACTORY.get_or_init(|| factory);
}

/// The engine-side state of one agent's trees.
pub(super) struct ScriptInstances {
    context: Sendable<Variant>,
    /// By the address of the tree node, which the weak reference keeps from being reused. None while it is running.
    instances: HashMap<usize, (Weak<ScriptNode>, Option<Box<NodeInstance>>)>,
    /// Loaded state that no node has taken yet, by the node's path in its tree.
    loaded: HashMap<String, ScriptSnapshot>,
}

impl ScriptInstances {
    pub fn new(handle: &Arc<AgentHandle>, loaded: HashMap<String, ScriptSnapshot>) -> Box<Self> {
        let new_context = CONTEXT_FACTORY.get().expect("the context factory is set at start-up");
        Box::new(Self { context: Sendable(new_context(handle)), instances: HashMap::new(), loaded })
    }

    /// The agent's `WaryContext`.
    pub fn context(&self) -> &Variant {
        &self.context.0
    }

    /// Takes a node's instance out to run it. It is created, or restored from a save, if there is none.
    pub fn take(&mut self, node: &Arc<ScriptNode>) -> Box<NodeInstance> {
        if self.instances.len() == self.instances.capacity() {
            self.instances.retain(|_, (node, _)| node.strong_count() > 0);
        }
        let (_, slot) = self.instances.entry(Arc::as_ptr(node).addr()).or_insert_with(|| (Arc::downgrade(node), None));
        slot.take().or_else(|| Some(self.loaded.remove(&node.path)?.into_instance(node))).unwrap_or_default()
    }

    /// Returns an instance after [`Self::take`], or drops it if it was retired and has now exited.
    pub fn put_back(&mut self, node: &Arc<ScriptNode>, instance: Box<NodeInstance>) {
        if let Some((_, slot)) = self.instances.get_mut(&Arc::as_ptr(node).addr()) {
            *slot = Some(instance).filter(|instance| !instance.is_finished());
        }
    }

    /// Drops every instance, except those that still need their `_exit()`.
    pub fn retire_all(&mut self) {
        self.instances.retain(|_, (_, instance)| {
            instance.as_mut().is_some_and(|instance| {
                instance.retire();
                !instance.is_finished()
            })
        });
    }

    pub fn snapshot(&self) -> BTreeMap<String, ScriptSnapshot> {
        let live = self.instances.values().filter_map(|(node, instance)| {
            let node = node.upgrade()?;
            Some((node.path.clone(), ScriptSnapshot::of(instance.as_ref()?, &node)))
        });
        self.loaded.clone().into_iter().chain(live).collect()
    }
}
