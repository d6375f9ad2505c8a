//! Lines of sight and of fire.
//!
//! A ray passes through the back of a one-sided wall, and out of any solid that it starts in. So a line is clear only
//! if a second ray, from its far end, is clear too.

use std::collections::HashSet;

use glam::Vec3;
use godot::prelude::*;

use super::space::{ColliderKind, RayHit};
use super::{Space, Spatial, find, in_dimension, shape};

/// The second ray stops this short, so that an eye on the face of a wall sees out.
const SURFACE_MARGIN: f32 = 0.05;
/// A collider round an eye that is no larger than this is its housing, as on a security camera.
const HOUSING_SIZE: f32 = 1.0;
/// An area on a body is a hurtbox if it is no wider than this, or than `HURTBOX_FACTOR` times the body.
const HURTBOX_WIDTH: f32 = 1.25;
const HURTBOX_FACTOR: f32 = 1.5;

/// Where a shot ends.
pub struct Impact {
    pub point: Vec3,
    /// What it has met, unless that has no node.
    pub collider: Option<InstanceId>,
    /// The victim that the collider is part of, if any.
    pub victim: Option<InstanceId>,
}

impl Space {
    /// What hides a point of `target` from the eye of `observer`. The parts of those two and of `agents` do not.
    /// For a point that is on no target, give the observer as both.
    pub fn sight_blocker(
        &mut self,
        [eye, point]: [Vec3; 2],
        mask: u32,
        [observer, target]: [InstanceId; 2],
        agents: &HashSet<InstanceId>,
    ) -> Option<InstanceId> {
        let hit = [(eye, point, target), (point, eye.move_towards(point, SURFACE_MARGIN), observer)]
            .into_iter()
            .find_map(|(from, to, goal)| {
                // A ray that has got to the body at its end need not be cast again to go through that.
                let mut has_arrived = false;
                let hit = self.cast(from, to, mask, |_, ancestry| {
                    let owner = ancestry.iter().find(|&&id| id == observer || id == target);
                    has_arrived = owner == Some(&goal) && observer != target;
                    !has_arrived && (owner.is_some() || ancestry.iter().any(|id| agents.contains(id)))
                })?;
                (!has_arrived && (from == eye || !self.is_housing(&hit, eye))).then_some(hit)
            })?;
        Some(hit.collider.unwrap_or_else(|| self.world().id()))
    }

    /// Where a ray first meets the front of anything but the parts of `observer` and of `agents`.
    pub fn first_surface(
        &mut self,
        [from, to]: [Vec3; 2],
        mask: u32,
        observer: InstanceId,
        agents: &HashSet<InstanceId>,
    ) -> Option<Vec3> {
        let hit =
            self.cast(from, to, mask, |_, ancestry| ancestry.iter().any(|id| *id == observer || agents.contains(id)))?;
        self.position(&hit)
    }

    /// What stops a shot on its way between two points. No character does, nor anything that `is_passed`.
    pub fn shot_blocker(
        &mut self,
        [from, to]: [Vec3; 2],
        mask: u32,
        is_passed: impl Fn(InstanceId) -> bool,
    ) -> Option<Impact> {
        let ignores =
            |kind, ancestry: &[InstanceId]| kind == ColliderKind::Character || ancestry.iter().any(|&id| is_passed(id));
        let hit = self.cast(from, to, mask, ignores).or_else(|| {
            self.cast(to, from.move_towards(to, SURFACE_MARGIN.min(0.1 * from.distance(to))), mask, ignores)
                .filter(|hit| !self.is_housing(hit, from))
        })?;
        Some(Impact { point: self.position(&hit)?, collider: hit.collider, victim: None })
    }

    /// Follows a shot to the first of the `victims` or the first blocker. A victim is hit on any layer.
    pub fn trace_shot(
        &mut self,
        [from, to]: [Vec3; 2],
        mask: u32,
        victims: &[InstanceId],
        is_passed: impl Fn(InstanceId) -> bool,
    ) -> Option<Impact> {
        let on_victim = self.victim_on([from, to], victims);
        let end = on_victim.as_ref().map_or(to, |impact| impact.point);
        self.shot_blocker([from, end], mask, |id| victims.contains(&id) || is_passed(id)).or(on_victim)
    }

    fn victim_on(&mut self, [from, to]: [Vec3; 2], victims: &[InstanceId]) -> Option<Impact> {
        if victims.is_empty() {
            return None;
        }
        let mut victim = None;
        self.set_hits_everything(true);
        let hit = self.cast(from, to, u32::MAX, |_, ancestry| {
            victim = ancestry.iter().copied().find(|id| victims.contains(id) && can_be_hit(ancestry[0], *id));
            victim.is_none()
        });
        self.set_hits_everything(false);
        let hit = hit.filter(|_| victim.is_some())?;
        Some(Impact { point: self.position(&hit)?, collider: hit.collider, victim })
    }

    fn is_housing(&self, hit: &RayHit, eye: Vec3) -> bool {
        let is_near = self.position(hit).is_some_and(|point| point.distance(eye) < HOUSING_SIZE);
        is_near && hit.collider.and_then(size_of).is_some_and(|[width, height]| width.max(height) <= HOUSING_SIZE)
    }
}

/// Whether a part of a body counts as that body. An area much wider than it is there to detect things.
fn can_be_hit(collider: InstanceId, body: InstanceId) -> bool {
    let Some(part) = Spatial::find(collider) else { return true };
    let is_area = in_dimension!(part.dimension(), part.node().try_cast::<Area>().is_ok());
    let width = |node| size_of(node).map_or(0.0, |[width, _]| width);
    !is_area || collider == body || width(collider) <= HURTBOX_WIDTH.max(HURTBOX_FACTOR * width(body))
}

/// The width and height of a collider's shapes. In 2D, its shorter and its longer side.
fn size_of(collider: InstanceId) -> Option<[f32; 2]> {
    let node = Spatial::new(find(collider)?)?;
    let is_flat = node.dimension() == super::Dimension::Two;
    let shape = shape::measure(&node, is_flat)?;
    let width = 2.0 * (shape.radius + shape.overhang);
    Some(if is_flat { [width.min(shape.height), width.max(shape.height)] } else { [width, shape.height] })
}
