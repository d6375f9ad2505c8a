use std::cell::Cell;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::event::Part;
use wary_core::replication::Absence;

use super::variant_selector::WaryVariantSelector;
use super::withdrawal::Withdrawal;
use crate::runtime::Member;
use crate::{check, engine};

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
    pub(crate) visibility_range: f32,
    /// Whether peers are told who the agent's target is, where it is and what is heard of it, even if it is not their own
    /// player. Turn it on for a co-operative game.
    #[export]
    pub(crate) share_targets: bool,
    /// If set on the authority, a function that takes a peer's id, and returns whether that peer is told of the agent.
    #[var]
    #[init(val = Callable::invalid())]
    pub(crate) visibility_filter: Callable,
    pub(crate) is_told: bool,
    /// What the game was last given to believe.
    known_relevance: Cell<Option<bool>>,
    /// While the authority has no such guard.
    withdrawal: Option<Withdrawal>,
    #[init(val = Member::new(Part::Replicator, base.to_init_gd().instance_id()))]
    member: Member,
    base: Base<Node>,
}

super::seated!(WaryReplicator);

impl WaryReplicator {
    fn is_up_to_date(&self) -> bool {
        self.withdrawal.is_none() && (self.is_told || self.is_authority())
    }

    /// Whether this peer thinks for the agent. The agent's authority counts, and not this node's.
    fn is_authority(&self) -> bool {
        let agent = self.member.seat().roster(|roster| roster.node(Part::Agent)).and_then(engine::find::<Node>);
        let node = agent.filter(|agent| agent.is_inside_tree()).unwrap_or_else(|| self.base().clone());
        !node.is_inside_tree() || crate::runtime::is_authority(&node)
    }

    /// Takes the body out of play, because the authority has no such guard. It may run the game's code.
    pub(crate) fn withdraw(mut this: Gd<Self>, body: InstanceId, absence: Absence) {
        let old = this.bind_mut().withdrawal.take();
        let mut withdrawal = old.unwrap_or_else(|| Withdrawal::new(body, absence));
        withdrawal.absence = absence;
        if withdrawal.is_expired_corpse() {
            withdrawal.free_body();
        }
        if this.is_instance_valid() {
            this.bind_mut().withdrawal = Some(withdrawal);
        }
    }

    /// Brings the body back into play. It may run the game's code.
    pub(crate) fn reinstate(mut this: Gd<Self>) {
        let withdrawal = this.bind_mut().withdrawal.take();
        withdrawal.into_iter().for_each(Withdrawal::undo);
    }

    /// Follows a change of who thinks for the agent. It may run the game's code.
    pub(crate) fn review_standing(this: Gd<Self>) {
        let seat = this.bind().member.seat();
        if !seat.is_puppet() {
            // With no authority left to bring it back, a guard that was freed there is gone for good.
            if let Some(withdrawal) = this.bind().withdrawal.as_ref().filter(|it| it.absence != Absence::Missing) {
                return withdrawal.free_body();
            }
            Self::reinstate(this.clone());
            if let Some(selector) = seat.roster(|roster| roster.node(Part::VariantSelector)).and_then(engine::find) {
                WaryVariantSelector::draw_if_undrawn(selector);
            }
        }
        if this.is_instance_valid() {
            Self::review_relevance(this);
        }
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
        if what == NodeNotification::PATH_RENAMED {
            self.member.seat().touch();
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
