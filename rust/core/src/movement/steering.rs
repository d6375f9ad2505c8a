//! Takes a body off its path to get past other agents.

use glam::Vec3;

use super::ground::Ground;
use super::headway::Headway;
use super::queueing::is_behind_crowd;
use super::{Map, Mobile, Movement, Mover};
use crate::avoidance::{self, Contender, Course, Intent, Neighbour, Ruling, Vicinity, free_share, slide_past};
use crate::geometry::flat;
use crate::waypoints::Solids;

/// On a graph, a sidestep needs room for this many seconds beyond those for which it is held.
pub(super) const LOOK_AHEAD: f32 = 0.15;
/// A body with a wall this near to one side is confined.
const ELBOW_ROOM: f32 = 1.5;
/// How far a body that presses on toward oncoming ones bears to its right, so that two lanes form where they fit.
const KEEP_RIGHT: f32 = 0.5;
/// A detour that differs from the last by less than this share of its speed is not worth the change.
const SAME_DETOUR: f32 = 0.15;
/// On a ledge with no room to pass, a body goes through the others after a jam of this many seconds.
const LEDGE_PATIENCE: f32 = 3.0;

impl Mobile<'_> {
    /// Whether the body minds other agents.
    fn avoids(&self) -> bool {
        // With no copy of the mesh, nothing would stop a sidestep from going over an edge.
        let knows_ground = matches!(self.terrain.map, Map::Copy(_) | Map::Absent) || self.network.is_some();
        self.profile.avoidance_enabled && knows_ground && self.can_walk()
    }
}

impl Mover {
    /// Whether the body has a path on which it could meet someone, or has to mind someone where it stands.
    pub(crate) fn may_steer(&self, body: &Mobile) -> bool {
        body.avoids() && self.crossing.is_none() && (self.is_travelling() || self.is_making_way())
    }

    /// Whether the body should steer now, without waiting for its turn.
    pub(crate) fn must_steer(&self, body: &Mobile) -> bool {
        if self.is_travelling() {
            self.rest(body.feet).is_some()
        } else {
            self.must_check_spacing && self.sidestep.is_none()
        }
    }

    /// Whether the body's steps must be kept out of other agents. Seen from the side, there is no way round them.
    pub(crate) fn is_solid(&self, body: &Mobile) -> bool {
        body.avoids() && !body.figure.is_side_on && self.crossing.is_none() && !self.is_passing_through
    }

    /// The fastest that the body could go in its next step. It is 0 for one that only turns.
    pub(crate) fn top_speed(&self, body: &Mobile) -> f32 {
        let may_walk = self.is_travelling() || self.is_making_way();
        let fastest = self.desired_velocity.length().max(self.leader_speed_limit());
        match (may_walk, fastest > 1.01 * body.speed) {
            (true, false) => body.speed,
            _ => fastest,
        }
    }

    pub(super) fn is_making_way(&self) -> bool {
        self.must_check_spacing || self.sidestep.is_some() || self.displacement.is_some()
    }

    /// Whether others should walk through the body, as it does through them.
    pub(crate) fn is_passing_through(&self) -> bool {
        self.is_passing_through
    }

    /// Whether the body is held up, or has a part in someone's right of way.
    pub(crate) fn is_contending(&self) -> bool {
        self.priority.claim.is_some()
    }

    /// What the body lets its neighbours know.
    pub(crate) fn intent(&self, body: &Mobile) -> Intent {
        let moves_itself = self.is_travelling() || body.movement != Movement::Manual;
        Intent {
            is_fixed: !(self.is_solid(body) && moves_itself && body.speed > 0.0),
            claim: self.priority.claim,
            rest: self.rest(body.feet),
            flowed_at: self.priority.flowed_at,
            passed_at: self.priority.passed_at,
            gave_up: self.priority.gave_up,
        }
    }

    /// Forgets the other agents, for a body that has no reason or no way to mind them.
    pub(super) fn stop_steering(&mut self, body: &Mobile) {
        self.priority.release();
        (self.detour, self.sidestep, self.is_passing_through) = (None, None, false);
        // A body may come off a link, or out of a stun, inside someone.
        let is_put_off = self.crossing.is_some() || body.is_stunned;
        let awaits_map = matches!(body.terrain.map, Map::Pending) && body.network.is_none();
        self.must_check_spacing = is_put_off || (self.must_check_spacing && awaits_map);
        self.displacement.take_if(|_| !body.is_stunned);
    }

