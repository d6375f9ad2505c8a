//! One thought: from what an agent believes to its state, and then a tick of its trees.

use super::bark::Bark;
use super::components::Component;
use super::event::{AgentSignal, EngineWork};
use super::inbox::Message;
use super::journal::{Explanation, StateChange};
use super::outbox::Request;
use super::trees::TreeSlot;
use super::{
    Agent, attention, bark, calls, chores, cover, duty, engagement, inbox, interaction, journal, keys, leash, movement,
    posture, social, trees,
};
use crate::base::is_due;
use crate::behavior::chart::{Fact, Facts, State};
use crate::locomotion::{MoveResult, Movement};

/// What every agent of a world knows without sensing it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CommonKnowledge {
    /// In hours.
    pub time_of_day: f32,
    pub has_alarms: bool,
}

/// Brings the meter and memory up to now, decides, and runs the trees that are due. Returns whether its move may have changed.
pub(crate) fn think(agent: &mut Agent, knowledge: CommonKnowledge) -> bool {
    while let Some(stimulus) = agent.inbox.take_due(agent.now) {
        if agent.can_sense(stimulus.sense) {
            inbox::receive(agent, Message::Sensed(stimulus));
        }
    }
    if agent.posture.is_unconscious() {
        agent.edit(posture::wake_if_due);
    }
    if agent.config.routine.is_some() {
        agent.edit(|agent| duty::follow_routine(agent, knowledge.time_of_day));
    }
    let stage = agent.interaction.stage();
    if agent.interaction.is_busy() {
        agent.edit(interaction::advance);
    }
    // Most thoughts are a calm guard's, to whom nothing has happened.
    if !is_at_rest(agent) || agent.machine.has_input() {
        agent.awareness.decay(&agent.config.profile, agent.now);
        agent.memory.fade(&agent.config.profile, agent.now);
        agent.edit(decide);
    }
    cover::review(agent);
    let has_run = trees::run_due(agent);
    chores::review(agent, knowledge.has_alarms);
    social::review(agent);
    calls::finish_due(agent);
    attention::share_sighting(agent);
    if let Some(target) = agent.holdings.token_target(agent.target()) {
        agent.outbox.request(Request::AttackToken(target));
    }
    has_run || stage != agent.interaction.stage()
}

/// When the agent must next think, on its own clock.
pub(crate) fn next_thought(agent: &Agent) -> f64 {
    let next = agent.senses.next_look().min(trees::next_tick(agent)).min(keys::next_object_check(agent));
    let next = next.min(agent.inbox.next_arrival()).min(agent.calls.next_end(agent.profile().call_delay));
    let next = next.min(posture::wakes_at(agent)).min(agent.duty.next_check(&agent.config));
    let next = next.min(agent.interaction.next_step()).min(chores::next_ask(agent)).min(social::next_review(agent));
    if agent.state() == State::Combat { next.min(gives_up_at(agent)) } else { next }
}

/// Whether nothing is going on that skipping a decision or a look could miss or delay.
pub(crate) fn is_at_rest(agent: &Agent) -> bool {
    (agent.state().is_calm() || agent.state() == State::Disabled)
        && agent.awareness.level() == 0.0
        && agent.memory.is_empty()
        && !agent.config.chart.needs_polling()
}

/// Chooses a target, and takes the first transition that applies. A thought, the inbox and a tree's end call it.
pub(super) fn decide(agent: &mut Agent) {
    // The keys are published at the end, so that their signals follow those of the state.
    agent.take_key_changes();
    if agent.config.is_proxy {
        return keys::publish(agent);
    }
    if agent.config.components.runs(Component::StateMachine) && agent.state() != State::Disabled {
        attention::update(agent);
        let facts = facts(agent);
        if agent.config.chart.needs_polling() {
            // The conditions may read built-in keys.
            keys::publish(agent);
        }
        if let Some((next, transition)) = agent.machine.next(&agent.config.chart, facts, agent) {
            let reason = agent.journal.is_some().then(|| journal::reason_for(agent, transition));
            enter(agent, next, reason);
            if facts.has(Fact::PastLeash) && agent.state().is_calm() {
                agent.targeting.tighten_leash(&agent.config.profile, agent.now);
            }
        }
    }
    agent.machine.clear_input();
    if let Some(journal) = &mut agent.journal {
        journal.clear_stimuli();
    }
    update_stage(agent);
}

/// Enters a state for the game. If the agent is in it already, only its tree starts again.
pub(super) fn force_state(agent: &mut Agent, index: usize, reason: &str) {
    if index == agent.machine.index() {
        restart_state(agent);
    } else {
        enter(agent, index, agent.journal.is_some().then(|| (reason.into(), None)));
    }
    update_stage(agent);
}

