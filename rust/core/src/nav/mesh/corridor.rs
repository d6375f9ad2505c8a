//! String pulling: turns a corridor of portals into the corners of a path.

use glam::{Vec3, Vec3Swizzles};

use super::geometry::{nearest_on_segment_xz, side};
use super::{Corner, Location, NavMesh, Portal};

/// How many times the pins are adjusted.
const REFINEMENTS: usize = 5;

/// A portal at which the path has a fixed corner: a link starts there, the travel cost changes, or regions overlap,
/// which puts the portals out of order.
#[derive(Clone, Copy, Debug)]
struct Pin {
    /// Its index in the corridor.
    step: usize,
    point: Vec3,
    /// Where it was in the cheapest path so far.
    best: Vec3,
    /// In the path last pulled, the indices of its own corner and of the corner that starts the next leg.
    corners: [usize; 2],
    /// The travel costs before and after it.
    rates: [f32; 2],
}

#[derive(Debug, Default)]
pub struct Corridor {
    pub portals: Vec<u32>,
    pins: Vec<Pin>,
}

impl Corridor {
    /// Replaces `out` with the cheapest path found through the portals.
    pub fn corners(&mut self, mesh: &NavMesh, from: Location, to: Vec3, out: &mut Vec<Corner>) {
        self.pins.clear();
        let mut rate = mesh.travel_cost(mesh.polygon(from.polygon));
        let mut movable = false;
        for (step, &portal) in self.portals.iter().enumerate() {
            let portal = &mesh.portals[portal as usize];
            let rates = [rate, mesh.travel_cost(mesh.polygon(portal.to))];
            if portal.jump.is_some() || rates[0] != rates[1] || portal.overlap > 0.0 {
                let point = portal.left.midpoint(portal.right);
                self.pins.push(Pin { step, point, best: point, corners: [0; 2], rates });
                movable |= portal.jump.is_none();
            }
            rate = rates[1];
        }
        if movable {
            self.refine(mesh, from.point, to, rate, out);
        }
        self.pull(mesh, from.point, to, rate, out);
        out.dedup_by(|next, kept| {
            let repeated = kept.link.is_none() && kept.position == next.position;
            if repeated {
                kept.link = next.link;
            }
            repeated
        });
    }

    /// Slides the pins along their portals to lower the cost, so that the path refracts (Snell's law).
    fn refine(&mut self, mesh: &NavMesh, from: Vec3, to: Vec3, last_rate: f32, out: &mut Vec<Corner>) {
        let mut lowest = f32::INFINITY;
        for _ in 0..REFINEMENTS {
            let cost = self.pull(mesh, from, to, last_rate, out);
            for pin in &mut self.pins {
                if cost < lowest {
                    pin.best = pin.point;
                    let portal = &mesh.portals[self.portals[pin.step] as usize];
                    let ends = [out[pin.corners[0] - 1].position, out[pin.corners[1] + 1].position];
                    pin.point = refract(portal, ends, pin.rates);
                    out[pin.corners[1]].position = pin.point;
                } else {
                    // The last adjustment bent the path round an obstacle, so halve it.
                    pin.point = pin.point.midpoint(pin.best);
                }
            }
            lowest = lowest.min(cost);
        }
        for pin in &mut self.pins {
            pin.point = pin.best;
        }
    }

    /// Pulls the string taut from pin to pin, and returns the cost of walking it.
    fn pull(&mut self, mesh: &NavMesh, from: Vec3, to: Vec3, last_rate: f32, out: &mut Vec<Corner>) -> f32 {
        out.clear();
        out.push(Corner::at(from));
        let mut cost = 0.0;
        let mut first = 0;
        for pin in &mut self.pins {
            cost += pin.rates[0] * funnel(mesh, &self.portals[first..pin.step], pin.point, out);
            let own = out.len() - 1;
            let portal = &mesh.portals[self.portals[pin.step] as usize];
            if let Some(jump) = portal.jump {
                let jump = &mesh.jumps[jump as usize];
                out[own].link = Some(jump.id);
                out.push(Corner::at(jump.end));
            } else if portal.overlap > 0.0 {
                // The next polygon may not reach as far as the portal.
                let inside = mesh.shape(mesh.polygon(portal.to)).nearest_xz(pin.point.xz());
                if inside.xz() != pin.point.xz() {
                    cost += pin.rates[1] * inside.distance(pin.point);
                    out.push(Corner::at(inside));
                }
            }
            pin.corners = [own, out.len() - 1];
            first = pin.step + 1;
        }
        cost + last_rate * funnel(mesh, &self.portals[first..], to, out)
    }
}

/// The point of a portal through which the way between `ends` is cheapest.
fn refract(portal: &Portal, ends: [Vec3; 2], rates: [f32; 2]) -> Vec3 {
    let span = portal.right - portal.left;
    let (mut low, mut high) = (portal.left, portal.right);
    for _ in 0..10 {
        let middle = low.midpoint(high);
        let pull = |end: usize| rates[end] * (ends[end] - middle).normalize_or_zero().dot(span);
        if pull(0) + pull(1) > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    if high == portal.right { high } else { low }
}

/// Adds the shortest way from the last corner through `portals` to `to`, and returns its length.
fn funnel(mesh: &NavMesh, portals: &[u32], to: Vec3, out: &mut Vec<Corner>) -> f32 {
    let mut apex = out[out.len() - 1].position;
    let mut length = 0.0;
    let mut first = 0;
    loop {
        let bend = next_bend(mesh, apex, &portals[first..], to);
        let corner = bend.map_or(to, |bend| bend.0);
        length += apex.distance(corner);
        out.push(Corner::at(corner));
        let Some((_, step)) = bend else { return length };
        (apex, first) = (corner, first + step + 1);
    }
}

/// The first vertex that the path from `apex` to `to` bends round, and the index of its portal.
fn next_bend(mesh: &NavMesh, apex: Vec3, portals: &[u32], to: Vec3) -> Option<(Vec3, usize)> {
    let mut gates = portals
        .iter()
        .map(|&portal| &mesh.portals[portal as usize])
        .map(|portal| (portal.left, portal.right))
        .enumerate()
        .skip_while(|&(_, (left, right))| is_on(apex, left, right, mesh.tolerance))
        .chain([(portals.len(), (to, to))]);
    let (step, gate) = gates.next()?;
    let (mut left, mut right) = ((gate.0, step), (gate.1, step));
    for (step, gate) in gates {
        let past = |edge: Vec3, point: Vec3, sign: f32| sign * side(apex, edge, point) > 0.0;
        if past(left.0, gate.1, 1.0) {
            return Some(left);
        }
        if past(right.0, gate.0, -1.0) {
            return Some(right);
        }
        if !past(left.0, gate.0, 1.0) {
            left = (gate.0, step);
        }
        if !past(right.0, gate.1, -1.0) {
            right = (gate.1, step);
        }
    }
    None
}

/// Whether a point is on a portal, which then does not narrow its funnel.
fn is_on(point: Vec3, left: Vec3, right: Vec3, tolerance: f32) -> bool {
    let nearest = nearest_on_segment_xz(left, right, point.xz());
    (nearest - point).xz().length_squared() <= tolerance * tolerance
}
