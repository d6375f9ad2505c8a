//! All that Wary keeps for one `MultiplayerAPI`.

use std::sync::Arc;

use godot::classes::MultiplayerApi;
use godot::prelude::*;
use wary_core::net::{Packet, PeerRequest};

use super::handshake::Handshakes;
use super::hub::{NetMessage, WaryHub};
use super::net_tick::NetTick;
use super::objects::{ObjectProxies, ObjectPublishers, ReplicatedObjects, Secrecy};
use super::peer::PeerIdentity;
use super::players::Players;
use super::proxies::Proxies;
use super::publishers::Publishers;
use super::replicated::{ReplicatedAgent, ReplicatedAgents};
use super::statuses::Statuses;
use super::takeover::Takeovers;
use super::transport::{Channel, PacketQueue};
use super::{SERVER, peer, transport};
use crate::bridge::{AgentHandle, NetRole, World};
use crate::engine;
use crate::signals::RecordedEvents;

/// The network clock for one tick.
#[derive(Clone, Copy)]
pub(super) struct NetTiming {
    pub now: f64,
    pub delta: f64,
    /// Seconds between sends.
    pub interval: f64,
    pub is_send_due: bool,
    pub is_poll_due: bool,
}

pub(super) struct Session {
    api: InstanceId,
    /// The path for which the scene tree gives this API.
    branch: NodePath,
    identity: Option<PeerIdentity>,
    replicas: ReplicatedAgents,
    handshakes: Handshakes,
    state: ConnectionState,
}

/// What lasts as long as this peer's connection.
#[derive(Default)]
struct ConnectionState {
    publishers: Publishers,
    proxies: Proxies,
    objects: ReplicatedObjects,
    object_publishers: ObjectPublishers,
    object_proxies: ObjectProxies,
    players: Players,
    statuses: Statuses,
    takeovers: Takeovers,
}

impl Session {
    pub fn new(api: &Gd<MultiplayerApi>, main: &Gd<Node>) -> Self {
        WaryHub::listen(main, api);
        Self {
            api: api.instance_id(),
            branch: NodePath::default(),
            identity: peer::identity_of(api),
            replicas: ReplicatedAgents::default(),
            handshakes: Handshakes::default(),
            state: ConnectionState::default(),
        }
    }

    pub fn api(&self) -> InstanceId {
        self.api
    }

    pub fn identity(&self) -> Option<PeerIdentity> {
        self.identity
    }

    /// Starts, changes or stops an agent's replication. `agent` is `None` if this session does not replicate it.
    pub fn set_agent(&mut self, handle: &Arc<AgentHandle>, replica: Option<ReplicatedAgent>, role: NetRole) {
        let path = replica.as_ref().map(|replica| replica.path.clone());
        self.replicas.set(handle, replica);
        self.state.publishers.set(handle, path.clone().filter(|_| role == NetRole::Authority));
        let source = if let NetRole::Proxy(peer) = role { path.zip(Some(peer)) } else { None };
        self.state.proxies.set(handle, source);
    }

    /// Starts, changes or stops an object's replication. `place` is its path and its authority.
    pub fn set_object(&mut self, node: InstanceId, place: Option<(String, i32)>) {
        let own = self.identity.and_then(|(_, own)| own);
        let path = place.as_ref().map(|(path, _)| path.clone());
        self.state.object_proxies.set(node, place.clone().filter(|&(_, authority)| Some(authority) != own));
        if let Some(old) = self.state.objects.set(node, place).filter(|old| Some(old) != path.as_ref()) {
            self.state.object_publishers.on_removed(&old);
        }
    }

    /// Whether the scene tree still uses the API.
    fn is_installed(&self, main: &Gd<Node>) -> bool {
        engine::id_of(main.get_tree().get_multiplayer_ex().for_path(&self.branch).done()) == Some(self.api)
    }

    /// Learns where the API is installed from a node that uses it. An extension has no property that says.
    pub fn locate(&mut self, user: &Gd<Node>, main: &Gd<Node>) {
        let is_known = self.is_installed(main) && self.root(main).is_some_and(|root| root.is_ancestor_of(user));
        let uses_api = |node: &Gd<Node>| engine::id_of(node.get_multiplayer()) == Some(self.api);
        if !is_known && let Some(top) = engine::ancestry(user.clone()).take_while(uses_api).last() {
            self.branch = top.get_path();
        }
    }

