//! Spreads a civilian's panic to the calm ones who see it. They learn where to run from, and nothing of the crime.

use super::SocialScene;
use crate::agent::sensing;
use crate::agent::social::SocialMessage;
use crate::agent::social::civilian::Fright;
use crate::base::AgentKey;
use crate::behavior::chart::State;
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
    let Some((fright, body)) = fright.filter(|it| it.is_panic && it.until > MIN_TIME_LEFT).zip(agent.config().body)
    else {
        return;
    };
    let (chest, mut onlookers) = (agent.pose().position + agent.config().shape.chest(), Vec::new());
    for role in [CrowdRole::CalmCivilian, CrowdRole::StaringCivilian] {
        scene.crowd.within_role(agent.feet(), scene.agents.max_panic_range(), role, |other, _, squared| {
            let onlooker = &scene.agents[other];
            let eye = onlooker.senses().eye();
            let is_open = squared <= onlooker.profile().panic_range.powi(2) && onlooker.state() <= State::Suspicious;
            let clarity = || scene.lighting.volumes().clarity(eye.position, chest);
            if is_open && sensing::view(onlooker, eye).is_some_and(|view| view.notices(chest, 1.0, clarity)) {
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
