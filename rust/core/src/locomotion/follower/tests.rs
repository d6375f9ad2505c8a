//! The path follower, with a body that starts at the origin and goes 0.25 m in each tick of 0.125 s.

use glam::vec3;

use super::stuck::StuckStatus;
use super::*;
use crate::base::BodyShape;
use crate::config::profile::Profile;
use crate::locomotion::Movement;
use crate::nav::graph::{GraphLimits, StaticColliders, WaypointGraph};
use crate::nav::mesh::Corner;
use crate::nav::{NavData, Navigation};

fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

/// Level ground that ends at an X of 10 and has no colliders. Its paths may have a bend.
#[derive(Default)]
struct Field {
    bend: Option<Vec3>,
}

impl StaticColliders for Field {}

impl EnginePaths for Field {
    fn find_path(&mut self, from: Vec3, to: Vec3, _: u32, path: &mut Vec<Corner>) {
        path.extend([Some(from), self.bend, Some(at(to.x.min(10.0), to.z))].into_iter().flatten().map(Corner::at));
    }
}

#[derive(Default)]
struct Body {
    feet: Vec3,
    shape: BodyShape,
    graph: Option<WaypointGraph>,
    has_physics: bool,
    is_falling: bool,
    profile: Profile,
    nav: Navigation,
    now: f64,
}

impl Body {
    fn on_mesh() -> Self {
        let mut body = Self::default();
        body.set_map(NavMap::Foreign, false);
        body
    }

    /// Any other kind of map than the last is a new revision.
    fn set_map(&mut self, map: NavMap, is_outdated: bool) {
        self.nav.update(&NavData { map, is_outdated, ..NavData::default() }, &[], |_| false, 0.0);
    }

    /// It has no height, so that a flyer's middle is at its feet.
    fn on_graph(can_fly: bool) -> Self {
        let (graph, profile) =
            (Some(WaypointGraph::bare(GraphLimits::default())), Profile { can_fly, ..Profile::default() });
        Self { graph, profile, shape: BodyShape::disc(0.35), ..Self::default() }
    }

    fn context(&self) -> MoveContext<'_> {
        MoveContext {
            feet: self.feet,
            heading: Vec3::NEG_Z,
            radius: self.shape.radius,
            shape: &self.shape,
            graph: self.graph.as_ref(),
            movement: if self.has_physics { Movement::Physics } else { Movement::Navmesh },
            speed: 2.0,
            is_exact: false,
            profile: &self.profile,
            nav: &self.nav,
            solid_mask: 1,
            is_settled: !self.is_falling,
            is_stunned: false,
            is_disabled: false,
            now: self.now,
            delta: 0.125,
        }
    }

    /// A follower whose path, planned at time 0, leads from the origin through some points.
    fn following(&self, points: &[Vec3]) -> PathFollower {
        let mut follower = PathFollower::default();
        follower.start(*points.last().unwrap(), 0.0);
        follower.path.reset(self.graph.is_some());
        lay_path(&mut follower, points);
        follower.renumber(Some(0), self.nav.revision());
        follower
    }

    /// Carries out a move. Returns its result if it ends, every place on the way, and how many paths it took.
    fn travel(&mut self, goal: Vec3, via: &[Vec3]) -> (Option<MoveResult>, Vec<Vec3>, u32) {
        let (mut follower, mut pathfinder, mut trail) = (PathFollower::default(), Pathfinder::default(), Vec::new());
        follower.start(goal, 0.0);
        follower.via_mut().extend(via);
        let result = (0..200).find_map(|_| {
            if follower.needs_path(&self.context()) {
                follower.plan(&self.context(), self.context().traveller(), &mut pathfinder, &mut Field::default());
            }
            match follower.step(&self.context(), None, &mut |_, _| false) {
                Step::To(point) => self.feet = point,
                Step::By(offset) => self.feet += offset,
                Step::End(result) => return Some(result),
                _ => {}
            }
            self.now += 0.125;
            trail.push(self.feet);
            None
        });
        (result, trail, pathfinder.queries())
    }
}

