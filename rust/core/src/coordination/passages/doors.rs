//! Opens a door for guards, closes it behind them, and keeps its leaf off whoever is in the way.

use glam::Vec3;

use super::{Demand, PassageScene};
use crate::base::AgentKey;
use crate::base::geometry::flat;
use crate::nav::graph::{BodySize, Hull};
use crate::nav::passages::{Door, PassageState};

/// A door closes once it has been on nobody's path for this many seconds.
const LINGER_TIME: f32 = 0.5;
/// A door that someone keeps from opening pushes them aside after this many seconds.
const PATIENCE: f32 = 1.5;
/// A leaf stops this far short of a body, and looks this share of its swing ahead.
const GAP: f32 = 0.03;
const LOOK_AHEAD: f32 = 0.25;
/// A sweep tests the leaf each time that its tip has gone this far.
const SWEEP_STEP: f32 = 0.15;
/// The physics engine has a leaf a tick or two late.
const REACTION_TIME: f32 = 0.1;
/// The room that a corpse is given, and that the widest body is taken to need.
const CORPSE_RADIUS: f32 = 0.3;
const MAX_RADIUS: f32 = 2.0;

/// Someone who is near a door.
struct Bystander {
    agent: Option<AgentKey>,
    feet: Vec3,
    radius: f32,
    speed: f32,
}

impl Bystander {
    /// The same, grown by how far it may walk before a leaf has stopped for it.
    fn with_stride(&self) -> Self {
        Self { radius: self.radius + self.speed * REACTION_TIME, ..*self }
    }
}

pub(super) fn operate(door: &Door, state: &mut PassageState, demand: &Demand, scene: &mut PassageScene) {
    let near = bystanders(door, scene);
    state.idle_time =
        if demand.passers.is_empty() && state.closes_itself { state.idle_time + scene.delta } else { 0.0 };
    // A door that is on its way to closing opens again for anyone who is coming.
    let mut openers = demand.passers.iter().filter(|&&(_, is_near)| is_near || state.position != 0.0);
    if let Some(agent) = openers.next().map(|&(key, _)| &scene.agents[key]) {
        if state.target == 0.0 {
            state.target =
                if state.position == 0.0 { door.open_position(Some(agent.feet())) } else { state.position.signum() };
            state.closes_itself = true;
        }
        if state.closes_itself {
            state.user = agent.config().body;
        }
    }
    if state.closes_itself && state.idle_time >= LINGER_TIME && is_clear_to_close(door, state.position, &near, scene) {
        state.target = 0.0;
        state.closes_itself = false;
        state.idle_time = 0.0;
    }

    let must_wait = match state.target {
        target if target == state.position => false,
        0.0 => !is_clear_to_close(door, state.position, &near, scene),
        _ => clear_the_swing(door, state, &near, scene),
    };
    if !must_wait {
        move_leaf(door, state, scene.delta);
    }
}

pub(super) fn move_leaf(door: &Door, state: &mut PassageState, delta: f32) {
    let (step, left) = (delta / door.duration.max(1e-6), state.target - state.position);
    state.position = if left.abs() <= step { state.target } else { state.position + step.copysign(left) };
    if state.position == state.target {
        state.blocked_time = 0.0;
    }
}

fn bystanders(door: &Door, scene: &PassageScene) -> Vec<Bystander> {
    let (centre, reach) = (door.doorway.centre(), 1.5 * door.doorway.along().1 + MAX_RADIUS);
    let mut near = Vec::new();
    scene.crowd.within(centre, reach, |key, body, _| {
        near.push(Bystander {
            agent: Some(key),
            feet: body.position,
            radius: if body.radius > 0.0 { body.radius } else { CORPSE_RADIUS },
            speed: body.velocity.length(),
        });
    });
    scene.targets.within(centre, reach, |_, target, _| {
        let feet = target.shape.feet(target.position());
        near.push(Bystander { agent: None, feet, radius: target.shape.radius, speed: 0.0 });
    });
    near.retain(|body| {
        door.is_level_with(body.feet) && body.agent.is_none_or(|key| scene.agents[key].movement().can_move())
    });
    near
}

/// Whether the leaf would touch a body anywhere between two positions.
fn sweeps(door: &Door, [from, to]: [f32; 2], body: &Bystander) -> bool {
    let arc = door.swing.map_or(0.0, |swing| (swing.radians * (to - from)).abs() * door.swing_radius());
    let steps = (arc / SWEEP_STEP).ceil().clamp(1.0, 64.0);
    (1..=steps as u32).any(|step| door.gap(from + (to - from) * step as f32 / steps, body.feet) < body.radius + GAP)
}

fn is_clear_to_close(door: &Door, position: f32, near: &[Bystander], scene: &mut PassageScene) -> bool {
    // The engine knows of the characters and crates that Wary does not.
    let width = door.doorway.thickness.max(0.05);
    let hull = Hull { size: BodySize { width, height: (0.8 * door.height).max(width) }, is_disc: door.height == 0.0 };
    let [a, b] = door.doorway.ends.map(|end| end + Vec3::Y * door.height / 2.0);
    !near.iter().map(Bystander::with_stride).any(|body| sweeps(door, [position, 0.0], &body))
        && !scene.world.meets_loose_body(hull, [a.lerp(b, 0.1), a.lerp(b, 0.9)])
}

/// Asks the agents that the leaf would hit to step back. Returns whether it must wait for anyone.
fn clear_the_swing(door: &Door, state: &mut PassageState, near: &[Bystander], scene: &mut PassageScene) -> bool {
    let Some(swing) = door.swing else { return false };
    let (position, target) = (state.position, state.target);
    let ahead = position + (target - position).clamp(-LOOK_AHEAD, LOOK_AHEAD);
    let mut is_blocked = false;
    for body in
        near.iter().filter(|body| door.swings_toward(target, body.feet) && sweeps(door, [position, target], body))
    {
        // One whom the leaf has passed is behind it.
        if door.gap(ahead, body.feet) > door.gap(position, body.feet)
            && door.gap(target, body.feet) > body.radius + GAP
            && !sweeps(door, [ahead, target], body)
        {
            continue;
        }
        is_blocked |= sweeps(door, [position, ahead], body);
        if let Some(key) = body.agent {
            let out = flat(door.doorway.ends[1] - door.doorway.ends[0]).cross(Vec3::Y).normalize_or_zero();
            let out = out * out.dot(body.feet - swing.hinge).signum();
            let away = flat(body.feet - swing.hinge).normalize_or_zero();
            scene.ask_to_retreat(key, (away + 0.5 * out).normalize_or_zero());
        }
    }
    if is_blocked {
        state.blocked_time += scene.delta;
    }
    is_blocked && state.blocked_time < PATIENCE
}
