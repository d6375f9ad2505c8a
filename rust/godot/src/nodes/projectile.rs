use godot::prelude::*;
use wary_twin::twin;

use super::flight::Flight;
use super::weapon::ProjectileNode;
use crate::engine;
#[twin]
use crate::engine::Notification3D;
use crate::engine::{Spatial, vector};
use crate::support::{check, report};

#[twin]
/// The root of a scene that a `WaryEnemy3D` fires as its `projectile`. Put a model under it, pointing along «-Z|+X».
///
/// It flies by itself, hurts the first hostile target or stops at the first wall, and is then freed. It needs no
/// collision shape and no script.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct WaryProjectile3D {
    /// How fast it is fired.
    #[export(range = (0.1, 100.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 20.0)]
    speed: f32,
    /// How fast it falls. Above 0 it is thrown in an arc, and lobbed over whatever is in the way.«| Seen from above, nothing falls.»
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s²"))]
    #[var(set)]
    gravity: f32,
    /// Above 0, it hurts every hostile target that is this near to where it ends, unless a wall is between.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    blast_radius: f32,
    /// It is freed after this long if it has hit nothing.
    #[export(range = (0.1, 30.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 6.0)]
    lifetime: f32,
    flight: Option<Flight>,
    base: Base<Node3D>,
}

#[twin]
#[godot_api]
impl INode3D for WaryProjectile3D {
    fn on_notification(&mut self, what: Notification3D) {
        if what == Notification3D::INTERNAL_PHYSICS_PROCESS {
            self.fly();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::sentences(super::pixel_values::problems(self))
    }
}

#[twin]
#[godot_api]
impl WaryProjectile3D {
    /// It has ended at `position`, on a target or a wall, and has dealt its damage. It is freed at the end of the frame.
    ///
    /// `collider` is null for a wall that has no node.
    #[signal]
    fn hit(collider: Option<Gd<Node>>, position: Vector3);

    /// Its velocity«| in pixels a second». Zero unless an enemy has fired it.
    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.flight.as_ref().map_or(Vector3::ZERO, |flight| vector(flight.velocity()))
    }

    /// The enemy that fired it, or null if that has been freed.
    #[func]
    fn get_shooter(&self) -> Option<Gd<Node3D>> {
        engine::find(self.flight.as_ref()?.shooter())
    }

    #[func]
    fn set_speed(&mut self, speed: f32) {
        self.speed = self.checked("speed", speed).map_or(self.speed, |speed| speed.max(0.1));
    }

    #[func]
    fn set_gravity(&mut self, gravity: f32) {
        self.gravity = self.checked("gravity", gravity).unwrap_or(self.gravity);
    }

    #[func]
    fn set_blast_radius(&mut self, radius: f32) {
        self.blast_radius = self.checked("blast_radius", radius).unwrap_or(self.blast_radius);
    }

    #[func]
    fn set_lifetime(&mut self, lifetime: f32) {
        self.lifetime = self.checked("lifetime", lifetime).unwrap_or(self.lifetime);
    }

    fn checked(&self, property: &str, value: f32) -> Option<f32> {
        check::amount(self.base().instance_id(), property, value)
    }

    fn fly(&mut self) {
        let (delta, node) = (self.base().get_physics_process_delta_time() as f32, Spatial::new(self.to_gd().upcast()));
        let (Some(mut flight), Some(node)) = (self.flight.take(), node) else { return };
        let impact = flight.advance(delta, self.blast_radius);
        let (pose, is_over) = (flight.transform(), impact.is_some() || flight.age() >= self.lifetime);
        self.flight = Some(flight);

        // From here on the game's code runs, and may call this node.
        let mut base = self.base_mut();
        node.place(pose);
        if is_over {
            base.set_physics_process_internal(false);
            base.queue_free();
        }
        if let Some(impact) = impact {
            // Deferred, because a handler may free this node, which is borrowed now.
            impact.finish_later(node.id());
        }
    }
}

#[twin]
#[godot_dyn]
impl ProjectileNode for WaryProjectile3D {
    fn flight(&self) -> Option<&Flight> {
        self.flight.as_ref().filter(|_| self.base().is_physics_processing_internal())
    }

    fn launch(&mut self, flight: Flight) {
        self.flight = Some(flight);
        self.base_mut().set_physics_process_internal(true);
    }
}
