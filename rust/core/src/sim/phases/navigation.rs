//! Keeps the world's navigation up to date, before and after the bodies step.

use glam::Vec3;

use crate::agent::sensing;
use crate::base::geometry::flat_distance;
use crate::base::{AgentKey, Bounds, ObjectId, is_due};
use crate::coordination::passages::{self, Demand, PassageScene};
use crate::locomotion::{NavRequest, STRANDED_DISTANCE};
use crate::nav::graph::{GraphQuery, has_landing};
use crate::nav::passages::{Passage, PassageKind, PassageProblem, PassageState};
use crate::nav::{NavData, NavMap, Navigation, Prism, Solid};
use crate::perception::{Evidence, EvidenceKind};
use crate::world::{Agents, Crowd, EvidenceSet, Output, Targets};
use crate::world_queries::WorldQueries;

/// An obstacle whose middle is this near to a character's is that character's own.
const OWN_OBSTACLE: f32 = 0.5;
/// Each remembered solid is looked at once in this many ticks.
const REVIEW_TICKS: u64 = 30;
/// The ends of a ladder or a lift are checked once it has been still for this many seconds.
const SETTLING_TIME: f64 = 1.0;

#[derive(Debug, Default)]
pub(crate) struct NavigationPhase {
    /// The ladders and lifts whose ends have yet to be checked, and when.
    unchecked: Vec<(ObjectId, f64)>,
}

/// Adds a passage, changes it, or with none removes it.
pub(crate) fn set_passage(
    phase: &mut NavigationPhase,
    navigation: &mut Navigation,
    evidence: &mut EvidenceSet,
    (id, passage): (ObjectId, Option<Passage>),
    now: f64,
) {
    let is_link = passage.as_ref().is_some_and(|passage| passage.link().is_some());
    evidence.set(id, passage.as_ref().and_then(as_evidence), now);
    if navigation.passages.set(id, passage) {
        phase.unchecked.retain(|&(other, _)| other != id);
        phase.unchecked.extend(is_link.then_some((id, now + SETTLING_TIME)));
    }
}

/// Takes the engine's map. A body whose part of it has been unloaded waits for that to come back.
pub(crate) fn update(
    navigation: &mut Navigation,
    source: &NavData,
    agents: &mut Agents,
    crowd: &mut Crowd,
    targets: &Targets,
    now: f64,
) {
    if !source.obstacles.is_empty() {
        crowd.index();
    }
    let is_on_a_body = |prism: &Prism| {
        let (centre, mut is_on_one) = (prism.centre(), false);
        crowd.within(centre, 3.0, |_, body, _| is_on_one |= flat_distance(body.position, centre) < OWN_OBSTACLE);
        is_on_one
            || targets
                .iter()
                .any(|(_, it)| flat_distance(it.position(), centre) < OWN_OBSTACLE && prism.spans(it.position().y))
    };
    let Some(lost) = navigation.update(source, agents.body_classes(), is_on_a_body, now) else { return };
    let lost: Vec<Bounds> = lost.into_iter().map(|bounds| bounds.grown(Vec3::splat(1.5))).collect();
    agents.for_each_mut(|agent, _| {
        let feet = agent.feet();
        let was_on_it =
            !agent.is_new() && agent.config().needs_navmesh() && lost.iter().any(|bounds| bounds.contains(feet));
        if was_on_it || agent.locomotion().is_stranded(feet) {
            let nearest = source.mesh().and_then(|mesh| mesh.locate(feet, u32::MAX));
            let has_ground = nearest.is_some_and(|at| flat_distance(at.point, feet) < STRANDED_DISTANCE)
                || matches!(source.map, NavMap::Foreign);
            agent.locomotion_mut().set_stranded((!has_ground).then_some(feet));
        }
    });
}

/// Moves the lifts, before their riders step.
pub(crate) fn move_lifts(navigation: &mut Navigation, targets: &Targets, delta: f32, output: &mut Output) {
    for passage in navigation.passages.iter().filter(|passage| passage.state.position != passage.state.target) {
        if let PassageKind::Lift(lift) = &passage.kind
            && !(passage.is_proxy && passage.state.is_held)
        {
            let mut state = passage.state.clone();
            passages::advance_lift(lift, &mut state, targets, delta);
            state.is_held = !passage.is_proxy && !lift.is_moved_by_game && state.position == passage.state.position;
            output.passages.extend((state != passage.state).then_some((passage.id, state)));
        }
    }
    for (id, state) in &output.passages {
        navigation.passages.set_state(*id, state.clone());
    }
}

