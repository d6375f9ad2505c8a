//! Warns of the mistakes in an agent's profile, trees and chart that would otherwise be silent.
//!
//! Only the editor, and a game that its binary runs, look for them: an export has no scripts to search.

mod project;

use std::collections::BTreeSet;
use std::sync::Arc;

use godot::prelude::*;
use wary_core::agent::{AgentConfig, Component};
use wary_core::assets::review::{Finding, KeyRead, KeyUses, PixelScale, pixel_fields, pixel_settings, useless_aborts};
use wary_core::blackboard::{Key, Value};
use wary_core::document::{Record, TREE_FIELDS};

use super::{AgentHandle, AgentLayout};
use crate::assets::{WaryProfile, file_of, record_of, script_variables};
use crate::engine;
use crate::engine::WorldRef;
use crate::support::{Guarded, report};

/// What has been reviewed is forgotten at this size, so that a long game's memory stays flat.
const MAX_REMEMBERED: usize = 4096;

/// The profiles, the worlds and the sets of documents, that the running game has reviewed.
static REVIEWED: Guarded<BTreeSet<Vec<InstanceId>>> = Guarded::new(BTreeSet::new());

/// A tree or a chart of an agent's.
struct Document {
    /// The node that is warned, and what the document is to that.
    holder: InstanceId,
    role: String,
    resource: Gd<Resource>,
}

/// Reviews an agent in the game, unless another with the same profile and documents has been.
pub(super) fn review_once(handle: &AgentHandle, layout: &AgentLayout, config: &AgentConfig) {
    if !cfg!(feature = "editor") || config.is_proxy {
        return;
    }
    let is_new = |ids: Vec<InstanceId>| {
        !ids.is_empty()
            && REVIEWED.with(|reviewed| {
                if reviewed.len() >= MAX_REMEMBERED {
                    reviewed.clear();
                }
                reviewed.insert(ids)
            })
    };
    if config.pixels_per_meter.is_some() && is_new(layout.profile().into_iter().chain(layout.variant()).collect()) {
        review_settings(layout, config);
    }
    if let Some(world) = layout.world().filter(|_| config.components.has(Component::Agent))
        && is_new(vec![world.id()])
    {
        review_targets(layout.lead(), &world);
    }
    let documents = documents_of(layout);
    if is_new(documents.iter().map(|it| it.resource.instance_id()).collect()) {
        let is_set =
            |name: &str| Key::known(name).is_some_and(|key| handle.read(|it| *it.blackboard().get(key) != Value::Null));
        review_documents(layout, config, &documents, is_set);
    }
}

/// Reviews an agent in the editor.
pub fn review(layout: &AgentLayout, config: &AgentConfig) {
    review_settings(layout, config);
    review_documents(layout, config, &documents_of(layout), |_| false);
}

/// What can be told of a tree without knowing who runs it.
pub fn review_tree(tree: &Gd<Resource>) -> Vec<Finding> {
    let mut uses = KeyUses::partial();
    let Some((record, reads)) = read(tree, &mut uses) else { return Vec::new() };
    let reads = reads.iter().filter_map(|read| uses.check(read).filter(|_| !project::mentions_key(&read.name)));
    reads.chain(useless_aborts(&record, true)).collect()
}

/// None in 3D.
pub fn pixel_scale(config: &AgentConfig) -> Option<PixelScale> {
    config.pixels_per_meter.map(|scale| PixelScale::new(scale).for_body(&config.shape))
}

/// The warning for guards that have no target. `whom` is the body that should be one.
pub fn missing_target_warning(world: &WorldRef, whom: &str) -> String {
    let suffix = world.dimension().suffix();
    format!("the level has guards and no WaryTarget{suffix}, so they notice nobody. Add one as a child of {whom}.")
}

/// Whether any script or text scene of the project could add a target to a world.
pub fn may_add_target(world: &WorldRef) -> bool {
    project::mentions_class(&format!("WaryTarget{}", world.dimension().suffix()))
}

fn review_targets(guard: &Gd<Node>, world: &WorldRef) {
    let has_none = guard.get_viewport().is_some_and(|root| world.find_nodes(&root.upcast(), "WaryTarget").is_empty());
    if has_none && !may_add_target(world) {
        report::warning(guard.instance_id(), &missing_target_warning(world, "the player's body"));
    }
}

fn review_settings(layout: &AgentLayout, config: &AgentConfig) {
    let place = file_note(layout.profile().and_then(engine::find).as_ref());
    for problem in pixel_scale(config).into_iter().flat_map(|scale| pixel_settings(&config.profile, scale)) {
        report::warning(layout.lead().instance_id(), &format!("in its profile{place}, {problem}"));
    }
}

