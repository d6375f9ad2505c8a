//! The state and helpers of a ready-made enemy, shared by its 2D and 3D classes.

use std::cell::Cell;

use godot::classes::node::InternalMode;
use godot::obj::NewAlloc;
use godot::prelude::*;
use wary_core::agent::Component;

use super::animation::{Animator, Happenings};
use super::health::WaryHealth;
use crate::bridge::owners;
use crate::engine;

/// What an enemy keeps from tick to tick.
#[derive(Default)]
pub(super) struct EnemyState {
    /// Taken out while it runs, since playing an animation runs the game's code, which may call the enemy.
    pub animator: Animator,
    /// Whether the animator must look for the model again.
    pub is_model_stale: bool,
    pub happenings: Happenings,
    /// How long it has been dead.
    dead_for: Option<f64>,
}

impl EnemyState {
    /// The seconds since it died. None while it is alive.
    pub fn dead_for(&self) -> Option<f64> {
        self.dead_for
    }

    pub fn set_dead(&mut self, is_dead: bool) {
        self.dead_for = is_dead.then_some(0.0);
    }

    pub fn needs_ticks(&self) -> bool {
        self.is_model_stale || self.animator.needs_ticks() || self.dead_for.is_some()
    }

    pub fn tick(&mut self, delta: f64) {
        self.dead_for = self.dead_for.map(|time| time + delta);
    }
}

/// The children that an enemy has made for itself.
#[derive(Default)]
pub(super) struct SuppliedChildren {
    components: Vec<InstanceId>,
    /// The body's multiplayer authority, as they were last given it.
    authority: Cell<i32>,
}

impl SuppliedChildren {
    /// The child of a class, which is made now if there is none.
    pub fn child_or_new<T: NewAlloc + Inherits<Node>>(&mut self, body: &mut Gd<Node>, name: &str) -> Gd<T> {
        let found =
            body.get_children_ex().include_internal(true).done().iter_shared().find_map(|child| child.try_cast().ok());
        found.unwrap_or_else(|| {
            let child = T::new_alloc();
            self.add(body, child.clone().upcast(), name);
            child
        })
    }

    /// Adds an internal child, which is neither saved nor duplicated with the body.
    pub fn add(&mut self, body: &mut Gd<Node>, mut component: Gd<Node>, name: &str) {
        self.authority.set(body.get_multiplayer_authority());
        self.components.push(component.instance_id());
        component.set_name(name);
        component.set_multiplayer_authority(self.authority.get());
        body.add_child_ex(&component).internal(InternalMode::BACK).done();
    }

    pub fn contains(&self, node: InstanceId) -> bool {
        self.components.contains(&node)
    }

    /// Passes on a change of the body's authority, which the game may have made without its children.
    pub fn sync_authority(&self, body: &Gd<Node>) {
        let authority = body.get_multiplayer_authority();
        if self.authority.replace(authority) != authority {
            for mut component in self.components.iter().filter_map(|&component| engine::find::<Node>(component)) {
                component.set_multiplayer_authority(authority);
            }
        }
    }
}

/// Calls `react` on a component's signal, for as long as the body lives.
pub(super) fn connect_child<T: Inherits<Node>>(
    component: &Gd<impl Inherits<Node>>,
    signal: &str,
    body: InstanceId,
    react: fn(Gd<T>, &[&Variant]),
) {
    let call = move |arguments: &[&Variant]| {
        if let Some(body) = engine::find(body) {
            react(body, arguments);
        }
    };
    component.clone().upcast::<Node>().connect(signal, &Callable::from_sync_fn("wary_enemy", call));
}

/// Emits a component's signal from its body too.
pub(super) fn forward_signal(body: InstanceId, signal: &str, arguments: &[&Variant]) {
    if let Some(mut body) = engine::find::<Node>(body) {
        body.emit_signal(signal, &arguments.iter().copied().cloned().collect::<Vec<_>>());
    }
}

pub(super) fn health_of(body: InstanceId) -> Option<Gd<WaryHealth>> {
    owners::handle_of(body)?.node(Component::Health).and_then(engine::find)
}
