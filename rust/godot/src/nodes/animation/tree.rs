//! Drives an `AnimationTree` by the names of its nodes.

use godot::classes::animation::LoopMode;
use godot::classes::animation_mixer::AnimationCallbackModeProcess as ProcessMode;
use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::{Animation, AnimationNodeAnimation, AnimationNodeOneShot, AnimationTree, Engine};
use godot::prelude::*;

use super::chooser::playback_of;
use super::driver::{Choice, Cue, Driver, Playback, Timing};
use super::mapping::{MOVE, Mapping, Source};
use super::tree_parts::{Part, PartKind, Placed, ROOT, parts_of};
use super::tree_selector::Selector;
use crate::assets::AnimationSlot as Slot;
use crate::signals;

/// How long before its end a held animation is stopped.
const HOLD_MARGIN: f64 = 0.005;

struct BlendSpace {
    parameter: StringName,
    is_move: bool,
    is_gait: bool,
    /// Its position as last seen or set.
    position: Variant,
}

struct OneShot {
    name: StringName,
    request: StringName,
    active: StringName,
    /// Whether the driver has fired it, and it has yet to end.
    is_fired: bool,
}

/// A tree that the driver advances itself, so that it can stop at the last pose of a one-shot or a loop.
struct Hold {
    part: Part,
    has_started: bool,
}

pub(super) struct TreeDriver {
    tree: Gd<AnimationTree>,
    source: Source,
    /// Those that are mapped.
    parts: Vec<Part>,
    selectors: Vec<Selector>,
    one_shots: Vec<OneShot>,
    blend_spaces: Vec<BlendSpace>,
    /// Clips that have yet to be set to loop, since the tree has no way to start them again.
    loops: Vec<Placed>,
    has_conditions: bool,
    shown: Option<StringName>,
    hold: Option<Hold>,
    /// The frame in which the driver was first asked to show something.
    first_frame: Option<u64>,
}

impl TreeDriver {
    pub fn new(tree: Gd<AnimationTree>) -> Self {
        Self {
            tree,
            source: Source::Stock,
            parts: Vec::new(),
            selectors: Vec::new(),
            one_shots: Vec::new(),
            blend_spaces: Vec::new(),
            loops: Vec::new(),
            has_conditions: false,
            shown: None,
            hold: None,
            first_frame: None,
        }
    }

    fn animation(&self, clip: &Placed) -> Option<Gd<Animation>> {
        let name = clip.node.clone().try_cast::<AnimationNodeAnimation>().ok()?.get_animation();
        self.tree.has_animation(&name).then(|| self.tree.get_animation(&name))?
    }

    fn add(&mut self, part: &Part, slots: &[Slot]) {
        let path = &part.control.path;
        let parameter = |name: &str| StringName::from(&format!("{path}{name}"));
        match part.kind {
            PartKind::State | PartKind::Input => {
                let index = self.selectors.iter().position(|it| it.control.path == *path).unwrap_or_else(|| {
                    self.selectors.push(Selector::new(&self.tree, part.control.clone()));
                    self.selectors.len() - 1
                });
                self.selectors[index].options.push(part.name.clone());
            }
            PartKind::OneShot => self.one_shots.push(OneShot {
                name: part.name.clone(),
                request: parameter("request"),
                active: parameter("active"),
                is_fired: self.shown.as_ref() == Some(&part.name),
            }),
            PartKind::BlendSpace => self.blend_spaces.push(BlendSpace {
                position: self.tree.get(&parameter("blend_position")),
                parameter: parameter("blend_position"),
                is_move: part.name == MOVE,
                is_gait: slots.iter().any(|&slot| playback_of(slot) == Playback::Repeat),
            }),
        }
        let repeats = !slots.is_empty() && slots.iter().all(|&slot| playback_of(slot) == Playback::Repeat);
        if repeats && matches!(part.kind, PartKind::Input | PartKind::BlendSpace) {
            self.loops.extend_from_slice(&part.clips);
        }
    }

