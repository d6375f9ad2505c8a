use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use wary_core::perception::{Access, Zone, ZoneKind, ZoneRules, ZoneShape};
use wary_twin::twin;

use super::lifecycle;
use crate::bridge::{WorldObjectData, WorldObjectNode, ZoneNode};
#[twin]
use crate::engine::Notification3D;
use crate::engine::{EngineVector, Spatial, vec3};
use crate::support::{check, report, settings};
use crate::{bridge, engine};

/// A collision shape says nothing when it is moved or resized, so a zone reads its shapes once in this many ticks.
const POLL_EVERY: u64 = 12;

#[twin]
/// A part of the level in which a target's `disguise` decides whether it is left alone.
///
/// It is a «box|rectangle» of `size`. For any other form, make it the child of an `Area3D`, or give it collision shapes
/// or polygons of its own. Where zones overlap, the smallest counts. Outside every zone, factions decide.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryZone3D {
    /// Its full «width, height and depth|width and height in pixels», about its origin, unless it has collision shapes.
    #[export]
    #[var(set)]
    #[init(val = Vector3::from_axes(Vec3::new(10.0, 4.0, 10.0)) * Vector3::DEFAULT_UNITS)]
    size: Vector3,
    /// The disguises in which a target is left alone here.
    #[export]
    #[var(set)]
    allowed_disguises: PackedStringArray,
    /// What happens to anyone else: a `Wary.ZONE_` constant.
    #[export(enum = (Hostile, Trespassing, Public))]
    #[var(get, set)]
    kind: PhantomVar<i64>,
    /// While false, it is as if the zone were not there.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    zone_kind: ZoneKind,
    /// Its rules and its shapes as the simulation first and last read them.
    first_rules: Option<ZoneRules>,
    shapes: Vec<ZoneShape>,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Node3D>,
}

#[twin]
#[godot_api]
impl INode3D for WaryZone3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        if !self.base().is_inside_tree() {
            return PackedStringArray::new();
        }
        settings::read_scale();
        let problems = report::catch(|| drop(self.read_shapes()));
        report::sentences(problems.into_iter().map(|(_, problem)| problem).collect())
    }

    fn on_notification(&mut self, what: Notification3D) {
        if engine::is_editor() {
            return;
        }
        if lifecycle::notify_world_object_3d(self.id, what) {
            self.base_mut().set_notify_transform(true);
        }
        let is_due = || (Engine::singleton().get_physics_frames() + self.id.to_i64() as u64).is_multiple_of(POLL_EVERY);
        let is_stale =
            what == Notification3D::INTERNAL_PHYSICS_PROCESS && is_due() && self.read_shapes() != self.shapes;
        if is_stale || what == Notification3D::CHILD_ORDER_CHANGED {
            bridge::mark_world_object_dirty(self.id);
        }
    }
}

#[twin]
#[godot_api]
impl WaryZone3D {
    /// Whether a target in this disguise is left alone here.
    #[func]
    fn allows(&self, disguise: StringName) -> bool {
        self.rules().access(&disguise.to_string().into()) == Access::Allowed
    }

    #[func]
    fn set_size(&mut self, size: Vector3) {
        if check::is_size(self.id, size.to_array()) {
            self.size = size;
        }
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_allowed_disguises(&mut self, disguises: PackedStringArray) {
        self.allowed_disguises = disguises;
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn get_kind(&self) -> i64 {
        self.zone_kind as i64
    }

    #[func]
    fn set_kind(&mut self, kind: i64) {
        self.zone_kind = check::constant(self.id, "kind", "ZONE", kind).unwrap_or(self.zone_kind);
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        bridge::mark_world_object_dirty(self.id);
    }

    /// It must be in the tree.
    fn read_shapes(&self) -> Vec<ZoneShape> {
        let nodes = engine::zone_shape_nodes(&self.to_gd().upcast());
        if !nodes.is_empty() {
            let shapes = Vec::from_iter(nodes.iter().filter_map(|node| engine::zone_shape(node, self.id)));
            if shapes.is_empty() && !nodes.iter().any(|node| node.get("disabled").booleanize()) {
                report::warning(
                    self.id,
                    "its collision shapes are empty, so nobody is ever in it. Give each a shape with a size.",
                );
            }
            return shapes;
        }
        let shape = Spatial::find(self.id).and_then(|node| engine::box_around(&node, vec3(self.size)));
        if shape.is_none() {
            report::warning(
                self.id,
                "it has no size, so nobody is ever in it. Make each side of size above 0, or give it collision shapes.",
            );
        }
        Vec::from_iter(shape)
    }
}

#[twin]
#[godot_dyn]
impl WorldObjectNode for WaryZone3D {
    fn world_object(&mut self) -> WorldObjectData {
        self.shapes = self.read_shapes();
        let (node, rules) = (self.to_gd().upcast::<Node>(), self.rules());
        let is_polled =
            !engine::zone_shape_nodes(&node).is_empty() || node.get_parent().is_some_and(|it| it.is_class("Area3D"));
        self.base_mut().set_physics_process_internal(is_polled);
        self.first_rules.get_or_insert_with(|| rules.clone());
        WorldObjectData { zone: Some(Zone { rules, shapes: self.shapes.clone() }), ..WorldObjectData::default() }
    }
}

#[twin]
#[godot_dyn]
impl ZoneNode for WaryZone3D {
    fn rules(&self) -> ZoneRules {
        let allowed_disguises = self.allowed_disguises.as_slice().iter().map(|name| name.to_string().into()).collect();
        ZoneRules { is_enabled: self.enabled, allowed_disguises, kind: self.zone_kind }
    }

    fn first_rules(&self) -> Option<ZoneRules> {
        self.first_rules.clone()
    }

    fn set_rules(&mut self, rules: ZoneRules) {
        self.enabled = rules.is_enabled;
        self.zone_kind = rules.kind;
        self.set_allowed_disguises(rules.allowed_disguises.iter().map(|name| GString::from(&**name)).collect());
    }
}
