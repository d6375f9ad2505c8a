//! What a game tunes: each agent's profile and variant, and the rules of the whole game.

pub mod profile;
mod rules;
pub mod variant;
pub mod weapon;

pub use rules::{ASSAULT, CrimeKind, NoiseKind, Relation, Rules};
