//! Reads a path's curve into the core's stops.

use glam::Vec3;
use godot::classes::Path3D;
use godot::prelude::*;
use wary_core::patrol::Stop;

use super::vec3;

/// The length of the straight pieces that stand for a bend, and the most of them between two stops.
const PIECE: f32 = 1.0;
const MOST_PIECES: f32 = 256.0;

/// A stop, in world space, for each point of the curve. Only its place and bends are filled in.
pub fn stops_of_curve(path: &Gd<Path3D>) -> Vec<Stop> {
    let Some(curve) = path.get_curve() else { return Vec::new() };
    let (transform, count) = (path.get_global_transform(), curve.get_point_count());
    let stop = |index: i32| {
        let next = (index + 1) % count;
        let (start, end) = (curve.get_point_position(index), curve.get_point_position(next));
        let (leaving, arriving) = (curve.get_point_out(index), curve.get_point_in(next));
        let is_bent = (leaving, arriving) != (Vector3::ZERO, Vector3::ZERO) && (next > 0 || curve.is_closed());
        let [a, b, c, d] = [start, start + leaving, end + arriving, end].map(|point| transform * point);
        let length = (a.distance_to(b) + b.distance_to(c) + c.distance_to(d) + a.distance_to(d)) / 2.0;
        let pieces = if is_bent { (length / PIECE).ceil().min(MOST_PIECES) } else { 1.0 };
        let bends = (1..pieces as u32).map(|piece| vec3(a.bezier_interpolate(b, c, d, piece as f32 / pieces)));
        Stop { position: vec3(a), bends: bends.collect(), ..Stop::default() }
    };
    (0..count).map(stop).collect()
}

/// A direction in a path's own space, as a level unit vector in the world.
pub fn world_direction(path: &Gd<Path3D>, local: Vector3) -> Option<Vec3> {
    vec3(path.get_global_basis() * local).with_y(0.0).try_normalize()
}
