//! Keeps track of each passage's and smart object's `MultiplayerAPI` and authority, whose changes send no notification.

use std::collections::BTreeMap;
use std::ops::Bound;

use godot::prelude::*;

use crate::engine;

/// The objects that are in the tree.
#[derive(Default)]
pub(super) struct ObjectRoles {
    /// The API and the authority that each was last known to have.
    known: BTreeMap<InstanceId, (Option<InstanceId>, i32)>,
    /// The one whose API was last looked at.
    cursor: Option<InstanceId>,
}

impl ObjectRoles {
    pub fn contains(&self, node: InstanceId) -> bool {
        self.known.contains_key(&node)
    }

    pub fn set(&mut self, node: InstanceId, role: Option<(Option<InstanceId>, i32)>) {
        match role {
            Some(role) => self.known.insert(node, role),
            None => self.known.remove(&node),
        };
    }

    pub fn all(&self) -> Vec<InstanceId> {
        self.known.keys().copied().collect()
    }

    /// Whether another API has been installed over the objects. Each call looks at one of them.
    pub fn has_new_api(&mut self) -> bool {
        let later = self.known.range((self.cursor.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded));
        let Some((&node, &(api, _))) = later.chain(&self.known).next() else { return false };
        self.cursor = Some(node);
        engine::find::<Node>(node).is_some_and(|node| engine::id_of(node.get_multiplayer()) != api)
    }

    pub fn with_new_authority(&self) -> Vec<InstanceId> {
        let is_new = |node, known| engine::find::<Node>(node).is_some_and(|it| it.get_multiplayer_authority() != known);
        self.known.iter().filter(|&(&node, &(_, known))| is_new(node, known)).map(|(&node, _)| node).collect()
    }
}
