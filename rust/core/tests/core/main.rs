//! The core through its public API: whole guards, the navigation mesh and avoidance.

mod allocation;
mod avoidance;
mod behaviour;
mod connections;
mod crowd;
mod levels;
mod paths;
mod properties;
mod surface;
mod yard;
