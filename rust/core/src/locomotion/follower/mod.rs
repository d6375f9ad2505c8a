//! Follows a path to one goal, over a mesh or a waypoint graph.
//!
//! The follower decides when to plan, when a move has arrived or failed, and what to do when the body is stuck.
//! `on_mesh` and `on_graph` hold only what differs: how a path is found, and when one of its points is reached.

mod on_graph;
mod on_mesh;
mod path;
mod stuck;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use glam::Vec3;
use path::{Ending, Path, Plan};
use stuck::{StuckDetector, StuckStatus};

use super::context::MoveContext;
use super::ground::Ground;
use super::headway::Headway;
use super::motion::MoveResult;
use super::steering::Circling;
use crate::base::geometry::{bearing, flat_distance, ground_distance, nearest_on_segment};
use crate::base::{ObjectId, Random, Shift};
use crate::nav::avoidance::{Course, MoveGoal};
use crate::nav::graph::LinkKind;
use crate::nav::{EnginePaths, GOAL_SLACK, GraphLink, NavMap, PathLink, PathPoint, Pathfinder, Traveller, go_round};
use crate::save::{Persist, Reader, Writer, schema};

/// A body that is off its line cuts a corner only from this near. A longer shortcut might cross costly ground.
const CUTTING_DISTANCE: f32 = 1.5;
/// A course's trend is toward the point this far along the path.
const TREND_DISTANCE: f32 = 3.0;
/// The fewest seconds between paths to a goal that keeps moving.
const REPLAN_INTERVAL: f64 = 0.25;
/// Such a goal gets a new path once it has moved by this share of the way that is left.
const REPLAN_DRIFT: f32 = 0.1;

/// The seconds between two looks for a solid, by a body that others hold up.
const FEELING_INTERVAL: f64 = 0.5;

/// How hard a body that is held up looks for a solid in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    /// Straight ahead.
    Glance,
    Thorough,
    /// It is about to give up.
    Desperate,
}

/// Looks for a solid in a level direction. Returns whether it has found one that paths will now go round.
pub(super) type FindSolid<'a> = &'a mut dyn FnMut(Vec3, Effort) -> bool;

/// What a follower wants of one tick.
#[derive(Clone, Debug)]
pub(super) enum Step {
    Wait,
    /// Go to this point, whose height is the mesh's.
    To(Vec3),
    /// Move by this much, along a graph.
    By(Vec3),
    /// Take the navigation link with this id, between these two points of the mesh.
    MeshLink(u64, [Vec3; 2]),
    /// Take a graph's link, which brings the feet to this point.
    GraphLink(GraphLink, Vec3),
    End(MoveResult),
}

