use glam::{Affine3A, Vec3};
use godot::prelude::*;
use wary_core::nav::passages::{Lift, PassageKind, PassageProblem};
use wary_twin::twin;

use super::lifecycle;
use super::passage_parts::{self, ParentBody};
use crate::bridge::{PassageEffects, PassageNode, PassageRecord, WorldObjectData, WorldObjectNode};
#[twin]
use crate::engine::Notification3D;
use crate::engine::{Dimension, EngineVector, MovingPart, vec3};
use crate::support::{check, report};
use crate::{bridge, engine, net};

#[twin]
/// Makes its parent body a lift between two stops, which guards call, queue for and ride.
///
/// Place the body at the first stop. Guards stand on its widest shape, or where this node is if you move it.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryLift3D {
    /// From the first stop to the second, in the body's own space.
    #[export]
    #[var(set)]
    #[init(val = Vector3::UP * 3.0 * Vector3::DEFAULT_UNITS)]
    travel: Vector3,
    /// How fast it goes. With `manual`, this says how long guards expect it to take.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 1.5)]
    speed: f32,
    /// The most guards that ride at once. 0 is as many as fit.
    #[export(range = (0.0, 20.0, 1.0, or_greater))]
    #[var(set)]
    capacity: u32,
    /// Whether guards may use it. Those who are under way finish their ride.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,
    /// Whether the game moves the body: in answer to `called`, or to and fro by itself.
    #[export]
    #[var(set)]
    manual: bool,
    record: PassageRecord,
    body: ParentBody,
    /// As the simulation last read it.
    lift: Option<Lift>,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Node3D>,
}

