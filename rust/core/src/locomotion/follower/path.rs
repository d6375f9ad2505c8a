//! The part of a path that is still to come, and what it was planned for.

use std::collections::VecDeque;

use glam::Vec3;

use crate::base::Shift;
use crate::base::geometry::{bearing, flat_distance};
use crate::locomotion::context::MoveContext;
use crate::nav::PathPoint;
use crate::save::{Persist, Reader, Writer, schema};

/// A move that has to start again more often than this is stuck.
const MAX_RESTARTS: u8 = 3;

/// What the end of a path is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ending {
    /// A point on the way to the goal.
    OnTheWay,
    /// The goal. On a mesh, that is judged when the body gets there.
    Arrives,
    /// As near to the goal as the graph leads.
    FallsShort,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub goal: Vec3,
    pub made_at: f64,
    /// The revision of the world's navigation that it is known to suit.
    pub revision: u32,
    /// The serial number of the graph, or 0 on a mesh.
    pub serial: u32,
    pub ending: Ending,
    /// On a mesh, the point on the way that it was planned to. It is planned for again if the mesh changes.
    pub via: Option<Vec3>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    is_on_graph: bool,
    plan: Option<Plan>,
    points: VecDeque<PathPoint>,
    /// The last point passed.
    behind: Vec3,
    /// Where the last leap should have put the body.
    landing: Option<Vec3>,
    /// How often the body has been found somewhere other than where its path led.
    restarts: u8,
    /// Whether it has fallen short once, and so has looked for a way on from there.
    has_retried: bool,
}

impl Path {
    /// Empties it for a new move, or for the other kind of ground.
    pub fn reset(&mut self, is_on_graph: bool) {
        self.clear();
        self.is_on_graph = is_on_graph;
        self.restarts = 0;
        self.has_retried = false;
    }

    /// Empties it, so that it is planned again.
    pub fn clear(&mut self) {
        self.plan = None;
        self.clear_points();
    }

    pub fn clear_points(&mut self) {
        self.points.clear();
        self.landing = None;
    }

    /// Empties it after a fall. Returns false if there have been too many.
    pub fn restart(&mut self) -> bool {
        self.clear();
        self.restarts = self.restarts.saturating_add(1);
        self.restarts <= MAX_RESTARTS
    }

    /// Empties it and returns true, the first time that it has fallen short.
    pub fn retry(&mut self) -> bool {
        let is_first = !std::mem::replace(&mut self.has_retried, true);
        if is_first {
            self.clear();
        }
        is_first
    }

    pub fn set_plan(&mut self, plan: Plan) {
        self.plan = Some(plan);
    }

    /// Adds points. `start` is where they lead from, if there are none before them.
    pub fn extend(&mut self, start: Vec3, points: impl IntoIterator<Item = PathPoint>) {
        if self.points.is_empty() {
            self.behind = start;
        }
        self.points.extend(points);
    }

    /// Takes off the next point.
    pub fn pass(&mut self) -> Option<PathPoint> {
        self.points.pop_front().inspect(|point| self.behind = point.position)
    }

    pub fn expect_landing(&mut self, place: Vec3) {
        self.landing = Some(place);
    }

    pub fn take_landing(&mut self) -> Option<Vec3> {
        self.landing.take()
    }

    /// After a load: a path that was up to date on the `old` revision is so on the `new`, and any other is not.
    pub fn renumber(&mut self, old: Option<u32>, new: u32) {
        if let Some(plan) = &mut self.plan {
            // A save has no revision for a graph's path.
            let is_current = if self.is_on_graph { old.is_some() } else { Some(plan.revision) == old };
            plan.revision = if is_current { new } else { new.wrapping_sub(2) };
        }
    }

    pub fn shift(&mut self, shift: &Shift) {
        let plan = self.plan.iter_mut().flat_map(|plan| plan.via.iter_mut().chain([&mut plan.goal]));
        shift.apply(plan.chain(&mut self.landing).chain([&mut self.behind]));
        for point in &mut self.points {
            point.shift(shift);
        }
    }

    pub fn is_on_graph(&self) -> bool {
        self.is_on_graph
    }

    /// The plan, unless it was made for the other kind of ground.
    pub fn plan_for(&self, body: &MoveContext) -> Option<Plan> {
        self.plan.filter(|_| self.is_on_graph == body.graph.is_some())
    }

