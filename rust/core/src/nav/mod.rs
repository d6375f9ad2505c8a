//! Navigation meshes, waypoint graphs, the doors and obstacles on them, the paths over them, and local avoidance.

pub mod avoidance;
mod body_class;
mod detour;
pub mod fit;
pub mod graph;
pub mod mesh;
mod navigation;
mod obstacles;
pub mod passages;
mod path;
mod pathfinder;
mod prism;
mod solid;
mod source;
mod traveller;

pub use body_class::BodyClass;
pub(crate) use body_class::BodyClasses;
pub(crate) use detour::{go_round, shortest_way};
pub use navigation::Navigation;
pub(crate) use path::{GraphLink, PathLink, PathPoint};
pub use pathfinder::EnginePaths;
pub(crate) use pathfinder::{GOAL_SLACK, Pathfinder, ground_at};
pub use prism::Prism;
pub(crate) use solid::{Solid, SolidProbe};
pub use source::{NavData, NavLink, NavMap};
pub use traveller::Traveller;