fn lay_path(follower: &mut PathFollower, points: &[Vec3]) {
    follower.path.set_plan(Plan {
        goal: follower.goal,
        made_at: 0.0,
        revision: 0,
        serial: 0,
        ending: Ending::Arrives,
        via: None,
    });
    follower.path.extend(Vec3::ZERO, points.iter().copied().map(PathPoint::at));
}

fn points_of(follower: &PathFollower) -> Vec<Vec3> {
    follower.positions().collect()
}

fn result_of(step: Step) -> Option<MoveResult> {
    if let Step::End(result) = step { Some(result) } else { None }
}

#[test]
fn a_move_arrives_only_if_the_mesh_ends_near_its_goal_and_on_its_storey() {
    for (goal, is_outdated, expected) in [
        (at(10.7, 0.0), false, Some(MoveResult::Arrived)),
        (at(10.9, 0.0), false, Some(MoveResult::Unreachable)),
        (vec3(5.0, 3.0, 0.0), false, Some(MoveResult::Unreachable)),
        (at(10.9, 0.0), true, None),
    ] {
        let mut body = Body::on_mesh();
        body.set_map(NavMap::Foreign, is_outdated);
        assert_eq!(body.travel(goal, &[]).0, expected, "{goal}");
        assert!(flat_distance(body.feet, at(goal.x.min(10.0), 0.0)) <= 0.3, "{}", body.feet);
    }
}

#[test]
fn a_graph_path_that_falls_short_is_tried_once_more() {
    for (can_fly, expected) in [(true, (Some(MoveResult::Arrived), 1)), (false, (Some(MoveResult::Unreachable), 2))] {
        let (result, _, paths) = Body::on_graph(can_fly).travel(at(5.0, 0.0), &[]);
        assert_eq!((result, paths), expected);
    }
}

#[test]
fn a_move_passes_its_points_on_the_way_even_from_its_goal_but_skips_those_off_the_mesh() {
    let via = [at(4.0, 0.0), at(10.4, 0.0), at(4.0, 4.0)];
    let (result, trail, _) = Body::on_mesh().travel(Vec3::ZERO, &via);
    let passed = via.map(|point| trail.iter().any(|place| place.distance(point) < 1.0));
    assert_eq!((result, passed), (Some(MoveResult::Arrived), [true, false, true]));
}

#[test]
fn a_new_move_keeps_nothing_of_the_last() {
    let mut follower = Body::on_mesh().following(&[at(5.0, 0.0)]);
    follower.via_mut().push_back(at(1.0, 1.0));
    follower.start(at(0.0, 5.0), 0.0);
    assert!(follower.is_on_last_leg() && points_of(&follower).is_empty());
}

#[test]
fn distances_are_along_the_path_less_the_margins_for_a_corner_and_for_arrival() {
    let body = Body::on_mesh();
    let (mut follower, context) = (body.following(&[at(2.0, 0.0), at(2.0, 4.0)]), body.context());
    let measures = |follower: &PathFollower| {
        [follower.course(&context).unwrap().to_go, follower.distance_to_stop(&context), follower.clear_run(&context)]
    };
    let course = follower.course(&context).unwrap();
    assert!(course.direction == Vec3::X && course.trend.abs_diff_eq(at(2.0, 1.0).normalize(), 1e-5));
    assert_eq!(measures(&follower), [6.0, 20f32.sqrt() - 0.3, 2.0 - 0.2]);
    follower.move_goal(at(2.0, 40.0));
    assert_eq!(measures(&follower), [6.0, 6.0 - 0.3, 2.0 - 0.2]);
    follower.via_mut().push_back(at(2.0, 20.0));
    assert_eq!(measures(&follower)[0], f32::MAX);
    assert_eq!(measures(&body.following(&[at(5.0, 0.0)])), [5.0, 5.0 - 0.3, 5.0 - (0.6 + 0.3)]);
}

#[test]
fn a_path_is_planned_again_for_a_new_mesh_or_a_goal_that_has_moved_far_and_not_too_soon() {
    for (drift, now, is_new_mesh, expected) in
        [(1.1, 0.25, false, true), (0.9, 9.0, false, false), (1.1, 0.2, false, false), (0.0, 0.0, true, true)]
    {
        let mut body = Body { now, ..Body::on_mesh() };
        let mut follower = body.following(&[at(10.0, 0.0)]);
        follower.move_goal(at(10.0, drift));
        body.set_map(if is_new_mesh { NavMap::Absent } else { NavMap::Foreign }, false);
        assert_eq!(follower.needs_path(&body.context()), expected, "{drift} m after {now} s");
    }
}

