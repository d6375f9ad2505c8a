//! Following a path to one goal.

use std::collections::VecDeque;

use glam::Vec3;

use super::headway::Headway;
use super::queueing::Circling;
use super::snag::{Snag, Verdict};
use super::trek::Trek;
use super::{Map, Mobile, MoveResult, Movement, Navigation, Pathfinder};
use crate::avoidance::{Course, Goal};
use crate::geometry::{bearing, flat, flat_distance, ground_distance, is_level_with};
use crate::navmesh::Corner;
use crate::random::Random;

/// How far off the navmesh a goal still counts as reached: a bake stops short of walls.
pub(super) const GOAL_SLACK: f32 = 0.8;
/// The same for a point on the way, which is skipped if it is further off.
const VIA_SLACK: f32 = 0.3;
/// How near to the start of a link a body sets out across it.
const LINK_REACH: f32 = 0.2;
/// A body off its line cuts a corner only from this near. A longer shortcut might cross dear ground.
pub(super) const CUTTING_DISTANCE: f32 = 1.5;
/// A course's trend is toward the point this far along the path.
const TREND_DISTANCE: f32 = 3.0;
/// The least time between paths to a goal that keeps moving.
pub(super) const REPLAN_INTERVAL: f64 = 0.25;

/// What a journey wants of one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Wait,
    /// Go to this point, whose height is the path's.
    To(Vec3),
    /// Take this link, between these two points of the mesh.
    Link(u64, [Vec3; 2]),
    End(MoveResult),
}

#[derive(Clone, Copy, Debug)]
struct Plan {
    goal: Vec3,
    made_at: f64,
    revision: u32,
    /// The point on the way at which the path ends for now.
    via: Option<Vec3>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Journey {
    pub goal: Vec3,
    /// It is enough to get this near to the goal.
    pub within: f32,
    /// Whether to go straight, with no path.
    pub is_direct: bool,
    /// A radius round the goal within which the real goal has yet to be drawn.
    pub roam: Option<(f32, Random)>,
    /// Points to pass on the way, not yet planned for.
    pub via: VecDeque<Vec3>,
    plan: Option<Plan>,
    /// The last corner passed.
    behind: Vec3,
    ahead: VecDeque<Corner>,
    pub snag: Snag,
    pub headway: Headway,
    pub circling: Circling,
    /// In place of the plan and the corners, for a body on a waypoint network.
    pub trek: Option<Box<Trek>>,
}

impl Journey {
    pub fn start(&mut self, goal: Vec3, within: f32) {
        (self.goal, self.within, self.roam, self.snag) = (goal, within, None, Snag::default());
        (self.headway, self.circling) = (Headway::default(), Circling::default());
        self.via.clear();
        self.trek = None;
        self.drop_path();
    }

    /// Changes the goal, and keeps the path until it is worth planning again.
    pub fn nudge(&mut self, goal: Vec3, within: f32) {
        (self.goal, self.within) = (goal, within);
    }

    /// Makes do with wherever the body is now.
    pub fn settle_for_here(&mut self) {
        self.within = f32::MAX;
        self.via.clear();
    }

    pub fn has_settled(&self) -> bool {
        self.within == f32::MAX
    }

    /// How the body would go on if it were alone.
    pub fn course(&self, body: &Mobile) -> Option<Course> {
        let legs = self.trek.iter().flat_map(|trek| trek.points());
        let points = self.ahead.iter().map(|corner| corner.position).chain(legs);
        let direction = points.clone().find_map(|point| bearing(body.feet, point))?;
        let (mut ahead, mut left) = (body.feet, TREND_DISTANCE);
        for point in points {
            let length = ahead.distance(point);
            ahead = ahead.move_towards(point, left);
            left -= length;
            if left <= 0.0 {
                break;
            }
        }
        Some(Course {
            direction,
            trend: bearing(body.feet, ahead).unwrap_or(direction),
            to_go: if self.via.is_empty() { self.remaining(body.feet) } else { f32::MAX },
            goal: Goal { place: self.goal, within: self.within },
        })
    }

    /// How far the body has to go before it has arrived, or its path ends short of the goal.
    pub fn distance_to_stop(&self, body: &Mobile) -> f32 {
        let remaining = self.remaining(body.feet);
        let to_goal = body.figure.reach_to(body.feet, self.goal) - self.within.max(body.arrival());
        let is_whole = self.via.is_empty()
            && self.plan.is_none_or(|plan| plan.via.is_none())
            && self.trek.as_ref().is_none_or(|trek| !trek.is_on_the_way());
        if is_whole { to_goal.min(remaining - body.arrival()) } else { to_goal.max(remaining) }
    }

    pub fn drop_path(&mut self) {
        self.plan = None;
        self.ahead.clear();
        self.trek.iter_mut().for_each(|trek| trek.drop_path());
    }

    pub fn remaining(&self, feet: Vec3) -> f32 {
        self.trek.as_ref().map_or_else(|| length_from(feet, &self.ahead), |trek| trek.remaining(feet))
    }

