//! The nodes that guards go to and use, and what they have in common.

mod alarm;
mod hiding_place;
mod smart_object;
pub(super) mod warnings;

use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;
use wary_core::agent::smart_object::{MAX_CAPACITY, Slot, SmartObject};
use wary_core::base::{Name, ObjectId};

use crate::bridge::{SmartObjectData, SmartObjectNode, WorldObjectData};
use crate::engine::{self, Spatial};
use crate::support::{check, report};
use crate::{bridge, signals};

/// How many nodes above an object are looked at for the body that it is part of.
const HOLDER_DEPTH: usize = 4;

/// Reacts to what is particular to these nodes. The game's code may run meanwhile, and call the node.
fn notify<T: WithBaseField + SmartObjectNode>(object: &mut T, node: InstanceId, what: impl Into<i32>) {
    match NodeNotification::from(what.into()) {
        NodeNotification::CHILD_ORDER_CHANGED => on_edited(node),
        NodeNotification::EXIT_TREE if !engine::is_editor() => {
            let _reentrant = object.base_mut();
            if let Some(mut object) = bridge::smart_object_node(node) {
                object.dyn_bind_mut().record_mut().drop_users();
            }
            signals::show_object(node);
        }
        NodeNotification::PREDELETE if !object.record_mut().locked_doors.is_empty() => {
            let _reentrant = object.base_mut();
            signals::hold_doors(node, Vec::new());
        }
        _ => {}
    }
}

fn on_edited(node: InstanceId) {
    bridge::mark_world_object_dirty(node);
    if let Some(mut node) = engine::find::<Node>(node).filter(|node| engine::is_editor() && node.is_inside_tree()) {
        node.call_deferred("update_configuration_warnings", &[]);
    }
}

/// Where an object is, its slots, and the bodies that it is part of. None if it has no usable place.
fn read_place(node: InstanceId) -> Option<SmartObject> {
    let own = Spatial::find(node)?;
    let slot_at = |it: &Spatial| {
        Some(Slot { position: it.position().filter(|&at| check::is_usable(at))?, facing: engine::forward_of(it) })
    };
    let marker = format!("Marker{}", own.dimension().suffix());
    let children = own.node().get_children();
    let markers = children.iter_shared().filter(|child| child.is_class(&marker)).filter_map(Spatial::new);
    let bodies = engine::ancestry(own.node()).take(HOLDER_DEPTH).find(engine::is_physics_body).into_iter();
    let origin = slot_at(&own)?;
    Some(SmartObject {
        holders: bodies
            .chain(children.iter_shared().filter(engine::is_physics_body))
            .map(|it| engine::object_id(it.instance_id()))
            .collect(),
        origin,
        slots: markers.filter_map(|marker| slot_at(&marker)).take(MAX_CAPACITY).collect(),
        ..SmartObject::new(engine::object_id(node), origin.position)
    })
}

fn to_world_object(data: Option<SmartObjectData>) -> WorldObjectData {
    WorldObjectData { smart_object: data, ..WorldObjectData::default() }
}

fn checked_capacity(node: InstanceId, capacity: i64) -> Option<i64> {
    let is_valid = (1..=MAX_CAPACITY as i64).contains(&capacity);
    if !is_valid {
        report::error(
            node,
            &format!("capacity is {capacity}, and is ignored. Give a number from 1 to {MAX_CAPACITY}."),
        );
    }
    is_valid.then_some(capacity)
}

fn names(list: &PackedStringArray) -> impl Iterator<Item = Name> {
    list.as_slice().iter().map(|name| name.to_string().trim().into())
}

fn bodies<T: Inherits<Node>>(ids: &[ObjectId]) -> Array<Gd<T>> {
    ids.iter().filter_map(|&id| engine::object(id)).collect()
}

/// Gives a class that has `id`, `record`, `enabled` and `animation` fields, and a `read()`, its notifications and traits.
macro_rules! impl_smart_object {
    ($class:ident, $interface:ident, $notification:ident, $notify:ident { $($methods:tt)* }) => {
        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: crate::engine::$notification) {
                let id = self.id;
                if crate::nodes::lifecycle::$notify(id, what) {
                    self.base_mut().set_notify_transform(true);
                }
                super::notify(self, id, what);
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                let problems = [self.problems(), crate::nodes::pixel_values::problems(self)].concat();
                crate::support::report::sentences(super::warnings::of_object(self.read(), problems))
            }
        }

        #[godot_dyn]
        impl crate::bridge::SmartObjectNode for $class {
            fn record_mut(&mut self) -> &mut crate::bridge::ObjectRecord {
                &mut self.record
            }

            fn is_enabled(&self) -> bool {
                self.enabled
            }

            fn enable(&mut self, is_enabled: bool) {
                self.set_enabled(is_enabled);
            }

            fn animation(&self) -> StringName {
                self.animation.clone()
            }

            fn describe(&self) -> Option<wary_core::agent::smart_object::SmartObject> {
                self.read()
            }

            $($methods)*
        }
    };
}
use impl_smart_object;