    pub fn ends_on_the_way(&self) -> bool {
        self.plan.is_some_and(|plan| plan.ending == Ending::OnTheWay)
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<&PathPoint> {
        self.points.get(index)
    }

    pub fn points_mut(&mut self) -> &mut VecDeque<PathPoint> {
        &mut self.points
    }

    pub fn points(&self) -> &VecDeque<PathPoint> {
        &self.points
    }

    pub fn behind(&self) -> Vec3 {
        self.behind
    }

    pub fn end(&self) -> Option<Vec3> {
        self.points.back().map(|point| point.position)
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.points.iter().map(|point| point.position)
    }

    /// The level direction to the next point that is not straight above or below.
    pub fn direction(&self, feet: Vec3) -> Option<Vec3> {
        self.positions().find_map(|point| bearing(feet, point))
    }

    /// The length that is left. On a mesh, height is left out.
    pub fn remaining(&self, feet: Vec3) -> f32 {
        match self.is_on_graph {
            true => length(feet, self.positions(), Vec3::distance),
            false => length(feet, self.positions(), flat_distance),
        }
    }

    /// The point that lies a distance along it, or its end.
    pub fn point_after(&self, feet: Vec3, distance: f32) -> Vec3 {
        let (mut at, mut left) = (feet, distance);
        for point in self.positions() {
            let length = at.distance(point);
            at = at.move_towards(point, left);
            left -= length;
            if left <= 0.0 {
                break;
            }
        }
        at
    }
}

/// The length of a line from `start` through some points.
pub(super) fn length(start: Vec3, points: impl Iterator<Item = Vec3>, distance: impl Fn(Vec3, Vec3) -> f32) -> f32 {
    points.fold((0.0, start), |(sum, last), point| (sum + distance(last, point), point)).0
}

/// A save has separate fields for a mesh path and a graph path.
impl Persist for Path {
    type Saved = schema::PathFollower;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        if !self.is_on_graph {
            let plan = self.plan.map(|Plan { goal, made_at, revision, via, .. }| schema::MeshPlan {
                goal: goal.save(writer),
                made_at,
                revision,
                via: via.save(writer),
            });
            let ahead = self.points.iter().map(|point| point.save_as_corner(writer)).collect();
            return schema::PathFollower { plan, ahead, behind: self.behind.save(writer), ..Default::default() };
        }
        let plan = self.plan.map(|Plan { goal, made_at, serial, ending, .. }| schema::GraphPlan {
            goal: goal.save(writer),
            made_at,
            serial,
            ending: ending.save(writer),
        });
        let graph_path = schema::GraphPath {
            plan,
            legs: self.points.iter().map(|point| point.save_as_leg(writer)).collect(),
            restarts: self.restarts,
            has_retried: self.has_retried,
            landing: self.landing.save(writer),
        };
        schema::PathFollower { graph_path: Some(graph_path), ..Default::default() }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        let Some(path) = &saved.graph_path else {
            let plan = saved.plan.as_ref().map(|plan| Plan {
                goal: plan.goal.0.into(),
                made_at: plan.made_at,
                revision: plan.revision,
                serial: 0,
                ending: if plan.via.is_some() { Ending::OnTheWay } else { Ending::Arrives },
                via: plan.via.map(|via| via.0.into()),
            });
            let points = saved.ahead.iter().map(|it| PathPoint::load_corner(it, reader)).collect::<Option<_>>()?;
            return Some(Self { plan, points, behind: saved.behind.0.into(), ..Self::default() });
        };
        let plan = match path.plan {
            Some(schema::GraphPlan { goal, made_at, serial, ending }) => {
                let ending = Ending::load(&ending, reader)?;
                Some(Plan { goal: goal.0.into(), made_at, revision: 0, serial, ending, via: None })
            }
            None => None,
        };
        Some(Self {
            is_on_graph: true,
            plan,
            points: path.legs.iter().map(|leg| PathPoint::load_leg(leg, reader)).collect::<Option<_>>()?,
            behind: Vec3::ZERO,
            landing: Persist::load(&path.landing, reader)?,
            restarts: path.restarts,
            has_retried: path.has_retried,
        })
    }
}

crate::save::persist_enum!(Ending { 0 OnTheWay, 1 Arrives, 2 FallsShort });
