//! Moves a character body. It calls `move_and_slide()` only when it must, and otherwise sets the transform.
//!
//! `move_and_slide()` costs ten times as much as a query that meets nothing. It is needed near
//! obstacles, off a level or evenly sloping floor, and whenever the velocity changes, because
//! `is_on_floor()` and `get_real_velocity()` keep the values of its last call.

mod recovery;

use recovery::Slide;

use glam::Vec3;
use godot::prelude::*;
use wary_core::locomotion::Gait;

use super::clearance::ClearanceCache;
use super::collider::Collider;
use super::collision_exceptions::CollisionExceptions;
use super::floor_tracker::FloorTracker;
use super::stairs::{HOVER, SKIN, StairStepper};
use super::{Momentum, MotorConfig, MotorContext, MoveInput};
use crate::engine::{Character, Spatial, shape, vec3, vector};
use crate::support::report;

/// How far down the engine looks for a tread that the body has just been put on.
const SNAP: f32 = 0.02;
/// The fraction of its speed by which `get_real_velocity()` may be stale: near a target, and beyond `physics_range`.
const VELOCITY_LAG: [f32; 2] = [0.05, 0.25];
/// A body at rest still slides this often, for what no ray or sweep shows, such as a conveyor that starts.
const REST_TICKS: u8 = 30;
/// A body that is still inside a solid after this many slides is not coming out.
const SLIDES_TO_ESCAPE: u8 = 30;
/// A body that falls this fast has missed the level.
const FREE_FALL: f32 = 40.0;

pub(super) struct CharacterMotor {
    body: Character,
    rid: Rid,
    up: Vec3,
    /// 0 along each axis that is locked, and otherwise 1.
    free_axes: Vec3,
    falls: bool,
    /// The value at the end of the motor's last tick.
    transform: Option<Transform3D>,
    /// The current `get_real_velocity()`. None if the last slide left collision flags that another slide must clear.
    real_velocity: Option<Vec3>,
    clearance: ClearanceCache,
    floor_tracker: Option<FloorTracker>,
    rest_ticks: u8,
    /// Slides left until a body that the game has placed is checked for being inside a solid.
    slides_to_escape: u8,
    has_stood: bool,
    collision_exceptions: CollisionExceptions,
}

impl CharacterMotor {
    pub fn new(node: &Spatial, body: Character, config: &MotorConfig) -> Self {
        // A dead flyer falls whatever its mode.
        let falls = config.has_weight && (body.is_grounded() || config.is_down);
        Self {
            rid: body.rid(),
            up: if falls { body.up() } else { config.shape.up() },
            free_axes: body.free_axes(),
            falls,
            transform: None,
            real_velocity: None,
            clearance: ClearanceCache::new(node, config.shape.radius, shape::is_round(node)),
            floor_tracker: None,
            rest_ticks: 0,
            slides_to_escape: 0,
            has_stood: false,
            collision_exceptions: CollisionExceptions::new(body.clone()),
            body,
        }
    }

    /// See [`super::Motor::take_over`].
    pub fn take_over(&mut self, old: &mut Self) {
        self.collision_exceptions.take_over(&mut old.collision_exceptions);
    }

    /// Returns false if the body has no shape or layers to collide with, and so must glide.
    pub fn drive(
        &mut self,
        node: &Spatial,
        input: MoveInput,
        config: &MotorConfig,
        momentum: &mut Momentum,
        context: &mut MotorContext,
    ) -> bool {
        let Some(mut transform) = node.transform() else { return true };
        if (momentum.is_falling || self.transform.is_none()) && !self.body.can_collide() {
            self.transform = None;
            return false;
        }
        let old_basis = transform.basis;
        if self.transform != Some(transform) && self.detect_teleport(transform, config, momentum) {
            return true;
        }
        transform = config.pivot.turn(transform, input.basis);
        if input.basis.is_some() {
            self.clearance.on_turn();
        }
        self.collision_exceptions.end(vec3(transform.origin), &config.shape);
        let wanted = input.offset / context.delta;
        let delta = context.delta;
        let was_thrown = momentum.is_thrown;
        let old_velocity = momentum.velocity;
        let mut tick = MotorStep { node, transform, input, config, momentum, context, is_unobstructed: false };
        match input.gait {
            Gait::Walk if self.falls => {
                tick.momentum.is_falling |= tick.momentum.leave_link(self.up) && !self.body.is_on_floor();
                if !tick.momentum.is_falling {
                    tick.momentum.walk(wanted, self.up, delta);
                    if self.extrapolate_on_floor(&mut tick) {
                        return true;
                    }
                    self.slide_on_floor(&mut tick);
                } else {
                    self.fall(wanted, &mut tick);
                }
            }
            Gait::Walk | Gait::Fly if !self.falls => {
                tick.momentum.fly(wanted, delta);
                let step = tick.momentum.velocity * self.free_axes * delta;
                if self.is_clear(step, 0.0, &mut tick) && self.extrapolate(step, &mut tick) {
                    return true;
                }
                self.slide(tick.momentum.velocity, &mut tick);
            }
            gait => {
                self.slide(wanted, &mut tick);
                tick.momentum.carry(wanted);
                self.floor_tracker = None;
                if gait == Gait::Place {
                    // The slide was only for the flags that animations read.
                    node.set_transform(transform.translated(vector(input.offset)));
                }
            }
        }
        self.transform = node.transform_in_tree();
        if !tick.is_unobstructed {
            // The way was cleared from where the body was, and not from where it has slid to.
            self.clearance.invalidate();
            self.stay_out_of_solids(old_basis, &mut tick);
        }
        self.undo_overshoot(transform, if was_thrown { old_velocity * delta } else { input.offset }, &mut tick);
        true
    }

