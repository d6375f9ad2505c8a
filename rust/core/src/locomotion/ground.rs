//! Says where a body may step when it is off its path.

use glam::Vec3;

use super::context::MoveContext;
use super::ground_snap::GroundSnap;
use super::leaves::OpenLeaves;
use crate::base::geometry::{flat, flat_distance};
use crate::nav::graph::{GraphQuery, StaticColliders};
use crate::nav::mesh::{Location, NavMesh};
use crate::nav::{NavMap, ground_at};

/// A body that stands this near to the mesh, as one posted against a wall does, may step toward it.
const BESIDE_MESH: f32 = 1.0;

/// What a body stands on.
#[expect(clippy::large_enum_variant, reason = "it lives on the stack for one call, and a box would allocate")]
pub(super) enum Surface<'a> {
    /// There is no mesh, so any step will do.
    Open,
    /// With the body's place on it, and its navigation layers.
    Mesh(&'a NavMesh, Location, u32),
    /// Only the colliders can say what lies beside a link.
    Graph(GraphQuery<'a>),
    /// No step is known to be safe.
    Unknown,
}

/// The ground round one body.
pub(super) struct Ground<'a> {
    pub surface: Surface<'a>,
    pub leaves: OpenLeaves,
}

impl<'a> Ground<'a> {
    pub fn around(body: &MoveContext<'a>, snap: &mut GroundSnap, colliders: &'a mut dyn StaticColliders) -> Self {
        let layers = body.profile.navigation_layers;
        let surface = match (body.graph, body.nav.map()) {
            (Some(graph), _) => Surface::Graph(body.graph_query(graph, colliders)),
            (None, NavMap::Absent) => Surface::Open,
            (None, NavMap::Copy(any)) => {
                let mesh = body.mesh().unwrap_or(any);
                let is_beside = |at: &Location| {
                    flat_distance(at.point, body.feet) < BESIDE_MESH && (at.point.y - body.feet.y).abs() < 1.2
                };
                let at = snap.locate(body).or_else(|| ground_at(mesh, body.feet, layers).filter(is_beside));
                at.map_or(Surface::Unknown, |at| Surface::Mesh(mesh, at, layers))
            }
            (None, NavMap::Pending | NavMap::Foreign) => Surface::Unknown,
        };
        Self { surface, leaves: OpenLeaves::around(body) }
    }

    /// As much of a level step as the ground allows. It slides along the edge of a mesh, and rises with it.
    pub fn allow(&mut self, feet: Vec3, step: Vec3) -> Vec3 {
        let step = match &mut self.surface {
            _ if step == Vec3::ZERO => return step,
            Surface::Open => step,
            Surface::Mesh(mesh, at, layers) => {
                let end = mesh.slide(*at, self.leaves.slide(feet + step).with_y(at.point.y), *layers).point;
                // A body beside the mesh is eased onto it.
                let max_length = if flat_distance(feet, at.point) > 0.001 { step.length() } else { f32::MAX };
                flat(end - feet).clamp_length_max(max_length).with_y(end.y - at.point.y)
            }
            Surface::Graph(query) => Some(step).filter(|&step| query.has_room(feet, step)).unwrap_or_default(),
            Surface::Unknown => Vec3::ZERO,
        };
        step * self.leaves.free_share(feet + step)
    }

    /// On how many of its two sides the body lacks `room`, across a direction.
    pub fn walled_sides(&mut self, feet: Vec3, direction: Vec3, room: f32) -> usize {
        let aside = direction.cross(Vec3::Y) * room;
        [aside, -aside].into_iter().filter(|&step| flat_distance(self.allow(feet, step), step) > 0.01).count()
    }

    /// Where a step to a point would end, as far as that is known without casting rays.
    pub fn slide(&self, point: Vec3) -> Vec3 {
        let point = self.leaves.slide(point);
        if let Surface::Mesh(mesh, at, layers) = self.surface { mesh.slide(at, point, layers).point } else { point }
    }

    /// Whether the body could walk straight to a point.
    pub fn can_walk_to(&mut self, feet: Vec3, point: Vec3) -> bool {
        match &mut self.surface {
            Surface::Graph(query) => !self.leaves.block([feet, point]) && query.has_room(feet, flat(point - feet)),
            _ => self.is_clear_to(point),
        }
    }

    /// Whether a mesh has no wall, gap or open door between the body and a point.
    pub fn is_clear_to(&self, point: Vec3) -> bool {
        let Surface::Mesh(mesh, at, layers) = self.surface else { return true };
        mesh.walkable_line(at, point, layers) && !self.leaves.block([at.point, point])
    }
}
