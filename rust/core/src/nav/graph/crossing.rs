//! Chooses where a body of a given size takes off and lands, between the ground of two waypoints.

use glam::Vec3;

use super::caster::GroundPoint;
use super::ground_trace::{GroundTrace, TraceEnd};
use super::leap::TAKEOFF_MARGIN;
use super::{BodySize, Leap, ShapeCaster};

/// How far inside an edge a leap ends.
const LANDING_MARGIN: f32 = 0.3;
/// How far from a waypoint, away from the other, a leap may start or end.
const MAX_DETOUR: f32 = 6.0;
/// The room that is left between a body and a corner that it jumps over, and one that it drops past.
const JUMP_CLEARANCE: f32 = 0.2;
const DROP_CLEARANCE: f32 = 0.6;
/// The widest gap that is crossed by stepping off.
const MAX_DROP_GAP: f32 = 0.5;
const MAX_OBSTACLE_HEIGHT: f32 = 3.0;
/// How many segments approximate the curve when it is swept.
const CHORDS: u32 = 10;

/// The ground on both sides of a waypoint, along a line.
pub(super) struct Span([GroundTrace; 2]);

impl Span {
    /// Traces past another waypoint that is `length` along `way`, and some way back.
    pub fn trace(caster: &mut ShapeCaster, origin: Vec3, way: Vec3, length: f32) -> Self {
        Self([length + MAX_DETOUR, -MAX_DETOUR].map(|reach| caster.trace_ground(origin, origin + way * reach)))
    }
}

/// A span, measured in the direction of a leap.
#[derive(Clone, Copy)]
struct Side<'a> {
    /// Where its waypoint is.
    origin: f32,
    ahead: &'a GroundTrace,
    behind: &'a GroundTrace,
}

impl<'a> Side<'a> {
    fn first(&self) -> f32 {
        self.origin - self.behind.length()
    }

    fn last(&self) -> f32 {
        self.origin + self.ahead.length()
    }

    /// The trace that leads to a place, and how far along it that is.
    fn walk_to(&self, place: f32) -> (&'a GroundTrace, f32) {
        let trace = if place < self.origin { self.behind } else { self.ahead };
        (trace, (place - self.origin).abs().min(trace.length()))
    }

    fn at(&self, place: f32) -> GroundPoint {
        let (trace, distance) = self.walk_to(place);
        trace.at(distance)
    }

    /// The nearest place where a body can stand.
    fn clamp(&self, place: f32, radius: f32) -> f32 {
        let margin = |trace: &GroundTrace| if trace.end == TraceEnd::Wall { radius + 0.02 } else { TAKEOFF_MARGIN };
        clamp_or_middle(place, self.first() + margin(self.behind), self.last() - margin(self.ahead))
    }

    fn reversed(self) -> Self {
        Self { origin: -self.origin, ahead: self.behind, behind: self.ahead }
    }
}

fn clamp_or_middle(place: f32, low: f32, high: f32) -> f32 {
    if low <= high { place.clamp(low, high) } else { low.midpoint(high) }
}

/// A corner that a leap passes over.
#[derive(Clone, Copy)]
struct Corner {
    place: f32,
    height: f32,
}

/// What lies between two sides.
#[derive(Clone, Copy)]
enum Obstacle {
    /// The first side's ground ends and the second's begins at these places. One corner is passed on the way up, and
    /// one on the way down.
    Edges { edges: [f32; 2], corners: [Corner; 2] },
    /// One side lies over the other between these places, and may be a one-way platform.
    Floor([f32; 2]),
}

/// One way to get from the ground of a waypoint to that of another.
pub(super) struct Crossing<'a> {
    sides: [Side<'a>; 2],
    obstacle: Obstacle,
    up: Vec3,
    /// Whether all of the body stays back from the edges, so that nothing that passes them sweeps it off.
    is_inset: bool,
}

/// A leap, and where on each side its ends are.
struct Candidate {
    leap: Leap,
    places: [f32; 2],
}

/// A leap that a body has been found to fit.
pub(super) struct Fit<'a> {
    crossing: &'a Crossing<'a>,
    candidate: Candidate,
}

impl Fit<'_> {
    pub fn leap(&self) -> Leap {
        self.candidate.leap
    }

    /// Whether a body of another size fits it too.
    pub fn admits(&self, caster: &mut ShapeCaster, size: BodySize) -> bool {
        self.crossing.has_clearance(caster, &self.candidate, size)
    }
}

