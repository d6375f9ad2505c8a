//! A character body, in either dimension and in the core's units.

use glam::Vec3;
use godot::classes::physics_server_3d::BodyAxis;
use godot::classes::{
    CapsuleShape3D, CharacterBody2D, CharacterBody3D, CircleShape2D, CollisionShape2D, CollisionShape3D,
};
use godot::prelude::*;
use wary_core::base::BodyShape;

use super::dimension::either;
use super::{ByDimension, Dimension, EngineVector, direct, find, vec3, vector};

/// How many sideways offsets a body tries, on each side, when it is caught on a corner.
const NUDGES: u32 = 6;
/// Lets a floor be exactly as steep as `floor_max_angle`, as the engine does.
const ANGLE_SLACK: f32 = 0.01;

/// Unless a method says otherwise, the body must not have been freed.
#[derive(Clone)]
pub struct Character(ByDimension<Gd<CharacterBody3D>, Gd<CharacterBody2D>>);

impl Character {
    pub fn new(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(ByDimension::Three).or_else(|node| node.try_cast().map(ByDimension::Two)).ok().map(Self)
    }

    pub(super) fn is_grounded(&self) -> bool {
        either!(&self.0, body => body.get_motion_mode() == MotionMode::GROUNDED)
    }

    /// Whether it is a 2D body whose mode says that it is seen from the side.
    pub fn may_be_side_on(&self) -> bool {
        matches!(self.0, ByDimension::Two(_)) && self.is_grounded()
    }

    pub(super) fn rid(&self) -> Rid {
        either!(&self.0, body => body.get_rid())
    }

    pub(super) fn mask(&self) -> u32 {
        either!(&self.0, body => body.get_collision_mask())
    }

    /// Whether it has an enabled shape, and layers for that to meet.
    pub(super) fn can_collide(&self) -> bool {
        self.mask() != 0
            && either!(&self.0, body => {
                body.get_shape_owners().as_slice().iter().any(|&owner| !body.is_shape_owner_disabled(owner as u32))
            })
    }

    pub fn up(&self) -> Vec3 {
        either!(&self.0, body => body.get_up_direction().to_axes())
    }

    /// 0 along each axis that is locked, and otherwise 1.
    pub(super) fn free_axes(&self) -> Vec3 {
        let ByDimension::Three(body) = &self.0 else { return Vec3::ONE };
        [BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z]
            .map(|axis| f32::from(!body.get_axis_lock(axis)))
            .into()
    }

    pub(super) fn safe_margin(&self) -> f32 {
        either!(&self.0, body => body.get_safe_margin() / Vector::units())
    }

    /// The cosine of its steepest floor.
    pub(super) fn floor_cosine(&self) -> f32 {
        either!(&self.0, body => (body.get_floor_max_angle() + ANGLE_SLACK).cos())
    }

    pub(super) fn gravity(&self) -> Vec3 {
        either!(&self.0, body => vec3(body.get_gravity()))
    }

    /// None if it has been freed.
    pub(super) fn velocity(&self) -> Option<Vec3> {
        either!(&self.0, body => direct::velocity(body).map(vec3))
    }

    /// Does nothing if it has been freed.
    pub(super) fn set_velocity(&self, velocity: Vec3) {
        either!(&self.0, body => direct::set_velocity(body, vector(velocity)));
    }

    pub(super) fn real_velocity(&self) -> Vec3 {
        either!(&self.0, body => vec3(body.get_real_velocity()))
    }

    pub(super) fn platform_velocity(&self) -> Vec3 {
        either!(&self.0, body => vec3(body.get_platform_velocity()))
    }

    pub(super) fn is_on_floor(&self) -> bool {
        either!(&self.0, body => body.is_on_floor())
    }

    pub(super) fn floor_normal(&self) -> Vec3 {
        either!(&self.0, body => body.get_floor_normal().to_axes())
    }

