//! The polygons of the source, cleaned, and then merged into fewer and larger ones.

use glam::Vec3;

use crate::nav::mesh::geometry::{Shape, area_normal, in_world};
use crate::nav::mesh::source::Region;

/// More vertices make fewer polygons to search, but a slower test for being inside one.
const MAX_VERTICES: usize = 12;

/// One side of a face, running counter-clockwise round it.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: Vec3,
    pub to: Vec3,
    pub face: usize,
    pub region: usize,
    /// Whether the source has it the other way round.
    reversed: bool,
}

impl Edge {
    /// The ends in the order of the source, on which the server's margin test depends.
    pub fn source_ends(&self) -> [Vec3; 2] {
        if self.reversed { [self.to, self.from] } else { [self.from, self.to] }
    }
}

#[derive(Default)]
pub struct Faces {
    pub edges: Vec<Edge>,
    /// The edges of each face, in order. Empty once it is merged into another.
    pub outlines: Vec<Vec<usize>>,
    /// Pairs of edges that are one and the same, with a face on each side.
    pub shared: Vec<[usize; 2]>,
}

impl Faces {
    /// Adds the polygons of a region, and returns their edges in the order of the source.
    pub fn add_region(&mut self, index: usize, region: &Region) -> Vec<usize> {
        let mut source_edges = Vec::new();
        let mut points = Vec::new();
        for polygon in &region.polygons {
            points.clear();
            let vertices = polygon.iter().filter_map(|&vertex| region.vertices.get(vertex as usize));
            points.extend(vertices.copied().filter(|&point| in_world(point)));
            if points.len() < polygon.len().max(3) {
                continue;
            }
            if points.len() <= MAX_VERTICES && is_one_face(&points) {
                let first = self.add_face(index, &points);
                source_edges.extend(first..first + points.len());
            } else {
                self.add_fan(index, &points, &mut source_edges);
            }
        }
        source_edges
    }

    /// Returns the number of the edge from the first point; those from the others follow it.
    fn add_face(&mut self, region: usize, points: &[Vec3]) -> usize {
        let (first, face) = (self.edges.len(), self.outlines.len());
        let reversed = area_normal(points).y > 0.0;
        for (index, &a) in points.iter().enumerate() {
            let b = points[(index + 1) % points.len()];
            let (from, to) = if reversed { (b, a) } else { (a, b) };
            self.edges.push(Edge { from, to, face, region, reversed });
        }
        let edges = first..self.edges.len();
        self.outlines.push(if reversed { edges.rev().collect() } else { edges.collect() });
        first
    }

    /// The server takes the surface of any polygon to be the fan from its first vertex.
    fn add_fan(&mut self, region: usize, points: &[Vec3], source_edges: &mut Vec<usize>) {
        for last in 2..points.len() {
            let first = self.add_face(region, &[points[0], points[last - 1], points[last]]);
            if last == 2 {
                source_edges.push(first);
            } else {
                self.shared.push([first - 1, first]);
            }
            source_edges.push(first + 1);
        }
        source_edges.push(self.edges.len() - 1);
    }

    /// Removes shared edges, the longest first, while the faces stay flat and convex.
    pub fn merge(&mut self) {
        let mut shared = std::mem::take(&mut self.shared);
        let length = |pair: &[usize; 2]| self.edges[pair[0]].from.distance_squared(self.edges[pair[0]].to);
        shared.sort_by_cached_key(|pair| std::cmp::Reverse(length(pair).to_bits()));
        let (mut outline, mut points) = (Vec::new(), Vec::new());
        shared.retain(|&pair| {
            let [a, b] = pair.map(|edge| self.edges[edge]);
            if a.face == b.face || a.region != b.region || (a.from, a.to) != (b.to, b.from) {
                return true;
            }
            outline.clear();
            for (edge, face) in [(pair[0], a.face), (pair[1], b.face)] {
                let parts = self.outlines[face].rsplit(|&other| other == edge);
                outline.extend(parts.flatten());
            }
            points.clear();
            points.extend(outline.iter().map(|&edge: &usize| self.edges[edge].from));
            if points.len() > MAX_VERTICES || !Shape::new(&points).is_flat_and_convex() {
                return true;
            }
            for &edge in &outline {
                self.edges[edge].face = a.face;
            }
            self.outlines[a.face].clone_from(&outline);
            self.outlines[b.face].clear();
            false
        });
        self.shared = shared;
    }
}

fn is_one_face(points: &[Vec3]) -> bool {
    points.len() == 3 || Shape::new(points).is_flat_and_convex() || {
        let reversed: Vec<_> = points.iter().rev().copied().collect();
        Shape::new(&reversed).is_flat_and_convex()
    }
}
