//! Version 2 of a save, as plain data. Units are metres and seconds, and a flat world lies in `(x, z)`.
//!
//! A `u8` that stands for a choice has the number of its constant on `Wary`, or else the one that its
//! `persist_enum!` gives.
#![allow(missing_docs, reason = "a field is described where its name leaves doubt")]

mod agent;
mod avoidance;
mod behavior;
mod coordination;
mod locomotion;
mod objects;
mod perception;
mod scene;
mod social;
mod world;

pub use agent::*;
pub use avoidance::*;
pub use behavior::*;
pub use coordination::*;
pub use locomotion::*;
pub use objects::*;
pub use perception::*;
pub use scene::*;
use serde::{Deserialize, Serialize, Serializer};
pub use social::*;
pub use world::*;

use super::record::records;

/// An index into [`Save::objects`].
pub type Object = u32;
/// The `id` of an [`Agent`] in the same [`World`].
pub type AgentId = u64;
/// A faction, and the name of a squad in it.
pub type Squad = (String, Option<String>);
/// The state and the increment of a PCG32 generator.
pub type RandomStream = (u64, u64);

/// A position or a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Vector(pub [f32; 3]);

/// Many components are 0 or 1, and take one byte as integers in place of five.
impl Serialize for Vector {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        #[serde(untagged)]
        enum Number {
            Whole(i16),
            Other(f32),
        }
        let is_whole = |number: f32| f32::from(number as i16).to_bits() == number.to_bits();
        let numbers = self.0.map(|it| if is_whole(it) { Number::Whole(it as i16) } else { Number::Other(it) });
        numbers.serialize(serializer)
    }
}
