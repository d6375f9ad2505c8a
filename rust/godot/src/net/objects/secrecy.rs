//! Decides whether a peer may learn who has used an object.

use godot::prelude::*;
use wary_core::agent::Component;
use wary_core::base::{Name, ObjectId};

use crate::bridge::owners;
use crate::engine;
use crate::net::net_tick::NetTick;
use crate::net::players::Players;
use crate::net::publishers::Publishers;
use crate::net::replicated::ReplicatedAgents;

/// What each peer is told of players and guards.
pub struct Secrecy<'a> {
    pub players: &'a Players,
    pub replicas: &'a ReplicatedAgents,
    pub publishers: &'a Publishers,
}

impl Secrecy<'_> {
    /// An object's path, unless it belongs to someone else's player, or to a guard that the peer is not told of.
    pub fn path_for(&self, net: &NetTick, peer: i32, object: ObjectId) -> Option<Name> {
        let node = engine::object::<Node>(object)?;
        let is_related = |body: Gd<Node>| body == node || body.is_ancestor_of(&node) || node.is_ancestor_of(&body);
        let related = self.players.owners().filter(|&(body, _)| engine::object(body).is_some_and(is_related));
        let peers: Vec<_> = related.map(|(_, owner)| owner).collect();
        let guard = engine::ancestry(node.clone())
            .filter_map(|it| owners::handle_of(it.instance_id()))
            .find(|handle| handle.node(Component::Agent).is_some());
        let is_known = match guard.filter(|_| !peers.contains(&peer)) {
            Some(guard) => self
                .replicas
                .of(&guard)
                .is_some_and(|it| it.authority() == peer || self.publishers.tells(peer, &it.path)),
            None => peers.iter().all(|&owner| owner == peer),
        };
        net.path_to(&node).filter(|path| is_known && path.len() <= crate::net::MAX_PATH_LENGTH).map(Name::from)
    }
}
