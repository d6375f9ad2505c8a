//! Spaces out bodies that are seen from the side. They pass through each other, and so may stop inside each other.

use glam::Vec3;

use super::{Mobile, Mover};
use crate::avoidance::Neighbour;
use crate::geometry::{flat, nearest_on_segment};
use crate::waypoints::Solids;

/// The gap that a body leaves when it makes room. Places are tried this far apart, and this many each way.
const GAP: f32 = 0.1;
const PLACES: u8 = 40;
/// What each metre further from the target adds to a place's cost. A body that backs out of range only comes in again.
const RETREAT: f32 = 2.0;

impl Mover {
    /// Whether the body is seen from the side and has nowhere to go, and so may have stopped inside another.
    pub(crate) fn may_make_room(&self, body: &Mobile) -> bool {
        let is_still = self.desired_velocity == Vec3::ZERO && !self.is_travelling() && self.crossing.is_none();
        body.figure.is_side_on && body.profile.avoidance_enabled && is_still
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
            let mut standing = neighbours.iter().filter(|other| other.is_standing());
            standing.all(|other| other.gap(body.feet + offset, body.radius) >= gap)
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
        let along = |way: Vec3| (1..=PLACES).map(|place| way * GAP * f32::from(place)).find(|&it| is_free(it, GAP));
        let mut offsets: Vec<_> = [Vec3::X, Vec3::NEG_X].into_iter().filter_map(along).filter(is_clear).collect();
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
