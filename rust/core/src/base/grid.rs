//! Finds things near a point. Cheap enough to rebuild every tick, and allocates only to grow.

use glam::{IVec2, Vec3, Vec3Swizzles};

/// The width of a cell.
const CELL_SIZE: f32 = 8.0;

/// A spatial hash grid. The cells wrap round, so an item far from the rest costs nothing extra.
#[derive(Clone, Debug)]
pub(crate) struct Grid<T> {
    items: Vec<(Vec3, T)>,
    unsorted: Vec<(Vec3, T)>,
    /// Where each cell begins in `items`, row by row, and where the last ends.
    starts: Vec<u32>,
    /// A power of two.
    side: i32,
}

impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self { items: Vec::new(), unsorted: Vec::new(), starts: vec![0, 0], side: 1 }
    }
}

fn cell_of(at: Vec3) -> IVec2 {
    // The offset makes truncation a floor for any likely place, and no worse than a seam beyond.
    (at.xz() / CELL_SIZE + 16_384.0).as_ivec2()
}

impl<T: Copy> Grid<T> {
    pub fn rebuild(&mut self, items: impl Iterator<Item = (Vec3, T)>) {
        self.unsorted.clear();
        self.unsorted.extend(items);
        self.side = if self.unsorted.len() <= 16 { 1 } else { self.unsorted.len().isqrt().next_power_of_two() as i32 };

        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 1, 0);
        for index in 0..self.unsorted.len() {
            let slot = self.slot(cell_of(self.unsorted[index].0));
            self.starts[slot] += 1;
        }
        for slot in 1..self.starts.len() {
            self.starts[slot] += self.starts[slot - 1];
        }
        self.items.clone_from(&self.unsorted);
        for &item in self.unsorted.iter().rev() {
            let slot = self.slot(cell_of(item.0));
            self.starts[slot] -= 1;
            self.items[self.starts[slot] as usize] = item;
        }
    }

    /// Visits everything within `radius`, with its squared distance.
    pub fn within(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(T, f32)) {
        let mut scan = |first: usize, last: usize| {
            for &(at, item) in &self.items[self.starts[first] as usize..self.starts[last + 1] as usize] {
                let squared = at.distance_squared(centre);
                if squared <= radius * radius {
                    visit(item, squared);
                }
            }
        };
        let low = cell_of(centre - radius);
        let span = cell_of(centre + radius).saturating_sub(low).min(IVec2::splat(self.side - 1));
        for row in (0..=span.y).map(|row| low.y.wrapping_add(row)) {
            let [first, last, row_start, row_end] =
                [low.x, low.x.wrapping_add(span.x), 0, -1].map(|column| self.slot(IVec2::new(column, row)));
            if first <= last {
                scan(first, last);
            } else {
                scan(first, row_end);
                scan(row_start, last);
            }
        }
    }

    fn slot(&self, cell: IVec2) -> usize {
        let mask = self.side - 1;
        ((cell.y & mask) * self.side + (cell.x & mask)) as usize
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn point() -> impl Strategy<Value = Vec3> {
        (-90f32..90.0, -5f32..5.0, -40f32..40.0).prop_map(Vec3::from)
    }

    proptest! {
        #[test]
        fn finds_what_a_full_scan_finds(
            points in prop::collection::vec(point(), 0..200),
            centre in point(),
            radius in 0f32..60.0,
        ) {
            let mut grid = Grid::default();
            grid.rebuild(points.iter().copied().zip(0..));
            let mut found = Vec::new();
            grid.within(centre, radius, |index, _| found.push(index));
            found.sort_unstable();
            let near = |&index: &usize| points[index].distance_squared(centre) <= radius * radius;
            prop_assert_eq!(found, (0..points.len()).filter(near).collect::<Vec<_>>());
        }
    }
}
