//! The node that receives Wary's packets, and the queue in which they wait for the next tick.

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::node::InternalMode;
use godot::classes::{Engine, MultiplayerApi, SceneMultiplayer};
use godot::prelude::*;
use wary_core::net::Packet;

use super::peer;
use crate::engine;
use crate::support::Guarded;

const NAME: &str = "WaryHub";
/// What a raw packet of Wary's begins with.
pub const RAW_PREFIX: &[u8] = b"Wy";
/// More packets than this between two ticks are dropped.
const MAX_WAITING: usize = 16_384;

pub enum NetMessage {
    Packet(i32, Packet),
    /// This peer has disconnected. It may be back by the next tick.
    PeerLeft(i32),
    /// The hub has left the tree, and said goodbye to this peer.
    SaidGoodbye(i32),
}

/// The messages since the last tick, each with its `MultiplayerAPI`.
static INBOX: Guarded<Vec<(InstanceId, NetMessage)>> = Guarded::new(Vec::new());

fn deliver(api: InstanceId, message: NetMessage) {
    INBOX.with(|inbox| {
        if inbox.len() < MAX_WAITING || !matches!(message, NetMessage::Packet(..)) {
            inbox.push((api, message));
        }
    });
}

pub fn take_messages() -> Vec<(InstanceId, NetMessage)> {
    INBOX.with(std::mem::take)
}

/// There is one under the root of each `MultiplayerAPI`. The main one also takes every API's signals, since it outlives them.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub struct WaryHub {
    /// Under a branch: its API, and the peers that send it RPCs.
    callers: Option<(InstanceId, Vec<i32>)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for WaryHub {
    /// The engine logs an error for each RPC to a node that has gone, so those peers must stop.
    fn exit_tree(&mut self) {
        let Some((id, callers)) = self.callers.take() else { return };
        let api = self.base().get_multiplayer().filter(|api| api.instance_id() == id);
        let Some(api) = api.filter(|api| peer::identity_of(api).is_some_and(|(_, own)| own.is_some())) else { return };
        let goodbye = PackedByteArray::from(Packet::Goodbye.to_bytes()).to_variant();
        for peer in callers.into_iter().filter(|&peer| api.get_peers().contains(peer)) {
            self.base_mut().rpc_id(peer.into(), "reliable", std::slice::from_ref(&goodbye));
            deliver(id, NetMessage::SaidGoodbye(peer));
        }
    }
}

#[godot_api]
impl WaryHub {
    // The engine delivers an empty array as no argument at all.
    #[func]
    fn reliable(&self, #[opt(default = &PackedByteArray::new())] bytes: PackedByteArray) {
        self.receive_rpc(&bytes);
    }

    #[func]
    fn unreliable(&self, #[opt(default = &PackedByteArray::new())] bytes: PackedByteArray) {
        self.receive_rpc(&bytes);
    }

    #[func]
    fn on_peer_packet(&self, sender: i32, bytes: PackedByteArray, api: InstanceId) {
        if let Some(packet) = bytes.as_slice().strip_prefix(RAW_PREFIX).and_then(Packet::from_bytes) {
            deliver(api, NetMessage::Packet(sender, packet));
        }
    }

    #[func]
    fn on_peer_disconnected(&self, peer: i32, api: InstanceId) {
        deliver(api, NetMessage::PeerLeft(peer));
    }
}

impl WaryHub {
    /// The hub under the root of a multiplayer branch, which is made now if need be.
    pub fn under(root: &Gd<Node>) -> Gd<Self> {
        root.try_get_node_as(NAME).unwrap_or_else(|| {
            let mut hub = Self::new_alloc();
            hub.set_name(NAME);
            for (method, mode) in [("reliable", TransferMode::RELIABLE), ("unreliable", TransferMode::UNRELIABLE)] {
                hub.rpc_config(
                    method,
                    &vdict! { "rpc_mode" => RpcMode::ANY_PEER, "transfer_mode" => mode }.to_variant(),
                );
            }
            root.clone().add_child_ex(&hub).internal(InternalMode::BACK).done();
            hub
        })
    }

    /// Has the main hub take an API's raw packets and disconnections.
    pub fn listen(main: &Gd<Node>, api: &Gd<MultiplayerApi>) {
        let hub = Self::under(main);
        let method = |name: &str| Callable::from_object_method(&hub, name).bind(&[api.instance_id().to_variant()]);
        api.clone().connect("peer_disconnected", &method("on_peer_disconnected"));
        if let Ok(mut api) = api.clone().try_cast::<SceneMultiplayer>() {
            api.connect("peer_packet", &method("on_peer_packet"));
        }
    }

    /// Records the peers that must be told goodbye when this hub leaves the tree.
    pub fn set_callers(&mut self, api: InstanceId, peers: Vec<i32>) {
        self.callers = Some((api, peers));
    }

    fn receive_rpc(&self, bytes: &PackedByteArray) {
        if let Some((api, packet)) = self.base().get_multiplayer().zip(Packet::from_bytes(bytes.as_slice())) {
            deliver(api.instance_id(), NetMessage::Packet(api.get_remote_sender_id(), packet));
        }
    }
}

/// Creates the main hub before any scene has loaded, since a client may subscribe before the server has any agents.
pub fn create_main_hub() {
    let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
    if let Some(root) = tree.filter(|_| !engine::is_editor()).and_then(|tree| tree.get_root()) {
        WaryHub::under(&root.upcast());
    }
}
