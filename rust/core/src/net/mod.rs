//! What an authority tells its peers of an agent, and how they show it.
//!
//! After a greeting, a peer asks to follow an agent under a number of its own. Fleeting news, such as a pose, is sent
//! unreliably while it keeps changing, and once reliably when it has settled, so that a lost packet is never the last word.

mod codes;
mod event;
mod feed;
pub mod first_protocol;
mod item;
mod proxy;
mod report;
mod track;
mod trail;
mod wire;

pub use event::ReplicatedEvent;
pub use feed::Feed;
pub use item::{Absence, ActivityUpdate, Item, Place, PostUpdate, RouteProgress, StateUpdate, Subject, VariantId};
pub use proxy::{show_item, show_post};
pub use report::{BodyState, Report, Viewer};
pub use track::{Clock, Track};
pub use trail::Newest;
pub use wire::{Hello, PROTOCOL, Packet, Wish};
