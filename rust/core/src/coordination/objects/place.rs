//! Finds where an agent stands to use an object: the nearest walkable place that it can get to, with no wall between.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::ObjectScene;
use crate::agent::smart_object::{ObjectKind, Slot, SmartObject};
use crate::agent::{AgentConfig, Claim, Reservable};
use crate::base::geometry::{bearing, turned};
use crate::base::{AgentKey, BodyShape, ObjectId};
use crate::nav::graph::{BodySize, GraphQuery, Hull, StaticColliders};
use crate::nav::mesh::{self, MeshScratch};
use crate::nav::{NavData, Navigation, Traveller, ground_at};

/// The distances from an object at which places are tried, and how many at each.
const RINGS: [f32; 6] = [0.6, 1.1, 1.7, 2.5, 3.5, 5.0];
const SPOKES: u8 = 12;
/// How many of those are tried for floor beside a low prop. They clear a bed, and anything wider is stood on.
const RINGS_BESIDE_PROP: usize = 3;
/// How far a user's body may be from the object, or from the solid that it is in.
const REACH: f32 = 1.5;
/// How far over a user's head an object may be, and how far under its feet.
const OVERHEAD: f32 = 1.5;
const UNDERFOOT: f32 = 1.0;
/// A hiding place is opened from this far off, since someone may be in it.
const OPENING_DISTANCE: f32 = 0.6;
/// The room that is left between two users.
const ELBOW_ROOM: f32 = 0.25;
/// The heights of a prop that a body could step onto, and should not.
const LOW_PROP: Range<f32> = 0.2..0.6;
/// How far under an object the side of what it stands on is looked for.
const UNDER_TOP: f32 = 0.2;
/// The most routes that one search plans over a waypoint graph.
const MAX_ROUTES: u32 = 3;
/// An object that is nearer than this to its user does not say which way to face.
const FACING_DISTANCE: f32 = 0.3;

pub(super) enum NoPlace {
    /// A locked door or another user is in the way.
    ForNow,
    /// The level has none.
    AtAll,
}

/// A claim on the nearest free slot that has a place.
pub(super) fn find(
    key: AgentKey,
    object: &Arc<SmartObject>,
    scratch: &mut MeshScratch,
    scene: &mut ObjectScene,
) -> Result<Claim, NoPlace> {
    let agent = &scene.agents[key];
    let holders = scene.reservations.holders_now(Reservable::Object(object.id), scene.agents).filter(|&it| it != key);
    let others: Vec<_> = holders.filter_map(|other| scene.agents[other].interaction().claim()).collect();
    let count = if object.slots.is_empty() || object.is_conversation() { object.limit() } else { object.slots.len() };
    let mut slots: Vec<u32> = (0..count as u32).filter(|&slot| others.iter().all(|it| it.slot != slot)).collect();
    let distance = |slot: u32| object.anchor(slot).position.distance(agent.feet());
    slots.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    slots.truncate(if object.slots.is_empty() { 1 } else { usize::MAX });

    let traveller = scene.tick.nav.traveller(agent.profile(), agent.config().body_class());
    let mut finder = PlaceFinder {
        config: agent.config(),
        feet: agent.feet(),
        needs_way: true,
        object,
        traveller,
        scratch,
        world: scene.world,
        routes_left: MAX_ROUTES,
        is_barred: !agent.pose().settled,
    };
    // The designer has spaced the slots.
    let taken: Vec<_> = others.iter().filter(|_| object.slots.is_empty()).map(|claim| claim.place).collect();
    for slot in slots {
        let anchor = object.anchor(slot);
        if let Some(place) = finder.near(anchor.position, &taken) {
            let (facing, gap) = (facing(object, anchor, place, agent.config().shape), place.distance(anchor.position));
            return Ok(Claim { object: object.clone(), slot, place, facing, gap, partner_from: None });
        }
    }
    Err(if finder.is_barred || !others.is_empty() { NoPlace::ForNow } else { NoPlace::AtAll })
}

/// Whether a body has a place from which to use an object, and with `feet` whether it can get there from those.
///
/// It knows of no doors, ladders or lifts.
pub fn is_within_reach(
    object: &SmartObject,
    config: &AgentConfig,
    feet: Option<Vec3>,
    source: &NavData,
    world: &mut dyn StaticColliders,
) -> bool {
    let mut nav = Navigation::default();
    nav.update(source, &[config.body_class()], |_| true, 0.0);
    let mut finder = PlaceFinder {
        config,
        feet: feet.unwrap_or(object.origin.position),
        needs_way: feet.is_some(),
        object,
        traveller: nav.traveller(&config.profile, config.body_class()),
        scratch: &mut MeshScratch::default(),
        world,
        routes_left: MAX_ROUTES,
        is_barred: false,
    };
    (0..object.slots.len().max(1) as u32).any(|slot| finder.near(object.anchor(slot).position, &[]).is_some())
}

