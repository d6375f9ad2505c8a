//! The search for the portals that a cheap path passes through.
//!
//! This is A* over portals. Distances between fixed points on portals are badly wrong for long or thin polygons, so
//! each node carries the funnel (string-pulling) state of its path instead: the last bend, and the wedge that is
//! visible from there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};

use super::geometry::{fraction, nearest_on_segment, side};
use super::marks::Marks;
use super::{Filter, Location, NavMesh, Polygon, Portal};

/// The goal and constraints of a search, with lower bounds for its heuristic.
pub struct PathGoal<'a> {
    pub at: Location,
    pub filter: Filter<'a>,
    /// The lowest travel cost of any usable region.
    pub rate: f32,
    /// A lower bound on the remaining cost from the start of any link that is cheaper than walking.
    from_shortcut: f32,
    /// A lower bound on the cost of a whole path over such a link.
    pub by_shortcut: f32,
    /// The maximum cost of a path.
    pub limit: f32,
    /// Portals near these points are closed.
    pub closed: Vec<Vec3>,
}

impl<'a> PathGoal<'a> {
    pub fn new(mesh: &NavMesh, from: Vec3, at: Location, filter: Filter<'a>) -> Self {
        let usable = mesh.costs.iter().filter(|costs| costs.layers & filter.layers != 0);
        let rate = usable.map(|costs| costs.travel).fold(f32::INFINITY, f32::min);
        let (mut to_shortcut, mut from_shortcut) = (f32::INFINITY, f32::INFINITY);
        for jump in &mesh.jumps {
            if jump.cost < rate * jump.start.distance(jump.end) && mesh.gates.allows_jump(jump, filter) {
                to_shortcut = to_shortcut.min(rate * from.distance(jump.start));
                from_shortcut = from_shortcut.min(jump.cost + rate * jump.end.distance(at.point));
            }
        }
        Self {
            at,
            filter,
            rate,
            from_shortcut,
            by_shortcut: to_shortcut + from_shortcut,
            limit: f32::INFINITY,
            closed: Vec::new(),
        }
    }
}

/// The funnel at the end of a string-pulled path. It is fully open while a side equals the bend.
#[derive(Clone, Copy, Debug)]
struct Funnel {
    bend: Vec3,
    /// The cost of the path up to `bend`.
    cost: f32,
    left: Vec3,
    right: Vec3,
}

impl Funnel {
    fn open(bend: Vec3, cost: f32) -> Self {
        Self { bend, cost, left: bend, right: bend }
    }

    fn bent_at(&self, bend: Vec3, rate: f32) -> Self {
        Self::open(bend, self.cost + rate * self.bend.distance(bend))
    }

    /// The side of the funnel that a whole segment lies beyond, if any.
    fn occluding_side(&self, left: Vec3, right: Vec3) -> Option<Vec3> {
        if side(self.bend, self.left, right) > 0.0 {
            Some(self.left)
        } else {
            (side(self.bend, self.right, left) < 0.0).then_some(self.right)
        }
    }

    fn narrowed(mut self, portal: &Portal) -> Self {
        // A portal that touches the bend does not narrow the funnel.
        if portal.left == self.bend || portal.right == self.bend {
            return self;
        }
        if side(self.bend, self.left, portal.left) <= 0.0 {
            self.left = portal.left;
        }
        if side(self.bend, self.right, portal.right) >= 0.0 {
            self.right = portal.right;
        }
        self
    }

    /// Advances the funnel, which last passed through `entry`, through `exit`.
    fn through(mut self, entry: Option<&Portal>, exit: &Portal, rate: f32) -> Self {
        if let (Some(entry), Some(bend)) = (entry, self.occluding_side(exit.left, exit.right)) {
            self = self.bent_at(bend, rate).narrowed(entry);
            if let Some(bend) = self.occluding_side(exit.left, exit.right) {
                self = self.bent_at(bend, rate);
            }
        }
        self.narrowed(exit)
    }

    /// The cost of the path as far as `point`, on the portal last passed.
    fn cost_to(&self, point: Vec3, rate: f32) -> f32 {
        let bent = self.occluding_side(point, point).map(|bend| self.bent_at(bend, rate));
        bent.unwrap_or(*self).bent_at(point, rate).cost
    }

