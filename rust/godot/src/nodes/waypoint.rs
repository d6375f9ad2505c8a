use glam::Vec3;
use godot::prelude::*;
use wary_twin::twin;

use super::graph_state;
#[twin]
use crate::engine::Notification3D;
use crate::support::Coerced;

#[twin]
/// A place that a `WaryWaypointGraph3D` above it links to others.
///
/// For walkers, put it on the ground or up to 1.5 m over it. One that is higher serves flyers alone.
/// One whose ground is an `AnimatableBody3D` rides it, and makes it a moving platform that guards use.
/// To change a list while the game runs, assign it again; that needs no bake.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryWaypoint3D {
    /// Waypoints that any body can get to and back from in a straight glide, whatever the bake found: a ladder or a lift.
    #[export]
    #[var(set)]
    forced_links: Coerced<Array<Option<Gd<WaryWaypoint3D>>>>,
    /// Waypoints from which nobody comes straight back to this one.
    #[export]
    #[var(set)]
    one_way_links: Coerced<Array<Option<Gd<WaryWaypoint3D>>>>,
    /// Waypoints that nobody goes straight to or comes straight from: a locked door.
    #[export]
    #[var(set)]
    disabled_links: Coerced<Array<Option<Gd<WaryWaypoint3D>>>>,
    graph: Option<InstanceId>,
    /// Its place in the graph's space, if it is the child of a platform, whose motion is no change to the graph.
    home: Option<Vec3>,
    base: Base<Node3D>,
}

#[twin]
#[godot_api]
impl INode3D for WaryWaypoint3D {
    fn on_notification(&mut self, what: Notification3D) {
        if what == Notification3D::ENTER_TREE {
            self.graph = graph_state::graph_above(self.to_gd().upcast());
            self.home = self.graph.and_then(|graph| graph_state::home_on_platform(self.to_gd().upcast(), graph));
            let is_fixed = self.home.is_none();
            self.base_mut().set_notify_transform(is_fixed);
        }
        if matches!(what, Notification3D::ENTER_TREE | Notification3D::EXIT_TREE | Notification3D::TRANSFORM_CHANGED) {
            self.notify_graph();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let problem = "It is under no WaryWaypointGraph3D, so nobody uses it. Make it the child of one.";
        self.graph.is_none().then(|| GString::from(problem)).into_iter().collect()
    }
}

#[twin]
#[godot_api]
impl WaryWaypoint3D {
    #[func]
    fn set_forced_links(&mut self, waypoints: Coerced<Array<Option<Gd<WaryWaypoint3D>>>>) {
        self.forced_links = waypoints;
        self.notify_graph();
    }

    #[func]
    fn set_one_way_links(&mut self, waypoints: Coerced<Array<Option<Gd<WaryWaypoint3D>>>>) {
        self.one_way_links = waypoints;
        self.notify_graph();
    }

    #[func]
    fn set_disabled_links(&mut self, waypoints: Coerced<Array<Option<Gd<WaryWaypoint3D>>>>) {
        self.disabled_links = waypoints;
        self.notify_graph();
    }

    fn notify_graph(&self) {
        if let Some(item) = self.graph {
            graph_state::mark_changed(item);
        }
    }

    pub(super) fn home(&self) -> Option<Vec3> {
        self.home
    }

    /// Its forced, one-way and disabled links, less any that have been freed.
    pub(super) fn lists(&self) -> [Vec<InstanceId>; 3] {
        let id_of = |other: Variant| other.try_to::<Gd<Node>>().ok().map(|other| other.instance_id());
        [&self.forced_links, &self.one_way_links, &self.disabled_links]
            .map(|list| list.0.clone().upcast_any_array().iter_shared().filter_map(id_of).collect())
    }
}
