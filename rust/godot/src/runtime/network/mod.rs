//! Multiplayer: who thinks for each agent, and the news that the others get.

mod hub;
mod mirrors;
mod players;
mod sources;

use std::sync::Arc;

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{Engine, MultiplayerApi, OfflineMultiplayerPeer};
use godot::prelude::*;
use hub::{Letter, WaryHub};
use mirrors::Mirrors;
use players::Players;
use sources::Sources;
pub(super) use sources::note_cue;
use wary_core::event::Part;
use wary_core::replication::Packet;

use super::world::World;
use super::{Layout, Seat};
use crate::nodes::WaryReplicator;
use crate::{engine, report, settings};

/// The most bytes of items in one packet. An unreliable one must fit in a datagram.
const ROOM: usize = 1100;
/// Nothing tells of a change of authority, so it is looked for after this many ticks.
const POLL_EVERY: u64 = 12;

/// What an actor is to the other peers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// It thinks, and tells nobody.
    #[default]
    Alone,
    /// It thinks, and tells those who ask.
    Source,
    /// This peer thinks for it.
    Puppet(i32),
}

/// A real peer, and its id while it is connected or connecting.
fn identity(api: &Gd<MultiplayerApi>) -> Option<(InstanceId, Option<i32>)> {
    let peer = api.get_multiplayer_peer().filter(|peer| peer.clone().try_cast::<OfflineMultiplayerPeer>().is_err())?;
    Some((
        peer.instance_id(),
        (peer.get_connection_status() != ConnectionStatus::DISCONNECTED).then(|| peer.get_unique_id()),
    ))
}

/// Unlike the engine's test, it says yes with no peer, and prints nothing for one that has been disconnected.
pub fn is_authority(node: &Node) -> bool {
    node.get_multiplayer()
        .as_ref()
        .and_then(identity)
        .is_none_or(|(_, own)| own == Some(node.get_multiplayer_authority()))
}

/// Makes the hub before any scene has loaded, since a client may ask for agents before the server has any.
pub fn open_hub() {
    let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
    tree.filter(|_| !engine::is_editor()).and_then(|tree| tree.get_root()).map(|root| WaryHub::under(&root.upcast()));
}

/// One `MultiplayerAPI`.
struct Session {
    api: InstanceId,
    identity: Option<(InstanceId, Option<i32>)>,
    sources: Sources,
    mirrors: Mirrors,
    players: Players,
}

/// One tick of a session that is connected.
struct Exchange<'a> {
    root: Gd<Node>,
    hub: Gd<WaryHub>,
    own: i32,
    peers: Vec<i32>,
    worlds: &'a mut [World],
    /// In seconds, whatever the time scale.
    now: f64,
    delta: f64,
    interval: f64,
    /// Whether it is time for fleeting news.
    is_due: bool,
}

impl Exchange<'_> {
    fn path_to(&self, node: InstanceId) -> Option<String> {
        super::saving::path_to(&self.root, &engine::find(node)?)
    }

    fn node_at(&self, path: Option<&String>) -> Option<wary_core::ObjectId> {
        Some(engine::object_id(super::saving::node_at(&self.root, path?)?.instance_id()))
    }
}

fn root_of(api: &Gd<MultiplayerApi>, main: &Gd<Node>) -> Gd<Node> {
    let path = api.get("root_path").try_to::<NodePath>().ok().filter(|path| !path.is_empty());
    path.and_then(|path| main.get_node_or_null(&path)).unwrap_or_else(|| main.clone())
}

pub(super) struct Network {
    sessions: Vec<Session>,
    /// Replicators whose relevance may have changed. The game is told later, when it is free to delete their bodies.
    placed: Vec<InstanceId>,
    now: f64,
    ticks: u64,
    send_rate: u32,
}

impl Network {
    pub fn new() -> Self {
        Self { sessions: Vec::new(), placed: Vec::new(), now: 0.0, ticks: 0, send_rate: settings::send_rate() }
    }

    fn session(&mut self, api: &Gd<MultiplayerApi>) -> &mut Session {
        let index = self.sessions.iter().position(|session| session.api == api.instance_id()).unwrap_or_else(|| {
            let (sources, mirrors, players) = Default::default();
            self.sessions.push(Session { api: api.instance_id(), identity: identity(api), sources, mirrors, players });
            self.sessions.len() - 1
        });
        &mut self.sessions[index]
    }

    fn is_online(&self) -> bool {
        self.sessions.iter().any(|session| session.identity.is_some())
    }

