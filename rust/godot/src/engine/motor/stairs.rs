//! Finds the way up and down steps, by sweeping a body's own shapes up, across and down.

use glam::Vec3;
use wary_core::nav::graph::StaticColliders;

use super::collider::{Collider, SweepHit};
use super::{MotorConfig, MotorContext};

/// The gap that is left under a lifted body.
pub(super) const SKIN: f32 = 0.002;
/// A body that is raised by this much is clear of its floor.
pub(super) const HOVER: f32 = 0.015;
/// How far a body is moved off an edge that it grazes.
const GRAZE: f32 = 0.003;
/// The fractions of the step height by which a body is raised. The lower ones fit under a low ceiling.
const LIFTS: [f32; 4] = [1.0, 0.5, 0.25, 0.1];
/// How far a body backs off before it is raised. The longer distances clear a step's overhanging lip.
const RETREATS: [f32; 3] = [0.0, 0.08, 0.2];
/// How far above a contact the top of a step is looked for. The higher ones get past a bevel or a rounded edge.
const TOPS: [f32; 4] = [0.03, 0.15, 0.27, 0.39];

/// Finds steps for a body at one position.
pub(super) struct StairStepper<'a> {
    pub collider: Collider,
    pub origin: Vec3,
    pub up: Vec3,
    /// The cosine of the steepest slope that is a floor to it.
    pub floor_cosine: f32,
    pub config: &'a MotorConfig,
}

impl StairStepper<'_> {
    /// How far the body must be lifted to take a level `step`, if that gets it further and leaves it on a tread.
    /// `is_occupied` says that an overlap test has found something where the step ends, even if no sweep does.
    pub fn climb(&self, step: Vec3, is_occupied: bool, context: &mut MotorContext) -> Option<f32> {
        let (way, length) = step.normalize_and_length();
        let (mut low, riser) = self.advance(self.origin + self.up * SKIN, step, context);
        if is_occupied && riser.is_none() {
            low = Vec3::ZERO;
        }
        if length < 1e-5 || low.dot(way) > 0.999 * length {
            return None;
        }
        let outward = riser.and_then(|hit| hit.normal.reject_from_normalized(self.up).try_normalize()).unwrap_or(-way);
        // GodotPhysics traps a body that is slightly inside its floor, so the upward sweep starts above that.
        let hover = self.up * HOVER.min(self.config.step_height);
        let rise = self.up * (self.config.step_height + SKIN) - hover;
        for retreat in RETREATS {
            let back = if retreat > 0.0 {
                context.tester.travel(self.collider, self.origin, outward * retreat).0
            } else {
                Vec3::ZERO
            };
            let headroom = hover + context.tester.travel(self.collider, self.origin + back + hover, rise).0;
            for share in LIFTS {
                let raised = self.origin + back + headroom * share;
                let (across, blocker) = self.advance(raised, step - back, context);
                if (back + across - low).dot(way) > 0.001 * length {
                    let (down, hit) = context.tester.sweep(self.collider, raised + across, -headroom * share);
                    if hit.is_some_and(|hit| self.is_tread(hit, context)) {
                        return Some((raised + across + down - self.origin).dot(self.up) + SKIN);
                    }
                }
                if blocker.is_none_or(|hit| self.height_of(hit.point) < 0.9 * self.config.shape.height) {
                    break;
                }
            }
            if headroom.dot(self.up) >= self.config.step_height {
                break;
            }
        }
        None
    }

    /// The move down that stands the body on a tread, if there is one within a step.
    pub fn descend(&self, context: &mut MotorContext) -> Option<Vec3> {
        let reach = -self.up * (self.config.step_height + 0.02);
        let (down, hit) = context.tester.sweep(self.collider, self.origin, reach);
        let hit = hit?;
        // A body that has all but left an edge only grazes it, and the engine would not stand it there.
        if hit.normal.dot(self.up).abs() < 0.2 {
            let aside = hit.normal.reject_from_normalized(self.up) * GRAZE;
            let (down, hit) = context.tester.sweep(self.collider, self.origin + aside, reach);
            if hit.is_some_and(|hit| self.is_tread(hit, context)) {
                return Some(aside + down);
            }
        }
        self.is_tread(hit, context).then_some(down)
    }

    /// How far a level step gets with one slide along a wall, and the first thing that it meets.
    fn advance(&self, from: Vec3, step: Vec3, context: &mut MotorContext) -> (Vec3, Option<SweepHit>) {
        let (travel, hit) = context.tester.sweep(self.collider, from, step);
        let Some(wall) = hit.and_then(|hit| hit.normal.reject_from_normalized(self.up).try_normalize()) else {
            return (travel, hit);
        };
        let rest = (step - travel).reject_from_normalized(self.up).reject_from_normalized(wall);
        let is_left = rest.length() > 1e-4;
        (travel + if is_left { context.tester.travel(self.collider, from + travel, rest).0 } else { Vec3::ZERO }, hit)
    }

    fn height_of(&self, point: Vec3) -> f32 {
        (point - self.config.shape.feet(self.origin)).dot(self.up)
    }

    /// Whether the body may stand on a contact: a floor, or the edge of one, no more than a step above its feet.
    ///
    /// A round body meets an edge at a steep angle, so only rays can tell that from a steep slope.
    fn is_tread(&self, hit: SweepHit, context: &mut MotorContext) -> bool {
        let room = self.config.step_height + 0.01 - self.height_of(hit.point);
        let upright = hit.normal.dot(self.up);
        if room < 0.0 || upright < 0.02 || hit.collider.is_some_and(|id| context.space.is_character(id)) {
            return false;
        }
        let inward = -hit.normal.reject_from_normalized(self.up).normalize_or_zero();
        upright >= self.floor_cosine
            || TOPS.into_iter().filter(|&above| above <= room + TOPS[0]).any(|above| {
                let over = hit.point + self.up * above;
                let ends = [over - inward * 0.03, over + inward * (above + 0.04)];
                let face = context.static_geometry().ray(ends, self.config.solid_mask);
                face.is_none_or(|face| face.normal.dot(self.up) >= self.floor_cosine)
            })
    }
}
