//! An `AnimationPlayer` or an animated sprite, behind one interface.

use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::{AnimatedSprite2D, AnimatedSprite3D, AnimationPlayer, SpriteFrames};
use godot::prelude::*;

use super::driver::Timing;
use crate::signals;

/// How far before its end a looping animation is stopped, since its very end is its start.
const LOOP_MARGIN: f64 = 0.001;

pub(super) enum ClipPlayer {
    Player(Gd<AnimationPlayer>),
    Sprite2D(Gd<AnimatedSprite2D>),
    Sprite3D(Gd<AnimatedSprite3D>),
}

/// Runs one piece of code on a player, or the other on a sprite of either dimension.
macro_rules! by_kind {
    ($this:expr, $player:pat => $on_player:expr, $sprite:pat => $on_sprite:expr $(,)?) => {
        match $this {
            ClipPlayer::Player($player) => $on_player,
            ClipPlayer::Sprite2D($sprite) => $on_sprite,
            ClipPlayer::Sprite3D($sprite) => $on_sprite,
        }
    };
}

impl ClipPlayer {
    pub fn new(node: Gd<Node>) -> Option<Self> {
        let player = node.try_cast().map(Self::Player);
        player
            .or_else(|node| node.try_cast().map(Self::Sprite2D))
            .or_else(|node| node.try_cast().map(Self::Sprite3D))
            .ok()
    }

    pub fn id(&self) -> InstanceId {
        by_kind!(self, player => player.instance_id_unchecked(), sprite => sprite.instance_id_unchecked())
    }

    fn frames(&self) -> Option<Gd<SpriteFrames>> {
        by_kind!(self, _ => None, sprite => sprite.get_sprite_frames())
    }

    pub fn names(&self) -> Vec<String> {
        let names = match self {
            Self::Player(player) => player.get_animation_list(),
            _ => self.frames().map(|frames| frames.get_animation_names()).unwrap_or_default(),
        };
        let is_shown = |name: &String| name != "RESET" && self.has(&StringName::from(name));
        names.as_slice().iter().map(GString::to_string).filter(is_shown).collect()
    }

    /// A sprite's animation counts only if it has frames.
    pub fn has(&self, name: &StringName) -> bool {
        match self {
            Self::Player(player) => player.has_animation(name),
            _ => self.frames().is_some_and(|frames| frames.has_animation(name) && frames.get_frame_count(name) > 0),
        }
    }

    /// The animation that is playing, or that played last.
    pub fn assigned(&self) -> StringName {
        by_kind!(self, player => player.get_assigned_animation(), sprite => sprite.get_animation())
    }

    pub fn autoplay(&self) -> StringName {
        by_kind!(self, player => player.get_autoplay(), sprite => StringName::from(&sprite.get_autoplay()))
    }

    pub fn is_playing(&self) -> bool {
        by_kind!(self, player => player.is_playing(), sprite => sprite.is_playing())
    }

    /// The share of the assigned animation that has been played.
    pub fn progress(&self) -> f64 {
        let name = self.assigned();
        if !self.has(&name) {
            return 0.0;
        }
        let count = self.frames().map_or(1, |frames| frames.get_frame_count(&name));
        by_kind!(
            self,
            player => match player.get_current_animation_length() {
                length if length > 0.0 => player.get_current_animation_position() / length,
                _ => 1.0,
            },
            sprite => (f64::from(sprite.get_frame()) + f64::from(sprite.get_frame_progress())) / f64::from(count),
        )
    }

    pub fn loops(&self, name: &StringName) -> bool {
        match self {
            Self::Player(player) => player.get_animation(name).is_some_and(|it| it.get_loop_mode() != LoopMode::NONE),
            _ => self.frames().is_some_and(|frames| frames.get_animation_loop(name)),
        }
    }

    /// Whether it animates properties, such as a colour, which the next animation may not set back.
    pub fn sets_properties(&self, name: &StringName) -> bool {
        let Self::Player(player) = self else { return false };
        let animation = player.has_animation(name).then(|| player.get_animation(name)).flatten();
        animation.is_some_and(|it| (0..it.get_track_count()).any(|track| it.track_get_type(track) == TrackType::VALUE))
    }

    pub fn timing(&self, name: &StringName) -> Option<Timing> {
        if !self.has(name) {
            return None;
        }
        let speed = by_kind!(self, player => player.get_speed_scale(), sprite => sprite.get_speed_scale()).abs();
        let speed = if speed > 0.01 { speed } else { 1.0 };
        if let Self::Player(player) = self {
            let (length, hit) = signals::attack_times(&player.get_animation(name)?, speed);
            return Some(Timing { length, hit });
        }
        let frames = self.frames()?;
        let count: f32 = (0..frames.get_frame_count(name)).map(|frame| frames.get_frame_duration(name, frame)).sum();
        let length = count / frames.get_animation_speed(name) as f32 / speed;
        length.is_finite().then_some(Timing { length, hit: None })
    }

    /// Starts an animation, from its end if `speed` is negative. With no `blend_time`, a player uses its own.
    pub fn play(&mut self, name: &StringName, speed: f32, blend_time: Option<f64>) {
        let is_same = self.assigned() == *name;
        let is_backward = speed < 0.0;
        by_kind!(
            &mut *self,
            player => player.play_ex().name(name).custom_speed(speed).from_end(is_backward).custom_blend(blend_time.unwrap_or(-1.0)).done(),
            sprite => sprite.play_ex().name(name).custom_speed(speed).from_end(is_backward).done(),
        );
        if is_same && !is_backward && self.id().lookup_validity() {
            by_kind!(self, player => player.seek(0.0), sprite => sprite.set_frame_and_progress(0, 0.0));
        }
    }

    pub fn pause(&mut self) {
        by_kind!(self, player => player.pause(), sprite => sprite.pause());
    }

    /// Shows the first pose of the assigned animation at once, and calls none of its methods.
    pub fn seek_start(&mut self) {
        by_kind!(
            self,
            player => player.seek_ex(0.0).update(true).update_only(true).done(),
            sprite => sprite.set_frame_and_progress(0, 0.0),
        );
    }

    /// Like [`Self::seek_start`], for the last pose.
    pub fn seek_end(&mut self) {
        let name = self.assigned();
        let margin = if self.loops(&name) { LOOP_MARGIN } else { 0.0 };
        let count = self.frames().map_or(1, |frames| frames.get_frame_count(&name));
        by_kind!(
            self,
            player => {
                let end = player.get_current_animation_length() - margin;
                player.seek_ex(end).update(true).update_only(true).done();
            },
            sprite => sprite.set_frame_and_progress(count - 1, 1.0),
        );
    }
}
