//! A peer's side: it asks for the agents that it has, and shows what it is told.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use godot::classes::{CharacterBody2D, CharacterBody3D};
use godot::prelude::*;
use wary_core::body::Pose;
use wary_core::event::Part;
use wary_core::replication::{Clock, Item, Mind, Newest, Packet, Track, Wish};

use super::{Exchange, Players, ROOM, WaryHub};
use crate::engine;
use crate::nodes::WaryReplicator;
use crate::runtime::Seat;

struct Mirror {
    seat: Arc<Seat>,
    path: String,
    authority: i32,
    is_relevant: bool,
    /// For each kind of fleeting item.
    newest: [Newest; 3],
    track: Track,
    /// Whether the body moved in the last tick, and so has a velocity to lose.
    is_moving: bool,
    /// Its state, while that names a target which this peer does not have yet.
    unresolved: Option<Mind>,
}

#[derive(Default)]
pub(super) struct Mirrors {
    /// Numbers are never used again, so a late packet finds nobody.
    by_number: BTreeMap<u32, Mirror>,
    numbers: HashMap<usize, u32>,
    next_number: u32,
    /// By authority: what has yet to be asked of it, and its clock.
    wishes: BTreeMap<i32, Vec<Wish>>,
    clocks: HashMap<i32, Clock>,
}

impl Mirror {
    /// Returns the replicator, which has yet to tell the game.
    fn set_relevant(&mut self, is_relevant: bool) -> Option<Gd<WaryReplicator>> {
        if !is_relevant {
            self.track = Track::default();
        }
        self.is_relevant = is_relevant;
        let mut replicator = engine::find::<WaryReplicator>(self.seat.roster(|roster| roster.node(Part::Replicator))?)?;
        replicator.bind_mut().is_told = is_relevant;
        Some(replicator)
    }

    /// Nothing will move the body again, so it must not be left walking on the spot.
    fn end(&mut self) {
        if let Some(body) = self.seat.body().filter(|_| self.is_moving) {
            self.seat.edit(|actor| actor.mirror_motion(actor.pose(), glam::Vec3::ZERO, 0.0));
            engine::find::<CharacterBody3D>(body).into_iter().for_each(|mut body| body.set_velocity(Vector3::ZERO));
            engine::find::<CharacterBody2D>(body).into_iter().for_each(|mut body| body.set_velocity(Vector2::ZERO));
        }
        self.set_relevant(false);
    }

    fn take(&mut self, exchange: &Exchange, players: &Players, time: u64, item: Item) {
        let item = match item.fleeting_kind() {
            Some(kind) => self.newest[kind].restore(time, item),
            None => Some(item),
        };
        let Some(item) = item else { return };
        let is_catching_up = !self.is_relevant;
        let subject = match &item {
            &Item::Pose(place, turn) => return self.track.push(time as f64 / 1e3, place, turn, exchange.interval),
            &Item::Health(amounts) => return self.seat.set_health(amounts.map(f64::from), is_catching_up),
            &Item::Variant(index) => return self.seat.set_variant_index(index),
            &Item::Relevant(is_relevant) => {
                return self.set_relevant(is_relevant).into_iter().for_each(WaryReplicator::review_relevance);
            }
            Item::Meters(_) => players.of(exchange.own).map(|(body, _)| body),
            Item::Mind(mind) => {
                let target = exchange.node_at(mind.target.as_ref());
                self.unresolved = (mind.target.is_some() && target.is_none()).then(|| mind.clone());
                target
            }
            Item::Cue(_, path) => exchange.node_at(path.as_ref()),
            _ => None,
        };
        self.seat.edit(|actor| actor.mirror(item, subject, is_catching_up));
    }

