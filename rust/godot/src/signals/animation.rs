//! Plays the animation of a patrol stop or an attack on a body.

use godot::classes::{Animation, AnimationMixer, AnimationPlayer, AnimationTree};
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
type CurrentAnimation = Guarded<Option<PlayingAnimation>>;

/// Whether the agent's latest attack is timed by an animation that its task named.
#[derive(Default)]
struct TimedAttack(Guarded<bool>);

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
    handle.extensions().get_or_default::<CurrentAnimation>().with(|slot| *slot = Some(playing));
    player.play_ex().name(animation).done();
    Some(player).filter(Gd::is_instance_valid)
}

/// Call it as each attack starts, with the animation that its task names.
pub(super) fn start_attack(handle: &AgentHandle, node: InstanceId, name: Option<&str>) {
    let is_timed = name.and_then(|name| start_attack_animation(handle, node, name)).is_some();
    if is_timed != is_attack_timed(handle) {
        handle.extensions().get_or_default::<TimedAttack>().0.with(|flag| *flag = is_timed);
    }
}

/// Whether the agent's latest attack has an animation of its own.
pub fn is_attack_timed(handle: &AgentHandle) -> bool {
    handle.extensions().get::<TimedAttack>().is_some_and(|flag| flag.0.with(|flag| *flag))
}

/// Times an attack by its animation, and plays that unless an `AnimationTree` controls it.
fn start_attack_animation(handle: &AgentHandle, node: InstanceId, name: &str) -> Option<()> {
    let trees = engine::find_descendants::<AnimationTree>(&handle.body().and_then(engine::find)?);
    let (mixer, speed) = match trees.into_iter().find(|tree| tree.is_active() && tree.has_animation(name)) {
        Some(tree) => (tree.upcast::<AnimationMixer>(), 1.0),
        None => {
            let player = start_animation(handle, node, name, "an attack")?;
            let speed = Some(player.get_playing_speed().abs()).filter(|&speed| speed > 0.01).unwrap_or(1.0);
            (player.upcast(), speed)
        }
    };
    let (length, hit) = attack_times(&mixer.get_animation(name)?, speed);
    handle.edit(|agent| agent.combat_mut().time_attack(length, hit));
    Some(())
}

/// An animation's length at this speed, and the time of its blow if that is marked.
pub fn attack_times(animation: &Gd<Animation>, speed: f32) -> (f32, Option<f32>) {
    let hit = animation.has_marker(HIT_MARKER).then(|| animation.get_marker_time(HIT_MARKER) as f32 / speed);
    (animation.get_length() / speed, hit)
}

/// The animation of a patrol stop or an attack that the agent has on this player.
pub fn playing_animation(handle: &AgentHandle, player: InstanceId) -> Option<StringName> {
    let name = handle
        .extensions()
        .get::<CurrentAnimation>()?
        .with(|slot| slot.as_ref().filter(|playing| playing.player == player).map(|playing| playing.animation.clone()));
    name.as_ref().map(StringName::from)
}

/// Returns to the interrupted animation, unless the game has started another meanwhile.
pub fn end_animation(handle: &AgentHandle) {
    let Some(playing) = handle.extensions().get::<CurrentAnimation>().and_then(|slot| slot.with(Option::take)) else {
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
