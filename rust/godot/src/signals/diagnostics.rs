//! Turns the core's events about a faulty level into messages for the developer.

use glam::Vec3;
use godot::obj::InstanceId;
use wary_core::agent::Component;
use wary_core::base::ObjectId;
use wary_core::query::MAX_SAMPLES;

use crate::bridge::AgentHandle;
use crate::engine::Dimension;
use crate::support::report;

/// The remedy for a smart object that cannot be reached.
pub const REACH_ADVICE: &str = "Move it to within 1.5 m of ground that guards walk on, with no wall between, or add a marker child where its user stands.";

/// Warns that the agent cannot get onto its waypoint graph.
pub fn warn_no_reachable_waypoint(handle: &AgentHandle) {
    let Some(node) = handle.node(Component::Agent) else { return };
    let is_floating = handle.dimension() == Dimension::Two
        && handle.read(|agent| !agent.config().shape.is_side_on && !agent.config().profile.can_fly);
    let hint = if is_floating {
        " To walk and jump, its body must be a CharacterBody2D whose motion_mode is Grounded."
    } else {
        ""
    };
    let problem = format!(
        "it can go straight to no waypoint of its waypoint_graph, so it cannot use that. Add a waypoint on its ground and in its sight, check the graph's collision_mask, and bake.{hint}"
    );
    report::warning(node, &problem);
}

pub(super) fn report_oversized_query(handle: &AgentHandle) {
    if let Some(lead) = handle.lead_node() {
        let problem = format!(
            "a query of its would make over {MAX_SAMPLES} samples, so it finds nothing. Lower the generator's radius, or widen its spacing."
        );
        report::error(lead, &problem);
    }
}

pub(super) fn warn_stop_unreachable(handle: &AgentHandle, index: usize) {
    let advice = match handle.read(|agent| agent.config().graph.as_ref().map(|graph| graph.id.is_some())) {
        Some(true) => "Move it to where the body can go straight from a waypoint, or add waypoints on the way.",
        Some(false) => "The agent has no waypoint_graph, and so can only go straight. Give it one.",
        None => "Move it onto the navigation mesh, or give the guard the key to any locked door on the way.",
    };
    warn_stop_skipped(handle, index, "cannot be reached", advice);
}

pub(super) fn warn_stop_blocked(handle: &AgentHandle, index: usize, position: Vec3) {
    let dimension = handle.dimension();
    let advice = match dimension {
        Dimension::Three => {
            "clear what is in its way there, raise its profile's step_height, or bake with a wider agent_radius"
        }
        Dimension::Two => {
            "bake with the walls under the region, make the body smaller or round, or raise the region's agent_radius or wary/2d/tile_margin"
        }
    };
    let advice = format!("It got stuck at {}: {advice}.", dimension.variant((position * 10.0).round() / 10.0));
    warn_stop_skipped(handle, index, "was not reached", &advice);
}

fn warn_stop_skipped(handle: &AgentHandle, index: usize, what: &str, advice: &str) {
    let route = handle.read(|agent| agent.route().map(|route| route.id.0)).and_then(InstanceId::try_from_i64);
    if let (Some(route), Some(node)) = (route, handle.node(Component::Agent)) {
        let problem = format!("point {index} {what} by {}, so it is skipped. {advice}", report::describe(node));
        report::warning(route, &problem);
    }
}

/// With `stuck_at`, the agent had a path. The message names no guard, so that it is printed once however many try.
pub(super) fn warn_object_unused(handle: &AgentHandle, object: ObjectId, stuck_at: Option<Vec3>) {
    let problem = match stuck_at.map(|position| handle.dimension().variant(position.round())) {
        Some(place) => format!(
            "a guard got stuck at {place} on its way here, and does something else. Clear what is in its way there, or bake again."
        ),
        None => format!("a guard cannot get to it, and does something else. {REACH_ADVICE}"),
    };
    if let Some(object) = InstanceId::try_from_i64(object.0) {
        report::warning(object, &problem);
    }
}

/// The warning for a guard that wants a tag which no smart object has.
pub fn unknown_tag_warning(tag: &str) -> String {
    format!(
        "no smart object has the tag \"{tag}\", so it does something else. Add that to an object's tags, or correct the spelling."
    )
}

pub(super) fn warn_unknown_tag(handle: &AgentHandle, tag: &str) {
    if let Some(lead) = handle.lead_node() {
        report::warning(lead, &unknown_tag_warning(tag));
    }
}
