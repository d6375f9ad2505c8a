//! Reads a target's position, size and sample points from its nodes.

use glam::Vec3;
use godot::prelude::*;
use wary_core::perception::Target;

use super::{Character, Dimension, Spatial, shape};

/// The body of a target, and the markers on it that sight rays aim at.
pub struct TargetBody {
    body: Spatial,
    markers: Vec<Spatial>,
}

impl TargetBody {
    /// None unless the body is a spatial node of this dimension.
    pub fn new(body: Gd<Node>, dimension: Dimension) -> Option<Self> {
        Some(Self { body: Spatial::new(body).filter(|body| body.dimension() == dimension)?, markers: Vec::new() })
    }

    /// Returns false if the node cannot be a marker.
    pub fn add_marker(&mut self, node: Gd<Node>) -> bool {
        let Some(marker) = Spatial::new(node).filter(|marker| marker.dimension() == self.body.dimension()) else {
            return false;
        };
        self.markers.push(marker);
        true
    }

    /// None if the body has been freed, or its position is not finite.
    pub fn position(&self) -> Option<Vec3> {
        self.body.position()
    }

    /// Updates a target's sample points. With `remeasure` it also measures the collision shapes, which costs more.
    pub fn update_target(&self, target: &mut Target, position: Vec3, remeasure: bool) {
        if remeasure {
            let is_side_on = Character::new(self.body.node()).is_some_and(|body| body.may_be_side_on());
            target.shape = shape::measure(&self.body, is_side_on)
                .unwrap_or_else(|| shape::default_shape(self.body.dimension(), is_side_on));
        } else if self.markers.is_empty() {
            return;
        }
        let markers = self.markers.iter().filter(|marker| marker.is_in_tree()).filter_map(Spatial::position);
        target.points.clear();
        target.points.extend(markers.map(|marker| marker - position));
        if target.points.is_empty() {
            target.points.extend(target.shape.sample_points());
        }
    }
}
