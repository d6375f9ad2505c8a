//! The senses, which turn the world into stimuli. No other code reads where a target really is.

mod crime;
mod evidence;
pub mod light;
pub mod occlusion;
mod senses;
mod shapes;
mod sight;
mod standing;
mod stimulus;
mod target;
#[cfg(test)]
mod tests;
mod volume;
mod zone;

pub use crime::Crime;
pub use evidence::{Evidence, EvidenceKind};
pub(crate) use senses::{LookResult, Observer};
pub use senses::{Senses, Switches};
pub(crate) use shapes::Extent;
pub use shapes::{RoundedBox, sample_points};
pub(crate) use sight::View;
pub use sight::{Eye, SightReason, Sighting};
pub use standing::TargetStatus;
pub use stimulus::{Noise, Sense, Stimulus};
pub use target::DEFAULT_FACTION;
pub(crate) use target::TargetMotion;
pub use target::{LightMode, MAX_SAMPLE_POINTS, Target, TargetConfig};
pub use volume::{Volume, Volumes};
pub(crate) use zone::Zones;
pub use zone::{Access, Zone, ZoneKind, ZoneRules, ZoneShape};
