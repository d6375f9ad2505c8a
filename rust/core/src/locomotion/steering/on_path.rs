//! Steering for a body that is following a path.

use glam::Vec3;

use super::{Situation, Steering, Walker, giving_way, ledge, queueing};
use crate::locomotion::context::MoveContext;
use crate::locomotion::follower::{CrowdProgress, PathFollower};
use crate::locomotion::following::Following;
use crate::locomotion::ground::{Ground, Surface};
use crate::locomotion::headway::Headway;
use crate::locomotion::motion::Movement;
use crate::nav::avoidance::{Course, Intent, MoveGoal, Neighbourhood, Priority, PriorityAgent, PriorityDecision};
use crate::nav::graph::StaticColliders;

/// A body with a wall this near to one side is confined.
const ELBOW_ROOM: f32 = 1.5;
/// How far a body that presses on toward oncoming ones bears to its right, so that two lanes form where they fit.
const KEEP_RIGHT: f32 = 0.5;
/// A detour that differs from the last by less than this share of its speed is not worth the change.
const SAME_DETOUR: f32 = 0.15;
/// On a ledge with no room to pass, a body goes through the others after a jam of this many seconds.
const LEDGE_PATIENCE: f32 = 3.0;

pub(super) fn steer(
    steering: &mut Steering,
    walker: &mut Walker,
    body: &MoveContext,
    near: &Neighbourhood,
    colliders: &mut dyn StaticColliders,
    old_detour: Option<Vec3>,
    has_strayed: bool,
) {
    let rest = steering.reached_goal(body.feet, walker.is_walking());
    let Some(follower) = walker.moves.active(body.now) else { return };
    if follower.is_at_platform(body.feet) {
        // There is one place to wait, and no time to take turns.
        return pass_through(steering, &mut follower.crowd_progress().headway);
    }
    if near.neighbours.is_empty() {
        follower.crowd_progress().headway = Headway::default();
        steering.priority.release();
        if !has_strayed {
            steering.arrival = None;
            steering.displacement = None;
            return;
        }
    }
    let ground = &mut Ground::around(body, walker.ground_snap, colliders);
    let is_on_ground =
        !matches!(ground.surface, Surface::Mesh(..) | Surface::Unknown) || walker.ground_snap.is_on_mesh();
    // It stands in for a path that the review drops, until the next tick finds another.
    let old_course = follower.course(body);
    let has_leeway = match ground.surface {
        Surface::Graph(_) if body.shape.is_side_on => true,
        _ => is_on_ground && follower.review(body.feet, has_strayed, ground),
    };
    if let Some(course) = follower.course(body).or(old_course) {
        let situation = &mut Situation { body, velocity: walker.velocity, near, ground };
        steer_along(steering, follower, walker.following, course, has_leeway, rest, situation);
    }
    // Each change of velocity costs a character a slide, so a small one waits until it has grown.
    let slides = body.movement == Movement::Physics && body.graph.is_none();
    if let Some((old, new)) = old_detour.zip(steering.detour).filter(|_| slides && !steering.is_contending())
        && old.distance(new) < SAME_DETOUR * new.length()
    {
        steering.detour = Some(old);
    }
    steering.arrival =
        steering.arrival.filter(|it| follower.has_stopped_short() || ledge::is_leaving(it, follower.goal(), body));
    steering.displacement = None;
}

