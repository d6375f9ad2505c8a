//! Recovers a mesh that cannot be read, by asking for its nearest point to others.
//!
//! A grid is followed outward over the surface, so ramps and storeys are found. The stretches of each grid line that are
//! on the mesh are measured exactly, which keeps the narrowest passage open. In each cell they are then joined along the
//! rim.

use std::collections::{HashMap, VecDeque};

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};

use super::Region;
use super::geometry::side;
use crate::base::Bounds;
use crate::base::geometry::flat_distance;

/// The size of a cell. A default bake leaves no gap that is narrower.
const CELL: f32 = 0.5;
/// A small region, such as a tile, has at least this many cells along its length.
const MIN_CELLS: f32 = 8.0;
/// The grid is moved by these shares of a cell, to keep its lines off the round numbers that rims lie on.
const GRID_OFFSET: Vec2 = Vec2::new(0.263, 0.237);
/// A grid line near the rim is first tested at the ends of this many parts.
const LINE_PARTS: u32 = 8;
/// Parts of the mesh that are not joined are looked for this many cells apart, and this many metres above each other.
const SEED_SPACING: f32 = 4.0;
const SEED_HEIGHT: f32 = 1.5;
/// Points over each other that are further apart than this are on different storeys.
const STOREY: f32 = 0.9;
/// A point is on the mesh if it is within this many metres of it in XZ.
const ON_MESH: f32 = 5e-4;
/// The rim is followed to within this share of a cell, with bends in bends to this depth.
const MAX_MISS: f32 = 0.02;
const MAX_BENDS: u32 = 10;
/// The steepest slope that is expected, as rise over run.
const MAX_SLOPE: f32 = 3.0;

/// Gives the mesh's nearest point to any other.
type Nearest<'a> = &'a mut dyn FnMut(Vec3) -> Vec3;
/// The ends of the parts of a line that are on the mesh.
type Stretches = Vec<[Vec3; 2]>;

/// A place, and the point of the mesh that is most nearly over or under it.
#[derive(Clone, Copy, Debug)]
struct Sample {
    place: Vec2,
    found: Vec3,
    is_on: bool,
}

/// What is known of each place on the grid, for each storey.
#[derive(Debug)]
struct ByStorey<K, V>(HashMap<K, Vec<(f32, V)>>);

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
    visited: ByStorey<IVec2, ()>,
    /// The points of the grid that are on the mesh, and its lines. Neighbouring cells must get the very same.
    corners: ByStorey<IVec2, Sample>,
    lines: ByStorey<[IVec2; 2], Stretches>,
    region: Region,
}

impl Survey {
    /// For a mesh that has these bounds.
    pub fn new(bounds: Bounds) -> Self {
        let [origin, end] = bounds.corners();
        let cell = CELL.min((end - origin).xz().max_element() / MIN_CELLS).max(0.01);
        Self {
            cell,
            origin,
            seeds: ((end - origin) / Self::seed_step(cell)).ceil().as_ivec3().saturating_add(IVec3::ONE),
            seeds_tried: 0,
            queue: VecDeque::new(),
            visited: ByStorey(HashMap::new()),
            corners: ByStorey(HashMap::new()),
            lines: ByStorey(HashMap::new()),
            region: Region { is_exact: true, ..Region::default() },
        }
    }

    /// Does a little of the work. `nearest` gives the mesh's nearest point to any other. Returns whether there is more.
    pub fn advance(&mut self, nearest: &mut dyn FnMut(Vec3) -> Vec3) -> bool {
        if let Some((cell, height)) = self.queue.pop_front() {
            self.visit(cell, height, nearest);
            return true;
        }
        let size = self.seeds.as_u64vec3();
        let (row, column) = (self.seeds_tried / size.x, self.seeds_tried % size.x);
        if row / size.z >= size.y {
            return false;
        }
        let step = Self::seed_step(self.cell);
        let seed = self.origin + Vec3::new(column as f32, (row / size.z) as f32, (row % size.z) as f32) * step;
        let found = nearest(seed);
        // The seeds that follow along this row have no mesh near them either, as far as the nearest is away.
        self.seeds_tried += ((found.distance(seed) / step.x) as u64).clamp(1, size.x - column);
        self.enqueue((found.xz() / self.cell - GRID_OFFSET).floor().as_ivec2(), found.y);
        true
    }

