//! Enemy and stealth AI, with no engine in it.

pub mod avoidance;
pub mod navmesh;
