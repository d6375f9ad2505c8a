//! The plain data that a mesh is built from.

use glam::Vec3;

use crate::base::fingerprint;

/// The enabled regions and links of a navigation map, in the map's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshSource {
    /// The walkable surfaces.
    pub regions: Vec<Region>,
    /// Jumps, ladders and doors between them.
    pub links: Vec<MeshLink>,
    /// What decides whether two edges connect.
    pub settings: MeshSettings,
}

/// A navigation region.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Region {
    /// In world space.
    pub vertices: Vec<Vec3>,
    /// Convex, in either winding. One with a missing or non-finite vertex is left out.
    pub polygons: Vec<Vec<u32>>,
    /// A query uses the region if its mask shares a bit with this one.
    pub layers: u32,
    /// The cost of entering from another region or a link.
    pub enter_cost: f32,
    /// The cost per metre.
    pub travel_cost: f32,
    /// Whether free edges connect to those of other regions within the margin.
    pub use_edge_connections: bool,
}

/// A navigation link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshLink {
    /// Handed back in [`Corner::link`](super::Corner::link).
    pub id: u64,
    /// In world space.
    pub start: Vec3,
    /// In world space.
    pub end: Vec3,
    /// Whether it can also be taken from `end` to `start`.
    pub bidirectional: bool,
    /// A query uses the link if its mask shares a bit with this one.
    pub layers: u32,
    /// The cost of entering the link.
    pub enter_cost: f32,
    /// The cost per metre between its ends.
    pub travel_cost: f32,
}

/// The settings of a navigation map. The defaults are those of a new 3D map.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct MeshSettings {
    /// The width of a cell.
    pub cell_size: f32,
    /// The height of a cell.
    pub cell_height: f32,
    /// Edges merge when their ends fall in the same cells, scaled by this.
    pub merge_rasterizer_cell_scale: f32,
    /// Whether free edges of different regions connect within the margin.
    pub use_edge_connections: bool,
    /// The widest gap between free edges that connect.
    pub edge_connection_margin: f32,
    /// The end of a link attaches to the nearest polygon closer than this.
    pub link_connection_radius: f32,
}

impl MeshSource {
    /// A checksum that ignores the order of regions and links, and the links' ids.
    pub(super) fn fingerprint(&self) -> u32 {
        let links = self
            .links
            .iter()
            .map(|it| fingerprint(&(it.start, it.end, it.bidirectional, it.layers, it.enter_cost, it.travel_cost)));
        self.regions.iter().map(fingerprint).chain(links).fold(0, u32::wrapping_add).max(1)
    }

    /// A checksum of what [`Self::fingerprint`] leaves out: the settings and the links' ids.
    pub(super) fn details_fingerprint(&self) -> u32 {
        let links = self.links.iter().map(|it| fingerprint(&(it.id, it.start, it.end)));
        links.fold(fingerprint(&self.settings), u32::wrapping_add)
    }
}

impl Default for Region {
    fn default() -> Self {
        Self {
            vertices: Vec::new(),
            polygons: Vec::new(),
            layers: 1,
            enter_cost: 0.0,
            travel_cost: 1.0,
            use_edge_connections: true,
        }
    }
}

impl Default for MeshLink {
    fn default() -> Self {
        Self {
            id: 0,
            start: Vec3::ZERO,
            end: Vec3::ZERO,
            bidirectional: true,
            layers: 1,
            enter_cost: 0.0,
            travel_cost: 1.0,
        }
    }
}

impl Default for MeshSettings {
    fn default() -> Self {
        Self {
            cell_size: 0.25,
            cell_height: 0.25,
            merge_rasterizer_cell_scale: 0.1,
            use_edge_connections: true,
            edge_connection_margin: 0.25,
            link_connection_radius: 1.0,
        }
    }
}
