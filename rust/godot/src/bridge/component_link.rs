//! Joins the agent node and the component nodes on one body into one agent.

use std::sync::Arc;

use godot::prelude::*;
use wary_core::agent::{Agent, Component};

use super::agent_handle::AgentHandle;
use super::components::{ComponentInfo, Possession};
use super::node_ancestry::NodeAncestry;
use super::{history, node_traits, owners};
use crate::assets::WaryProfile;
use crate::engine;
use crate::engine::Dimension;
use crate::support::Guarded;

struct LinkState {
    handle: Arc<AgentHandle>,
    info: ComponentInfo,
    /// The body that this node has registered in [`owners`].
    owned_body: Option<InstanceId>,
    has_had_parent: bool,
}

/// A node's link to the agent that it is part of. Every agent node and component node holds one.
#[derive(Clone)]
pub struct ComponentLink(Arc<Guarded<LinkState>>);

impl ComponentLink {
    /// A node starts with an agent of its own, which it keeps until it finds the one on its body.
    pub fn new(component: Component, node: InstanceId) -> Self {
        let handle = AgentHandle::new();
        let info = ComponentInfo::new(component, node);
        handle.insert_component(info);
        if component == Component::Agent {
            owners::transfer(&handle, None, Some(node));
        }
        Self(Arc::new(Guarded::new(LinkState { handle, info, owned_body: None, has_had_parent: false })))
    }

    /// Like [`Self::new`], for a 2D or 3D node.
    pub fn with_dimension(component: Component, node: InstanceId, dimension: Dimension) -> Self {
        let link = Self::new(component, node);
        link.handle().set_dimension(dimension);
        link
    }

    /// The agent that the node belongs to now.
    pub fn handle(&self) -> Arc<AgentHandle> {
        self.0.with(|state| state.handle.clone())
    }

    /// The node's instance id.
    pub fn id(&self) -> InstanceId {
        self.info().node
    }

    /// The component that the node represents.
    pub fn component(&self) -> Component {
        self.info().component
    }

    fn info(&self) -> ComponentInfo {
        self.0.with(|state| state.info)
    }

    /// Reads the agent.
    pub fn read<R>(&self, read: impl FnOnce(&Agent) -> R + Send) -> R {
        self.handle().read(read)
    }

    /// The body in the agent's world that a node is part of, or else the node itself.
    pub fn resolve_body(&self, node: Option<Gd<Node>>) -> Option<InstanceId> {
        let ancestry = NodeAncestry::new(node.clone());
        let known = self.handle().read_simulation(|simulation, _| ancestry.resolve_body(simulation)).flatten();
        known.and_then(|id| InstanceId::try_from_i64(id.0)).or(engine::id_of(node))
    }

    /// Sets the node's profile. The node's own `field` holds the reference that keeps it alive.
    pub fn set_profile(&self, field: &mut Option<Gd<WaryProfile>>, profile: Option<Gd<WaryProfile>>) {
        let id = engine::id_of(profile.clone());
        *field = profile;
        self.update_info(|info| info.profile = id);
    }

    /// Changes what the node contributes to its agent.
    pub fn update_info(&self, change: impl FnOnce(&mut ComponentInfo) + Send) {
        self.0.with(|state| change(&mut state.info));
        let info = self.info();
        let handle = self.handle();
        if handle.node(info.component) == Some(info.node) {
            handle.insert_component(info);
        }
    }

    /// Call it when the node is given a parent. The first time, its properties are still those of its scene file.
    pub fn on_parented(&self) {
        if !self.0.with(|state| std::mem::replace(&mut state.has_had_parent, true)) {
            history::record_scene_settings(&self.handle(), self.component());
        }
    }

    /// Joins the node to the others on its body.
    pub fn attach(&self) {
        let Some(node) = engine::find::<Node>(self.id()) else { return };
        if self.component() == Component::Agent { self.collect_components(&node) } else { self.join_host(&node) }
    }

    /// Removes a node that is being freed from its agent.
    pub fn detach(&self) {
        self.own_body(None);
        owners::remove(self.id());
        self.handle().remove_component(self.id());
    }

    fn collect_components(&self, agent_node: &Gd<Node>) {
        let handle = self.handle();
        handle.insert_component(self.info());
        let body = match handle.properties().possession {
            Possession::Parent => agent_node.get_parent(),
            Possession::Body(body) => engine::find(body),
            Possession::Nothing => None,
        };
        // An agent node that has left this body is still in the index, so the body that it possesses now is checked.
        let is_taken = |&id: &InstanceId| {
            owners::possessor_of(id).is_some_and(|other| !Arc::ptr_eq(&other, &handle) && other.body() == Some(id))
        };
        self.own_body(body.as_ref().map(Gd::instance_id).filter(|id| !is_taken(id)));

        let known: Vec<_> = handle.components(|components| components.iter().map(|info| info.node).collect());
        let mut candidates: Vec<Gd<Node>> = known.into_iter().filter_map(engine::find).collect();
        let mut unvisited: Vec<_> = body.into_iter().collect();
        while let Some(node) = unvisited.pop() {
            unvisited.extend(node.get_children_ex().include_internal(true).done().iter_shared());
            candidates.push(node);
        }
        for node in candidates {
            if let Some(component) = node_traits::component_link(&node) {
                component.join_host(&node);
            }
        }
    }

    fn join_host(&self, own_node: &Gd<Node>) {
        let ComponentInfo { component, node, .. } = self.info();
        let old = self.handle();
        let host = owners::host_of(own_node);
        let runner = own_node.get_parent().as_ref().and_then(node_traits::tree_runner_link);
        let on_host = runner.map(|runner| runner.handle()).or_else(|| owners::handle_of(host.as_ref()?.instance_id()));
        let is_vacant = |handle: &Arc<AgentHandle>| handle.node(component).is_none_or(|other| other == node);
        let is_alone = old.components(|components| components.iter().all(|info| info.node == node));
        let handle = match on_host.clone().filter(is_vacant) {
            Some(handle) => handle,
            None if is_alone => old.clone(),
            None => AgentHandle::new(),
        };
        if !Arc::ptr_eq(&handle, &old) {
            self.own_body(None);
            let old_agent = old.read(Clone::clone);
            old.remove_component(node);
            handle.edit(|agent| agent.adopt(component, &old_agent));
            history::copy_component(&handle, component, &old);
            self.0.with(|state| state.handle = handle.clone());
            handle.mark_dirty();
        }
        handle.insert_component(self.info());
        if on_host.is_none() {
            if let Some(dimension) = Dimension::of(own_node).or_else(|| Dimension::of(host.as_ref()?)) {
                handle.set_dimension(dimension);
            }
            self.own_body(host.map(|host| host.instance_id()));
        }
    }

    fn own_body(&self, body: Option<InstanceId>) {
        let old = self.0.with(|state| std::mem::replace(&mut state.owned_body, body));
        owners::transfer(&self.handle(), old, body);
    }
}