#[test]
fn a_loaded_path_is_kept_only_if_it_was_up_to_date_when_saved() {
    for (saved_revision, needs_path) in [(Some(1), false), (Some(0), true), (None, true)] {
        let mut body = Body::on_mesh();
        let mut follower = body.following(&[at(10.0, 0.0)]);
        body.set_map(NavMap::Absent, false);
        follower.renumber(saved_revision, body.nav.revision());
        follower.follow_changes(&body.context());
        assert_eq!(follower.needs_path(&body.context()), needs_path, "{saved_revision:?}");
    }
}

#[test]
fn a_new_path_turns_the_body_round_only_if_it_is_much_shorter() {
    let (body, old) = (Body::on_mesh(), at(3.0, 4.0));
    // The old path is 10 m long, and these are 8.8, 8.2 and 9.2 m.
    for (bend, is_taken) in [(at(3.0, -3.2), false), (at(3.0, -2.8), true), (at(3.0, 3.5), true)] {
        let mut follower = body.following(&[old, at(6.0, 0.0)]);
        follower.plan(
            &body.context(),
            body.context().traveller(),
            &mut Pathfinder::default(),
            &mut Field { bend: Some(bend) },
        );
        assert_eq!(points_of(&follower), [if is_taken { bend } else { old }, at(6.0, 0.0)]);
    }
}

#[test]
fn a_stride_keeps_to_the_slope_and_does_not_go_back_to_an_overshot_corner() {
    for (feet, expected) in [(at(1.6, 0.0), vec3(1.85, 0.925, 0.0)), (at(2.4, 0.0), vec3(2.65, 1.0, 0.0))] {
        let body = Body { feet, ..Body::on_mesh() };
        let step =
            body.following(&[vec3(2.0, 1.0, 0.0), vec3(6.0, 1.0, 0.0)]).step(&body.context(), None, &mut |_, _| false);
        assert!(matches!(step, Step::To(point) if point.abs_diff_eq(expected, 1e-5)), "{step:?}");
    }
}

#[test]
fn a_body_that_has_strayed_cuts_only_a_near_corner() {
    for body in [Body::on_mesh(), Body::on_graph(true)] {
        for (distance, points_left) in [(1.4, 1), (1.6, 2)] {
            let (mut follower, mut field) = (body.following(&[at(distance, 0.0), at(5.0, 5.0)]), Field::default());
            let ways = body.graph.as_ref().map(|graph| body.context().graph_query(graph, &mut field));
            follower.review(
                body.feet,
                true,
                &mut Ground { surface: ways.map_or(Surface::Open, Surface::Graph), leaves: Default::default() },
            );
            assert_eq!(points_of(&follower).len(), points_left, "{distance} m");
        }
    }
}

#[test]
fn a_falling_body_does_not_arrive_for_five_seconds() {
    let body = Body { is_falling: true, ..Body::on_mesh() };
    let mut follower = body.following(&[at(0.2, 0.0)]);
    let end =
        (1..100).find_map(|tick| Some((tick, result_of(follower.step(&body.context(), None, &mut |_, _| false))?)));
    assert_eq!(end, Some((40, MoveResult::Arrived)));
}

#[test]
fn a_leap_that_lands_over_a_metre_off_drops_the_path() {
    let body = Body::on_graph(false);
    for (miss, points_left) in [(0.9, 1), (1.1, 0)] {
        let mut follower = body.following(&[at(5.0, 0.0)]);
        follower.path.expect_landing(at(0.0, miss));
        follower.step(&body.context(), None, &mut |_, _| false);
        assert_eq!(points_of(&follower).len(), points_left, "{miss} m");
    }
}

