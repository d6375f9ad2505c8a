//! Building a mesh from its source.

mod connections;
mod faces;
mod seams;

use std::sync::atomic::{AtomicU64, Ordering};

use connections::EdgeConnection;
use faces::Faces;
use glam::{Vec3, Vec3Swizzles};

use super::bvh::{Bounds, Bvh};
use super::geometry::Shape;
use super::islands::Islands;
use super::{Costs, Jump, MeshLink, MeshSource, NavMesh, Polygon, Portal};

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
    let mut free = Vec::new();
    for (index, region) in source.regions.iter().enumerate() {
        let edges = faces.add_region(index, region);
        free.extend(connections::share_edges(&mut faces, &edges, &source.settings));
    }
    let free = connections::share_edges(&mut faces, &free, &source.settings);
    faces.merge();

    let mut builder = Builder::new(source);
    let polygon_of_face = builder.add_faces(&faces);
    let shared = faces.shared.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
    let shared = shared.map(|(from, to)| EdgeConnection::whole(&faces.edges, from, to));
    for connection in shared.chain(connections::across_margins(&faces.edges, free, source)) {
        builder.add_connection(&faces, &polygon_of_face, connection);
    }
    builder.join_bridges();
    for link in &source.links {
        builder.add_link(link, source.settings.link_connection_radius);
    }
    builder.finish()
}

struct Builder {
    mesh: NavMesh,
    /// Each with the polygon that it leads out of.
    portals: Vec<(u32, Portal)>,
    sides: seams::BridgeSides,
}

/// NaN and negative costs, which the engine rejects, count as 0.
fn sanitized_cost(cost: f32) -> f32 {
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
        static BUILT: AtomicU64 = AtomicU64::new(0);
        let mesh = NavMesh {
            fingerprint: source.fingerprint(),
            details_fingerprint: source.details_fingerprint(),
            serial: BUILT.fetch_add(1, Ordering::Relaxed),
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
        self.mesh.index = Bvh::new(boxes);
        let extents = self.mesh.vertices.iter().map(|vertex| vertex.xz().abs().max_element());
        self.mesh.tolerance = (4.0 * f32::EPSILON * extents.fold(0.0, f32::max)).clamp(1e-3, 0.02);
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

    fn add_link(&mut self, link: &MeshLink, radius: f32) {
        let attach = |point: Vec3| {
            let nearest = self.mesh.nearest_among(point, |_| true)?;
            (nearest.point.distance_squared(point) < radius * radius).then_some(nearest)
        };
        let (Some(start), Some(end)) = (attach(link.start), attach(link.end)) else {
            return;
        };
        let cost = sanitized_cost(link.enter_cost) + sanitized_cost(link.travel_cost) * start.point.distance(end.point);
        let directions = if link.bidirectional { 2 } else { 1 };
        for (from, to) in [(start, end), (end, start)].into_iter().take(directions) {
            let (start, end) = (from.point, to.point);
            let jump = Some(self.mesh.jumps.len() as u32);
            self.mesh.jumps.push(Jump { id: link.id, start, end, layers: link.layers, cost });
            let portal = Portal { left: start, right: start, to: to.polygon, overlap: 0.0, jump };
            self.portals.push((from.polygon, portal));
        }
    }

    fn finish(self) -> NavMesh {
        let Self { mut mesh, mut portals, .. } = self;
        // Stable, so that the links of a polygon stay after its doors.
        portals.sort_by_key(|&(from, _)| from);
        for group in portals.chunk_by(|a, b| a.0 == b.0) {
            let polygon = &mut mesh.polygons[group[0].0 as usize];
            let edge_count = group.partition_point(|(_, portal)| portal.jump.is_none());
            polygon.first_portal = mesh.portals.len() as u32;
            polygon.first_jump = polygon.first_portal + edge_count as u32;
            polygon.end_portal = polygon.first_portal + group.len() as u32;
            mesh.portals.extend(group.iter().map(|&(_, portal)| portal));
        }
        mesh.islands = Islands::new(&mesh);
        mesh
    }
}
