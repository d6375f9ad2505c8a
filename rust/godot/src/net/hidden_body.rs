//! Hides and disables a proxy's body while its authority has no such agent.
//!
//! The body is not freed, since the authority may yet load or spawn one at that path.

use godot::classes::node::ProcessMode;
use godot::prelude::*;
use wary_core::net::Absence;

use crate::{bridge, engine};

/// A body that is hidden, disabled and not solid.
pub(super) struct HiddenBody {
    body: InstanceId,
    absence: Absence,
    /// The properties that were changed, each with the value that it was given and the one that it had.
    changes: Vec<(&'static str, Variant, Variant)>,
}

impl HiddenBody {
    /// It may run the game's code.
    pub fn new(body: InstanceId, absence: Absence) -> Self {
        let mut changes = Vec::new();
        for (property, value) in [
            ("collision_layer", 0.to_variant()),
            ("process_mode", ProcessMode::DISABLED.to_variant()),
            ("visible", false.to_variant()),
        ] {
            let Some(mut body) = engine::find::<Node>(body) else { break };
            let old = body.get(property);
            if !old.is_nil() && old != value {
                body.set(property, &value);
                changes.push((property, value, old));
            }
        }
        Self { body, absence, changes }
    }

    /// Puts back each property that the game has not changed meanwhile. It may run the game's code.
    pub fn restore(self) {
        for (property, value, old) in self.changes {
            if let Some(mut body) = engine::find::<Node>(self.body).filter(|body| body.get(property) == value) {
                body.set(property, &old);
            }
        }
    }

    /// Why the authority has no such agent.
    pub fn absence(&self) -> Absence {
        self.absence
    }

    pub fn set_absence(&mut self, absence: Absence) {
        self.absence = absence;
    }

    pub fn free_body(&self) {
        if let Some(mut body) = engine::find::<Node>(self.body) {
            body.queue_free();
        }
    }

    /// Whether the body is the corpse of a ready-made enemy, which would have freed itself had it not been disabled.
    pub fn is_expired_corpse(&self) -> bool {
        let enemy = engine::find::<Node>(self.body).filter(bridge::is_enemy);
        self.absence == Absence::Killed
            && enemy.is_some_and(|enemy| enemy.get("corpse_time").try_to::<f64>().is_ok_and(|time| time >= 0.0))
    }
}
