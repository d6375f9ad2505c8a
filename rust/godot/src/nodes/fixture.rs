//! The nodes that are part of a level rather than of a guard.

use godot::prelude::*;
use wary_core::evidence::Evidence;
use wary_core::volume::Volume;
use wary_twin::twin;

use super::as_twin;
use crate::engine::{Notification2D, Notification3D};
use crate::{engine, runtime};

/// What such a node is now.
#[derive(Default)]
pub struct Fixture {
    pub volume: Option<Volume>,
    pub evidence: Option<Evidence>,
    /// Whether evidence that has been noticed should be forgotten first.
    pub was_reset: bool,
}

#[twin]
/// Returns whether the node has entered the tree.
pub(super) fn notify_3d(node: InstanceId, what: Notification3D) -> bool {
    use Notification3D as N;
    if what == N::ENTER_TREE {
        engine::find(node).iter().for_each(runtime::start);
    }
    if matches!(what, N::ENTER_TREE | N::EXIT_TREE | N::TRANSFORM_CHANGED | N::VISIBILITY_CHANGED) {
        runtime::note_fixture(node);
    }
    what == N::ENTER_TREE
}

/// The node must be in the tree.
pub fn read_fixture(node: Gd<Node>) -> Fixture {
    let volume = as_twin!(node, WaryVolume, volume => volume.bind().read()).flatten();
    let evidence = as_twin!(node, WaryEvidence, mut evidence => {
        let mut evidence = evidence.bind_mut();
        (evidence.read(), std::mem::take(&mut evidence.was_reset))
    });
    let (evidence, was_reset) = evidence.unwrap_or_default();
    Fixture { volume, evidence, was_reset }
}

pub fn is_evidence(node: &Gd<Node>) -> bool {
    as_twin!(node, WaryEvidence, _ => ()).is_some()
}
