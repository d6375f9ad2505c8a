//! Random points that can be walked to.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::geometry::{edges, nearest_on_segment};
use super::{Location, NavMesh, Scratch};

/// Points are drawn from the square round the circle, so a few miss.
const ATTEMPTS: usize = 32;

#[derive(Debug)]
struct Triangle {
    points: [Vec3; 3],
    polygon: u32,
    /// The area of this triangle and all before it.
    running_area: f32,
}

/// The parts of some polygons that lie within a square.
#[derive(Debug, Default)]
pub struct Patches {
    triangles: Vec<Triangle>,
    outline: Vec<Vec3>,
    clipped: Vec<Vec3>,
}

impl Patches {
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

impl NavMesh {
    /// A point within `radius` of `from` in plan, evenly spread over the ground that can be walked
    /// to without leaving that radius or taking a link; `from` if there is none.
    ///
    /// `random` returns numbers from 0 to 1.
    pub fn random_reachable_point(
        &self,
        scratch: &mut Scratch,
        from: Location,
        radius: f32,
        layers: u32,
        random: &mut impl FnMut() -> f32,
    ) -> Location {
        self.random_reachable_points(scratch, from, radius, layers, random).next().unwrap_or(from)
    }

    /// Any number of such points, for the price of one flood. They end if there is no room.
    pub fn random_reachable_points<'a>(
        &self,
        scratch: &'a mut Scratch,
        from: Location,
        radius: f32,
        layers: u32,
        random: &'a mut dyn FnMut() -> f32,
    ) -> impl Iterator<Item = Location> + use<'a> {
        let start = self.usable(from, layers).filter(|_| radius > 0.0);
        scratch.patches.triangles.clear();
        start.into_iter().for_each(|from| self.gather_patches(scratch, from, radius, layers));
        let (patches, centre) = (&scratch.patches, start.unwrap_or(from).point);
        std::iter::from_fn(move || {
            (0..ATTEMPTS)
                .filter_map(|_| patches.draw(random))
                .find(|drawn| (drawn.point - centre).xz().length() <= radius)
        })
    }

    fn gather_patches(&self, Scratch { flood, patches, .. }: &mut Scratch, from: Location, radius: f32, layers: u32) {
        flood.start(from.polygon, self.polygons.len());
        while let Some(index) = flood.pop() {
            let polygon = self.polygon(index);
            if !polygon.bridge {
                patches.add(index, self.shape(polygon).points, from.point, radius);
            }
            for door in self.doors(polygon) {
                let nearest = nearest_on_segment(door.left, door.right, from.point);
                if nearest.distance(from.point) <= radius && self.polygon(door.to).layers & layers != 0 {
                    flood.push(door.to);
                }
            }
        }
    }
}
