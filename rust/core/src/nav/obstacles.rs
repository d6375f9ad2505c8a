//! What paths go round, though it is not baked in: obstacles that the game has marked, and solids that bodies have met.

use glam::Vec3;

use super::{BodyClass, EnginePaths, Prism, Solid};
use crate::base::{Bounds, Shift, is_due};

/// A marked obstacle is cut out again once it has moved this far.
const MIN_MOVE: f32 = 0.2;
/// The fewest seconds between two such cuts. Each copies the mesh, so a large one adds a second for this many polygons.
const MOVE_INTERVAL: f64 = 0.2;
const POLYGONS_PER_SECOND: f64 = 50_000.0;
/// The oldest solid is forgotten beyond this many.
const MAX_SOLIDS: usize = 128;
/// Paths keep this far from an obstacle, on top of the body's radius.
pub(super) const CLEARANCE: f32 = 0.05;

#[derive(Debug, Default)]
pub(crate) struct Obstacles {
    marked: Vec<Prism>,
    next_move_at: f64,
    solids: Vec<Solid>,
    /// Where one has come, with true, or gone since the last update.
    changes: Vec<(Bounds, bool)>,
}

impl Obstacles {
    pub fn marked(&self) -> &[Prism] {
        &self.marked
    }

    pub fn solids(&self) -> &[Solid] {
        &self.solids
    }

    /// The parts of all that are in the way of a class of body.
    pub fn pieces(&self, class: BodyClass) -> impl Iterator<Item = &Prism> {
        let solids = self.solids.iter().filter(move |solid| class.is_stopped_like(solid.found_by));
        self.marked.iter().chain(solids.flat_map(|solid| &solid.pieces))
    }

    /// Takes the marked obstacles, other than those that are there for other agents to steer round a character.
    pub(super) fn mark(&mut self, given: &[Prism], is_on_a_body: impl Fn(&Prism) -> bool, polygons: usize, now: f64) {
        let interval = MOVE_INTERVAL + polygons as f64 / POLYGONS_PER_SECOND;
        // A load may have set the clock back.
        if (given.is_empty() && self.marked.is_empty())
            || (!is_due(self.next_move_at, now) && self.next_move_at < now + interval + 1.0)
        {
            return;
        }
        let given = given.iter().filter(|prism| !is_on_a_body(prism));
        let is_same_count = given.clone().count() == self.marked.len();
        if is_same_count && given.clone().zip(&self.marked).all(|(new, old)| new.distance_moved(old) < MIN_MOVE) {
            return;
        }
        let old = std::mem::replace(&mut self.marked, given.cloned().collect());
        for (list, other, has_come) in [(&old, &self.marked, false), (&self.marked, &old, true)] {
            self.changes.extend(list.iter().filter(|it| !other.contains(it)).map(|it| (it.bounds(0.0), has_come)));
        }
        self.next_move_at = now + interval;
    }

    pub fn remember(&mut self, solid: Solid) {
        // Several bodies may meet it in one tick.
        if self.solids.iter().any(|old| old.includes(&solid)) {
            return;
        }
        if self.solids.len() == MAX_SOLIDS {
            self.changes.push((bounds(&self.solids.remove(0)), false));
        }
        self.changes.push((bounds(&solid), true));
        self.solids.push(solid);
    }

    /// Checks whether some of the solids, chosen by their indices, are still there.
    pub fn review(&mut self, is_chosen: impl Fn(usize) -> bool, engine: &mut dyn EnginePaths) {
        for (_, solid) in self.solids.iter_mut().enumerate().filter(|&(index, _)| is_chosen(index)) {
            solid.is_gone = !solid.is_there(engine);
        }
    }

    pub fn forget(&mut self, mut is_forgotten: impl FnMut(&Solid) -> bool) {
        self.changes
            .extend(self.solids.extract_if(.., |solid| is_forgotten(solid)).map(|solid| (bounds(&solid), false)));
    }

    pub fn shift(&mut self, shift: &Shift) {
        for solid in &mut self.solids {
            if solid.samples.first().is_some_and(|&sample| shift.at(sample).is_some()) {
                solid.shift(shift);
                self.changes.push((Bounds::EMPTY, true));
            }
        }
        if shift.whole().is_some() {
            self.next_move_at = 0.0;
        }
    }

    pub(super) fn take_changes(&mut self, margin: f32) -> impl Iterator<Item = (Bounds, bool)> {
        self.changes.drain(..).map(move |(bounds, has_come)| (bounds.grown(Vec3::splat(margin)), has_come))
    }
}

fn bounds(solid: &Solid) -> Bounds {
    solid.pieces.iter().map(|piece| piece.bounds(0.0)).fold(Bounds::EMPTY, Bounds::union)
}