    /// Clears cached results after the game has moved or turned the body. Returns whether the game is carrying a
    /// corpse.
    fn detect_teleport(&mut self, transform: Transform3D, config: &MotorConfig, momentum: &mut Momentum) -> bool {
        let old = self.transform.replace(transform);
        self.clearance.invalidate();
        if old.is_some_and(|old| old.origin == transform.origin) && !config.is_down {
            return false;
        }
        self.floor_tracker = None;
        self.real_velocity = None;
        self.slides_to_escape = SLIDES_TO_ESCAPE;
        let is_carried = config.is_down && old.is_some();
        if is_carried {
            *momentum = Momentum::default();
        }
        is_carried
    }

    fn is_clear(&mut self, step: Vec3, hover: f32, tick: &mut MotorStep) -> bool {
        let collider = self.collider(tick);
        let origin = vec3(tick.transform.origin) + self.up * hover;
        self.clearance.allows(tick.context, collider, origin, step, tick.input.is_distant)
    }

    fn collider(&self, tick: &MotorStep) -> Collider {
        Collider { body: self.rid, basis: tick.transform.basis }
    }

    /// Moves the body by `step` without a slide, if the last slide's flags and velocity would still be right.
    fn extrapolate(&mut self, step: Vec3, tick: &mut MotorStep) -> bool {
        let velocity = step / tick.context.delta;
        let lag = 0.02 + VELOCITY_LAG[usize::from(tick.input.is_distant)] * velocity.length();
        tick.is_unobstructed = self.slides_to_escape == 0;
        self.rest_ticks = if step == Vec3::ZERO { self.rest_ticks + 1 } else { 0 };
        if self.rest_ticks > REST_TICKS || self.real_velocity.is_none_or(|real| real.distance(velocity) > lag) {
            return false;
        }
        if step != Vec3::ZERO || self.transform != Some(tick.transform) {
            tick.node.set_transform(tick.transform.translated(vector(step)));
            self.transform = tick.node.transform();
        }
        true
    }

    fn extrapolate_on_floor(&mut self, tick: &mut MotorStep) -> bool {
        let level = tick.momentum.velocity * self.free_axes * tick.context.delta;
        let Some(floor_tracker) = &mut self.floor_tracker else { return false };
        let feet = tick.config.feet(&tick.transform);
        let Some(lift) = floor_tracker.check(&self.body, feet, level, tick.config, tick.context) else { return false };
        tick.transform.origin += vector::<Vector3>(self.up * lift);
        let step = level + self.up * floor_tracker.rise(level);
        self.is_clear(step, HOVER, tick) && self.extrapolate(step, tick)
    }

    fn stepper<'a>(&self, tick: &MotorStep<'a, '_>) -> StairStepper<'a> {
        let collider = self.collider(tick);
        let origin = vec3(tick.transform.origin);
        StairStepper { collider, origin, up: self.up, floor_cosine: self.body.floor_cosine(), config: tick.config }
    }

    fn slide_on_floor(&mut self, tick: &mut MotorStep) {
        let up = self.up;
        let start = tick.transform;
        let level = tick.momentum.velocity * self.free_axes * tick.context.delta;
        self.step_and_slide(level, tick);
        let Some(transform) = tick.node.transform_in_tree() else { return };
        tick.transform = transform;
        let mut is_on_floor = self.body.is_on_floor();
        // GodotPhysics now and then snaps a body into an even floor.
        let rise = self.floor_tracker.as_ref().map_or(0.0, |floor_tracker| floor_tracker.rise(level));
        tick.is_unobstructed &= vec3(transform.origin - start.origin).dot(up) > rise - SNAP / 2.0;
        if !is_on_floor && let Some(down) = self.stepper(tick).descend(tick.context) {
            let drop = -down.dot(up);
            tick.node.set_transform(transform.translated(vector(down + up * drop.min(SKIN))));
            is_on_floor = tick.node.is_in_tree() && self.body.snap_down(SNAP);
            if level == Vec3::ZERO && transform.origin.distance_to(start.origin) + drop < SNAP / 2.0 {
                // Each slide would otherwise push it a little further off the edge that it rests on.
                tick.node.set_transform(start);
                self.real_velocity = Some(Vec3::ZERO);
            }
        }
        self.update_floor(is_on_floor, tick);
    }

