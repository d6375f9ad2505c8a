//! Validates arguments from scripts. Each check reports the value that it rejects.

use glam::Vec3;
use godot::prelude::*;
use wary_core::base::Numbered;

use crate::support::report;

/// Beyond this, squared distances overflow.
const MAX_COORDINATE: f32 = 1e15;

/// The largest impulse, in metres a second.
const MAX_IMPULSE: f32 = 1000.0;

/// Whether a point is finite, and small enough for the core's arithmetic.
pub fn is_usable(point: Vec3) -> bool {
    point.abs().cmplt(Vec3::splat(MAX_COORDINATE)).all()
}

/// A finite position. `what` names the argument in the message.
pub fn point(subject: InstanceId, what: &str, point: Vec3) -> Option<Vec3> {
    if !is_usable(point) {
        report::error(subject, &format!("{what} is {point}, and is ignored. Give a finite position."));
    }
    is_usable(point).then_some(point)
}

/// A finite velocity of at most [`MAX_IMPULSE`].
pub fn impulse(subject: InstanceId, velocity: Vec3) -> Option<Vec3> {
    let is_valid = velocity.length() <= MAX_IMPULSE;
    if !is_valid {
        report::error(
            subject,
            &format!(
                "apply_impulse()'s velocity is not finite, or is over {MAX_IMPULSE} m/s, and is ignored. Give a smaller velocity."
            ),
        );
    }
    is_valid.then_some(velocity)
}

/// A finite number that is not negative.
pub fn amount(subject: InstanceId, what: &str, value: f32) -> Option<f32> {
    let is_valid = value.is_finite() && value >= 0.0;
    if !is_valid {
        report::error(subject, &format!("{what} is {value}, and is ignored. Give a finite number, 0 or more."));
    }
    is_valid.then_some(value)
}

/// A finite number that is above 0.
pub fn positive(subject: InstanceId, what: &str, value: f32) -> Option<f32> {
    let is_valid = value.is_finite() && value > 0.0;
    if !is_valid {
        report::error(subject, &format!("{what} is {value}, and is ignored. Give a finite number above 0."));
    }
    is_valid.then_some(value)
}

/// A number from 0 to 1. Games compute these by division, so a small overshoot is clamped without a message.
pub fn fraction(subject: InstanceId, what: &str, value: f32) -> Option<f32> {
    let is_valid = value <= 2.0;
    if !is_valid {
        report::error(subject, &format!("{what} is {value}, and is ignored. Give a number from 0 to 1."));
    }
    is_valid.then(|| value.clamp(0.0, 1.0))
}

/// One of the constants on `Wary` that start with `prefix`.
pub fn constant<T: Numbered>(subject: InstanceId, what: &str, prefix: &str, number: i64) -> Option<T> {
    let value = T::from_number(number);
    if value.is_none() {
        report::error(
            subject,
            &format!("{what} is {number}, and is ignored. Give one of the Wary.{prefix}_… constants."),
        );
    }
    value
}

/// Whether each side of a `size` property is an [`amount`].
pub fn is_size<const N: usize>(subject: InstanceId, sides: [f32; N]) -> bool {
    !sides.map(|side| amount(subject, "a side of size", side)).contains(&None)
}
