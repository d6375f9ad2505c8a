//! Gives each trespasser one escort, finds the way out, and keeps that escort a few steps along it.

use glam::Vec3;

use super::SocialScene;
use super::walkable::{CostField, Walkable};
use crate::agent::social::escort::EscortUpdate;
use crate::agent::social::station::Station;
use crate::agent::social::{SocialMessage, attitude};
use crate::agent::{Agent, Attitude, Reservable};
use crate::base::AgentKey;
use crate::config::Relation;
use crate::knowledge::LastKnown;
use crate::nav::mesh::MeshScratch;
use crate::perception::{Access, Target};

/// The radii in which a way out is looked for, each with its size of cell.
const SEARCHES: [(f32, f32); 3] = [(8.0, 0.8), (20.0, 1.5), (60.0, 3.5)];
/// What each metre costs through a zone where the trespasser would be attacked.
const FORBIDDEN_COST: f32 = 20.0;
/// The way out is found again when the trespasser has moved this far.
const MOVED: f32 = 0.8;
/// How far ahead of the trespasser the escort keeps, and how far to one side where there is room.
const LEAD: f32 = 2.4;
const ASIDE: f32 = 1.0;
/// It heads for where that will be in this many seconds, so that it does not arrive and stop.
const LOOK_AHEAD: f32 = 0.5;
/// A target that was in sight this many seconds ago, and this near to where it is, was seen to leave.
const JUST_SEEN: f64 = 0.6;
const JUST_LEFT: f32 = 4.0;

pub(super) fn serve(key: AgentKey, scratch: &mut MeshScratch, scene: &mut SocialScene) {
    let agent = &scene.agents[key];
    let Some(escort) = agent.social().escort() else { return };
    let (id, update) = (escort.target(), |update| SocialMessage::Escort(Box::new(update)));
    let age = |known: &LastKnown| agent.now() - known.noted_at();
    let known = agent
        .memory()
        .last_known(id)
        .filter(|&it| age(it) <= f64::from(agent.profile().lost_target_timeout) + JUST_SEEN);
    let Some((&known, target)) = known.zip(scene.targets.of_body(id).filter(|target| !target.is_down())) else {
        return scene.tell(key, update(EscortUpdate::Lost));
    };
    // Only what it has just seen says where the target really is.
    let is_seen = age(&known) < JUST_SEEN && known.position.distance(target.position()) < JUST_LEFT;
    if is_seen && !target.is_hidden() && attitude(agent, target, scene.tick.rules) < Attitude::Trespassing {
        return scene.tell(key, update(EscortUpdate::Left));
    }
    let (person, focus) = (Reservable::Person(id), Some(known.position));
    if scene.reservations.holders_now(person, scene.agents).any(|holder| holder != key) {
        scene.tell(key, update(EscortUpdate::Watching));
        return scene.tell(key, SocialMessage::Station(Station { focus, ..Station::default() }));
    }
    let feet = target.shape.feet(known.position);
    let has_moved = escort.route().first().is_none_or(|start| start.distance(feet) > MOVED);
    let route = (is_seen && has_moved).then(|| way_out(key, target, feet, scratch, scene));
    let disguise = target.config.disguise.clone();
    scene.tell(key, update(EscortUpdate::InCharge { disguise, route }));
    scene.reservations.take(person, key, scene.agents);

    let agent = &scene.agents[key];
    let Some(escort) = agent.social().escort() else { return };
    let (mut ground, pace) = (Walkable::new(agent, scene.tick.nav, scene.world), known.velocity.length());
    let ahead = is_seen.then(|| place_ahead(agent, escort.route(), (feet, pace), &mut ground)).flatten();
    let (goal, within) = ahead.map_or((feet, if is_seen { LEAD } else { 0.0 }), |place| (place, 0.0));
    let profile = agent.profile();
    let top_speed = profile.investigate_speed.max((pace + 1.0).min(profile.combat_speed));
    let speed = (1.5 * agent.distance_to(goal)).max(pace).max(0.5 * profile.patrol_speed).min(top_speed);
    scene.tell(key, SocialMessage::Station(Station { goal: Some(goal), within, speed, focus }));
}

/// The way from some feet to the nearest place where a target would be left alone, or else to where no zone minds it.
/// With neither, it is only those feet.
fn way_out(
    key: AgentKey,
    target: &Target,
    feet: Vec3,
    scratch: &mut MeshScratch,
    scene: &mut SocialScene,
) -> Vec<Vec3> {
    let agent = &scene.agents[key];
    let is_enemy = scene.tick.rules.relation(&agent.profile().faction, target.faction()) == Relation::Hostile;
    let mut ground = Walkable::new(agent, scene.tick.nav, scene.world);
    let mut second_best = None;
    for (radius, size) in SEARCHES {
        let cells = ground.cells_around(scratch, feet, radius, size);
        let access = Vec::from_iter(cells.iter().map(|cell| target.access_at(cell.position, scene.targets.zones())));
        let is_deadly =
            |index: usize| access[index] == Access::Forbidden || (is_enemy && access[index] == Access::Unzoned);
        let field = CostField::from_centre(&cells, |index| if is_deadly(index) { FORBIDDEN_COST } else { 1.0 });
        let way_to = |is_exit: &dyn Fn(Access) -> bool| {
            let exits = (1..cells.len()).filter(|&index| is_exit(access[index]));
            let exit = exits.min_by(|&a, &b| field.costs[a].total_cmp(&field.costs[b]))?;
            let mut route = Vec::from_iter(field.way_from(exit).map(|index| cells[index].position));
            route.reverse();
            // The cells of a mesh float over its floor.
            let drop = Vec3::Y * (route[0].y - feet.y);
            Some(Vec::from_iter(route.into_iter().map(|point| point - drop)))
        };
        if let Some(route) = way_to(&|access| access == Access::Allowed || (access == Access::Unzoned && !is_enemy)) {
            return route;
        }
        second_best = second_best.or_else(|| way_to(&|access| access == Access::Unzoned));
    }
    second_best.unwrap_or_else(|| vec![feet])
}

/// A place beside a route, a few steps ahead of a trespasser, or past its end. It moves as smoothly as the trespasser does.
fn place_ahead(agent: &Agent, route: &[Vec3], (feet, pace): (Vec3, f32), ground: &mut Walkable) -> Option<Vec3> {
    let (lead, rest) = (LEAD + pace.min(3.0) * LOOK_AHEAD, route.get(1..)?);
    let point = rest.iter().copied().find(|point| point.distance(feet) >= lead).or(rest.last().copied())?;
    let way = ground.level(point - route[0]).try_normalize()?;
    let further = lead - point.distance(feet);
    let toward = if further > 0.0 { point + way * further } else { point.move_towards(feet, -further) };
    let point = ground.furthest_toward(point, toward);
    let aside = ground.level(way.cross(Vec3::Y));
    let beside = point + aside * ASIDE.copysign(aside.dot(agent.feet() - feet));
    // A path to a place by a doorpost could lead back into the trespasser.
    let has_room = ground.is_open(point, beside) && ground.is_open(agent.feet(), beside);
    Some(if has_room { beside } else { point })
}
