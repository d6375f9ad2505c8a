use glam::Vec3;
use godot::prelude::*;

use crate::engine::vector3;

/// An attack that an agent wants to make, as given by its `attack_requested` signal.
#[derive(GodotClass)]
#[class(init)]
pub struct WaryAttack3D {
    /// The global position that the attack starts from: the agent's eye.
    #[var]
    origin: Vector3,
    /// The unit vector toward what the agent sees of its target.
    #[var]
    direction: Vector3,
}

impl WaryAttack3D {
    pub fn new(origin: Vec3, direction: Vec3) -> Gd<Self> {
        Gd::from_object(Self { origin: vector3(origin), direction: vector3(direction) })
    }
}
