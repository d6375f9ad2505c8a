//! Multiplayer: who thinks for each agent, and the news that the others get.

mod exchange;
mod guards;
mod hub;
mod links;
mod mirror;
mod mirrors;
mod players;
mod session;
mod sources;
mod takeover;
mod transport;
mod variants;

use std::sync::Arc;

use exchange::{Exchange, path_to};
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{Engine, MultiplayerApi, OfflineMultiplayerPeer};
use godot::prelude::*;
use guards::{Guard, Guards};
use hub::WaryHub;
use links::Links;
use players::Players;
use session::{Session, Timing};
pub(super) use sources::note_cue;
use wary_core::event::Part;

use super::world::World;
use super::{Layout, Seat};
use crate::nodes::WaryReplicator;
use crate::{engine, nodes, report, settings};

const SERVER: i32 = 1;
/// The most bytes of items in one packet. An unreliable one must fit in a datagram.
const ROOM: usize = 1100;
/// Nothing tells of a change of authority, so it is looked for after this many ticks.
const POLL_EVERY: u64 = 12;
/// What one peer may make us keep.
const MOST_FOLLOWED: usize = 32_768;
const LONGEST_PATH: usize = 512;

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
type Identity = (InstanceId, Option<i32>);

fn identity(api: &Gd<MultiplayerApi>) -> Option<Identity> {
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

pub(super) struct Network {
    sessions: Vec<Session>,
    /// Replicators whose standing may have changed. The game is told later, when it is free to delete their bodies.
    placed: Vec<InstanceId>,
    now: f64,
    ticks: u64,
    send_rate: u32,
}

impl Network {
    pub fn new() -> Self {
        Self { sessions: Vec::new(), placed: Vec::new(), now: 0.0, ticks: 0, send_rate: settings::send_rate() }
    }

    fn session(&mut self, api: &Gd<MultiplayerApi>, main: &Gd<Node>) -> &mut Session {
        let index = self.sessions.iter().position(|session| session.api == api.instance_id()).unwrap_or_else(|| {
            self.sessions.push(Session::new(api, main));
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
            self.session(&api, main);
        }
        let mut has_changed = false;
        self.sessions.retain_mut(|session| {
            has_changed |= session.review_identity() | session.has_lost_guards();
            engine::find::<MultiplayerApi>(session.api).is_some()
        });
        self.ticks += 1;
        if has_changed || (self.ticks.is_multiple_of(POLL_EVERY) && self.is_online()) {
            for seat in worlds.iter().flat_map(World::seats) {
                if has_new_authority(seat) || has_changed {
                    seat.touch();
                }
            }
        }
    }

    /// Works out what a seat is to the other peers, and starts or stops its news.
    pub fn place(&mut self, seat: &Arc<Seat>, layout: Option<&Layout>, main: &Gd<Node>) {
        let (replicator, parts) = seat.roster(|roster| (roster.node(Part::Replicator), roster.parts()));
        // Asking a node for its API makes it keep its path, which a game with no peer should not pay for.
        let lead = layout.map(Layout::lead).filter(|_| replicator.is_some() || self.is_online());
        lead.into_iter().for_each(nodes::review_supplied_authority);
        let api = lead.and_then(|lead| lead.get_multiplayer());
        let authority = lead.map_or(SERVER, |lead| lead.get_multiplayer_authority());
        let mut session = api.as_ref().map(|api| self.session(api, main));
        if let Some((session, lead)) = session.as_mut().zip(lead) {
            session.locate(lead, main);
        }
        let standing = match session.as_ref().and_then(|session| session.identity) {
            Some(_) if !parts.runs(Part::Perception) => Standing::Alone,
            Some((_, own)) if own != Some(authority) => Standing::Puppet(authority),
            Some(_) if replicator.is_some() => Standing::Source,
            _ => Standing::Alone,
        };
        seat.set_standing(standing, authority);
        if let Some(replicator) = replicator.filter(|_| layout.is_some() && !parts.has(Part::Agent)) {
            report::warning(replicator, NO_AGENT);
        }
        let replicator = replicator.filter(|_| parts.has(Part::Agent));
        let mut guard = session.zip(replicator).and_then(|(session, replicator)| {
            let node = guards::named_node(&engine::find(replicator)?)?;
            Some(Guard::new(seat, replicator, &node, path_to(&session.root(main)?, &node)?))
        });
        let api = engine::id_of(api);
        for session in &mut self.sessions {
            let guard = guard.take_if(|_| api == Some(session.api));
            let path = guard.as_ref().map(|guard| guard.path.clone());
            session.guards.place(seat, guard);
            session.state.sources.place(seat, path.clone().filter(|_| standing == Standing::Source));
            let source = if let Standing::Puppet(peer) = standing { path.zip(Some(peer)) } else { None };
            session.state.mirrors.place(seat, source);
        }
        self.placed.extend(replicator.filter(|_| api.is_some()));
    }

    /// Reads what has come, shows it, and sends this tick's news. It runs the game's code.
    pub fn exchange(&mut self, main: &Gd<Node>, worlds: &mut [World]) {
        self.placed.drain(..).filter_map(engine::find).for_each(WaryReplicator::review_standing);
        let (mut messages, cues) = (hub::take_messages(), sources::take_cues());
        if !self.is_online() {
            return;
        }
        let rate = Engine::singleton().get_physics_ticks_per_second().max(1) as u32;
        let (delta, ticks_per_send) = (1.0 / f64::from(rate), ((rate + self.send_rate / 2) / self.send_rate).max(1));
        self.now += delta;
        let timing = Timing {
            now: self.now,
            delta,
            interval: delta * f64::from(ticks_per_send),
            is_send_due: self.ticks.is_multiple_of(ticks_per_send.into()),
            is_poll_due: self.ticks.is_multiple_of(POLL_EVERY),
        };
        for session in &mut self.sessions {
            let own = messages.extract_if(.., |(api, _)| *api == session.api).map(|(_, message)| message).collect();
            session.exchange(main, worlds, timing, own, &cues);
        }
    }
}

fn has_new_authority(seat: &Seat) -> bool {
    let (lead, known) = seat.roster(|roster| (roster.occupants.first().map(|lead| lead.node), roster.authority));
    lead.and_then(engine::find::<Node>).is_some_and(|lead| {
        nodes::review_supplied_authority(&lead);
        lead.get_multiplayer_authority() != known
    })
}

pub const NO_AGENT: &str =
    "its body has no agent, so there is nothing to replicate. Put it beside a WaryAgent3D or a WaryAgent2D.";
