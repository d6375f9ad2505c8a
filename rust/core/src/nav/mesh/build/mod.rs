//! Building a mesh from its source.

mod connections;
mod faces;
mod seams;

use std::collections::BTreeMap;
use std::sync::Arc;

use connections::EdgeConnection;
use faces::Faces;
use glam::{Vec3, Vec3Swizzles};

use super::bvh::Bvh;
use super::filter::Gates;
use super::geometry::Shape;
use super::islands::Islands;
use super::{Costs, MeshSettings, MeshSource, NavMesh, Parts, Polygon, Portal, next_serial};
use crate::base::{Bounds, fingerprint};

/// The search tries one point on each portal at which the travel cost changes, so such portals are
/// cut into pieces of about this length.
const PIECE_LENGTH: f32 = 2.0;
const MAX_PIECES: f32 = 8.0;
/// Edges face each other if the cosine between the way out of one and into the other is above this.
const FACING: f32 = 0.7;
/// Keeps sums of costs finite.
const MAX_COST: f32 = 1e12;

pub(super) fn build(source: &MeshSource) -> NavMesh {
    let mut faces = Faces::default();
    let mut free_by_layers = BTreeMap::<u32, Vec<usize>>::new();
    for (index, region) in source.regions.iter().enumerate() {
        let edges = faces.add_region(index, region);
        let exact = MeshSettings { merge_rasterizer_cell_scale: 0.0, ..source.settings };
        let settings = if region.is_exact { &exact } else { &source.settings };
        let free = connections::share_edges(&mut faces, &edges, settings, false);
        free_by_layers.entry(region.layers).or_default().extend(free);
    }
    // Meshes for different bodies may overlap, so regions on the same layers have the first claim to each other's edges.
    let mut free = Vec::new();
    for edges in free_by_layers.values() {
        free.extend(connections::share_edges(&mut faces, edges, &source.settings, false));
    }
    if free_by_layers.len() > 1 {
        free.sort_unstable();
        free = connections::share_edges(&mut faces, &free, &source.settings, true);
    }
    faces.merge();

    let mut builder = Builder::new(source);
    let polygon_of_face = builder.add_faces(&faces);
    let shared = faces.shared.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
    let shared = shared.map(|(from, to)| EdgeConnection::whole(&faces.edges, from, to));
    for connection in shared.chain(connections::across_margins(&faces.edges, free, source)) {
        builder.add_connection(&faces, &polygon_of_face, connection);
    }
    builder.join_bridges();
    builder.finish()
}

struct Builder {
    mesh: NavMesh,
    /// Each with the polygon that it leads out of.
    portals: Vec<(u32, Portal)>,
    sides: seams::BridgeSides,
}

/// NaN and negative costs, which the engine rejects, count as 0.
pub(super) fn sanitized_cost(cost: f32) -> f32 {
    if cost > 0.0 { cost.min(MAX_COST) } else { 0.0 }
}

impl Builder {
    fn new(source: &MeshSource) -> Self {
        let costs = source.regions.iter().map(|region| Costs {
            // An empty region must not lower the search's idea of the cheapest ground.
            layers: if region.polygons.is_empty() { 0 } else { region.layers },
            enter: sanitized_cost(region.enter_cost),
            travel: sanitized_cost(region.travel_cost),
        });
        let mesh = NavMesh {
            regions: source.regions.iter().map(|it| (fingerprint(it), Bounds::around(&it.vertices, 0.0))).collect(),
            settings: source.settings,
            serial: next_serial(),
            costs: costs.collect(),
            ..NavMesh::default()
        };
        Self { mesh, portals: Vec::new(), sides: Default::default() }
    }

    /// Adds and indexes the faces, and returns the number of the polygon that each became.
    fn add_faces(&mut self, faces: &Faces) -> Vec<u32> {
        let mut polygon_of_face = vec![0; faces.outlines.len()];
        let mut points = Vec::new();
        for (face, outline) in faces.outlines.iter().enumerate() {
            if let Some(&edge) = outline.first() {
                points.clear();
                points.extend(outline.iter().map(|&edge| faces.edges[edge].from));
                let region = faces.edges[edge].region as u32;
                polygon_of_face[face] = self.add_polygon(&points, region, false);
            }
        }
        let mesh = &self.mesh;
        let boxes = mesh.polygons.iter().map(|polygon| Bounds::around(mesh.shape(polygon).points, 0.0));
        self.mesh.index = Arc::new(Bvh::new(boxes));
        self.mesh.fit_tolerance();
        polygon_of_face
    }

    fn add_polygon(&mut self, points: &[Vec3], region: u32, bridge: bool) -> u32 {
        let mesh = &mut self.mesh;
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(points);
        mesh.polygons.push(Polygon {
            vertices: first..mesh.vertices.len() as u32,
            first_portal: 0,
            first_jump: 0,
            end_portal: 0,
            surface: Shape::new(points).surface,
            region,
            layers: mesh.costs[region as usize].layers,
            bridge,
            gates: Gates::default(),
            parts: Parts::Whole,
        });
        mesh.polygons.len() as u32 - 1
    }

    fn add_connection(&mut self, faces: &Faces, polygon_of_face: &[u32], connection: EdgeConnection) {
        let [near, far] = [connection.from, connection.to].map(|edge| faces.edges[edge]);
        let [from, to] = [near, far].map(|edge| polygon_of_face[edge.face]);
        if from == to {
            return;
        }
        let has_area = |polygon| self.mesh.polygon(polygon).surface.has_area;
        let outward = (near.from - near.to).xz().perp().normalize_or_zero();
        let inward = (far.to - far.from).xz().perp().normalize_or_zero();
        if !has_area(from) {
            // A polygon with no area has no outward direction, so use the other's inward one.
            self.join(from, to, connection.ends, inward);
        } else if !has_area(to) || outward.dot(inward) > FACING {
            self.join(from, to, connection.ends, outward);
        } else {
            self.join_at_a_point(from, to, connection.ends);
        }
    }

    fn add_portal(&mut self, from: u32, to: u32, [left, right]: [Vec3; 2], overlap: f32) {
        let rates = [from, to].map(|polygon| self.mesh.travel_cost(self.mesh.polygon(polygon)));
        let mut pieces = 1;
        if rates[0] != rates[1] {
            pieces = (left.distance(right) / PIECE_LENGTH).clamp(1.0, MAX_PIECES) as u32;
        }
        let cut = |index| match index {
            index if index == pieces => right,
            index => left + (right - left) * (index as f32 / pieces as f32),
        };
        self.portals.extend(
            (0..pieces)
                .map(|piece| (from, Portal { left: cut(piece), right: cut(piece + 1), to, overlap, jump: None })),
        );
    }

    fn finish(self) -> NavMesh {
        let Self { mut mesh, mut portals, .. } = self;
        portals.sort_by_key(|&(from, _)| from);
        for group in portals.chunk_by(|a, b| a.0 == b.0) {
            let polygon = &mut mesh.polygons[group[0].0 as usize];
            polygon.first_portal = mesh.portals.len() as u32;
            polygon.end_portal = polygon.first_portal + group.len() as u32;
            polygon.first_jump = polygon.end_portal;
            mesh.portals.extend(group.iter().map(|&(_, portal)| portal));
        }
        mesh.islands = Islands::new(&mesh);
        mesh
    }
}
