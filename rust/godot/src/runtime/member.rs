//! Finds, for each node, the actor that it belongs to.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::actor::Lane;
use wary_core::event::Part;

use super::seat::{Occupant, Possession, Seat};
use crate::engine::Dimension;
use crate::guarded::Guarded;
use crate::resources::WaryProfile;
use crate::{engine, nodes};

/// The seat on each body, and under each agent.
static CLAIMS: Guarded<BTreeMap<InstanceId, Weak<Seat>>> = Guarded::new(BTreeMap::new());

struct Standing {
    seat: Arc<Seat>,
    occupant: Occupant,
    /// The body that this node has put in [`CLAIMS`].
    claim: Option<InstanceId>,
    has_had_parent: bool,
}

/// What every agent and component node holds: its part in a seat.
#[derive(Clone)]
pub struct Member(Arc<Guarded<Standing>>);

impl Member {
    /// A node starts with an actor of its own, which it keeps until it finds its body's.
    pub fn new(part: Part, node: InstanceId) -> Self {
        let (seat, occupant) = (Seat::new(), Occupant::new(part, node));
        seat.enrol(occupant);
        if part == Part::Agent {
            CLAIMS.with(|claims| claims.insert(node, Arc::downgrade(&seat)));
        }
        Self(Arc::new(Guarded::new(Standing { seat, occupant, claim: None, has_had_parent: false })))
    }

    /// For a node that has a place.
    pub fn placed(part: Part, node: InstanceId, dimension: Dimension) -> Self {
        let member = Self::new(part, node);
        member.seat().set_dimension(dimension);
        member
    }

    pub fn seat(&self) -> Arc<Seat> {
        self.0.with(|standing| standing.seat.clone())
    }

    pub fn id(&self) -> InstanceId {
        self.occupant().node
    }

    fn occupant(&self) -> Occupant {
        self.0.with(|standing| standing.occupant)
    }

    /// Stores a profile in the node's own `field`, which keeps it alive.
    pub fn set_profile(&self, field: &mut Option<Gd<WaryProfile>>, profile: Option<Gd<WaryProfile>>) {
        let id = engine::id_of(profile.clone());
        *field = profile;
        self.amend(|occupant| occupant.profile = id);
    }

    /// Changes what the node tells its seat.
    pub fn amend(&self, change: impl FnOnce(&mut Occupant) + Send) {
        self.0.with(|standing| change(&mut standing.occupant));
        if self.is_seated() {
            self.seat().enrol(self.occupant());
        }
    }

    fn is_seated(&self) -> bool {
        let Occupant { part, node, .. } = self.occupant();
        self.seat().roster(|roster| roster.node(part)) == Some(node)
    }

    /// Whether [`Self::notify`] does anything about a notification.
    pub fn heeds(what: i32) -> bool {
        use NodeNotification as N;
        matches!(
            N::from(what),
            N::PARENTED
                | N::ENTER_TREE
                | N::EXIT_TREE
                | N::PAUSED
                | N::UNPAUSED
                | N::DISABLED
                | N::ENABLED
                | N::PREDELETE
        )
    }

    /// Follows the node's life. Notifications reach us even when a script replaces `_ready`.
    pub fn notify(&self, what: impl Into<i32>) {
        use NodeNotification as N;
        match N::from(what.into()) {
            N::PARENTED if !self.0.with(|standing| std::mem::replace(&mut standing.has_had_parent, true)) => {
                self.seat().note_scene_settings(self.occupant().part);
            }
            N::ENTER_TREE => {
                if let Some(node) = engine::find(self.id()) {
                    super::start(&node);
                    self.settle();
                    self.seat().touch();
                }
            }
            N::EXIT_TREE | N::PAUSED | N::UNPAUSED | N::DISABLED | N::ENABLED => self.seat().touch(),
            N::PREDELETE => {
                self.seat().abort_scripts(match self.occupant().part {
                    Part::Agent | Part::Blackboard => &Lane::ALL,
                    Part::StateMachine => &[Lane::Watch, Lane::State],
                    Part::TreeRunner => &[Lane::Runner],
                    _ => &[],
                });
                if self.occupant().part == Part::Agent {
                    self.seat().abandon_queries();
                }
                self.claim(None);
                CLAIMS.with(|claims| claims.remove(&self.id()));
                self.seat().dismiss(self.id());
            }
            _ => {}
        }
    }

    /// Joins the node to the others on its body.
    pub fn settle(&self) {
        let Some(node) = engine::find::<Node>(self.id()) else { return };
        if self.occupant().part == Part::Agent { self.gather(&node) } else { self.join(&node) }
    }