    /// Chooses the velocity, if not the path's, to hold until the body's next turn.
    pub(crate) fn steer(&mut self, body: &Mobile, near: &Vicinity, solids: &mut dyn Solids) {
        let old_detour = self.detour.take();
        let was_off_path = old_detour.is_some() | std::mem::take(&mut self.has_strayed);
        (self.sidestep, self.must_check_spacing) = (None, false);
        let is_inside = |other: &Neighbour| other.gap(body.feet, body.radius) < 0.1;
        self.is_passing_through &= self.is_travelling() && near.neighbours.iter().any(is_inside);
        let Some(journey) = self.journey(body.now) else {
            if !body.figure.is_side_on && body.movement != Movement::Manual {
                let mut ground = self.ground(body, solids);
                self.stand_among(body, near, &mut ground);
            }
            return;
        };
        if near.neighbours.is_empty() {
            journey.headway = Headway::default();
            self.priority.release();
            if !was_off_path {
                (self.rest, self.displacement) = (None, None);
                return;
            }
        }
        let mut ground = self.ground(body, solids);
        if let Some((course, has_leeway)) = self.find_course(body, was_off_path, &mut ground) {
            self.steer_along(body, course, has_leeway, near, &mut ground);
        }
        // Each change of velocity costs a character a slide, so a small one waits until it has grown.
        let slides = body.movement == Movement::Physics && body.network.is_none();
        if let Some((old, new)) = old_detour.zip(self.detour).filter(|_| slides && !self.is_contending())
            && old.distance(new) < SAME_DETOUR * new.length()
        {
            self.detour = Some(old);
        }
        let has_settled = self.journey(body.now).is_some_and(|journey| journey.has_settled());
        (self.rest, self.displacement) = (self.rest.filter(|_| has_settled), None);
    }

    /// The way on, and whether the body may leave its line before it is held up.
    fn find_course(&mut self, body: &Mobile, was_off_path: bool, ground: &mut Ground) -> Option<(Course, bool)> {
        let is_on_mesh = !matches!(ground, Ground::Mesh(..) | Ground::Unknown) || self.footing.is_on_mesh();
        let journey = self.journey(body.now)?;
        // It stands in for a path that is dropped below, until the next tick finds another.
        let old = journey.course(body);
        let mut has_leeway = is_on_mesh;
        match (ground, journey.trek.as_deref_mut()) {
            (Ground::Graph(_), _) if body.figure.is_side_on => {}
            (Ground::Graph(ways), Some(trek)) => {
                has_leeway = trek.has_leeway(body.feet, ways);
                if was_off_path {
                    trek.rejoin(body.feet, ways);
                }
            }
            (ground, _) if was_off_path && is_on_mesh => journey.review(body.feet, |corner| ground.is_clear_to(corner)),
            _ => {}
        }
        Some((journey.course(body).or(old)?, has_leeway))
    }

