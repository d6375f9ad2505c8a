//! `MeleeAttack` and `RangedAttack`.

use glam::Vec3;

use crate::agent::event::AgentSignal;
use crate::agent::nodes::decorators::attack_token;
use crate::agent::nodes::{Compiled, node_classes};
use crate::agent::{Agent, engagement, movement, posture};
use crate::base::geometry::bearing;
use crate::base::{ObjectId, is_due};
use crate::behavior::tree::{Branch, Outcome, Status, Task};
use crate::behavior::{NodeSource, Operand};
use crate::blackboard::Key;

/// A blow lands from this many times its reach, so that a step back is no escape.
const LUNGE: f32 = 1.25;
/// How often an attacker turns to its target again.
const AIM_INTERVAL: f64 = 0.1;

node_classes! {
    Task:
    /// Swings at the target, once it has an attack token. It fails if the target is out of reach or behind something at the blow.
    MeleeAttack {
        /// The blow lands while the gap between the two bodies is within a quarter more than this.
        reach: Metres = 1.5;
        /// A key to read `reach` from.
        reach_key: NumberKey = "";
        /// What `attack_requested` says that it is worth.
        damage: Factor = 10.0;
        /// A key to read `damage` from.
        damage_key: NumberKey = "";
        /// The time from its start to its blow. A marker named `hit` in the animation comes before this.
        windup: Seconds = 0.3;
        /// A key to read `windup` from.
        windup_key: NumberKey = "";
        /// How long it lasts with no animation.
        duration: Seconds = 0.6;
        /// A key to read `duration` from.
        duration_key: NumberKey = "";
        /// An animation of an `AnimationPlayer` on the body. The attack ends with it.
        animation: Name = "";
        /// A key to read `animation` from.
        animation_key: AnyKey = "";
    } => |node| compile(node, Some(node.operand("reach")?));

    /// Shoots at where the target is believed to be, once it has an attack token. It holds its fire, and fails, if it sees that the line is blocked.
    RangedAttack {
        /// The full width of the cone that the shot goes somewhere in.
        deviation: Angle = 4.0;
        /// A key to read `deviation` from.
        deviation_key: NumberKey = "";
        /// What `attack_requested` says that it is worth.
        damage: Factor = 10.0;
        /// A key to read `damage` from.
        damage_key: NumberKey = "";
        /// The time from its start to its blow. A marker named `hit` in the animation comes before this.
        windup: Seconds = 0.3;
        /// A key to read `windup` from.
        windup_key: NumberKey = "";
        /// How long it lasts with no animation.
        duration: Seconds = 0.6;
        /// A key to read `duration` from.
        duration_key: NumberKey = "";
        /// An animation of an `AnimationPlayer` on the body. The attack ends with it.
        animation: Name = "";
        /// A key to read `animation` from.
        animation_key: AnyKey = "";
    } => |node| compile(node, None);
}

#[derive(Debug)]
struct Attack {
    /// None for a shot.
    reach: Option<Operand>,
    deviation: Operand,
    damage: Operand,
    windup: Operand,
    duration: Operand,
    animation: Operand,
}

fn compile(node: &NodeSource, reach: Option<Operand>) -> Compiled {
    let attack = Attack {
        reach,
        deviation: node.operand("deviation")?,
        damage: node.operand("damage")?,
        windup: node.operand("windup")?,
        duration: node.operand("duration")?,
        animation: node.operand("animation")?,
    };
    Ok(Branch::task(attack).under(attack_token()))
}

impl Task<Agent> for Attack {
    /// Whether the attack began. Its timing is in [`crate::agent::Combat`], where the engine can change it.
    type State = bool;

    fn enter(&self, agent: &mut Agent) -> bool {
        let Some(target) = agent.target().filter(|_| !engagement::is_blocked(agent)) else { return false };
        let animation = self.animation.value(agent).into_text().filter(|name| !name.is_empty());
        // The engine says how long an animation is, and when its blow falls, before this frame ends.
        let windup = self.windup.number(agent).max(if animation.is_some() { 0.001 } else { 0.0 });
        let has_begun = agent.combat.begin_attack(target, windup, self.duration.number(agent), agent.now);
        if has_begun {
            posture::stand(agent, true);
            agent.emit(AgentSignal::AttackStarted { target, animation });
        }
        has_begun
    }

    fn tick(&self, has_begun: &mut bool, agent: &mut Agent) -> Status {
        let attack = agent.combat.attack().filter(|attack| *has_begun && agent.target() == Some(attack.target));
        let Some((attack, place)) = attack.zip(agent.targeting.last_known()) else { return Status::FAILURE };
        if let Some(direction) = bearing(agent.pose.position, place) {
            agent.locomotion.facing_mut().face(direction);
        }
        let is_strike_due = is_due(attack.strikes_at(), agent.now);
        let until = match attack.has_hit.or_else(|| is_strike_due.then(|| self.strike(agent, attack.target, place))) {
            Some(has_hit) if is_due(attack.ends_at(), agent.now) => return Status::of(has_hit),
            Some(_) => attack.ends_at(),
            None => attack.strikes_at().min(agent.now + AIM_INTERVAL),
        };
        // A tree may do nothing but wait for the next attack.
        let interval = f64::from(agent.profile().attack_interval);
        movement::keep_pace_with(agent, Key::TARGET_ACTOR, interval.max(until - agent.now));
        Status::Running(until)
    }

    fn exit(&self, has_begun: &bool, agent: &mut Agent, _: Outcome) {
        if *has_begun && let Some(is_complete) = agent.combat.end_attack(agent.now) {
            agent.emit(AgentSignal::AttackFinished(is_complete));
        }
    }
}

impl Attack {
    /// Deals the blow or fires the shot. Returns false for a blow that falls short, and for either if it is blocked.
    fn strike(&self, agent: &mut Agent, target: ObjectId, place: Vec3) -> bool {
        let is_in_reach = |reach: &Operand| {
            agent.sees_target() && engagement::is_within_reach(agent, place, reach.number(agent), LUNGE)
        };
        let hits = !engagement::is_blocked(agent) && self.reach.as_ref().is_none_or(is_in_reach);
        agent.combat.note_strike(hits, self.reach.is_none());
        if hits {
            let (origin, (aim, trajectory)) = (agent.senses.eye().position, engagement::aim(agent, place));
            let seen = agent.memory.last_known(target).filter(|known| known.in_sight(agent.now));
            // A jump says nothing of where the target will be.
            let velocity = seen.map_or(Vec3::ZERO, |known| known.velocity.reject_from(agent.config.shape.up()));
            let way = match self.reach {
                Some(_) => aim - origin,
                None => agent.config.weapon().aim(aim - origin, velocity, trajectory),
            };
            let straight = way.normalize_or(agent.pose.heading);
            let spread = (self.deviation.number(agent).min(170.0) / 2.0).to_radians().tan();
            let (error, (right, up)) = (agent.random.in_disc(spread), straight.any_orthonormal_pair());
            let direction = (straight + right * error.x + up * error.z).normalize();
            let (damage, is_melee) = (self.damage.number(agent), self.reach.is_some());
            if !is_melee {
                engagement::note_shot(agent);
            }
            agent.emit(AgentSignal::AttackRequested { target, origin, aim, direction, damage, is_melee });
        }
        hits
    }
}
