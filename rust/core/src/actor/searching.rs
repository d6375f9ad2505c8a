//! An actor's part in its squad's search, and in checking on noises and evidence.

use crate::save::{Persist, Reader, Writer, schema};
use glam::Vec3;

use super::{Actor, Call};
use crate::bark::Bark;
use crate::blackboard::Key;
use crate::event::{Event, Part};
use crate::evidence::EvidenceKind;
use crate::geometry::bearing;
use crate::movement::Movement;
use crate::perception::{Sense, Stimulus};
use crate::search::{Lead, Order, Role};
use crate::state::State;
use crate::tree::{Scratch, Status};
use crate::{ObjectId, Squad, is_due};

/// How long a searcher looks about at its goal, and one who stands guard looks each way.
const PAUSE: f64 = 0.25;
const GAZE: f64 = 1.5;
/// Where one who stands guard looks, in turn, in radians from what it faces.
const GAZES: [f32; 4] = [0.0, 0.7, 0.0, -0.7];

/// How far an actor is with a search.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Seeking {
    #[default]
    No,
    /// Its simulation has yet to hear of it.
    New(Lead),
    Applying(Lead),
    In {
        search: u32,
        order: Option<Order>,
        is_begun: bool,
        /// When it got to its goal.
        arrived_at: Option<f64>,
    },
}

/// What an actor makes of things that turn out to be nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Doubt {
    /// Whether only a noise or a clue has made it suspicious.
    pub is_lured: bool,
    false_alarms: u32,
    last_false_alarm: f64,
}

impl Actor {
    /// Its part in a search, or in checking on a noise.
    pub fn role(&self) -> Role {
        self.role
    }

    pub(crate) fn squad(&self) -> Squad {
        (self.setup.profile.faction.clone(), self.blackboard.squad.clone())
    }

    pub(crate) fn is_in(&self, squad: &Squad) -> bool {
        self.setup.profile.faction == squad.0 && self.blackboard.squad == squad.1
    }

    pub(crate) fn seeking(&self) -> Seeking {
        self.seeking
    }

    pub(crate) fn search_id(&self) -> Option<u32> {
        if let Seeking::In { search, .. } = self.seeking { Some(search) } else { None }
    }

    /// Returns whether it has only now asked to join a search.
    pub(crate) fn apply_to_search(&mut self) -> bool {
        let Seeking::New(lead) = self.seeking else { return false };
        self.seeking = Seeking::Applying(lead);
        true
    }

    /// With none, there is no map to be had.
    pub(crate) fn join_search(&mut self, search: Option<u32>) {
        self.seeking =
            search.map_or(Seeking::No, |search| Seeking::In { search, order: None, is_begun: false, arrived_at: None });
        self.wake_trees();
    }

    pub(crate) fn has_done_order(&self) -> bool {
        matches!(self.seeking, Seeking::In { arrived_at: Some(at), .. } if is_due(at + PAUSE, self.now))
    }

    pub(crate) fn take_order(&mut self, role: Role, order: Order) {
        if let Some(search) = self.search_id() {
            (self.role, self.seeking) =
                (role, Seeking::In { search, order: Some(order), is_begun: false, arrived_at: None });
            self.wake_trees();
        }
    }

    pub(super) fn begin_search(&mut self, centre: Key, radius: f32) {
        self.gaze = self.mover.desired_facing().unwrap_or(self.pose.heading);
        let lead =
            |centre| Lead { centre, radius, velocity: self.concern.drift, age: self.now - self.concern.placed_at };
        self.seeking = self.place(centre).map(lead).map_or(Seeking::No, Seeking::New);
    }

    pub(super) fn tick_search(&mut self, scratch: &mut Scratch) -> Status {
        let (search, order, is_begun, mut arrived_at) = match self.seeking {
            Seeking::No => return Status::FAILURE,
            Seeking::In { search, order: Some(order), is_begun, arrived_at } => (search, order, is_begun, arrived_at),
            _ if self.movement() == Movement::None => return self.gaze_about(scratch.time, 0),
            _ => return Status::ASLEEP,
        };
        if !is_begun && let Some(goal) = order.goal {
            self.mover.start_errand(goal, 0.6, self.now);
            scratch.step = self.mover.errand_number;
        }
        if arrived_at.is_none() && !(self.owns_errand(scratch) && self.mover.is_on_errand()) {
            arrived_at = Some(self.now);
            self.gaze = order.face.and_then(|place| bearing(self.pose.position, place)).unwrap_or(self.pose.heading);
            self.memory.cross_off(self.pose.position);
            if self.owns_errand(scratch) {
                self.mover.drop_errand();
            }
        }
        self.seeking = Seeking::In { search, order: Some(order), is_begun: true, arrived_at };
        arrived_at.map_or(Status::ASLEEP, |since| self.gaze_about(since, usize::from(order.face.is_none())))
    }

    /// Looks each way in turn, starting with the `first`.
    fn gaze_about(&mut self, since: f64, first: usize) -> Status {
        let turn = ((self.now - since + 1e-4) / GAZE) as usize;
        self.mover.glance(self.gaze_turned(GAZES[turn.wrapping_add(first) % GAZES.len()]));
        Status::Running(since + GAZE * (turn as f64 + 1.0))
    }

    pub(super) fn end_search(&mut self) {
        (self.seeking, self.role) = (Seeking::No, Role::None);
    }

    /// Whether it has lately been fooled too often to walk over to another noise.
    pub(super) fn is_wise(&self) -> bool {
        let profile = &self.setup.profile;
        profile.trick_limit > 0
            && self.doubt.false_alarms >= profile.trick_limit
            && self.now - self.doubt.last_false_alarm < f64::from(profile.trick_memory_time)
    }

