//! How light and how clear the places of one world are.

use glam::Vec3;

use crate::base::ObjectId;
use crate::perception::{Volume, Volumes};
use crate::world_queries::WorldQueries;

#[derive(Clone, Debug, Default)]
pub(crate) struct Lighting {
    volumes: Volumes,
    /// Whether any target is lit by the scene, so that darkness also hides bodies and slows a search.
    uses_scene_light: bool,
}

impl Lighting {
    pub fn volumes(&self) -> &Volumes {
        &self.volumes
    }

    pub fn set_volume(&mut self, id: ObjectId, volume: Option<Volume>) {
        self.volumes.set(id, volume);
    }

    pub fn uses_scene_light(&self) -> bool {
        self.uses_scene_light
    }

    pub fn set_uses_scene_light(&mut self, uses_scene_light: bool) {
        self.uses_scene_light = uses_scene_light;
    }

    /// The light at a point, with any rays that it took added to `rays`. None until the lamps are known.
    pub fn light_at(
        &self,
        body: Option<ObjectId>,
        point: Vec3,
        world: &mut dyn WorldQueries,
        rays: &mut u32,
    ) -> Option<f32> {
        self.volumes.light_at(point).or_else(|| {
            let (level, cast) = world.light(body, point)?;
            *rays += cast;
            Some(level)
        })
    }
}
