use godot::prelude::*;
use wary_core::agent::smart_object::{ObjectKind, SmartObject};
use wary_core::agent::{Agent, Component};
use wary_core::base::ObjectId;
use wary_twin::twin;

use super::{bodies, on_edited};
use crate::bridge::{ObjectRecord, WorldObjectData, WorldObjectNode, owners};
#[twin]
use crate::nodes::WaryTarget3D;
#[twin]
use crate::nodes::evidence::WaryEvidence3D;
use crate::support::{check, report};
use crate::{engine, net, signals};

/// The tag that every hiding place has.
const TAG: &str = "hiding_place";

#[twin]
/// A locker, a bush or a crate. Whoever is inside cannot be seen, unless a guard saw them get in.
///
/// A searching squad opens each one in its area once, and has no knowledge of which is occupied. It moves no body: the
/// game does that, or an `Area3D` whose `body_entered` and `body_exited` are connected to `enter()` and `leave()`.
/// A `Marker3D` child says where a guard stands to open it. With none, that is the nearest walkable place.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryHidingPlace3D {
    /// How many bodies it holds, living or not.
    #[export(range = (1.0, 32.0, 1.0))]
    #[var(set)]
    #[init(val = 1)]
    capacity: i64,
    /// How long a guard takes to open it.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 1.0)]
    duration: f32,
    /// Whether it can be entered and opened. Whoever is inside stays hidden.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// An animation for a guard to play as it opens it, from an `AnimationPlayer` or an `AnimatedSprite3D` on its body.
    #[export]
    #[var(set)]
    animation: StringName,
    record: ObjectRecord,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Node3D>,
}

#[twin]
super::impl_smart_object!(WaryHidingPlace3D, INode3D, Notification3D, notify_world_object_3d {});

#[twin]
#[godot_api]
impl WaryHidingPlace3D {
    /// A body has got in.
    #[signal]
    fn entered(body: Option<Gd<Node3D>>);

    /// A body is no longer in it: it has left, or has been found, or is a guard that has come round. It is null if it was freed.
    #[signal]
    fn left(body: Option<Gd<Node3D>>);

    /// A guard has opened it, whether or not anyone was there. `by` is the guard's body.
    #[signal]
    fn searched(by: Option<Gd<Node3D>>);

    /// That guard has found a body in it. `left` follows, and the game should then bring the body out.
    #[signal]
    fn found(body: Option<Gd<Node3D>>, by: Option<Gd<Node3D>>);

    /// A guard has begun to open it.
    #[signal]
    fn use_started(user: Option<Gd<Node3D>>);

    /// It has finished, or with `completed` false has been interrupted.
    #[signal]
    fn use_finished(user: Option<Gd<Node3D>>, completed: bool);

    /// Hides a target's body, a dead or unconscious guard's, or a node that is or has a `WaryEvidence3D`.
    ///
    /// Returns false for anything else, if it is full or not enabled, and on a peer that is not its authority.
    #[func(gd_self)]
    fn enter(mut this: Gd<Self>, body: Option<Gd<Node>>) -> bool {
        let Some(body) = body.filter(Gd::is_instance_valid) else {
            report::error(
                this.instance_id(),
                "enter()'s body is null or freed, and is ignored. Give the body to hide.",
            );
            return false;
        };
        let is_inside = this.bind_mut().admit(&body);
        signals::show_object(this.instance_id());
        is_inside
    }

    /// Lets a body out. It does nothing if that is not inside.
    #[func(gd_self)]
    fn leave(mut this: Gd<Self>, body: Option<Gd<Node>>) {
        let (id, body) = (this.instance_id(), engine::id_of(body).map(engine::object_id));
        if net::is_authority(&this.clone().upcast::<Node>())
            && body.is_some_and(|body| this.bind().record.state().occupants.contains(&body))
        {
            this.bind_mut().record.edit(id).occupants.retain(|&other| Some(other) != body);
            signals::show_object(id);
        }
    }

    /// The bodies that are inside.
    #[func]
    fn get_occupants(&self) -> Array<Gd<Node3D>> {
        bodies(&self.record.state().occupants)
    }

    #[func]
    fn set_capacity(&mut self, capacity: i64) {
        self.capacity = super::checked_capacity(self.id, capacity).unwrap_or(self.capacity);
    }

    #[func]
    fn set_duration(&mut self, seconds: f32) {
        self.duration = check::amount(self.id, "duration", seconds).unwrap_or(self.duration);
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

    fn admit(&mut self, body: &Gd<Node>) -> bool {
        let (id, occupants) = (engine::object_id(body.instance_id()), &self.record.state().occupants);
        if occupants.contains(&id) {
            return true;
        }
        let has_room = self.get_occupants().len() < self.capacity as usize;
        if !self.enabled || !has_room || !Self::can_hide(body) || !net::is_authority(&self.base()) {
            return false;
        }
        let state = self.record.edit(self.id);
        state.found.retain(|&other| other != id);
        state.occupants.retain(|&other| engine::object::<Node>(other).is_some());
        state.occupants.push(id);
        true
    }

    /// An area also reports floors and guards on their feet, which must not take up its room.
    fn can_hide(body: &Gd<Node>) -> bool {
        let guard = owners::handle_of(body.instance_id()).filter(|handle| handle.node(Component::Agent).is_some());
        let is_target = body.get_children().iter_shared().any(|child| child.try_cast::<WaryTarget3D>().is_ok());
        match guard {
            _ if is_target => true,
            Some(guard) => guard.is_disabled() || guard.read(Agent::is_down),
            None => {
                body.is_class("WaryEvidence3D")
                    || (!body.is_class("StaticBody3D") && !Self::evidence_in(body).is_empty())
            }
        }
    }

    fn evidence_in(body: &Gd<Node>) -> Vec<ObjectId> {
        engine::find_descendants::<WaryEvidence3D>(body).iter().map(|it| engine::object_id(it.instance_id())).collect()
    }

    fn read(&self) -> Option<SmartObject> {
        let occupants = self.record.state().occupants.iter().filter_map(|&id| Some((id, engine::object::<Node>(id)?)));
        let parts = occupants.flat_map(|(id, body)| Self::evidence_in(&body).into_iter().map(move |part| (id, part)));
        Some(SmartObject {
            tags: vec![TAG.into()],
            duration: self.duration,
            is_enabled: self.enabled,
            kind: ObjectKind::HidingPlace(parts.collect()),
            ..super::read_place(self.id)?
        })
    }

    fn problems(&self) -> Vec<String> {
        Vec::new()
    }
}

#[twin]
#[godot_dyn]
impl WorldObjectNode for WaryHidingPlace3D {
    fn world_object(&mut self) -> WorldObjectData {
        super::to_world_object(self.read().map(|object| self.record.read(object)))
    }
}