    fn steer_along(&mut self, body: &Mobile, course: Course, has_leeway: bool, near: &Vicinity, ground: &mut Ground) {
        // Slowing for the goal keeps it from dodging someone who stands beyond that.
        let preferred = course.direction * self.cruising_speed(body).min(0.5 + 2.0 * course.to_go);
        let Some(journey) = self.journey(body.now) else { return };
        let is_snagged = journey.snag.still_holds(body.feet, journey.goal);
        let has_advanced = journey.headway.measure(body.feet, preferred, is_snagged, near.interval);
        let (mut headway, mut circling) = (journey.headway, journey.circling);
        // Seen from the side, nobody holds a body up, so it stops as it comes up to the others.
        let is_held_up = headway.is_held_up() || body.figure.is_side_on;
        let is_last_leg = journey.via.is_empty();
        if is_last_leg && !circling.is_under_way() {
            let is_queued = self.is_queued(body, course.goal, is_held_up, near, ground);
            let may_circle = is_queued || (is_held_up && is_behind_crowd(body, course, near, ground));
            let circles = may_circle && self.rest(body.feet).is_none() && circling.start(body, course, near, ground);
            if is_queued || circles {
                (self.priority.flowed_at, self.priority.passed_at) = (near.now, near.now);
            }
            if is_queued && !circles {
                self.settle(body, course.goal);
                return;
            }
        }
        let way_round = circling.advance(body, course, near);
        if body.figure.is_side_on || self.is_passing_through {
            return;
        }
        if has_advanced {
            self.priority.flowed_at = near.now;
            if headway.is_getting_through() {
                self.priority.passed_at = near.now;
            }
        }
        let is_at_goal = |intent: &Intent| intent.rest.is_some_and(|rest| rest.serves(&course.goal));
        let is_confined = is_held_up
            && (near.intents.iter().any(is_at_goal)
                || ground.walled_sides(body.feet, course.direction, ELBOW_ROOM) > 0);
        let (feet, radius) = (body.feet, body.radius);
        let me = Contender { feet, radius, course: Some(course), rest: None, is_held_up, is_confined };
        let mut ruling = self.priority.rule(&me, near);
        if let Some(way) = way_round {
            self.priority.redirect(way);
            ruling = Ruling::Press;
        }
        let still_for = (near.now - self.priority.flowed_at) as f32;
        headway.judge(still_for, (near.now - self.priority.passed_at) as f32);
        if near.has_given_up(course) {
            headway.give_up_too();
        }
        if headway.is_stuck {
            self.priority.gave_up = Some((near.now, course.trend));
        }
        if headway.is_jammed_for(LEDGE_PATIENCE, still_for) && is_on_ledge(body, course, ground) {
            self.priority.release();
            (self.is_passing_through, headway) = (true, Headway::default());
        }
        if let Some(journey) = self.journey(body.now) {
            (journey.headway, journey.circling) = (headway, circling);
        }

        let aim = match (way_round, ruling) {
            (Some(way), _) => Some(way * body.speed),
            (_, Ruling::KeepOut(lane)) => Some(preferred.reject_from_normalized(lane)),
            (_, Ruling::Press) if near.has_oncoming(body.feet, course) => {
                Some((preferred + KEEP_RIGHT * preferred.cross(Vec3::Y)).clamp_length_max(body.speed))
            }
            _ => None,
        };
        let mover = self.as_avoider(body, aim.unwrap_or(preferred));
        let slide = |point| ground.slide(point);
        let detour = match ruling {
            _ if self.is_passing_through => None,
            Ruling::GiveWay(other, claim) => return self.give_way(body, (&other, &claim), Some(course), near, ground),
            Ruling::Press | Ruling::KeepOut(_) => self.avoider.press(&mover, &self.priority, near, slide).or(aim),
            Ruling::Free if has_leeway => self.avoider.steer(&mover, near.neighbours, slide),
            Ruling::Free => None,
        };
        match ground {
            Ground::Graph(_) => {
                let has_room = |&velocity: &Vec3| {
                    let step = velocity * (near.interval + LOOK_AHEAD);
                    ground.allow(body.feet, step) == step
                };
                self.detour = detour.filter(has_room);
            }
            Ground::Open => self.detour = detour,
            _ if has_leeway => self.detour = detour,
            // Beside the mesh, only a sidestep is kept on safe ground.
            _ => self.sidestep = detour,
        }
    }

    pub(super) fn as_avoider(&self, body: &Mobile, preferred: Vec3) -> avoidance::Mover {
        avoidance::Mover {
            position: body.feet,
            velocity: flat(self.desired_velocity),
            preferred,
            radius: body.radius,
            max_speed: body.speed,
        }
    }

    /// Shortens or turns a step so that it takes the body into none of `contacts`.
    pub(super) fn keep_out_of(
        &mut self,
        body: &Mobile,
        offset: Vec3,
        contacts: &[Neighbour],
        solids: &mut dyn Solids,
    ) -> Vec3 {
        let way_out = self.way_out(body, contacts);
        self.must_check_spacing |= way_out.is_some();
        // Getting out comes first, since a wall that is not in the mesh may turn any other step further in.
        let way_out = way_out.filter(|_| self.is_travelling() || (offset != Vec3::ZERO && body.network.is_none()));
        let offset = way_out.map_or(offset, |way| way.clamp_length_max(body.speed * body.delta));
        let share = |step: Vec3| free_share(body.feet, body.radius, step, contacts);
        if way_out.is_none() && share(offset) == 1.0 {
            return offset;
        }
        self.has_strayed = true;
        if let Some(journey) = self.journey(body.now) {
            journey.snag.pause();
        }
        let slid = slide_past(body.feet, body.radius, offset, contacts);
        let mut ground = self.ground(body, solids);
        let mut step = flat(ground.allow(body.feet, slid));
        if step == Vec3::ZERO && way_out.is_none() {
            step = flat(offset);
        }
        step *= share(step);
        // Part of a step that went round a corner of the mesh would cut that corner.
        if matches!(ground, Ground::Mesh(..)) {
            step = Some(flat(ground.allow(body.feet, step))).filter(|&step| share(step) > 0.99).unwrap_or_default();
        }
        step.with_y(offset.y)
    }
}

/// Whether the body is on a graph, with no room for another body on either side of it.
fn is_on_ledge(body: &Mobile, course: Course, ground: &mut Ground) -> bool {
    matches!(ground, Ground::Graph(_)) && ground.walled_sides(body.feet, course.direction, 2.0 * body.radius) == 2
}
