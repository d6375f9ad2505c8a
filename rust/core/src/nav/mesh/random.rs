//! Random points that can be walked to.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::geometry::{edges, nearest_on_segment};
use super::{Filter, Location, MeshScratch, NavMesh};

/// Points are drawn from the square round the circle, so a few miss.
const ATTEMPTS: usize = 32;

#[derive(Debug)]
struct Triangle {
    points: [Vec3; 3],
    polygon: u32,
    /// The area of this triangle and all before it.
    running_area: f32,
}

/// Polygons clipped to a square and triangulated, for sampling by area.
#[derive(Debug, Default)]
pub struct TriangleSampler {
    triangles: Vec<Triangle>,
    outline: Vec<Vec3>,
    clipped: Vec<Vec3>,
}

impl TriangleSampler {
    fn area(&self) -> f32 {
        self.triangles.last().map_or(0.0, |last| last.running_area)
    }

    fn add(&mut self, polygon: u32, points: &[Vec3], centre: Vec3, radius: f32) {
        self.outline.clear();
        self.outline.extend(points);
        for axis in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
            self.clipped.clear();
            for (a, b) in edges(&self.outline) {
                let [a_out, b_out] = [a, b].map(|point| axis.dot(point - centre) - radius);
                if (a_out > 0.0) != (b_out > 0.0) {
                    self.clipped.push(a.lerp(b, a_out / (a_out - b_out)));
                }
                if b_out <= 0.0 {
                    self.clipped.push(b);
                }
            }
            std::mem::swap(&mut self.outline, &mut self.clipped);
        }
        for last in 2..self.outline.len() {
            let points @ [a, b, c] = [0, last - 1, last].map(|index| self.outline[index]);
            let running_area = self.area() + 0.5 * (b - a).cross(c - a).length();
            self.triangles.push(Triangle { points, polygon, running_area });
        }
    }

    fn draw(&self, random: &mut dyn FnMut() -> f32) -> Option<Location> {
        let area = random() * self.area();
        let index = self.triangles.partition_point(|triangle| triangle.running_area < area);
        let Triangle { points: [a, b, c], polygon, .. } = *self.triangles.get(index)?;
        let mut weights = Vec2::new(random(), random());
        if weights.element_sum() > 1.0 {
            weights = 1.0 - weights;
        }
        Some(Location { polygon, point: a + (b - a) * weights.x + (c - a) * weights.y })
    }
}

/// A point within `radius` of `from` in XZ, evenly spread over the ground that can be walked to without leaving that
/// radius or taking a link; `from` if there is none.
///
/// `random` returns numbers from 0 to 1.
pub fn random_reachable_point<'a>(
    mesh: &NavMesh,
    scratch: &mut MeshScratch,
    from: Location,
    radius: f32,
    filter: impl Into<Filter<'a>>,
    random: &mut impl FnMut() -> f32,
) -> Location {
    random_reachable_points(mesh, scratch, from, radius, filter.into(), random).next().unwrap_or(from)
}

/// Any number of such points, from one flood fill. The iterator ends if there is no walkable area.
pub fn random_reachable_points<'a>(
    mesh: &NavMesh,
    scratch: &'a mut MeshScratch,
    from: Location,
    radius: f32,
    filter: Filter,
    random: &'a mut dyn FnMut() -> f32,
) -> impl Iterator<Item = Location> + use<'a> {
    let start = mesh.valid_start(from, filter).filter(|_| radius > 0.0);
    scratch.sampler.triangles.clear();
    if let Some(start) = start {
        gather_triangles(mesh, scratch, start, radius, filter);
    }
    let (sampler, centre) = (&scratch.sampler, start.unwrap_or(from).point);
    std::iter::from_fn(move || {
        (0..ATTEMPTS).filter_map(|_| sampler.draw(random)).find(|drawn| (drawn.point - centre).xz().length() <= radius)
    })
}

fn gather_triangles(
    mesh: &NavMesh,
    MeshScratch { flood, sampler, .. }: &mut MeshScratch,
    from: Location,
    radius: f32,
    filter: Filter,
) {
    flood.start(from.polygon, mesh.polygons.len());
    while let Some(index) = flood.pop() {
        let polygon = mesh.polygon(index);
        if !polygon.bridge {
            sampler.add(index, mesh.shape(polygon).points, from.point, radius);
        }
        for portal in mesh.edge_portals(polygon) {
            let nearest = nearest_on_segment(portal.left, portal.right, from.point);
            if nearest.distance(from.point) <= radius && mesh.gates.allows(mesh.polygon(portal.to), filter) {
                flood.push(portal.to);
            }
        }
    }
}
