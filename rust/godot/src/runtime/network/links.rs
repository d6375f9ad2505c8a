//! The greeting between two peers, which checks their versions and chooses their channel.

use std::collections::BTreeMap;

use godot::prelude::*;
use wary_core::replication::{Hello, PROTOCOL, Packet, first_protocol};

use super::transport::{Channel, Outbox};
use crate::report;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Seconds between greetings. Those that are RPCs slow down, since each may log an error on a peer with no hub.
const RETRY: f64 = 0.25;
const SLOWEST_RETRY: f64 = 8.0;
/// A peer that answers no raw greeting for this many seconds may be unable to read them, and is tried by RPC too.
const RAW_PATIENCE: f64 = 10.0;

enum Link {
    Greeting(Retries),
    /// With the peer's greeting.
    Open(Hello),
    /// The peer has said goodbye, and will greet when it is back.
    Away,
    /// This side has said goodbye, and must greet when it is back.
    Owed,
    /// The peer has another version.
    Refused,
}

/// When the next greetings are due.
struct Retries {
    raw_at: f64,
    rpc_at: f64,
    rpc_wait: f64,
    /// Whether the peer waits for one, having been told goodbye.
    is_owed: bool,
}

/// One session's links, by peer.
#[derive(Default)]
pub(super) struct Links {
    links: BTreeMap<i32, Link>,
    accepts_raw: bool,
    is_branch: bool,
}

impl Links {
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
        match self.links.get(&peer) {
            Some(Link::Open(hello)) => Some(self.channel_to(hello)),
            _ => None,
        }
    }

    pub fn peers(&self) -> impl Iterator<Item = i32> {
        self.links.keys().copied()
    }

    /// Takes up what this side is like, and tells the open links of any change.
    pub fn describe_self(&mut self, accepts_raw: bool, is_branch: bool, outbox: &mut Outbox) {
        if (self.accepts_raw, self.is_branch) == (accepts_raw, is_branch) {
            return;
        }
        let open: Vec<_> = self.peers().filter_map(|peer| Some((peer, self.channel(peer)?))).collect();
        self.accepts_raw = accepts_raw;
        self.is_branch = is_branch;
        for (peer, channel) in open {
            outbox.push(peer, channel, &self.hello(false));
        }
    }

    /// Greets a peer, again and again until it answers. `replicator` gives the path of one that is wanted from it.
    pub fn call(&mut self, peer: i32, now: f64, outbox: &mut Outbox, replicator: impl FnOnce() -> Option<String>) {
        let (hello, tries_raw) = (self.hello(true), self.accepts_raw && self.is_branch);
        let rpc_at = if tries_raw { now + RAW_PATIENCE } else { now };
        let greeting = |is_owed| Link::Greeting(Retries { raw_at: now, rpc_at, rpc_wait: RETRY, is_owed });
        let link = self.links.entry(peer).or_insert_with(|| greeting(false));
        if matches!(link, Link::Owed) {
            *link = greeting(true);
        }
        let Link::Greeting(retries) = link else { return };
        if tries_raw && now >= retries.raw_at {
            retries.raw_at = now + RETRY;
            outbox.push(peer, Channel::Raw, &hello);
        }
        if now >= retries.rpc_at {
            outbox.push(peer, Channel::Rpc, &hello);
            // A peer of this protocol has the greeting by then, and so ignores the probe.
            if let Some(path) = replicator().filter(|_| retries.rpc_wait > RETRY) {
                outbox.push_foreign(peer, PackedByteArray::from(first_protocol::probe(&path)).to_variant());
            }
            retries.rpc_wait = (2.0 * retries.rpc_wait).min(SLOWEST_RETRY);
            retries.rpc_at = now + retries.rpc_wait;
        }
    }

    /// Greets the peers that were told goodbye, whether or not anything is wanted from them.
    pub fn call_back(&mut self, now: f64, outbox: &mut Outbox) {
        let is_waiting =
            |(_, link): &(&i32, &Link)| matches!(link, Link::Owed | Link::Greeting(Retries { is_owed: true, .. }));
        let waiting: Vec<_> = self.links.iter().filter(is_waiting).map(|(&peer, _)| peer).collect();
        for peer in waiting {
            self.call(peer, now, outbox, || None);
        }
    }

    /// Takes a peer's greeting. `hub` is named in the error, if its version differs.
    pub fn hear(&mut self, peer: i32, hello: Hello, hub: InstanceId, outbox: &mut Outbox) {
        let is_same = hello.protocol == PROTOCOL && hello.version == VERSION;
        match self.links.get(&peer) {
            Some(Link::Refused) => return,
            Some(Link::Open(_)) if !is_same => return,
            _ => {}
        }
        if hello.wants_answer {
            outbox.push(peer, self.channel_to(&hello), &self.hello(false));
        }
        if is_same {
            self.links.insert(peer, Link::Open(hello));
            return;
        }
        self.links.insert(peer, Link::Refused);
        let (own, theirs) = (version_text(VERSION, PROTOCOL), version_text(&hello.version, hello.protocol));
        let remedy = "so no guards are replicated between them. Run the same version of Wary on every peer.";
        report::each_error(hub, &format!("peer {peer} has {theirs} and this one has {own}, {remedy}"));
        if first_protocol::is_spoken_by(&hello) {
            outbox.push_foreign(peer, PackedByteArray::from(first_protocol::END_OF_PROBE).to_variant());
            // That version reports no mismatch itself, but it does print an argument of the wrong type.
            outbox
                .push_foreign(peer, format!("Another peer has {own} and this one has {theirs}, {remedy}").to_variant());
        }
    }

    /// The peer has disconnected.
    pub fn remove(&mut self, peer: i32) {
        self.links.remove(&peer);
    }

    pub fn hear_goodbye(&mut self, peer: i32) {
        if self.channel(peer).is_some() {
            self.links.insert(peer, Link::Away);
        }
    }

    pub fn note_goodbye_said(&mut self, peer: i32) {
        self.links.insert(peer, Link::Owed);
    }
}

fn version_text(version: &str, protocol: u8) -> String {
    format!("Wary {version} (protocol {protocol})")
}
