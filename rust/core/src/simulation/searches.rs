//! The pass that runs squads' searches.

use glam::Vec3;

use super::{ActorKey, Output, Simulation, Surroundings};
use crate::actor::Seeking;
use crate::is_due;
use crate::movement::{Movement, Terrain, ground_at};
use crate::search::{LOOK_HEIGHT, Map, Search};
use crate::waypoints::Ways;

/// How often one who cannot move asks whether there is a search to join.
const FIXED_INTERVAL: f64 = 0.5;
const LOOK_INTERVAL: f64 = 0.25;
/// The most rays for the two parts of one member's look, and for all in one tick.
const NEAR_RAYS: u32 = 32;
const FAR_RAYS: u32 = 8;
const RAYS_PER_TICK: u32 = 192;

/// Ground this near to the eye may be below the cone, with more in view beyond it.
const UNDERFOOT: f32 = 2.5;
/// A cell with less chance than this share of an even spread is not worth a ray.
const NEGLIGIBLE: f32 = 0.001;

impl Simulation {
    pub(super) fn run_searches(&mut self, terrain: &Terrain, world: &mut dyn Surroundings, output: &mut Output) {
        // Making a map is the dear part, so one is made in a tick.
        let mut may_map = true;
        let mut applicants = std::mem::take(&mut self.applicants);
        applicants.retain_mut(|(key, due)| {
            if !is_due(*due, self.now) {
                return true;
            }
            let is_fixed = self.actors.get(*key).is_some_and(|actor| actor.movement() == Movement::None);
            *due = self.now + if is_fixed { FIXED_INTERVAL } else { 0.0 };
            !self.admit_searcher(*key, terrain, world, &mut may_map)
        });
        self.applicants = applicants;

        let (mut searches, most_rays) = (std::mem::take(&mut self.searches), output.rays + RAYS_PER_TICK);
        for search in &mut searches {
            search
                .members
                .retain(|member| self.actors.get(member.key).is_some_and(|actor| actor.search_id() == Some(search.id)));
            if !search.catch_up(self.now) {
                continue;
            }
            for index in 0..search.members.len() {
                let member = search.members[index];
                if output.rays < most_rays && is_due(member.next_look, self.now) && !self.schedules[member.key].paused {
                    search.members[index].next_look = self.now + LOOK_INTERVAL;
                    output.rays += self.look_for_squad(search, index, world);
                    let actor = &mut self.actors[member.key];
                    if let Some(order) = search.direct(index, actor.feet(), actor.pose.heading, actor.has_done_order())
                    {
                        self.schedules[member.key].stir(actor, self.now);
                        actor.take_order(search.members[index].role, order);
                    }
                }
            }
        }
        searches.retain(|search| !search.members.is_empty());
        // Whoever went first goes last in the next tick.
        if !searches.is_empty() {
            searches.rotate_left(1);
        }
        self.searches = searches;
    }

