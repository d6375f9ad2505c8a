//! Which peer owns each target.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::base::ObjectId;

use super::SERVER;
use super::net_tick::NetTick;
use crate::bridge::TargetHandle;
use crate::engine;

#[derive(Default)]
pub(super) struct Players {
    /// By peer: the body of its first target, and where that is.
    bodies: HashMap<i32, (ObjectId, Vec3)>,
    /// By each target's body: its peer.
    owners: HashMap<ObjectId, i32>,
    /// Each target's body, and where it is.
    pub positions: Vec<(ObjectId, Vec3)>,
    ever_connected: HashSet<i32>,
    /// The targets whose peers have left, with their bodies. Nobody perceives them.
    abandoned: Vec<(Arc<TargetHandle>, InstanceId)>,
}

impl Players {
    pub fn of(&self, peer: i32) -> Option<(ObjectId, Vec3)> {
        self.bodies.get(&peer).copied()
    }

    /// The peer whose target has this body.
    pub fn owner_of(&self, body: ObjectId) -> Option<i32> {
        self.owners.get(&body).copied()
    }

    /// Each target's body, and its peer.
    pub fn owners(&self) -> impl Iterator<Item = (ObjectId, i32)> {
        self.owners.iter().map(|(&body, &peer)| (body, peer))
    }

    pub fn record_connected(&mut self, peer: i32) {
        self.ever_connected.insert(peer);
    }

    /// Whether a peer other than the server was once connected, and is not among these.
    pub fn has_left(&self, peer: i32, peers: &[i32]) -> bool {
        peer != SERVER && self.ever_connected.contains(&peer) && !peers.contains(&peer)
    }

    pub fn update(&mut self, net: &NetTick) {
        self.bodies.clear();
        self.owners.clear();
        self.positions.clear();
        for (handle, body) in std::mem::take(&mut self.abandoned) {
            match handle.peer().filter(|&peer| self.has_left(peer, &net.peers)) {
                Some(peer) => {
                    self.owners.insert(engine::object_id(body), peer);
                    self.abandoned.push((handle, body));
                }
                None => handle.set_abandoned(false),
            }
        }
        let Some(root) = net.root() else { return };
        for (handle, body) in net.worlds.iter().flat_map(|world| world.targets()) {
            let is_ours = engine::find::<Node>(body).is_some_and(|body| root.is_ancestor_of(&body));
            let Some((peer, position)) = handle.peer().filter(|_| is_ours).zip(engine::locate(body)) else { continue };
            let id = engine::object_id(body);
            self.owners.insert(id, peer);
            self.positions.push((id, position));
            if self.has_left(peer, &net.peers) {
                handle.set_abandoned(true);
                self.abandoned.push((handle.clone(), body));
            } else {
                self.bodies.entry(peer).or_insert((id, position));
            }
        }
    }
}

impl Drop for Players {
    fn drop(&mut self) {
        for (handle, _) in &self.abandoned {
            handle.set_abandoned(false);
        }
    }
}
