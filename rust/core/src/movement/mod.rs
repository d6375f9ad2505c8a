//! Turns "go there" and "look there" into a step and a turn for each tick.

mod acceleration;
mod crossing;
mod following;
mod footing;
mod giving_way;
mod ground;
mod headway;
mod journey;
mod orders;
mod queueing;
mod snag;
mod spacing;
mod steering;
mod stepping;
mod terrain;
mod trek;

use crate::save::{Persist, Reader, Writer, schema};
use crossing::Crossing;
use following::Leader;
use footing::Footing;
use giving_way::Displacement;
use std::collections::VecDeque;

use glam::Vec3;
use journey::Journey;
use orders::Orders;
pub use orders::{Destination, Receipt};
use queueing::Rest;
pub use terrain::{Map, Navigation, Terrain};
pub(crate) use terrain::{Pathfinder, ground_at};

use crate::avoidance::{Avoider, Priority};
use crate::body::Figure;
use crate::numbered::numbered;
use crate::profile::Profile;
use crate::random::Random;
use crate::waypoints::{Kind, Network, Solids, Traveller, Ways};

numbered! {
    /// Who moves a body, and how.
    Movement {
        /// The engine sweeps it along, with gravity.
        Physics,
        /// It is placed along its path, with no collisions.
        Navmesh,
        /// The game moves it.
        Manual,
        /// It stays where the game puts it.
        None,
    }
}

numbered! {
    /// How a move ended.
    MoveResult {
        /// At its goal.
        Arrived,
        /// As near to its goal as there is a way.
        Unreachable,
        /// Held up by something that it could not get round.
        Stuck,
        /// Called off.
        Cancelled,
    }
}

numbered! {
    /// What turns when an agent does.
    Facing {
        /// The body.
        Turn,
        /// The agent's node, and the body's sprites are mirrored.
        Flip,
        /// The agent's node alone.
        Upright,
    }
}

/// Planning over a waypoint network counts as one more path for each this many rays.
const RAYS_PER_PATH: u32 = 8;
/// How long a goal that could not be reached is not tried again.
const RETRY_AFTER: f64 = 1.0;

/// Whom a swept body goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passes {
    /// It steers round others.
    Nobody,
    /// A graph may leave it no room to steer.
    Agents,
    /// It is in a leap, and would fall short.
    Anyone,
}

/// How a body's motor carries out a motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    /// Over the ground, with gravity. The motor finds the floor; the offset's height is only the path's.
    Walk,
    /// Through the air, with no gravity, stopping at solids.
    Fly,
    /// Placed, with no gravity or collisions, as on a link.
    Place,
}

/// What a body should do in one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// How far to move.
    pub offset: Vec3,
    /// The level unit vector to face along afterwards.
    pub heading: Vec3,
    /// How to get there.
    pub gait: Gait,
    /// Whether no hostile target is within the agent's `physics_range`, so that the motor may check less often.
    pub is_distant: bool,
    /// Whom it goes through, if it is swept into them.
    pub passes: Passes,
}

/// What holds for every body that moves in one tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conditions<'a> {
    pub terrain: &'a Terrain,
    pub delta: f32,
}

/// The body being moved, as it is in this tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mobile<'a> {
    pub feet: Vec3,
    pub heading: Vec3,
    pub radius: f32,
    pub figure: &'a Figure,
    pub network: Option<&'a Network>,
    pub movement: Movement,
    pub speed: f32,
    pub profile: &'a Profile,
    pub terrain: &'a Terrain,
    /// The physics layers that stop the body.
    pub solid_mask: u32,
    /// False while the body is falling or being thrown, and so cannot be expected to make headway.
    pub is_settled: bool,
    pub is_stunned: bool,
    pub is_disabled: bool,
    pub is_distant: bool,
    pub now: f64,
    pub delta: f32,
}

impl Mobile<'_> {
    /// How near to the end of its path a journey is over.
    fn arrival(&self) -> f32 {
        self.profile.arrival_distance.max(0.01)
    }

    /// Whether its legs work.
    fn can_walk(&self) -> bool {
        self.movement != Movement::None && !self.is_stunned && !self.is_disabled
    }

    /// A vector without its part along the body's up.
    fn level(&self, vector: Vec3) -> Vec3 {
        Vec3::new(vector.x, 0.0, if self.figure.is_side_on { 0.0 } else { vector.z })
    }

    fn traveller(&self, network: &Network) -> Traveller {
        Traveller::new(self.figure, self.profile, network.limits.is_flat)
    }

    fn ways<'a>(&self, network: &'a Network, solids: &'a mut dyn Solids) -> Ways<'a> {
        Ways::new(network, self.traveller(network), solids)
    }
}

/// Where a behaviour's move stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Errand {
    #[default]
    None,
    UnderWay,
    Ended(MoveResult),
}

