//! A peer's side: it asks for the agents that it has, and passes what it is told to their mirrors.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use godot::prelude::*;
use wary_core::replication::{Clock, Item, VariantId, Wish};

use super::mirror::Mirror;
use super::{Exchange, Players, variants};
use crate::nodes::WaryReplicator;
use crate::runtime::Seat;

/// No more than this many of one authority's variants are reported as missing.
const MOST_MISSING_VARIANTS: usize = 256;

/// What this peer keeps for one authority.
#[derive(Default)]
struct Authority {
    /// The mirrors that it has yet to be asked for.
    unasked: BTreeSet<u32>,
    wishes: Vec<Wish>,
    clock: Option<Clock>,
    missing_variants: HashSet<Vec<String>>,
}

#[derive(Default)]
pub(super) struct Mirrors {
    /// Numbers are never used again, so a late packet finds nobody.
    by_number: BTreeMap<u32, Mirror>,
    numbers: HashMap<usize, u32>,
    next_number: u32,
    authorities: BTreeMap<i32, Authority>,
}

impl Authority {
    fn take_variant(&mut self, number: u32, mirror: &Mirror, variant: Option<&VariantId>) {
        let index = variant.and_then(|variant| variants::find(&mirror.seat, variant));
        if let Some(variant) = variant.filter(|_| index.is_none())
            && self.missing_variants.len() < MOST_MISSING_VARIANTS
            && self.missing_variants.insert(variant.names.clone())
        {
            variants::report_missing_here(&mirror.seat, variant, mirror.authority);
            self.wishes.push(Wish::MissingVariant(number));
        }
        mirror.seat.set_variant_index(index);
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
            let authority = self.authorities.entry(old.authority).or_default();
            if !authority.unasked.remove(&number) {
                authority.wishes.push(Wish::Forget(number));
            }
            old.end();
        }
        if let Some((path, authority)) = source {
            let number = self.next_number;
            self.next_number = number.wrapping_add(1);
            self.authorities.entry(authority).or_default().unasked.insert(number);
            self.numbers.insert(address, number);
            self.by_number.insert(number, Mirror::new(seat.clone(), path, authority));
        }
    }

    pub fn clear(&mut self) {
        let old = std::mem::replace(self, Self { next_number: self.next_number, ..Self::default() });
        old.by_number.into_values().for_each(|mut mirror| mirror.end());
    }

    /// A peer has forgotten what it was asked for, so it must be asked again. It may run the game's code.
    pub fn reset(&mut self, peer: i32) {
        self.authorities.remove(&peer);
        for (&number, mirror) in self.by_number.iter_mut().filter(|(_, mirror)| mirror.authority == peer) {
            self.authorities.entry(peer).or_default().unasked.insert(number);
            mirror.end();
            mirror.review_relevance();
        }
    }

    pub fn ask(&mut self, exchange: &mut Exchange) {
        for (&peer, authority) in &mut self.authorities {
            let first = authority.unasked.first().and_then(|number| self.by_number.get(number));
            let root = exchange.root();
            let replicator = || super::path_to(&root?, &first?.replicator()?.upcast::<Node>());
            if (first.is_none() && authority.wishes.is_empty()) || !exchange.open_link(peer, replicator) {
                continue;
            }
            let mut wishes = std::mem::take(&mut authority.wishes);
            for number in std::mem::take(&mut authority.unasked) {
                wishes.extend(self.by_number.get(&number).map(|mirror| Wish::Follow(number, mirror.path.clone())));
            }
            exchange.send_wishes(peer, wishes);
        }
    }

    /// It may run the game's code.
    pub fn hear(
        &mut self,
        exchange: &Exchange,
        players: &Players,
        (sender, is_reliable): (i32, bool),
        time: u64,
        items: Vec<(u32, Item)>,
    ) {
        let Some(authority) = self.authorities.get_mut(&sender) else { return };
        let mut is_heard = false;
        for (number, item) in items {
            let Some(mirror) = self.by_number.get_mut(&number).filter(|mirror| mirror.authority == sender) else {
                continue;
            };
            if !is_reliable && (!mirror.is_relevant || item.fleeting_kind().is_none()) {
                continue;
            }
            is_heard = true;
            if let Some(replicator) = mirror.replicator().filter(|_| !mirror.is_relevant)
                && !matches!(item, Item::Absent(_))
            {
                WaryReplicator::reinstate(replicator);
            }
            let is_cue = matches!(item, Item::Cue(..) | Item::Mind(_));
            match item {
                Item::Variant(variant) => authority.take_variant(number, mirror, variant.as_deref()),
                item => mirror.take(exchange, players, time, item),
            }
            if is_cue && mirror.is_relevant {
                mirror.seat.announce();
            }
        }
        if is_heard {
            authority.clock.get_or_insert_default().hear(time as f64 / 1e3, exchange.now, is_reliable);
        }
    }

    /// It may run the game's code.
    pub fn show(&mut self, exchange: &mut Exchange) {
        let advance = |(&peer, authority): (&i32, &mut Authority)| {
            Some((peer, authority.clock.as_mut()?.advance(exchange.now, exchange.delta, exchange.interval)))
        };
        let times: HashMap<_, _> = self.authorities.iter_mut().filter_map(advance).collect();
        for mirror in self.by_number.values_mut() {
            if let Some(&time) = times.get(&mirror.authority) {
                mirror.show(exchange, time);
            }
        }
    }
}
