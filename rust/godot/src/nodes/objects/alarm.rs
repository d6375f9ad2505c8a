use godot::prelude::*;
use wary_core::agent::smart_object::{Alarm, AlarmPhase, AlarmState, ObjectKind, PhaseSettings, SmartObject};
use wary_core::base::Numbered;
use wary_core::config::profile::Profile;
use wary_twin::twin;

use super::on_edited;
use crate::bridge::{ObjectRecord, PatrolPathNode, PhaseEffects, SmartObjectData, WorldObjectData, WorldObjectNode};
use crate::engine::{OptionalNode, vec3, vector};
use crate::nodes::passage_parts;
use crate::support::{Coerced, check, report};
use crate::{bridge, engine, net, signals};

/// The tag that every alarm has.
const TAG: &str = "alarm";
/// The most that one phase asks for.
const MAX_REINFORCEMENTS: i64 = 1000;

type Paths = Coerced<Array<NodePath>>;

/// Declares the class with the same five properties for each phase.
macro_rules! declare_alarm {
    (
        $(#[$($meta:tt)+])+ $class:ident { $($fields:tt)+ }
        phases { $($phase:ident, $group:tt, $prefix:tt, $time_help:literal, $time:tt, $wariness:tt, $locks:tt;)+ }
        methods { $($methods:tt)+ }
    ) => {
        pastey::paste! {
            $(#[$($meta)+])+
            pub struct $class {
                $($fields)+
                $(
                    #[doc = $time_help]
                    #[export_group(name = $group, prefix = $prefix)]
                    #[export(range = (0.0, 300.0, 0.1, or_greater, suffix = "s"))]
                    #[var(set)]
                    #[init(val = $time)]
                    [<$phase _time>]: f32,
                    /// In this phase, guards detect this many times as fast as calm ones.
                    #[export(range = (1.0, 5.0, 0.01, or_greater))]
                    #[var(set)]
                    #[init(val = $wariness)]
                    [<$phase _wariness>]: f32,
                    /// The patrol paths of this phase. Each guard that has a route or activities takes the nearest, and any other keeps its post.
                    #[export]
                    #[var(get, set)]
                    [<$phase _routes>]: Paths,
                    /// Whether its `doors` are closed and locked in this phase.
                    #[export]
                    #[init(val = $locks)]
                    [<$phase _locks_doors>]: bool,
                    /// How many guards it asks the game for as this phase begins, through `reinforcements_requested`.
                    #[export(range = (0.0, 16.0, 1.0, or_greater))]
                    #[var(set)]
                    [<$phase _reinforcements>]: i64,
                )+
            }

            #[godot_api]
            impl $class {
                $($methods)+

                $(
                    #[func]
                    fn [<set_ $phase _time>](&mut self, seconds: f32) {
                        let field = stringify!([<$phase _time>]);
                        self.[<$phase _time>] = check::amount(self.id, field, seconds).unwrap_or(self.[<$phase _time>]);
                        on_edited(self.id);
                    }

                    #[func]
                    fn [<set_ $phase _wariness>](&mut self, factor: f32) {
                        let field = stringify!([<$phase _wariness>]);
                        self.[<$phase _wariness>] = check::amount(self.id, field, factor).unwrap_or(self.[<$phase _wariness>]);
                        on_edited(self.id);
                    }

                    /// Whoever gets the array may change it.
                    #[func]
                    fn [<get_ $phase _routes>](&self) -> Paths {
                        bridge::mark_world_object_dirty(self.id);
                        self.[<$phase _routes>].clone()
                    }

                    #[func]
                    fn [<set_ $phase _routes>](&mut self, routes: Paths) {
                        self.[<$phase _routes>] = routes;
                        on_edited(self.id);
                    }

                    #[func]
                    fn [<set_ $phase _reinforcements>](&mut self, count: i64) {
                        let field = stringify!([<$phase _reinforcements>]);
                        self.[<$phase _reinforcements>] = checked_count(self.id, field, count).unwrap_or(self.[<$phase _reinforcements>]);
                    }
                )+

                /// None for the calm.
                fn properties(&self, phase: AlarmPhase) -> Option<PhaseProperties> {
                    match phase {
                        AlarmPhase::Calm => None,
                        $(AlarmPhase::[<$phase:camel>] => Some(PhaseProperties {
                            name: stringify!($phase),
                            time: self.[<$phase _time>],
                            wariness: self.[<$phase _wariness>],
                            routes: self.[<$phase _routes>].0.clone(),
                            locks_doors: self.[<$phase _locks_doors>],
                            reinforcements: self.[<$phase _reinforcements>],
                        }),)+
                    }
                }
            }
        }
    };
}

struct PhaseProperties {
    name: &'static str,
    time: f32,
    wariness: f32,
    routes: Array<NodePath>,
    locks_doors: bool,
    reinforcements: i64,
}

fn checked_count(node: InstanceId, field: &str, count: i64) -> Option<i64> {
    let is_valid = (0..=MAX_REINFORCEMENTS).contains(&count);
    if !is_valid {
        report::error(
            node,
            &format!("{field} is {count}, and is ignored. Give a number from 0 to {MAX_REINFORCEMENTS}."),
        );
    }
    is_valid.then_some(count)
}

/// A door's node, given that or its body.
fn as_door(node: Gd<Node>) -> Option<Gd<Node>> {
    let is_door = |node: &Gd<Node>| bridge::is_restorable(node) && bridge::passage_node(node.instance_id()).is_some();
    node.get_children().iter_shared().chain([node]).find(is_door)
}

fn as_patrol_path(node: Gd<Node>) -> Option<Gd<Node>> {
    bridge::with_trait::<dyn PatrolPathNode>(&node).map(|_| node)
}

/// What each path that is not empty leads to, or else that path.
fn resolve(
    from: &Node,
    paths: &Array<NodePath>,
    pick: fn(Gd<Node>) -> Option<Gd<Node>>,
) -> Vec<Result<InstanceId, NodePath>> {
    let find = |path: NodePath| engine::id_of(from.get_node_or_null(&path).and_then(pick)).ok_or(path);
    paths.iter_shared().filter(|path| !path.is_empty()).map(find).collect()
}

#[twin]
declare_alarm! {
    /// A panel or a bell, which a guard who has seen an intruder or a body runs to and uses. A camera raises it directly.
    ///
    /// It then takes the guards in its area through the phases alert, evasion and caution, and back to calm. A
    /// `Marker3D` child says where a guard stands to use it. With none, that is the nearest walkable place.
    #[derive(GodotClass)]
    #[class(init, tool, base = Node3D)]
    WaryAlarm3D {
        record: ObjectRecord,
        #[init(val = base.to_init_gd().instance_id())]
        id: InstanceId,
        base: Base<Node3D>,
        /// Whether guards and cameras can raise it. Turn it off when the player cuts its wire. A phase that has begun runs on.
        #[export]
        #[var(set)]
        #[init(val = true)]
        enabled: bool,
        /// How far its area reaches. A guard who has been in it follows its phases until it is calm.
        #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
        #[var(set)]
        #[init(val = 40.0)]
        radius: f32,
        /// Alarms that have the same name here go through their phases together. With none, it is on its own.
        #[export]
        #[var(set)]
        area: StringName,
        /// Only guards who are friendly to this faction raise it, and answer it.
        #[export]
        #[var(set)]
        #[init(val = StringName::from(&*Profile::default().faction))]
        faction: StringName,
        /// How long a guard takes to raise it, once there.
        #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
        #[var(set)]
        #[init(val = 1.5)]
        duration: f32,
        /// An animation for that guard to play, from an `AnimationPlayer` or an `AnimatedSprite3D` on its body.
        #[export]
        #[var(set)]
        animation: StringName,
        /// The doors that its phases lock: each a `WaryDoor3D`, or its body. One that was locked already stays so afterward.
        #[export]
        #[var(set)]
        doors: Paths,
    }
    phases {
        alert, "Alert", "alert_", " How long the alert lasts after the last sighting. Guards run to where the intruder was seen.", 10.0, 2.0, true;
        evasion, "Evasion", "evasion_", " How long evasion lasts. Guards search where the intruder was last seen, or where a body was found.", 30.0, 2.0, true;
        caution, "Caution", "caution_", " How long caution lasts. Guards go back to their duties, and are still wary.", 60.0, 1.5, false;
    }
    methods {
        /// The phase has changed. Both are `Wary.ALARM_` constants.
        #[signal]
        fn phase_changed(old_phase: i64, new_phase: i64);

        /// It has gone from calm or caution to alert or evasion. `by` is the body of the guard or the camera, or null for the game.
        #[signal]
        fn raised(by: Option<Gd<Node3D>>);

        /// A phase that has reinforcements has begun, so spawn `count` guards. `location` is where the trouble is.
        #[signal]
        fn reinforcements_requested(count: i64, location: Vector3);

        /// A guard has got to it, and has begun to raise it.
        #[signal]
        fn use_started(user: Option<Gd<Node3D>>);

        /// That guard has raised it, or with `completed` false has been stopped.
        #[signal]
        fn use_finished(user: Option<Gd<Node3D>>, completed: bool);

        /// Starts the alert, even if it is not enabled. Guards run to `location`, and are after `intruder` if there is one.
        #[func(gd_self)]
        fn raise(mut this: Gd<Self>, location: Vector3, #[opt(default = OptionalNode(None))] intruder: OptionalNode) {
            if let Some(location) = check::point(this.instance_id(), "raise()'s location", vec3(location)) {
                let intruder = intruder.0.map(engine::object_id);
                this.bind_mut().begin(AlarmState { phase: AlarmPhase::Alert, location, intruder, ..AlarmState::default() });
                signals::show_object(this.instance_id());
            }
        }

        /// The current `Wary.ALARM_` constant.
        #[func]
        fn get_phase(&self) -> i64 {
            self.record.state().alarm.phase as i64
        }

        /// Starts a phase now, such as `Wary.ALARM_CALM` to switch it off. The usual phases follow.
        #[func(gd_self)]
        fn set_phase(mut this: Gd<Self>, phase: i64) {
            let (id, old) = (this.instance_id(), this.bind().record.state().alarm);
            if let Some(phase) = check::constant(id, "set_phase()'s phase", "ALARM", phase) {
                let afresh = AlarmState { location: engine::locate(id).unwrap_or_default(), ..AlarmState::default() };
                this.bind_mut().begin(AlarmState { phase, ..if old.phase == AlarmPhase::Calm { afresh } else { old } });
                signals::show_object(id);
            }
        }

        /// The seconds until the next phase, or 0 while it is calm.
        #[func]
        fn get_time_left(&self) -> f32 {
            self.record.state().alarm.time_left
        }

        /// Where the trouble was last reported, or `Vector3.INF` while it is calm and on a peer that is not its authority.
        #[func]
        fn get_location(&self) -> Vector3 {
            let AlarmState { phase, location, .. } = self.record.state().alarm;
            if phase == AlarmPhase::Calm || self.record.is_proxy { Vector3::INF } else { vector(location) }
        }

        #[func]
        fn set_enabled(&mut self, enabled: bool) {
            self.enabled = enabled;
            on_edited(self.id);
        }

        #[func]
        fn set_radius(&mut self, radius: f32) {
            self.radius = check::amount(self.id, "radius", radius).unwrap_or(self.radius);
            on_edited(self.id);
        }

        #[func]
        fn set_area(&mut self, area: StringName) {
            self.area = area;
            on_edited(self.id);
        }

        #[func]
        fn set_faction(&mut self, faction: StringName) {
            self.faction = faction;
            on_edited(self.id);
        }

        #[func]
        fn set_duration(&mut self, seconds: f32) {
            self.duration = check::amount(self.id, "duration", seconds).unwrap_or(self.duration);
            on_edited(self.id);
        }

        #[func]
        fn set_animation(&mut self, animation: StringName) {
            self.animation = animation;
        }

        #[func]
        fn set_doors(&mut self, doors: Paths) {
            self.doors = doors;
            on_edited(self.id);
        }

        fn begin(&mut self, state: AlarmState) {
            if net::is_authority(&self.base()) {
                let time_left = self.properties(state.phase).map_or(0.0, |it| it.time);
                self.record.edit(self.id).alarm = AlarmState { time_left, ..state };
            }
        }

        fn read(&self) -> Option<SmartObject> {
            let settings = |it: PhaseProperties| PhaseSettings { duration: it.time, wariness: it.wariness, routes: Vec::new() };
            let alarm = Alarm {
                faction: self.faction.to_string().into(),
                area: self.area.to_string().into(),
                radius: self.radius,
                phases: std::array::from_fn(|index| self.properties(AlarmPhase::ALL[index]).map(settings).unwrap_or_default()),
            };
            Some(SmartObject {
                tags: vec![TAG.into()],
                duration: self.duration,
                is_enabled: self.enabled,
                kind: ObjectKind::Alarm(Box::new(alarm)),
                ..super::read_place(self.id)?
            })
        }

        fn problems(&self) -> Vec<String> {
            let (node, mut problems) = (self.base(), Vec::new());
            for phase in AlarmPhase::ALL.iter().filter_map(|&phase| self.properties(phase)).filter(|_| node.is_inside_tree()) {
                let missing = resolve(&node, &phase.routes, as_patrol_path).into_iter().filter_map(Result::err);
                problems.extend(missing.map(|path| {
                    format!("\"{path}\" in its {}_routes is not a WaryPatrolPath3D, so it is ignored. Correct the path.", phase.name)
                }));
            }
            let missing = resolve(&node, &self.doors.0, as_door).into_iter().filter_map(Result::err);
            problems.extend(missing.filter(|_| node.is_inside_tree()).map(|path| {
                format!("\"{path}\" in its doors is not a WaryDoor3D or the body of one, so it is ignored. Correct the path.")
            }));
            problems
        }
    }
}

#[twin]
super::impl_smart_object!(WaryAlarm3D, INode3D, Notification3D, notify_world_object_3d {
    fn phase_effects(&self, phase: AlarmPhase) -> PhaseEffects {
        let Some(properties) = self.properties(phase).filter(|_| self.base().is_inside_tree()) else {
            return PhaseEffects::default();
        };
        let doors = resolve(&self.base(), &self.doors.0, as_door).into_iter().flatten();
        PhaseEffects { doors: doors.filter(|_| properties.locks_doors).collect(), reinforcements: properties.reinforcements }
    }
});

#[twin]
#[godot_dyn]
impl WorldObjectNode for WaryAlarm3D {
    fn world_object(&mut self) -> WorldObjectData {
        passage_parts::warn_of(self.id, self.problems());
        let mut routes = Vec::new();
        for (phase, properties) in AlarmPhase::ALL.iter().filter_map(|&phase| Some((phase, self.properties(phase)?))) {
            routes.extend(
                resolve(&self.base(), &properties.routes, as_patrol_path)
                    .into_iter()
                    .flatten()
                    .map(|path| (phase, path)),
            );
        }
        super::to_world_object(self.read().map(|object| SmartObjectData { routes, ..self.record.read(object) }))
    }
}