    /// Slides the body by a `level` step, from the top of any stair that is in the way.
    fn step_and_slide(&mut self, level: Vec3, tick: &mut MotorStep) {
        let up = self.up;
        let delta = tick.context.delta;
        let start = tick.transform;
        // Uphill it is sent along the slope, where a level slide would lose speed.
        let step =
            level + up * self.floor_tracker.as_ref().map_or(0.0, |floor_tracker| floor_tracker.rise(level).max(0.0));
        if level == Vec3::ZERO {
            return self.slide(level, tick);
        }
        let stepper = self.stepper(tick);
        let is_occupied = !tick.is_unobstructed
            && self.clearance.is_occupied(stepper.collider, stepper.origin + step + up * HOVER, tick.context);
        if !tick.is_unobstructed
            && let Some(lift) = stepper.climb(level, is_occupied, tick.context)
        {
            tick.transform = start.translated(vector(up * lift));
            return self.slide(level / delta, tick);
        }
        self.slide(step / delta, tick);
        // GodotPhysics can snag a body on the seams of an open floor. It gets past from a little higher.
        let is_held = |end: Transform3D| vec3(end.origin - start.origin).dot(level) < 0.5 * level.length_squared();
        let is_open = !is_occupied && level.length() < tick.config.shape.radius;
        if is_open && tick.node.transform_in_tree().is_some_and(is_held) && self.body.platform_velocity() == Vec3::ZERO
        {
            tick.transform = start.translated(vector(up * HOVER));
            self.slide(step / delta, tick);
        }
    }

    fn fall(&mut self, wanted: Vec3, tick: &mut MotorStep) {
        tick.momentum.fall(wanted, self.up, self.body.gravity(), tick.context.delta);
        let speed = -tick.momentum.velocity.dot(self.up);
        self.slide(tick.momentum.velocity, tick);
        let Some(transform) = tick.node.transform_in_tree() else { return };
        tick.transform = transform;
        // A round body may come down on the edges of stairs, which the engine takes for walls.
        let is_on_floor = self.body.is_on_floor()
            || (speed > 0.0
                && self.body.is_touching()
                && self.stepper(tick).descend(tick.context).is_some_and(|down| down.length() < SNAP / 2.0)
                && self.body.snap_down(SNAP));
        self.update_floor(is_on_floor, tick);
        if (FREE_FALL..FREE_FALL + 1.0).contains(&speed) && !self.has_stood && !tick.config.is_down {
            self.report_fall(tick.node.id());
        }
    }

    /// Updates the floor state after a slide. A floor supports the body only while gravity presses it there.
    fn update_floor(&mut self, is_on_floor: bool, tick: &mut MotorStep) {
        if !tick.node.is_in_tree() {
            return;
        }
        let gravity = self.body.gravity();
        let is_held = is_on_floor && -gravity.dot(self.up) >= self.body.floor_cosine() * gravity.length();
        tick.momentum.is_falling = !is_held;
        let old = self.floor_tracker.take();
        if !is_held {
            return;
        }
        self.has_stood = true;
        tick.momentum.velocity = tick.momentum.velocity.reject_from_normalized(self.up);
        let normal = self.body.floor_normal().try_normalize().unwrap_or(self.up);
        self.floor_tracker = Some(FloorTracker::new(self.up, normal, gravity, old));
    }

    fn slide(&mut self, velocity: Vec3, tick: &mut MotorStep) {
        if self.transform.take() != Some(tick.transform) {
            tick.node.set_transform(tick.transform);
        }
        self.rest_ticks = 0;
        self.real_velocity = None;
        if !tick.node.is_in_tree() {
            return;
        }
        self.body.set_velocity(velocity);
        let has_hit = self.body.move_and_slide();
        let slide = self.read_slide(has_hit).and_then(|slide| self.redo_flung_slide(slide, velocity, tick));
        let Some(Slide { has_hit, left, real, is_on_platform }) = slide else { return };
        tick.momentum.velocity = left;
        let is_steady = !(is_on_platform || (has_hit && self.body.is_touching()));
        self.real_velocity = Some(real).filter(|&real| is_steady || real == Vec3::ZERO);
        if has_hit {
            self.clearance.invalidate();
            self.collision_exceptions.begin(tick.input.passes, tick.context);
            if !tick.config.shape.is_side_on {
                self.body.round_corner(velocity, tick.config.shape.radius);
            }
        }
    }

    fn report_fall(&self, body: InstanceId) {
        let from_above = if self.body.may_be_side_on() {
            " If the game is seen from above, set its motion_mode to Floating."
        } else {
            ""
        };
        report::warning(
            body,
            &format!(
                "it is falling and has found no floor. Raise it until its collision shape is above the floor, and check its collision_mask.{from_above}"
            ),
        );
    }
}

/// One tick's work on one body.
struct MotorStep<'a, 'b> {
    node: &'a Spatial,
    /// Where the body is to move from, already turned.
    transform: Transform3D,
    input: MoveInput,
    config: &'a MotorConfig,
    momentum: &'a mut Momentum,
    context: &'a mut MotorContext<'b>,
    /// Whether the way is clear and the floor even, so that a slide only renews the body's flags.
    is_unobstructed: bool,
}
