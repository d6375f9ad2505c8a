//! Samples the textures of 2D lights, with or without a renderer.

use std::collections::HashMap;

use godot::classes::gradient_texture_2d::Fill;
use godot::classes::{GradientTexture2D, Image, Texture2D};
use godot::prelude::*;

/// The width and height at which a light's texture is cached.
const SAMPLE_SIZE: i32 = 64;

/// The images of light textures, each read once. None for one that cannot be read, as on a server.
#[derive(Default)]
pub(super) struct TextureCache(HashMap<InstanceId, Option<Gd<Image>>>);

impl TextureCache {
    /// The colour at texture coordinates from 0 to 1.
    pub fn sample(&mut self, texture: &Gd<Texture2D>, at: Vector2) -> Color {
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
