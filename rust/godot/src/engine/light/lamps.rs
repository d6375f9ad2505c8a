//! Reads 3D lamps.

use glam::Vec3;
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, Light3D, SpotLight3D};
use godot::prelude::*;
use wary_core::perception::light::Lamp;

use super::luminance;
use crate::engine::vec3;
use crate::support::check;

/// A 3D light as it is now.
pub(super) struct SceneLamp {
    pub lamp: Lamp,
    /// The render layers that it lights, and those that cast its shadows.
    pub cull_mask: u32,
    pub caster_mask: u32,
    /// Whether the faces that are turned away from it cast its shadows, in place of those turned to it.
    pub reverses_faces: bool,
}

/// A lamp's position and range. None for a directional light. The range is 0 if the position is not finite.
pub(super) fn reach(lamp: &Gd<Light3D>) -> Option<(Vec3, f32)> {
    lamp.clone().try_cast::<DirectionalLight3D>().is_err().then(|| {
        let position = vec3(lamp.get_global_position());
        if check::is_usable(position) { (position, lamp.get_param(Param::RANGE).max(0.0)) } else { (Vec3::ZERO, 0.0) }
    })
}

impl SceneLamp {
    /// None for a lamp that is off.
    pub fn read(light: &Gd<Light3D>) -> Option<Self> {
        let lights_only_the_sky =
            || light.clone().try_cast::<DirectionalLight3D>().is_ok_and(|sun| sun.get_sky_mode() == SkyMode::SKY_ONLY);
        if !light.is_visible_in_tree() || light.is_editor_only() || lights_only_the_sky() {
            return None;
        }
        let power = light.get_param(Param::ENERGY) * luminance(light.get_color());
        let cone = || (light.get_param(Param::SPOT_ANGLE).to_radians().cos(), light.get_param(Param::SPOT_ATTENUATION));
        power.is_finite().then(|| Self {
            lamp: Lamp {
                power: if light.is_negative() { -power } else { power },
                bulb: reach(light).map(|(position, range)| (position, range, light.get_param(Param::ATTENUATION))),
                direction: -vec3(light.get_global_basis().col_c()).normalize_or(Vec3::Y),
                cone: light.clone().try_cast::<SpotLight3D>().is_ok().then(cone),
                shadow: if light.has_shadow() { light.get_param(Param::SHADOW_OPACITY) } else { 0.0 },
            },
            cull_mask: light.get_cull_mask(),
            caster_mask: light.get_shadow_caster_mask(),
            reverses_faces: light.get_shadow_reverse_cull_face(),
        })
    }
}
