use godot::prelude::*;
use wary_core::volume::Volume;
use wary_twin::twin;

#[twin]
use crate::engine::Notification3D;
use crate::engine::{Point, Spatial, vec3};
use crate::{check, runtime};

#[twin]
/// «A box or a ball|A rectangle or an ellipse» of smoke or leaves that thins sight, or a place that has its own light level.
///
/// It may move, grow and fade. While it is hidden, it does nothing.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct WaryVolume3D {
    /// Its full «width, height and depth|width and height in pixels», about its origin.
    #[export]
    #[var(set)]
    #[init(val = Vector3::splat(4.0 * Vector3::USUAL_UNITS))]
    size: Vector3,
    /// Whether it is the «ball|ellipse» that fits in `size`, rather than the «box|rectangle».
    #[export]
    #[var(set)]
    round: bool,
    /// The share of sight that is lost in each metre of it. Where a twentieth is left, nothing is seen.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.5)]
    opacity: f32,
    /// Whether `light_level` takes the place of the scene's light in it. Where such volumes overlap, the smallest does.
    #[export]
    #[var(set)]
    overrides_light: bool,
    /// The light in it, with `overrides_light`.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    light_level: f32,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Node3D>,
}

#[twin]
#[godot_api]
impl INode3D for WaryVolume3D {
    fn on_notification(&mut self, what: Notification3D) {
        if super::fixture::notify_3d(self.id, what) {
            self.base_mut().set_notify_transform(true);
        }
    }
}

#[twin]
#[godot_api]
impl WaryVolume3D {
    #[func]
    fn set_size(&mut self, size: Vector3) {
        let sides = size.to_array().map(|side| check::amount(self.id, "a side of size", side));
        if !sides.contains(&None) {
            self.size = size;
        }
        runtime::note_fixture(self.id);
    }

    #[func]
    fn set_round(&mut self, round: bool) {
        self.round = round;
        runtime::note_fixture(self.id);
    }

    #[func]
    fn set_opacity(&mut self, opacity: f32) {
        self.opacity = check::share(self.id, "opacity", opacity).unwrap_or(self.opacity);
        runtime::note_fixture(self.id);
    }

    #[func]
    fn set_overrides_light(&mut self, overrides: bool) {
        self.overrides_light = overrides;
        runtime::note_fixture(self.id);
    }

    #[func]
    fn set_light_level(&mut self, level: f32) {
        self.light_level = check::share(self.id, "light_level", level).unwrap_or(self.light_level);
        runtime::note_fixture(self.id);
    }

    /// It must be in the tree.
    pub(super) fn read(&self) -> Option<Volume> {
        let placement = Spatial::find(self.id)?.placement(vec3(self.size) / 2.0);
        let light = self.overrides_light.then_some(self.light_level);
        Volume::new(placement, self.round, light, self.opacity).filter(|_| self.base().is_visible_in_tree())
    }
}
