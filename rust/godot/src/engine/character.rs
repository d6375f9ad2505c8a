//! Sweeps a character body along.

use std::collections::HashSet;

use glam::Vec3;
use godot::classes::{
    CapsuleShape3D, CharacterBody2D, CharacterBody3D, CircleShape2D, CollisionShape2D, CollisionShape3D,
};
use godot::prelude::*;
use wary_core::body::Figure;
use wary_core::movement::Passes;

use super::dimension::either;
use super::{Dimension, Point, Twin, find, locate, vec3, vector};
use crate::report;

/// A character that falls this fast has missed the level.
const FREE_FALL: f32 = 40.0;
/// The fastest that a body goes on down after a glide or a leap.
const LANDING: f32 = 10.0;

/// How many places to each side a body that has caught on a corner tries.
const NUDGES: u32 = 6;

pub struct Character {
    body: Twin<Gd<CharacterBody3D>, Gd<CharacterBody2D>>,
    /// Whether its velocity is that of a glide or a leap, which must not carry on as a jump.
    was_carried: bool,
    has_stood: bool,
    /// The characters that it has run into, and passes through until they part.
    passing: Vec<InstanceId>,
}

impl Character {
    pub fn new(node: Gd<Node>) -> Option<Self> {
        let body = node.try_cast().map(Twin::Three).or_else(|node| node.try_cast().map(Twin::Two)).ok()?;
        Some(Self { body, was_carried: false, has_stood: false, passing: Vec::new() })
    }

    fn is_grounded(&self) -> bool {
        either!(&self.body, body => body.get_motion_mode() == MotionMode::GROUNDED)
    }

    /// Whether it is a 2D body whose mode says that it is seen from the side.
    pub fn may_be_side_on(&self) -> bool {
        matches!(self.body, Twin::Two(_)) && self.is_grounded()
    }

    fn falls(&self, figure: &Figure) -> bool {
        (figure.is_side_on || matches!(self.body, Twin::Three(_))) && self.is_grounded()
    }

    /// Whether it needs no sweep to stay where it should be.
    pub(super) fn is_settled(&self, figure: &Figure) -> bool {
        either!(&self.body, body => (body.is_on_floor() || !self.falls(figure)) && body.get_platform_velocity() == Vector::ZERO)
    }

    pub(super) fn velocity(&self) -> Vec3 {
        either!(&self.body, body => vec3(body.get_velocity()))
    }

    /// With a figure, gravity is added if the body is one that falls.
    pub(super) fn set_velocity(&mut self, mut velocity: Vec3, figure: Option<&Figure>, delta: f32) {
        if !either!(&self.body, body => body.is_instance_valid()) {
            return;
        }
        let was_carried = std::mem::replace(&mut self.was_carried, figure.is_none());
        if let Some(up) = figure.filter(|figure| self.falls(figure)).map(Figure::up) {
            // A jump or a knock upward that the game gave is kept.
            let rise = either!(&self.body, body => match vec3(body.get_velocity()).dot(up) {
                           rise if was_carried => rise.clamp(-LANDING, 0.0),
            rise if body.is_on_floor() => { self.has_stood = true; rise.max(0.0) }
                           rise => rise + vec3(body.get_gravity()).dot(up) * delta,
                       });
            velocity += up * (rise - velocity.dot(up));
            if (-FREE_FALL - 1.0..-FREE_FALL).contains(&rise) && !self.has_stood {
                self.report_fall();
            }
        }
        either!(&mut self.body, body => body.set_velocity(vector(velocity)));
    }

    fn report_fall(&self) {
        let from_above = if self.may_be_side_on() {
            " If the game is seen from above, set its motion_mode to Floating."
        } else {
            ""
        };
        report::warning(
            either!(&self.body, body => body.instance_id()),
            &format!(
                "it is falling and has found no floor. Raise it until its collision shape is above the floor, and check its collision_mask.{from_above}"
            ),
        );
    }

    /// It may run the game's code.
    pub(super) fn slide(&mut self, figure: &Figure, passes: Passes, agents: &HashSet<InstanceId>) {
        if !either!(&self.body, body => body.is_instance_valid()) {
            return;
        }
        let wanted = if let Twin::Two(body) = &self.body { body.get_velocity() } else { Vector2::ZERO };
        let has_hit = either!(&mut self.body, body => body.move_and_slide() && body.is_instance_valid());
        if !self.passing.is_empty() {
            let own = locate(either!(&self.body, body => body.instance_id_unchecked()));
            let is_apart = |other: &mut InstanceId| {
                own.zip(locate(*other))
                    .is_none_or(|(own, other)| own.distance(other) > figure.height.max(4.0 * figure.radius))
            };
            Vec::from_iter(self.passing.extract_if(.., is_apart))
                .into_iter()
                .for_each(|other| self.set_solid(other, true));
        }
        if has_hit && passes != Passes::Nobody {
            let met = either!(&mut self.body, body => {
                Vec::from_iter((0..body.get_slide_collision_count()).filter_map(|index| body.get_slide_collision(index)?.get_collider()))
            });
            let is_character = |id| find(id).and_then(Self::new).is_some();
            for other in met
                .iter()
                .map(Gd::instance_id)
                .filter(|&id| agents.contains(&id) || (passes == Passes::Anyone && is_character(id)))
            {
                self.set_solid(other, false);
                self.passing.push(other);
            }
        }
        if let (Twin::Two(body), true) = (&mut self.body, has_hit && !figure.is_side_on) {
            round_corner(body, wanted, figure.radius * Vector2::units());
        }
    }

    fn set_solid(&mut self, other: InstanceId, is_solid: bool) {
        either!(&mut self.body, body => match find::<Node>(other).filter(|_| body.is_instance_valid()) {
            Some(other) if is_solid => body.remove_collision_exception_with(&other),
            Some(other) => body.add_collision_exception_with(&other),
            None => {}
        });
    }
}

impl Drop for Character {
    fn drop(&mut self) {
        std::mem::take(&mut self.passing).into_iter().for_each(|other| self.set_solid(other, true));
    }
}

/// Eases a body sideways past a corner that it has caught squarely, as a box does in a doorway.
fn round_corner(body: &mut Gd<CharacterBody2D>, velocity: Vector2, radius: f32) {
    let step = velocity * body.get_physics_process_delta_time() as f32;
    let Some(wall) = body.get_last_slide_collision().map(|hit| hit.get_normal()) else { return };
    if body.get_position_delta().dot(step) < 0.5 * step.length_squared() {
        let (from, onward) = (body.get_global_transform(), -wall * step.length());
        let mut sidesteps = (1..=NUDGES)
            .flat_map(|count| [1.0, -1.0].map(|side| wall.orthogonal() * side * radius * count as f32 / NUDGES as f32));
        if let Some(aside) = sidesteps.find(|&aside| !body.test_move(from.translated(aside), onward)) {
            body.move_and_collide(aside.limit_length(Some(step.length())));
        }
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
