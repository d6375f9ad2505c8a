//! An agent's side of the phases that show it targets.

use glam::Vec3;

use super::components::Component;
use super::event::AgentSignal;
use super::inbox::Message;
use super::journal::Ray;
use super::social::{attitude, witnessing};
use super::{Agent, engagement, inbox, leash};
use crate::base::ObjectId;
use crate::behavior::chart::State;
use crate::config::{Relation, Rules};
use crate::perception::{
    DEFAULT_FACTION, Eye, LookResult, Observer, Sense, SightReason, Sighting, Target, View, Volumes,
};

/// Allows for a target's middle not being at its origin.
const LOOK_MARGIN: f32 = 3.0;

/// Whether the agent looks out for a target: one that it minds, and that is not down.
pub(crate) fn looks_for(agent: &Agent, target: &Target, rules: &Rules) -> bool {
    Some(target.id) != agent.config.body && !target.is_down() && attitude(agent, target, rules).minds()
}

/// The same, and it would fight that target.
pub(crate) fn is_hostile_to(agent: &Agent, target: &Target, rules: &Rules) -> bool {
    Some(target.id) != agent.config.body && !target.is_down() && attitude(agent, target, rules).is_hostile()
}

/// Whether forgetting someone would drop anything.
pub(crate) fn knows_of(agent: &Agent, someone: ObjectId) -> bool {
    agent.target() == Some(someone)
        || agent.memory.last_known(someone).is_some()
        || agent.senses.sighting(someone).is_some()
        || agent.inbox.has_any_about(Some(someone))
}

/// Sends a hunter that has no target after the first player.
pub(crate) fn hunt<'a>(agent: &mut Agent, mut targets: impl Iterator<Item = &'a Target>, rules: &Rules) {
    let wants_target = agent.profile().hunt_enabled
        && agent.target().is_none()
        && agent.config.components.has(Component::Agent)
        && !matches!(agent.state(), State::Fleeing | State::Disabled);
    if wants_target
        && let Some(player) = targets.find(|it| &**it.faction() == DEFAULT_FACTION && is_hostile_to(agent, it, rules))
        && !leash::is_beyond(agent, player.position())
    {
        agent.set_target(player.id, player.position());
    }
}

/// Gives up on the current target if it is down, or has changed sides and dealt no damage. Otherwise notes its size.
pub(crate) fn review_target(agent: &mut Agent, target: &Target, rules: &Rules) {
    let profile = &agent.config.profile;
    let is_hostile = rules.relation(&profile.faction, target.faction()) == Relation::Hostile;
    let has_changed_sides = agent.targeting.note_hostility(is_hostile);
    if target.is_down() || (has_changed_sides && agent.memory.threat(target.id, profile, agent.now) == 0.0) {
        witnessing::pardon(agent, Some(target.id));
        agent.forget(target.id);
    } else {
        witnessing::review_target(agent, target);
        engagement::measure_target(agent, target);
    }
}

/// How far from the eye a target's origin can be and still matter to a look.
pub(crate) fn look_radius(agent: &Agent) -> f32 {
    let profile = agent.profile();
    let range = if agent.memory.targets().is_empty() { profile.sight_range } else { profile.lose_sight_range };
    if agent.config.components.runs(Component::Perception) {
        range.max(profile.proximity_range) + LOOK_MARGIN
    } else {
        0.0
    }
}

/// The view from an eye, if the agent can see.
pub(crate) fn view(agent: &Agent, eye: Eye) -> Option<View<'_>> {
    agent.can_sense(Sense::Sight).then(|| View::new(eye, agent.profile(), wariness(agent)).dulled(agent.acuity()))
}

/// Skips the looks of the next `time` seconds.
pub(crate) fn sleep(agent: &mut Agent, time: f32) {
    agent.senses.sleep(time, &agent.config.profile);
}

/// Undoes [`sleep`].
pub(crate) fn wake(agent: &mut Agent) {
    agent.senses.wake(&agent.config.profile, agent.now);
}

