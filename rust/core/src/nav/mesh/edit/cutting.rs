//! Splits convex polygons along lines, and shares their portals out among the pieces.

use std::collections::HashMap;

use glam::{IVec2, Vec3, Vec3Swizzles};

use crate::base::Bounds;
use crate::nav::Prism;
use crate::nav::mesh::bvh::Bvh;
use crate::nav::mesh::geometry::{Shape, edges};
use crate::nav::mesh::islands::Islands;
use crate::nav::mesh::{NavMesh, Parts, Polygon, Portal};
use crate::nav::prism::HalfPlane;

/// The widest seam between regions that is followed to find the polygons that span it.
const SEAM: f32 = 0.5;

pub(super) struct Cutter<'a> {
    pub base: &'a NavMesh,
    /// It has no portals until [`Self::finish`].
    pub mesh: NavMesh,
    /// Each with the polygon that it leads out of, which may since have been split.
    pub new_portals: Vec<(u32, Portal)>,
    /// The polygons that have been added, which the base's index does not have.
    added: Vec<(u32, Bounds)>,
    /// The line that each polygon was split along.
    lines: HashMap<u32, HalfPlane>,
    /// The points that cuts have made, by grid square. The search for a path compares points exactly.
    points: HashMap<IVec2, Vec<Vec3>>,
}

impl<'a> Cutter<'a> {
    pub fn new(base: &'a NavMesh) -> Self {
        Self {
            base,
            mesh: base.without_portals(),
            new_portals: Vec::new(),
            added: Vec::new(),
            lines: HashMap::new(),
            points: HashMap::new(),
        }
    }

    /// Splits the `wanted` polygons along the outline of a prism, and returns the pieces that are inside it.
    pub fn cut(&mut self, prism: &Prism, margin: f32, wanted: impl Fn(&Polygon) -> bool) -> Vec<u32> {
        let mut pieces = Vec::new();
        let (base, mesh) = (self.base, &self.mesh);
        base.visit_near(&prism.bounds(margin + SEAM), &mut |index| {
            // The polygons that span seams are not in the index.
            let beside = base.edge_portals(base.polygon(index)).iter().map(|portal| portal.to);
            for index in beside.filter(|&other| base.polygon(other).bridge).chain([index]) {
                mesh.visit_pieces(index, &mut |piece| pieces.push(piece));
            }
        });
        let reach = prism.bounds(margin);
        for &(added, _) in self.added.iter().filter(|(_, bounds)| bounds.touches(&reach)) {
            mesh.visit_pieces(added, &mut |piece| pieces.push(piece));
        }
        pieces.sort_unstable();
        pieces.dedup();
        pieces.retain(|&piece| wanted(mesh.polygon(piece)) && self.overlaps(piece, prism, margin));
        // Bevels go last, so that their lines do not run across the whole polygon.
        let planes =
            [false, true].into_iter().flat_map(|late| prism.planes(margin).filter(move |it| it.is_bevel == late));
        let inside = |piece| planes.clone().try_fold(piece, |piece, plane| self.split(piece, plane));
        pieces.into_iter().filter_map(inside).collect()
    }

    /// Adds a polygon where there was no ground. It has the properties of another.
    pub fn add_ground(&mut self, points: &[Vec3], like: Polygon) -> u32 {
        let polygon = self.add_polygon(points, like);
        self.added.push((polygon, Bounds::around(points, 0.0)));
        polygon
    }

    fn add_polygon(&mut self, points: &[Vec3], like: Polygon) -> u32 {
        let first = self.mesh.vertices.len() as u32;
        self.mesh.vertices.extend(points);
        let vertices = first..self.mesh.vertices.len() as u32;
        let surface = Shape::new(points).surface;
        self.mesh.polygons.push(Polygon { vertices, surface, parts: Parts::Whole, ..like });
        self.mesh.polygons.len() as u32 - 1
    }

    /// Hands a polygon's ground and portals over to others.
    pub fn replace(&mut self, index: u32, parts: Parts) {
        let polygon = &mut self.mesh.polygons[index as usize];
        polygon.parts = parts;
        polygon.layers = 0;
    }

    pub fn finish(mut self) -> NavMesh {
        let base = self.base;
        let is_kept = |mesh: &NavMesh, index: u32| mesh.polygon(index).layers != 0;
        let mut changed = std::mem::take(&mut self.new_portals);
        for polygon in 0..base.polygons.len() as u32 {
            let own = base.all_portals(base.polygon(polygon)).iter();
            let is_own_kept = is_kept(&self.mesh, polygon);
            changed.extend(own.filter(|it| !is_own_kept || !is_kept(&self.mesh, it.to)).map(|&it| (polygon, it)));
        }
        let mut added = Vec::new();
        for (from, portal) in changed {
            for (from, ends) in self.share_out(from, [portal.left, portal.right]) {
                let pieces = self.share_out(portal.to, ends).into_iter();
                let pieces = pieces.filter(|&(to, _)| to != from || portal.jump.is_some());
                added.extend(pieces.map(|(to, [left, right])| (from, Portal { left, right, to, ..portal })));
            }
        }
        // A polygon's links come after its other portals.
        added.sort_by_key(|(from, portal)| (*from, portal.jump.is_some()));

        let mut mesh = self.mesh;
        mesh.added = (self.added.iter().map(|it| it.0).collect(), Bvh::new(self.added.iter().map(|it| it.1)));
        let mut portals = Vec::with_capacity(base.portals.len() + added.len());
        let mut added = added.into_iter().peekable();
        for index in 0..mesh.polygons.len() as u32 {
            let first = portals.len();
            if let Some(old) = base.polygons.get(index as usize).filter(|_| is_kept(&mesh, index)) {
                portals.extend(base.all_portals(old).iter().filter(|portal| is_kept(&mesh, portal.to)));
            }
            while let Some((_, portal)) = added.next_if(|&(from, _)| from == index) {
                portals.push(portal);
            }
            portals[first..].sort_by_key(|portal| portal.jump.is_some());
            let polygon = &mut mesh.polygons[index as usize];
            polygon.first_portal = first as u32;
            polygon.first_jump = (first + portals[first..].partition_point(|portal| portal.jump.is_none())) as u32;
            polygon.end_portal = portals.len() as u32;
        }
        mesh.portals = portals;
        mesh.islands = Islands::new(&mesh);
        mesh
    }

