//! Corrects the errors of `move_and_slide()`.

use glam::Vec3;
use godot::prelude::*;
use wary_core::locomotion::Gait;

use super::{CharacterMotor, Collider, HOVER, MotorStep};
use crate::engine::{vec3, vector};
use crate::support::report;

/// A body that is deeper than this in a solid has not merely touched it.
const STUCK_DEPTH: f32 = 0.02;
/// A slide that goes this much further than it was asked to has been pushed, or has gone wrong.
const JUMP_TOLERANCE: f32 = 0.1;

impl CharacterMotor {
    /// Undoes a slide that started in free space and went much further than `step`.
    ///
    /// GodotPhysics can throw a cylinder metres along a slope that it only touches.
    pub(super) fn undo_overshoot(&mut self, start: Transform3D, step: Vec3, tick: &mut MotorStep) {
        let Some(end) = self.transform else { return };
        let moved = vec3(end.origin - start.origin);
        let origin = vec3(start.origin);
        let hover = self.up * HOVER;
        let is_jump = |moved: Vec3| moved.reject_from_normalized(self.up).length() > step.length() + JUMP_TOLERANCE;
        let collider = Collider { body: self.rid, basis: start.basis };
        if !is_jump(moved)
            || !is_jump(moved - self.body.platform_velocity() * tick.context.delta)
            || self.clearance.is_occupied(collider, origin + hover, tick.context)
        {
            return;
        }
        let is_blocked = self.clearance.is_occupied(collider, origin + hover + step, tick.context);
        tick.node.set_transform(start.translated(vector(if is_blocked { hover } else { hover + step })));
        self.transform = tick.node.transform();
        self.real_velocity = None;
        self.clearance.invalidate();
    }

    /// Pushes the body out of anything that a slide has let it sink into, and takes back a turn that has wedged it.
    /// Reports one that was put inside something and cannot get out.
    pub(super) fn stay_out_of_solids(&mut self, old_basis: Basis, tick: &mut MotorStep) {
        let Some(transform) = self.transform.filter(|_| tick.input.gait != Gait::Place) else { return };
        let origin = vec3(transform.origin);
        let collider = Collider { body: self.rid, basis: transform.basis };
        let hover = if self.falls { self.up * HOVER } else { Vec3::ZERO };
        if !self.clearance.is_occupied(collider, origin + hover, tick.context) {
            self.slides_to_escape = 0;
            return;
        }
        let mut recover = |at: Transform3D| {
            tick.context.tester.recover(Collider { body: self.rid, basis: at.basis }, vec3(at.origin))
        };
        let mut turned = transform;
        let (mut push, mut depth) = recover(transform);
        if depth > STUCK_DEPTH && tick.input.basis.is_some() && !self.clearance.is_round() {
            let unturned = tick.config.pivot.turn(transform, Some(old_basis));
            let (old_push, old_depth) = recover(unturned);
            if old_depth < depth - 1e-3 {
                turned = unturned;
                push = old_push;
                depth = old_depth;
            }
        }
        if push != Vec3::ZERO || turned != transform {
            tick.node.set_transform(turned.translated(vector(push * self.free_axes)));
            self.transform = tick.node.transform();
        }
        if self.slides_to_escape > 0 {
            self.slides_to_escape -= 1;
            if depth <= STUCK_DEPTH {
                self.slides_to_escape = 0;
            } else if self.slides_to_escape > 0 {
                self.real_velocity = None;
            } else if !tick.config.is_dead {
                report::warning(
                    tick.node.id(),
                    "it is inside a solid, and cannot get out. Place it where its collision shape has room.",
                );
            }
        }
    }
}
