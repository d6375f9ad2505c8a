use godot::prelude::*;
use wary_core::agent::Component;
use wary_core::perception::Sense;
use wary_twin::twin;

use super::{config_warnings, lifecycle, senses};
use crate::assets::WaryProfile;
#[twin]
use crate::assets::WaryStimulus3D;
use crate::bridge::ComponentLink;
#[twin]
use crate::engine::Notification3D;
use crate::engine::{EngineTransform, EngineVector};

#[twin]
/// A guard's eyes and ears. It works with or without an agent.
///
/// At its body's origin it sees from «head height|the middle, or from the head if the body is seen from the side».
/// Moved anywhere else«, or put under a `BoneAttachment3D`|», it sees from
/// where it is. It looks along its own «-Z, or +Z|+X, or -X» if the agent has `use_model_front`.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryPerception3D {
    /// The tuning to use when the body has no agent with a profile. With none, the defaults.
    #[export]
    #[var(set)]
    profile: Option<Gd<WaryProfile>>,
    /// Whether this one body sees. The profile's `sight_enabled` must be on too.
    #[export_group(name = "Senses")]
    #[export]
    #[var(get, set)]
    sight_enabled: PhantomVar<bool>,
    /// Whether this one body hears. The profile's `hearing_enabled` must be on too.
    #[export]
    #[var(get, set)]
    hearing_enabled: PhantomVar<bool>,
    /// Whether this one body feels damage. The profile's `damage_enabled` must be on too.
    #[export]
    #[var(get, set)]
    damage_enabled: PhantomVar<bool>,
    /// Whether this one body feels a bump. The profile's `touch_enabled` must be on too.
    #[export]
    #[var(get, set)]
    touch_enabled: PhantomVar<bool>,
    /// Whether this one body shares detections with allies. The profile's `team_enabled` must be on too.
    #[export]
    #[var(get, set)]
    team_enabled: PhantomVar<bool>,
    #[init(val = ComponentLink::with_dimension(Component::Perception, base.to_init_gd().instance_id(), Vector3::DIMENSION))]
    link: ComponentLink,
    base: Base<Node3D>,
}
#[twin]
super::impl_linked!(WaryPerception3D: ComponentNode);

#[twin]
#[godot_api]
impl INode3D for WaryPerception3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        config_warnings::of(self)
    }

    fn on_notification(&mut self, what: Notification3D) {
        lifecycle::notify_linked(self, what);
    }
}

#[twin]
#[godot_api]
impl WaryPerception3D {
    /// A sense has picked something up. Sight emits it at every look, about ten times a second, for each target seen.
    #[signal]
    fn perceived(stimulus: Gd<WaryStimulus3D>);

    /// A target that was seen no longer is. It is null if it has been freed.
    #[signal]
    fn sight_lost(target: Option<Gd<Node3D>>);

    /// This guard is the first of its side to notice `evidence`: a `WaryEvidence3D`, or the body of a dead agent.
    /// `kind` is a `Wary.EVIDENCE_` constant.
    #[signal]
    fn evidence_found(evidence: Option<Gd<Node3D>>, kind: i64);

    /// Whether the last look saw a target's body. In a crowd, a look stops at the nearest four.
    #[func]
    fn can_see(&self, target: Option<Gd<Node3D>>) -> bool {
        senses::can_see(&self.link, target.map(Gd::upcast))
    }

    /// Why a target's body is or is not seen, as of the last look.
    ///
    /// `visible` is a bool. `reason` is `"visible"`, `"out_of_range"`, `"outside_cone"`, `"occluded"`, `"obscured"`,
    /// `"too_dark"`,
    /// `"invisible"`, `"hidden"`, `"not_hostile"`, `"sight_disabled"`, `"not_a_target"` or `"not_looked_yet"`. `collider` is what
    /// blocked a ray, or null, and `distance` is from the eye. `rate`, the meter's gain each second, is the product of
    /// `exposure`, `light`, `visibility`, `angle_factor`, `distance_factor`, `clarity`, `wariness` and `crowd_factor`, over
    /// `detection_time`.
    ///
    /// `minds` says whether the sight of the target raises the meter, and `attitude` why: `"not_hostile"`, `"indifferent"`,
    /// `"allowed"`, `"leader"` or `"holding_fire"` if not, and otherwise `"conduct"`, `"trespassing"`, `"hostile"`, `"intruder"`,
    /// `"seen_through"`, `"suspect_disguise"`, `"pursued"` or `"compromised"`. `zone` is the target's. `crime` is the kind that the
    /// agent holds against its disguise, or empty, and `informant` is who told it of that, or null if it perceived that itself.
    #[func]
    fn explain(&self, target: Option<Gd<Node3D>>) -> VarDictionary {
        senses::explain(&self.link, target.map(Gd::upcast))
    }

    /// The eye's global transform now, looking along its «-Z|+X». Draw vision cones from it.
    #[func]
    fn get_eye_transform(&self) -> Transform3D {
        EngineTransform::from_core(senses::eye_transform(&self.link))
    }

    #[func]
    fn get_sight_enabled(&self) -> bool {
        senses::is_enabled(&self.link, Sense::Sight)
    }

    #[func]
    fn set_sight_enabled(&mut self, enabled: bool) {
        senses::set_enabled(&self.link, Sense::Sight, enabled);
    }

    #[func]
    fn get_hearing_enabled(&self) -> bool {
        senses::is_enabled(&self.link, Sense::Hearing)
    }

    #[func]
    fn set_hearing_enabled(&mut self, enabled: bool) {
        senses::set_enabled(&self.link, Sense::Hearing, enabled);
    }

    #[func]
    fn get_damage_enabled(&self) -> bool {
        senses::is_enabled(&self.link, Sense::Damage)
    }

    #[func]
    fn set_damage_enabled(&mut self, enabled: bool) {
        senses::set_enabled(&self.link, Sense::Damage, enabled);
    }

    #[func]
    fn get_touch_enabled(&self) -> bool {
        senses::is_enabled(&self.link, Sense::Touch)
    }

    #[func]
    fn set_touch_enabled(&mut self, enabled: bool) {
        senses::set_enabled(&self.link, Sense::Touch, enabled);
    }

    #[func]
    fn get_team_enabled(&self) -> bool {
        senses::is_enabled(&self.link, Sense::Team)
    }

    #[func]
    fn set_team_enabled(&mut self, enabled: bool) {
        senses::set_enabled(&self.link, Sense::Team, enabled);
    }

    #[func]
    fn set_profile(&mut self, profile: Option<Gd<WaryProfile>>) {
        self.link.set_profile(&mut self.profile, profile);
    }
}
