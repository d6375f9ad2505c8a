//! Decides what each peer learns of an agent. All that could give a target away passes through here.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;

use super::{
    Item, PostUpdate, QuantizedPosition, ReplicatedEvent, RouteProgress, StateUpdate, Subject, Subscription, VariantId,
};
use crate::agent::{Activity, Agent, AgentSignal, Event};
use crate::base::{Name, ObjectId, Pose};
use crate::perception::Sense;

/// A home this near to a target may have been taken from the target's position.
const HOME_RADIUS: f32 = 2.0;

/// One peer, and what it may know.
pub trait Viewer {
    /// Whether it may learn of this target. `None` is one that the agent cannot name, such as an unknown noise's maker.
    fn may_know(&self, target: Option<ObjectId>) -> bool;

    /// An object's path, unless the object is part of a target that the peer may not learn of.
    fn path_of(&mut self, object: ObjectId) -> Option<Name>;
}

/// The state that an agent's nodes hold outside the core.
#[derive(Clone, Debug, Default)]
pub struct BodyState {
    /// Where the body is now.
    pub pose: Pose,
    /// Its health and maximum health.
    pub health: [f32; 2],
    /// The variant that it has drawn.
    pub variant: Option<Arc<VariantId>>,
    /// Its patrol route's node.
    pub route: Option<ObjectId>,
}

/// A position that an agent stores, and the target that it would reveal.
#[derive(Clone, Copy, Debug, Default)]
struct AttributedPosition {
    place: Option<Vec3>,
    target: Option<ObjectId>,
}

/// An agent's state at the last update, before anything is withheld from a peer.
#[derive(Debug, Default)]
pub struct AgentSnapshot {
    body: BodyState,
    state: StateUpdate,
    activity: Activity,
    target: Option<ObjectId>,
    last_known: AttributedPosition,
    spawn: Option<Pose>,
    home: AttributedPosition,
    progress: RouteProgress,
    combat_range: f32,
    /// The events since the update before, each with the object that it is about.
    events: Vec<(ReplicatedEvent, Option<ObjectId>)>,
    /// The targets whose sighting has been sent. Without this, every look would send an event.
    seen: HashSet<ObjectId>,
}

impl AgentSnapshot {
    /// Where the body is.
    pub fn position(&self) -> Vec3 {
        self.body.pose.position
    }

    /// Reads the agent again. `targets` says where every target really is.
    pub fn update(&mut self, agent: &Agent, body: BodyState, events: &[Event], targets: &[(ObjectId, Vec3)]) {
        self.body = body;
        self.state = StateUpdate::of(agent);
        self.activity = agent.activity();
        self.target = agent.target();
        self.spawn = agent.post().spawn();
        let patrol = agent.patrol();
        self.progress = RouteProgress {
            next: patrol.next() as u32,
            last: patrol.last().map(|last| last as u32),
            is_backward: patrol.is_backward(),
            is_finished: patrol.is_finished(),
        };
        self.combat_range = agent.profile().combat_range;
        let place = agent.last_known_location();
        if place != self.last_known.place {
            self.last_known = AttributedPosition { place, target: place.and_then(|place| remembered_at(agent, place)) };
        }
        self.update_home(agent, targets);
        self.events.clear();
        for event in events {
            let subject = match *event {
                Event::Signal(AgentSignal::ReinforcementRequested(at)) if Some(at) == place => self.last_known.target,
                Event::Signal(AgentSignal::ReinforcementRequested(at)) => remembered_at(agent, at),
                Event::Signal(ref signal) => signal.subject(),
                Event::Work(_) | Event::Warning(_) => None,
            };
            if let Some(event) = ReplicatedEvent::of(event)
                && self.is_new(&event, subject)
            {
                self.events.push((event, subject));
            }
        }
    }

    /// A home that is set beside a target counts as that target's position until the agent has got there.
    fn update_home(&mut self, agent: &Agent, targets: &[(ObjectId, Vec3)]) {
        let place = agent.post().chosen();
        let is_near = |position: Vec3| place.is_some_and(|place| place.distance(position) < HOME_RADIUS);
        if place != self.home.place {
            let remembered = agent.memory().targets().iter().map(|known| (known.target, known.position));
            let near = targets.iter().copied().chain(remembered).find(|&(_, position)| is_near(position));
            self.home = AttributedPosition { place, target: near.map(|(target, _)| target) };
        }
        if is_near(self.position()) {
            self.home.target = None;
        }
    }

    fn is_new(&mut self, event: &ReplicatedEvent, subject: Option<ObjectId>) -> bool {
        match (event, subject) {
            (ReplicatedEvent::Perceived { sense: Sense::Sight | Sense::Touch, .. }, Some(target)) => {
                self.seen.insert(target)
            }
            (ReplicatedEvent::SightLost, Some(target)) => {
                self.seen.remove(&target);
                true
            }
            _ => true,
        }
    }

