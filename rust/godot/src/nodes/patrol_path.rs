#[twin]
use godot::classes::IPath3D;
#[twin]
use godot::classes::Path3D;
use godot::prelude::*;
use wary_core::locomotion::patrol::PatrolMode;
use wary_twin::twin;

use super::config_warnings;
#[twin]
use crate::assets::WaryPatrolStop3D;
use crate::bridge::{PatrolPathNode, PatrolSettings, StopOverride};
use crate::engine::EngineVector;
#[twin]
use crate::engine::Notification3D;
use crate::support::{Coerced, check};
use crate::{assets, bridge, engine};

#[twin]
/// A route for guards. Each point of the curve is a stop.
///
/// Guards follow the curve itself, and go round through the navigation mesh where it is blocked. Any number of them
/// may share a route; each joins it at the nearest place.
#[derive(GodotClass)]
#[class(init, tool, base = Path3D)]
pub struct WaryPatrolPath3D {
    /// The order of the stops: a `Wary.PATROL_` constant.
    #[var(get, set, hint = ENUM, hint_string = "Loop,Ping Pong,Once,Random", usage_flags = [DEFAULT])]
    mode: PhantomVar<i64>,
    /// How long a guard waits at each stop.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 2.0)]
    wait_time: f32,
    /// What a guard does at particular stops. Each entry is for the curve point with the same index, and may be empty.
    #[export]
    #[var(set)]
    stops: Coerced<Array<Option<Gd<WaryPatrolStop3D>>>>,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    order: PatrolMode,
    is_watching: bool,
    base: Base<Path3D>,
}

#[twin]
#[godot_api]
impl IPath3D for WaryPatrolPath3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        config_warnings::of(self)
    }

    fn on_notification(&mut self, what: Notification3D) {
        use Notification3D as N;
        let id = self.id;
        if what == N::ENTER_TREE && !engine::is_editor() && !std::mem::replace(&mut self.is_watching, true) {
            let mut path = self.base_mut();
            path.set_notify_transform(true);
            if path.has_signal(bridge::CURVE_CHANGED) {
                path.connect(
                    bridge::CURVE_CHANGED,
                    &Callable::from_fn("wary_curve_changed", move |_| assets::mark_edited(id)),
                );
            }
        }
        if matches!(what, N::ENTER_TREE | N::EXIT_TREE | N::TRANSFORM_CHANGED) {
            assets::mark_edited(id);
        }
    }
}

#[twin]
#[godot_api]
impl WaryPatrolPath3D {
    #[func]
    fn get_mode(&self) -> i64 {
        self.order as i64
    }

    #[func]
    fn set_mode(&mut self, mode: i64) {
        self.order = check::constant(self.id, "mode", "PATROL", mode).unwrap_or(self.order);
        assets::mark_edited(self.id);
    }

    #[func]
    fn set_wait_time(&mut self, time: f32) {
        self.wait_time = check::amount(self.id, "wait_time", time).unwrap_or(self.wait_time);
        assets::mark_edited(self.id);
    }

    #[func]
    fn set_stops(&mut self, stops: Coerced<Array<Option<Gd<WaryPatrolStop3D>>>>) {
        self.stops = stops;
    }
}

#[twin]
#[godot_dyn]
impl PatrolPathNode for WaryPatrolPath3D {
    fn patrol_settings(&self) -> PatrolSettings {
        let to_override = |stop: Gd<WaryPatrolStop3D>| {
            let stop = stop.bind();
            StopOverride {
                wait: stop.wait_time,
                look: stop.look_direction.to_axes(),
                animation: stop.animation.clone(),
                smart_object: stop.smart_object.clone(),
            }
        };
        PatrolSettings {
            mode: self.order,
            wait: self.wait_time,
            overrides: self.stops.0.iter_shared().map(|stop| stop.map(to_override)).collect(),
        }
    }
}
