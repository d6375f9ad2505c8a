//! An immutable, indexed copy of a Godot navigation map.
//!
//! Y is up. Walking is decided in *plan*, the `(x, z)` plane, along the connections between
//! polygons, so storeys never mix. "Left" and "counter-clockwise" in this module mean a positive
//! `perp_dot` in plan.
//!
//! The same queries in the same order give the same answers, and allocate nothing once their [`Scratch`] and output are warm.

mod build;
mod bvh;
mod cells;
mod corridor;
mod fan;
mod geometry;
mod islands;
mod locate;
mod marks;
mod path;
mod random;
mod search;
mod source;
mod walk;

pub use cells::Cell;
pub(crate) use fan::FanMemo;
pub use geometry::nearest_on_segment;
use geometry::{Shape, Surface};
use glam::Vec3;
pub use path::{Corner, PathInfo};
pub use source::{Link, Region, Settings, Source};

/// A baked mesh floats up to half a metre over the floor, so this much height is no other storey.
const STOREY_SLACK: f32 = 0.55;

/// The walkable surface of a map, and the links between its parts.
#[derive(Debug, Default)]
pub struct NavMesh {
    /// Tells this mesh from every other.
    serial: u64,
    fingerprint: u32,
    particulars: u32,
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

/// Working memory for queries. Keep one for each thread; it suits any mesh.
#[derive(Debug, Default)]
pub struct Scratch {
    /// The islands or polygons that a flood has reached.
    flood: marks::Flood,
    search: search::Search,
    fan: fan::Fan,
    corridor: corridor::Corridor,
    patches: random::Patches,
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

/// A way out of a polygon. The ends are named as seen when leaving.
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
    /// The same for the same level in any run.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    /// Whether both were built from the same source.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.fingerprint, self.particulars) == (other.fingerprint, other.particulars)
    }

    /// Whether a place that was saved can be one of this mesh.
    pub(crate) fn has(&self, location: Location) -> bool {
        (location.polygon as usize) < self.polygons.len()
    }

    /// The number of polygons after merging; 0 if the source had nothing to walk on.
    pub fn polygon_count(&self) -> usize {
        self.polygons.len()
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

    /// The portals that lead out of a polygon on foot.
    fn doors(&self, polygon: &Polygon) -> &[Portal] {
        &self.portals[polygon.first_portal as usize..polygon.first_jump as usize]
    }

    fn travel_cost(&self, polygon: &Polygon) -> f32 {
        self.costs[polygon.region as usize].travel
    }
}

crate::save::persist! {
    Location as MeshLocation { polygon, point }
}
