use glam::Vec3;
use godot::classes::AnimationPlayer;
use godot::prelude::*;
use wary_core::nav::mesh::Doorway;
use wary_core::nav::passages::{Door, DoorMotion, Passage, PassageKind, PassageProblem, PassageState, Swing};
use wary_twin::twin;

use super::passage_parts::{self, ParentBody};
use super::{door_leaf, lifecycle};
use crate::bridge::{
    DoorTravel, PassageEffects, PassageNode, PassageRecord, Prop, PropNode, RestorableNode, WorldObjectData,
    WorldObjectNode,
};
#[twin]
use crate::engine::Notification3D;
use crate::engine::{Dimension, EngineVector, MovingPart, OptionalNode, vec3};
use crate::support::{check, report};
use crate::{bridge, engine, net};

#[twin]
/// Makes its parent body a door, which guards open, go through and close behind them.
///
/// Place the body closed, with its origin at the hinge. It may be baked into the navigation mesh or left out.
/// With a `WarySmartObject3D` as its child, a guard who finds it left open closes it.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryDoor3D {
    /// Whether only guards who have its `key` open it. Locking an open door does not close it.
    #[export]
    #[var(set)]
    locked: bool,
    /// The name of the key, as it is in a profile's `door_keys`. With none, no guard opens it while it is locked.
    #[export]
    #[var(set)]
    key: GString,
    /// Whether it is open when the game starts. It is then no evidence.
    #[export]
    #[var(set)]
    starts_open: bool,
    /// Whether guards take it for evidence when the game has opened it, and left it open.
    #[export]
    #[var(set)]
    #[init(val = true)]
    should_be_closed: bool,
    /// How the body moves: a `Wary.DOOR_` constant.
    #[export_group(name = "Motion")]
    #[export(enum = (Swing, Slide, Animation, Manual))]
    #[var(get, set)]
    motion: PhantomVar<i64>,
    /// How long it takes to open or to close. An animation takes its own length.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.5)]
    duration: f32,
    /// How far it swings about the body's origin. Positive is «anticlockwise, seen from above|clockwise».
    #[export(range = (-180.0, 180.0, 1.0, degrees))]
    #[var(set)]
    #[init(val = 90.0)]
    swing_angle: f32,
    /// Whether it swings whichever way is away from its user. Otherwise it goes only by `swing_angle`.
    #[export]
    #[var(set)]
    #[init(val = true)]
    two_way: bool,
    /// How far it slides, in the body's own space. Zero is by its width, «toward -X or -Z|left or up».
    #[export]
    #[var(set)]
    slide_offset: Vector3,
    /// The animation that opens it, from the nearest `AnimationPlayer` that has it. It is played backward to close.
    #[export]
    #[var(set)]
    #[init(val = "open".into())]
    animation: StringName,
    door_motion: DoorMotion,
    record: PassageRecord,
    body: ParentBody,
    /// As the simulation last read it.
    door: Option<Door>,
    /// See [`door_leaf::measure_leaf`].
    mesh_verdict: Option<bool>,
    /// Whether a property has changed since the simulation last read it.
    is_edited: bool,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Node3D>,
}

#[twin]
#[godot_api]
impl INode3D for WaryDoor3D {
    fn on_notification(&mut self, what: Notification3D) {
        if lifecycle::notify_world_object_3d(self.id, what) {
            self.base_mut().set_notify_transform(true);
            engine::set_door_body(
                self.id,
                self.base().get_parent().filter(|_| self.has_body()).map(|body| body.instance_id()),
            );
        } else if what == Notification3D::READY && self.has_body() {
            // Shapes that come after this node in the scene have only now been added.
            engine::set_door_body(self.id, self.base().get_parent().map(|body| body.instance_id()));
        } else if what == Notification3D::EXIT_TREE {
            engine::set_door_body(self.id, None);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::sentences(self.problems())
    }
}

#[twin]
#[godot_api]
impl WaryDoor3D {
    /// It has begun to open. `user` is the guard's body, or what was given to `open()`.
    #[signal]
    fn opened(user: Option<Gd<Node>>);

    /// It has begun to close. `user` is the last guard to have gone through, or what was given to `close()`.
    #[signal]
    fn closed(user: Option<Gd<Node>>);

    /// Opens it, away from `user` if it can, and leaves it open. Returns false if it is locked, and stays closed.
    #[func]
    fn open(&mut self, #[opt(default = OptionalNode(None))] user: OptionalNode) -> bool {
        if self.locked && !self.is_open() {
            return false;
        }
        if !net::is_authority(&self.base()) {
            return true;
        }
        let user = user.0;
        let position = self.door.as_ref().map_or(1.0, |door| door.open_position(user.and_then(engine::locate)));
        let state = self.record.edit(self.id);
        if state.target == 0.0 {
            state.target = if state.position == 0.0 { position } else { state.position.signum() };
            state.user = user.map(engine::object_id);
        }
        state.closes_itself = false;
        true
    }

