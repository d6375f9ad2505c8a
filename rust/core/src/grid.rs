//! Finds things near a point. Cheap enough to rebuild every tick, and allocates only to grow.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// Things sorted into square cells over the ground that they cover.
#[derive(Clone, Debug)]
pub struct Grid<T> {
    items: Vec<(Vec3, T)>,
    unsorted: Vec<(Vec3, T)>,
    /// Where each cell begins in `items`, row by row, and where the last ends.
    starts: Vec<u32>,
    corner: Vec2,
    cells_per_metre: f32,
    side: usize,
}

impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            unsorted: Vec::new(),
            starts: vec![0, 0],
            corner: Vec2::ZERO,
            cells_per_metre: 0.0,
            side: 1,
        }
    }
}

impl<T: Copy> Grid<T> {
    pub fn rebuild(&mut self, items: impl Iterator<Item = (Vec3, T)>) {
        self.unsorted.clear();
        self.unsorted.extend(items);
        let (low, high) = self
            .unsorted
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), (at, _)| (low.min(at.xz()), high.max(at.xz())));
        self.side = (self.unsorted.len() / 2).isqrt().max(1);
        self.corner = low;
        self.cells_per_metre = self.side as f32 / (high - low).max_element().max(1.0);

        self.starts.clear();
        self.starts.resize(self.side * self.side + 1, 0);
        for index in 0..self.unsorted.len() {
            let cell = self.cell(self.unsorted[index].0);
            self.starts[cell] += 1;
        }
        for cell in 1..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        self.items.clone_from(&self.unsorted);
        for &item in self.unsorted.iter().rev() {
            let cell = self.cell(item.0);
            self.starts[cell] -= 1;
            self.items[self.starts[cell] as usize] = item;
        }
    }

    /// Visits everything within `radius`, with its squared distance.
    pub fn within(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(T, f32)) {
        let (left, top) = self.column_and_row(centre - radius);
        let (right, bottom) = self.column_and_row(centre + radius);
        for row in (top..=bottom).map(|row| row * self.side) {
            let span = self.starts[row + left] as usize..self.starts[row + right + 1] as usize;
            for &(at, item) in &self.items[span] {
                let squared = at.distance_squared(centre);
                if squared <= radius * radius {
                    visit(item, squared);
                }
            }
        }
    }

    fn column_and_row(&self, at: Vec3) -> (usize, usize) {
        let cell = ((at.xz() - self.corner) * self.cells_per_metre).as_uvec2();
        ((cell.x as usize).min(self.side - 1), (cell.y as usize).min(self.side - 1))
    }

    fn cell(&self, at: Vec3) -> usize {
        let (column, row) = self.column_and_row(at);
        row * self.side + column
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
