//! All that Wary keeps for one `MultiplayerAPI`.

use godot::classes::MultiplayerApi;
use godot::prelude::*;
use wary_core::replication::{Packet, Wish};

use super::hub::{Message, WaryHub};
use super::mirrors::Mirrors;
use super::sources::{Cues, Sources};
use super::takeover::Takeovers;
use super::transport::{self, Channel, Outbox};
use super::{Exchange, Guards, Identity, Links, Players, SERVER, identity};
use crate::engine;
use crate::runtime::world::World;

/// Where one tick falls.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub now: f64,
    pub delta: f64,
    /// Seconds between sends.
    pub interval: f64,
    pub is_send_due: bool,
    pub is_poll_due: bool,
}

pub(super) struct Session {
    pub api: InstanceId,
    /// The path for which the scene tree gives this API.
    branch: NodePath,
    pub identity: Option<Identity>,
    pub guards: Guards,
    links: Links,
    pub state: Replication,
}

/// What lasts as long as this peer's connection.
#[derive(Default)]
pub(super) struct Replication {
    pub sources: Sources,
    pub mirrors: Mirrors,
    players: Players,
    takeovers: Takeovers,
}

impl Session {
    pub fn new(api: &Gd<MultiplayerApi>, main: &Gd<Node>) -> Self {
        WaryHub::listen(main, api);
        Self {
            api: api.instance_id(),
            branch: NodePath::default(),
            identity: identity(api),
            guards: Guards::default(),
            links: Links::default(),
            state: Replication::default(),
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
        if !is_known && let Some(top) = engine::lineage(user.clone()).take_while(uses_api).last() {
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
    pub fn review_identity(&mut self) -> bool {
        let now = engine::find::<MultiplayerApi>(self.api).as_ref().and_then(identity);
        let has_changed = std::mem::replace(&mut self.identity, now) != now;
        if has_changed {
            let mut mirrors = std::mem::take(&mut self.state.mirrors);
            mirrors.clear();
            self.state = Replication { mirrors, ..Replication::default() };
            self.links = Links::default();
        }
        has_changed
    }

    /// Whether another API has been installed over the guards. Nothing tells of that, so one guard is asked in each tick.
    pub fn has_lost_guards(&mut self) -> bool {
        let replicator = self.guards.next_in_turn().and_then(|guard| engine::find::<Node>(guard.replicator));
        engine::id_of(replicator.and_then(|node| node.get_multiplayer())).is_some_and(|api| api != self.api)
    }

    /// Reads what has come, shows it, and sends this tick's news. It runs the game's code.
    pub fn exchange(
        &mut self,
        main: &Gd<Node>,
        worlds: &mut [World],
        timing: Timing,
        messages: Vec<Message>,
        cues: &Cues,
    ) {
        let Some((api, (_, Some(own)))) = engine::find::<MultiplayerApi>(self.api).zip(self.identity) else { return };
        if !self.is_installed(main) {
            return;
        }
        let root = self.root(main);
        let is_branch = root.as_ref() != Some(main);
        let hub = root.as_ref().map(|root| WaryHub::under(root).instance_id());
        let mut outbox = Outbox::default();
        self.links.describe_self(transport::accepts_raw(&api), is_branch, &mut outbox);
        let Timing { now, delta, interval, is_send_due: is_due, is_poll_due } = timing;
        let (root, peers, links) = (engine::id_of(root), api.get_peers().to_vec(), &mut self.links);
        let mut exchange = Exchange { root, own, peers, links, outbox, worlds, now, delta, interval, is_due };

        let subject = hub.unwrap_or(main.instance_id());
        let has_lost_peer = self.state.receive(&mut exchange, &self.guards, subject, messages, !cues.is_empty());
        if own == SERVER && (is_poll_due || has_lost_peer) {
            let (Replication { players, takeovers, .. }, peers) = (&mut self.state, exchange.peers.clone());
            takeovers.take_over(&mut exchange, &mut self.guards, |peer| players.has_left(peer, &peers));
        } else if is_poll_due {
            self.state.takeovers.watch(&mut exchange, &self.guards);
        }
        self.state.mirrors.show(&mut exchange);
        self.state.mirrors.ask(&mut exchange);
        if exchange.root().is_some() {
            exchange.links.call_back(now, &mut exchange.outbox);
        }
        self.state.sources.tell(&mut exchange, &self.state.players, &self.guards, cues);

        // A handler may have closed the peer, or freed the branch.
        let outbox = exchange.outbox;
        if identity(&api) == self.identity && self.is_installed(main) {
            let mut hub = hub.and_then(engine::find::<WaryHub>).filter(|hub| hub.is_inside_tree());
            if let Some(hub) = hub.as_mut().filter(|_| is_branch) {
                let callers = self.links.peers().filter(|&peer| self.links.channel(peer) == Some(Channel::Rpc));
                hub.bind_mut().callers = Some((self.api, callers.collect()));
            }
            outbox.flush(&api, hub.as_ref());
        }
    }
}

impl Replication {
    /// Returns whether a peer has disconnected. `hub` is the node that errors name.
    fn receive(
        &mut self,
        exchange: &mut Exchange,
        guards: &Guards,
        hub: InstanceId,
        messages: Vec<Message>,
        has_cues: bool,
    ) -> bool {
        exchange.peers.iter().for_each(|&peer| self.players.note_connected(peer));
        if exchange.is_due || has_cues {
            self.players.review(exchange);
        }
        // An extension may not pass the signal on.
        let unannounced: Vec<_> = exchange.links.peers().filter(|peer| !exchange.peers.contains(peer)).collect();
        let mut has_lost_peer = false;
        for message in messages.into_iter().chain(unannounced.into_iter().map(Message::PeerLeft)) {
            match message {
                Message::PeerLeft(peer) => {
                    has_lost_peer = true;
                    self.players.note_connected(peer);
                    exchange.links.remove(peer);
                    self.reset(peer);
                }
                Message::SaidGoodbye(peer) => {
                    exchange.links.note_goodbye_said(peer);
                    self.reset(peer);
                }
                Message::Packet(peer, _) if !exchange.peers.contains(&peer) => {}
                Message::Packet(peer, Packet::Hello(hello)) => {
                    exchange.links.hear(peer, hello, hub, &mut exchange.outbox)
                }
                Message::Packet(peer, _) if exchange.links.channel(peer).is_none() => {}
                Message::Packet(peer, packet) => self.take(exchange, guards, peer, packet),
            }
        }
        has_lost_peer
    }

    /// Takes a packet from a peer that has been greeted.
    fn take(&mut self, exchange: &mut Exchange, guards: &Guards, peer: i32, packet: Packet) {
        match packet {
            Packet::Goodbye => {
                exchange.links.hear_goodbye(peer);
                self.reset(peer);
            }
            Packet::Wishes(wishes) => {
                for wish in wishes {
                    match wish {
                        Wish::Follow(number, path) => self.sources.follow(peer, number, path),
                        Wish::Forget(number) => self.sources.forget(peer, number),
                        Wish::MissingVariant(number) => self.sources.hear_missing_variant(peer, number),
                        Wish::Watch(path, owner) => self.takeovers.hear_watch(peer, path, owner),
                    }
                }
            }
            Packet::News { time, is_reliable, items } => {
                self.mirrors.hear(exchange, &self.players, (peer, is_reliable), time, items);
            }
            Packet::TakenOver(path, owner) if peer == SERVER => self.takeovers.hear_taken(guards, &path, owner),
            Packet::TakenOver(..) | Packet::Hello(_) => {}
        }
    }

    /// Forgets all that was agreed with a peer.
    fn reset(&mut self, peer: i32) {
        self.sources.reset(peer);
        self.takeovers.reset(peer);
        self.mirrors.reset(peer);
    }
}
