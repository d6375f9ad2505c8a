//! Maths on the ground plane.

use glam::Vec3;

pub fn flat(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.z)
}

pub fn flat_distance(a: Vec3, b: Vec3) -> f32 {
    flat(b - a).length()
}

/// Whether `point` is on the storey of something that stands at `ground`, up to head height.
pub fn is_level_with(ground: Vec3, point: Vec3) -> bool {
    (-1.2..=2.0).contains(&(point.y - ground.y))
}

/// The distance to a point, leaving height out on one storey, where origins are at any height.
pub fn ground_distance(ground: Vec3, point: Vec3) -> f32 {
    if is_level_with(ground, point) { flat_distance(ground, point) } else { ground.distance(point) }
}

/// The level direction from one point to another; none if one is over the other.
pub fn bearing(from: Vec3, to: Vec3) -> Option<Vec3> {
    let offset = flat(to - from);
    let length = offset.length();
    (length > 0.01 && length.is_finite()).then(|| offset / length)
}

/// A level vector turned to its left.
pub fn turned(vector: Vec3, radians: f32) -> Vec3 {
    let (sin, cos) = radians.sin_cos();
    Vec3::new(vector.x * cos + vector.z * sin, 0.0, vector.z * cos - vector.x * sin)
}

/// `heading` turned toward `wanted` by at most `radians`.
pub fn turned_toward(heading: Vec3, wanted: Vec3, radians: f32) -> Vec3 {
    // Walking straight is the common case, and needs no trigonometry.
    if heading.distance_squared(wanted) <= radians * radians * 0.25 || heading.angle_between(wanted) <= radians {
        return wanted;
    }
    turned(heading, radians.copysign(heading.cross(wanted).y)).normalize()
}

pub fn nearest_on_segment(a: Vec3, b: Vec3, point: Vec3) -> Vec3 {
    let length_squared = a.distance_squared(b);
    if length_squared < 1e-8 {
        return a;
    }
    a.lerp(b, ((point - a).dot(b - a) / length_squared).clamp(0.0, 1.0))
}
