//! Joins the two sides of a doorway that a bake has closed, because the door was baked in or the gap is narrow.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::cutting::Cutter;
use super::{keep_one_for_each_layers, pair_by_layers};
use crate::base::{Bounds, ObjectId};
use crate::nav::Prism;
use crate::nav::mesh::{Location, NavMesh, Parts, Polygon};

/// How far from the door's faces the mesh is looked for, and in what steps.
const REACH: f32 = 1.5;
const STEP: f32 = 0.05;
/// Ground that leads no further than this from a door's face is joined to any other that starts within `MAX_PINCH` of it.
const DEAD_END: f32 = 1.2;
const MAX_PINCH: f32 = 0.2;
/// How far the new ground runs into the mesh on each side.
const OVERLAP: f32 = 0.15;
/// The new ground keeps this far from each jamb, as a default bake does, but is never narrower than `MIN_WIDTH`.
const JAMB_MARGIN: f32 = 0.5;
const MIN_WIDTH: f32 = 0.1;
/// How far a gate reaches beyond the door's ends, and beyond its faces.
const GATE_MARGIN: Vec2 = Vec2::new(0.3, 0.15);
/// A door's mesh is at most this far below its foot, and above it.
const FLOOR_RANGE: [f32; 2] = [0.8, 1.0];

/// Where a door stands when it is closed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doorway {
    /// The gate that it becomes.
    pub gate: ObjectId,
    /// The ends of its foot.
    pub ends: [Vec3; 2],
    /// From face to face.
    pub thickness: f32,
}

impl Doorway {
    /// The middle of its foot.
    pub fn centre(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    /// The level unit vector from its first end to its second, and its width.
    pub fn along(&self) -> (Vec2, f32) {
        (self.ends[1] - self.ends[0]).xz().normalize_and_length()
    }

    /// The ground that is closed to those who may not pass.
    pub(crate) fn threshold(&self) -> Prism {
        let (along, width) = self.along();
        let half = Vec2::new(width, self.thickness) / 2.0 + GATE_MARGIN;
        Prism::rectangle(self.centre().xz(), [along * half.x, along.perp() * half.y], self.floor_heights())
    }

    fn floor_heights(&self) -> [f32; 2] {
        [self.centre().y - FLOOR_RANGE[0], self.centre().y + FLOOR_RANGE[1]]
    }

    /// The mesh's points at a place on the doorway's storey, among some polygons.
    fn surfaces_at(&self, mesh: &NavMesh, polygons: &[u32], place: Vec2) -> impl Iterator<Item = Location> {
        let [low, high] = self.floor_heights();
        polygons.iter().filter_map(move |&polygon| {
            let point = mesh.shape(mesh.polygon(polygon)).point_at(place, mesh.tolerance)?;
            (low..=high).contains(&point.y).then_some(Location { polygon, point })
        })
    }
}

/// Lays a strip of ground through a doorway, for each mesh that does not lead through it.
pub(super) fn bridge(cutter: &mut Cutter, doorway: &Doorway) {
    let base = cutter.base;
    let (centre, (along, width)) = (doorway.centre().xz(), doorway.along());
    let (across, reach) = (along.perp(), doorway.thickness / 2.0 + REACH);
    let mut near = Vec::new();
    base.visit_near(&Bounds::around(&doorway.ends, reach), &mut |polygon| near.push(polygon));

    let sides = [-across, across].map(|way| {
        let places = (1..=(reach / STEP).min(256.0) as u32).map(|step| centre + way * STEP * step as f32);
        let mut found: Vec<_> = places.flat_map(|place| doorway.surfaces_at(base, &near, place)).collect();
        let is_pinched =
            skip_dead_end(base, &near, &mut found, |point| (point.xz() - centre).dot(way) - doorway.thickness / 2.0);
        (found, is_pinched)
    });
    let is_pinched = sides.iter().any(|&(_, is_pinched)| is_pinched);
    let open = if is_pinched { 0 } else { open_layers(base, &near, doorway) };
    let sides = sides.map(|(mut found, _)| {
        found.retain(|at| base.polygon(at.polygon).layers & !open != 0);
        keep_one_for_each_layers(base, &mut found);
        found
    });
    let aside = along * (width / 2.0 - JAMB_MARGIN).max(MIN_WIDTH / 2.0);
    for [from, to] in pair_by_layers(base, [&sides[0], &sides[1]]) {
        let [start, end] = [from.point.xz() - across * OVERLAP, to.point.xz() + across * OVERLAP];
        let strip = Prism::rectangle(start.midpoint(end), [aside, (end - start) / 2.0], doorway.floor_heights());
        let layers = [from, to].map(|at| base.polygon(at.polygon).layers);
        let covered = cutter.cut(&strip, 0.0, |polygon| layers.contains(&polygon.layers));
        let corners = [(start - aside, from), (start + aside, from), (end + aside, to), (end - aside, to)];
        let corners = corners.map(|(place, at)| Vec3::new(place.x, at.point.y, place.y));
        let like = Polygon { layers: layers[0] | layers[1], ..base.polygon(from.polygon).clone() };
        let ground = cutter.add_ground(&corners, like);
        for piece in covered {
            cutter.replace(piece, Parts::Replaced(ground));
        }
    }
}

/// The layers on which a doorway can be walked through already.
fn open_layers(mesh: &NavMesh, near: &[u32], doorway: &Doorway) -> u32 {
    let (centre, (along, width)) = (doorway.centre().xz(), doorway.along());
    let (across, samples) = (along.perp(), (width / STEP).clamp(1.0, 64.0) as u32);
    let places = (0..=samples).map(|sample| centre + along * width * (sample as f32 / samples as f32 - 0.5));
    let mut open = 0;
    for at in places.flat_map(|place| doorway.surfaces_at(mesh, near, place - across * STEP)) {
        let (layers, beyond) = (mesh.polygon(at.polygon).layers, at.point.xz() + across * 2.0 * STEP);
        if open & layers != layers && mesh.raycast(at, beyond, |_| true, |_| true).is_some() {
            open |= layers;
        }
    }
    open
}

/// A bake may leave the ground in a doorway touching a room at a corner, and not joined to it. This drops such ground
/// from `places`, which lead out of the doorway, and returns whether there was any.
fn skip_dead_end(mesh: &NavMesh, near: &[u32], places: &mut Vec<Location>, depth_of: impl Fn(Vec3) -> f32) -> bool {
    let Some(first) = places.first() else { return false };
    let (layers, mut joined) = (mesh.polygon(first.polygon).layers, vec![first.polygon]);
    let (mut visited, mut depth) = (0, f32::MIN);
    while let Some(polygon) = joined.get(visited).map(|&index| mesh.polygon(index)).filter(|_| depth < DEAD_END) {
        visited += 1;
        depth = mesh.shape(polygon).points.iter().map(|&point| depth_of(point)).fold(depth, f32::max);
        for portal in mesh.edge_portals(polygon) {
            if !joined.contains(&portal.to) && (near.contains(&portal.to) || mesh.polygon(portal.to).bridge) {
                joined.push(portal.to);
            }
        }
    }
    let is_beyond = |at: &Location| mesh.polygon(at.polygon).layers == layers && !joined.contains(&at.polygon);
    let beyond = places.iter().find(|at| is_beyond(at));
    let is_pinched = depth < DEAD_END && beyond.is_some_and(|at| depth_of(at.point) < depth + MAX_PINCH);
    places.retain(|at| !(is_pinched && joined.contains(&at.polygon)));
    is_pinched
}
