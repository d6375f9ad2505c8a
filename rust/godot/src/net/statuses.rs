//! Tells each peer of its own players' statuses and disguises, and of nobody else's.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use godot::prelude::*;
use wary_core::base::Name;
use wary_core::net::{Packet, StatusUpdate};
use wary_core::perception::TargetStatus;

use super::net_tick::NetTick;
use super::replicated::ReplicatedAgents;
use super::{MAX_PATH_LENGTH, SERVER};
use crate::bridge::{TargetHandle, World};
use crate::engine;

/// The most players of its own that a peer keeps one sender's word for.
const MAX_TOLD: usize = 256;
/// After a client has changed its own disguise, it waits this many seconds to take the server's word, which may be older.
const SETTLING_TIME: f64 = 1.0;

/// One of this peer's own players, and the server's word on its disguise.
struct OwnPlayer {
    handle: Weak<TargetHandle>,
    /// What it wore when last looked at, and since when it has worn that by this peer's own choice.
    worn: (Name, f64),
    /// The last word that was taken.
    taken: Option<Name>,
}

#[derive(Default)]
pub(super) struct Statuses {
    /// By each peer and the path of its player's body, what it has been sent and what it has said.
    sent: BTreeMap<(i32, String), StatusUpdate>,
    told: BTreeMap<(i32, String), StatusUpdate>,
    own: BTreeMap<InstanceId, OwnPlayer>,
    /// Every target whose status this has had a say in.
    touched: Vec<Arc<TargetHandle>>,
}

impl Statuses {
    pub fn reset(&mut self, peer: i32) {
        self.sent.retain(|(other, _), _| *other != peer);
        self.told.retain(|(other, _), _| *other != peer);
    }

    /// Only the server and the owners of guards have a say.
    pub fn receive(&mut self, sender: i32, path: String, update: StatusUpdate, replicas: &ReplicatedAgents) {
        let has_room = self.told.keys().filter(|(other, it)| *other == sender && *it != path).count() < MAX_TOLD;
        if has_room
            && path.len() <= MAX_PATH_LENGTH
            && (sender == SERVER || replicas.iter().any(|it| it.authority() == sender))
        {
            self.told.insert((sender, path), update);
        }
    }

    /// Sends what has changed, and shows what this peer has been told. It runs the game's code.
    pub fn update(&mut self, net: &mut NetTick) {
        let Some(root) = net.root() else { return };
        let targets = net.worlds.iter().flat_map(World::targets).filter_map(|(handle, body)| {
            let body = engine::find::<Node>(body).filter(|body| root.is_ancestor_of(body))?;
            Some((handle.clone(), handle.peer()?, body))
        });
        let (mut current, mut touched) = (BTreeMap::new(), Vec::new());
        for (handle, peer, body) in Vec::from_iter(targets) {
            let is_own = peer == net.own;
            let path = (is_own && !self.told.is_empty()).then(|| net.path_to(&body)).flatten();
            let words = || self.told.iter().filter(|((_, other), _)| Some(other) == path.as_ref());
            let told = words().map(|(_, update)| update.status).max().unwrap_or_default();
            let disguise =
                words().find(|((sender, _), _)| *sender == SERVER).map(|(_, update)| update.disguise.clone());
            let is_foreign = !is_own && net.own != SERVER;
            let status = handle.status(|status| {
                status.told = told;
                status.is_foreign = is_foreign;
                status.own()
            });
            if is_own && net.own != SERVER {
                self.take_disguise(&handle, disguise, net.now);
            }
            let disguise = if net.own == SERVER { handle.disguise() } else { Name::default() };
            let update = StatusUpdate { status, disguise };
            if !is_own && update != StatusUpdate::default() && net.handshakes.channel(peer).is_some() {
                current.extend(net.path_to(&body).map(|path| ((peer, path), update)));
            }
            touched.push(handle);
        }
        let ended = self.sent.keys().filter(|key| !current.contains_key(key)).map(|key| (key, StatusUpdate::default()));
        let changed =
            current.iter().filter(|(key, it)| self.sent.get(key) != Some(it)).map(|(key, it)| (key, it.clone()));
        for ((peer, path), update) in ended.chain(changed) {
            net.send(*peer, &Packet::Status(path.clone(), update));
        }
        self.sent = current;
        self.own.retain(|_, player| player.handle.strong_count() > 0);
        self.touched = touched;
        for handle in &self.touched {
            handle.show_status();
        }
    }

    fn take_disguise(&mut self, handle: &Arc<TargetHandle>, word: Option<Name>, now: f64) {
        let worn = handle.disguise();
        let new = || OwnPlayer { handle: Arc::downgrade(handle), worn: (worn.clone(), f64::MIN), taken: None };
        let player = self.own.entry(handle.node()).or_insert_with(new);
        if player.worn.0 != worn {
            player.worn = (worn, now);
        }
        if let Some(word) =
            word.filter(|word| player.taken.as_ref() != Some(word) && now - player.worn.1 >= SETTLING_TIME)
        {
            handle.set_disguise(word.clone());
            player.worn.0 = word.clone();
            player.taken = Some(word);
        }
    }

    /// Takes back all that other peers have said, as this one disconnects. It runs the game's code.
    pub fn withdraw(self) {
        for handle in self.touched {
            handle.status(|status| {
                status.told = TargetStatus::default();
                status.is_foreign = false;
            });
            handle.show_status();
        }
    }
}
