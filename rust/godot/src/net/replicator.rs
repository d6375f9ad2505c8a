//! Drives a replicator node: whether its agent is up to date on this peer, and whether its body is in play.

use std::cell::Cell;

use godot::prelude::*;
use wary_core::agent::Component;
use wary_core::net::Absence;

use super::hidden_body::HiddenBody;
use super::{peer, variants};
use crate::bridge::{ComponentLink, Linked};
use crate::{bridge, engine};

/// `WaryReplicator`.
pub trait ReplicatorNode: Linked {
    /// The node's visibility properties.
    fn visibility_rules(&self) -> VisibilityRules;
    /// Clears a `visibility_filter` that has failed.
    fn clear_visibility_filter(&mut self);
    /// The state that this module keeps in the node.
    fn relevance(&self) -> &Relevance;
    /// Like [`Self::relevance`].
    fn relevance_mut(&mut self) -> &mut Relevance;
}

/// Which peers are sent an agent's updates, and how much those reveal.
pub struct VisibilityRules {
    /// The `visibility_range`, or 0 for no limit.
    pub range: f32,
    /// The replicator and its `visibility_filter`, if it has one.
    pub filter: Option<(InstanceId, Callable)>,
    /// The `share_targets` property.
    pub shares_targets: bool,
}

/// Whether an agent is up to date on this peer.
#[derive(Default)]
pub struct Relevance {
    is_receiving: bool,
    /// The value that the game last saw, from `is_relevant()` or `relevance_changed`.
    last_reported: Cell<Option<bool>>,
    /// Set while the authority has no such agent.
    hidden_body: Option<HiddenBody>,
}

impl Relevance {
    /// The answer to `is_relevant()`. The first answer is remembered, so that a later change is signalled.
    pub fn report(&self, link: &ComponentLink) -> bool {
        let is_relevant = self.is_up_to_date(link);
        self.last_reported.set(self.last_reported.get().or(Some(is_relevant)));
        is_relevant
    }

    fn is_up_to_date(&self, link: &ComponentLink) -> bool {
        self.hidden_body.is_none() && (self.is_receiving || is_simulated_here(link))
    }
}

/// The agent node's authority decides, rather than the replicator's.
fn is_simulated_here(replicator: &ComponentLink) -> bool {
    let in_tree = |id| engine::find::<Node>(id).filter(|node| node.is_inside_tree());
    let node = replicator.handle().node(Component::Agent).and_then(in_tree).or_else(|| in_tree(replicator.id()));
    node.is_none_or(|node| peer::is_authority(&node))
}

/// A replicator node. The methods that consume it may run the game's code, which may free the node.
#[derive(Clone)]
pub(super) struct Replicator(DynGd<Node, dyn ReplicatorNode>);

impl Replicator {
    pub fn find(id: InstanceId) -> Option<Self> {
        bridge::with_trait(&engine::find(id)?).map(Self)
    }

    pub fn node(&self) -> &Gd<Node> {
        &self.0
    }

    pub fn visibility_rules(&self) -> VisibilityRules {
        self.0.dyn_bind().visibility_rules()
    }

    pub fn clear_visibility_filter(&mut self) {
        self.0.dyn_bind_mut().clear_visibility_filter();
    }

    /// Records whether the authority is sending updates. [`Self::emit_relevance_change`] tells the game.
    pub fn set_receiving(&mut self, is_receiving: bool) {
        self.0.dyn_bind_mut().relevance_mut().is_receiving = is_receiving;
    }

    /// Takes the body out of play, because the authority has no such agent.
    pub fn hide_body(mut self, body: InstanceId, absence: Absence) {
        let old = self.0.dyn_bind_mut().relevance_mut().hidden_body.take();
        let mut hidden = old.unwrap_or_else(|| HiddenBody::new(body, absence));
        hidden.set_absence(absence);
        if hidden.is_expired_corpse() {
            hidden.free_body();
        }
        if self.0.is_instance_valid() {
            self.0.dyn_bind_mut().relevance_mut().hidden_body = Some(hidden);
        }
    }

    /// Brings a hidden body back into play.
    pub fn restore_body(mut self) {
        let hidden = self.0.dyn_bind_mut().relevance_mut().hidden_body.take();
        if let Some(hidden) = hidden {
            hidden.restore();
        }
    }

    /// Reacts to a possible change of the agent's multiplayer role.
    pub fn on_role_changed(self) {
        let handle = self.0.dyn_bind().link().handle();
        if !handle.is_proxy() {
            // With no authority left to bring it back, an agent that was freed there is gone for good.
            if let Some(hidden) =
                self.0.dyn_bind().relevance().hidden_body.as_ref().filter(|hidden| hidden.absence() != Absence::Missing)
            {
                return hidden.free_body();
            }
            self.clone().restore_body();
            variants::draw_if_unselected(&handle);
        }
        if self.0.is_instance_valid() {
            self.emit_relevance_change();
        }
    }

    /// Emits `relevance_changed`, if the game last saw the other value.
    pub fn emit_relevance_change(mut self) {
        let (is_relevant, last_reported) = {
            let node = self.0.dyn_bind();
            let is_relevant = node.relevance().is_up_to_date(node.link());
            (is_relevant, node.relevance().last_reported.replace(Some(is_relevant)))
        };
        if last_reported == Some(!is_relevant) {
            self.0.emit_signal("relevance_changed", &[is_relevant.to_variant()]);
        }
    }
}
