//! Reads and moves an agent's body.

use glam::Vec3;
use godot::prelude::*;
use wary_core::agent::AgentConfig;
use wary_core::base::prefetch::prefetch_bytes;
use wary_core::base::{BodyShape, Pose};
use wary_core::locomotion::{Gait, Motion, Passes};
use wary_core::perception::Eye;

use super::dimension::in_dimension;
use super::motor::{Motor, MoveInput};
use super::pivot::Pivot;
use super::{Character, Dimension, Mirror, Momentum, MotorContext, Rigid, Spatial, shape, vec3, vector};
use crate::support::check;

/// How a body can be moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    /// A character body, moved by `move_and_slide()`.
    Character,
    /// A character that would fall through every floor.
    ShapelessCharacter,
    /// A rigid body, moved only by impulses.
    Rigid,
    /// Any other node, moved by setting its transform.
    Plain,
}

/// The node that an agent looks from.
struct EyeNode {
    node: Spatial,
    /// Whether it is a child of the body or the agent node, so that a local position of zero means "at head height".
    is_on_body: bool,
}

/// A node that turns in place of a body which stays upright.
struct TurningNode {
    node: Spatial,
    /// Whether the eye is outside this node's branch, and so must take its direction from the heading.
    leaves_eye: bool,
    /// What is mirrored while the heading is to the body's left.
    mirror: Mirror,
}

pub struct Body {
    node: Spatial,
    /// None unless an agent moves the body.
    motor: Option<Motor>,
    /// The last motion. Extrapolated steps reuse all but its offset and turn.
    input: MoveInput,
    eye: Option<Box<EyeNode>>,
    turning_node: Option<Box<TurningNode>>,
    /// 1 if the body faces along +Z, and -1 for -Z.
    front: f32,
    shape: BodyShape,
    pivot: Pivot,
    has_shape: bool,
    /// As last read or written: the body's origin, and the basis of what turns.
    transform: Transform3D,
    /// The basis without the heading. Turning from this, rather than incrementally, avoids accumulating error.
    upright: Option<Basis>,
    heading: Vec3,
    /// The forward and up of an eye that turns with the body, until it next turns.
    view: Option<(Vec3, Vec3)>,
    /// The address of a child, only to prefetch.
    child: usize,
}

impl Body {
    /// `eye` is the perception node, and whether it is a child of the body or of the agent node.
    pub fn new(node: Spatial, eye: Option<(Spatial, bool)>, use_model_front: bool, is_side_on: bool) -> Self {
        let front = if use_model_front { 1.0 } else { -1.0 };
        let (shape, pivot, has_shape) = shape::measure_with_pivot(&node, is_side_on);
        Self {
            motor: None,
            input: MoveInput {
                offset: Vec3::ZERO,
                basis: None,
                gait: Gait::Walk,
                passes: Passes::Nobody,
                is_distant: false,
            },
            eye: eye.map(|(node, is_on_body)| Box::new(EyeNode { node, is_on_body })),
            turning_node: None,
            front,
            heading: Vec3::Z * front,
            view: None,
            child: 0,
            shape,
            pivot,
            has_shape,
            transform: Transform3D::IDENTITY,
            upright: None,
            node,
        }
    }

    /// Uses an offset eye as the body, with no size. This is for a perception node whose parent may be a whole level.
    pub fn shrink_to_eye(&mut self) {
        let is_placed = |eye: &EyeNode| !eye.is_on_body || eye.node.local_transform().origin != Vector3::ZERO;
        if let Some(eye) = self.eye.as_mut().filter(|eye| is_placed(eye)) {
            eye.is_on_body = false;
            self.node = eye.node.clone();
            self.shape = BodyShape::disc(0.0);
            self.pivot = Pivot::default();
        }
    }

    /// Turns another node in place of the body. `mirror` follows it to the left and the right.
    pub fn keep_upright(&mut self, turning_node: Spatial, mirror: Mirror) {
        let turning = turning_node.node();
        let leaves_eye = self.eye.as_ref().is_some_and(|eye| !turning.is_ancestor_of(&eye.node.node()));
        self.turning_node = Some(Box::new(TurningNode { node: turning_node, leaves_eye, mirror }));
    }

    pub fn id(&self) -> InstanceId {
        self.node.id()
    }

    /// Records a child of the body to prefetch, since the engine visits it whenever the body moves.
    pub fn set_child(&mut self, child: &Gd<Node>) {
        self.child = child.obj_sys().addr();
    }

    /// Prefetches the first cache line of the body's engine object and its child's. The rest of their layout is private.
    pub fn prefetch(&self) {
        for address in [self.node.address(), self.child] {
            prefetch_bytes(std::ptr::without_provenance(address), 1);
        }
    }

    /// Like [`Self::prefetch`], for a body that is about to be moved.
    pub fn prefetch_motor(&self) {
        self.prefetch();
        if let Some(motor) = &self.motor {
            motor.prefetch();
        }
    }

