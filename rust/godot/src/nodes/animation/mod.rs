//! Plays a ready-made enemy's animations.
//!
//! `mapping` finds the model and an animation for each slot, `chooser` says which slots fit in each tick, and a
//! `Driver` plays them: `clips` on a player or a sprite, and `tree` on an `AnimationTree`.

mod chooser;
mod clip_player;
mod clips;
mod driver;
mod mapping;
mod names;
mod tree;
mod tree_parts;
mod tree_selector;

use std::sync::Arc;

pub(super) use chooser::Happenings;
use chooser::{Chooser, Situation};
use driver::{Choice, Cue, Driver};
use glam::Vec3;
use godot::prelude::*;
pub(super) use mapping::AnimationSetup;
use mapping::{Mapping, Source};
use wary_core::behavior::chart::State;
use wary_core::config::profile::AttackStyle;
use wary_core::config::profile::Profile;
use wary_core::locomotion::Facing;

use crate::assets::{AnimationSlot as Slot, WaryAnimationMap};
use crate::bridge::AgentHandle;
use crate::engine::Dimension;
use crate::signals;

pub(super) fn is_melee(profile: &Profile) -> bool {
    profile.attack_style == AttackStyle::Melee as u32
}

/// What the animator is told of its enemy in each tick.
pub(super) struct AnimatorInput {
    pub setup: AnimationSetup,
    /// Whether the enemy's properties or children have changed.
    pub is_stale: bool,
    /// Whether the agent node is one that the enemy supplied, and not the user's.
    pub may_choose_facing: bool,
    pub happenings: Happenings,
    pub is_dead: bool,
    pub velocity: Vec3,
    pub delta: f64,
}

/// What the enemy was doing when the game played an animation of its own.
#[derive(Clone, Copy)]
struct Interruption {
    state: State,
    action: Option<Slot>,
}

struct Model {
    driver: Box<dyn Driver>,
    mapping: Mapping,
    /// Whether the game has played the node while the enemy had no map.
    is_taken: bool,
    interruption: Option<Interruption>,
}

#[derive(Default)]
pub(super) struct Animator {
    model: Option<Model>,
    /// The map's revision, and whether attacks were melee, when the model was found.
    found_with: Option<(Option<u32>, bool)>,
    chooser: Chooser,
    choices: Vec<Choice>,
}

impl Animator {
    pub fn needs_ticks(&self) -> bool {
        self.model
            .as_ref()
            .is_some_and(|model| model.mapping.source == Source::Map || model.mapping.iter().next().is_some())
    }

    /// Leaves the model as it is, and forgets it.
    pub fn stop(&mut self, handle: &AgentHandle) {
        if let Some(mut model) = std::mem::take(self).model {
            model.driver.release();
            expect_timing(handle, false);
        }
    }

    /// It may run the game's code.
    pub fn tick(&mut self, handle: &Arc<AgentHandle>, input: &AnimatorInput) {
        let &AnimatorInput { ref setup, happenings, is_dead, velocity, delta, .. } = input;
        if self.find_model(setup, input.is_stale) && input.may_choose_facing {
            self.choose_facing(handle);
        }
        let (now, heading, is_side_on, is_expected) = handle.read(|agent| {
            let is_side_on = agent.config().shape.is_side_on;
            (Situation::of(agent, velocity, is_dead), agent.pose().heading, is_side_on, agent.combat().is_animated())
        });
        let times_attacks = self.model.as_ref().is_some_and(|model| model.mapping.is_timed(Slot::Attack));
        if times_attacks != is_expected {
            expect_timing(handle, times_attacks);
        }
        let Some(model) = &mut self.model else { return };
        let lent_for = signals::playing_animation(handle, model.driver.node());
        let is_played_by_game = model.driver.was_played_by_game(lent_for.as_ref());
        if is_played_by_game && model.mapping.source == Source::Guess {
            model.is_taken = true;
            model.driver.release();
            model.remap(setup);
        }

        let facing = art_facing(handle, heading, is_side_on);
        let Model { driver, mapping, .. } = &*model;
        let timing = |slot| driver.timing(mapping.name(slot).filter(|_| mapping.is_timed(slot))?, facing);
        let length_of = |slot| timing(slot).map_or(0.0, |timing| timing.length.into());
        self.chooser.choose(&now, happenings, (mapping, length_of), delta, &mut self.choices);
        let slot = self.choices.first().map(|choice| choice.slot);
        if happenings.has_attacked
            && !is_played_by_game
            && !signals::is_attack_timed(handle)
            && let Some(timing) = timing(Slot::Attack)
        {
            handle.edit(|agent| agent.combat_mut().time_attack(timing.length, timing.hit));
        }

        let restarts = (happenings.has_attacked && slot == Some(Slot::Attack))
            || (happenings.was_hurt && slot == Some(Slot::Hurt));
        let is_interrupted = model.is_interrupted(is_played_by_game, &now, slot, restarts);
        model.driver.blend(local_velocity(velocity, heading), facing);
        if is_interrupted || (lent_for.is_some() && !now.is_down()) {
            model.driver.release();
        } else {
            let blend_time =
                setup.map.as_ref().map_or(WaryAnimationMap::DEFAULT_BLEND_TIME, |map| map.bind().blend_time);
            let is_down = now.is_down();
            model.driver.show(&Cue { choices: &self.choices, restarts, is_down, facing, blend_time, delta });
        }
    }

