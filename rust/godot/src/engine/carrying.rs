//! Keeps a carried body from colliding with its carrier, who would be pushed out of it for ever.

use godot::prelude::*;

use super::{Character, ancestry, find};

/// The character that a body is under, if any.
pub fn carrier_of(body: &Gd<Node>) -> Option<InstanceId> {
    ancestry(body.get_parent()?).find(|node| Character::new(node.clone()).is_some()).map(|node| node.instance_id())
}

/// While it lives, a carrier does not collide with its load.
pub struct CarriedBody {
    carrier: InstanceId,
    load: InstanceId,
}

impl CarriedBody {
    /// None unless the node is a physics body under a character.
    pub fn new(load: InstanceId) -> Option<Self> {
        let carried = Self { carrier: carrier_of(&find(load).filter(super::is_physics_body)?)?, load };
        carried.set_solid(false);
        Some(carried)
    }

    fn set_solid(&self, is_solid: bool) {
        if let Some(mut carrier) = find(self.carrier).and_then(Character::new) {
            carrier.set_solid(self.load, is_solid);
        }
    }
}

impl Drop for CarriedBody {
    fn drop(&mut self) {
        self.set_solid(true);
    }
}
