//! The scene's light at a point, worked out with no renderer.

mod ambient;
mod cache;
mod canvas;
mod canvas_light;
mod casters;
mod index;
mod lamps;
mod occluders;
mod receiver;
mod shadows;
mod textures;
mod tile_occluders;
mod trimeshes;
mod watch;

use std::collections::{HashMap, HashSet};

use canvas::Tints;
use canvas_light::CanvasLight;
use glam::{Affine3A, Vec3};
use godot::classes::LightOccluder2D;
use godot::prelude::*;
use index::{LightIndex, LightSource};
use occluders::Occluders;
use receiver::{CanvasReceiver, Receiver, Receivers};
use shadows::ShadowRays;
use textures::TextureCache;
use watch::Change;

use super::{EngineTransform, Space, WorldRef, find_descendants, vec3, vector};

/// A lamp that contributes less than this is not worth a shadow ray.
const MIN_SHADOWED_LIGHT: f32 = 0.002;

/// A place whose light is wanted.
pub struct LightQuery<'a> {
    /// Where it is.
    pub point: Vec3,
    /// The body that is there. Lights are matched against its meshes or sprites, and it casts no shadow.
    pub body: Option<InstanceId>,
    /// The physics layers that cast shadows in 3D.
    pub shadow_mask: u32,
    /// Agents' bodies, which cast no shadows in 3D.
    pub agent_bodies: &'a HashSet<InstanceId>,
}

/// Every lamp in the scene tree, and all that casts shadows. It does nothing until the first query.
#[derive(Default)]
pub struct Lights {
    is_wanted: bool,
    is_ready: bool,
    tick: u64,
    index: LightIndex,
    receivers: Receivers,
    /// By 3D world, in this tick.
    ambient: HashMap<InstanceId, f32>,
    shadows: ShadowRays,
    tints: Tints,
    textures: TextureCache,
    occluders: Occluders,
}

impl Lights {
    /// The lamps under `root` as they are now. It follows no changes, and so adds nothing to the scene.
    pub fn of_edited_scene(root: &Gd<Node>, world: &WorldRef) -> Self {
        let mut lights = Self { is_wanted: true, is_ready: true, ..Self::default() };
        watch::mark_all(root);
        lights.update(root);
        lights.ambient.insert(world.id(), ambient::level_in_edited_scene(root, world));
        lights
    }

    /// Takes the 2D occluders under a node to be at a displacement from where they are, or with none to be gone.
    pub fn displace(&mut self, node: &Gd<Node>, displacement: Option<Affine3A>) {
        let transform = Transform2D::from_affine(displacement.unwrap_or(Affine3A::ZERO));
        for occluder in find_descendants::<LightOccluder2D>(node) {
            self.occluders.displace(occluder.instance_id(), transform);
        }
    }

    /// Re-indexes what was added, removed or moved. It may run the game's code.
    pub fn update(&mut self, root: &Gd<Node>) {
        if !self.is_wanted {
            return;
        }
        if !std::mem::replace(&mut self.is_ready, true) {
            watch::watch_all(root);
        }
        self.tick += 1;
        self.ambient.clear();
        for (change, id) in watch::take_changes() {
            match change {
                Change::Lamp => self.index.reindex(id),
                Change::Tint => self.tints.add(id),
                Change::Occluder => self.occluders.reindex(id, false),
                Change::OccluderShape => self.occluders.reindex(id, true),
                Change::Collider => self.shadows.add_collider(id),
            }
        }
        self.index.poll();
        self.tints.begin_tick();
        self.occluders.begin_tick();
        self.shadows.begin_tick();
        self.receivers.begin_tick();
    }

    /// The light at a point from 0 to 1, and how many shadow rays that took. None until the tick after the first query.
    pub fn level(&mut self, space: &mut Space, query: &LightQuery) -> Option<(f32, u32)> {
        self.is_wanted = true;
        if !self.is_ready {
            return None;
        }
        let mut rays = 0;
        let level = match &*self.receivers.get(space.world(), query.body) {
            Receiver::Meshes(layers) => self.level_3d(space, query, *layers, &mut rays),
            Receiver::Canvas(receiver) => self.level_2d(space.world().id(), query, receiver, &mut rays),
        };
        Some((if level.is_finite() { level.clamp(0.0, 1.0) } else { 0.0 }, rays))
    }

    fn level_3d(&mut self, space: &mut Space, query: &LightQuery, layers: u32, rays: &mut u32) -> f32 {
        let world = space.world().id();
        let mut level = *self.ambient.entry(world).or_insert_with(|| ambient::level(space.world()));
        for (_, source) in self.index.near(world, world, query.point, self.tick) {
            let LightSource::Lamp(source) = source else { continue };
            if source.cull_mask & layers == 0 {
                continue;
            }
            let light = source.lamp.shed_on(query.point);
            let is_shaded = source.lamp.shadow > 0.0
                && light.abs() > MIN_SHADOWED_LIGHT
                && self.shadows.is_shaded(space, source, query, rays);
            level += if is_shaded { light * (1.0 - source.lamp.shadow) } else { light };
        }
        level
    }

    fn level_2d(&mut self, world: InstanceId, query: &LightQuery, receiver: &CanvasReceiver, rays: &mut u32) -> f32 {
        let canvas = &receiver.canvas;
        let point = canvas.transform * vector::<Vector2>(query.point);
        let mut lights: Vec<(u64, &CanvasLight)> = Vec::new();
        for (order, source) in self.index.near(world, canvas.frame, vec3(point), self.tick) {
            if let LightSource::CanvasLight(light) = source
                && light.reaches(receiver)
            {
                lights.push((order, light));
            }
        }
        // The renderer's order, which matters to Mix mode.
        lights.sort_by_key(|&(order, light)| (!light.is_directional(), order));
        let mut color = self.tints.of(canvas.rid);
        for (_, light) in lights {
            let Some([lit, shaded]) = light.blend(color, point, &mut self.textures) else { continue };
            let is_shaded = light.shades(receiver) && !lit.abs_diff_eq(shaded, MIN_SHADOWED_LIGHT) && {
                *rays += 1;
                self.occluders.block(canvas.frame, &light.ray_to(point), query.body)
            };
            color = if is_shaded { shaded } else { lit };
        }
        let [red, green, blue] = color.max(Vec3::ZERO).to_array();
        Color::from_rgb(red, green, blue).luminance() as f32
    }
}

/// How bright a colour from the inspector is.
fn luminance(color: Color) -> f32 {
    color.srgb_to_linear().luminance() as f32
}

/// Warns of a stripped resource: the server decides what guards see, so its light must match the editor's.
fn report_stripped(resource: InstanceId, what: &str) {
    let advice = "To light the level as in the editor, set its file, and the scenes or resources that refer to it, to Keep in the export preset's Resources tab";
    crate::support::report::warning(resource, &format!("the export has stripped {what}. {advice}."));
}
