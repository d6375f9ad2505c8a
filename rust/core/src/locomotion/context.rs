//! The body that is being moved, as it is in one tick.

use glam::Vec3;

use super::motion::Movement;
use crate::base::BodyShape;
use crate::config::profile::Profile;
use crate::nav::graph::{BodyAbilities, GraphQuery, StaticColliders, WaypointGraph};
use crate::nav::mesh::NavMesh;
use crate::nav::{BodyClass, NavMap, Navigation, Traveller};

/// An exact move ends this near to its goal.
const EXACT_ARRIVAL: f32 = 0.04;

/// What holds for every body that moves in one tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveConditions<'a> {
    pub nav: &'a Navigation,
    pub delta: f32,
}

/// All that locomotion reads of the rest of an agent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveContext<'a> {
    pub feet: Vec3,
    pub heading: Vec3,
    pub radius: f32,
    pub shape: &'a BodyShape,
    /// The waypoint graph that it uses in place of the mesh.
    pub graph: Option<&'a WaypointGraph>,
    pub movement: Movement,
    pub speed: f32,
    /// Whether its move should end on the goal itself, and not within `arrival_distance`.
    pub is_exact: bool,
    pub profile: &'a Profile,
    pub nav: &'a Navigation,
    /// The physics layers that stop the body.
    pub solid_mask: u32,
    /// False while the body is falling or being thrown, and so cannot be expected to make progress.
    pub is_settled: bool,
    pub is_stunned: bool,
    pub is_disabled: bool,
    pub now: f64,
    pub delta: f32,
}

impl<'a> MoveContext<'a> {
    /// The mesh for a body of its size, if there is a copy.
    pub(super) fn mesh(&self) -> Option<&'a NavMesh> {
        self.nav.mesh(|| self.class())
    }

    pub(super) fn traveller(&self) -> Traveller<'a> {
        self.nav.traveller(self.profile, self.class())
    }

    fn class(&self) -> BodyClass {
        self.movement.body_class(self.shape, self.solid_mask, self.graph.is_some())
    }

    /// How near to the end of its path a move is over.
    pub(super) fn arrival(&self) -> f32 {
        if self.is_exact { self.waypoint_reach().min(EXACT_ARRIVAL) } else { self.waypoint_reach() }
    }

    /// How near a body that cannot be placed exactly, such as one that the game moves, must come to a point on its way.
    pub(super) fn waypoint_reach(&self) -> f32 {
        self.profile.arrival_distance.max(0.01)
    }

    pub(super) fn can_walk(&self) -> bool {
        self.movement != Movement::None && !self.is_stunned && !self.is_disabled
    }

    /// Whether the body avoids other agents.
    pub(super) fn avoids(&self) -> bool {
        // With no copy of the mesh, nothing would stop a sidestep from going over an edge.
        let knows_ground = matches!(self.nav.map(), NavMap::Copy(_) | NavMap::Absent) || self.graph.is_some();
        self.profile.avoidance_enabled && knows_ground && self.can_walk()
    }

    /// A vector without its part along the body's up.
    pub(super) fn level(&self, vector: Vec3) -> Vec3 {
        Vec3::new(vector.x, 0.0, if self.shape.is_side_on { 0.0 } else { vector.z })
    }

    pub(super) fn abilities(&self, graph: &WaypointGraph) -> BodyAbilities {
        BodyAbilities::new(self.shape, self.profile, graph.limits.is_flat)
    }

    pub(super) fn graph_query<'q>(
        &self,
        graph: &'q WaypointGraph,
        colliders: &'q mut dyn StaticColliders,
    ) -> GraphQuery<'q>
    where
        'a: 'q,
    {
        GraphQuery::new(graph, self.abilities(graph), colliders).for_traveller(self.traveller())
    }

    /// The most that the velocity may change in this tick, if there is a limit.
    pub(super) fn max_speed_change(&self) -> Option<f32> {
        (self.profile.acceleration > 0.0).then_some(self.profile.acceleration * self.delta)
    }

    /// This tick's level velocity, for a body that would like to go at `wanted` and has no path to keep to.
    pub(super) fn accelerate(&self, velocity: Vec3, wanted: Vec3) -> Vec3 {
        let change = self.max_speed_change().filter(|_| self.can_walk());
        change.map_or(wanted, |change| self.level(velocity).move_towards(wanted, change))
    }

    /// The highest speed from which the body can stop within a distance.
    pub(super) fn braking_speed(&self, distance: f32) -> f32 {
        // Slowing in whole ticks covers half a tick's travel more than slowing smoothly would.
        self.max_speed_change().map_or(f32::INFINITY, |change| {
            (0.25 * change * change + 2.0 * self.profile.acceleration * distance.max(0.0)).sqrt() - 0.5 * change
        })
    }

    /// How far the body goes in stopping from its full speed.
    pub(super) fn braking_distance(&self) -> f32 {
        self.max_speed_change().map_or(0.0, |_| self.speed * self.speed / (2.0 * self.profile.acceleration))
    }
}
