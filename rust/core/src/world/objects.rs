//! The smart objects of one world, indexed by place, by tag and by what they hide or put right.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::Vec3;
use slotmap::SlotMap;

use crate::agent::smart_object::{ObjectKind, ObjectState, SmartObject};
use crate::base::{Grid, Name, ObjectId, Shift};
use crate::config::profile::Profile;
use crate::save::{Persist, Reader, Writer, schema};

slotmap::new_key_type! {
    struct EntryKey;
}

/// How an object has been used, on the world's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct History {
    /// When its cooldown ends.
    pub ready_at: f64,
    /// When a use was last completed.
    pub used_at: Option<f64>,
    /// How many uses in a row have put its evidence right.
    pub restorations: u32,
}

impl History {
    /// How many of those uses an agent still counts.
    pub fn recent_restorations(&self, profile: &Profile, now: f64) -> u32 {
        let is_recent = self.used_at.is_some_and(|at| now - at <= f64::from(profile.restore_memory_time));
        if is_recent { self.restorations } else { 0 }
    }
}

#[derive(Debug)]
pub(crate) struct ObjectEntry {
    pub object: Arc<SmartObject>,
    pub state: ObjectState,
    pub history: History,
    /// Whether anyone has found a way to it, or the developer has been told that someone could not.
    pub is_reach_known: bool,
}

#[derive(Debug, Default)]
pub(crate) struct SmartObjects {
    entries: SlotMap<EntryKey, ObjectEntry>,
    keys: HashMap<ObjectId, EntryKey>,
    grid: Grid<EntryKey>,
    is_indexed: bool,
    /// How many objects have each tag.
    tags: HashMap<Name, usize>,
    /// For each piece of evidence, the object that puts it right.
    restorers: HashMap<ObjectId, ObjectId>,
    /// Each hidden body or piece of evidence, with a hiding place that it is in. Bushes may overlap.
    hidden: BTreeSet<(ObjectId, ObjectId)>,
    alarms: BTreeSet<ObjectId>,
    /// Those whose states have changed since the game was last told.
    changed: BTreeSet<ObjectId>,
}

impl SmartObjects {
    /// Adds an object, or changes it. Only a proxy takes its users from `state`.
    pub fn insert(&mut self, object: SmartObject, mut state: ObjectState) {
        let id = object.id;
        self.unlist(id);
        let object = Arc::new(object);
        if let Some(entry) = self.keys.get(&id).map(|&key| &mut self.entries[key]) {
            self.is_indexed &= entry.object.origin.position == object.origin.position;
            if !object.is_proxy {
                self.changed.extend((state.users != entry.state.users).then_some(id));
                state.users = std::mem::take(&mut entry.state.users);
                state.completed = std::mem::take(&mut entry.state.completed);
            }
            entry.object = object;
            entry.state = state;
        } else {
            let entry = ObjectEntry { object, state, history: History::default(), is_reach_known: false };
            self.keys.insert(id, self.entries.insert(entry));
            self.is_indexed = false;
        }
        self.list(id);
    }

    pub fn remove(&mut self, id: ObjectId) {
        self.unlist(id);
        if let Some(key) = self.keys.remove(&id) {
            self.entries.remove(key);
            self.is_indexed = false;
        }
    }

    pub fn get(&self, id: ObjectId) -> Option<&ObjectEntry> {
        self.entries.get(*self.keys.get(&id)?)
    }

