//! Attaches links to the polygons at their ends.

use glam::{Vec3, Vec3Swizzles};

use super::cutting::Cutter;
use super::{MeshEdits, keep_one_for_each_layers, pair_by_layers};
use crate::base::{Bounds, ObjectId};
use crate::nav::mesh::build::sanitized_cost;
use crate::nav::mesh::filter::Gates;
use crate::nav::mesh::geometry::{area_normal, edges};
use crate::nav::mesh::{Jump, Location, NavMesh, Portal};

/// How much nearer than any other the ground beneath a ladder's or a lift's upper floor must be, to be its landing.
const TOWER_PENALTY: f32 = 0.3;
/// An island of less than this many square metres is a scrap.
const SCRAP_AREA: f32 = 6.0;
/// Polygons that are this near to each other are neighbours.
const TOUCH: f32 = 0.01;

/// A navigation link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshLink {
    /// Handed back in [`Corner::link`](crate::nav::mesh::Corner::link).
    pub id: u64,
    /// The gate that closes it. Unlike `id`, no two links have the same.
    pub gate: ObjectId,
    /// In world space.
    pub start: Vec3,
    /// In world space.
    pub end: Vec3,
    /// How far from its ends the mesh may be.
    pub reach: LinkReach,
    /// Whether it can also be taken from `end` to `start`.
    pub bidirectional: bool,
    /// A query uses the link if its mask shares a bit with this one.
    pub layers: u32,
    /// The cost of entering the link.
    pub enter_cost: f32,
    /// The cost per metre between its ends.
    pub travel_cost: f32,
}

/// The end of a link attaches to the nearest polygon that is within both of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinkReach {
    /// In any direction.
    pub distance: f32,
    /// Up or down.
    pub height: f32,
}

impl Default for MeshLink {
    fn default() -> Self {
        Self {
            id: 0,
            gate: ObjectId(0),
            start: Vec3::ZERO,
            end: Vec3::ZERO,
            reach: LinkReach { distance: 1.0, height: 1.0 },
            bidirectional: true,
            layers: 1,
            enter_cost: 0.0,
            travel_cost: 1.0,
        }
    }
}

impl MeshLink {
    /// Where one of its ends attaches: the nearest place on each set of layers, nearest first.
    ///
    /// Regions that share the link's layers shut out any others. A link may also have a layer to itself, which says
    /// who can take it, and then it serves whatever it ends on.
    pub fn landings(&self, mesh: &NavMesh, end: Vec3) -> Vec<Location> {
        self.landings_by(mesh, end, |at| if self.is_in_tower(mesh, end, at.point) { TOWER_PENALTY } else { 0.0 })
    }

    /// Whether a point near the foot of a ladder or a lift is beneath the upper floor. A bake leaves an island inside a
    /// tower, as near to the foot as the ground is.
    fn is_in_tower(&self, mesh: &NavMesh, end: Vec3, point: Vec3) -> bool {
        let (LinkReach { distance, height }, rise) = (self.reach, self.start.y.max(self.end.y) - end.y);
        height < distance && rise > height && mesh.surface_near(point + Vec3::Y * rise, 0.4, u32::MAX).is_some()
    }

    /// `penalty` is added to the distance of each place.
    fn landings_by(&self, mesh: &NavMesh, end: Vec3, penalty: impl Fn(&Location) -> f32) -> Vec<Location> {
        let LinkReach { distance, height } = self.reach;
        let mut places = Vec::new();
        mesh.visit_near(&Bounds::around(&[end], distance), &mut |polygon| {
            let point = mesh.shape(mesh.polygon(polygon)).nearest(end);
            if point.distance(end) < distance && (point.y - end.y).abs() <= height {
                places.push(Location { polygon, point });
            }
        });
        let rank = |at: &Location| at.point.distance(end) + penalty(at);
        places.sort_by_cached_key(|at| rank(at).to_bits());
        keep_one_for_each_layers(mesh, &mut places);
        // Ground that is only beside the nearest, and does not overlap it, is not at the link's end.
        let overlaps = |at: &Location, nearest: &Location| {
            let layers = mesh.polygon(nearest.polygon).layers;
            let inner = at.point.xz() + (at.point - nearest.point).xz().normalize_or_zero() * 0.3;
            let inner = Vec3::new(inner.x, at.point.y, inner.y);
            [at.point, inner].into_iter().all(|point| mesh.surface_near(point, mesh.tolerance, layers).is_some())
        };
        if let Some(&nearest) = places.first() {
            places.retain(|at| *at == nearest || overlaps(at, &nearest));
        }
        let shares = |at: &Location| mesh.polygon(at.polygon).layers & self.layers != 0;
        if places.iter().any(shares) {
            places.retain(shares);
        }
        places
    }
}

