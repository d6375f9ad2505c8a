use godot::prelude::*;

/// An attack that an agent makes, as given by its `attack_requested` signal.
#[derive(GodotClass)]
#[class(init)]
pub struct WaryAttack3D {
    /// The global position that the attack starts from: the agent's eye.
    #[var]
    pub origin: Vector3,
    /// The unit vector that it goes along. For a shot, that is toward `aim_point` with the deviation added.
    #[var]
    pub direction: Vector3,
    /// The global position aimed at: the middle of what the agent sees of its target.
    #[var]
    pub aim_point: Vector3,
    /// What it is worth if it hits.
    #[var]
    pub damage: f32,
    /// True for a blow, which has reached its target, and false for a shot.
    #[var]
    pub is_melee: bool,
}
