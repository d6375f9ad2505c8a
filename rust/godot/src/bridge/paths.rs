//! Lets scripts find paths on the copy of a world's navigation mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::base::ObjectId;
use wary_core::nav::mesh::{self, Corner, Filter, MeshScratch, NavMesh};

use crate::engine::{Dimension, ServerPaths, WorldRef};
use crate::support::Guarded;

/// A mesh, the gates that are closed on it, and working memory.
type PublishedMesh = (Arc<NavMesh>, Vec<ObjectId>, MeshScratch);

/// By world.
static COPIES: Guarded<BTreeMap<InstanceId, PublishedMesh>> = Guarded::new(BTreeMap::new());

/// Makes a world's mesh available to [`find_path`], or withdraws it if there is none.
pub(super) fn publish_navmesh(world: InstanceId, mesh: Option<(Arc<NavMesh>, Vec<ObjectId>)>) {
    COPIES.with(|copies| match mesh {
        Some((mesh, closed)) => {
            let scratch = copies.remove(&world).map(|(.., scratch)| scratch).unwrap_or_default();
            copies.insert(world, (mesh, closed, scratch));
        }
        None => drop(copies.remove(&world)),
    });
}

/// Finds a path in a node's world. With no copy of the mesh, it asks the navigation server.
pub fn find_path(node: &Gd<Node>, dimension: Dimension, from: Vec3, to: Vec3, layers: u32) -> Vec<Corner> {
    let mut corners = Vec::new();
    let Some(world) = WorldRef::of(node, dimension) else { return corners };
    let id = world.id();
    let copied = COPIES.with(|copies| {
        let (mesh, closed, scratch) = copies.get_mut(&id)?;
        let filter = Filter { layers, closed };
        Some(mesh.locate(from, filter).map(|from| mesh::find_path(mesh, scratch, from, to, filter, &mut corners)))
    });
    if copied.is_none() {
        ServerPaths::new(&world).find_path(from, to, layers, &mut corners);
    }
    corners
}
