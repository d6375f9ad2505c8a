//! Replicates passages, smart objects and zones. They need no replicator, and every peer is told of each one that it has.

mod proxies;
mod publishers;
mod secrecy;

use std::collections::{BTreeMap, HashMap};

use godot::prelude::*;
pub(super) use proxies::ObjectProxies;
pub(super) use publishers::ObjectPublishers;
pub(super) use secrecy::Secrecy;

use super::net_tick::{self, NetTick};
use crate::bridge::{self, World};

pub(super) struct ReplicatedObject {
    pub path: String,
    pub authority: i32,
    /// On the server, the peer that it was taken over from.
    pub taken_from: Option<i32>,
    /// On the server, since when its authority has been a peer that has never connected.
    pub unowned_since: Option<f64>,
}

/// The objects that this peer has under one `MultiplayerAPI`, while that is online.
#[derive(Default)]
pub(super) struct ReplicatedObjects {
    by_node: BTreeMap<InstanceId, ReplicatedObject>,
    by_path: HashMap<String, InstanceId>,
}

impl ReplicatedObjects {
    /// Records an object's path and authority, or removes it for `None`. Returns the path that it had.
    pub fn set(&mut self, node: InstanceId, place: Option<(String, i32)>) -> Option<String> {
        let old = self.by_node.remove(&node);
        if let Some(old) = old.as_ref().filter(|old| self.by_path.get(&old.path) == Some(&node)) {
            self.by_path.remove(&old.path);
        }
        if let Some((path, authority)) = place {
            let taken_from = old.as_ref().and_then(|old| old.taken_from).filter(|_| authority == super::SERVER);
            let unowned_since = old.as_ref().and_then(|old| old.unowned_since);
            self.by_path.insert(path.clone(), node);
            self.by_node.insert(node, ReplicatedObject { path, authority, taken_from, unowned_since });
        }
        old.map(|old| old.path)
    }

    pub fn at(&self, path: &str) -> Option<(InstanceId, &ReplicatedObject)> {
        let node = *self.by_path.get(path)?;
        Some((node, self.by_node.get(&node)?))
    }

    pub fn iter(&self) -> impl Iterator<Item = &ReplicatedObject> {
        self.by_node.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (InstanceId, &mut ReplicatedObject)> {
        self.by_node.iter_mut().map(|(&node, object)| (node, object))
    }
}

/// What identifies an object to other peers. A body has only one door or lift, so that needs no name of its own.
pub(super) fn path_of(root: &Gd<Node>, node: &Gd<Node>) -> Option<String> {
    if node.get_name().to_string().starts_with('@')
        && ["Door", "Lift"].iter().any(|it| node.get_class().to_string().contains(it))
    {
        return Some(net_tick::path_to(root, &node.get_parent()?)? + "/");
    }
    net_tick::path_to(root, node)
}

/// Tells an object whether another peer decides what it does.
pub(super) fn set_proxy(node: InstanceId, is_proxy: bool) {
    if let Some(mut object) = bridge::smart_object_node(node) {
        let mut object = object.dyn_bind_mut();
        if std::mem::replace(&mut object.record_mut().is_proxy, is_proxy) != is_proxy {
            object.record_mut().edit(node).users.clear();
        }
    }
    let Some(mut passage) = bridge::passage_node(node) else { return };
    let mut passage = passage.dyn_bind_mut();
    let record = passage.passage_mut();
    if std::mem::replace(&mut record.is_proxy, is_proxy) != is_proxy {
        // The timers mean different things in the two roles.
        let state = record.edit(node);
        state.is_held = false;
        state.idle_time = 0.0;
        state.blocked_time = 0.0;
    }
}

/// The objects whose states may have changed in this tick.
fn changed<'a>(net: &'a NetTick) -> impl Iterator<Item = InstanceId> + use<'a> {
    net.worlds.iter().flat_map(World::shown_objects).copied()
}
