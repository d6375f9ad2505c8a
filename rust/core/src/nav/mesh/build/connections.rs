//! Which edges connect, by the rules of Godot's `NavigationServer3D`.

use std::collections::HashMap;

use glam::Vec3;

use super::faces::{Edge, Faces};
use crate::base::Bounds;
use crate::nav::mesh::bvh::Bvh;
use crate::nav::mesh::geometry::nearest_on_segment;
use crate::nav::mesh::source::{MeshSettings, MeshSource};

/// A one-way connection from a stretch of one edge to a stretch of another.
#[derive(Clone, Copy)]
pub struct EdgeConnection {
    pub from: usize,
    pub to: usize,
    /// For each end of the stretch, its point on `from` and its point on `to`.
    pub ends: [[Vec3; 2]; 2],
}

impl EdgeConnection {
    /// A connection along the full length of two edges.
    pub fn whole(edges: &[Edge], from: usize, to: usize) -> Self {
        let (a, b) = (edges[from], edges[to]);
        let opposed = (a.to - a.from).dot(b.to - b.from) <= 0.0;
        let (start, end) = if opposed { (b.to, b.from) } else { (b.from, b.to) };
        Self { from, to, ends: [[a.from, start], [a.to, end]] }
    }
}

/// Records as shared the `candidates` whose ends fall in the same cells, and returns those left
/// free. Only the first two in a place connect; any more are neither shared nor free.
///
/// With `only_facing`, edges whose faces are on the same side of them stay free.
pub fn share_edges(faces: &mut Faces, candidates: &[usize], settings: &MeshSettings, only_facing: bool) -> Vec<usize> {
    let cell =
        Vec3::new(settings.cell_size, settings.cell_height, settings.cell_size) * settings.merge_rasterizer_cell_scale;
    // The engine refuses cells that are not positive; here they would merge everything.
    let cell = Vec3::from(cell.to_array().map(|size| size.max(1e-8)));
    let cell_of = |point: Vec3| (point / cell).floor().as_i64vec3().to_array();
    let mut first_in_place = HashMap::with_capacity(candidates.len());
    let mut free = vec![false; candidates.len()];
    for (index, &edge) in candidates.iter().enumerate() {
        let [a, b] = faces.edges[edge].source_ends().map(cell_of);
        let first = *first_in_place.entry((a.min(b), a.max(b))).or_insert(index);
        let [own, other] = [edge, candidates[first]].map(|edge| faces.edges[edge].to - faces.edges[edge].from);
        if first == index || (only_facing && own.dot(other) > 0.0) {
            free[index] = true;
        } else if std::mem::take(&mut free[first]) {
            faces.shared.push([candidates[first], edge]);
        }
    }
    candidates.iter().zip(free).filter_map(|(&edge, free)| free.then_some(edge)).collect()
}

/// The connections between free edges of different regions that run within the margin.
pub fn across_margins(edges: &[Edge], mut free: Vec<usize>, source: &MeshSource) -> Vec<EdgeConnection> {
    let mut connections = Vec::new();
    let margin = source.settings.edge_connection_margin;
    if !source.settings.use_edge_connections || source.regions.len() < 2 || !margin.is_finite() {
        return connections;
    }
    free.retain(|&edge| source.regions[edges[edge].region].use_edge_connections);
    let bounds = |edge: usize, margin| Bounds::around(&edges[edge].source_ends(), margin);
    let index = Bvh::new(free.iter().map(|&edge| bounds(edge, 0.0)));
    for &from in &free {
        index.touching(&bounds(from, margin * 1.01), &mut |other| {
            let to = free[other as usize];
            let [own, other] = [edges[from], edges[to]];
            let overlaps = source.regions[own.region].layers & source.regions[other.region].layers == 0
                && (own.to - own.from).normalize_or_zero().dot((other.to - other.from).normalize_or_zero()) > 0.99;
            if own.region != other.region
                && !overlaps
                && let Some(ends) = facing_stretch(&edges[from], &edges[to], margin)
            {
                connections.push(EdgeConnection { from, to, ends });
            }
        });
    }
    connections
}

fn facing_stretch(own: &Edge, other: &Edge, margin: f32) -> Option<[[Vec3; 2]; 2]> {
    let ([start, end], others) = (own.source_ends(), other.source_ends());
    let span = end - start;
    let ratios = others.map(|point| span.dot(point - start) / span.length_squared());
    if ratios.iter().all(|&ratio| ratio < 0.0) || ratios.iter().all(|&ratio| ratio > 1.0) {
        return None;
    }
    // The server assumes that the edges run opposite ways: whichever end the other edge overhangs,
    // it cuts its start off at 1 and its end at 0.
    let stretch_end = |index: usize, cut: f32| {
        let near = start + span * ratios[index].clamp(0.0, 1.0);
        let (tested, far) = if (0.0..=1.0).contains(&ratios[index]) {
            (others[index], others[index])
        } else {
            let along = (cut - ratios[0]) / (ratios[1] - ratios[0]);
            (others[0] + (others[1] - others[0]) * along, nearest_on_segment(others[0], others[1], near))
        };
        (near.distance_squared(tested) <= margin * margin).then_some([near, far])
    };
    Some([stretch_end(0, 1.0)?, stretch_end(1, 0.0)?])
}
