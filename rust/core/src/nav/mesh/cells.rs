//! Divides the ground near a point into grid cells, which are joined where one can walk between them.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::geometry::nearest_on_segment;
use super::{Filter, Location, MeshScratch, NavMesh};

/// A grid square in XZ, on one storey and one side of any wall through it.
#[derive(Clone, Debug)]
pub struct Cell {
    /// A point of the mesh near its middle.
    pub position: Vec3,
    /// The cells that it leads to.
    pub neighbours: Vec<u32>,
    /// Whether walkable ground goes on from it beyond the radius.
    pub is_on_rim: bool,
}

/// The pieces that the grid cuts polygons into. Pieces that touch within a square form one cell (union-find).
struct Pieces {
    origin: Vec2,
    size: f32,
    numbers: HashMap<(u32, IVec2), u32>,
    /// Each with its polygon, its square, and the piece that it has been merged into.
    all: Vec<(Vec3, u32, IVec2, u32)>,
}

impl Pieces {
    fn square_of(&self, point: Vec2) -> IVec2 {
        ((point - self.origin) / self.size).round().as_ivec2()
    }

    fn middle(&self, square: IVec2) -> Vec2 {
        self.origin + square.as_vec2() * self.size
    }

    fn at(&mut self, polygon: u32, point: Vec3) -> u32 {
        let square = self.square_of(point.xz());
        *self.numbers.entry((polygon, square)).or_insert_with(|| {
            self.all.push((point, polygon, square, self.all.len() as u32));
            self.all.len() as u32 - 1
        })
    }

    fn root(&self, mut piece: u32) -> u32 {
        while self.all[piece as usize].3 != piece {
            piece = self.all[piece as usize].3;
        }
        piece
    }

    /// Merges two pieces. The one nearer to the square's middle becomes the root.
    fn merge(&mut self, pieces: [u32; 2]) {
        let [a, b] = pieces.map(|piece| self.root(piece));
        let offset =
            |piece: u32| self.all[piece as usize].0.xz().distance_squared(self.middle(self.all[piece as usize].2));
        let (kept, merged) = if offset(a) <= offset(b) { (a, b) } else { (b, a) };
        self.all[merged as usize].3 = kept;
    }
}

/// The cells of `size` that can be walked to from `from` within `radius`. The first contains `from`.
pub fn cells_around(
    mesh: &NavMesh,
    scratch: &mut MeshScratch,
    from: Location,
    radius: f32,
    size: f32,
    filter: Filter,
) -> Vec<Cell> {
    let mut pieces = Pieces { origin: from.point.xz(), size, numbers: HashMap::new(), all: Vec::new() };
    let (mut joins, flood) = (Vec::new(), &mut scratch.flood);
    // Include one more ring than is kept, to find which cells are on the rim.
    let reach = radius + 1.5 * size;
    pieces.at(from.polygon, from.point);
    flood.start(from.polygon, mesh.polygons.len());
    while let Some(index) = flood.pop() {
        let polygon = mesh.polygon(index);
        let shape = mesh.shape(polygon);
        let (low, high) = shape
            .points
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point.xz()), high.max(point.xz())));
        let [low, high] =
            [low.max(pieces.origin - reach), high.min(pieces.origin + reach)].map(|corner| pieces.square_of(corner));
        for square in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| IVec2::new(x, y))) {
            let point = shape.nearest_xz(pieces.middle(square));
            if pieces.square_of(point.xz()) == square {
                pieces.at(index, point);
            }
        }
        for portal in mesh.all_portals(polygon) {
            let nearest = nearest_on_segment(portal.left, portal.right, from.point);
            if nearest.distance(from.point) > reach || !mesh.gates.allows(mesh.polygon(portal.to), filter) {
                continue;
            }
            match portal.jump.map(|jump| &mesh.jumps[jump as usize]) {
                Some(jump) if !mesh.gates.allows_jump(jump, filter) => continue,
                Some(jump) => joins.push([pieces.at(index, jump.start), pieces.at(portal.to, jump.end)]),
                None => {
                    let steps = (portal.left.distance(portal.right) / size).ceil().clamp(1.0, 1e3);
                    let points =
                        (0..steps as u32).map(|step| portal.left.lerp(portal.right, (step as f32 + 0.5) / steps));
                    for point in points.filter(|point| point.distance(from.point) <= reach).chain([nearest]) {
                        let sides = [index, portal.to].map(|side| pieces.at(side, point));
                        pieces.merge(sides);
                    }
                }
            }
            flood.push(portal.to);
        }
    }
    for (piece, &(_, polygon, square, _)) in (0..).zip(&pieces.all) {
        let beside = [(1, 0), (0, 1), (1, 1), (1, -1)]
            .into_iter()
            .filter_map(|step| pieces.numbers.get(&(polygon, square + IVec2::from(step))));
        beside.for_each(|&other| joins.extend([[piece, other], [other, piece]]));
    }
    let mut joins: Vec<_> = joins.into_iter().map(|ends| ends.map(|piece| pieces.root(piece))).collect();
    joins.sort_unstable();
    joins.dedup();
    gather(&pieces, &joins, |point| point.xz().distance(from.point.xz()) <= radius)
}

/// Collects and numbers the cells that are reachable from the first. `joins` must be sorted.
fn gather(pieces: &Pieces, joins: &[[u32; 2]], is_inside: impl Fn(Vec3) -> bool) -> Vec<Cell> {
    let (mut order, mut numbers, mut cells) = (vec![pieces.root(0)], vec![None; pieces.all.len()], Vec::new());
    numbers[order[0] as usize] = Some(0);
    while let Some(&piece) = order.get(cells.len()) {
        let mut cell = Cell { position: pieces.all[piece as usize].0, neighbours: Vec::new(), is_on_rim: false };
        let own = joins[joins.partition_point(|join| join[0] < piece)..].iter().take_while(|join| join[0] == piece);
        for &[_, other] in own.filter(|join| join[1] != piece) {
            if is_inside(pieces.all[other as usize].0) {
                cell.neighbours.push(*numbers[other as usize].get_or_insert_with(|| {
                    order.push(other);
                    order.len() as u32 - 1
                }));
            } else {
                cell.is_on_rim = true;
            }
        }
        cells.push(cell);
    }
    cells
}