    /// The polygons that have been found.
    pub fn finish(self) -> Region {
        self.region
    }

    fn seed_step(cell: f32) -> Vec3 {
        Vec3::splat(cell * SEED_SPACING).with_y(SEED_HEIGHT)
    }

    fn place(&self, corner: IVec2) -> Vec2 {
        (corner.as_vec2() + GRID_OFFSET) * self.cell
    }

    fn enqueue(&mut self, cell: IVec2, height: f32) {
        if self.visited.get(cell, height).is_none() {
            self.visited.insert(cell, height, ());
            self.queue.push_back((cell, height));
        }
    }

    fn visit(&mut self, cell: IVec2, height: f32, nearest: Nearest) {
        // Most cells are well inside the mesh, and their sides need no questions.
        let mut around = (-1..3).flat_map(|x| (-1..3).map(move |y| cell + IVec2::new(x, y)));
        let is_inner = around.all(|corner| self.corner(corner, height, nearest).is_on);
        let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|offset| cell + offset);
        // The runs of the cell's border that are on the mesh, counter-clockwise.
        let mut runs: Vec<Vec<Vec3>> = Vec::new();
        for (index, way) in [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X].into_iter().enumerate() {
            for [from, to] in self.line([corners[index], corners[(index + 1) % 4]], height, is_inner, nearest) {
                self.enqueue(cell + way, from.y.midpoint(to.y));
                match runs.last_mut().filter(|run| run.last() == Some(&from)) {
                    Some(run) => run.push(to),
                    None => runs.push(vec![from, to]),
                }
            }
        }
        if let Some(mut last) = runs.last().filter(|last| last.last() == runs[0].first()).cloned() {
            runs.pop();
            last.pop();
            match runs.first_mut() {
                Some(first) => drop(first.splice(..0, last)),
                None => return self.add_polygon(&last),
            }
        }
        let area = [cell, cell + IVec2::ONE].map(|corner| self.place(corner));
        let has_one_run = runs.len() == 1;
        while !runs.is_empty() {
            let outline = Rim { area, has_one_run, nearest }.close(&mut runs);
            self.fill(outline);
        }
    }

    fn corner(&mut self, corner: IVec2, height: f32, nearest: Nearest) -> Sample {
        self.corners.get(corner, height).copied().unwrap_or_else(|| {
            let sample = Sample::at(self.place(corner), height, nearest);
            if sample.is_on {
                self.corners.insert(corner, sample.found.y, sample);
            }
            sample
        })
    }

    /// The stretches between two neighbouring points of the grid, in that order.
    fn line(&mut self, [from, to]: [IVec2; 2], height: f32, is_inner: bool, nearest: Nearest) -> Stretches {
        let key = [from.min(to), from.max(to)];
        let stretches = self.lines.get(key, height).cloned().unwrap_or_else(|| {
            let ends = key.map(|corner| self.corner(corner, height, nearest));
            let found = if is_inner { vec![ends.map(|end| end.found)] } else { measure(ends, height, nearest) };
            if let Some([start, end]) = found.first() {
                self.lines.insert(key, start.y.midpoint(end.y), found.clone());
            }
            found
        });
        if from == key[0] { stretches } else { stretches.into_iter().rev().map(|[start, end]| [end, start]).collect() }
    }

    /// Cuts triangles off a counter-clockwise outline while it has any area.
    fn fill(&mut self, mut outline: Vec<Vec3>) {
        let least = 1e-6 * self.cell * self.cell;
        outline.dedup();
        while outline.len() > 2 {
            let ear = |index: usize| [0, 1, 2].map(|step| outline[(index + step) % outline.len()]);
            let is_ear = |&index: &usize| {
                let [a, b, c] = ear(index);
                let holds = |point| [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| side(from, to, point) > -least);
                side(a, b, c) > least && outline.iter().all(|&point| [a, b, c].contains(&point) || !holds(point))
            };
            let Some(index) = (0..outline.len()).find(is_ear) else { return };
            self.add_polygon(&ear(index));
            outline.remove((index + 1) % outline.len());
        }
    }

    fn add_polygon(&mut self, corners: &[Vec3]) {
        let first = self.region.vertices.len() as u32;
        self.region.vertices.extend(corners);
        self.region.polygons.push((first..self.region.vertices.len() as u32).collect());
    }
}

