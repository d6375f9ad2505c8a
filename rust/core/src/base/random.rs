//! One portable random stream per agent, so that no agent's draws disturb another's.

use glam::Vec3;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::geometry::turned;

#[derive(Clone, Debug)]
pub(crate) struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A new independent stream, seeded from this one.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.next_u64())
    }

    /// The generator's state and increment.
    pub fn to_numbers(&self) -> (u64, u64) {
        transcode(&self.0).unwrap_or_default()
    }

    pub fn from_numbers(numbers: (u64, u64)) -> Option<Self> {
        transcode(&numbers).map(Self)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.fraction() * count as f32) as usize
    }

    /// A level offset, spread evenly over a disc.
    pub fn in_disc(&mut self, radius: f32) -> Vec3 {
        let distance = radius * self.fraction().sqrt();
        turned(Vec3::X * distance, self.fraction() * std::f32::consts::TAU)
    }
}

impl Default for Random {
    fn default() -> Self {
        Self::new(0)
    }
}

/// Serde is the only way to a generator's two numbers.
fn transcode<T: serde::de::DeserializeOwned>(value: &impl serde::Serialize) -> Option<T> {
    postcard::from_bytes(&postcard::to_stdvec(value).ok()?).ok()
}
