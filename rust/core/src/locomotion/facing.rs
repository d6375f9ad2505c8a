//! Which way a body turns.

use glam::Vec3;

use super::context::MoveContext;
use super::moves::Moves;
use crate::base::geometry::{bearing, turned, turned_toward};
use crate::base::{BodyShape, Shift};

/// A glance turns at this share of the turn speed.
const GLANCE_SPEED: f32 = 0.4;

/// Chooses the direction to face: a focus first, then the direction of travel, then what a task has asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct FacingControl {
    /// Where a task wants to face while standing, and whether that is only a glance.
    look: Option<(Vec3, bool)>,
    /// The direction that glances are measured from.
    glance_base: Vec3,
    /// A place that the game wants faced at all times.
    focal_point: Option<Vec3>,
    desired: Option<Vec3>,
}

impl FacingControl {
    /// Turns the body to a level direction, until it next walks.
    pub fn face(&mut self, direction: Vec3) {
        self.look = Some((direction, false));
    }

    pub fn set_glance_base(&mut self, direction: Vec3) {
        self.glance_base = direction;
    }

    /// Turns slowly to an angle from the base. Seen from the side, there is only ahead and behind.
    pub fn glance(&mut self, radians: f32, shape: &BodyShape) {
        let direction = match shape.is_side_on {
            true => Vec3::X * self.glance_base.x.signum() * if radians > 0.0 { -1.0 } else { 1.0 },
            false => turned(self.glance_base, radians),
        };
        self.look = Some((direction, true));
    }

    pub fn stop_looking(&mut self) {
        self.look = None;
    }

    pub fn set_focal_point(&mut self, point: Option<Vec3>) {
        self.focal_point = point;
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        shift.apply(&mut self.focal_point);
    }

    pub(super) fn is_looking(&self) -> bool {
        self.look.is_some()
    }

    pub(super) fn desired(&self) -> Option<Vec3> {
        self.desired
    }

    pub(super) fn set_desired(&mut self, direction: Option<Vec3>) {
        self.desired = direction;
    }

    /// The place to face whichever way the body goes, if there is one.
    pub(super) fn focus(&self, moves: &Moves) -> Option<Vec3> {
        self.focal_point.or(moves.focus())
    }

    /// The direction to face, and whether that is only a glance.
    pub(super) fn wanted(&self, moves: &Moves, feet: Vec3, travel: Option<Vec3>) -> Option<(Vec3, bool)> {
        let to_focus = self.focus(moves).and_then(|point| bearing(feet, point));
        to_focus.or(travel).map(|direction| (direction, false)).or(self.look)
    }

    /// One tick's turn. Returns the new heading.
    pub(super) fn turn(&mut self, body: &MoveContext, moves: &Moves, travel: Option<Vec3>) -> Vec3 {
        if travel.is_some() {
            self.look = None;
        }
        let wanted = self.wanted(moves, body.feet, travel).filter(|_| !body.is_stunned);
        self.desired = wanted.map(|(direction, _)| direction);
        let Some((direction, is_glance)) = wanted else { return body.heading };
        let rate = body.profile.turn_speed.to_radians() * if is_glance { GLANCE_SPEED } else { 1.0 };
        // Seen from the side, a body turns round at once, so that its view does not sweep the sky.
        let turns_round = body.shape.is_side_on && direction.x * body.heading.x < 0.0;
        let heading = if turns_round { body.heading.with_x(-body.heading.x) } else { body.heading };
        turned_toward(heading, direction, rate * body.delta)
    }
}

crate::save::persist_in_brain! {
    FacingControl {
        look => locomotion.look,
        glance_base => gaze,
        focal_point => locomotion.focal_point,
        desired => locomotion.desired_facing,
    }
}
