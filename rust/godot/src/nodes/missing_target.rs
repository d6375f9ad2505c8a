//! The editor's warning for a level whose guards have nobody to notice.

use godot::prelude::*;

use crate::engine::WorldRef;
use crate::{bridge, engine};

/// Only the level's first guard has it. The game may add its player as it runs, so a level that has none is warned
/// only if nothing in the project has a target node.
pub(super) fn problem(body: &Gd<Node>, world: &WorldRef) -> Option<String> {
    let level = engine::ancestry(body.clone()).filter_map(|it| it.get_owner()).last()?;
    let find = |class| world.find_nodes(&level, class);
    let guards: Vec<_> = find("WaryAgent").iter().filter_map(|it| it.get_parent()).chain(find("WaryEnemy")).collect();
    if guards.first() != Some(body) || !find("WaryTarget").is_empty() || !has_ground(&level, world) {
        return None;
    }
    let mut bodies = find("CharacterBody").into_iter().chain(find("RigidBody"));
    let whom = match bodies.find(|it| !guards.contains(it) && is_player(it, world)) {
        Some(player) => format!("\"{}\"", level.get_path_to(&player)),
        None if bridge::may_add_target(world) => return None,
        None => "the player's body".into(),
    };
    Some(bridge::missing_target_warning(world, &whom))
}

/// A scene with none is a squad or a guard in a holder, which is given its level later.
fn has_ground(level: &Gd<Node>, world: &WorldRef) -> bool {
    let has_class = |class: &str| !level.find_children_ex("*").type_(class).owned(false).done().is_empty();
    ["NavigationRegion", "WaryWaypointGraph", "StaticBody"]
        .iter()
        .any(|class| !world.find_nodes(level, class).is_empty())
        || ["TileMapLayer", "GridMap", "CSGShape3D"].into_iter().any(has_class)
}

fn is_player(body: &Gd<Node>, world: &WorldRef) -> bool {
    body.get_name().to_string().to_lowercase().starts_with("player")
        || body.is_in_group("player")
        || !world.find_nodes(body, "Camera").is_empty()
}