/// Where a body is in relation to the next point of its path.
enum Approach {
    OnTheWay,
    Reached,
    /// Above or below the point, so that it is not where the path expects.
    OnAnotherLevel,
}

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
        match ground {
            Ground::Graph(query) if self.path.is_on_graph() => {
                on_graph::review(&mut self.path, feet, has_strayed, query)
            }
            Ground::Graph(_) => true,
            _ => {
                if has_strayed {
                    on_mesh::review(&mut self.path, feet, |corner| ground.is_clear_to(corner));
                }
                true
            }
        }
    }

    /// With a `detour` the body goes at that velocity, and the stuck detector does not judge it.
    pub fn step(&mut self, body: &MoveContext, detour: Option<Vec3>, find_solid: FindSolid) -> Step {
        if body.graph.is_none() && self.stuck.is_airborne(body) {
            // Nothing is reached or given up until the body has landed.
            let Some(next) = self.path.get(0) else { return Step::Wait };
            return Step::To(body.feet.move_towards(next.position.with_y(body.feet.y), body.speed * body.delta));
        }
        if self.has_arrived(body) {
            return Step::End(MoveResult::Arrived);
        }
        let Some(plan) = self.path.plan_for(body) else { return Step::Wait };
        if body.graph.is_some_and(|graph| on_graph::has_missed_landing(&mut self.path, body, graph)) {
            return self.restart();
        }
        while let Some(point) = self.path.get(0) {
            if let Some((leap, graph)) = point.platform_leap().zip(body.graph) {
                match on_graph::use_platform(self, leap, body, graph) {
                    Some(step) => return step,
                    None => continue,
                }
            }
            let is_last = self.path.len() == 1 && plan.ending != Ending::OnTheWay;
            let approach = match body.graph {
                Some(_) if self.is_at_landing(body) => Approach::Reached,
                Some(graph) => on_graph::approach(point, is_last, self.is_direct, body, graph),
                None => on_mesh::approach(point, self.path.behind(), is_last, self.is_direct, body),
            };
            let next = point.position;
            match approach {
                Approach::OnTheWay => return self.advance(body, next, detour, false, find_solid),
                Approach::OnAnotherLevel if body.graph.is_none() => {
                    return self.advance(body, next, None, true, find_solid);
                }
                Approach::OnAnotherLevel if body.now - plan.made_at < on_graph::LANDING_TIME => return Step::Wait,
                Approach::OnAnotherLevel => return self.restart(),
                // The link may have been switched off.
                Approach::Reached if point.link.is_some() && plan.revision != body.nav.revision() => return Step::Wait,
                Approach::Reached => {}
            }
            if let Some(link) = self.pass_point(body) {
                self.stuck.pause();
                return link;
            }
        }
        self.end_of_path(body, plan)
    }

    /// Whether the next point is where a graph's ladder or lift starts, and near. Others crowd round such a point.
    fn is_at_landing(&self, body: &MoveContext) -> bool {
        let is_passage = |link: &GraphLink| matches!(link.kind, LinkKind::Ladder | LinkKind::Lift);
        matches!(self.path.get(1), Some(PathPoint { link: Some(PathLink::Graph(link)), .. }) if is_passage(link))
            && self.path.get(0).is_some_and(|next| ground_distance(body.feet, next.position) < body.radius)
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

    /// Takes the next point off the path. Returns the step that starts its link, if it has one.
    fn pass_point(&mut self, body: &MoveContext) -> Option<Step> {
        let PathPoint { position, link } = self.path.pass()?;
        match link? {
            PathLink::Mesh(id) => Some(Step::MeshLink(id, [position, self.path.get(0)?.position])),
            PathLink::Graph(link) => {
                self.path.expect_landing(position);
                Some(Step::GraphLink(*link, position - body.abilities(body.graph?).middle))
            }
        }
    }

    /// One tick's move toward the `next` point, unless the body is stuck.
    fn advance(
        &mut self,
        body: &MoveContext,
        next: Vec3,
        detour: Option<Vec3>,
        is_lost: bool,
        find_solid: FindSolid,
    ) -> Step {
        let along_graph =
            body.graph.map(|graph| on_graph::offset_to(next, body, graph).clamp_length_max(body.speed * body.delta));
        if let Some(offset) = along_graph
            && self.stuck.is_airborne(body)
        {
            return Step::By(offset);
        }
        if let Some(velocity) = detour {
            self.stuck.pause();
            return match along_graph {
                Some(offset) => Step::By((velocity * body.delta).with_y(offset.y)),
                None => Step::To((body.feet + velocity * body.delta).with_y(next.y)),
            };
        }
        let status = self.stuck.check(body, is_lost);
        let effort = match status {
            StuckStatus::Sliding | StuckStatus::PlanAgain(Some(_)) => Some(Effort::Thorough),
            StuckStatus::Stuck => Some(Effort::Desperate),
            StuckStatus::Moving | StuckStatus::PlanAgain(None) => None,
        };
        if effort.is_some_and(|effort| !is_lost && self.meets_solid(body, next, effort, find_solid)) {
            return Step::Wait;
        }
        match (status, along_graph) {
            (StuckStatus::Moving | StuckStatus::Sliding, Some(offset)) => {
                self.stuck.expect(offset);
                Step::By(offset)
            }
            (StuckStatus::Moving | StuckStatus::Sliding, None) => {
                let point = on_mesh::stride(&mut self.path, body);
                self.stuck.expect(point - body.feet);
                Step::To(point)
            }
            (StuckStatus::PlanAgain(side), _) => {
                if let Some(point) = side.and_then(|side| self.sidestep(body, next, side)) {
                    self.via.push_front(point);
                }
                self.path.clear();
                Step::Wait
            }
            (StuckStatus::Stuck, _) => Step::End(MoveResult::Stuck),
        }
    }

    /// Now and then, has a body that others hold up look for a solid ahead. The stuck detector does not judge it.
    pub fn feel_ahead(&mut self, body: &MoveContext, find_solid: FindSolid) {
        let is_due =
            || (body.now / FEELING_INTERVAL).floor() != ((body.now - f64::from(body.delta)) / FEELING_INTERVAL).floor();
        if let Some(next) = self.path.get(0).filter(|_| self.crowd.headway.is_held_up() && is_due()) {
            let is_jammed = self.crowd.headway.is_jammed_for(3.0 * FEELING_INTERVAL as f32, f32::MAX);
            let on_line = nearest_on_segment(self.path.behind(), next.position, body.feet);
            let effort = match body.graph {
                // A graph cannot tell a wall from a crate, but no wall is straight ahead of a body that is on its line.
                Some(_) if flat_distance(on_line, body.feet) > body.radius / 2.0 => return,
                None if is_jammed => Effort::Thorough,
                _ => Effort::Glance,
            };
            self.meets_solid(body, next.position, effort, find_solid);
        }
    }

    /// Looks for a solid on the way to `next`, and if there is one, drops the path.
    fn meets_solid(&mut self, body: &MoveContext, next: Vec3, effort: Effort, find_solid: FindSolid) -> bool {
        let is_found =
            !self.is_direct && body.level(next - body.feet).try_normalize().is_some_and(|way| find_solid(way, effort));
        if is_found {
            self.stuck = StuckDetector::default();
            self.crowd.headway = Headway::default();
            self.path.clear();
        }
        is_found
    }

    /// The point that lies `side` metres to the right of the way to `next`, and a little back.
    fn sidestep(&self, body: &MoveContext, next: Vec3, side: f32) -> Option<Vec3> {
        let (from, ahead) = match body.graph {
            Some(_) if body.shape.is_side_on => return None,
            Some(graph) => (on_graph::position(body, graph), on_graph::offset_to(next, body, graph).normalize()),
            None => (body.feet, self.direction(body.feet)?),
        };
        Some(from + ahead.cross(Vec3::Y) * side - ahead * 0.3)
    }

    /// Plans again from where the body is, unless that has been tried too often.
    fn restart(&mut self) -> Step {
        if self.path.restart() { Step::Wait } else { Step::End(MoveResult::Stuck) }
    }

    fn end_of_path(&mut self, body: &MoveContext, plan: Plan) -> Step {
        if plan.ending == Ending::OnTheWay || plan.goal != self.goal {
            return Step::Wait;
        }
        let is_at_goal = match body.graph {
            Some(_) => plan.ending == Ending::Arrives,
            None => on_mesh::is_at_goal(self.goal, self.path.behind(), body),
        };
        if is_at_goal && !is_behind_door(self.goal, body) {
            return Step::End(MoveResult::Arrived);
        }
        // Solids that have gone are forgotten at the end of a tick in which a path has fallen short.
        let awaits_review = plan.made_at == body.now && !body.nav.obstacles.solids().is_empty();
        let may_find_a_way = awaits_review
            || plan.revision != body.nav.revision()
            || match body.graph {
                Some(graph) => graph.platforms.is_surveying || self.path.retry(),
                None => body.nav.source().is_outdated,
            };
        let failure =
            self.turned_back.unwrap_or(if self.is_cut_off { MoveResult::Stuck } else { MoveResult::Unreachable });
        if may_find_a_way { Step::Wait } else { Step::End(failure) }
    }
}

/// A place that is within reach has not been reached if a closed door is between.
fn is_behind_door(place: Vec3, body: &MoveContext) -> bool {
    body.nav.passages.first_door_on([body.feet, place], |door| door.state.position == 0.0).is_some()
}

impl Persist for PathFollower {
    type Saved = schema::PathFollower;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        let Self { goal, within, is_direct, wander, via, path, stuck, crowd, turned_back, is_cut_off } = self;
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
            crowd: CrowdProgress {
                headway: Persist::load(&saved.headway, reader)?,
                circling: Persist::load(&saved.circling, reader)?,
            },
        })
    }
}