    fn show(&mut self, exchange: &mut Exchange, time: f64) {
        if let Some(target) =
            self.unresolved.as_ref().filter(|_| exchange.is_due).and_then(|mind| exchange.node_at(mind.target.as_ref()))
        {
            self.unresolved
                .take()
                .into_iter()
                .for_each(|mind| self.seat.edit(|actor| actor.mirror(Item::Mind(mind), Some(target), true)));
        }
        let wanted = self.track.at(time).map(|(position, heading)| Pose { position, heading, settled: true });
        let body = exchange.worlds.iter_mut().find_map(|world| world.body_of(&self.seat));
        let velocity =
            body.and_then(|body| body.follow(wanted, self.is_moving, exchange.delta as f32)).unwrap_or_default();
        self.is_moving = velocity != glam::Vec3::ZERO;
        let delta = exchange.delta;
        self.seat.edit(|actor| actor.mirror_motion(wanted.unwrap_or(actor.pose()), velocity, delta));
        self.seat.announce();
    }
}

impl Mirrors {
    /// Makes a seat the mirror of the agent at a path on an authority, or with none no mirror.
    pub fn place(&mut self, seat: &Arc<Seat>, source: Option<(String, i32)>) {
        let address = Arc::as_ptr(seat).addr();
        let old = self.numbers.get(&address).and_then(|number| self.by_number.get(number));
        if old.map(|old| (&old.path, old.authority)) == source.as_ref().map(|(path, authority)| (path, *authority)) {
            return;
        }
        if let Some((number, mut old)) =
            self.numbers.remove(&address).and_then(|number| self.by_number.remove_entry(&number))
        {
            self.wishes.entry(old.authority).or_default().push(Wish::Forget(number));
            old.end();
        }
        if let Some((path, authority)) = source {
            let number = self.next_number;
            self.next_number = number.wrapping_add(1);
            self.wishes.entry(authority).or_default().push(Wish::Follow(number, path.clone()));
            self.numbers.insert(address, number);
            let (seat, track) = (seat.clone(), Track::default());
            self.by_number.insert(
                number,
                Mirror {
                    seat,
                    path,
                    authority,
                    is_relevant: false,
                    newest: Default::default(),
                    track,
                    is_moving: false,
                    unresolved: None,
                },
            );
        }
    }

    pub fn clear(&mut self) {
        std::mem::take(self).by_number.values_mut().for_each(Mirror::end);
    }

    pub fn ask(&mut self, exchange: &Exchange) {
        for (peer, wishes) in self.wishes.extract_if(.., |peer, _| exchange.peers.contains(peer)) {
            Packet::batches(wishes, ROOM)
                .into_iter()
                .for_each(|batch| WaryHub::send(&exchange.hub, peer, &Packet::Wishes(batch), true));
        }
    }

    pub fn hear(
        &mut self,
        exchange: &Exchange,
        players: &Players,
        (sender, is_reliable): (i32, bool),
        time: u64,
        items: Vec<(u32, Item)>,
    ) {
        let mut is_heard = false;
        for (number, item) in items {
            let Some(mirror) = self.by_number.get_mut(&number).filter(|mirror| mirror.authority == sender) else {
                continue;
            };
            if exchange.root.is_instance_valid()
                && (is_reliable || (mirror.is_relevant && item.fleeting_kind().is_some()))
            {
                let is_cue = matches!(item, Item::Cue(..) | Item::Mind(_));
                mirror.take(exchange, players, time, item);
                is_heard = true;
                if is_cue && mirror.is_relevant {
                    mirror.seat.announce();
                }
            }
        }
        if is_heard {
            self.clocks.entry(sender).or_default().hear(time as f64 / 1e3, exchange.now, is_reliable);
        }
    }

    pub fn show(&mut self, exchange: &mut Exchange) {
        let advance =
            |(&peer, clock): (&i32, &mut Clock)| (peer, clock.advance(exchange.now, exchange.delta, exchange.interval));
        let times: HashMap<_, _> = self.clocks.iter_mut().map(advance).collect();
        for mirror in self.by_number.values_mut() {
            if let Some(&time) = times.get(&mirror.authority).filter(|_| exchange.root.is_instance_valid()) {
                mirror.show(exchange, time);
            }
        }
    }
}
