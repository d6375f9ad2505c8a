//! A world's navigation map, and the one place where paths over it are found.

use std::sync::Arc;

use glam::Vec3;

use super::graph::StaticColliders;
use super::mesh;
use super::mesh::{Corner, Location, MeshScratch, NavMesh};
use crate::base::Random;
use crate::base::geometry::{flat_distance, is_level_with};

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

/// The state of a world's navigation map.
#[derive(Clone, Debug, Default)]
pub enum NavMap {
    /// There is a navmesh, but it is not ready. Moves wait.
    #[default]
    Pending,
    /// There is none. Moves go straight.
    Absent,
    /// The core's copy of the navmesh.
    Copy(Arc<NavMesh>),
    /// The navmesh cannot be copied, so the engine finds the paths.
    Foreign,
}

/// A world's navigation in one tick.
#[derive(Clone, Debug, Default)]
pub struct NavData {
    /// The map.
    pub map: NavMap,
    /// Changes whenever the map does, and paths are then planned again.
    pub revision: u32,
    /// Whether a newer map is on its way. Until it comes, no goal is called unreachable.
    pub is_outdated: bool,
}

impl NavData {
    /// The copy, if there is one.
    pub fn mesh(&self) -> Option<&NavMesh> {
        if let NavMap::Copy(mesh) = &self.map { Some(mesh) } else { None }
    }

    /// Whether a body that is sent to a point could arrive there. True if there is no copy to ask.
    pub fn is_walkable(&self, point: Vec3, layers: u32) -> bool {
        let is_near = |at: Location| flat_distance(at.point, point) <= GOAL_SLACK && is_level_with(at.point, point);
        self.mesh().is_none_or(|mesh| mesh.locate(point, layers).is_some_and(is_near))
    }
}

/// Finds paths on a [`NavMap::Foreign`], and has the colliders that a waypoint graph needs.
pub trait EnginePaths: StaticColliders {
    /// Fills `path` with corners from the walkable point nearest `from` to the reachable point
    /// nearest `to`. Leaves it empty if there is nowhere to walk on these layers.
    fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Corner>);
}

/// The point of the mesh over something that stands at `feet`, or else the nearest to it.
pub(crate) fn ground_at(mesh: &NavMesh, feet: Vec3, layers: u32) -> Option<Location> {
    // On a slope the nearest point is to one side.
    mesh.locate(feet + Vec3::Y * MESH_HEIGHT, layers).map(|near| mesh.slide(near, feet.with_y(near.point.y), layers))
}

/// Working memory for paths, and a count of what they have cost.
#[derive(Debug, Default)]
pub(crate) struct Pathfinder {
    pub scratch: MeshScratch,
    corners: Vec<Corner>,
    cost: u32,
    queries: u32,
}

impl Pathfinder {
    pub fn begin_tick(&mut self) {
        self.cost = 0;
        self.queries = 0;
    }

    /// The work done in this tick, in ordinary paths.
    pub fn cost(&self) -> u32 {
        self.cost
    }

    /// How many paths it has found in this tick.
    pub fn queries(&self) -> u32 {
        self.queries
    }

    /// Counts a path over a waypoint graph that took this many rays.
    pub fn count_graph_path(&mut self, rays: u32) {
        self.cost += 1 + rays / RAYS_PER_PATH;
        self.queries += 1;
    }

    pub fn find(
        &mut self,
        map: &NavMap,
        engine: &mut dyn EnginePaths,
        [from, to]: [Vec3; 2],
        layers: u32,
    ) -> &[Corner] {
        self.corners.clear();
        self.queries += 1;
        self.cost += match map {
            NavMap::Copy(mesh) => ground_at(mesh, from, layers).map_or(1, |start| {
                let info = mesh::find_path(mesh, &mut self.scratch, start, to, layers, &mut self.corners);
                1 + info.polygons_visited / POLYGONS_PER_PATH
            }),
            NavMap::Foreign => {
                engine.find_path(from, to, layers, &mut self.corners);
                FOREIGN_COST
            }
            NavMap::Absent | NavMap::Pending => {
                self.corners.extend([from, to.with_y(from.y)].map(Corner::at));
                1
            }
        };
        &self.corners
    }

    /// A place near `centre`. On the copy, it can be walked to without leaving the radius.
    pub fn random_place(&mut self, nav: &NavData, centre: Vec3, radius: f32, layers: u32, mut random: Random) -> Vec3 {
        self.cost += 1;
        match nav.mesh().and_then(|mesh| Some((mesh, ground_at(mesh, centre, layers)?))) {
            Some((mesh, from)) => {
                mesh::random_reachable_point(mesh, &mut self.scratch, from, radius, layers, &mut || random.fraction())
                    .point
            }
            None => centre + random.in_disc(radius),
        }
    }
}
