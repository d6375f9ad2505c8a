//! Moves a body along its path by setting its transform, with no collision sweeps. Rays keep its feet on the floor.

use glam::Vec3;
use godot::builtin::math::ApproxEq;
use godot::prelude::*;
use wary_core::locomotion::Gait;
use wary_core::nav::graph::StaticColliders;

use super::floor::{FloorChange, FloorContact};
use super::{Momentum, MotorConfig, MotorContext, MoveInput};
use crate::engine::{
    Dimension, Spatial, vector, {self},
};

/// How many local moves are made between checks of the parent's basis. A local move costs half as much as a global one.
const SHIFTS_PER_CHECK: u8 = 30;
/// How many ticks a standing body goes between rays.
const REST_TICKS: u8 = 30;
/// How far above and below its feet a walker's floor may be.
const REACH: f32 = 0.6;
/// How far down it looks for something to fall to.
const MAX_FALL_DEPTH: f32 = 1000.0;
/// A mesh that is this near to a body's feet holds it up where there is no collider.
const MESH_REACH: f32 = 0.75;
/// A collider that is further down than this is not the floor that such a mesh lies on.
const STOREY: f32 = 1.5;

#[derive(Default)]
pub(super) struct Glider {
    floor: Option<FloorContact>,
    /// Where its own steps have left its feet.
    feet: Vec3,
    /// How far it has walked since the last ray, or none if one is due.
    walked: Option<f32>,
    rest_ticks: u8,
    is_sloping: bool,
    /// The height at which a fall ends where there is no collider to land on.
    landing: Option<f32>,
    /// For how many more steps the parent is taken to be neither turned nor scaled.
    shifts_left: u8,
}

impl Glider {
    pub fn drive(
        &mut self,
        node: &Spatial,
        input: MoveInput,
        config: &MotorConfig,
        momentum: &mut Momentum,
        context: &mut MotorContext,
    ) {
        let delta = context.delta;
        let up = config.shape.up();
        let wanted = input.offset / delta;
        let feet = || node.transform_in_tree().map(|transform| config.feet(&transform));
        let offset = match input.gait {
            Gait::Walk if config.has_weight => {
                if momentum.leave_link(up) {
                    self.walked = None;
                }
                if momentum.is_falling {
                    feet().map(|feet| self.fall(feet, wanted, node, config, momentum, context))
                } else {
                    self.walk(feet, input.offset, config, momentum, context)
                }
            }
            Gait::Walk | Gait::Fly if !config.has_weight => {
                momentum.fly(wanted, delta);
                if momentum.is_thrown {
                    feet().map(|feet| stop_at_walls(feet, config, momentum, context))
                } else {
                    Some(input.offset)
                }
            }
            _ => {
                momentum.carry(wanted);
                self.floor = None;
                Some(input.offset)
            }
        };
        self.place(node, offset.unwrap_or_default(), input.basis, config);
    }

    /// Returns this tick's move. `feet` is costly, and is not called in most ticks.
    fn walk(
        &mut self,
        feet: impl Fn() -> Option<Vec3>,
        offset: Vec3,
        config: &MotorConfig,
        momentum: &mut Momentum,
        context: &mut MotorContext,
    ) -> Option<Vec3> {
        let delta = context.delta;
        let up = config.shape.up();
        momentum.walk(offset / delta, up, delta);
        let level = match momentum.is_thrown {
            true => stop_at_walls(feet()?, config, momentum, context),
            false => offset.reject_from_normalized(up),
        };
        let carried =
            match self.floor.as_mut().map(|floor| floor.update(&mut context.floors, || feet().unwrap_or_default())) {
                // Its parent has moved with the floor, and has carried it already.
                Some(FloorChange::Moved(carried)) if feet()?.distance(self.feet + carried) < carried.length() / 2.0 => {
                    self.walked = None;
                    Vec3::ZERO
                }
                Some(FloorChange::Moved(carried)) => carried,
                Some(FloorChange::Gone) => {
                    self.walked = None;
                    Vec3::ZERO
                }
                _ => Vec3::ZERO,
            };
        let path_rise = offset.dot(up);
        let rise = self.floor.as_ref().map_or(path_rise, |floor| floor.rise(level, up));
        let mut step = level + up * rise;

        // Rays thin out as a crowd grows, so that their cost has a ceiling. Most of all on level
        // ground, where one can only find a bump too small for the bake to have kept.
        let crowd = context.agents.len() as f32;
        let spacing = match () {
            () if config.is_on_graph || momentum.is_thrown || carried != Vec3::ZERO => 0.0,
            () if self.is_sloping || path_rise.abs() > 1e-4 => 0.1 + 0.0004 * crowd,
            () => 0.25 + 0.004 * crowd,
        };
        let is_resting = level == Vec3::ZERO;
        self.rest_ticks = if is_resting { self.rest_ticks + 1 } else { 0 };
        self.walked = self.walked.map(|walked| walked + level.length());
        // The first ray of a rest settles it exactly where it has stopped.
        let is_due = |walked: f32| walked > if is_resting { 0.0 } else { spacing } || self.rest_ticks > REST_TICKS;
        if self.walked.is_none_or(is_due) {
            self.feet = feet()?;
            step += up * self.find_floor(self.feet + carried + step, config, momentum, context);
        }
        self.feet += carried + step;
        momentum.velocity = level / delta + up * rise / delta;
        Some(carried + step)
    }

