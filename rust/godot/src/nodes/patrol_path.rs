use godot::prelude::*;
use wary_core::patrol::PatrolMode;
use wary_twin::twin;
#[twin]
use {
    crate::{engine::Notification3D, resources::WaryPatrolStop3D},
    godot::classes::{IPath3D, Path3D},
};

use super::route::Detail;
use crate::engine::Point;
use crate::loose::Loose;
use crate::{check, runtime};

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
    stops: Loose<Array<Option<Gd<WaryPatrolStop3D>>>>,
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
        super::warnings::of(self)
    }

    fn on_notification(&mut self, what: Notification3D) {
        use Notification3D as N;
        let id = self.id;
        if what == N::ENTER_TREE && !crate::engine::is_editor() && !std::mem::replace(&mut self.is_watching, true) {
            let mut path = self.base_mut();
            path.set_notify_transform(true);
            if path.has_signal(super::route::CURVE_CHANGED) {
                path.connect(
                    super::route::CURVE_CHANGED,
                    &Callable::from_fn("wary_curve_changed", move |_| runtime::note_edit(id)),
                );
            }
        }
        if matches!(what, N::ENTER_TREE | N::EXIT_TREE | N::TRANSFORM_CHANGED) {
            runtime::note_edit(id);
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
        runtime::note_edit(self.id);
    }

    #[func]
    fn set_wait_time(&mut self, time: f32) {
        self.wait_time = check::amount(self.id, "wait_time", time).unwrap_or(self.wait_time);
        runtime::note_edit(self.id);
    }

    #[func]
    fn set_stops(&mut self, stops: Loose<Array<Option<Gd<WaryPatrolStop3D>>>>) {
        self.stops = stops;
    }

    /// Its mode, its wait, and what it says of particular stops.
    pub(super) fn read(&self) -> (PatrolMode, f32, Vec<Option<Detail>>) {
        let detail = |stop: Gd<WaryPatrolStop3D>| {
            let stop = stop.bind();
            Detail { wait: stop.wait_time, look: stop.look_direction.to_axes(), animation: stop.animation.clone() }
        };
        (self.order, self.wait_time, self.stops.0.iter_shared().map(|stop| stop.map(detail)).collect())
    }
}
