//! Plays the animation of a patrol stop or an attack on a body.

use godot::classes::{AnimationMixer, AnimationPlayer, AnimationTree};
use godot::prelude::*;

use crate::bridge::AgentHandle;
use crate::engine;
use crate::support::{Guarded, report};

/// The marker in an attack's animation at which the hit lands.
const HIT_MARKER: &str = "hit";

/// An animation that Wary has started, and the one that it interrupted.
struct PlayingAnimation {
    player: InstanceId,
    animation: String,
    interrupted: String,
}

/// An agent's current animation, which is attached to its handle on first use.
type AnimationSlot = Guarded<Option<PlayingAnimation>>;

/// Returns the player, or reports an error on `node` if there is none. `purpose` names what the animation is for.
pub(super) fn start_animation(
    handle: &AgentHandle,
    node: InstanceId,
    animation: &str,
    purpose: &str,
) -> Option<Gd<AnimationPlayer>> {
    let Some(mut player) = engine::animation_player_with(&handle.body().and_then(engine::find)?, animation) else {
        let problem = format!(
            "no AnimationPlayer on its body has \"{animation}\", the animation of {purpose}. Add it, or clear that setting."
        );
        report::error(node, &problem);
        return None;
    };
    let interrupted = Some(player.get_current_animation().to_string()).filter(|current| current != animation);
    let playing = PlayingAnimation {
        player: player.instance_id(),
        animation: animation.into(),
        interrupted: interrupted.unwrap_or_default(),
    };
    handle.extensions().get_or_default::<AnimationSlot>().with(|slot| *slot = Some(playing));
    player.play_ex().name(animation).done();
    Some(player).filter(Gd::is_instance_valid)
}

/// Times an attack by its animation, and plays that unless an `AnimationTree` controls it.
pub(super) fn start_attack_animation(handle: &AgentHandle, node: InstanceId, name: &str) -> Option<()> {
    let trees = engine::find_descendants::<AnimationTree>(&handle.body().and_then(engine::find)?);
    let (mixer, speed) = match trees.into_iter().find(|tree| tree.is_active() && tree.has_animation(name)) {
        Some(tree) => (tree.upcast::<AnimationMixer>(), 1.0),
        None => {
            let player = start_animation(handle, node, name, "an attack")?;
            let speed = Some(player.get_playing_speed().abs()).filter(|&speed| speed > 0.01).unwrap_or(1.0);
            (player.upcast(), speed)
        }
    };
    let animation = mixer.get_animation(name)?;
    let hit = animation.has_marker(HIT_MARKER).then(|| animation.get_marker_time(HIT_MARKER) as f32 / speed);
    let length = animation.get_length() / speed;
    handle.edit(|agent| agent.combat_mut().time_attack(length, hit));
    Some(())
}

/// Returns to the interrupted animation, unless the game has started another meanwhile.
pub fn end_animation(handle: &AgentHandle) {
    let Some(playing) = handle.extensions().get::<AnimationSlot>().and_then(|slot| slot.with(Option::take)) else {
        return;
    };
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
