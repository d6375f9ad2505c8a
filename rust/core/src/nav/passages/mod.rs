//! Doors, ladders and lifts: where each is, and its state.

mod door;
mod lift;
mod usage;

use std::collections::HashMap;

pub use door::{Door, DoorMotion, Swing};
use glam::Vec3;
pub use lift::Lift;
pub use usage::PassageUse;

use super::Prism;
use super::mesh::{LinkReach, MeshLink};
use crate::base::geometry::nearest_on_segment;
use crate::base::{Bounds, Grid, Name, ObjectId};
use crate::config::profile::Profile;

/// How far from the end of a ladder, or from the edge of a lift, the ground may be: in any direction, and in height.
pub(crate) const LANDING_REACH: LinkReach = LinkReach { distance: 1.75, height: 1.0 };
/// What a ladder and a lift cost besides their lengths, in metres of walking, and what each metre of them costs.
const ENTER_COSTS: [f32; 2] = [2.0, 8.0];
const TRAVEL_COST: f32 = 1.5;

/// A ladder.
#[derive(Clone, Debug, PartialEq)]
pub struct Ladder {
    /// Its foot, and where it meets the upper floor.
    pub ends: [Vec3; 2],
    /// How fast it is climbed.
    pub speed: f32,
    /// Whether it may be used.
    pub is_enabled: bool,
}

/// What the game has configured for a passage.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is its type")]
pub enum PassageKind {
    Door(Door),
    Ladder(Ladder),
    Lift(Lift),
}

/// What a passage is doing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PassageState {
    /// For a door, 0 when closed, and 1 or -1 when open, by the way that it has swung. For a lift, from 0 to 1.
    pub position: f32,
    /// The position that it is at, or is going to.
    pub target: f32,
    /// Whether it has stopped short of its target, as it does for someone who is in the way.
    pub is_held: bool,
    /// Who last opened or closed a door.
    pub user: Option<ObjectId>,
    /// Whether a guard has opened a door, so that it closes when they have all gone through.
    pub closes_itself: bool,
    /// The seconds since a door was last needed, or since a lift was called or last had a guard to wait for.
    pub idle_time: f32,
    /// The seconds for which a door has been kept from opening, or for which a lift or a proxy has been given up on.
    pub blocked_time: f32,
    /// The bodies that are on a ladder or a lift, each with whether it is going to the second end.
    pub riders: Vec<(ObjectId, bool)>,
}

/// A door, a ladder or a lift.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// The game's object for it.
    pub id: ObjectId,
    /// What it is.
    pub kind: PassageKind,
    /// What it is doing.
    pub state: PassageState,
    /// Whether another peer decides what it does.
    pub is_proxy: bool,
}

/// A fault in a ladder or a lift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassageProblem {
    /// There is no ground to walk on at this end.
    NoLanding(usize),
    /// The lift was called, and has not come.
    NeverCame,
}

impl Passage {
    /// Whether a body with this profile may plan a path through it.
    pub(crate) fn admits(&self, profile: &Profile) -> bool {
        match &self.kind {
            _ if self.is_unanswered() => false,
            PassageKind::Door(door) => self.is_left_open() || door.opens_for(profile),
            PassageKind::Ladder(ladder) => ladder.is_enabled && profile.uses_ladders,
            PassageKind::Lift(lift) => lift.is_enabled && self.state.blocked_time == 0.0 && profile.uses_lifts,
        }
    }

    /// Whether guards have given up on it for now, because the peer that owns it did not answer them.
    fn is_unanswered(&self) -> bool {
        self.is_proxy && self.state.blocked_time > 0.0
    }

    /// The ends of its doorway, its foot and its top, or its stops.
    pub fn ends(&self) -> [Vec3; 2] {
        match &self.kind {
            PassageKind::Door(door) => door.doorway.ends,
            PassageKind::Ladder(ladder) => ladder.ends,
            PassageKind::Lift(lift) => lift.stops,
        }
    }

