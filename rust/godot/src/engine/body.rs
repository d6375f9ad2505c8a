//! Reads and moves an actor's body.

use glam::Vec3;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::{CharacterBody3D, CollisionObject3D, RigidBody3D};
use godot::prelude::*;
use wary_core::body::{Figure, Pose};
use wary_core::movement::Motion;
use wary_core::perception::Eye;
use wary_core::prefetch::prefetch_bytes;

use super::{direct, figure, vec3, vector3};
use crate::{check, report};

/// A character that falls this fast has missed the level.
const FREE_FALL: f32 = 40.0;

/// A step in the parent's space costs half as much as one in the world's, and is the same under most parents.
const SHIFTS_PER_CHECK: u8 = 30;

/// About which bytes of a `Node3D` a move touches, as starts and lengths. A wrong guess costs only time.
const HOT_BYTES: [(usize, usize); 2] = [(0x1f0, 8), (0x3b0, 0xe0)];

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
    heading: Vec3,
    /// The forward and up of an eye that turns with the body, until it next turns.
    gaze: Option<(Vec3, Vec3)>,
    /// For how many more coasting steps the parent is taken to be neither turned nor scaled.
    shifts_left: u8,
    /// The address of a child, only to prefetch.
    child: usize,
}

impl Body {
    /// None if the node has no place in space.
    pub fn new(node: Gd<Node>, eye: Option<(Gd<Node>, bool)>, use_model_front: bool) -> Option<Self> {
        let node = node.try_cast::<Node3D>().ok()?;
        let front = if use_model_front { 1.0 } else { -1.0 };
        Some(Self {
            character: node.clone().try_cast().ok(),
            eye: eye.and_then(|(node, is_on_body)| Some(EyeNode { node: node.try_cast().ok()?, is_on_body })),
            front,
            heading: Vec3::Z * front,
            gaze: None,
            shifts_left: 0,
            child: 0,
            measured: figure::measure(&node),
            transform: Transform3D::IDENTITY,
            upright: None,
            node,
        })
    }

    /// Makes a placed eye a body of its own, with no size. For an eye whose parent may be a whole level.
    pub fn shrink_to_eye(&mut self) {
        if let Some(eye) = self.eye.as_mut().filter(|eye| !eye.is_on_body || eye.node.get_position() != Vector3::ZERO) {
            eye.is_on_body = false;
            self.node = eye.node.clone();
            self.measured = Some(Figure { sole: 0.0, height: 0.0, radius: 0.0 });
        }
    }

    pub fn id(&self) -> InstanceId {
        self.node.instance_id_unchecked()
    }

    /// Names a child of the body, which the engine visits whenever the body moves.
    pub fn carry(&mut self, child: &Gd<Node>) {
        self.child = child.obj_sys().addr();
    }

    /// Starts to fetch the engine's side of the body.
    pub fn prefetch(&self) {
        for (start, length) in HOT_BYTES {
            for node in [self.node.obj_sys().addr(), self.child] {
                prefetch_bytes(std::ptr::without_provenance(node + start), length);
            }
        }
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

    /// None if the body is freed or its position is not finite. It must not be outside the tree.
    pub fn pose(&mut self, settled: bool) -> Option<Pose> {
        let transform = direct::global_transform(&self.node)?;
        if transform.basis != self.transform.basis {
            self.heading = (vec3(transform.basis.col_c()) * self.front).with_y(0.0).normalize_or(Vec3::NEG_Z);
            (self.upright, self.gaze) = (None, None);
        }
        self.transform = transform;
        let position = vec3(transform.origin);
        check::is_usable(position).then_some(Pose { position, heading: self.heading, settled })
    }

    /// Whether a character needs no sweep to stay where it should be.
    pub fn is_settled(&self) -> bool {
        self.character.as_ref().is_none_or(|body| {
            let rests = body.is_on_floor() || body.get_motion_mode() == MotionMode::FLOATING;
            rests && body.get_platform_velocity() == Vector3::ZERO
        })
    }

    /// The eye, given the pose last read.
    pub fn eye(&mut self) -> Eye {
        let at_head = vec3(self.transform.origin) + self.figure().eye();
        let gaze_of = |basis: Basis| {
            let forward = (vec3(basis.col_c()) * self.front).normalize_or(Vec3::NEG_Z);
            let up = vec3(basis.col_b()).reject_from_normalized(forward).try_normalize();
            (forward, up.unwrap_or_else(|| forward.any_orthonormal_vector()))
        };
        let (position, (forward, up)) =
            match self.eye.as_ref().and_then(|eye| Some((eye, direct::global_transform(&eye.node)?))) {
                Some((eye, Transform3D { basis, origin })) => {
                    let is_placed = check::is_usable(vec3(origin))
                        && !(eye.is_on_body && origin.distance_to(self.transform.origin) < 0.001);
                    (if is_placed { vec3(origin) } else { at_head }, gaze_of(basis))
                }
                None => (at_head, *self.gaze.get_or_insert_with(|| gaze_of(self.transform.basis))),
            };
        Eye { position, forward, up }
    }

    /// Moves the body on as in the last tick, from wherever it now is. It may run the game's code.
    pub fn coast(&mut self, offset: Vec3) {
        if let Some(left) = self.shifts_left.checked_sub(1) {
            self.shifts_left = left;
            direct::shift(&self.node, vector3(offset));
        } else if self.is_in_world() && self.pose(true).is_some() {
            self.shifts_left = if self.node.get_basis() == self.transform.basis { SHIFTS_PER_CHECK } else { 0 };
            self.transform.origin += vector3(offset);
            direct::set_global_transform(&self.node, &self.transform);
        }
    }

    /// Carries a motion out from the pose last read. It may run the game's code.
    pub fn apply(&mut self, motion: Motion, delta: f32) {
        let turns = motion.heading.dot(self.heading) < 0.999_999;
        if turns {
            let upright = *self.upright.get_or_insert_with(|| yaw(self.heading).transposed() * self.transform.basis);
            (self.transform.basis, self.heading, self.gaze) = (yaw(motion.heading) * upright, motion.heading, None);
        }
        let mut velocity = vector3(motion.offset / delta);
        if motion.glides {
            self.transform.origin += vector3(motion.offset);
        }
        if let Some(body) = self.character.as_mut().filter(|body| body.is_instance_valid()) {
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
            direct::set_global_transform(&self.node, &self.transform);
        }
        if let Some(body) = self.character.as_mut().filter(|body| !motion.glides && body.is_instance_valid()) {
            body.move_and_slide();
        }
    }
}

/// The turn about the vertical that takes +Z to a heading.
fn yaw(heading: Vec3) -> Basis {
    Basis::from_cols(Vector3::new(heading.z, 0.0, -heading.x), Vector3::UP, vector3(heading))
}
