//! Finds the nearest place to stand, for a body that was saved where a changed level has none.

use std::f32::consts::PI;

use glam::Vec3;

use super::{ActorKey, Surroundings};
use crate::actor::Actor;
use crate::geometry::turned;
use crate::movement::{Movement, Terrain, ground_at};

/// The furthest that the side of a solid is looked for.
const REACH: f32 = 100.0;
/// How many level lines through a body are tried.
const LINES: u32 = 8;
/// Kept between a body and the solid that it has left.
const GAP: f32 = 0.1;

/// How far to move a loaded body. None if it can stay.
pub(super) fn way_out(
    key: ActorKey,
    actor: &Actor,
    terrain: &Terrain,
    is_same_ground: bool,
    was_off_mesh: bool,
    world: &mut dyn Surroundings,
) -> Option<Vec3> {
    let (setup, feet) = (actor.setup(), actor.feet());
    let (mesh, layers) = (terrain.mesh().filter(|_| setup.needs_navmesh()), setup.profile.navigation_layers);
    // With no mesh, nothing says whether the level has changed. A glider may then be inside a wall by right.
    let may_have_changed = !is_same_ground || (mesh.is_none() && actor.movement() == Movement::Physics);
    if !may_have_changed || actor.movement() == Movement::None {
        return None;
    }
    let mut places = exits(actor, feet, world);
    // If its post has no mesh either, that part of the level is missing, and the nearest mesh is another's.
    let has_lost_mesh = mesh.is_some()
        && !was_off_mesh
        && !actor.mover.is_on_link()
        && actor.pose().settled
        && !terrain.is_walkable(feet, layers)
        && actor.home().is_some_and(|home| terrain.is_walkable(home, layers));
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
    places.into_iter().find(|&place| exits(actor, place, world).is_empty()).map(|place| place - feet)
}

/// Places just outside the solid that a body with these feet is in, if it is in one.
///
/// A baked mesh has an island inside a closed building, so the mesh cannot tell. A ray can: it meets a solid's side
/// on the way in, and not on the way out.
fn exits(actor: &Actor, feet: Vec3, world: &mut dyn Surroundings) -> Vec<Vec3> {
    let (figure, mask) = (actor.setup().figure, actor.setup().solid_mask);
    let middle = feet + figure.up() * figure.height / 2.0;
    let mut exit = |way: Vec3| {
        let end = middle + way * REACH;
        let outside = world.muffler(None, middle, end, mask).map_or(end, |hit| hit.move_towards(middle, GAP / 5.0));
        let side = world.muffler(None, outside, middle, mask)?;
        Some(feet + (side - middle) + way * (figure.radius + GAP))
    };
    let lines = if figure.is_side_on { 1 } else { LINES };
    let ways = (0..lines).map(|line| turned(Vec3::X, PI * line as f32 / LINES as f32));
    ways.filter_map(|way| Some([exit(way)?, exit(-way)?])).flatten().collect()
}