    /// Sends a peer what has changed, as [`Subscription::update`] does, and then the events. `meters` are specific to
    /// the peer.
    pub fn send_to(
        &self,
        viewer: &mut impl Viewer,
        meters: Item,
        subscription: &mut Subscription,
        (time, is_due): (u64, bool),
        mut send: impl FnMut(Item, bool),
    ) {
        let was_relevant = subscription.is_relevant();
        let target = self.target.filter(|&target| viewer.may_know(Some(target)));
        subscription.update(&self.visible_items(viewer, meters, target), time, is_due, &mut send);
        let mut sent_target = std::mem::replace(&mut subscription.target, target);
        if !was_relevant {
            return;
        }
        let mut send_event = |viewer: &mut _, event: ReplicatedEvent, object: Option<ObjectId>| {
            let subject = match object {
                None => Subject::Nobody,
                Some(_) if object == target => Subject::Target,
                Some(object) => Viewer::path_of(viewer, object).map_or(Subject::Nobody, Subject::Path),
            };
            send(Item::Event(event, subject), true);
        };
        for (event, subject) in &self.events {
            let Some((event, subject)) = self.disclose(event, *subject, viewer) else { continue };
            let is_of_target = matches!(event, ReplicatedEvent::TargetAcquired | ReplicatedEvent::TargetLost);
            if !is_of_target || std::mem::replace(&mut sent_target, subject) != subject {
                send_event(viewer, event, subject);
            }
        }
        // What the peer may know can change with no event.
        if sent_target != target {
            send_event(
                viewer,
                if target.is_some() { ReplicatedEvent::TargetAcquired } else { ReplicatedEvent::TargetLost },
                target,
            );
        }
    }

    fn visible_items(&self, viewer: &mut impl Viewer, meters: Item, target: Option<ObjectId>) -> [Item; 9] {
        let last_known = self.last_known.place.filter(|_| viewer.may_know(self.last_known.target));
        let is_home_known = self.home.target.is_none() || viewer.may_know(self.home.target);
        let post = PostUpdate {
            spawn: self.spawn.map(|pose| (pose.position.into(), Item::turn(pose.heading))),
            home: is_home_known.then(|| self.home.place.map(QuantizedPosition::from)),
            route: match self.body.route {
                Some(route) => viewer.path_of(route).map(Some),
                None => Some(None),
            },
        };
        [
            meters,
            Item::pose(self.body.pose),
            Item::LastKnown(last_known.map(QuantizedPosition::from)),
            Item::State(StateUpdate { target: target.and_then(|target| viewer.path_of(target)), ..self.state.clone() }),
            Item::Activity(
                Activity { sees_target: self.activity.sees_target && target.is_some(), ..self.activity }.into(),
            ),
            Item::Variant(self.body.variant.clone()),
            Item::Health(self.body.health),
            Item::Post(post),
            Item::Progress(self.progress),
        ]
    }

    /// As much of an event as a peer may know. The match has no catch-all, so that a new event must be considered.
    fn disclose(
        &self,
        event: &ReplicatedEvent,
        subject: Option<ObjectId>,
        viewer: &mut impl Viewer,
    ) -> Option<(ReplicatedEvent, Option<ObjectId>)> {
        let Pose { position, heading, .. } = self.body.pose;
        let is_known = viewer.may_know(subject);
        let redacted = match *event {
            ReplicatedEvent::EvidenceFound(_) => return viewer.path_of(subject?).map(|_| (event.clone(), subject)),
            ReplicatedEvent::ReinforcementRequested(_) if is_known => event.clone(),
            _ if is_known => return Some((event.clone(), subject)),
            ReplicatedEvent::Perceived { .. } | ReplicatedEvent::SightLost | ReplicatedEvent::CrimeLearned(_) => {
                return None;
            }
            ReplicatedEvent::TargetAcquired => ReplicatedEvent::TargetLost,
            ReplicatedEvent::ReinforcementRequested(_) => ReplicatedEvent::ReinforcementRequested(position.into()),
            // The shot can still be shown, straight ahead. The peer knows the heading already.
            ReplicatedEvent::AttackRequested { origin, damage, is_melee, aim: _, direction: _ } => {
                let ahead = Item::heading(Item::turn(heading));
                let aim = Vec3::from(origin) + ahead * if is_melee { 1.0 } else { self.combat_range };
                ReplicatedEvent::AttackRequested { origin, aim: aim.into(), direction: ahead.into(), damage, is_melee }
            }
            ReplicatedEvent::StateChanged(..)
            | ReplicatedEvent::StateEntered(_)
            | ReplicatedEvent::StageChanged(..)
            | ReplicatedEvent::AlertRaised(_)
            | ReplicatedEvent::TargetLost
            | ReplicatedEvent::StopReached(_)
            | ReplicatedEvent::Animate(_)
            | ReplicatedEvent::AttackStarted(_)
            | ReplicatedEvent::AttackFinished(_)
            | ReplicatedEvent::Reloaded
            | ReplicatedEvent::Said(_)
            | ReplicatedEvent::Barked(_) => event.clone(),
        };
        Some((redacted, None))
    }
}

/// The target that an agent remembers at exactly this place.
fn remembered_at(agent: &Agent, place: Vec3) -> Option<ObjectId> {
    let mut there = agent.memory().targets().iter().filter(|known| known.position == place).map(|known| known.target);
    there.clone().find(|&target| Some(target) == agent.target()).or_else(|| there.next())
}
