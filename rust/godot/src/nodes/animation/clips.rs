//! Drives a node that plays one animation at a time: an `AnimationPlayer` or an animated sprite.

use std::sync::Arc;

use godot::prelude::*;
use wary_core::locomotion::Facing;

use super::chooser::GET_UP_TIME;
use super::clip_player::ClipPlayer;
use super::driver::{Choice, Cue, Driver, Playback, Timing};
use super::mapping::{Mapping, Source};
use super::names::split_side;
use crate::assets::AnimationSlot as Slot;
use crate::engine;
use crate::support::Guarded;

const FINISHED: &str = "animation_finished";

/// The animations of one action as seen from several sides, such as `walk_up` and `walk_down`.
struct DirectionalSet {
    stem: StringName,
    clips: Vec<(Vector2, StringName)>,
}

/// What the driver has started.
struct Shown {
    choice: Choice,
    clip: StringName,
    /// How far a looping clip that must stop at its end had got in the last tick.
    progress: Option<f64>,
}

/// Restarts a clip in the frame in which it ends. Setting it to loop would change it for all who share it.
struct Repeater {
    node: InstanceId,
    clip: Arc<Guarded<String>>,
    callable: Callable,
}

impl Repeater {
    fn connect(node: InstanceId) -> Self {
        let clip = Arc::<Guarded<String>>::default();
        let wanted = clip.clone();
        let callable = Callable::from_sync_fn("wary_repeat", move |_: &[&Variant]| {
            let wanted = StringName::from(&wanted.with(|clip| clip.clone()));
            let player = engine::find(node).and_then(ClipPlayer::new);
            if let Some(mut player) = player.filter(|it| !it.is_playing() && it.assigned() == wanted) {
                player.play(&wanted, 1.0, Some(0.0));
            }
        });
        if let Some(mut node) = engine::find::<Node>(node) {
            node.connect(FINISHED, &callable);
        }
        Self { node, clip, callable }
    }
}

impl Drop for Repeater {
    fn drop(&mut self) {
        if let Some(mut node) = engine::find::<Node>(self.node).filter(|it| it.is_connected(FINISHED, &self.callable)) {
            node.disconnect(FINISHED, &self.callable);
        }
    }
}

pub(super) struct ClipDriver {
    player: ClipPlayer,
    sets: Vec<DirectionalSet>,
    shown: Option<Shown>,
    /// The player's animation as last seen or set. None before the first look.
    known: Option<StringName>,
    /// What the agent was playing at the last look.
    lent_for: Option<StringName>,
    /// Whether an animation that starts by itself may be replaced.
    replaces_autoplay: bool,
    repeater: Option<Repeater>,
}

impl ClipDriver {
    pub fn new(player: ClipPlayer) -> Self {
        let sets = directional_sets(&player);
        Self { player, sets, shown: None, known: None, lent_for: None, replaces_autoplay: false, repeater: None }
    }

    /// The animation itself, or the one of its set that best faces this way.
    fn clip<'a>(&'a self, name: &'a StringName, facing: Option<Vector2>) -> &'a StringName {
        let Some((set, facing)) = self.sets.iter().find(|set| set.stem == *name).zip(facing) else { return name };
        // A view from the side wins on a diagonal, so that two clips do not flicker, and stands in for the other side.
        let fit = |side: Vector2| {
            let mirrored = Vector2::new(-side.x, side.y);
            side.dot(facing).max(mirrored.dot(facing) - 0.3) * if side.y == 0.0 { 1.2 } else { 1.0 }
        };
        set.clips.iter().max_by(|a, b| fit(a.0).total_cmp(&fit(b.0))).map_or(name, |(_, clip)| clip)
    }

    fn repeat(&mut self, clip: Option<&StringName>) {
        if clip.is_some() && self.repeater.is_none() {
            self.repeater = Some(Repeater::connect(self.player.id()));
        }
        let clip = clip.map(StringName::to_string).unwrap_or_default();
        if let Some(repeater) = &self.repeater {
            repeater.clip.with(|wanted| *wanted = clip);
        }
    }

