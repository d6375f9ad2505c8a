//! Reads each patrol path once, however many guards walk it.

use std::collections::{BTreeMap, HashSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::{Arc, Weak};

use godot::prelude::*;
use wary_core::locomotion::patrol::Route;

use super::routes;
use crate::assets;

/// How many paths each tick checks for edits that send no signal, such as one inside `stops`.
const POLLED_PER_TICK: usize = 4;

#[derive(Default)]
pub(super) struct RouteCache {
    /// With each, the fingerprint of its stops.
    known: BTreeMap<InstanceId, (Weak<Route>, Option<u64>)>,
    last_polled: Option<InstanceId>,
}

impl RouteCache {
    pub fn get(&mut self, path: InstanceId) -> Option<Arc<Route>> {
        self.known.get(&path).and_then(|(route, _)| route.upgrade()).or_else(|| {
            let route = Arc::new(routes::read_route(path)?);
            self.known.insert(path, (Arc::downgrade(&route), routes::stops_fingerprint(path)));
            Some(route)
        })
    }

    /// Drops the routes of edited paths.
    pub fn invalidate(&mut self, edited: &HashSet<InstanceId>) {
        for path in edited {
            self.known.remove(path);
        }
    }

    /// Marks a path as edited if its stops have changed, or if no agent walks it any more.
    pub fn poll(&mut self) {
        let after = self.last_polled.take().map_or(Unbounded, Excluded);
        for (&path, (route, fingerprint)) in self.known.range((after, Unbounded)).take(POLLED_PER_TICK) {
            self.last_polled = Some(path);
            if route.strong_count() == 0 || *fingerprint != routes::stops_fingerprint(path) {
                assets::mark_edited(path);
            }
        }
    }
}
