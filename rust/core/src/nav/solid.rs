//! Measures a solid that has blocked a path, by testing the cells of a grid from where it was met.
//!
//! Its collider's shapes would not do: they may be concave, or be the whole level's.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::graph::{BodySize, Hull};
use super::mesh::NavMesh;
use super::{BodyClass, EnginePaths, Prism, Traveller, ground_at};
use crate::base::geometry::{flat, turned};
use crate::base::{BodyShape, ObjectId, Shift};

const CELL: f32 = 0.2;
/// How far in front of a solid the first cell's centre is.
const IN_FRONT: f32 = 0.03;
/// The most cells that are tested at once. The rest of a larger solid is measured when it is met.
const MAX_TESTS: usize = 3000;
/// With no mesh to bound it, a solid is followed this far.
const RANGE_ON_GRAPH: f32 = 6.0;
/// A solid that is further than this from a mesh is taken to be baked into it.
const ON_MESH: f32 = 0.1;
/// How far beyond the body, and at what angles to its course, a solid is looked for.
const FEELER: f32 = 0.35;
const ANGLES: [f32; 5] = [0.0, 0.6, -0.6, 1.2, -1.2];
/// How many cells are kept, to tell when the solid has gone.
const SAMPLES: usize = 6;

/// A solid that is remembered.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub pieces: Vec<Prism>,
    pub found_by: BodyClass,
    /// Centres of cells that it touched, starting where it was met.
    pub samples: Vec<Vec3>,
    /// The height of the cells, or 0 in a flat world.
    cell_height: f32,
    /// Whether it has gone, though nobody has seen that.
    pub is_gone: bool,
    /// The door whose open leaf it is. It is forgotten as soon as that moves.
    pub leaf_of: Option<ObjectId>,
}

fn cell_hull(width: f32, height: f32) -> Hull {
    Hull { size: BodySize { width, height: if height > 0.0 { height } else { width } }, is_disc: height == 0.0 }
}

fn overlaps_solid(engine: &mut dyn EnginePaths, hull: Hull, centre: Vec3, mask: u32) -> bool {
    engine.solid_sweep(hull, [centre, centre + Vec3::X * 0.002], mask) < 1.0
}

impl Solid {
    /// A door's leaf that stands open across a body's way.
    pub fn of_leaf(door: ObjectId, leaf: Prism, found_by: BodyClass) -> Self {
        let samples = vec![leaf.centre()];
        Self { pieces: vec![leaf], found_by, samples, cell_height: 0.0, is_gone: false, leaf_of: Some(door) }
    }

    /// Whether all of it is where it was.
    pub fn is_there(&self, engine: &mut dyn EnginePaths) -> bool {
        let (hull, mask) = (cell_hull(2.0 * CELL, self.cell_height), self.found_by.solid_mask());
        self.leaf_of.is_some() || self.samples.iter().all(|&centre| overlaps_solid(engine, hull, centre, mask))
    }

    /// Whether a body that is beside it can go straight between two points, at the height at which it was measured.
    pub fn lets_by(&self, radius: f32, ends: [Vec3; 2], engine: &mut dyn EnginePaths) -> bool {
        let (hull, mask) = (cell_hull(2.0 * (radius - IN_FRONT), self.cell_height), self.found_by.solid_mask());
        let Some(sample) = self.samples.first().filter(|_| self.leaf_of.is_none()) else { return true };
        // The body may be up against it, so its first step is not tested.
        let [from, to] = ends.map(|end| end.with_y(sample.y));
        engine.solid_sweep(hull, [from.move_towards(to, CELL / 2.0), to], mask) == 1.0
    }

    /// Whether the place where it was met is now inside something, as it may be in the walls of another level.
    pub fn is_buried(&self, engine: &mut dyn EnginePaths) -> bool {
        let (hull, mask) = (cell_hull(IN_FRONT, self.cell_height), self.found_by.solid_mask());
        self.samples.first().is_some_and(|&centre| overlaps_solid(engine, hull, centre, mask))
    }

    /// Whether remembering another would add nothing.
    pub fn includes(&self, other: &Self) -> bool {
        other.found_by.is_stopped_like(self.found_by)
            && other.samples.iter().all(|&sample| self.covers(sample, 1.5 * CELL))
    }

    fn covers(&self, point: Vec3, margin: f32) -> bool {
        self.pieces.iter().any(|piece| {
            piece.planes(margin).all(|plane| plane.distance(point) < 0.0) && (piece.centre().y - point.y).abs() < 2.0
        })
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(&mut self.samples);
        for piece in &mut self.pieces {
            piece.shift(shift);
        }
    }
}

/// A body that has been held up.
pub(crate) struct SolidProbe<'a> {
    pub traveller: Traveller<'a>,
    pub feet: Vec3,
    pub shape: &'a BodyShape,
    /// Anything lower than this is walked over.
    pub step_height: f32,
    /// Whether a solid that is only beside the mesh counts too. It is the last resort, since most such are baked walls.
    pub is_desperate: bool,
}

