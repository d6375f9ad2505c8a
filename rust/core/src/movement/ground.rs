//! Says where a body may step when it is off its path.

use glam::Vec3;

use super::terrain::ground_at;
use super::{Map, Mobile, Movement, Mover};
use crate::geometry::{flat, flat_distance};
use crate::navmesh::{Location, NavMesh};
use crate::waypoints::{Solids, Ways};

/// A body that stands this near to the mesh, as one posted against a wall does, may step toward it.
const BESIDE_MESH: f32 = 1.0;

/// The ground round one body.
pub(super) enum Ground<'a> {
    /// There is no mesh, so any step will do.
    Open,
    /// With the body's place on it, and its navigation layers.
    Mesh(&'a NavMesh, Location, u32),
    /// Only the colliders can say what lies beside a link.
    Graph(Ways<'a>),
    /// No step is known to be safe.
    Unknown,
}

impl Ground<'_> {
    /// As much of a level step as the ground allows. It slides along the edge of a mesh, and rises with it.
    pub fn allow(&mut self, feet: Vec3, step: Vec3) -> Vec3 {
        match self {
            _ if step == Vec3::ZERO => step,
            Self::Open => step,
            Self::Mesh(mesh, at, layers) => {
                let end = mesh.slide(*at, (feet + step).with_y(at.point.y), *layers).point;
                // A body beside the mesh is eased onto it.
                let most = if flat_distance(feet, at.point) > 0.001 { step.length() } else { f32::MAX };
                flat(end - feet).clamp_length_max(most).with_y(end.y - at.point.y)
            }
            Self::Graph(ways) => Some(step).filter(|&step| ways.has_room(feet, step)).unwrap_or_default(),
            Self::Unknown => Vec3::ZERO,
        }
    }

    /// On how many of its two sides the body lacks `room`, across a direction.
    pub fn walled_sides(&mut self, feet: Vec3, direction: Vec3, room: f32) -> usize {
        let aside = direction.cross(Vec3::Y) * room;
        [aside, -aside].into_iter().filter(|&step| flat_distance(self.allow(feet, step), step) > 0.01).count()
    }

    /// Where a step to a point would end, as far as that is known without casting rays.
    pub fn slide(&self, point: Vec3) -> Vec3 {
        if let Self::Mesh(mesh, at, layers) = self { mesh.slide(*at, point, *layers).point } else { point }
    }

    /// Whether the body could walk straight to a point.
    pub fn can_walk_to(&mut self, feet: Vec3, point: Vec3) -> bool {
        if let Self::Graph(ways) = self { ways.has_room(feet, flat(point - feet)) } else { self.is_clear_to(point) }
    }

    /// Whether a mesh has no wall or gap between the body and a point.
    pub fn is_clear_to(&self, point: Vec3) -> bool {
        if let Self::Mesh(mesh, at, layers) = self { mesh.walkable_line(*at, point, *layers) } else { true }
    }
}

impl Mover {
    pub(super) fn ground<'a>(&mut self, body: &Mobile<'a>, solids: &'a mut dyn Solids) -> Ground<'a> {
        let layers = body.profile.navigation_layers;
        match (body.network, &body.terrain.map) {
            (Some(network), _) => Ground::Graph(body.ways(network, solids)),
            (None, Map::Absent) => Ground::Open,
            (None, Map::Copy(mesh)) => {
                let is_beside = |at: &Location| {
                    flat_distance(at.point, body.feet) < BESIDE_MESH && (at.point.y - body.feet.y).abs() < 1.2
                };
                let at = self.footing.locate(body).or_else(|| ground_at(mesh, body.feet, layers).filter(is_beside));
                at.map_or(Ground::Unknown, |at| Ground::Mesh(mesh, at, layers))
            }
            (None, Map::Pending | Map::Foreign) => Ground::Unknown,
        }
    }

    /// One tick's move at a level velocity that no path has asked for.
    pub(super) fn step_off_path(&mut self, body: &Mobile, velocity: Vec3, solids: &mut dyn Solids) -> Vec3 {
        self.has_strayed = true;
        let offset = self.ground(body, solids).allow(body.feet, velocity * body.delta);
        if body.movement == Movement::Navmesh { offset } else { flat(offset) }
    }
}