    /// For anything but its state, which only [`Self::edit_state`] and [`Self::put_out`] may change.
    pub fn get_mut(&mut self, id: ObjectId) -> Option<&mut ObjectEntry> {
        self.entries.get_mut(*self.keys.get(&id)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = &ObjectEntry> {
        self.entries.values()
    }

    /// An object's state, for a change that the game is told of.
    pub fn edit_state(&mut self, id: ObjectId) -> Option<&mut ObjectState> {
        let key = *self.keys.get(&id)?;
        self.changed.insert(id);
        Some(&mut self.entries[key].state)
    }

    /// Takes some occupants out of a hiding place.
    pub fn put_out(&mut self, id: ObjectId, bodies: &[ObjectId]) {
        self.unlist(id);
        if let Some(state) = self.edit_state(id) {
            state.occupants.retain(|body| !bodies.contains(body));
        }
        self.list(id);
    }

    /// Call it before [`Self::within`].
    pub fn index(&mut self) {
        if !std::mem::replace(&mut self.is_indexed, true) {
            self.grid.rebuild(self.entries.iter().map(|(key, entry)| (entry.object.origin.position, key)));
        }
    }

    /// Visits those within `radius`, in no set order.
    pub fn within<'a>(&'a self, centre: Vec3, radius: f32, mut visit: impl FnMut(&'a ObjectEntry)) {
        debug_assert!(self.is_indexed);
        self.grid.within(centre, radius, |key, _| visit(&self.entries[key]));
    }

    pub fn is_offered(&self, tag: &str) -> bool {
        self.tags.contains_key(tag)
    }

    pub fn restorer_of(&self, evidence: ObjectId) -> Option<&ObjectEntry> {
        self.get(*self.restorers.get(&evidence)?)
    }

    /// The hiding places that a body or a piece of evidence is in.
    pub fn hiding_places_of(&self, hidden: ObjectId) -> impl Iterator<Item = ObjectId> {
        self.hidden.range((hidden, ObjectId(i64::MIN))..=(hidden, ObjectId(i64::MAX))).map(|&(_, place)| place)
    }

    pub fn hides(&self, hidden: ObjectId) -> bool {
        !self.hidden.is_empty() && self.hiding_places_of(hidden).next().is_some()
    }

    /// Each hidden body or piece of evidence, with a hiding place that it is in.
    pub fn hidden(&self) -> impl Iterator<Item = (ObjectId, ObjectId)> {
        self.hidden.iter().copied()
    }

    pub fn has_alarms(&self) -> bool {
        !self.alarms.is_empty()
    }

    pub fn alarms(&self) -> impl Iterator<Item = &ObjectEntry> {
        self.alarms.iter().filter_map(|&id| self.get(id))
    }

    /// Lists the states that have changed since the last call.
    pub fn take_changes(&mut self, changes: &mut Vec<(ObjectId, ObjectState)>) {
        while let Some(id) = self.changed.pop_first() {
            changes.extend(self.get(id).map(|entry| (id, entry.state.clone())));
        }
    }

    /// The objects themselves are moved by their nodes.
    pub fn shift(&mut self, shift: &Shift) {
        for id in self.alarms.clone() {
            shift.apply(self.edit_state(id).map(|state| &mut state.alarm.location));
        }
    }

    /// Occupants and alarms are saved with their nodes, and users with their agents.
    pub fn save_into(&self, saved: &mut schema::World, writer: &mut Writer) {
        let mut used: Vec<_> = self.iter().filter(|entry| entry.history != History::default()).collect();
        used.sort_by_key(|entry| entry.object.id);
        for entry in used {
            let History { ready_at, used_at, restorations } = entry.history;
            saved.objects.push(schema::ObjectHistory {
                id: entry.object.id.save(writer),
                ready_at,
                used_at,
                restorations,
            });
        }
    }

    /// Restores the histories of the objects that the load `covers`.
    pub fn restore(&mut self, saved: &schema::World, covers: impl Fn(ObjectId) -> bool, reader: &Reader) {
        for entry in self.entries.values_mut().filter(|entry| covers(entry.object.id)) {
            entry.history = History::default();
        }
        for &schema::ObjectHistory { ref id, ready_at, used_at, restorations } in &saved.objects {
            if let Some(entry) = ObjectId::load(id, reader).filter(|&id| covers(id)).and_then(|id| self.get_mut(id)) {
                let used_at = used_at.map(|time| time + reader.time_offset);
                entry.history = History { ready_at: ready_at + reader.time_offset, used_at, restorations };
            }
        }
    }

    fn list(&mut self, id: ObjectId) {
        let Some(entry) = self.keys.get(&id).map(|&key| &self.entries[key]) else { return };
        for tag in &entry.object.tags {
            *self.tags.entry(tag.clone()).or_default() += 1;
        }
        match &entry.object.kind {
            ObjectKind::Activity => {}
            ObjectKind::Restorer(evidence) => drop(self.restorers.insert(*evidence, id)),
            ObjectKind::HidingPlace(parts) => {
                for &body in &entry.state.occupants {
                    let own = parts.iter().filter(|&&(owner, _)| owner == body).map(|&(_, part)| part);
                    self.hidden.extend(own.chain([body]).map(|hidden| (hidden, id)));
                }
            }
            ObjectKind::Alarm(_) => drop(self.alarms.insert(id)),
        }
    }

    fn unlist(&mut self, id: ObjectId) {
        let Some(entry) = self.keys.get(&id).map(|&key| &self.entries[key]) else { return };
        for tag in &entry.object.tags {
            if let Some(count) = self.tags.get_mut(tag).filter(|count| **count > 1) {
                *count -= 1;
            } else {
                self.tags.remove(tag);
            }
        }
        match &entry.object.kind {
            ObjectKind::Restorer(evidence) if self.restorers.get(evidence) == Some(&id) => {
                self.restorers.remove(evidence);
            }
            ObjectKind::HidingPlace(_) if !entry.state.occupants.is_empty() => {
                self.hidden.retain(|&(_, place)| place != id)
            }
            ObjectKind::Alarm(_) => drop(self.alarms.remove(&id)),
            _ => {}
        }
    }
}
