//! Enemy and stealth AI, with no engine in it.
//!
//! A [`sim::Simulation`] steps every [`agent::Agent`] of one world in a batch, and learns about that world only
//! through [`world_queries::WorldQueries`]. The same answers and seeds give the same behaviour. Units are metres and
//! simulated seconds, and Y is up. A 2D world lies in `(x, z)`.
//!
//! Each group of modules below uses only the groups above it. `docs/architecture.md` has a diagram.

pub mod base;

pub mod save;

pub mod blackboard;

pub mod config;

pub mod document;
pub mod knowledge;
pub mod nav;
pub mod perception;

pub mod behavior;
pub mod search;
pub mod world_queries;

pub mod locomotion;
pub mod query;

pub mod agent;

pub mod assets;
pub mod net;
mod world;

mod coordination;

pub mod sim;
