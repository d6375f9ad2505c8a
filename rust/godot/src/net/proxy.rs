//! Applies an authority's updates to the local proxy of one agent.

use std::sync::Arc;

use godot::classes::{CharacterBody2D, CharacterBody3D};
use godot::prelude::*;
use wary_core::agent::Component;
use wary_core::base::Pose;
use wary_core::behavior::chart::State;
use wary_core::net::{
    Absence, DeltaDecoder, Item, PoseBuffer, PostUpdate, RouteProgress, StateUpdate, Subject, show_item, show_post,
};

use super::net_tick::NetTick;
use super::players::Players;
use super::replicator::Replicator;
use crate::bridge::{AgentHandle, component_state};
use crate::support::report;
use crate::{engine, signals};

pub(super) struct Proxy {
    pub handle: Arc<AgentHandle>,
    pub path: String,
    pub authority: i32,
    pub is_relevant: bool,
    /// The newest item of each unreliable kind.
    decoders: [DeltaDecoder; 3],
    poses: PoseBuffer,
    /// Whether the body moved in the last tick, and so has a velocity to lose.
    is_moving: bool,
    /// Its state, while that names a target which this peer does not have yet.
    unresolved: Option<StateUpdate>,
    /// Its post, while that names a route which this peer does not have yet.
    unresolved_post: Option<PostUpdate>,
    progress: Option<RouteProgress>,
}

impl Proxy {
    pub fn new(handle: Arc<AgentHandle>, path: String, authority: i32) -> Self {
        Self {
            handle,
            path,
            authority,
            is_relevant: false,
            decoders: Default::default(),
            poses: PoseBuffer::default(),
            is_moving: false,
            unresolved: None,
            unresolved_post: None,
            progress: None,
        }
    }

    pub fn replicator(&self) -> Option<Replicator> {
        Replicator::find(self.handle.node(Component::Replicator)?)
    }

    /// Does not emit `relevance_changed`; [`Self::emit_relevance_change`] does.
    fn set_relevant(&mut self, is_relevant: bool) {
        if !is_relevant {
            self.poses = PoseBuffer::default();
        }
        self.is_relevant = is_relevant;
        if let Some(mut replicator) = self.replicator() {
            replicator.set_receiving(is_relevant);
        }
    }

    /// It may run the game's code.
    pub fn emit_relevance_change(&self) {
        if let Some(replicator) = self.replicator() {
            replicator.emit_relevance_change();
        }
    }

    /// Call it when updates stop. The next may come from an authority with another clock.
    pub fn end(&mut self) {
        // Nothing will move the body again, so it must not be left walking on the spot.
        if let Some(body) = self.handle.body().filter(|_| self.is_moving) {
            self.handle.edit(|agent| agent.show_motion(agent.pose(), glam::Vec3::ZERO, 0.0));
            if let Some(mut body) = engine::find::<CharacterBody3D>(body) {
                body.set_velocity(Vector3::ZERO);
            }
            if let Some(mut body) = engine::find::<CharacterBody2D>(body) {
                body.set_velocity(Vector2::ZERO);
            }
        }
        // A route that arrived with the progress was applied a tick later, which reset the progress.
        if let Some(progress) = self.progress.take() {
            self.handle.edit(|agent| show_item(agent, Item::Progress(progress), None, false));
        }
        self.decoders = Default::default();
        self.set_relevant(false);
    }

