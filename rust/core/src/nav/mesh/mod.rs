//! An immutable, indexed copy of a Godot navigation map.
//!
//! Y is up. Walking is computed in the XZ plane, along the connections between polygons, so storeys never mix. "Left"
//! and "counter-clockwise" in this module mean a positive `perp_dot` in that plane.
//!
//! The same queries in the same order give the same answers. They allocate nothing once their [`MeshScratch`] and
//! output have grown to size.

mod build;
mod bvh;
mod cells;
mod corridor;
mod geometry;
mod islands;
mod marks;
mod path;
mod random;
mod search;
mod shared_search;
mod source;
mod walk;

use bvh::Bounds;
pub use cells::{Cell, cells_around};
pub use geometry::nearest_on_segment;
use geometry::{Shape, Surface, in_world};
use glam::{Vec3, Vec3Swizzles};
pub use path::{Corner, PathInfo, find_path, find_short_path, is_connected, portal_point_near};
pub use random::{random_reachable_point, random_reachable_points};
pub(crate) use shared_search::SharedSearchState;
pub use source::{MeshLink, MeshSettings, MeshSource, Region};

/// A baked mesh floats up to half a metre over the floor, so heights this close are on the same storey.
const STOREY_SLACK: f32 = 0.55;

/// The walkable surface of a map, and the links between its parts.
#[derive(Debug, Default)]
pub struct NavMesh {
    /// Unique among the meshes built in this process.
    serial: u64,
    fingerprint: u32,
    details_fingerprint: u32,
    vertices: Vec<Vec3>,
    polygons: Vec<Polygon>,
    portals: Vec<Portal>,
    /// One for each region of the source.
    costs: Vec<Costs>,
    /// One for each direction in which a link can be taken.
    jumps: Vec<Jump>,
    /// Holds every polygon but the bridges.
    index: bvh::Bvh,
    islands: islands::Islands,
    /// Points closer than this are the same. Grows with the coordinates, as rounding does.
    tolerance: f32,
}

/// A point on one [`NavMesh`]. After a rebuild, [`NavMesh::locate`] its `point` again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    /// The mesh's own number for the polygon, unrelated to the order of the source.
    pub polygon: u32,
    /// The point, at the height of the surface.
    pub point: Vec3,
}

/// Working memory for queries on any mesh. Keep one for each thread.
#[derive(Debug, Default)]
pub struct MeshScratch {
    /// The islands or polygons that a flood has reached.
    flood: marks::FloodFill,
    search: search::PortalSearch,
    shared: shared_search::SharedSearch,
    corridor: corridor::Corridor,
    sampler: random::TriangleSampler,
}

/// Convex, flat and counter-clockwise.
#[derive(Clone, Debug)]
struct Polygon {
    vertices: std::ops::Range<u32>,
    /// Portals `first_portal..first_jump` are walked through; `first_jump..end_portal` are links.
    first_portal: u32,
    first_jump: u32,
    end_portal: u32,
    surface: Surface,
    region: u32,
    layers: u32,
    /// Spans the gap between two connected edges, and is no part of the source.
    bridge: bool,
}

/// An exit from a polygon. Left and right are as seen when leaving.
#[derive(Clone, Copy, Debug)]
struct Portal {
    left: Vec3,
    right: Vec3,
    to: u32,
    /// How far the next polygon starts behind this portal, where two regions overlap.
    overlap: f32,
    /// The link that starts here, in which case both ends are its start.
    jump: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Costs {
    layers: u32,
    enter: f32,
    travel: f32,
}

#[derive(Clone, Copy, Debug)]
struct Jump {
    id: u64,
    start: Vec3,
    end: Vec3,
    layers: u32,
    cost: f32,
}

impl NavMesh {
    /// Copies a map, connecting its polygons where Godot's `NavigationServer3D` does.
    /// What is malformed in `source` is left out.
    pub fn build(source: &MeshSource) -> Self {
        build::build(source)
    }

    /// A checksum that is the same for the same level in any run.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    /// Whether both were built from the same source.
    pub fn has_same_source(&self, other: &Self) -> bool {
        (self.fingerprint, self.details_fingerprint) == (other.fingerprint, other.details_fingerprint)
    }

    /// Whether a loaded location names a polygon of this mesh.
    pub(crate) fn has(&self, location: Location) -> bool {
        (location.polygon as usize) < self.polygons.len()
    }

    /// The number of polygons after merging; 0 if the source had nothing to walk on.
    pub fn polygon_count(&self) -> usize {
        self.polygons.len()
    }

    /// The nearest point of the regions on `layers`, at any distance.
    ///
    /// `None` if there is no such region, or `point` is not finite.
    pub fn locate(&self, point: Vec3, layers: u32) -> Option<Location> {
        self.nearest_among(point, |polygon| self.polygon(polygon).layers & layers != 0)
    }

    fn nearest_among(&self, point: Vec3, allowed: impl Fn(u32) -> bool) -> Option<Location> {
        if !in_world(point) {
            return None;
        }
        let mut best = None;
        let mut lowest = f32::INFINITY;
        self.index.nearest(point, |polygon| {
            if allowed(polygon) {
                let nearest = self.shape(self.polygon(polygon)).nearest(point);
                let distance = nearest.distance_squared(point);
                if distance < lowest {
                    lowest = distance;
                    best = Some(Location { polygon, point: nearest });
                }
            }
            lowest
        });
        best
    }

    /// The mesh point nearest to `point` in XZ, if there is one on the same storey within the distance `miss`.
    fn surface_near(&self, point: Vec3, mut miss: f32, layers: u32) -> Option<Location> {
        let mut found = None;
        self.index.touching(&Bounds::around(&[point], STOREY_SLACK), &mut |index| {
            let polygon = self.polygon(index);
            let nearest = self.shape(polygon).nearest_xz(point.xz());
            let distance = (nearest - point).xz().length();
            if distance < miss && polygon.layers & layers != 0 && (nearest.y - point.y).abs() <= STOREY_SLACK {
                miss = distance;
                found = Some(Location { polygon: index, point: nearest });
            }
        });
        found
    }

    /// `from` if a query on `layers` can start there, or else the nearest location where it can.
    fn valid_start(&self, from: Location, layers: u32) -> Option<Location> {
        match self.polygons.get(from.polygon as usize) {
            Some(polygon) if polygon.layers & layers != 0 && in_world(from.point) => Some(from),
            _ => self.locate(from.point, layers),
        }
    }

    fn polygon(&self, index: u32) -> &Polygon {
        &self.polygons[index as usize]
    }

    fn shape(&self, polygon: &Polygon) -> Shape<'_> {
        Shape {
            points: &self.vertices[polygon.vertices.start as usize..polygon.vertices.end as usize],
            surface: polygon.surface,
        }
    }

    /// A polygon's portals other than links.
    fn edge_portals(&self, polygon: &Polygon) -> &[Portal] {
        &self.portals[polygon.first_portal as usize..polygon.first_jump as usize]
    }

    fn travel_cost(&self, polygon: &Polygon) -> f32 {
        self.costs[polygon.region as usize].travel
    }
}

crate::save::persist! {
    Location as MeshLocation { polygon, point }
}
