//! Follows a path to one goal, over a mesh or a waypoint graph.
//!
//! The follower decides when to plan, when a move has arrived or failed, and what to do when the body is stuck.
//! `on_mesh` and `on_graph` hold only what differs: how a path is found, and when one of its points is reached.

mod on_graph;
mod on_mesh;
mod path;
mod stepping;
mod stuck;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use glam::Vec3;
use path::{Ending, Path, Plan};
use stepping::Approach;
pub(super) use stepping::{Effort, Step};
use stuck::StuckDetector;

use super::context::MoveContext;
use super::ground::{Ground, Surface};
use super::headway::Headway;
use super::motion::MoveResult;
use super::moves::Way;
use super::steering::Circling;
use crate::base::geometry::{bearing, flat_distance, ground_distance};
use crate::base::{ObjectId, Random, Shift};
use crate::nav::avoidance::{Course, MoveGoal};
use crate::nav::{EnginePaths, GOAL_SLACK, NavMap, PathLink, PathPoint, Pathfinder, Traveller, go_round};
use crate::save::{Persist, Reader, Writer, schema};

/// A body that is off its line cuts a corner only from this near. A longer shortcut might cross costly ground.
const CUTTING_DISTANCE: f32 = 1.5;
/// A course's trend is toward the point this far along the path.
const TREND_DISTANCE: f32 = 3.0;
/// The fewest seconds between paths to a goal that keeps moving.
const REPLAN_INTERVAL: f64 = 0.25;
/// Such a goal gets a new path once it has moved by this share of the way that is left.
const REPLAN_DRIFT: f32 = 0.1;
/// An exact move gets this many seconds for the last of its way, since the body may not fit there.
const SETTLING_TIME: f32 = 0.3;

#[derive(Clone, Debug, Default)]
pub(super) struct PathFollower {
    goal: Vec3,
    /// It is enough to get this near to the goal.
    within: f32,
    /// Whether to go straight, with no path.
    is_direct: bool,
    /// A radius round the goal, within which the real goal has yet to be drawn.
    wander: Option<(f32, Random)>,
    /// Points to pass on the way, not yet planned for.
    via: VecDeque<Vec3>,
    path: Path,
    stuck: StuckDetector,
    crowd: CrowdProgress,
    /// How the move ends if there is no other way than a link that it has turned back from.
    turned_back: Option<MoveResult>,
    /// Whether its path falls short only because of obstacles.
    is_cut_off: bool,
    /// For how many more seconds, once it is near, it tries to get exactly to the goal.
    settling_time: f32,
}

/// What steering keeps for the length of one move.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CrowdProgress {
    pub headway: Headway,
    pub circling: Circling,
}

impl PathFollower {
    pub fn start(&mut self, goal: Vec3, within: f32) {
        self.set_goal(goal, within);
        self.wander = None;
        self.via.clear();
        self.path.reset(false);
        self.stuck = StuckDetector::default();
        self.crowd = CrowdProgress::default();
        self.turned_back = None;
        self.is_cut_off = false;
        self.settling_time = 0.0;
    }

    pub fn make_exact(&mut self) {
        self.settling_time = SETTLING_TIME;
    }

    pub fn is_exact(&self) -> bool {
        self.settling_time > 0.0
    }

    /// Changes the goal, and keeps the path until it is worth planning again.
    pub fn set_goal(&mut self, goal: Vec3, within: f32) {
        self.goal = goal;
        self.within = within;
    }

    pub fn move_goal(&mut self, goal: Vec3) {
        self.goal = goal;
    }

    pub fn set_direct(&mut self, is_direct: bool) {
        self.is_direct = is_direct;
    }

    pub fn wander(&mut self, radius: f32, random: Random) {
        self.wander = Some((radius, random));
    }

    pub fn via_mut(&mut self) -> &mut VecDeque<Vec3> {
        &mut self.via
    }

    /// Makes wherever the body is count as the goal.
    pub fn stop_here(&mut self) {
        self.within = f32::MAX;
        self.via.clear();
    }

    pub fn has_stopped_short(&self) -> bool {
        self.within == f32::MAX
    }

    pub fn drop_path(&mut self) {
        self.path.clear();
    }

    /// Drops a path whose end is within a distance, and is no longer the goal, so that the body need not stop there.
    pub fn renew_path_within(&mut self, feet: Vec3, distance: f32) {
        if self
            .last_point()
            .is_some_and(|end| flat_distance(feet, end) < distance && flat_distance(end, self.goal) > 0.2)
        {
            self.path.clear();
        }
    }

    /// Drops the path, and returns false if the move has had to start again too often.
    pub fn plan_again(&mut self) -> bool {
        self.path.restart()
    }

    /// For a body that has left a link where it entered it.
    pub fn turn_back(&mut self, result: MoveResult) {
        self.turned_back = Some(result);
        self.path.clear();
    }

    /// Whether the move has turned back from a link, and must not be given that link again.
    pub fn has_turned_back(&self) -> bool {
        self.turned_back.is_some()
    }

    pub fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    /// Takes the rest of the path as walked.
    pub fn skip_to_end(&mut self) {
        while self.path.pass().is_some() {}
    }