    /// From a point to the line between its ends.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        let [start, end] = self.ends();
        nearest_on_segment(start, end, point).distance(point)
    }

    /// Whether it is a door that will stay open.
    pub(crate) fn is_left_open(&self) -> bool {
        matches!(self.kind, PassageKind::Door(_)) && self.state.target != 0.0 && !self.state.closes_itself
    }

    /// The link that a ladder or a lift is.
    pub fn link(&self) -> Option<MeshLink> {
        let ([start, end], radius, enter_cost) = match &self.kind {
            PassageKind::Door(_) => return None,
            PassageKind::Ladder(ladder) => (ladder.ends, 0.0, ENTER_COSTS[0]),
            PassageKind::Lift(lift) => (lift.stops, lift.radius(), ENTER_COSTS[1]),
        };
        let reach = LinkReach { distance: LANDING_REACH.distance + radius, ..LANDING_REACH };
        let (id, gate) = (self.id.0 as u64, self.id);
        Some(MeshLink {
            id,
            gate,
            start,
            end,
            reach,
            layers: u32::MAX,
            enter_cost,
            travel_cost: TRAVEL_COST,
            bidirectional: true,
        })
    }

    fn bounds(&self) -> Bounds {
        match (&self.kind, self.link()) {
            (_, Some(link)) => Bounds::around(&[link.start, link.end], link.reach.distance),
            (PassageKind::Door(door), _) => Bounds::around(&door.doorway.ends, 0.5),
            _ => Bounds::EMPTY,
        }
    }

    /// All that decides what it does to a mesh.
    fn footprint(&self) -> impl PartialEq + use<> {
        let doorway = if let PassageKind::Door(door) = &self.kind { Some(door.doorway) } else { None };
        let deck = if let PassageKind::Lift(lift) = &self.kind { Some(lift.half_sides) } else { None };
        (doorway, deck, self.link())
    }

    /// All that decides whom it admits.
    fn access(&self) -> Access {
        let (is_open, lock) = match &self.kind {
            _ if self.is_unanswered() => (false, Some(None)),
            PassageKind::Door(_) if self.is_left_open() => (true, None),
            PassageKind::Door(door) => (false, door.is_locked.then(|| Some(door.key.clone()))),
            PassageKind::Ladder(ladder) => (false, (!ladder.is_enabled).then_some(None)),
            PassageKind::Lift(lift) => (false, (!lift.is_enabled || self.state.blocked_time != 0.0).then_some(None)),
        };
        Access { is_open, lock }
    }
}

#[derive(PartialEq)]
struct Access {
    /// Whether it lets even those through who open no doors.
    is_open: bool,
    /// If it is shut to everyone else too, the key that opens it.
    lock: Option<Option<Name>>,
}

/// The passages of one world.
#[derive(Debug, Default)]
pub struct Passages {
    all: Vec<Passage>,
    indices: HashMap<ObjectId, usize>,
    doors: Grid<u32>,
    /// No part of any door is further than this from its middle.
    door_reach: f32,
    /// The ground that each lift's deck covers, at each of its stops.
    shafts: Vec<Prism>,
    has_moved: bool,
    /// Where paths may have opened or closed since the last update, and whether that concerns those who open doors.
    changes: Vec<(Bounds, bool)>,
}

impl Passages {
    /// Each passage.
    pub fn iter(&self) -> impl Iterator<Item = &Passage> {
        self.all.iter()
    }

