use std::cell::Cell;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::event::Part;

use crate::check;
use crate::runtime::Member;

/// Shows the agent on its body to the other peers of a multiplayer game.
///
/// Only the agent's multiplayer authority thinks. On the other peers this moves the body smoothly, and the agent, its
/// components and its health answer and emit as the authority's do, but take no orders. It needs the same path on every peer.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WaryReplicator {
    /// If above 0, a peer is told of the agent only while its own player is this near.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    pub(crate) visibility_range: f32,
    /// If set on the authority, a function that takes a peer's id, and returns whether that peer is told of the agent.
    #[var]
    #[init(val = Callable::invalid())]
    pub(crate) visibility_filter: Callable,
    pub(crate) is_told: bool,
    /// What the game was last given to believe.
    known_relevance: Cell<Option<bool>>,
    #[init(val = Member::new(Part::Replicator, base.to_init_gd().instance_id()))]
    member: Member,
    base: Base<Node>,
}

super::seated!(WaryReplicator);

impl WaryReplicator {
    fn is_up_to_date(&self) -> bool {
        self.is_told || !self.base().is_inside_tree() || crate::runtime::is_authority(&self.base())
    }

    /// Emits `relevance_changed` if it has. It may run the game's code.
    pub(crate) fn review_relevance(mut this: Gd<Self>) {
        let is_relevant = this.bind().is_up_to_date();
        let known = this.bind().known_relevance.replace(Some(is_relevant));
        if known == Some(!is_relevant) {
            this.emit_signal("relevance_changed", &[is_relevant.to_variant()]);
        }
    }
}

#[godot_api]
impl INode for WaryReplicator {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        super::notify(self, what);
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
        let is_relevant = self.is_up_to_date();
        self.known_relevance.set(self.known_relevance.get().or(Some(is_relevant)));
        is_relevant
    }

    #[func]
    fn set_visibility_range(&mut self, range: f32) {
        self.visibility_range =
            check::amount(self.member.id(), "visibility_range", range).unwrap_or(self.visibility_range);
    }
}
