//! Where a mesh is in the world, and how its polygons are read.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use wary_core::base::Bounds;
use wary_core::nav::mesh::Region;

use crate::engine::dimension::{either, in_dimension};
use crate::engine::{ByDimension, Dimension, EngineVector, Spatial, direct, vec3};

/// A transform in the engine's units.
pub(super) type Placement = ByDimension<Transform3D, Transform2D>;

impl Placement {
    /// None if the node has been freed, or is outside the tree.
    pub(super) fn of_node(node: &Spatial) -> Option<Self> {
        node.is_in_tree().then(|| either!(&node.0, node => direct::global_transform(node).map(ThisDimension)))?
    }

    /// The server's, which is a tick behind a node that moves.
    pub(super) fn of_region(dimension: Dimension, region: Rid) -> Self {
        in_dimension!(dimension, ThisDimension(NavigationServer::singleton().region_get_transform(region)))
    }

    /// The same transform, on the core's axes and in metres.
    pub(super) fn to_affine(&self) -> Affine3A {
        let [x, y, z, origin] = match *self {
            Self::Three(Transform3D { basis, origin }) => {
                [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(vec3)
            }
            Self::Two(Transform2D { a, b, origin }) => [a.to_axes(), Vec3::Y, b.to_axes(), vec3(origin)],
        };
        Affine3A::from_cols(x.into(), y.into(), z.into(), origin.into())
    }
}

/// The box round a region's mesh, as the server has it. None if it has no mesh.
pub(super) fn region_bounds(dimension: Dimension, region: Rid) -> Option<Bounds> {
    let corners = in_dimension!(dimension, {
        let bounds = NavigationServer::singleton().region_get_bounds(region);
        [bounds.position, bounds.end()].map(vec3)
    });
    let size = corners[1] - corners[0];
    (size.is_finite() && size.x.min(size.z) > 0.0).then(|| Bounds::around(&corners, 0.0))
}

/// The box round a `NavigationMesh` or a `NavigationPolygon`, in its own space.
pub(super) fn mesh_bounds(dimension: Dimension, mesh: &Gd<Resource>) -> Bounds {
    let vertices: Vec<_> = in_dimension!(dimension, {
        let vertices = mesh.get("vertices").try_to::<PackedArray<Vector>>().unwrap_or_default();
        vertices.as_slice().iter().copied().map(vec3).collect()
    });
    Bounds::around(&vertices, 0.0)
}

/// Reads a mesh's polygons. The mesh locks itself for each call; if it is rebaked in between, the map is read again.
pub(super) fn read_polygons(mesh: &Gd<Resource>, placement: &Placement) -> Region {
    let vertices = mesh.get("vertices");
    let polygons = mesh.get("polygons").try_to::<AnyArray>();
    let vertices = either!(*placement, transform => {
        let local = vertices.try_to::<PackedArray<Vector>>().unwrap_or_default();
        local.as_slice().iter().map(|&vertex| vec3(transform * vertex)).collect()
    });
    let polygons =
        polygons.iter().flat_map(AnyArray::iter_shared).filter_map(|polygon| polygon.try_to::<PackedInt32Array>().ok());
    let polygons = polygons.map(|indices| indices.as_slice().iter().map(|&index| index as u32).collect()).collect();
    Region { vertices, polygons, ..Region::default() }
}

/// A copy of a region in another place.
pub(super) fn placed(region: &Region, transform: &Affine3A) -> Region {
    let vertices = region.vertices.iter().map(|&vertex| transform.transform_point3(vertex)).collect();
    Region { vertices, polygons: region.polygons.clone(), ..*region }
}

/// The corners of each polygon.
pub(super) fn polygons_of(region: &Region) -> impl Iterator<Item = Vec<Vec3>> {
    let corner = |&index: &u32| region.vertices.get(index as usize).copied();
    region.polygons.iter().filter_map(move |polygon| polygon.iter().map(corner).collect())
}

/// Each side of a polygon.
pub(super) fn edges_of<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}
