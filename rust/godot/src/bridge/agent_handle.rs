//! The shared handle through which nodes reach one agent.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;
use wary_core::agent::{Agent, Component, Event};
use wary_core::assets::stock_config;
use wary_core::base::AgentKey;
use wary_core::behavior::chart::State;
use wary_core::sim::Simulation;

use super::components::{AgentProperties, ComponentInfo, Components, NetRole, Possession};
use super::history::SettingsHistory;
use super::pending;
use crate::engine;
use crate::engine::{Dimension, Momentum, Spatial};
use crate::support::{Extensions, Guarded};

/// A world's simulation, shared by the world and the handles of its agents.
pub type SharedSimulation = Arc<Guarded<Simulation>>;

enum AgentStorage {
    /// The nodes are outside the scene tree. The handle keeps the agent, so a re-parented guard loses no state.
    Detached(Box<Agent>),
    Simulated(SharedSimulation, AgentKey),
}

/// One agent, shared by the nodes on its body. Any thread may use it.
pub struct AgentHandle {
    storage: Guarded<AgentStorage>,
    components: Guarded<Components>,
    /// Whether the handle is queued for the next tick to read its nodes again.
    is_dirty: AtomicBool,
    is_dispatching: AtomicBool,
    momentum: Guarded<Option<Momentum>>,
    history: Guarded<SettingsHistory>,
    extensions: Extensions,
}

