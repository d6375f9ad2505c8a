//! What the nodes of smart objects, hiding places and alarms keep between ticks, and hand to their simulation.

use godot::prelude::*;
use wary_core::agent::smart_object::{AlarmPhase, ObjectKind, ObjectState, SmartObject};
use wary_core::base::ObjectId;

use super::node_traits::{self, SmartObjectNode};
use super::route_cache::RouteCache;
use crate::assets::compile_cache;
use crate::engine;

/// An object as its node describes it, with the assets that it uses still to be read.
pub struct SmartObjectData {
    pub object: SmartObject,
    pub state: ObjectState,
    pub tree: Option<InstanceId>,
    /// The patrol paths of an alarm's phases.
    pub routes: Vec<(AlarmPhase, InstanceId)>,
}

impl SmartObjectData {
    pub(super) fn read_assets(&mut self, routes: &mut RouteCache) {
        self.object.tree = self.tree.and_then(compile_cache::tree);
        if let ObjectKind::Alarm(alarm) = &mut self.object.kind {
            for &(phase, path) in &self.routes {
                alarm.phases[phase as usize].routes.extend(routes.get(path));
            }
        }
    }

    pub(super) fn assets(&self) -> Vec<InstanceId> {
        self.routes.iter().map(|&(_, path)| path).chain(self.tree).collect()
    }
}

/// A change of an object's state that has yet to be shown.
pub struct ObjectChange {
    pub old: ObjectState,
    pub new: ObjectState,
    /// Whether it has come about in play on this peer, and so has effects that a save or the authority would not bring.
    pub is_first_hand: bool,
}

/// An object's state, as its node keeps it between ticks.
#[derive(Default)]
pub struct ObjectRecord {
    state: ObjectState,
    /// The state that the signals and animations have been brought up to.
    shown: ObjectState,
    /// Whether the game has changed the state since the simulation last read it.
    is_edited: bool,
    /// Whether the state has been loaded since it was last shown.
    pub is_loaded: bool,
    /// Whether another peer decides what it does.
    pub is_proxy: bool,
    /// Whether it was enabled when the simulation first read it, which is how its scene has it.
    pub was_enabled: Option<bool>,
    /// The doors that an alarm has locked, and will unlock.
    pub locked_doors: Vec<InstanceId>,
}

impl ObjectRecord {
    pub fn state(&self) -> &ObjectState {
        &self.state
    }

    /// For the game, a load or a peer. `node` is the object's.
    pub fn edit(&mut self, node: InstanceId) -> &mut ObjectState {
        self.is_edited = true;
        super::mark_world_object_dirty(node);
        &mut self.state
    }

    /// For the simulation.
    pub fn read(&mut self, object: SmartObject) -> SmartObjectData {
        self.is_edited = false;
        self.was_enabled.get_or_insert(object.is_enabled);
        let object = SmartObject { is_proxy: self.is_proxy, ..object };
        SmartObjectData { object, state: self.state.clone(), tree: None, routes: Vec::new() }
    }

    /// The change since the last call, if there is any.
    pub fn show(&mut self) -> Option<ObjectChange> {
        let is_first_hand = !std::mem::take(&mut self.is_loaded) && !self.is_proxy;
        (self.shown != self.state).then(|| ObjectChange {
            old: std::mem::replace(&mut self.shown, self.state.clone()),
            new: self.state.clone(),
            is_first_hand,
        })
    }

    /// Cuts its uses short, as it leaves the tree.
    pub fn drop_users(&mut self) {
        self.state.users.clear();
    }

    /// What the game has set since the simulation last read it comes first.
    fn follow(&mut self, state: &ObjectState) {
        if !self.is_edited {
            self.state.clone_from(state);
        } else if !self.is_proxy {
            self.state.users.clone_from(&state.users);
            self.state.completed.clone_from(&state.completed);
        }
    }
}

/// The node of a smart object, a hiding place or an alarm.
pub fn smart_object_node(node: InstanceId) -> Option<DynGd<Node, dyn SmartObjectNode>> {
    node_traits::with_trait(&engine::find(node)?)
}

/// Gives each node the state that the simulation has reached. No game code runs.
pub(super) fn hand_over(states: &[(ObjectId, ObjectState)]) -> impl Iterator<Item = InstanceId> {
    states.iter().filter_map(|(id, state)| {
        let id = InstanceId::try_from_i64(id.0)?;
        smart_object_node(id)?.dyn_bind_mut().record_mut().follow(state);
        Some(id)
    })
}
