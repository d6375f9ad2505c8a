//! The time of day on each clock that is in the tree.

use godot::prelude::*;

use crate::engine::{Dimension, WorldRef};
use crate::support::Guarded;

struct Clock {
    node: InstanceId,
    /// The 3D and 2D worlds of its viewport.
    worlds: [Option<InstanceId>; 2],
    hours: f64,
}

/// In the order in which they entered the tree.
static CLOCKS: Guarded<Vec<Clock>> = Guarded::new(Vec::new());

pub fn add(node: &Gd<Node>, hours: f64) {
    let worlds = [Dimension::Three, Dimension::Two].map(|dimension| Some(WorldRef::of(node, dimension)?.id()));
    let clock = Clock { node: node.instance_id(), worlds, hours };
    CLOCKS.with(|clocks| clocks.push(clock));
}

pub fn remove(node: InstanceId) {
    CLOCKS.with(|clocks| clocks.retain(|clock| clock.node != node));
}

pub fn set(node: InstanceId, hours: f64) {
    CLOCKS.with(|clocks| {
        if let Some(clock) = clocks.iter_mut().find(|clock| clock.node == node) {
            clock.hours = hours;
        }
    });
}

/// Each clock's node and time.
pub fn all() -> Vec<(InstanceId, f64)> {
    CLOCKS.with(|clocks| clocks.iter().map(|clock| (clock.node, clock.hours)).collect())
}

/// The time on the newest clock in a world, or else on the newest anywhere, such as an autoload.
pub fn time_in(world: InstanceId) -> Option<f64> {
    CLOCKS.with(|clocks| clocks.iter().max_by_key(|clock| clock.worlds.contains(&Some(world))).map(|clock| clock.hours))
}