/// An actor's legs. The game's orders come before the behaviour's errands.
#[derive(Clone, Debug, Default)]
pub struct Mover {
    pub(crate) orders: Orders,
    errand: Errand,
    /// Counts errands, so that a task can tell whether the current one is still its own.
    pub(crate) errand_number: u32,
    errand_speed: Option<f32>,
    /// A place that the errand keeps facing.
    errand_focus: Option<Vec3>,
    journey: Journey,
    /// The last goal that an errand could not reach, and when.
    dead_end: Option<(Vec3, f64)>,
    /// The link being taken. It is finished whatever becomes of the journey.
    crossing: Option<Crossing>,
    pub(crate) avoider: Avoider,
    /// The velocity held while getting past someone.
    detour: Option<Vec3>,
    /// The velocity held while giving way, or parting from someone. It comes before any path.
    sidestep: Option<Vec3>,
    /// Whether it has left its path since it last steered, other than on a detour.
    has_strayed: bool,
    priority: Priority,
    /// Whether it may be inside someone, or in someone's way.
    must_check_spacing: bool,
    /// Whether it is going through others, on a ledge where they could not give way.
    is_passing_through: bool,
    displacement: Option<Displacement>,
    rest: Option<Rest>,
    leader: Option<Leader>,
    /// What is left of a step out of someone that it has stopped in.
    shuffle: Option<Vec3>,
    /// Where the behaviour wants to face while standing, and whether that is only a glance.
    look: Option<(Vec3, bool)>,
    /// A place that the game wants faced at all times.
    pub focal_point: Option<Vec3>,
    footing: Footing,
    desired_velocity: Vec3,
    desired_facing: Option<Vec3>,
}

impl Mover {
    /// The velocity that the last tick asked for.
    pub fn desired_velocity(&self) -> Vec3 {
        self.desired_velocity
    }

    /// The level direction that the last tick asked to face, if it had a wish.
    pub fn desired_facing(&self) -> Option<Vec3> {
        self.desired_facing
    }

    /// Whether there is somewhere to go.
    pub fn is_travelling(&self) -> bool {
        self.orders.is_pending() || self.is_on_errand()
    }

    /// The corners of its path that are still to come.
    pub fn corners(&self) -> Vec<Vec3> {
        self.orders.corners().or_else(|| self.is_on_errand().then(|| self.journey.corners())).unwrap_or_default()
    }

    /// The kind of waypoint link that the body is jumping, dropping or gliding along.
    pub fn link_kind(&self) -> Option<Kind> {
        self.crossing.as_ref()?.kind
    }

    /// Hands the body to the game at a link, or takes it back. Returns whether it is on one.
    pub fn hold_at_link(&mut self, is_held: bool) -> bool {
        self.crossing.as_mut().map(|crossing| crossing.is_held = is_held).is_some()
    }

    pub(crate) fn start_errand(&mut self, goal: Vec3, within: f32, now: f64) {
        let hopeless = self.dead_end.is_some_and(|(at, when)| now - when < RETRY_AFTER && at.distance(goal) < 0.5);
        self.start_errand_along(|_| goal);
        self.journey.nudge(goal, within);
        if hopeless {
            self.errand = Errand::Ended(MoveResult::Unreachable);
        }
    }

    /// Sets how the errand just started goes: at what speed, if not the state's, and whether straight.
    pub(crate) fn pace_errand(&mut self, speed: Option<f32>, is_direct: bool) {
        (self.errand_speed, self.journey.is_direct) = (speed, is_direct);
    }

    pub(crate) fn errand_speed(&self) -> Option<f32> {
        self.errand_speed.filter(|_| self.is_on_errand() && !self.orders.is_pending())
    }

    /// Starts an errand whose goal comes from `route`, which is handed a sink for points on the way.
    pub(crate) fn start_errand_along(&mut self, route: impl FnOnce(&mut dyn FnMut(Vec3)) -> Vec3) {
        (self.errand, self.errand_number) = (Errand::UnderWay, self.errand_number.wrapping_add(1).max(1));
        self.pace_errand(None, false);
        self.errand_focus = None;
        self.journey.start(Vec3::ZERO, 0.0);
        self.journey.goal = route(&mut |point| self.journey.via.push_back(point));
    }

    /// Starts an errand to anywhere that can be reached near a place.
    pub(crate) fn start_errand_near(&mut self, centre: Vec3, radius: f32, random: Random) {
        self.start_errand_along(|_| centre);
        self.journey.roam = Some((radius, random));
    }

    pub(crate) fn redirect_errand(&mut self, goal: Vec3, focus: Option<Vec3>) {
        (self.journey.goal, self.errand_focus) = (goal, focus);
    }

    pub(crate) fn is_on_errand(&self) -> bool {
        self.errand == Errand::UnderWay
    }

    pub(crate) fn errand_result(&self) -> Option<MoveResult> {
        if let Errand::Ended(result) = self.errand { Some(result) } else { None }
    }

