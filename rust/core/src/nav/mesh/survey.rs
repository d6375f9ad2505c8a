//! Recovers a mesh that cannot be read, by asking for its nearest point to each point of a grid.
//!
//! The grid is followed outward over the surface, so ramps and storeys are found. Its points move to the nearest point
//! of the mesh, which fits the grid to the rim and to passages that are narrower than a cell.

use std::collections::{HashMap, VecDeque};

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};

use super::Region;
use super::geometry::side;
use crate::base::Bounds;
use crate::base::geometry::flat_distance;

/// The size of a cell. A default bake leaves no gap that is less than twice as wide.
const CELL: f32 = 0.5;
/// A small region, such as a tile, has at least this many cells along each side.
const MIN_CELLS: f32 = 8.0;
/// Parts of the mesh that are not joined are looked for this many cells apart, and this many metres above each other.
const SEED_SPACING: i32 = 4;
const SEED_HEIGHT: f32 = 1.5;
/// Points over each other that are further apart than this are on different storeys.
const STOREY: f32 = 0.9;
/// A triangle whose middle, or the middle of whose edge, is off the mesh by these shares of a cell spans a gap.
const MAX_MISS: [f32; 2] = [0.1, 0.3];

/// A survey of one region, which can be spread over many ticks.
#[derive(Debug)]
pub struct Survey {
    cell: f32,
    /// The lowest seed, the number of seeds along each axis, and how many have been tried.
    origin: Vec3,
    seeds: IVec3,
    seeds_tried: u64,
    /// The cells to visit, each with the height at which it was reached.
    queue: VecDeque<(IVec2, f32)>,
    visited: HashMap<IVec2, Vec<f32>>,
    /// For each point of the grid, its vertex on each storey.
    corners: HashMap<IVec2, Vec<u32>>,
    region: Region,
}

impl Survey {
    /// For a mesh that has these bounds.
    pub fn new(bounds: Bounds) -> Self {
        let [origin, end] = bounds.corners();
        let cell = CELL.min((end - origin).xz().max_element() / MIN_CELLS).max(0.01);
        let seeds = ((end - origin) / Self::seed_step(cell)).ceil().as_ivec3().saturating_add(IVec3::ONE);
        let (queue, visited, corners) = Default::default();
        Self { cell, origin, seeds, seeds_tried: 0, queue, visited, corners, region: Region::default() }
    }

    /// Does a little of the work. `nearest` gives the mesh's nearest point to any other. Returns whether there is more.
    pub fn advance(&mut self, nearest: &mut dyn FnMut(Vec3) -> Vec3) -> bool {
        if let Some((cell, height)) = self.queue.pop_front() {
            self.visit(cell, height, nearest);
            return true;
        }
        let (size, number) = (self.seeds.as_u64vec3(), self.seeds_tried);
        if number / size.x / size.z >= size.y {
            return false;
        }
        let seed =
            Vec3::new((number % size.x) as f32, (number / size.x / size.z) as f32, (number / size.x % size.z) as f32);
        let step = Self::seed_step(self.cell);
        let seed = self.origin + seed * step;
        let found = nearest(seed);
        // The seeds that follow along this row have no mesh near them either, as far as the nearest is away.
        self.seeds_tried += ((found.distance(seed) / step.x) as u64).clamp(1, size.x - number % size.x);
        self.enqueue((found.xz() / self.cell).floor().as_ivec2(), found.y);
        true
    }

    /// The triangles that have been found.
    pub fn finish(self) -> Region {
        self.region
    }

    fn seed_step(cell: f32) -> Vec3 {
        Vec3::splat(cell * SEED_SPACING as f32).with_y(SEED_HEIGHT)
    }

    fn enqueue(&mut self, cell: IVec2, height: f32) {
        let heights = self.visited.entry(cell).or_default();
        if heights.iter().all(|other| (other - height).abs() > STOREY) {
            heights.push(height);
            self.queue.push_back((cell, height));
        }
    }

    fn visit(&mut self, cell: IVec2, height: f32, nearest: &mut dyn FnMut(Vec3) -> Vec3) {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|offset| cell + offset);
        let found = corners.map(|corner| self.vertex(corner, height, nearest));
        let mut has_ground = false;
        for triangle in [[0, 1, 2], [0, 2, 3]] {
            let [Some(a), Some(b), Some(c)] = triangle.map(|corner| found[corner]) else { continue };
            let points = [a, b, c].map(|vertex| self.region.vertices[vertex as usize]);
            let is_inner = (0..3).all(|it| points[it].xz().distance(self.place(corners[triangle[it]])) < 1e-3);
            if side(points[0], points[1], points[2]) > 1e-3 * self.cell * self.cell
                && (is_inner || self.is_on_mesh(points, nearest))
            {
                self.region.polygons.push(vec![a, b, c]);
                has_ground = true;
            }
        }
        for (index, way) in [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X].into_iter().enumerate() {
            if let (Some(a), Some(b), true) = (found[index], found[(index + 1) % 4], has_ground) {
                let [a, b] = [a, b].map(|vertex| self.region.vertices[vertex as usize].y);
                self.enqueue(cell + way, a.midpoint(b));
            }
        }
    }

    fn place(&self, corner: IVec2) -> Vec2 {
        corner.as_vec2() * self.cell
    }

    /// The point of the mesh for a point of the grid, if there is one near it on this storey.
    fn vertex(&mut self, corner: IVec2, height: f32, nearest: &mut dyn FnMut(Vec3) -> Vec3) -> Option<u32> {
        let is_level = |point: Vec3| (point.y - height).abs() <= STOREY;
        let mut known = self.corners.get(&corner).into_iter().flatten();
        if let Some(&vertex) = known.find(|&&vertex| is_level(self.region.vertices[vertex as usize])) {
            return Some(vertex);
        }
        let place = self.place(corner);
        let point = over(Vec3::new(place.x, height, place.y), nearest);
        if !is_level(point) || point.xz().distance(place) > 1.5 * self.cell {
            return None;
        }
        let vertex = self.region.vertices.len() as u32;
        self.region.vertices.push(point);
        self.corners.entry(corner).or_default().push(vertex);
        Some(vertex)
    }

    fn is_on_mesh(&self, [a, b, c]: [Vec3; 3], nearest: &mut dyn FnMut(Vec3) -> Vec3) -> bool {
        let edges = [a.midpoint(b), b.midpoint(c), c.midpoint(a)].map(|point| (point, MAX_MISS[1]));
        let mut tests = [((a + b + c) / 3.0, MAX_MISS[0])].into_iter().chain(edges);
        tests.all(|(point, miss)| flat_distance(over(point, nearest), point) <= miss * self.cell)
    }
}

/// The point of the mesh that is most nearly over or under another. On a slope, the nearest is to one side.
fn over(point: Vec3, nearest: &mut dyn FnMut(Vec3) -> Vec3) -> Vec3 {
    let mut found = nearest(point);
    let mut height = point.y;
    for _ in 0..4 {
        if flat_distance(found, point) < 1e-3 || (found.y - height).abs() < 1e-3 {
            break;
        }
        height = found.y;
        found = nearest(point.with_y(height));
    }
    found
}