fn documents_of(layout: &AgentLayout) -> Vec<Document> {
    let document =
        |holder, role: String, id: Option<InstanceId>| Some(Document { holder, role, resource: engine::find(id?)? });
    let sources =
        ["chart"].into_iter().chain(TREE_FIELDS).zip(WaryProfile::with_variant(layout.profile(), layout.variant()).1);
    let sources = sources.filter(|(_, id)| id.is_some());
    let of_profile =
        sources.filter_map(|(field, id)| document(layout.lead().instance_id(), format!("profile's {field}"), id));
    let runner = layout.component(Component::TreeRunner).and_then(|(node, tree)| document(node, "tree".into(), tree));
    of_profile.chain(runner).collect()
}

/// `is_set` says whether the game has already written a key.
fn review_documents(layout: &AgentLayout, config: &AgentConfig, documents: &[Document], is_set: impl Fn(&str) -> bool) {
    let mut uses = KeyUses::default();
    let records: Vec<_> = documents.iter().filter_map(|it| Some((it, read(&it.resource, &mut uses)?))).collect();
    if let Some(blackboard) = layout.component(Component::Blackboard).and_then(|(node, _)| engine::find(node)) {
        add_blackboard(&blackboard, &mut uses);
    }
    let is_unwritten = |uses: &KeyUses, read: &KeyRead| {
        uses.check(read).is_some() && !is_set(&read.name) && !project::mentions_key(&read.name)
    };
    if records.iter().flat_map(|(_, (_, reads))| reads).any(|read| is_unwritten(&uses, read)) {
        add_scene(layout.lead(), &mut uses);
    }
    for (document, (record, reads)) in &records {
        let keys = reads.iter().filter(|read| is_unwritten(&uses, read)).filter_map(|read| uses.check(read));
        let pixels = pixel_scale(config).into_iter().flat_map(|scale| pixel_fields(record, scale));
        let place = format!("{}{}", document.role, file_note(Some(&document.resource)));
        for Finding { path, problem } in keys.chain(useless_aborts(record, false)).chain(pixels) {
            report::warning(document.holder, &format!("in its {place}, {path}: {problem}"));
        }
    }
}

/// Adds a document's keys to `uses`. A name that one of its scripts exports may be that of a key which the script writes.
fn read(document: &Gd<Resource>, uses: &mut KeyUses) -> Option<(Arc<Record>, Vec<KeyRead>)> {
    let record = record_of(document, &mut |part| {
        add_names(part, script_variables(part).into_iter().map(|(name, _)| name), uses);
    })?;
    let reads = uses.add(&record);
    Some((record, reads))
}

fn add_blackboard(blackboard: &Gd<Node>, uses: &mut KeyUses) {
    if let Ok(plan) = blackboard.get("plan").try_to() {
        read(&plan, uses);
    }
    for keys in
        ["initial_values", "bindings"].into_iter().filter_map(|it| blackboard.get(it).try_to::<AnyDictionary>().ok())
    {
        keys.iter_shared().for_each(|(name, _)| uses.add_written(name.to_string()));
    }
}

/// Adds what the other nodes of a scene may write: smart objects' trees, and scripts that hold a key's name.
fn add_scene(node: &Gd<Node>, uses: &mut KeyUses) {
    let Some(viewport) = node.get_viewport() else { return };
    for node in viewport.find_children_ex("*").owned(false).done().iter_shared() {
        let object = super::smart_object_node(node.instance_id());
        if let Some(tree) = object.and_then(|_| node.get("tree").try_to().ok()) {
            read(&tree, uses);
        }
        let variables = node.get_script().map(|script| script.get_script_property_list()).unwrap_or_default();
        // Reading only the typed strings runs as few of the game's getters as can be.
        let is_text = |it: &VarDictionary| {
            let kind = it.get("type").and_then(|kind| kind.try_to::<VariantType>().ok());
            matches!(kind, Some(VariantType::STRING | VariantType::STRING_NAME))
        };
        let names = variables.iter_shared().filter(is_text).filter_map(|it| it.get("name")?.try_to_relaxed().ok());
        add_names(&node, names, uses);
    }
}

fn add_names(object: &Object, variables: impl Iterator<Item = StringName>, uses: &mut KeyUses) {
    for value in variables.map(|name| object.get(&name)) {
        if matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME) {
            uses.add_written(value.to_string());
        }
    }
}

/// The name of a resource's own file in brackets, after a space, or nothing.
fn file_note(resource: Option<&Gd<Resource>>) -> String {
    resource.and_then(file_of).map(|path| format!(" ({path})")).unwrap_or_default()
}
