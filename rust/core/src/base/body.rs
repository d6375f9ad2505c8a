//! What the core knows of a body in the game.

use std::f32::consts::TAU;

use glam::Vec3;

use super::geometry::{ground_distance, turned};

/// The way up, in space or on the screen of a flat world.
pub fn up(is_on_screen: bool) -> Vec3 {
    if is_on_screen { Vec3::NEG_Z } else { Vec3::Y }
}

/// The upright cylinder that a body fills. Seen from above, it is a disc with no height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyShape {
    /// How far the soles are above the body's origin: negative when the origin is at its centre.
    pub sole: f32,
    /// From the soles to the top of the head.
    pub height: f32,
    /// Half the width.
    pub radius: f32,
    /// How much further than `radius` it reaches along its longer level side, as a dog does.
    pub overhang: f32,
    /// Whether it stands in a flat world that is seen from the side.
    pub is_side_on: bool,
}

impl Default for BodyShape {
    /// A standing human with the origin at the feet.
    fn default() -> Self {
        Self { sole: 0.0, height: 1.8, radius: 0.35, overhang: 0.0, is_side_on: false }
    }
}

impl BodyShape {
    /// A body seen from above.
    pub fn disc(radius: f32) -> Self {
        Self { sole: 0.0, height: 0.0, radius, overhang: 0.0, is_side_on: false }
    }

    /// From its soles toward its head.
    pub fn up(&self) -> Vec3 {
        up(self.is_side_on)
    }

    /// The soles of a body whose origin is here.
    pub fn feet(&self, origin: Vec3) -> Vec3 {
        origin + self.up() * self.sole
    }

    /// The distance from the feet to a point, ignoring any height up to the head.
    pub(crate) fn reach_to(&self, feet: Vec3, point: Vec3) -> f32 {
        let upright = |point: Vec3| if self.is_side_on { Vec3::new(point.x, -point.z, 0.0) } else { point };
        ground_distance(upright(feet), upright(point))
    }

    /// The head, chest and feet, or three points round a disc, as offsets from the origin.
    pub fn sample_points(&self) -> [Vec3; 3] {
        if self.height == 0.0 {
            return [0.0, 1.0, 2.0].map(|third| turned(Vec3::NEG_Z * 0.6 * self.radius, third * TAU / 3.0));
        }
        [0.9, 0.6, 0.15].map(|share| self.up() * (self.sole + self.height * share))
    }

    /// The eye, as an offset from the origin.
    pub fn eye(&self) -> Vec3 {
        self.up() * (self.sole + self.height * 0.9)
    }

    /// The chest, as an offset from the origin.
    pub fn chest(&self) -> Vec3 {
        self.up() * (self.sole + self.height * 0.6)
    }
}

/// Where a body is and how it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Its origin. If its collision shapes are well to one side, their centre at the height of the origin.
    pub position: Vec3,
    /// The level unit vector that it faces along.
    pub heading: Vec3,
    /// False while it is falling or being thrown.
    pub settled: bool,
}

impl Default for Pose {
    fn default() -> Self {
        Self { position: Vec3::ZERO, heading: Vec3::NEG_Z, settled: true }
    }
}