    /// Keeps the body upright if its art would be wrong when turned.
    fn choose_facing(&self, handle: &Arc<AgentHandle>) {
        if let Some(facing) = self.model.as_ref().and_then(|model| model.driver.required_facing(&model.mapping))
            && handle.properties().facing_of(false) == Facing::Turn
        {
            handle.edit_properties(|properties| properties.facing = facing);
        }
    }

    /// Looks again if anything has changed, and returns whether it then has a model. A node that is found again goes
    /// on with what it is playing.
    fn find_model(&mut self, setup: &AnimationSetup, is_stale: bool) -> bool {
        let is_freed = self.model.take_if(|model| !model.driver.node().lookup_validity()).is_some();
        let settings = (setup.map.as_ref().map(|map| map.bind().revision()), setup.is_melee);
        if self.found_with.replace(settings) == Some(settings) && !is_stale && !is_freed {
            return false;
        }
        let driver = setup.find_and_check();
        if let Some(mut old) =
            self.model.take_if(|old| driver.as_ref().is_none_or(|new| new.node() != old.driver.node()))
        {
            old.driver.release();
        }
        let Some(driver) = driver else { return false };
        let new =
            move || Model { mapping: setup.mapping(&*driver, false), driver, is_taken: false, interruption: None };
        self.model.get_or_insert_with(new).remap(setup);
        true
    }
}

impl Model {
    fn remap(&mut self, setup: &AnimationSetup) {
        self.mapping = setup.mapping(&*self.driver, self.is_taken);
        self.driver.prepare(&self.mapping);
    }

    /// Whether an animation that the game has played goes on. It stands in for the action that it began in, if any,
    /// and then lasts until it ends, the state changes or another action begins.
    fn is_interrupted(&mut self, has_begun: bool, now: &Situation, slot: Option<Slot>, restarts: bool) -> bool {
        let action = slot.filter(|slot| matches!(slot, Slot::Attack | Slot::Hurt | Slot::Death | Slot::Unconscious));
        if has_begun && self.mapping.source == Source::Map {
            self.interruption = Some(Interruption { state: now.state, action });
            return true;
        }
        self.interruption = self.interruption.filter(|old| match action {
            Some(_) => action == old.action && !restarts,
            None => now.is_down() || (now.state == old.state && self.driver.is_busy()),
        });
        self.interruption.is_some()
    }
}

fn expect_timing(handle: &AgentHandle, is_expected: bool) {
    handle.edit(|agent| agent.combat_mut().set_animated(is_expected));
}

/// A velocity to the right of a heading, and along it.
pub(super) fn local_velocity(velocity: Vec3, heading: Vec3) -> Vector2 {
    Vector2::new(velocity.dot(heading.cross(Vec3::Y)), velocity.dot(heading))
}

/// The way that 2D art must be drawn facing, given what turns or flips it afterward. None in 3D.
fn art_facing(handle: &AgentHandle, heading: Vec3, is_side_on: bool) -> Option<Vector2> {
    if handle.dimension() != Dimension::Two {
        return None;
    }
    let properties = handle.properties();
    let front = if properties.use_model_front { -1.0 } else { 1.0 };
    Some(match properties.facing_of(is_side_on) {
        Facing::Turn => Vector2::new(front, 0.0),
        Facing::Flip => Vector2::new(front * heading.x.abs(), heading.z),
        Facing::Upright => Vector2::new(heading.x, heading.z),
    })
}
