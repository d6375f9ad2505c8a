//! The receiving side: subscribes to the agents that this peer has, and passes their updates to the proxies.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use wary_core::net::{Item, PeerRequest, RemoteClock, VariantId};

use super::net_tick::NetTick;
use super::players::Players;
use super::proxy::Proxy;
use super::{net_tick, variants};
use crate::bridge::{AgentHandle, component_state};
use crate::signals;

/// No more than this many of one authority's variants are reported as missing.
const MAX_MISSING_VARIANTS: usize = 256;

/// What this peer keeps for one authority.
#[derive(Default)]
struct RemoteAuthority {
    /// The proxies that have not been subscribed to yet.
    unrequested: BTreeSet<u32>,
    requests: Vec<PeerRequest>,
    clock: Option<RemoteClock>,
    missing_variants: HashSet<Vec<String>>,
}

#[derive(Default)]
pub(super) struct Proxies {
    /// Numbers are never reused, so a late packet cannot reach the wrong proxy.
    by_number: BTreeMap<u32, Proxy>,
    numbers: HashMap<usize, u32>,
    next_number: u32,
    authorities: BTreeMap<i32, RemoteAuthority>,
}

impl RemoteAuthority {
    fn apply_variant(&mut self, number: u32, proxy: &Proxy, variant: Option<&VariantId>) {
        let index = variant.and_then(|variant| variants::find(&proxy.handle, variant));
        if let Some(variant) = variant.filter(|_| index.is_none())
            && self.missing_variants.len() < MAX_MISSING_VARIANTS
            && self.missing_variants.insert(variant.names.clone())
        {
            variants::report_missing_here(&proxy.handle, variant, proxy.authority);
            self.requests.push(PeerRequest::MissingVariant(number));
        }
        component_state::set_variant_index(&proxy.handle, index);
    }
}

impl Proxies {
    /// Makes an agent the proxy of the one at a path on an authority, or stops that for `None`.
    pub fn set(&mut self, handle: &Arc<AgentHandle>, source: Option<(String, i32)>) {
        let address = Arc::as_ptr(handle).addr();
        let old = self.numbers.get(&address).and_then(|number| self.by_number.get(number));
        if old.map(|old| (&old.path, old.authority)) == source.as_ref().map(|(path, authority)| (path, *authority)) {
            return;
        }
        if let Some((number, mut old)) =
            self.numbers.remove(&address).and_then(|number| self.by_number.remove_entry(&number))
        {
            let authority = self.authorities.entry(old.authority).or_default();
            if !authority.unrequested.remove(&number) {
                authority.requests.push(PeerRequest::Forget(number));
            }
            old.end();
        }
        if let Some((path, authority)) = source {
            let number = self.next_number;
            self.next_number = number.wrapping_add(1);
            self.authorities.entry(authority).or_default().unrequested.insert(number);
            self.numbers.insert(address, number);
            self.by_number.insert(number, Proxy::new(handle.clone(), path, authority));
        }
    }

    pub fn clear(&mut self) {
        let old = std::mem::replace(self, Self { next_number: self.next_number, ..Self::default() });
        for mut proxy in old.by_number.into_values() {
            proxy.end();
        }
    }

    /// Subscribes again, after a peer has dropped its subscriptions. It may run the game's code.
    pub fn reset(&mut self, peer: i32) {
        self.authorities.remove(&peer);
        for (&number, proxy) in self.by_number.iter_mut().filter(|(_, proxy)| proxy.authority == peer) {
            self.authorities.entry(peer).or_default().unrequested.insert(number);
            proxy.end();
            proxy.emit_relevance_change();
        }
    }

    pub fn send_subscriptions(&mut self, net: &mut NetTick) {
        for (&peer, authority) in &mut self.authorities {
            let first = authority.unrequested.first().and_then(|number| self.by_number.get(number));
            let root = net.root();
            let replicator = || net_tick::path_to(&root?, first?.replicator()?.node());
            if (first.is_none() && authority.requests.is_empty()) || !net.ensure_handshake(peer, replicator) {
                continue;
            }
            let mut requests = std::mem::take(&mut authority.requests);
            for number in std::mem::take(&mut authority.unrequested) {
                requests
                    .extend(self.by_number.get(&number).map(|proxy| PeerRequest::Follow(number, proxy.path.clone())));
            }
            net.send_requests(peer, requests);
        }
    }

    /// It may run the game's code.
    pub fn receive(
        &mut self,
        net: &NetTick,
        players: &Players,
        (sender, is_reliable): (i32, bool),
        time: u64,
        items: Vec<(u32, Item)>,
    ) {
        let Some(authority) = self.authorities.get_mut(&sender) else { return };
        let mut has_items = false;
        for (number, item) in items {
            let Some(proxy) = self.by_number.get_mut(&number).filter(|proxy| proxy.authority == sender) else {
                continue;
            };
            if !is_reliable && (!proxy.is_relevant || item.unreliable_channel().is_none()) {
                continue;
            }
            has_items = true;
            if !proxy.is_relevant
                && !matches!(item, Item::Absent(_))
                && let Some(replicator) = proxy.replicator()
            {
                replicator.restore_body();
            }
            let causes_events = matches!(item, Item::Event(..) | Item::State(_));
            match item {
                Item::Variant(variant) => authority.apply_variant(number, proxy, variant.as_deref()),
                item => proxy.apply_item(net, players, time, item),
            }
            if causes_events && proxy.is_relevant {
                signals::dispatch_events(&proxy.handle);
            }
        }
        if has_items {
            authority.clock.get_or_insert_default().observe(time as f64 / 1e3, net.now, is_reliable);
        }
    }

    /// It may run the game's code.
    pub fn apply_state(&mut self, net: &mut NetTick) {
        let advance = |(&peer, authority): (&i32, &mut RemoteAuthority)| {
            Some((peer, authority.clock.as_mut()?.advance(net.now, net.delta, net.interval)))
        };
        let times: HashMap<_, _> = self.authorities.iter_mut().filter_map(advance).collect();
        for proxy in self.by_number.values_mut() {
            if let Some(&time) = times.get(&proxy.authority) {
                proxy.apply_state(net, time);
            }
        }
    }
}
