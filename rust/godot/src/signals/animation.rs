//! Plays the animation of a patrol stop, a smart object or an attack on a body.

use godot::classes::{AnimatedSprite2D, AnimatedSprite3D, Animation, AnimationMixer, AnimationTree, SpriteFrames};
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

/// Plays the animation of a patrol stop. `node` is the agent's.
pub(super) fn start_stop_animation(handle: &AgentHandle, node: InstanceId, animation: &str) {
    start_on_any(handle, animation, (node, "its body"), "a patrol stop");
}

/// Plays the animation of a smart object.
pub(super) fn start_use_animation(handle: &AgentHandle, object: InstanceId, animation: &str) {
    start_on_any(handle, animation, (object, "a user's body"), "this object");
}

fn start_on_any(handle: &AgentHandle, animation: &str, (subject, whose): (InstanceId, &str), purpose: &str) {
    let Some(body) = handle.body().and_then(engine::find::<Node>) else { return };
    let has_it = |sprite: &Gd<Node>| {
        sprite.get("sprite_frames").try_to::<Gd<SpriteFrames>>().is_ok_and(|it| it.has_animation(animation))
    };
    let sprite = || {
        let sprites = engine::find_descendants::<AnimatedSprite2D>(&body).into_iter().map(Gd::upcast);
        sprites.chain(engine::find_descendants::<AnimatedSprite3D>(&body).into_iter().map(Gd::upcast)).find(has_it)
    };
    match engine::animation_player_with(&body, animation).map(Gd::upcast).or_else(sprite) {
        Some(player) => play(handle, player, animation),
        None => report_missing(subject, whose, animation, purpose),
    }
}

fn report_missing(subject: InstanceId, whose: &str, animation: &str, purpose: &str) {
    let problem = format!(
        "no AnimationPlayer on {whose} has \"{animation}\", the animation of {purpose}. Add it, or clear that setting."
    );
    report::error(subject, &problem);
}

/// What an `AnimationPlayer` or an animated sprite last played.
fn assigned(player: &Gd<Node>) -> String {
    player.get(if player.is_class("AnimationPlayer") { "assigned_animation" } else { "animation" }).to_string()
}

fn play(handle: &AgentHandle, mut player: Gd<Node>, animation: &str) {
    let is_playing = player.call("is_playing", &[]).booleanize();
    let interrupted = Some(assigned(&player))
        .filter(|current| current != animation && (is_playing || !player.is_class("AnimationPlayer")));
    let playing = PlayingAnimation {
        player: player.instance_id(),
        animation: animation.into(),
        interrupted: interrupted.unwrap_or_default(),
    };
    handle.extensions().get_or_default::<CurrentAnimation>().with(|slot| *slot = Some(playing));
    player.call("play", &[animation.to_variant()]);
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
            let Some(player) = engine::animation_player_with(&handle.body().and_then(engine::find)?, name) else {
                report_missing(node, "its body", name, "an attack");
                return None;
            };
            play(handle, player.clone().upcast(), name);
            let player = Some(player).filter(Gd::is_instance_valid)?;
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

/// The animation of a patrol stop, a smart object or an attack that the agent has on this player.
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
    let Some(mut player) = engine::find::<Node>(playing.player).filter(|it| assigned(it) == playing.animation) else {
        return;
    };
    if playing.interrupted.is_empty() {
        player.call("stop", &[]);
    } else {
        player.call("play", &[playing.interrupted.to_variant()]);
    }
}

/// The same, unless Wary has started another meanwhile.
pub(super) fn end_animation_named(handle: &AgentHandle, name: &str) {
    let slot = handle.extensions().get::<CurrentAnimation>();
    if slot.is_some_and(|slot| slot.with(|playing| playing.as_ref().is_some_and(|playing| playing.animation == name))) {
        end_animation(handle);
    }
}
