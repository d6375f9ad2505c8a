//! Measures how much of the time each of some points is seen.

use glam::Vec3;
use godot::prelude::*;
use slotmap::SecondaryMap;
use wary_core::base::AgentKey;
use wary_core::perception::Eye;
use wary_core::world_queries::WorldQueries;

use super::rounds::longest_round;
use super::{Preview, STEP};
use crate::engine;

/// How many moments of the longest round are sampled.
const MOMENTS: usize = 120;

#[derive(Default)]
pub struct Coverage {
    /// For each point, the share of the time in which any guard sees it.
    pub shares: Vec<f32>,
    /// For each point, whether only darkness hid it at some moment.
    pub is_dark: Vec<bool>,
    /// The length of the longest round.
    pub seconds: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Hidden,
    TooDark,
    Seen,
}

/// What has been worked out since a door last moved.
#[derive(Default)]
struct Known {
    door_moves: Option<u32>,
    light: Vec<Option<f32>>,
    /// Each guard's last eye, and the points that have been looked at from it.
    views: SecondaryMap<AgentKey, (Eye, Vec<Option<Verdict>>)>,
}

impl Coverage {
    pub fn measure(guards: &[Gd<Node>], points: &VarArray, uses_light: bool) -> Option<Self> {
        let mut preview = Preview::new(guards, uses_light).filter(|preview| !preview.bodies().is_empty())?;
        let dimension = preview.surroundings.scenery().world().dimension();
        let points: Vec<_> = points.iter_shared().map(|point| dimension.point(&point).unwrap_or(Vec3::NAN)).collect();
        let steps = longest_round(&mut preview);
        let (mut counts, mut is_dark) = (vec![0_usize; points.len()], vec![false; points.len()]);
        let mut known = Known::default();
        for moment in 0..MOMENTS {
            for _ in moment * steps / MOMENTS..(moment + 1) * steps / MOMENTS {
                preview.step();
            }
            for (index, verdict) in look(&mut preview, &points, &mut known).into_iter().enumerate() {
                counts[index] += usize::from(verdict == Verdict::Seen);
                is_dark[index] |= verdict == Verdict::TooDark;
            }
        }
        let shares = counts.into_iter().map(|count| count as f32 / MOMENTS as f32).collect();
        Some(Self { shares, is_dark, seconds: steps as f64 * STEP })
    }
}

/// The best that any guard can now see of each point.
fn look(preview: &mut Preview, points: &[Vec3], known: &mut Known) -> Vec<Verdict> {
    let scenery = preview.surroundings.scenery();
    if known.door_moves != Some(scenery.door_moves()) {
        *known = Known { door_moves: Some(scenery.door_moves()), light: vec![None; points.len()], ..Known::default() };
    }
    let (player, uses_light) = (scenery.player().map(engine::object_id), preview.surroundings.uses_light());
    let eyes: Vec<_> = preview.bodies().iter().map(|(key, body)| (key, body.eye())).collect();
    let mut best = vec![Verdict::Hidden; points.len()];
    for (key, eye) in eyes {
        if known.views.get(key).is_none_or(|(last, _)| *last != eye) {
            known.views.insert(key, (eye, vec![None; points.len()]));
        }
        let config = preview.simulation.agent(key).config();
        let (Some(own), mask) = (config.body, config.profile.occlusion_mask) else { continue };
        let (simulation, mut world) = (&preview.simulation, preview.surroundings.queries());
        let notices = simulation.view_from(key, eye);
        for (index, best) in best.iter_mut().enumerate().filter(|(_, best)| **best != Verdict::Seen) {
            let point = points[index];
            let verdict = *known.views[key].1[index].get_or_insert_with(|| {
                if !notices(point, 1.0) || world.blocker(key, own, eye.position, point, mask).is_some() {
                    return Verdict::Hidden;
                }
                let measure = || simulation.light_at(player, point, &mut world).unwrap_or(1.0);
                let is_lit = !uses_light || notices(point, *known.light[index].get_or_insert_with(measure));
                if is_lit { Verdict::Seen } else { Verdict::TooDark }
            });
            if verdict != Verdict::Hidden {
                *best = verdict;
            }
        }
    }
    best
}
