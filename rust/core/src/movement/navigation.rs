//! The seam between movement and whatever finds paths.

use glam::Vec3;

/// What can be asked of a world's navigation right now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapStatus {
    /// There is a navmesh, but it does not answer yet. Moves wait.
    Pending,
    /// There is none. Moves go straight.
    Absent,
    /// It answers. Paths are planned again when the number changes.
    Ready(u32),
}

/// Finds paths.
pub trait Navigation {
    /// Asked once in each tick in which anyone has somewhere to go.
    fn map_status(&mut self) -> MapStatus;

    /// Fills `path` with corners from the walkable point nearest `from` to the reachable point
    /// nearest `to`. Leaves it empty if there is nowhere to walk on these layers.
    fn find_path(&mut self, from: Vec3, to: Vec3, layers: u32, path: &mut Vec<Vec3>);
}
