//! The changes that nodes have queued for the next tick.

use std::sync::Arc;

use glam::Vec3;
use godot::prelude::*;

use super::agent_handle::AgentHandle;
use super::crime::ReportedCrime;
use super::noise::ReportedNoise;
use super::target_handle::TargetHandle;
use crate::support::TickQueue;

static AGENTS: TickQueue<Arc<AgentHandle>> = TickQueue::new();
static TARGETS: TickQueue<Arc<TargetHandle>> = TickQueue::new();
static WORLD_OBJECTS: TickQueue<InstanceId> = TickQueue::new();
static NOISES: TickQueue<ReportedNoise> = TickQueue::new();
static CRIMES: TickQueue<ReportedCrime> = TickQueue::new();
static IMPULSES: TickQueue<(Arc<AgentHandle>, Vec3)> = TickQueue::new();

/// The agents and targets whose nodes must be read again.
pub struct DirtyHandles {
    pub agents: Vec<Arc<AgentHandle>>,
    pub targets: Vec<Arc<TargetHandle>>,
}

impl DirtyHandles {
    /// Removes and returns the queued handles.
    pub fn take() -> Self {
        Self { agents: AGENTS.take(), targets: TARGETS.take() }
    }
}

/// Everything that nodes have queued since the last tick.
pub struct PendingChanges {
    pub dirty: DirtyHandles,
    /// The world objects whose nodes must be read again.
    pub world_objects: Vec<InstanceId>,
    pub noises: Vec<ReportedNoise>,
    pub crimes: Vec<ReportedCrime>,
    /// Velocities to add to agents' bodies.
    pub impulses: Vec<(Arc<AgentHandle>, Vec3)>,
}

impl PendingChanges {
    /// Removes and returns the queued changes.
    pub fn take() -> Self {
        Self {
            dirty: DirtyHandles::take(),
            world_objects: WORLD_OBJECTS.take(),
            noises: NOISES.take(),
            crimes: CRIMES.take(),
            impulses: IMPULSES.take(),
        }
    }
}

/// Returns false if no tick is running to read the queue.
pub(super) fn queue_agent(handle: Arc<AgentHandle>) -> bool {
    AGENTS.push(handle)
}

pub(super) fn queue_target(handle: Arc<TargetHandle>) {
    TARGETS.push(handle);
}

pub(super) fn queue_noise(noise: ReportedNoise) {
    NOISES.push(noise);
}

pub(super) fn queue_crime(crime: ReportedCrime) {
    CRIMES.push(crime);
}

/// Makes the next tick read a world object's node again.
pub fn mark_world_object_dirty(node: InstanceId) {
    WORLD_OBJECTS.push(node);
}

/// Makes the next tick add a velocity to an agent's body.
pub fn queue_impulse(handle: Arc<AgentHandle>, velocity: Vec3) {
    IMPULSES.push((handle, velocity));
}
