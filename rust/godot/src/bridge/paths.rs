//! Lets scripts find paths on the copy of a world's navigation mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::nav::mesh::{self, Corner, MeshScratch, NavMesh};
use wary_core::nav::{NavData, NavMap};

use crate::engine::{Dimension, ServerPaths, WorldRef};
use crate::support::Guarded;

/// By world.
static COPIES: Guarded<BTreeMap<InstanceId, (Arc<NavMesh>, MeshScratch)>> = Guarded::new(BTreeMap::new());

/// Makes a world's mesh available to [`find_path`], or withdraws it if there is none.
pub(super) fn publish_navmesh(world: InstanceId, nav: &NavData) {
    COPIES.with(|copies| match &nav.map {
        NavMap::Copy(mesh) => drop(copies.insert(world, (mesh.clone(), MeshScratch::default()))),
        _ => drop(copies.remove(&world)),
    });
}

/// Finds a path in a node's world. With no copy of the mesh, it asks the navigation server.
pub fn find_path(node: &Gd<Node>, dimension: Dimension, from: Vec3, to: Vec3, layers: u32) -> Vec<Corner> {
    let mut corners = Vec::new();
    let Some(world) = WorldRef::of(node, dimension) else { return corners };
    let id = world.id();
    let copied = COPIES.with(|copies| {
        let (mesh, scratch) = copies.get_mut(&id)?;
        Some(mesh.locate(from, layers).map(|from| mesh::find_path(mesh, scratch, from, to, layers, &mut corners)))
    });
    if copied.is_none() {
        ServerPaths::new(&world).find_path(from, to, layers, &mut corners);
    }
    corners
}
