//! Keeps pairs of bodies from colliding, for as long as the simulation goes on asking.

use std::collections::BTreeMap;

use godot::prelude::*;
use wary_core::base::ObjectId;

/// A pair that has not been asked for in this many seconds collides again.
const LIFE: f64 = 1.0;

/// Each pair, with the seconds that it has left.
#[derive(Default)]
pub struct PassThrough(BTreeMap<[ObjectId; 2], f64>);

impl PassThrough {
    pub fn update(&mut self, pairs: &[[ObjectId; 2]], delta: f64) {
        for &pair in pairs {
            if self.0.insert(pair, LIFE).is_none() {
                call(pair, "add_collision_exception_with");
            }
        }
        self.0.retain(|&pair, left| {
            *left -= delta;
            if *left <= 0.0 {
                call(pair, "remove_collision_exception_with");
            }
            *left > 0.0
        });
    }
}

impl Drop for PassThrough {
    fn drop(&mut self) {
        self.update(&[], LIFE);
    }
}

/// An exception on one body holds both ways, so the player's is never changed.
fn call(pair: [ObjectId; 2], method: &str) {
    if let [Some(mut body), Some(other)] = pair.map(|id| super::object::<Node>(id).filter(super::is_physics_body)) {
        body.call(method, &[other.to_variant()]);
    }
}