impl SolidProbe<'_> {
    /// The solid that is in the way in a level direction, unless it is remembered already or is no obstacle.
    pub fn find(&self, direction: Vec3, is_thorough: bool, engine: &mut dyn EnginePaths) -> Option<Solid> {
        let (class, shape) = (self.traveller.class, self.shape);
        let mesh = self.traveller.nav.uncut_mesh().filter(|_| !class.is_on_graph());
        if !class.is_solid() || (mesh.is_none() && !class.is_on_graph()) {
            return None;
        }
        let legs = self.step_height.min(shape.height / 2.0);
        let heights = [legs + 0.1, shape.height * 0.6, shape.height * 0.9].map(|height| height.min(shape.height));
        let angles = &ANGLES[..if is_thorough && !shape.is_side_on { ANGLES.len() } else { 1 }];
        let heights = &heights[..if is_thorough && shape.height > 0.0 { heights.len() } else { 1 }];
        angles.iter().flat_map(|&angle| heights.iter().map(move |&height| (angle, height))).find_map(
            |(angle, height)| {
                let from = self.feet + shape.up() * height;
                let hit = engine
                    .solid_ray([from, from + turned(direction, angle) * (shape.radius + FEELER)], class.solid_mask())?;
                let inward = if shape.is_side_on { direction } else { flat(-hit.normal).try_normalize()? };
                let is_wall = hit.normal.dot(shape.up()) < 0.6;
                // No path helps a body that is inside it.
                let is_outside = (hit.point - from).dot(inward) > shape.radius / 3.0;
                let is_new = !self.traveller.solids().any(|solid| solid.covers(hit.point, 2.0 * IN_FRONT));
                let solid = (is_wall && is_outside && is_new)
                    .then(|| self.measure(mesh, hit.point - inward * IN_FRONT, inward.xz(), engine))??;
                // A corner may stick out of what is remembered.
                (!self.traveller.solids().any(|old| old.includes(&solid))).then_some(solid)
            },
        )
    }

    /// `origin` is the centre of a cell, and the grid is aligned with `inward`, so that a box becomes one piece.
    fn measure(
        &self,
        mesh: Option<&NavMesh>,
        origin: Vec3,
        inward: Vec2,
        engine: &mut dyn EnginePaths,
    ) -> Option<Solid> {
        let grid = ProbeGrid::new(self, mesh, origin, inward);
        let (mut seen, mut queue) = (HashSet::from([IVec2::ZERO]), VecDeque::from([(IVec2::ZERO, self.feet.y)]));
        let (mut filled, mut centres, mut heights) = (BTreeMap::new(), Vec::new(), [f32::MAX, f32::MIN]);
        while let Some((cell, near)) = queue.pop_front().filter(|_| seen.len() < MAX_TESTS) {
            let Some(floor) = grid.floor(cell, near) else { continue };
            let (hull, centre) = grid.test_over(floor);
            if overlaps_solid(engine, hull, centre, self.traveller.class.solid_mask()) {
                filled.insert(cell.to_array(), centre);
                centres.push(centre);
                heights = [heights[0].min(floor.y), heights[1].max(floor.y)];
                let around = (-1..=1).flat_map(|x| (-1..=1).map(move |y| cell + IVec2::new(x, y)));
                queue.extend(around.filter(|&other| seen.insert(other)).map(|other| (other, floor.y)));
            }
        }
        let heights = [heights[0] - 0.5, heights[1] + 1.0f32.max(self.shape.height / 2.0 + 0.1)];
        let rectangles = rectangles(filled.keys().copied().collect());
        let pieces = rectangles.into_iter().map(|corners| grid.piece(corners, &filled, heights, engine)).collect();
        let samples: Vec<_> = centres.iter().copied().step_by(centres.len().div_ceil(SAMPLES).max(1)).collect();
        let (found_by, cell_height) = (self.traveller.class, grid.cell_height);
        (!samples.is_empty()).then_some(Solid { pieces, found_by, samples, cell_height, is_gone: false, leaf_of: None })
    }
}

/// The cells that one solid is measured on.
struct ProbeGrid<'a> {
    probe: &'a SolidProbe<'a>,
    mesh: Option<&'a NavMesh>,
    origin: Vec3,
    inward: Vec2,
    /// How far over the floor a test starts.
    legs: f32,
    cell_height: f32,
    /// From the floor up to the mesh.
    float: Vec3,
}

impl<'a> ProbeGrid<'a> {
    fn new(probe: &'a SolidProbe<'a>, mesh: Option<&'a NavMesh>, origin: Vec3, inward: Vec2) -> Self {
        let SolidProbe { shape, feet, .. } = *probe;
        let legs = probe.step_height.min(shape.height / 2.0) + 0.05;
        let cell_height = if shape.is_side_on { 0.0 } else { (shape.height - legs - 0.05).max(0.0) };
        let ground = mesh.and_then(|mesh| ground_at(mesh, feet, probe.traveller.profile.navigation_layers));
        let float = Vec3::Y * ground.map_or(0.0, |at| at.point.y - feet.y);
        Self { probe, mesh, origin, inward, legs, cell_height, float }
    }

    fn place(&self, cell: Vec2) -> Vec2 {
        self.origin.xz() + self.inward.rotate(cell * CELL)
    }