fn facing(object: &SmartObject, anchor: Slot, place: Vec3, shape: BodyShape) -> Option<Vec3> {
    // Seen from the side, a body faces only left or right.
    let level = if shape.is_side_on { Vec3::X } else { Vec3::new(1.0, 0.0, 1.0) };
    let offset = (anchor.position - place) * level;
    let way =
        if object.slots.is_empty() && offset.length() > FACING_DISTANCE { offset } else { anchor.facing? * level };
    bearing(Vec3::ZERO, way)
}

struct PlaceFinder<'a> {
    config: &'a AgentConfig,
    feet: Vec3,
    /// Whether a place must have a way to it from those feet.
    needs_way: bool,
    object: &'a SmartObject,
    traveller: Traveller<'a>,
    scratch: &'a mut MeshScratch,
    world: &'a mut dyn StaticColliders,
    routes_left: u32,
    /// Whether a door or an obstacle may be why a place was refused.
    is_barred: bool,
}

impl PlaceFinder<'_> {
    fn near(&mut self, anchor: Vec3, taken: &[Vec3]) -> Option<Vec3> {
        let shape = self.config.shape;
        let needs_room = self.object.slots.is_empty()
            && (self.object.is_conversation() || matches!(self.object.kind, ObjectKind::HidingPlace(_)));
        let least = if needs_room {
            shape.radius + if self.object.is_conversation() { 0.2 } else { OPENING_DISTANCE }
        } else {
            0.0
        };
        let has_room = |place: &Vec3| {
            shape.reach_to(*place, anchor) >= least
                && taken.iter().all(|other| other.distance(*place) >= 2.0 * shape.radius + ELBOW_ROOM)
        };
        // A partner stands across from the first speaker.
        let toward =
            taken.first().filter(|_| self.object.is_conversation()).map_or(self.feet, |&first| 2.0 * anchor - first);
        // Most objects stand on open ground or at the edge of it.
        let Some(nearest) = self.ground(anchor).filter(has_room).filter(|&place| self.suits(place, anchor)) else {
            return self.in_rings(&RINGS, [anchor, toward], |_, place| has_room(&place));
        };
        let Some(top) = self.prop_under(nearest, anchor) else { return Some(nearest) };
        let is_beside = |finder: &mut Self, place: Vec3| {
            let is_floor =
                |point| finder.floor_under(point).is_some_and(|(height, _)| LOW_PROP.contains(&(top - height)));
            has_room(&place)
                && [place, place.move_towards(anchor.with_y(place.y), shape.radius)].into_iter().all(is_floor)
        };
        self.in_rings(&RINGS[..RINGS_BESIDE_PROP], [anchor, toward], is_beside).or(Some(nearest))
    }

    /// The nearest place that suits, on the side of the anchor that is `toward` a point.
    fn in_rings(
        &mut self,
        rings: &[f32],
        [anchor, toward]: [Vec3; 2],
        accepts: impl Fn(&mut Self, Vec3) -> bool,
    ) -> Option<Vec3> {
        let (first, spokes) = match self.config.shape.is_side_on {
            true => (Vec3::X, 2),
            false => (bearing(anchor, toward).unwrap_or(Vec3::X), SPOKES),
        };
        rings.iter().find_map(|&radius| {
            let ways = (0..spokes).map(|spoke| turned(first, TAU * f32::from(spoke) / f32::from(spokes)));
            let mut places: Vec<_> = ways.filter_map(|way| self.ground(anchor + way * radius)).collect();
            let cost = |place: &Vec3| place.distance(anchor) + 0.1 * place.distance(toward);
            places.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
            places.dedup_by(|a, b| a.distance(*b) < 0.05);
            places.into_iter().find(|&place| accepts(self, place) && self.suits(place, anchor))
        })
    }

    /// The height of the surface under a place, if that is the top of the object's own prop. A bake walks over a low bench.
    fn prop_under(&mut self, place: Vec3, anchor: Vec3) -> Option<f32> {
        let (height, body) = self.floor_under(place)?;
        (body.is_some_and(|body| self.object.holders.contains(&body)) || anchor.y < height - 0.05).then_some(height)
    }

    /// None in a flat world.
    fn floor_under(&mut self, place: Vec3) -> Option<(f32, Option<ObjectId>)> {
        let shape = Some(self.config.shape).filter(|shape| shape.height > 0.0 && !shape.is_side_on)?;
        let ends = [place + shape.up() * LOW_PROP.end, place - shape.up() * (UNDERFOOT + LOW_PROP.end)];
        self.world.ray_past(ends, self.config.solid_mask, &[]).map(|(hit, body)| (hit.point.y, body))
    }

    /// Where the feet of a body that is sent to a point would end.
    fn ground(&mut self, point: Vec3) -> Option<Vec3> {
        let (config, shape) = (self.config, self.config.shape);
        if let Some((graph, abilities)) = config.graph_and_abilities() {
            return GraphQuery::new(graph, abilities, self.world).free_point_near(point, shape.height + OVERHEAD);
        }
        let Some(mesh) = self.traveller.mesh() else { return Some(point.with_y(self.feet.y)) };
        // From halfway down, a bell on a wall is nearer to its own floor than to the one above.
        let at = mesh.locate(point - Vec3::Y * 0.25 * shape.height, config.profile.navigation_layers)?;
        Some(mesh.slide(at, point.with_y(at.point.y), config.profile.navigation_layers).point)
    }

    fn suits(&mut self, place: Vec3, anchor: Vec3) -> bool {
        let shape = self.config.shape;
        let rise = if shape.height > 0.0 { (anchor - place).dot(shape.up()) } else { 0.0 };
        (-UNDERFOOT..=shape.height + OVERHEAD).contains(&rise)
            && self.fits(place, shape)
            && self.is_within_reach(place, anchor, rise)
            && (!self.needs_way || self.has_way_to(place))
    }

    /// A mesh does not know of a collider that was left out of its bake.
    fn fits(&mut self, place: Vec3, shape: BodyShape) -> bool {
        let (width, is_disc) = (1.6 * shape.radius, shape.height == 0.0);
        let hull =
            Hull { size: BodySize { width, height: if is_disc { width } else { 0.25 * shape.height } }, is_disc };
        let centre = place + shape.up() * 0.3 * shape.height;
        self.config.graph.is_some()
            || self.world.sweep(hull, [centre, centre + Vec3::X * 0.002], self.config.solid_mask) > 0.0
    }

    /// A ray out of the object meets no wall, and one toward it soon meets the object, or the solid that it is in or on.
    fn is_within_reach(&mut self, place: Vec3, anchor: Vec3, rise: f32) -> bool {
        let (shape, mask) = (self.config.shape, self.config.solid_mask);
        let low = 0.15 * shape.height;
        let inner = anchor + shape.up() * (low - rise).max(0.0);
        let outer = place + shape.up() * rise.max(low);
        let reach = shape.radius + REACH;
        if outer.distance(inner) < shape.radius {
            return true;
        }
        if self.world.ray_past([inner.move_towards(outer, 0.02), outer], mask, &self.object.holders).is_some() {
            return false;
        }
        let mut is_near = |drop: Vec3| {
            let hit = self.world.ray([outer - drop, inner - drop], mask);
            hit.is_some_and(|hit| hit.point.distance(outer - drop) <= reach)
        };
        outer.distance(inner) <= reach || is_near(Vec3::ZERO) || (rise > UNDER_TOP && is_near(shape.up() * UNDER_TOP))
    }

    fn has_way_to(&mut self, place: Vec3) -> bool {
        let (feet, closed) = (self.feet, self.traveller.closed_gates());
        if let Some((graph, abilities)) = self.config.graph_and_abilities() {
            self.is_barred |= !closed.is_empty();
            let Some(routes_left) = self.routes_left.checked_sub(1) else { return false };
            self.routes_left = routes_left;
            let route = GraphQuery::new(graph, abilities, self.world).for_traveller(self.traveller).route(feet, place);
            self.is_barred |= route.is_cut_off;
            return route.is_complete;
        }
        let Some(cut) = self.traveller.mesh() else { return true };
        let filter = self.traveller.filter(&closed);
        let mut is_joined = |mesh, filter| {
            let ends = ground_at(mesh, feet, filter).zip(mesh::NavMesh::locate(mesh, place, filter));
            ends.is_some_and(|(from, to)| {
                to.point.distance(place) < 0.5 && mesh::is_connected(mesh, self.scratch, from, to, filter)
            })
        };
        let has_way = is_joined(cut, filter);
        self.is_barred |=
            !has_way && self.traveller.nav.uncut_mesh().is_some_and(|uncut| is_joined(uncut, filter.layers.into()));
        has_way
    }
}
