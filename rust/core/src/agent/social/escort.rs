//! A guard's dealings with a trespasser: a warning, the walk to the way out, and an attack if it refuses.

use glam::Vec3;

use super::{edit, hurry, witnessing};
use crate::agent::bark::Bark;
use crate::agent::components::Component;
use crate::agent::{Agent, attention, decision};
use crate::base::{Name, ObjectId, Shift};
use crate::behavior::chart::{Fact, State};
use crate::knowledge::KnownCrime;

/// A trespasser complies by getting this much nearer to the way out than it has been.
const MIN_PROGRESS: f32 = 0.5;
/// The share of `trespass_time` after which the final warning comes.
const FINAL_WARNING: f64 = 0.6;

#[derive(Clone, Debug)]
pub(crate) struct Escort {
    target: ObjectId,
    is_leading: bool,
    warnings: u8,
    /// When the trespasser last got nearer to the way out, or was first warned.
    complied_at: f64,
    /// The least distance that it has had left to walk.
    best_distance: Option<f32>,
    /// The way out, from where the trespasser was when that was found.
    route: Vec<Vec3>,
}

impl Escort {
    pub fn target(&self) -> ObjectId {
        self.target
    }

    pub fn is_leading(&self) -> bool {
        self.is_leading
    }

    pub fn route(&self) -> &[Vec3] {
        &self.route
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        shift.apply(&mut self.route);
    }
}

/// How an escort is going.
#[derive(Debug)]
pub(crate) enum EscortUpdate {
    /// Another guard is dealing with the trespasser.
    Watching,
    /// It is this one's to deal with. There is a new `route` if the trespasser has moved.
    InCharge { disguise: Name, route: Option<Vec<Vec3>> },
    /// The trespasser has been seen to leave.
    Left,
    /// It has got out of sight, or is gone.
    Lost,
}

pub(super) fn suits(state: State) -> bool {
    matches!(state, State::Suspicious | State::Searching)
}

/// Starts to deal with a trespasser who is in sight, if the agent has noticed and has nothing more urgent to do.
pub(super) fn notice(agent: &mut Agent, target: ObjectId) {
    let is_free = suits(agent.state())
        && agent.config.components.has(Component::Agent)
        && agent.target().is_none()
        && !agent.interaction.has_taken_over()
        && agent.social().escort.is_none();
    if is_free
        && agent.awareness.awareness_of(target)
            >= agent.profile().suspicious_threshold.min(0.99 * agent.profile().alerted_threshold)
    {
        let (complied_at, route) = (agent.now, Vec::new());
        edit(agent).escort =
            Some(Escort { target, is_leading: false, warnings: 0, complied_at, best_distance: None, route });
        hurry(agent);
        decision::restart_state(agent);
    }
}

pub(super) fn take_update(agent: &mut Agent, update: EscortUpdate) {
    let (now, can_move) = (agent.now, agent.can_move());
    let Some(escort) = &mut edit(agent).escort else { return };
    let target = escort.target;
    match update {
        EscortUpdate::Watching => {
            escort.is_leading = false;
            escort.complied_at = now;
        }
        EscortUpdate::InCharge { disguise, route } => {
            escort.is_leading = can_move;
            if let Some(route) = route {
                let distance = route.array_windows().map(|[a, b]| a.distance(*b)).sum::<f32>();
                if route.len() > 1 && escort.best_distance.is_none_or(|best| distance <= best - MIN_PROGRESS) {
                    escort.best_distance = Some(distance);
                    escort.complied_at = now;
                    escort.warnings = escort.warnings.min(1);
                }
                escort.route = route;
            }
            press(agent, &disguise);
        }
        EscortUpdate::Left => {
            if escort.warnings > 0 {
                agent.outbox.bark(Bark::EscortedOut);
            }
            end(agent);
            attention::forget(agent, target);
            agent.machine.raise(Fact::BehaviorDone);
        }
        EscortUpdate::Lost => {
            let was_in_charge = escort.warnings > 0;
            end(agent);
            if was_in_charge {
                agent.machine.raise(Fact::Alarmed);
            }
        }
    }
}

/// Warns the trespasser, warns it again, and at last attacks.
fn press(agent: &mut Agent, disguise: &Name) {
    let (now, patience) = (agent.now, f64::from(agent.profile().trespass_time));
    let Some(escort) = &mut edit(agent).escort else { return };
    let (target, waited) = (escort.target, now - escort.complied_at);
    if escort.warnings == 0 {
        escort.warnings = 1;
        agent.outbox.bark(Bark::TrespassWarning);
    } else if escort.warnings == 1 && waited >= FINAL_WARNING * patience {
        escort.warnings = 2;
        agent.outbox.bark(Bark::FinalWarning);
    } else if waited >= patience
        && let Some(known) = agent.memory.last_known(target).copied().filter(|known| known.in_sight(now))
    {
        end(agent);
        witnessing::learn(
            agent,
            KnownCrime::perceived(KnownCrime::REFUSAL, Some(target), disguise, known.position, now),
        );
        attention::set_target(agent, target, known.position);
        agent.machine.raise(Fact::Attacked);
    }
}

fn end(agent: &mut Agent) {
    edit(agent).escort = None;
    decision::restart_state(agent);
}

crate::save::persist! {
    Escort as Escort { target, is_leading, warnings, complied_at, best_distance, route }
}
