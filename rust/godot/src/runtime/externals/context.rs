use std::sync::{Arc, Weak};

use godot::prelude::*;
use wary_core::event::Part;

use crate::engine;
use crate::nodes::{self, WaryBlackboard};
use crate::runtime::Seat;

/// Whom a script in a tree is running for.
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
    seat: Weak<Seat>,
}

#[godot_api]
impl WaryContext {
    #[func]
    pub(super) fn get_body(&self) -> Option<Gd<Node>> {
        self.seat.upgrade()?.read(|actor| actor.setup().body).and_then(engine::object)
    }

    #[func]
    pub(super) fn get_agent(&self) -> Option<Gd<Node>> {
        self.seat.upgrade()?.roster(|roster| roster.node(Part::Agent)).and_then(engine::find)
    }

    #[func]
    fn get_blackboard(&self) -> Option<Gd<WaryBlackboard>> {
        nodes::blackboard_of(&*self.seat.upgrade()?)
    }

    pub(super) fn new(seat: &Arc<Seat>) -> Gd<Self> {
        let (body, agent, blackboard) = Default::default();
        Gd::from_object(Self { body, agent, blackboard, seat: Arc::downgrade(seat) })
    }
}