    /// Undoes what the last clip would leave behind. Returns whether the next may fade in from it.
    fn leave(&mut self, next: &Choice) -> bool {
        let Some(shown) = self.shown.take().filter(|shown| self.player.assigned() == shown.clip) else { return true };
        let is_getting_up = next.slot == Slot::GetUp || next.playback == Playback::Rewind;
        match shown.choice.playback {
            Playback::Hold | Playback::LastFrame if is_getting_up => true,
            Playback::Hold | Playback::LastFrame | Playback::Rewind => {
                self.player.seek_start();
                shown.choice.playback == Playback::Rewind
            }
            Playback::Plain if self.player.is_playing() && self.player.sets_properties(&shown.clip) => {
                self.player.seek_end();
                true
            }
            _ => true,
        }
    }

    fn start(&mut self, choice: &Choice, clip: StringName, blend_time: f64) {
        let may_blend = self.leave(choice);
        let is_there = |player: &ClipPlayer| player.id().lookup_validity();
        if !is_there(&self.player) {
            return;
        }
        let length = self.player.timing(&clip).map_or(0.0, |timing| timing.length);
        let loops = self.player.loops(&clip);
        let is_still = matches!(choice.playback, Playback::FirstFrame | Playback::LastFrame);
        let blend_time = match may_blend && !is_still {
            true => (blend_time > 0.0).then(|| blend_time.min(f64::from(length) / 2.0)),
            false => Some(0.0),
        };
        let speed =
            if choice.playback == Playback::Rewind { -length.max(0.01) / GET_UP_TIME as f32 * 0.95 } else { 1.0 };
        self.repeat((choice.playback == Playback::Repeat && !loops).then_some(&clip));
        self.player.play(&clip, speed, blend_time);
        if is_still && is_there(&self.player) {
            self.freeze(choice.playback == Playback::LastFrame);
        }
        self.known = Some(clip.clone());
        let progress = (choice.playback == Playback::Hold && loops).then_some(0.0);
        self.shown = Some(Shown { choice: choice.clone(), clip, progress });
    }

    fn freeze(&mut self, is_at_end: bool) {
        self.player.pause();
        if is_at_end { self.player.seek_end() } else { self.player.seek_start() }
    }

    /// Stops a looping clip that must hold its last pose, as it is about to go round.
    fn stop_at_end(&mut self, delta: f64) {
        let Some(Shown { clip, progress: watched @ Some(_), .. }) = &mut self.shown else { return };
        let progress = self.player.progress();
        let step = self.player.timing(clip).map_or(0.0, |timing| 2.0 * delta / f64::from(timing.length));
        if watched.replace(progress).is_some_and(|last| progress < last) || progress + step >= 1.0 {
            *watched = None;
            self.freeze(true);
        }
    }
}

impl Driver for ClipDriver {
    fn node(&self) -> InstanceId {
        self.player.id()
    }

    fn names(&self) -> Vec<String> {
        let mut names = self.player.names();
        let stems = directional_sets(&self.player).into_iter().filter(|set| !self.player.has(&set.stem));
        names.extend(stems.map(|set| set.stem.to_string()));
        names
    }

    fn prepare(&mut self, mapping: &Mapping) {
        self.sets = directional_sets(&self.player);
        let autoplay = self.player.autoplay();
        let is_in_set = |name: &StringName| {
            self.sets.iter().any(|set| set.stem == *name && set.clips.iter().any(|it| it.1 == autoplay))
        };
        self.replaces_autoplay =
            mapping.source == Source::Map || mapping.iter().any(|(_, name)| *name == autoplay || is_in_set(name));
    }

    fn timing(&self, name: &StringName, facing: Option<Vector2>) -> Option<Timing> {
        self.player.timing(self.clip(name, facing))
    }