    /// A path that was up to date on the old revision is so on the new, and any other is not.
    pub fn renumber(&mut self, old: Option<u32>, new: u32) {
        self.plan.iter_mut().for_each(|plan| plan.revision = new.wrapping_sub(u32::from(Some(plan.revision) != old)));
    }

    pub fn corners(&self) -> Vec<Vec3> {
        self.trek
            .as_ref()
            .map_or_else(|| self.ahead.iter().map(|corner| corner.position).collect(), |trek| trek.corners())
    }

    fn is_there(&self, body: &Mobile) -> bool {
        ground_distance(body.feet, self.goal) <= self.within.max(body.arrival())
            && self.via.is_empty()
            && self.roam.is_none()
    }

    pub fn wants_path(&self, body: &Mobile) -> bool {
        if let Some(network) = body.network {
            return self.wants_trek(body, network);
        }
        let wants = self.plan.is_none_or(|plan| {
            let drift = || plan.goal.distance(self.goal);
            plan.revision != body.terrain.revision
                || match plan.via {
                    Some(_) => self.remaining(body.feet) < 0.5 + 2.0 * body.speed * body.delta,
                    None if plan.goal == self.goal => false,
                    None if self.ahead.is_empty() => true,
                    None => body.now - plan.made_at >= REPLAN_INTERVAL && drift() > 0.1 * self.remaining(body.feet),
                }
        });
        wants && !matches!(body.terrain.map, Map::Pending) && !self.is_there(body)
    }

    /// Makes one query: for the next point on the way, or else for the goal.
    pub fn plan(&mut self, body: &Mobile, pathfinder: &mut Pathfinder, engine: &mut dyn Navigation) {
        self.trek = None;
        let (terrain, layers) = (body.terrain, body.profile.navigation_layers);
        if let Some((radius, random)) = self.roam.take() {
            self.goal = pathfinder.random_place(terrain, self.goal, radius, layers, random);
        }
        let current = self.plan.filter(|plan| plan.revision == terrain.revision);
        let extending = current.is_some_and(|plan| plan.via.is_some());
        let from = self.ahead.back().filter(|_| extending).map_or(body.feet, |corner| corner.position);
        let unreached = self.plan.filter(|_| current.is_none() && !self.ahead.is_empty()).and_then(|plan| plan.via);
        let via = unreached.or_else(|| self.via.pop_front());
        let to = via.unwrap_or(self.goal);
        let path =
            pathfinder.find(if self.is_direct { &Map::Absent } else { &terrain.map }, engine, [from, to], layers);
        self.plan = Some(Plan { goal: self.goal, made_at: body.now, revision: terrain.revision, via });

        if current.is_some() && !extending && self.is_no_better(body.feet, path) {
            return;
        }
        if !extending {
            self.ahead.clear();
        }
        let (Some(first), Some(last)) = (path.first(), path.last()) else { return };
        if via.is_some() && (flat_distance(last.position, to) > VIA_SLACK || !is_level_with(last.position, to)) {
            return;
        }
        if self.ahead.is_empty() {
            self.behind = first.position;
        }
        let is_at_first = path.len() > 1 && first.link.is_none() && flat_distance(from, first.position) <= GOAL_SLACK;
        self.ahead.extend(&path[usize::from(is_at_first)..]);
    }

    /// Whether a new path turns the body round for little gain, as when two ways are about equal.
    fn is_no_better(&self, feet: Vec3, path: &[Corner]) -> bool {
        let new = path.iter().skip(1).find_map(|corner| bearing(feet, corner.position));
        let (Some(old), Some(new), Some(old_end)) = (self.direction(feet), new, self.ahead.back()) else {
            return false;
        };
        let kept = self.remaining(feet) + old_end.position.distance(self.goal);
        old.dot(new) < 0.5 && length_from(feet, path) > 0.85 * kept
    }

    /// The level direction to the next corner.
    pub fn direction(&self, feet: Vec3) -> Option<Vec3> {
        self.ahead.iter().find_map(|corner| bearing(feet, corner.position))
    }

    /// How far the body can go before it could be at a corner or at its goal, or need more path.
    pub fn clear_run(&self, body: &Mobile) -> f32 {
        let Some(corner) = self.ahead.front() else { return 0.0 };
        let to_corner = flat_distance(body.feet, corner.position)
            - if self.ahead.len() == 1 { 0.6 + body.arrival() } else { LINK_REACH };
        to_corner.min(flat_distance(body.feet, self.goal) - self.within.max(body.arrival()))
    }

    /// For a body that has stepped aside: passes the corners that it no longer needs, and drops a
    /// path whose next corner it can no longer walk straight to.
    pub fn review(&mut self, feet: Vec3, can_walk_to: impl Fn(Vec3) -> bool) {
        while let (Some(corner @ Corner { link: None, .. }), Some(after)) = (self.ahead.front(), self.ahead.get(1))
            && flat_distance(feet, corner.position) <= CUTTING_DISTANCE
            && can_walk_to(after.position)
        {
            self.behind = corner.position;
            self.ahead.pop_front();
        }
        if self.ahead.front().is_some_and(|corner| !can_walk_to(corner.position)) {
            self.drop_path();
        }
    }

