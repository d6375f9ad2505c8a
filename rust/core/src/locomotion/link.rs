//! Taking a link: a glide from one end to the other or a leap, unless the game takes over.

use glam::Vec3;

use super::context::MoveContext;
use super::motion::Movement;
use crate::base::geometry::{flat, ground_distance};
use crate::nav::graph::{BodySize, GraphLimits, Hull, Leap, StaticColliders};
use crate::nav::{GraphLink, graph};

/// A body that is this far off its leap has hit something, or been moved by the game.
const OFF_COURSE: f32 = 0.6;
/// One that has lost this much ground on a glide has been put somewhere else.
const SET_BACK: f32 = 3.0;
/// How far over the higher end of a link a body looks for a way past a ledge or a low wall.
const CLEARANCES: [f32; 4] = [0.0, 0.4, 0.8, 1.2];
/// A body is tried this far off the floor, and this much narrower, so that what it only touches does not count.
const SKIN: f32 = 0.1;
/// How many seconds a body waits at a door that is shut across its link.
const PATIENCE: f32 = 3.0;

#[derive(Clone, Debug)]
pub(super) struct LinkTraversal {
    /// Where the feet come out.
    end: Vec3,
    /// Whether the game has the body for now.
    is_held: bool,
    /// For a link of a waypoint graph.
    kind: Option<graph::LinkKind>,
    /// With how far through it the body is.
    leap: Option<Box<(Leap, f32)>>,
    /// The nearest that the body has been to the end, while the game did not have it.
    nearest: Option<f32>,
    /// The points to pass on the way, last first.
    via: Vec<Vec3>,
    /// Where a physics body goes back to if the way is shut.
    start: Option<Vec3>,
    /// For how many seconds the way has been shut.
    waited: f32,
}

impl LinkTraversal {
    fn straight(feet: Vec3, end: Vec3) -> Self {
        let nearest = Some(feet.distance(end));
        Self { end, is_held: false, kind: None, leap: None, nearest, via: Vec::new(), start: None, waited: 0.0 }
    }

    pub fn of_mesh(body: &MoveContext, end: Vec3, colliders: &mut dyn StaticColliders) -> Self {
        let straight = Self::straight(body.feet, end);
        if body.movement != Movement::Physics {
            return straight;
        }
        Self { via: way_over(body, end, colliders), start: Some(body.feet), ..straight }
    }

    pub fn of_graph(feet: Vec3, end: Vec3, GraphLink { kind, leap, .. }: GraphLink) -> Self {
        Self { kind: Some(kind), leap: leap.map(|leap| Box::new((leap, -1.0))), ..Self::straight(feet, end) }
    }

    pub fn end(&self) -> Vec3 {
        self.end
    }

