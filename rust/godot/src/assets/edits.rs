//! Records which assets have been edited, so that the next tick can update the agents that use them.

use std::collections::HashSet;

use godot::prelude::*;

use crate::support::TickQueue;

static EDITED: TickQueue<InstanceId> = TickQueue::new();
static BEHAVIOR_EDITS: TickQueue<()> = TickQueue::new();

/// Records an edit of a profile, a variant, a routine, a patrol path or a waypoint graph.
pub fn mark_edited(asset: InstanceId) {
    EDITED.push(asset);
}

/// Records an edit of any part of a tree, a chart or a blackboard plan.
pub(super) fn mark_behavior_edited() {
    BEHAVIOR_EDITS.push(());
}

/// The edits since the last tick.
pub struct AssetEdits {
    /// The profiles, variants, routines, patrol paths and waypoint graphs that were edited.
    pub assets: HashSet<InstanceId>,
    /// Whether any tree, chart or blackboard plan was edited.
    pub has_behavior_changed: bool,
}

impl AssetEdits {
    /// Removes and returns the recorded edits.
    pub fn take() -> Self {
        Self { assets: EDITED.take().into_iter().collect(), has_behavior_changed: !BEHAVIOR_EDITS.take().is_empty() }
    }

    /// Whether nothing was edited.
    pub fn is_empty(&self) -> bool {
        self.assets.is_empty() && !self.has_behavior_changed
    }
}
