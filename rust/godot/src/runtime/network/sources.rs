//! The authority's side: it tells each peer of the agents that the peer has asked for and may know of.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::ObjectId;
use wary_core::event::{Event, Part};
use wary_core::perception::Sense;
use wary_core::replication::{Feed, Item, Packet, Place, Wish};

use super::{Exchange, Players, ROOM, WaryHub};
use crate::guarded::Guarded;
use crate::nodes::WaryReplicator;
use crate::runtime::{Seat, externals};
use crate::{engine, report};

/// What one peer may make us keep.
const MOST_FOLLOWED: usize = 32_768;
const LONGEST_PATH: usize = 512;
/// A peer that is being told of an agent goes on being told to this much further than the range.
const RANGE_SLACK: f32 = 1.1;

/// The events of sources since the last tick, by the addresses of their seats.
pub(super) type Cues = BTreeMap<usize, Vec<Event>>;
static CUES: Guarded<Cues> = Guarded::new(BTreeMap::new());

pub fn note_cue(seat: &Seat, event: &Event) {
    CUES.with(|cues| cues.entry(std::ptr::from_ref(seat).addr()).or_default().push(event.clone()));
}

pub(super) fn take_cues() -> Cues {
    CUES.with(std::mem::take)
}

struct Source {
    seat: Arc<Seat>,
    /// Those whom peers have heard of its seeing. Sight would otherwise be a cue at every look.
    seen: HashSet<ObjectId>,
    /// As it is in this tick, if there is news of it.
    now: Option<Report>,
}

struct Report {
    position: Vec3,
    /// The first is the place of the meters, which differ for each peer.
    portrait: Vec<Item>,
    cues: Vec<Item>,
    range: f32,
    filter: Option<(InstanceId, Callable)>,
}

#[derive(Default)]
pub(super) struct Sources {
    /// By their replicators' paths.
    by_path: HashMap<String, Source>,
    paths: HashMap<usize, String>,
    /// For each peer, what it has asked for, by its own numbers.
    followers: BTreeMap<i32, BTreeMap<u32, (String, Feed)>>,
}

impl Source {
    fn report(&mut self, exchange: &mut Exchange, events: &[Event]) -> Option<Report> {
        let seat = &self.seat;
        let replicator = engine::find::<WaryReplicator>(seat.roster(|roster| roster.node(Part::Replicator))?)?;
        let pose = exchange.worlds.iter_mut().find_map(|world| world.body_of(seat)?.pose())?;
        let path_of = |id: ObjectId| exchange.path_to(InstanceId::try_from_i64(id.0)?);
        let target = seat.read(|actor| actor.target()).and_then(path_of);
        let mut portrait = seat.read(|actor| {
            let last_known = Item::LastKnown(actor.last_known_location().map(Place::from));
            vec![
                Item::meters(&actor.alert, None),
                Item::pose(pose),
                last_known,
                Item::Mind(actor.mind(target)),
                Item::Deeds(actor.deeds()),
            ]
        });
        portrait.extend([
            Item::Variant(seat.variant_index()),
            Item::Health(seat.health().map_or([1.0; 2], |it| it.map(|amount| amount.min(1e30) as f32))),
        ]);
        let is_news = |event: &&Event| match event {
            Event::Perceived(stimulus) if matches!(stimulus.sense, Sense::Sight | Sense::Touch) => {
                stimulus.source.is_none_or(|it| self.seen.insert(it))
            }
            Event::SightLost(target) => {
                self.seen.remove(target);
                true
            }
            _ => true,
        };
        let cues = events.iter().filter(is_news).filter_map(|event| Item::cue(event.clone(), path_of)).collect();
        let (id, replicator) = (replicator.instance_id(), replicator.bind());
        let filter = Some((id, replicator.visibility_filter.clone())).filter(|(_, filter)| !filter.is_null());
        Some(Report { position: pose.position, portrait, cues, range: replicator.visibility_range, filter })
    }
}

