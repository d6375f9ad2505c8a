//! Estimates a 3D world's ambient light.

use godot::classes::environment::{AmbientSource, BgMode};
use godot::classes::{Environment, ProceduralSkyMaterial, RenderingServer, WorldEnvironment};
use godot::prelude::*;

use super::{luminance, report_stripped};
use crate::engine::{ByDimension, WorldRef, find_descendants};

pub(super) fn level(world: &WorldRef) -> f32 {
    let ByDimension::Three(world) = &world.0 else { return 0.0 };
    of_environment(world.get_environment().or_else(|| world.get_fallback_environment()))
}

/// The level that the game will have. The editor gives the world a preview environment if the scene has none.
pub(super) fn level_in_edited_scene(root: &Gd<Node>, world: &WorldRef) -> f32 {
    let ByDimension::Three(world) = &world.0 else { return 0.0 };
    let nodes = find_descendants::<WorldEnvironment>(root);
    let mut own =
        nodes.iter().filter(|node| node.get_viewport().and_then(|it| it.find_world_3d()).as_ref() == Some(world));
    of_environment(own.find_map(|node| node.get_environment()).or_else(|| world.get_fallback_environment()))
}

fn of_environment(environment: Option<Gd<Environment>>) -> f32 {
    let clear = || luminance(RenderingServer::singleton().get_default_clear_color());
    let Some(environment) = environment else { return clear() };
    let own = luminance(environment.get_ambient_light_color()) * environment.get_ambient_light_energy();
    let background = environment.get_bg_energy_multiplier();
    let level = match (environment.get_ambient_source(), environment.get_background()) {
        (AmbientSource::COLOR, _) => own,
        (AmbientSource::BG, BgMode::COLOR) => luminance(environment.get_bg_color()) * background,
        (AmbientSource::BG, BgMode::CLEAR_COLOR) => clear() * background,
        (AmbientSource::SKY, _) | (AmbientSource::BG, BgMode::SKY) => sky(&environment)
            .map_or(own, |sky| own + (sky * background - own) * environment.get_ambient_light_sky_contribution()),
        _ => 0.0,
    };
    if level.is_finite() { level } else { 0.0 }
}

/// None for a sky that only a renderer could tell the brightness of.
fn sky(environment: &Gd<Environment>) -> Option<f32> {
    let material = environment.get_sky()?.get_material()?;
    if material.is_class("PlaceholderMaterial") {
        report_stripped(
            environment.instance_id(),
            "its sky's material, so a procedural sky counts as the ambient colour",
        );
    }
    let sky = material.try_cast::<ProceduralSkyMaterial>().ok()?;
    let above = 0.7 * luminance(sky.get_sky_top_color()) + 0.3 * luminance(sky.get_sky_horizon_color());
    Some(above * sky.get_sky_energy_multiplier() * sky.get_energy_multiplier())
}
