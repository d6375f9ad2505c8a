//! Finds frightened agents their refuges. All who run from one place share one map of the ways out.

use std::collections::VecDeque;

use glam::Vec3;

use super::SocialScene;
use super::walkable::{CostField, Walkable};
use crate::agent::social::{SocialMessage, civilian};
use crate::base::{AgentKey, ObjectId, Random};
use crate::nav::BodyClass;
use crate::nav::mesh::{Cell, MeshScratch};
use crate::world::Tick;

/// A map reaches this many times `flee_distance`, and has this many cells along that.
const REACH: f32 = 1.7;
const CELLS_ACROSS: f32 = 11.0;
/// What a refuge costs, in metres of running: for being in sight of the trouble, and for each metre that it is too near.
const EXPOSED_COST: f32 = 40.0;
const NEARNESS_COST: f32 = 3.0;
/// Within this distance of the trouble, each metre that is not away from it costs up to `DANGER_COST` more.
const DANGER_RANGE: f32 = 5.0;
const DANGER_COST: f32 = 12.0;
/// An agent runs this far past the first safe place, so that those behind it can get through.
const OVERRUN: f32 = 3.0;
/// It picks from this many cells there, and from this many more square metres for each agent within `COMPANY_RANGE`.
const MIN_CHOICES: usize = 4;
const ROOM_EACH: f32 = 6.0;
const COMPANY_RANGE: f32 = 8.0;
/// Maps are kept for this many seconds, and this many at once.
const MAP_LIFE: f64 = 8.0;
const MAX_MAPS: usize = 64;
/// A refuge costs about as much as this many paths, with the path that follows.
const PATHS_PER_REFUGE: u32 = 8;

/// All that a map depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct MapKey {
    threat: Vec3,
    flee_distance: f32,
    class: BodyClass,
    layers: u32,
    graph: Option<(Option<ObjectId>, bool)>,
    revision: u32,
}

#[derive(Debug)]
struct EscapeMap {
    key: MapKey,
    made_at: f64,
    size: f32,
    cells: Vec<Cell>,
    /// The walking distance of each from the trouble.
    depths: Vec<f32>,
    /// What each costs as a refuge.
    exposure: Vec<f32>,
    ways: CostField,
}

#[derive(Debug, Default)]
pub(super) struct Escapes {
    maps: Vec<EscapeMap>,
    /// Making a map is the costly part, so one is made in a tick.
    may_map: bool,
    refuges_left: u32,
}

impl Escapes {
    pub fn begin_tick(&mut self, tick: &Tick) {
        self.maps.retain(|map| tick.now - map.made_at < MAP_LIFE);
        self.may_map = true;
        self.refuges_left = tick.budgets.paths.div_ceil(PATHS_PER_REFUGE);
    }

    pub fn serve(&mut self, key: AgentKey, scratch: &mut MeshScratch, scene: &mut SocialScene) {
        let (agent, nav) = (&scene.agents[key], scene.tick.nav);
        let (config, profile) = (agent.config(), agent.profile());
        let map_key = MapKey {
            threat: civilian::threat(agent),
            flee_distance: profile.flee_distance.clamp(2.0, 200.0),
            class: config.body_class(),
            layers: profile.navigation_layers,
            graph: config.graph_and_abilities().map(|(graph, abilities)| (graph.id, abilities.flies)),
            revision: nav.revision(),
        };
        if self.refuges_left == 0 {
            return;
        }
        if !self.maps.iter().any(|map| map.key == map_key) && std::mem::take(&mut self.may_map) {
            self.maps.drain(..self.maps.len().saturating_sub(MAX_MAPS - 1));
            self.maps.push(EscapeMap::new(map_key, key, scratch, scene));
            self.refuges_left = self.refuges_left.div_ceil(4);
        }
        let Some(map) = self.maps.iter().find(|map| map.key == map_key) else { return };
        self.refuges_left -= 1;
        let mut random = scene.agents[key].fork_random();
        let agent = &scene.agents[key];
        let company = scene.crowd.count_standing(agent.feet(), COMPANY_RANGE);
        let refuge = map.refuge(agent.feet(), company, &mut random, &mut Walkable::new(agent, nav, scene.world));
        scene.tell(key, SocialMessage::Refuge(refuge));
    }
}

