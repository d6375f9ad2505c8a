//! The core through its public API: whole guards, trees, charts, RON, the navigation mesh and avoidance.

mod allocation;
mod avoidance;
mod behaviour;
mod charts;
mod compiling;
mod connections;
mod crowd;
mod heist;
mod levels;
mod paths;
mod plans;
mod properties;
mod random_nodes;
mod random_trees;
mod readers;
mod reference;
mod replication;
mod rig;
mod ron_reading;
mod ron_v1;
mod ron_writing;
mod saving;
mod surface;
mod trees;
mod waypoints;
mod yard;
