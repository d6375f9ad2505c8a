//! Checks a route, in any number of dimensions.

use godot::prelude::*;
use wary_core::patrol::{PatrolMode, Route, Stop};

use crate::{check, engine, report};

/// The route that guards can make of a path's stops, if any.
pub(super) fn checked(path: InstanceId, mode: PatrolMode, mut stops: Vec<Stop>) -> Option<Route> {
    let Some(first) = stops.first().map(|stop| stop.position) else {
        report::warning(path, "its curve has no points, so its guards keep their posts. Add at least two.");
        return None;
    };
    let points = || stops.iter().flat_map(|stop| stop.bends.iter().chain([&stop.position]));
    if !points().all(|&point| check::is_usable(point)) {
        report::error(
            path,
            "its curve has a point that is not finite, so its guards keep their posts. Move that point.",
        );
        return None;
    }
    let is_at_first = |point: &glam::Vec3| point.distance(first) < 0.01;
    if points().all(is_at_first) {
        report::warning(
            path,
            "its curve is a single place, so its guards go there and stay. Add a point somewhere else.",
        );
        stops.truncate(1);
    } else if mode == PatrolMode::Loop {
        // A loop that is closed by repeating its first point would otherwise wait there twice.
        stops.pop_if(|last| is_at_first(&last.position));
    }
    Some(Route { id: engine::object_id(path), mode, stops })
}
