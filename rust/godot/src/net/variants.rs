//! Matches variants between peers, whose builds may list different ones.

use std::sync::Arc;

use wary_core::agent::Component;
use wary_core::net::VariantId;

use crate::bridge::{AgentHandle, component_state};
use crate::signals;
use crate::support::report;

const REMEDY: &str = "Give every build the same variants.";
/// An authority's name for a variant is cut to this many characters in a message.
const MAX_NAME_LENGTH: usize = 120;

/// The variant that an agent has drawn, for other peers.
pub fn identify(handle: &AgentHandle) -> Option<Arc<VariantId>> {
    let names = component_state::variant_identity(handle);
    (!names.is_empty())
        .then(|| Arc::new(VariantId { names, index: component_state::variant_index(handle).unwrap_or(0) }))
}

/// The index of an authority's variant in an agent's own list.
pub fn find(handle: &AgentHandle, variant: &VariantId) -> Option<u32> {
    component_state::find_variant(handle, &variant.names, Some(variant.index))
}

pub fn report_missing_here(handle: &AgentHandle, variant: &VariantId, authority: i32) {
    let name = name_of(variant);
    report_problem(
        handle,
        &format!("variants lacks \"{name}\", which peer {authority} has drawn, so the guard has none here."),
    );
}

pub fn report_missing_on_peer(handle: &AgentHandle, variant: &VariantId, peer: i32) {
    let name = name_of(variant);
    report_problem(handle, &format!("peer {peer}'s variants lacks \"{name}\", so the guard has none there."));
}

/// The last of a variant's names is the one that a person gave it.
fn name_of(variant: &VariantId) -> String {
    let name = variant.names.last().map_or("", String::as_str);
    name.chars().filter(|letter| !letter.is_control()).take(MAX_NAME_LENGTH).collect()
}

fn report_problem(handle: &AgentHandle, problem: &str) {
    if let Some(node) = handle
        .components(|components| components.node(Component::VariantSelector).or(components.node(Component::Replicator)))
    {
        report::error_every_time(node, &format!("{problem} {REMEDY}"));
    }
}

/// Draws a variant for an agent that this peer has taken over without ever being sent one. It runs the game's code.
pub fn draw_if_unselected(handle: &AgentHandle) {
    let Some(selector) = component_state::variant_selector(handle) else { return };
    if !selector.dyn_bind().has_selected() && selector.is_inside_tree() {
        let link = selector.dyn_bind().link().clone();
        component_state::change_variant(selector, |selector| selector.select_random());
        signals::command(&link, |_| ());
    }
}
