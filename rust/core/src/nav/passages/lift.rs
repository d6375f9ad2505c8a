//! The shape of a lift, and the places on it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::nav::Prism;

/// A lift that is this near to a stop is at it.
const AT_STOP: f32 = 0.15;
/// The width of the square that each rider gets.
const PLACE_WIDTH: f32 = 0.9;

/// What the game has configured for a lift.
#[derive(Clone, Debug, PartialEq)]
pub struct Lift {
    /// The middle of its deck at each stop.
    pub stops: [Vec3; 2],
    /// From there to the middles of two sides of the deck. Seen from the side, the second is zero.
    pub half_sides: [Vec2; 2],
    /// How fast it goes.
    pub speed: f32,
    /// The most riders. 0 is as many as fit.
    pub capacity: u32,
    /// Whether it may be used.
    pub is_enabled: bool,
    /// Whether the game moves it, and says where it is.
    pub is_moved_by_game: bool,
}

impl Lift {
    /// The middle of its deck at a position.
    pub fn deck(&self, position: f32) -> Vec3 {
        self.stops[0].lerp(self.stops[1], position)
    }

    /// The distance between its stops.
    pub fn length(&self) -> f32 {
        self.stops[0].distance(self.stops[1])
    }

    /// The stop that it is at, if any.
    pub fn stop_at(&self, position: f32) -> Option<usize> {
        let slack = if self.is_moved_by_game { AT_STOP } else { 0.0 };
        (0..2).find(|&stop| (position - stop as f32).abs() * self.length() <= slack)
    }

    pub(crate) fn radius(&self) -> f32 {
        (self.half_sides[0] + self.half_sides[1]).length()
    }

    /// The ground that its deck covers at a position.
    pub(crate) fn footprint(&self, position: f32) -> Prism {
        let deck = self.deck(position);
        Prism::rectangle(deck.xz(), self.half_sides, [deck.y - 1.0, deck.y + 1.0])
    }

    pub(crate) fn places(&self) -> u32 {
        let [columns, rows] = self.grid();
        if self.capacity == 0 { columns * rows } else { self.capacity }
    }

    /// From the middle of the deck to where a rider stands. Beyond as many as fit, riders share places.
    pub(crate) fn place(&self, number: u32) -> Vec3 {
        if self.places() == 1 {
            return Vec3::ZERO;
        }
        let [columns, rows] = self.grid();
        let share = |index: u32, count: u32| (2 * (index % count) + 1) as f32 / count as f32 - 1.0;
        let offset = self.half_sides[0] * share(number, columns) + self.half_sides[1] * share(number / columns, rows);
        Vec3::new(offset.x, 0.0, offset.y)
    }

    fn grid(&self) -> [u32; 2] {
        self.half_sides.map(|half| ((2.0 * half.length() / PLACE_WIDTH) as u32).clamp(1, 64))
    }
}
