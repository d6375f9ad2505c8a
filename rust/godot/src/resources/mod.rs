//! The classes that hold data.

mod attack_3d;
mod patrol_stop_3d;
mod profile;
mod stimulus_3d;
mod variant;

pub use attack_3d::WaryAttack3D;
pub use patrol_stop_3d::WaryPatrolStop3D;
pub use profile::WaryProfile;
pub use stimulus_3d::WaryStimulus3D;
pub use variant::WaryVariant;
