use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::agent::Component;

use super::{lifecycle, link_of};
use crate::assets::WaryVariant;
use crate::bridge::{ComponentLink, VariantSelectorNode, component_state};
use crate::support::{Coerced, report};
use crate::{engine, net, signals};

/// Draws one of its variants when it spawns, and makes the agent on its body behave so.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WaryVariantSelector {
    /// What it draws from, by their weights.
    #[export]
    #[var(set)]
    variants: Coerced<Array<Option<Gd<WaryVariant>>>>,
    /// The same seed always draws the same. At 0 the seed comes from the node's path, so that guards differ.
    #[export]
    seed: i64,
    drawn: Option<Gd<WaryVariant>>,
    has_drawn: bool,
    #[init(val = ComponentLink::new(Component::VariantSelector, base.to_init_gd().instance_id()))]
    link: ComponentLink,
    base: Base<Node>,
}
super::impl_linked!(WaryVariantSelector: ComponentNode);

#[godot_api]
impl INode for WaryVariantSelector {
    fn on_notification(&mut self, what: NodeNotification) {
        lifecycle::notify_linked(self, what);
        if what == NodeNotification::ENTER_TREE
            && !self.has_drawn
            && !engine::is_editor()
            && net::is_authority(&self.base())
        {
            self.select_random();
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
    fn draw(this: Gd<Self>) -> Option<Gd<WaryVariant>> {
        let link = link_of(&this);
        let drawn = component_state::change_variant(this.into_dyn().upcast(), |selector| {
            if !link.handle().is_proxy() {
                selector.select_random();
            }
        });
        signals::command(&link, |_| ());
        drawn
    }

    #[func]
    fn set_variants(&mut self, variants: Coerced<Array<Option<Gd<WaryVariant>>>>) {
        self.variants = variants;
    }
}

#[godot_dyn]
impl VariantSelectorNode for WaryVariantSelector {
    fn candidates(&self) -> &Array<Option<Gd<WaryVariant>>> {
        &self.variants.0
    }

    fn selected(&self) -> Option<Gd<WaryVariant>> {
        self.drawn.clone()
    }

    fn has_selected(&self) -> bool {
        self.has_drawn
    }

    fn select(&mut self, index: Option<usize>) {
        self.drawn = index.and_then(|index| self.variants.0.get(index).flatten());
        self.has_drawn = true;
        let drawn = engine::id_of(self.drawn.clone());
        self.link.update_info(|info| info.document = drawn);
    }

    fn select_random(&mut self) {
        let weight = |variant: Option<Gd<WaryVariant>>| variant.map_or(0.0, |variant| variant.bind().weight);
        let (weights, id): (Vec<f32>, _) = (self.variants.0.iter_shared().map(weight).collect(), self.link.id());
        let seed = if self.seed == 0 { engine::seed_of(&self.base()) } else { self.seed as u64 };
        let index = wary_core::config::variant::draw(&weights, seed);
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
        self.select(index);
    }
}
