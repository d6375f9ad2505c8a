//! Panics the calm civilians who are near another's panic, or a fight. They learn where to run from, and nothing of any crime.

use super::SocialScene;
use crate::agent::sensing;
use crate::agent::social::SocialMessage;
use crate::agent::social::civilian::Fright;
use crate::base::AgentKey;
use crate::behavior::chart::State;
use crate::perception::Sense;
use crate::world::CrowdRole;

/// A panic with fewer seconds left than this spreads no further.
const MIN_TIME_LEFT: f64 = 3.0;
/// A panic shows after this many seconds, so that it crosses a crowd as a wave.
const TIME_TO_SHOW: f64 = 0.5;

pub(super) fn spread(key: AgentKey, max_rays: u32, scene: &mut SocialScene) {
    let agent = &scene.agents[key];
    if agent.state() != State::Fleeing || agent.time_in_state() < TIME_TO_SHOW {
        return;
    }
    let fright = agent.social().civilian().fright().map(|it| Fright { until: it.until - agent.now(), ..it });
    if let Some(fright) = fright.filter(|it| it.is_panic && it.until > MIN_TIME_LEFT) {
        frighten_onlookers(key, fright, false, max_rays, scene);
    }
}

pub(super) fn show_attack(key: AgentKey, max_rays: u32, scene: &mut SocialScene) {
    let fright = Fright { place: scene.agents[key].pose().position, until: f64::MAX, is_panic: true };
    frighten_onlookers(key, fright, true, max_rays, scene);
}

/// What `is_loud` needs no one to be looking, but only no wall between.
fn frighten_onlookers(key: AgentKey, fright: Fright, is_loud: bool, max_rays: u32, scene: &mut SocialScene) {
    let agent = &scene.agents[key];
    let Some(body) = agent.config().body else { return };
    let (chest, mut onlookers) = (agent.pose().position + agent.config().shape.chest(), Vec::new());
    for role in [CrowdRole::CalmCivilian, CrowdRole::StaringCivilian] {
        scene.crowd.within_role(agent.feet(), scene.agents.max_panic_range(), role, |other, _, squared| {
            let onlooker = &scene.agents[other];
            let eye = onlooker.senses().eye();
            let is_open = squared <= onlooker.profile().panic_range.powi(2) && onlooker.state() <= State::Suspicious;
            let clarity = || scene.lighting.volumes().clarity(eye.position, chest);
            let sees = || sensing::view(onlooker, eye).is_some_and(|view| view.notices(chest, 1.0, clarity));
            if is_open && ((is_loud && onlooker.can_sense(Sense::Hearing)) || sees()) {
                onlookers.push((other, eye.position, onlooker.profile().occlusion_mask));
            }
        });
    }
    onlookers.sort_unstable_by_key(|&(other, ..)| other);
    for (other, eye, mask) in onlookers {
        if scene.output.rays < max_rays && scene.agents.is_running(other) {
            scene.output.rays += 1;
            if scene.world.blocker(other, body, eye, chest, mask).is_none() {
                scene.tell(other, SocialMessage::Frightened(fright));
            }
        }
    }
}
