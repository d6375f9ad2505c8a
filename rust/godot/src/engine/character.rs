//! Sweeps a character body along.

use glam::Vec3;
use godot::classes::{
    CapsuleShape3D, CharacterBody2D, CharacterBody3D, CircleShape2D, CollisionShape2D, CollisionShape3D,
};
use godot::prelude::*;
use wary_core::body::Figure;

use super::dimension::either;
use super::{Dimension, Point, Twin, vec3, vector};
use crate::report;

/// A character that falls this fast has missed the level.
const FREE_FALL: f32 = 40.0;

pub struct Character(Twin<Gd<CharacterBody3D>, Gd<CharacterBody2D>>);

impl Character {
    pub fn new(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(Twin::Three).or_else(|node| node.try_cast().map(Twin::Two)).ok().map(Self)
    }

    fn is_grounded(&self) -> bool {
        either!(&self.0, body => body.get_motion_mode() == MotionMode::GROUNDED)
    }

    /// Whether it is a 2D body whose mode says that it is seen from the side.
    pub fn may_be_side_on(&self) -> bool {
        matches!(self.0, Twin::Two(_)) && self.is_grounded()
    }

    fn falls(&self, figure: &Figure) -> bool {
        (figure.is_side_on || matches!(self.0, Twin::Three(_))) && self.is_grounded()
    }

    /// Whether it needs no sweep to stay where it should be.
    pub(super) fn is_settled(&self, figure: &Figure) -> bool {
        either!(&self.0, body => (body.is_on_floor() || !self.falls(figure)) && body.get_platform_velocity() == Vector::ZERO)
    }

    /// With a figure, gravity is added if the body is one that falls.
    pub(super) fn set_velocity(&mut self, mut velocity: Vec3, figure: Option<&Figure>, delta: f32) {
        if !either!(&self.0, body => body.is_instance_valid()) {
            return;
        }
        if let Some(up) = figure.filter(|figure| self.falls(figure)).map(Figure::up) {
            // A jump or a knock upward that the game gave is kept.
            let rise = either!(&self.0, body => match vec3(body.get_velocity()).dot(up) {
                rise if body.is_on_floor() => rise.max(0.0),
                rise => rise + vec3(body.get_gravity()).dot(up) * delta,
            });
            velocity += up * (rise - velocity.dot(up));
            if (-FREE_FALL - 1.0..-FREE_FALL).contains(&rise) {
                self.report_fall();
            }
        }
        either!(&mut self.0, body => body.set_velocity(vector(velocity)));
    }

    fn report_fall(&self) {
        let from_above = if self.may_be_side_on() {
            " If the game is seen from above, set its motion_mode to Floating."
        } else {
            ""
        };
        report::warning(
            either!(&self.0, body => body.instance_id()),
            &format!(
                "it is falling and has found no floor. Raise it until its collision shape is above the floor, and check its collision_mask.{from_above}"
            ),
        );
    }

    /// It may run the game's code.
    pub(super) fn slide(&mut self) {
        either!(&mut self.0, body => if body.is_instance_valid() {
            body.move_and_slide();
        });
    }
}

/// A collision shape for a body that has none: a standing person, or in 2D a disc as wide.
pub fn default_collider(dimension: Dimension) -> Gd<Node> {
    let Figure { height, radius, .. } = Figure::default();
    if dimension == Dimension::Two {
        let (mut collider, mut circle) = (CollisionShape2D::new_alloc(), CircleShape2D::new_gd());
        circle.set_radius(radius * Vector2::units());
        collider.set_shape(&circle);
        return collider.upcast();
    }
    let (mut collider, mut capsule) = (CollisionShape3D::new_alloc(), CapsuleShape3D::new_gd());
    capsule.set_radius(radius);
    capsule.set_height(height);
    collider.set_shape(&capsule);
    collider.set_position(Vector3::UP * height / 2.0);
    collider.upcast()
}
