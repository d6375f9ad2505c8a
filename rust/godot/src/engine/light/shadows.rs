//! Shadow rays in 3D. They meet colliders, and count those whose meshes the renderer would draw into a shadow map.

use glam::Vec3;
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D};
use godot::prelude::*;

use super::LightQuery;
use super::cache::Expiring;
use super::casters::Caster;
use super::lamps::SceneLamp;
use super::trimeshes::TwoSidedTrimeshes;
use crate::engine::{ByDimension, Space, direct, vec3, vector};

/// A ray counts as stopped after it has passed through this many colliders.
const MAX_IGNORED: usize = 32;
/// A face that is this near a bulb and turned away from it is taken for its lantern, unless its material is known.
const LANTERN_RADIUS: f32 = 0.5;

#[derive(Default)]
pub(super) struct ShadowRays {
    trimeshes: TwoSidedTrimeshes,
    casters: Expiring<Caster>,
    ray: Option<Ray>,
}

/// A reusable query.
struct Ray {
    parameters: Gd<PhysicsRayQueryParameters3D>,
    /// Its collision mask, and whether it meets the backs of two-sided trimeshes.
    settings: Option<(u32, bool)>,
    collider_key: Variant,
}

impl ShadowRays {
    pub fn begin_tick(&mut self) {
        self.casters.begin_tick();
        self.trimeshes.begin_tick(&mut self.casters);
    }

    /// Takes note of a node that may give a body a trimesh.
    pub fn add_collider(&mut self, id: InstanceId) {
        self.trimeshes.check(id, &mut self.casters);
    }

    /// Whether a point is in a lamp's shadow. The rays that it takes are added to `rays`.
    pub fn is_shaded(&mut self, space: &mut Space, lamp: &SceneLamp, query: &LightQuery, rays: &mut u32) -> bool {
        let backs_matter = lamp.reverses_faces || self.trimeshes.are_in(space.world().id());
        let ByDimension::Three(Some(state)) = space.state() else { return false };
        let ray = self.ray.get_or_insert_with(Ray::new);
        ray.configure(query.shadow_mask, !backs_matter);
        let source = lamp.lamp.source(query.point);
        // Whether a collider's faces cast if they are turned to the lamp, and if turned away, and whether that is a guess.
        let mut casting = |collider: Option<InstanceId>| {
            let Some(collider) = collider else { return (true, true, true) };
            let caster = self.casters.get(collider, || Caster::read(collider));
            let is_exempt = caster.ancestry.iter().any(|id| query.body == Some(*id) || query.agent_bodies.contains(id));
            let [front, back] = caster.sides.map(|layers| !is_exempt && layers & lamp.caster_mask != 0);
            if lamp.reverses_faces { (back, front, caster.is_guessed) } else { (front, back, caster.is_guessed) }
        };

        *rays += 1;
        let meets_a_front = ray.is_stopped(state, [source, query.point], |collider, hit| {
            let (front, back, _) = casting(collider);
            // A ray that enters a solid also leaves it by a back face.
            front || (back && !(backs_matter && is_trimesh(hit)))
        });
        if meets_a_front || !backs_matter {
            return meets_a_front;
        }

        // The faces that are turned away from the lamp can only be met from the other end.
        *rays += 1;
        ray.is_stopped(state, [query.point, source], |collider, hit| {
            let (_, back, is_guessed) = casting(collider);
            let position = || hit.get("position")?.try_to::<Vector3>().ok().map(vec3);
            let is_lantern = is_guessed && position().is_some_and(|it| it.distance(source) < LANTERN_RADIUS);
            back && !is_lantern && is_trimesh(hit)
        })
    }
}

impl Ray {
    fn new() -> Self {
        let parameters = PhysicsRayQueryParameters3D::new_gd();
        Self { parameters, settings: None, collider_key: "collider_id".to_variant() }
    }

    fn configure(&mut self, mask: u32, meets_backs: bool) {
        if self.settings.replace((mask, meets_backs)) != Some((mask, meets_backs)) {
            self.parameters.set_collision_mask(mask);
            self.parameters.set_hit_back_faces(meets_backs);
        }
    }

    /// Whether `stops` accepts any collider between two points. It is given the collider and the engine's hit.
    fn is_stopped(
        &mut self,
        state: &Gd<PhysicsDirectSpaceState3D>,
        ends: [Vec3; 2],
        mut stops: impl FnMut(Option<InstanceId>, &VarDictionary) -> bool,
    ) -> bool {
        if ends[0] == ends[1] {
            return false;
        }
        let mut ignored: Vec<Rid> = Vec::new();
        let is_stopped = loop {
            let Some(hit) = direct::intersect_ray::<Node3D>(state, &self.parameters, ends.map(vector)) else {
                break false;
            };
            let Some(collider) = hit.get(&self.collider_key) else { break false };
            if ignored.len() == MAX_IGNORED || stops(collider.try_to().ok().and_then(InstanceId::try_from_i64), &hit) {
                break true;
            }
            ignored.push(body_of(&hit).unwrap_or(Rid::Invalid));
            self.parameters.set_exclude(&Array::from(&ignored[..]));
        };
        if !ignored.is_empty() {
            self.parameters.set_exclude(&Array::new());
        }
        is_stopped
    }
}

fn body_of(hit: &VarDictionary) -> Option<Rid> {
    hit.get("rid")?.try_to().ok()
}

/// Whether a ray has hit a surface, rather than a solid.
fn is_trimesh(hit: &VarDictionary) -> bool {
    let shape = hit.get("shape").and_then(|index| index.try_to::<i32>().ok());
    let (Some(body), Some(shape)) = (body_of(hit), shape) else { return false };
    let server = PhysicsServer3D::singleton();
    (0..server.body_get_shape_count(body)).contains(&shape)
        && matches!(
            server.shape_get_type(server.body_get_shape(body, shape)),
            ShapeType::CONCAVE_POLYGON | ShapeType::HEIGHTMAP
        )
}
