//! The editor's warnings that take the whole level into account: an object out of reach, and a tag that nothing offers.

use std::collections::HashSet;

use godot::prelude::*;
use wary_core::agent::AgentConfig;
use wary_core::agent::smart_object::SmartObject;
use wary_core::assets::stock_config;
use wary_core::base::{BodyShape, Name};
use wary_core::locomotion::Movement;
use wary_core::nav::NavMap;
use wary_core::sim::is_within_reach;

use crate::assets::compile_cache;
use crate::bridge::AgentLayout;
use crate::engine::{Dimension, MapWatcher, Space, StaticGeometry, WorldRef};
use crate::support::{report, settings};
use crate::{bridge, engine, signals};

/// An object is tried from the guards that are nearest to it, up to this many.
const MAX_GUARDS: usize = 8;

/// The nodes of some classes in the scene that a node is part of. `classes` are without their dimensions.
fn find_in_scene(node: &Gd<Node>, classes: &[&str]) -> Vec<Gd<Node>> {
    let Some((scene, world)) =
        engine::ancestry(node.clone()).filter_map(|it| it.get_owner()).last().zip(WorldRef::around(node))
    else {
        return Vec::new();
    };
    let of_class = |class| {
        scene.find_children_ex("*").type_(&format!("{class}{}", world.dimension().suffix())).owned(false).done()
    };
    classes.iter().flat_map(|class| Vec::from_iter(of_class(class).iter_shared())).collect()
}

/// Adds to an object's own `problems`.
pub(super) fn of_object(object: Option<SmartObject>, mut problems: Vec<String>) -> Vec<String> {
    let Some((node, object)) = object.and_then(|object| Some((engine::object::<Node>(object.id)?, object))) else {
        return problems;
    };
    settings::read_scale();
    // The guards' own warnings say what is wrong with them.
    report::catch(|| {
        problems.extend(
            (can_be_reached(&node, &object) == Some(false))
                .then(|| format!("no guard can get to it, so none uses it. {}", signals::REACH_ADVICE)),
        )
    });
    let tree = node.get("tree").try_to::<Gd<Resource>>().ok();
    problems.extend(
        tree.and_then(|tree| compile_cache::check(&tree).err()).map(|problem| format!("in its tree, {problem}")),
    );
    problems
}

/// None if the scene has nothing to walk on, as an object's own scene has not.
fn can_be_reached(node: &Gd<Node>, object: &SmartObject) -> Option<bool> {
    let world = WorldRef::around(node)?;
    let nav = MapWatcher::read_cached(&world);
    let has_navmesh = !matches!(nav.map, NavMap::Absent);
    let mut guards = find_in_scene(node, &["WaryAgent", "WaryEnemy"]);
    let distance = |guard: &Gd<Node>| {
        engine::locate(guard.instance_id()).map_or(f32::MAX, |at| at.distance(object.origin.position))
    };
    guards.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    // Ladders and lifts join the ground only in the game.
    let is_joined = find_in_scene(node, &["WaryLadder", "WaryLift"]).is_empty();
    let describe = |guard: &Gd<Node>| {
        let layout = AgentLayout::in_editor(guard)?;
        let mut body = layout.body(layout.is_side_on(has_navmesh))?;
        let (config, position) = (layout.config(Some(&body), None, has_navmesh), body.pose()?.position);
        let has_ground =
            config.graph.as_ref().map_or(config.needs_navmesh() && nav.mesh().is_some(), |graph| !graph.is_empty());
        has_ground.then_some((is_joined.then_some(config.shape.feet(position)), config))
    };
    let mut users: Vec<_> = guards.iter().filter_map(describe).take(MAX_GUARDS).collect();
    if users.is_empty() && nav.mesh().is_some() {
        let shape = if world.dimension() == Dimension::Two { BodyShape::disc(0.3) } else { BodyShape::default() };
        users.push((None, AgentConfig { shape, movement: Movement::Navmesh, solid_mask: 1, ..stock_config() }));
    }
    let (mut space, possessed) = (Space::new(world), HashSet::new());
    let mut geometry = StaticGeometry(&mut space, &possessed);
    users.iter().map(|(feet, config)| is_within_reach(object, config, *feet, &nav, &mut geometry)).reduce(|a, b| a || b)
}

/// Those of a guard's tags that no object in its scene has.
pub(in crate::nodes) fn missing_tags(guard: &Gd<Node>, mut tags: Vec<Name>) -> Vec<Name> {
    if !tags.is_empty() {
        let nodes = find_in_scene(guard, &["WarySmartObject"]);
        let objects =
            nodes.iter().filter_map(|node| bridge::smart_object_node(node.instance_id())?.dyn_bind().describe());
        let offered: HashSet<_> = objects.flat_map(|object| object.tags).collect();
        tags.retain(|tag| !offered.contains(tag));
    }
    tags
}
