//! The way that a noise takes to an ear: straight, round corners, or weakly through walls.

use glam::Vec3;

use crate::base::ObjectId;
use crate::base::geometry::{flat, flat_distance};
use crate::config::Rules;
use crate::nav::mesh::{Corner, Filter, Location, NavMesh};
use crate::nav::passages::{Passage, PassageKind};
use crate::nav::{Navigation, ground_at, mesh};
use crate::perception::Noise;
use crate::world_queries::WorldQueries;

/// Beyond this, one who hears a noise through the walls anyway is not told which way it came round.
const NEAR: f32 = 25.0;
/// Ground this much higher or lower is another storey, and a floor muffles as two walls do.
const STOREY: f32 = 2.0;
/// How high over the mesh a ray tests for a door, and over the floor a noise starts from.
const DOOR_HEIGHT: f32 = 0.7;
const SOURCE_HEIGHT: f32 = 0.3;
/// A ray stops this short of a noise, which is often made on a wall.
const SHORT: f32 = 0.05;
/// The most ways round that are tried, each avoiding the doors that were shut on the others.
const MAX_WAYS: usize = 3;
/// About head height, over a mesh that floats.
const OVERHEAD: f32 = 1.2;
/// A door that is open by this share lets sound through.
const AJAR: f32 = 0.2;
const ALL_LAYERS: u32 = u32::MAX;

/// Working memory.
#[derive(Debug, Default)]
pub(crate) struct SoundScratch {
    mesh: mesh::MeshScratch,
    corners: Vec<Corner>,
}

/// What lies between one noise and one listener.
pub(crate) struct SoundPath<'a> {
    world: &'a mut dyn WorldQueries,
    rules: &'a Rules,
    nav: &'a Navigation,
    scratch: &'a mut mesh::MeshScratch,
    corners: &'a mut Vec<Corner>,
    source: Option<ObjectId>,
    /// How far this listener hears it in the open.
    reach: f32,
    rays: u32,
    polygons: u32,
}

impl<'a> SoundPath<'a> {
    pub fn new(
        noise: &Noise,
        sensitivity: f32,
        rules: &'a Rules,
        nav: &'a Navigation,
        scratch: &'a mut SoundScratch,
        world: &'a mut dyn WorldQueries,
    ) -> Self {
        let (SoundScratch { mesh: scratch, corners }, reach) = (scratch, noise.radius() * sensitivity);
        Self { world, rules, nav, scratch, corners, source: noise.source, reach, rays: 0, polygons: 0 }
    }

    /// How many rays it has cast.
    pub fn rays(&self) -> u32 {
        self.rays
    }

    /// How many polygons it has searched.
    pub fn polygons(&self) -> u32 {
        self.polygons
    }

    /// How far away the noise seems, and the opening that it comes through if it does not come straight.
    pub fn find(&mut self, position: Vec3, [feet, ear]: [Vec3; 2], distance: f32) -> (f32, Option<Vec3>) {
        let through_a_wall = distance / self.share_through_wall();
        if distance > NEAR && through_a_wall < self.reach {
            return (through_a_wall, None);
        }
        // A noise is often made on the floor, where any bump would hide it.
        let source = position + Vec3::Y * SOURCE_HEIGHT;
        if self.wall(ear, source.move_towards(ear, SHORT)).is_none() {
            return (distance, None);
        }
        let ends = self
            .nav
            .uncut_mesh()
            .and_then(|mesh| Some((mesh, [ground_at(mesh, feet, ALL_LAYERS)?, self.ground_beside(mesh, position)?])));
        let Some((mesh, ends)) = ends else { return (through_a_wall, None) };
        // Sound bends over a hedge or the edge of a terrace.
        let overhead = ends[1].point + Vec3::Y * OVERHEAD;
        if overhead.y > source.y && self.wall(ear, overhead).is_none() {
            return (distance.max(overhead.distance(ear)), None);
        }
        let is_another_storey = (ends[0].point.y - ends[1].point.y).abs() > STOREY;
        let through_a_floor = distance.max(ends[0].point.distance(ends[1].point)) / self.share_through_wall().powi(2);
        let mut best = (if is_another_storey { through_a_floor } else { through_a_wall }, None);
        let off_mesh = flat_distance(ends[0].point, feet) + flat_distance(ends[1].point, position);
        // A shut door on the shortest way may leave another way that is open.
        let (mut shut, filter) = (Vec::new(), Filter { layers: ALL_LAYERS, closed: self.nav.disabled_links() });
        for _ in 0..MAX_WAYS {
            let (is_found, polygons) = mesh::find_short_path(
                mesh,
                self.scratch,
                ends,
                best.0.min(self.reach) - off_mesh,
                filter,
                &shut,
                self.corners,
            );
            self.polygons += polygons;
            if !is_found {
                break;
            }
            let length: f32 = self.corners.windows(2).map(|leg| leg[0].position.distance(leg[1].position)).sum();
            let door = self.shut_door(mesh);
            let way = (length + off_mesh).max(distance) / if door.is_some() { self.share_through_wall() } else { 1.0 };
            if way < best.0 {
                best = (way, if way < self.reach { self.opening(ear) } else { None });
            }
            let Some(threshold) = door.and_then(|door| mesh::portal_point_near(mesh, self.scratch, door)) else {
                break;
            };
            shut.push(threshold);
        }
        best
    }

