use godot::prelude::*;
use wary_core::perception::{Evidence, EvidenceKind};
use wary_twin::twin;

use super::lifecycle;
use crate::bridge::{EvidenceNode, RestorableNode, WorldObjectData, WorldObjectNode};
#[twin]
use crate::engine::Notification3D;
use crate::support::check;
use crate::{bridge, engine};

#[twin]
/// Marks something that is not as it should be, such as an open door. Each side notices it once.
///
/// Put it where a guard must be able to see. An agent that dies through its `WaryHealth` is a body already.
/// A body is not noticed while it is hidden; the other kinds are. With a `WarySmartObject3D` as its child, the guard
/// who finds it puts it right.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct WaryEvidence3D {
    /// What is wrong: a `Wary.EVIDENCE_` constant. A body starts a search, and one guard checks on the others.
    #[export(enum = (Body, Door, Light))]
    #[var(get, set)]
    kind: PhantomVar<i64>,
    /// Whether it is wrong now. Turn it on as the door opens or the lamp goes out; each time, it can be noticed afresh.
    #[export]
    #[var(set)]
    #[init(val = true)]
    active: bool,
    /// For a body, the disguise that has been taken from it. Whoever finds it suspects that disguise from then on.
    #[export]
    #[var(set)]
    missing_disguise: StringName,
    evidence_kind: EvidenceKind,
    /// Whether `active` has been false since the simulation last read the node.
    was_reset: bool,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Node3D>,
}

#[twin]
#[godot_api]
impl INode3D for WaryEvidence3D {
    fn on_notification(&mut self, what: Notification3D) {
        if lifecycle::notify_world_object_3d(self.id, what) {
            self.base_mut().set_notify_transform(true);
        }
    }
}

#[twin]
#[godot_api]
impl WaryEvidence3D {
    /// The first guard of a side has noticed it. `observer` is that guard's body.
    #[signal]
    fn noticed(observer: Option<Gd<Node3D>>);

    /// A guard has put it right, through its smart object, and `active` is now false. Light the lamp or shut the chest here.
    #[signal]
    fn restored(by: Option<Gd<Node3D>>);

    #[func]
    fn get_kind(&self) -> i64 {
        self.evidence_kind as i64
    }

    #[func]
    fn set_kind(&mut self, kind: i64) {
        self.evidence_kind = check::constant(self.id, "kind", "EVIDENCE", kind).unwrap_or(self.evidence_kind);
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_active(&mut self, active: bool) {
        self.active = active;
        self.was_reset = self.was_reset || !active;
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_missing_disguise(&mut self, disguise: StringName) {
        self.missing_disguise = disguise;
        bridge::mark_world_object_dirty(self.id);
    }

    fn to_core(&self) -> Option<Evidence> {
        let position = engine::locate(self.id).filter(|_| self.active)?;
        let holder =
            self.base().get_parent().filter(engine::is_physics_body).map_or(self.id, |parent| parent.instance_id());
        let missing_disguise = (!self.missing_disguise.is_empty()).then(|| self.missing_disguise.to_string().into());
        Some(Evidence {
            kind: self.evidence_kind,
            position,
            holder: engine::object_id(holder),
            side: None,
            missing_disguise,
        })
    }
}

#[twin]
#[godot_dyn]
impl WorldObjectNode for WaryEvidence3D {
    fn world_object(&mut self) -> WorldObjectData {
        WorldObjectData {
            evidence: self.to_core(),
            was_reset: std::mem::take(&mut self.was_reset),
            ..WorldObjectData::default()
        }
    }
}

#[twin]
#[godot_dyn]
impl EvidenceNode for WaryEvidence3D {}

#[twin]
#[godot_dyn]
impl RestorableNode for WaryEvidence3D {
    /// Nothing else replicates evidence, so every peer puts its own right.
    fn restore(&mut self, _: Option<InstanceId>, _: bool) -> Option<&'static str> {
        let was_active = self.active;
        self.set_active(false);
        was_active.then_some("restored")
    }
}
