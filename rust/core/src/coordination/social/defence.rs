//! Sets a follower on its leader's enemies. Those need no target nodes: this is what sees an agent that has none.

use super::SocialScene;
use super::telling::is_guard;
use crate::agent::inbox::Message;
use crate::agent::social::attitude;
use crate::agent::{Agent, leash, sensing};
use crate::base::{AgentKey, ObjectId};
use crate::behavior::chart::State;
use crate::config::Relation;
use crate::perception::{Access, Stimulus, TargetStatus};
use crate::world::CrowdRole;

/// Gives a follower an enemy to fight, or the sight of the one that it has. Returns whether it may start a fight.
pub(super) fn review(key: AgentKey, leader: ObjectId, scene: &mut SocialScene) -> bool {
    let (agent, target) = (&scene.agents[key], scene.targets.of_body(leader));
    // A fellow guard or a companion is found out when it has a target itself.
    let leaders_target = scene.agents.of_body(leader).and_then(Agent::target);
    let is_found_out = leaders_target.is_some() || target.is_some_and(|target| target.status() == TargetStatus::Hunted);
    let is_left_alone = target.is_some_and(|it| matches!(it.access(), Access::Allowed | Access::Trespassing));
    let may_fire = is_found_out || !(agent.profile().holds_fire || is_left_alone);
    if target.is_some() {
        show_to_enemies(key, scene);
    }
    let agent = &scene.agents[key];
    if !is_guard(agent) || agent.state() == State::Fleeing {
        return may_fire;
    }
    let message = match agent.target() {
        Some(enemy) => watch(key, enemy, scene),
        None => {
            let own = scene.agents.of_body(leader).and_then(|it| it.target().zip(it.last_known_location()));
            let enemy = own.filter(|&(_, place)| !leash::is_beyond(agent, place));
            enemy.or_else(|| find_enemy(key, leader, may_fire, scene)).map(|(id, place)| Message::SetTarget(id, place))
        }
    };
    if let Some(message) = message {
        scene.agents.deliver(key, message, scene.tick.now);
    }
    may_fire
}

/// Lets those who are after a follower see it, if it has no target node.
pub(super) fn show_to_enemies(key: AgentKey, scene: &mut SocialScene) {
    let agent = &scene.agents[key];
    let Some(body) = agent.config().body.filter(|&body| scene.targets.of_body(body).is_none()) else { return };
    let mut enemies = Vec::new();
    scene.crowd.within_role(agent.feet(), scene.agents.max_sight_range(), CrowdRole::Other, |other, _, _| {
        let enemy = &scene.agents[other];
        let is_after_it = !enemy.state().is_calm()
            && (enemy.target() == Some(body) || enemy.memory().threat(body, enemy.profile(), enemy.now()) > 0.0);
        enemies.extend((is_after_it && is_guard(enemy) && scene.agents.is_running(other)).then_some(other));
    });
    enemies.sort_unstable();
    for enemy in enemies {
        if let Some(message) = watch(enemy, body, scene) {
            scene.agents.deliver(enemy, message, scene.tick.now);
        }
    }
}

/// The nearest agent that is fighting the leader, or if the follower `may_fire`, that it sees and that would.
fn find_enemy(
    key: AgentKey,
    leader: ObjectId,
    may_fire: bool,
    scene: &mut SocialScene,
) -> Option<(ObjectId, glam::Vec3)> {
    let (agent, rules) = (&scene.agents[key], scene.tick.rules);
    let target = scene.targets.of_body(leader).filter(|target| !target.is_npc())?;
    let mut enemies = Vec::new();
    scene.crowd.within_role(
        agent.feet(),
        agent.profile().lose_sight_range,
        CrowdRole::Other,
        |other, body, squared| {
            let enemy = &scene.agents[other];
            let is_fighting = matches!(enemy.state(), State::Alerted | State::Combat)
                && enemy.target().is_some_and(|it| it == leader || Some(it) == agent.config().body);
            let relation = rules.relation(&agent.profile().faction, &enemy.profile().faction);
            let would_fight =
                || may_fire && relation == Relation::Hostile && attitude(enemy, target, rules).is_hostile();
            if is_guard(enemy)
                && scene.agents.is_running(other)
                && relation != Relation::Friendly
                && !leash::is_beyond(agent, body.position)
                && (is_fighting || would_fight())
            {
                enemies.push((!is_fighting, squared.to_bits(), other));
            }
        },
    );
    enemies.sort_unstable();
    let (_, _, other) = enemies.into_iter().find(|&(must_see, _, other)| !must_see || sees(key, other, scene))?;
    let body = scene.agents[other].config().body?;
    Some((body, scene.world.locate(body)?))
}

/// What an agent's eyes say of an enemy that is an agent with no target node.
fn watch(key: AgentKey, enemy: ObjectId, scene: &mut SocialScene) -> Option<Message> {
    let other = scene.agents.key_of(enemy).filter(|_| scene.targets.of_body(enemy).is_none())?;
    if scene.agents[other].state() == State::Disabled {
        return Some(Message::Forget(enemy));
    }
    let (position, velocity) = (scene.world.locate(enemy)?, scene.crowd.body(other).velocity);
    let stimulus = Stimulus { source: Some(enemy), position, velocity, strength: 1.0, ..Stimulus::default() };
    sees(key, other, scene).then_some(Message::Reported(stimulus))
}

fn sees(key: AgentKey, other: AgentKey, scene: &mut SocialScene) -> bool {
    let (agent, enemy) = (&scene.agents[key], scene.agents[other].config());
    let Some((body, origin)) = enemy.body.and_then(|body| Some((body, scene.world.locate(body)?))) else {
        return false;
    };
    let (eye, chest) = (agent.senses().eye(), origin + enemy.shape.chest());
    let clarity = || scene.lighting.volumes().clarity(eye.position, chest);
    sensing::view(agent, eye).is_some_and(|view| view.notices(chest, 1.0, clarity)) && {
        scene.output.rays += 1;
        scene.world.blocker(key, body, eye.position, chest, agent.profile().occlusion_mask).is_none()
    }
}
