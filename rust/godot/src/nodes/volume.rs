use godot::prelude::*;
use wary_core::perception::Volume;
use wary_twin::twin;

use super::lifecycle;
use crate::bridge;
use crate::bridge::{Prop, PropNode, WorldObjectData, WorldObjectNode};
#[twin]
use crate::engine::Notification3D;
use crate::engine::{EngineVector, Spatial, vec3};
use crate::support::check;

#[twin]
/// «A box or a ball|A rectangle or an ellipse» of smoke or leaves that thins sight, or a place that has its own light level.
///
/// It may move, grow and fade. While it is hidden, it does nothing.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryVolume3D {
    /// Its full «width, height and depth|width and height in pixels», about its origin.
    #[export]
    #[var(set)]
    #[init(val = Vector3::splat(4.0 * Vector3::DEFAULT_UNITS))]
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
        if lifecycle::notify_world_object_3d(self.id, what) {
            self.base_mut().set_notify_transform(true);
        }
    }
}

#[twin]
#[godot_api]
impl WaryVolume3D {
    #[func]
    fn set_size(&mut self, size: Vector3) {
        if check::is_size(self.id, size.to_array()) {
            self.size = size;
        }
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_round(&mut self, round: bool) {
        self.round = round;
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_opacity(&mut self, opacity: f32) {
        self.opacity = check::fraction(self.id, "opacity", opacity).unwrap_or(self.opacity);
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_overrides_light(&mut self, overrides: bool) {
        self.overrides_light = overrides;
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_light_level(&mut self, level: f32) {
        self.light_level = check::fraction(self.id, "light_level", level).unwrap_or(self.light_level);
        bridge::mark_world_object_dirty(self.id);
    }

    /// It must be in the tree.
    fn to_core(&self) -> Option<Volume> {
        let placement = Spatial::find(self.id)?.placement(vec3(self.size) / 2.0);
        let light = self.overrides_light.then_some(self.light_level);
        Volume::new(placement, self.round, light, self.opacity).filter(|_| self.base().is_visible_in_tree())
    }
}

#[twin]
#[godot_dyn]
impl WorldObjectNode for WaryVolume3D {
    fn world_object(&mut self) -> WorldObjectData {
        WorldObjectData { volume: self.to_core(), ..WorldObjectData::default() }
    }
}

#[twin]
#[godot_dyn]
impl PropNode for WaryVolume3D {
    fn as_placed(&self) -> Option<Prop> {
        self.to_core().map(Prop::Volume)
    }
}
