//! Carries a reported noise to its world.

use glam::Vec3;
use godot::prelude::*;
use wary_core::ObjectId;
use wary_core::perception::Noise;
use wary_core::simulation::Simulation;

use super::world::World;
use crate::engine::{self, Dimension, WorldRef};
use crate::{check, report, settings};

/// A node and its ancestors, one of which may be a body that a simulation knows.
pub struct Culprit(Vec<ObjectId>);

impl Culprit {
    pub fn new(node: Option<Gd<Node>>) -> Self {
        let lineage = node.filter(Gd::is_instance_valid).into_iter().flat_map(engine::lineage);
        Self(lineage.map(|node| engine::object_id(node.instance_id())).collect())
    }

    /// The body that the node is part of, as a gun is part of its holder; or else the node itself.
    pub fn identify(&self, simulation: &Simulation) -> Option<ObjectId> {
        self.0.iter().find(|&&id| simulation.faction_of(id).is_some()).or(self.0.first()).copied()
    }
}

pub(super) struct Report {
    noise: Noise,
    culprit: Culprit,
    dimension: Dimension,
    world: Option<InstanceId>,
}

pub fn report_noise(
    reporter: InstanceId,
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
        return report::error(reporter, &problem);
    };
    let position = check::point(reporter, "a noise's position", position);
    let loudness = check::amount(reporter, "a noise's loudness", loudness);
    if let (Some(position), Some(loudness)) = (position, loudness) {
        let source = source.filter(Gd::is_instance_valid);
        let world = source
            .as_ref()
            .filter(|node| node.is_inside_tree())
            .and_then(|node| WorldRef::of(node, dimension))
            .map(|world| world.id());
        let report = Report {
            noise: Noise { source: None, position, kind, loudness },
            culprit: Culprit::new(source),
            dimension,
            world,
        };
        super::note(|notes| notes.noises.push(report));
    }
}

impl Report {
    pub fn deliver(self, worlds: &[World], root: &Gd<Node>) {
        let id = self.world.or_else(|| WorldRef::of(root, self.dimension).map(|world| world.id()));
        if let Some(world) = worlds.iter().find(|world| Some(world.reference.id()) == id) {
            world.simulation.with(|simulation| {
                let source = self.culprit.identify(simulation);
                simulation.report_noise(Noise { source, ..self.noise });
            });
        }
    }
}