impl<'a> Crossing<'a> {
    /// The ways between two spans that were traced toward each other from `length` apart, most direct first.
    pub fn all(caster: &mut ShapeCaster, [Span(near), Span(far)]: [&'a Span; 2], length: f32) -> Vec<Self> {
        let near = Side { origin: 0.0, ahead: &near[0], behind: &near[1] };
        let far = Side { origin: length, ahead: &far[1], behind: &far[0] };
        let (up, shared) = (caster.up, [near.first().max(far.first()), near.last().min(far.last())]);
        if shared[0] >= shared[1] {
            return Vec::from_iter(Self::over_gap(caster, [near, far]));
        }
        let middle = shared[0].midpoint(shared[1]);
        let climb = (far.at(middle).point - near.at(middle).point).dot(up);
        let is_storey = climb.abs() > caster.limits.step_height;
        let through = Self { sides: [near, far], obstacle: Obstacle::Floor(shared), up, is_inset: false };
        let round = [[near, far], [near.reversed(), far.reversed()]].map(|sides| Self::round_edge(sides, climb, up));
        (caster.limits.is_flat && is_storey).then_some(through).into_iter().chain(round.into_iter().flatten()).collect()
    }

    fn over_gap(caster: &mut ShapeCaster, sides @ [near, far]: [Side<'a>; 2]) -> Option<Self> {
        let (up, edges) = (caster.up, [near.last(), far.first()]);
        let [start, end] = [near.ahead.last(), far.behind.last()];
        let walls = [near.ahead, far.behind].map(|trace| trace.end == TraceEnd::Wall);
        let top = if walls.contains(&true) { obstacle_top(caster, start, end)? } else { start };
        let corner = |place, point: Vec3| Corner { place, height: point.dot(up) };
        let corners = [
            if walls[0] { corner(edges[0], top) } else { corner(edges[1], if walls[1] { top } else { end }) },
            if walls[1] { corner(edges[1], top) } else { corner(edges[0], if walls[0] { top } else { start }) },
        ];
        Some(Self { sides, obstacle: Obstacle::Edges { edges, corners }, up, is_inset: false })
    }

    /// Round the edge of the upper side, which overhangs the lower.
    fn round_edge(sides @ [near, far]: [Side<'a>; 2], climb: f32, up: Vec3) -> Option<Self> {
        let (place, upper, lower) =
            if climb > 0.0 { (far.first(), far.behind, near) } else { (near.last(), near.ahead, far) };
        let corner = Corner { place, height: upper.last().dot(up) };
        let is_open = upper.end != TraceEnd::Complete && (lower.first()..=lower.last()).contains(&place);
        is_open.then_some(Self {
            sides,
            obstacle: Obstacle::Edges { edges: [place; 2], corners: [corner; 2] },
            up,
            is_inset: false,
        })
    }

    /// The same way, on or off a moving platform.
    pub fn inset(self) -> Self {
        Self { is_inset: true, ..self }
    }

    /// The easiest drop, or the easiest jump, that a body of this size has room for.
    pub fn fit(&'a self, caster: &mut ShapeCaster, size: BodySize, is_drop: bool) -> Option<Fit<'a>> {
        let radius = size.width / 2.0;
        let candidates = match self.obstacle {
            Obstacle::Floor(shared) => self.through_floor(shared, radius, is_drop),
            Obstacle::Edges { .. } if is_drop && self.is_inset => Vec::new(),
            Obstacle::Edges { edges, .. } if is_drop => Vec::from_iter(self.drop_off(edges, radius)),
            Obstacle::Edges { edges, corners } => {
                let usual = ((edges[1] - edges[0]) / 4.0 + 0.1).clamp(0.5, 1.0);
                [usual, 0.25, if self.is_inset { 0.05 } else { 1.3 }]
                    .into_iter()
                    .filter_map(|arch| self.jump(edges, corners, radius, arch))
                    .collect()
            }
        };
        let candidate = candidates.into_iter().find(|candidate| self.has_clearance(caster, candidate, size))?;
        Some(Fit { crossing: self, candidate })
    }

    /// A jump that peaks `arch` over the higher of its ends and `top`, or with no arch a drop.
    fn candidate(&self, places: [f32; 2], top: f32, arch: Option<f32>, gap: f32) -> Candidate {
        let [start, end] = [0, 1].map(|side| self.sides[side].at(places[side]).point);
        let rise = (top.max(end.dot(self.up)) - start.dot(self.up)).max(0.0);
        Candidate {
            leap: Leap { start, end, apex: arch.map_or(0.0, |arch| rise + arch), rise, gap, carriers: [None; 2] },
            places,
        }
    }

    fn is_downward(&self, candidate: &Candidate) -> bool {
        (candidate.leap.end - candidate.leap.start).dot(self.up) < 0.0
    }

    /// Straight up or down, as near as can be to either waypoint.
    fn through_floor(&self, [low, high]: [f32; 2], radius: f32, is_drop: bool) -> Vec<Candidate> {
        let margin = radius + TAKEOFF_MARGIN;
        let places = self.sides.map(|side| clamp_or_middle(side.origin, low + margin, high - margin));
        let places = &places[..if places[0] == places[1] { 1 } else { 2 }];
        let arches: &[_] = if is_drop { &[None] } else { &[Some(0.5), Some(0.25)] };
        let candidates = places
            .iter()
            .flat_map(|&place| arches.iter().map(move |&arch| self.candidate([place; 2], f32::MIN, arch, 0.0)));
        candidates.filter(|candidate| self.is_downward(candidate) == is_drop).collect()
    }

    fn drop_off(&self, [edge, far_edge]: [f32; 2], radius: f32) -> Option<Candidate> {
        let [near, far] = self.sides;
        let landing = far.clamp((far_edge + LANDING_MARGIN).max(edge + radius + DROP_CLEARANCE), radius);
        let candidate = self.candidate([edge - TAKEOFF_MARGIN, landing], f32::MIN, None, far_edge - edge);
        let is_drop = near.ahead.end == TraceEnd::Edge && far_edge - edge <= MAX_DROP_GAP && landing > edge;
        (is_drop && self.is_downward(&candidate)).then_some(candidate)
    }

    /// A jump that starts and ends as near to the edges as lets the body's sides clear the corners.
    fn jump(&self, edges: [f32; 2], corners: [Corner; 2], radius: f32, arch: f32) -> Option<Candidate> {
        let inset = if self.is_inset { radius } else { 0.0 };
        let nearest = [edges[0] - TAKEOFF_MARGIN - inset, edges[1] + LANDING_MARGIN.max(TAKEOFF_MARGIN + inset)];
        let (top, gap) = (corners[0].height.max(corners[1].height), edges[1] - edges[0]);
        let mut places = nearest;
        // A longer run takes longer to rise, and so needs a longer run still. That converges.
        for _ in 0..8 {
            let leap = self.candidate(places, top, Some(arch), gap).leap;
            let peak = leap.start.dot(self.up) + leap.apex;
            // The time from a height to the peak is proportional to this.
            let time = |height: f32| (peak - height).max(0.0).sqrt();
            let times = [leap.start, leap.end].map(|point| time(point.dot(self.up)));
            let [before, after] = [0, 1].map(|side| {
                let share = (times[side] - time(corners[side].height)) / (times[0] + times[1]);
                if share > 0.01 { radius + JUMP_CLEARANCE + share * (places[1] - places[0]) } else { f32::MIN }
            });
            places = [
                self.sides[0].clamp(nearest[0].min(corners[0].place - before), radius),
                self.sides[1].clamp(nearest[1].max(corners[1].place + after), radius),
            ];
        }
        (places[0] < places[1]).then(|| self.candidate(places, top, Some(arch), gap))
    }

    /// Whether a body has room for the whole leap, including the walks from and to the waypoints.
    fn has_clearance(&self, caster: &mut ShapeCaster, Candidate { leap, places }: &Candidate, size: BodySize) -> bool {
        let (radius, limits, up) = (size.width / 2.0, caster.limits, self.up);
        // On a slope, a body stands clear of the point under its middle.
        let legs = 0.03 + radius * self.sides[0].at(places[0]).slope.max(self.sides[1].at(places[1]).slope);
        let centre = |progress| leap.point(progress, radius, &limits) + up * (legs + size.height / 2.0);
        let is_clear_in_air = if leap.drops_through(&limits) {
            // Only a one-way platform lets a body come up, and a second one would catch it on the way down.
            let below = caster.floor(leap.start, -0.06, leap.start.distance(leap.end) - 0.1);
            below.is_none() && caster.sweep(size, false, centre(1.0), centre(0.0)) == 1.0
        } else {
            let mut last = centre(-1.0);
            (0..=CHORDS).map(|chord| centre(chord as f32 / CHORDS as f32)).all(|point| {
                let from = std::mem::replace(&mut last, point);
                from == point || caster.sweep(size, false, from, point) == 1.0
            })
        };
        is_clear_in_air
            && self.sides.iter().zip(places).all(|(side, &place)| {
                let (trace, walk) = side.walk_to(place);
                caster.clear_distance(trace, walk, size) >= walk
            })
    }
}

/// A point just above the obstacle between two ground points, unless the obstacle is too high.
fn obstacle_top(caster: &mut ShapeCaster, near: Vec3, far: Vec3) -> Option<Vec3> {
    let (up, across) = (caster.up, caster.limits.level(far - near));
    let over = |height: f32| near + up * ((far - near).dot(up).max(0.0) + height);
    let mut is_open = |height| caster.is_open(over(height), over(height) + across);
    if is_open(0.05) {
        return Some(over(0.0));
    }
    let rough = (1..=6).map(|step| MAX_OBSTACLE_HEIGHT * step as f32 / 6.0).find(|&height| is_open(height + 0.005))?;
    let fine = (1..10).map(|step| rough - 0.5 + 0.05 * step as f32).find(|&height| is_open(height + 0.005));
    Some(over(fine.unwrap_or(rough)))
}
