//! Where a body is on the mesh.

use glam::Vec3;

use super::context::MoveContext;
use crate::base::geometry::flat_distance;
use crate::nav::mesh::Location;
use crate::nav::{Navigation, ground_at};

/// A body this near to the mesh is on it.
const MESH_SLACK: f32 = 0.2;
/// One that is further off than this may have a nearer place on it.
const CORNER_SLACK: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GroundSnap {
    /// With the revision of the mesh that it is on.
    location: Option<(u32, Location)>,
    /// The height of the path at the last step.
    height: Option<f32>,
}

impl GroundSnap {
    pub fn renumber(&mut self, old: Option<u32>, nav: &Navigation) {
        let is_kept = |&(revision, _): &(u32, Location)| Some(revision) == old && nav.uncut_mesh().is_some();
        self.location = self.location.filter(is_kept).map(|(_, at)| (nav.mesh_revision(), at));
    }

    /// How far the path has risen since the last step, for a glider with no floor to follow. None is no step.
    pub fn rise_to(&mut self, height: Option<f32>) -> f32 {
        std::mem::replace(&mut self.height, height).zip(height).map_or(0.0, |(old, new)| new - old)
    }

    /// Whether the body was on the mesh when it was last located.
    pub fn is_on_mesh(&self) -> bool {
        self.location.is_some()
    }

    /// The body's place on the copy of the mesh, if it is on it.
    pub fn locate(&mut self, body: &MoveContext) -> Option<Location> {
        let (mesh, layers, feet) = (body.mesh()?, body.profile.navigation_layers, body.feet);
        let is_under = |at: &Location| flat_distance(at.point, feet) <= MESH_SLACK && (at.point.y - feet.y).abs() < 1.2;
        let last = self.location.filter(|&(revision, _)| revision == body.nav.mesh_revision()).map(|(_, at)| at);
        let followed =
            last.filter(|at| flat_distance(at.point, feet) < 1.0).map(|at| match flat_distance(at.point, feet) {
                ..0.001 => at,
                _ => mesh.slide(at, feet.with_y(at.point.y), layers),
            });
        let gap = |at: &Location| flat_distance(at.point, feet);
        let nearest = || ground_at(mesh, feet, layers).filter(is_under);
        let found = match followed.filter(is_under) {
            // A round body can cut a square corner of the mesh, which leaves the place that follows it on the near side.
            Some(at) if gap(&at) > CORNER_SLACK => nearest().filter(|it| gap(it) < gap(&at) - 0.01).or(Some(at)),
            None => nearest(),
            found => found,
        };
        self.location = found.map(|at| (body.nav.mesh_revision(), at));
        found
    }

    /// Where a step toward `to` ends if it may not leave the mesh, at the height of the mesh.
    pub fn keep_on_mesh(&mut self, body: &MoveContext, to: Vec3, is_on_path: bool) -> Vec3 {
        let (Some(from), Some(mesh)) = (self.locate(body), body.mesh()) else { return to };
        let layers = body.profile.navigation_layers;
        let end = if is_on_path { mesh.follow(from, to, layers) } else { mesh.slide(from, to, layers) };
        self.location = Some((body.nav.mesh_revision(), end));
        // A body beside the mesh is eased onto it.
        let (wanted, allowed) = (flat_distance(body.feet, end.point), 1.01 * body.speed * body.delta);
        if wanted > allowed && flat_distance(body.feet, from.point) > 0.001 {
            body.feet.lerp(end.point, allowed / wanted).with_y(end.point.y)
        } else {
            end.point
        }
    }

    /// Moves on by `offset` if that stays on the level floor of one polygon. Returns whether it did.
    pub fn extrapolate(&mut self, body: &MoveContext, offset: Vec3) -> bool {
        let (Some((revision, from)), Some(mesh)) = (self.location, body.mesh()) else { return false };
        let to = mesh.slide(from, from.point + offset, body.profile.navigation_layers);
        let is_clear = to.polygon == from.polygon && to.point.abs_diff_eq(from.point + offset, 1e-3);
        if is_clear {
            self.location = Some((revision, to));
        }
        is_clear
    }
}

crate::save::persist_in_brain! {
    GroundSnap { location => locomotion.ground_snap.location, height => locomotion.ground_snap.height }
}