    /// A tree takes its player's animations only at the end of its first frame.
    fn set_loops(&mut self) {
        if !self.loops.is_empty() && !self.tree.get_animation_list().is_empty() {
            let clips = std::mem::take(&mut self.loops);
            let animations = clips.iter().filter_map(|clip| self.animation(clip));
            for mut animation in animations.filter(|it| it.get_loop_mode() == LoopMode::NONE) {
                animation.set_loop_mode(LoopMode::LINEAR);
            }
        }
    }

    /// Whether the tree has yet to have a frame, which will show if the game has started it itself.
    fn is_starting(&mut self) -> bool {
        self.source == Source::Guess && {
            let frame = Engine::singleton().get_process_frames();
            *self.first_frame.get_or_insert(frame) == frame
        }
    }

    fn request(&mut self, name: Option<&StringName>, request: OneShotRequest) {
        for one_shot in self.one_shots.iter_mut().filter(|one_shot| Some(&one_shot.name) == name) {
            one_shot.is_fired = true;
            self.tree.set(&one_shot.request, &request.to_variant());
        }
    }

    /// A state that ends by itself holds its last pose with no help.
    fn begin_hold(&mut self, name: &StringName) {
        let needs_help = |part: &&Part| {
            let animation = part.clips.first().and_then(|clip| self.animation(clip));
            let is_one_shot = matches!(part.kind, PartKind::OneShot);
            animation.is_some_and(|it| is_one_shot || it.get_loop_mode() != LoopMode::NONE)
        };
        let part = self.parts.iter().find(|part| part.name == *name).filter(needs_help);
        if let Some(part) = part.filter(|_| self.tree.get_callback_mode_process() != ProcessMode::MANUAL) {
            self.hold = Some(Hold { part: part.clone(), has_started: false });
            self.set_running(false);
        }
    }

    fn advance_hold(&mut self, delta: f64) {
        let Some(Hold { part, has_started, .. }) = &mut self.hold else { return };
        let read = |name: &str| self.tree.get(&format!("{}{name}", part.clips[0].path)).try_to::<f64>().unwrap_or(0.0);
        let fade = part.control.node.clone().try_cast::<AnimationNodeOneShot>().map_or(0.0, |it| it.get_fadeout_time());
        let left = if *has_started { read("current_length") - read("current_position") - fade } else { f64::INFINITY };
        if left > HOLD_MARGIN && self.tree.is_active() {
            // Half of what is left is safe even if a node between doubles the speed.
            self.tree.advance(delta.min(left / 2.0));
            let mut own = self.selectors.iter().filter(|selector| selector.control.path == part.control.path);
            *has_started |= self.tree.is_instance_valid() && own.all(|it| it.current(&self.tree) == part.name);
        }
    }

    fn end_hold(&mut self) {
        if self.hold.take().is_some() && self.tree.is_instance_valid() {
            self.set_running(self.tree.is_active());
        }
    }

    /// Changing the tree's `active` or its process mode would start all its nodes again.
    fn set_running(&mut self, is_running: bool) {
        let mode = self.tree.get_callback_mode_process();
        self.tree.set_process_internal(is_running && mode == ProcessMode::IDLE);
        self.tree.set_physics_process_internal(is_running && mode == ProcessMode::PHYSICS);
    }
}

impl Driver for TreeDriver {
    fn node(&self) -> InstanceId {
        self.tree.instance_id_unchecked()
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = parts_of(&self.tree).iter().map(|part| part.name.to_string()).collect();
        // The points of a blend space have only numbers.
        names.retain(|name| name.parse::<u32>().is_err());
        names.sort();
        names.dedup();
        names
    }

