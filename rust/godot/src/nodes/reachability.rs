//! Answers an agent's reachability queries at once, from the current state of its nodes.

use std::collections::HashSet;

use glam::Vec3;
use godot::prelude::*;
use wary_core::base::ObjectId;
use wary_core::nav::graph::{BodyAbilities, GraphQuery, WaypointGraph};

use crate::bridge::{AgentLayout, ComponentLink};
use crate::engine::{Body, Space, StaticGeometry};
use crate::signals;
use crate::support::{check, report};

/// Runs `ask`, which is also given the position of the body's feet. None if the body is outside the tree.
fn with_queries<R>(
    link: &ComponentLink,
    method: &str,
    ask: impl FnOnce(&mut GraphQuery, &WaypointGraph, Vec3) -> R,
) -> Option<R> {
    let layout = AgentLayout::of(&link.handle())?;
    let is_side_on = layout.is_side_on(!link.read(|agent| agent.config().shape.is_side_on));
    let mut body = layout.body(is_side_on).filter(Body::is_in_world)?;
    let world = layout.world()?;
    if !world.await_physics() {
        let problem = format!(
            "{method} finds nothing, because physics runs on its own thread and has not started. Call it after a physics tick."
        );
        report::error(link.id(), &problem);
        return None;
    }
    let graph = layout.waypoint_graph(&body);
    let shape = body.shape();
    let who = BodyAbilities::new(&shape, &layout.tuning(), graph.limits.is_flat);
    let feet = shape.feet(body.pose()?.position);
    let own = HashSet::from([body.id()]);
    let (mut space, profile, class) =
        (Space::new(world), layout.tuning(), link.read(|agent| agent.config().body_class()));
    let mut geometry = StaticGeometry(&mut space, &own);
    Some(match link.handle().simulation() {
        Some((simulation, _)) => simulation.with_engine(|it| {
            ask(
                &mut GraphQuery::new(&graph, who, &mut geometry)
                    .for_traveller(it.navigation().traveller(&profile, class)),
                &graph,
                feet,
            )
        }),
        None => ask(&mut GraphQuery::new(&graph, who, &mut geometry), &graph, feet),
    })
}

pub(super) fn is_directly_reachable(link: &ComponentLink, goal: Vec3) -> bool {
    check::point(link.id(), "is_directly_reachable()'s location", goal)
        .and_then(|goal| {
            with_queries(link, "is_directly_reachable()", |query, _, feet| query.is_directly_reachable(feet, goal))
        })
        .unwrap_or(false)
}

pub(super) fn anchor(link: &ComponentLink) -> Option<ObjectId> {
    with_queries(link, "get_anchor()", |query, graph, feet| Some(graph.object(query.anchor(feet)?)))?
}

/// The waypoints, and whether they lead to the goal.
pub(super) fn find_path_toward(link: &ComponentLink, goal: Vec3) -> (Box<[InstanceId]>, bool) {
    if link.handle().properties().graph.is_none() {
        report::error(
            link.id(),
            "find_path_toward() finds no route, because waypoint_graph is not set. Give it a graph.",
        );
    }
    let find = |goal| {
        with_queries(link, "find_path_toward()", |query, graph, feet| {
            let route = query.find_path(feet, goal);
            let nodes =
                route.waypoints.iter().filter_map(|&waypoint| InstanceId::try_from_i64(graph.object(waypoint).0));
            (nodes.collect(), route.is_complete, route.has_no_anchor && !graph.is_empty())
        })
    };
    let (nodes, is_complete, has_no_anchor) =
        check::point(link.id(), "find_path_toward()'s location", goal).and_then(find).unwrap_or_default();
    if has_no_anchor {
        signals::warn_no_reachable_waypoint(&link.handle());
    }
    (nodes, is_complete)
}