    /// Closes it, as soon as nobody is in the way. A guard who is about to go through opens it again.
    #[func]
    fn close(&mut self, #[opt(default = OptionalNode(None))] user: OptionalNode) {
        if !net::is_authority(&self.base()) {
            return;
        }
        let state = self.record.edit(self.id);
        state.target = 0.0;
        state.closes_itself = false;
        state.user = user.0.map(engine::object_id);
    }

    /// Whether it is open or opening.
    #[func]
    fn is_open(&self) -> bool {
        self.record.state().target != 0.0
    }

    /// How far it has opened, from 0 to 1.
    #[func]
    fn get_open_ratio(&self) -> f32 {
        self.record.state().position.abs()
    }

    #[func]
    fn set_locked(&mut self, locked: bool) {
        self.locked = locked;
        self.on_edited();
    }

    #[func]
    fn set_key(&mut self, key: GString) {
        self.key = key;
        self.on_edited();
    }

    #[func]
    fn set_starts_open(&mut self, starts_open: bool) {
        self.starts_open = starts_open;
        if self.record.was_barred.is_none() {
            let state = self.record.edit(self.id);
            state.target = f32::from(starts_open);
            state.position = state.target;
        }
    }

    #[func]
    fn set_should_be_closed(&mut self, should_be_closed: bool) {
        self.should_be_closed = should_be_closed;
        self.on_edited();
    }

    #[func]
    fn get_motion(&self) -> i64 {
        self.door_motion as i64
    }

    #[func]
    fn set_motion(&mut self, motion: i64) {
        self.door_motion = check::constant(self.id, "motion", "DOOR", motion).unwrap_or(self.door_motion);
        self.on_edited();
    }

    #[func]
    fn set_duration(&mut self, duration: f32) {
        self.duration = check::amount(self.id, "duration", duration).unwrap_or(self.duration);
        self.on_edited();
    }

    #[func]
    fn set_swing_angle(&mut self, degrees: f32) {
        if check::amount(self.id, "the size of swing_angle", degrees.abs()).is_some() {
            self.swing_angle = degrees.clamp(-180.0, 180.0);
        }
        self.on_edited();
    }

    #[func]
    fn set_two_way(&mut self, two_way: bool) {
        self.two_way = two_way;
        self.on_edited();
    }

    #[func]
    fn set_slide_offset(&mut self, offset: Vector3) {
        if check::point(self.id, "slide_offset", vec3(offset)).is_some() {
            self.slide_offset = offset;
        }
        self.on_edited();
    }

    #[func]
    fn set_animation(&mut self, animation: StringName) {
        self.animation = animation;
        self.on_edited();
    }