    /// See [`go_round`].
    pub fn go_round(
        &mut self,
        feet: Vec3,
        count: usize,
        is_inside: impl Fn(Vec3) -> bool,
        is_blocked: impl Fn([Vec3; 2]) -> bool,
        detour: impl FnMut([Vec3; 2]) -> Option<Vec<PathPoint>>,
    ) -> bool {
        go_round((feet, self.path.points_mut()), count, is_inside, is_blocked, detour)
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(self.via.iter_mut().chain([&mut self.goal]));
        self.path.shift(shift);
        self.stuck.shift(shift);
        self.crowd.headway.shift(shift);
    }

    /// The end of the path, if that is the next point.
    pub fn last_point(&self) -> Option<Vec3> {
        self.path.end().filter(|_| self.path.len() == 1)
    }

    /// The first link within a distance along the path: its object, its ends, and how far off it starts.
    pub fn next_link(&self, feet: Vec3, range: f32) -> Option<(ObjectId, [Vec3; 2], f32)> {
        let (mut from, mut distance) = (feet, 0.0);
        for (index, PathPoint { position, link }) in self.path.points().iter().enumerate() {
            if let Some(PathLink::Graph(link)) = link {
                return Some((link.waypoint, [from, *position], distance));
            }
            distance += flat_distance(std::mem::replace(&mut from, *position), *position);
            match link {
                _ if distance > range => break,
                Some(PathLink::Mesh(id)) => {
                    return Some((ObjectId(*id as i64), [from, self.path.get(index + 1)?.position], distance));
                }
                _ => {}
            }
        }
        None
    }

    /// Whether the path ends short of where it was planned to.
    pub fn falls_short(&self, body: &MoveContext) -> bool {
        self.path.plan_for(body).is_some_and(|plan| match body.graph {
            Some(_) => plan.ending == Ending::FallsShort,
            None => self.path.end().is_none_or(|end| ground_distance(end, plan.via.unwrap_or(plan.goal)) > GOAL_SLACK),
        })
    }

    pub fn is_obstructed(&self, feet: Vec3) -> bool {
        self.stuck.is_still_obstructed(feet, self.goal)
    }

    pub fn way(&self, body: &MoveContext) -> Way {
        let end = self.path.end().unwrap_or(body.feet);
        let shortfall = body.shape.reach_to(end, self.goal) - self.within;
        match self.falls_short(body) && shortfall > 0.0 {
            true => Way::EndsAt(end),
            false => Way::Length(self.path.remaining(body.feet) + shortfall),
        }
    }

    /// Keeps the path if the latest change to the world's navigation has nothing to do with it.
    pub fn follow_changes(&mut self, body: &MoveContext) {
        let revision = body.nav.revision();
        if let Some(plan) = self.path.plan_for(body).filter(|plan| plan.revision.wrapping_add(1) == revision)
            && !body.nav.has_outdated(
                [body.feet].into_iter().chain(self.path.positions()),
                self.falls_short(body),
                body.profile.opens_doors,
            )
        {
            self.path.set_plan(Plan { revision, ..plan });
        }
    }

    /// See [`Path::renumber`].
    pub fn renumber(&mut self, old: Option<u32>, new: u32) {
        self.path.renumber(old, new);
    }

    pub fn goal(&self) -> MoveGoal {
        MoveGoal { place: self.goal, within: self.within }
    }

    /// Whether the body is on a moving platform that its path uses, or near where it waits for one.
    pub fn is_at_platform(&self, feet: Vec3) -> bool {
        on_graph::is_at_platform(&self.path, feet)
    }

    pub fn is_on_last_leg(&self) -> bool {
        self.via.is_empty()
    }

    pub fn stuck_detector(&mut self) -> &mut StuckDetector {
        &mut self.stuck
    }

    pub fn crowd_progress(&mut self) -> &mut CrowdProgress {
        &mut self.crowd
    }

