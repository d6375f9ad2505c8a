//! The crimes that an agent knows of, and so the disguises that it knows their culprits by.

use glam::Vec3;

use crate::base::{Name, ObjectId, Shift};

/// The oldest is forgotten to make room for more.
const MAX_CRIMES: usize = 32;

/// One crime, as an agent knows it.
#[derive(Clone, Debug)]
pub struct KnownCrime {
    /// A row of the table of crimes, or one of the constants here.
    pub kind: Name,
    /// None for a body that was found without its clothes. Whoever wears those is suspect.
    pub culprit: Option<ObjectId>,
    /// What the culprit wore.
    pub disguise: Name,
    /// Where it was.
    pub position: Vec3,
    /// The body of the agent that told of it. None if this agent perceived it.
    pub informant: Option<ObjectId>,
    /// Whether civilians panic at it.
    pub is_violent: bool,
    /// When it was first perceived, on the clock of whoever holds this record.
    pub happened_at: f64,
}

impl KnownCrime {
    /// The kind for a target that an agent has become sure of, and was seen to do nothing else.
    pub const INTRUSION: &str = "intrusion";
    /// The kind for a trespasser who would not leave.
    pub const REFUSAL: &str = "refusal";
    /// The kind for a body that was found without its clothes.
    pub const STOLEN_DISGUISE: &str = "stolen_disguise";

    /// One that an agent has just perceived.
    pub(crate) fn perceived(kind: &str, culprit: Option<ObjectId>, disguise: &Name, position: Vec3, now: f64) -> Self {
        let (kind, disguise) = (kind.into(), disguise.clone());
        Self { kind, culprit, disguise, position, informant: None, is_violent: false, happened_at: now }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (self.culprit, &self.disguise, &self.kind) == (other.culprit, &other.disguise, &other.kind)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct KnownCrimes {
    crimes: Vec<KnownCrime>,
}

impl KnownCrimes {
    pub fn all(&self) -> &[KnownCrime] {
        &self.crimes
    }

    /// The crimes of one culprit, in any disguise.
    pub fn of(&self, culprit: ObjectId) -> impl Iterator<Item = &KnownCrime> {
        self.crimes.iter().filter(move |crime| crime.culprit == Some(culprit))
    }

    /// The first crime that gives a culprit in a disguise away. With no culprit, the first that makes the disguise suspect.
    pub fn find(&self, culprit: Option<ObjectId>, disguise: &Name) -> Option<&KnownCrime> {
        self.crimes.iter().find(|crime| crime.culprit == culprit && crime.disguise == *disguise)
    }

    pub fn is_news(&self, crime: &KnownCrime) -> bool {
        !self.crimes.iter().any(|known| known.is_same(crime))
    }

    /// Returns whether it is news. One that is older than all that a full memory holds is not, or two agents would
    /// tell each other of it for ever.
    pub fn add(&mut self, crime: KnownCrime) -> bool {
        let index = self.crimes.partition_point(|known| known.happened_at <= crime.happened_at);
        let is_full = self.crimes.len() >= MAX_CRIMES;
        if !self.is_news(&crime) || (is_full && index == 0) {
            return false;
        }
        self.crimes.insert(index, crime);
        self.crimes.drain(..usize::from(is_full));
        true
    }

    pub fn retain(&mut self, is_kept: impl Fn(&KnownCrime) -> bool) {
        self.crimes.retain(is_kept);
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(self.crimes.iter_mut().map(|crime| &mut crime.position));
    }
}

crate::save::persist! {
    KnownCrime as KnownCrime { kind, culprit, disguise, position, informant, is_violent, happened_at }
    KnownCrimes as KnownCrimes { crimes }
}
