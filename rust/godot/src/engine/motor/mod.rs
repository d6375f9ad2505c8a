//! Carries out the core's motions on real bodies, with floors, steps, gravity and pushes.
//!
//! A motor runs in every tick, whether or not its body wants to move. Any of its calls that move a
//! node may run the game's code.

mod character;
mod clearance;
mod collider;
mod collision_exceptions;
mod floor;
mod floor_tracker;
mod glider;
mod momentum;
mod overlap;
mod rigid;
mod stairs;

use std::collections::HashSet;

use character::CharacterMotor;
pub use collider::MotionTester;
pub use floor::FloorCache;
use glam::Vec3;
use glider::Glider;
use godot::prelude::*;
pub use momentum::Momentum;
use rigid::RigidMotor;
use wary_core::agent::AgentConfig;
use wary_core::base::BodyShape;
use wary_core::base::prefetch::prefetch;
use wary_core::locomotion::{Gait, Movement, Passes};
use wary_core::nav::NavData;

use super::pivot::Pivot;
use super::{Character, Dimension, Rigid, Space, Spatial, StaticGeometry};

/// A default bake joins floors that are up to 0.5 m apart, which is this many default steps.
const BAKE_ROUNDING: f32 = 1.25;

/// What the motors of one world share in a tick.
pub struct MotorContext<'a> {
    pub space: &'a mut Space,
    pub tester: &'a mut MotionTester,
    pub floors: FloorCache,
    /// Reused for the answer to each overlap query.
    pub hits: VarArray,
    /// The bodies that agents possess.
    pub agents: &'a HashSet<InstanceId>,
    /// Those of them that are dead.
    pub corpses: &'a HashSet<InstanceId>,
    pub nav: &'a NavData,
    pub delta: f32,
}

impl MotorContext<'_> {
    fn static_geometry(&mut self) -> StaticGeometry<'_> {
        StaticGeometry(self.space, self.agents)
    }
}

/// What a body is asked to do in one tick.
#[derive(Clone, Copy)]
pub struct MoveInput {
    pub offset: Vec3,
    /// The body's new basis, if it turns.
    pub basis: Option<Basis>,
    pub gait: Gait,
    pub passes: Passes,
    pub is_distant: bool,
}

/// The parts of the agent's configuration that a motor needs.
#[derive(Clone, Copy)]
struct MotorConfig {
    shape: BodyShape,
    pivot: Pivot,
    /// The tallest step that it climbs.
    step_height: f32,
    solid_mask: u32,
    navigation_layers: u32,
    /// False for a flyer, and for a body that is seen from above.
    has_weight: bool,
    is_on_graph: bool,
    /// Whether the body is dead or unconscious.
    is_down: bool,
}

impl MotorConfig {
    fn new(config: &AgentConfig, is_down: bool, pivot: Pivot, dimension: Dimension) -> Self {
        let AgentConfig { shape, profile, graph, .. } = config;
        let has_heights = dimension == Dimension::Three || shape.is_side_on;
        let step_height = match graph {
            // The graph's links were baked for a body that climbs this much.
            Some(graph) => profile.step_height.max(graph.limits.step_height),
            None => profile.step_height * BAKE_ROUNDING,
        };
        Self {
            shape: *shape,
            pivot,
            step_height,
            solid_mask: config.solid_mask,
            navigation_layers: profile.navigation_layers,
            has_weight: has_heights && (!profile.can_fly || is_down),
            is_on_graph: graph.is_some(),
            is_down,
        }
    }

    fn feet(&self, transform: &Transform3D) -> Vec3 {
        self.shape.feet(self.pivot.position(transform))
    }
}

enum PhysicsMotor {
    Character(Box<CharacterMotor>),
    Rigid(Box<RigidMotor>),
    None,
}

/// Moves one body: through the physics engine where it can, and otherwise by placing it.
pub struct Motor {
    config: MotorConfig,
    momentum: Momentum,
    physics: PhysicsMotor,
    glider: Glider,
    /// For its `velocity`, which the game may read and set however the body is moved.
    character: Option<Character>,
}

impl Motor {
    pub(super) fn new(node: &Spatial, agent: &AgentConfig, is_down: bool, pivot: Pivot, momentum: Momentum) -> Self {
        let config = MotorConfig::new(agent, is_down, pivot, node.dimension());
        let character = Character::new(node.node());
        let physics = match (character.clone(), Rigid::new(node.node())) {
            (Some(body), _) if agent.movement == Movement::Physics => {
                PhysicsMotor::Character(Box::new(CharacterMotor::new(node, body, &config)))
            }
            (_, Some(body)) => PhysicsMotor::Rigid(Box::new(RigidMotor::new(body))),
            _ => PhysicsMotor::None,
        };
        Self { config, momentum, physics, glider: Glider::default(), character }
    }

    /// Succeeds the body's earlier motor. A body that is passing through another would otherwise be thrown out of it.
    pub(super) fn take_over(&mut self, old: &mut Self) {
        if let (PhysicsMotor::Character(new), PhysicsMotor::Character(old)) = (&mut self.physics, &mut old.physics) {
            new.take_over(old);
        }
    }

    /// Starts to fetch what [`Self::drive`] reads.
    pub fn prefetch(&self) {
        if let PhysicsMotor::Character(motor) = &self.physics {
            prefetch(&**motor);
        }
    }

    pub fn momentum(&self) -> Momentum {
        self.momentum
    }

    /// Adds to the velocity of a body that has none of its own in the engine.
    pub fn push(&mut self, velocity: Vec3) {
        self.momentum.throw(self.momentum.velocity + velocity, &self.config);
    }

    pub fn drive(&mut self, node: &Spatial, input: MoveInput, context: &mut MotorContext) {
        let Self { config, momentum, physics, glider, character } = self;
        let mut engine_velocity = momentum.velocity;
        if let Some(body) = character {
            let Some(velocity) = body.velocity() else { return };
            engine_velocity = velocity;
            momentum.detect_push(velocity, config, node.id());
        }
        let has_moved = match physics {
            PhysicsMotor::Character(motor) => motor.drive(node, input, config, momentum, context),
            PhysicsMotor::Rigid(motor) => motor.drive(node, input, config, momentum, context),
            PhysicsMotor::None => false,
        };
        if has_moved {
            *glider = Glider::default();
        } else {
            glider.drive(node, input, config, momentum, context);
        }
        // A slide changes the engine's copy too.
        if let Some(body) = character.as_ref().filter(|_| has_moved || engine_velocity != momentum.velocity) {
            body.set_velocity(momentum.velocity);
        }
    }
}
