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
mod edit;
mod filter;
mod geometry;
mod islands;
mod marks;
mod path;
mod random;
mod search;
mod shared_search;
mod source;
mod survey;
mod walk;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub use cells::{Cell, cells_around};
pub use edit::{Doorway, LinkReach, MeshEdits, MeshLink};
pub use filter::Filter;
use filter::{GateLists, Gates};
pub use geometry::nearest_on_segment;
use geometry::{Shape, Surface, in_world};
use glam::{Affine3A, Vec3, Vec3Swizzles};
pub use path::{Corner, PathInfo, find_path, find_short_path, is_connected, portal_point_near};
pub use random::{random_reachable_point, random_reachable_points};
pub(crate) use shared_search::SharedSearchState;
pub use source::{MeshSettings, MeshSource, Region};
pub use survey::Survey;

use crate::base::Bounds;

/// A baked mesh floats up to half a metre over the floor, so heights this close are on the same storey.
const STOREY_SLACK: f32 = 0.55;

/// The walkable surface of a map, and the links between its parts.
#[derive(Debug, Default)]
pub struct NavMesh {
    /// Unique among the meshes built in this process.
    serial: u64,
    /// For each region of the source, its checksum and its bounds.
    regions: Vec<(u32, Bounds)>,
    settings: MeshSettings,
    vertices: Vec<Vec3>,
    polygons: Vec<Polygon>,
    portals: Vec<Portal>,
    /// One for each region of the source.
    costs: Vec<Costs>,
    /// One for each direction in which a link can be taken.
    jumps: Vec<Jump>,
    has_one_way_link: bool,
    /// The lists that [`Gates`] stand for.
    gates: GateLists,
    /// Holds every polygon of the source. Its pieces are found through it.
    index: Arc<bvh::Bvh>,
    /// The polygons that edits have added, and their own index.
    added: (Vec<u32>, bvh::Bvh),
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
    gates: Gates,
    parts: Parts,
}

/// What an edit has made of a polygon. One that is not whole has no layers and no portals.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Parts {
    Whole,
    /// Into this polygon and the next.
    Split(u32),
    /// By this polygon, which covers it.
    Replaced(u32),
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
    gates: Gates,
    cost: f32,
}

impl NavMesh {
    /// Copies a map, connecting its polygons where Godot's `NavigationServer3D` does.
    /// What is malformed in `source` is left out.
    pub fn build(source: &MeshSource) -> Self {
        build::build(source)
    }

    /// A checksum of its regions, which is the same for the same level in any run.
    pub fn fingerprint(&self) -> u32 {
        self.regions.iter().map(|&(sum, _)| sum).fold(0, u32::wrapping_add)
    }

    /// Whether both were built from the same source.
    pub fn has_same_source(&self, other: &Self) -> bool {
        (self.fingerprint(), self.settings) == (other.fingerprint(), other.settings)
    }

    /// The bounds of its regions that another mesh does not have as they are here.
    pub(crate) fn regions_missing_from(&self, other: &Self) -> impl Iterator<Item = Bounds> {
        let others = other.regions.iter().filter(|_| self.settings == other.settings);
        let others: std::collections::HashSet<u32> = others.map(|&(sum, _)| sum).collect();
        self.regions.iter().filter(move |(sum, _)| !others.contains(sum)).map(|&(_, bounds)| bounds)
    }

