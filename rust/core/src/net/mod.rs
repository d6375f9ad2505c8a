//! The replication protocol: what an authority sends its peers about an agent or a level's object, and how they show it.
//!
//! After a greeting, a peer subscribes to an agent under a number of its own. Fast-changing state, such as a pose, is
//! sent unreliably while it changes, and once reliably when it has settled, so that a lost packet never leaves a peer
//! out of date.

mod codes;
mod delta;
mod event;
pub mod first_protocol;
mod interpolation;
mod item;
mod passage;
mod proxy;
mod smart_object;
mod snapshot;
mod social;
mod subscription;
mod wire;

pub use delta::DeltaDecoder;
pub use event::ReplicatedEvent;
pub use interpolation::{INTERVALS_BEHIND, PoseBuffer, RemoteClock};
pub use item::{
    Absence, ActivityUpdate, Item, PostUpdate, QuantizedPosition, RouteProgress, StateUpdate, Subject, VariantId,
};
pub use passage::PassageUpdate;
pub use proxy::{show_item, show_post};
pub use smart_object::{ObjectUpdate, SmartObjectUpdate};
pub use snapshot::{AgentSnapshot, BodyState, Viewer};
pub use social::{StatusUpdate, ZoneUpdate};
pub use subscription::Subscription;
pub use wire::{Hello, PROTOCOL, Packet, PeerRequest};
