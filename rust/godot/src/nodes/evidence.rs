use godot::prelude::*;
use wary_core::evidence::{Evidence, EvidenceKind};
use wary_twin::twin;

#[twin]
use crate::engine::Notification3D;
use crate::{check, engine, runtime};

#[twin]
/// Marks something that is not as it should be, such as an open door. Each side notices it once.
///
/// Put it where a guard must be able to see. An agent that dies through its `WaryHealth` is a body already.
/// A body is not noticed while it is hidden; the other kinds are.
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
    what: EvidenceKind,
    /// Whether it has been put right since its world last heard of it.
    pub(super) was_reset: bool,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Node3D>,
}

#[twin]
#[godot_api]
impl INode3D for WaryEvidence3D {
    fn on_notification(&mut self, what: Notification3D) {
        if super::fixture::notify_3d(self.id, what) {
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

    #[func]
    fn get_kind(&self) -> i64 {
        self.what as i64
    }

    #[func]
    fn set_kind(&mut self, kind: i64) {
        self.what = check::constant(self.id, "kind", "EVIDENCE", kind).unwrap_or(self.what);
        runtime::note_fixture(self.id);
    }

    #[func]
    fn set_active(&mut self, active: bool) {
        (self.active, self.was_reset) = (active, self.was_reset || !active);
        runtime::note_fixture(self.id);
    }

    pub(super) fn read(&self) -> Option<Evidence> {
        let position = engine::locate(self.id).filter(|_| self.active)?;
        let holder =
            self.base().get_parent().filter(engine::is_physics_body).map_or(self.id, |parent| parent.instance_id());
        Some(Evidence { kind: self.what, position, holder: engine::object_id(holder), side: None })
    }
}