    /// A copy that has been moved and turned. It keeps its checksums, since it is the same ground.
    #[must_use]
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        let (portals, islands) = (self.portals.clone(), self.islands.clone());
        let mut mesh =
            Self { portals, islands, index: Arc::new(self.index.transformed(transform)), ..self.without_portals() };
        let ends = mesh.portals.iter_mut().flat_map(|portal| [&mut portal.left, &mut portal.right]);
        let jumps = mesh.jumps.iter_mut().flat_map(|jump| [&mut jump.start, &mut jump.end]);
        for point in mesh.vertices.iter_mut().chain(ends).chain(jumps) {
            *point = transform.transform_point3(*point);
        }
        for index in 0..mesh.polygons.len() {
            mesh.polygons[index].surface = Shape::new(mesh.shape(&mesh.polygons[index]).points).surface;
        }
        for (_, bounds) in &mut mesh.regions {
            *bounds = bounds.transformed(transform);
        }
        mesh.added.1 = self.added.1.transformed(transform);
        mesh.fit_tolerance();
        mesh
    }

    /// A new mesh with the same polygons.
    fn without_portals(&self) -> Self {
        Self {
            serial: next_serial(),
            regions: self.regions.clone(),
            vertices: self.vertices.clone(),
            polygons: self.polygons.clone(),
            portals: Vec::new(),
            costs: self.costs.clone(),
            jumps: self.jumps.clone(),
            gates: self.gates.clone(),
            index: self.index.clone(),
            added: self.added.clone(),
            islands: islands::Islands::default(),
            ..*self
        }
    }

    fn fit_tolerance(&mut self) {
        let extents = self.vertices.iter().map(|vertex| vertex.xz().abs().max_element());
        self.tolerance = (4.0 * f32::EPSILON * extents.fold(0.0, f32::max)).clamp(1e-3, 0.02);
    }

    /// Whether a loaded location names a polygon of this mesh.
    pub(crate) fn has(&self, location: Location) -> bool {
        (location.polygon as usize) < self.polygons.len()
    }

    /// The number of polygons after merging; 0 if the source had nothing to walk on.
    pub fn polygon_count(&self) -> usize {
        self.polygons.len()
    }

    /// The corners of triangles that cover it, three for each.
    pub fn triangles(&self) -> Vec<Vec3> {
        let outlines = self.polygons.iter().map(|polygon| self.shape(polygon).points);
        outlines.flat_map(|points| points[1..].windows(2).flat_map(|pair| [points[0], pair[0], pair[1]])).collect()
    }

    /// The same number for any two locations that are joined without links.
    pub fn island_of(&self, location: Location) -> u32 {
        self.islands.of(location.polygon)
    }

    /// The ends of the edges between the polygons on these layers that can be walked to from a location, nearest first.
    pub fn portals_around(&self, start: Location, layers: u32) -> Vec<[Vec3; 2]> {
        let (mut portals, mut queue) = (Vec::new(), vec![start.polygon]);
        let mut turns = vec![usize::MAX; self.polygons.len()];
        turns[start.polygon as usize] = 0;
        for turn in 0.. {
            let Some(&polygon) = queue.get(turn) else { break };
            for portal in self.edge_portals(self.polygon(polygon)) {
                let other = &mut turns[portal.to as usize];
                if *other > turn && self.polygon(portal.to).layers & layers != 0 {
                    portals.push([portal.left, portal.right]);
                    if *other == usize::MAX {
                        *other = queue.len();
                        queue.push(portal.to);
                    }
                }
            }
        }
        portals
    }

    /// The nearest point that a filter allows, at any distance.
    ///
    /// `None` if there is none, or `point` is not finite.
    pub fn locate<'a>(&self, point: Vec3, filter: impl Into<Filter<'a>>) -> Option<Location> {
        let filter = filter.into();
        self.nearest_among(point, |polygon| self.gates.allows(self.polygon(polygon), filter))
    }

    fn nearest_among(&self, point: Vec3, allowed: impl Fn(u32) -> bool) -> Option<Location> {
        if !in_world(point) {
            return None;
        }
        let mut best = None;
        let mut lowest = f32::INFINITY;
        self.index.nearest(point, |indexed| {
            self.visit_pieces(indexed, &mut |polygon| {
                if allowed(polygon) {
                    let nearest = self.shape(self.polygon(polygon)).nearest(point);
                    let distance = nearest.distance_squared(point);
                    if distance < lowest {
                        lowest = distance;
                        best = Some(Location { polygon, point: nearest });
                    }
                }
            });
            lowest
        });
        best
    }

    /// The mesh point nearest to `point` in XZ, if there is one on the same storey within the distance `miss`.
    pub fn surface_near(&self, point: Vec3, mut miss: f32, layers: u32) -> Option<Location> {
        let mut found = None;
        self.visit_near(&Bounds::around(&[point], STOREY_SLACK.max(miss)), &mut |index| {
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

    /// Visits every polygon that may touch a box, and perhaps more than once.
    fn visit_near(&self, bounds: &Bounds, visit: &mut impl FnMut(u32)) {
        self.index.touching(bounds, &mut |indexed| self.visit_pieces(indexed, visit));
        let (added, index) = &self.added;
        index.touching(bounds, &mut |place| self.visit_pieces(added[place as usize], visit));
    }

    /// Visits what is left of a polygon after all edits.
    #[inline]
    fn visit_pieces(&self, index: u32, visit: &mut impl FnMut(u32)) {
        let polygon = self.polygon(index);
        match polygon.parts {
            Parts::Whole if polygon.layers == 0 => {}
            Parts::Whole => visit(index),
            Parts::Replaced(other) => self.visit_pieces(other, visit),
            Parts::Split(first) => {
                self.visit_pieces(first, visit);
                self.visit_pieces(first + 1, visit);
            }
        }
    }

    /// `from` if a query can start there, or else the nearest location where it can.
    fn valid_start<'a>(&self, from: Location, filter: impl Into<Filter<'a>>) -> Option<Location> {
        let filter = filter.into();
        match self.polygons.get(from.polygon as usize) {
            Some(polygon) if self.gates.allows(polygon, filter) && in_world(from.point) => Some(from),
            _ => self.locate(from.point, filter),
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

    fn all_portals(&self, polygon: &Polygon) -> &[Portal] {
        &self.portals[polygon.first_portal as usize..polygon.end_portal as usize]
    }

    fn travel_cost(&self, polygon: &Polygon) -> f32 {
        self.costs[polygon.region as usize].travel
    }
}

fn next_serial() -> u64 {
    static BUILT: AtomicU64 = AtomicU64::new(0);
    BUILT.fetch_add(1, Ordering::Relaxed)
}

crate::save::persist! {
    Location as MeshLocation { polygon, point }
}
