use godot::prelude::*;
use wary_core::agent::smart_object::{ObjectKind, SmartObject};
use wary_twin::twin;

use super::{bodies, names, on_edited};
use crate::assets::WaryTree;
use crate::bridge::{ObjectRecord, SmartObjectData, WorldObjectData, WorldObjectNode};
use crate::nodes::passage_parts;
use crate::support::check;
use crate::{bridge, engine};

#[twin]
/// Something that guards go to and use, such as a bench, a stove or a window.
///
/// A calm guard uses those whose `tags` are among its profile's `activities`. Each `Marker3D` child is a slot, which
/// says where a user stands and which way it faces. With none, a user goes to the nearest walkable place.
///
/// As the child of a `WaryEvidence3D` or a `WaryDoor3D`, it is how a guard who finds that puts it right.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WarySmartObject3D {
    /// What it is found by, as in a profile's `activities`, a routine or a `WaryFindObject`.
    #[export]
    #[var(set)]
    tags: PackedStringArray,
    /// How long a use takes. At 0, one with a `tree` lasts until that ends.
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 10.0)]
    duration: f32,
    /// How many may use it at once. With slots, no more than there are of those.
    #[export(range = (1.0, 32.0, 1.0))]
    #[var(set)]
    #[init(val = 1)]
    capacity: i64,
    /// For how long after a completed use nobody may claim it.
    #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    cooldown: f32,
    /// Whether it may be used. Turning it off cuts its uses short.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// An animation for a user to play, from an `AnimationPlayer` or an `AnimatedSprite3D` on its body.
    #[export]
    #[var(set)]
    animation: StringName,
    /// A tree for a user to run meanwhile, which finds this node in the key `smart_object`. If it fails, the use is cut short.
    #[export]
    #[var(get = get_behavior_tree, set = set_behavior_tree)]
    tree: Option<Gd<WaryTree>>,
    /// With any, it is a conversation for two, which starts when both have arrived. They say these in turn, through `barked`.
    #[export]
    #[var(set)]
    barks: PackedStringArray,
    record: ObjectRecord,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Node3D>,
}

#[twin]
super::impl_smart_object!(WarySmartObject3D, INode3D, Notification3D, notify_world_object_3d {});

#[twin]
#[godot_api]
impl WarySmartObject3D {
    /// A guard has arrived, and has begun to use it. `user` is the guard's body.
    #[signal]
    fn use_started(user: Option<Gd<Node3D>>);

    /// A use has ended, once for each `use_started`. `completed` is false if it was cut short, and `user` null if it was freed.
    #[signal]
    fn use_finished(user: Option<Gd<Node3D>>, completed: bool);

    /// The bodies of the guards that are using it.
    #[func]
    fn get_users(&self) -> Array<Gd<Node3D>> {
        bodies(&self.record.state().users)
    }

    #[func]
    fn set_tags(&mut self, tags: PackedStringArray) {
        self.tags = tags;
        on_edited(self.id);
    }

    #[func]
    fn set_duration(&mut self, seconds: f32) {
        self.duration = check::amount(self.id, "duration", seconds).unwrap_or(self.duration);
        on_edited(self.id);
    }

    #[func]
    fn set_capacity(&mut self, capacity: i64) {
        self.capacity = super::checked_capacity(self.id, capacity).unwrap_or(self.capacity);
        on_edited(self.id);
    }

    #[func]
    fn set_cooldown(&mut self, seconds: f32) {
        self.cooldown = check::amount(self.id, "cooldown", seconds).unwrap_or(self.cooldown);
        on_edited(self.id);
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        on_edited(self.id);
    }

    #[func]
    fn set_animation(&mut self, animation: StringName) {
        self.animation = animation;
    }

    #[func]
    fn get_behavior_tree(&self) -> Option<Gd<WaryTree>> {
        self.tree.clone()
    }

    #[func]
    fn set_behavior_tree(&mut self, tree: Option<Gd<WaryTree>>) {
        self.tree = tree;
        on_edited(self.id);
    }

    #[func]
    fn set_barks(&mut self, barks: PackedStringArray) {
        self.barks = barks;
        on_edited(self.id);
    }

    fn read(&self) -> Option<SmartObject> {
        let evidence = self.base().get_parent().filter(bridge::is_restorable);
        Some(SmartObject {
            tags: names(&self.tags).filter(|tag| !tag.is_empty()).collect(),
            capacity: self.capacity as u32,
            duration: self.duration,
            cooldown: self.cooldown,
            is_enabled: self.enabled,
            barks: names(&self.barks).collect(),
            kind: evidence.map_or(ObjectKind::Activity, |it| ObjectKind::Restorer(engine::object_id(it.instance_id()))),
            ..super::read_place(self.id)?
        })
    }

    fn problems(&self) -> Vec<String> {
        let slots = self.read().map_or(0, |object| object.slots.len());
        let mut problems = Vec::new();
        if !self.barks.is_empty() && slots == 1 {
            problems.push(
                "it has barks and only one slot, so nobody talks there. Add a second Marker3D, or remove the first."
                    .into(),
            );
        } else if self.barks.is_empty() && (1..self.capacity as usize).contains(&slots) {
            problems.push(format!(
                "its capacity is {}, but it has slots for only {slots}. Add a Marker3D for each user, or lower capacity.",
                self.capacity
            ));
        }
        problems
    }
}

#[twin]
#[godot_dyn]
impl WorldObjectNode for WarySmartObject3D {
    fn world_object(&mut self) -> WorldObjectData {
        passage_parts::warn_of(self.id, self.problems());
        let tree = engine::id_of(self.tree.clone());
        super::to_world_object(self.read().map(|object| SmartObjectData { tree, ..self.record.read(object) }))
    }
}