    /// Returns how far up the floor is, and starts a fall if there is none.
    fn find_floor(
        &mut self,
        feet: Vec3,
        config: &MotorConfig,
        momentum: &mut Momentum,
        context: &mut MotorContext,
    ) -> f32 {
        let up = config.shape.up();
        let mask = config.solid_mask;
        let walked = self.walked.replace(0.0).unwrap_or(0.0);
        let has_lost_floor = self.floor.is_some() && walked == 0.0;
        self.rest_ticks = 0;
        self.floor = FloorContact::find([feet + up * REACH, feet - up * REACH], mask, self.floor.take(), context);
        if self.floor.is_none() && !config.is_on_graph && !has_lost_floor {
            // Since the last ray, the ground may have risen or fallen by as much as the body has walked.
            let [above, below] = [0.3 + REACH + walked, REACH + walked];
            self.floor = FloorContact::find([feet + up * above, feet - up * below], mask, None, context);
        }
        if let Some(floor) = &self.floor {
            let rise = -floor.height_of(feet, up);
            self.is_sloping = rise.abs() > 0.005 || floor.contact.normal.dot(up) < 0.9995;
            return rise;
        }
        let mesh = context.nav.mesh().filter(|_| !config.is_on_graph);
        let under = mesh.and_then(|mesh| mesh.locate(feet, config.navigation_layers)).map(|at| at.point - feet);
        let mesh_rise = under.filter(|offset| offset.with_y(0.0).length() < MESH_REACH).map(|offset| offset.y);
        let depth =
            context.static_geometry().ray([feet, feet - up * MAX_FALL_DEPTH], mask).map(|it| it.point.distance(feet));
        let is_on_mesh =
            mesh_rise.is_some_and(|rise| rise.abs() <= MESH_REACH) && depth.is_none_or(|depth| depth > STOREY);
        if has_lost_floor || !is_on_mesh {
            let has_ground = depth.is_some();
            self.landing =
                mesh_rise.filter(|&rise| rise < 0.0 && !has_ground && !has_lost_floor).map(|rise| feet.y + rise);
            momentum.is_falling = has_lost_floor || has_ground || self.landing.is_some();
        }
        if !momentum.is_falling {
            self.landing = Some(feet.dot(up));
        }
        0.0
    }

    fn fall(
        &mut self,
        feet: Vec3,
        wanted: Vec3,
        node: &Spatial,
        config: &MotorConfig,
        momentum: &mut Momentum,
        context: &mut MotorContext,
    ) -> Vec3 {
        let up = config.shape.up();
        if self.floor.take().is_some() {
            self.landing = None;
        }
        momentum.fall(wanted, up, engine::gravity_on(node), context.delta);
        let step = stop_at_walls(feet, config, momentum, context);
        let end = feet + step;
        let drop = -step.dot(up);
        if drop <= 0.0 {
            return step;
        }
        self.floor = FloorContact::find([end + up * (drop + REACH), end], config.solid_mask, None, context);
        let landing = self.floor.as_ref().map(|floor| floor.contact.point.dot(up)).or(self.landing);
        let Some(rise) = landing.map(|height| height - end.dot(up)).filter(|&rise| rise >= 0.0) else { return step };
        momentum.is_falling = false;
        momentum.velocity = momentum.velocity.reject_from_normalized(up);
        self.walked = Some(0.0);
        self.feet = end + up * rise;
        step + up * rise
    }

    fn place(&mut self, node: &Spatial, offset: Vec3, basis: Option<Basis>, config: &MotorConfig) {
        if basis.is_none() && offset == Vec3::ZERO {
            return;
        }
        if basis.is_none() && (self.shifts_left > 0 || node.dimension() == Dimension::Two) {
            self.shifts_left = self.shifts_left.saturating_sub(1);
            node.shift(offset);
        } else if let Some(transform) = node.transform_in_tree() {
            if basis.is_none() && node.local_transform().basis.approx_eq(&transform.basis) {
                self.shifts_left = SHIFTS_PER_CHECK;
            }
            node.set_transform(config.pivot.turn(transform, basis).translated(vector(offset)));
        }
    }
}

/// The move of a thrown or falling body, stopped at walls and ceilings, since no path keeps it out of them.
fn stop_at_walls(feet: Vec3, config: &MotorConfig, momentum: &mut Momentum, context: &mut MotorContext) -> Vec3 {
    let shape = config.shape;
    let delta = context.delta;
    let up = shape.up();
    let middle = feet + shape.up() * shape.height * 0.5;
    let level = momentum.velocity.reject_from_normalized(up);
    let vertical = momentum.velocity - level;
    let is_landing = config.has_weight && vertical.dot(up) < 0.0;
    // The horizontal part is tested twice, since one wall may deflect it into another.
    for (axis, reach) in [(level, shape.radius), (vertical, shape.height * 0.5), (level, shape.radius)] {
        let part = if axis == vertical { vertical } else { momentum.velocity.reject_from_normalized(up) };
        if part == Vec3::ZERO || (axis == vertical && is_landing) {
            continue;
        }
        let ahead = middle + part * delta + part.normalize() * reach;
        if let Some(wall) = context.static_geometry().ray([middle, ahead], config.solid_mask) {
            momentum.velocity -= wall.normal * momentum.velocity.dot(wall.normal).min(0.0);
        }
    }
    momentum.velocity * delta
}