    /// Has every seat looked at again if a peer has come or gone, and now and then those whose authority has changed.
    pub fn review(&mut self, main: &Gd<Node>, worlds: &[World]) {
        if let Some(api) = main.get_tree().get_multiplayer() {
            self.session(&api);
        }
        let mut has_changed = false;
        self.sessions.retain_mut(|session| {
            let api = engine::find::<MultiplayerApi>(session.api);
            let now = api.as_ref().and_then(identity);
            if std::mem::replace(&mut session.identity, now) != now {
                (session.sources, session.players, has_changed) = (Sources::default(), Players::default(), true);
                session.mirrors.clear();
            }
            api.is_some()
        });
        self.ticks += 1;
        if has_changed || (self.ticks.is_multiple_of(POLL_EVERY) && self.is_online()) {
            let has_new_authority = |seat: &Arc<Seat>| {
                let (lead, known) =
                    seat.roster(|roster| (roster.occupants.first().map(|lead| lead.node), roster.authority));
                lead.and_then(engine::find::<Node>).is_some_and(|lead| lead.get_multiplayer_authority() != known)
            };
            worlds
                .iter()
                .flat_map(World::seats)
                .filter(|seat| has_changed || has_new_authority(seat))
                .for_each(|seat| seat.touch());
        }
    }

    /// Works out what a seat is to the other peers, and starts or stops its news.
    pub fn place(&mut self, seat: &Arc<Seat>, layout: Option<&Layout>, main: &Gd<Node>) {
        let (replicator, parts) = seat.roster(|roster| (roster.node(Part::Replicator), roster.parts()));
        // Asking a node for its API makes it keep its path, which a game with no peer should not pay for.
        let lead = layout.map(Layout::lead).filter(|_| replicator.is_some() || self.is_online());
        let api = lead.and_then(|lead| lead.get_multiplayer());
        let authority = lead.map_or(1, |lead| lead.get_multiplayer_authority());
        let standing = match api.as_ref().and_then(|api| self.session(api).identity) {
            Some(_) if !parts.runs(Part::Perception) => Standing::Alone,
            Some((_, own)) if own != Some(authority) => Standing::Puppet(authority),
            Some(_) if replicator.is_some() => Standing::Source,
            _ => Standing::Alone,
        };
        if let Some(replicator) = replicator.filter(|_| layout.is_some() && !parts.has(Part::Agent)) {
            report::warning(replicator, NO_AGENT);
        }
        let replicator = replicator.filter(|_| parts.has(Part::Agent));
        let path = api
            .as_ref()
            .zip(replicator.and_then(engine::find))
            .and_then(|(api, node)| super::saving::path_to(&root_of(api, main), &node));
        for session in &mut self.sessions {
            let path = path.clone().filter(|_| api.as_ref().is_some_and(|api| api.instance_id() == session.api));
            session.sources.place(seat, path.clone().filter(|_| standing == Standing::Source));
            session
                .mirrors
                .place(seat, path.zip(if let Standing::Puppet(peer) = standing { Some(peer) } else { None }));
        }
        seat.set_standing(standing, authority);
        self.placed.extend(replicator.filter(|_| api.is_some()));
    }

    /// Reads what has come, shows it, and sends this tick's news. It runs the game's code.
    pub fn exchange(&mut self, main: &Gd<Node>, worlds: &mut [World]) {
        self.placed.drain(..).filter_map(engine::find).for_each(WaryReplicator::review_relevance);
        if !self.is_online() {
            return;
        }
        let rate = Engine::singleton().get_physics_ticks_per_second().max(1) as u32;
        let (delta, ticks_per_send) = (1.0 / f64::from(rate), (rate + self.send_rate / 2) / self.send_rate);
        self.now += delta;
        let cues = sources::take_cues();
        for session in &mut self.sessions {
            let Some((api, (_, Some(own)))) = engine::find::<MultiplayerApi>(session.api).zip(session.identity) else {
                continue;
            };
            let root = root_of(&api, main);
            let (hub, peers, ticks_per_send) = (WaryHub::under(&root), api.get_peers().to_vec(), ticks_per_send.max(1));
            let (interval, is_due) =
                (delta * f64::from(ticks_per_send), self.ticks.is_multiple_of(ticks_per_send.into()));
            let mut exchange = Exchange { root, hub, own, peers, worlds, now: self.now, delta, interval, is_due };
            if is_due {
                session.players.review(&exchange);
            }
            let letters = exchange.hub.bind_mut().take_letters();
            for Letter { sender, is_reliable, packet } in letters {
                match packet {
                    Packet::Wishes(wishes) => session.sources.hear(sender, wishes),
                    Packet::News(time, items) => {
                        session.mirrors.hear(&exchange, &session.players, (sender, is_reliable), time, items)
                    }
                }
            }
            session.mirrors.show(&mut exchange);
            // A handler may have closed the peer, or freed the branch.
            if identity(&api) == session.identity && exchange.hub.is_instance_valid() && exchange.hub.is_inside_tree() {
                exchange.peers = api.get_peers().to_vec();
                session.mirrors.ask(&exchange);
                session.sources.tell(&mut exchange, &session.players, &cues);
            }
        }
    }
}

pub const NO_AGENT: &str =
    "its body has no agent, so there is nothing to replicate. Put it beside a WaryAgent3D or a WaryAgent2D.";
