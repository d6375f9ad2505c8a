//! Where every body is, for finding neighbours. This is kept apart from the agents, so that it is quick to scan.

use glam::Vec3;
use slotmap::SecondaryMap;

use crate::agent::Agent;
use crate::base::{AgentKey, Grid, Shift};
use crate::behavior::chart::State;
use crate::locomotion::MoveContext;
use crate::nav::avoidance::Neighbour;

/// The index is rebuilt when anyone has moved this far from where it has them.
const INDEX_SLACK: f32 = 0.75;
/// Bodies whose feet are this far apart in height ignore each other.
const STOREY: f32 = 1.5;

/// A body near another: the gap between them, its agent, and the body.
pub(crate) type NearBody = (f32, AgentKey, Neighbour);

/// What an agent is to a crowd, so that a scan need read only the agents that it wants.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum CrowdRole {
    /// It is no civilian.
    #[default]
    Other,
    CalmCivilian,
    StaringCivilian,
    /// It is fleeing or disabled.
    OtherCivilian,
}

impl CrowdRole {
    pub fn of(agent: &Agent) -> Self {
        match agent.state() {
            _ if !agent.profile().is_civilian => Self::Other,
            State::Idle | State::Patrol => Self::CalmCivilian,
            State::Suspicious => Self::StaringCivilian,
            _ => Self::OtherCivilian,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct CrowdMember {
    /// With no radius if nobody need walk round it.
    body: Neighbour,
    indexed_at: Vec3,
    role: CrowdRole,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Crowd {
    members: SecondaryMap<AgentKey, CrowdMember>,
    grid: Grid<AgentKey>,
    is_indexed: bool,
    /// No body has a greater radius.
    widest: f32,
}

impl Crowd {
    pub fn place(&mut self, key: AgentKey, body: Neighbour) {
        self.widest = self.widest.max(body.radius);
        if let Some(member) = self.members.get_mut(key) {
            member.body = body;
            self.is_indexed &= member.indexed_at.distance_squared(body.position) <= INDEX_SLACK * INDEX_SLACK;
        } else {
            self.members.insert(key, CrowdMember { body, ..CrowdMember::default() });
            self.is_indexed = false;
        }
    }

    /// Moves a body on at its velocity, and returns by how much.
    pub fn extrapolate(&mut self, key: AgentKey, delta: f32) -> Vec3 {
        let body = self.members[key].body;
        let offset = body.velocity * delta;
        self.place(key, Neighbour { position: body.position + offset, ..body });
        offset
    }

    pub fn feet(&self, key: AgentKey) -> Option<Vec3> {
        self.members.get(key).map(|member| member.body.position)
    }

    pub fn body(&self, key: AgentKey) -> Neighbour {
        self.members.get(key).map(|member| member.body).unwrap_or_default()
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(self.members.values_mut().map(|member| &mut member.body.position));
        self.is_indexed = false;
    }

    pub fn remove(&mut self, key: AgentKey) {
        self.members.remove(key);
        self.is_indexed = false;
    }

    /// Call it before a pass of [`Self::within`] or [`Self::find_near`].
    pub fn index(&mut self) {
        if !std::mem::replace(&mut self.is_indexed, true) {
            self.grid.rebuild(self.members.iter_mut().map(|(key, member)| {
                member.indexed_at = member.body.position;
                (member.indexed_at, key)
            }));
        }
    }

    /// Visits those whose feet are within `radius`, with their squared distance, in no set order.
    pub fn within(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(AgentKey, &Neighbour, f32)) {
        self.grid.within(centre, radius + INDEX_SLACK, |key, _| {
            let body = &self.members[key].body;
            let squared = body.position.distance_squared(centre);
            if squared <= radius * radius {
                visit(key, body, squared);
            }
        });
    }

    pub fn set_role(&mut self, key: AgentKey, role: CrowdRole) {
        if let Some(member) = self.members.get_mut(key) {
            member.role = role;
        }
    }

    /// As [`Self::within`], for those that had a role when they last thought.
    pub fn within_role(
        &self,
        centre: Vec3,
        radius: f32,
        role: CrowdRole,
        mut visit: impl FnMut(AgentKey, &Neighbour, f32),
    ) {
        self.within(centre, radius, |key, body, squared| {
            if self.members[key].role == role {
                visit(key, body, squared);
            }
        });
    }

    /// How many stand within `radius`.
    pub fn count_standing(&self, centre: Vec3, radius: f32) -> u32 {
        let mut count = 0;
        self.within(centre, radius, |_, body, _| count += u32::from(body.is_standing() && body.radius > 0.0));
        count
    }

    /// Lists the others on a body's storey whose gap to it is at most `reach`, with that gap, nearest first.
    pub fn find_near(&self, key: AgentKey, body: &MoveContext, reach: f32, found: &mut Vec<NearBody>) {
        found.clear();
        let range = body.radius + self.widest + reach + INDEX_SLACK;
        self.grid.within(body.feet, range.hypot(STOREY + INDEX_SLACK), |other, _| {
            let neighbour = &self.members[other].body;
            let gap = neighbour.gap(body.feet, body.radius);
            let is_level = (neighbour.position.y - body.feet.y).abs() < STOREY;
            if gap <= reach && other != key && neighbour.radius > 0.0 && is_level {
                found.push((gap, other, *neighbour));
            }
        });
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }
}