impl<K: std::hash::Hash + Eq, V> ByStorey<K, V> {
    fn get(&self, key: K, height: f32) -> Option<&V> {
        self.0.get(&key)?.iter().find(|(own, _)| (own - height).abs() <= STOREY).map(|(_, value)| value)
    }

    fn insert(&mut self, key: K, height: f32, value: V) {
        self.0.entry(key).or_default().push((height, value));
    }
}

impl Sample {
    fn at(place: Vec2, height: f32, nearest: Nearest) -> Self {
        let mut asked = Vec3::new(place.x, height, place.y);
        let mut found = nearest(asked);
        for attempt in 0..4 {
            let (run, rise) = (flat_distance(found, asked), found.y - asked.y);
            if run < ON_MESH || rise.abs() < ON_MESH {
                break;
            }
            // On a slope the nearest point is to one side, and the way to it gives the slope.
            let is_slope = attempt % 2 == 0 && run < MAX_SLOPE * rise.abs();
            asked.y = if is_slope { found.y + run * run / rise } else { found.y };
            found = nearest(asked);
        }
        let is_on = found.xz().distance(place) < ON_MESH && (found.y - height).abs() <= STOREY;
        Self { place, found: if is_on { asked.with_y(found.y) } else { found }, is_on }
    }

    /// For one that is off the mesh, where the rim would cross the way to a place if it were straight.
    fn crossing_toward(&self, other: Vec2) -> Option<Vec2> {
        let (offset, span) = (self.found.xz() - self.place, other - self.place);
        let share = offset.length_squared() / offset.dot(span);
        (share > 0.0 && share < 1.0).then(|| self.place + span * share)
    }
}

/// Finds the stretches between two samples.
fn measure([start, end]: [Sample; 2], height: f32, nearest: Nearest) -> Stretches {
    let mut samples = vec![start];
    for part in 1..=LINE_PARTS {
        let place = start.place.lerp(end.place, part as f32 / LINE_PARTS as f32);
        let last = samples[samples.len() - 1];
        let next = if part == LINE_PARTS { end } else { Sample::at(place, height, nearest) };
        if !last.is_on && !next.is_on {
            // A narrow passage may lie between them.
            let guesses = [last.crossing_toward(next.place), next.crossing_toward(last.place)];
            let place = if let [Some(a), Some(b)] = guesses { Some(a.midpoint(b)) } else { guesses[0].or(guesses[1]) };
            samples.extend(place.map(|place| Sample::at(place, height, nearest)));
        }
        samples.push(next);
    }
    let mut ends = Vec::from_iter(start.is_on.then_some(start.found));
    for pair in samples.windows(2).filter(|pair| pair[0].is_on != pair[1].is_on) {
        ends.push(crossing(if pair[0].is_on { [pair[0], pair[1]] } else { [pair[1], pair[0]] }, nearest));
    }
    ends.extend(end.is_on.then_some(end.found));
    ends.chunks_exact(2).map(|pair| [pair[0], pair[1]]).filter(|[from, to]| from != to).collect()
}

/// Where the rim is between a sample on the mesh and one off it.
fn crossing([mut on, mut off]: [Sample; 2], nearest: Nearest) -> Vec3 {
    for _ in 0..8 {
        let guess = off.crossing_toward(on.place);
        let next = Sample::at(guess.unwrap_or(on.place.midpoint(off.place)), on.found.y, nearest);
        *(if next.is_on { &mut on } else { &mut off }) = next;
        if next.is_on && guess.is_some() {
            break;
        }
    }
    on.found
}

/// Follows the rim of the mesh through one cell.
struct Rim<'a> {
    /// The cell's lowest and highest corners.
    area: [Vec2; 2],
    /// With more, a corner outside the cell may be where the rim leaves it.
    has_one_run: bool,
    nearest: Nearest<'a>,
}

