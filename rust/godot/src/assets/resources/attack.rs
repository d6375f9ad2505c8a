use glam::Vec3;
use godot::prelude::*;
use wary_twin::twin;

use crate::engine::{
    Dimension, vector, {self},
};

#[twin]
/// An attack that an agent makes, as given by its `attack_requested` signal.
#[derive(GodotClass)]
#[class(init)]
pub struct WaryAttack3D {
    /// The global position that the attack starts from: the agent's eye.
    #[var]
    pub origin: Vector3,
    /// The unit vector that it goes along. For a shot, that is toward `aim_point` with the deviation added, and for a projectile its lead and arc.
    #[var]
    pub direction: Vector3,
    /// The global position aimed at: the middle of what the agent sees of its target, or another part if that one is behind something.
    #[var]
    pub aim_point: Vector3,
    /// What it is worth if it hits.
    #[var]
    pub damage: f32,
    /// True for a blow, which has reached its target, and false for a shot.
    #[var]
    pub is_melee: bool,
}

#[twin]
fn attack_3d([origin, aim, direction]: [Vec3; 3], damage: f32, is_melee: bool) -> Variant {
    let origin = vector(origin);
    let aim_point = vector(aim);
    let direction = engine::direction(direction);
    Gd::from_object(WaryAttack3D { origin, direction, aim_point, damage, is_melee }).to_variant()
}

/// An attack of either dimension, from its origin, its aim and its direction.
pub fn new_attack(dimension: Dimension, line: [Vec3; 3], damage: f32, is_melee: bool) -> Variant {
    (if dimension == Dimension::Two { attack_2d } else { attack_3d })(line, damage, is_melee)
}
