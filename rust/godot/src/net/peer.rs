//! Asks a `MultiplayerAPI` who this peer is.

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{MultiplayerApi, OfflineMultiplayerPeer};
use godot::prelude::*;

/// The `MultiplayerPeer` object, and this peer's id while it is connected or connecting.
pub(super) type PeerIdentity = (InstanceId, Option<i32>);

/// None while the game is offline.
pub(super) fn identity_of(api: &Gd<MultiplayerApi>) -> Option<PeerIdentity> {
    let peer = api.get_multiplayer_peer().filter(|peer| peer.clone().try_cast::<OfflineMultiplayerPeer>().is_err())?;
    Some((
        peer.instance_id(),
        (peer.get_connection_status() != ConnectionStatus::DISCONNECTED).then(|| peer.get_unique_id()),
    ))
}

/// Like `Node.is_multiplayer_authority()`, but true when offline, and silent after a disconnection.
pub fn is_authority(node: &Node) -> bool {
    node.get_multiplayer()
        .as_ref()
        .and_then(identity_of)
        .is_none_or(|(_, own)| own == Some(node.get_multiplayer_authority()))
}