    /// The points of the path that are still to come.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.path.positions()
    }

    /// The level direction to the next point.
    pub fn direction(&self, feet: Vec3) -> Option<Vec3> {
        self.path.direction(feet)
    }

    /// How the body would go on if it were alone.
    pub fn course(&self, body: &MoveContext) -> Option<Course> {
        let direction = self.direction(body.feet)?;
        Some(Course {
            direction,
            trend: bearing(body.feet, self.path.point_after(body.feet, TREND_DISTANCE)).unwrap_or(direction),
            to_go: if self.via.is_empty() { self.path.remaining(body.feet) } else { f32::MAX },
            goal: self.goal(),
        })
    }

    /// How far the body has to go before it has arrived, or its path ends short of the goal.
    pub fn distance_to_stop(&self, body: &MoveContext) -> f32 {
        let remaining = self.path.remaining(body.feet);
        let to_goal = body.shape.reach_to(body.feet, self.goal) - self.arrival_distance(body);
        let is_whole = self.via.is_empty() && !self.path.ends_on_the_way();
        if is_whole { to_goal.min(remaining - body.arrival()) } else { to_goal.max(remaining) }
    }

    /// How far the body can go over a mesh before it could be at a corner or at its goal, or need more path.
    pub fn clear_run(&self, body: &MoveContext) -> f32 {
        let Some(corner) = self.path.get(0) else { return 0.0 };
        let margin = if self.path.len() == 1 { 0.6 + body.arrival() } else { on_mesh::LINK_REACH };
        let to_goal = flat_distance(body.feet, self.goal) - self.arrival_distance(body);
        (flat_distance(body.feet, corner.position) - margin).min(to_goal)
    }

    pub fn needs_path(&self, body: &MoveContext) -> bool {
        let (serial, is_pending) = match body.graph {
            Some(graph) => (graph.serial, graph.is_pending),
            None => (0, matches!(body.nav.map(), NavMap::Pending)),
        };
        let is_outdated = self.path.plan_for(body).is_none_or(|plan| {
            let remaining = || self.path.remaining(body.feet);
            let has_drifted = || plan.goal.distance(self.goal) > REPLAN_DRIFT * remaining();
            match plan.ending {
                _ if (plan.revision, plan.serial) != (body.nav.revision(), serial) => true,
                Ending::OnTheWay if body.graph.is_some() => self.path.is_empty(),
                // A mesh path is extended before it runs out, so that the body does not stop.
                Ending::OnTheWay => remaining() < 0.5 + 2.0 * body.speed * body.delta,
                _ if plan.goal == self.goal => false,
                _ => self.path.is_empty() || (body.now - plan.made_at >= REPLAN_INTERVAL && has_drifted()),
            }
        });
        is_outdated && !is_pending && !self.has_arrived(body)
    }

    /// Finds one path: to the next point on the way, or else to the goal. Returns false if it needed a waypoint to
    /// start from, and the graph has none that the body can go straight to.
    pub fn plan(
        &mut self,
        body: &MoveContext,
        traveller: Traveller,
        pathfinder: &mut Pathfinder,
        engine: &mut dyn EnginePaths,
    ) -> bool {
        if self.path.is_on_graph() != body.graph.is_some() {
            self.path.reset(body.graph.is_some());
        }
        match body.graph {
            Some(graph) => on_graph::plan(self, body, graph, traveller, pathfinder, engine),
            None => {
                on_mesh::plan(self, body, traveller, pathfinder, engine);
                true
            }
        }
    }

    /// Passes the points that a body no longer needs, and drops a path that it has strayed too far from. Returns
    /// whether it may leave its line, which it may not just before a leap.
    pub fn review(&mut self, feet: Vec3, has_strayed: bool, ground: &mut Ground) -> bool {
        match &mut ground.surface {
            Surface::Graph(query) if self.path.is_on_graph() => {
                on_graph::review(&mut self.path, feet, has_strayed, query)
            }
            Surface::Graph(_) => true,
            _ => {
                if has_strayed {
                    on_mesh::review(&mut self.path, feet, |corner| ground.is_clear_to(corner));
                }
                true
            }
        }
    }

    fn arrival_distance(&self, body: &MoveContext) -> f32 {
        self.within.max(body.arrival())
    }

    fn has_arrived(&self, body: &MoveContext) -> bool {
        let distance = match body.graph {
            Some(graph) => on_graph::distance_to(self.goal, body, graph),
            None => ground_distance(body.feet, self.goal),
        };
        let is_near = distance <= self.arrival_distance(body) && self.via.is_empty() && self.wander.is_none();
        is_near && (self.has_stopped_short() || !is_behind_door(self.goal, body))
    }
}

/// A place that is within reach has not been reached if a closed door is between.
fn is_behind_door(place: Vec3, body: &MoveContext) -> bool {
    body.nav.passages.first_door_on([body.feet, place], |door| door.state.position == 0.0).is_some()
}

impl Persist for PathFollower {
    type Saved = schema::PathFollower;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        let Self { goal, within, is_direct, wander, via, path, stuck, crowd, turned_back, is_cut_off, settling_time } =
            self;
        schema::PathFollower {
            goal: goal.save(writer),
            within: *within,
            is_direct: *is_direct,
            wander: wander.save(writer),
            via: via.save(writer),
            stuck: stuck.save(writer),
            headway: crowd.headway.save(writer),
            circling: crowd.circling.save(writer),
            turned_back: turned_back.save(writer),
            is_cut_off: *is_cut_off,
            settling_time: *settling_time,
            ..path.save(writer)
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(Self {
            goal: Persist::load(&saved.goal, reader)?,
            within: saved.within,
            is_direct: saved.is_direct,
            wander: Persist::load(&saved.wander, reader)?,
            via: Persist::load(&saved.via, reader)?,
            path: Path::load(saved, reader)?,
            stuck: Persist::load(&saved.stuck, reader)?,
            turned_back: Persist::load(&saved.turned_back, reader)?,
            is_cut_off: saved.is_cut_off,
            settling_time: saved.settling_time,
            crowd: CrowdProgress {
                headway: Persist::load(&saved.headway, reader)?,
                circling: Persist::load(&saved.circling, reader)?,
            },
        })
    }
}