    /// With a `detour` the body goes at that velocity, and is not judged on its headway.
    pub fn step(&mut self, body: &Mobile, detour: Option<Vec3>) -> Step {
        if self.snag.excuses(body) {
            // Nothing is reached or given up until the body has landed.
            let corner = self.ahead.front().map(|corner| corner.position);
            return corner.map_or(Step::Wait, |to| {
                Step::To(body.feet.move_towards(to.with_y(body.feet.y), body.speed * body.delta))
            });
        }
        if self.is_there(body) {
            return Step::End(MoveResult::Arrived);
        }
        let Some(plan) = self.plan else { return Step::Wait };
        while let Some(&corner) = self.ahead.front() {
            let is_last = plan.via.is_none() && self.ahead.len() == 1;
            if !self.has_reached(corner, is_last, body) {
                return match detour {
                    Some(velocity) => {
                        self.snag.pause();
                        Step::To((body.feet + velocity * body.delta).with_y(corner.position.y))
                    }
                    None => self.advance(body, false),
                };
            }
            let is_on_mesh = !self.is_direct && !matches!(body.terrain.map, Map::Absent);
            if (is_last || corner.link.is_some()) && is_on_mesh && (corner.position.y - body.feet.y).abs() > 1.5 {
                return self.advance(body, true);
            }
            self.behind = corner.position;
            self.ahead.pop_front();
            if let (Some(link), Some(end)) = (corner.link, self.ahead.front()) {
                self.snag.pause();
                return Step::Link(link, [corner.position, end.position]);
            }
        }

        let is_at_goal = flat_distance(body.feet, self.goal) <= GOAL_SLACK + body.arrival()
            && flat_distance(self.behind, self.goal) <= GOAL_SLACK
            && is_level_with(body.feet, self.goal);
        match () {
            () if plan.via.is_some() || plan.goal != self.goal => Step::Wait,
            () if is_at_goal => Step::End(MoveResult::Arrived),
            () if body.terrain.is_outdated || plan.revision != body.terrain.revision => Step::Wait,
            () => Step::End(MoveResult::Unreachable),
        }
    }

    fn has_reached(&self, corner: Corner, is_last: bool, body: &Mobile) -> bool {
        let reach = match body.movement {
            _ if is_last => body.arrival(),
            Movement::Manual => body.arrival(),
            _ if corner.link.is_some() => LINK_REACH,
            Movement::Navmesh => 0.001,
            _ => 0.1,
        };
        let beyond = flat(body.feet - corner.position);
        let has_overshot = beyond.dot(corner.position - self.behind) > 0.0;
        beyond.length() <= if has_overshot { reach.max(0.5 + body.speed * body.delta) } else { reach }
    }

    fn advance(&mut self, body: &Mobile, is_on_wrong_storey: bool) -> Step {
        match self.snag.check(body, is_on_wrong_storey) {
            Verdict::Moving => {
                let point = self.stride(body);
                self.snag.expect(point - body.feet);
                Step::To(point)
            }
            Verdict::Stuck => Step::End(MoveResult::Stuck),
            Verdict::PlanAgain(side) => {
                if let Some((side, ahead)) = side.zip(self.direction(body.feet)) {
                    self.via.push_front(body.feet + ahead.cross(Vec3::Y) * side - ahead * 0.3);
                }
                self.drop_path();
                Step::Wait
            }
        }
    }

    /// The point one tick's walk along the path. A long stride stops at a turn rather than cut it.
    fn stride(&mut self, body: &Mobile) -> Vec3 {
        let (mut at, mut left) = (body.feet, body.speed * body.delta);
        while let Some(&Corner { position: corner, link }) = self.ahead.front() {
            let distance = flat_distance(at, corner);
            if distance > left {
                let share_to_go = ((distance - left) / flat_distance(self.behind, corner)).min(1.0);
                let height = corner.y + (self.behind.y - corner.y) * share_to_go;
                return at.lerp(corner, left / distance).with_y(height);
            }
            let Some(after) = self.ahead.get(1).filter(|_| link.is_none()) else { return corner };
            let turns =
                bearing(body.feet, corner).zip(bearing(corner, after.position)).is_some_and(|(a, b)| a.dot(b) < 0.98);
            if turns && flat_distance(body.feet, corner) > 0.3 {
                return corner;
            }
            (at, left, self.behind) = (corner, left - distance, corner);
            self.ahead.pop_front();
        }
        at
    }
}

fn length_from<'a>(start: Vec3, corners: impl IntoIterator<Item = &'a Corner>) -> f32 {
    let add = |(length, last), corner: &Corner| (length + flat_distance(last, corner.position), corner.position);
    corners.into_iter().fold((0.0, start), add).0
}

crate::save::persist! {
    Journey as PathFollower {
        goal, within, is_direct, roam, via, plan, behind, ahead, snag, headway, circling, trek,
    }
    Plan as MeshPlan { goal, made_at, revision, via }
}
