//! The floor under a body, as a ray last found it, and whether it has moved or gone since.

use glam::Vec3;
use godot::prelude::*;
use wary_core::nav::graph::SurfaceHit;

use super::MotorContext;
use crate::engine::{Spatial, vec3, vector};

/// The transform of the floor last read in this tick. Neighbours in a crowd usually share one floor.
#[derive(Default)]
pub struct FloorCache(Option<(InstanceId, Option<Transform3D>)>);

impl FloorCache {
    fn transform_of(&mut self, floor: &Spatial) -> Option<Transform3D> {
        match self.0 {
            Some((id, transform)) if id == floor.id() => transform,
            _ => self.0.insert((floor.id(), floor.transform_in_tree())).1,
        }
    }
}

pub(super) enum FloorChange {
    None,
    /// The floor has carried a point on it by this offset.
    Moved(Vec3),
    Gone,
}

pub(super) struct FloorContact {
    pub contact: SurfaceHit,
    /// A collider that was made through the server has no node.
    node: Option<(Spatial, Transform3D)>,
}

impl FloorContact {
    /// The first floor on the way down between two points. `known` saves looking its node up again.
    pub fn find(ends: [Vec3; 2], mask: u32, known: Option<Self>, context: &mut MotorContext) -> Option<Self> {
        let (contact, collider) = context.static_geometry().raycast(ends, mask)?;
        let known = known.and_then(|floor| floor.node).filter(|(node, _)| Some(node.id()) == collider);
        let node = known.or_else(|| {
            let node = Spatial::find(collider?)?;
            Some((node.clone(), node.transform()?))
        });
        Some(Self { contact, node })
    }

    /// How far its plane rises over a level step.
    pub fn rise(&self, step: Vec3, up: Vec3) -> f32 {
        rise_along(self.contact.normal, step, up)
    }

    /// How far a point is above its plane.
    pub fn height_of(&self, point: Vec3, up: Vec3) -> f32 {
        let offset = point - self.contact.point;
        offset.dot(up) - self.rise(offset.reject_from_normalized(up), up)
    }

    /// Whether the floor has moved or gone since the last update.
    pub fn has_changed(&mut self, cache: &mut FloorCache) -> bool {
        !matches!(self.update(cache, Vec3::default), FloorChange::None)
    }

    /// How the floor has changed since the last call. `point` is called only if it has moved.
    pub fn update(&mut self, cache: &mut FloorCache, point: impl FnOnce() -> Vec3) -> FloorChange {
        let Some((node, old)) = &mut self.node else { return FloorChange::None };
        match cache.transform_of(node) {
            Some(new) if new == *old => FloorChange::None,
            Some(new) if old.basis.determinant() != 0.0 => {
                let carry = new * std::mem::replace(old, new).affine_inverse();
                let carried = |point: Vec3| vec3(carry * vector::<Vector3>(point));
                self.contact.point = carried(self.contact.point);
                let point = point();
                FloorChange::Moved(carried(point) - point)
            }
            _ => FloorChange::Gone,
        }
    }
}

/// How far a plane with this normal rises over a level step. One that is too steep to be a floor counts as level.
pub(super) fn rise_along(normal: Vec3, step: Vec3, up: Vec3) -> f32 {
    let upright = normal.dot(up);
    if upright > 0.4 { -normal.dot(step) / upright } else { 0.0 }
}
