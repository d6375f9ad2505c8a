//! What a seat's nodes hold outside its actor, as saves and peers carry it.

use godot::prelude::*;
use wary_core::event::Part;

use super::variant_selector::WaryVariantSelector;
use super::{WaryHealth, as_twin};
use crate::engine;
use crate::runtime::Seat;

impl Seat {
    fn part<T: GodotClass>(&self, part: Part) -> Option<Gd<T>> {
        engine::find(self.roster(|roster| roster.node(part))?)
    }

    /// Its health, and the most that that can be.
    pub fn health(&self) -> Option<[f64; 2]> {
        Some(self.part::<WaryHealth>(Part::Health)?.bind().amounts())
    }

    /// The health node emits what the change amounts to, unless it is to be `quiet`.
    pub fn set_health(&self, amounts: [f64; 2], quiet: bool) {
        self.part(Part::Health).into_iter().for_each(|health| WaryHealth::assume(health, amounts, quiet));
        if let Some(body) = self.body().and_then(engine::find::<Node>) {
            as_twin!(body, WaryEnemy, mut enemy => enemy.bind_mut().review_death());
        }
    }

    /// Has a ready enemy's properties show the route and graph that its agent has been given.
    pub fn show_wishes_on_body(&self) {
        if let Some(body) = self.body().and_then(engine::find::<Node>) {
            as_twin!(body, WaryEnemy, mut enemy => enemy.bind_mut().show_ways(self.wishes().route, self.wishes().graph));
        }
    }

    /// The index of the variant that it has drawn.
    pub fn variant_index(&self) -> Option<u32> {
        self.part::<WaryVariantSelector>(Part::VariantSelector)?.bind().index()
    }

    /// The names of the variant that it has drawn, the most reliable first. Empty if it has none.
    pub fn variant_identity(&self) -> Vec<String> {
        let selector = self.part::<WaryVariantSelector>(Part::VariantSelector);
        selector.map(|selector| selector.bind().identity()).unwrap_or_default()
    }

    /// The index, in its own list, of the variant that has one of these names.
    pub fn find_variant(&self, identity: &[String], old_index: Option<u32>) -> Option<u32> {
        self.part::<WaryVariantSelector>(Part::VariantSelector)?.bind().find(identity, old_index)
    }

    pub fn set_variant_index(&self, index: Option<u32>) {
        self.part(Part::VariantSelector).into_iter().for_each(|selector| WaryVariantSelector::assume(selector, index));
    }
}
