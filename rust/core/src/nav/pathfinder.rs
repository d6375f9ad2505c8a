//! The one place where agents' paths over a mesh are found.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;

use super::graph::{Hull, StaticColliders, SurfaceHit};
use super::mesh::{Corner, Filter, Location, MeshScratch, NavMesh};
use super::{NavMap, Solid, Traveller, mesh};
use crate::base::Random;
use crate::base::geometry::{flat_distance, turned};

/// How far off the mesh a goal still counts as reached: a bake stops short of walls.
pub(crate) const GOAL_SLACK: f32 = 0.8;
/// About how far a baked mesh floats over the feet that stand on it.
const MESH_HEIGHT: f32 = 0.4;
/// The cost of a path from the engine, counted in paths on the core's mesh.
const FOREIGN_COST: u32 = 16;
/// A search counts as one more path for each this many polygons that it visits.
const POLYGONS_PER_PATH: u32 = 64;
/// Planning over a waypoint graph counts as one more path for each this many rays.
const RAYS_PER_PATH: u32 = 8;

/// How far from a wedged body the mesh is looked for.
const WAY_OUT: f32 = 1.0;

/// Finds paths on a [`NavMap::Foreign`], and has the colliders that waypoint graphs and obstacles need.
pub trait EnginePaths: StaticColliders {
    /// Fills `path` with corners from the walkable point nearest `from` to the reachable point
    /// nearest `to`. Leaves it empty if there is nowhere to walk on these layers.
    fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Corner>);

    /// The first hit of a ray on a solid, which is a fixed collider or a rigid body, and not a door or a character.
    fn solid_ray(&mut self, ends: [Vec3; 2], mask: u32) -> Option<SurfaceHit> {
        self.ray(ends, mask)
    }

    /// The fraction of the way that a hull can move among solids. It is 0 if the hull starts in one.
    fn solid_sweep(&mut self, _hull: Hull, _ends: [Vec3; 2], _mask: u32) -> f32 {
        1.0
    }
}

/// The point of the mesh over something that stands at `feet`, or else the nearest to it.
pub(crate) fn ground_at<'a>(mesh: &NavMesh, feet: Vec3, filter: impl Into<Filter<'a>>) -> Option<Location> {
    let filter = filter.into();
    // On a slope the nearest point is to one side.
    mesh.locate(feet + Vec3::Y * MESH_HEIGHT, filter)
        .map(|near| mesh.slide(near, feet.with_y(near.point.y), filter.layers))
}

/// Where a body that has wedged itself beside a solid gets back onto the mesh, if it cannot get to the nearest point.
fn way_out(
    traveller: Traveller,
    mesh: &NavMesh,
    filter: Filter,
    [feet, nearest]: [Vec3; 2],
    engine: &mut dyn EnginePaths,
) -> Option<Location> {
    let radius = traveller.class.radius();
    let is_beside = |solid: &&Solid| solid.pieces.iter().any(|piece| piece.contains(feet, 2.0 * radius));
    let solid = traveller.solids().filter(|_| flat_distance(feet, nearest) > 0.01).find(is_beside)?;
    let mut can_reach = |point: Vec3| solid.lets_by(radius, [feet, point], engine);
    if can_reach(nearest) {
        return None;
    }
    let around = (0..8).map(|eighth| feet + turned(Vec3::X, eighth as f32 * FRAC_PI_4) * WAY_OUT);
    let mut places: Vec<_> = around.filter_map(|point| ground_at(mesh, point, filter)).collect();
    places.sort_by(|a, b| a.point.distance(feet).total_cmp(&b.point.distance(feet)));
    places.into_iter().find(|at| can_reach(at.point))
}

/// Working memory for paths, and a count of what they have cost.
#[derive(Debug, Default)]
pub(crate) struct Pathfinder {
    pub scratch: MeshScratch,
    corners: Vec<Corner>,
    cost: u32,
    queries: u32,
    has_fallen_short: bool,
}

impl Pathfinder {
    pub fn begin_tick(&mut self) {
        self.cost = 0;
        self.queries = 0;
        self.has_fallen_short = false;
    }

    /// The work done in this tick, in ordinary paths.
    pub fn cost(&self) -> u32 {
        self.cost
    }

    /// How many paths it has found in this tick.
    pub fn queries(&self) -> u32 {
        self.queries
    }

    /// Whether any path of this tick has ended short of its goal.
    pub fn has_fallen_short(&self) -> bool {
        self.has_fallen_short
    }

    /// Counts a path over a waypoint graph that took this many rays.
    pub fn count_graph_path(&mut self, rays: u32, is_complete: bool) {
        self.has_fallen_short |= !is_complete;
        self.cost += 1 + rays / RAYS_PER_PATH;
        self.queries += 1;
    }

    /// The corners of the last path.
    pub fn corners(&self) -> &[Corner] {
        &self.corners
    }

    /// Finds a path, and returns whether it leads to the walkable point nearest its goal.
    pub fn find(
        &mut self,
        traveller: Traveller,
        is_direct: bool,
        engine: &mut dyn EnginePaths,
        [from, to]: [Vec3; 2],
    ) -> bool {
        self.corners.clear();
        self.queries += 1;
        self.cost += 1;
        let mut is_complete = true;
        if let Some(mesh) = traveller.mesh().filter(|_| !is_direct) {
            let closed = traveller.closed_gates();
            let filter = traveller.filter(&closed);
            if let Some(start) = ground_at(mesh, from, filter) {
                let start = way_out(traveller, mesh, filter, [from, start.point], engine).unwrap_or(start);
                let info = mesh::find_path(mesh, &mut self.scratch, start, to, filter, &mut self.corners);
                self.cost += info.polygons_visited / POLYGONS_PER_PATH;
                is_complete = info.complete;
            }
            self.has_fallen_short |= self.corners.last().is_none_or(|end| end.position.distance(to) > GOAL_SLACK);
        } else if matches!(traveller.nav.map(), NavMap::Foreign) && !is_direct {
            engine.find_path(from, to, traveller.profile.navigation_layers, &mut self.corners);
            self.cost += FOREIGN_COST - 1;
        } else {
            self.corners.extend([from, to.with_y(from.y)].map(Corner::at));
        }
        is_complete
    }

    /// Whether there would be a path if no obstacle were in the way.
    pub fn is_cut_off(&mut self, traveller: Traveller, [from, to]: [Vec3; 2]) -> bool {
        let Some(mesh) = traveller.nav.uncut_mesh().filter(|_| traveller.obstacles().next().is_some()) else {
            return false;
        };
        let closed = traveller.closed_gates();
        let filter = traveller.filter(&closed);
        let ends = ground_at(mesh, from, filter).zip(mesh.locate(to, filter));
        ends.is_some_and(|(from, to)| mesh::is_connected(mesh, &mut self.scratch, from, to, filter))
    }

    /// A place near `centre`. On the copy, it can be walked to without leaving the radius.
    pub fn random_place(&mut self, traveller: Traveller, centre: Vec3, radius: f32, mut random: Random) -> Vec3 {
        self.cost += 1;
        let closed = traveller.closed_gates();
        let filter = traveller.filter(&closed);
        match traveller.mesh().and_then(|mesh| Some((mesh, ground_at(mesh, centre, filter)?))) {
            Some((mesh, from)) => {
                mesh::random_reachable_point(mesh, &mut self.scratch, from, radius, filter, &mut || random.fraction())
                    .point
            }
            None => centre + random.in_disc(radius),
        }
    }
}
