//! Lets a body pass through corpses, through an agent on the same spot, and on a waypoint graph through characters where there is no room to go round.

use glam::Vec3;
use godot::prelude::*;
use wary_core::base::BodyShape;
use wary_core::locomotion::Passes;

use super::MotorContext;
use crate::engine::{Character, find, locate};

/// The characters that a body has run into, and passes through until they part.
pub(super) struct CollisionExceptions {
    body: Character,
    others: Vec<InstanceId>,
}

impl CollisionExceptions {
    pub fn new(body: Character) -> Self {
        Self { body, others: Vec::new() }
    }

    /// Goes on passing through those that an earlier motor of the body did.
    pub fn take_over(&mut self, old: &mut Self) {
        self.others.append(&mut old.others);
    }

    /// Starts to pass through those that the last slide met. Returns whether there were any.
    pub fn begin(&mut self, passes: Passes, context: &MotorContext) -> bool {
        (passes != Passes::Nobody || !context.corpses.is_empty())
            && self.begin_with(|other| match passes {
                Passes::Nobody => context.corpses.contains(&other),
                Passes::Agents => context.agents.contains(&other),
                Passes::Anyone => context.agents.contains(&other) || find(other).and_then(Character::new).is_some(),
            })
    }

    /// Starts to pass through the agents that the last slide met, and that stand within `distance` of where it began.
    /// Returns whether there were any.
    pub fn begin_inside(&mut self, start: Vec3, distance: f32, context: &MotorContext) -> bool {
        self.begin_with(|other| {
            context.agents.contains(&other) && locate(other).is_some_and(|it| it.distance(start) < distance)
        })
    }

    fn begin_with(&mut self, may_pass: impl Fn(InstanceId) -> bool) -> bool {
        let count = self.others.len();
        for other in self.body.slide_colliders() {
            if may_pass(other) && !self.others.contains(&other) {
                self.body.set_solid(other, false);
                self.others.push(other);
            }
        }
        self.others.len() > count
    }

    /// Stops passing through those that it has left behind.
    pub fn end(&mut self, position: Vec3, shape: &BodyShape) {
        let reach = shape.height.max(4.0 * shape.radius);
        let is_apart = |other: &mut InstanceId| locate(*other).is_none_or(|other| position.distance(other) > reach);
        for other in self.others.extract_if(.., is_apart) {
            self.body.set_solid(other, true);
        }
    }
}

impl Drop for CollisionExceptions {
    fn drop(&mut self) {
        for &other in &self.others {
            self.body.set_solid(other, true);
        }
    }
}