    fn gather(&self, agent: &Gd<Node>) {
        let seat = self.seat();
        seat.enrol(self.occupant());
        let body = possessed_body(agent, seat.roster(|roster| roster.wishes.possession));
        let id = body.as_ref().map(Gd::instance_id);
        // An agent that has been taken off this body still holds its claim, and must give way.
        let has_rival = |&id: &InstanceId| {
            agent_seat(id).is_some_and(|other| !Arc::ptr_eq(&other, &seat) && other.body() == Some(id))
        };
        self.claim(id.filter(|id| !has_rival(id)));

        let old = seat.roster(|roster| roster.occupants.clone()).into_iter();
        let mut candidates: Vec<Gd<Node>> = old.filter_map(|occupant| engine::find(occupant.node)).collect();
        let mut unvisited: Vec<_> = body.into_iter().collect();
        while let Some(node) = unvisited.pop() {
            unvisited.extend(node.get_children_ex().include_internal(true).done().iter_shared());
            candidates.push(node);
        }
        for node in candidates {
            if let Some(component) = nodes::component_member(&node) {
                component.join(&node);
            }
        }
    }

    fn join(&self, component: &Gd<Node>) {
        let Occupant { part, node, .. } = self.occupant();
        let (own, host) = (self.seat(), host_of(component));
        let is_vacant = |seat: &Arc<Seat>| seat.roster(|roster| roster.node(part)).is_none_or(|other| other == node);
        let runner = component.get_parent().as_ref().and_then(nodes::runner_member);
        let on_host = runner.map(|runner| runner.seat()).or_else(|| claimed(host.as_ref()?.instance_id()));
        let is_alone = own.roster(|roster| roster.occupants.iter().all(|occupant| occupant.node == node));
        let seat = match on_host.clone().filter(is_vacant) {
            Some(seat) => seat,
            None if is_alone => own.clone(),
            None => Seat::new(),
        };
        if !Arc::ptr_eq(&seat, &own) {
            self.claim(None);
            let gathered = own.read(Clone::clone);
            own.dismiss(node);
            seat.edit(|actor| actor.adopt(part, &gathered));
            seat.adopt_history(part, &own);
            self.0.with(|standing| standing.seat = seat.clone());
            seat.touch();
        }
        seat.enrol(self.occupant());
        if on_host.is_none() {
            Dimension::of(component)
                .or_else(|| Dimension::of(host.as_ref()?))
                .into_iter()
                .for_each(|own| seat.set_dimension(own));
            self.claim(host.map(|host| host.instance_id()));
        }
    }

    fn claim(&self, body: Option<InstanceId>) {
        let seat = Arc::downgrade(&self.seat());
        let old = self.0.with(|standing| std::mem::replace(&mut standing.claim, body));
        CLAIMS.with(|claims| {
            if let Some(old) = old.filter(|old| claims.get(old).is_some_and(|holder| holder.ptr_eq(&seat))) {
                claims.remove(&old);
            }
            claims.extend(body.map(|body| (body, seat)));
        });
    }
}

pub fn claimed(body: InstanceId) -> Option<Arc<Seat>> {
    CLAIMS.with(|claims| claims.get(&body)?.upgrade())
}

/// Every agent that exists, oldest first.
pub(super) fn agents() -> Vec<InstanceId> {
    let claims: Vec<_> =
        CLAIMS.with(|claims| claims.iter().filter_map(|(&id, seat)| Some((id, seat.upgrade()?))).collect());
    claims
        .into_iter()
        .filter(|(id, seat)| seat.roster(|roster| roster.node(Part::Agent)) == Some(*id))
        .map(|(id, _)| id)
        .collect()
}

/// The seat of an agent, or of the agent that possesses a body.
fn agent_seat(node: InstanceId) -> Option<Arc<Seat>> {
    claimed(node).filter(|seat| seat.roster(|roster| roster.node(Part::Agent)).is_some())
}

impl Seat {
    /// The body that the seat's agent possesses.
    pub fn body(&self) -> Option<InstanceId> {
        let (agent, possession) = self.roster(|roster| (roster.node(Part::Agent), roster.wishes.possession));
        engine::id_of(possessed_body(&engine::find(agent?)?, possession))
    }
}

fn possessed_body(agent: &Gd<Node>, possession: Possession) -> Option<Gd<Node>> {
    match possession {
        Possession::Parent => agent.get_parent(),
        Possession::Body(body) => engine::find(body),
        Possession::Nothing => None,
    }
}

/// The nearest agent, possessed body or physics body above a component, or else its parent.
pub(super) fn host_of(component: &Gd<Node>) -> Option<Gd<Node>> {
    let parent = component.get_parent()?;
    if nodes::runner_member(&parent).is_some() {
        return host_of(&parent);
    }
    let is_host = |node: &Gd<Node>| agent_seat(node.instance_id()).is_some() || engine::is_physics_body(node);
    engine::lineage(parent.clone()).find(is_host).or(Some(parent))
}
