//! Reads and writes the state that component nodes hold outside the core's agent: health and the selected variant.
//!
//! The setters emit the nodes' signals, and so may run the game's code.

use godot::prelude::*;
use wary_core::agent::Component;

use super::agent_handle::AgentHandle;
use super::node_traits;
use super::node_traits::{EnemyNode, HealthNode, VariantSelectorNode};
use crate::assets::WaryVariant;
use crate::{assets, engine};

/// A variant selector node, as a trait object.
pub type SelectorRef = DynGd<Node, dyn VariantSelectorNode>;

fn component<D: ?Sized + 'static>(handle: &AgentHandle, component: Component) -> Option<DynGd<Node, D>> {
    node_traits::with_trait(&engine::find(handle.node(component)?)?)
}

/// The agent's body, if that is a ready-made enemy.
pub fn enemy(handle: &AgentHandle) -> Option<DynGd<Node, dyn EnemyNode>> {
    node_traits::with_trait(&engine::find(handle.body()?)?)
}

/// The agent's current and maximum health, if it has a health node.
pub fn health(handle: &AgentHandle) -> Option<[f64; 2]> {
    Some(component::<dyn HealthNode>(handle, Component::Health)?.dyn_bind().amounts())
}

/// Applies health from a save or from the authority. Unless `is_quiet`, the health node emits the difference.
pub fn set_health(handle: &AgentHandle, amounts: [f64; 2], is_quiet: bool) {
    if let Some(node) = component(handle, Component::Health) {
        overwrite_health(node, amounts, is_quiet);
    }
    if let Some(mut enemy) = enemy(handle) {
        enemy.dyn_bind_mut().sync_death();
    }
}

fn overwrite_health(mut node: DynGd<Node, dyn HealthNode>, amounts: [f64; 2], is_quiet: bool) {
    let id = node.instance_id();
    let [health, max_health] = amounts;
    let [old_health, old_max] = node.dyn_bind().amounts();
    let has_died = node.dyn_bind_mut().set_amounts(amounts);
    match health - old_health {
        _ if is_quiet || (max_health - old_max).abs() > 1e-4 * max_health => {}
        gain if gain > 0.0 => engine::emit_signal(id, "healed", &[gain.to_variant()]),
        gain if gain < 0.0 => engine::emit_signal(id, "damaged", &[(-gain).to_variant(), Variant::nil()]),
        _ => {}
    }
    // A peer that joins late must still show the death.
    let is_proxy =
        || engine::find(id).as_ref().and_then(node_traits::component_link).is_some_and(|link| link.handle().is_proxy());
    if has_died && (!is_quiet || is_proxy()) {
        engine::emit_signal(id, "died", &[]);
    }
}

/// Heals a health node by a fraction of its maximum. Returns false for any other node.
pub fn heal(node: &Gd<Node>, fraction: f32) -> bool {
    let Some(mut health) = node_traits::with_trait::<dyn HealthNode>(node) else { return false };
    let gained = health.dyn_bind_mut().heal_fraction(fraction);
    if gained > 0.0 {
        engine::emit_signal(node.instance_id(), "healed", &[gained.to_variant()]);
    }
    true
}

/// If the agent's body is a ready-made enemy, copies the agent's patrol path and waypoint graph to its properties.
pub(super) fn copy_navigation_to_enemy(handle: &AgentHandle) {
    if let Some(mut enemy) = enemy(handle) {
        let properties = handle.properties();
        enemy.dyn_bind_mut().set_navigation_nodes(properties.route, properties.graph);
    }
}

/// The agent's variant selector, if it has one.
pub fn variant_selector(handle: &AgentHandle) -> Option<SelectorRef> {
    component(handle, Component::VariantSelector)
}

/// The index of the agent's variant in its selector's list.
pub fn variant_index(handle: &AgentHandle) -> Option<u32> {
    let selector = variant_selector(handle)?;
    let selector = selector.dyn_bind();
    let selected = Some(selector.selected()?);
    selector.candidates().iter_shared().position(|variant| variant == selected).map(|index| index as u32)
}

/// The names that identify the agent's variant, the most reliable first. Empty if it has no variant.
pub fn variant_identity(handle: &AgentHandle) -> Vec<String> {
    let selected = variant_selector(handle).and_then(|selector| selector.dyn_bind().selected());
    selected.as_ref().map(assets::variant_identity).unwrap_or_default()
}

/// The index, in the agent's own selector, of the variant that has one of these names.
pub fn find_variant(handle: &AgentHandle, identity: &[String], old_index: Option<u32>) -> Option<u32> {
    assets::find_variant(variant_selector(handle)?.dyn_bind().candidates(), identity, old_index)
        .map(|index| index as u32)
}

/// Applies a variant from a save or from the authority.
pub fn set_variant_index(handle: &AgentHandle, index: Option<u32>) {
    if let Some(selector) = variant_selector(handle) {
        change_variant(selector, |selector| selector.select(index.map(|index| index as usize)));
    }
}

/// Changes a selector's variant, emits `variant_changed` if the result differs, and returns the new variant.
pub fn change_variant(
    mut selector: SelectorRef,
    change: impl FnOnce(&mut dyn VariantSelectorNode),
) -> Option<Gd<WaryVariant>> {
    let old = selector.dyn_bind().selected();
    change(&mut *selector.dyn_bind_mut());
    let new = selector.dyn_bind().selected();
    if new != old {
        selector.emit_signal("variant_changed", &[new.to_variant()]);
    }
    new
}
