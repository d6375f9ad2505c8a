//! Taking a link: a straight glide from one end to the other or a leap, unless the game takes over.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Mobile, Movement};
use crate::geometry::ground_distance;
use crate::waypoints::{Kind, Leap, Limits};

/// A body that is this far off its leap has hit something, or been moved by the game.
const OFF_COURSE: f32 = 0.6;
/// One that has lost this much ground on a glide has been put somewhere else.
const SET_BACK: f32 = 3.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Crossing {
    /// Where the feet come out.
    pub end: Vec3,
    /// Whether the game has the body for now.
    pub is_held: bool,
    /// For a link of a waypoint graph.
    pub kind: Option<Kind>,
    /// With how far through it the body is.
    leap: Option<Box<(Leap, f32)>>,
    /// The nearest that the body has been to the end, while the game did not have it.
    #[serde(default)]
    nearest: Option<f32>,
}

impl Crossing {
    pub fn of_mesh(feet: Vec3, end: Vec3) -> Self {
        Self { end, is_held: false, kind: None, leap: None, nearest: Some(feet.distance(end)) }
    }

    pub fn of_graph(feet: Vec3, end: Vec3, kind: Kind, leap: Option<Leap>) -> Self {
        Self { kind: Some(kind), leap: leap.map(|leap| Box::new((leap, -1.0))), ..Self::of_mesh(feet, end) }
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

    /// Whether the body is swept along, so that it really has to clear what it leaps over.
    pub fn is_leap(&self) -> bool {
        self.leap.is_some()
    }

    /// This tick's move, or none if the link is behind.
    pub fn step(&mut self, body: &Mobile) -> Option<Vec3> {
        let to_go = self.end - body.feet;
        let is_across = match body.movement {
            Movement::Manual => ground_distance(body.feet, self.end) <= body.arrival(),
            _ => to_go.length() < 0.01,
        };
        match &mut self.leap {
            _ if self.is_held => Some(Vec3::ZERO),
            Some(leap) => fly(leap, body, &body.network?.limits),
            None if is_across => None,
            None => Some(to_go.clamp_length_max(body.speed * body.delta)),
        }
    }
}

fn fly((leap, progress): &mut (Leap, f32), body: &Mobile, limits: &Limits) -> Option<Vec3> {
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
