//! Reads 2D lights, and blends them as the canvas renderer does.

use std::ops::RangeInclusive;

use glam::Vec3;
use godot::classes::light_2d::BlendMode;
use godot::classes::{DirectionalLight2D, Light2D, PointLight2D, Texture2D};
use godot::prelude::*;

use super::canvas::{Canvas, rgb};
use super::index::Reach;
use super::occluders::ShadowRay;
use super::receiver::CanvasReceiver;
use super::textures::TextureCache;
use crate::engine::{WorldRef, vec3};

/// The furthest that a directional light's shadow is looked for, in pixels.
const MAX_SHADOW_DISTANCE: f32 = 1e5;
/// The near plane of a point light's shadow map, as a share of its texture's diagonal.
const NEAR_PLANE: f32 = 1e-3;

/// A 2D light as it is now.
pub(super) struct CanvasLight {
    shape: Shape,
    color: Vec3,
    /// Its energy, times the alpha of its colour.
    energy: f32,
    blend_mode: BlendMode,
    layers: RangeInclusive<i32>,
    /// The colour of its shadows, if it has any.
    shadow: Option<Color>,
    shadow_mask: u32,
}

enum Shape {
    Point(PointLight),
    /// The offset toward the light over which shadows are looked for.
    Directional(Vector2),
}

struct PointLight {
    frame: InstanceId,
    transform: Transform2D,
    texture: Gd<Texture2D>,
    /// From the frame to texture coordinates.
    to_texture: Transform2D,
    /// Half the width of the square round it in which nothing casts a shadow, in its own pixels.
    near: f32,
    item_mask: u32,
    z_range: RangeInclusive<i32>,
}

impl PointLight {
    /// None for one that covers no area.
    fn read(light: &Gd<PointLight2D>) -> Option<Self> {
        let canvas = Canvas::of(&light.clone().upcast())?;
        let texture = light.get_texture()?;
        let size = texture.get_size() * light.get_texture_scale();
        let transform = canvas.transform * light.get_global_transform();
        let patch = transform * Transform2D::IDENTITY.scaled(size).translated(light.get_texture_offset() - size / 2.0);
        (patch.is_finite() && patch.determinant() != 0.0).then(|| Self {
            frame: canvas.frame,
            transform,
            texture,
            to_texture: patch.affine_inverse(),
            near: size.length() * NEAR_PLANE,
            item_mask: light.get_item_cull_mask() as u32,
            z_range: light.get_z_range_min()..=light.get_z_range_max(),
        })
    }

    /// Where a ray to a point leaves the near plane. That is why a torch on a wall's edge shines through the edge.
    fn ray_start(&self, point: Vector2) -> Vector2 {
        let local = (self.transform.affine_inverse() * point).abs();
        self.transform.origin.lerp(point, (self.near / local.x.max(local.y)).min(1.0))
    }

    /// The light masks of the receiver's sprites that it lights, combined.
    fn lit_masks(&self, receiver: &CanvasReceiver) -> u32 {
        let lit = receiver.sprites.iter().filter(|(mask, z)| mask & self.item_mask != 0 && self.z_range.contains(z));
        lit.fold(0, |masks, (mask, _)| masks | mask)
    }
}

/// The area that a light covers. None if it is outside the tree.
pub(super) fn reach(light: &Gd<Light2D>, world: &WorldRef) -> Option<Reach> {
    let Ok(light) = light.clone().try_cast::<PointLight2D>() else {
        return Some(Reach { frame: world.id(), sphere: None });
    };
    let canvas = Canvas::of(&light.clone().upcast())?;
    let transform = canvas.transform * light.get_global_transform();
    let size = light.get_texture().map_or(Vector2::ZERO, |texture| texture.get_size()) * light.get_texture_scale();
    let range = (vec3(transform.a * size.x).length() + vec3(transform.b * size.y).length()) / 2.0;
    let centre = vec3(transform * light.get_texture_offset());
    let sphere = if centre.is_finite() && range.is_finite() { (centre, range) } else { (Vec3::ZERO, 0.0) };
    Some(Reach { frame: canvas.frame, sphere: Some(sphere) })
}

impl CanvasLight {
    /// None for a light that is off.
    pub fn read(light: &Gd<Light2D>) -> Option<Self> {
        let color = light.get_color();
        let energy = light.get_energy() * color.a;
        if !light.is_visible_in_tree() || !light.is_enabled() || light.is_editor_only() || !energy.is_finite() {
            return None;
        }
        let shape = match light.clone().try_cast::<DirectionalLight2D>() {
            Ok(sun) => {
                let transform = Canvas::of(&sun.clone().upcast())?.transform * sun.get_global_transform();
                let distance = sun.get_max_distance().min(MAX_SHADOW_DISTANCE);
                Shape::Directional(-transform.b.normalized_or_zero() * distance)
            }
            Err(light) => Shape::Point(PointLight::read(&light.try_cast().ok()?)?),
        };
        Some(Self {
            shape,
            color: rgb(color),
            energy,
            blend_mode: light.get_blend_mode(),
            layers: light.get_layer_range_min()..=light.get_layer_range_max(),
            shadow: light.is_shadow_enabled().then(|| light.get_shadow_color()),
            shadow_mask: light.get_item_shadow_cull_mask() as u32,
        })
    }

    pub fn is_directional(&self) -> bool {
        matches!(self.shape, Shape::Directional(_))
    }

    /// Whether its ranges and masks take in a body. A directional light minds only the canvas layer.
    pub fn reaches(&self, receiver: &CanvasReceiver) -> bool {
        self.layers.contains(&receiver.canvas.layer)
            && match &self.shape {
                Shape::Point(light) => light.frame == receiver.canvas.frame && light.lit_masks(receiver) != 0,
                Shape::Directional(_) => true,
            }
    }

    /// Whether its shadows fall on a body that it reaches.
    pub fn shades(&self, receiver: &CanvasReceiver) -> bool {
        self.shadow.is_some()
            && match &self.shape {
                Shape::Point(light) => light.lit_masks(receiver) & self.shadow_mask != 0,
                Shape::Directional(_) => true,
            }
    }

    /// What it makes of the light at a point, out of shadow and in shadow. None outside its texture.
    pub fn blend(&self, under: Vec3, point: Vector2, textures: &mut TextureCache) -> Option<[Vec3; 2]> {
        let (color, alpha) = match &self.shape {
            Shape::Point(light) => {
                let at = light.to_texture * point;
                let is_inside = Rect2::new(Vector2::ZERO, Vector2::ONE).contains_point(at);
                let texel = is_inside.then(|| textures.sample(&light.texture, at))?;
                (rgb(texel) * self.color * self.energy, texel.a)
            }
            Shape::Directional(_) => (self.color, self.energy),
        };
        let shadow = self.shadow.unwrap_or(Color::TRANSPARENT_BLACK);
        Some([(color, alpha), (rgb(shadow), shadow.a * alpha)].map(|(color, alpha)| match self.blend_mode {
            BlendMode::SUB => under - color * alpha,
            BlendMode::MIX => under.lerp(color, alpha),
            _ => under + color * alpha,
        }))
    }

    pub fn ray_to(&self, point: Vector2) -> ShadowRay {
        let (from, is_mirrored) = match &self.shape {
            Shape::Point(light) => (light.ray_start(point), light.transform.determinant() < 0.0),
            // The renderer draws a directional light's shadow map mirrored.
            Shape::Directional(offset) => (point + *offset, true),
        };
        ShadowRay { ends: [from, point], mask: self.shadow_mask, is_mirrored }
    }
}