    /// Puts an actor in its squad's search of the place, which may be a new one. False if it must wait.
    fn admit_searcher(
        &mut self,
        key: ActorKey,
        terrain: &Terrain,
        world: &mut dyn Surroundings,
        may_map: &mut bool,
    ) -> bool {
        let Some((actor, Seeking::Applying(lead))) = self.actors.get(key).map(|actor| (actor, actor.seeking())) else {
            return true;
        };
        // One who cannot move has no use for a map of its own, and waits for a squadmate's.
        let (ways, is_fixed) = (actor.ways(), actor.movement() == Movement::None);
        let (waits, kind) = (
            is_fixed && (terrain.mesh().is_some() || ways.is_some()),
            ways.map(|(network, who)| (network.id, who.flies)),
        );
        if (waits && self.searches.is_empty()) || ways.is_some_and(|(network, _)| network.is_pending) {
            return false;
        }
        let (squad, layers) = (actor.squad(), actor.setup().profile.navigation_layers);
        let is_same = |search: &Search| {
            let distance = search.lead.centre.distance(lead.centre);
            let is_news = self.now - lead.age > search.seen_at + 2.0;
            search.squad == squad
                && (is_fixed || search.ways == kind)
                && !is_news
                && distance <= 0.5 * search.lead.radius
        };
        let mut index = self.searches.iter().position(is_same);
        let ground = || terrain.mesh().and_then(|mesh| Some((mesh, ground_at(mesh, lead.centre, layers)?)));
        if index.is_none() && (ways.is_some() || ground().is_some()) {
            if waits || !std::mem::take(may_map) {
                return false;
            }
            let (radius, size) = (lead.radius, lead.cell_size());
            let cells = match ways {
                Some((network, who)) => Ways::new(network, who, world).cells(lead.centre, radius, size),
                None => ground().map_or_else(Vec::new, |(mesh, from)| {
                    mesh.cells(&mut self.scratch.mesh, from, radius, size, layers)
                }),
            };
            // One that is absurdly far off would spoil every save that it was in.
            if let Some(map) = Map::can_hold(&cells).then(|| Map::new(cells, lead.velocity)) {
                self.last_search = self.last_search.wrapping_add(1);
                let mut search = Search::new(self.last_search, squad, lead, map, self.now);
                if let Some((network, who)) = ways {
                    (search.ways, search.look_offset) =
                        (kind, network.limits.up() * if who.flies { 0.0 } else { 2.0 * LOOK_HEIGHT });
                }
                index = Some(self.searches.len());
                self.searches.push(search);
            }
        }
        let actor = &mut self.actors[key];
        if let Some(search) = index.map(|index| &mut self.searches[index]) {
            search.join(key, actor.movement() != Movement::None, self.now);
            let is_elsewhere = |point: &Vec3| (2.0..lead.radius).contains(&point.distance(lead.centre));
            actor.memory.points().filter(is_elsewhere).for_each(|point| search.map.suspect(point));
        }
        self.schedules[key].stir(actor, self.now);
        actor.join_search(index.map(|index| self.searches[index].id));
        true
    }

    /// Clears the cells that a member can see. Returns how many rays that took.
    fn look_for_squad(&self, search: &mut Search, index: usize, world: &mut dyn Surroundings) -> u32 {
        let (member, count) = (search.members[index], search.map.cells.len());
        let actor = &self.actors[member.key];
        let (Some(view), Some(own)) = (actor.open_view(), actor.setup().body) else { return 0 };
        let (eye, profile) = (actor.perception.eye.position, &actor.setup().profile);
        // A place is ruled out in about the time that a target there would take to be glimpsed.
        let thoroughness = LOOK_INTERVAL as f32 / (profile.detection_time * profile.suspicious_threshold).max(0.01);
        // Returns whether the view may go on past the cell.
        let mut look_at = |search: &mut Search, cell: usize, rays: &mut u32| {
            let point = search.map.cells[cell].position + search.look_offset;
            if view.keenness(point, 1.0) == 0.0 {
                return point.distance(eye) < UNDERFOOT;
            }
            if search.map.hiding(cell) * (count as f32) < NEGLIGIBLE {
                return true;
            }
            if self.uses_scene_light && search.light[cell].is_none() {
                search.light[cell] = self.light_at(None, point, world, rays);
            }
            let keenness = view.keenness(point, search.light[cell].unwrap_or(1.0)) * self.volumes.clarity(eye, point);
            if keenness == 0.0 {
                return true;
            }
            *rays += 1;
            let is_clear = world.obstacle(member.key, own, eye, point, profile.occlusion_mask).is_none();
            if is_clear {
                search.map.clear(cell, (1.0 - keenness * thoroughness).max(0.05));
            }
            is_clear
        };

        // Outward from its feet until the view is blocked, so that few rays are spent on what walls hide.
        let first = search.map.nearest(actor.feet());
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
}