    fn on_edited(&mut self) {
        self.is_edited = true;
        bridge::mark_world_object_dirty(self.id);
        if engine::is_editor() {
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
    }

    /// A parent that is no body may be the whole level, which must not pass for a door.
    fn has_body(&self) -> bool {
        passage_parts::missing_body(self.id, "door").is_none()
    }

    fn player(&self) -> Option<Gd<AnimationPlayer>> {
        let name = self.animation.to_string();
        engine::ancestry(self.base().get_parent()?).take(3).find_map(|node| engine::animation_player_with(&node, &name))
    }

    fn problems(&self) -> Vec<String> {
        let mut problems = Vec::from_iter(passage_parts::missing_body(self.id, "door"));
        if self.door_motion == DoorMotion::Animation && self.base().is_inside_tree() && self.player().is_none() {
            problems.push(format!(
                "no AnimationPlayer near it has the animation \"{}\", so it does not move. Add that animation beside the body, or correct the name.",
                self.animation
            ));
        }
        let is_swung = self.door_motion == DoorMotion::Swing;
        if is_swung && door_leaf::is_hinged_in_the_middle(self.id) {
            problems.push("its body's origin is in the middle of the leaf, so it leaves little room when it swings. Move the shapes so that the origin is at the hinge, or set motion to Slide.".into());
        }
        problems
    }

    fn is_moved_by_game(&self) -> bool {
        matches!(self.door_motion, DoorMotion::Animation | DoorMotion::Manual)
    }

    fn read_door(&mut self) -> Option<Door> {
        let state = self.record.state();
        let (is_closed, is_open) = (state.position == 0.0 && state.target == 0.0, state.position == 1.0);
        self.body.measure(self.id, is_closed, self.is_moved_by_game())?;
        let part = self.body.part()?;
        let leaf = door_leaf::measure_leaf(part, vec3(self.slide_offset), &mut self.mesh_verdict);
        Some(self.door_of(part, leaf, is_open))
    }

    /// `is_open` is whether the body now stands fully open.
    fn door_of(&self, part: &MovingPart, leaf: ([Vec3; 2], f32, f32), is_open: bool) -> Door {
        let (ends, thickness, height) = leaf;
        let player = (self.door_motion == DoorMotion::Animation).then(|| self.player()).flatten();
        let swing = match self.door_motion {
            DoorMotion::Swing => {
                // On the screen, a positive angle turns the other way.
                let radians =
                    self.swing_angle.to_radians() * if Vector3::DIMENSION == Dimension::Two { -1.0 } else { 1.0 };
                Some(Swing { hinge: part.rest().translation.into(), radians, is_two_way: self.two_way })
            }
            DoorMotion::Slide => None,
            // Where the game has put the open body says how it swings.
            _ if is_open => part.displacement().and_then(|it| door_leaf::swing_of(it, ends[0])),
            _ => self.door.as_ref().filter(|old| old.doorway.ends == ends).and_then(|old| old.swing),
        };
        let animation = player.and_then(|player| player.get_animation(&self.animation));
        Door {
            body: engine::object_id(part.body()),
            doorway: Doorway { gate: engine::object_id(self.id), ends, thickness },
            height,
            swing,
            duration: animation.map_or(self.duration, |animation| animation.get_length()),
            is_locked: self.locked,
            key: self.key.to_string().into(),
            should_be_closed: self.should_be_closed && !self.starts_open,
        }
    }

    /// How the body moves, if it is this node that moves it.
    fn travel(&self, door: &Door, part: &MovingPart) -> Option<DoorTravel> {
        match (self.door_motion, door.swing) {
            (DoorMotion::Swing, Some(swing)) => {
                Some(DoorTravel::Swing { hinge: part.rest().translation.into(), radians: swing.radians })
            }
            (DoorMotion::Slide, _) => {
                let own = part.rest().transform_vector3(vec3(self.slide_offset));
                Some(DoorTravel::Slide(if own == Vec3::ZERO {
                    door.doorway.ends[0] - door.doorway.ends[1]
                } else {
                    own
                }))
            }
            _ => None,
        }
    }
}

#[twin]
#[godot_dyn]
impl WorldObjectNode for WaryDoor3D {
    fn world_object(&mut self) -> WorldObjectData {
        if self.record.was_barred.is_none() {
            self.record.was_barred = Some(self.locked);
            // The game's own code has to be told to open a door that starts so.
            if self.starts_open && self.door_motion != DoorMotion::Manual {
                self.record.take_target_as_shown();
            }
        }
        let old = self.door.as_ref().map(|door| door.body);
        self.door = self.read_door();
        if std::mem::take(&mut self.is_edited) || old.is_none() || self.door.is_none() {
            passage_parts::warn_of(self.id, self.problems());
            engine::set_door_body(self.id, self.body.part().map(|part| part.body()));
        }
        self.record.read(self.id, self.door.clone().map(PassageKind::Door), None)
    }
}

#[twin]
#[godot_dyn]
impl PropNode for WaryDoor3D {
    fn as_placed(&self) -> Option<Prop> {
        let part = MovingPart::at_rest(&passage_parts::parent_of(self.id)?, self.is_moved_by_game())?;
        let door = self.door_of(&part, door_leaf::measure_leaf(&part, vec3(self.slide_offset), &mut None), false);
        let (position, travel) = (f32::from(self.starts_open), self.travel(&door, &part));
        let state = PassageState { position, target: position, ..PassageState::default() };
        let passage = Passage { id: engine::object_id(self.id), kind: PassageKind::Door(door), state, is_proxy: false };
        Some(Prop::Door(passage.into(), travel))
    }
}

#[twin]
#[godot_dyn]
impl PassageNode for WaryDoor3D {
    fn passage_mut(&mut self) -> &mut PassageRecord {
        &mut self.record
    }

    fn is_barred(&self) -> bool {
        self.locked
    }

    fn set_barred(&mut self, is_barred: bool) {
        self.set_locked(is_barred);
    }

    fn effects(&mut self) -> PassageEffects {
        let [old, new] = self.record.show();
        let mut effects = PassageEffects::default();
        if (old.target == 0.0) != (new.target == 0.0) {
            let signal = if new.target == 0.0 { "closed" } else { "opened" };
            effects.signals.push((signal, vec![passage_parts::node_variant(new.user)]));
        }
        if old.position != new.position {
            self.body.note_motion();
            let moved = self.door.as_ref().zip(self.body.part());
            effects.displacement =
                moved.and_then(|(door, part)| Some((part.clone(), self.travel(door, part)?.at(new.position))));
            let player = (self.door_motion == DoorMotion::Animation).then(|| self.player()).flatten();
            effects.animation = player.map(|player| (player, self.animation.clone(), new.position.abs()));
            bridge::mark_world_object_dirty(self.id);
        }
        effects
    }

    fn describe(&self, _: PassageProblem) -> String {
        String::new()
    }
}

#[twin]
#[godot_dyn]
impl RestorableNode for WaryDoor3D {
    fn restore(&mut self, user: Option<InstanceId>, is_first_hand: bool) -> Option<&'static str> {
        if is_first_hand && self.is_open() {
            self.close(OptionalNode(user));
        }
        None
    }
}
