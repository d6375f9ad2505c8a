//! One body's AI: senses, meter, memory, state, tree and legs, as plain data.
//!
//! An actor knows nothing of other actors or of the world, so it can be kept, and given orders,
//! outside any simulation.

mod commands;
mod deciding;
mod fighting;
mod inquiries;
mod journal;
mod keys;
mod lanes;
mod looking;
mod mirroring;
mod questions;
mod restoring;
mod searching;
mod sensing;
mod tasks;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
pub use journal::{Change, Journal, Ray};
pub use keys::Refused;
use lanes::LaneState;
pub use lanes::{Lane, behave};
pub use restoring::LoadMismatch;
pub(crate) use restoring::LoadedActor;
pub(crate) use searching::Seeking;
pub(crate) use sensing::Call;

use crate::alert::{Alert, Stage};
use crate::avoidance::Neighbour;
use crate::bark::Bark;
use crate::blackboard::{Blackboard, Stance};
use crate::body::{Figure, Pose};
use crate::event::{Event, Part, Parts};
use crate::geometry::flat_distance;
use crate::memory::Memory;
use crate::movement::{Conditions, Mobile, Movement, Mover};
use crate::patrol::{Progress, Route};
use crate::perception::Perception;
use crate::prefetch::prefetch;
use crate::profile::{AttackStyle, Profile};
use crate::query::Inquiry;
use crate::random::Random;
use crate::replication::Deeds;
use crate::search::Role;
use crate::state::{Chart, Facts, State, StateMachine};
use crate::tree::Tree;
use crate::variant::Manner;
use crate::waypoints::{Network, Traveller};
use crate::{Name, ObjectId};

/// What the game has set up, and may change at any time.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The parts that have nodes. Only these run, and only their events are kept.
    pub parts: Parts,
    /// The body.
    pub body: Option<ObjectId>,
    /// Its size.
    pub figure: Figure,
    /// Its tuning, already mended.
    pub profile: Arc<Profile>,
    /// Its states and their trees.
    pub chart: SharedChart,
    /// Its tree runner's tree, while that is active.
    pub tree: Option<Arc<Tree>>,
    /// Whether that tree starts again when it ends.
    pub repeats: bool,
    /// Its patrol route.
    pub route: Option<Arc<Route>>,
    /// Who moves it.
    pub movement: Movement,
    /// The physics layers that stop its body.
    pub solid_mask: u32,
    /// If above 0, its motor checks less often while no hostile target is this near.
    pub physics_range: f32,
    /// What its variant says.
    pub manner: Manner,
    /// Whether its health has run out, so that nobody fights it.
    pub is_dead: bool,
    /// Whether its nodes cannot make a body together, so that no goal can be reached.
    pub is_stranded: bool,
    /// Whether another peer thinks for it.
    pub is_puppet: bool,
    /// Whether peers are told of its events, which are then kept even if no node here announces them.
    pub is_replicated: bool,
    /// In a flat world, the scale of the positions in its keys.
    pub pixels_per_meter: Option<f32>,
    /// The ways that it takes in place of the navmesh.
    pub network: Option<Arc<Network>>,
}

impl Setup {
    /// Whether the body goes anywhere, and by no other ways.
    pub fn needs_navmesh(&self) -> bool {
        self.network.is_none() && self.movement != Movement::None
    }
}

/// A chart, which is the stock one by default.
#[derive(Clone, Debug)]
pub struct SharedChart(pub Arc<Chart>);

impl Default for SharedChart {
    fn default() -> Self {
        Self(crate::compile::stock_chart(AttackStyle::default()))
    }
}

/// How the game says that a body is doing, each from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Vitals {
    /// Its health.
    pub health: f32,
    /// Its ammunition.
    pub ammo: f32,
}

impl Default for Vitals {
    fn default() -> Self {
        Self { health: 1.0, ammo: 1.0 }
    }
}

/// The place that an actor keeps.
#[derive(Clone, Copy, Debug, Default)]
struct Home {
    /// Where the body stood at its first tick.
    spawn: Option<Pose>,
    /// What the game has set instead.
    chosen: Option<Vec3>,
}

/// The trouble that an actor is dealing with.
#[derive(Clone, Copy, Debug, Default)]
struct Concern {
    target: Option<ObjectId>,
    chosen_at: f64,
    /// Whether the target has been of a hostile faction since it was chosen.
    was_hostile: bool,
    /// When the target was last seen or felt.
    contact_at: f64,
    last_known: Option<Vec3>,
    /// Where to investigate. It moves in steps, so that a search is not restarted for every inch.
    place: Option<Vec3>,
    /// When the trouble was last known to be there.
    placed_at: f64,
    /// The corner that a noise from there came round.
    opening: Option<Vec3>,
    /// Which way the target was going, until a search has looked there.
    drift: Vec3,
    /// The priority of the last noise followed, and when it was heard.
    noise: Option<(i32, f64)>,
    /// Until when trouble beyond the leash is ignored.
    leashed_until: f64,
    may_flee_at: f64,
    may_share_at: f64,
}

