//! A node of an `AnimationTree` that plays one of its parts at a time: a state machine or a transition.

use godot::classes::animation_node_state_machine_transition::AdvanceMode;
use godot::classes::{
    AnimationNodeStateMachine, AnimationNodeStateMachinePlayback, AnimationNodeTransition, AnimationTree,
};
use godot::prelude::*;

use super::tree_parts::Placed;

pub(super) struct Selector {
    pub control: Placed,
    /// The mapped names that it has.
    pub options: Vec<StringName>,
    /// None for a transition.
    playback: Option<Gd<AnimationNodeStateMachinePlayback>>,
    wanted: Option<StringName>,
    /// What it was playing at the last look.
    last: StringName,
}

impl Selector {
    pub fn new(tree: &Gd<AnimationTree>, control: Placed) -> Self {
        let playback = tree.get(&format!("{}playback", control.path)).try_to().ok();
        Self { control, options: Vec::new(), playback, wanted: None, last: StringName::default() }
    }

    /// Goes on from an earlier record of the same node.
    pub fn take_over(&mut self, old: &Self) {
        self.wanted.clone_from(&old.wanted);
        self.last = old.last.clone();
    }

    /// The part that it is playing.
    pub fn current(&self, tree: &Gd<AnimationTree>) -> StringName {
        match &self.playback {
            Some(playback) => playback.get_current_node(),
            None => StringName::from(&tree.get(&format!("{}current_state", self.control.path)).stringify()),
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.playback.as_ref().is_some_and(|it| it.get_current_play_position() >= it.get_current_length() - 1e-4)
    }

    /// Whether the game has wired it to conditions of its own.
    pub fn has_conditions(&self) -> bool {
        let Ok(machine) = self.control.node.clone().try_cast::<AnimationNodeStateMachine>() else { return false };
        let mut transitions = (0..machine.get_transition_count()).filter_map(|index| machine.get_transition(index));
        transitions.any(|it| !it.get_advance_condition().is_empty() || !it.get_advance_expression().is_empty())
    }

    /// Whether it goes from a part to another, or to this one, without being told.
    fn advances(&self, from: &StringName, to: Option<&StringName>) -> bool {
        match_class! { self.control.node.clone(),
            machine @ AnimationNodeStateMachine => (0..machine.get_transition_count()).any(|index| {
                machine.get_transition_from(index) == *from
                    && to.is_none_or(|to| machine.get_transition_to(index) == *to)
                    && machine.get_transition(index).is_some_and(|it| it.get_advance_mode() == AdvanceMode::AUTO)
            }),
            transition @ AnimationNodeTransition => {
                let input = transition.find_input(&GString::from(from));
                input >= 0 && transition.is_input_set_as_auto_advance(input)
            },
            _ => false,
        }
    }

    /// Whether it has gone somewhere since the last call that neither the driver nor its own transitions led to.
    pub fn was_steered(&mut self, tree: &Gd<AnimationTree>) -> bool {
        let current = self.current(tree);
        let last = std::mem::replace(&mut self.last, current.clone());
        if current == last || current.is_empty() || current == "Start" || self.wanted.as_ref() == Some(&current) {
            return false;
        }
        let Some(playback) = &self.playback else { return !last.is_empty() && !self.advances(&last, None) };
        let is_on_the_way = self.wanted.is_some() && playback.get_travel_path().back() == self.wanted;
        let is_first = last.is_empty() || last == "Start";
        let has_advanced =
            if is_first { self.advances(&"Start".into(), Some(&current)) } else { self.advances(&last, None) };
        !is_on_the_way && !has_advanced
    }

    pub fn wants(&self, name: &StringName) -> bool {
        self.wanted.as_ref() == Some(name)
    }

    /// With `restarts`, a part that is playing already starts again.
    pub fn select(&mut self, tree: &mut Gd<AnimationTree>, name: &StringName, restarts: bool) {
        let is_there = self.current(tree) == *name;
        let was_leaving = self.wanted.replace(name.clone()).is_some_and(|old| old != *name);
        match &mut self.playback {
            Some(playback) if !playback.is_playing() || (is_there && restarts) => playback.start(name),
            Some(playback) => playback.travel(name),
            None if is_there && !restarts && !was_leaving => {}
            None => tree.set(&format!("{}transition_request", self.control.path), &GString::from(name).to_variant()),
        }
    }

    /// Starts a state again once its animation has ended, unless the machine moves on from it.
    pub fn repeat(&mut self, name: &StringName) {
        let has_ended = self.is_at_end() && self.last == *name && !self.advances(name, None);
        if let Some(playback) = self.playback.as_mut().filter(|it| has_ended && it.get_current_length() > 0.0) {
            playback.start(name);
        }
    }

    pub fn release(&mut self) {
        self.wanted = None;
    }
}
