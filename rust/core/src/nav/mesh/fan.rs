//! One search outward from a goal, which answers everyone who is going there.

use glam::Vec3;

use super::marks::Marks;
use super::search::{Goal, Search};
use super::{Location, NavMesh, Scratch};

/// A search that visits fewer polygons than this is not worth sharing.
const LONG_SEARCH: u32 = 24;
/// The fan grows by at most this for one path, so that it never costs much more than it saves.
const MAX_GROWTH: u32 = 384;

/// A mesh, a goal on it, and layers.
type Purpose = (u64, Vec3, u32);

#[derive(Debug, Default)]
pub struct Fan {
    /// What the last long search was for.
    last: Option<Purpose>,
    /// What this is for.
    purpose: Option<Purpose>,
    origin: Option<Location>,
    search: Search,
    /// For each polygon, the newest entry of `arrivals` for it.
    newest: Marks<u32>,
    /// The nodes that have been reached, each with the entry before it for the same polygon.
    arrivals: Vec<(u32, Option<u32>)>,
    /// No node that is still to come costs less.
    frontier: f32,
}

/// Enough to grow a fan again as it was. Paths from a fan differ a little from others, so a save must keep it.
#[derive(Clone, Debug, Default)]
pub(crate) struct FanMemo {
    last: Option<(Vec3, u32)>,
    /// Where it starts, its layers, how many nodes it has reached, and whether those are all.
    grown: Option<(Location, u32, usize, bool)>,
}

impl Scratch {
    pub(crate) fn memo(&self, mesh: Option<&NavMesh>) -> FanMemo {
        let fan = &self.fan;
        let current = |purpose: Option<Purpose>| {
            purpose.filter(|it| Some(it.0) == mesh.map(|mesh| mesh.serial)).map(|it| (it.1, it.2))
        };
        let grown = fan.origin.zip(current(fan.purpose));
        FanMemo {
            last: current(fan.last),
            grown: grown.map(|(at, (_, layers))| (at, layers, fan.arrivals.len(), fan.frontier.is_infinite())),
        }
    }

    pub(crate) fn recall(&mut self, mesh: &NavMesh, memo: &FanMemo) {
        let fan = &mut self.fan;
        (fan.last, fan.purpose) = (memo.last.map(|(goal, layers)| (mesh.serial, goal, layers)), None);
        let Some((at, layers, count, is_whole)) = memo.grown.filter(|&(at, ..)| mesh.has(at)) else { return };
        let goal = Goal::new(mesh, at.point, at, layers);
        fan.start(mesh, &goal);
        while fan.arrivals.len() < count
            && let Some(node) = fan.search.take_cheapest()
        {
            fan.frontier = fan.search.estimate(node);
            fan.arrive(mesh, node, &goal);
        }
        if is_whole {
            fan.frontier = f32::INFINITY;
        }
    }
}

impl Fan {
    /// Takes note of an ordinary search. A second long one for the same goal starts the fan there.
    pub fn note_search(&mut self, mesh: &NavMesh, goal: &Goal, visited: u32) {
        let purpose = Some((mesh.serial, goal.at.point, goal.layers));
        // Paths are found backward, which a one-way link would not allow.
        let is_two_way = || mesh.jumps.chunk_by(|a, b| a.id == b.id).all(|ways| ways.len() == 2);
        if visited >= LONG_SEARCH
            && std::mem::replace(&mut self.last, purpose) == purpose
            && self.purpose != purpose
            && is_two_way()
        {
            self.start(mesh, goal);
        }
    }

    fn start(&mut self, mesh: &NavMesh, goal: &Goal) {
        (self.purpose, self.origin, self.frontier) =
            (Some((mesh.serial, goal.at.point, goal.layers)), Some(goal.at), 0.0);
        self.newest.reset(mesh.polygons.len());
        self.arrivals.clear();
        self.search.start(mesh, goal.at);
        self.arrive(mesh, 0, goal);
    }

    /// Fills `portals` with those on the way from the goal to `from`, if the fan reaches that far.
    /// Also returns how many polygons it visited.
    pub fn serve(&mut self, mesh: &NavMesh, from: Location, goal: &Goal, portals: &mut Vec<u32>) -> (bool, u32) {
        if self.purpose != Some((mesh.serial, goal.at.point, goal.layers)) {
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

    /// Returns the node's polygon.
    fn arrive(&mut self, mesh: &NavMesh, node: u32, goal: &Goal) -> u32 {
        let polygon = self.search.expand::<false>(mesh, node, goal);
        self.arrivals.push((node, self.newest.get(polygon)));
        self.newest.set(polygon, self.arrivals.len() as u32 - 1);
        polygon
    }
}

crate::save::persist! {
    FanMemo as SharedPathSearch { last, grown }
}
