//! The nodes that users place, and the classes that their scripts extend or are given.
//!
//! A method that can lead to a signal takes `Gd<Self>` rather than `&self`, so that the node is not borrowed when a
//! handler calls it or frees it.

mod agent;
mod alert;
mod animation;
mod blackboard;
mod body_fit;
mod clock;
mod commands;
mod config_warnings;
mod disguises;
mod door;
mod door_leaf;
mod enemy;
mod enemy_state;
mod evidence;
mod flight;
mod graph_platforms;
mod graph_state;
mod grid_region;
mod health;
mod injuries;
mod ladder;
mod lifecycle;
mod lift;
mod memory;
mod missing_target;
mod objects;
mod passage_parts;
mod patrol_path;
mod perception;
mod pixel_values;
mod projectile;
mod reachability;
mod replicator;
mod script_context;
mod script_methods;
mod senses;
mod state_machine;
mod target;
mod tree_runner;
mod variant_selector;
mod volume;
mod waypoint;
mod waypoint_graph;
mod weapon;
mod zone;

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
pub use script_context::new_script_context;
use wary_twin::twin;

#[twin]
use self::agent::WaryAgent3D;
#[twin]
use self::patrol_path::WaryPatrolPath3D;
#[twin]
use self::perception::WaryPerception3D;
#[twin]
use self::target::WaryTarget3D;
#[twin]
use self::waypoint::WaryWaypoint3D;
#[twin]
use self::waypoint_graph::WaryWaypointGraph3D;
use crate::bridge::{ComponentLink, Linked};

/// A copy of a node's link, which can be used after the borrow of the node has ended.
fn link_of<T: Linked + Bounds<Declarer = bounds::DeclUser> + GodotClass>(node: &Gd<T>) -> ComponentLink {
    node.bind().link().clone()
}

/// Implements [`Linked`] for a class that has a `link` field, and registers it as an `AgentNode` or a `ComponentNode`.
macro_rules! impl_linked {
    ($class:ident: $kind:ident) => {
        impl crate::bridge::Linked for $class {
            fn link(&self) -> &crate::bridge::ComponentLink {
                &self.link
            }
        }

        #[godot_dyn]
        impl crate::bridge::$kind for $class {}
    };
}
use impl_linked;

/// Runs the same code on a node of either the 3D or the 2D version of a class. None if it is neither.
macro_rules! as_twin {
    ($node:expr, $class:ident, $twin:pat => $body:expr) => {
        pastey::paste! {
            match $node.clone().try_cast::<$crate::nodes::[<$class 3 D>]>() {
                Ok($twin) => Some($body),
                Err(other) => match other.try_cast::<$crate::nodes::[<$class 2 D>]>() {
                    Ok($twin) => Some($body),
                    Err(_) => None,
                },
            }
        }
    };
}
use as_twin;