/// Starts the current state's tree again.
pub(super) fn restart_state(agent: &mut Agent) {
    if agent.interaction.purpose().is_chore() {
        interaction::drop_use(agent);
    }
    trees::restart(agent, TreeSlot::State);
    social::station::leave(agent);
    posture::stand(agent, false);
    agent.patrol.leave_route();
    agent.locomotion.facing_mut().stop_looking();
}

/// Brings the stage, and then the built-in keys, in line with the meter and the state.
pub(super) fn update_stage(agent: &mut Agent) {
    if agent.state() == State::Combat {
        agent.awareness.note_fight(agent.target(), agent.now);
    }
    let (by_meter, has_risen) = agent.awareness.update_stage(&agent.config.profile);
    if has_risen {
        agent.emit(AgentSignal::AlertRaised(agent.awareness.level()));
    }
    let stage = by_meter.max(agent.state().stage());
    let old = std::mem::replace(&mut agent.stage, stage);
    if stage != old {
        agent.emit(AgentSignal::StageChanged(old, stage));
    }
    keys::publish(agent);
}

fn facts(agent: &Agent) -> Facts {
    let mut facts = agent.machine.raised_facts();
    facts.set(Fact::HasRoute, agent.has_stops_left());
    if agent.state().is_calm() && agent.memory.targets().is_empty() {
        return facts;
    }
    let (profile, sees_target) = (agent.profile(), agent.sees_target());
    let may_engage = sees_target
        && agent.target().is_some_and(|target| agent.awareness.awareness_of(target) >= profile.combat_threshold)
        && (agent.targeting.last_known().is_some_and(|at| agent.distance_to(at) <= profile.aggression_range)
            || !engagement::can_reach(agent, true));
    // The tree gets its first tick before a flight, so that reinforcements are called.
    let must_flee = agent.vitals.health < profile.flee_health
        && agent.targeting.may_flee(agent.now)
        && agent.movement() != Movement::None
        && agent.is_running(TreeSlot::State);
    let is_past_leash = leash::is_beyond(agent, agent.pose.position)
        && agent.targeting.place().is_some_and(|place| leash::is_beyond(agent, place));
    facts.set(Fact::Glimpsing, attention::glimpse(agent).is_some());
    facts.set(Fact::SeesTarget, sees_target);
    facts.set(Fact::MayEngage, may_engage);
    facts.set(Fact::UnseenTooLong, !sees_target && is_due(gives_up_at(agent), agent.now));
    facts.set(Fact::MustFlee, must_flee);
    facts.set(Fact::PastLeash, is_past_leash);
    facts
}

/// When the target will have been out of sight for too long.
fn gives_up_at(agent: &Agent) -> f64 {
    if agent.sees_target() {
        return f64::MAX;
    }
    let unseen_since = agent.targeting.contact_at().max(agent.machine.entered_at());
    (unseen_since + f64::from(agent.profile().lost_target_timeout)).max(cover::patient_until(agent))
}

/// Enters the state with this index in the chart. The reason is for a debugger.
fn enter(agent: &mut Agent, index: usize, reason: Option<Explanation>) {
    let next = agent.config.chart.state(index);
    let (old, new) = (agent.state(), next.top);
    if let Some((reason, subject)) = reason {
        let states = [agent.state_name(), next.name.clone()];
        agent.emit(EngineWork::Explain(Box::new(StateChange { states, reason, subject })));
    }
    if new != old {
        leave(agent, old, new);
    }
    if !chores::prepare_for_state(agent, old, new) {
        restart_state(agent);
    }
    agent.holdings.set_place(None);
    social::prepare_for_state(agent, old, new);
    attention::prepare_for_state(agent, old, new);
    if new == State::Disabled {
        disable(agent);
    }
    agent.machine.enter(&agent.config.chart, index, agent.now);
    if new != old {
        agent.emit(AgentSignal::StateChanged(old, new));
    }
    agent.emit(AgentSignal::StateEntered(agent.state_name()));
    if new != State::Disabled {
        posture::end_unconsciousness(agent);
    }
}

/// Leaves one built-in state for another.
fn leave(agent: &mut Agent, old: State, new: State) {
    if let Some(bark) = bark::for_change(agent, old, new) {
        if bark == Bark::NotFooled {
            agent.awareness.grow_wary(agent.now);
        }
        agent.outbox.bark(bark);
    }
    if old == State::Suspicious && new.is_calm() {
        agent.false_alarms.count_lure(&agent.config.profile, agent.now);
    }
    if old == State::Fleeing {
        agent.targeting.start_flee_cooldown(&agent.config.profile, agent.now);
    }
    if new != State::Suspicious {
        agent.false_alarms.clear_lure();
        agent.search.clear_role();
    }
}

fn disable(agent: &mut Agent) {
    movement::end_order(agent, if agent.config.is_stranded { MoveResult::Unreachable } else { MoveResult::Cancelled });
    agent.awareness.clear();
    agent.inbox.clear();
    agent.calls = Default::default();
    agent.locomotion.disable();
    agent.combat.end_stun();
    trees::restart(agent, TreeSlot::Services);
}
