//! Finds the nearest place to stand, for a body that was saved where a changed level has none.

use std::f32::consts::PI;

use glam::Vec3;

use crate::agent::Agent;
use crate::base::AgentKey;
use crate::base::geometry::turned;
use crate::locomotion::Movement;
use crate::nav::{NavData, ground_at};
use crate::world_queries::WorldQueries;

/// The furthest that the side of a solid is looked for.
const REACH: f32 = 100.0;
/// How many level lines through a body are tried.
const LINES: u32 = 8;
/// Kept between a body and the solid that it has left.
const GAP: f32 = 0.1;

/// How far to move a loaded body. None if it can stay.
pub(super) fn way_out(
    key: AgentKey,
    agent: &Agent,
    nav: &NavData,
    is_same_ground: bool,
    was_off_mesh: bool,
    world: &mut dyn WorldQueries,
) -> Option<Vec3> {
    let (config, feet) = (agent.config(), agent.feet());
    let (mesh, layers) = (nav.mesh().filter(|_| config.needs_navmesh()), config.profile.navigation_layers);
    // With no mesh, nothing says whether the level has changed. A glider may then be inside a wall legitimately, and so
    // may a body on a link.
    let is_solid = agent.movement() == Movement::Physics && !agent.locomotion().is_on_link();
    let may_have_changed = !is_same_ground || (mesh.is_none() && is_solid);
    if !may_have_changed || agent.movement() == Movement::None {
        return None;
    }
    let mut places = exits(agent, feet, world);
    // If its post has no mesh either, that part of the level is missing, and the nearest mesh is another's.
    let has_lost_mesh = mesh.is_some()
        && !was_off_mesh
        && !agent.locomotion().is_on_link()
        && agent.pose().settled
        && !nav.is_walkable(feet, layers)
        && agent.post().home().is_some_and(|home| nav.is_walkable(home, layers));
    if places.is_empty() && has_lost_mesh {
        places.push(feet);
    }
    if let Some(mesh) = mesh {
        for place in &mut places {
            let point = ground_at(mesh, *place, layers).map_or(*place, |at| at.point);
            *place = point.with_y(world.floor(key, point).unwrap_or(point.y));
        }
    }
    places.sort_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)));
    places.into_iter().find(|&place| exits(agent, place, world).is_empty()).map(|place| place - feet)
}

/// Places just outside the solid that a body with these feet is in, if it is in one.
///
/// A baked mesh has an island inside a closed building, so the mesh cannot tell. A ray can: it meets a solid's side
/// on the way in, and not on the way out.
fn exits(agent: &Agent, feet: Vec3, world: &mut dyn WorldQueries) -> Vec<Vec3> {
    let (shape, mask) = (agent.config().shape, agent.config().solid_mask);
    let middle = feet + shape.up() * shape.height / 2.0;
    let mut exit = |way: Vec3| {
        let end = middle + way * REACH;
        let outside =
            world.sound_blocker(None, middle, end, mask).map_or(end, |hit| hit.move_towards(middle, GAP / 5.0));
        let side = world.sound_blocker(None, outside, middle, mask)?;
        Some(feet + (side - middle) + way * (shape.radius + GAP))
    };
    let lines = if shape.is_side_on { 1 } else { LINES };
    let ways = (0..lines).map(|line| turned(Vec3::X, PI * line as f32 / LINES as f32));
    ways.filter_map(|way| Some([exit(way)?, exit(-way)?])).flatten().collect()
}
