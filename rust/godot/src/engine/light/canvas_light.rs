//! The light of a 2D scene: textures laid over a tint.

use std::collections::HashMap;

use glam::Vec3;
use godot::classes::gradient_texture_2d::Fill;
use godot::classes::light_2d::BlendMode;
use godot::classes::{DirectionalLight2D, GradientTexture2D, Image, Light2D, PointLight2D, Texture2D};
use godot::prelude::*;

use crate::engine::{EngineVector, vec3, vector};

/// The width and height at which a light's texture is cached.
const SAMPLE_SIZE: i32 = 64;

/// A 2D light as it is now.
#[derive(Clone)]
pub(super) struct CanvasLight {
    color: Color,
    /// Negative for one that takes light away.
    energy: f32,
    /// Its texture, and the transform from world pixels to texture coordinates. None for a directional light.
    patch: Option<(Gd<Texture2D>, Transform2D)>,
    /// Its position, or for a directional light the offset to it from any point.
    source: Vec3,
    pub has_shadow: bool,
}

/// The images of light textures, each read once. None for one that cannot be read, as on a server.
#[derive(Default)]
pub(super) struct TextureCache(HashMap<InstanceId, Option<Gd<Image>>>);

/// A point light's texture, and the transform from texture coordinates to the world.
fn placement(light: &Gd<PointLight2D>) -> Option<(Gd<Texture2D>, Transform2D)> {
    let texture = light.get_texture()?;
    let size = texture.get_size() * light.get_texture_scale();
    let local = Transform2D::IDENTITY.scaled(size).translated(light.get_texture_offset() - size / 2.0);
    Some((texture, light.get_global_transform() * local)).filter(|(_, it)| it.is_finite() && it.determinant() != 0.0)
}

/// The centre of the area that a point light covers, and its range.
pub(super) fn reach(light: &Gd<PointLight2D>) -> (Vec3, f32) {
    placement(light).map_or((Vec3::ZERO, 0.0), |(_, patch)| {
        (vec3(patch * Vector2::splat(0.5)), (vec3(patch.a).length() + vec3(patch.b).length()) / 2.0)
    })
}

impl CanvasLight {
    /// None for a light that is off.
    pub fn read(light: &Gd<Light2D>) -> Option<Self> {
        if !light.is_enabled() || light.is_editor_only() || !light.get_energy().is_finite() {
            return None;
        }
        let (patch, source) = match light.clone().try_cast::<DirectionalLight2D>() {
            Ok(sun) => (
                None,
                -sun.get_global_transform().b.to_axes().normalize_or_zero() * sun.get_max_distance() / Vector2::units(),
            ),
            Err(light) => {
                let (texture, patch) = placement(&light.clone().try_cast().ok()?)?;
                (Some((texture, patch.affine_inverse())), vec3(light.get_global_position()))
            }
        };
        let energy = light.get_energy() * if light.get_blend_mode() == BlendMode::SUB { -1.0 } else { 1.0 };
        Some(Self { color: light.get_color(), energy, patch, source, has_shadow: light.is_shadow_enabled() })
    }

    /// The light on a point that is in no shadow, and where a shadow ray to it starts.
    pub fn illuminate(&self, point: Vec3, textures: &mut TextureCache) -> (f32, Vec3) {
        let (color, source) = match &self.patch {
            Some((texture, to_patch)) => {
                (self.color * textures.sample(texture, *to_patch * vector::<Vector2>(point)), self.source)
            }
            None => (self.color, point + self.source),
        };
        (color.luminance() as f32 * color.a * self.energy, source)
    }
}

impl TextureCache {
    fn sample(&mut self, texture: &Gd<Texture2D>, at: Vector2) -> Color {
        if !Rect2::new(Vector2::ZERO, Vector2::ONE).contains_point(at) {
            return Color::TRANSPARENT_BLACK;
        }
        // A gradient has no picture without a renderer.
        if let Ok(texture) = texture.clone().try_cast::<GradientTexture2D>() {
            let along = texture.get_fill_to() - texture.get_fill_from();
            let offset = at - texture.get_fill_from();
            let share = match texture.get_fill() {
                Fill::LINEAR => offset.dot(along) / along.length_squared(),
                Fill::SQUARE => offset.x.abs().max(offset.y.abs()) / along.x.abs().max(along.y.abs()),
                _ => offset.length() / along.length(),
            };
            let share = if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 };
            return texture.get_gradient().map_or(Color::TRANSPARENT_BLACK, |mut gradient| gradient.sample(share));
        }
        if self.0.len() == self.0.capacity() {
            self.0.retain(|texture, _| texture.lookup_validity());
        }
        let pixel = (at * SAMPLE_SIZE as f32).to_vector2i().clamp(Vector2i::ZERO, Vector2i::splat(SAMPLE_SIZE - 1));
        match self.0.entry(texture.instance_id()).or_insert_with(|| image_of(texture)) {
            Some(image) => image.get_pixelv(pixel),
            None => Color::WHITE.with_alpha((1.0 - 2.0 * at.distance_to(Vector2::splat(0.5))).max(0.0)),
        }
    }
}

fn image_of(texture: &Gd<Texture2D>) -> Option<Gd<Image>> {
    if texture.is_class("PlaceholderTexture2D") {
        super::report_stripped(texture.instance_id(), "this texture, so its lights count as a round glow");
    }
    let mut image = texture.get_image().filter(|image| !image.is_empty())?.duplicate_resource();
    if image.is_compressed() && image.decompress() != godot::global::Error::OK {
        return None;
    }
    image.resize(SAMPLE_SIZE, SAMPLE_SIZE);
    Some(image)
}