/// Works the doors, ladders and lifts for the bodies that have asked for them.
pub(crate) fn operate_passages(
    navigation: &mut Navigation,
    requests: &[(AgentKey, NavRequest)],
    evidence: &mut EvidenceSet,
    scene: &mut PassageScene,
    now: f64,
    output: &mut Output,
) {
    let (demands, nobody, first) = (passages::gather(requests), Demand::default(), output.passages.len());
    for passage in navigation.passages.iter() {
        let Some(demand) = demands.get(&passage.id).or(passages::is_active(passage).then_some(&nobody)) else {
            continue;
        };
        let state = passages::operate(passage, demand, scene);
        let is_given_up =
            |state: &PassageState| state.blocked_time > 0.0 && passage.link().is_some() && !passage.is_proxy;
        if is_given_up(&state) && !is_given_up(&passage.state) {
            output.passage_problems.push((passage.id, PassageProblem::NeverCame));
        }
        output.passages.extend((state != passage.state).then_some((passage.id, state)));
    }
    for (id, state) in &output.passages[first..] {
        navigation.passages.set_state(*id, state.clone());
        evidence.set(*id, navigation.passages.get(*id).and_then(as_evidence), now);
    }
}

/// Remembers the solids that bodies have met, and forgets those that someone sees to be gone.
///
/// With `is_thorough`, any that has gone is forgotten, seen or not.
pub(crate) fn review_solids(
    navigation: &mut Navigation,
    requests: impl Iterator<Item = (AgentKey, NavRequest)>,
    is_thorough: bool,
    tick_number: u64,
    scene: &mut PassageScene,
) {
    let is_turn = |index: usize| (tick_number + index as u64).is_multiple_of(REVIEW_TICKS);
    navigation.obstacles.review(|index| is_thorough || is_turn(index), scene.world);
    let mut indices = 0..;
    navigation.obstacles.forget(|solid| {
        let is_turn = indices.next().is_some_and(is_turn);
        let has_moved = |door| navigation.passages.get(door).is_none_or(|it| it.state.position.abs() < 1.0);
        solid.leaf_of.is_some_and(has_moved) || solid.is_gone && (is_thorough || (is_turn && is_seen(solid, scene)))
    });
    for (_, request) in requests {
        if let NavRequest::Solid(solid) = request {
            navigation.obstacles.remember(*solid);
        }
    }
}

/// Reports each ladder or lift that has an end which no agent could get to.
pub(crate) fn check_landings(
    phase: &mut NavigationPhase,
    navigation: &Navigation,
    agents: &Agents,
    world: &mut dyn WorldQueries,
    now: f64,
    output: &mut Output,
) {
    if navigation.source().is_outdated || navigation.awaits_mesh() {
        return;
    }
    for (id, _) in phase.unchecked.extract_if(.., |&mut (_, due)| is_due(due, now)) {
        let Some((passage, link)) = navigation.passages.get(id).and_then(|it| Some((it, it.link()?))) else { continue };
        let mut graphs: Vec<_> = agents.iter().filter_map(|(_, it)| it.config().graph_and_abilities()).collect();
        graphs.retain(|(graph, abilities)| !graph.is_empty() && (!abilities.flies || graph.limits.is_flat));
        graphs.dedup_by_key(|(graph, _)| graph.id);
        let mesh = navigation.uncut_mesh();
        let is_missing = |&end: &usize| {
            mesh.is_none_or(|mesh| link.landings(mesh, [link.start, link.end][end]).is_empty())
                && !graphs
                    .iter()
                    .any(|&(graph, abilities)| has_landing(&mut GraphQuery::new(graph, abilities, world), passage, end))
        };
        let missing: Vec<_> = (0..2).filter(is_missing).collect();
        // With neither end on an agent's graph, it may be on one that has no agent yet.
        let missing = missing.first().copied().filter(|_| mesh.is_some() || missing.len() == 1);
        output.passage_problems.extend(missing.map(|end| (id, PassageProblem::NoLanding(end))));
    }
}

fn as_evidence(passage: &Passage) -> Option<Evidence> {
    let PassageKind::Door(door) = &passage.kind else { return None };
    let position = door.doorway.centre() + Vec3::Y * door.height / 2.0;
    (door.should_be_closed && passage.is_left_open()).then_some(Evidence {
        kind: EvidenceKind::Door,
        position,
        holder: door.body,
        side: None,
        missing_disguise: None,
    })
}

/// Whether any agent can see where a solid was met.
fn is_seen(solid: &Solid, PassageScene { agents, crowd, world, .. }: &mut PassageScene) -> bool {
    let Some(&place) = solid.samples.first() else { return true };
    let mut near = Vec::new();
    crowd.within(place, agents.max_sight_range(), |key, _, _| near.push(key));
    near.sort_unstable();
    near.retain(|&key| {
        let view = sensing::view(&agents[key], agents[key].senses().eye());
        agents.is_running(key) && view.is_some_and(|view| view.detection_factor(place, 1.0) > 0.0)
    });
    near.into_iter().take(4).any(|key| {
        let agent = &agents[key];
        world.obstacle(key, ObjectId(0), agent.senses().eye().position, place, agent.profile().occlusion_mask).is_none()
    })
}
