//! The geometry of 2D shadows: which edges a ray crosses, and an index that finds those near it.

use std::collections::{BTreeMap, HashMap};

use glam::{IVec2, Vec2};

/// A line segment, from its first point to its second.
pub type Segment = [Vec2; 2];

/// The size of the smallest cells of a [`BoxIndex`], in pixels.
const MIN_CELL: f32 = 128.0;
/// Coordinates beyond this are not indexed, so that cell numbers stay exact.
const MAX_COORDINATE: f32 = 1e9;

/// The edges of a polygon, or of a line through its points if it is not closed.
pub fn edges(points: &[Vec2], is_closed: bool) -> impl Iterator<Item = Segment> {
    let count = if is_closed { points.len() } else { points.len().saturating_sub(1) };
    (0..count).map(move |index| [points[index], points[(index + 1) % points.len()]])
}

/// If a ray crosses an edge, whether the edge runs clockwise round the ray's start, with Y down.
///
/// A ray that only ends on an edge does not cross it. One through a corner crosses one of the edges that meet there.
pub fn crossing([from, to]: Segment, [a, b]: Segment) -> Option<bool> {
    let is_right_of_ray = |point: Vec2| (to - from).perp_dot(point - from) > 0.0;
    let side_of_edge = |point: Vec2| (b - a).perp_dot(point - a);
    let crosses = is_right_of_ray(a) != is_right_of_ray(b) && side_of_edge(from) * side_of_edge(to) < 0.0;
    crosses.then(|| side_of_edge(from) > 0.0)
}

/// The whole-numbered points in a box that are within `margin` of a segment, on each axis.
pub fn cells_along([from, to]: Segment, margin: Vec2, [low, high]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    let span = |a: f32, b: f32, margin: f32, low: i32, high: i32| {
        ((a.min(b) - margin).ceil() as i32).max(low)..=((a.max(b) + margin).floor() as i32).min(high)
    };
    span(from.x, to.x, margin.x, low.x, high.x).flat_map(move |x| {
        let y_at = |x: f32| from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x)).clamp(0.0, 1.0);
        let [a, b] = if from.x == to.x { [from.y, to.y] } else { [x as f32 - margin.x, x as f32 + margin.x].map(y_at) };
        span(a, b, margin.y, low.y, high.y).map(move |y| IVec2::new(x, y))
    })
}

/// Finds the boxes near a ray. Each box is filed in at most four cells, of a grid that suits its size.
pub struct BoxIndex<T> {
    /// By level. Each level's cells are four times as wide as the last's.
    grids: BTreeMap<i32, HashMap<IVec2, Vec<T>>>,
}

impl<T> Default for BoxIndex<T> {
    fn default() -> Self {
        Self { grids: BTreeMap::new() }
    }
}

fn cell_size(level: i32) -> f32 {
    MIN_CELL * 4f32.powi(level)
}

fn is_indexable(corners: Segment) -> bool {
    corners.iter().all(|corner| corner.abs().cmplt(Vec2::splat(MAX_COORDINATE)).all())
}

/// The level and the cells of the box between two corners.
fn cells_of([a, b]: Segment) -> Option<(i32, impl Iterator<Item = IVec2>)> {
    if !is_indexable([a, b]) {
        return None;
    }
    let level = (0..i32::MAX).find(|&level| cell_size(level) >= (a - b).abs().max_element())?;
    let [low, high] = [a.min(b), a.max(b)].map(|corner| (corner / cell_size(level)).round().as_ivec2());
    Some((level, (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |y| IVec2::new(x, y)))))
}

impl<T: Clone + PartialEq> BoxIndex<T> {
    /// Files an item under the box between two corners. A box that is not finite is left out.
    pub fn insert(&mut self, corners: Segment, item: &T) {
        let Some((level, cells)) = cells_of(corners) else { return };
        for cell in cells {
            self.grids.entry(level).or_default().entry(cell).or_default().push(item.clone());
        }
    }

    /// Removes an item that was inserted with these corners.
    pub fn remove(&mut self, corners: Segment, item: &T) {
        let Some((level, cells)) = cells_of(corners) else { return };
        let grid = self.grids.entry(level).or_default();
        for cell in cells {
            let items = grid.entry(cell).or_default();
            items.retain(|other| other != item);
            if items.is_empty() {
                grid.remove(&cell);
            }
        }
        if grid.is_empty() {
            self.grids.remove(&level);
        }
    }

    /// Whether it holds no item.
    pub fn is_empty(&self) -> bool {
        self.grids.is_empty()
    }

    /// Whether any item near a ray passes a test. An item may be tested more than once.
    pub fn any_along(&self, ray: Segment, mut test: impl FnMut(&T) -> bool) -> bool {
        is_indexable(ray)
            && self.grids.iter().any(|(&level, grid)| {
                let ray = ray.map(|end| end / cell_size(level));
                // A very long ray has more cells than the grid has in use.
                if (ray[1] - ray[0]).abs().element_sum() > grid.len() as f32 + 64.0 {
                    return grid.values().flatten().any(&mut test);
                }
                let cells = cells_along(ray, Vec2::splat(0.501), [IVec2::MIN, IVec2::MAX]);
                cells.filter_map(|cell| grid.get(&cell)).flatten().any(&mut test)
            })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn segment() -> impl Strategy<Value = Segment> {
        let point = || (-1f32..1.0, -1f32..1.0).prop_map(Vec2::from);
        (point(), point(), 0..5).prop_map(|(at, way, power)| [at * 900.0, at * 900.0 + way * 10f32.powi(power)])
    }

    proptest! {
        #[test]
        fn the_index_finds_every_edge_that_a_ray_crosses(walls in prop::collection::vec(segment(), 60), ray in segment()) {
            let mut index = BoxIndex::default();
            for wall in &walls {
                index.insert(*wall, wall);
            }
            for wall in walls.iter().filter(|wall| crossing(ray, **wall).is_some()) {
                prop_assert!(index.any_along(ray, |found| found == wall));
            }
            for wall in &walls {
                index.remove(*wall, wall);
            }
            prop_assert!(index.is_empty());
        }
    }

    #[test]
    fn a_ray_tests_no_more_edges_in_a_larger_level() {
        let tests_among = |half: i32| {
            let mut index = BoxIndex::default();
            for (x, y) in (-half..half).flat_map(|x| (-half..half).map(move |y| (x, y))) {
                let corner = IVec2::new(x, y).as_vec2() * 64.0;
                index.insert([corner, corner + 20.0], &(x, y));
            }
            let mut tests = 0;
            index.any_along([Vec2::ZERO, Vec2::new(300.0, 200.0)], |_| {
                tests += 1;
                false
            });
            tests
        };
        assert_eq!(tests_among(10), tests_among(100));
    }

    #[test]
    fn no_light_slips_through_a_corner() {
        let diamond = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let ray = [Vec2::X * 3.0, Vec2::ZERO];
        assert_eq!(edges(&diamond, true).filter_map(|edge| crossing(ray, edge)).collect::<Vec<_>>(), [false]);
    }
}
