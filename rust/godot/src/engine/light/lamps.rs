//! Reads lamps of either dimension.

use glam::Vec3;
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::light_3d::Param;
use godot::classes::{CanvasItem, CanvasModulate, DirectionalLight3D, Light2D, Light3D, PointLight2D, SpotLight3D};
use godot::prelude::*;
use wary_core::perception::light::Lamp;

use super::canvas_light::{
    CanvasLight, {self},
};
use super::luminance;
use crate::engine::{WorldRef, vec3};
use crate::support::check;

/// A node's current contribution to the light.
pub(super) enum LightSource {
    Lamp(Lamp),
    CanvasLight(CanvasLight),
    /// It sets the ambient level of a 2D world.
    Tint(f32),
}

impl LightSource {
    /// None for one that is off or gone.
    pub fn read(node: &Gd<Node>) -> Option<Self> {
        if !node.is_instance_valid() {
            return None;
        }
        match_class! { node.clone(),
            lamp @ Light3D => read(&lamp).map(Self::Lamp),
            light @ Light2D => light.is_visible_in_tree().then(|| CanvasLight::read(&light))?.map(Self::CanvasLight),
            tint @ CanvasModulate => tint.is_visible_in_tree().then(|| Self::Tint(tint.get_color().luminance() as f32)),
            _ => None,
        }
    }
}

/// The world that a lamp lights. One on a layer that stays on the screen, such as a HUD's, lights none.
pub(super) fn world_of(node: &Gd<Node>) -> Option<WorldRef> {
    let layer = node.clone().try_cast::<CanvasItem>().ok().and_then(|item| item.get_canvas_layer_node());
    WorldRef::around(node).filter(|_| layer.is_none_or(|layer| layer.is_following_viewport()))
}

/// Where a lamp is, and its range. None for one that lights all its world.
pub(super) fn reach_of(node: &Gd<Node>) -> Option<(Vec3, f32)> {
    match_class! { node.clone(),
        lamp @ Light3D => reach(&lamp),
        light @ PointLight2D => Some(canvas_light::reach(&light)),
        _ => None,
    }
}

/// A lamp's position and range. None for a directional light. The range is 0 if the position is not finite.
fn reach(lamp: &Gd<Light3D>) -> Option<(Vec3, f32)> {
    lamp.clone().try_cast::<DirectionalLight3D>().is_err().then(|| {
        let position = vec3(lamp.get_global_position());
        if check::is_usable(position) { (position, lamp.get_param(Param::RANGE).max(0.0)) } else { (Vec3::ZERO, 0.0) }
    })
}

/// None for a lamp that is off.
fn read(lamp: &Gd<Light3D>) -> Option<Lamp> {
    let lights_only_the_sky =
        || lamp.clone().try_cast::<DirectionalLight3D>().is_ok_and(|sun| sun.get_sky_mode() == SkyMode::SKY_ONLY);
    if !lamp.is_visible_in_tree() || lamp.is_editor_only() || lights_only_the_sky() {
        return None;
    }
    let power = lamp.get_param(Param::ENERGY) * luminance(lamp.get_color());
    let cone = || (lamp.get_param(Param::SPOT_ANGLE).to_radians().cos(), lamp.get_param(Param::SPOT_ATTENUATION));
    power.is_finite().then(|| Lamp {
        power: if lamp.is_negative() { -power } else { power },
        bulb: reach(lamp).map(|(position, range)| (position, range, lamp.get_param(Param::ATTENUATION))),
        direction: -vec3(lamp.get_global_basis().col_c()).normalize_or(Vec3::Y),
        cone: lamp.clone().try_cast::<SpotLight3D>().is_ok().then(cone),
        shadow: if lamp.has_shadow() { lamp.get_param(Param::SHADOW_OPACITY) } else { 0.0 },
    })
}