    pub(crate) fn cancel_errand(&mut self) {
        self.stop_following();
        if self.is_on_errand() {
            self.errand = Errand::Ended(MoveResult::Cancelled);
        }
    }

    pub(crate) fn drop_errand(&mut self) {
        self.errand = Errand::None;
    }

    /// The place to face whichever way the body goes, if there is one.
    fn focus(&self) -> Option<Vec3> {
        self.focal_point.or(self.errand_focus.filter(|_| self.is_on_errand() && !self.orders.is_pending()))
    }

    pub(crate) fn face(&mut self, direction: Vec3) {
        self.look = Some((direction, false));
    }

    pub(crate) fn glance(&mut self, direction: Vec3) {
        self.look = Some((direction, true));
    }

    pub(crate) fn stop_looking(&mut self) {
        self.look = None;
    }

    /// Has the body plan again from where it has landed.
    pub(crate) fn replan(&mut self) {
        self.orders.journey().into_iter().chain([&mut self.journey]).for_each(Journey::drop_path);
        self.detour = None;
    }

    /// Forgets what it knew of the ground, for a body that is now somewhere else.
    pub(crate) fn drop_paths(&mut self) {
        self.replan();
        (self.footing, self.crossing, self.shuffle) = (Footing::default(), None, None);
        (self.sidestep, self.displacement, self.leader) = (None, None, None);
        self.priority.release();
        self.check_spacing();
    }

    /// The points that its errand has yet to plan a path to.
    pub(crate) fn errand_waypoints(&mut self) -> &mut VecDeque<Vec3> {
        &mut self.journey.via
    }

    pub(crate) fn is_on_link(&self) -> bool {
        self.crossing.is_some()
    }

    /// Takes what it knew of a revision of the map to be true of this one, and forgets the rest.
    pub(crate) fn renumber(&mut self, old: Option<u32>, terrain: &Terrain) {
        self.orders
            .journey()
            .into_iter()
            .chain([&mut self.journey])
            .for_each(|journey| journey.renumber(old, terrain.revision));
        self.footing.renumber(old, terrain);
    }

    /// For a body that its authority moves.
    pub(crate) fn show(&mut self, velocity: Vec3, heading: Vec3) {
        (self.desired_velocity, self.desired_facing) = (velocity, Some(heading));
    }

    /// As [`Self::drop_paths`], but a body that is in the air comes down first.
    pub(crate) fn give_up(&mut self) {
        let leap = self.crossing.take().filter(|crossing| crossing.is_leap() && !crossing.is_held);
        self.drop_paths();
        self.crossing = leap;
    }

    /// Ends the game's order so that giving it again starts it afresh. Returns whether there was one.
    pub(crate) fn cancel_order(&mut self) -> bool {
        self.stop_following();
        self.orders.cancel()
    }

    fn journey(&mut self, now: f64) -> Option<&mut Journey> {
        if self.orders.overrides(now) {
            // The errand will go on from wherever the order leaves the body.
            self.journey.drop_path();
            return self.orders.journey();
        }
        (self.errand == Errand::UnderWay).then_some(&mut self.journey)
    }

    pub(crate) fn wants_path(&mut self, body: &Mobile) -> bool {
        self.crossing.is_none()
            && !body.is_stunned
            && self.journey(body.now).is_some_and(|journey| journey.wants_path(body))
    }

    /// Returns whether it needed a waypoint to start from, and found none.
    pub(crate) fn plan(&mut self, body: &Mobile, pathfinder: &mut Pathfinder, engine: &mut dyn Navigation) -> bool {
        let Some(journey) = self.journey(body.now) else { return false };
        let Some(network) = body.network else {
            journey.plan(body, pathfinder, engine);
            return false;
        };
        let mut ways = body.ways(network, engine);
        let is_adrift = journey.plan_trek(body, network, &mut ways);
        (pathfinder.cost, pathfinder.queries) =
            (pathfinder.cost + 1 + ways.cost() / RAYS_PER_PATH, pathfinder.queries + 1);
        is_adrift && !network.is_empty()
    }
}

crate::save::persist! {
    Mover as Locomotion {
        orders, errand, errand_number, errand_speed, errand_focus, journey, dead_end, crossing, avoider, detour,
        sidestep, has_strayed, priority, must_check_spacing, is_passing_through, displacement, rest, leader,
        shuffle, look, focal_point, footing, desired_velocity, desired_facing,
    }
}

impl Persist for Errand {
    type Saved = schema::Errand;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        match self {
            Self::None => schema::Errand::None,
            Self::UnderWay => schema::Errand::UnderWay,
            Self::Ended(result) => schema::Errand::Ended(result.save(writer)),
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(match saved {
            schema::Errand::None => Self::None,
            schema::Errand::UnderWay => Self::UnderWay,
            schema::Errand::Ended(result) => Self::Ended(Persist::load(result, reader)?),
        })
    }
}
