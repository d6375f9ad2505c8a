//! The navigation mesh and avoidance, through their public API.

mod allocation;
mod avoidance;
mod connections;
mod crowd;
mod levels;
mod paths;
mod properties;
mod surface;
