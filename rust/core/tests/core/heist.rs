//! A game to save and load.

use std::sync::Arc;

use wary_core::base::{AgentKey, ObjectId};
use wary_core::config::profile::Profile;
use wary_core::nav::{NavData, NavMap};
use wary_core::save::schema::{AgentNodes, Save, Scene, World};
use wary_core::save::{
    Reader, Writer, {self},
};
use wary_core::sim::{Budgets, check_world};

use crate::levels::{at, grid, mesh};
use crate::yard::{WALL, Yard};

/// Six guards of all three attack styles among pillars. Each call builds its own mesh, as a new process would.
pub fn yard(revision: u32) -> (Yard, Vec<AgentKey>) {
    let lines: Vec<f32> = (0..=20).map(|line| 2.0 * line as f32 - 31.0).collect();
    let mesh = mesh([grid(&lines, &lines, |column, row| column % 3 != 1 || row % 4 < 2)]);
    let mut yard = Yard::new();
    for earlier in (0..revision).map(|number| if number % 2 == 0 { NavMap::Absent } else { NavMap::Foreign }) {
        let nav = NavData { map: earlier, ..NavData::default() };
        yard.simulation.step(1e-9, &Default::default(), &nav, &mut yard.ground, &mut Default::default());
    }
    yard.nav.map = NavMap::Copy(Arc::new(mesh));
    yard.simulation.set_budgets(Budgets { samples: 40, ..Budgets::default() });
    let add = |index: u32| {
        yard.profile = Arc::new(Profile { attack_style: index % 3, reinforcement_range: 40.0, ..Profile::default() });
        let start = at(-24.0 + 6.0 * (index % 4) as f32, 6.0 - 16.0 * (index / 4) as f32);
        yard.add_guard(start, &[start, at(start.x + 6.0, -24.0), at(-18.0, -6.0)][..if index == 0 { 0 } else { 3 }])
    };
    let keys = (0..6).map(add).collect();
    (yard, keys)
}

/// A thief shows himself, runs, makes noises and hides, by the tick alone.
pub fn play(yard: &mut Yard, keys: &[AgentKey], ticks: std::ops::Range<u32>, seed: u32) {
    for tick in ticks {
        let (is_out, time) = ((tick + seed) % 1500 < 420, tick as f32 / 60.0);
        yard.ground.thief =
            if is_out { at(-12.0 + 9.0 * (0.4 * time).sin(), -6.0 + (seed % 7) as f32) } else { at(WALL + 20.0, 0.0) };
        if (tick + seed) % 700 == 650 {
            yard.noise(at(-6.0, -20.0), if seed.is_multiple_of(2) { "gunshot" } else { "run" });
        }
        if tick == 300 + seed % 100 {
            yard.simulation.edit(keys[1], |agent| agent.vitals_mut().health = 0.2);
        }
        yard.run(1);
    }
}

/// The bytes of a save, and the objects that it names.
pub fn saved(yard: &Yard, keys: &[AgentKey]) -> (Vec<u8>, Vec<ObjectId>) {
    let mut writer = Writer::default();
    let world = yard.simulation.save(keys, &mut writer);
    let scene = Scene { is_2d: false, world, agent_nodes: vec![AgentNodes::default(); keys.len()] };
    (save::write(&Save { scenes: vec![scene], ..Save::default() }), writer.objects)
}

/// A fresh simulation on the same ground with the same bodies, and how many guards could not carry on exactly.
/// None if the save is refused.
pub fn loaded(original: &Yard, bytes: &[u8], objects: Vec<ObjectId>) -> Option<(Yard, usize)> {
    restored(original, &save::read(bytes).ok()?.scenes.first()?.world, Reader::new(objects, Vec::new()))
}

pub fn restored(original: &Yard, world: &World, mut reader: Reader) -> Option<(Yard, usize)> {
    if !check_world(world, &reader) {
        return None;
    }
    let (mut copy, keys) = yard(original.simulation.navigation().revision() % 3 + 5);
    copy.ground = original.ground.clone();
    let places = Vec::from_iter((0..world.agents.len()).map(|index| keys.get(index).copied()));
    let mismatches = copy.simulation.restore(world, &mut reader, &places, &|_| true);
    while copy.simulation.resume(1.0 / 60.0, &copy.nav, true, &mut copy.ground).is_frozen {}
    keys.iter().for_each(|&key| while copy.simulation.next_event(key).is_some() {});
    Some((copy, mismatches.len()))
}