    /// It may run the game's code.
    pub fn apply_item(&mut self, net: &NetTick, players: &Players, time: u64, item: Item) {
        let item = match item.unreliable_channel() {
            Some(kind) => self.decoders[kind].decode(time, item),
            None => Some(item),
        };
        let Some(item) = item else { return };
        let is_catching_up = !self.is_relevant;
        let subject = match &item {
            &Item::Pose(place, cursor) => return self.poses.push(time as f64 / 1e3, place, cursor, net.interval),
            &Item::Health(amounts) => {
                return component_state::set_health(&self.handle, amounts.map(f64::from), is_catching_up);
            }
            &Item::Absent(absence) => return self.apply_absence(absence),
            &Item::Relevant(is_relevant) => {
                self.set_relevant(is_relevant);
                return self.emit_relevance_change();
            }
            Item::Post(post) => return self.apply_post(net, post.clone()),
            &Item::Progress(progress) => {
                self.progress = Some(progress);
                None
            }
            Item::Meters(_) => players.of(net.own).map(|(body, _)| body),
            Item::State(state) => {
                let target = state.target.as_ref().and_then(|path| net.object_at(path));
                self.unresolved = (state.target.is_some() && target.is_none()).then(|| state.clone());
                target
            }
            Item::Event(_, Subject::Path(path)) => net.object_at(path),
            _ => None,
        };
        self.handle.edit(|agent| show_item(agent, item, subject, is_catching_up));
    }

    fn apply_post(&mut self, net: &NetTick, post: PostUpdate) {
        let Some(agent_node) = self.handle.node(Component::Agent).and_then(engine::find::<Node>) else {
            return;
        };
        let seed = engine::seed_of(&agent_node);
        self.handle.edit(|agent| show_post(agent, &post, seed));
        self.unresolved_post = (!self.apply_route(net, &post)).then_some(post);
    }

    /// Returns false if this peer has no such route yet.
    fn apply_route(&self, net: &NetTick, post: &PostUpdate) -> bool {
        let route = match &post.route {
            None => return true,
            Some(None) => None,
            // A name that the engine made up may be another route's on this peer.
            Some(Some(path)) if path.contains('@') => return true,
            Some(Some(path)) => {
                let class = format!("WaryPatrolPath{}", self.handle.dimension().suffix());
                let Some(node) = net.node_at(path).filter(|node| node.is_class(&class)) else { return false };
                Some(node.instance_id())
            }
        };
        if self.handle.properties().route != route {
            self.handle.edit_properties(|properties| properties.route = route);
        }
        true
    }

    fn apply_absence(&mut self, absence: Absence) {
        if let Some([_, max]) = component_state::health(&self.handle).filter(|_| absence == Absence::Killed) {
            let disabled = Item::State(StateUpdate { state: State::Disabled, ..StateUpdate::default() });
            self.handle.edit(|agent| show_item(agent, disabled, None, true));
            component_state::set_health(&self.handle, [0.0, max], !self.is_relevant);
        }
        self.end();
        self.emit_relevance_change();
        let Some((replicator, body)) = self.replicator().zip(self.handle.body()) else { return };
        if absence == Absence::Missing && self.path.contains('@') {
            let problem = "its guard's path has a name that the engine made up, and the authority has no guard there. Name each node the same on every peer, or add it with add_child(node, true).";
            report::warning(replicator.node().instance_id(), problem);
        }
        replicator.hide_body(body, absence);
    }

    /// Moves the body to where it was at the authority's `time`, and emits its signals.
    pub fn apply_state(&mut self, net: &mut NetTick, time: f64) {
        if net.is_due {
            self.resolve(net);
        }
        let wanted = self.poses.at(time).map(|(position, heading)| Pose { position, heading, settled: true });
        let body = net.worlds.iter_mut().find_map(|world| world.body_of(&self.handle));
        let velocity = body.and_then(|body| body.follow(wanted, self.is_moving, net.delta as f32)).unwrap_or_default();
        self.is_moving = velocity != glam::Vec3::ZERO;
        let delta = net.delta;
        self.handle.edit(|agent| agent.show_motion(wanted.unwrap_or(agent.pose()), velocity, delta));
        signals::dispatch_events(&self.handle);
    }

    /// Looks again for the nodes that this peer did not have.
    fn resolve(&mut self, net: &NetTick) {
        if let Some(target) = self.unresolved.as_ref().and_then(|state| net.object_at(state.target.as_ref()?))
            && let Some(state) = self.unresolved.take()
        {
            self.handle.edit(|agent| show_item(agent, Item::State(state), Some(target), true));
        }
        if self.unresolved_post.as_ref().is_some_and(|post| self.apply_route(net, post)) {
            self.unresolved_post = None;
        }
    }
}
