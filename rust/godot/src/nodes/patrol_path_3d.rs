use std::hash::{DefaultHasher, Hash, Hasher};

use godot::classes::notify::Node3DNotification;
use godot::classes::{IPath3D, Path3D};
use godot::prelude::*;
use wary_core::patrol::{PatrolMode, Route};

use crate::loose::Loose;
use crate::resources::WaryPatrolStop3D;
use crate::{check, engine, report, runtime};

/// A route for guards. Each point of the curve is a stop.
///
/// Guards follow the curve itself, and go round through the navigation mesh where it is blocked. Any number of them
/// may share a route; each joins it at the nearest place.
#[derive(GodotClass)]
#[class(init, base = Path3D)]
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
    stops: Loose<Array<Option<Gd<WaryPatrolStop3D>>>>,
    #[init(val = base.to_init_gd().instance_id())]
    id: InstanceId,
    order: PatrolMode,
    is_watching: bool,
    base: Base<Path3D>,
}

#[godot_api]
impl IPath3D for WaryPatrolPath3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as N;
        let id = self.id;
        if what == N::ENTER_TREE && !std::mem::replace(&mut self.is_watching, true) {
            let mut path = self.base_mut();
            path.set_notify_transform(true);
            path.connect("curve_changed", &Callable::from_fn("wary_curve_changed", move |_| runtime::note_edit(id)));
        }
        if matches!(what, N::ENTER_TREE | N::EXIT_TREE | N::TRANSFORM_CHANGED) {
            runtime::note_edit(id);
        }
    }
}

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
}

/// A path as the core walks it; none if it is out of the tree or has no usable points.
pub fn read_route(id: InstanceId) -> Option<Route> {
    let path = engine::find::<WaryPatrolPath3D>(id).filter(|path| path.is_inside_tree())?;
    let (mode, wait, details) = {
        let path = path.bind();
        (path.order, path.wait_time, path.stops.0.clone())
    };
    let path = path.upcast::<Path3D>();
    let mut stops = engine::stops_of_curve(&path);
    if details.iter_shared().skip(stops.len()).any(|detail| detail.is_some()) {
        report::warning(id, "stops has more entries than the curve has points, and the rest are ignored. Remove them.");
    }
    for (index, stop) in stops.iter_mut().enumerate() {
        stop.wait = wait;
        if let Some(detail) = details.get(index).flatten() {
            let detail = detail.bind();
            if detail.wait_time.is_nan() || detail.wait_time >= 0.0 {
                stop.wait =
                    check::amount(id, &format!("the wait_time of stop {index}"), detail.wait_time).unwrap_or(wait);
            }
            stop.look = engine::world_direction(&path, detail.look_direction);
            stop.animation = (!detail.animation.is_empty()).then(|| detail.animation.to_string().into());
        }
    }
    super::route::checked(id, mode, stops)
}

/// Changes whenever anything in a path's `stops` does.
pub fn stops_fingerprint(id: InstanceId) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    for (index, detail) in engine::find::<WaryPatrolPath3D>(id)?.bind().stops.0.iter_shared().enumerate() {
        if let Some(detail) = detail.as_ref().map(Gd::bind) {
            let numbers = [detail.wait_time, detail.look_direction.x, detail.look_direction.z];
            (index, numbers.map(f32::to_bits), &detail.animation).hash(&mut hasher);
        }
    }
    Some(hasher.finish())
}