/// With `has_leeway`, the body may leave its line before it is held up. `rest` is a goal that it has already reached.
fn steer_along(
    steering: &mut Steering,
    follower: &mut PathFollower,
    following: &mut Following,
    course: Course,
    has_leeway: bool,
    rest: Option<MoveGoal>,
    situation: &mut Situation,
) {
    let (body, near) = (situation.body, situation.near);
    // Slowing for the goal keeps it from dodging someone who stands beyond that.
    let preferred = course.direction * following.cruising_speed(body).min(0.5 + 2.0 * course.to_go);
    let goal = follower.goal().place;
    let is_obstructed = follower.stuck_detector().is_still_obstructed(body.feet, goal);
    let has_advanced = follower.crowd_progress().headway.measure(body.feet, preferred, is_obstructed, near.interval);
    let CrowdProgress { mut headway, mut circling } = *follower.crowd_progress();
    // Seen from the side, nobody holds a body up, so it stops as it comes up to the others.
    let is_held_up = headway.is_held_up() || body.shape.is_side_on;

    // A queue that reaches back to the last goal would count as both, and nobody would ever walk between them.
    let skips_queue = course.goal.within == 0.0
        && steering.arrival.is_some_and(|it| ledge::is_leaving(&it, course.goal, body))
        && !near.neighbours.is_empty()
        && ledge::is_narrow(course, ledge::ROOM_TO_QUEUE, situation);
    if follower.is_on_last_leg() && !circling.is_under_way() {
        let is_queued = !skips_queue && queueing::is_queued(course.goal, rest, is_held_up, situation);
        let may_circle = is_queued || (is_held_up && queueing::is_behind_crowd(body, course, near, situation.ground));
        let circles = may_circle && rest.is_none() && circling.start(body, course, near, situation.ground);
        if is_queued || circles {
            steering.priority.flowed_at = near.now;
            steering.priority.passed_at = near.now;
        }
        if is_queued && !circles {
            // The move ends in the body's next step, where it is.
            steering.note_arrival(body.feet, course.goal);
            following.stop();
            follower.stop_here();
            return;
        }
    }
    let way_round = circling.advance(body, course, near);
    let is_solid = body.graph.is_some() && !body.shape.is_side_on && !steering.is_passing_through;
    // Backing off helps only if there is a place to pass.
    if is_solid
        && ledge::meets_someone(course, is_held_up, situation)
        && (skips_queue || ledge::is_narrow(course, ledge::ROOM_TO_PASS, situation))
    {
        pass_through(steering, &mut follower.crowd_progress().headway);
    }
    if body.shape.is_side_on || steering.is_passing_through {
        return;
    }
    if has_advanced {
        steering.priority.flowed_at = near.now;
        if headway.is_getting_through() {
            steering.priority.passed_at = near.now;
        }
    }
    let mut decision = find_right_of_way(&mut steering.priority, course, is_held_up, situation);
    if let Some(way) = way_round {
        steering.priority.redirect(way);
        decision = PriorityDecision::Press;
    }
    check_for_jam(steering, &mut headway, course, situation);
    *follower.crowd_progress() = CrowdProgress { headway, circling };

    let aim = match (way_round, decision) {
        (Some(way), _) => Some(way * body.speed),
        (_, PriorityDecision::KeepOut(lane)) => Some(preferred.reject_from_normalized(lane)),
        (_, PriorityDecision::Press) if near.has_oncoming(body.feet, course) => {
            Some((preferred + KEEP_RIGHT * preferred.cross(Vec3::Y)).clamp_length_max(body.speed))
        }
        _ => None,
    };
    let mover = situation.as_mover(aim.unwrap_or(preferred));
    let slide = |point| situation.ground.slide(point);
    let detour = match decision {
        _ if steering.is_passing_through => None,
        PriorityDecision::GiveWay(other, claim) => {
            return giving_way::give_way(steering, &other, &claim, Some(course), situation);
        }
        PriorityDecision::Press | PriorityDecision::KeepOut(_) => {
            steering.avoider.press(&mover, &steering.priority, near, slide).or(aim)
        }
        PriorityDecision::Free if has_leeway => steering.avoider.steer(&mover, near.neighbours, slide),
        PriorityDecision::Free => None,
    };
    if has_leeway || matches!(situation.ground.surface, Surface::Graph(_) | Surface::Open) {
        steering.detour = detour.filter(|&velocity| situation.has_room_for(velocity));
    } else {
        // Beside the mesh, only a sidestep is kept on safe ground.
        steering.sidestep = detour;
    }
}

fn find_right_of_way(
    priority: &mut Priority,
    course: Course,
    is_held_up: bool,
    situation: &mut Situation,
) -> PriorityDecision {
    let MoveContext { feet, radius, .. } = *situation.body;
    let is_at_goal = |intent: &Intent| intent.rest.is_some_and(|rest| rest.serves(&course.goal));
    let is_confined = is_held_up
        && (situation.near.intents.iter().any(is_at_goal)
            || situation.ground.walled_sides(feet, course.direction, ELBOW_ROOM) > 0);
    let agent = PriorityAgent { feet, radius, course: Some(course), rest: None, is_held_up, is_confined };
    priority.decide(&agent, situation.near)
}

/// Gives up after too long a jam, or on a graph's ledge, goes through the others.
fn check_for_jam(steering: &mut Steering, headway: &mut Headway, course: Course, situation: &mut Situation) {
    let (body, near) = (situation.body, situation.near);
    let still_for = (near.now - steering.priority.flowed_at) as f32;
    let blocked_for = (near.now - steering.priority.passed_at) as f32;
    headway.judge(still_for, blocked_for);
    if near.has_given_up(course) {
        headway.give_up_too();
    }
    if headway.is_stuck() {
        steering.priority.gave_up = Some((near.now, course.trend));
    }
    // Those behind may go on shuffling about a doorway that two have wedged.
    if (headway.is_jammed_for(LEDGE_PATIENCE, still_for) || headway.is_jammed_for(2.0 * LEDGE_PATIENCE, blocked_for))
        && matches!(situation.ground.surface, Surface::Graph(_))
        && situation.ground.walled_sides(body.feet, course.direction, 2.0 * body.radius) == 2
    {
        pass_through(steering, headway);
    }
}

fn pass_through(steering: &mut Steering, headway: &mut Headway) {
    steering.priority.release();
    steering.is_passing_through = true;
    *headway = Headway::default();
}
