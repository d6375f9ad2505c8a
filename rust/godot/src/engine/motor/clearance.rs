//! Caches that the space just ahead of a body is clear, so that most ticks need no physics query.

use glam::Vec3;

use super::MotorContext;
use super::collider::Collider;
use super::overlap::OverlapTester;
use crate::engine::Spatial;

/// How far beyond this tick's step one check clears. It is also the deepest that a body can get into something that
/// appears in front of it before the next check, which then pushes it out.
const LOOK_AHEAD: f32 = 0.1;
/// A slow or standing body skips no more ticks than this, since things may run into it.
const MAX_TICKS: f32 = 5.0;
/// How many times further a body beyond its `physics_range` looks.
const DISTANT_FACTOR: f32 = 3.0;
/// A step this near to the one that was checked is the same step.
const SAME_STEP: f32 = 0.002;

pub(super) struct ClearanceCache {
    overlap: OverlapTester,
    /// The body's radius: up to this distance, overlap tests at both ends cover the whole move.
    radius: f32,
    /// Whether the body has no corner that could clip something between two tested positions.
    is_round: bool,
    has_turned: bool,
    step: Vec3,
    ticks_left: u8,
}

impl ClearanceCache {
    pub fn new(node: &Spatial, radius: f32, is_round: bool) -> Self {
        Self { overlap: OverlapTester::new(node), radius, is_round, has_turned: false, step: Vec3::ZERO, ticks_left: 0 }
    }

    /// Whether the body would overlap anything at a place.
    pub fn is_occupied(&mut self, collider: Collider, origin: Vec3, context: &mut MotorContext) -> bool {
        self.overlap.overlaps(collider.basis, origin, context)
    }

    /// Whether the body fills the same space however it is turned.
    pub fn is_round(&self) -> bool {
        self.is_round
    }

    pub fn invalidate(&mut self) {
        self.ticks_left = 0;
    }

    /// Call it when the body turns, which may swing a corner into something.
    pub fn on_turn(&mut self) {
        if !self.is_round {
            self.ticks_left = 0;
            self.has_turned = true;
        }
    }

    /// Whether the body can take this tick's `step` from `origin` and touch nothing.
    pub fn allows(
        &mut self,
        context: &mut MotorContext,
        collider: Collider,
        origin: Vec3,
        step: Vec3,
        is_distant: bool,
    ) -> bool {
        if self.ticks_left == 0 || !step.abs_diff_eq(self.step, SAME_STEP) {
            let factor = match (std::mem::take(&mut self.has_turned), is_distant) {
                (true, _) => 0.0,
                (_, true) => DISTANT_FACTOR,
                _ => 1.0,
            };
            let ticks = (1.0 + factor * (LOOK_AHEAD / step.length()).min(MAX_TICKS)).floor();
            let motion = step * ticks;
            let needs_sweep =
                motion.length() > self.radius || (ticks > 1.0 && (!self.is_round || motion.y.abs() > SAME_STEP));
            let is_blocked = self.is_occupied(collider, origin + motion, context)
                || (needs_sweep && context.tester.travel(collider, origin, motion).1);
            self.step = step;
            self.ticks_left = if is_blocked { 0 } else { ticks as u8 };
        }
        let is_clear = self.ticks_left > 0;
        self.ticks_left = self.ticks_left.saturating_sub(1);
        is_clear
    }
}
