//! Saves the agents under a node, and loads them back into their nodes.

mod capture;
mod datum;
mod files;
mod loading;
mod matching;
mod merge;
mod node_table;
mod pairing;
mod passages;
mod projectiles;
mod scene_walk;
mod scripts;
mod smart_objects;
mod social;
mod spawns;

pub use capture::capture;
pub use files::{read_file, write_file};
pub use loading::{PendingLoad, check_save, decode};
