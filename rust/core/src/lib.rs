//! Enemy and stealth AI, with no engine in it.
//!
//! A [`simulation::Simulation`] steps every [`actor::Actor`] of one world in a batch, and learns
//! about that world only through [`simulation::Surroundings`]. The same answers and seeds give the
//! same behaviour. Units are metres and simulated seconds, and Y is up. A flat world lies in `(x, z)`.

pub mod actor;
pub mod alert;
pub mod avoidance;
pub mod bark;
pub mod blackboard;
pub mod body;
pub mod compile;
pub mod document;
pub mod event;
pub mod evidence;
pub mod light;
pub mod memory;
pub mod movement;
pub mod navmesh;
pub mod patrol;
pub mod perception;
pub mod prefetch;
pub mod profile;
pub mod query;
pub mod replication;
pub mod rules;
pub mod save;
pub mod search;
pub mod simulation;
pub mod state;
pub mod tree;
pub mod variant;
pub mod volume;
pub mod waypoints;

mod fingerprint;
mod geometry;
mod grid;
mod numbered;
mod random;
mod surroundings;

pub use fingerprint::fingerprint;
pub use numbered::Numbered;

/// An object in the game, which the core never looks into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct ObjectId(pub i64);

/// A name that is cheap to copy: a faction, a kind of noise, a key.
pub type Name = std::sync::Arc<str>;

/// A faction, and the name of a squad in it.
type Squad = (Name, Option<Name>);

/// Whether a deadline has come. Sums of tick lengths fall a hair short of round times.
fn is_due(deadline: f64, now: f64) -> bool {
    deadline <= now + 1e-5
}
