//! The measurements that tests make at a place.

use glam::Vec3;

use super::{Measure, sight};
use crate::base::geometry::{bearing, flat_distance, ground_distance};
use crate::base::{AgentKey, BodyShape, ObjectId, Random};
use crate::config::weapon::Weapon;
use crate::nav::graph::{BodyAbilities, GraphQuery, WaypointGraph};
use crate::nav::mesh::{Corner, Filter, Location, MeshScratch, NavMesh};
use crate::nav::{Traveller, graph, ground_at, mesh};
use crate::perception::Volumes;
use crate::world_queries::WorldQueries;

/// A place further than this from the mesh, in XZ or in height, is not on it.
pub(super) const MAX_OFF_MESH: [f32; 2] = [1.0, 2.5];
/// The costs of a ray and of a path, in samples.
pub(super) const RAY_COST: u32 = 3;
const PATH_COST: u32 = 6;

/// Where the agent believes a context to be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContextPoint {
    pub ground: Vec3,
    pub eye: Vec3,
    pub body: Option<ObjectId>,
}

/// The world as one agent's query sees it, in one tick.
pub(crate) struct QueryEnvironment<'a> {
    pub world: &'a mut dyn WorldQueries,
    pub mesh: Option<&'a NavMesh>,
    /// The agent's waypoint graph, which is used in place of the mesh.
    pub graph: Option<(&'a WaypointGraph, BodyAbilities)>,
    pub up: Vec3,
    pub volumes: &'a Volumes,
    pub scratch: &'a mut MeshScratch,
    pub corners: &'a mut Vec<Corner>,
    /// The distance from a place to the nearest ally or ally's claim, up to a limit.
    pub room: &'a dyn Fn(Vec3, f32) -> f32,
    /// Whether someone else has claimed a place, or one within this of it.
    pub is_claimed: &'a dyn Fn(Vec3, f32) -> bool,
    pub agent: AgentKey,
    pub own: ContextPoint,
    pub heading: Vec3,
    /// How far to either side of a place some of the body may be, once it has gone there.
    pub margin: f32,
    /// How far short of a place the body may stop, and still have arrived.
    pub arrival_distance: f32,
    pub traveller: Traveller<'a>,
    pub filter: Filter<'a>,
    pub occlusion_mask: u32,
    pub weapon: Weapon,
    pub shape: BodyShape,
    pub crouch_height: f32,
    /// How far the mesh floats over the floor.
    pub lift: f32,
    /// The work done in this tick, in samples.
    pub work: u32,
    pub rays: u32,
}

