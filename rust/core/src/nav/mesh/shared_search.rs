//! One Dijkstra search outward from a goal, which gives paths to all agents with that goal.

use glam::Vec3;

use super::marks::Marks;
use super::search::{PathGoal, PortalSearch};
use super::{Filter, Location, MeshScratch, NavMesh};
use crate::base::ObjectId;

/// A search that visits fewer polygons than this is not worth sharing.
const LONG_SEARCH: u32 = 24;
/// The most nodes that are expanded for one path, so that sharing never costs much more than it saves.
const MAX_GROWTH: u32 = 384;

/// A mesh's serial number, a goal on it, and layers.
type SearchKey = (u64, Vec3, u32);

#[derive(Debug, Default)]
pub struct SharedSearch {
    /// The key of the last long A* search.
    last: Option<SearchKey>,
    /// The key of this search, once it has started.
    key: Option<SearchKey>,
    /// The gates that were closed to both.
    closed: Vec<ObjectId>,
    origin: Option<Location>,
    search: PortalSearch,
    /// For each polygon, the newest entry of `arrivals` for it.
    newest: Marks<u32>,
    /// The nodes that have been reached, each with the entry before it for the same polygon.
    arrivals: Vec<(u32, Option<u32>)>,
    /// A lower bound on the cost of any node not yet expanded.
    frontier: f32,
}

/// Enough to rebuild a shared search. Its paths differ slightly from A*'s, so a save must keep it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedSearchState {
    last: Option<(Vec3, u32)>,
    /// The origin, the layers, how many nodes have been expanded, and whether the search is exhausted.
    grown: Option<(Location, u32, usize, bool)>,
    closed: Vec<ObjectId>,
}

impl MeshScratch {
    pub(crate) fn shared_search_state(&self, mesh: Option<&NavMesh>) -> SharedSearchState {
        let shared = &self.shared;
        let current =
            |key: Option<SearchKey>| key.filter(|it| Some(it.0) == mesh.map(|mesh| mesh.serial)).map(|it| (it.1, it.2));
        let grown = shared.origin.zip(current(shared.key));
        SharedSearchState {
            last: current(shared.last),
            grown: grown.map(|(at, (_, layers))| (at, layers, shared.arrivals.len(), shared.frontier.is_infinite())),
            closed: shared.closed.clone(),
        }
    }

    pub(crate) fn restore_shared_search(&mut self, mesh: &NavMesh, state: &SharedSearchState) {
        let shared = &mut self.shared;
        (shared.last, shared.key) = (state.last.map(|(goal, layers)| (mesh.serial, goal, layers)), None);
        let mut closed = state.closed.clone();
        closed.sort_unstable();
        shared.closed.clone_from(&closed);
        let Some((at, layers, count, is_whole)) = state.grown.filter(|&(at, ..)| mesh.has(at)) else { return };
        let goal = PathGoal::new(mesh, at.point, at, Filter { layers, closed: &closed });
        shared.start(mesh, &goal);
        while shared.arrivals.len() < count
            && let Some(node) = shared.search.take_cheapest()
        {
            shared.frontier = shared.search.estimate(node);
            shared.arrive(mesh, node, &goal);
        }
        if is_whole {
            shared.frontier = f32::INFINITY;
        }
    }
}

impl SharedSearch {
    /// Records an A* search. A second long one in a row for the same goal starts a shared search from that goal.
    pub fn note_search(&mut self, mesh: &NavMesh, goal: &PathGoal, visited: u32) {
        let key = Some((mesh.serial, goal.at.point, goal.filter.layers));
        // Paths are found backward, which a one-way link would not allow.
        if visited < LONG_SEARCH || mesh.has_one_way_link {
            return;
        }
        if self.closed != goal.filter.closed {
            goal.filter.closed.clone_into(&mut self.closed);
            self.last = None;
            self.key = None;
        }
        if std::mem::replace(&mut self.last, key) == key && self.key != key {
            self.start(mesh, goal);
        }
    }

    fn start(&mut self, mesh: &NavMesh, goal: &PathGoal) {
        (self.key, self.origin, self.frontier) =
            (Some((mesh.serial, goal.at.point, goal.filter.layers)), Some(goal.at), 0.0);
        self.newest.reset(mesh.polygons.len());
        self.arrivals.clear();
        self.search.start(mesh, goal.at);
        self.arrive(mesh, 0, goal);
    }

    /// Fills `portals` with the corridor from the goal to `from`, if the search reaches that far. Returns whether it
    /// did, and how many polygons were visited.
    pub fn find_portals(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        goal: &PathGoal,
        portals: &mut Vec<u32>,
    ) -> (bool, u32) {
        if self.key != Some((mesh.serial, goal.at.point, goal.filter.layers)) || self.closed != goal.filter.closed {
            return (false, 0);
        }
        let entries = std::iter::successors(self.newest.get(from.polygon), |&entry| self.arrivals[entry as usize].1);
        let costs = entries
            .map(|entry| self.arrivals[entry as usize].0)
            .map(|node| (self.search.cost_on(mesh, node, from.point), node));
        let mut best = costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::INFINITY, 0));
        for visited in 0..MAX_GROWTH {
            if best.0 < self.frontier {
                self.search.trace_back(best.1, portals);
                return (true, visited);
            }
            let Some(node) = self.search.take_cheapest() else {
                self.frontier = f32::INFINITY;
                continue;
            };
            self.frontier = self.search.estimate(node);
            if self.arrive(mesh, node, goal) == from.polygon {
                let cost = self.search.cost_on(mesh, node, from.point);
                best = if cost < best.0 { (cost, node) } else { best };
            }
        }
        (false, MAX_GROWTH)
    }

    /// Expands a node, and returns its polygon.
    fn arrive(&mut self, mesh: &NavMesh, node: u32, goal: &PathGoal) -> u32 {
        let polygon = self.search.expand::<false>(mesh, node, goal);
        self.arrivals.push((node, self.newest.get(polygon)));
        self.newest.set(polygon, self.arrivals.len() as u32 - 1);
        polygon
    }
}

crate::save::persist! {
    SharedSearchState as SharedPathSearch { last, grown, closed }
}
