//! Finds the node that animates an enemy, and an animation of it for each slot.

use godot::classes::animation::TrackType;
use godot::classes::{AnimatedSprite2D, AnimatedSprite3D, AnimationMixer, AnimationPlayer, AnimationTree};
use godot::prelude::*;

use super::clip_player::ClipPlayer;
use super::clips::ClipDriver;
use super::driver::Driver;
use super::names;
use super::tree::TreeDriver;
use crate::assets::{AnimationSlot as Slot, WaryAnimationMap};
use crate::engine;
use crate::support::report;

/// What a slot is set to for no animation.
const NONE: &str = "none";
/// The blend space that is given the velocity in any tree.
pub(super) const MOVE: &str = "move";
/// The names that a tree is driven by even if the game steers it too.
const STOCK_NAMES: [(Slot, &str); 5] =
    [(Slot::Walk, MOVE), (Slot::Attack, "attack"), (Slot::Hurt, "hurt"), (Slot::Heal, "heal"), (Slot::Death, "death")];

/// Where a mapping's names come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// The user's map, and guesses for the rest.
    Map,
    /// Guesses alone, which give way to the game.
    Guess,
    /// A tree's [`STOCK_NAMES`].
    Stock,
}

pub(super) struct Mapping {
    pub source: Source,
    is_tree: bool,
    names: Vec<Option<StringName>>,
    /// Whether the death animation calls methods. It may free the body, and so cannot stand in for a knock-out.
    pub is_death_final: bool,
}

impl Mapping {
    pub fn name(&self, slot: Slot) -> Option<&StringName> {
        self.names[slot as usize].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Slot, &StringName)> {
        Slot::ALL.iter().filter_map(|&slot| Some((slot, self.name(slot)?)))
    }

    /// Whether a slot's animation says how long its action lasts. A tree's stock names follow the timers.
    pub fn is_timed(&self, slot: Slot) -> bool {
        let is_stock = |name: &StringName| STOCK_NAMES.iter().any(|&(_, stock)| *name == stock);
        self.name(slot).is_some_and(|name| self.source == Source::Map || !self.is_tree || !is_stock(name))
    }

    fn has_gait(&self) -> bool {
        [Slot::Idle, Slot::Walk, Slot::Run]
            .into_iter()
            .filter_map(|slot| self.name(slot))
            .any(|name| *name != "default")
    }
}

/// An enemy's properties, and whatever else its mapping depends on.
pub struct AnimationSetup {
    pub body: Gd<Node>,
    pub node: Option<InstanceId>,
    pub map: Option<Gd<WaryAnimationMap>>,
    pub is_melee: bool,
}

impl AnimationSetup {
    /// All that a slot may name.
    pub fn names(&self) -> PackedStringArray {
        let mut names = self.find_driver().map(|driver| driver.names()).unwrap_or_default();
        names.sort_by_key(|name| name.to_lowercase());
        names.iter().map(GString::from).collect()
    }

    /// The animation of the slot with this name, or an empty name.
    pub fn name_for(&self, slot: &StringName) -> StringName {
        let Some(&slot) = Slot::ALL.iter().find(|known| *slot == known.name()) else {
            let problem = format!(
                "get_animation_for() has no slot \"{slot}\". Give a slot of WaryAnimationMap, such as \"idle\"."
            );
            report::error(self.body.instance_id(), &problem);
            return StringName::default();
        };
        self.find_driver().and_then(|driver| self.mapping(&*driver, false).name(slot).cloned()).unwrap_or_default()
    }

    /// Reports what is wrong with it.
    pub fn check(&self) {
        self.find_and_check();
    }

    /// The node to drive. It reports what is wrong with the setup.
    pub(super) fn find_and_check(&self) -> Option<Box<dyn Driver>> {
        let error = |problem: &str| report::error(self.body.instance_id(), problem);
        if let Some(node) = self.node.and_then(engine::find::<Node>).filter(|node| driver_of(node).is_none()) {
            error(&format!(
                "its animation_node, {}, plays no animations, and is ignored. Choose an AnimationPlayer, an AnimationTree or an animated sprite, or clear it.",
                report::describe(node.instance_id())
            ));
        }
        let driver = self.find_driver();
        let Some(map) = &self.map else { return driver };
        let Some(driver) = driver else {
            error(
                "it has an animation_map, but nothing to animate. Put an AnimationPlayer, an AnimationTree or an animated sprite under it, or clear the map.",
            );
            return None;
        };
        let names = driver.names();
        for &slot in Slot::ALL {
            let name = map.bind().name_for(slot).to_string();
            if !name.is_empty() && name != NONE && !names.contains(&name) {
                error(&format!(
                    "its animation_map's {} is \"{name}\", which {} does not have. Choose one that it has, or clear that slot.",
                    slot.name(),
                    report::describe(driver.node())
                ));
            }
        }
        Some(driver)
    }

