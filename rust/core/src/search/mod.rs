//! A squad's search: one map of where the target could be, and a role and a goal for each member.
//!
//! It is given only what its members believe and what they can see of the level, never a target.

mod map;

use glam::Vec3;
pub(crate) use map::Map;

use crate::base::geometry::bearing;
use crate::base::{AgentKey, ObjectId, Squad};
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

/// The least width of a cell, and how many there are at most from the centre to the rim.
const CELL: f32 = 1.5;
const MAX_RINGS: f32 = 16.0;
/// A target that was last seen going slower than this is taken to have run off all the same.
const MIN_SPEED: f32 = 3.0;
/// Nobody is spared for an exit until this many search.
const MIN_SEARCHERS: usize = 3;
/// Any more in one area only get in each other's way.
const MAX_SEARCHERS: usize = 5;
/// A goal is given up once this share of its promise is left.
const SPENT: f32 = 0.25;
/// A searcher walks this far before it changes its mind, or on open ground it would only spin round.
const MIN_LEG: f32 = 2.0;
/// Ground this near to another's goal is left to that other.
const ELBOW_ROOM: f32 = 12.0;
/// What any goal costs, in metres, besides the walk. With less, searchers pick at scraps that are near.
const GOAL_COST: f32 = 12.0;

/// One who searches alone first follows the target's heading for as far as that would run in this time.
const PURSUIT: f32 = 2.0;
/// With less chance than this left on the map, it says nothing more, and searchers walk the area.
const EXHAUSTED: f32 = 0.02;
/// How many of the squad's last goals such a walk keeps away from.
const TRAIL: usize = 12;

/// A look is at about the head of someone who crouches, over a mesh that floats.
pub(crate) const LOOK_HEIGHT: f32 = 0.5;

/// What a guard knows as it starts to search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub centre: Vec3,
    pub radius: f32,
    pub velocity: Vec3,
    /// How long ago the target was there.
    pub age: f64,
}

impl Lead {
    fn speed(&self) -> f32 {
        self.velocity.length().clamp(MIN_SPEED, 10.0)
    }

    pub fn cell_size(&self) -> f32 {
        CELL.max(self.radius / MAX_RINGS)
    }
}

/// What a search has a member do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SearchOrder {
    /// None is to stay.
    pub goal: Option<Vec3>,
    /// What to look toward once there.
    pub face: Option<Vec3>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub key: AgentKey,
    pub can_move: bool,
    pub role: SearchRole,
    /// A cell, and the promise below which it is no longer worth the walk.
    goal: Option<(usize, f32)>,
    /// Where it was when it was given that goal.
    set_out_from: Vec3,
    pub next_look: f64,
    /// The cell that its next look starts from.
    pub cursor: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Search {
    pub id: u32,
    pub squad: Squad,
    pub lead: Lead,
    /// The waypoint graph that its map is of, if any, and whether as a flyer sees that.
    pub ways: Option<(Option<ObjectId>, bool)>,
    /// From a cell to where it is looked at.
    pub look_offset: Vec3,
    /// When the target was at the centre.
    pub seen_at: f64,
    pub map: Map,
    /// The scene's light in each cell, once a member has looked that way.
    pub light: Vec<Option<f32>>,
    pub members: Vec<Member>,
    exits: Vec<usize>,
    /// The cell along the target's heading, while that is the first goal.
    pursuit: Option<usize>,
    trail: Vec<usize>,
    spread_until: f64,
}

impl Search {
    pub fn new(id: u32, squad: Squad, lead: Lead, map: Map, now: f64) -> Self {
        let (exits, light, seen_at) = (map.exits(), vec![None; map.cells.len()], now - lead.age);
        let pursuit = map.ahead((PURSUIT * lead.speed()).min(0.75 * lead.radius));
        let (members, trail) = (Vec::new(), Vec::new());
        let (ways, look_offset) = (None, Vec3::Y * LOOK_HEIGHT);
        let mut search = Self {
            id,
            squad,
            lead,
            ways,
            look_offset,
            seen_at,
            map,
            light,
            members,
            exits,
            pursuit,
            trail,
            spread_until: seen_at,
        };
        search.spread_until = seen_at.max(now - 2.0 * f64::from(MAX_RINGS) * search.step_time());
        search
    }

    /// Whether one that has been read from a save has only indices that it can use.
    fn is_valid(&self) -> bool {
        let of_members =
            self.members.iter().flat_map(|member| member.goal.map(|goal| goal.0).into_iter().chain([member.cursor]));
        let mut cells = self.pursuit.iter().chain(&self.trail).copied().chain(of_members);
        self.light.len() == self.map.cells.len() && cells.all(|cell| cell < self.light.len())
    }

    fn step_time(&self) -> f64 {
        f64::from(self.lead.cell_size() / self.lead.speed())
    }

