//! Keeps every agent, target and world object in the world that its nodes are in.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;

use super::agent_handle::AgentHandle;
use super::layout::AgentLayout;
use super::node_traits;
use super::node_traits::WorldObjectNode;
use super::route_cache::RouteCache;
use super::target_handle::TargetHandle;
use super::world::World;
use crate::assets::AssetEdits;
use crate::engine;
use crate::engine::WorldRef;

/// All the simulated worlds of one scene tree.
#[derive(Default)]
pub struct Registry {
    worlds: Vec<World>,
    routes: RouteCache,
}

impl Registry {
    /// The worlds, oldest first.
    pub fn worlds(&self) -> &[World] {
        &self.worlds
    }

    /// Like [`Self::worlds`].
    pub fn worlds_mut(&mut self) -> &mut [World] {
        &mut self.worlds
    }

    /// Drops the worlds that have no agents, targets or world objects.
    pub fn drop_empty_worlds(&mut self) {
        self.worlds.retain(|world| !world.is_empty());
    }

    /// Checks a few patrol paths for edits that send no signal.
    pub fn poll_routes(&mut self) {
        self.routes.poll();
    }

    /// Drops the cached forms of edited assets, and returns the agents that use them.
    pub fn invalidate(&mut self, edits: &AssetEdits) -> Vec<Arc<AgentHandle>> {
        self.routes.invalidate(&edits.assets);
        for node in self.worlds.iter().flat_map(|world| world.objects_using(edits)) {
            super::mark_world_object_dirty(node);
        }
        self.worlds.iter().flat_map(|world| world.users_of(edits)).collect()
    }

    /// Puts an agent in the world of its nodes, configured as they say. With no layout, it is in no world.
    pub fn sync_agent(&mut self, handle: &Arc<AgentHandle>, layout: Option<AgentLayout>) {
        let destination = layout.as_ref().and_then(AgentLayout::world);
        for world in self.worlds_other_than(destination.as_ref()) {
            world.remove_agent(handle);
        }
        if let (Some(mut layout), Some(destination)) = (layout, destination) {
            layout.refresh_net_role(handle);
            let route = layout.route().and_then(|path| self.routes.get(path));
            let routine = layout.routine(|path| self.routes.get(path));
            self.world_for(destination).insert_agent(handle, &layout, route, routine);
        }
    }

    /// Puts a target in the world of its node, or in none if the node has left the tree.
    pub fn sync_target(&mut self, handle: &Arc<TargetHandle>) {
        let placement = handle.placement();
        let destination = placement.as_ref().map(|placement| (&placement.world, placement.body_id));
        for world in &mut self.worlds {
            world.remove_target(handle, destination);
        }
        if let Some(placement) = placement {
            self.world_for(placement.world.clone()).insert_target(handle, placement);
        }
    }

    /// Puts a world object in the world of its node, or in none if the node has left the tree.
    pub fn sync_world_object(&mut self, id: InstanceId) {
        let node = engine::find::<Node>(id).filter(|node| node.is_inside_tree());
        let destination = node.as_ref().and_then(WorldRef::around);
        for world in self.worlds_other_than(destination.as_ref()) {
            world.set_world_object(id, None);
        }
        if let Some((mut node, destination)) =
            node.as_ref().and_then(node_traits::with_trait::<dyn WorldObjectNode>).zip(destination)
        {
            let mut data = node.dyn_bind_mut().world_object();
            if let Some(object) = &mut data.smart_object {
                object.read_assets(&mut self.routes);
            }
            self.world_for(destination).set_world_object(id, Some(data));
        }
    }

    /// Adds a velocity to an agent's body.
    pub fn apply_impulse(&mut self, handle: &AgentHandle, velocity: Vec3) {
        if let Some(body) = self.worlds.iter_mut().find_map(|world| world.body_of(handle)) {
            body.push(velocity);
            handle.set_momentum(body.momentum().filter(|momentum| !momentum.is_settled()));
        }
    }

    /// Records the start state of every agent that has not had a tick yet.
    pub fn record_start_states(&mut self) {
        for world in &mut self.worlds {
            world.record_start_states();
        }
    }

    fn worlds_other_than(&mut self, reference: Option<&WorldRef>) -> impl Iterator<Item = &mut World> {
        self.worlds.iter_mut().filter(move |world| Some(world.reference()) != reference)
    }

    fn world_for(&mut self, reference: WorldRef) -> &mut World {
        let known = self.worlds.iter().position(|world| *world.reference() == reference);
        let index = known.unwrap_or_else(|| {
            self.worlds.push(World::new(reference));
            self.worlds.len() - 1
        });
        &mut self.worlds[index]
    }
}