/// Looks at the targets `nearby`, which come nearest first, and takes in what it finds.
///
/// `cast` returns what lies between two points, other than this agent and the given target.
pub(crate) fn look<'t>(
    agent: &mut Agent,
    nearby: impl Iterator<Item = &'t Target> + Clone,
    (volumes, rules): (&Volumes, &Rules),
    result: &mut LookResult,
    mut cast: impl FnMut(ObjectId, Vec3, Vec3) -> Option<ObjectId>,
) {
    let observer = Observer {
        profile: &agent.config.profile,
        shape: &agent.config.shape,
        position: agent.pose.position,
        now: agent.now,
        target: agent.target(),
        wariness: wariness(agent),
        acuity: agent.acuity(),
        can_see: agent.can_sense(Sense::Sight),
        can_touch: agent.can_sense(Sense::Touch),
        is_sure_of: &|target| agent.awareness.awareness_of(target) >= 1.0,
    };
    let journal = &mut agent.journal;
    if let Some(journal) = journal {
        journal.clear_rays();
    }
    agent.senses.look(&observer, nearby.clone(), volumes, result, |target, from, to| {
        let blocker = cast(target, from, to);
        if let Some(journal) = journal {
            journal.note_ray(Ray { ends: [from, to], blocker });
        }
        blocker
    });
    for &target in &result.lost {
        agent.memory.set_in_sight_until(target, f64::MIN);
        agent.emit(AgentSignal::SightLost(target));
    }
    for stimulus in result.stimuli.drain(..) {
        let is_plain = |target: &Target| !target.is_social() && !agent.profile().is_civilian;
        match nearby.clone().find(|target| Some(target.id) == stimulus.source).filter(|target| !is_plain(target)) {
            Some(target) => {
                agent.edit(|agent| witnessing::observe(agent, target, attitude(agent, target, rules), stimulus))
            }
            None => drop(inbox::receive(agent, Message::Sensed(stimulus))),
        }
    }
}

/// Whether the agent would see a target from an eye, whether or not it minds that target.
///
/// One that `was_just_up`, and has been knocked out since, saw what it faced. `cast` returns what lies between two points.
pub(crate) fn perceives(
    agent: &Agent,
    eye: Eye,
    was_just_up: bool,
    target: &Target,
    volumes: &Volumes,
    cast: impl FnMut(Vec3, Vec3) -> Option<ObjectId>,
) -> bool {
    let faced_it =
        || agent.senses.is_on(Sense::Sight, agent.profile()) && eye.forward.dot(target.position() - eye.position) > 0.0;
    let last_view = || View::new(eye, agent.profile(), wariness(agent)).dulled(agent.acuity());
    let Some(view) = view(agent, eye).or_else(|| (was_just_up && faced_it()).then(last_view)) else { return false };
    let mut sighting = view.appraise(target, agent.senses.sees(target.id), volumes);
    if sighting.reason == SightReason::NotLookedYet {
        view.cast_rays(&mut sighting, target, None, false, cast);
    }
    sighting.reason == SightReason::Visible
}

/// Why a target is or is not seen. It casts no rays, and gives the outcome of the last look's.
pub(crate) fn explain(agent: &Agent, target: &Target, rules: &Rules, volumes: &Volumes) -> Sighting {
    if let Some(sighting) = agent.senses.sighting(target.id) {
        return *sighting;
    }
    let mut sighting = View::new(agent.senses.eye(), agent.profile(), wariness(agent))
        .dulled(agent.acuity())
        .appraise(target, false, volumes);
    if !agent.can_sense(Sense::Sight) {
        sighting.reason = SightReason::SightDisabled;
    } else if !looks_for(agent, target, rules) {
        sighting.reason = SightReason::NotHostile;
    }
    sighting
}

fn wariness(agent: &Agent) -> f32 {
    let own = agent.awareness.wariness(agent.profile(), agent.now);
    agent.duty.orders().map_or(own, |orders| own.max(orders.wariness))
}