    /// The passage that an object is.
    pub fn get(&self, id: ObjectId) -> Option<&Passage> {
        Some(&self.all[*self.indices.get(&id)?])
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Adds a passage, changes it, or with none removes it. Returns whether it is new, or has moved.
    pub(crate) fn set(&mut self, id: ObjectId, passage: Option<Passage>) -> bool {
        let index = self.indices.get(&id).copied();
        let both = [index.map(|index| &self.all[index]), passage.as_ref()];
        let has_moved = both[0].map(Passage::footprint) != both[1].map(Passage::footprint);
        let [old, new] = both.map(|it| it.map(Passage::access));
        if has_moved || old != new {
            let concerns_all = has_moved || old.map(|it| it.lock) != new.map(|it| it.lock);
            self.changes.extend(both.into_iter().flatten().map(|it| (it.bounds(), concerns_all)));
        }
        self.has_moved |= has_moved;
        match (index, passage) {
            (Some(index), Some(passage)) => self.all[index] = passage,
            (None, Some(passage)) => {
                self.indices.insert(id, self.all.len());
                self.all.push(passage);
            }
            (Some(index), None) => {
                self.indices.remove(&id);
                self.all.swap_remove(index);
                self.indices.extend(self.all.get(index).map(|moved| (moved.id, index)));
                self.reindex();
            }
            (None, None) => {}
        }
        has_moved
    }

    pub(crate) fn set_state(&mut self, id: ObjectId, state: PassageState) {
        let Some(passage) = self.indices.get(&id).map(|&index| &mut self.all[index]) else { return };
        let old = passage.access();
        passage.state = state;
        let new = passage.access();
        self.changes.extend((old != new).then(|| (passage.bounds(), old.lock != new.lock)));
    }

    /// Visits the doors that may have a part within a distance of a point.
    pub(crate) fn visit_doors<'a>(&'a self, centre: Vec3, distance: f32, mut visit: impl FnMut(&'a Passage, &'a Door)) {
        if self.door_reach > 0.0 {
            self.doors.within(centre, distance + self.door_reach, |index, _| {
                let passage = &self.all[index as usize];
                if let PassageKind::Door(door) = &passage.kind {
                    visit(passage, door);
                }
            });
        }
    }

    pub(super) fn shafts(&self) -> &[Prism] {
        &self.shafts
    }

    /// Whether a step takes a body to where a lift would carry it off or come down on it.
    pub(crate) fn enters_shaft(&self, [from, to]: [Vec3; 2], radius: f32) -> bool {
        self.shafts.iter().any(|shaft| {
            shaft.contains(to, radius) && to.distance_squared(shaft.centre()) < from.distance_squared(shaft.centre())
        })
    }

    /// Where a segment first meets a door for which `counts` is true, as that would stand if it were closed.
    pub(crate) fn first_door_on(&self, ends: [Vec3; 2], counts: impl Fn(&Passage) -> bool) -> Option<Vec3> {
        let mut first: Option<f32> = None;
        self.visit_doors(ends[0].midpoint(ends[1]), ends[0].distance(ends[1]) / 2.0, |passage, door| {
            if let Some(share) = door.crossing(ends, 0.01).filter(|_| counts(passage)) {
                first = Some(first.map_or(share, |first| first.min(share)));
            }
        });
        first.map(|share| ends[0].lerp(ends[1], share))
    }

    /// Returns whether meshes must be edited again, and where paths may have opened or closed.
    pub(super) fn take_changes(&mut self) -> (bool, impl Iterator<Item = (Bounds, bool)>) {
        if self.has_moved {
            self.reindex();
        }
        (std::mem::take(&mut self.has_moved), self.changes.drain(..))
    }

    fn reindex(&mut self) {
        let doors = self.all.iter().zip(0..).filter_map(|(passage, index)| match &passage.kind {
            PassageKind::Door(door) => Some((door, index)),
            _ => None,
        });
        self.door_reach = doors.clone().map(|(door, _)| 1.5 * door.doorway.along().1 + door.height).fold(0.0, f32::max);
        self.doors.rebuild(doors.map(|(door, index)| (door.doorway.centre(), index)));
        let lifts =
            self.all.iter().filter_map(|it| if let PassageKind::Lift(lift) = &it.kind { Some(lift) } else { None });
        self.shafts = lifts.flat_map(|lift| [0.0, 1.0].map(|stop| lift.footprint(stop))).collect();
    }
}
