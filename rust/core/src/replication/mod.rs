//! What an authority tells its peers of an agent, and how they show it.
//!
//! A peer asks to follow an agent under a number of its own. Fleeting news, such as a pose, is sent unreliably while
//! it keeps changing, and once reliably when it has settled, so that a lost packet is never the last word.

mod feed;
mod track;
mod trail;
mod wire;

pub use feed::Feed;
pub use track::{Clock, Track};
pub use trail::Newest;
pub use wire::{Deeds, Item, Mind, Packet, Place, Wish};
