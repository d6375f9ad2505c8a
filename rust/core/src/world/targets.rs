//! The targets of one world, and the zones that they may be in.

use std::collections::HashMap;

use glam::Vec3;
use slotmap::SlotMap;

use super::agents::Agents;
use crate::agent::sensing;
use crate::base::{Grid, Name, ObjectId, TargetKey};
use crate::perception::{Target, TargetMotion, Zone, Zones};
use crate::save::{Persist, Writer, schema};

/// The most seconds that a calm agent with no target near goes without a look.
const MAX_SLEEP: f32 = 0.5;
/// Sleeping counts on targets being slower than this. One that is not keeps everyone awake.
pub(crate) const TARGET_SPEED_LIMIT: f32 = 15.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Targets {
    targets: SlotMap<TargetKey, Target>,
    by_body: HashMap<ObjectId, TargetKey>,
    grid: Grid<TargetKey>,
    zones: Zones,
    /// Until when no agent may put off its looks.
    no_sleep_until: f64,
}

impl Targets {
    pub fn insert(&mut self, target: Target) -> TargetKey {
        let id = target.id;
        let key = self.targets.insert(target);
        self.by_body.insert(id, key);
        key
    }

    /// Returns its body.
    pub fn remove(&mut self, key: TargetKey) -> Option<ObjectId> {
        let id = self.targets.remove(key)?.id;
        self.by_body.remove(&id);
        Some(id)
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    pub fn get(&self, key: TargetKey) -> Option<&Target> {
        self.targets.get(key)
    }

    pub fn of_body(&self, body: ObjectId) -> Option<&Target> {
        self.targets.get(*self.by_body.get(&body)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = (TargetKey, &Target)> {
        self.targets.iter()
    }

    /// Changes each target, and then indexes them where they are.
    pub fn update(&mut self, mut change: impl FnMut(TargetKey, &mut Target)) {
        for (key, target) in &mut self.targets {
            change(key, target);
        }
        self.grid.rebuild(self.targets.iter().map(|(key, target)| (target.position(), key)));
    }

    pub fn zones(&self) -> &Zones {
        &self.zones
    }

    pub fn set_zone(&mut self, id: ObjectId, zone: Option<Zone>) {
        self.zones.set(id, zone);
    }

    /// Finds each target's zone, and lists those that have changed clothes, with their old disguises. Returns whether
    /// any target may now be minded differently.
    pub fn update_standings(
        &mut self,
        changed_clothes: &mut Vec<(TargetKey, Name)>,
        mut has_floor: impl FnMut(ObjectId, [Vec3; 2]) -> bool,
    ) -> bool {
        let (have_zones_changed, mut has_changed) = (self.zones.take_changed(), false);
        for (key, target) in &mut self.targets {
            let id = target.id;
            let change = target.update_standing(&self.zones, have_zones_changed, |ends| has_floor(id, ends));
            has_changed |= change.has_new_access || change.old_disguise.is_some();
            changed_clothes.extend(change.old_disguise.map(|old| (key, old)));
        }
        has_changed
    }

    /// For changes that leave each target where it is.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (TargetKey, &mut Target)> {
        self.targets.iter_mut()
    }

    pub fn key_of(&self, body: ObjectId) -> Option<TargetKey> {
        self.by_body.get(&body).copied()
    }

    pub fn set_scene_light(&mut self, key: TargetKey, level: f32) {
        self.targets[key].config.scene_light = level;
    }

    /// Visits those within `radius`, with their squared distance, in no set order.
    pub fn within(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(TargetKey, &Target, f32)) {
        self.grid.within(centre, radius, |key, squared| visit(key, &self.targets[key], squared));
    }

    /// The faction of a body that is a target or an agent.
    pub fn faction_of<'a>(&'a self, body: ObjectId, agents: &'a Agents) -> Option<&'a Name> {
        self.of_body(body).map(Target::faction).or_else(|| Some(&agents.of_body(body)?.profile().faction))
    }

    /// The most seconds for which an agent may put off its looks now.
    pub fn max_sleep(&self, now: f64) -> f32 {
        if now < self.no_sleep_until { 0.0 } else { MAX_SLEEP }
    }

    /// Has every agent look at its usual rate for a while, since a target may be nearer than it counts on.
    pub fn forbid_sleep(&mut self, agents: &mut Agents, now: f64) {
        let was_forbidden = std::mem::replace(&mut self.no_sleep_until, now + f64::from(MAX_SLEEP)) > now;
        if !was_forbidden {
            agents.for_each_mut(|agent, schedule| {
                schedule.sync_clock(agent, now);
                sensing::wake(agent);
                schedule.think_by(agent.senses().next_look());
            });
        }
    }

    pub fn save_into(&self, saved: &mut schema::World, writer: &mut Writer) {
        saved.no_sleep_until = self.no_sleep_until;
        saved.targets = self.targets.values().map(|target| (target.id, target.motion()).save(writer)).collect();
    }

    pub fn restore_motion(&mut self, body: ObjectId, motion: TargetMotion) {
        if let Some(&key) = self.by_body.get(&body) {
            self.targets[key].restore_motion(motion);
            self.targets[key].forget_standing();
        }
    }

    pub fn restore_clock(&mut self, saved: &schema::World) {
        self.no_sleep_until = saved.no_sleep_until;
    }
}

impl std::ops::Index<TargetKey> for Targets {
    type Output = Target;

    fn index(&self, key: TargetKey) -> &Target {
        &self.targets[key]
    }
}
