//! The packets: a version byte, a byte for the kind, and then postcard.
//!
//! In news, an item's tag shares one varint with how far its agent's number is from the last item's.

use std::f32::consts::TAU;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::alert::Alert;
use crate::alert::Stage;
use crate::body::Pose;
use crate::event::Event;
use crate::search::Role;
use crate::state::State;
use crate::waypoints::Kind;
use crate::{Name, ObjectId};

/// Peers must agree on it. Raise it with any change to these types, or to the events that they carry.
const VERSION: u8 = 2;
const MOST_BYTES: usize = 1 << 16;
/// An item has fewer variants than this.
const TAGS: u64 = 16;
const STEPS_PER_METRE: f32 = 64.0;

/// A position, to the nearest step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place(pub(super) [i32; 3]);

impl From<Vec3> for Place {
    fn from(position: Vec3) -> Self {
        Self((position * STEPS_PER_METRE).round().as_ivec3().into())
    }
}

impl From<Place> for Vec3 {
    fn from(place: Place) -> Self {
        glam::IVec3::from(place.0).as_vec3() / STEPS_PER_METRE
    }
}

/// An agent's state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mind {
    /// One of the eight.
    pub state: State,
    /// The name of the one that is nested under it, if any.
    pub nested: Option<Name>,
    /// Its meter's stage.
    pub stage: Stage,
    /// The path of its target.
    pub target: Option<String>,
}

/// What an agent is in the middle of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the actor's getter of that name")]
pub struct Deeds {
    pub sees_target: bool,
    pub is_attacking: bool,
    pub is_healing: bool,
    pub is_stunned: bool,
    pub role: Role,
    pub link_kind: Option<Kind>,
}

/// One piece of news about one agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Item {
    /// Its origin, and its heading in 256ths of a turn.
    Pose(Place, u8),
    /// Its meter, and its awareness of the peer's own player, in 255ths.
    Meters([u8; 2]),
    /// Where its latest target was last known to be.
    LastKnown(Option<Place>),
    /// Its state.
    Mind(Mind),
    /// What it is in the middle of.
    Deeds(Deeds),
    /// Its health, and the most that that can be.
    Health([f32; 2]),
    /// The index of its variant.
    Variant(Option<u32>),
    /// Something that happened, with the path of the object in it.
    Cue(Event, Option<String>),
    /// All of it has been told, and changes follow; or with false, no more will be.
    Relevant(bool),
    /// A pose of the same height and heading, by the low bytes of X and Z.
    Step([u8; 2]),
    /// The same, with a new heading.
    Veer([u8; 2], u8),
    /// The same, with the low byte of Y too.
    Climb([u8; 3], u8),
    /// A last known location of the same height, by the low bytes of X and Z.
    Shift([u8; 2]),
}

impl Item {
    /// A pose, as nearly as it is sent.
    pub fn pose(Pose { position, heading, .. }: Pose) -> Self {
        Self::Pose(position.into(), (heading.x.atan2(heading.z) / TAU * 256.0).round() as i32 as u8)
    }

    pub(super) fn heading(turn: u8) -> Vec3 {
        crate::geometry::turned(Vec3::Z, f32::from(turn) / 256.0 * TAU)
    }

    /// An actor's meters, for a peer that has this player. Any awareness at all is sent as some.
    pub fn meters(alert: &Alert, player: Option<ObjectId>) -> Self {
        let awareness = player.map_or(0.0, |player| alert.awareness_of(player));
        Self::Meters([alert.level(), awareness].map(|level| (level * 255.0).ceil() as u8))
    }

    /// An event that peers should hear of, if it is one. `path_of` names the object in it.
    pub fn cue(mut event: Event, path_of: impl FnOnce(ObjectId) -> Option<String>) -> Option<Self> {
        let path = event.subject_mut().and_then(|subject| path_of(std::mem::replace(subject, ObjectId(0))));
        is_cosmetic(&event).then_some(Self::Cue(event, path))
    }

    /// For fleeting news, which of the three kinds it is.
    pub fn fleeting_kind(&self) -> Option<usize> {
        match self {
            Self::Pose(..) | Self::Step(_) | Self::Veer(..) | Self::Climb(..) => Some(0),
            Self::Meters(_) => Some(1),
            Self::LastKnown(_) | Self::Shift(_) => Some(2),
            _ => None,
        }
    }

    fn is_sound(&self) -> bool {
        match self {
            Self::Health([health, most]) => most.is_finite() && *most > 0.0 && (0.0..=*most).contains(health),
            Self::Cue(event, _) => is_cosmetic(event),
            _ => true,
        }
    }
}