    fn prepare(&mut self, mapping: &Mapping) {
        self.source = mapping.source;
        let old_selectors = std::mem::take(&mut self.selectors);
        let old_one_shots = std::mem::take(&mut self.one_shots);
        self.parts.clear();
        self.blend_spaces.clear();
        self.loops.clear();
        for part in parts_of(&self.tree) {
            let slots: Vec<_> = mapping.iter().filter(|(_, name)| **name == part.name).map(|(slot, _)| slot).collect();
            let is_used = match part.kind {
                PartKind::BlendSpace if part.name == MOVE => true,
                PartKind::OneShot => !slots.is_empty(),
                _ if mapping.source == Source::Stock => {
                    !slots.is_empty() && matches!(part.kind, PartKind::State) && part.control.path == ROOT
                }
                _ => !slots.is_empty(),
            };
            if is_used {
                self.add(&part, &slots);
                self.parts.push(part);
            }
        }
        for selector in &mut self.selectors {
            if let Some(old) = old_selectors.iter().find(|old| old.control.path == selector.control.path) {
                selector.take_over(old);
            }
        }
        for one_shot in &mut self.one_shots {
            one_shot.is_fired |= old_one_shots.iter().any(|old| old.is_fired && old.request == one_shot.request);
        }
        self.has_conditions = self.selectors.iter().any(Selector::has_conditions);
    }

    fn timing(&self, name: &StringName, _: Option<Vector2>) -> Option<Timing> {
        let clip = self.parts.iter().find(|part| part.name == *name)?.clips.first()?;
        let (length, hit) = signals::attack_times(&self.animation(clip)?, 1.0);
        Some(Timing { length, hit })
    }

    fn was_played_by_game(&mut self, _: Option<&StringName>) -> bool {
        let mut is_steered = false;
        for selector in &mut self.selectors {
            is_steered |= selector.was_steered(&self.tree);
        }
        if self.source != Source::Guess {
            return is_steered && self.source == Source::Map;
        }
        for one_shot in &mut self.one_shots {
            let is_on = self.tree.get(&one_shot.request).booleanize() || self.tree.get(&one_shot.active).booleanize();
            one_shot.is_fired &= is_on;
            is_steered |= is_on && !one_shot.is_fired;
        }
        let is_blended = self.blend_spaces.iter().any(|space| self.tree.get(&space.parameter) != space.position);
        is_steered || is_blended || self.has_conditions
    }

    fn is_busy(&self) -> bool {
        let is_away = |it: &Selector| !it.options.contains(&it.current(&self.tree)) && !it.is_at_end();
        self.selectors.iter().any(is_away)
    }

    fn blend(&mut self, velocity: Vector2, facing: Option<Vector2>) {
        for space in &mut self.blend_spaces {
            space.position = match (space.position.get_type() == VariantType::VECTOR2, facing) {
                (true, Some(facing)) if !space.is_move => facing.to_variant(),
                _ if !space.is_move && !space.is_gait => continue,
                (true, _) => velocity.to_variant(),
                (false, _) => velocity.length().to_variant(),
            };
            self.tree.set(&space.parameter, &space.position);
        }
    }

    fn show(&mut self, cue: &Cue) {
        if self.is_starting() {
            return;
        }
        self.set_loops();
        let mut choices = cue.choices.iter().filter(|choice| choice.playback != Playback::Rewind);
        let first = choices.clone().next();
        let name = first.map(|choice| &choice.name);
        let is_new = cue.restarts || self.shown.as_ref() != name;
        if is_new {
            let old = std::mem::replace(&mut self.shown, name.cloned());
            self.end_hold();
            self.request(old.as_ref(), OneShotRequest::FADE_OUT);
            self.request(name, OneShotRequest::FIRE);
        }
        let is_loop = |choice: &Choice| matches!(choice.playback, Playback::Repeat | Playback::FirstFrame);
        for selector in &mut self.selectors {
            let Some(choice) = choices.clone().find(|choice| selector.options.contains(&choice.name)) else {
                selector.release();
                continue;
            };
            if is_new || !selector.wants(&choice.name) {
                selector.select(&mut self.tree, &choice.name, Some(choice) == first && !is_loop(choice));
            } else if is_loop(choice) && (self.source != Source::Stock || choice.slot == Slot::Walk) {
                selector.repeat(&choice.name);
            }
        }
        if let Some(held) = choices.next().filter(|it| is_new && matches!(it.slot, Slot::Death | Slot::Unconscious)) {
            self.begin_hold(&held.name);
        }
        self.advance_hold(cue.delta);
    }

    fn release(&mut self) {
        self.shown = None;
        self.end_hold();
        self.selectors.iter_mut().for_each(Selector::release);
    }
}
