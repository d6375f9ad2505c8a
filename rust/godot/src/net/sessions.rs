//! Keeps a session for each `MultiplayerAPI`, and assigns each agent and object its multiplayer role.

use std::sync::Arc;

use godot::classes::{Engine, MultiplayerApi};
use godot::prelude::*;
use wary_core::agent::Component;

use super::object_roles::ObjectRoles;
use super::replicated::ReplicatedAgent;
use super::replicator::Replicator;
use super::session::{NetTiming, Session};
use super::{SERVER, hub, net_tick, objects, replicated};
use crate::bridge::{AgentHandle, AgentLayout, NetRole, World};
use crate::support::{report, settings};
use crate::{bridge, engine, signals};

/// A change of authority sends no notification, so it is polled after this many ticks.
const POLL_EVERY: u64 = 12;

/// The multiplayer state of one scene tree.
pub struct NetSessions {
    sessions: Vec<Session>,
    /// Replicators whose role may have changed. They react later in the tick, when the game may free their bodies.
    changed_replicators: Vec<InstanceId>,
    objects: ObjectRoles,
    now: f64,
    ticks: u64,
    send_rate: u32,
}

impl NetSessions {
    pub fn new() -> Self {
        Self {
            sessions: Vec::new(),
            changed_replicators: Vec::new(),
            objects: ObjectRoles::default(),
            now: 0.0,
            ticks: 0,
            send_rate: settings::send_rate(),
        }
    }

    fn session(&mut self, api: &Gd<MultiplayerApi>, main: &Gd<Node>) -> &mut Session {
        let index = self.sessions.iter().position(|session| session.api() == api.instance_id()).unwrap_or_else(|| {
            self.sessions.push(Session::new(api, main));
            self.sessions.len() - 1
        });
        &mut self.sessions[index]
    }

    fn is_online(&self) -> bool {
        self.sessions.iter().any(|session| session.identity().is_some())
    }

    /// Marks every agent dirty if this peer has connected or disconnected, and polls for changes of authority.
    pub fn poll(&mut self, main: &Gd<Node>, worlds: &[World]) {
        if let Some(api) = main.get_tree().get_multiplayer() {
            self.session(&api, main);
        }
        let mut has_changed = false;
        self.sessions.retain_mut(|session| {
            has_changed |= session.update_identity() | session.has_lost_agents();
            engine::find::<MultiplayerApi>(session.api()).is_some()
        });
        self.ticks += 1;
        if has_changed || (self.ticks.is_multiple_of(POLL_EVERY) && self.is_online()) {
            for handle in worlds.iter().flat_map(World::agents) {
                if has_new_authority(handle) || has_changed {
                    handle.mark_dirty();
                }
            }
        }
        let is_poll_due = self.ticks.is_multiple_of(POLL_EVERY);
        let objects = if has_changed || (is_poll_due && self.objects.has_new_api()) {
            self.objects.all()
        } else if is_poll_due && self.is_online() {
            self.objects.with_new_authority()
        } else {
            return;
        };
        for object in objects {
            self.sync_object(object, main);
        }
    }

    /// Follows a world object that has changed, if it is a passage, a smart object or a zone.
    pub fn sync_world_object(&mut self, id: InstanceId, main: &Gd<Node>) {
        let is_affected = if self.objects.contains(id) {
            self.is_online() || engine::find::<Node>(id).is_none_or(|node| !node.is_inside_tree())
        } else {
            bridge::passage_node(id).is_some()
                || bridge::smart_object_node(id).is_some()
                || bridge::zone_node(id).is_some()
        };
        if is_affected {
            self.sync_object(id, main);
        }
    }

    /// Works out an object's multiplayer role, and starts or stops its replication.
    fn sync_object(&mut self, id: InstanceId, main: &Gd<Node>) {
        let node = engine::find::<Node>(id).filter(|node| node.is_inside_tree());
        let api = node.as_ref().and_then(|node| node.get_multiplayer());
        let api_id = engine::id_of(api.clone());
        self.objects.set(id, node.as_ref().map(|node| (api_id, node.get_multiplayer_authority())));
        let mut place = None;
        if let Some((node, api)) = node.zip(api) {
            let (session, authority) = (self.session(&api, main), node.get_multiplayer_authority());
            if session.identity().is_some() {
                session.locate(&node, main);
                place = session.root(main).and_then(|root| objects::path_of(&root, &node)).zip(Some(authority));
            }
            objects::set_proxy(id, session.identity().is_some_and(|(_, own)| own != Some(authority)));
        }
        for session in &mut self.sessions {
            session.set_object(id, place.take_if(|_| api_id == Some(session.api())));
        }
    }

