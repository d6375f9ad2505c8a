use godot::prelude::*;
use wary_twin::twin;

#[twin]
/// What a guard does at one point of a `WaryPatrolPath3D`.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct WaryPatrolStop3D {
    /// How long a guard waits here. At -1, the path's `wait_time` is used.
    #[export(range = (-1.0, 30.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = -1.0)]
    pub wait_time: f32,
    /// The way that a guard turns while it waits, in the path's own space. At zero, it keeps its heading.
    #[export]
    pub look_direction: Vector3,
    /// An animation to play meanwhile, from an `AnimationPlayer` or an `AnimatedSprite3D` on the guard's body.
    #[export]
    pub animation: StringName,
    /// A smart object that a guard uses in place of waiting, as a path from the `WaryPatrolPath3D`. If that is taken, it waits.
    #[export]
    #[var(hint = NODE_PATH_VALID_TYPES, hint_string = "WarySmartObject3D,WaryHidingPlace3D,WaryAlarm3D")]
    pub smart_object: NodePath,
}