impl AgentHandle {
    /// A new agent, with no nodes and in no simulation.
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            storage: Guarded::new(AgentStorage::Detached(Box::new(Agent::new(stock_config())))),
            components: Guarded::default(),
            is_dirty: AtomicBool::new(false),
            is_dispatching: AtomicBool::new(false),
            momentum: Guarded::default(),
            history: Guarded::default(),
            extensions: Extensions::default(),
        })
    }

    /// Reads the agent.
    pub fn read<R>(&self, read: impl FnOnce(&Agent) -> R + Send) -> R {
        self.storage.with(|storage| match storage {
            AgentStorage::Detached(agent) => read(agent),
            AgentStorage::Simulated(simulation, key) => simulation.with(|simulation| read(simulation.agent(*key))),
        })
    }

    /// Changes the agent. Any resulting signals are emitted in the next tick.
    pub fn edit<R>(&self, change: impl FnOnce(&mut Agent) -> R + Send) -> R {
        self.storage.with(|storage| match storage {
            AgentStorage::Detached(agent) => agent.edit(change),
            AgentStorage::Simulated(simulation, key) => simulation.with(|simulation| simulation.edit(*key, change)),
        })
    }

    /// Removes and returns the agent's oldest event.
    pub fn next_event(&self) -> Option<Event> {
        self.storage.with(|storage| match storage {
            AgentStorage::Detached(agent) => agent.next_event(),
            AgentStorage::Simulated(simulation, key) => simulation.with(|simulation| simulation.next_event(*key)),
        })
    }

    /// Reads the simulation that the agent is in, if it is in one.
    pub fn read_simulation<R>(&self, read: impl FnOnce(&Simulation, AgentKey) -> R + Send) -> Option<R> {
        let (simulation, key) = self.simulation()?;
        Some(simulation.with(|simulation| read(simulation, key)))
    }

    /// The simulation that the agent is in, and its key there.
    pub fn simulation(&self) -> Option<(SharedSimulation, AgentKey)> {
        self.storage.with(|storage| match storage {
            AgentStorage::Detached(_) => None,
            AgentStorage::Simulated(simulation, key) => Some((simulation.clone(), *key)),
        })
    }

    /// The agent's key in this simulation, if it is there.
    pub fn key_in(&self, simulation: &SharedSimulation) -> Option<AgentKey> {
        self.simulation().filter(|(own, _)| Arc::ptr_eq(own, simulation)).map(|(_, key)| key)
    }

    /// Moves a detached agent into a simulation.
    pub(super) fn enter_simulation(&self, simulation: &SharedSimulation, seed: u64) -> AgentKey {
        self.storage.with(|storage| {
            let key = match std::mem::replace(storage, AgentStorage::Simulated(simulation.clone(), AgentKey::default()))
            {
                AgentStorage::Detached(agent) => simulation.with(|simulation| simulation.add_agent(agent, seed)),
                AgentStorage::Simulated(_, key) => key,
            };
            *storage = AgentStorage::Simulated(simulation.clone(), key);
            key
        })
    }

    /// Moves the agent out of its simulation and back into the handle.
    pub(super) fn leave_simulation(&self) {
        self.storage.with(|storage| {
            if let AgentStorage::Simulated(simulation, key) = storage {
                *storage = AgentStorage::Detached(simulation.with(|simulation| simulation.remove_agent(*key)));
            }
        });
    }

    /// Whether the agent's world is 2D or 3D.
    pub fn dimension(&self) -> Dimension {
        if self.read(|agent| agent.config().pixels_per_meter.is_some()) { Dimension::Two } else { Dimension::Three }
    }

    pub(super) fn set_dimension(&self, dimension: Dimension) {
        self.edit(|agent| agent.set_scale(dimension.pixels_per_meter()));
    }

    /// Reads the list of the agent's nodes.
    pub fn components<R>(&self, read: impl FnOnce(&Components) -> R + Send) -> R {
        self.components.with(|components| read(components))
    }

    /// The node for one component of the agent.
    pub fn node(&self, component: Component) -> Option<InstanceId> {
        self.components(|components| components.node(component))
    }

    /// The agent node, or else the first component node.
    pub fn lead_node(&self) -> Option<InstanceId> {
        self.components(|components| components.lead().map(|lead| lead.node))
    }

    /// The body that the agent node possesses. None if there is no agent node.
    pub fn body(&self) -> Option<InstanceId> {
        let (node, possession) =
            self.components(|components| (components.node(Component::Agent), components.properties().possession));
        match (engine::find::<Node>(node?)?, possession) {
            (node, Possession::Parent) => engine::id_of(node.get_parent()),
            (_, Possession::Body(body)) => engine::id_of(engine::find::<Node>(body)),
            (_, Possession::Nothing) => None,
        }
    }

    /// The body that the agent was last configured with, whether or not it has an agent node.
    pub fn configured_body(&self) -> Option<Gd<Node>> {
        self.read(|agent| agent.config().body).and_then(engine::object)
    }

    /// Adds a node, or updates its entry.
    pub(super) fn insert_component(self: &Arc<Self>, info: ComponentInfo) {
        self.change_components(|components| components.insert(info));
    }

    pub(super) fn remove_component(self: &Arc<Self>, node: InstanceId) {
        self.change_components(|components| components.retain(|info| info.node != node));
    }

    fn change_components(self: &Arc<Self>, change: impl FnOnce(&mut Components) + Send) {
        let component_set = self.components.with(|components| {
            change(components);
            components.component_set()
        });
        self.edit(|agent| agent.set_components(component_set));
        if self.simulation().is_some() {
            self.mark_dirty();
        }
    }

    /// The agent node's properties.
    pub fn properties(&self) -> AgentProperties {
        self.components(Components::properties)
    }

    /// Changes the agent node's properties, and disables or enables the agent to match.
    pub fn edit_properties(self: &Arc<Self>, change: impl FnOnce(&mut AgentProperties) + Send) {
        let (properties, is_dead) = self.components.with(|components| {
            change(components.properties_mut());
            (components.properties(), components.is_dead())
        });
        self.mark_dirty();
        self.set_enabled(properties.active && properties.possession != Possession::Nothing && !is_dead);
    }

    /// Whether the agent is inactive, dead or has no body.
    pub fn is_disabled(&self) -> bool {
        self.components(Components::is_disabled)
    }

    pub(super) fn set_enabled(&self, is_enabled: bool) {
        if self.components.with(|components| components.set_disabled(!is_enabled)) && !self.is_proxy() {
            self.edit(|agent| match is_enabled {
                true if agent.is_unconscious() => {}
                true => agent.calm_down(),
                false => agent.set_state(State::Disabled),
            });
        }
    }

    /// Gives the body's collision shapes the height of its posture, or with `stands` their full size.
    pub fn reshape(&self, stands: bool) {
        let (body, shape, height) =
            self.read(|agent| (agent.config().body, agent.config().shape, agent.lowered_height()));
        if let Some(body) = body.and_then(engine::object).and_then(Spatial::new) {
            engine::lower_shapes(&body, shape, height.filter(|_| !stands));
        }
    }

    /// Whether another peer simulates the agent.
    pub fn is_proxy(&self) -> bool {
        matches!(self.components(Components::net_role), NetRole::Proxy(_))
    }

    /// Records the agent's multiplayer role, and the authority from which that was worked out.
    pub fn set_net_role(&self, role: NetRole, authority: i32) {
        self.components.with(|components| components.set_net_role(role, authority));
    }

    /// Makes the next tick read the agent's nodes again.
    pub fn mark_dirty(self: &Arc<Self>) {
        if !self.is_dirty.swap(true, Ordering::Relaxed) && !pending::queue_agent(self.clone()) {
            self.mark_clean();
        }
    }

    /// Whether the agent's nodes have changed since they were last read.
    pub fn is_dirty(&self) -> bool {
        self.is_dirty.load(Ordering::Relaxed)
    }

    /// Records that the agent's nodes are being read.
    pub fn mark_clean(&self) {
        self.is_dirty.store(false, Ordering::Relaxed);
    }

    /// Whether the agent's events are being dispatched. Events raised meanwhile wait, so that handlers do not nest.
    pub fn is_dispatching(&self) -> bool {
        self.is_dispatching.load(Ordering::Relaxed)
    }

    /// Sets [`Self::is_dispatching`], and returns its old value to pass to [`Self::end_dispatch`].
    pub fn begin_dispatch(&self) -> bool {
        self.is_dispatching.swap(true, Ordering::Acquire)
    }

    /// Undoes [`Self::begin_dispatch`].
    pub fn end_dispatch(&self, was_dispatching: bool) {
        self.is_dispatching.store(was_dispatching, Ordering::Release);
    }

    /// The body's momentum while it falls or is thrown, and from a load until its motor has run.
    pub fn momentum(&self) -> Option<Momentum> {
        self.momentum.with(|momentum| *momentum)
    }

    /// Sets [`Self::momentum`].
    pub fn set_momentum(&self, new: Option<Momentum>) {
        self.momentum.with(|momentum| *momentum = new);
    }

    /// Reads or changes the record of the agent's initial settings.
    pub fn history<R>(&self, use_it: impl FnOnce(&mut SettingsHistory) -> R + Send) -> R {
        self.history.with(use_it)
    }

    /// The per-agent state of higher modules, such as script instances and the playing animation.
    pub fn extensions(&self) -> &Extensions {
        &self.extensions
    }
}
