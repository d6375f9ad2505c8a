//! Reads lamps, and hears of those that come, go or move.

use glam::Vec3;
use godot::classes::light_3d::Param;
use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{DirectionalLight3D, Light3D, SpotLight3D, directional_light_3d::SkyMode};
use godot::prelude::*;
use wary_core::light::Lamp;

use super::luminance;
use crate::check;
use crate::engine::vec3;
use crate::guarded::Guarded;

static CHANGED: Guarded<Vec<InstanceId>> = Guarded::new(Vec::new());

/// A hidden child of a lamp. Only a child is told when its parent moves.
#[derive(GodotClass)]
#[class(init, internal, base = Node3D)]
struct WaryLampWatcher {
    lamp: Option<InstanceId>,
}

#[godot_api]
impl INode3D for WaryLampWatcher {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        if let (N::TRANSFORM_CHANGED | N::EXIT_TREE, Some(lamp)) = (what, self.lamp) {
            note_change(lamp);
        }
    }
}

fn note_change(lamp: InstanceId) {
    CHANGED.with(|changed| changed.push(lamp));
}

pub(super) fn take_changed() -> Vec<InstanceId> {
    CHANGED.with(std::mem::take)
}

pub(super) fn watch_all(root: &Gd<Node>) {
    let lamps = root.find_children_ex("*").type_("Light3D").owned(false).done();
    lamps.iter_shared().for_each(|lamp| note_change(lamp.instance_id()));
    let added = |arguments: &[&Variant]| {
        if let Some(Ok(lamp)) = arguments.first().map(|node| node.try_to::<Gd<Light3D>>()) {
            note_change(lamp.instance_id());
        }
    };
    root.get_tree().connect("node_added", &Callable::from_sync_fn("wary_node_added", added));
}

pub(super) fn watch(lamp: &Gd<Light3D>) {
    let mut watcher = Gd::from_object(WaryLampWatcher { lamp: Some(lamp.instance_id()) });
    watcher.set_notify_transform(true);
    lamp.clone().add_child_ex(&watcher).internal(InternalMode::BACK).done();
}

/// Where a lamp is, and its range. None for the sun. One that is nowhere has no range.
pub(super) fn reach(lamp: &Gd<Light3D>) -> Option<(Vec3, f32)> {
    lamp.clone().try_cast::<DirectionalLight3D>().is_err().then(|| {
        let position = vec3(lamp.get_global_position());
        if check::is_usable(position) { (position, lamp.get_param(Param::RANGE).max(0.0)) } else { (Vec3::ZERO, 0.0) }
    })
}

/// None for a lamp that is off or gone.
pub(super) fn read(lamp: &Gd<Light3D>) -> Option<Lamp> {
    let lights_only_the_sky =
        || lamp.clone().try_cast::<DirectionalLight3D>().is_ok_and(|sun| sun.get_sky_mode() == SkyMode::SKY_ONLY);
    if !lamp.is_instance_valid() || !lamp.is_visible_in_tree() || lamp.is_editor_only() || lights_only_the_sky() {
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
