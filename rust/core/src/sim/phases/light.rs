//! Measures the light on targets.

use std::collections::VecDeque;

use crate::base::TargetKey;
use crate::perception::LightMode;
use crate::world::{Lighting, Output, Targets, Tick, Work};
use crate::world_queries::WorldQueries;

/// How many targets have their light measured in one tick, unless they would then wait over `MAX_TURNS` ticks.
const TARGETS_PER_TICK: usize = 8;
const MAX_TURNS: usize = 6;

/// Measures the light on the targets that the scene lights. When there are many, they take turns.
///
/// `queue` has the targets whose turn has come, each with the tick in which it did.
pub(crate) fn measure(
    tick: &Tick,
    queue: &mut VecDeque<(TargetKey, u64)>,
    targets: &mut Targets,
    lighting: &mut Lighting,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    let lit = || targets.iter().filter(|(_, target)| target.config.light_mode == LightMode::Scene);
    let count = lit().count();
    lighting.set_uses_scene_light(count > 0);
    let (turns, backlog) = (count.div_ceil(TARGETS_PER_TICK).clamp(1, MAX_TURNS), queue.len());
    for (key, _) in lit().skip(tick.number as usize % turns).step_by(turns) {
        if !queue.iter().take(backlog).any(|&(waiting, _)| waiting == key) {
            queue.push_back((key, tick.number));
        }
    }

    let max_rays = output.rays + tick.budgets.rays_for(Work::Light);
    while output.rays < max_rays
        && let Some((key, _)) = queue.pop_front()
    {
        let Some(target) = targets.get(key) else { continue };
        let points = target.points.iter().step_by(target.points.len().div_ceil(3));
        let light_at =
            |&offset| lighting.light_at(Some(target.id), target.position() + offset, world, &mut output.rays);
        if let Some(sum) = points.clone().map(light_at).sum::<Option<f32>>() {
            output.lit.push((key, sum / points.count() as f32));
        }
    }
    let is_late = queue.front().is_some_and(|&(_, since)| tick.number.abs_diff(since) >= MAX_TURNS as u64);
    output.waiting.extend(is_late.then_some(Work::Light));
    for &(key, level) in &output.lit {
        targets.set_scene_light(key, level);
    }
}
