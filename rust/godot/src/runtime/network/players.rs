//! Which target is each peer's own.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::ObjectId;

use super::Exchange;
use crate::engine;
use crate::runtime::Card;

#[derive(Default)]
pub(super) struct Players {
    /// By peer: the body of its first target, and where that is.
    bodies: HashMap<i32, (ObjectId, Vec3)>,
    ever_connected: HashSet<i32>,
    /// The targets whose peers have left. Nobody perceives them.
    abandoned: Vec<Arc<Card>>,
}

impl Players {
    pub fn of(&self, peer: i32) -> Option<(ObjectId, Vec3)> {
        self.bodies.get(&peer).copied()
    }

    pub fn review(&mut self, exchange: &Exchange) {
        self.ever_connected.extend(&exchange.peers);
        self.bodies.clear();
        let has_left = |peer: i32| peer != 1 && self.ever_connected.contains(&peer) && !exchange.peers.contains(&peer);
        self.abandoned
            .extract_if(.., |card| !card.peer().is_some_and(has_left))
            .for_each(|card| card.set_abandoned(false));
        for (card, body) in exchange.worlds.iter().flat_map(|world| world.cards()) {
            let is_ours = engine::find::<Node>(body).is_some_and(|body| exchange.root.is_ancestor_of(&body));
            match card.peer().filter(|_| is_ours).zip(engine::locate(body)) {
                Some((peer, _)) if has_left(peer) => {
                    card.set_abandoned(true);
                    self.abandoned.push(card.clone());
                }
                Some((peer, position)) => drop(self.bodies.entry(peer).or_insert((engine::object_id(body), position))),
                None => {}
            }
        }
    }
}

impl Drop for Players {
    fn drop(&mut self) {
        self.abandoned.iter().for_each(|card| card.set_abandoned(false));
    }
}
