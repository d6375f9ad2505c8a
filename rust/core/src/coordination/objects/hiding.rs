//! Who saw someone get into a hiding place, and what opening one finds.

use super::ObjectScene;
use crate::agent::chores::SeenHiding;
use crate::agent::inbox::{Message, ObjectMessage};
use crate::agent::smart_object::ObjectState;
use crate::agent::stimuli::Discovery;
use crate::agent::{Agent, sensing};
use crate::base::{AgentKey, ObjectId};
use crate::perception::{Evidence, Sense, Stimulus};
use crate::world::{Agents, SmartObjects};

/// Occupants are checked once in this many ticks.
const REVIEW_TICKS: u64 = 15;

#[derive(Debug, Default)]
pub(super) struct Witnesses {
    /// Those who have got into places since the last tick, with those places.
    entries: Vec<(ObjectId, ObjectId)>,
    /// Each hidden body that an agent knows the place of, and that agent.
    seen: Vec<(ObjectId, AgentKey)>,
}

impl Witnesses {
    pub fn note_entries(&mut self, place: ObjectId, before: &ObjectState, after: &ObjectState) {
        self.entries
            .extend(after.occupants.iter().filter(|body| !before.occupants.contains(body)).map(|&body| (body, place)));
    }

    /// A loaded occupant has not just got in, and each agent's own record says what it saw.
    pub fn note_load(&mut self, objects: &SmartObjects, agents: &Agents) {
        let is_there = |seen: &SeenHiding| objects.hiding_places_of(seen.body).any(|place| place == seen.place);
        self.entries.clear();
        self.seen = agents
            .iter()
            .filter_map(|(key, it)| Some((it.chores().seen_hiding().filter(is_there)?.body, key)))
            .collect();
    }

    pub fn have_seen(&self, body: ObjectId) -> bool {
        self.seen.iter().any(|&(seen, _)| seen == body)
    }

    pub fn update(&mut self, objects: &SmartObjects, agents: &mut Agents, now: f64) {
        for (body, place) in self.entries.drain(..) {
            let Some(position) = objects.get(place).map(|entry| entry.object.origin.position) else { continue };
            // A glimpse that is too short to stir a guard does not count.
            let has_seen = |agent: &Agent| {
                agent.senses().sees(body)
                    && agent.awareness().awareness_of(body) >= agent.profile().suspicious_threshold
            };
            let keys: Vec<_> =
                agents.iter().filter(|(key, it)| agents.is_running(*key) && has_seen(it)).map(|it| it.0).collect();
            for key in keys {
                agents.deliver(
                    key,
                    Message::Object(ObjectMessage::SawHiding(SeenHiding { place, body, position })),
                    now,
                );
                self.seen.push((body, key));
            }
        }
        self.seen.retain(|&(body, key)| {
            let seen = agents.get(key).and_then(|agent| agent.chores().seen_hiding());
            seen.is_some_and(|seen| seen.body == body && objects.hides(body))
        });
    }
}

/// Puts the occupants out, and shows them to the agent that has opened the place.
pub(super) fn open(place: ObjectId, key: AgentKey, scene: &mut ObjectScene) {
    let hidden: Vec<_> = scene.objects.hidden().filter(|&(_, it)| it == place).map(|(hidden, _)| hidden).collect();
    let Some(state) = scene.objects.edit_state(place) else { return };
    state.found.clone_from(&state.occupants);
    for other in Vec::from_iter(hidden.iter().flat_map(|&id| scene.objects.hiding_places_of(id))) {
        scene.objects.put_out(other, &hidden);
    }
    for id in hidden {
        let agent = &scene.agents[key];
        let message = match scene.targets.of_body(id).filter(|it| sensing::is_hostile_to(agent, it, scene.tick.rules)) {
            Some(target) => {
                let (source, position) = (Some(id), target.position());
                Some(Message::Sensed(Stimulus {
                    sense: Sense::Touch,
                    source,
                    position,
                    strength: 1.0,
                    ..Stimulus::default()
                }))
            }
            None => scene.evidence.show(id, agent, scene.agents, scene.tick.rules).map(|evidence| {
                let Evidence { kind, position, missing_disguise, .. } = evidence;
                Message::Evidence(Discovery {
                    id,
                    kind,
                    position,
                    restorer: None,
                    is_repeated: false,
                    missing_disguise,
                })
            }),
        };
        if let Some(message) = message {
            scene.agents.deliver(key, message, scene.tick.now);
        }
    }
}

/// Takes out each occupant that has been freed, or is a guard that has come round.
pub(super) fn release_the_departed(scene: &mut ObjectScene) {
    if !scene.tick.number.is_multiple_of(REVIEW_TICKS) {
        return;
    }
    for (body, place) in Vec::from_iter(scene.objects.hidden()) {
        let is_up =
            scene.agents.of_body(body).is_some_and(|agent| !agent.is_down() && agent.locomotion().is_travelling());
        let is_own =
            scene.objects.get(place).is_some_and(|it| !it.object.is_proxy && it.state.occupants.contains(&body));
        if is_own && (is_up || !scene.world.exists(body)) {
            scene.objects.put_out(place, &[body]);
        }
    }
}
