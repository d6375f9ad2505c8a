//! The nodes that are part of a level rather than of a guard.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use wary_core::evidence::Evidence;
use wary_core::volume::Volume;

use super::evidence_3d::WaryEvidence3D;
use super::volume_3d::WaryVolume3D;
use crate::{engine, runtime};

/// What such a node is now.
#[derive(Default)]
pub struct Fixture {
    pub volume: Option<Volume>,
    pub evidence: Option<Evidence>,
    /// Whether evidence that has been noticed should be forgotten first.
    pub was_reset: bool,
}

/// Returns whether the node has entered the tree.
pub(super) fn notify(node: InstanceId, what: Node3DNotification) -> bool {
    use Node3DNotification as N;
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
    match_class! { node,
        volume @ WaryVolume3D => Fixture { volume: volume.bind().read(), ..Fixture::default() },
        mut evidence @ WaryEvidence3D => {
            let was_reset = std::mem::take(&mut evidence.bind_mut().was_reset);
            Fixture { evidence: evidence.bind().read(), was_reset, volume: None }
        },
        _ => Fixture::default(),
    }
}

pub fn is_evidence(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<WaryEvidence3D>().is_ok()
}