    pub fn shape(&self) -> BodyShape {
        self.shape
    }

    pub fn kind(&self) -> BodyKind {
        let is_simulated = Rigid::new(self.node.node()).is_some_and(|body| !body.is_frozen());
        match Character::new(self.node.node()) {
            Some(_) if !self.has_shape => BodyKind::ShapelessCharacter,
            Some(_) => BodyKind::Character,
            None if is_simulated => BodyKind::Rigid,
            None => BodyKind::Plain,
        }
    }

    /// The body's collision mask, unless it has none.
    pub fn floor_mask(&self) -> Option<u32> {
        in_dimension!(
            self.node.dimension(),
            Some(self.node.node().try_cast::<CollisionObject>().ok()?.get_collision_mask())
        )
        .filter(|&mask| mask != 0)
    }

    pub fn is_in_world(&self) -> bool {
        self.node.is_in_tree()
    }

    /// None if the body is freed or its position is not finite. It must not be outside the tree.
    pub fn pose(&mut self) -> Option<Pose> {
        let mut transform = self.node.transform()?;
        let position = self.pivot.position(&transform);
        if let Some(turned) = self.turning_node.as_ref().and_then(|turning_node| turning_node.node.transform()) {
            transform.basis = turned.basis;
        }
        if transform.basis != self.transform.basis {
            self.heading = (vec3(transform.basis.col_c()) * self.front).with_y(0.0).normalize_or(Vec3::NEG_Z);
            self.upright = None;
            self.view = None;
        }
        self.transform = transform;
        let settled = self.momentum().is_none_or(|momentum| momentum.is_settled());
        check::is_usable(position).then_some(Pose { position, heading: self.heading, settled })
    }

    /// Where the eye is unless a node puts it elsewhere, given the pose last read.
    pub fn head(&self) -> Vec3 {
        self.pivot.position(&self.transform) + self.shape.eye()
    }

    /// Whether a point is outside the collision shapes of a body that moves, and so may have been pushed into a wall.
    pub fn may_poke_through(&self, point: Vec3) -> bool {
        self.eye.is_some()
            && self.has_shape
            && self.motor.is_some()
            && point.distance(self.head()) > 0.5 * self.shape.radius
    }

    /// The eye, given the pose last read.
    pub fn eye(&mut self) -> Eye {
        let at_head = self.head();
        let view_of = |basis: Basis| {
            let forward = (vec3(basis.col_c()) * self.front).normalize_or(Vec3::NEG_Z);
            let up = vec3(basis.col_b()).reject_from_normalized(forward).try_normalize();
            (forward, up.unwrap_or_else(|| forward.any_orthonormal_vector()))
        };
        let (position, (forward, up)) = match self.eye.as_ref().and_then(|eye| Some((eye, eye.node.transform()?))) {
            Some((eye, Transform3D { basis, origin })) => {
                let is_placed = check::is_usable(vec3(origin))
                    && !(eye.is_on_body && origin.distance_to(self.transform.origin) < 0.001);
                let is_left = self.turning_node.as_ref().is_some_and(|turning_node| turning_node.leaves_eye);
                (
                    if is_placed { vec3(origin) } else { at_head },
                    view_of(if is_left { self.transform.basis } else { basis }),
                )
            }
            None => (at_head, *self.view.get_or_insert_with(|| view_of(self.transform.basis))),
        };
        Eye { position, forward, up }
    }

    /// Creates the body's motor. With no `momentum`, the body keeps its current velocity.
    pub fn start_motor(&mut self, config: &AgentConfig, is_down: bool, momentum: Option<Momentum>) {
        let own =
            || Momentum::steady(Character::new(self.node.node()).and_then(|body| body.velocity()).unwrap_or_default());
        self.motor = Some(Motor::new(&self.node, config, is_down, self.pivot, momentum.unwrap_or_else(own)));
    }

    /// Has its motor go on from that of an earlier record of the same body.
    pub fn take_over_motor(&mut self, old: &mut Self) {
        if let Some((new, old)) = self.motor.as_mut().zip(old.motor.as_mut()) {
            new.take_over(old);
        }
    }

    /// None unless it has a motor.
    pub fn momentum(&self) -> Option<Momentum> {
        self.motor.as_ref().map(Motor::momentum)
    }

    /// Adds to its velocity.
    pub fn push(&mut self, velocity: Vec3) {
        if let Some(character) = Character::new(self.node.node()) {
            character.set_velocity(character.velocity().unwrap_or_default() + velocity);
        } else if let Some(mut rigid) = Rigid::new(self.node.node()).filter(|body| !body.is_frozen()) {
            rigid.add_velocity(velocity);
        } else if let Some(motor) = &mut self.motor {
            motor.push(velocity);
        }
    }

    /// Repeats the last motion with this offset and no turn. Zero stands still. It may run the game's code.
    pub fn extrapolate(&mut self, offset: Vec3, context: &mut MotorContext) {
        if let Some(motor) = &mut self.motor {
            motor.drive(&self.node, MoveInput { offset, basis: None, gait: Gait::Walk, ..self.input }, context);
        }
    }