    fn mesh_height(&self, mesh: &NavMesh, floor: Vec3, slack: f32) -> Option<f32> {
        Some(mesh.surface_near(floor + self.float, slack, self.probe.traveller.profile.navigation_layers)?.point.y)
    }

    /// The floor of a cell, near a height, if anything there could be in a body's way.
    fn floor(&self, cell: IVec2, near: f32) -> Option<Vec3> {
        let (SolidProbe { shape, feet, is_desperate, .. }, place) = (self.probe, self.place(cell.as_vec2()));
        let point = Vec3::new(place.x, near, place.y);
        if let Some(mesh) = self.mesh {
            let slack = if *is_desperate { shape.radius + CELL } else { ON_MESH };
            return Some(point.with_y(self.mesh_height(mesh, point, slack)? - self.float.y));
        }
        let is_underfoot = shape.is_side_on && feet.z - point.z < self.legs + CELL;
        let is_in_range = point.distance(self.origin) < RANGE_ON_GRAPH && !is_underfoot;
        (is_in_range || cell == IVec2::ZERO).then_some(point)
    }

    /// The hull that tests a cell, and its centre.
    ///
    /// A face of a hollow solid is found only from in front, so a test reaches the centres of the next cells. At the
    /// rim of a mesh it does not, since it would find the walls too.
    fn test_over(&self, floor: Vec3) -> (Hull, Vec3) {
        let mut neighbours = [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z].into_iter().map(|way| floor + way * CELL);
        let is_inner = self.mesh.is_none_or(|mesh| neighbours.all(|it| self.mesh_height(mesh, it, 0.01).is_some()));
        let lift = if self.cell_height > 0.0 { self.legs + self.cell_height / 2.0 } else { 0.0 };
        (cell_hull(if is_inner { 2.0 * CELL } else { CELL }, self.cell_height), floor + Vec3::Y * lift)
    }

    /// The prism that a rectangle of filled cells stands for. `filled` has the centres of their tests.
    ///
    /// A test is wider than its cell, so the outermost centres are outside the solid. Each side is brought in from
    /// there until it touches, or a gap that a body just fits would seem to be shut.
    fn piece(
        &self,
        [low, high]: [IVec2; 2],
        filled: &BTreeMap<[i32; 2], Vec3>,
        heights: [f32; 2],
        engine: &mut dyn EnginePaths,
    ) -> Prism {
        let mut inset = |from: IVec2, to: IVec2, outward: IVec2| {
            let side = (from.x..=to.x).flat_map(|x| (from.y..=to.y).map(move |y| IVec2::new(x, y)));
            let is_exposed = side.clone().all(|cell| !filled.contains_key(&(cell + outward).to_array()));
            let gaps = side.filter(|_| is_exposed).map(|cell| self.gap(filled[&cell.to_array()], outward, engine));
            gaps.reduce(f32::min).unwrap_or(0.0)
        };
        let at_low = Vec2::new(inset(low, high.with_x(low.x), -IVec2::X), inset(low, high.with_y(low.y), -IVec2::Y));
        let at_high = Vec2::new(inset(low.with_x(high.x), high, IVec2::X), inset(low.with_y(high.y), high, IVec2::Y));
        // A hollow solid's face is not met from behind, so two sides may be told to cross.
        let share = ((high - low).as_vec2() / (at_low + at_high).max(Vec2::splat(1e-6))).min(Vec2::ONE);
        let (low, high) = (low.as_vec2() + at_low * share, high.as_vec2() - at_high * share);
        let half = (high - low + 0.1) * CELL / 2.0;
        let sides = [self.inward * half.x, self.inward.perp() * half.y];
        Prism::rectangle(self.place(low.midpoint(high)), sides, heights)
    }

    /// How far inside a test's centre the solid starts, in cells and up to one, coming from the next cell.
    fn gap(&self, centre: Vec3, outward: IVec2, engine: &mut dyn EnginePaths) -> f32 {
        let way = self.inward.rotate(outward.as_vec2() * CELL);
        let (hull, from) = (cell_hull(2.0 * CELL, self.cell_height), centre + Vec3::new(way.x, 0.0, way.y));
        engine.solid_sweep(hull, [from, centre], self.probe.traveller.class.solid_mask())
    }
}

/// Covers cells with rectangles, greedily. Each is given by its lowest and highest cell.
fn rectangles(mut cells: BTreeSet<[i32; 2]>) -> Vec<[IVec2; 2]> {
    let mut found = Vec::new();
    while let Some(&[x, y]) = cells.first() {
        let last_y = (y..).take_while(|&y| cells.contains(&[x, y])).last().unwrap_or(y);
        let last_x = (x..).take_while(|&x| (y..=last_y).all(|y| cells.contains(&[x, y]))).last().unwrap_or(x);
        cells.retain(|cell| !((x..=last_x).contains(&cell[0]) && (y..=last_y).contains(&cell[1])));
        found.push([IVec2::new(x, y), IVec2::new(last_x, last_y)]);
    }
    found
}

crate::save::persist! {
    Solid as Solid { pieces, found_by, samples, cell_height, is_gone, leaf_of }
}