impl Report {
    /// It may run the game's code.
    fn is_for(&mut self, peer: i32, player: Option<Vec3>, was_told: bool) -> bool {
        let range = self.range * if was_told { RANGE_SLACK } else { 1.0 };
        if range > 0.0 && player.is_none_or(|player| player.distance(self.position) > range) {
            return false;
        }
        let Some((replicator, filter)) = self.filter.clone() else { return true };
        let (answer, has_erred) = externals::watch(|| filter.is_valid().then(|| filter.callv(&varray![peer])));
        answer.filter(|_| !has_erred).and_then(|answer| answer.try_to().ok()).unwrap_or_else(|| {
            report::error(replicator, "its visibility_filter gave no answer, and is cleared. Give one that takes a peer's id, and returns true or false.");
            engine::find::<WaryReplicator>(replicator).into_iter().for_each(|mut node| node.bind_mut().visibility_filter = Callable::invalid());
            self.filter = None;
            true
        })
    }
}

impl Sources {
    /// Makes a seat a source at a path, or with none no source.
    pub fn place(&mut self, seat: &Arc<Seat>, path: Option<String>) {
        let address = Arc::as_ptr(seat).addr();
        if self.paths.get(&address) == path.as_ref() {
            return;
        }
        let is_own = |old: &String| self.by_path.get(old).is_some_and(|source| Arc::ptr_eq(&source.seat, seat));
        self.paths.remove(&address).filter(is_own).map(|old| self.by_path.remove(&old));
        if let Some(path) = path {
            self.paths.insert(address, path.clone());
            self.by_path.insert(path, Source { seat: seat.clone(), seen: HashSet::new(), now: None });
        }
    }

    pub fn hear(&mut self, peer: i32, wishes: Vec<Wish>) {
        let followed = self.followers.entry(peer).or_default();
        for wish in wishes {
            match wish {
                Wish::Follow(_, path) if path.len() > LONGEST_PATH || followed.len() >= MOST_FOLLOWED => {}
                Wish::Follow(number, path) => drop(followed.insert(number, (path, Feed::default()))),
                Wish::Forget(number) => drop(followed.remove(&number)),
            }
        }
    }

    pub fn tell(&mut self, exchange: &mut Exchange, players: &Players, cues: &Cues) {
        self.followers.retain(|peer, _| exchange.peers.contains(peer));
        if self.followers.is_empty() || (!exchange.is_due && cues.is_empty()) {
            return;
        }
        for source in self.by_path.values_mut() {
            let events = cues.get(&Arc::as_ptr(&source.seat).addr());
            source.now = (exchange.is_due || events.is_some())
                .then(|| source.report(exchange, events.map_or(&[], |it| it)))
                .flatten();
        }
        let time = (exchange.now * 1e3) as u64;
        for (&peer, followed) in &mut self.followers {
            let (player, mut lists) = (players.of(peer), [Vec::new(), Vec::new()]);
            for (&number, (path, feed)) in followed {
                let mut send = |item, is_reliable: bool| lists[usize::from(is_reliable)].push((number, item));
                let was_told = feed.is_relevant();
                let Some((seat, report)) =
                    self.by_path.get_mut(path).and_then(|source| Some((&source.seat, source.now.as_mut()?)))
                else {
                    exchange.is_due.then(|| feed.end()).flatten().into_iter().for_each(|item| send(item, true));
                    continue;
                };
                if report.is_for(peer, player.map(|(_, position)| position), was_told) {
                    report.portrait[0] = seat.read(|actor| Item::meters(&actor.alert, player.map(|(body, _)| body)));
                    feed.update(&report.portrait, time, exchange.is_due, &mut send);
                    report.cues.iter().filter(|_| was_told).for_each(|cue| send(cue.clone(), true));
                } else {
                    feed.end().into_iter().for_each(|item| send(item, true));
                }
            }
            for (items, is_reliable) in
                lists.into_iter().zip([false, true]).filter(|_| exchange.hub.is_instance_valid())
            {
                for batch in Packet::batches(items, ROOM) {
                    WaryHub::send(&exchange.hub, peer, &Packet::News(time, batch), is_reliable);
                }
            }
        }
    }
}