    /// The ground on a noise's own side of a thin wall. The mesh keeps clear of walls, so the far side may be nearer.
    fn ground_beside(&mut self, mesh: &NavMesh, position: Vec3) -> Option<Location> {
        let nearest = ground_under(mesh, position)?;
        let (away, gap) = flat(position - nearest.point).normalize_and_length();
        let source = position.with_y(position.y.max(nearest.point.y) + SOURCE_HEIGHT);
        let is_beyond = gap > SHORT && self.wall(source - away * gap, source - away * SHORT).is_some();
        if is_beyond { ground_under(mesh, position + away * gap) } else { Some(nearest) }
    }

    /// The share of a noise's reach that is left after a wall.
    fn share_through_wall(&self) -> f32 {
        (1.0 - self.rules.wall_loss).max(1e-6)
    }

    fn wall(&mut self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.rays += 1;
        let wall = self.world.sound_blocker(self.source, from, to, self.rules.wall_mask);
        // A door muffles on any layer, and its open leaf does not. Nor does it muffle its own creak.
        let is_shut = |door: &Passage| {
            let is_source =
                matches!(&door.kind, PassageKind::Door(it) if [Some(it.body), Some(door.id)].contains(&self.source));
            door.state.position.abs() < AJAR && !is_source
        };
        self.nav.passages.first_door_on([from, wall.unwrap_or(to)], is_shut).or(wall)
    }

    /// Where something stands across the path. A ray that meets the ground itself, as over a ramp, finds none.
    fn shut_door(&mut self, mesh: &NavMesh) -> Option<Vec3> {
        (1..self.corners.len()).find_map(|index| {
            let [from, to] = [index - 1, index].map(|corner| self.corners[corner].position + Vec3::Y * DOOR_HEIGHT);
            let hit = self.wall(from, to)?;
            // A level link leads through a doorway that has no mesh of its own.
            if self.corners[index - 1].link.is_some() && (from.y - to.y).abs() < DOOR_HEIGHT {
                return Some(self.corners[index - 1].position);
            }
            let ground = mesh.locate(hit - Vec3::Y * DOOR_HEIGHT, ALL_LAYERS)?.point;
            (flat_distance(ground, hit) < 0.3 && (0.2..1.4).contains(&(hit.y - ground.y))).then_some(ground)
        })
    }

    /// The last of the path's first few bends that the listener can see.
    fn opening(&mut self, ear: Vec3) -> Option<Vec3> {
        let bends = (self.corners.len().saturating_sub(1)).min(4);
        let seen = (2..bends)
            .take_while(|&index| self.wall(ear, self.corners[index].position + Vec3::Y * DOOR_HEIGHT).is_none())
            .last();
        (bends > 1).then(|| self.corners[seen.unwrap_or(1)].position)
    }
}

/// A noise may be made at head height, which is nearer to the floor above than to its own.
fn ground_under(mesh: &NavMesh, position: Vec3) -> Option<Location> {
    let nearest = mesh.locate(position, ALL_LAYERS)?;
    if nearest.point.y > position.y + 0.7 { mesh.locate(position - Vec3::Y * 1.5, ALL_LAYERS) } else { Some(nearest) }
}
