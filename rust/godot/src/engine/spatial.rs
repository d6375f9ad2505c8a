//! A `Node3D` or a `Node2D`, behind one interface.

use glam::{Affine3A, Vec3};
use godot::prelude::*;

use super::dimension::either;
use super::{ByDimension, Dimension, EngineTransform, direct, find, vec3, vector};
use crate::support::check;

#[derive(Clone, PartialEq)]
pub struct Spatial(pub(super) ByDimension<Gd<Node3D>, Gd<Node2D>>);

impl Spatial {
    pub fn new(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(ByDimension::Three).or_else(|node| node.try_cast().map(ByDimension::Two)).ok().map(Self)
    }

    /// None unless it is in the tree.
    pub fn find(id: InstanceId) -> Option<Self> {
        Self::new(find(id)?).filter(Self::is_in_tree)
    }

    pub fn dimension(&self) -> Dimension {
        if matches!(self.0, ByDimension::Two(_)) { Dimension::Two } else { Dimension::Three }
    }

    pub fn id(&self) -> InstanceId {
        either!(&self.0, node => node.instance_id_unchecked())
    }

    /// It must not have been freed.
    pub fn node(&self) -> Gd<Node> {
        either!(&self.0, node => node.clone().upcast())
    }

    pub(super) fn address(&self) -> usize {
        either!(&self.0, node => node.obj_sys().addr())
    }

    pub fn is_in_tree(&self) -> bool {
        either!(&self.0, node => direct::is_inside_tree(node))
    }

    pub fn is_visible(&self) -> bool {
        either!(&self.0, node => node.is_visible_in_tree())
    }

    /// Whether it stays where it is when its parent moves.
    pub fn is_top_level(&self) -> bool {
        either!(&self.0, node => node.is_set_as_top_level())
    }

    /// In the world. None if it has been freed; it must not be outside the tree.
    pub fn transform(&self) -> Option<Transform3D> {
        either!(&self.0, node => direct::global_transform(node).map(EngineTransform::to_core))
    }

    /// In the world. None if it has been freed, or is outside the tree.
    pub(super) fn transform_in_tree(&self) -> Option<Transform3D> {
        self.is_in_tree().then(|| self.transform())?
    }

    pub(super) fn local_transform(&self) -> Transform3D {
        either!(&self.0, node => node.get_transform().to_core())
    }

    /// None if it has been freed, or is nowhere finite.
    pub fn position(&self) -> Option<Vec3> {
        self.transform().map(|transform| vec3(transform.origin)).filter(|&position| check::is_usable(position))
    }

    /// It may run the game's code.
    pub(super) fn set_transform(&self, transform: Transform3D) {
        either!(&self.0, node => direct::set_global_transform(node, &EngineTransform::from_core(transform)));
    }

    /// Puts a top-level node at a position, facing along a direction, and keeps its scale. It may run the game's code.
    pub fn place(&self, (position, direction): (Vec3, Vec3)) {
        let up = if self.dimension() == Dimension::Three && direction.y.abs() > 0.999 { Vec3::X } else { Vec3::Y };
        let right = direction.cross(up).normalize_or(Vec3::X);
        let scale = self.local_transform().basis.get_scale();
        let [x, y, z] = [right * scale.x, right.cross(direction) * scale.y, -direction * scale.z].map(vector);
        let transform = Transform3D::new(Basis::from_cols(x, y, z), vector(position));
        either!(&self.0, node => node.clone().set_transform(EngineTransform::from_core(transform)));
    }

    /// Keeps physics interpolation from smoothing a teleport.
    pub(super) fn reset_interpolation(&self) {
        if self.is_in_tree() {
            self.node().reset_physics_interpolation();
        }
    }

    /// Moves it: in 3D in its parent's space, and in 2D in the world's. It may run the game's code.
    pub(super) fn shift(&self, offset: Vec3) {
        match &self.0 {
            ByDimension::Three(node) => direct::shift(node, vector(offset)),
            // Setting its position would take its matrix apart and put it together again, a little changed.
            ByDimension::Two(node) => {
                if let Some(old) = direct::global_transform(node) {
                    direct::set_global_transform(node, &old.translated(vector(offset)));
                }
            }
        }
    }

    /// Moves it with no motion shown on the way. It may run the game's code.
    pub fn teleport_by(&self, offset: Vec3) {
        if let Some(transform) = self.transform() {
            self.set_transform(transform.translated(super::vector(offset)));
            self.reset_interpolation();
        }
    }

    /// The transform from a box of half-extent 1 to a box of half-extent `extent` in the node's local space.
    pub fn placement(&self, extent: Vec3) -> Affine3A {
        let to_world = self.converter(false);
        let is_flat = self.dimension() == Dimension::Two;
        let origin = to_world(Vec3::ZERO);
        let [x, y, z] = Vec3::AXES.map(|axis| to_world(axis * extent) - origin);
        // The core's points in a flat world are at any height up to a head's.
        Affine3A::from_cols(x.into(), if is_flat { Vec3::Y * 16.0 } else { y }.into(), z.into(), origin.into())
    }

    /// A function that converts points from local to global space, or back.
    pub fn converter(&self, to_local: bool) -> Box<dyn Fn(Vec3) -> Vec3> {
        either!(&self.0, node => {
            let own = node.get_global_transform();
            let transform = if to_local { own.affine_inverse() } else { own };
            Box::new(move |point| vec3(transform * vector::<Vector>(point)))
        })
    }
}