    /// The node that paths start from, unless it has been freed.
    pub fn root(&self, main: &Gd<Node>) -> Option<Gd<Node>> {
        let own = engine::find::<MultiplayerApi>(self.api)?.get("root_path").try_to::<NodePath>().ok();
        let path = own.filter(|path| !path.is_empty()).unwrap_or_else(|| self.branch.clone());
        if path.is_empty() { Some(main.clone()) } else { main.get_node_or_null(&path) }
    }

    /// Starts afresh if this peer has connected or disconnected, and returns whether it has.
    pub fn update_identity(&mut self) -> bool {
        let now = engine::find::<MultiplayerApi>(self.api).as_ref().and_then(peer::identity_of);
        let has_changed = std::mem::replace(&mut self.identity, now) != now;
        if has_changed {
            let mut proxies = std::mem::take(&mut self.state.proxies);
            proxies.clear();
            std::mem::take(&mut self.state.statuses).withdraw();
            self.state = ConnectionState { proxies, ..ConnectionState::default() };
            self.handshakes = Handshakes::default();
        }
        has_changed
    }

    /// Whether another API has been installed over the agents. That sends no notification, so each tick polls one
    /// agent.
    pub fn has_lost_agents(&mut self) -> bool {
        let replicator = self.replicas.next_round_robin().and_then(|replica| engine::find::<Node>(replica.replicator));
        engine::id_of(replicator.and_then(|node| node.get_multiplayer())).is_some_and(|api| api != self.api)
    }

    /// Applies the received packets, and sends this tick's updates. It runs the game's code.
    pub fn replicate(
        &mut self,
        main: &Gd<Node>,
        worlds: &mut [World],
        timing: NetTiming,
        messages: Vec<NetMessage>,
        recorded: &RecordedEvents,
    ) {
        let Some((api, (_, Some(own)))) = engine::find::<MultiplayerApi>(self.api).zip(self.identity) else { return };
        if !self.is_installed(main) {
            return;
        }
        let root = self.root(main);
        let is_branch = root.as_ref() != Some(main);
        let hub = root.as_ref().map(|root| WaryHub::under(root).instance_id());
        let mut outgoing = PacketQueue::default();
        self.handshakes.set_capabilities(transport::accepts_raw(&api), is_branch, &mut outgoing);
        let NetTiming { now, delta, interval, is_send_due: is_due, is_poll_due } = timing;
        let root = engine::id_of(root);
        let peers = api.get_peers().to_vec();
        let handshakes = &mut self.handshakes;
        let mut net = NetTick { root, own, peers, handshakes, outgoing, worlds, now, delta, interval, is_due };

        let subject = hub.unwrap_or(main.instance_id());
        let has_events = !recorded.is_empty() || self.state.object_publishers.has_changes(&net);
        let has_lost_peer = self.state.receive(&mut net, &self.replicas, subject, messages, has_events);
        if own == SERVER && (is_poll_due || has_lost_peer) {
            let ConnectionState { players, takeovers, objects, .. } = &mut self.state;
            let peers = net.peers.clone();
            takeovers.take_over(&mut net, &mut self.replicas, objects, |peer| players.has_left(peer, &peers));
        } else if is_poll_due {
            self.state.takeovers.watch(&mut net, &self.replicas, &self.state.objects);
        }
        self.state.proxies.apply_state(&mut net);
        self.state.proxies.send_subscriptions(&mut net);
        if net.root().is_some() {
            net.handshakes.greet_again(now, &mut net.outgoing);
        }
        self.state.publishers.publish(&mut net, &self.state.players, &self.replicas, recorded);
        self.state.replicate_objects(&mut net, &self.replicas);
        if is_due {
            self.state.statuses.update(&mut net);
        }

        // A handler may have closed the peer, or freed the branch.
        let outgoing = net.outgoing;
        if peer::identity_of(&api) == self.identity && self.is_installed(main) {
            let mut hub = hub.and_then(engine::find::<WaryHub>).filter(|hub| hub.is_inside_tree());
            if let Some(hub) = hub.as_mut().filter(|_| is_branch) {
                let callers =
                    self.handshakes.peers().filter(|&peer| self.handshakes.channel(peer) == Some(Channel::Rpc));
                hub.bind_mut().set_callers(self.api, callers.collect());
            }
            outgoing.flush(&api, hub.as_ref());
        }
    }
}

