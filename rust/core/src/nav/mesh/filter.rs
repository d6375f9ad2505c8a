//! Which parts of a mesh a query may use.

use super::{Jump, Polygon};
use crate::base::ObjectId;

/// Layers, and the gates that are closed. A gate is a door, a link or anything else that only some may pass, or only
/// at times. Opening or closing one changes no mesh.
#[derive(Clone, Copy, Debug)]
pub struct Filter<'a> {
    /// Regions and links must share a bit with this.
    pub layers: u32,
    /// Sorted.
    pub closed: &'a [ObjectId],
}

impl From<u32> for Filter<'_> {
    fn from(layers: u32) -> Self {
        Self { layers, closed: &[] }
    }
}

/// The gates on a polygon or a link, as an index into the mesh's lists of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gates(u32);

/// Each set of gates that a mesh has.
#[derive(Clone, Debug, Default)]
pub(super) struct GateLists(Vec<Vec<ObjectId>>);

impl GateLists {
    pub(super) fn is_open(&self, gates: Gates, filter: Filter) -> bool {
        gates.0 == 0 || self.0[gates.0 as usize - 1].iter().all(|gate| filter.closed.binary_search(gate).is_err())
    }

    pub(super) fn allows(&self, polygon: &Polygon, filter: Filter) -> bool {
        polygon.layers & filter.layers != 0 && self.is_open(polygon.gates, filter)
    }

    pub(super) fn allows_jump(&self, jump: &Jump, filter: Filter) -> bool {
        jump.layers & filter.layers != 0 && self.is_open(jump.gates, filter)
    }

    /// These gates and one more.
    pub(super) fn with_gate(&mut self, gates: Gates, gate: ObjectId) -> Gates {
        let mut list = gates.0.checked_sub(1).map_or_else(Vec::new, |index| self.0[index as usize].clone());
        if !list.contains(&gate) {
            list.push(gate);
        }
        // The lists that have a gate are made one after another, so only the latest can be the same.
        let same = self.0.iter().rev().take_while(|other| other.contains(&gate)).position(|other| *other == list);
        if same.is_none() {
            self.0.push(list);
        }
        Gates((self.0.len() - same.unwrap_or(0)) as u32)
    }
}
