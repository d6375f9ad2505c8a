//! The handshake between two peers, which checks their versions and chooses their channel.

use std::collections::BTreeMap;

use godot::prelude::*;
use wary_core::net::{Hello, PROTOCOL, Packet, first_protocol};

use super::transport::{Channel, PacketQueue};
use crate::support::report;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Seconds between greetings. Those that are RPCs slow down, since each may log an error on a peer with no hub.
const RETRY: f64 = 0.25;
const MAX_RETRY: f64 = 8.0;
/// A peer that answers no raw greeting for this many seconds may be unable to read them, and is tried by RPC too.
const RAW_TIMEOUT: f64 = 10.0;

enum HandshakeState {
    Greeting(Retries),
    /// With the peer's greeting.
    Open(Hello),
    /// The peer has said goodbye, and will greet when it is back.
    Away,
    /// This side has said goodbye, and must greet when it is back.
    MustGreet,
    /// The peer has another version.
    Refused,
}

/// When the next greetings are due.
struct Retries {
    raw_at: f64,
    rpc_at: f64,
    rpc_wait: f64,
    /// Whether the peer is waiting for a greeting, after a goodbye from this side.
    is_awaited: bool,
}

/// One session's handshakes, by peer.
#[derive(Default)]
pub(super) struct Handshakes {
    handshakes: BTreeMap<i32, HandshakeState>,
    accepts_raw: bool,
    is_branch: bool,
}

impl Handshakes {
    fn hello(&self, wants_answer: bool) -> Packet {
        let Self { accepts_raw, is_branch, .. } = *self;
        Packet::Hello(Hello { protocol: PROTOCOL, version: VERSION.into(), wants_answer, accepts_raw, is_branch })
    }

    fn channel_to(&self, peer: &Hello) -> Channel {
        let is_raw = self.accepts_raw && peer.accepts_raw && (self.is_branch || peer.is_branch);
        if is_raw { Channel::Raw } else { Channel::Rpc }
    }

    /// None unless the two have greeted each other.
    pub fn channel(&self, peer: i32) -> Option<Channel> {
        match self.handshakes.get(&peer) {
            Some(HandshakeState::Open(hello)) => Some(self.channel_to(hello)),
            _ => None,
        }
    }

    pub fn peers(&self) -> impl Iterator<Item = i32> {
        self.handshakes.keys().copied()
    }

    /// Records this side's capabilities, and sends any change to the connected peers.
    pub fn set_capabilities(&mut self, accepts_raw: bool, is_branch: bool, outgoing: &mut PacketQueue) {
        if (self.accepts_raw, self.is_branch) == (accepts_raw, is_branch) {
            return;
        }
        let open: Vec<_> = self.peers().filter_map(|peer| Some((peer, self.channel(peer)?))).collect();
        self.accepts_raw = accepts_raw;
        self.is_branch = is_branch;
        for (peer, channel) in open {
            outgoing.push(peer, channel, &self.hello(false));
        }
    }

    /// Greets a peer, again and again until it answers. `replicator` gives the path of one that is wanted from it.
    pub fn greet(
        &mut self,
        peer: i32,
        now: f64,
        outgoing: &mut PacketQueue,
        replicator: impl FnOnce() -> Option<String>,
    ) {
        let hello = self.hello(true);
        let tries_raw = self.accepts_raw && self.is_branch;
        let rpc_at = if tries_raw { now + RAW_TIMEOUT } else { now };
        let greeting =
            |is_awaited| HandshakeState::Greeting(Retries { raw_at: now, rpc_at, rpc_wait: RETRY, is_awaited });
        let state = self.handshakes.entry(peer).or_insert_with(|| greeting(false));
        if matches!(state, HandshakeState::MustGreet) {
            *state = greeting(true);
        }
        let HandshakeState::Greeting(retries) = state else { return };
        if tries_raw && now >= retries.raw_at {
            retries.raw_at = now + RETRY;
            outgoing.push(peer, Channel::Raw, &hello);
        }
        if now >= retries.rpc_at {
            outgoing.push(peer, Channel::Rpc, &hello);
            // A peer of this protocol has the greeting by then, and so ignores the probe.
            if let Some(path) = replicator().filter(|_| retries.rpc_wait > RETRY) {
                outgoing.push_foreign(peer, PackedByteArray::from(first_protocol::probe(&path)).to_variant());
            }
            retries.rpc_wait = (2.0 * retries.rpc_wait).min(MAX_RETRY);
            retries.rpc_at = now + retries.rpc_wait;
        }
    }

    /// Greets the peers that were told goodbye, whether or not anything is wanted from them.
    pub fn greet_again(&mut self, now: f64, outgoing: &mut PacketQueue) {
        let is_waiting = |(_, state): &(&i32, &HandshakeState)| {
            matches!(state, HandshakeState::MustGreet | HandshakeState::Greeting(Retries { is_awaited: true, .. }))
        };
        let waiting: Vec<_> = self.handshakes.iter().filter(is_waiting).map(|(&peer, _)| peer).collect();
        for peer in waiting {
            self.greet(peer, now, outgoing, || None);
        }
    }

    /// Handles a peer's greeting. If its version differs, the error is reported against `hub`.
    pub fn receive(&mut self, peer: i32, hello: Hello, hub: InstanceId, outgoing: &mut PacketQueue) {
        let is_same = hello.protocol == PROTOCOL && hello.version == VERSION;
        match self.handshakes.get(&peer) {
            Some(HandshakeState::Refused) => return,
            Some(HandshakeState::Open(_)) if !is_same => return,
            _ => {}
        }
        if hello.wants_answer {
            outgoing.push(peer, self.channel_to(&hello), &self.hello(false));
        }
        if is_same {
            self.handshakes.insert(peer, HandshakeState::Open(hello));
            return;
        }
        self.handshakes.insert(peer, HandshakeState::Refused);
        let own = version_text(VERSION, PROTOCOL);
        let theirs = version_text(&hello.version, hello.protocol);
        let remedy = "so no guards are replicated between them. Run the same version of Wary on every peer.";
        report::error_every_time(hub, &format!("peer {peer} has {theirs} and this one has {own}, {remedy}"));
        if first_protocol::is_spoken_by(&hello) {
            outgoing.push_foreign(peer, PackedByteArray::from(first_protocol::END_OF_PROBE).to_variant());
            // That version reports no mismatch itself, but it does print an argument of the wrong type.
            outgoing
                .push_foreign(peer, format!("Another peer has {own} and this one has {theirs}, {remedy}").to_variant());
        }
    }

    /// The peer has disconnected.
    pub fn remove(&mut self, peer: i32) {
        self.handshakes.remove(&peer);
    }

    pub fn on_goodbye(&mut self, peer: i32) {
        if self.channel(peer).is_some() {
            self.handshakes.insert(peer, HandshakeState::Away);
        }
    }

    pub fn on_goodbye_sent(&mut self, peer: i32) {
        self.handshakes.insert(peer, HandshakeState::MustGreet);
    }
}

fn version_text(version: &str, protocol: u8) -> String {
    format!("Wary {version} (protocol {protocol})")
}
