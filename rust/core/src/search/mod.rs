//! A squad's search: one map of where the target could be, and a role and a goal for each member.
//!
//! It is given only what its members believe and what they can see of the level, never a target.

mod map;

use glam::Vec3;
pub(crate) use map::Map;
use serde::{Deserialize, Serialize};

use crate::numbered::numbered;
use crate::simulation::{ActorKey, Squad};

numbered! {
    /// A guard's part in a search, or in checking on a noise.
    Role {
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
const MOST_RINGS: f32 = 16.0;
/// A target that was last seen going slower than this is taken to have run off all the same.
const LEAST_SPEED: f32 = 3.0;
/// Any more in one area only get in each other's way.
const MOST_SEARCHERS: usize = 5;
/// A goal is given up once this share of its promise is left.
const SPENT: f32 = 0.25;
/// Ground this near to another's goal is left to that other.
const ELBOW_ROOM: f32 = 6.0;

/// What a guard knows as it starts to search.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lead {
    pub centre: Vec3,
    pub radius: f32,
    pub velocity: Vec3,
    /// How long ago the target was there.
    pub age: f64,
}

impl Lead {
    pub fn cell_size(&self) -> f32 {
        CELL.max(self.radius / MOST_RINGS)
    }
}

/// What a search has a member do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Order {
    /// None is to stay.
    pub goal: Option<Vec3>,
    /// What to look toward once there.
    pub face: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    pub key: ActorKey,
    pub can_move: bool,
    pub role: Role,
    /// A cell, and its promise when it was chosen.
    goal: Option<(usize, f32)>,
    pub next_look: f64,
    /// The cell that its next look starts from.
    pub cursor: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Search {
    pub id: u32,
    pub squad: Squad,
    pub lead: Lead,
    /// When the target was at the centre.
    pub seen_at: f64,
    pub map: Map,
    /// The scene's light in each cell, once a member has looked that way.
    pub light: Vec<Option<f32>>,
    pub members: Vec<Member>,
    exits: Vec<usize>,
    spread_until: f64,
}

impl Search {
    pub fn new(id: u32, squad: Squad, lead: Lead, map: Map, now: f64) -> Self {
        let (exits, light, seen_at) = (map.exits(), vec![None; map.cells.len()], now - lead.age);
        let mut search =
            Self { id, squad, lead, seen_at, map, light, members: Vec::new(), exits, spread_until: seen_at };
        search.spread_until = seen_at.max(now - 2.0 * f64::from(MOST_RINGS) * search.step_time());
        search
    }

    fn step_time(&self) -> f64 {
        f64::from(self.lead.cell_size() / self.lead.velocity.length().clamp(LEAST_SPEED, 10.0))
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

    pub fn join(&mut self, key: ActorKey, can_move: bool, now: f64) {
        self.members.push(Member { key, can_move, role: Role::None, goal: None, next_look: now, cursor: 0 });
    }

    /// A member's new order, if it needs one. `is_idle` is whether it has done the last.
    pub fn direct(&mut self, index: usize, feet: Vec3, is_idle: bool) -> Option<Order> {
        let (member, centre) = (self.members[index], Some(self.lead.centre));
        let count = |role| self.members.iter().filter(|other| other.role == role && other.key != member.key).count();
        let is_held = |&exit: &usize| {
            self.members
                .iter()
                .any(|other| other.role == Role::ExitGuard && other.goal.is_some_and(|goal| goal.0 == exit))
        };
        let exit = self.exits.iter().copied().find(|exit| !is_held(exit));
        let role = match (member.role, count(Role::Searcher)) {
            _ if !member.can_move => Role::Watcher,
            // Two search for each that holds an exit.
            (Role::None, searchers)
                if exit.is_some() && searchers >= (2 * count(Role::ExitGuard) + 2).min(MOST_SEARCHERS) =>
            {
                Role::ExitGuard
            }
            (Role::None | Role::Watcher, searchers) if searchers >= MOST_SEARCHERS => Role::Watcher,
            (Role::ExitGuard, 1..) => Role::ExitGuard,
            _ => Role::Searcher,
        };
        let is_new = std::mem::replace(&mut self.members[index].role, role) != role;
        let goal = match role {
            Role::Searcher => {
                let is_spent = member.goal.is_none_or(|(cell, promise)| self.map.promise(cell) < SPENT * promise);
                if let Some((cell, _)) = member.goal.filter(|_| is_idle) {
                    // It has been there, or cannot get there.
                    self.map.clear(cell, 0.0);
                }
                (is_new || is_idle || is_spent).then(|| Some(self.best_goal(index, feet)))?
            }
            _ => is_new.then_some(exit.filter(|_| role == Role::ExitGuard))?,
        };
        self.members[index].goal = goal.map(|cell| (cell, self.map.promise(cell)));
        Some(Order {
            goal: goal.map(|cell| self.map.cells[cell].position),
            face: centre.filter(|_| role != Role::Searcher),
        })
    }

    /// The most chance for the least walk, away from where the others are going.
    fn best_goal(&self, index: usize, feet: Vec3) -> usize {
        let distances = self.map.distances(self.map.nearest(feet));
        let others =
            self.members.iter().enumerate().filter(|&(other, member)| other != index && member.role == Role::Searcher);
        let taken: Vec<Vec3> = others.filter_map(|(_, member)| Some(self.map.cells[member.goal?.0].position)).collect();
        let worth = |cell: usize| {
            let crowding =
                |goal: &Vec3| (goal.distance(self.map.cells[cell].position) / ELBOW_ROOM).clamp(0.1, 1.0).powi(2);
            (self.map.promise(cell) + 1e-9) * taken.iter().map(crowding).product::<f32>() / (distances[cell] + 4.0)
        };
        (0..distances.len())
            .map(|cell| (worth(cell), cell))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |(_, cell)| cell)
    }
}
