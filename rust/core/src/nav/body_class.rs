//! Groups bodies that need the same room, so that they can share a mesh.

use std::collections::BTreeMap;

use crate::base::BodyShape;

/// Sizes are rounded up to these steps.
const RADIUS_STEP: f32 = 1.0 / 64.0;
const HEIGHT_STEP: f32 = 0.25;
/// Each class may need a copy of the mesh. Any more bodies use the most suitable of these.
const MAX_CLASSES: usize = 8;

/// The size of a body, and what stops it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyClass {
    radius: u16,
    height: u16,
    /// 0 for a glider.
    solid_mask: u32,
    is_on_graph: bool,
}

impl BodyClass {
    /// `solid_mask` has the physics layers that stop the body.
    pub fn new(shape: &BodyShape, solid_mask: u32, is_on_graph: bool) -> Self {
        let steps = |length: f32, step: f32| (length / step - 0.01).ceil() as u16;
        Self {
            radius: steps(shape.radius, RADIUS_STEP),
            height: steps(shape.height, HEIGHT_STEP),
            solid_mask,
            is_on_graph,
        }
    }

    /// At least that of any body in the class.
    pub fn radius(self) -> f32 {
        f32::from(self.radius) * RADIUS_STEP
    }

    /// Whether solids stop its bodies.
    pub fn is_solid(self) -> bool {
        self.solid_mask != 0
    }

    pub(super) fn solid_mask(self) -> u32 {
        self.solid_mask
    }

    pub(super) fn is_on_graph(self) -> bool {
        self.is_on_graph
    }

    /// Whether a solid that has stopped a body of another class would stop its bodies too. A shorter one may fit under.
    pub(super) fn is_stopped_like(self, other: Self) -> bool {
        (self.solid_mask, self.is_on_graph) == (other.solid_mask, other.is_on_graph) && self.height >= other.height
    }

    /// Lower is better: how well this class serves a body of another.
    pub(super) fn misfit(self, body: Self) -> (bool, bool, u16, u16) {
        let differences = (self.radius.abs_diff(body.radius), self.height.abs_diff(body.height));
        (self.solid_mask != body.solid_mask, self.radius < body.radius, differences.0, differences.1)
    }
}

/// The classes of a world's bodies.
#[derive(Clone, Debug, Default)]
pub(crate) struct BodyClasses {
    counts: BTreeMap<BodyClass, u32>,
    /// A class stays here after its last body has gone, until its place is needed, so that a respawn builds nothing.
    listed: Vec<BodyClass>,
}

impl BodyClasses {
    pub fn add(&mut self, class: BodyClass) {
        *self.counts.entry(class).or_default() += 1;
        if self.listed.len() == MAX_CLASSES
            && !self.listed.contains(&class)
            && let Some(unused) = self.listed.iter().position(|other| !self.counts.contains_key(other))
        {
            self.listed.remove(unused);
        }
        if let (Err(place), true) = (self.listed.binary_search(&class), self.listed.len() < MAX_CLASSES) {
            self.listed.insert(place, class);
        }
    }

    pub fn remove(&mut self, class: BodyClass) {
        if let Some(count) = self.counts.remove(&class).filter(|&count| count > 1) {
            self.counts.insert(class, count - 1);
        }
    }

    /// Narrowest first.
    pub fn listed(&self) -> &[BodyClass] {
        &self.listed
    }
}

crate::save::persist! {
    BodyClass as BodyClass { radius, height, solid_mask, is_on_graph }
}