#[test]
fn a_walker_under_its_waypoint_is_given_time_to_land_and_then_three_new_starts() {
    let (mut body, points) = (Body { now: 0.7, ..Body::on_graph(false) }, [Vec3::Y * 1.1, at(5.0, 0.0)]);
    let mut follower = body.following(&points);
    assert!(
        matches!(follower.step(&body.context(), None, &mut |_, _| false), Step::Wait) && points_of(&follower) == points
    );
    body.now = 0.8;
    for expected in [None, None, None, Some(MoveResult::Stuck)] {
        assert_eq!(
            (result_of(follower.step(&body.context(), None, &mut |_, _| false)), points_of(&follower)),
            (expected, vec![])
        );
        lay_path(&mut follower, &points);
    }
}

#[test]
fn a_body_that_is_held_up_steps_to_its_right_and_is_obstructed_until_it_is_past_or_far_off() {
    let (body, goal) = (Body::on_mesh(), at(0.0, -20.0));
    let mut follower = body.following(&[goal]);
    for _ in 0..7 {
        assert!(follower.is_on_last_leg() && !follower.stuck.is_still_obstructed(body.feet, goal));
        follower.step(&body.context(), None, &mut |_, _| false);
    }
    assert_eq!((Vec::from(follower.via.clone()), points_of(&follower)), (vec![at(1.0, 0.3)], vec![]));
    let obstructed = [-1.1, -0.9, 8.9, 9.1].map(|z| follower.stuck.is_still_obstructed(at(0.0, z), goal));
    assert_eq!(obstructed, [false, true, true, false]);
}

/// Each tick in which the stuck detector acts, and how, for a body that means to go along -Z but moves along X.
fn verdicts(has_physics: bool, ticks: u8, x_at: impl Fn(u8) -> f32) -> String {
    let mut detector = StuckDetector::default();
    let verdicts = (1..=ticks).filter_map(|tick| {
        let body = Body { feet: at(x_at(tick), 0.0), has_physics, ..Body::on_mesh() };
        let verdict = match detector.check(&body.context(), false) {
            StuckStatus::Moving | StuckStatus::Sliding => None,
            StuckStatus::PlanAgain(Some(side)) => Some(format!("{tick}:{side:+}")),
            StuckStatus::PlanAgain(None) => Some(format!("{tick}:plan")),
            StuckStatus::Stuck => Some(format!("{tick}:stuck")),
        };
        detector.expect(at(0.0, -0.25));
        verdict
    });
    Vec::from_iter(verdicts).join(" ")
}

#[test]
fn a_body_is_stuck_after_four_sidesteps_which_physics_tries_faster() {
    // A window of 0.75 s spans 7 ticks, and one of 0.35 s spans 4.
    assert_eq!(verdicts(false, 35, |_| 0.0), "7:+1 14:-1 21:+2 28:-2 35:stuck");
    assert_eq!(verdicts(true, 23, |_| 0.0), "7:+1 11:-1 15:+2 19:-2 23:stuck");
}

#[test]
fn only_a_physics_body_slides_and_it_is_left_to_for_four_windows() {
    assert_eq!(
        [true, false].map(|has_physics| verdicts(has_physics, 35, |tick| 0.05 * f32::from(tick))),
        ["35:+1", ""]
    );
}

#[test]
fn a_body_that_is_moved_far_plans_again_and_has_all_its_tries_at_the_next_obstacle() {
    // Both limits are 3 m: 2 m and four strides, and the distance that is clear of an obstacle.
    let verdicts = [2.9, 3.1].map(|jump| verdicts(false, 15, |tick| if tick > 7 { jump } else { 0.0 }));
    assert_eq!(verdicts, ["7:+1 14:-1", "7:+1 8:plan 15:+1"]);
}

#[test]
fn an_exact_move_is_exact_only_at_its_end() {
    for body in [Body::on_mesh(), Body::on_graph(true)] {
        let context = MoveContext { movement: Movement::Manual, is_exact: true, ..body.context() };
        let point = PathPoint::at(at(0.2, 0.0));
        let is_reached = [false, true].map(|is_last| {
            let approach = match context.graph {
                Some(graph) => on_graph::approach(&point, is_last, false, &context, graph),
                None => on_mesh::approach(&point, at(-1.0, 0.0), is_last, false, &context),
            };
            matches!(approach, Approach::Reached)
        });
        assert_eq!(is_reached, [true, false]);
    }
}