    /// Brings the map up to now, a few steps at a time. Returns whether it is.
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
        self.members.push(Member {
            key,
            can_move,
            role: SearchRole::None,
            goal: None,
            set_out_from: Vec3::ZERO,
            next_look: now,
            cursor: 0,
        });
    }

    /// A member's new order, if it needs one. `is_idle` is whether it has done the last.
    pub fn direct(&mut self, index: usize, feet: Vec3, heading: Vec3, is_idle: bool) -> Option<SearchOrder> {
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
                let is_spent = member.goal.is_none_or(|(cell, least)| {
                    // A squad has the ground ahead in its map, and better things to do than walk it.
                    let is_relieved = self.pursuit == Some(cell) && searchers > 0;
                    is_relieved || has_set_out && self.map.promise(cell) < least
                });
                if let Some((cell, _)) = member.goal.filter(|_| is_idle) {
                    // It has been there, or cannot get there.
                    self.map.clear(cell, 0.0);
                }
                (is_new || is_idle || is_spent).then(|| Some(self.next_goal(index, feet, heading)))?
            }
            _ => is_new.then_some(exit.filter(|_| role == SearchRole::ExitGuard).map(|cell| (cell, 0.0)))?,
        };
        (self.members[index].goal, self.members[index].set_out_from) = (goal, feet);
        Some(SearchOrder {
            goal: goal.map(|(cell, _)| self.map.cells[cell].position),
            face: centre.filter(|_| role != SearchRole::Searcher),
        })
    }

    fn next_goal(&mut self, index: usize, feet: Vec3, heading: Vec3) -> (usize, f32) {
        let goal = match self.pursuit.filter(|_| self.trail.is_empty() && self.members.len() == 1) {
            Some(cell) => (cell, 0.0),
            None if self.map.total() < EXHAUSTED => (self.least_trodden(feet), 0.0),
            None => {
                let cell = self.likeliest(index, feet, heading);
                (cell, SPENT * self.map.promise(cell))
            }
        };
        self.pursuit = self.pursuit.filter(|&cell| self.trail.is_empty() && cell == goal.0);
        self.trail.insert(0, goal.0);
        self.trail.truncate(TRAIL);
        goal
    }

    /// The most chance for the least walk, away from where the others are going.
    fn likeliest(&self, index: usize, feet: Vec3, heading: Vec3) -> usize {
        let distances = self.map.distances(self.map.nearest(feet));
        let mut prospects: Vec<f32> = (0..distances.len()).map(|cell| self.map.promise(cell)).collect();
        let others =
            self.members.iter().enumerate().filter(|&(other, it)| other != index && it.role == SearchRole::Searcher);
        for (goal, _) in others.filter_map(|(_, member)| member.goal) {
            // By the walk, since a friend in the next room sees nothing of this one.
            for (prospect, distance) in prospects.iter_mut().zip(self.map.distances(goal)) {
                *prospect *= (distance / ELBOW_ROOM).clamp(0.1, 1.0).powi(2);
            }
        }
        // Turning back takes time, and looks like dithering.
        let turn = |cell: usize| bearing(feet, self.map.cells[cell].position).map_or(0.0, |way| 1.0 - way.dot(heading));
        self.best(|cell| prospects[cell] / (distances[cell] + turn(cell) + GOAL_COST))
    }

    /// Far from where the squad has lately been sent, but not across the area if that can be helped.
    fn least_trodden(&self, feet: Vec3) -> usize {
        let distances = self.map.distances(self.map.nearest(feet));
        self.best(|cell| {
            let place = self.map.cells[cell].position;
            let gaps = self.trail.iter().map(|&other| self.map.cells[other].position.distance(place));
            (gaps.fold(self.lead.radius, f32::min) + 0.1) * feet.distance(place).min(self.lead.radius)
                / (distances[cell] + self.lead.radius)
        })
    }

    fn best(&self, worth: impl Fn(usize) -> f32) -> usize {
        let cells = (0..self.map.cells.len()).map(|cell| (worth(cell), cell));
        cells.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, cell)| cell)
    }
}

crate::save::persist! {
    Lead as SearchLead { centre, radius, velocity, age }
    Member as Searcher { key, can_move, role, goal, set_out_from, cursor }
        + world_times { next_look }
    SearchOrder as SearchOrder { goal, face }
}

impl Persist for Search {
    type Saved = schema::Search;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        schema::Search {
            id: self.id,
            seen_at: self.seen_at,
            spread_until: self.spread_until,
            map: self.map.save(writer),
            squad: self.squad.save(writer),
            lead: self.lead.save(writer),
            ways: self.ways.save(writer),
            look_offset: self.look_offset.save(writer),
            light: self.light.save(writer),
            members: self.members.save(writer),
            pursuit: self.pursuit.save(writer),
            trail: self.trail.save(writer),
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        let map = Map::load(&saved.map, reader)?;
        let search = Self {
            id: saved.id.wrapping_add(reader.search_offset),
            seen_at: saved.seen_at + reader.time_offset,
            spread_until: saved.spread_until + reader.time_offset,
            exits: map.exits(),
            map,
            squad: Persist::load(&saved.squad, reader)?,
            lead: Persist::load(&saved.lead, reader)?,
            ways: Persist::load(&saved.ways, reader)?,
            look_offset: Persist::load(&saved.look_offset, reader)?,
            light: Persist::load(&saved.light, reader)?,
            members: Persist::load(&saved.members, reader)?,
            pursuit: Persist::load(&saved.pursuit, reader)?,
            trail: Persist::load(&saved.trail, reader)?,
        };
        Some(search).filter(Self::is_valid)
    }
}