    fn find_driver(&self) -> Option<Box<dyn Driver>> {
        if let Some(driver) = self.node.and_then(engine::find::<Node>).as_ref().and_then(driver_of) {
            return Some(driver);
        }
        let trees = engine::find_descendants::<AnimationTree>(&self.body);
        let is_under_a_tree = |player: &Gd<Node>| {
            trees.iter().any(|tree| tree.get_node_or_null(&tree.get_animation_player()).as_ref() == Some(player))
        };
        let nodes = (trees.iter().map(|tree| tree.clone().upcast()))
            .chain(descendants::<AnimationPlayer>(&self.body).filter(|player| !is_under_a_tree(player)))
            .chain(descendants::<AnimatedSprite2D>(&self.body))
            .chain(descendants::<AnimatedSprite3D>(&self.body));
        let mut best: Option<(_, Box<dyn Driver>)> = None;
        for driver in nodes.filter_map(|node| driver_of(&node)) {
            let mapping = self.mapping(&*driver, false);
            let count = mapping.iter().count();
            let is_given = |&(slot, name): &(Slot, &StringName)| {
                self.map.as_ref().is_some_and(|map| map.bind().name_for(slot) == name)
            };
            // A tree comes before the players and sprites that it may animate.
            let fit =
                (mapping.iter().filter(is_given).count(), mapping.is_tree && count > 0, mapping.has_gait(), count);
            // Something with no gait may be a muzzle flash or an icon.
            let is_model = self.map.is_some() || fit.1 || fit.2;
            if is_model && best.as_ref().is_none_or(|(best, _)| fit > *best) {
                best = Some((fit, driver));
            }
        }
        best.map(|(_, driver)| driver)
    }

    /// With `is_taken`, the game plays the node itself, and nothing is guessed.
    pub(super) fn mapping(&self, driver: &dyn Driver, is_taken: bool) -> Mapping {
        let names = driver.names();
        let is_tree = engine::find::<AnimationTree>(driver.node()).is_some();
        let find = |name: &str| names.iter().position(|own| own == name);
        let source = match &self.map {
            Some(_) => Source::Map,
            None if is_taken || (is_tree && find(MOVE).is_some()) => Source::Stock,
            None => Source::Guess,
        };
        let guesses = names::guess(&names, self.is_melee);
        let index_for = |slot: Slot| {
            let stock = STOCK_NAMES.iter().find(|&&(own, _)| is_tree && own == slot).and_then(|&(_, name)| find(name));
            let given = self.map.as_ref().map(|map| map.bind().name_for(slot).to_string()).unwrap_or_default();
            match source {
                Source::Stock => stock,
                Source::Guess => stock.or(guesses[slot as usize]),
                Source::Map => find(&given).or(guesses[slot as usize].filter(|_| given != NONE)),
            }
        };
        let is_death_final = index_for(Slot::Death).is_some_and(|index| calls_methods(driver.node(), &names[index]));
        let names = Slot::ALL.iter().map(|&slot| Some(StringName::from(&names[index_for(slot)?]))).collect();
        Mapping { source, is_tree, names, is_death_final }
    }
}

fn calls_methods(node: InstanceId, name: &str) -> bool {
    let mixer = engine::find::<AnimationMixer>(node).filter(|mixer| mixer.has_animation(name));
    mixer.and_then(|mixer| mixer.get_animation(name)).is_some_and(|animation| {
        (0..animation.get_track_count()).any(|track| animation.track_get_type(track) == TrackType::METHOD)
    })
}

fn descendants<T: Inherits<Node>>(body: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    engine::find_descendants::<T>(body).into_iter().map(Gd::upcast)
}

fn driver_of(node: &Gd<Node>) -> Option<Box<dyn Driver>> {
    match node.clone().try_cast::<AnimationTree>() {
        Ok(tree) => Some(Box::new(TreeDriver::new(tree))),
        Err(node) => Some(Box::new(ClipDriver::new(ClipPlayer::new(node)?))),
    }
}