    /// Whether its last slide met a wall or a ceiling.
    pub(super) fn is_touching(&self) -> bool {
        either!(&self.0, body => body.is_on_wall() || body.is_on_ceiling())
    }

    /// Returns whether it met anything. It may run the game's code.
    pub(super) fn move_and_slide(&mut self) -> bool {
        either!(&mut self.0, body => body.move_and_slide())
    }

    /// As [`Self::move_and_slide`], without taking on the velocity of the floor.
    pub(super) fn slide_uncarried(&mut self) -> bool {
        either!(&mut self.0, body => {
            let layers = body.get_platform_floor_layers();
            body.set_platform_floor_layers(0);
            let has_hit = body.move_and_slide();
            if body.is_instance_valid() {
                body.set_platform_floor_layers(layers);
            }
            has_hit
        })
    }

    /// Snaps the body to any surface within `distance` below, however steep. Returns whether there was one.
    pub(super) fn snap_down(&mut self, distance: f32) -> bool {
        either!(&mut self.0, body => {
            let length = body.get_floor_snap_length();
            let angle = body.get_floor_max_angle();
            body.set_floor_snap_length(distance * Vector::units());
            body.set_floor_max_angle(89_f32.to_radians());
            body.apply_floor_snap();
            body.is_instance_valid() && {
                body.set_floor_snap_length(length);
                body.set_floor_max_angle(angle);
                body.is_on_floor()
            }
        })
    }

    /// What its last slide met.
    pub(super) fn slide_colliders(&mut self) -> Vec<InstanceId> {
        either!(&mut self.0, body => {
            let count = body.get_slide_collision_count();
            (0..count).filter_map(|index| Some(body.get_slide_collision(index)?.get_collider()?.instance_id())).collect()
        })
    }

    /// Does nothing if either has been freed.
    pub(super) fn set_solid(&mut self, other: InstanceId, is_solid: bool) {
        either!(&mut self.0, body => match find::<Node>(other).filter(|_| body.is_instance_valid()) {
            Some(other) if is_solid => body.remove_collision_exception_with(&other),
            Some(other) => body.add_collision_exception_with(&other),
            None => {}
        });
    }

    /// Eases a 2D body sideways past a corner that it has caught squarely, as a box does in a doorway.
    pub(super) fn round_corner(&mut self, velocity: Vec3, radius: f32) {
        let ByDimension::Two(body) = &mut self.0 else { return };
        let step = vector::<Vector2>(velocity) * body.get_physics_process_delta_time() as f32;
        let Some(wall) = body.get_last_slide_collision().map(|hit| hit.get_normal()) else { return };
        if body.get_position_delta().dot(step) < 0.5 * step.length_squared() {
            let from = body.get_global_transform();
            let onward = -wall * step.length();
            let nudge = wall.orthogonal() * radius * Vector2::units() / NUDGES as f32;
            let mut sidesteps = (1..=NUDGES).flat_map(|count| [1.0, -1.0].map(|side| nudge * side * count as f32));
            if let Some(aside) = sidesteps.find(|&aside| !body.test_move(from.translated(aside), onward)) {
                body.move_and_collide(aside.limit_length(Some(step.length())));
            }
        }
    }
}

/// A collision shape for a body that has none: a standing person, or in 2D a disc as wide.
pub fn default_collider(dimension: Dimension) -> Gd<Node> {
    let BodyShape { height, radius, .. } = BodyShape::default();
    if dimension == Dimension::Two {
        let mut collider = CollisionShape2D::new_alloc();
        let mut circle = CircleShape2D::new_gd();
        circle.set_radius(radius * Vector2::units());
        collider.set_shape(&circle);
        return collider.upcast();
    }
    let mut collider = CollisionShape3D::new_alloc();
    let mut capsule = CapsuleShape3D::new_gd();
    capsule.set_radius(radius);
    capsule.set_height(height);
    collider.set_shape(&capsule);
    collider.set_position(Vector3::UP * height / 2.0);
    collider.upcast()
}
