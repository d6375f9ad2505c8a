//! The authority's side: it tells each peer of the agents that the peer has asked for and may know of.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;
use wary_core::event::{Event, Part};
use wary_core::replication::{BodyState, Feed, Item, Packet, Report, VariantId, Viewer};
use wary_core::{Name, ObjectId};

use super::{Exchange, Guards, LONGEST_PATH, MOST_FOLLOWED, Players, ROOM, variants};
use crate::guarded::Guarded;
use crate::nodes::WaryReplicator;
use crate::runtime::{Seat, externals};
use crate::{engine, report};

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
    report: Report,
    /// The variant that it has drawn, and that variant's identity, which is slow to work out.
    variant: (Option<InstanceId>, Option<Arc<VariantId>>),
    /// Who is told, if there is news of it in this tick.
    audience: Option<Audience>,
}

/// What a replicator's properties say.
struct Audience {
    range: f32,
    filter: Option<(InstanceId, Callable)>,
    shares_targets: bool,
}

/// One peer that follows agents.
#[derive(Default)]
struct Follower {
    /// The paths that it has asked for, by its own numbers.
    feeds: BTreeMap<u32, (String, Feed)>,
    /// The variants that it has been reported not to have.
    missing_variants: HashSet<Vec<String>>,
}

#[derive(Default)]
pub(super) struct Sources {
    by_path: HashMap<String, Source>,
    paths: HashMap<usize, String>,
    followers: BTreeMap<i32, Follower>,
}

/// The objects that this tick's news has named: each one's path, and the peer whose target it is part of.
type Paths = HashMap<ObjectId, (Option<Name>, Option<i32>)>;

struct PeerView<'a> {
    peer: i32,
    shares_targets: bool,
    players: &'a Players,
    exchange: &'a Exchange<'a>,
    paths: &'a mut Paths,
}

impl Viewer for PeerView<'_> {
    fn may_know(&self, target: Option<ObjectId>) -> bool {
        self.shares_targets || target.and_then(|target| self.players.owner_of(target)) == Some(self.peer)
    }

    fn path_of(&mut self, object: ObjectId) -> Option<Name> {
        let (path, owner) = self.paths.entry(object).or_insert_with(|| {
            let Some(node) = engine::object::<Node>(object) else { return (None, None) };
            let owner_of = |node: Gd<Node>| self.players.owner_of(engine::object_id(node.instance_id()));
            (self.exchange.path_to(&node).map(Name::from), engine::lineage(node).find_map(owner_of))
        });
        path.clone().filter(|_| self.shares_targets || owner.is_none_or(|owner| owner == self.peer))
    }
}

impl Source {
    fn update(&mut self, exchange: &mut Exchange, players: &Players, events: &[Event]) -> Option<Audience> {
        let seat = &self.seat;
        let (replicator, variant, route) =
            seat.roster(|roster| (roster.node(Part::Replicator), roster.variant(), roster.wishes.route));
        let replicator = engine::find::<WaryReplicator>(replicator?)?;
        let pose = exchange.worlds.iter_mut().find_map(|world| world.body_of(seat)?.pose())?;
        if self.variant.0 != variant {
            self.variant = (variant, variants::identify(seat));
        }
        let body = BodyState {
            pose,
            health: seat.health().map_or([1.0; 2], |it| it.map(|amount| amount.min(1e30) as f32)),
            variant: self.variant.1.clone(),
            route: route.map(engine::object_id),
        };
        let (report, targets) = (&mut self.report, &players.positions);
        seat.read(|actor| report.update(actor, body, events, targets));
        let (id, replicator) = (replicator.instance_id(), replicator.bind());
        let filter = Some((id, replicator.visibility_filter.clone())).filter(|(_, filter)| !filter.is_null());
        Some(Audience { range: replicator.visibility_range, filter, shares_targets: replicator.share_targets })
    }
}

impl Audience {
    /// `distance` is from the agent to the peer's player. It may run the game's code.
    fn includes(&mut self, peer: i32, distance: Option<f32>, was_told: bool) -> bool {
        let range = self.range * if was_told { RANGE_SLACK } else { 1.0 };
        if range > 0.0 && distance.is_none_or(|distance| distance > range) {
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
            let source =
                Source { seat: seat.clone(), report: Report::default(), variant: (None, None), audience: None };
            self.by_path.insert(path, source);
        }
    }

    /// Forgets what a peer has asked for.
    pub fn reset(&mut self, peer: i32) {
        self.followers.remove(&peer);
    }

    pub fn follow(&mut self, peer: i32, number: u32, path: String) {
        let feeds = &mut self.followers.entry(peer).or_default().feeds;
        if path.len() <= LONGEST_PATH && feeds.len() < MOST_FOLLOWED {
            feeds.insert(number, (path, Feed::default()));
        }
    }

    pub fn forget(&mut self, peer: i32, number: u32) {
        if let Some(follower) = self.followers.get_mut(&peer) {
            follower.feeds.remove(&number);
        }
    }

    pub fn hear_missing_variant(&mut self, peer: i32, number: u32) {
        if let Some(follower) = self.followers.get_mut(&peer)
            && let Some(source) = follower.feeds.get(&number).and_then(|(path, _)| self.by_path.get(path))
            && let Some(variant) = &source.variant.1
            && follower.missing_variants.insert(variant.names.clone())
        {
            variants::report_missing_on_peer(&source.seat, variant, peer);
        }
    }

    pub fn tell(&mut self, exchange: &mut Exchange, players: &Players, guards: &Guards, cues: &Cues) {
        if self.followers.is_empty() || (!exchange.is_due && cues.is_empty()) {
            return;
        }
        for source in self.by_path.values_mut() {
            let events = cues.get(&Arc::as_ptr(&source.seat).addr());
            source.audience = (exchange.is_due || events.is_some())
                .then(|| source.update(exchange, players, events.map_or(&[], |it| it)))
                .flatten();
        }
        let (time, is_due, mut paths) = ((exchange.now * 1e3) as u64, exchange.is_due, Paths::new());
        for (&peer, follower) in &mut self.followers {
            let (player, mut lists) = (players.of(peer), [Vec::new(), Vec::new()]);
            for (&number, (path, feed)) in &mut follower.feeds {
                let mut send = |item, is_reliable: bool| lists[usize::from(is_reliable)].push((number, item));
                let last_word = match self.by_path.get_mut(path) {
                    Some(Source { seat, report, audience: Some(audience), .. }) => {
                        let distance = player.map(|(_, position): (_, Vec3)| position.distance(report.position()));
                        if audience.includes(peer, distance, feed.is_relevant()) {
                            let meters = seat.read(|actor| Item::meters(&actor.alert, player.map(|(body, _)| body)));
                            let (shares_targets, paths) = (audience.shares_targets, &mut paths);
                            let mut view = PeerView { peer, shares_targets, players, exchange, paths };
                            report.tell(&mut view, meters, feed, (time, is_due), &mut send);
                            continue;
                        }
                        feed.end()
                    }
                    _ if !is_due => continue,
                    _ => match guards.absence(path) {
                        Some(absence) => feed.end_for(absence),
                        None => feed.end(),
                    },
                };
                if let Some(item) = last_word {
                    send(item, true);
                }
            }
            for (items, is_reliable) in lists.into_iter().zip([false, true]) {
                for items in Packet::batches(items, ROOM) {
                    exchange.send(peer, &Packet::News { time, is_reliable, items });
                }
            }
        }
    }
}
