use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::agent::routine::HOURS;

use crate::bridge::clocks;
use crate::engine;
use crate::support::{check, report};

/// The time of day, which guards' routines go by. Put one in the level, or in an autoload.
///
/// It runs by itself, and stops while it is paused. A game that has a clock of its own sets `day_length` to 0, and `time`.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct WaryClock {
    /// The time of day in hours, from 0 to 24: 6.5 is half past six. Any other number wraps round.
    #[export(range = (0.0, 24.0, 0.01, suffix = "h"))]
    #[var(set)]
    time: f64,
    /// How long a whole day takes. At 0, the clock stands still.
    #[export(range = (0.0, 3600.0, 1.0, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 1440.0)]
    day_length: f32,
    /// The hour that was last signalled.
    hour: i64,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    base: Base<Node>,
}

#[godot_api]
impl INode for WaryClock {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                self.hour = self.time as i64;
                clocks::add(&self.base(), self.time);
                self.base_mut().set_physics_process_internal(true);
            }
            NodeNotification::EXIT_TREE => clocks::remove(self.id),
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.advance(),
            _ => {}
        }
    }
}

#[godot_api]
impl WaryClock {
    /// The whole hour has changed, to one from 0 to 23.
    #[signal]
    fn hour_changed(hour: i64);

    #[func]
    fn set_time(&mut self, hours: f64) {
        if !hours.is_finite() {
            return report::error(self.id, &format!("time is {hours}, and is ignored. Give hours from 0 to {HOURS}."));
        }
        // A tiny negative number wraps to 24 itself.
        self.time = hours.rem_euclid(HOURS.into()) % f64::from(HOURS);
        clocks::set(self.id, self.time);
    }

    #[func]
    fn set_day_length(&mut self, seconds: f32) {
        self.day_length = check::amount(self.id, "day_length", seconds).unwrap_or(self.day_length);
    }

    fn advance(&mut self) {
        if self.day_length > 0.0 {
            self.set_time(
                self.time
                    + self.base().get_physics_process_delta_time() * f64::from(HOURS) / f64::from(self.day_length),
            );
        }
        let (id, hour) = (self.id, self.time as i64);
        if std::mem::replace(&mut self.hour, hour) != hour {
            let _reentrant = self.base_mut();
            engine::emit_signal(id, "hour_changed", &[hour.to_variant()]);
        }
    }
}
