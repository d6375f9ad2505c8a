//! The part of a traversal that is particular to a ladder or a lift.

use glam::Vec3;

use crate::locomotion::context::MoveContext;
use crate::locomotion::request::RideStage;
use crate::nav::EnginePaths;
use crate::nav::graph::{BodySize, Hull};
use crate::nav::passages::{Ladder, Lift, Passage};

/// The gap between a climber and the ladder.
const RUNG_GAP: f32 = 0.05;
/// How far below the upper floor its edge is looked for.
const UNDER_EDGE: f32 = 0.1;
/// How far above its landing the floor at the foot of a ladder may be.
const UNEVEN: f32 = 0.3;
/// A body steps over anything between these heights, on its way on or off.
const SOLE: f32 = 0.02;
const MAX_STEP: f32 = 1.25;
/// The most seconds that a climber spends on turning to the ladder. It may have something else to face.
const TURNING_TIME: f32 = 0.6;
/// The seconds between two riders' getting off a lift.
const LEAVING_INTERVAL: f32 = 0.45;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ride {
    /// Whether it goes from the first end to the second.
    pub is_forward: bool,
    pub stage: RideStage,
    pub place: u32,
    /// For how many seconds the body has stood ready: to get off a lift at its stop, or to get on a ladder.
    pub stood_for: f32,
    /// The level direction from a climber to the ladder, if the ladder has a front.
    pub facing: Option<Vec3>,
}

/// What a rider does in one tick.
pub(super) enum RideStep {
    By(Vec3),
    /// The lift has gone without it, or is not going to leave.
    TurnBack,
    /// It gets off.
    Leave,
}

impl Ride {
    pub fn new(is_forward: bool, stage: RideStage, place: u32) -> Self {
        Self { is_forward, stage, place, stood_for: 0.0, facing: None }
    }

    /// Where the feet get onto a ladder and off it, on the way between two points of the ground.
    pub fn climb(
        &mut self,
        ladder: &Ladder,
        body: &MoveContext,
        ground: [Vec3; 2],
        engine: &mut dyn EnginePaths,
    ) -> [Vec3; 2] {
        let ends = if self.is_forward { ladder.ends } else { [ladder.ends[1], ladder.ends[0]] };
        let up = body.shape.up();
        let ends = [0, 1].map(|end| ends[end] + up * (ground[end] - ends[end]).dot(up));
        let (low, high) = if ground[0].dot(up) < ground[1].dot(up) { (0, 1) } else { (1, 0) };
        // The upper floor is behind it. The lower one is in front, unless it runs on beneath a bridge.
        let ways = [ground[high] - ends[high], ends[low] - ground[low]].map(|way| body.level(way));
        let inward =
            ways.into_iter().find(|way| way.length() > RUNG_GAP && body.shape.height > 0.0).map(Vec3::normalize);
        // The edge of the upper floor says exactly which way that is, and how far out the body must be.
        let under_edge = ends[high] - up * UNDER_EDGE;
        let edge = inward.and_then(|way| engine.solid_ray([under_edge - way, under_edge + way], body.solid_mask));
        let edge = edge.and_then(|hit| Some((hit.point, body.level(hit.normal).try_normalize()?)));
        self.facing = edge.map(|(_, normal)| -normal).or(inward).filter(|_| !body.shape.is_side_on);
        let room = body.radius + body.shape.overhang + RUNG_GAP;
        let mut ends = ends.map(|end| {
            let end = end - self.facing.unwrap_or_default() * room;
            edge.map_or(end, |(point, normal)| end + normal * (room - (end - point).dot(normal)).max(0.0))
        });
        if body.shape.height > 0.0 {
            ends[low] += up * rise_of_floor(ends[low], body, engine);
        }
        ends
    }

    /// Whether a climber has yet to face the ladder.
    pub fn is_turning(&self, body: &MoveContext) -> bool {
        self.facing.is_some_and(|facing| facing.dot(body.heading) < 0.999) && self.stood_for < TURNING_TIME
    }

    pub fn ride(
        &mut self,
        passage: &Passage,
        lift: &Lift,
        body: &MoveContext,
        engine: &mut dyn EnginePaths,
    ) -> RideStep {
        let position = passage.state.position;
        let to_place = lift.deck(position) + lift.place(self.place) - body.feet;
        let [is_at_start, is_at_end] =
            [!self.is_forward, self.is_forward].map(|stop| lift.stop_at(position) == Some(stop.into()));
        match self.stage {
            RideStage::Leaving => return RideStep::Leave,
            _ if is_at_start && !passage.admits(body.profile) => return RideStep::TurnBack,
            RideStage::Boarding if !is_at_start && !lift.footprint(position).contains(body.feet, 0.05) => {
                return RideStep::TurnBack;
            }
            RideStage::Boarding if is_at_start && to_place.length() > body.speed * body.delta => {
                return RideStep::By(stepped(to_place, body, engine).clamp_length_max(body.speed * body.delta));
            }
            RideStage::Boarding => self.stage = RideStage::Aboard,
            RideStage::Aboard if is_at_end && self.stood_for >= LEAVING_INTERVAL * self.place as f32 => {
                self.stage = RideStage::Leaving
            }
            RideStage::Aboard if is_at_end => self.stood_for += body.delta,
            RideStage::Aboard => {}
        }
        RideStep::By(to_place)
    }
}

/// How far above a point the floor would hold a body up. Beside a landing, it may be a little higher.
fn rise_of_floor(point: Vec3, body: &MoveContext, engine: &mut dyn EnginePaths) -> f32 {
    let hull = Hull { size: BodySize { width: 2.0 * body.radius, height: 2.0 * SOLE }, is_disc: false };
    let ends = [UNEVEN + SOLE, SOLE].map(|height| point + body.shape.up() * height);
    let share = engine.solid_sweep(hull, ends, body.solid_mask);
    if share > 0.0 { (1.0 - share) * UNEVEN } else { 0.0 }
}

/// The first part of a way on or off that goes up before it goes across, and down after. So it cuts neither the lip
/// of a deck nor a crate.
pub(super) fn stepped(way: Vec3, body: &MoveContext, engine: &mut dyn EnginePaths) -> Vec3 {
    let (level, up) = (body.level(way), body.shape.up());
    let (rise, toes) = (way.dot(up), body.feet + up * SOLE);
    let ahead = level.normalize_or_zero() * (body.radius + RUNG_GAP / 2.0);
    let may_step = body.shape.height > 0.0 && rise > -MAX_STEP && level.length() > RUNG_GAP;
    if rise > 0.005 {
        up * rise
    } else if may_step && engine.solid_ray([toes, toes + ahead], body.solid_mask).is_some() {
        up
    } else if level.length() > 0.005 {
        level
    } else {
        way
    }
}

/// Whether a body cannot get down to a point, because it stands on something there.
pub(super) fn stands_over(point: Vec3, body: &MoveContext, engine: &mut dyn EnginePaths) -> bool {
    let (way, up) = (point - body.feet, body.shape.up());
    (-MAX_STEP..-2.0 * SOLE).contains(&way.dot(up))
        && body.level(way).length() < -0.3 * way.dot(up)
        && engine.solid_ray([body.feet + up * 2.0 * SOLE, body.feet - up * SOLE], body.solid_mask).is_some()
}

crate::save::persist! {
    Ride as Ride { is_forward, stage, place, stood_for, facing }
}
