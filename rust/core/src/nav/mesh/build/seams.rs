//! Making connected edges walkable, though they may lie apart or overlap.

use std::collections::HashMap;

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use super::Builder;

/// One end of a seam: its point on the near edge, and its point on the far edge.
type SeamEnd = [Vec3; 2];

/// The side of a bridge, rounded to centimetres.
type SideKey = [IVec3; 2];

/// The sides of the bridges so far, so that those along one gap can be opened to each other.
#[derive(Default)]
pub struct BridgeSides {
    left: Vec<(SeamEnd, u32)>,
    right: HashMap<SideKey, u32>,
}

fn side_key(end: SeamEnd) -> SideKey {
    end.map(|point| (point * 100.0).round().as_ivec3())
}

impl Builder {
    /// Connects one polygon to another, which lies in the unit direction `outward`.
    pub fn join(&mut self, from: u32, to: u32, ends: [SeamEnd; 2], outward: Vec2) {
        let tolerance = self.mesh.tolerance;
        let [mut left, mut right] = ends;
        if outward.perp_dot((left[0] - right[0]).xz()) < 0.0 {
            (left, right) = (right, left);
        }
        let [left_gap, right_gap] = [left, right].map(|[near, far]| outward.dot((far - near).xz()));
        if left_gap.min(right_gap) < -tolerance && left_gap.max(right_gap) > tolerance {
            // The edges cross, so one part is a gap and the other an overlap.
            let along = left_gap / (left_gap - right_gap);
            let middle = [0, 1].map(|edge| left[edge].lerp(right[edge], along));
            self.span(from, to, left, middle, outward);
            self.span(from, to, middle, right, outward);
        } else {
            self.span(from, to, left, right, outward);
        }
    }

    fn span(&mut self, from: u32, to: u32, left: SeamEnd, right: SeamEnd, outward: Vec2) {
        let tolerance = self.mesh.tolerance;
        let [a, b] = [left, right].map(|[near, far]| (far - near).xz());
        let (apart, gap) = (a.length().max(b.length()), outward.dot(a).max(outward.dot(b)));
        let width = (left[0] - right[0]).xz().length();
        if apart <= tolerance {
            self.add_portal(from, to, [left[0], right[0]], 0.0);
        } else if gap > tolerance {
            self.add_bridge(from, to, left, right, outward);
        } else if width > apart {
            self.add_portal(from, to, [left[0], right[0]], apart);
        } else {
            self.join_at_a_point(from, to, [left, right]);
        }
    }

    /// For edges that connect without facing each other. No straight line need lead through such
    /// a seam, so paths are made to bend on both sides of it.
    pub fn join_at_a_point(&mut self, from: u32, to: u32, [a, b]: [SeamEnd; 2]) {
        let middle = [0, 1].map(|edge| a[edge].midpoint(b[edge]));
        self.add_bridge(from, to, middle, middle, Vec2::ZERO);
    }

    /// Connections are one-way, so each direction gets its own bridge, which counts as part of the
    /// region it leads to.
    fn add_bridge(&mut self, from: u32, to: u32, mut left: SeamEnd, mut right: SeamEnd, outward: Vec2) {
        if outward.perp_dot((left[1] - right[1]).xz()) < 0.0 {
            std::mem::swap(&mut left[1], &mut right[1]);
        }
        let region = self.mesh.polygon(to).region;
        let bridge = self.add_polygon(&[left[0], right[0], right[1], left[1]], region, true);
        self.add_portal(from, bridge, [left[0], right[0]], 0.0);
        self.add_portal(bridge, from, [right[0], left[0]], 0.0);
        self.add_portal(bridge, to, [left[1], right[1]], 0.0);
        if self.mesh.polygon(bridge).surface.has_area {
            self.sides.left.push((left, bridge));
            self.sides.right.insert(side_key(right), bridge);
        }
    }

    /// Lets a walk cross a gap at a slant, from one bridge onto the next.
    pub fn join_bridges(&mut self) {
        let sides = std::mem::take(&mut self.sides);
        for ([near, far], bridge) in sides.left {
            if let Some(&neighbour) = sides.right.get(&side_key([near, far])) {
                self.add_portal(bridge, neighbour, [near, far], 0.0);
                self.add_portal(neighbour, bridge, [far, near], 0.0);
            }
        }
    }
}