impl EscapeMap {
    fn new(key: MapKey, asker: AgentKey, scratch: &mut MeshScratch, scene: &mut SocialScene) -> Self {
        let (agent, radius) = (&scene.agents[asker], REACH * key.flee_distance);
        let size = radius / CELLS_ACROSS;
        let cells = Walkable::new(agent, scene.tick.nav, scene.world).cells_around(scratch, key.threat, radius, size);
        let depths = CostField::from_centre(&cells, |_| 1.0).costs;
        let (shape, mask) = (agent.config().shape, agent.profile().occlusion_mask);
        let lift = shape.up() * 0.6 * shape.height;
        let eye = cells.first().map_or(key.threat, |cell| cell.position) + lift;
        let mut exposure_of = |cell: &Cell, depth: f32| {
            // Ground that is reached in a straight line is taken to be in sight, which saves most rays.
            let is_round_a_corner = depth > 1.09 * cell.position.distance(eye - lift) + 0.2 * size;
            let may_be_hidden = is_round_a_corner || cell.neighbours.len() < 8;
            scene.output.rays += u32::from(may_be_hidden && !cell.is_on_rim);
            let is_safe = cell.is_on_rim
                || (may_be_hidden && scene.world.sound_blocker(None, eye, cell.position + lift, mask).is_some());
            let in_sight = if is_safe { 0.0 } else { EXPOSED_COST };
            in_sight + NEARNESS_COST * (key.flee_distance - depth).max(0.0)
        };
        let exposure = Vec::from_iter(cells.iter().zip(&depths).map(|(cell, &depth)| exposure_of(cell, depth)));
        let danger = |from: usize, to: usize| {
            let is_away = depths[to] > depths[from] + 0.3 * size;
            if is_away { 1.0 } else { 1.0 + DANGER_COST * (1.0 - depths[to] / DANGER_RANGE).max(0.0) }
        };
        let ways = CostField::new(&cells, exposure.clone(), danger);
        Self { key, made_at: scene.tick.now, size, cells, depths, exposure, ways }
    }

    /// None for feet that are off the map, and so out of harm's way already.
    fn refuge(&self, feet: Vec3, company: u32, random: &mut Random, ground: &mut Walkable) -> Option<Vec3> {
        let first = self.ways.way_from(self.cell_at(feet, ground)?).last()?;
        let wanted = MIN_CHOICES + (company as f32 * ROOM_EACH / self.size.powi(2)) as usize;
        let is_safe = |&other: &usize| {
            self.exposure[other] <= self.exposure[first] && self.depths[other] > self.depths[first] - self.size
        };
        let (mut reached, mut is_reached, mut choices) =
            (VecDeque::from([first]), vec![false; self.cells.len()], Vec::new());
        while let Some(cell) = reached.pop_front().filter(|_| choices.len() < wanted) {
            choices.extend((self.depths[cell] >= self.depths[first] + OVERRUN).then_some(cell));
            let onward = self.cells[cell].neighbours.iter().map(|&other| other as usize).filter(is_safe);
            reached.extend(onward.filter(|&other| !std::mem::replace(&mut is_reached[other], true)));
        }
        if choices.len() < MIN_CHOICES {
            choices = Vec::from_iter((0..self.cells.len()).filter(|&cell| is_reached[cell] || cell == first));
        }
        let cell = choices[random.below(choices.len())];
        let middle = self.cells[cell].position;
        Some(ground.furthest_toward(middle, middle + ground.level(random.in_disc(0.6 * self.size))))
    }

    /// The nearest cell with no wall between, if one of the nearest few has none.
    fn cell_at(&self, feet: Vec3, ground: &mut Walkable) -> Option<usize> {
        let distance = |index: usize| ((self.cells[index].position - feet) * Vec3::new(1.0, 2.0, 1.0)).length();
        let mut near = Vec::from_iter((0..self.cells.len()).filter(|&index| distance(index) < 2.0 * self.size + 1.0));
        near.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let is_open = |&index: &usize| ground.is_open(feet, self.cells[index].position);
        near.iter().copied().take(4).find(is_open).or(near.first().copied())
    }
}