impl ConnectionState {
    /// Returns whether a peer has disconnected. `hub` is the node that errors name.
    fn receive(
        &mut self,
        net: &mut NetTick,
        replicas: &ReplicatedAgents,
        hub: InstanceId,
        messages: Vec<NetMessage>,
        has_events: bool,
    ) -> bool {
        for &peer in &net.peers {
            self.players.record_connected(peer);
        }
        if net.is_due || has_events {
            self.players.update(net);
        }
        // A custom `MultiplayerAPI` may not emit `peer_disconnected`.
        let silently_left: Vec<_> = net.handshakes.peers().filter(|peer| !net.peers.contains(peer)).collect();
        let mut has_lost_peer = false;
        for message in messages.into_iter().chain(silently_left.into_iter().map(NetMessage::PeerLeft)) {
            match message {
                NetMessage::PeerLeft(peer) => {
                    has_lost_peer = true;
                    self.players.record_connected(peer);
                    net.handshakes.remove(peer);
                    self.reset(peer);
                }
                NetMessage::SaidGoodbye(peer) => {
                    net.handshakes.on_goodbye_sent(peer);
                    self.reset(peer);
                }
                NetMessage::Packet(peer, _) if !net.peers.contains(&peer) => {}
                NetMessage::Packet(peer, Packet::Hello(hello)) => {
                    net.handshakes.receive(peer, hello, hub, &mut net.outgoing)
                }
                NetMessage::Packet(peer, _) if net.handshakes.channel(peer).is_none() => {}
                NetMessage::Packet(peer, packet) => self.receive_packet(net, replicas, peer, packet),
            }
        }
        has_lost_peer
    }

    /// Handles a packet from a peer that has completed the handshake.
    fn receive_packet(&mut self, net: &mut NetTick, replicas: &ReplicatedAgents, peer: i32, packet: Packet) {
        match packet {
            Packet::Goodbye => {
                net.handshakes.on_goodbye(peer);
                self.reset(peer);
            }
            Packet::Requests(requests) => {
                for wish in requests {
                    match wish {
                        PeerRequest::Follow(number, path) => self.publishers.subscribe(peer, number, path),
                        PeerRequest::Forget(number) => self.publishers.unsubscribe(peer, number),
                        PeerRequest::MissingVariant(number) => self.publishers.on_missing_variant(peer, number),
                        PeerRequest::FollowObject(number, path) => self.object_publishers.subscribe(peer, number, path),
                        PeerRequest::ForgetObject(number) => self.object_publishers.unsubscribe(peer, number),
                        PeerRequest::UsePassage(number, guard, usage) => {
                            self.object_publishers.on_use(peer, number, guard, usage)
                        }
                        PeerRequest::Watch(path, owner) => self.takeovers.on_watch_request(peer, path, owner),
                    }
                }
            }
            Packet::Updates { time, is_reliable, items } => {
                self.proxies.receive(net, &self.players, (peer, is_reliable), time, items);
            }
            Packet::Objects(updates) => self.object_proxies.receive(net, peer, updates),
            Packet::Status(path, update) => self.statuses.receive(peer, path, update, replicas),
            Packet::TakenOver(path, owner) if peer == SERVER => {
                self.takeovers.on_taken_over(replicas, &self.objects, &path, owner)
            }
            Packet::TakenOver(..) | Packet::Hello(_) => {}
        }
    }

    /// It comes after the agents, which decide whom a peer may know of. It runs the game's code.
    fn replicate_objects(&mut self, net: &mut NetTick, replicas: &ReplicatedAgents) {
        self.object_proxies.apply_state(net);
        self.object_proxies.send_requests(net, replicas);
        self.object_publishers.apply_uses(&self.objects, replicas);
        let secrecy = Secrecy { players: &self.players, replicas, publishers: &self.publishers };
        self.object_publishers.publish(net, &self.objects, &secrecy);
    }

    /// Forgets all that was agreed with a peer.
    fn reset(&mut self, peer: i32) {
        self.publishers.reset(peer);
        self.takeovers.reset(peer);
        self.statuses.reset(peer);
        self.proxies.reset(peer);
        self.object_publishers.reset(peer);
        self.object_proxies.reset(peer);
    }
}
