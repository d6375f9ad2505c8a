use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::agent::Component;

use super::{config_warnings, lifecycle};
use crate::bridge::ComponentLink;
use crate::net::{Relevance, ReplicatorNode, VisibilityRules};
use crate::support::check;

/// Shows the agent on its body to the other peers of a multiplayer game.
///
/// Only the agent's multiplayer authority thinks. On the other peers this moves the body smoothly, and the agent, its
/// components and its health answer and emit as the authority's do, but take no orders. The body needs the same path on every peer.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WaryReplicator {
    /// If above 0, a peer is told of the agent only while its own player is this near.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    visibility_range: f32,
    /// Whether peers are told who the agent's target is, where it is and what is heard of it, even if it is not their own
    /// player. Turn it on for a co-operative game.
    #[export]
    share_targets: bool,
    /// If set on the authority, a function that takes a peer's id, and returns whether that peer is told of the agent.
    #[var]
    #[init(val = Callable::invalid())]
    visibility_filter: Callable,
    relevance: Relevance,
    #[init(val = ComponentLink::new(Component::Replicator, base.to_init_gd().instance_id()))]
    link: ComponentLink,
    base: Base<Node>,
}

super::impl_linked!(WaryReplicator: ComponentNode);

#[godot_dyn]
impl ReplicatorNode for WaryReplicator {
    fn visibility_rules(&self) -> VisibilityRules {
        let filter =
            Some((self.base().instance_id(), self.visibility_filter.clone())).filter(|(_, filter)| !filter.is_null());
        VisibilityRules { range: self.visibility_range, filter, shares_targets: self.share_targets }
    }

    fn clear_visibility_filter(&mut self) {
        self.visibility_filter = Callable::invalid();
    }

    fn relevance(&self) -> &Relevance {
        &self.relevance
    }

    fn relevance_mut(&mut self) -> &mut Relevance {
        &mut self.relevance
    }
}

#[godot_api]
impl INode for WaryReplicator {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        config_warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        lifecycle::notify_linked(self, what);
        if what == NodeNotification::PATH_RENAMED {
            self.link.handle().mark_dirty();
        }
    }
}

#[godot_api]
impl WaryReplicator {
    /// `is_relevant()` has changed: this peer has all of the agent's state, or is no longer told of it. Hide the body meanwhile.
    #[signal]
    fn relevance_changed(is_relevant: bool);

    /// Whether the agent is up to date on this peer. It always is on its authority.
    #[func]
    fn is_relevant(&self) -> bool {
        self.relevance.report(&self.link)
    }

    #[func]
    fn set_visibility_range(&mut self, range: f32) {
        self.visibility_range =
            check::amount(self.link.id(), "visibility_range", range).unwrap_or(self.visibility_range);
    }
}