#[twin]
#[godot_api]
impl INode3D for WaryLift3D {
    fn on_notification(&mut self, what: Notification3D) {
        if lifecycle::notify_world_object_3d(self.id, what) {
            self.base_mut().set_notify_transform(true);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let lift = self.lift_as_placed().filter(|_| self.base().get_owner().is_some());
        let off_mesh = lift.and_then(|lift| super::config_warnings::end_off_mesh(self.id, PassageKind::Lift(lift)));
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
impl WaryLift3D {
    /// It has been sent to a stop, 0 or 1, and sets off. With `manual`, move the body there.
    #[signal]
    fn called(stop: i64);

    /// It has reached a stop, 0 or 1.
    #[signal]
    fn arrived(stop: i64);

    /// A guard is getting on. `user` is its body.
    #[signal]
    fn rider_entered(user: Option<Gd<Node3D>>);

    /// A guard has got off, has died, or is gone. In the last case `user` is null.
    #[signal]
    fn rider_exited(user: Option<Gd<Node3D>>);

    /// Sends it to a stop, 0 or 1, as a button would.
    #[func]
    fn call_to(&mut self, stop: i64) {
        if !(0..=1).contains(&stop) {
            return report::error(self.id, &format!("call_to()'s stop is {stop}, and is ignored. Give 0 or 1."));
        }
        if !net::is_authority(&self.base()) {
            return;
        }
        let state = self.record.edit(self.id);
        state.target = stop as f32;
        state.idle_time = 0.0;
    }

    /// The stop that it is at, 0 or 1, or -1 between them.
    #[func]
    fn get_stop(&self) -> i64 {
        self.lift
            .as_ref()
            .map_or(Some(0), |lift| lift.stop_at(self.record.state().position))
            .map_or(-1, |stop| stop as i64)
    }

    #[func]
    fn set_travel(&mut self, travel: Vector3) {
        if check::point(self.id, "travel", vec3(travel)).is_some() {
            self.travel = travel;
        }
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_speed(&mut self, speed: f32) {
        self.speed = check::positive(self.id, "speed", speed).unwrap_or(self.speed);
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_capacity(&mut self, capacity: u32) {
        self.capacity = capacity;
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        bridge::mark_world_object_dirty(self.id);
    }

    #[func]
    fn set_manual(&mut self, manual: bool) {
        self.manual = manual;
        bridge::mark_world_object_dirty(self.id);
    }

    fn problems(&self) -> Vec<String> {
        let no_travel =
            "its travel is zero, so guards do not use it. Set travel to the way from the first stop to the second.";
        passage_parts::missing_body(self.id, "lift")
            .into_iter()
            .chain((self.travel == Vector3::ZERO).then(|| no_travel.into()))
            .collect()
    }

    /// Taking the body to be at its first stop.
    fn lift_as_placed(&self) -> Option<Lift> {
        self.read_lift(ParentBody::default().measure(self.id, true, false)?)
    }

    fn read_lift(&self, part: &MovingPart) -> Option<Lift> {
        let is_solid = self.base().get_parent().is_some_and(|body| engine::is_physics_body(&body));
        let (middle, half_sides) = passage_parts::measure_deck(part, is_solid && Vector3::DIMENSION == Dimension::Two);
        let own = vec3(self.base().get_position());
        let deck = if own == Vec3::ZERO { middle } else { part.rest().transform_point3(own) };
        (self.travel != Vector3::ZERO).then(|| Lift {
            stops: [deck, deck + part.rest().transform_vector3(vec3(self.travel))],
            half_sides,
            speed: self.speed,
            capacity: self.capacity,
            is_enabled: self.enabled,
            is_moved_by_game: self.manual,
        })
    }
}

#[twin]
#[godot_dyn]
impl WorldObjectNode for WaryLift3D {
    fn world_object(&mut self) -> WorldObjectData {
        self.record.was_barred.get_or_insert(!self.enabled);
        let is_home = !self.manual && self.record.state().position == 0.0 && self.record.state().target == 0.0;
        let part = self.body.measure(self.id, is_home, self.manual).cloned();
        self.lift = part.as_ref().and_then(|part| self.read_lift(part));
        if self.lift.is_none() {
            passage_parts::warn_of(self.id, self.problems());
        }
        let displacement = part.filter(|_| self.manual).and_then(|it| it.displacement());
        let position = self.lift.as_ref().zip(displacement).map(|(&Lift { stops: [first, second], .. }, moved)| {
            (moved.transform_point3(first) - first).dot(second - first) / first.distance_squared(second).max(1e-6)
        });
        self.record.read(self.id, self.lift.clone().map(PassageKind::Lift), position)
    }
}

#[twin]
#[godot_dyn]
impl PassageNode for WaryLift3D {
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
        let exited = passage_parts::riders_only_in(&old, &new).map(|(user, _)| ("rider_exited", vec![user]));
        let entered = passage_parts::riders_only_in(&new, &old).map(|(user, _)| ("rider_entered", vec![user]));
        let mut effects = PassageEffects { signals: exited.chain(entered).collect(), ..PassageEffects::default() };
        let Some(lift) = &self.lift else { return effects };
        let [old_stop, stop] = [old.position, new.position].map(|position| lift.stop_at(position));
        if let Some(stop) = stop.filter(|_| stop != old_stop) {
            effects.signals.push(("arrived", vec![(stop as i64).to_variant()]));
        }
        if old.target != new.target && stop != Some(new.target as usize) {
            effects.signals.push(("called", vec![(new.target as i64).to_variant()]));
        }
        if old.position != new.position && !self.manual {
            let offset = Affine3A::from_translation(lift.deck(new.position) - lift.stops[0]);
            self.body.note_motion();
            effects.displacement = self.body.part().map(|part| (part.clone(), offset));
        }
        effects
    }

    fn ends(&self) -> Option<[Vec3; 2]> {
        self.lift.clone().or_else(|| self.lift_as_placed()).map(|lift| lift.stops)
    }

    fn describe(&self, problem: PassageProblem) -> String {
        let no_landing = |stop| passage_parts::no_landing(stop, Vector3::DIMENSION);
        match problem {
            PassageProblem::NoLanding(0) => format!("{} Move the body beside the lower floor, or bake that floor.", no_landing("its first stop")),
            PassageProblem::NoLanding(_) => format!("{} Correct travel, or bake the floor there.", no_landing("its second stop")),
            PassageProblem::NeverCame if self.manual => "it was called and has not come, so guards take another way for now. Move its body by travel when it emits called, or turn manual off.".into(),
            PassageProblem::NeverCame => "it was called and has not come, because someone stands under it, so guards take another way for now. Keep players out of its shaft.".into(),
        }
    }
}
