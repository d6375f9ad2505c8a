//! What a tick needs to know of every actor, kept apart from the actors so that it scans little memory.

use glam::Vec3;
use slotmap::SecondaryMap;

use super::ActorKey;
use crate::actor::Actor;
use crate::avoidance::Neighbour;
use crate::grid::Grid;
use crate::movement::Mobile;

/// The index is rebuilt when anyone has moved this far from where it has them.
const INDEX_SLACK: f32 = 0.75;
/// Bodies whose feet are this far apart in height ignore each other.
const STOREY: f32 = 1.5;

/// When an actor needs attention.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Schedule {
    /// When it must next think, on the simulation's clock.
    pub due: f64,
    /// The simulation's time at which the actor's own clock read zero.
    pub epoch: f64,
    pub moving: bool,
    pub paused: bool,
    /// Whether its body's motor runs, even while it stands.
    pub is_driven: bool,
    /// From a load until its level is ready, `paused` is set, and this is what it will go back to.
    pub paused_after_load: Option<bool>,
    /// Ticks until its first look.
    pub blind_ticks: u8,
    /// Ticks for which it has been waiting for a path.
    pub path_wait: u16,
    /// Ticks for which it goes on as it was, with no need to look at the actor.
    pub coast_ticks: u8,
    /// The speed up to which it can touch nobody before its next turn to steer.
    pub clear_speed: f32,
    /// Spreads the turns that bodies take over the ticks.
    pub phase: u32,
}

impl Schedule {
    /// Whether the game has paused the actor.
    pub fn is_paused_by_game(&self) -> bool {
        self.paused_after_load.unwrap_or(self.paused)
    }

    /// Moves its times on, so that the actor does not notice that the world's clock has.
    pub fn postpone(&mut self, seconds: f64) {
        self.due += seconds;
        self.epoch += seconds;
    }

    /// Brings an actor's clock up to the simulation's.
    pub fn wind(&self, actor: &mut Actor, now: f64) {
        if !self.paused {
            actor.now = now - self.epoch;
        }
    }

    /// Gets an actor ready for a change, and has it think about that change soon.
    pub fn stir(&mut self, actor: &mut Actor, now: f64) {
        self.wind(actor, now);
        (self.due, self.coast_ticks) = (now, 0);
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Member {
    /// With no radius if nobody need walk round it.
    body: Neighbour,
    indexed_at: Vec3,
}

/// Where everyone is, for finding neighbours.
#[derive(Clone, Debug, Default)]
pub(super) struct Crowd {
    members: SecondaryMap<ActorKey, Member>,
    grid: Grid<ActorKey>,
    is_indexed: bool,
    /// No body has a greater radius.
    widest: f32,
}

impl Crowd {
    pub fn place(&mut self, key: ActorKey, body: Neighbour) {
        self.widest = self.widest.max(body.radius);
        if let Some(member) = self.members.get_mut(key) {
            member.body = body;
            self.is_indexed &= member.indexed_at.distance_squared(body.position) <= INDEX_SLACK * INDEX_SLACK;
        } else {
            self.members.insert(key, Member { body, ..Member::default() });
            self.is_indexed = false;
        }
    }

    /// Moves a body on at its velocity, and returns by how much.
    pub fn coast(&mut self, key: ActorKey, delta: f32) -> Vec3 {
        let body = self.members[key].body;
        let offset = body.velocity * delta;
        self.place(key, Neighbour { position: body.position + offset, ..body });
        offset
    }

    pub fn feet(&self, key: ActorKey) -> Option<Vec3> {
        self.members.get(key).map(|member| member.body.position)
    }

    pub fn body(&self, key: ActorKey) -> Neighbour {
        self.members.get(key).map(|member| member.body).unwrap_or_default()
    }

    pub fn remove(&mut self, key: ActorKey) {
        self.members.remove(key);
        self.is_indexed = false;
    }

    /// Call it before a pass of [`Self::within`] or [`Self::find_near`].
    pub fn index(&mut self) {
        if !std::mem::replace(&mut self.is_indexed, true) {
            self.grid.rebuild(self.members.iter_mut().map(|(key, member)| {
                member.indexed_at = member.body.position;
                (member.indexed_at, key)
            }));
        }
    }

    /// Visits those whose feet are within `radius`, with their squared distance, in no set order.
    pub fn within(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(ActorKey, &Neighbour, f32)) {
        self.grid.within(centre, radius + INDEX_SLACK, |key, _| {
            let body = &self.members[key].body;
            let squared = body.position.distance_squared(centre);
            if squared <= radius * radius {
                visit(key, body, squared);
            }
        });
    }

    /// How many stand within `radius`.
    pub fn count_standing(&self, centre: Vec3, radius: f32) -> u32 {
        let mut count = 0;
        self.within(centre, radius, |_, body, _| count += u32::from(body.is_standing() && body.radius > 0.0));
        count
    }

    /// Lists the others on a body's storey whose gap to it is at most `reach`, with that gap, nearest first.
    pub fn find_near(&self, key: ActorKey, body: &Mobile, reach: f32, found: &mut Vec<(f32, ActorKey, Neighbour)>) {
        found.clear();
        let range = body.radius + self.widest + reach + INDEX_SLACK;
        self.grid.within(body.feet, range.hypot(STOREY + INDEX_SLACK), |other, _| {
            let neighbour = &self.members[other].body;
            let gap = neighbour.gap(body.feet, body.radius);
            let is_level = (neighbour.position.y - body.feet.y).abs() < STOREY;
            if gap <= reach && other != key && neighbour.radius > 0.0 && is_level {
                found.push((gap, other, *neighbour));
            }
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }
}

crate::save::persist! {
    Schedule as Schedule { moving, paused, blind_ticks, path_wait, coast_ticks, clear_speed, phase }
        + world_times { due, epoch }
        - unsaved { is_driven, paused_after_load }
}
