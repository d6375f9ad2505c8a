//! The one node through which a `MultiplayerAPI` carries all of Wary's packets.

use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use wary_core::replication::Packet;

const NAME: &str = "WaryHub";
/// More packets than this between two ticks are dropped.
const MOST_WAITING: usize = 16_384;

pub struct Letter {
    pub sender: i32,
    pub is_reliable: bool,
    pub packet: Packet,
}

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub struct WaryHub {
    inbox: Vec<Letter>,
    base: Base<Node>,
}

#[godot_api]
impl WaryHub {
    // The engine delivers an empty array as no argument at all.
    #[func]
    fn reliable(&mut self, #[opt(default = &PackedByteArray::new())] bytes: PackedByteArray) {
        self.receive(&bytes, true);
    }

    #[func]
    fn unreliable(&mut self, #[opt(default = &PackedByteArray::new())] bytes: PackedByteArray) {
        self.receive(&bytes, false);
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

    fn receive(&mut self, bytes: &PackedByteArray, is_reliable: bool) {
        let sender = self.base().get_multiplayer().map_or(0, |api| api.get_remote_sender_id());
        let packet = Packet::from_bytes(bytes.as_slice());
        if let Some(packet) = packet.filter(|_| self.inbox.len() < MOST_WAITING) {
            self.inbox.push(Letter { sender, is_reliable, packet });
        }
    }

    pub fn take_letters(&mut self) -> Vec<Letter> {
        std::mem::take(&mut self.inbox)
    }

    pub fn send(hub: &Gd<Self>, peer: i32, packet: &Packet, is_reliable: bool) {
        let bytes = PackedByteArray::from(packet.to_bytes());
        hub.clone().rpc_id(peer.into(), if is_reliable { "reliable" } else { "unreliable" }, &[bytes.to_variant()]);
    }
}
