//! Measures the ways on and off a moving platform, at the place where it is now.

use glam::Vec3;

use super::bake::{add_ground_links, is_enabled, leap_cost};
use super::course::Course;
use super::crossing::{Crossing, Span};
use super::{BodySize, Carrier, GraphLimits, Leap, LinkKind, ShapeCaster, WaypointLink};
use crate::base::ObjectId;

/// The bodies that are tried. Each width stands its own distance back from the edges.
const WIDTHS: [f32; 4] = [0.5, 1.05, 1.7, 3.0];
const HEIGHTS: [f32; 6] = [4.0, 2.6, 2.05, 1.85, 1.2, 0.6];
/// The widest gap that is stepped over, and the widest that is crossed by stepping off.
const MAX_STEP_GAP: f32 = 0.35;
const MAX_DROP_GAP: f32 = 0.6;
/// What each metre of gap adds to the cost, so that a body waits for the platform to come near.
const GAP_COST: f32 = 2.0;
/// What it costs to stand where the level sweeps a rider off, on a part of the course that it may not need.
const SWEPT_COST: f32 = 50.0;

/// A link on or off a platform.
#[derive(Debug)]
pub(super) struct Transfer {
    pub link: WaypointLink,
    /// At how many places of each end's course a rider has been tried. None once it has not fitted.
    checked: Option<[usize; 2]>,
}

impl Transfer {
    pub fn new(link: WaypointLink) -> Self {
        Self { link, checked: Some([0; 2]) }
    }

    /// Makes the link a last resort if a body that stands at an end of it would be carried into something.
    pub fn check_ride<'a>(&mut self, caster: &mut ShapeCaster, course_of: impl Fn(u32) -> &'a Course) {
        let (Some(leap), Some(checked)) = (self.link.leap, &mut self.checked) else { return };
        let (hull, lift) = caster.hull_above_step(self.link.size);
        let is_clear =
            [leap.start, leap.end].into_iter().zip(leap.carriers).zip(checked).all(|((point, carrier), count)| {
                let Some(carrier) = carrier else { return true };
                let (places, centre) =
                    (course_of(carrier.waypoint).places(), point - carrier.offset + caster.up * lift);
                let known = std::mem::replace(count, places.len());
                places.skip(known).all(|offset| caster.fits(hull, false, centre + offset))
            });
        if !is_clear {
            self.checked = None;
            self.link.cost += SWEPT_COST;
        }
    }
}

/// A waypoint, where it is now.
#[derive(Clone, Copy)]
pub(super) struct TransferEnd {
    pub waypoint: u32,
    pub ground: Vec3,
    /// The body that it rides, if any.
    pub platform: Option<(ObjectId, Carrier)>,
}

/// The links both ways between two waypoints, of which at least one rides a platform.
pub(super) fn transfers(caster: &mut ShapeCaster, [a, b]: [TransferEnd; 2]) -> Vec<WaypointLink> {
    let (way, length) = caster.limits.level(b.ground - a.ground).normalize_and_length();
    let [near, far] = [(a, way), (b, -way)].map(|(end, way)| {
        caster.stand_on(end.platform.map(|(body, _)| body));
        Span::trace(caster, end.ground, way, length)
    });
    caster.meet(&Vec::from_iter([a, b].iter().filter_map(|end| end.platform).map(|(body, _)| body)));
    let mut links = Vec::new();
    for (ends, spans) in [([a, b], [&near, &far]), ([b, a], [&far, &near])] {
        let crossings: Vec<_> = Crossing::all(caster, spans, length).into_iter().map(Crossing::inset).collect();
        // What is too tall for a narrow body is too tall for a wide one.
        let mut heights = HEIGHTS.into_iter().peekable();
        for width in WIDTHS {
            while let Some(&height) = heights.peek() {
                if let Some(link) = link_for(caster, ends, &crossings, BodySize { width, height }) {
                    links.push(link);
                    break;
                }
                heights.next();
            }
        }
    }
    links
}

/// The links between two waypoints, if they ride the same platform.
pub(super) fn links_aboard(caster: &mut ShapeCaster, ends: [TransferEnd; 2]) -> Vec<WaypointLink> {
    let mut links = Vec::new();
    let [Some((body, first)), Some((other, second))] = ends.map(|end| end.platform) else { return links };
    if body != other || ends[0].ground.distance(ends[1].ground) > caster.limits.range {
        return links;
    }
    caster.stand_on(Some(body));
    add_ground_links(caster, ends.map(|end| end.waypoint), ends.map(|end| end.ground), &mut links);
    for link in &mut links {
        let order = if link.ends[0] == first.waypoint { [0, 1] } else { [1, 0] };
        let walk = Leap::aboard(order.map(|end| ends[end].ground), order.map(|end| [first, second][end]));
        link.leap = Some(link.leap.map_or(walk, |leap| Leap { carriers: walk.carriers, ..leap }));
    }
    links
}

fn link_for(
    caster: &mut ShapeCaster,
    ends: [TransferEnd; 2],
    crossings: &[Crossing],
    size: BodySize,
) -> Option<WaypointLink> {
    let fit = crossings.iter().find_map(|it| it.fit(caster, size, true).or_else(|| it.fit(caster, size, false)))?;
    let leap = Leap { carriers: ends.map(|end| end.platform.map(|(_, carrier)| carrier)), ..fit.leap() };
    let kind = kind_of(&leap, &caster.limits);
    let cost = leap_cost(ends.map(|end| end.ground), &leap) + GAP_COST * leap.gap + leap.rise + size.width;
    let ends = ends.map(|end| end.waypoint);
    is_enabled(caster, kind).then_some(WaypointLink { ends, kind, size, cost, leap: Some(leap) })
}

/// Each is measured as a hop, but a small one is within the abilities of a body that cannot jump.
fn kind_of(leap: &Leap, limits: &GraphLimits) -> LinkKind {
    let fall = (leap.start - leap.end).dot(limits.up());
    if leap.rise > limits.step_height || leap.gap > MAX_DROP_GAP {
        LinkKind::Jump
    } else if fall > limits.step_height {
        LinkKind::Drop
    } else if leap.gap <= MAX_STEP_GAP {
        LinkKind::Walk
    } else {
        LinkKind::Jump
    }
}

/// Whether every body that can take `other` can take `link` too, for no more.
pub(super) fn is_as_good(link: &WaypointLink, other: &WaypointLink, limits: &GraphLimits) -> bool {
    let (Some(own), Some(others)) = (link.leap, other.leap) else { return false };
    let fall = |leap: Leap| (leap.start - leap.end).dot(limits.up()).max(0.0);
    let is_as_easy = match link.kind {
        LinkKind::Walk => true,
        LinkKind::Drop => other.kind != LinkKind::Walk && fall(own) <= fall(others),
        _ => link.kind == other.kind && own.rise <= others.rise && own.gap <= others.gap && fall(own) <= fall(others),
    };
    is_as_easy
        && link.ends == other.ends
        && link.cost <= other.cost
        && link.size.width >= other.size.width
        && link.size.height >= other.size.height
}
