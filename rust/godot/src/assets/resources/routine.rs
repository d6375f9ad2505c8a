use godot::prelude::*;
use wary_core::agent::routine::HOURS;

use crate::assets::mark_edited;
use crate::support::{Coerced, report};

/// What a guard does at each time of day on the `WaryClock`: a route, a post or an activity.
///
/// At a time that no entry has, it goes by its own `patrol_path`, post and `activities`. Guards may share a routine.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct WaryRoutine {
    /// In any order. Their times must not overlap.
    #[export]
    #[var(get, set)]
    entries: Coerced<Array<Option<Gd<WaryRoutineEntry>>>>,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Resource>,
}

#[godot_api]
impl WaryRoutine {
    /// Whoever gets the array may change it.
    #[func]
    fn get_entries(&self) -> Coerced<Array<Option<Gd<WaryRoutineEntry>>>> {
        mark_edited(self.id);
        self.entries.clone()
    }

    #[func]
    fn set_entries(&mut self, entries: Coerced<Array<Option<Gd<WaryRoutineEntry>>>>) {
        self.entries = entries;
        mark_edited(self.id);
    }

    pub fn entries(&self) -> Array<Option<Gd<WaryRoutineEntry>>> {
        self.entries.0.clone()
    }
}

/// What a guard does for one stretch of the day, in a `WaryRoutine`.
///
/// Its paths start at the node that has the routine. With no route, post or activity, the guard keeps its own post.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct WaryRoutineEntry {
    /// When it begins, in hours: 6.5 is half past six.
    #[export(range = (0.0, 24.0, 0.01, suffix = "h"))]
    #[var(set)]
    pub start_time: f32,
    /// When it ends, which may be on the next day. If that is when it begins, it lasts all day.
    #[export(range = (0.0, 24.0, 0.01, suffix = "h"))]
    #[var(set)]
    #[init(val = HOURS)]
    pub end_time: f32,
    /// The patrol path to walk.
    #[export]
    #[var(set, hint = NODE_PATH_VALID_TYPES, hint_string = "WaryPatrolPath3D,WaryPatrolPath2D")]
    pub route: NodePath,
    /// A node, such as a marker, at which to stand. The guard faces as that does.
    #[export]
    #[var(set, hint = NODE_PATH_VALID_TYPES, hint_string = "Node3D,Node2D")]
    pub post: NodePath,
    /// The tag of the smart objects to use, in place of the profile's `activities`.
    #[export]
    #[var(set)]
    pub activity: StringName,
    /// Whether the guard sleeps, on the object that it uses or else at its post. Its senses are dulled by `sleep_factor`.
    #[export]
    #[var(set)]
    pub sleeps: bool,
    /// Whether the guard keeps the post until the next whose routine has it has come, and goes to look if that one does not.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub waits_for_relief: bool,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Resource>,
}

#[godot_api]
impl WaryRoutineEntry {
    #[func]
    fn set_start_time(&mut self, hours: f32) {
        self.start_time = self.checked_time("start_time", hours).unwrap_or(self.start_time);
    }

    #[func]
    fn set_end_time(&mut self, hours: f32) {
        self.end_time = self.checked_time("end_time", hours).unwrap_or(self.end_time);
    }

    #[func]
    fn set_route(&mut self, route: NodePath) {
        self.route = route;
        mark_edited(self.id);
    }

    #[func]
    fn set_post(&mut self, post: NodePath) {
        self.post = post;
        mark_edited(self.id);
    }

    #[func]
    fn set_activity(&mut self, tag: StringName) {
        self.activity = tag;
        mark_edited(self.id);
    }

    #[func]
    fn set_sleeps(&mut self, sleeps: bool) {
        self.sleeps = sleeps;
        mark_edited(self.id);
    }

    #[func]
    fn set_waits_for_relief(&mut self, waits: bool) {
        self.waits_for_relief = waits;
        mark_edited(self.id);
    }

    fn checked_time(&self, field: &str, hours: f32) -> Option<f32> {
        mark_edited(self.id);
        let is_valid = (0.0..=HOURS).contains(&hours);
        if !is_valid {
            report::error(self.id, &format!("{field} is {hours}, and is ignored. Give hours from 0 to {HOURS}."));
        }
        is_valid.then_some(hours)
    }
}