    fn overlaps(&self, piece: u32, prism: &Prism, margin: f32) -> bool {
        let mut outline = self.mesh.shape(self.mesh.polygon(piece)).points.to_vec();
        for plane in prism.planes(margin - self.mesh.tolerance) {
            outline = edges(&outline)
                .flat_map(|(a, b)| {
                    crossing(plane, [a, b], 0.0).into_iter().chain((plane.distance(b) <= 0.0).then_some(b))
                })
                .collect();
        }
        !outline.is_empty() && prism.spans(outline.iter().map(|point| point.y).sum::<f32>() / outline.len() as f32)
    }

    /// Splits a polygon if the line crosses it. Returns the part that is inside the half-plane.
    fn split(&mut self, index: u32, plane: HalfPlane) -> Option<u32> {
        let (polygon, tolerance) = (self.mesh.polygon(index).clone(), self.mesh.tolerance);
        let points = self.mesh.shape(&polygon).points.to_vec();
        if points.iter().all(|&point| plane.distance(point) <= tolerance) || !polygon.surface.has_area {
            return Some(index);
        }
        if points.iter().all(|&point| plane.distance(point) >= -tolerance) {
            return None;
        }
        let (mut halves, mut on_line) = ([Vec::new(), Vec::new()], Vec::new());
        for (a, b) in edges(&points) {
            let cut = crossing(plane, [a, b], tolerance).map(|point| self.weld(point));
            for (point, distance) in cut.map(|point| (point, 0.0)).into_iter().chain([(b, plane.distance(b))]) {
                halves[0].extend((distance <= tolerance).then_some(point));
                halves[1].extend((distance >= -tolerance).then_some(point));
                on_line.extend((distance.abs() <= tolerance).then_some(point));
            }
        }
        let [inside, outside] = halves.map(|half| self.add_polygon(&half, polygon.clone()));
        self.replace(index, Parts::Split(inside));
        self.lines.insert(index, plane);
        on_line.sort_by(|a, b| plane.normal.perp_dot(a.xz()).total_cmp(&plane.normal.perp_dot(b.xz())));
        let (right, left) = (*on_line.first()?, *on_line.last()?);
        self.new_portals.push((inside, Portal { left, right, to: outside, overlap: 0.0, jump: None }));
        self.new_portals.push((outside, Portal { left: right, right: left, to: inside, overlap: 0.0, jump: None }));
        Some(inside)
    }

    /// The stretches of a segment that belong to each piece of a polygon, except to pieces that have been cut out.
    fn share_out(&mut self, index: u32, ends: [Vec3; 2]) -> Vec<(u32, [Vec3; 2])> {
        let (mut pending, mut shares) = (vec![(index, ends)], Vec::new());
        while let Some((index, [left, right])) = pending.pop() {
            let polygon = self.mesh.polygon(index);
            match polygon.parts {
                Parts::Whole => shares.extend((polygon.layers != 0).then_some((index, [left, right]))),
                Parts::Replaced(other) => pending.push((other, [left, right])),
                Parts::Split(inside) => {
                    let plane = self.lines[&index];
                    let half = |point| inside + u32::from(plane.distance(point) > 0.0);
                    match crossing(plane, [left, right], self.mesh.tolerance).map(|point| self.weld(point)) {
                        Some(cut) => pending.extend([(half(left), [left, cut]), (half(right), [cut, right])]),
                        None => pending.push((half(left.midpoint(right)), [left, right])),
                    }
                }
            }
        }
        shares
    }

    /// The point that an earlier cut has made in the same place, or else this one.
    fn weld(&mut self, point: Vec3) -> Vec3 {
        let tolerance = self.mesh.tolerance;
        let square = (point.xz() / tolerance).floor().as_ivec2();
        let around = (-1..=1).flat_map(|x| (-1..=1).map(move |y| square + IVec2::new(x, y)));
        let near = around.filter_map(|square| self.points.get(&square)).flatten();
        let known =
            near.copied().find(|other| other.xz().distance(point.xz()) <= tolerance && (other.y - point.y).abs() < 0.1);
        known.unwrap_or_else(|| {
            self.points.entry(square).or_default().push(point);
            point
        })
    }
}

/// Where a segment crosses a line, if both its ends are further from that than the tolerance.
fn crossing(plane: HalfPlane, [a, b]: [Vec3; 2], tolerance: f32) -> Option<Vec3> {
    let [from, to] = [a, b].map(|point| plane.distance(point));
    (from.min(to) < -tolerance && from.max(to) > tolerance).then(|| a + (b - a) * (from / (from - to)))
}
