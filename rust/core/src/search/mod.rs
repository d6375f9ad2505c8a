//! A squad's search: one map of where the target could be, and a role and a goal for each member.
//!
//! It is given only what its members believe and what they can see of the level, never a target.

mod hideouts;
mod map;

use glam::Vec3;
pub(crate) use map::SearchMap;

use crate::base::geometry::bearing;
use crate::base::{AgentKey, ObjectId, Shift, Squad};
use crate::save::{Persist, Reader, Writer, numbered, schema};

numbered! {
    /// A guard's part in a search, or in checking on a noise.
    SearchRole {
        /// It has none.
        None,
        /// It goes and looks.
        Searcher,
        /// It holds a way out of the area.
        ExitGuard,
        /// It stands and watches.
        Watcher,
    }
}

/// The minimum width of a cell, and the most cells from the centre to the rim.
const MIN_CELL_SIZE: f32 = 1.5;
const MAX_RINGS: f32 = 16.0;
/// The target is assumed to flee at least this fast, whatever its last seen speed.
const MIN_SPEED: f32 = 3.0;
/// No guard is sent to an exit until this many are searching.
const MIN_SEARCHERS: usize = 3;
/// More searchers than this in one area only get in each other's way.
const MAX_SEARCHERS: usize = 5;
/// A goal is abandoned when its local probability falls to this fraction of what it was when chosen.
const ABANDON_SHARE: f32 = 0.25;
/// A searcher walks at least this far before it changes goal, or on open ground it would spin in place.
const MIN_LEG: f32 = 2.0;
/// Cells within this distance of another searcher's goal are penalized.
const GOAL_SEPARATION: f32 = 12.0;
/// A fixed cost of any goal, in metres. With less, searchers prefer nearby cells of negligible probability.
const GOAL_COST: f32 = 12.0;

/// A lone searcher first follows the target's heading, as far as the target would run in this many seconds.
const PURSUIT_TIME: f32 = 2.0;
/// When the map's total probability falls below this, searchers ignore it and sweep the area.
const MIN_PROBABILITY: f32 = 0.02;
/// How many of the squad's recent goals a sweep keeps away from.
const RECENT_GOALS: usize = 12;

/// The height above a cell that guards look at: about a crouching head, since the mesh floats over the floor.
pub(crate) const LOOK_HEIGHT: f32 = 0.5;

/// What a guard knows as it starts to search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchLead {
    pub centre: Vec3,
    pub radius: f32,
    pub velocity: Vec3,
    /// How long ago the target was there.
    pub age: f64,
}

impl SearchLead {
    fn speed(&self) -> f32 {
        self.velocity.length().clamp(MIN_SPEED, 10.0)
    }

    pub fn cell_size(&self) -> f32 {
        MIN_CELL_SIZE.max(self.radius / MAX_RINGS)
    }
}

