//! How much light a lamp sheds on a point, by the curves that Godot's renderers use.

use glam::Vec3;

/// A lamp as it is now.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    /// Its energy, times the luminance of its colour. Negative for a lamp that takes light away.
    pub power: f32,
    /// Where it is, its range, and the exponent of its falloff. None for the sun.
    pub bulb: Option<(Vec3, f32, f32)>,
    /// The unit vector that it shines along.
    pub direction: Vec3,
    /// For a spot, the cosine of its half angle, and its angle attenuation.
    pub cone: Option<(f32, f32)>,
    /// How much of its light a shadow takes away, from 0 to 1.
    pub shadow: f32,
}

/// How far toward the sun a shadow is looked for.
const SUN_DISTANCE: f32 = 500.0;

impl Lamp {
    /// The light on a point that is in no shadow.
    pub fn shed_on(&self, point: Vec3) -> f32 {
        let Some((position, range, decay)) = self.bulb else { return self.power };
        let (way, distance) = (point - position).normalize_and_length();
        let window = (1.0 - (distance / range).powi(4)).max(0.0).powi(2);
        let cone = self.cone.map_or(1.0, |(cos_edge, attenuation)| {
            let rim = (1.0 - way.dot(self.direction).max(cos_edge)) / (1.0 - cos_edge);
            1.0 - rim.max(1e-4).powf(1.0 / attenuation)
        });
        let light = self.power * window * distance.max(1e-4).powf(-decay) * cone;
        if light.is_finite() { light } else { 0.0 }
    }

    /// Where a shadow ray to a point starts. From a bulb, it misses a lantern's own collider.
    pub fn source(&self, point: Vec3) -> Vec3 {
        self.bulb.map_or(point - self.direction * SUN_DISTANCE, |(position, ..)| position)
    }
}
