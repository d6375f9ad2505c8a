//! Plays the animation of a patrol stop or an attack on a body.

use godot::classes::{AnimationMixer, AnimationPlayer, AnimationTree};
use godot::prelude::*;

use super::Seat;
use crate::{engine, report};

/// The marker in an attack's animation at which its blow falls.
const HIT_MARKER: &str = "hit";

/// An animation, and what it interrupted.
pub(super) struct Playing {
    player: InstanceId,
    animation: String,
    interrupted: String,
}

/// The nodes of a class under a body.
pub fn find_under<T: Inherits<Node>>(body: &Gd<Node>) -> Vec<Gd<T>> {
    let found = body.find_children_ex("*").type_(&T::class_id().to_gstring()).owned(false).done();
    found.iter_shared().filter_map(|node| node.try_cast().ok()).collect()
}

/// The first player under a body that has an animation.
pub(super) fn player_with(body: &Gd<Node>, animation: &str) -> Option<Gd<AnimationPlayer>> {
    find_under::<AnimationPlayer>(body).into_iter().find(|player| player.has_animation(animation))
}

impl Seat {
    /// Returns the player, or reports that there is none. `purpose` says whose animation it is.
    pub(super) fn start_animation(
        &self,
        agent: InstanceId,
        animation: &str,
        purpose: &str,
    ) -> Option<Gd<AnimationPlayer>> {
        let Some(mut player) = player_with(&self.body().and_then(engine::find)?, animation) else {
            let problem = format!(
                "no AnimationPlayer on its body has \"{animation}\", the animation of {purpose}. Add it, or clear that setting."
            );
            report::error(agent, &problem);
            return None;
        };
        let interrupted = Some(player.get_current_animation().to_string()).filter(|current| current != animation);
        let playing = Playing {
            player: player.instance_id(),
            animation: animation.into(),
            interrupted: interrupted.unwrap_or_default(),
        };
        self.animation.with(|slot| *slot = Some(Box::new(playing)));
        player.play_ex().name(animation).done();
        Some(player).filter(Gd::is_instance_valid)
    }

    /// Times an attack by its animation, and plays that unless an `AnimationTree` is in charge.
    pub(super) fn animate_attack(&self, agent: InstanceId, name: &str) -> Option<()> {
        let trees = find_under::<AnimationTree>(&self.body().and_then(engine::find)?);
        let (mixer, speed) = match trees.into_iter().find(|tree| tree.is_active() && tree.has_animation(name)) {
            Some(tree) => (tree.upcast::<AnimationMixer>(), 1.0),
            None => {
                let player = self.start_animation(agent, name, "an attack")?;
                let speed = Some(player.get_playing_speed().abs()).filter(|&speed| speed > 0.01).unwrap_or(1.0);
                (player.upcast(), speed)
            }
        };
        let animation = mixer.get_animation(name)?;
        let hit = animation.has_marker(HIT_MARKER).then(|| animation.get_marker_time(HIT_MARKER) as f32 / speed);
        let length = animation.get_length() / speed;
        self.edit(|actor| actor.time_attack(length, hit));
        Some(())
    }

    /// Goes back to what was playing before, unless the game has moved on to something else.
    pub(super) fn end_animation(&self) {
        let Some(playing) = self.animation.with(Option::take) else { return };
        let Some(mut player) = engine::find::<AnimationPlayer>(playing.player) else { return };
        if player.get_assigned_animation().to_string() != playing.animation {
            return;
        }
        if playing.interrupted.is_empty() {
            player.stop();
        } else {
            player.play_ex().name(&playing.interrupted).done();
        }
    }
}