    pub fn kind(&self) -> Option<graph::LinkKind> {
        self.kind
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// Hands the body to the game, or takes it back.
    pub fn set_held(&mut self, is_held: bool) {
        self.is_held = is_held;
    }

    /// Whether the way stayed shut, so that the body has gone back to where it set out.
    pub fn was_turned_back(&self) -> bool {
        self.waited >= PATIENCE
    }

    /// Whether the game has taken the body away, so that to glide on would go through whatever is between.
    pub fn has_lost(&mut self, feet: Vec3) -> bool {
        if self.is_held || self.is_leap() {
            return false;
        }
        let distance = feet.distance(self.end);
        let nearest = self.nearest.get_or_insert(distance);
        *nearest = nearest.min(distance);
        distance > *nearest + SET_BACK
    }

    /// Whether physics moves the body, so that it really has to clear what it leaps over.
    pub fn is_leap(&self) -> bool {
        self.leap.is_some()
    }

    /// Whether the body is dropping through a one-way platform, which would still hold it up.
    pub fn is_in_floor(&self, body: &MoveContext) -> bool {
        self.leap.as_deref().zip(body.graph).is_some_and(|((leap, _), graph)| {
            leap.drops_through(&graph.limits) && leap.start.distance(body.feet) < body.shape.height
        })
    }

    /// This tick's move, or none if the link is behind.
    pub fn step(&mut self, body: &MoveContext, colliders: &mut dyn StaticColliders) -> Option<Vec3> {
        if self.is_held {
            // The game may leave the body anywhere along the link.
            self.via.clear();
            return Some(Vec3::ZERO);
        }
        self.via.pop_if(|point| point.distance(body.feet) < 0.01);
        let to_go = *self.via.last().unwrap_or(&self.end) - body.feet;
        let is_across = match body.movement {
            Movement::Manual => ground_distance(body.feet, self.end) <= body.arrival(),
            _ => self.via.is_empty() && to_go.length() < 0.01,
        };
        match &mut self.leap {
            Some(leap) => fly(leap, body, &body.graph?.limits),
            None if is_across => None,
            None if self.start.is_some() && is_shut(body, to_go, colliders) => {
                self.wait(body.delta);
                Some(Vec3::ZERO)
            }
            None => Some(to_go.clamp_length_max(body.speed * body.delta)),
        }
    }

    fn wait(&mut self, delta: f32) {
        self.waited += delta;
        if let Some(start) = self.start.take_if(|_| self.waited >= PATIENCE) {
            self.end = start;
            self.nearest = None;
            self.via.clear();
        }
    }
}

/// The points, last first, that take a body up, across and down where a straight glide would cut through something.
fn way_over(body: &MoveContext, end: Vec3, colliders: &mut dyn StaticColliders) -> Vec<Vec3> {
    let size = BodySize { width: 2.0 * body.radius - SKIN, height: body.shape.height - SKIN };
    let middle = Vec3::Y * (SKIN + size.height / 2.0);
    let mut is_free = |points: &[Vec3]| {
        let hull = Hull { size, is_disc: false };
        points.windows(2).all(|leg| colliders.sweep(hull, [leg[0] + middle, leg[1] + middle], body.solid_mask) == 1.0)
    };
    if size.width <= 0.0 || size.height <= 0.0 || is_free(&[body.feet, end]) {
        return Vec::new();
    }
    let tops = CLEARANCES.map(|clearance| body.feet.y.max(end.y) + clearance);
    let top = tops.into_iter().find(|&top| is_free(&[body.feet, body.feet.with_y(top), end.with_y(top), end]));
    top.map_or_else(Vec::new, |top| vec![end.with_y(top), body.feet.with_y(top)])
}

/// Whether the way just ahead is shut from head to foot. A window is not, and nor is the ledge that a link climbs.
fn is_shut(body: &MoveContext, to_go: Vec3, colliders: &mut dyn StaticColliders) -> bool {
    let ahead = flat(to_go).clamp_length_max(body.radius + body.speed * body.delta + 0.02);
    let mut heights = [0.15, 0.6, 0.9].into_iter().map(|share| body.feet + Vec3::Y * body.shape.height * share);
    to_go.y.abs() < 0.5 * flat(to_go).length()
        && heights.all(|from| colliders.ray([from, from + ahead], body.solid_mask).is_some())
}

fn fly((leap, progress): &mut (Leap, f32), body: &MoveContext, limits: &GraphLimits) -> Option<Vec3> {
    if *progress >= 1.0 || leap.point(*progress, body.radius, limits).distance(body.feet) > OFF_COURSE {
        return None;
    }
    let lip_time = leap.lip(body.radius, limits) / body.speed.max(0.5);
    let time_to_edge = -progress.min(0.0) * lip_time;
    *progress = match body.delta < time_to_edge {
        true => *progress + body.delta / lip_time,
        false => (progress.max(0.0) + (body.delta - time_to_edge) / leap.duration(limits)).min(1.0),
    };
    Some(leap.point(*progress, body.radius, limits) - body.feet)
}

crate::save::persist! {
    LinkTraversal as LinkTraversal { end, is_held, kind, leap, nearest, via, start, waited }
}
