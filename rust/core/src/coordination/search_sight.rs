//! A searcher's look, which rules out the cells of the map that it can see.

use crate::agent::{Agent, sensing};
use crate::search::AreaSearch;
use crate::world::Lighting;
use crate::world_queries::WorldQueries;

pub(super) const LOOK_INTERVAL: f64 = 0.25;
/// The most rays for the cells round the searcher, and for the rest.
const NEAR_RAYS: u32 = 32;
const FAR_RAYS: u32 = 8;
/// Ground this near to the eye may be below the cone, with more in view beyond it.
const UNDERFOOT: f32 = 2.5;
/// A cell with less probability than this share of an even spread is not worth a ray.
const NEGLIGIBLE: f32 = 0.001;

/// Lowers the probability that the target is in each cell that a member can see. Returns how many rays that took.
pub(super) fn look(
    search: &mut AreaSearch,
    index: usize,
    agent: &Agent,
    lighting: &Lighting,
    world: &mut dyn WorldQueries,
) -> u32 {
    let (member, count) = (search.members[index], search.map.cells.len());
    let (Some(view), Some(own)) = (sensing::view(agent, agent.senses().eye()), agent.config().body) else { return 0 };
    let (eye, profile) = (agent.senses().eye().position, agent.profile());
    // A place is ruled out in about the time that a target there would take to be glimpsed.
    let thoroughness = LOOK_INTERVAL as f32 / (profile.detection_time * profile.suspicious_threshold).max(0.01);
    // Returns whether the view may go on past the cell.
    let mut look_at = |search: &mut AreaSearch, cell: usize, rays: &mut u32| {
        let point = search.map.cells[cell].position + search.look_offset;
        if view.detection_factor(point, 1.0) == 0.0 {
            return point.distance(eye) < UNDERFOOT;
        }
        if search.map.hiding(cell) * (count as f32) < NEGLIGIBLE {
            return true;
        }
        if lighting.uses_scene_light() && search.light[cell].is_none() {
            search.light[cell] = lighting.light_at(None, point, world, rays);
        }
        let factor =
            view.detection_factor(point, search.light[cell].unwrap_or(1.0)) * lighting.volumes().clarity(eye, point);
        if factor == 0.0 {
            return true;
        }
        *rays += 1;
        let is_clear = world.obstacle(member.key, own, eye, point, profile.occlusion_mask).is_none();
        if is_clear {
            search.map.clear(cell, (1.0 - factor * thoroughness).max(0.05));
        }
        is_clear
    };

    // Outward from its feet until the view is blocked, so that few rays are spent on what walls hide.
    let first = search.map.nearest(agent.feet());
    let (mut queue, mut is_queued, mut done, mut rays) = (vec![first], vec![false; count], 0, 0);
    is_queued[first] = true;
    while done < queue.len() && rays < NEAR_RAYS {
        if look_at(search, queue[done], &mut rays) {
            let beside = search.map.cells[queue[done]].neighbours.iter().map(|&other| other as usize);
            queue.extend(beside.filter(|&other| !std::mem::replace(&mut is_queued[other], true)));
        }
        done += 1;
    }
    // The rest take turns, for what is seen across a gap or from above.
    let most_rays = rays + FAR_RAYS;
    for cell in (member.cursor..count).chain(0..member.cursor).filter(|&cell| !is_queued[cell]) {
        if rays >= most_rays {
            search.members[index].cursor = cell;
            break;
        }
        look_at(search, cell, &mut rays);
    }
    rays
}
