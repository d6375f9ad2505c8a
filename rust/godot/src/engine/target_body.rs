//! Reads a target's position, size and sample points from its nodes.

use glam::Vec3;
use godot::prelude::*;
use wary_core::perception::{RoundedBox, Target, sample_points};

use super::pivot::Pivot;
use super::{Character, Dimension, Spatial, shape, target_shapes, vec3};
use crate::support::check;

/// The body of a target, and the markers on it that sight rays aim at.
pub struct TargetBody {
    body: Spatial,
    markers: Vec<Spatial>,
    /// Its collision shapes, in its own space.
    shapes: Vec<RoundedBox>,
    pivot: Pivot,
    /// As the target's shapes were last placed.
    basis: Option<Basis>,
}

impl TargetBody {
    /// None unless the body is a spatial node of this dimension.
    pub fn new(body: Gd<Node>, dimension: Dimension) -> Option<Self> {
        let body = Spatial::new(body).filter(|body| body.dimension() == dimension)?;
        Some(Self { body, markers: Vec::new(), shapes: Vec::new(), pivot: Pivot::default(), basis: None })
    }

    /// Returns false if the node cannot be a marker.
    pub fn add_marker(&mut self, node: Gd<Node>) -> bool {
        let Some(marker) = Spatial::new(node).filter(|marker| marker.dimension() == self.body.dimension()) else {
            return false;
        };
        self.markers.push(marker);
        true
    }

    /// The body's origin. None if it has been freed, or is not finite.
    pub fn position(&self) -> Option<Vec3> {
        self.body.position()
    }

    /// Updates a target's shapes and sample points, and returns its position. With `remeasure` it also reads the
    /// collision shapes again, which costs more.
    pub fn update_target(&mut self, target: &mut Target, remeasure: bool) -> Option<Vec3> {
        let transform = self.body.transform().filter(|it| check::is_usable(vec3(it.origin)) && it.basis.is_finite())?;
        if remeasure {
            let is_side_on = Character::new(self.body.node()).is_some_and(|body| body.may_be_side_on());
            (target.shape, self.pivot, _) = shape::measure_with_pivot(&self.body, is_side_on);
            target_shapes::read(&self.body, &mut self.shapes);
        }
        let position = self.pivot.position(&transform);
        target.pivot = position - vec3(transform.origin);

        let has_turned = self.basis.replace(transform.basis) != Some(transform.basis);
        if remeasure || has_turned {
            let basis = shape::columns(transform.basis);
            target.shapes.clear();
            target.shapes.extend(self.shapes.iter().map(|shape| shape.placed(basis, -target.pivot)));
        } else if self.markers.is_empty() {
            return Some(position);
        }
        let markers = self.markers.iter().filter(|marker| marker.is_in_tree()).filter_map(Spatial::position);
        target.points.clear();
        target.points.extend(markers.map(|marker| marker - position));
        if target.points.is_empty() {
            target.points.extend(sample_points(&target.shapes, &target.shape));
        }
        Some(position)
    }
}
