//! The warnings for the properties of 2D nodes that are in metres, and look like pixels.

use godot::obj::WithBaseField;
use godot::prelude::*;
use wary_core::assets::review::PixelScale;

use crate::bridge::ComponentLink;
use crate::engine::Dimension;
use crate::support::{report, settings};
use crate::{bridge, engine};

/// A class, a property, its unit, and the value from which it is suspect.
const LIMITS: &[(&str, &str, &str, f32)] = &[
    ("WaryAgent2D", "physics_range", "m", 200.0),
    ("WaryAlarm2D", "radius", "m", 250.0),
    ("WaryLadder2D", "speed", "m/s", 16.0),
    ("WaryLift2D", "speed", "m/s", 24.0),
    ("WaryProjectile2D", "speed", "m/s", 150.0),
    ("WaryProjectile2D", "gravity", "m/s²", 150.0),
    ("WaryProjectile2D", "blast_radius", "m", 24.0),
    ("WaryReplicator", "visibility_range", "m", 250.0),
    ("WaryTarget2D", "walk_noise_speed", "m/s", 16.0),
    ("WaryTarget2D", "run_noise_speed", "m/s", 30.0),
    ("WaryWaypointGraph2D", "link_range", "m", 64.0),
    ("WaryWaypointGraph2D", "step_height", "m", 4.0),
];
/// The same for the distance that `follow()` is given.
const FOLLOW_LIMIT: f32 = 16.0;

pub(super) fn problems<T: WithBaseField + Inherits<Node>>(class: &T) -> Vec<String> {
    let node = class.to_gd().upcast::<Node>();
    settings::read_scale();
    let dimension = engine::ancestry(node.clone()).find_map(|it| Dimension::of(&it)).unwrap_or_default();
    let Some(scale) = dimension.pixels_per_meter().map(PixelScale::new) else { return Vec::new() };
    let own = LIMITS.iter().filter(|(class, ..)| node.is_class(*class));
    own.filter_map(|&(_, name, unit, limit)| {
        scale.check(&format!("its {name}"), node.get(name).try_to().ok()?, unit, limit)
    })
    .collect()
}

pub(super) fn check_follow_distance(link: &ComponentLink, distance: f32) {
    let of_node =
        || engine::find(link.id()).and_then(|node| Dimension::of(&node)?.pixels_per_meter()).map(PixelScale::new);
    // An agent is not configured until its first tick.
    let scale = link.read(|agent| bridge::pixel_scale(agent.config())).or_else(of_node);
    if let Some(problem) = scale.and_then(|scale| scale.check("follow()'s distance", distance, "m", FOLLOW_LIMIT)) {
        report::warning(link.id(), &problem);
    }
}
