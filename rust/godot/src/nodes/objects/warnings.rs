//! The editor's warnings that take the whole level into account: an object out of reach, and a tag that nothing offers.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use wary_core::agent::AgentConfig;
use wary_core::agent::smart_object::SmartObject;
use wary_core::assets::stock_config;
use wary_core::base::{BodyShape, Name};
use wary_core::locomotion::Movement;
use wary_core::nav::{NavData, NavMap};
use wary_core::sim::is_within_reach;

use crate::assets::compile_cache;
use crate::bridge::AgentLayout;
use crate::engine::{Dimension, MapWatcher, Space, StaticGeometry, WorldRef};
use crate::support::{report, settings};
use crate::{bridge, engine, signals};

/// An object is tried from the guards that are nearest to it, up to this many.
const MAX_GUARDS: usize = 8;

/// What a scene has, as far as these warnings go.
struct SceneSurvey {
    /// The frame in which it was made, and the scene's root.
    key: (u64, InstanceId),
    /// Each guard that has ground to walk on: its feet, and as much of its configuration as paths depend on.
    guards: Vec<(Vec3, AgentConfig)>,
    /// Ladders and lifts join the ground only in the game.
    has_passages: bool,
    tags: HashSet<Name>,
}

thread_local! {
    /// After any edit, every node is asked for its warnings in the same frame.
    static LATEST: RefCell<Option<Rc<SceneSurvey>>> = const { RefCell::new(None) };
}

impl SceneSurvey {
    /// Of the scene that a node is part of.
    fn around(node: &Gd<Node>, world: &WorldRef) -> Rc<Self> {
        let scene =
            engine::ancestry(node.clone()).filter_map(|it| it.get_owner()).last().unwrap_or_else(|| node.clone());
        let key = (Engine::singleton().get_process_frames(), scene.instance_id());
        LATEST.with_borrow(Clone::clone).filter(|survey| survey.key == key).unwrap_or_else(|| {
            let survey = Rc::new(Self::new(&scene, world, key));
            LATEST.set(Some(survey.clone()));
            survey
        })
    }

    fn new(scene: &Gd<Node>, world: &WorldRef, key: (u64, InstanceId)) -> Self {
        let find = |class: &str| {
            let class = format!("{class}{}", world.dimension().suffix());
            Vec::from_iter(scene.find_children_ex("*").type_(&class).owned(false).done().iter_shared())
        };
        let nav = MapWatcher::read_cached(world);
        let mut guards = Vec::new();
        // The guards' own warnings say what is wrong with them.
        report::catch(|| {
            guards.extend(find("WaryAgent").iter().chain(&find("WaryEnemy")).filter_map(|guard| as_walker(guard, &nav)))
        });
        let describe = |node: Gd<Node>| bridge::smart_object_node(node.instance_id())?.dyn_bind().describe();
        Self {
            key,
            guards,
            has_passages: !find("WaryLadder").is_empty() || !find("WaryLift").is_empty(),
            tags: find("WarySmartObject").into_iter().filter_map(describe).flat_map(|object| object.tags).collect(),
        }
    }
}

fn as_walker(guard: &Gd<Node>, nav: &NavData) -> Option<(Vec3, AgentConfig)> {
    let (layout, has_navmesh) = (AgentLayout::in_editor(guard)?, !matches!(nav.map, NavMap::Absent));
    let mut body = layout.body(layout.is_side_on(has_navmesh))?;
    let AgentConfig { profile, shape, movement, solid_mask, graph, .. } = layout.config(Some(&body), None, has_navmesh);
    let config = AgentConfig { profile, shape, movement, solid_mask, graph, ..stock_config() };
    let has_ground =
        config.graph.as_ref().map_or(config.needs_navmesh() && nav.mesh().is_some(), |graph| !graph.is_empty());
    has_ground.then_some((shape.feet(body.pose()?.position), config))
}

/// Adds to an object's own `problems`.
pub(super) fn of_object(object: Option<SmartObject>, mut problems: Vec<String>) -> Vec<String> {
    let Some((node, object)) = object.and_then(|object| Some((engine::object::<Node>(object.id)?, object))) else {
        return problems;
    };
    settings::read_scale();
    if can_be_reached(&node, &object) == Some(false) {
        problems.push(format!("no guard can get to it, so none uses it. {}", signals::REACH_ADVICE));
    }
    let tree = node.get("tree").try_to::<Gd<Resource>>().ok();
    problems.extend(
        tree.and_then(|tree| compile_cache::check(&tree).err()).map(|problem| format!("in its tree, {problem}")),
    );
    problems
}

/// None if the scene has nothing to walk on, as an object's own scene has not.
fn can_be_reached(node: &Gd<Node>, object: &SmartObject) -> Option<bool> {
    let world = WorldRef::around(node)?;
    let (nav, survey) = (MapWatcher::read_cached(&world), SceneSurvey::around(node, &world));
    let mut guards: Vec<_> = survey.guards.iter().collect();
    guards.sort_by(|a, b| a.0.distance(object.origin.position).total_cmp(&b.0.distance(object.origin.position)));
    let shape = if world.dimension() == Dimension::Two { BodyShape::disc(0.3) } else { BodyShape::default() };
    let anyone = AgentConfig { shape, movement: Movement::Navmesh, solid_mask: 1, ..stock_config() };
    let mut users: Vec<_> = guards
        .iter()
        .take(MAX_GUARDS)
        .map(|(feet, config)| ((!survey.has_passages).then_some(*feet), config))
        .collect();
    users.extend((users.is_empty() && nav.mesh().is_some()).then_some((None, &anyone)));
    let (mut space, possessed) = (Space::new(world), HashSet::new());
    let mut geometry = StaticGeometry(&mut space, &possessed);
    (!users.is_empty())
        .then(|| users.iter().any(|&(feet, config)| is_within_reach(object, config, feet, &nav, &mut geometry)))
}

/// Those of a guard's tags that no object in its scene has.
pub(in crate::nodes) fn missing_tags(guard: &Gd<Node>, world: &WorldRef, mut tags: Vec<Name>) -> Vec<Name> {
    tags.retain(|tag| !SceneSurvey::around(guard, world).tags.contains(tag));
    tags
}