/// One body's AI.
#[derive(Clone, Debug, Default)]
pub struct Actor {
    setup: Setup,
    /// Seconds that this actor has been simulated. It stands still while the actor is paused.
    pub(crate) now: f64,
    pub(crate) pose: Pose,
    pub(crate) random: Random,
    /// Its health and ammunition.
    pub vitals: Vitals,
    /// Its senses.
    pub perception: Perception,
    /// Its meter.
    pub alert: Alert,
    /// What it believes.
    pub memory: Memory,
    /// Its keys.
    pub blackboard: Blackboard,
    /// Its legs.
    pub mover: Mover,
    machine: StateMachine,
    lanes: [LaneState; 3],
    /// Whether a tree runner's tree has ended for good.
    has_finished: bool,
    progress: Progress,
    home: Home,
    concern: Concern,
    fighting: fighting::Fighting,
    pub(crate) inquiries: Vec<Inquiry>,
    last_inquiry: u32,
    seeking: Seeking,
    role: Role,
    doubt: searching::Doubt,
    /// What it has to say.
    pub(crate) bark: Option<Bark>,
    /// The place that its last query in this state gave it.
    pub(crate) claim: Option<Vec3>,
    stance: Stance,
    stage: Stage,
    /// The heading that looking round swings about.
    gaze: Vec3,
    /// What has happened since the last decision.
    news: Facts,
    /// The game's own events since the last decision.
    sent: Vec<Name>,
    /// Whether no hostile target is within its `physics_range`.
    pub(crate) out_of_reach: bool,
    /// When its stun ends, if it has one.
    stunned_until: Option<f64>,
    pub(crate) calls: Vec<Call>,
    /// What its authority says that it is in the middle of.
    told: Option<Deeds>,
    events: VecDeque<Event>,
    journal: Option<Box<Journal>>,
}

/// Events beyond this are dropped, oldest first, if the game never collects them.
const MOST_EVENTS: usize = 4096;

impl Actor {
    /// What the game has set up.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The actor's own clock.
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Where the body was when last asked.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The current state.
    pub fn state(&self) -> State {
        self.machine.state
    }

    /// The name of the current state, which may be a nested one.
    pub fn state_name(&self) -> Name {
        self.setup.chart.0.states[self.machine.index].name.clone()
    }

    /// Seconds since the state last changed.
    pub fn time_in_state(&self) -> f64 {
        self.now - self.machine.entered_at
    }

    /// The meter's stage, or the state's if that is higher.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Whom the actor is after.
    pub fn target(&self) -> Option<ObjectId> {
        self.concern.target
    }

    /// Where the latest target was last known to be.
    pub fn last_known_location(&self) -> Option<Vec3> {
        self.concern.last_known
    }

    /// Whether the target is in sight.
    pub fn sees_target(&self) -> bool {
        self.target().is_some_and(|target| self.memory.in_sight(target, self.now))
    }

    /// The home that the game has set, or else the spawn point once there is one.
    pub fn home(&self) -> Option<Vec3> {
        self.home.chosen.or(self.home.spawn.map(|spawn| spawn.position))
    }

    /// The home that the game has set.
    pub fn chosen_home(&self) -> Option<Vec3> {
        self.home.chosen
    }

    /// From 0 to 1: health, times a factor for ammunition and one for alertness.
    pub fn combat_readiness(&self) -> f32 {
        self.vitals.health * (0.5 + 0.5 * self.vitals.ammo) * (0.5 + 0.5 * self.alert.level())
    }

    /// Whether anything is waiting to be announced.
    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// The oldest event not yet announced.
    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub(crate) fn emit(&mut self, event: Event) {
        let is_for_peers = self.setup.is_replicated && !matches!(event, Event::ValueChanged(_));
        if is_for_peers
            || event.announcers().is_empty()
            || event.announcers().iter().any(|&part| self.setup.parts.has(part))
        {
            if self.events.len() == MOST_EVENTS {
                self.events.pop_front();
            }
            // Most actors never have more than a change of state waiting.
            if self.events.capacity() == 0 {
                self.events.reserve_exact(2);
            }
            self.events.push_back(event);
        }
    }

    pub(crate) fn movement(&self) -> Movement {
        if self.setup.parts.has(Part::Agent) { self.setup.movement } else { Movement::None }
    }

    /// Whether Wary moves the body. A disabled one is left to the game, unless it is dead and so must fall.
    pub fn is_driven(&self) -> bool {
        matches!(self.movement(), Movement::Physics | Movement::Navmesh)
            && (self.state() != State::Disabled || self.setup.is_dead)
    }

