//! Plays a patrol stop's animation on a body.

use godot::classes::AnimationPlayer;
use godot::prelude::*;

use super::Seat;
use crate::{engine, report};

/// A stop's animation, and what it interrupted.
pub(super) struct Playing {
    player: InstanceId,
    animation: String,
    interrupted: String,
}

/// The first player under a body that has an animation.
pub(super) fn player_with(body: &Gd<Node>, animation: &str) -> Option<Gd<AnimationPlayer>> {
    let players = body.find_children_ex("*").type_("AnimationPlayer").owned(false).done();
    let mut players = players.iter_shared().filter_map(|node| node.try_cast::<AnimationPlayer>().ok());
    players.find(|player| player.has_animation(animation))
}

impl Seat {
    pub(super) fn start_animation(&self, agent: InstanceId, animation: &str) {
        let Some(body) = self.body().and_then(engine::find::<Node>) else { return };
        let Some(mut player) = player_with(&body, animation) else {
            let problem = format!(
                "no AnimationPlayer on its body has \"{animation}\", the animation of a patrol stop. Add it, or clear the stop's animation."
            );
            return report::error(agent, &problem);
        };
        let playing = Playing {
            player: player.instance_id(),
            animation: animation.into(),
            interrupted: player.get_current_animation().to_string(),
        };
        self.animation.with(|slot| *slot = Some(Box::new(playing)));
        player.play_ex().name(animation).done();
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