impl Rim<'_> {
    /// Takes the first run, and those that the rim leads to from it. Returns the outline that they make.
    fn close(&mut self, runs: &mut Vec<Vec<Vec3>>) -> Vec<Vec3> {
        let first = runs.remove(0);
        let (mut outline, mut others) = (first.clone(), Vec::new());
        for run in runs.iter() {
            if self.follow([outline[outline.len() - 1], run[0]], MAX_BENDS, &mut outline) {
                outline.extend(run);
            } else {
                others.push(run.clone());
            }
        }
        if self.follow([outline[outline.len() - 1], outline[0]], MAX_BENDS, &mut outline) {
            *runs = others;
        } else {
            // The runs meet just outside the cell.
            outline = first;
            self.follow([outline[outline.len() - 1], outline[0]], MAX_BENDS, &mut outline);
        }
        outline
    }

    /// Adds the bends between two points of the rim that has the mesh on its left. Returns false if a gap parts them.
    fn follow(&mut self, [from, to]: [Vec3; 2], depth: u32, bends: &mut Vec<Vec3>) -> bool {
        let [low, high] = self.area;
        let (length, slack) = (flat_distance(from, to), MAX_MISS * (high.x - low.x));
        if length < slack {
            return true;
        }
        let middle = from.midpoint(to);
        let miss = |sample: &Sample| sample.found.xz().distance(sample.place);
        let mut sample = Sample::at(middle.xz(), middle.y, self.nearest);
        for point in [from.midpoint(middle), middle.midpoint(to)] {
            let other = Sample::at(point.xz(), point.y, self.nearest);
            if miss(&other) > miss(&sample) {
                sample = other;
            }
        }
        let is_off = miss(&sample) > slack;
        let is_usable = |&(bend, is_corner): &(Vec3, bool)| {
            let is_in_cell = bend.xz().clamp(low, high).distance(bend.xz()) < ON_MESH;
            // Round the outside of a narrow bend, the straight line is off the mesh on the corner's other side.
            let aside = side(from, to, bend) * if is_off { 1.0 } else { -1.0 };
            let is_aside = (if is_corner && is_off { aside.abs() } else { aside }) > slack * length / 2.0;
            is_in_cell && is_aside && (bend.y - middle.y).abs() <= STOREY
        };
        // If the straight line is on the mesh, the mesh may still have a corner beyond it.
        let corner = (is_off || depth == MAX_BENDS).then(|| self.corner([from, to])).flatten();
        if let Some(cut) =
            corner.filter(|_| is_off && self.has_one_run).and_then(|corner| self.cut_off([from, to], corner))
        {
            bends.extend(cut);
            return true;
        }
        let mut candidates = corner.map(|it| (it, true)).into_iter().chain([(sample.found, false)]);
        let Some((bend, _)) = candidates.find(is_usable).filter(|_| depth > 0) else {
            return !is_off;
        };
        let count = bends.len();
        let is_joined = self.follow([from, bend], depth - 1, bends) && {
            bends.push(bend);
            self.follow([bend, to], depth - 1, bends)
        };
        if !is_joined {
            bends.truncate(count);
        }
        is_joined || !is_off
    }

    /// For a corner that pokes out of the cell between two tests of its side, where the rim comes just short of that side.
    fn cut_off(&self, ends: [Vec3; 2], corner: Vec3) -> Option<[Vec3; 2]> {
        let [low, high] = self.area;
        let inside = corner.xz().clamp(low + 4.0 * ON_MESH, high - 4.0 * ON_MESH);
        let over = corner.xz() - inside;
        let back = |end: Vec3| {
            let shares = Vec2::select(over.cmpeq(Vec2::ZERO), Vec2::ZERO, over / (corner - end).xz());
            corner.lerp(end, shares.abs().max_element().min(1.0))
        };
        (over != Vec2::ZERO && over.length() < (high.x - low.x) / LINE_PARTS as f32).then(|| ends.map(back))
    }

    /// Where the rim's directions at two points meet, if that is on the mesh.
    fn corner(&mut self, [from, to]: [Vec3; 2]) -> Option<Vec3> {
        let out = (from - to).xz().perp() / 10.0;
        let [a, b] = [from, to].map(|end| {
            let sample = Sample::at(end.xz() + out, end.y, self.nearest);
            (sample.place - sample.found.xz()).try_normalize().filter(|_| !sample.is_on)
        });
        let (along, normal) = (a?.perp(), b?);
        let place = from.xz() + along * normal.dot((to - from).xz()) / normal.dot(along);
        let sample = Sample::at(Some(place).filter(|it| it.is_finite())?, from.y.midpoint(to.y), self.nearest);
        (sample.found.xz().distance(place) < 10.0 * ON_MESH).then_some(sample.found)
    }
}
