//! Takes a body off its path to get past other agents.

use glam::Vec3;

use super::{Journey, Map, Mobile, Mover};
use crate::avoidance::{self, Neighbour};
use crate::geometry::{flat, flat_distance};
use crate::waypoints::Solids;

/// How far from a goal that others are standing on a body may give up pressing toward it.
const CROWDED_GOAL: f32 = 4.0;

impl Mover {
    /// Whether the body has a path on which it could meet someone.
    pub(crate) fn may_steer(&self, body: &Mobile) -> bool {
        // With no copy of the mesh, nothing would stop a sidestep from going over an edge.
        let knows_ground = matches!(body.terrain.map, Map::Copy(_) | Map::Absent) || body.network.is_some();
        body.profile.avoidance_enabled && knows_ground && self.is_travelling() && self.crossing.is_none()
    }

    /// Chooses the detour, if any, to hold for the next `interval`. `neighbours` come nearest first.
    pub(crate) fn steer(&mut self, body: &Mobile, neighbours: &[Neighbour], interval: f32, solids: &mut dyn Solids) {
        let was_off_path = self.detour.take().is_some();
        if neighbours.is_empty() && !was_off_path {
            self.avoider.forget_jam();
            return;
        }
        if let Some(network) = body.network {
            let is_near =
                |journey: &&mut Journey| journey.via.is_empty() && journey.goal.distance(body.feet) < CROWDED_GOAL;
            let queued = self.journey(body.now).filter(is_near).filter(|it| is_queued_at(it.goal, body, neighbours));
            if let Some(journey) = queued {
                journey.settle_for_here();
            } else if !body.figure.is_side_on {
                self.steer_on_network(body, body.ways(network, solids), was_off_path, neighbours, interval);
            }
            return;
        }
        let layers = body.profile.navigation_layers;
        let ground = body.terrain.mesh().zip(self.footing.locate(body));
        let Some(journey) = self.journey(body.now).filter(|_| ground.is_some() == body.terrain.mesh().is_some()) else {
            return;
        };
        if was_off_path {
            journey.review(body.feet, |corner| ground.is_none_or(|(mesh, at)| mesh.walkable_line(at, corner, layers)));
        }
        let Some(direction) = journey.direction(body.feet) else { return };
        let to_go = if journey.via.is_empty() { journey.remaining(body.feet) } else { f32::MAX };
        if to_go < CROWDED_GOAL && is_queued_at(journey.goal, body, neighbours) {
            return journey.settle_for_here();
        }

        let mover = self.as_avoider(body, direction, to_go);
        let slide = |point| ground.map_or(point, |(mesh, at)| mesh.slide(at, point, layers).point);
        self.detour = self.avoider.steer(&mover, neighbours, interval, slide);
    }

    pub(super) fn as_avoider(&self, body: &Mobile, direction: Vec3, to_go: f32) -> avoidance::Mover {
        avoidance::Mover {
            position: body.feet,
            velocity: flat(self.desired_velocity),
            // Slowing for the goal keeps it from dodging someone who stands beyond that.
            preferred: direction * body.speed.min(0.5 + 2.0 * to_go),
            radius: body.radius,
            max_speed: body.speed,
        }
    }
}

pub(super) fn standing(neighbours: &[Neighbour]) -> impl Iterator<Item = &Neighbour> {
    neighbours.iter().filter(|other| other.velocity == Vec3::ZERO && !other.yields)
}

/// Whether the goal is taken, and the body has come up against someone who stands nearer to it.
fn is_queued_at(goal: Vec3, body: &Mobile, neighbours: &[Neighbour]) -> bool {
    let gap = |other: &Neighbour, point| flat_distance(other.position, point) - other.radius - body.radius;
    standing(neighbours).any(|other| gap(other, goal) < 0.1)
        && standing(neighbours)
            .any(|other| gap(other, body.feet) < 0.4 && gap(other, goal) < flat_distance(body.feet, goal))
}
