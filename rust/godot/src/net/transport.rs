//! The two ways in which a packet can be sent.
//!
//! An RPC works with any `MultiplayerAPI`, but the engine logs an error if the receiver has no hub, as a branch has not
//! before its first agent or after it is freed. A raw packet needs no node, so branches use those where they can.

use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::{MultiplayerApi, SceneMultiplayer};
use godot::prelude::*;
use wary_core::net::Packet;

use super::hub::{RAW_PREFIX, WaryHub};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Rpc,
    Raw,
}

/// Whether an API has raw packets, and the game does not read them itself.
pub fn accepts_raw(api: &Gd<MultiplayerApi>) -> bool {
    // One connection is the main hub's.
    api.clone().try_cast::<SceneMultiplayer>().is_ok_and(|api| api.get_signal_connection_list("peer_packet").len() == 1)
}

struct Outgoing {
    peer: i32,
    channel: Channel,
    is_reliable: bool,
    argument: Variant,
}

/// One tick's packets. They wait until the game's code has run, since that may close the peer or free the branch.
#[derive(Default)]
pub struct PacketQueue(Vec<Outgoing>);

impl PacketQueue {
    pub fn push(&mut self, peer: i32, channel: Channel, packet: &Packet) {
        let prefix = if channel == Channel::Raw { RAW_PREFIX } else { &[] };
        let argument = PackedByteArray::from([prefix, &packet.to_bytes()].concat()).to_variant();
        self.0.push(Outgoing { peer, channel, is_reliable: packet.is_reliable(), argument });
    }

    /// Adds a reliable RPC that is not one of this protocol's packets.
    pub fn push_foreign(&mut self, peer: i32, argument: Variant) {
        self.0.push(Outgoing { peer, channel: Channel::Rpc, is_reliable: true, argument });
    }

    /// Sends to the peers that are still connected. With no hub, only raw packets go.
    pub fn flush(self, api: &Gd<MultiplayerApi>, hub: Option<&Gd<WaryHub>>) {
        let peers = api.get_peers();
        for Outgoing { peer, channel, is_reliable, argument } in self.0 {
            match (channel, hub) {
                _ if !peers.contains(peer) => {}
                (Channel::Rpc, Some(hub)) => {
                    hub.clone().rpc_id(peer.into(), if is_reliable { "reliable" } else { "unreliable" }, &[argument]);
                }
                (Channel::Rpc, None) => {}
                (Channel::Raw, _) => {
                    let mode = if is_reliable { TransferMode::RELIABLE } else { TransferMode::UNRELIABLE };
                    api.clone().cast::<SceneMultiplayer>().send_bytes_ex(&argument.to()).id(peer).mode(mode).done();
                }
            }
        }
    }
}