/// Whether an event is for show, and has only usable numbers.
fn is_cosmetic(event: &Event) -> bool {
    let are_usable = |points: &[Vec3]| points.iter().all(|point| point.length() < 1e9);
    match *event {
        Event::StateChanged(..)
        | Event::StateEntered(_)
        | Event::StageChanged(..)
        | Event::TargetAcquired(_)
        | Event::TargetLost => true,
        Event::SightLost(_)
        | Event::StopReached(_)
        | Event::Animate(_)
        | Event::EvidenceFound(..)
        | Event::Barked(_) => true,
        Event::AttackStarted { .. } | Event::AttackFinished(_) => true,
        Event::AlertRaised(level) => level.is_finite(),
        Event::ReinforcementRequested(place) => are_usable(&[place]),
        Event::AttackRequested { origin, aim, direction, damage, .. } => {
            are_usable(&[origin, aim, direction]) && damage.is_finite()
        }
        Event::Perceived(ref stimulus) => {
            are_usable(&[stimulus.position, stimulus.opening.unwrap_or_default()]) && stimulus.strength.is_finite()
        }
        _ => false,
    }
}

/// What a peer asks of an authority.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Wish {
    /// Tell me of the agent whose replicator has this path, under this number.
    Follow(u32, String),
    /// No more of that one.
    Forget(u32),
}

/// One message.
#[derive(Clone, Debug, PartialEq)]
pub enum Packet {
    /// From a peer.
    Wishes(Vec<Wish>),
    /// From an authority: its time in milliseconds, and items by the numbers that the peer has given.
    News(u64, Vec<(u32, Item)>),
}

impl Packet {
    /// As it is sent.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = match self {
            Self::Wishes(wishes) => postcard::to_extend(wishes, vec![VERSION, 0]),
            Self::News(time, items) => Self::write_news(*time, items),
        };
        bytes.unwrap_or_default()
    }

    /// None unless all of it is well formed.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        match bytes {
            _ if bytes.len() > MOST_BYTES => None,
            [VERSION, 0, contents @ ..] => {
                let (wishes, rest) = postcard::take_from_bytes(contents).ok()?;
                rest.is_empty().then_some(Self::Wishes(wishes))
            }
            [VERSION, 1, contents @ ..] => Self::read_news(contents.to_vec()),
            _ => None,
        }
    }

    fn write_news(time: u64, items: &[(u32, Item)]) -> postcard::Result<Vec<u8>> {
        let mut bytes = postcard::to_extend(&(time, items.len()), vec![VERSION, 1])?;
        let (mut last, mut tagged) = (0, Vec::new());
        for (number, item) in items {
            tagged.clear();
            tagged = postcard::to_extend(item, tagged)?;
            let gap = number.wrapping_sub(std::mem::replace(&mut last, *number));
            bytes = postcard::to_extend(&(u64::from(gap) * TAGS + u64::from(tagged[0])), bytes)?;
            bytes.extend(&tagged[1..]);
        }
        Ok(bytes)
    }

    fn read_news(mut bytes: Vec<u8>) -> Option<Self> {
        fn take<T: serde::de::DeserializeOwned>(bytes: &[u8], at: &mut usize) -> Option<T> {
            let (value, rest) = postcard::take_from_bytes(&bytes[*at..]).ok()?;
            *at = bytes.len() - rest.len();
            Some(value)
        }
        let (mut at, mut number, mut items) = (0, 0_u32, Vec::new());
        let (time, count): (u64, usize) = take(&bytes, &mut at)?;
        for _ in 0..count {
            let head: u64 = take(&bytes, &mut at)?;
            number = number.wrapping_add((head / TAGS).try_into().ok()?);
            // The tag goes back where postcard expects it.
            at -= 1;
            bytes[at] = (head % TAGS) as u8;
            items.push((number, take(&bytes, &mut at).filter(Item::is_sound)?));
        }
        (at == bytes.len() && time < 1 << 48).then_some(Self::News(time, items))
    }

    /// Splits a list into runs that each take at most about `room` bytes.
    pub fn batches<T: Serialize>(items: Vec<T>, room: usize) -> Vec<Vec<T>> {
        let (mut batches, mut used) = (Vec::<Vec<T>>::new(), room);
        for item in items {
            let size = postcard::serialize_with_flavor(&item, postcard::ser_flavors::Size::default()).unwrap_or(room);
            if used + size > room {
                batches.push(Vec::new());
                used = 0;
            }
            used += size;
            batches.last_mut().into_iter().zip([item]).for_each(|(batch, item)| batch.push(item));
        }
        batches
    }
}
