//! Carries a reported crime to the simulation of its culprit's world.

use std::sync::Arc;

use godot::prelude::*;
use wary_core::base::Name;
use wary_core::config::CrimeKind;
use wary_core::document::unknown;
use wary_core::perception::Crime;

use super::target_handle::TargetHandle;
use super::{node_traits, pending};
use crate::engine;
use crate::support::{report, settings};

/// A crime that waits for the next tick.
pub struct ReportedCrime {
    culprit: Arc<TargetHandle>,
    disguise: Name,
    kind: (Name, CrimeKind),
}

/// Checks a crime, and queues it for the next tick. Errors are reported against `caller`.
pub fn report_crime(caller: InstanceId, node: Option<Gd<Node>>, kind: &str) {
    let rules = settings::rules();
    let Some(kind) = rules.crime(kind).cloned() else {
        let problem = unknown("crime", kind, rules.crimes().iter().map(|(name, _)| &**name));
        return report::error(
            caller,
            &format!("{problem} Or add it to the project setting {}.", settings::CRIME_KINDS),
        );
    };
    let Some(node) = node.filter(Gd::is_instance_valid) else {
        return report::error(
            caller,
            "report_crime()'s target is null or freed, and is ignored. Give the player's body.",
        );
    };
    let on_body =
        |body: Gd<Node>| body.get_children().iter_shared().find_map(|child| node_traits::target_handle(&child));
    match node_traits::target_handle(&node).or_else(|| engine::ancestry(node.clone()).find_map(on_body)) {
        Some(culprit) => {
            let disguise = culprit.read(|config| config.disguise.clone());
            pending::queue_crime(ReportedCrime { culprit, disguise, kind });
        }
        None => report::error(
            node.instance_id(),
            "it is no target, so report_crime() is ignored. Give a body that has a WaryTarget3D or a WaryTarget2D.",
        ),
    }
}

impl ReportedCrime {
    /// Passes the crime to its culprit's simulation, if that is in one.
    pub fn deliver(self) {
        let Self { culprit, disguise, kind } = self;
        culprit.in_simulation(|simulation, culprit| {
            simulation.report_crime(Crime { culprit, disguise, kind, victim: None })
        });
    }
}
