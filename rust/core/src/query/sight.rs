//! The tests that cast rays between a place and a context: sight, line of fire and cover.

use glam::Vec3;

use super::measure::RAY_COST;
use super::{ContextPoint, QueryEnvironment};
use crate::base::ObjectId;
use crate::base::geometry::bearing;

/// Cover is at most this far ahead of the body. A place deep in its shadow would look like the open.
const COVER_DISTANCE: f32 = 1.6;
/// How far an agent steps out of cover to fire, beyond its own width.
const LEAN_STEP: f32 = 0.7;

/// Whether a place is in plain view of a context, or else wholly hidden from it. A `height` of 0 is the body's own.
pub(super) fn is_as_wanted(
    environment: &mut QueryEnvironment,
    place: Vec3,
    context: ContextPoint,
    height: f32,
    is_wanted: bool,
) -> bool {
    let height = if height > 0.0 || is_wanted { height } else { environment.shape.height };
    let head = if height > 0.0 { place + environment.up * height } else { eye_at(environment, place) };
    let mask = environment.occlusion_mask;
    if is_wanted {
        across(environment, head, context).into_iter().all(|from| is_in_view(environment, from, context.eye, context))
    } else {
        is_hidden(environment, [place, head], context, mask)
    }
}

/// Whether the context's head or chest can be seen and shot from a place.
pub(super) fn has_line_of_fire(environment: &mut QueryEnvironment, place: Vec3, context: ContextPoint) -> bool {
    let (eyes, weapon) = (across(environment, eye_at(environment, place), context), environment.weapon);
    let needs_shot_rays = !weapon.is_straight() || weapon.mask & !environment.occlusion_mask != 0;
    let chest = context.ground.lerp(context.eye, 2.0 / 3.0);
    [context.eye].into_iter().chain((chest != context.eye).then_some(chest)).any(|aim| {
        eyes.into_iter().all(|eye| {
            is_in_view(environment, eye, aim, context)
                && (!needs_shot_rays
                    || weapon
                        .find_trajectory([eye, aim], |from, to, mask| {
                            let body = begin_ray(environment, context);
                            environment.world.stops_shot(environment.agent, body, from, to, mask)
                        })
                        .is_some())
        })
    })
}

/// Whether something close by hides the body, which has a line of fire from there when it stands, or from a step to one side.
pub(super) fn is_cover(environment: &mut QueryEnvironment, place: Vec3, context: ContextPoint) -> bool {
    let (shape, crouch_height) = (environment.shape, environment.crouch_height);
    let height = if crouch_height > 0.0 { crouch_height.min(shape.height) } else { shape.height };
    let mask = environment.occlusion_mask & environment.weapon.mask;
    let head = place + environment.up * height;
    // A mesh may have been baked for a thinner body, which leaves this one no room to arrive.
    let (waist, room) = (place.midpoint(head), shape.radius - environment.arrival_distance);
    let (ahead, body) =
        (head.move_towards(context.eye, COVER_DISTANCE + shape.radius), begin_ray(environment, context));
    if environment.world.is_clear(environment.agent, body, head, ahead, mask)
        || !is_hidden(environment, [place, head], context, mask)
        || (room > 0.0 && !is_in_view(environment, waist, waist.move_towards(context.eye, room), context))
    {
        return false;
    }
    if height < shape.height && has_line_of_fire(environment, place, context) {
        return true;
    }
    let step = sideways(environment, place, context) * (2.0 * shape.radius + LEAN_STEP);
    [place + step, place - step].into_iter().any(|beside| {
        environment.ground(beside).is_some_and(|beside| {
            let [own, other] = [place, beside].map(|ground| eye_at(environment, ground));
            is_in_view(environment, own, other, context) && has_line_of_fire(environment, beside, context)
        })
    })
}

/// Whether the head, both sides, the legs and the chest are all hidden.
fn is_hidden(environment: &mut QueryEnvironment, [feet, head]: [Vec3; 2], context: ContextPoint, mask: u32) -> bool {
    across(environment, head, context).into_iter().chain([0.2, 0.7].map(|share| feet.lerp(head, share))).all(|point| {
        // A ray that starts inside a wall misses it, so one that looks for cover ends at the place.
        let body = begin_ray(environment, context);
        environment.world.obstacle(environment.agent, body, context.eye, point, mask).is_some()
    })
}

fn is_in_view(environment: &mut QueryEnvironment, from: Vec3, to: Vec3, context: ContextPoint) -> bool {
    let body = begin_ray(environment, context);
    environment.world.is_clear(environment.agent, body, from, to, environment.occlusion_mask)
}

/// Counts a ray, and returns the body that it must pass through.
fn begin_ray(environment: &mut QueryEnvironment, context: ContextPoint) -> ObjectId {
    environment.work += RAY_COST;
    environment.rays += 1;
    context.body.or(environment.own.body).unwrap_or(ObjectId(-1))
}

fn eye_at(environment: &QueryEnvironment, place: Vec3) -> Vec3 {
    place + environment.own.eye - environment.own.ground
}

/// The middle of the body and both its sides, which must agree so that stopping a little short changes nothing.
fn across(environment: &QueryEnvironment, middle: Vec3, context: ContextPoint) -> [Vec3; 3] {
    let aside = sideways(environment, middle, context) * environment.margin;
    [middle, middle + aside, middle - aside]
}

/// The way that a body can step, across the line to a context. Seen from the side, it can only step along that line.
fn sideways(environment: &QueryEnvironment, place: Vec3, context: ContextPoint) -> Vec3 {
    match environment.shape.is_side_on {
        true => Vec3::X,
        false => bearing(place, context.ground).unwrap_or(environment.heading).cross(Vec3::Y),
    }
}