    /// Ends the path at the point of `portal` that is best for continuing to `goal`.
    fn ended_on(&self, portal: &Portal, goal: Vec3, rate: f32) -> Self {
        let point = crossing(portal, self.bend, goal);
        match self.occluding_side(point, point) {
            None => self.bent_at(point, rate),
            Some(bend) => self.bent_at(bend, rate).bent_at(crossing(portal, bend, goal), rate),
        }
    }
}

/// The point of a portal on the shortest path in XZ between two points.
fn crossing(portal: &Portal, from: Vec3, to: Vec3) -> Vec3 {
    let span = portal.right - portal.left;
    let (edge, from, to) = (span.xz(), (from - portal.left).xz(), (to - portal.left).xz());
    let (before, after) = (edge.perp_dot(from).abs(), edge.perp_dot(to).abs() + 1e-9);
    let along = edge.dot(from) * after + edge.dot(to) * before;
    portal.left + span * fraction(along, (before + after) * edge.length_squared())
}

#[derive(Clone, Copy, Debug)]
struct Node {
    funnel: Funnel,
    /// The portal just passed, and the node before it. The first node has neither.
    parent: Option<(u32, u32)>,
    polygon: u32,
    scores: Vec3,
}

/// The lowest scores of the nodes on one portal: the estimate for the whole path, and the costs to the portal's two
/// ends. A node is kept if it improves any of them, since the best path may continue from either end.
#[derive(Clone, Copy, Debug)]
struct PortalScores {
    scores: Vec3,
    expanded: u32,
}

impl Default for PortalScores {
    fn default() -> Self {
        Self { scores: Vec3::INFINITY, expanded: 0 }
    }
}

/// A score must fall to this fraction of the portal's best to get a new node.
const IMPROVEMENT: f32 = 0.9999;
/// A closed door blocks the portals within this distance, which covers both ends of its doorway.
const CLOSED_RADIUS: f32 = 1.0;
/// Bounds the work on each portal, whatever the geometry.
const MAX_EXPANSIONS: u32 = 4;

#[derive(Debug, Default)]
pub struct PortalSearch {
    nodes: Vec<Node>,
    records: Marks<PortalScores>,
    /// The open list. Each entry has a cost's bits, which sort as the cost does, above a node's index.
    open: BinaryHeap<Reverse<u64>>,
    /// How many nodes the last search expanded.
    pub visited: u32,
}

impl PortalSearch {
    /// Fills `portals` with the corridor from `from` to the goal. Returns whether there is one.
    pub fn run(&mut self, mesh: &NavMesh, from: Location, goal: &PathGoal, portals: &mut Vec<u32>) -> bool {
        self.start(mesh, from);
        let mut current = 0;
        while self.nodes[current as usize].polygon != goal.at.polygon {
            self.expand::<true>(mesh, current, goal);
            let Some(next) = self.take_cheapest().filter(|&next| self.estimate(next) <= goal.limit) else {
                portals.clear();
                return false;
            };
            current = next;
        }
        self.trace_back(current, portals);
        true
    }

    /// Resets the search to its start node, which has index 0.
    pub fn start(&mut self, mesh: &NavMesh, from: Location) {
        self.nodes.clear();
        self.open.clear();
        self.records.reset(mesh.portals.len());
        self.visited = 0;
        self.nodes.push(Node {
            funnel: Funnel::open(from.point, 0.0),
            parent: None,
            polygon: from.polygon,
            scores: Vec3::ZERO,
        });
    }

    /// Fills `portals` with those on the way to a node.
    pub fn trace_back(&self, mut node: u32, portals: &mut Vec<u32>) {
        portals.clear();
        while let Some((portal, parent)) = self.nodes[node as usize].parent {
            portals.push(portal);
            node = parent;
        }
        portals.reverse();
    }

    pub fn estimate(&self, node: u32) -> f32 {
        self.nodes[node as usize].scores.x
    }

    /// The cost of the path through a node to a point of its polygon.
    pub fn cost_on(&self, mesh: &NavMesh, node: u32, point: Vec3) -> f32 {
        let node = &self.nodes[node as usize];
        let entry = node.parent.map(|(portal, _)| &mesh.portals[portal as usize]).filter(|entry| entry.jump.is_none());
        let exit = Portal { left: point, right: point, to: node.polygon, overlap: 0.0, jump: None };
        let rate = mesh.travel_cost(mesh.polygon(node.polygon));
        node.funnel.through(entry, &exit, rate).bent_at(point, rate).cost
    }

