//! A world's navigation map, as the engine gives it in each tick.

use std::sync::Arc;

use glam::Vec3;

use super::mesh::{Location, MeshLink, NavMesh};
use super::{BodyClass, GOAL_SLACK, Prism};
use crate::base::geometry::{flat_distance, is_level_with};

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
    /// The navmesh has yet to be copied, and the engine finds the paths meanwhile.
    Foreign,
}

/// One of the engine's navigation links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NavLink {
    /// Where it leads, and at what cost.
    pub link: MeshLink,
    /// Whether it may be entered.
    pub is_enabled: bool,
}

/// A world's navigation map. Its parts are compared by address, so each must be the same `Arc` until it changes.
#[derive(Clone, Debug, Default)]
pub struct NavData {
    /// The map, for any body that has no mesh in `sized`.
    pub map: NavMap,
    /// A mesh for each class of body, if the map has ground that needs a margin.
    pub sized: Vec<(BodyClass, Arc<NavMesh>)>,
    /// Every link, whether it is on or off.
    pub links: Arc<[NavLink]>,
    /// The obstacles that the game has marked.
    pub obstacles: Arc<[Prism]>,
    /// Whether a newer map is on its way. Until it comes, no goal is called unreachable.
    pub is_outdated: bool,
}

impl NavData {
    /// The copy, if there is one.
    pub fn mesh(&self) -> Option<&Arc<NavMesh>> {
        if let NavMap::Copy(mesh) = &self.map { Some(mesh) } else { None }
    }

    /// Whether a body that is sent to a point could arrive there. True if there is no copy to ask.
    pub fn is_walkable(&self, point: Vec3, layers: u32) -> bool {
        let is_near = |at: Location| flat_distance(at.point, point) <= GOAL_SLACK && is_level_with(at.point, point);
        self.mesh().is_none_or(|mesh| mesh.locate(point, layers).is_some_and(is_near))
    }

    pub(super) fn mesh_for(&self, class: BodyClass) -> Option<&Arc<NavMesh>> {
        let own = self.sized.iter().find(|(other, _)| *other == class);
        self.mesh().map(|mesh| own.map_or(mesh, |(_, own)| own))
    }

    pub(super) fn has_same_meshes(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&(_, Arc<_>), &(_, Arc<_>))| a.0 == b.0 && Arc::ptr_eq(&a.1, &b.1);
        std::mem::discriminant(&self.map) == std::mem::discriminant(&other.map)
            && self.mesh().map(Arc::as_ptr) == other.mesh().map(Arc::as_ptr)
            && self.sized.len() == other.sized.len()
            && self.sized.iter().zip(&other.sized).all(is_same)
    }
}
