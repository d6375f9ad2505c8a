//! A rigid body, in either dimension and in the core's units.

use glam::Vec3;
use godot::classes::{RigidBody2D, RigidBody3D};
use godot::prelude::*;

use super::dimension::either;
use super::{ByDimension, find, vec3, vector};

/// It must not have been freed.
pub struct Rigid(ByDimension<Gd<RigidBody3D>, Gd<RigidBody2D>>);

impl Rigid {
    pub fn new(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(ByDimension::Three).or_else(|node| node.try_cast().map(ByDimension::Two)).ok().map(Self)
    }

    pub(super) fn rid(&self) -> Rid {
        either!(&self.0, body => body.get_rid())
    }

    pub(super) fn is_frozen(&self) -> bool {
        either!(&self.0, body => body.is_freeze_enabled())
    }

    pub(super) fn is_sleeping(&self) -> bool {
        either!(&self.0, body => body.is_sleeping())
    }

    pub(super) fn wake(&mut self) {
        either!(&mut self.0, body => body.set_sleeping(false));
    }

    /// Lets it pass through everything, or makes it solid again. Does nothing if it has been freed.
    pub(super) fn set_colliding(&self, is_colliding: bool) {
        either!(&self.0, body => if body.is_instance_valid() {
            let mask = if is_colliding { body.get_collision_mask() } else { 0 };
            PhysicsServer::singleton().body_set_collision_mask(body.get_rid(), mask);
        });
    }

    /// Whether the engine applies gravity to it.
    pub(super) fn has_weight(&self) -> bool {
        either!(&self.0, body => body.get_gravity_scale() != 0.0 && !body.is_using_custom_integrator())
    }

    /// Whether it is a 2D body that gravity pulls down the screen.
    pub fn may_be_side_on(&self) -> bool {
        matches!(&self.0, ByDimension::Two(body) if body.get_gravity_scale() > 0.0) && !self.is_frozen()
    }

    pub(super) fn gravity(&self) -> Vec3 {
        either!(&self.0, body => vec3(body.get_gravity()))
    }

    /// The physics server's velocity, which unlike the node's includes the impulses since the last step.
    pub(super) fn velocity(&self) -> Vec3 {
        either!(&self.0, body => {
            let velocity = PhysicsServer::singleton().body_get_state(body.get_rid(), BodyState::LINEAR_VELOCITY);
            vec3(velocity.try_to::<Vector>().unwrap_or_default())
        })
    }

    pub(super) fn set_velocity(&mut self, velocity: Vec3) {
        either!(&mut self.0, body => body.set_linear_velocity(vector(velocity)));
    }

    pub(super) fn add_velocity(&mut self, change: Vec3) {
        either!(&mut self.0, body => {
            let impulse = vector(change * body.get_mass());
            PhysicsServer::singleton().body_apply_central_impulse(body.get_rid(), impulse);
        });
    }

    /// How fast a floor is going where this body stands.
    pub(super) fn velocity_of_floor(&self, floor: InstanceId) -> Vec3 {
        either!(&self.0, body => {
            let state = find::<PhysicsBody>(floor).and_then(|it| PhysicsServer::singleton().body_get_direct_state(it.get_rid()));
            state.map_or(Vec3::ZERO, |state| {
                vec3(state.get_velocity_at_local_position(body.get_global_position() - state.get_transform().origin))
            })
        })
    }

    /// Spins it so as to stand upright in about this many seconds. Seen from above, it only stops spinning.
    pub(super) fn spin_upright(&mut self, is_side_on: bool, seconds: f32) {
        // Setting the same value again would keep it from sleeping.
        const SLACK: f32 = 0.05;
        match &mut self.0 {
            ByDimension::Three(body) => {
                let spin = body.get_global_basis().col_b().normalized_or_zero().cross(Vector3::UP) / seconds;
                if body.get_angular_velocity().distance_to(spin) > SLACK {
                    body.set_angular_velocity(spin);
                }
            }
            ByDimension::Two(body) => {
                let spin = if is_side_on { -body.get_global_rotation() / seconds } else { 0.0 };
                if (body.get_angular_velocity() - spin).abs() > SLACK {
                    body.set_angular_velocity(spin);
                }
            }
        }
    }
}
