//! Asks whether a body's shapes overlap anything at a place.
//!
//! It costs half as much as a sweep, and it finds the edges of trimeshes that both engines' sweeps now and then miss.

use glam::Vec3;
use godot::classes::{
    CollisionObject2D, CollisionObject3D, PhysicsShapeQueryParameters2D, PhysicsShapeQueryParameters3D,
};
use godot::prelude::*;

use super::MotorContext;
use crate::engine::dimension::either;
use crate::engine::{ByDimension, EngineTransform, Spatial, direct, vector};

/// The shapes are read again after this many queries, in case the game has moved or disabled one.
const QUERIES_PER_READ: u8 = 32;

/// A body, and for each of its enabled shapes a query and its place in the body.
type Shapes<Body, Query, Transform> = (Gd<Body>, Vec<(Gd<Query>, Transform)>);

pub(super) struct OverlapTester {
    shapes: ByDimension<
        Shapes<CollisionObject3D, PhysicsShapeQueryParameters3D, Transform3D>,
        Shapes<CollisionObject2D, PhysicsShapeQueryParameters2D, Transform2D>,
    >,
    mask: u32,
    queries_left: u8,
}

impl OverlapTester {
    /// The node must be a physics body.
    pub fn new(node: &Spatial) -> Self {
        let shapes = either!(&node.0, node => ThisDimension((node.clone().cast::<CollisionObject>(), Vec::new())));
        Self { shapes, mask: 0, queries_left: 0 }
    }

    pub fn overlaps(&mut self, basis: Basis, origin: Vec3, context: &mut MotorContext) -> bool {
        let MotorContext { space, hits, .. } = context;
        let mask = either!(&self.shapes, (body, _) => direct::collision_mask::<SpatialNode>(body));
        let Some(mask) = mask else { return false };
        if std::mem::replace(&mut self.mask, mask) != mask || self.queries_left == 0 {
            self.read_shapes();
        }
        self.queries_left -= 1;
        either!(&mut self.shapes, (_, shapes) => {
            let transform = Transform::from_core(Transform3D::new(basis, vector(origin)));
            let ThisDimension(Some(state)) = space.state() else { return false };
            shapes.iter().any(|(query, placement)| direct::intersects_shape::<SpatialNode>(state, query, &(transform * *placement), hits))
        })
    }

    fn read_shapes(&mut self) {
        self.queries_left = QUERIES_PER_READ;
        either!(&mut self.shapes, (body, shapes) => {
            let mut count = 0;
            for &owner in body.get_shape_owners().as_slice() {
                let owner = owner as u32;
                let enabled = if body.is_shape_owner_disabled(owner) { 0 } else { body.shape_owner_get_shape_count(owner) };
                for shape in (0..enabled).filter_map(|index| body.shape_owner_get_shape(owner, index)) {
                    if count == shapes.len() {
                        let mut query = ShapeQuery::new_gd();
                        query.set_exclude(&array![body.get_rid()]);
                        shapes.push((query, Transform::IDENTITY));
                    }
                    let (query, placement) = &mut shapes[count];
                    query.set_shape(&shape);
                    query.set_collision_mask(self.mask);
                    *placement = body.shape_owner_get_transform(owner);
                    count += 1;
                }
            }
            shapes.truncate(count);
        });
    }
}
