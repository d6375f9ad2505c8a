//! An agent's questions about where its body can go, answered at once from the nodes as they stand.

use std::collections::HashSet;

use glam::Vec3;
use godot::prelude::*;
use wary_core::ObjectId;
use wary_core::waypoints::{Network, Traveller, Ways};

use crate::engine::{Body, Scenery, Space};
use crate::runtime::{Layout, Member};
use crate::{check, report};

impl Member {
    /// `ask` is also given the body's feet. None if the body is nowhere.
    fn on_ways<R>(&self, method: &str, ask: impl FnOnce(&mut Ways, &Network, Vec3) -> R) -> Option<R> {
        let layout = Layout::of(&self.seat())?;
        let is_side_on = layout.is_side_on(!self.read(|actor| actor.setup().figure.is_side_on));
        let (mut body, world) = (layout.body(is_side_on).filter(Body::is_in_world)?, layout.world()?);
        if !world.await_physics() {
            let problem = format!(
                "{method} finds nothing, because physics runs on its own thread and has not started. Call it after a physics tick."
            );
            report::error(self.id(), &problem);
            return None;
        }
        let (network, figure) = (layout.network(&body), body.figure());
        let who = Traveller::new(&figure, &layout.tuning(), network.limits.is_flat);
        let (feet, own) = (figure.feet(body.pose()?.position), HashSet::from([body.id()]));
        Some(ask(&mut Ways::new(&network, who, &mut Scenery(&mut Space::new(world), &own)), &network, feet))
    }

    pub(super) fn is_directly_reachable(&self, goal: Vec3) -> bool {
        check::point(self.id(), "is_directly_reachable()'s location", goal)
            .and_then(|goal| {
                self.on_ways("is_directly_reachable()", |ways, _, feet| ways.is_directly_reachable(feet, goal))
            })
            .unwrap_or(false)
    }

    pub(super) fn anchor(&self) -> Option<ObjectId> {
        self.on_ways("get_anchor()", |ways, network, feet| Some(network.object(ways.anchor(feet)?)))?
    }

    /// The waypoints, and whether they lead to the goal.
    pub(super) fn find_path_toward(&self, goal: Vec3) -> (Box<[InstanceId]>, bool) {
        if self.seat().wishes().graph.is_none() {
            report::error(
                self.id(),
                "find_path_toward() finds no route, because waypoint_graph is not set. Give it a graph.",
            );
        }
        let find = |goal| {
            self.on_ways("find_path_toward()", |ways, network, feet| {
                let route = ways.find_path(feet, goal);
                if route.is_adrift && !network.is_empty() {
                    self.seat().report_adrift();
                }
                let nodes =
                    route.waypoints.iter().filter_map(|&waypoint| InstanceId::try_from_i64(network.object(waypoint).0));
                (nodes.collect(), route.is_complete)
            })
        };
        check::point(self.id(), "find_path_toward()'s location", goal).and_then(find).unwrap_or_default()
    }
}