impl QueryEnvironment<'_> {
    /// Runs a query on the agent's waypoint graph, if it has one, and counts its cost.
    fn with_graph<R>(&mut self, ask: impl FnOnce(&mut GraphQuery) -> R) -> Option<R> {
        let (graph, abilities) = self.graph?;
        let mut query = GraphQuery::new(graph, abilities, self.world).for_traveller(self.traveller);
        let answer = ask(&mut query);
        (self.work, self.rays) = (self.work + query.cost(), self.rays + query.cost());
        Some(answer)
    }

    /// The walkable floor at a point, if there is any.
    pub fn ground(&mut self, point: Vec3) -> Option<Vec3> {
        self.work += 1;
        if self.mesh.is_none() {
            return self.with_graph(|query| query.free_point_near(point, MAX_OFF_MESH[1])).unwrap_or(Some(point));
        }
        self.locate(point).map(|at| at.point - Vec3::Y * self.lift)
    }

    /// Where a path from a point would start.
    pub fn path_start(&self, point: Vec3) -> Vec3 {
        self.mesh
            .and_then(|mesh| ground_at(mesh, point, self.filter))
            .map_or(point, |at| at.point - Vec3::Y * self.lift)
    }

    fn locate(&self, point: Vec3) -> Option<Location> {
        let is_near = |at: &Location| {
            flat_distance(at.point, point) <= MAX_OFF_MESH[0] && (at.point.y - point.y).abs() <= MAX_OFF_MESH[1]
        };
        self.mesh?.locate(point + Vec3::Y * self.lift, self.filter).filter(is_near)
    }

    pub fn random_places(
        &mut self,
        centre: Vec3,
        radius: f32,
        count: u32,
        random: &mut Random,
        mut add: impl FnMut(Vec3),
    ) {
        self.work += count / 2;
        if let Some(places) = self.with_graph(|query| graph::places_near(query, centre, radius)) {
            return (0..count).filter_map(|_| places.get(random.below(places.len())).copied()).for_each(add);
        }
        match self.mesh.and_then(|mesh| Some((mesh, ground_at(mesh, centre, self.filter)?))) {
            Some((mesh, from)) => {
                let mut share = || random.fraction();
                let drawn = mesh::random_reachable_points(mesh, self.scratch, from, radius, self.filter, &mut share);
                drawn.take(count as usize).for_each(|at| add(at.point - Vec3::Y * self.lift));
            }
            None => (0..count).for_each(|_| add(centre + random.in_disc(radius))),
        }
    }

    /// A test's value at a place. NaN rules the place out, and none means that the answer must wait.
    pub fn measure(
        &mut self,
        measure: &Measure,
        place: Vec3,
        [context, other]: [ContextPoint; 2],
        max: f32,
    ) -> Option<f32> {
        Some(match *measure {
            Measure::Distance => ground_distance(place, context.ground),
            Measure::Direction(_) => {
                let ahead = bearing(context.ground, other.ground).unwrap_or(self.heading);
                bearing(context.ground, place).map_or(0.0, |way| way.angle_between(ahead).to_degrees())
            }
            Measure::Reachable if self.graph.is_some() => f32::from(self.path_length(context, place).is_some()),
            Measure::Reachable => f32::from(self.mesh.is_none() || self.ends(context, place).is_some()),
            Measure::Spacing => {
                self.work += 1;
                (self.room)(place, max)
            }
            Measure::Sight { is_wanted, height } => {
                f32::from(sight::is_as_wanted(self, place, context, height, is_wanted))
            }
            Measure::LineOfFire => f32::from(sight::has_line_of_fire(self, place, context)),
            Measure::Cover => f32::from(sight::is_cover(self, place, context)),
            Measure::Light => {
                let waist = place.midpoint(place + self.own.eye - self.own.ground);
                let (level, rays) = self
                    .volumes
                    .light_at(waist)
                    .map(|level| (level, 0))
                    .or_else(|| self.world.light(self.own.body, waist))?;
                (self.work, self.rays) = (self.work + 2 + rays * RAY_COST, self.rays + rays);
                level
            }
            Measure::PathLength => self.path_length(context, place).unwrap_or(f32::NAN),
            Measure::Script(_) => return None,
        })
    }

    /// The ends of a path from a context to a place, if there is such a path.
    fn ends(&mut self, from: ContextPoint, to: Vec3) -> Option<[Location; 2]> {
        self.work += 2;
        let (mesh, end) = (self.mesh?, self.locate(to)?);
        let start = ground_at(mesh, from.ground, self.filter)?;
        mesh::is_connected(mesh, self.scratch, start, end, self.filter).then_some([start, end])
    }

    fn path_length(&mut self, from: ContextPoint, to: Vec3) -> Option<f32> {
        let Some(mesh) = self.mesh else {
            return self
                .with_graph(|query| query.distance(from.ground, to))
                .unwrap_or(Some(ground_distance(from.ground, to)));
        };
        let [start, end] = self.ends(from, to)?;
        self.work += PATH_COST
            + mesh::find_path(mesh, self.scratch, start, end.point, self.filter, self.corners).polygons_visited / 2;
        Some(self.corners.windows(2).map(|leg| leg[0].position.distance(leg[1].position)).sum())
    }
}

crate::save::persist! {
    ContextPoint as QueryContext { ground, eye, body }
}