    pub fn take_cheapest(&mut self) -> Option<u32> {
        loop {
            let index = self.open.pop()?.0 as u32;
            let node = &self.nodes[index as usize];
            let (portal, _) = node.parent?;
            let mut record = self.records.get(portal)?;
            if record.expanded < MAX_EXPANSIONS && (node.scores * IMPROVEMENT).cmple(record.scores).any() {
                record.expanded += 1;
                self.records.set(portal, record);
                return Some(index);
            }
        }
    }

    /// Adds a node's successors, and returns its polygon. Without `HAS_HEURISTIC`, this is Dijkstra's algorithm.
    pub fn expand<const HAS_HEURISTIC: bool>(&mut self, mesh: &NavMesh, index: u32, goal: &PathGoal) -> u32 {
        self.visited += 1;
        let node = self.nodes[index as usize];
        let polygon = mesh.polygon(node.polygon);
        let rate = mesh.travel_cost(polygon);
        let entry = node.parent.map(|(portal, _)| &mesh.portals[portal as usize]);
        let entry = entry.filter(|entry| entry.jump.is_none());
        // Turning back only pays where it leads to cheaper ground.
        let behind = entry.and(node.parent).map(|(_, parent)| self.nodes[parent as usize].polygon);
        let behind = behind.filter(|&behind| mesh.travel_cost(mesh.polygon(behind)) >= rate);

        for number in polygon.first_portal..polygon.end_portal {
            let portal = &mesh.portals[number as usize];
            let next = mesh.polygon(portal.to);
            let jump = portal.jump.map(|jump| &mesh.jumps[jump as usize]);
            let usable = match jump {
                Some(jump) => mesh.gates.allows_jump(jump, goal.filter),
                None => Some(portal.to) != behind,
            };
            let is_closed =
                |&closed: &Vec3| nearest_on_segment(portal.left, portal.right, closed).distance(closed) < CLOSED_RADIUS;
            if !usable || !mesh.gates.allows(next, goal.filter) || goal.closed.iter().any(is_closed) {
                continue;
            }

            let mut funnel = node.funnel.through(entry, portal, rate);
            let mut end = funnel.ended_on(portal, if HAS_HEURISTIC { goal.at.point } else { funnel.bend }, rate);
            if let Some(jump) = jump {
                end = Funnel::open(jump.end, end.cost + jump.cost);
            }
            if jump.is_some() || next.region != polygon.region {
                let enter_cost = mesh.costs[next.region as usize].enter;
                funnel.cost += enter_cost;
                end.cost += enter_cost;
            }
            if jump.is_some() || mesh.travel_cost(next) != rate {
                funnel = end;
            }

            let onward = if HAS_HEURISTIC { onward_rate(mesh, portal, next, goal) } else { 0.0 };
            let estimate = end.cost + onward * end.bend.distance(goal.at.point);
            let [left, right] = [portal.left, portal.right].map(|end| match jump {
                Some(_) => funnel.cost,
                None => funnel.cost_to(end, mesh.travel_cost(next)),
            });
            let scores = Vec3::new(estimate, left, right);
            let record = self.records.get(number).unwrap_or_default();
            if scores.cmplt(record.scores * IMPROVEMENT).any() {
                self.records.set(number, PortalScores { scores: scores.min(record.scores), ..record });
                let child = self.nodes.len() as u64;
                self.nodes.push(Node { funnel, parent: Some((number, index)), polygon: portal.to, scores });
                let mut order = estimate;
                if HAS_HEURISTIC && portal.to != goal.at.polygon {
                    order = order.min(goal.by_shortcut.max(end.cost + goal.from_shortcut));
                }
                self.open.push(Reverse(u64::from(order.to_bits()) << 32 | child));
            }
        }
        node.polygon
    }
}

/// The search stops on entering the goal's polygon, so the estimate must be exact there.
fn onward_rate(mesh: &NavMesh, portal: &Portal, next: &Polygon, goal: &PathGoal) -> f32 {
    if portal.to == goal.at.polygon { mesh.travel_cost(next) } else { goal.rate }
}
