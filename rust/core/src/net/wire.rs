//! The packets: a byte for the protocol, a byte for the kind, and then postcard.
//!
//! In an update, an item's tag shares one varint with the difference between its agent's number and the previous
//! item's.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Item, ObjectUpdate, StatusUpdate, first_protocol};
use crate::nav::passages::PassageUse;

/// Peers must agree on it. Raise it when the types in this folder first change after a release.
pub const PROTOCOL: u8 = 2;
const MAX_BYTES: usize = 1 << 16;
/// An item has no more variants than this.
const TAGS: u64 = 16;
const MAX_VERSION_LENGTH: usize = 32;

const REQUESTS: u8 = 0;
const RELIABLE_UPDATES: u8 = 1;
const UNRELIABLE_UPDATES: u8 = 2;
const TAKEN_OVER: u8 = 3;
const GOODBYE: u8 = 4;
const OBJECTS: u8 = 5;
const STATUS: u8 = 6;
const HELLO: u8 = 255;

/// The first packet between two peers. Every protocol must keep its layout, so that any two can name their difference.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    /// The sender's [`PROTOCOL`], which is the packet's first byte.
    #[serde(skip)]
    pub protocol: u8,
    /// The sender's version of Wary.
    pub version: String,
    /// Whether the receiver should send its own.
    pub wants_answer: bool,
    /// Whether the sender can be sent raw packets, as well as RPCs.
    pub accepts_raw: bool,
    /// Whether the sender's root is a node that may be freed, so that RPCs to it may fail.
    pub is_branch: bool,
}

/// What a peer asks of another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PeerRequest {
    /// Subscribe to the agent at this path, under this number.
    Follow(u32, String),
    /// Unsubscribe from the agent with this number.
    Forget(u32),
    /// The sender does not have the variant of the agent with this number.
    MissingVariant(u32),
    /// Asks the server to report if it takes over what is at this path from this peer. With no peer, cancels that.
    Watch(String, Option<i32>),
    /// Subscribe to the passage or the smart object at this path, under this number.
    FollowObject(u32, String),
    /// Unsubscribe from the object with this number.
    ForgetObject(u32),
    /// What the sender's guard at this path wants of the passage with this number, until further notice.
    UsePassage(u32, String, Option<PassageUse>),
}

/// One message.
#[derive(Clone, Debug, PartialEq)]
pub enum Packet {
    /// A greeting, of any protocol.
    Hello(Hello),
    /// The sender's branch is leaving the tree. Send it nothing until it greets again.
    Goodbye,
    /// From a peer that follows agents or objects.
    Requests(Vec<PeerRequest>),
    /// From an authority.
    Updates {
        /// The authority's time, in milliseconds.
        time: u64,
        /// Whether it is sent reliably.
        is_reliable: bool,
        /// Each with the number that the peer gave to its agent.
        items: Vec<(u32, Item)>,
    },
    /// From the server: it has taken the agent or the object at this path over from this peer.
    TakenOver(String, i32),
    /// From an authority: the states of passages and smart objects, each with the number that the peer gave to it.
    Objects(Vec<(u32, ObjectUpdate)>),
    /// From an authority, to the peer whose player has its body at this path.
    Status(String, StatusUpdate),
}

impl Packet {
    /// Encodes the packet.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = match self {
            Self::Hello(hello) => postcard::to_extend(hello, vec![hello.protocol, HELLO]),
            Self::Goodbye => Ok(vec![PROTOCOL, GOODBYE]),
            Self::Requests(requests) => postcard::to_extend(requests, vec![PROTOCOL, REQUESTS]),
            Self::Updates { time, is_reliable, items } => write_updates(*time, *is_reliable, items),
            Self::TakenOver(path, owner) => postcard::to_extend(&(path, owner), vec![PROTOCOL, TAKEN_OVER]),
            Self::Objects(updates) => postcard::to_extend(updates, vec![PROTOCOL, OBJECTS]),
            Self::Status(path, update) => postcard::to_extend(&(path, update), vec![PROTOCOL, STATUS]),
        };
        bytes.unwrap_or_default()
    }

    /// Decodes a packet. None unless all of it is well formed.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        match *bytes {
            _ if bytes.len() > MAX_BYTES => None,
            [protocol, HELLO, ref contents @ ..] => read_hello(protocol, contents).map(Self::Hello),
            [PROTOCOL, GOODBYE] => Some(Self::Goodbye),
            [PROTOCOL, REQUESTS, ref contents @ ..] => read_whole(contents).map(Self::Requests),
            [PROTOCOL, kind @ (RELIABLE_UPDATES | UNRELIABLE_UPDATES), ref contents @ ..] => {
                read_updates(contents.to_vec(), kind == RELIABLE_UPDATES)
            }
            [PROTOCOL, TAKEN_OVER, ref contents @ ..] => {
                read_whole(contents).map(|(path, owner)| Self::TakenOver(path, owner))
            }
            [PROTOCOL, OBJECTS, ref contents @ ..] => read_whole::<Vec<(u32, ObjectUpdate)>>(contents)
                .filter(|updates| updates.iter().all(|(_, update)| update.is_valid()))
                .map(Self::Objects),
            [PROTOCOL, STATUS, ref contents @ ..] => read_whole(contents).map(|(path, it)| Self::Status(path, it)),
            _ => first_protocol::recognize(bytes).map(Self::Hello),
        }
    }

    /// Whether it is sent reliably.
    pub fn is_reliable(&self) -> bool {
        !matches!(self, Self::Updates { is_reliable: false, .. })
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
            if let Some(batch) = batches.last_mut() {
                batch.push(item);
            }
        }
        batches
    }
}

fn read_whole<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(value)
}

/// A later protocol may add fields at the end. The version is printed, so it must look like one.
fn read_hello(protocol: u8, bytes: &[u8]) -> Option<Hello> {
    let hello: Hello = postcard::from_bytes(bytes).ok()?;
    let is_version = hello.version.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+".contains(&byte));
    (is_version && hello.version.len() <= MAX_VERSION_LENGTH).then_some(Hello { protocol, ..hello })
}

fn write_updates(time: u64, is_reliable: bool, items: &[(u32, Item)]) -> postcard::Result<Vec<u8>> {
    let kind = if is_reliable { RELIABLE_UPDATES } else { UNRELIABLE_UPDATES };
    let mut bytes = postcard::to_extend(&(time, items.len()), vec![PROTOCOL, kind])?;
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

fn read_updates(mut bytes: Vec<u8>, is_reliable: bool) -> Option<Packet> {
    fn take<T: DeserializeOwned>(bytes: &[u8], at: &mut usize) -> Option<T> {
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
        items.push((number, take(&bytes, &mut at).filter(Item::is_valid)?));
    }
    (at == bytes.len() && time < 1 << 48).then_some(Packet::Updates { time, is_reliable, items })
}
