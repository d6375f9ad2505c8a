//! Version 1 of a save, as plain data for the migration. It is frozen, and nothing else uses it.
//!
//! It is MessagePack with named fields. Fields that version 2 derives are left out here, and so are skipped.
#![allow(clippy::enum_variant_names, reason = "the names are the format")]

mod agent;
mod behavior;
mod coordination;
mod locomotion;
mod perception;
mod scene;

pub use agent::*;
pub use behavior::*;
pub use coordination::*;
pub use locomotion::*;
pub use perception::*;
pub use scene::*;
use serde::Deserialize;

/// An index into [`Envelope::nodes`].
pub type Object = u32;
pub type Vector = [f32; 3];
pub type Squad = (String, Option<String>);

#[derive(Clone, Copy, Deserialize)]
pub struct AgentId {
    pub idx: u32,
    pub version: u32,
}

#[derive(Deserialize)]
pub struct RandomStream {
    pub state: u64,
    pub increment: u64,
}
