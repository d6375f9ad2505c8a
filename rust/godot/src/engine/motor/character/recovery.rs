//! Corrects the errors of `move_and_slide()`.

use glam::Vec3;
use godot::prelude::*;
use wary_core::locomotion::{Gait, Passes};

use super::{CharacterMotor, Collider, HOVER, MotorStep};
use crate::engine::{Rigid, Spatial, shape, vec3, vector};
use crate::support::report;

/// A body that is deeper than this in a solid has not merely touched it.
const STUCK_DEPTH: f32 = 0.02;
/// A slide that goes this much further than it was asked to has been pushed, or has gone wrong.
const JUMP_TOLERANCE: f32 = 0.1;
/// A rigid body whose shapes are all smaller than this is a loose prop, and not a vehicle.
const PROP_SIZE: f32 = 2.0;

/// What `move_and_slide()` has done.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    pub has_hit: bool,
    /// The velocity that the body has left.
    pub left: Vec3,
    /// The velocity that it has really moved at.
    pub real: Vec3,
    pub is_on_platform: bool,
}

impl CharacterMotor {
    /// None if the body has been freed.
    pub(super) fn read_slide(&self, has_hit: bool) -> Option<Slide> {
        let left = self.body.velocity()?;
        let is_on_platform = self.body.platform_velocity() != Vec3::ZERO;
        Some(Slide { has_hit, left, real: self.body.real_velocity(), is_on_platform })
    }

    /// Slides again if a slide has flung the body, and returns the one that stands.
    ///
    /// The engine pushes two bodies on one spot the same way, for ever. And a character kicks a prop that it stands
    /// on, takes on its velocity, and so kicks it harder. A corpse is pushed out of whoever walks through it.
    pub(super) fn redo_flung_slide(&mut self, slide: Slide, velocity: Vec3, tick: &mut MotorStep) -> Option<Slide> {
        let is_carried = slide.is_on_platform || slide.left.length() > velocity.length() + 0.01;
        let is_pushed = (slide.real.length() - velocity.length()) * tick.context.delta > JUMP_TOLERANCE;
        let (origin, radius) = (vec3(tick.transform.origin), tick.config.shape.radius);
        let is_on_prop = is_carried && self.is_on_prop(tick);
        let is_trodden_on = tick.config.is_down && self.collision_exceptions.begin(Passes::Anyone, tick.context);
        if !(is_on_prop
            || is_trodden_on
            || (is_pushed && self.collision_exceptions.begin_inside(origin, radius, tick.context)))
        {
            return Some(slide);
        }
        tick.node.set_transform(tick.transform);
        self.body.set_velocity(velocity);
        let again = || if is_on_prop { self.body.slide_uncarried() } else { self.body.move_and_slide() };
        let has_hit = tick.node.is_in_tree().then(again).unwrap_or(slide.has_hit);
        self.read_slide(has_hit)
    }

    fn is_on_prop(&self, tick: &mut MotorStep) -> bool {
        let (from, down) = (vec3(tick.transform.origin) + self.up * HOVER, -self.up * tick.config.shape.radius);
        let floor = tick.context.tester.sweep(self.collider(tick), from, down).1.and_then(|hit| hit.collider);
        floor.and_then(Spatial::find).is_some_and(|floor| {
            Rigid::new(floor.node()).is_some_and(|rigid| !rigid.is_frozen())
                && shape::local_boxes(&floor).iter().all(|[low, high]| (high - low).max_element() < PROP_SIZE)
        })
    }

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
        if push == Vec3::ZERO && tick.momentum.is_falling {
            // GodotPhysics can let a tilted shape fall through an edge that only an overlap test finds.
            let mut lifts = [HOVER, 2.0 * HOVER].into_iter().map(|lift| self.up * lift);
            let lift = lifts.find(|&lift| !self.clearance.is_occupied(collider, origin + hover + lift, tick.context));
            push = lift.map_or(push, |lift| lift + hover);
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
            } else if !tick.config.is_down {
                report::warning(
                    tick.node.id(),
                    "it is inside a solid, and cannot get out. Place it where its collision shape has room.",
                );
            }
        }
    }
}