    fn required_facing(&self, mapping: &Mapping) -> Option<Facing> {
        let used = self.sets.iter().filter(|set| mapping.iter().any(|(_, name)| *name == set.stem));
        let sides: Vec<_> = used.flat_map(|set| &set.clips).map(|(side, _)| *side).collect();
        let has_both = sides.iter().any(|side| side.x < 0.0) && sides.iter().any(|side| side.x > 0.0);
        // `walk_left` and `walk_right` alone may be strafes, seen from above.
        sides.iter().any(|side| side.y != 0.0).then_some(if has_both { Facing::Upright } else { Facing::Flip })
    }

    fn was_played_by_game(&mut self, lent_for: Option<&StringName>) -> bool {
        let assigned = self.player.assigned();
        let was_lent_for = std::mem::replace(&mut self.lent_for, lent_for.cloned());
        if lent_for.or(was_lent_for.as_ref()) == Some(&assigned) {
            return false;
        }
        let Some(known) = self.known.replace(assigned.clone()) else {
            return self.player.is_playing() && !(self.replaces_autoplay && assigned == self.player.autoplay());
        };
        let repeats = self.shown.as_ref().is_some_and(|shown| shown.choice.playback == Playback::Repeat);
        assigned != known || (repeats && !self.player.is_playing())
    }

    fn is_busy(&self) -> bool {
        let is_paused = || (0.001..0.999).contains(&self.player.progress());
        self.player.is_playing() || is_paused()
    }

    fn show(&mut self, cue: &Cue) {
        let is_fall = |choice: &&Choice| matches!(choice.slot, Slot::Death | Slot::Unconscious);
        let Some(choice) = cue.choices.first().filter(|choice| !cue.is_down || is_fall(choice)) else {
            // A corpse with no animation of its own must not go on breathing.
            if self.shown.is_some() {
                self.release();
                if cue.is_down {
                    self.player.pause();
                }
            }
            return;
        };
        let clip = self.clip(&choice.name, cue.facing);
        let goes_on = self.shown.as_ref().is_some_and(|shown| match (shown.choice.playback, choice.playback) {
            _ if shown.choice.name != choice.name || cue.restarts => false,
            (Playback::Hold | Playback::LastFrame, Playback::Hold | Playback::LastFrame) => true,
            (Playback::Repeat | Playback::FirstFrame, _) if shown.clip != *clip => false,
            (old, new) => old == new,
        });
        if goes_on {
            self.stop_at_end(cue.delta);
        } else if self.player.has(clip) {
            self.start(choice, clip.clone(), cue.blend_time);
        }
    }

    fn release(&mut self) {
        if self.shown.take().is_some() {
            self.repeat(None);
        }
    }
}

/// An animation that has a set's stem for its name is that set's view from the side.
fn directional_sets(player: &ClipPlayer) -> Vec<DirectionalSet> {
    let mut sets: Vec<DirectionalSet> = Vec::new();
    let node = engine::find::<Node>(player.id());
    // In 3D, such names are strafes.
    if node.and_then(|node| engine::ancestry(node).find_map(|it| engine::Dimension::of(&it)))
        != Some(engine::Dimension::Two)
    {
        return sets;
    }
    for name in player.names() {
        let Some((stem, side)) = split_side(&name) else { continue };
        let clip = (side, StringName::from(&name));
        match sets.iter_mut().find(|set| set.stem == stem.as_str()) {
            Some(set) => set.clips.push(clip),
            None => sets.push(DirectionalSet { stem: StringName::from(&stem), clips: vec![clip] }),
        }
    }
    sets.retain(|set| set.clips.len() > 1);
    for set in sets.iter_mut().filter(|set| player.has(&set.stem)) {
        set.clips.insert(0, (Vector2::RIGHT, set.stem.clone()));
    }
    sets
}
