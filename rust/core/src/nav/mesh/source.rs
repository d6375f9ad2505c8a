//! The plain data that a mesh is built from.

use glam::Vec3;

/// The enabled regions of a navigation map, in the map's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshSource {
    /// The walkable surfaces.
    pub regions: Vec<Region>,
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
    /// Whether its own polygons share only edges that have the very same ends, so that they may be finer than a cell.
    #[serde(skip)]
    pub is_exact: bool,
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
            is_exact: false,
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
        }
    }
}
