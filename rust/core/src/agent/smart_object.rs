//! Things in the level that an agent goes to and uses: benches and stoves, hiding places, and alarms.

use std::sync::Arc;

use glam::Vec3;

use super::Agent;
use crate::base::{Name, Numbered, ObjectId};
use crate::behavior::tree::Tree;
use crate::locomotion::patrol::Route;
use crate::save::{Persist, Reader, Writer, numbered, schema};

/// The most users, slots or occupants that one object has.
pub const MAX_CAPACITY: usize = 32;

/// Where a user stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    /// In the world.
    pub position: Vec3,
    /// The level unit vector that it faces along.
    pub facing: Option<Vec3>,
}

/// What the game has configured for an object.
#[derive(Clone, Debug)]
pub struct SmartObject {
    /// The game's object for it.
    pub id: ObjectId,
    /// The colliders that it is part of, which do not keep a user from it.
    pub holders: Vec<ObjectId>,
    /// Where it is, and the way that a user faces who stands right there.
    pub origin: Slot,
    /// With none, users stand as near as they can.
    pub slots: Vec<Slot>,
    /// What it is found by.
    pub tags: Vec<Name>,
    /// How many may use it at once.
    pub capacity: u32,
    /// The seconds that a use takes.
    pub duration: f32,
    /// The seconds after a use in which nobody may claim it.
    pub cooldown: f32,
    /// Whether it may be used.
    pub is_enabled: bool,
    /// Whether another peer decides what it does.
    pub is_proxy: bool,
    /// What a user runs meanwhile.
    pub tree: Option<Arc<Tree<Agent>>>,
    /// What two users say in turn. With any, it is a conversation.
    pub barks: Vec<Name>,
    /// What using it does.
    pub kind: ObjectKind,
}

/// What using an object does.
#[derive(Clone, Debug)]
pub enum ObjectKind {
    /// It passes the time.
    Activity,
    /// It puts this piece of evidence right.
    Restorer(ObjectId),
    /// It finds the occupants. Each of these pairs is an occupant, and a piece of evidence that is part of it.
    HidingPlace(Vec<(ObjectId, ObjectId)>),
    /// It raises the alarm.
    Alarm(Box<Alarm>),
}

impl SmartObject {
    /// An activity with the default settings.
    pub fn new(id: ObjectId, position: Vec3) -> Self {
        Self {
            id,
            holders: Vec::new(),
            origin: Slot { position, facing: None },
            slots: Vec::new(),
            tags: Vec::new(),
            capacity: 1,
            duration: 10.0,
            cooldown: 0.0,
            is_enabled: true,
            is_proxy: false,
            tree: None,
            barks: Vec::new(),
            kind: ObjectKind::Activity,
        }
    }

    /// Whether it needs two users at once.
    pub fn is_conversation(&self) -> bool {
        !self.barks.is_empty()
    }

    /// How many agents may hold it at once.
    pub fn limit(&self) -> usize {
        let wanted = if self.is_conversation() { 2 } else { (self.capacity as usize).min(MAX_CAPACITY) };
        if self.slots.is_empty() { wanted } else { wanted.min(self.slots.len()) }
    }

    /// Its settings, if it is an alarm.
    pub fn alarm(&self) -> Option<&Alarm> {
        if let ObjectKind::Alarm(alarm) = &self.kind { Some(alarm) } else { None }
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.is_enabled && !self.is_proxy && (!self.is_conversation() || self.limit() == 2)
    }

    pub(crate) fn has_any_tag(&self, tags: &[Name]) -> bool {
        self.tags.iter().any(|tag| tags.contains(tag))
    }

    /// What the user of a slot goes to.
    pub(crate) fn anchor(&self, slot: u32) -> Slot {
        self.slots.get(slot as usize).copied().unwrap_or(self.origin)
    }
}

/// A save has only its id. The simulation that loads it gives the rest.
impl Persist for Arc<SmartObject> {
    type Saved = schema::Object;

    fn save(&self, writer: &mut Writer) -> Self::Saved {
        self.id.save(writer)
    }

    fn load(saved: &Self::Saved, reader: &Reader) -> Option<Self> {
        Some(Self::new(SmartObject::new(ObjectId::load(saved, reader)?, Vec3::ZERO)))
    }
}

numbered! {
    /// How far an alarm has got.
    AlarmPhase {
        /// It has not been raised.
        Calm,
        /// The search is over, and guards are still wary.
        Caution,
        /// An intruder has just been seen.
        Alert,
        /// Guards are looking for one.
        Evasion,
    }
}

impl AlarmPhase {
    /// The phase that follows when this one's time is up.
    pub(crate) fn next(self) -> Self {
        match self {
            Self::Alert => Self::Evasion,
            Self::Evasion => Self::Caution,
            Self::Caution | Self::Calm => Self::Calm,
        }
    }

    pub(crate) fn urgency(self) -> u8 {
        match self {
            Self::Calm => 0,
            Self::Caution => 1,
            Self::Evasion => 2,
            Self::Alert => 3,
        }
    }

    /// Whether guards are after an intruder.
    pub fn is_pursuit(self) -> bool {
        matches!(self, Self::Alert | Self::Evasion)
    }
}

/// An alarm's settings.
#[derive(Clone, Debug)]
pub struct Alarm {
    /// Those who are friendly to this faction raise it, and answer it.
    pub faction: Name,
    /// Alarms with the same name go through their phases together, unless it is empty.
    pub area: Name,
    /// How far its area reaches.
    pub radius: f32,
    /// By the numbers of the phases.
    pub phases: [PhaseSettings; AlarmPhase::ALL.len()],
}

impl Alarm {
    /// What one phase does.
    pub fn phase(&self, phase: AlarmPhase) -> &PhaseSettings {
        &self.phases[phase as usize]
    }
}

/// What one phase of an alarm does.
#[derive(Clone, Debug, Default)]
pub struct PhaseSettings {
    /// How long it lasts.
    pub duration: f32,
    /// Multiplies the speed of detection.
    pub wariness: f32,
    /// Each guard that moves about takes the nearest.
    pub routes: Vec<Arc<Route>>,
}

/// What an alarm is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AlarmState {
    /// How far it has got.
    pub phase: AlarmPhase,
    /// The seconds until the next phase.
    pub time_left: f32,
    /// Where the trouble was last reported.
    pub location: Vec3,
    /// Who was reported there.
    pub intruder: Option<ObjectId>,
    /// Who last raised it.
    pub raised_by: Option<ObjectId>,
}

/// What an object is doing. Its node's signals follow from the changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectState {
    /// The bodies that are using it.
    pub users: Vec<ObjectId>,
    /// The latest users whose uses were completed.
    pub completed: Vec<ObjectId>,
    /// The bodies that are hidden in it.
    pub occupants: Vec<ObjectId>,
    /// Those that the last search of it found.
    pub found: Vec<ObjectId>,
    /// If it is an alarm.
    pub alarm: AlarmState,
}
