use glam::Vec3;
use godot::prelude::*;
use wary_core::nav::passages::{Ladder, PassageKind, PassageProblem};
use wary_twin::twin;

use super::{lifecycle, passage_parts};
use crate::bridge::{PassageEffects, PassageNode, PassageRecord, WorldObjectData, WorldObjectNode};
#[twin]
use crate::engine::Notification3D;
use crate::engine::{EngineVector, Spatial, vec3};
use crate::support::{check, report};
use crate::{bridge, engine};

#[twin]
/// A ladder, which guards queue for and climb, on a navigation mesh or a waypoint graph.
///
/// Put it at the foot of the ladder, and `top` where that meets the upper floor.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryLadder3D {
    /// Where the ladder meets the upper floor, in this node's own space.
    #[export]
    #[var(set)]
    #[init(val = Vector3::UP * 3.0 * Vector3::DEFAULT_UNITS)]
    top: Vector3,
    /// How fast guards climb it.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 1.5)]
    speed: f32,
    /// Whether guards may use it. Those who are on it finish their climb.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    record: PassageRecord,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Node3D>,
}

#[twin]
#[godot_api]
impl INode3D for WaryLadder3D {
    fn on_notification(&mut self, what: Notification3D) {
        if lifecycle::notify_world_object_3d(self.id, what) {
            self.base_mut().set_notify_transform(true);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let ends = self.ladder().filter(|_| self.base().get_owner().is_some()).map(PassageKind::Ladder);
        let off_mesh = ends.and_then(|kind| super::config_warnings::end_off_mesh(self.id, kind));
        report::sentences(
            self.problems()
                .into_iter()
                .chain(off_mesh.map(|end| self.describe(PassageProblem::NoLanding(end))))
                .chain(super::pixel_values::problems(self))
                .collect(),
        )
    }
}

#[twin]
#[godot_api]
impl WaryLadder3D {
    /// A guard has got on. `user` is its body, and `is_going_up` says whether it is going to `top`.
    #[signal]
    fn climb_started(user: Option<Gd<Node3D>>, is_going_up: bool);

    /// A guard has got off, has died, or is gone. In the last case `user` is null.
    #[signal]
    fn climb_finished(user: Option<Gd<Node3D>>);

    #[func]
    fn set_top(&mut self, top: Vector3) {
        if check::point(self.id, "top", vec3(top)).is_some() {
            self.top = top;
        }
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_speed(&mut self, speed: f32) {
        self.speed = check::positive(self.id, "speed", speed).unwrap_or(self.speed);
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        bridge::mark_world_object_dirty(self.id);
    }

    fn problems(&self) -> Vec<String> {
        let problem =
            "its top is at its foot, so guards do not use it. Move top to where the ladder meets the upper floor.";
        Vec::from_iter((self.top == Vector3::ZERO).then(|| problem.into()))
    }

    fn ladder(&self) -> Option<Ladder> {
        let to_world = engine::global_affine(&Spatial::find(self.id)?).filter(|_| self.top != Vector3::ZERO)?;
        let ends = [Vec3::ZERO, vec3(self.top)].map(|end| to_world.transform_point3(end));
        Some(Ladder { ends, speed: self.speed, is_enabled: self.enabled })
    }
}

#[twin]
#[godot_dyn]
impl WorldObjectNode for WaryLadder3D {
    fn world_object(&mut self) -> WorldObjectData {
        self.record.was_barred.get_or_insert(!self.enabled);
        passage_parts::warn_of(self.id, self.problems());
        self.record.read(self.id, self.ladder().map(PassageKind::Ladder), None)
    }
}

#[twin]
#[godot_dyn]
impl PassageNode for WaryLadder3D {
    fn passage_mut(&mut self) -> &mut PassageRecord {
        &mut self.record
    }

    fn is_barred(&self) -> bool {
        !self.enabled
    }

    fn set_barred(&mut self, is_barred: bool) {
        self.set_enabled(!is_barred);
    }

    fn effects(&mut self) -> PassageEffects {
        let [old, new] = self.record.show();
        let finished = passage_parts::riders_only_in(&old, &new).map(|(user, _)| ("climb_finished", vec![user]));
        let started = passage_parts::riders_only_in(&new, &old)
            .map(|(user, is_up)| ("climb_started", vec![user, is_up.to_variant()]));
        PassageEffects { signals: finished.chain(started).collect(), ..PassageEffects::default() }
    }

    fn ends(&self) -> Option<[Vec3; 2]> {
        Some(self.ladder()?.ends)
    }

    fn describe(&self, problem: PassageProblem) -> String {
        let (end, remedy) = match problem {
            PassageProblem::NoLanding(0) => ("its foot", "Move the node onto the lower floor"),
            _ => ("its top", "Move top to the edge of the upper floor"),
        };
        format!("{} {remedy}, or bake that floor.", passage_parts::no_landing(end, Vector3::DIMENSION))
    }
}
