//! Spaces that change the light in them, or thin the sight through them.

use glam::{Affine3A, Vec3};

use crate::base::ObjectId;

/// Through volumes that let less sight than this through, nothing is seen.
pub(super) const MIN_CLARITY: f32 = 0.05;

/// A box or a ball.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    /// From the world to where it reaches 1 along each axis.
    to_unit: Affine3A,
    centre: Vec3,
    /// Of a ball that holds it.
    radius: f32,
    is_round: bool,
    light: Option<f32>,
    /// The share of sight that is lost in each metre.
    opacity: f32,
}

impl Volume {
    /// `from_unit` places a shape that reaches 1 along each axis. None if that leaves it no room.
    pub fn new(from_unit: Affine3A, is_round: bool, light: Option<f32>, opacity: f32) -> Option<Self> {
        let (to_unit, axes) = (from_unit.inverse(), from_unit.matrix3);
        let radius = axes.x_axis.length() + axes.y_axis.length() + axes.z_axis.length();
        to_unit.is_finite().then_some(Self {
            to_unit,
            centre: from_unit.translation.into(),
            radius,
            is_round,
            light,
            opacity,
        })
    }

    fn holds(&self, point: Vec3) -> bool {
        let point = self.to_unit.transform_point3(point);
        if self.is_round { point.length_squared() <= 1.0 } else { point.abs().max_element() <= 1.0 }
    }

    /// The share of a line that is inside.
    fn share_of(&self, from: Vec3, to: Vec3) -> f32 {
        let (start, along) = (self.to_unit.transform_point3(from), self.to_unit.transform_vector3(to - from));
        let (enters, leaves) = if self.is_round {
            let nearest = -start.dot(along) / along.length_squared();
            let half = ((1.0 - (start + along * nearest).length_squared()).max(0.0) / along.length_squared()).sqrt();
            (nearest - half, nearest + half)
        } else {
            let along = Vec3::select(along.cmpeq(Vec3::ZERO), Vec3::splat(1e-12), along);
            let (low, high) = ((-1.0 - start) / along, (1.0 - start) / along);
            (low.min(high).max_element(), low.max(high).min_element())
        };
        (leaves.min(1.0) - enters.max(0.0)).max(0.0)
    }
}

/// The volumes of a world.
#[derive(Clone, Debug, Default)]
pub struct Volumes(Vec<(ObjectId, Volume)>);

impl Volumes {
    /// Adds a volume, changes it, or with none removes it.
    pub fn set(&mut self, id: ObjectId, volume: Option<Volume>) {
        self.0.retain(|(other, _)| *other != id);
        self.0.extend(volume.map(|volume| (id, volume)));
    }

    /// The light that the smallest volume round a point sets there, if any does.
    pub(crate) fn light_at(&self, point: Vec3) -> Option<f32> {
        let round =
            self.0.iter().map(|(_, volume)| volume).filter(|volume| volume.light.is_some() && volume.holds(point));
        round.min_by(|a, b| a.radius.total_cmp(&b.radius))?.light
    }

    /// Whether they let too little through for one point to be seen from another.
    pub fn obscure(&self, from: Vec3, to: Vec3) -> bool {
        self.clarity(from, to) < MIN_CLARITY
    }

    /// The share of sight that gets from one point to another.
    pub(crate) fn clarity(&self, from: Vec3, to: Vec3) -> f32 {
        if self.0.is_empty() || from == to {
            return 1.0;
        }
        let (middle, length) = (from.midpoint(to), from.distance(to));
        let is_near = |volume: &&Volume| {
            volume.opacity > 0.0 && volume.centre.distance_squared(middle) < (volume.radius + length / 2.0).powi(2)
        };
        let near = self.0.iter().map(|(_, volume)| volume).filter(is_near);
        near.map(|volume| (1.0 - volume.opacity).powf(length * volume.share_of(from, to))).product()
    }
}
