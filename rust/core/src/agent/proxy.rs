//! An agent on a peer that is not its authority. It never thinks, and shows what it is told.

use glam::Vec3;

use super::event::{AgentSignal, Event};
use super::{Agent, keys, posture};
use crate::base::{Name, ObjectId, Pose};
use crate::behavior::chart::State;
use crate::knowledge::Stage;
use crate::locomotion::patrol::PatrolProgress;
use crate::nav::graph;
use crate::search::SearchRole;

/// What an agent is in the middle of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Activity {
    /// Whether its target is in sight.
    pub sees_target: bool,
    /// Whether an attack is under way.
    pub is_attacking: bool,
    /// Whether a task is healing it.
    pub is_healing: bool,
    /// Whether it is crouching behind cover.
    pub is_crouching: bool,
    /// Whether it is reloading.
    pub is_reloading: bool,
    /// Whether it has been knocked out.
    pub is_unconscious: bool,
    /// Whether it is stunned.
    pub is_stunned: bool,
    /// Whether its routine has it sleeping.
    pub is_asleep: bool,
    /// Whether it is a civilian who is running from violence.
    pub is_panicking: bool,
    /// Whether its outfit has been taken.
    pub is_stripped: bool,
    /// Its part in a search, or in checking on a noise.
    pub role: SearchRole,
    /// The kind of waypoint link that it is on.
    pub link_kind: Option<graph::LinkKind>,
}

/// One thing that a proxy is told.
pub(crate) enum ProxyUpdate {
    /// The meter, and the awareness of one target.
    Meters([f32; 2], Option<ObjectId>),
    LastKnown(Option<Vec3>),
    /// While it `is_catching_up`, no events say how it got here, and it makes its own.
    State {
        state: State,
        nested: Option<Name>,
        stage: Stage,
        target: Option<ObjectId>,
        is_catching_up: bool,
    },
    Activity(Activity),
    Event(Event),
    Patrol(PatrolProgress),
    /// The post, to keep if this peer takes over. `seed` starts the random stream, as a first tick would.
    Post {
        spawn: Option<Pose>,
        home: Option<Option<Vec3>>,
        seed: u64,
    },
}

pub(super) fn show(agent: &mut Agent, update: ProxyUpdate) {
    match update {
        ProxyUpdate::Meters(levels, target) => agent.awareness.show(levels, target),
        ProxyUpdate::LastKnown(place) => agent.targeting.show_last_known(place),
        ProxyUpdate::State { state, nested, stage, target, is_catching_up } => {
            let index = nested.and_then(|name| agent.config.chart.index_of(&name)).unwrap_or(state as usize);
            show_state(agent, index, stage, target, is_catching_up);
        }
        ProxyUpdate::Activity(activity) => {
            let old = agent.activity();
            agent.reported_activity = Some(activity);
            posture::emit_changes(agent, old);
        }
        ProxyUpdate::Event(event) => agent.emit(event),
        // Progress that does not fit this peer's copy of the route is ignored.
        ProxyUpdate::Patrol(progress) => {
            if agent.walkable_route().is_some_and(|route| progress.fits(route.stops.len())) {
                agent.patrol = progress;
            }
        }
        ProxyUpdate::Post { spawn, home, seed } => {
            if spawn.is_some() {
                if agent.is_new() {
                    agent.spawn(seed);
                }
                agent.post.set_spawn(spawn);
            }
            if let Some(home) = home {
                agent.post.choose(home);
            }
        }
    }
    keys::publish(agent);
}

fn show_state(agent: &mut Agent, index: usize, stage: Stage, target: Option<ObjectId>, is_catching_up: bool) {
    let (old_state, old_stage, is_another) = (agent.state(), agent.stage, index != agent.machine.index());
    let old_target = agent.target();
    if is_another {
        agent.machine.enter(&agent.config.chart, index, agent.now);
        agent.machine.clear_polled_answers();
    }
    agent.stage = stage;
    agent.targeting.show_target(target);
    if is_catching_up {
        emit_state_changes(agent, old_state, is_another, old_stage);
        if target != old_target {
            agent.emit(target.map_or(AgentSignal::TargetLost, AgentSignal::TargetAcquired));
        }
    }
}

/// Emits the signals that bring a game's displays up to date, after a jump that no events led to.
pub(super) fn emit_state_changes(agent: &mut Agent, old_state: State, has_entered: bool, old_stage: Stage) {
    if old_state != agent.state() {
        agent.emit(AgentSignal::StateChanged(old_state, agent.state()));
    }
    if has_entered {
        agent.emit(AgentSignal::StateEntered(agent.state_name()));
    }
    if old_stage != agent.stage {
        agent.emit(AgentSignal::StageChanged(old_stage, agent.stage));
    }
}
