//! Keeps bodies apart on a waypoint network, where only the colliders can say what ground lies beside a link.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;

use super::steering::standing;
use super::{Mobile, Mover};
use crate::avoidance::Neighbour;
use crate::geometry::{flat, flat_distance, nearest_on_segment, turned};
use crate::waypoints::{Solids, Ways};

/// A sidestep needs room for this many seconds beyond those for which it is held.
const LOOK_AHEAD: f32 = 0.15;
/// The gap that a body leaves when it makes room. Places are tried this far apart, and this many each way.
const GAP: f32 = 0.1;
const PLACES: u8 = 40;
/// What each metre further from the target adds to a place's cost. A body that backs out of range only comes in again.
const RETREAT: f32 = 2.0;

impl Mover {
    /// Chooses the detour, if any. With no room for one, the body keeps to its path and passes through.
    pub(super) fn steer_on_network(
        &mut self,
        body: &Mobile,
        mut ways: Ways,
        was_off_path: bool,
        neighbours: &[Neighbour],
        interval: f32,
    ) {
        let Some(trek) = self.journey(body.now).and_then(|journey| journey.trek.as_deref_mut()) else { return };
        let detour = trek.leeway(body.feet, &mut ways).and_then(|(direction, to_go)| {
            let mover = self.as_avoider(body, direction, to_go);
            self.avoider.steer(&mover, neighbours, interval, |point| point)
        });
        self.detour = detour.filter(|&velocity| ways.has_room(body.feet, velocity * (interval + LOOK_AHEAD)));
        if was_off_path && self.detour.is_none() {
            let trek = self.journey(body.now).and_then(|journey| journey.trek.as_deref_mut());
            trek.into_iter().for_each(|trek| trek.rejoin(body.feet, &mut ways));
        }
    }

    /// Whether the body stands on a network with nowhere to go, and so may have stopped inside another.
    pub(crate) fn may_make_room(&self, body: &Mobile) -> bool {
        let is_still = self.desired_velocity == Vec3::ZERO && !self.is_travelling() && self.crossing.is_none();
        body.network.is_some() && body.profile.avoidance_enabled && is_still
    }

    /// Has a body that stands inside another shuffle to a free place nearby, without running into its target.
    pub(crate) fn make_room(
        &mut self,
        body: &Mobile,
        neighbours: &[Neighbour],
        target: Option<Vec3>,
        solids: &mut dyn Solids,
    ) {
        let is_free = |offset: Vec3, gap: f32| {
            standing(neighbours)
                .all(|other| flat_distance(other.position, body.feet + offset) >= other.radius + body.radius + gap)
        };
        let Some(network) = body.network.filter(|_| !is_free(Vec3::ZERO, -GAP)) else { return };
        let target = target.map(|target| flat(target - body.feet));
        let is_clear = |offset: &Vec3| {
            target.is_none_or(|it| {
                nearest_on_segment(Vec3::ZERO, *offset, it).distance(it) >= it.length().min(3.0 * body.radius)
            })
        };
        let cost = |offset: &Vec3| {
            offset.length() + target.map_or(0.0, |it| RETREAT * (it.distance(*offset) - it.length()).max(0.0))
        };
        let along = |eighth: u8| {
            let step = turned(Vec3::X * GAP, f32::from(eighth) * FRAC_PI_4);
            (1..=PLACES).map(|place| step * f32::from(place)).find(|&offset| is_free(offset, GAP))
        };
        let eighths = (0..8).step_by(if body.figure.is_side_on { 4 } else { 1 });
        let mut offsets: Vec<_> = eighths.filter_map(along).filter(is_clear).collect();
        offsets.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let mut ways = body.ways(network, solids);
        (self.shuffle, self.detour) = (offsets.into_iter().find(|&offset| ways.has_room(body.feet, offset)), None);
    }

    /// This tick's part of a shuffle. Having somewhere to go ends it.
    pub(super) fn shuffle_on(&mut self, body: &Mobile) -> Option<Vec3> {
        let left = self.shuffle.take().filter(|_| !self.is_travelling())?;
        let offset = left.clamp_length_max(body.speed * body.delta);
        self.shuffle = (offset != left && offset != Vec3::ZERO).then_some(left - offset);
        Some(offset)
    }
}
