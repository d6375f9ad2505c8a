//! Reads a path's curve into the core's stops.

use glam::Vec3;
use wary_core::locomotion::patrol::Stop;

use super::dimension::in_dimension;
use super::{Dimension, Spatial, vec3};

/// The length of the segments that approximate a bend, and the most segments between two stops.
const SEGMENT_LENGTH: f32 = 1.0;
const MAX_SEGMENTS: f32 = 256.0;

/// A stop, in world space, for each point of a path's curve. Only its position and bends are filled in.
pub fn stops_of_curve(path: &Spatial) -> Vec<Stop> {
    // Each point with its handles: the one that arrives, and the one that leaves.
    let found = in_dimension!(path.dimension(), {
        path.node().try_cast::<Path>().ok().and_then(|path| path.get_curve()).map(|curve| {
            let point =
                |index| [curve.get_point_position(index), curve.get_point_in(index), curve.get_point_out(index)];
            let points: Vec<_> = (0..curve.get_point_count()).map(|index| point(index).map(vec3)).collect();
            (points, curve.get("closed").booleanize())
        })
    });
    let (points, is_closed) = found.unwrap_or_default();
    let to_world = path.converter(false);
    let stop = |index: usize| {
        let next = (index + 1) % points.len();
        let [start, _, leaving] = points[index];
        let [end, arriving, _] = points[next];
        let is_bent = (leaving, arriving) != (Vec3::ZERO, Vec3::ZERO) && (next > 0 || is_closed);
        let [a, b, c, d] = [start, start + leaving, end + arriving, end].map(&to_world);
        let length = (a.distance(b) + b.distance(c) + c.distance(d) + a.distance(d)) / 2.0;
        let pieces = if is_bent { (length / SEGMENT_LENGTH).ceil().min(MAX_SEGMENTS) } else { 1.0 };
        let bezier = |t: f32| a.lerp(b, t).lerp(b.lerp(c, t), t).lerp(b.lerp(c, t).lerp(c.lerp(d, t), t), t);
        Stop {
            position: a,
            bends: (1..pieces as u32).map(|piece| bezier(piece as f32 / pieces)).collect(),
            ..Stop::default()
        }
    };
    (0..points.len()).map(stop).collect()
}

/// A direction in a path's own space, as a level unit vector in the world.
pub fn world_direction(path: &Spatial, local: Vec3) -> Option<Vec3> {
    let to_world = path.converter(false);
    (to_world(local.try_normalize()?) - to_world(Vec3::ZERO)).with_y(0.0).try_normalize()
}

/// The level unit vector that a node faces along: its -Z, or in 2D its +X.
pub fn forward_of(node: &Spatial) -> Option<Vec3> {
    world_direction(node, if node.dimension() == Dimension::Two { Vec3::X } else { Vec3::NEG_Z })
}
