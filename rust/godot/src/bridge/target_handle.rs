//! The shared handle through which a target node reaches its world.

use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use godot::prelude::*;
use wary_core::base::{Name, ObjectId};
use wary_core::perception::{MAX_SAMPLE_POINTS, TargetConfig};
use wary_core::sim::Simulation;

use super::pending;
use super::target_status::StatusRecord;
use crate::engine;
use crate::engine::{Dimension, TargetBody, WorldRef};
use crate::support::{Guarded, report};

/// A target node's properties, which a tick can read without borrowing the node.
pub struct TargetHandle {
    node: InstanceId,
    dimension: Dimension,
    config: Guarded<TargetConfig>,
    revision: AtomicU32,
    status: Guarded<StatusRecord>,
    /// Its disguise at its first tick.
    first_disguise: OnceLock<Name>,
    peer_id: AtomicI32,
    /// Whether the peer that owns the target has disconnected.
    is_abandoned: AtomicBool,
    /// The simulation that it was last in, and its body.
    location: Guarded<Option<(Weak<Guarded<Simulation>>, ObjectId)>>,
}

/// Where a target is in the scene tree.
pub struct TargetPlacement {
    pub world: WorldRef,
    pub body_id: InstanceId,
    pub body: TargetBody,
}

impl TargetHandle {
    /// Whether the target node is in the scene tree.
    pub fn is_in_tree(&self) -> bool {
        engine::find::<Node>(self.node).is_some_and(|node| node.is_inside_tree())
    }

    /// The handle for a target node with default properties.
    pub fn new(node: InstanceId, dimension: Dimension) -> Arc<Self> {
        Arc::new(Self {
            node,
            dimension,
            config: Guarded::default(),
            revision: AtomicU32::new(0),
            status: Guarded::default(),
            first_disguise: OnceLock::new(),
            peer_id: AtomicI32::new(0),
            is_abandoned: AtomicBool::new(false),
            location: Guarded::default(),
        })
    }

    /// The target node.
    pub fn node(&self) -> InstanceId {
        self.node
    }

    /// The `peer_id` property.
    pub fn peer_id(&self) -> i32 {
        self.peer_id.load(Ordering::Relaxed)
    }

    /// Sets [`Self::peer_id`].
    pub fn set_peer_id(&self, id: i32) {
        self.peer_id.store(id, Ordering::Relaxed);
    }

    /// Reads the properties that the core uses.
    pub fn read<R>(&self, read: impl FnOnce(&TargetConfig) -> R + Send) -> R {
        self.config.with(|config| read(config))
    }

    /// Stores a value that has passed its check.
    pub fn set<T: Send>(&self, field: fn(&mut TargetConfig) -> &mut T, value: Option<T>) {
        if let Some(value) = value {
            self.config.with(|config| *field(config) = value);
            self.revision.fetch_add(1, Ordering::Release);
        }
    }

    pub(super) fn set_scene_light(&self, level: f32) {
        self.config.with(|config| config.scene_light = level);
    }

    pub(super) fn set_simulation(&self, simulation: &Arc<Guarded<Simulation>>, body: ObjectId) {
        self.location.with(|location| *location = Some((Arc::downgrade(simulation), body)));
        self.first_disguise.get_or_init(|| self.disguise());
    }

    /// Uses the simulation that it was last in, with its body.
    pub fn in_simulation<R>(&self, use_it: impl FnOnce(&mut Simulation, ObjectId) -> R + Send) -> Option<R> {
        let (simulation, body) = self.location.with(|location| location.clone())?;
        Some(simulation.upgrade()?.with(|simulation| use_it(simulation, body)))
    }

    /// The `disguise` property.
    pub fn disguise(&self) -> Name {
        self.read(|config| config.disguise.clone())
    }

    /// What that was at its first tick, or is now if it has had none.
    pub fn first_disguise(&self) -> Name {
        self.first_disguise.get().cloned().unwrap_or_else(|| self.disguise())
    }

    /// Sets the `disguise` property. `disguise_changed` is deferred, because a setter borrows its node.
    pub fn set_disguise(&self, disguise: Name) {
        if self.disguise() != disguise {
            let (node, name) = (self.node, disguise.clone());
            self.set(|config| &mut config.disguise, Some(disguise));
            let tell = move |_: &[&Variant]| {
                engine::emit_signal(node, "disguise_changed", &[StringName::from(&*name).to_variant()])
            };
            if !engine::is_editor() {
                Callable::from_sync_fn("wary_disguise_changed", tell).call_deferred(&[]);
            }
        }
    }

    /// Reads or changes what makes up its status. [`Self::show_status`] signals any change.
    pub fn status<R>(&self, use_it: impl FnOnce(&mut StatusRecord) -> R + Send) -> R {
        self.status.with(use_it)
    }

    /// Emits `status_changed` if the status has changed. It runs the game's code.
    pub fn show_status(&self) {
        if let Some(statuses) = self.status(StatusRecord::show) {
            engine::emit_signal(self.node, "status_changed", &statuses.map(|status| (status as i64).to_variant()));
        }
    }

    /// The bodies that are aware of the target, each with its meter.
    pub fn observers(&self) -> VarDictionary {
        let found = self.in_simulation(|simulation, body| simulation.observers(body).collect::<Vec<_>>());
        let entry =
            |(body, level): (ObjectId, f32)| Some((engine::object::<Node>(body)?.to_variant(), level.to_variant()));
        found.into_iter().flatten().filter_map(entry).collect()
    }

    /// The peer whose player it is. None if the node is gone.
    pub fn peer(&self) -> Option<i32> {
        let authority = engine::find::<Node>(self.node)?.get_multiplayer_authority();
        Some(self.peer_id.load(Ordering::Relaxed)).filter(|&id| id != 0).or(Some(authority))
    }

    /// Hides the target from every agent while its peer is disconnected.
    pub fn set_abandoned(self: &Arc<Self>, is_abandoned: bool) {
        self.is_abandoned.store(is_abandoned, Ordering::Relaxed);
        self.mark_dirty();
    }

    pub(super) fn revision(&self) -> u32 {
        self.revision.load(Ordering::Acquire)
    }

    /// Makes the next tick read the node again.
    pub fn mark_dirty(self: &Arc<Self>) {
        pending::queue_target(self.clone());
    }

    /// The target's world, body and markers. None if it is outside the tree, abandoned or set up wrongly.
    pub fn placement(&self) -> Option<TargetPlacement> {
        let node = engine::find::<Node>(self.node)
            .filter(|node| node.is_inside_tree() && !self.is_abandoned.load(Ordering::Relaxed))?;
        let body = node.get_parent()?;
        let suffix = self.dimension.suffix();
        let Some(mut target_body) = TargetBody::new(body.clone(), self.dimension) else {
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
        if paths.len() > MAX_SAMPLE_POINTS {
            report::error(
                self.node,
                &format!(
                    "sample_points has {} entries, and only the first {MAX_SAMPLE_POINTS} are used. Remove the rest.",
                    paths.len()
                ),
            );
        }
        for path in paths.iter_shared().take(MAX_SAMPLE_POINTS) {
            if !node.get_node_or_null(&path).is_some_and(|marker| target_body.add_marker(marker)) {
                report::error(
                    self.node,
                    &format!(
                        "\"{path}\" in sample_points is not a Node{suffix}, and is ignored. Point it at a marker or a bone attachment."
                    ),
                );
            }
        }
        Some(TargetPlacement { world: WorldRef::around(&node)?, body_id: body.instance_id(), body: target_body })
    }
}
