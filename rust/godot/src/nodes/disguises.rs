//! Taking a disguise from a body, and the editor's warning for one that nothing names.

use godot::prelude::*;
use wary_core::agent::Agent;
use wary_core::document::unknown;

use crate::bridge::{TargetHandle, owners};
use crate::engine::Dimension;
use crate::support::report;
use crate::{bridge, engine, signals};

pub(super) fn take(target: &TargetHandle, body: Option<Gd<Node>>) -> bool {
    let nodes = body.filter(Gd::is_instance_valid).into_iter().flat_map(engine::ancestry);
    let Some(handle) = nodes.map(|node| node.instance_id()).find_map(owners::possessor_of) else {
        report::error(
            target.node(),
            "take_disguise()'s body is null or has no agent, and is ignored. Give a guard's body.",
        );
        return false;
    };
    let outfit = (!handle.is_proxy()).then(|| signals::edit_and_dispatch(&handle, Agent::strip)).flatten();
    outfit.map(|outfit| target.set_disguise(outfit)).is_some()
}

/// What is wrong with a target node's disguise. A player that is a scene of its own is given its level later.
pub(super) fn problem(node: &Gd<Node>) -> Option<String> {
    let disguise = Some(bridge::target_handle(node)?.disguise()).filter(|name| !name.is_empty())?;
    let scene = engine::ancestry(node.get_parent()?).filter_map(|it| it.get_owner()).last()?;
    let suffix = Dimension::of(node)?.suffix();
    let find = |class: &str| {
        let found = scene.find_children_ex("*").type_(&format!("{class}{suffix}")).owned(false).done();
        Vec::from_iter(found.iter_shared().map(Gd::upcast::<Object>))
    };
    let agents = ["WaryAgent", "WaryEnemy", "WaryPerception"].into_iter().flat_map(find);
    let profiles = Vec::from_iter(agents.filter_map(|agent| agent.get("profile").try_to::<Gd<Object>>().ok()));
    let lists = find("WaryZone").into_iter().map(|zone| zone.get("allowed_disguises"));
    let lists = lists.chain(profiles.iter().map(|profile| profile.get("sees_through")));
    let mut names = Vec::from_iter(profiles.iter().map(|profile| profile.get("outfit").to_string()));
    for list in lists.filter_map(|list| list.try_to::<PackedStringArray>().ok()) {
        names.extend(list.as_slice().iter().map(GString::to_string));
    }
    names.retain(|name| !name.is_empty());
    names.sort();
    names.dedup();
    let hint = match names.is_empty() {
        true => String::new(),
        false => format!(" In this scene, {}", unknown("disguise", &disguise, names.iter().map(String::as_str))),
    };
    let problem = format!(
        "no zone or profile names its disguise \"{disguise}\", so that opens nothing. Add it to a zone's allowed_disguises.{hint}"
    );
    (!names.iter().any(|name| *name == *disguise)).then_some(problem)
}
