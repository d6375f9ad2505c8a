use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::event::Part;

use super::member;
use crate::loose::Loose;
use crate::resources::WaryVariant;
use crate::runtime::{Member, seed_of};
use crate::{engine, report};

/// Draws one of its variants when it spawns, and makes the agent on its body behave so.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WaryVariantSelector {
    /// What it draws from, by their weights.
    #[export]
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
        if what == NodeNotification::ENTER_TREE && !self.has_drawn && !engine::is_editor() {
            self.choose();
        }
    }
}

#[godot_api]
impl WaryVariantSelector {
    /// The variant that was drawn, or null. It is there by the body's `_ready()`: tint the model by it.
    #[func]
    fn get_variant(&self) -> Option<Gd<WaryVariant>> {
        self.drawn.clone()
    }

    /// Draws again, from `variants` and `seed` as they now are, and returns the variant.
    #[func(gd_self)]
    fn draw(mut this: Gd<Self>) -> Option<Gd<WaryVariant>> {
        this.bind_mut().choose();
        let drawn = this.bind().get_variant();
        member(&this).command(|_| ());
        drawn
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
        (self.drawn, self.has_drawn) = (index.and_then(|index| self.variants.0.at(index)), true);
        let drawn = engine::id_of(self.drawn.clone());
        self.member.amend(|occupant| occupant.document = drawn);
    }
}
