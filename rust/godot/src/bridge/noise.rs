//! Carries a reported noise to the simulation of its world.

use glam::Vec3;
use godot::prelude::*;
use wary_core::perception::Noise;

use super::node_ancestry::NodeAncestry;
use super::pending;
use super::world::World;
use crate::engine::{Dimension, WorldRef};
use crate::support::{check, report, settings};

/// A noise that waits for the next tick.
pub struct ReportedNoise {
    noise: Noise,
    source: NodeAncestry,
    dimension: Dimension,
    /// None for the main viewport's world.
    world: Option<InstanceId>,
}

/// Checks a noise, and queues it for the next tick. Errors are reported against `caller`.
pub fn report_noise(
    caller: InstanceId,
    dimension: Dimension,
    source: Option<Gd<Node>>,
    position: Vec3,
    kind: &str,
    loudness: f32,
) {
    let rules = settings::rules();
    let Some(kind) = rules.noise(kind).cloned() else {
        let known = rules.noises().iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", ");
        let problem = format!(
            "there is no noise kind \"{kind}\". Use one of {known}, or add it to the project setting wary/noise/kinds."
        );
        return report::error(caller, &problem);
    };
    let position = check::point(caller, "a noise's position", position);
    let loudness = check::amount(caller, "a noise's loudness", loudness);
    if let (Some(position), Some(loudness)) = (position, loudness) {
        let source = source.filter(Gd::is_instance_valid);
        let world = source.as_ref().filter(|node| node.is_inside_tree()).and_then(|node| WorldRef::of(node, dimension));
        pending::queue_noise(ReportedNoise {
            noise: Noise { source: None, position, kind, loudness },
            source: NodeAncestry::new(source),
            dimension,
            world: world.map(|world| world.id()),
        });
    }
}

impl ReportedNoise {
    /// Passes the noise to its world's simulation, if that world has one.
    pub fn deliver(self, worlds: &[World], root: &Gd<Node>) {
        let id = self.world.or_else(|| WorldRef::of(root, self.dimension).map(|world| world.id()));
        if let Some(world) = worlds.iter().find(|world| Some(world.reference().id()) == id) {
            world.simulation().with(|simulation| {
                let source = self.source.resolve_body(simulation);
                simulation.report_noise(Noise { source, ..self.noise });
            });
        }
    }
}