pub(super) fn add(cutter: &mut Cutter, link: &MeshLink, MeshEdits { doorways, holes, .. }: &MeshEdits) {
    let (base, mesh) = (cutter.base, &mut cutter.mesh);
    let ends = [link.start, link.end].map(|end| {
        // An obstacle on a landing must not move it into a tower, or out of one.
        let side = link.landings(base, end).first().map(|at| link.is_in_tower(base, end, at.point));
        let is_across = |point| side.is_some_and(|side| side != link.is_in_tower(base, end, point));
        // Nor may a shaft or an obstacle leave it on a scrap of ground that leads nowhere.
        let reach = Bounds::around(&[end], link.reach.distance);
        let is_cut = holes.iter().any(|(hole, margin)| hole.bounds(*margin).touches(&reach));
        let was_scrap = |point| base.surface_near(point, TOUCH, u32::MAX).is_none_or(|at| is_scrap(base, at.polygon));
        let is_cut_off = |at: &Location| is_cut && is_scrap(mesh, at.polygon) && !was_scrap(at.point);
        let faults = |at: &Location| 2.0 * f32::from(is_across(at.point)) + f32::from(is_cut_off(at));
        link.landings_by(mesh, end, |at| faults(at) * link.reach.distance)
    });
    for [start, end] in pair_by_layers(mesh, [&ends[0], &ends[1]]) {
        let line = [start.point, end.point];
        let reach = Bounds::around(&line, 1.0);
        let near = doorways.iter().filter(|doorway| Bounds::around(&doorway.ends, 0.0).touches(&reach));
        let doors = near.filter(|doorway| doorway.threshold().meets(line, 0.0)).map(|doorway| doorway.gate);
        let gates = doors.chain([link.gate]).fold(Gates::default(), |gates, gate| mesh.gates.with_gate(gates, gate));
        let cost = sanitized_cost(link.enter_cost) + sanitized_cost(link.travel_cost) * line[0].distance(line[1]);
        mesh.has_one_way_link |= !link.bidirectional;
        for (from, to) in [(start, end), (end, start)].into_iter().take(if link.bidirectional { 2 } else { 1 }) {
            let (start, end, jump) = (from.point, to.point, Some(mesh.jumps.len() as u32));
            mesh.jumps.push(Jump { id: link.id, start, end, layers: link.layers, gates, cost });
            cutter
                .new_portals
                .push((from.polygon, Portal { left: start, right: start, to: to.polygon, overlap: 0.0, jump }));
        }
    }
}

/// Whether a polygon is on a small island. A mesh that is being cut has no portals, so this goes by what touches.
fn is_scrap(mesh: &NavMesh, polygon: u32) -> bool {
    let shape = |index| mesh.shape(mesh.polygon(index));
    let leads_to = |from, to| {
        let mut middles =
            edges(shape(from).points).filter(|(a, b)| a.distance(*b) > 4.0 * TOUCH).map(|(a, b)| a.midpoint(b));
        middles.any(|middle| shape(to).nearest(middle).distance(middle) < TOUCH)
    };
    let (mut island, mut visited, mut area) = (vec![polygon], 0, 0.0);
    while let Some(&next) = island.get(visited).filter(|_| area < SCRAP_AREA) {
        visited += 1;
        area += area_normal(shape(next).points).length() / 2.0;
        mesh.visit_near(&Bounds::around(shape(next).points, TOUCH), &mut |other| {
            if !island.contains(&other) && (leads_to(next, other) || leads_to(other, next)) {
                island.push(other);
            }
        });
    }
    area < SCRAP_AREA
}
