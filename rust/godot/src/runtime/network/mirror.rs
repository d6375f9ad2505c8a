//! Shows one agent as its authority tells of it.

use std::sync::Arc;

use godot::classes::{CharacterBody2D, CharacterBody3D};
use godot::prelude::*;
use wary_core::body::Pose;
use wary_core::event::Part;
use wary_core::replication::{Absence, Item, Mind, Newest, Post, RouteProgress, Subject, Track};
use wary_core::state::State;

use super::{Exchange, Players};
use crate::nodes::WaryReplicator;
use crate::runtime::{Seat, seed_of};
use crate::{engine, report};

pub(super) struct Mirror {
    pub seat: Arc<Seat>,
    pub path: String,
    pub authority: i32,
    pub is_relevant: bool,
    /// For each kind of fleeting item.
    newest: [Newest; 3],
    track: Track,
    /// Whether the body moved in the last tick, and so has a velocity to lose.
    is_moving: bool,
    /// Its state, while that names a target which this peer does not have yet.
    unresolved: Option<Mind>,
    /// Its post, while that names a route which this peer does not have yet.
    unresolved_post: Option<Post>,
    progress: Option<RouteProgress>,
}

impl Mirror {
    pub fn new(seat: Arc<Seat>, path: String, authority: i32) -> Self {
        Self {
            seat,
            path,
            authority,
            is_relevant: false,
            newest: Default::default(),
            track: Track::default(),
            is_moving: false,
            unresolved: None,
            unresolved_post: None,
            progress: None,
        }
    }

    pub fn replicator(&self) -> Option<Gd<WaryReplicator>> {
        engine::find(self.seat.roster(|roster| roster.node(Part::Replicator))?)
    }

    /// The replicator has yet to tell the game.
    fn set_relevant(&mut self, is_relevant: bool) {
        if !is_relevant {
            self.track = Track::default();
        }
        self.is_relevant = is_relevant;
        if let Some(mut replicator) = self.replicator() {
            replicator.bind_mut().is_told = is_relevant;
        }
    }

    /// It may run the game's code.
    pub fn review_relevance(&self) {
        if let Some(replicator) = self.replicator() {
            WaryReplicator::review_relevance(replicator);
        }
    }

    /// The news has stopped, and may next come from an authority with another clock.
    pub fn end(&mut self) {
        // Nothing will move the body again, so it must not be left walking on the spot.
        if let Some(body) = self.seat.body().filter(|_| self.is_moving) {
            self.seat.edit(|actor| actor.mirror_motion(actor.pose(), glam::Vec3::ZERO, 0.0));
            engine::find::<CharacterBody3D>(body).into_iter().for_each(|mut body| body.set_velocity(Vector3::ZERO));
            engine::find::<CharacterBody2D>(body).into_iter().for_each(|mut body| body.set_velocity(Vector2::ZERO));
        }
        // A route that came with the progress was taken up a tick later, and reset it.
        if let Some(progress) = self.progress.take() {
            self.seat.edit(|actor| actor.mirror(Item::Progress(progress), None, false));
        }
        self.newest = Default::default();
        self.set_relevant(false);
    }

    /// It may run the game's code.
    pub fn take(&mut self, exchange: &Exchange, players: &Players, time: u64, item: Item) {
        let item = match item.fleeting_kind() {
            Some(kind) => self.newest[kind].restore(time, item),
            None => Some(item),
        };
        let Some(item) = item else { return };
        let is_catching_up = !self.is_relevant;
        let subject = match &item {
            &Item::Pose(place, turn) => return self.track.push(time as f64 / 1e3, place, turn, exchange.interval),
            &Item::Health(amounts) => return self.seat.set_health(amounts.map(f64::from), is_catching_up),
            &Item::Absent(absence) => return self.take_absence(absence),
            &Item::Relevant(is_relevant) => {
                self.set_relevant(is_relevant);
                return self.review_relevance();
            }
            Item::Post(post) => return self.take_post(exchange, post.clone()),
            &Item::Progress(progress) => {
                self.progress = Some(progress);
                None
            }
            Item::Meters(_) => players.of(exchange.own).map(|(body, _)| body),
            Item::Mind(mind) => {
                let target = mind.target.as_ref().and_then(|path| exchange.object_at(path));
                self.unresolved = (mind.target.is_some() && target.is_none()).then(|| mind.clone());
                target
            }
            Item::Cue(_, Subject::Path(path)) => exchange.object_at(path),
            _ => None,
        };
        self.seat.edit(|actor| actor.mirror(item, subject, is_catching_up));
    }

    fn take_post(&mut self, exchange: &Exchange, post: Post) {
        let Some(agent) = self.seat.roster(|roster| roster.node(Part::Agent)).and_then(engine::find::<Node>) else {
            return;
        };
        let seed = seed_of(&agent);
        self.seat.edit(|actor| actor.mirror_post(&post, seed));
        self.unresolved_post = (!self.take_route(exchange, &post)).then_some(post);
    }

    /// Returns false if this peer has no such route yet.
    fn take_route(&self, exchange: &Exchange, post: &Post) -> bool {
        let route = match &post.route {
            None => return true,
            Some(None) => None,
            // A name that the engine made up may be another route's on this peer.
            Some(Some(path)) if path.contains('@') => return true,
            Some(Some(path)) => {
                let class = format!("WaryPatrolPath{}", self.seat.dimension().suffix());
                let Some(node) = exchange.node_at(path).filter(|node| node.is_class(&class)) else { return false };
                Some(node.instance_id())
            }
        };
        if self.seat.wishes().route != route {
            self.seat.wish(|wishes| wishes.route = route);
        }
        true
    }

    fn take_absence(&mut self, absence: Absence) {
        if let Some([_, most]) = self.seat.health().filter(|_| absence == Absence::Killed) {
            let disabled = Item::Mind(Mind { state: State::Disabled, ..Mind::default() });
            self.seat.edit(|actor| actor.mirror(disabled, None, true));
            self.seat.set_health([0.0, most], !self.is_relevant);
        }
        self.end();
        self.review_relevance();
        let Some((replicator, body)) = self.replicator().zip(self.seat.body()) else { return };
        if absence == Absence::Missing && self.path.contains('@') {
            let problem = "its guard's path has a name that the engine made up, and the authority has no guard there. Name each node the same on every peer, or add it with add_child(node, true).";
            report::warning(replicator.instance_id(), problem);
        }
        WaryReplicator::withdraw(replicator, body, absence);
    }

    /// Moves the body to where it was at the authority's `time`, and emits its signals.
    pub fn show(&mut self, exchange: &mut Exchange, time: f64) {
        if exchange.is_due {
            self.resolve(exchange);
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

    /// Looks again for the nodes that this peer did not have.
    fn resolve(&mut self, exchange: &Exchange) {
        if let Some(target) = self.unresolved.as_ref().and_then(|mind| exchange.object_at(mind.target.as_ref()?))
            && let Some(mind) = self.unresolved.take()
        {
            self.seat.edit(|actor| actor.mirror(Item::Mind(mind), Some(target), true));
        }
        if self.unresolved_post.as_ref().is_some_and(|post| self.take_route(exchange, post)) {
            self.unresolved_post = None;
        }
    }
}
