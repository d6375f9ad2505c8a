//! The motion of a level, or of parts of it, which takes along whatever is remembered there.

use glam::{Affine3A, Vec3};

use super::{Bounds, Pose};

/// How parts of a level have moved since the last tick: a ship's deck, or all of it when the game shifts its origin.
#[derive(Clone, Debug, Default)]
pub struct Shift {
    whole: Option<Affine3A>,
    /// For each: from the world to its own space before the move, its bounds in that space, and its motion.
    parts: Vec<(Affine3A, Bounds, Affine3A)>,
}

impl Shift {
    /// Everything has moved.
    pub fn of_everything(motion: Affine3A) -> Self {
        Self { whole: Some(motion), parts: Vec::new() }
    }

    /// Adds a part that has moved between two placements. `bounds` are in its own space.
    pub fn add_part(&mut self, bounds: Bounds, [old, new]: [Affine3A; 2]) {
        self.parts.push((old.inverse(), bounds, new * old.inverse()));
    }

    /// Whether nothing has moved.
    pub fn is_empty(&self) -> bool {
        self.whole.is_none() && self.parts.is_empty()
    }

    /// The motion, if everything has had the same.
    pub fn whole(&self) -> Option<Affine3A> {
        self.whole
    }

    /// The motion of whatever was at a point.
    pub(crate) fn at(&self, point: Vec3) -> Option<Affine3A> {
        let mut parts = self.parts.iter();
        self.whole.or_else(|| {
            parts.find(|(to_own, bounds, _)| bounds.contains(to_own.transform_point3(point))).map(|it| it.2)
        })
    }

    pub(crate) fn apply_to_pose(&self, pose: &mut Pose) {
        if let Some(motion) = self.at(pose.position) {
            pose.position = motion.transform_point3(pose.position);
            pose.heading = motion.transform_vector3(pose.heading).with_y(0.0).normalize_or(pose.heading);
        }
    }

    pub(crate) fn apply<'a>(&self, points: impl IntoIterator<Item = &'a mut Vec3>) {
        for point in points {
            if let Some(motion) = self.at(*point) {
                *point = motion.transform_point3(*point);
            }
        }
    }
}