    /// Takes where the body is. One that has just landed may be far from its path.
    pub(crate) fn set_pose(&mut self, pose: Pose) {
        if pose.settled && !self.pose.settled {
            self.mover.replan();
        }
        // One that the game has thrown or carried may have been put inside another.
        if self.mover.desired_velocity() == Vec3::ZERO && flat_distance(self.pose.position, pose.position) > 0.01 {
            self.mover.check_spacing();
        }
        self.pose = pose;
    }

    /// Tells the legs where the object that they follow is. Of a target, they learn only what memory holds.
    pub(crate) fn track_leader(&mut self, locate: impl FnOnce(ObjectId) -> Option<Vec3>) {
        self.mover.track_leader(self.now, |target| self.memory.trace(target).copied(), locate);
    }

    pub(crate) fn feet(&self) -> Vec3 {
        self.setup.figure.feet(self.pose.position)
    }

    fn distance_to(&self, point: Vec3) -> f32 {
        self.setup.figure.reach_to(self.feet(), point)
    }

    /// The network that it travels, if any, and what it is to that.
    pub(crate) fn ways(&self) -> Option<(&Network, Traveller)> {
        let Setup { network, figure, profile, .. } = &self.setup;
        network.as_deref().map(|network| (network, Traveller::new(figure, profile, network.limits.is_flat)))
    }

    /// A direction to glance in, by an angle from its gaze. Seen from the side, there is only ahead and behind.
    fn gaze_turned(&self, radians: f32) -> Vec3 {
        match self.setup.figure.is_side_on {
            true => Vec3::X * self.gaze.x.signum() * if radians > 0.0 { -1.0 } else { 1.0 },
            false => crate::geometry::turned(self.gaze, radians),
        }
    }

    /// The route, if the body can walk it.
    fn route(&self) -> Option<&Route> {
        self.setup.route.as_deref().filter(|_| self.movement() != Movement::None)
    }

    /// Where the body stands while Idle.
    fn post(&self) -> Vec3 {
        match self.route() {
            Some(route) if self.progress.finished => route.stops[self.progress.next].position,
            _ => self.home().unwrap_or(self.pose.position),
        }
    }

    /// The body as other agents see it.
    pub(crate) fn as_neighbour(&self) -> Neighbour {
        // A disabled body may be lying on the floor.
        let is_in_the_way = self.setup.parts.has(Part::Agent) && self.state() != State::Disabled;
        Neighbour {
            position: self.feet(),
            velocity: self.mover.desired_velocity(),
            radius: if is_in_the_way && !self.mover.is_passing_through() { self.setup.figure.radius } else { 0.0 },
            yields: self.setup.profile.avoidance_enabled && self.mover.is_travelling() && !self.is_stunned(),
            is_contending: self.mover.is_contending(),
        }
    }

    /// Starts to fetch what a step reads.
    pub(crate) fn prefetch_legs(&self) {
        prefetch(&self.mover);
        prefetch(&self.setup);
        prefetch(&self.pose);
        prefetch(&self.now);
        prefetch(&self.machine);
        prefetch(&self.events);
        prefetch(&self.stunned_until);
    }

    /// The legs, and the body as they see it.
    pub(crate) fn legs<'a>(&'a mut self, Conditions { terrain, delta }: Conditions<'a>) -> (&'a mut Mover, Mobile<'a>) {
        let profile = &self.setup.profile;
        let body = Mobile {
            feet: self.feet(),
            heading: self.pose.heading,
            movement: self.movement(),
            speed: self.mover.errand_speed().unwrap_or_else(|| self.state().speed(profile)),
            radius: self.setup.figure.radius,
            figure: &self.setup.figure,
            network: self.setup.network.as_deref(),
            profile,
            terrain,
            solid_mask: self.setup.solid_mask,
            is_settled: self.pose.settled,
            is_stunned: self.is_stunned(),
            is_disabled: self.state() == State::Disabled,
            is_distant: self.out_of_reach,
            now: self.now,
            delta,
        };
        (&mut self.mover, body)
    }

    /// Whether the body needs a step in every tick.
    pub(crate) fn is_moving(&self) -> bool {
        self.mover.is_busy(self.feet(), self.pose.heading, self.movement()) || (!self.pose.settled && self.is_driven())
    }
}

crate::save::persist! {
    Actor as Brain {
        now, pose, random, vitals, perception, alert, memory, blackboard, mover, machine, lanes, has_finished,
        progress, home, concern, fighting, inquiries, last_inquiry, seeking, role, doubt, bark, claim, stance,
        stage, gaze, news, sent, out_of_reach, stunned_until, calls,
    }
        - unsaved { setup, told, events, journal }
    Vitals as Vitals { health, ammo }
    Home as Home { spawn }
        - unsaved { chosen }
    Concern as Targeting {
        target, chosen_at, was_hostile, contact_at, last_known, place, placed_at, opening, drift, noise,
        leashed_until, may_flee_at, may_share_at,
    }
}
