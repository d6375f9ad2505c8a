use std::sync::{Arc, Weak};

use godot::prelude::*;
use wary_core::agent::Component;

use super::blackboard::WaryBlackboard;
use super::commands;
use crate::bridge::AgentHandle;
use crate::{bridge, engine};

/// The agent that a script in a tree is running for.
///
/// If a script calls `free()` on its own agent or body, the exits come after that, and what was freed is null.
#[derive(GodotClass)]
#[class(no_init)]
pub struct WaryContext {
    /// The agent's body, or the nearest physics body above a `WaryTreeRunner`, or else the runner's parent.
    #[var(get, no_set)]
    body: PhantomVar<Option<Gd<Node>>>,
    /// The agent, or null for a `WaryTreeRunner` whose body has none.
    #[var(get, no_set)]
    agent: PhantomVar<Option<Gd<Node>>>,
    /// The keys. While a script in a subtree runs, they include that subtree's parameters and bindings.
    #[var(get, no_set)]
    blackboard: PhantomVar<Option<Gd<WaryBlackboard>>>,
    handle: Weak<AgentHandle>,
}

#[godot_api]
impl WaryContext {
    #[func]
    fn get_body(&self) -> Option<Gd<Node>> {
        self.handle.upgrade()?.configured_body()
    }

    #[func]
    fn get_agent(&self) -> Option<Gd<Node>> {
        self.handle.upgrade()?.node(Component::Agent).and_then(engine::find)
    }

    #[func]
    fn get_blackboard(&self) -> Option<Gd<WaryBlackboard>> {
        let handle = self.handle.upgrade()?;
        handle.node(Component::Blackboard).and_then(engine::find).or_else(|| {
            let lead = bridge::any_link(&engine::find(handle.lead_node()?)?)?;
            Some(commands::component(&lead, Component::Blackboard))
        })
    }
}

/// Creates the context for an agent's scripts.
pub fn new_script_context(handle: &Arc<AgentHandle>) -> Variant {
    let (body, agent, blackboard) = Default::default();
    Gd::from_object(WaryContext { body, agent, blackboard, handle: Arc::downgrade(handle) }).to_variant()
}