/// An order from a search to one member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SearchOrder {
    /// Where to go. None means stay.
    pub goal: Option<Vec3>,
    /// What to look toward once there.
    pub face: Option<Vec3>,
    /// The hiding place to open, in place of a goal.
    pub hideout: Option<ObjectId>,
    /// Whether the search has hiding places left for this member.
    pub has_hideouts_left: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchMember {
    pub key: AgentKey,
    pub can_move: bool,
    /// As its profile was at its last look.
    pub opens_hideouts: bool,
    pub role: SearchRole,
    /// The goal cell, and the local probability below which the goal is abandoned.
    goal: Option<(usize, f32)>,
    /// The hiding place that it has been sent to open, in that cell.
    hideout: Option<ObjectId>,
    /// Where it was when it was given that goal.
    set_out_from: Vec3,
    pub next_look: f64,
    /// The cell that its next look starts from.
    pub cursor: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct AreaSearch {
    pub id: u32,
    pub squad: Squad,
    pub lead: SearchLead,
    /// The waypoint graph that the map was built on, if any, and whether it was built for a flyer.
    pub graph: Option<(Option<ObjectId>, bool)>,
    /// The offset from a cell to the point that guards look at.
    pub look_offset: Vec3,
    /// When the target was at the centre.
    pub seen_at: f64,
    pub map: SearchMap,
    /// The scene's light in each cell, once a member has looked that way.
    pub light: Vec<Option<f32>>,
    pub members: Vec<SearchMember>,
    exits: Vec<usize>,
    /// The cell along the target's heading, while that is the first goal.
    pursuit: Option<usize>,
    recent_goals: Vec<usize>,
    spread_until: f64,
}

impl AreaSearch {
    pub fn shift(&mut self, shift: &Shift) {
        let cells = self.map.cells.iter_mut().map(|cell| &mut cell.position);
        let starts = self.members.iter_mut().map(|member| &mut member.set_out_from);
        shift.apply(cells.chain(starts).chain([&mut self.lead.centre]));
    }

    pub fn new(id: u32, squad: Squad, lead: SearchLead, map: SearchMap, now: f64) -> Self {
        let (exits, light, seen_at) = (map.exits(), vec![None; map.cells.len()], now - lead.age);
        let pursuit = map.ahead((PURSUIT_TIME * lead.speed()).min(0.75 * lead.radius));
        let (members, recent_goals) = (Vec::new(), Vec::new());
        let (graph, look_offset) = (None, Vec3::Y * LOOK_HEIGHT);
        let mut search = Self {
            id,
            squad,
            lead,
            graph,
            look_offset,
            seen_at,
            map,
            light,
            members,
            exits,
            pursuit,
            recent_goals,
            spread_until: seen_at,
        };
        search.spread_until = seen_at.max(now - 2.0 * f64::from(MAX_RINGS) * search.step_time());
        search
    }

    /// Whether all the cell indices of a loaded search are in range.
    fn is_valid(&self) -> bool {
        let of_members =
            self.members.iter().flat_map(|member| member.goal.map(|goal| goal.0).into_iter().chain([member.cursor]));
        let mut cells = self.pursuit.iter().chain(&self.recent_goals).copied().chain(of_members);
        self.light.len() == self.map.cells.len() && cells.all(|cell| cell < self.light.len())
    }

    fn step_time(&self) -> f64 {
        f64::from(self.lead.cell_size() / self.lead.speed())
    }

    /// Advances the map toward `now` by a few steps. Returns whether it has caught up.
    pub fn catch_up(&mut self, now: f64) -> bool {
        for _ in 0..4 {
            if self.spread_until + self.step_time() > now {
                return true;
            }
            self.spread_until += self.step_time();
            self.map.spread();
        }
        false
    }

    pub fn join(&mut self, key: AgentKey, can_move: bool, now: f64) {
        self.members.push(SearchMember {
            key,
            can_move,
            opens_hideouts: false,
            role: SearchRole::None,
            goal: None,
            hideout: None,
            set_out_from: Vec3::ZERO,
            next_look: now,
            cursor: 0,
        });
    }

    /// A member's new order, if it needs one. `is_idle` is whether it has finished the last.
    pub fn next_order(&mut self, index: usize, feet: Vec3, heading: Vec3, is_idle: bool) -> Option<SearchOrder> {
        let (member, centre) = (self.members[index], Some(self.lead.centre));
        let count = |role| self.members.iter().filter(|other| other.role == role && other.key != member.key).count();
        let is_held = |&exit: &usize| {
            self.members
                .iter()
                .any(|other| other.role == SearchRole::ExitGuard && other.goal.is_some_and(|goal| goal.0 == exit))
        };
        let exit = self.exits.iter().copied().find(|exit| !is_held(exit));
        let searchers = count(SearchRole::Searcher);
        let role = match (member.role, searchers) {
            _ if !member.can_move => SearchRole::Watcher,
            // From then on, every second guard holds an exit.
            (SearchRole::None, searchers)
                if exit.is_some() && searchers >= (count(SearchRole::ExitGuard) + MIN_SEARCHERS).min(MAX_SEARCHERS) =>
            {
                SearchRole::ExitGuard
            }
            (SearchRole::None | SearchRole::Watcher, searchers) if searchers >= MAX_SEARCHERS => SearchRole::Watcher,
            (SearchRole::ExitGuard, 1..) => SearchRole::ExitGuard,
            _ => SearchRole::Searcher,
        };
        let is_new = std::mem::replace(&mut self.members[index].role, role) != role;
        let goal = match role {
            SearchRole::Searcher => {
                let has_set_out = feet.distance(member.set_out_from) >= MIN_LEG;
                let is_spent = member.goal.is_none_or(|(cell, min)| {
                    // With other searchers present, the map already covers the target's heading, so the pursuit ends.
                    let is_relieved = self.pursuit == Some(cell) && searchers > 0;
                    match member.hideout {
                        Some(object) => self.map.hideouts.iter().all(|hideout| hideout.object != object),
                        None => is_relieved || has_set_out && self.map.local_probability(cell) < min,
                    }
                });
                if let Some((cell, _)) = member.goal.filter(|_| is_idle) {
                    // It has been there, or cannot get there.
                    self.map.clear(cell, 0.0);
                    self.map.hideouts.retain(|hideout| Some(hideout.object) != member.hideout);
                }
                (is_new || is_idle || is_spent).then(|| Some(self.next_goal(index, feet, heading)))?
            }
            _ => is_new.then_some(exit.filter(|_| role == SearchRole::ExitGuard).map(|cell| (cell, 0.0)))?,
        };
        (self.members[index].goal, self.members[index].set_out_from) = (goal, feet);
        self.members[index].hideout.take_if(|_| role != SearchRole::Searcher);
        let hideout = self.members[index].hideout;
        Some(SearchOrder {
            goal: goal.filter(|_| hideout.is_none()).map(|(cell, _)| self.map.cells[cell].position),
            hideout,
            has_hideouts_left: role == SearchRole::Searcher && self.hideouts_for(index).next().is_some(),
            face: centre.filter(|_| role != SearchRole::Searcher),
        })
    }

    fn next_goal(&mut self, index: usize, feet: Vec3, heading: Vec3) -> (usize, f32) {
        let distances = self.map.distances(self.map.nearest(feet));
        let values = self.values_for(index);
        // Turning back takes time, and looks like dithering.
        let turn = |cell: usize| bearing(feet, self.map.cells[cell].position).map_or(0.0, |way| 1.0 - way.dot(heading));
        let worth = |cell: usize, extra: f32| (values[cell] + extra) / (distances[cell] + turn(cell) + GOAL_COST);
        let (best, open) = match self.pursuit.filter(|_| self.recent_goals.is_empty() && self.members.len() == 1) {
            Some(cell) => (f32::INFINITY, (cell, 0.0)),
            None if self.map.total() < MIN_PROBABILITY => (0.0, (self.least_visited(feet, &distances), 0.0)),
            None => {
                let (best, cell) = self.best(|cell| worth(cell, 0.0));
                (best, (cell, ABANDON_SHARE * self.map.local_probability(cell)))
            }
        };
        let hideout = self.best_hideout(index, worth).filter(|&(own, _)| own >= best).map(|(_, hideout)| hideout);
        self.members[index].hideout = hideout.map(|hideout| hideout.object);
        let goal = hideout.map_or(open, |hideout| (hideout.cell, 0.0));
        self.pursuit = self.pursuit.filter(|&cell| self.recent_goals.is_empty() && cell == goal.0);
        self.recent_goals.insert(0, goal.0);
        self.recent_goals.truncate(RECENT_GOALS);
        goal
    }

    /// Each cell's local probability, lowered near other searchers' goals.
    fn values_for(&self, index: usize) -> Vec<f32> {
        let mut values: Vec<f32> = (0..self.map.cells.len()).map(|cell| self.map.local_probability(cell)).collect();
        let others =
            self.members.iter().enumerate().filter(|&(other, it)| other != index && it.role == SearchRole::Searcher);
        for (goal, _) in others.filter_map(|(_, member)| member.goal) {
            // Use walking distance, since a searcher in the next room cannot see into this one.
            for (value, distance) in values.iter_mut().zip(self.map.distances_within(goal, GOAL_SEPARATION)) {
                *value *= (distance / GOAL_SEPARATION).clamp(0.1, 1.0).powi(2);
            }
        }
        values
    }

    /// A cell far from the squad's recent goals, preferring a short walk.
    fn least_visited(&self, feet: Vec3, distances: &[f32]) -> usize {
        let (_, cell) = self.best(|cell| {
            let place = self.map.cells[cell].position;
            let gaps = self.recent_goals.iter().map(|&other| self.map.cells[other].position.distance(place));
            (gaps.fold(self.lead.radius, f32::min) + 0.1) * feet.distance(place).min(self.lead.radius)
                / (distances[cell] + self.lead.radius)
        });
        cell
    }

    fn best(&self, worth: impl Fn(usize) -> f32) -> (f32, usize) {
        let cells = (0..self.map.cells.len()).map(|cell| (worth(cell), cell));
        cells.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }
}

crate::save::persist! {
    SearchLead as SearchLead { centre, radius, velocity, age }
    SearchMember as Searcher { key, can_move, role, goal, hideout, set_out_from, cursor }
        + world_times { next_look } - unsaved { opens_hideouts }
    SearchOrder as SearchOrder { goal, face, hideout, has_hideouts_left }
}

impl Persist for AreaSearch {
    type Saved = schema::Search;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        schema::Search {
            id: self.id,
            seen_at: self.seen_at,
            spread_until: self.spread_until,
            map: self.map.save(writer),
            squad: self.squad.save(writer),
            lead: self.lead.save(writer),
            graph: self.graph.save(writer),
            look_offset: self.look_offset.save(writer),
            light: self.light.save(writer),
            members: self.members.save(writer),
            pursuit: self.pursuit.save(writer),
            recent_goals: self.recent_goals.save(writer),
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        let map = SearchMap::load(&saved.map, reader)?;
        let search = Self {
            id: saved.id.wrapping_add(reader.search_offset),
            seen_at: saved.seen_at + reader.time_offset,
            spread_until: saved.spread_until + reader.time_offset,
            exits: map.exits(),
            map,
            squad: Persist::load(&saved.squad, reader)?,
            lead: Persist::load(&saved.lead, reader)?,
            graph: Persist::load(&saved.graph, reader)?,
            look_offset: Persist::load(&saved.look_offset, reader)?,
            light: Persist::load(&saved.light, reader)?,
            members: Persist::load(&saved.members, reader)?,
            pursuit: Persist::load(&saved.pursuit, reader)?,
            recent_goals: Persist::load(&saved.recent_goals, reader)?,
        };
        Some(search).filter(Self::is_valid)
    }
}
