use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::event::Part;

use super::member;
use crate::loose::Loose;
use crate::resources::{WaryVariant, find_variant, variant_identity};
use crate::runtime::{Member, is_authority, seed_of};
use crate::{engine, report};

/// Draws one of its variants when it spawns, and makes the agent on its body behave so.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WaryVariantSelector {
    /// What it draws from, by their weights.
    #[export]
    #[var(set)]
    variants: Loose<Array<Option<Gd<WaryVariant>>>>,
    /// The same seed always draws the same. At 0 the seed comes from the node's path, so that guards differ.
    #[export]
    seed: i64,
    drawn: Option<Gd<WaryVariant>>,
    has_drawn: bool,
    #[init(val = Member::new(Part::VariantSelector, base.to_init_gd().instance_id()))]
    member: Member,
    base: Base<Node>,
}
super::seated!(WaryVariantSelector);

#[godot_api]
impl INode for WaryVariantSelector {
    fn on_notification(&mut self, what: NodeNotification) {
        super::notify(self, what);
        if what == NodeNotification::ENTER_TREE && !self.has_drawn && !engine::is_editor() && is_authority(&self.base())
        {
            self.choose();
        }
    }
}

#[godot_api]
impl WaryVariantSelector {
    /// It has another variant than it spawned with: from `draw()`, from a save, or on a peer from the multiplayer authority.
    #[signal]
    fn variant_changed(variant: Option<Gd<WaryVariant>>);

    /// The variant that was drawn, or null. It is there by the body's `_ready()`, on the multiplayer authority.
    #[func]
    fn get_variant(&self) -> Option<Gd<WaryVariant>> {
        self.drawn.clone()
    }

    /// Draws again, from `variants` and `seed` as they now are, and returns the variant.
    #[func(gd_self)]
    fn draw(mut this: Gd<Self>) -> Option<Gd<WaryVariant>> {
        let (member, old) = (member(&this), this.bind().get_variant());
        if !member.seat().is_puppet() {
            this.bind_mut().choose();
        }
        let drawn = this.bind().get_variant();
        Self::announce(this, old);
        member.command(|_| ());
        drawn
    }

    #[func]
    fn set_variants(&mut self, variants: Loose<Array<Option<Gd<WaryVariant>>>>) {
        self.variants = variants;
    }

    pub(super) fn index(&self) -> Option<u32> {
        self.variants
            .0
            .iter_shared()
            .position(|variant| variant.is_some() && variant == self.drawn)
            .map(|index| index as u32)
    }

    pub(super) fn find(&self, identity: &[String], old_index: Option<u32>) -> Option<u32> {
        find_variant(&self.variants.0, identity, old_index).map(|index| index as u32)
    }

    pub(super) fn identity(&self) -> Vec<String> {
        self.drawn.as_ref().map(variant_identity).unwrap_or_default()
    }

    /// Takes the variant that a save or an authority gives.
    pub(super) fn assume(mut this: Gd<Self>, index: Option<u32>) {
        let old = this.bind().get_variant();
        this.bind_mut().take(index.map(|index| index as usize));
        Self::announce(this, old);
    }

    /// For a peer that takes over a guard of which it was never told.
    pub(super) fn draw_if_undrawn(this: Gd<Self>) {
        if !this.bind().has_drawn && this.is_inside_tree() {
            Self::draw(this);
        }
    }

    fn announce(mut this: Gd<Self>, old: Option<Gd<WaryVariant>>) {
        let new = this.bind().get_variant();
        if new != old {
            this.emit_signal("variant_changed", &[new.to_variant()]);
        }
    }

    fn choose(&mut self) {
        let weight = |variant: Option<Gd<WaryVariant>>| variant.map_or(0.0, |variant| variant.bind().weight);
        let (weights, id): (Vec<f32>, _) = (self.variants.0.iter_shared().map(weight).collect(), self.member.id());
        let seed = if self.seed == 0 { seed_of(&self.base()) } else { self.seed as u64 };
        let index = wary_core::variant::draw(&weights, seed);
        match weights.iter().position(|weight| !(0.0..f32::INFINITY).contains(weight)) {
            Some(bad) => {
                let problem = format!(
                    "the weight of variants[{bad}] is {}, so it is never drawn. Give a finite number, 0 or more.",
                    weights[bad]
                );
                report::error(id, &problem);
            }
            None if index.is_none() => {
                report::error(
                    id,
                    "variants has none with a weight above 0, so the guard follows its profile alone. Add one.",
                );
            }
            None => {}
        }
        self.take(index);
    }

    fn take(&mut self, index: Option<usize>) {
        (self.drawn, self.has_drawn) = (index.and_then(|index| self.variants.0.get(index).flatten()), true);
        let drawn = engine::id_of(self.drawn.clone());
        self.member.amend(|occupant| occupant.document = drawn);
    }
}
