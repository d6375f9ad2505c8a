//! Reads a patrol path node into the core's route, and validates it.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::Vec3;
use godot::prelude::*;
use wary_core::locomotion::patrol::{PatrolMode, Route, Stop};

use super::node_traits;
use super::node_traits::{PatrolPathNode, SmartObjectNode};
use crate::engine;
use crate::engine::Spatial;
use crate::support::{check, report};

/// A signal that only 3D paths have.
pub const CURVE_CHANGED: &str = "curve_changed";

/// A path's settings for one of its stops.
pub struct StopOverride {
    pub wait: f32,
    pub look: Vec3,
    pub animation: StringName,
    pub smart_object: NodePath,
}

/// A patrol path's properties, apart from its curve.
pub struct PatrolSettings {
    pub mode: PatrolMode,
    pub wait: f32,
    pub overrides: Vec<Option<StopOverride>>,
}

fn settings_of(path: &Gd<Node>) -> Option<PatrolSettings> {
    Some(node_traits::with_trait::<dyn PatrolPathNode>(path)?.dyn_bind().patrol_settings())
}

fn object_of(path: &Gd<Node>, stop: &StopOverride) -> Option<InstanceId> {
    let node = (!stop.smart_object.is_empty()).then(|| path.get_node_or_null(&stop.smart_object))??;
    node_traits::with_trait::<dyn SmartObjectNode>(&node).map(|_| node.instance_id())
}

/// A path as the core walks it; none if it is out of the tree or has no usable points.
pub fn read_route(id: InstanceId) -> Option<Route> {
    let path = Spatial::find(id)?;
    let PatrolSettings { mode, wait, overrides } = settings_of(&path.node())?;
    let mut stops = engine::stops_of_curve(&path);
    if overrides.iter().skip(stops.len()).any(Option::is_some) {
        report::warning(id, "stops has more entries than the curve has points, and the rest are ignored. Remove them.");
    }
    for (index, stop) in stops.iter_mut().enumerate() {
        stop.wait = wait;
        if let Some(Some(custom)) = overrides.get(index) {
            if custom.wait.is_nan() || custom.wait >= 0.0 {
                stop.wait = check::amount(id, &format!("the wait_time of stop {index}"), custom.wait).unwrap_or(wait);
            }
            stop.look = engine::world_direction(&path, custom.look);
            stop.animation = (!custom.animation.is_empty()).then(|| custom.animation.to_string().into());
            stop.object = object_of(&path.node(), custom).map(engine::object_id);
            if stop.object.is_none() && !custom.smart_object.is_empty() {
                let problem = format!(
                    "the smart_object of stop {index}, \"{}\", is not a smart object, so guards only wait there. Give a path from this node.",
                    custom.smart_object
                );
                report::warning(id, &problem);
            }
        }
    }
    validated(id, mode, stops)
}

/// A hash of the parts of a path that send no signal when edited. It is compared only within one run.
pub fn stops_fingerprint(id: InstanceId) -> Option<u64> {
    let path = engine::find::<Node>(id)?;
    let mut hasher = DefaultHasher::new();
    for custom in settings_of(&path)?.overrides {
        custom
            .map(|it| ([it.wait, it.look.x, it.look.z].map(f32::to_bits), object_of(&path, &it), it.animation))
            .hash(&mut hasher);
    }
    if !path.has_signal(CURVE_CHANGED) {
        path.get("curve").try_to::<Gd<Resource>>().ok().map(|curve| curve.get("_data").hash_u32()).hash(&mut hasher);
    }
    Some(hasher.finish())
}

/// The route that guards can make of a path's stops, if any.
fn validated(path: InstanceId, mode: PatrolMode, mut stops: Vec<Stop>) -> Option<Route> {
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
    let is_at_first = |point: &Vec3| point.distance(first) < 0.01;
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
