//! The warnings that the editor shows beside a node. Most are the game's own messages, caught before they print.

use godot::obj::WithBaseField;
use godot::prelude::*;
use wary_core::nav::NavMap;
use wary_core::nav::passages::{Passage, PassageKind, PassageState};

use super::replicator::WaryReplicator;
use super::{as_twin, body_fit, disguises, missing_target, objects, pixel_values, weapon};
use crate::assets::{WaryProfile, compile_cache};
use crate::bridge::AgentLayout;
use crate::engine::{Dimension, MapWatcher, WorldRef};
use crate::support::{report, settings};
use crate::{bridge, engine, net, signals};

pub(super) fn of<T: WithBaseField + Inherits<Node>>(class: &T) -> PackedStringArray {
    let node = class.to_gd().upcast::<Node>();
    if !node.is_inside_tree() {
        return PackedStringArray::new();
    }
    settings::read_scale();
    let caught = report::catch(|| {
        as_twin!(node, WaryTarget, target => target.bind().handle.placement());
        as_twin!(node, WaryPatrolPath, path => bridge::read_route(path.instance_id()));
        if let (Ok(scene), Some(dimension)) = (node.get("projectile").try_to(), Dimension::of(&node))
            && bridge::is_enemy(&node)
        {
            weapon::read_scene(&scene, node.instance_id(), dimension);
        }
        let is_perception = as_twin!(node, WaryPerception, _ => ()).is_some();
        let is_guard = is_perception || bridge::agent_link(&node).is_some() || bridge::is_enemy(&node);
        if is_guard && let Some(layout) = AgentLayout::in_editor(&node) {
            check_guard(&layout, &node);
        } else if bridge::component_link(&node).is_some()
            && let Some(layout) = AgentLayout::in_editor(&node)
        {
            review_component(&layout, &node);
        }
    });
    let mut problems: Vec<_> =
        caught.into_iter().filter(|(subject, _)| *subject == node.instance_id()).map(|(_, it)| it).collect();
    problems.extend(disguises::problem(&node));
    problems.extend(pixel_values::problems(class));
    if let Ok(profile) = node.get("profile").try_to::<Gd<WaryProfile>>() {
        problems.extend(profile.bind().problems().iter().map(|problem| format!("in its profile, {problem}")));
    }
    for property in ["tree", "plan"] {
        let document = node.get(property).try_to::<Gd<Resource>>().ok();
        problems.extend(
            document
                .and_then(|it| compile_cache::check(&it).err())
                .map(|problem| format!("in its {property}, {problem}")),
        );
    }
    if bridge::tree_runner_link(&node).is_some() && !node.get("tree").booleanize() {
        problems.push("it has no tree, so it does nothing. Give it a WaryTree.".into());
    }
    let guard = || {
        node.get_parent().filter(|body| {
            AgentLayout::before_start(body).is_some()
                || bridge::any_link(&node).is_some_and(|it| it.handle().body().is_some())
        })
    };
    if node.clone().try_cast::<WaryReplicator>().is_ok() && guard().is_none() {
        problems.push(net::NO_AGENT.into());
    }
    report::sentences(problems)
}

/// The end of a ladder or a lift that is off the navigation mesh, if there is a mesh.
pub(super) fn end_off_mesh(node: InstanceId, kind: PassageKind) -> Option<usize> {
    let nav = MapWatcher::read_cached(&WorldRef::around(&engine::find(node)?)?);
    let link = Passage { id: engine::object_id(node), kind, state: PassageState::default(), is_proxy: false }.link()?;
    let mesh = nav.mesh()?;
    [link.start, link.end].into_iter().position(|end| link.landings(mesh, end).is_empty())
}

/// A component has warnings about documents if it runs a tree, or if its body has no agent to have them.
fn review_component(layout: &AgentLayout, node: &Gd<Node>) {
    if layout.lead() == node || bridge::tree_runner_link(node).is_some() {
        bridge::review(layout, &layout.config(layout.body(false).as_ref(), None, true));
    }
}

fn check_guard(layout: &AgentLayout, node: &Gd<Node>) {
    let Some(world) = layout.world() else { return };
    let lead = layout.lead();
    let nav = MapWatcher::read_cached(&world);
    // The editor's navigation server learns of a scene's regions some frames after the scene is shown.
    let has_navmesh = !matches!(nav.map, NavMap::Absent) || body_fit::has_baked_region(lead, &world);
    let mut body = layout.body(layout.is_side_on(has_navmesh));
    layout.is_enabled(body.as_ref());
    let route = layout.route().and_then(bridge::read_route);
    let config = layout.config(body.as_ref(), None, has_navmesh);
    let warn = |problem: &str| report::warning(lead.instance_id(), problem);
    if config.profile.occlusion_mask == 0 && config.profile.sight_enabled {
        warn(
            "its profile's occlusion_mask is empty, so it sees through every wall. Add the physics layer of your walls.",
        );
    }
    // A guard that is a scene of its own is given its level later.
    let placed = body.as_mut().and_then(|body| Some((engine::find::<Node>(body.id())?, body.pose()?.position)));
    let placed = placed.filter(|(body, _)| body.get_owner().is_some());
    let is_in_a_level = placed.is_some();
    if lead == node {
        bridge::review(layout, &config);
        if let Some((body, position)) = placed {
            let misfits = body_fit::problems(&body, config.shape.feet(position), &config, &nav);
            misfits.iter().chain(&missing_target::problem(&body, &world)).for_each(|problem| warn(problem));
        }
    }
    let routine = layout.routine(|path| bridge::read_route(path).map(Into::into));
    if is_in_a_level {
        let of_routine = routine.into_iter().flat_map(|it| it.routine.entries).filter_map(|entry| entry.activity);
        let tags = config.profile.activities.0.iter().cloned().chain(of_routine).collect();
        for tag in objects::warnings::missing_tags(lead, &world, tags) {
            warn(&signals::unknown_tag_warning(&tag));
        }
    }
    if is_in_a_level && config.needs_navmesh() {
        if !has_navmesh {
            warn(&bridge::missing_navmesh_warning(world.dimension()));
        }
        let stops = route.iter().flat_map(|route| &route.stops).enumerate();
        for (index, _) in stops.filter(|(_, stop)| !nav.is_walkable(stop.position, config.profile.navigation_layers)) {
            warn(&format!(
                "point {index} of its patrol_path is off the navigation mesh. Move it onto the mesh, or bake again."
            ));
        }
    }
}
