//! What a target node tells its world.

use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, Ordering};
use std::sync::{Arc, Weak};

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::ObjectId;
use wary_core::perception::{MOST_SAMPLE_POINTS, Presence};
use wary_core::simulation::Simulation;

use crate::engine::{self, Dimension, Subject, WorldRef};
use crate::guarded::Guarded;
use crate::report;

/// A target node's properties, where a tick can read them without binding the node.
pub struct Card {
    pub node: InstanceId,
    dimension: Dimension,
    presence: Guarded<Presence>,
    revision: AtomicU32,
    pub peer_id: AtomicI32,
    /// Whether its peer has left.
    is_abandoned: AtomicBool,
    /// The simulation that it was last in, and its body.
    place: Guarded<Option<(Weak<Guarded<Simulation>>, ObjectId)>>,
}

/// A target's body, as found in the tree.
pub struct Found {
    pub world: WorldRef,
    pub body: InstanceId,
    pub subject: Subject,
}

impl Card {
    pub(super) fn is_in_tree(&self) -> bool {
        engine::find::<Node>(self.node).is_some_and(|node| node.is_inside_tree())
    }

    pub fn new(node: InstanceId, dimension: Dimension) -> Arc<Self> {
        Arc::new(Self {
            node,
            dimension,
            presence: Guarded::default(),
            revision: AtomicU32::new(0),
            peer_id: AtomicI32::new(0),
            is_abandoned: AtomicBool::new(false),
            place: Guarded::default(),
        })
    }

    pub fn read<R>(&self, read: impl FnOnce(&Presence) -> R + Send) -> R {
        self.presence.with(|presence| read(presence))
    }

    /// Stores a value that has passed its check.
    pub fn set<T: Send>(&self, field: fn(&mut Presence) -> &mut T, value: Option<T>) {
        if let Some(value) = value {
            self.presence.with(|presence| *field(presence) = value);
            self.revision.fetch_add(1, Ordering::Release);
        }
    }

    pub(super) fn note_light(&self, level: f32) {
        self.presence.with(|presence| presence.scene_light = level);
    }

    pub(super) fn place_in(&self, simulation: &Arc<Guarded<Simulation>>, body: ObjectId) {
        self.place.with(|place| *place = Some((Arc::downgrade(simulation), body)));
    }

    /// The bodies that are aware of the target, each with its meter.
    pub fn observers(&self) -> VarDictionary {
        let place =
            self.place.with(|place| place.as_ref().and_then(|(simulation, body)| Some((simulation.upgrade()?, *body))));
        let found = place
            .map(|(simulation, body)| simulation.with(|simulation| simulation.observers(body).collect::<Vec<_>>()));
        let entry =
            |(body, level): (ObjectId, f32)| Some((engine::object::<Node>(body)?.to_variant(), level.to_variant()));
        found.into_iter().flatten().filter_map(entry).collect()
    }

    /// The peer whose player it is. None if the node is gone.
    pub(super) fn peer(&self) -> Option<i32> {
        let authority = engine::find::<Node>(self.node)?.get_multiplayer_authority();
        Some(self.peer_id.load(Ordering::Relaxed)).filter(|&id| id != 0).or(Some(authority))
    }

    pub(super) fn set_abandoned(self: &Arc<Self>, is_abandoned: bool) {
        self.is_abandoned.store(is_abandoned, Ordering::Relaxed);
        self.touch();
    }

    pub(super) fn revision(&self) -> u32 {
        self.revision.load(Ordering::Acquire)
    }

    pub fn notify(self: &Arc<Self>, what: impl Into<i32>) {
        match NodeNotification::from(what.into()) {
            NodeNotification::ENTER_TREE => {
                engine::find(self.node).iter().for_each(super::start);
                self.touch();
            }
            NodeNotification::EXIT_TREE => self.touch(),
            _ => {}
        }
    }

    /// Has the next tick look at the node again.
    pub fn touch(self: &Arc<Self>) {
        super::note(|notes| notes.cards.push(self.clone()));
    }

    pub fn subject(&self) -> Option<Found> {
        let node = engine::find::<Node>(self.node)
            .filter(|node| node.is_inside_tree() && !self.is_abandoned.load(Ordering::Relaxed))?;
        let body = node.get_parent()?;
        let suffix = self.dimension.suffix();
        let Some(mut subject) = Subject::new(body.clone(), self.dimension) else {
            let problem = format!(
                "its parent is a {}, so it cannot be perceived. Make it the child of a Node{suffix}.",
                body.get_class()
            );
            report::error(self.node, &problem);
            return None;
        };
        if let Some(character) = engine::character_above(&body) {
            let problem = format!(
                "its parent is only a part of \"{}\", whose collider may hide it. Make it a direct child of that body, and list the part in sample_points.",
                character.get_name()
            );
            report::warning(self.node, &problem);
        }
        let paths = node.get("sample_points").try_to::<Array<NodePath>>().unwrap_or_default();
        if paths.len() > MOST_SAMPLE_POINTS {
            report::error(
                self.node,
                &format!(
                    "sample_points has {} entries, and only the first {MOST_SAMPLE_POINTS} are used. Remove the rest.",
                    paths.len()
                ),
            );
        }
        for path in paths.iter_shared().take(MOST_SAMPLE_POINTS) {
            if !node.get_node_or_null(&path).is_some_and(|marker| subject.add_marker(marker)) {
                report::error(
                    self.node,
                    &format!(
                        "\"{path}\" in sample_points is not a Node{suffix}, and is ignored. Point it at a marker or a bone attachment."
                    ),
                );
            }
        }
        Some(Found { world: WorldRef::around(&node)?, body: body.instance_id(), subject })
    }
}
