//! The hiding places in a search's area, and which a searcher should open next. It never knows who is in one.

use super::AreaSearch;
use crate::base::ObjectId;

/// What opening a hiding place costs, besides the walk, in metres.
const OPENING_COST: f32 = 6.0;

/// A hiding place that has yet to be opened.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hideout {
    pub object: ObjectId,
    pub cell: usize,
    /// The probability that the target is in it.
    pub chance: f32,
}

impl AreaSearch {
    /// The hiding places that nobody else has been sent to.
    pub(super) fn hideouts_for(&self, index: usize) -> impl Iterator<Item = &Hideout> {
        let is_taken = move |object| {
            self.members.iter().enumerate().any(|(other, it)| other != index && it.hideout == Some(object))
        };
        self.map.hideouts.iter().filter(move |hideout| !is_taken(hideout.object))
    }

    /// The one with the best ratio of probability to cost, and that ratio. `distances` are the searcher's to each cell.
    pub(super) fn best_hideout(&self, index: usize, distances: &[f32]) -> Option<(f32, Hideout)> {
        let worth = |hideout: &Hideout| hideout.chance / (distances[hideout.cell].min(1e3) + OPENING_COST);
        self.hideouts_for(index).map(|hideout| (worth(hideout), *hideout)).max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

crate::save::persist! {
    Hideout as Hideout { object, cell, chance }
}
