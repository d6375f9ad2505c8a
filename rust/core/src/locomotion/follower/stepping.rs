//! One tick along a path: passing its points, noticing what holds the body up, and ending the move.

use glam::Vec3;

use super::path::{Ending, Plan};
use super::stuck::{StuckDetector, StuckStatus};
use super::{PathFollower, is_behind_door, on_graph, on_mesh};
use crate::base::geometry::{flat_distance, ground_distance, nearest_on_segment};
use crate::locomotion::context::MoveContext;
use crate::locomotion::headway::Headway;
use crate::locomotion::motion::{MoveResult, Movement};
use crate::nav::graph::LinkKind;
use crate::nav::{GraphLink, PathLink, PathPoint};

/// The seconds between two looks for a solid, by a body that others hold up.
const FEELING_INTERVAL: f64 = 0.5;

/// How hard a body that is held up looks for a solid in its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    /// Straight ahead.
    Glance,
    Thorough,
    /// It is about to give up.
    Desperate,
}

/// Looks for a solid in a level direction. Returns whether it has found one that paths will now go round.
pub(crate) type FindSolid<'a> = &'a mut dyn FnMut(Vec3, Effort) -> bool;

/// What a follower wants of one tick.
#[derive(Clone, Debug)]
pub(crate) enum Step {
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
pub(super) enum Approach {
    OnTheWay,
    Reached,
    /// Above or below the point, so that it is not where the path expects.
    OnAnotherLevel,
}

impl PathFollower {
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
        if self.is_exact() && self.path.remaining(body.feet) <= body.profile.arrival_distance {
            self.settling_time -= body.delta;
        }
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

    /// Takes the next point off the path. Returns the step that starts its link, if it has one.
    pub(super) fn pass_point(&mut self, body: &MoveContext) -> Option<Step> {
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
            StuckStatus::Moving if self.is_sliding_into_obstacle(body, next) => Some(Effort::Thorough),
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

    /// Whether something has turned the body off its line, and toward an obstacle that would not stop it.
    fn is_sliding_into_obstacle(&self, body: &MoveContext, next: Vec3) -> bool {
        let marked = body.nav.obstacles.marked();
        !marked.is_empty()
            && body.movement == Movement::Physics
            && self.distance_from_line(body.feet, next) > body.radius / 2.0
            && marked.iter().any(|obstacle| obstacle.contains(body.feet, body.radius))
    }

    fn distance_from_line(&self, feet: Vec3, next: Vec3) -> f32 {
        flat_distance(nearest_on_segment(self.path.behind(), next, feet), feet)
    }

    /// Now and then, has a body that others hold up look for a solid ahead. The stuck detector does not judge it.
    pub fn feel_ahead(&mut self, body: &MoveContext, find_solid: FindSolid) {
        let is_due =
            || (body.now / FEELING_INTERVAL).floor() != ((body.now - f64::from(body.delta)) / FEELING_INTERVAL).floor();
        if let Some(next) = self.path.get(0).filter(|_| self.crowd.headway.is_held_up() && is_due()) {
            let is_jammed = self.crowd.headway.is_jammed_for(3.0 * FEELING_INTERVAL as f32, f32::MAX);
            let effort = match body.graph {
                // A graph cannot tell a wall from a crate, but no wall is straight ahead of a body that is on its line.
                Some(_) if self.distance_from_line(body.feet, next.position) > body.radius / 2.0 => return,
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
    pub(super) fn restart(&mut self) -> Step {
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