    /// Whether it should walk over to what has made it suspicious.
    pub(super) fn may_investigate(&self) -> bool {
        !self.doubt.is_lured || !(self.is_wise() || self.role == Role::Watcher)
    }

    pub(crate) fn is_lured(&self) -> bool {
        self.doubt.is_lured
    }

    pub(super) fn set_lured(&mut self, is_lured: bool) {
        if std::mem::replace(&mut self.doubt.is_lured, is_lured) != is_lured {
            self.wake_trees();
        }
    }

    pub(super) fn note_false_alarm(&mut self) {
        let is_recent = self.now - self.doubt.last_false_alarm < f64::from(self.setup.profile.trick_memory_time);
        let false_alarms = if is_recent { self.doubt.false_alarms.saturating_add(1) } else { 1 };
        self.doubt = Doubt { is_lured: false, false_alarms, last_false_alarm: self.now };
    }

    /// The place that a small disturbance is drawing it to, if it is free to be drawn.
    pub(crate) fn lure(&self) -> Option<Vec3> {
        self.concern.place.filter(|_| self.doubt.is_lured && self.state() <= State::Suspicious)
    }

    /// Goes to check on its lure, unless another does or it cannot. Returns whether it goes.
    pub(crate) fn volunteer(&mut self, is_covered: bool) -> bool {
        let is_near = self.lure().is_some_and(|place| self.distance_to(place) <= self.setup.profile.suspicion_range);
        let goes = !is_covered && is_near && !self.is_wise() && self.movement() != Movement::None;
        self.role = if goes { Role::Searcher } else { Role::Watcher };
        self.wake_trees();
        goes
    }

    /// Takes in a piece of evidence. A body brings the allies to search as well.
    pub(crate) fn find_evidence(&mut self, id: ObjectId, kind: EvidenceKind, position: Vec3) {
        self.emit(Event::EvidenceFound(id, kind));
        let is_body = kind == EvidenceKind::Body;
        if is_body {
            self.alert.grow_wary(self.now);
        }
        if self.target().is_none() {
            let stimulus = Stimulus { sense: Sense::Sight, position, ..Stimulus::default() };
            self.note_stimulus(&Stimulus { source: Some(id), ..stimulus.clone() });
            self.absorb_disturbance(&stimulus, is_body);
            self.say(if is_body { Bark::FoundBody } else { Bark::FoundEvidence });
            if is_body && self.setup.parts.has(Part::Agent) {
                self.calls.push(Call { urgent: true, is_search: true, target: None, position, velocity: Vec3::ZERO });
            }
        }
    }

    /// Of several things to say in one thought, the most urgent is said.
    pub(super) fn say(&mut self, bark: Bark) {
        self.bark = self.bark.max(Some(bark));
    }

    /// Says what a change of state calls for, and keeps count of false alarms.
    pub(super) fn remark_on_change(&mut self, old: State, new: State) {
        let is_lured = self.doubt.is_lured;
        let bark = match (old, new) {
            (_, State::Suspicious) if is_lured && self.is_wise() => {
                self.alert.grow_wary(self.now);
                Some(Bark::NotFooled)
            }
            (_, State::Suspicious) if self.glimpse().is_some() => Some(Bark::SawSomething),
            // A target that is dead or gone has been dropped by now, and was not lost.
            (State::Alerted | State::Combat, State::Searching) => self.target().map(|_| Bark::LostTarget),
            (_, State::Suspicious | State::Searching) => self
                .concern
                .noise
                .filter(|&(priority, at)| priority < i32::MAX && self.now - at < 0.5)
                .map(|_| Bark::HeardSomething),
            (_, State::Alerted | State::Combat) if self.sees_target() => Some(Bark::SpottedTarget),
            (_, State::Fleeing) => Some(Bark::Fleeing),
            (State::Suspicious, State::Idle | State::Patrol) => {
                (self.role != Role::Watcher).then_some(Bark::FalseAlarm)
            }
            (State::Searching, State::Idle | State::Patrol) => Some(Bark::AllClear),
            _ => None,
        };
        bark.into_iter().for_each(|bark| self.say(bark));
        if old == State::Suspicious && new.is_calm() && is_lured {
            self.note_false_alarm();
        }
        if new != State::Suspicious {
            (self.doubt.is_lured, self.role) = (false, Role::None);
        }
    }
}

crate::save::persist! {
    Doubt as FalseAlarms { is_lured, false_alarms, last_false_alarm }
}

impl Persist for Seeking {
    type Saved = schema::SearchState;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        match self {
            Self::No => schema::SearchState::None,
            Self::New(lead) => schema::SearchState::New(lead.save(writer)),
            Self::Applying(lead) => schema::SearchState::Applying(lead.save(writer)),
            &Self::In { search, order, is_begun, arrived_at } => schema::SearchState::Joined(schema::SearchTask {
                search,
                order: order.save(writer),
                is_begun,
                arrived_at,
            }),
        }
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(match saved {
            schema::SearchState::None => Self::No,
            schema::SearchState::New(lead) => Self::New(Persist::load(lead, reader)?),
            schema::SearchState::Applying(lead) => Self::Applying(Persist::load(lead, reader)?),
            schema::SearchState::Joined(task) => Self::In {
                search: task.search.wrapping_add(reader.search_offset),
                order: Persist::load(&task.order, reader)?,
                is_begun: task.is_begun,
                arrived_at: task.arrived_at,
            },
        })
    }
}
