//! The state that the parts of a session share during one tick.

use godot::prelude::*;
use wary_core::base::ObjectId;
use wary_core::net::{Packet, PeerRequest};

use super::MAX_PAYLOAD_BYTES;
use super::handshake::Handshakes;
use super::transport::PacketQueue;
use crate::bridge::World;
use crate::engine;

/// One tick of a session that is connected.
pub(super) struct NetTick<'a> {
    /// The node that paths start from, unless the branch has been freed.
    pub root: Option<InstanceId>,
    pub own: i32,
    pub peers: Vec<i32>,
    pub handshakes: &'a mut Handshakes,
    pub outgoing: PacketQueue,
    pub worlds: &'a mut [World],
    /// In seconds, whatever the time scale.
    pub now: f64,
    pub delta: f64,
    pub interval: f64,
    /// Whether unreliable updates are sent in this tick.
    pub is_due: bool,
}

/// The path from a root to a node in the same tree.
pub fn path_to(root: &Gd<Node>, node: &Gd<Node>) -> Option<String> {
    (root.is_inside_tree() && node.is_inside_tree()).then(|| root.get_path_to(node).to_string())
}

impl NetTick<'_> {
    /// A handler may free it at any time.
    pub fn root(&self) -> Option<Gd<Node>> {
        engine::find::<Node>(self.root?).filter(|root| root.is_inside_tree())
    }

    pub fn path_to(&self, node: &Gd<Node>) -> Option<String> {
        path_to(&self.root()?, node)
    }

    pub fn node_at(&self, path: &str) -> Option<Gd<Node>> {
        self.root().filter(|_| !path.is_empty() && !path.contains(':'))?.get_node_or_null(path)
    }

    pub fn object_at(&self, path: &str) -> Option<ObjectId> {
        Some(engine::object_id(self.node_at(path)?.instance_id()))
    }

    /// Whether packets can be sent to a peer. If not, it is greeted, as [`Handshakes::greet`] says.
    pub fn ensure_handshake(&mut self, peer: i32, replicator: impl FnOnce() -> Option<String>) -> bool {
        let is_open = self.handshakes.channel(peer).is_some();
        if !is_open && self.peers.contains(&peer) && self.root().is_some() {
            self.handshakes.greet(peer, self.now, &mut self.outgoing, replicator);
        }
        is_open
    }

    pub fn send(&mut self, peer: i32, packet: &Packet) {
        if let Some(channel) = self.handshakes.channel(peer) {
            self.outgoing.push(peer, channel, packet);
        }
    }

    pub fn send_requests(&mut self, peer: i32, requests: Vec<PeerRequest>) {
        for batch in Packet::batches(requests, MAX_PAYLOAD_BYTES) {
            self.send(peer, &Packet::Requests(batch));
        }
    }
}
