//! Reads and moves an actor's body.

use glam::Vec3;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody3D, CollisionObject3D, RigidBody3D};
use godot::prelude::*;
use wary_core::body::{Figure, Pose};
use wary_core::movement::Motion;
use wary_core::perception::Eye;

use super::{figure, vec3, vector3};
use crate::{check, report};

/// A character that falls this fast has missed the level.
const FREE_FALL: f32 = 40.0;

/// How a body can be moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    /// By sweeping.
    Character,
    /// A character that would fall through every floor.
    ShapelessCharacter,
    /// Only by forces.
    Rigid,
    /// By placing.
    Plain,
}

/// The node that an actor looks from.
struct EyeNode {
    node: Gd<Node3D>,
    /// Whether its local origin is the body's, where an eye has not been placed.
    is_on_body: bool,
}

pub struct Body {
    node: Gd<Node3D>,
    character: Option<Gd<CharacterBody3D>>,
    eye: Option<EyeNode>,
    /// Along which way of its Z axis the body faces.
    front: f32,
    measured: Option<Figure>,
    /// The transform as last read or written.
    transform: Transform3D,
    /// The basis with the heading taken out. Turning from it, not by steps, lets no error build up.
    upright: Option<Basis>,
}

impl Body {
    /// None if the node has no place in space.
    pub fn new(node: Gd<Node>, eye: Option<(Gd<Node>, bool)>, use_model_front: bool) -> Option<Self> {
        let node = node.try_cast::<Node3D>().ok()?;
        Some(Self {
            character: node.clone().try_cast().ok(),
            eye: eye.and_then(|(node, is_on_body)| Some(EyeNode { node: node.try_cast().ok()?, is_on_body })),
            front: if use_model_front { 1.0 } else { -1.0 },
            measured: figure::measure(&node),
            transform: Transform3D::IDENTITY,
            upright: None,
            node,
        })
    }

    /// Makes a placed eye a body of its own, with no size. For an eye whose parent may be a whole level.
    pub fn shrink_to_eye(&mut self) {
        if let Some(eye) = self.eye.as_mut().filter(|eye| !eye.is_unplaced()) {
            eye.is_on_body = false;
            self.node = eye.node.clone();
            self.measured = Some(Figure { sole: 0.0, height: 0.0, radius: 0.0 });
        }
    }

    pub fn id(&self) -> InstanceId {
        self.node.instance_id_unchecked()
    }

    pub fn figure(&self) -> Figure {
        self.measured.unwrap_or_default()
    }

    pub fn kind(&self) -> BodyKind {
        let rigid = self.node.clone().try_cast::<RigidBody3D>();
        match &self.character {
            Some(_) if self.measured.is_none() => BodyKind::ShapelessCharacter,
            Some(_) => BodyKind::Character,
            None if rigid.is_ok_and(|rigid| !rigid.is_freeze_enabled()) => BodyKind::Rigid,
            None => BodyKind::Plain,
        }
    }

    /// The layers that the body stands on, if it says.
    pub fn floor_mask(&self) -> Option<u32> {
        let body = self.node.clone().try_cast::<CollisionObject3D>().ok()?;
        Some(body.get_collision_mask()).filter(|&mask| mask != 0)
    }

    pub fn is_in_world(&self) -> bool {
        self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    /// None if the transform is not finite. The body must be in the world.
    pub fn pose(&mut self, settled: bool) -> Option<Pose> {
        let transform = self.node.get_global_transform();
        if transform.basis != self.transform.basis {
            self.upright = None;
        }
        self.transform = transform;
        let position = vec3(transform.origin);
        check::is_usable(position).then(|| Pose { position, heading: self.heading(), settled })
    }

    fn heading(&self) -> Vec3 {
        (vec3(self.transform.basis.col_c()) * self.front).with_y(0.0).normalize_or(Vec3::NEG_Z)
    }

    /// Whether a character needs no sweep to stay where it should be.
    pub fn is_settled(&self) -> bool {
        self.character.as_ref().is_none_or(|body| {
            let rests = body.is_on_floor() || body.get_motion_mode() == MotionMode::FLOATING;
            rests && body.get_platform_velocity() == Vector3::ZERO
        })
    }

    /// The eye, given the pose last read.
    pub fn eye(&self) -> Eye {
        let at_head = vec3(self.transform.origin) + self.figure().eye();
        let (position, basis) = match &self.eye {
            Some(eye) if eye.node.is_instance_valid() => {
                let transform = eye.node.get_global_transform();
                let placed = Some(vec3(transform.origin)).filter(|&at| !eye.is_unplaced() && check::is_usable(at));
                (placed.unwrap_or(at_head), transform.basis)
            }
            _ => (at_head, self.transform.basis),
        };
        let forward = (vec3(basis.col_c()) * self.front).normalize_or(Vec3::NEG_Z);
        let up = vec3(basis.col_b()).reject_from_normalized(forward).try_normalize();
        Eye { position, forward, up: up.unwrap_or_else(|| forward.any_orthonormal_vector()) }
    }

    /// Carries a motion out from the pose last read. It may run the game's code.
    pub fn apply(&mut self, motion: Motion, delta: f32) {
        if !self.node.is_instance_valid() {
            return;
        }
        let turns = motion.heading.dot(self.heading()) < 0.999_999;
        if turns {
            let upright = self.upright.unwrap_or_else(|| yaw(self.heading()).transposed() * self.transform.basis);
            self.upright = Some(upright);
            self.transform.basis = yaw(motion.heading) * upright;
        }
        let mut velocity = vector3(motion.offset / delta);
        if motion.glides {
            self.transform.origin += vector3(motion.offset);
        }
        if let Some(body) = &mut self.character {
            if !motion.glides && body.get_motion_mode() == MotionMode::GROUNDED {
                // A jump or a knock upward that the game gave is kept.
                let rise = body.get_velocity().y;
                velocity.y = if body.is_on_floor() { rise.max(0.0) } else { rise + body.get_gravity().y * delta };
            }
            if (-FREE_FALL - 1.0..-FREE_FALL).contains(&velocity.y) {
                report::warning(
                    body.instance_id(),
                    "it is falling and has found no floor. Raise it until its collision shape is above the floor, and check its collision_mask.",
                );
            }
            body.set_velocity(velocity);
        }
        if turns || (motion.glides && motion.offset != Vec3::ZERO) {
            self.node.set_global_transform(self.transform);
        }
        if let Some(body) = self.character.as_mut().filter(|body| !motion.glides && body.is_instance_valid()) {
            body.move_and_slide();
        }
    }
}

impl EyeNode {
    fn is_unplaced(&self) -> bool {
        self.is_on_body && self.node.get_position() == Vector3::ZERO
    }
}

/// The turn about the vertical that takes +Z to a heading.
fn yaw(heading: Vec3) -> Basis {
    Basis::from_cols(Vector3::new(heading.z, 0.0, -heading.x), Vector3::UP, vector3(heading))
}
