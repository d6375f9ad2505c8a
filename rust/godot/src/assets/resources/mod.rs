//! The classes that hold data.

mod animation_map;
mod attack;
mod patrol_stop;
mod profile;
mod routine;
mod stimulus;
mod variant;
mod variant_identity;

pub use animation_map::{AnimationSlot, WaryAnimationMap};
pub use attack::{WaryAttack2D, WaryAttack3D, new_attack};
pub use patrol_stop::{WaryPatrolStop2D, WaryPatrolStop3D};
pub use profile::WaryProfile;
pub use routine::{WaryRoutine, WaryRoutineEntry};
pub use stimulus::{WaryStimulus2D, WaryStimulus3D, new_stimulus};
pub use variant::WaryVariant;
pub use variant_identity::{find_variant, variant_identity};
