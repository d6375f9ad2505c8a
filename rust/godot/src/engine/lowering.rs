//! Shortens a body's collision shapes while it crouches or lies down.
//!
//! Only the physics engine's copies change. The `CollisionShape3D` nodes and their shared resources keep the full size,
//! so nothing has to be remembered to restore it.

use glam::{Mat3, Vec3};
use godot::prelude::*;
use wary_core::base::BodyShape;

use super::dimension::either;
use super::shape::{Bounded, basis_of, columns};
use super::{EngineTransform, EngineVector, Spatial, vec3, vector};

/// Squeezes a body's shapes toward its soles until it is `height` tall, or with none gives them their full size.
pub fn lower_shapes(body: &Spatial, standing: BodyShape, height: Option<f32>) {
    let factor = height.map(|height| height / standing.height).filter(|factor| (0.0..1.0).contains(factor));
    let (up, scale) = (standing.up(), columns(basis_of(body)).determinant().abs());
    either!(&body.0, node => {
        let Ok(mut body) = node.clone().try_cast::<CollisionObject>() else { return };
        let scale = scale.powf(if Vector::DIMENSION == super::Dimension::Two { 0.5 } else { 1.0 / 3.0 });
        for owner in body.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
            let Some(Ok(collider)) = body.shape_owner_get_owner(owner).map(Gd::try_cast::<CollisionShape>) else { continue };
            let Some(mut shape) = collider.get_shape().filter(|_| body.shape_owner_get_shape_count(owner) == 1) else { continue };
            let mut placement = collider.get_transform();
            if let Some(factor) = factor {
                let own = columns(placement.to_core().basis);
                let own_up = if standing.is_side_on { -own.x_axis } else { own.y_axis };
                let bounds = shape.clone().bounds(placement, Mat3::IDENTITY);
                let half = bounds.map_or(0.0, |[low, high]| (high - low).dot(up).abs() / 2.0);
                let mut lost = 0.0;
                if own_up.normalize_or_zero().dot(up).abs() > 0.9 {
                    shape = shape.duplicate_resource();
                    lost = shorten(shape.clone().upcast(), factor) * own_up.length() / Vector::units();
                }
                // Its bottom comes down in proportion, and its centre by half of what it has lost as well.
                let bottom = (vec3(placement.origin).dot(up) - half - standing.sole / scale).max(0.0);
                let drop: Vec3 = up * (bottom * (1.0 - factor) + lost / 2.0);
                placement.origin -= vector::<Vector>(drop);
            } else if body.shape_owner_get_shape(owner, 0).as_ref() == Some(&shape)
                && body.shape_owner_get_transform(owner) == placement
            {
                continue;
            }
            body.shape_owner_clear_shapes(owner);
            body.shape_owner_set_transform(owner, placement);
            body.shape_owner_add_shape(owner, &shape);
        }
    });
}

/// Scales the height of a capsule, a cylinder or a box, and returns how much it has lost. A capsule stays as wide.
fn shorten(mut shape: Gd<Resource>, factor: f32) -> f32 {
    if let Ok(height) = shape.get("height").try_to::<f32>() {
        let is_capsule = shape.get_class().to_string().starts_with("Capsule");
        let least = if is_capsule { 2.0 * shape.get("radius").try_to().unwrap_or(0.0f32) } else { 0.0 };
        let lowered = (height * factor).max(least);
        shape.set("height", &lowered.to_variant());
        return height - lowered;
    }
    let size = shape.get("size");
    let of_box = size.try_to::<Vector3>().map(|size| (Vector3 { y: size.y * factor, ..size }.to_variant(), size.y));
    let of_rectangle =
        size.try_to::<Vector2>().map(|size| (Vector2 { y: size.y * factor, ..size }.to_variant(), size.y));
    let Ok((size, height)) = of_box.or(of_rectangle) else { return 0.0 };
    shape.set("size", &size);
    height * (1.0 - factor)
}