    /// Applies a motion from the core. It may run the game's code.
    pub fn apply(&mut self, Motion { offset, heading, gait, is_distant, passes }: Motion, context: &mut MotorContext) {
        self.input = MoveInput { offset, basis: self.turn(heading), gait, passes, is_distant };
        if let Some(motor) = &mut self.motor {
            motor.drive(&self.node, self.input, context);
        }
    }

    /// Turns from the pose last read. Returns the body's new basis, unless another node has turned instead.
    fn turn(&mut self, heading: Vec3) -> Option<Basis> {
        if heading.dot(self.heading) >= 0.999_999 {
            return None;
        }
        let upright =
            *self.upright.get_or_insert_with(|| snapped(yaw(self.heading).transposed() * self.transform.basis));
        self.transform.basis = yaw(heading) * upright;
        self.heading = heading.with_y(0.0).normalize();
        self.view = None;
        let Some(turning_node) = &self.turning_node else { return Some(self.transform.basis) };
        turning_node.node.set_transform(Transform3D { basis: self.transform.basis, ..turning_node.node.transform()? });
        self.flip();
        None
    }

    /// Moves a proxy's body to the authority's pose, and returns its velocity. It may run the game's code.
    pub fn follow(&mut self, wanted: Option<Pose>, was_moving: bool, delta: f32) -> Option<Vec3> {
        let pose = self.is_in_world().then(|| self.pose())??;
        let Pose { position, heading, .. } = wanted.unwrap_or(pose);
        let offset = Some(position - pose.position).filter(|offset| offset.length() > 1e-4).unwrap_or_default();
        // A teleported body has no speed to animate.
        let is_teleport = offset.length() > 100.0 * delta;
        let velocity = if is_teleport { Vec3::ZERO } else { offset / delta };
        if was_moving || offset != Vec3::ZERO || heading != pose.heading {
            if let Some(character) = Character::new(self.node.node()) {
                character.set_velocity(velocity);
            }
            let basis = self.turn(heading);
            self.node.set_transform(self.pivot.turn(self.node.transform()?, basis).translated(vector(offset)));
        }
        if is_teleport {
            self.node.reset_interpolation();
        }
        Some(velocity)
    }

    /// Mirrors the art to match the heading. It may run the game's code.
    fn flip(&self) {
        if let Some((turning_node, is_left)) = self.turning_node.as_ref().zip(self.faces_left()) {
            turning_node.mirror.set(is_left);
        }
    }

    /// Whether the heading is to the back of the art. None straight up or down the screen, which keeps the side.
    fn faces_left(&self) -> Option<bool> {
        let basis = self.node.transform()?.basis;
        let right = if self.node.dimension() == Dimension::Two { basis.col_c() * self.front } else { basis.col_a() };
        let lean = vec3(right).normalize_or_zero().dot(self.heading);
        (lean.abs() > 0.1).then_some(lean < 0.0)
    }

    /// Mirrors the art of a new record of a body, and puts back what only the old one mirrored. It may run the game's code.
    pub fn take_over_mirror(&mut self, old: Option<&Self>) {
        let mirror = self.turning_node.as_ref().map(|turning_node| &turning_node.mirror);
        let is_branch = matches!(mirror, Some(Mirror::Branch(_)));
        match old.and_then(|old| Some((old, &old.turning_node.as_ref()?.mirror))) {
            Some((_, old @ Mirror::Branch(_))) if Some(old) != mirror => old.set(false),
            Some((old, sprites @ Mirror::Sprites(_))) if is_branch && old.faces_left() == Some(true) => {
                sprites.set(false)
            }
            _ => {}
        }
        // A sprite that was flipped by hand stays so until the body turns.
        let has_pose = self.turning_node.is_some() && self.is_in_world() && self.pose().is_some();
        if has_pose && (is_branch || self.faces_left() == Some(true)) {
            self.flip();
        }
    }
}

/// An eye as a transform that looks along its -Z.
pub fn eye_transform(eye: Eye) -> Transform3D {
    let [right, up, back] = [eye.forward.cross(eye.up), eye.up, -eye.forward].map(vector);
    Transform3D::new(Basis::from_cols(right, up, back), vector(eye.position))
}

/// Snaps near-integer entries, so that a loaded body turns exactly as the saved one did.
fn snapped(basis: Basis) -> Basis {
    let snap = |number: f32| if (number - number.round()).abs() < 1e-5 { number.round() } else { number };
    Basis { rows: basis.rows.map(|row| Vector3::from_array(row.to_array().map(snap))) }
}

/// The turn about the vertical that takes +Z to a heading.
fn yaw(heading: Vec3) -> Basis {
    Basis::from_cols(Vector3::new(heading.z, 0.0, -heading.x), Vector3::UP, vector(heading))
}
