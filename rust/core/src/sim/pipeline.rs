//! One tick, as a list of phases. Each phase's arguments say what it reads, and what it writes.

use super::Simulation;
use super::phases::{
    PhaseStates, coordinate, crimes, evidence, hearing, light, movement, navigation, read, remote_passages, sight,
    standing, think,
};
use crate::agent::decision::CommonKnowledge;
use crate::config::Rules;
use crate::coordination::passages::PassageScene;
use crate::coordination::{ObjectScene, SocialScene};
use crate::nav::NavData;
use crate::world::{Output, Tick, Work};
use crate::world_queries::{Phase, WorldQueries};

/// Runs one tick.
pub(super) fn run(
    simulation: &mut Simulation,
    delta: f32,
    rules: &Rules,
    source: &NavData,
    world: &mut dyn WorldQueries,
    output: &mut Output,
) {
    let (now, number, budgets) = (simulation.now, simulation.tick_number, simulation.budgets);
    let knowledge =
        CommonKnowledge { time_of_day: simulation.time_of_day, has_alarms: simulation.objects.has_alarms() };
    let Simulation {
        nav,
        agents,
        crowd,
        targets,
        lighting,
        noises,
        injuries,
        crimes,
        evidence,
        objects,
        coordination,
        phases,
        ..
    } = simulation;
    let PhaseStates {
        active,
        backlogs,
        light,
        hearing,
        crimes: witnessing,
        standing,
        evidence: noticing,
        sight,
        movement,
        navigation: landings,
        remote_uses,
    } = phases;

    let is_new_level = agents.iter().all(|(_, agent)| agent.is_new());
    navigation::update(nav, source, agents, crowd, targets, now);
    navigation::move_lifts(nav, targets, delta, output);
    let tick = &Tick { now, number, delta, rules, nav, budgets };

    coordination.objects.watch_hiding_places(objects, agents, now);
    read::targets(tick, targets, agents, noises, |body| coordination.objects.is_hidden(body, objects), world);
    let has_floor = |body, [from, to]: [_; 2]| world.sound_blocker(Some(body), from, to, u32::MAX).is_some();
    standing.is_stale |= targets.update_standings(&mut witnessing.changed_clothes, has_floor);
    read::agents(tick, active, agents, crowd, targets, world);
    world.end_phase(Phase::Gather);

    light::measure(tick, light, targets, lighting, world, output);
    standing::blend(targets, agents, crowd);
    standing::let_pass(tick, targets, agents, crowd, output);
    standing.is_stale |= !crimes.is_empty();
    crimes::witness(tick, witnessing, crimes, agents, crowd, targets, lighting.volumes(), world, output);
    evidence::witness(tick, noticing, injuries, noises, agents, crowd, lighting, world, output);
    hearing::find_listeners(tick, noises, agents, crowd, targets, output);
    hearing::hear(tick, hearing, noises, agents, &mut coordination.checkers, world, output);
    evidence::notice(
        tick,
        noticing,
        evidence,
        objects,
        agents,
        crowd,
        lighting,
        &mut coordination.checkers,
        world,
        output,
    );
    read::disturbed_agents(tick, active, agents, crowd, targets, world);
    coordination.searches.admit_applicants(tick, agents, objects, world);
    coordination.searches.direct_members(tick, agents, objects, lighting, world, output);
    let query_rays = coordination.queries.reserved_rays(tick.budgets, agents);
    sight::plan_looks(tick, sight, &active.thinkers, agents, targets);
    let max_rays = (budgets.rays - query_rays).max(output.rays + budgets.rays_for(Work::Sight));
    sight::cast_rays(tick, sight, max_rays, agents, targets, lighting.volumes(), world, output);
    world.end_phase(Phase::Sense);

    think::think(tick, knowledge, active, agents, targets, &mut coordination.shared_keys, output);
    coordinate::grant_tokens(tick, active, coordination, agents, crowd, targets, evidence);
    coordinate::serve_requests(tick, &active.requesters, coordination, agents, crowd, targets, evidence, output);
    standing::update_statuses(tick, standing, &active.thinkers, agents, crowd, targets, output);
    let reservations = &mut coordination.reservations;
    coordination.social.serve(
        &active.thinkers,
        &mut SocialScene { tick, reservations, agents, crowd, targets, lighting, world, output },
    );
    let scene = &mut ObjectScene { tick, objects, reservations, agents, crowd, targets, evidence, world };
    coordination.objects.run(scene, knowledge.time_of_day);
    objects.take_changes(&mut output.objects);
    coordinate::answer_queries(
        tick,
        query_rays,
        coordination,
        agents,
        crowd,
        targets,
        lighting.volumes(),
        world,
        output,
    );
    world.end_phase(Phase::Think);

    movement::extrapolate(tick, movement, &mut active.movers, agents, crowd, output);
    movement::step_those_with_paths(tick, movement, &active.movers, agents, crowd, world, output);
    world.end_phase(Phase::Move);
    movement::find_paths(tick, movement, agents, world, output);
    world.end_phase(Phase::Paths);
    movement::step_the_rest(tick, movement, agents, crowd, world, output);

    navigation::check_landings(landings, nav, agents, world, now, output);
    if !nav.passages().is_empty() || !nav.obstacles.solids().is_empty() {
        crowd.index();
    }
    // A body whose path has fallen short would only go to look whether a solid is still there.
    let doubts_solids = is_new_level || movement.has_any_path_fallen_short();
    let scene = &mut PassageScene { agents, crowd, targets, world, delta };
    remote_passages::exchange_requests(remote_uses, nav.passages(), scene.agents, movement.requests_mut(), output);
    navigation::operate_passages(nav, movement.requests_mut(), evidence, scene, now, output);
    if is_new_level {
        nav.obstacles.forget(|solid| solid.leaf_of.is_none() && solid.is_buried(scene.world));
    }
    navigation::review_solids(nav, movement.requests_mut().drain(..), doubts_solids, number, scene);
    backlogs.update(&output.waiting, delta, &mut output.overloaded);
    world.end_phase(Phase::Move);
}
