//! Drives an `AnimationTree` by the names of its nodes.

use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::{AnimationNodeStateMachine, AnimationNodeStateMachinePlayback, AnimationTree};
use godot::prelude::*;

/// An action that has an animation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BodyAction {
    Move,
    Attack,
    Hurt,
    Heal,
    Death,
}

impl BodyAction {
    /// The name of its state or one-shot in the `AnimationTree`.
    fn name(self) -> &'static str {
        ["move", "attack", "hurt", "heal", "death"][self as usize]
    }
}

pub(super) struct Animator {
    tree: Gd<AnimationTree>,
    /// The position of each blend space named `move`, and whether that has two axes.
    blends: Vec<(StringName, bool)>,
    requests: Vec<String>,
    current: Option<BodyAction>,
}

impl Animator {
    pub fn new(tree: Gd<AnimationTree>) -> Self {
        let names: Vec<String> =
            tree.get_property_list().iter_shared().filter_map(|it| Some(it.get("name")?.to_string())).collect();
        let blends = names.iter().filter(|name| name.ends_with("/move/blend_position"));
        let blends =
            blends.map(|name| (StringName::from(name), tree.get(name).get_type() == VariantType::VECTOR2)).collect();
        Self {
            blends,
            requests: names.into_iter().filter(|name| name.ends_with("/request")).collect(),
            current: None,
            tree,
        }
    }

    /// `velocity` is to the body's right and ahead. With `is_new`, an action that is already playing restarts.
    pub fn play(&mut self, action: BodyAction, is_new: bool, velocity: Vector2) {
        if !self.tree.is_instance_valid() {
            return;
        }
        for (name, is_planar) in &self.blends {
            self.tree.set(name, &if *is_planar { velocity.to_variant() } else { velocity.length().to_variant() });
        }
        let old = self.current.replace(action);
        if old == Some(action) && !is_new {
            return;
        }
        for (action, request) in [(old, OneShotRequest::FADE_OUT), (Some(action), OneShotRequest::FIRE)] {
            let Some(ending) = action.map(|action| format!("/{}/request", action.name())) else { continue };
            for name in self.requests.iter().filter(|name| name.ends_with(&ending)) {
                self.tree.set(name, &request.to_variant());
            }
        }
        let states = self.tree.get_tree_root().and_then(|root| root.try_cast::<AnimationNodeStateMachine>().ok());
        let state = [action, BodyAction::Move]
            .map(BodyAction::name)
            .into_iter()
            .find(|&name| states.as_ref().is_some_and(|it| it.has_node(name)));
        if let (Some(state), Ok(mut playback)) =
            (state, self.tree.get("parameters/playback").try_to::<Gd<AnimationNodeStateMachinePlayback>>())
        {
            match playback.get_current_node() == state {
                false if playback.is_playing() => playback.travel(state),
                true if state == BodyAction::Move.name() => playback.travel(state),
                _ => playback.start(state),
            }
        }
    }
}
