//! Measures the light on targets.

use crate::perception::LightMode;
use crate::world::{Lighting, Output, Targets, Tick};
use crate::world_queries::WorldQueries;

/// How many targets have their light measured in one tick, unless they would then wait over `MAX_TURNS` ticks.
const TARGETS_PER_TICK: usize = 8;
const MAX_TURNS: usize = 6;

/// Measures the light on the targets that the scene lights. When there are many, they take turns.
pub(crate) fn measure(
    tick: &Tick,
    targets: &mut Targets,
    lighting: &mut Lighting,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    let lit = || targets.iter().filter(|(_, target)| target.config.light_mode == LightMode::Scene);
    let count = lit().count();
    lighting.set_uses_scene_light(count > 0);
    let turns = count.div_ceil(TARGETS_PER_TICK).clamp(1, MAX_TURNS);
    for (key, target) in lit().skip(tick.number as usize % turns).step_by(turns) {
        let points = target.points.iter().step_by(target.points.len().div_ceil(3));
        let light_at =
            |&offset| lighting.light_at(Some(target.id), target.position() + offset, world, &mut output.rays);
        if let Some(sum) = points.clone().map(light_at).sum::<Option<f32>>() {
            output.lit.push((key, sum / points.count() as f32));
        }
    }
    for &(key, level) in &output.lit {
        targets.set_scene_light(key, level);
    }
}
