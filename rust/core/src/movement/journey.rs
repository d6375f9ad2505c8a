//! Following a path to one goal.

use std::collections::VecDeque;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::snag::{Snag, Verdict};
use super::{MapStatus, MoveResult, Navigation};
use crate::geometry::{bearing, flat, flat_distance, ground_distance, is_level_with};

/// How far off the navmesh a goal still counts as reached: a bake stops short of walls.
const GOAL_SLACK: f32 = 0.8;
/// The same for a point on the way, which is skipped if it is further off.
const VIA_SLACK: f32 = 0.3;
/// The least time between paths to a goal that keeps moving.
const REPLAN_INTERVAL: f64 = 0.25;

/// The body that makes a journey, in one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walker {
    pub feet: Vec3,
    pub speed: f32,
    pub delta: f32,
    /// How near to the path's end the journey is over.
    pub arrival: f32,
    /// How near to a corner it may turn for the next.
    pub cornering: f32,
}

/// What a journey wants of one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Wait,
    /// Go to this point, whose height is the path's.
    To(Vec3),
    End(MoveResult),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Plan {
    goal: Vec3,
    made_at: f64,
    /// None for a straight line with no navmesh.
    revision: Option<u32>,
    /// False while the path ends at a point on the way.
    complete: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Journey {
    pub goal: Vec3,
    /// It is enough to get this near to the goal.
    within: f32,
    /// Points to pass on the way, not yet planned for.
    pub via: VecDeque<Vec3>,
    plan: Option<Plan>,
    /// The last corner passed.
    behind: Vec3,
    ahead: VecDeque<Vec3>,
    snag: Snag,
}

impl Journey {
    pub fn start(&mut self, goal: Vec3, within: f32) {
        (self.goal, self.within, self.snag) = (goal, within, Snag::default());
        self.via.clear();
        self.drop_path();
    }

    /// Changes the goal, and keeps the path until it is worth planning again.
    pub fn nudge(&mut self, goal: Vec3, within: f32) {
        (self.goal, self.within) = (goal, within);
    }

    pub fn drop_path(&mut self) {
        self.plan = None;
        self.ahead.clear();
    }

    fn remaining(&self, feet: Vec3) -> f32 {
        length_from(feet, self.ahead.iter().copied())
    }

    fn is_there(&self, walker: &Walker) -> bool {
        self.via.is_empty() && ground_distance(walker.feet, self.goal) <= self.within.max(walker.arrival)
    }

    pub fn wants_path(&self, walker: &Walker, map: MapStatus, now: f64) -> bool {
        if map == MapStatus::Pending || self.is_there(walker) {
            return false;
        }
        let Some(plan) = self.plan else { return true };
        if plan.revision != revision(map) {
            return true;
        }
        if !plan.complete {
            return self.remaining(walker.feet) < 0.5 + 2.0 * walker.speed * walker.delta;
        }
        let drift = plan.goal.distance(self.goal);
        drift > 0.0
            && (self.ahead.is_empty()
                || (now - plan.made_at >= REPLAN_INTERVAL && drift > 0.1 * self.remaining(walker.feet)))
    }

    /// Makes one query: for the next point on the way, or else for the goal.
    pub fn plan(
        &mut self,
        feet: Vec3,
        layers: u32,
        map: MapStatus,
        now: f64,
        navigation: &mut impl Navigation,
        path: &mut Vec<Vec3>,
    ) {
        let current = self.plan.filter(|plan| plan.revision == revision(map));
        let extending = current.is_some_and(|plan| !plan.complete);
        let from = self.ahead.back().copied().filter(|_| extending).unwrap_or(feet);
        let via = self.via.pop_front();
        let to = via.unwrap_or(self.goal);
        path.clear();
        if map == MapStatus::Absent {
            path.extend([from, to.with_y(from.y)]);
        } else {
            navigation.find_path(from, to, layers, path);
        }
        self.plan = Some(Plan { goal: self.goal, made_at: now, revision: revision(map), complete: via.is_none() });

        if current.is_some() && !extending && self.is_no_better(feet, path) {
            return;
        }
        if !extending {
            self.ahead.clear();
        }
        let reaches = |&end: &Vec3| flat_distance(end, to) <= VIA_SLACK && is_level_with(end, to);
        if path.is_empty() || (via.is_some() && !path.last().is_some_and(reaches)) {
            return;
        }
        if self.ahead.is_empty() {
            self.behind = path[0];
        }
        let is_on_mesh = path.len() > 1 && flat_distance(from, path[0]) <= GOAL_SLACK;
        self.ahead.extend(&path[usize::from(is_on_mesh)..]);
    }

    /// Whether a new path turns the body round for little gain, as when two ways are about equal.
    fn is_no_better(&self, feet: Vec3, path: &[Vec3]) -> bool {
        let old = self.direction(feet);
        let new = path.iter().skip(1).find_map(|&corner| bearing(feet, corner));
        let (Some(old), Some(new), Some(&old_end)) = (old, new, self.ahead.back()) else { return false };
        let kept = self.remaining(feet) + old_end.distance(self.goal);
        old.dot(new) < 0.5 && length_from(feet, path.iter().copied()) > 0.85 * kept
    }

    /// The level direction to the next corner.
    pub fn direction(&self, feet: Vec3) -> Option<Vec3> {
        self.ahead.iter().find_map(|&corner| bearing(feet, corner))
    }

    pub fn step(&mut self, walker: &Walker) -> Step {
        if self.is_there(walker) {
            return Step::End(MoveResult::Arrived);
        }
        let Some(plan) = self.plan else { return Step::Wait };
        let on_wrong_storey = self.pass_corners(walker, plan);
        if self.ahead.is_empty() && !on_wrong_storey {
            if !plan.complete || plan.goal != self.goal {
                return Step::Wait;
            }
            let reached = flat_distance(walker.feet, self.goal) <= GOAL_SLACK + walker.arrival
                && flat_distance(self.behind, self.goal) <= GOAL_SLACK
                && is_level_with(walker.feet, self.goal);
            return Step::End(if reached { MoveResult::Arrived } else { MoveResult::Unreachable });
        }

        match self.snag.check(walker, self.direction(walker.feet), on_wrong_storey) {
            Verdict::Moving => Step::To(self.stride(walker)),
            Verdict::Stuck => Step::End(MoveResult::Stuck),
            Verdict::PlanAgain(sidestep) => {
                self.drop_path();
                sidestep.into_iter().for_each(|point| self.via.push_front(point));
                Step::Wait
            }
        }
    }

    /// Drops the corners that are reached or overshot. Returns true if the body is under or over one.
    fn pass_corners(&mut self, walker: &Walker, plan: Plan) -> bool {
        while let Some(&corner) = self.ahead.front() {
            let is_last = plan.complete && self.ahead.len() == 1;
            let beyond = flat(walker.feet - corner);
            let overshot =
                beyond.dot(corner - self.behind) > 0.0 && beyond.length() < 0.5 + walker.speed * walker.delta;
            if !overshot && beyond.length() > if is_last { walker.arrival } else { walker.cornering } {
                break;
            }
            if is_last && plan.revision.is_some() && (corner.y - walker.feet.y).abs() > 1.5 {
                return true;
            }
            self.behind = corner;
            self.ahead.pop_front();
        }
        false
    }

    /// The point one tick's walk along the path. A long stride stops at a turn rather than cut it.
    fn stride(&mut self, walker: &Walker) -> Vec3 {
        let (mut at, mut left) = (walker.feet, walker.speed * walker.delta);
        while let Some(&corner) = self.ahead.front() {
            let distance = flat_distance(at, corner);
            if distance > left {
                let share_to_go = ((distance - left) / flat_distance(self.behind, corner)).min(1.0);
                let height = corner.y + (self.behind.y - corner.y) * share_to_go;
                return at.lerp(corner, left / distance).with_y(height);
            }
            let Some(&after) = self.ahead.get(1) else { return corner };
            let turns = bearing(walker.feet, corner).zip(bearing(corner, after)).is_some_and(|(a, b)| a.dot(b) < 0.98);
            if turns && flat_distance(walker.feet, corner) > 0.3 {
                return corner;
            }
            (at, left, self.behind) = (corner, left - distance, corner);
            self.ahead.pop_front();
        }
        at
    }
}

fn revision(map: MapStatus) -> Option<u32> {
    if let MapStatus::Ready(revision) = map { Some(revision) } else { None }
}

fn length_from(start: Vec3, corners: impl Iterator<Item = Vec3>) -> f32 {
    corners.fold((0.0, start), |(length, last), corner| (length + flat_distance(last, corner), corner)).0
}
