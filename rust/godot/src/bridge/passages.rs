//! Hands the states of doors, ladders and lifts to their nodes, and carries out what those then show.

use glam::Affine3A;
use godot::classes::AnimationPlayer;
use godot::prelude::*;
use wary_core::base::ObjectId;
use wary_core::nav::passages::{Passage, PassageKind, PassageProblem, PassageState};

use super::node_traits::{self, PassageNode};
use super::world_object::WorldObjectData;
use crate::engine::{self, MovingPart};
use crate::support::report;

/// What a passage's node has to do about a change of its state, once it is no longer borrowed.
#[derive(Default)]
pub struct PassageEffects {
    /// Its body, and how far from rest to put that.
    pub displacement: Option<(MovingPart, Affine3A)>,
    /// An animation, and the share of it to show.
    pub animation: Option<(Gd<AnimationPlayer>, StringName, f32)>,
    pub signals: Vec<(&'static str, Vec<Variant>)>,
}

/// The node of a door, a ladder or a lift.
pub fn passage_node(node: InstanceId) -> Option<DynGd<Node, dyn PassageNode>> {
    node_traits::with_trait(&engine::find(node)?)
}

/// Gives each node the state that the simulation has reached. No game code runs.
pub(super) fn hand_over(states: &[(ObjectId, PassageState)]) -> impl Iterator<Item = InstanceId> {
    states.iter().filter_map(|(id, state)| {
        let id = InstanceId::try_from_i64(id.0)?;
        passage_node(id)?.dyn_bind_mut().passage_mut().follow(state);
        Some(id)
    })
}

/// Moves a passage's body and emits its signals, as far as its state has changed. It runs the game's code.
pub fn show_passage(node: InstanceId) {
    let Some(PassageEffects { displacement, animation, signals }) =
        passage_node(node).map(|mut it| it.dyn_bind_mut().effects())
    else {
        return;
    };
    if let Some((part, displacement)) = displacement {
        part.displace(displacement);
    }
    if let Some((mut player, name, share)) = animation.filter(|(player, ..)| player.is_instance_valid()) {
        let length = player.get_animation(&name).map_or(0.0, |animation| animation.get_length());
        player.set_assigned_animation(&name);
        player.seek_ex(f64::from(share * length)).update(true).done();
    }
    for (signal, arguments) in signals {
        engine::emit_signal(node, signal, &arguments);
    }
}

pub(super) fn report_problem(node: ObjectId, problem: PassageProblem) {
    let Some(passage) = InstanceId::try_from_i64(node.0).and_then(passage_node) else { return };
    let message = passage.dyn_bind().describe(problem);
    report::warning(passage.instance_id(), &message);
}

/// A passage's state, as its node keeps it between ticks.
#[derive(Default)]
pub struct PassageRecord {
    state: PassageState,
    /// The state that the body and the signals have been brought up to.
    shown: PassageState,
    /// Whether the game has changed the state since the simulation last read it.
    is_edited: bool,
    /// Whether another peer decides what it does.
    pub is_proxy: bool,
    /// Whether it was locked or disabled when the simulation first read it, which is how its scene has it.
    pub was_barred: Option<bool>,
}

impl PassageRecord {
    pub fn state(&self) -> &PassageState {
        &self.state
    }

    /// For the game, a load or a peer. `node` is the passage's.
    pub fn edit(&mut self, node: InstanceId) -> &mut PassageState {
        self.is_edited = true;
        super::mark_world_object_dirty(node);
        &mut self.state
    }

    /// For the simulation. `position` is where the game has put it, if the game moves it.
    pub fn read(&mut self, node: InstanceId, kind: Option<PassageKind>, position: Option<f32>) -> WorldObjectData {
        self.is_edited = false;
        self.state.position = position.unwrap_or(self.state.position);
        let (id, is_proxy) = (engine::object_id(node), self.is_proxy);
        let passage = kind.map(|kind| Passage { id, kind, state: self.state.clone(), is_proxy });
        WorldObjectData { passage, ..WorldObjectData::default() }
    }

    /// The state that was last shown, and the one to show now.
    pub fn show(&mut self) -> [PassageState; 2] {
        [std::mem::replace(&mut self.shown, self.state.clone()), self.state.clone()]
    }

    /// Takes the state as shown, with no signals for it.
    pub fn take_target_as_shown(&mut self) {
        self.shown.target = self.state.target;
    }

    fn follow(&mut self, state: &PassageState) {
        if !self.is_edited {
            self.state.clone_from(state);
        }
    }
}