    /// Works out an agent's multiplayer role, and starts or stops its replication.
    pub fn sync_agent(&mut self, handle: &Arc<AgentHandle>, layout: Option<&AgentLayout>, main: &Gd<Node>) {
        let (replicator, component_set) =
            handle.components(|components| (components.node(Component::Replicator), components.component_set()));
        // Asking a node for its API makes it keep its path, which a game with no peer should not pay for.
        let lead = layout.map(AgentLayout::lead).filter(|_| replicator.is_some() || self.is_online());
        if let Some(item) = lead {
            bridge::sync_enemy_authority(item);
        }
        let api = lead.and_then(|lead| lead.get_multiplayer());
        let authority = lead.map_or(SERVER, |lead| lead.get_multiplayer_authority());
        let mut session = api.as_ref().map(|api| self.session(api, main));
        if let Some((session, lead)) = session.as_mut().zip(lead) {
            session.locate(lead, main);
        }
        let role = match session.as_ref().and_then(|session| session.identity()) {
            Some(_) if !component_set.runs(Component::Perception) => NetRole::Local,
            Some((_, own)) if own != Some(authority) => NetRole::Proxy(authority),
            Some(_) if replicator.is_some() => NetRole::Authority,
            _ => NetRole::Local,
        };
        handle.set_net_role(role, authority);
        if let Some(replicator) = replicator.filter(|_| layout.is_some() && !component_set.has(Component::Agent)) {
            report::warning(replicator, NO_AGENT);
        }
        let replicator = replicator.filter(|_| component_set.has(Component::Agent));
        let mut replica = session.zip(replicator).and_then(|(session, replicator)| {
            let node = replicated::named_node(&engine::find(replicator)?)?;
            Some(ReplicatedAgent::new(handle, replicator, &node, net_tick::path_to(&session.root(main)?, &node)?))
        });
        let api = engine::id_of(api);
        for session in &mut self.sessions {
            let replica = replica.take_if(|_| api == Some(session.api()));

            session.set_agent(handle, replica, role);
        }
        self.changed_replicators.extend(replicator.filter(|_| api.is_some()));
    }

    /// Applies the received packets, and sends this tick's updates. It runs the game's code.
    pub fn replicate(&mut self, main: &Gd<Node>, worlds: &mut [World]) {
        for replicator in self.changed_replicators.drain(..).filter_map(Replicator::find) {
            replicator.on_role_changed();
        }
        let mut messages = hub::take_messages();
        let recorded = signals::take_recorded_events();
        if !self.is_online() {
            return;
        }
        let rate = Engine::singleton().get_physics_ticks_per_second().max(1) as u32;
        let delta = 1.0 / f64::from(rate);
        let ticks_per_send = ((rate + self.send_rate / 2) / self.send_rate).max(1);
        self.now += delta;
        let timing = NetTiming {
            now: self.now,
            delta,
            interval: delta * f64::from(ticks_per_send),
            is_send_due: self.ticks.is_multiple_of(ticks_per_send.into()),
            is_poll_due: self.ticks.is_multiple_of(POLL_EVERY),
        };
        for session in &mut self.sessions {
            let own = messages.extract_if(.., |(api, _)| *api == session.api()).map(|(_, message)| message).collect();
            session.replicate(main, worlds, timing, own, &recorded);
        }
    }
}

fn has_new_authority(handle: &AgentHandle) -> bool {
    let (lead, known) =
        handle.components(|components| (components.lead().map(|lead| lead.node), components.authority()));
    lead.and_then(engine::find::<Node>).is_some_and(|lead| {
        bridge::sync_enemy_authority(&lead);
        lead.get_multiplayer_authority() != known
    })
}

/// The warning for a replicator whose body has no agent node.
pub const NO_AGENT: &str =
    "its body has no agent, so there is nothing to replicate. Put it beside a WaryAgent3D or a WaryAgent2D.";
