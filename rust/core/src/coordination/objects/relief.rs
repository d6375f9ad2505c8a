//! The change of shift: who keeps a post next, and whether they have come.

use glam::Vec3;

use super::ObjectScene;
use crate::agent::Agent;
use crate::agent::duty::{AT_POST, Relief};
use crate::agent::inbox::ObjectMessage;
use crate::agent::routine::HOURS;
use crate::base::{AgentKey, ObjectId};
use crate::behavior::chart::State;

/// Entries that meet within this many hours follow each other.
const MOMENT: f32 = 0.01;
/// The longest line of agents that each wait for the next.
const MAX_CHAIN: usize = 32;

/// Tells an agent who keeps its post next, if anyone does.
pub(super) fn introduce(key: AgentKey, scene: &mut ObjectScene) {
    if let Some(relief) = find(key, scene) {
        scene.tell(key, ObjectMessage::Relief(relief));
    }
}

/// Lets an agent go if its relief has come, if none is due, or if they would wait for each other.
pub(super) fn check(key: AgentKey, time_of_day: f32, scene: &mut ObjectScene) {
    let Some(agent) = scene.agents.get(key) else { return };
    let Some((marker, post)) = agent.duty().entry(agent.config()).and_then(|entry| entry.post) else { return };
    let Some(relief) = agent.duty().relief().or_else(|| find(key, scene)) else {
        return scene.tell(key, ObjectMessage::Relieved { time: time_of_day, has_relief_come: false });
    };
    let mut keepers = Vec::new();
    scene.crowd.index();
    scene.crowd.within(post.position, AT_POST, |other, _, _| {
        let keeper = &scene.agents[other];
        let has_come =
            other != key && keeper.state() != State::Disabled && post_at(keeper, time_of_day) == Some(marker);
        keepers.extend(has_come.then_some(other));
    });
    let has_come = !keepers.is_empty();
    let is_walking = |other: &Agent| {
        other.state() == State::Idle && other.locomotion().is_travelling() && !other.interaction().is_busy()
    };
    let is_coming =
        scene.agents.key_of(relief.body).is_some_and(|it| scene.agents.is_running(it) && is_walking(&scene.agents[it]));
    let waiting =
        |body| scene.agents.of_body(body).filter(|it| it.duty().is_waiting_for_relief() && it.state() == State::Idle);
    let chain = std::iter::successors(waiting(relief.body), |other| waiting(other.duty().relief()?.body));
    let is_cycle = chain.take(MAX_CHAIN).any(|other| std::ptr::eq(other, agent));
    // The game may have set the clock past the relief's shift.
    let is_due = scene.agents.of_body(relief.body).is_none_or(|other| post_at(other, time_of_day) == Some(marker));
    if has_come || is_cycle || !is_due {
        scene.tell(key, ObjectMessage::Relieved { time: time_of_day, has_relief_come: has_come });
        for keeper in keepers {
            scene.tell(keeper, ObjectMessage::TookOverPost);
        }
    } else if agent.duty().relief().is_none() || is_coming || waiting(relief.body).is_some() {
        scene.tell(key, ObjectMessage::Relief(relief));
    }
}

fn post_at(agent: &Agent, time: f32) -> Option<ObjectId> {
    agent.config().routine.as_ref()?.post_at(time.rem_euclid(HOURS))
}

fn find(key: AgentKey, scene: &ObjectScene) -> Option<Relief> {
    let agent = scene.agents.get(key)?;
    let entry = agent.duty().entry(agent.config())?;
    let (marker, end) = (entry.post?.0, entry.period.end);
    let takes_over =
        |other: &Agent| post_at(other, end + MOMENT) == Some(marker) && post_at(other, end - MOMENT) != Some(marker);
    let (_, other) = scene.agents.iter().find(|&(other_key, other)| other_key != key && takes_over(other))?;
    Some(Relief { body: other.config().body?, from: whereabouts(other, end - MOMENT, scene) })
}

/// Where an agent's routine has it at a time. That is common knowledge, as where it really is would not be.
fn whereabouts(agent: &Agent, time: f32, scene: &ObjectScene) -> Vec3 {
    let entry = agent.config().routine.as_ref().and_then(|routine| routine.entry_at(time.rem_euclid(HOURS)));
    let home = entry.and_then(|entry| Some(entry.post?.1.position)).or(agent.post().home()).unwrap_or(agent.feet());
    let tags = entry.map_or(&[][..], |entry| entry.activity.as_slice());
    let places = scene.objects.iter().filter(|it| it.object.has_any_tag(tags)).map(|it| it.object.origin.position);
    let route = entry.map_or(agent.config().route.as_ref(), |entry| entry.route.as_ref());
    let stop = route.and_then(|route| route.stops.first()).map(|stop| stop.position);
    places.min_by(|a, b| a.distance(home).total_cmp(&b.distance(home))).or(stop).unwrap_or(home)
}
