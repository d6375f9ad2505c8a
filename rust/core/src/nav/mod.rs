//! Navigation meshes, waypoint graphs, the paths over both, and local avoidance.

pub mod avoidance;
pub mod graph;
pub mod mesh;
mod path;
mod pathfinder;

pub(crate) use path::{GraphLink, PathLink, PathPoint};
pub use pathfinder::{EnginePaths, NavData, NavMap};
pub(crate) use pathfinder::{GOAL_SLACK, Pathfinder, ground_at};
