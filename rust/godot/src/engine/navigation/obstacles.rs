//! Follows the navigation obstacles of a world's maps.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use godot::classes::{Geometry2D, NavigationServer3D};
use godot::prelude::*;
use wary_core::nav::Prism;

use super::placement::edges_of;
use crate::engine::dimension::in_dimension;
use crate::engine::{Dimension, EngineVector, vec3};
use crate::support::check;

/// Obstacles are read once in this many ticks.
const POLL_EVERY: u32 = 4;
/// An obstacle blocks a floor that is less than a body's height under it, or whose mesh floats just over its top.
const HEADROOM: f32 = 1.8;
const MESH_HEIGHT: f32 = 0.5;

/// An obstacle in world space. It may have a radius, an outline, or both.
#[derive(PartialEq)]
struct Obstacle {
    position: Vec3,
    radius: f32,
    outline: Vec<Vec3>,
    height: f32,
}

/// The obstacles of one world.
#[derive(Default)]
pub(super) struct ObstacleWatcher {
    obstacles: Vec<Obstacle>,
    /// The ticks until the next poll.
    wait: u32,
}

impl ObstacleWatcher {
    /// Returns the shapes of all the obstacles if any has changed.
    pub fn poll(&mut self, dimension: Dimension, maps: &[Rid]) -> Option<Arc<[Prism]>> {
        if self.wait > 0 {
            self.wait -= 1;
            return None;
        }
        self.wait = POLL_EVERY - 1;
        let mut obstacles = Vec::new();
        for &map in maps {
            let listed = in_dimension!(dimension, NavigationServer::singleton().map_get_obstacles(map));
            obstacles.extend(listed.iter_shared().filter_map(|obstacle| Obstacle::read(dimension, obstacle)));
        }
        (obstacles != self.obstacles).then(|| {
            self.obstacles = obstacles;
            self.prisms()
        })
    }

    /// Moves the obstacles with the level, and returns their shapes if there are any.
    pub fn shift(&mut self, motion: &Affine3A, is_jump: bool) -> Option<Arc<[Prism]>> {
        // The server has them in their old places for a tick or two more.
        if is_jump {
            self.wait = POLL_EVERY;
        }
        for obstacle in &mut self.obstacles {
            for point in obstacle.outline.iter_mut().chain([&mut obstacle.position]) {
                *point = motion.transform_point3(*point);
            }
        }
        (!self.obstacles.is_empty()).then(|| self.prisms())
    }

    fn prisms(&self) -> Arc<[Prism]> {
        self.obstacles.iter().flat_map(Obstacle::prisms).collect()
    }
}

impl Obstacle {
    /// None if nothing is meant to avoid it.
    fn read(dimension: Dimension, rid: Rid) -> Option<Self> {
        let mut obstacle = in_dimension!(dimension, {
            let server = NavigationServer::singleton();
            if !server.obstacle_get_avoidance_enabled(rid) || server.obstacle_get_avoidance_layers(rid) == 0 {
                return None;
            }
            let position = vec3(server.obstacle_get_position(rid));
            let vertices = server.obstacle_get_vertices(rid);
            let outline = vertices.as_slice().iter().map(|&vertex| position + vec3(vertex)).collect();
            Self { position, radius: server.obstacle_get_radius(rid) / Vector::units(), outline, height: 0.0 }
        });
        if dimension == Dimension::Three {
            obstacle.height = NavigationServer3D::singleton().obstacle_get_height(rid);
        }
        let size = Vec3::new(obstacle.radius, obstacle.height, 0.0);
        let is_usable = obstacle.outline.iter().chain([&obstacle.position, &size]).all(|&it| check::is_usable(it));
        is_usable.then_some(obstacle)
    }

    fn prisms(&self) -> Vec<Prism> {
        let heights = [self.position.y - HEADROOM, self.position.y + self.height + MESH_HEIGHT];
        let outline: Vec<_> = self.outline.iter().map(|point| point.xz()).collect();
        let disc = (self.radius > 0.0).then(|| Prism::new(vec![self.position.xz()], self.radius, heights));
        convex_parts(outline).into_iter().map(|points| Prism::new(points, 0.0, heights)).chain(disc).collect()
    }
}

/// A counter-clockwise outline is solid. Any other keeps agents in, so only its edges block.
fn convex_parts(outline: Vec<Vec2>) -> Vec<Vec<Vec2>> {
    if outline.len() < 2 {
        return Vec::new();
    }
    let area: f32 = edges_of(&outline).map(|[a, b]| (a - outline[0]).perp_dot(b - outline[0])).sum();
    if area > 0.0 {
        if edges_of(&outline).all(|[a, b]| outline.iter().all(|&point| (b - a).perp_dot(point - a) > -1e-4)) {
            return vec![outline];
        }
        let points: PackedVector2Array =
            outline.iter().map(|&point| point - outline[0]).map(|point| Vector2::new(point.x, point.y)).collect();
        let indices = Geometry2D::singleton().triangulate_polygon(&points);
        if !indices.is_empty() {
            let corners = |triangle: &[i32]| triangle.iter().map(|&index| outline[index as usize]).collect();
            return indices.as_slice().chunks(3).map(corners).collect();
        }
    }
    edges_of(&outline).map(Vec::from).collect()
}
