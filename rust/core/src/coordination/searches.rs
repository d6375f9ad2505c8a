//! Puts agents in their squads' searches, and gives them their orders.

use glam::Vec3;

use super::search_sight;
use crate::agent::inbox::Message;
use crate::agent::smart_object::ObjectKind;
use crate::agent::{Agent, inbox};
use crate::base::{AgentKey, ObjectId, Shift, is_due};
use crate::locomotion::Movement;
use crate::nav::graph::GraphQuery;
use crate::nav::mesh::{Filter, Location, NavMesh};
use crate::nav::{graph, ground_at, mesh};
use crate::save::{Persist, Reader, Writer, schema};
use crate::search::{AreaSearch, LOOK_HEIGHT, SearchLead, SearchMap};
use crate::world::{Agents, Lighting, ObjectEntry, Output, SmartObjects, Tick, Work};
use crate::world_queries::WorldQueries;

/// How often one who cannot move asks whether there is a search to join.
const FIXED_INTERVAL: f64 = 0.5;

#[derive(Debug, Default)]
pub(crate) struct Searches {
    searches: Vec<AreaSearch>,
    last_id: u32,
    /// Those who wait to be put in a search, and when each next asks.
    applicants: Vec<(AgentKey, f64)>,
    scratch: mesh::MeshScratch,
    /// The members whose looks are due: by how many ticks, and the indexes of their search and of themselves.
    due: Vec<(u32, usize, usize)>,
}

/// Where a search of a place starts. If a locked door keeps the guard from that place, it searches its own side.
fn search_start(
    mesh: &NavMesh,
    scratch: &mut mesh::MeshScratch,
    [feet, place]: [Vec3; 2],
    filter: Filter,
) -> Option<Location> {
    let (own, start) = (ground_at(mesh, feet, filter)?, ground_at(mesh, place, filter)?);
    let mut is_joined = |filter| mesh::is_connected(mesh, scratch, own, start, filter);
    if filter.closed.is_empty() || is_joined(filter) || !is_joined(filter.layers.into()) {
        return Some(start);
    }
    let mut corners = Vec::new();
    mesh::find_path(mesh, scratch, own, place, filter, &mut corners);
    mesh.locate(corners.last()?.position, filter)
}

/// Whether an object is a hiding place that nobody has opened since a time.
fn is_unopened(entry: &ObjectEntry, since: f64) -> bool {
    matches!(entry.object.kind, ObjectKind::HidingPlace(_))
        && entry.object.is_usable()
        && entry.history.used_at.is_none_or(|time| time < since)
}

/// The hiding places that a lead's target may be in, each with its position.
fn hiding_places(lead: SearchLead, objects: &mut SmartObjects, now: f64) -> Vec<(ObjectId, Vec3)> {
    let mut places = Vec::new();
    objects.index();
    objects.within(lead.centre, lead.radius, |entry| {
        places.extend(is_unopened(entry, now - lead.age).then_some((entry.object.id, entry.object.anchor(0).position)));
    });
    places.sort_unstable_by_key(|&(id, _)| id);
    places
}

impl Searches {
    pub fn get(&self, id: u32) -> Option<&AreaSearch> {
        self.searches.iter().find(|search| search.id == id)
    }

    /// The highest number that a search has had.
    pub fn last_id(&self) -> u32 {
        self.last_id
    }

    pub(super) fn apply(&mut self, key: AgentKey, agents: &mut Agents, now: f64) {
        // Its task may have been aborted since it asked.
        if agents[key].search().is_new() {
            inbox::receive(&mut agents[key], Message::SearchApplied);
            self.applicants.push((key, now));
        }
    }

    /// Puts the applicants whose turn it is in searches.
    pub fn admit_applicants(
        &mut self,
        tick: &Tick,
        agents: &mut Agents,
        objects: &mut SmartObjects,
        world: &mut dyn WorldQueries,
    ) {
        // Making a map is the costly part, so one is made in a tick.
        let mut may_map = true;
        let mut applicants = std::mem::take(&mut self.applicants);
        applicants.retain_mut(|(key, due)| {
            if !is_due(*due, tick.now) {
                return true;
            }
            let Some(lead) = agents.get(*key).and_then(|agent| agent.search().application()) else { return false };
            let is_fixed = agents[*key].movement() == Movement::None;
            *due = tick.now + if is_fixed { FIXED_INTERVAL } else { 0.0 };
            let search = match self.find_search(&agents[*key], lead, tick, objects, world, &mut may_map) {
                SearchAssignment::Wait => return true,
                SearchAssignment::NoGround => None,
                SearchAssignment::In(index) => Some(&mut self.searches[index]),
            };
            let id = search.map(|search| {
                search.join(*key, !is_fixed, tick.now);
                let is_elsewhere = |point: &Vec3| (2.0..lead.radius).contains(&point.distance(lead.centre));
                for point in agents[*key].memory().points().filter(is_elsewhere) {
                    search.map.add_suspicion(point);
                }
                search.id
            });
            agents.deliver(*key, Message::SearchJoined(id), tick.now);
            false
        });
        self.applicants = applicants;
    }

    /// Has the members whose looks are due look, the latest first, and gives them new orders if they need any.
    pub fn direct_members(
        &mut self,
        tick: &Tick,
        agents: &mut Agents,
        objects: &SmartObjects,
        lighting: &Lighting,
        world: &mut dyn WorldQueries,
        output: &mut Output,
    ) {
        let now = tick.now;
        self.due.clear();
        for (number, search) in self.searches.iter_mut().enumerate() {
            search
                .members
                .retain(|member| agents.get(member.key).is_some_and(|it| it.search().id() == Some(search.id)));
            if !search.catch_up(now) {
                continue;
            }
            for (index, member) in search.members.iter().enumerate() {
                if is_due(member.next_look, now) && agents.is_running(member.key) {
                    self.due.push((((now - member.next_look) as f32 / tick.delta - 0.01) as u32, number, index));
                }
            }
        }
        self.due.sort_unstable_by_key(|&(ticks, search, member)| (std::cmp::Reverse(ticks), search, member));

        let max_rays = output.rays + tick.budgets.rays_for(Work::Searches);
        for &(_, search, index) in &self.due {
            if output.rays >= max_rays {
                output.waiting.push(Work::Searches);
                break;
            }
            let search = &mut self.searches[search];
            let key = search.members[index].key;
            let agent = &agents[key];
            search.members[index].next_look = now + search_sight::LOOK_INTERVAL;
            search.members[index].opens_hideouts = agent.profile().opens_hiding_places;
            output.rays += search_sight::look(search, index, agent, lighting, world);
            let seen_at = search.seen_at;
            search
                .map
                .hideouts
                .retain(|hideout| objects.get(hideout.object).is_some_and(|it| is_unopened(it, seen_at)));
            let is_done = agent.search().has_done_order(agent.now());
            if let Some(order) = search.next_order(index, agent.feet(), agent.pose().heading, is_done) {
                agents.deliver(key, Message::SearchOrder(search.members[index].role, order), now);
            }
        }
        self.searches.retain(|search| !search.members.is_empty());
        // Whichever went first goes last in the next tick.
        if !self.searches.is_empty() {
            self.searches.rotate_left(1);
        }
    }

    /// Finds the search that an agent's squad has for a lead, or makes one.
    fn find_search(
        &mut self,
        agent: &Agent,
        lead: SearchLead,
        tick: &Tick,
        objects: &mut SmartObjects,
        world: &mut dyn WorldQueries,
        may_map: &mut bool,
    ) -> SearchAssignment {
        let (waypoints, is_fixed) = (agent.config().graph_and_abilities(), agent.movement() == Movement::None);
        // One who cannot move has no use for a map of its own, and waits for a squadmate's.
        let waits = is_fixed && (tick.nav.uncut_mesh().is_some() || waypoints.is_some());
        if (waits && self.searches.is_empty())
            || waypoints.map_or(tick.nav.is_surveying(), |(graph, _)| graph.is_pending)
        {
            return SearchAssignment::Wait;
        }
        let (squad, traveller) = (agent.squad(), tick.nav.traveller(agent.profile(), agent.config().body_class()));
        let kind = waypoints.map(|(graph, abilities)| (graph.id, abilities.flies));
        let is_same = |search: &AreaSearch| {
            let is_near = search.lead.centre.distance(lead.centre) <= 0.5 * search.lead.radius;
            let is_newer = tick.now - lead.age > search.seen_at + 2.0;
            search.squad == squad && (is_fixed || search.graph == kind) && !is_newer && is_near
        };
        if let Some(index) = self.searches.iter().position(is_same) {
            return SearchAssignment::In(index);
        }
        let closed = traveller.closed_gates();
        let filter = traveller.filter(&closed);
        let ground = traveller
            .mesh()
            .and_then(|mesh| Some((mesh, search_start(mesh, &mut self.scratch, [agent.feet(), lead.centre], filter)?)));
        let (radius, size) = (lead.radius, lead.cell_size());
        let cells = match (waypoints, ground) {
            (None, None) => return SearchAssignment::NoGround,
            _ if waits || !std::mem::take(may_map) => return SearchAssignment::Wait,
            (Some((graph, abilities)), _) => graph::cells_around(
                &mut GraphQuery::new(graph, abilities, world).for_traveller(traveller),
                lead.centre,
                radius,
                size,
            ),
            (None, Some((mesh, from))) => mesh::cells_around(mesh, &mut self.scratch, from, radius, size, filter),
        };
        // A map that is absurdly far off would spoil every save that it was in.
        if !SearchMap::accepts(&cells) {
            return SearchAssignment::NoGround;
        }
        self.last_id = self.last_id.wrapping_add(1);
        let mut map = SearchMap::new(cells, lead.velocity);
        map.add_hideouts(&hiding_places(lead, objects, tick.now), size);
        let mut search = AreaSearch::new(self.last_id, squad, lead, map, tick.now);
        if let Some((graph, abilities)) = waypoints {
            search.graph = kind;
            search.look_offset = graph.limits.up() * if abilities.flies { 0.0 } else { 2.0 * LOOK_HEIGHT };
        }
        self.searches.push(search);
        SearchAssignment::In(self.searches.len() - 1)
    }

    pub fn shift(&mut self, shift: &Shift) {
        for search in &mut self.searches {
            search.shift(shift);
        }
    }

    pub(super) fn retain_agents(&mut self, is_kept: impl Fn(AgentKey) -> bool) {
        self.searches.retain_mut(|search| {
            search.members.retain(|member| is_kept(member.key));
            !search.members.is_empty()
        });
        self.applicants.retain(|&(key, _)| is_kept(key));
    }

    pub(super) fn save_into(&self, saved: &mut schema::World, has: impl Fn(AgentKey) -> bool, writer: &mut Writer) {
        let mut copy = Self { searches: self.searches.clone(), applicants: self.applicants.clone(), ..Self::default() };
        copy.retain_agents(has);
        saved.searches = copy.searches.save(writer);
        saved.applicants = copy.applicants.save(writer);
        saved.last_search = self.last_id;
    }

    pub(super) fn load(saved: &schema::World, reader: &Reader) -> Option<Self> {
        let applicants: Vec<(AgentKey, f64)> = Persist::load(&saved.applicants, reader)?;
        Some(Self {
            searches: Persist::load(&saved.searches, reader)?,
            last_id: saved.last_search.wrapping_add(reader.search_offset),
            applicants: applicants.into_iter().map(|(key, due)| (key, due + reader.time_offset)).collect(),
            ..Self::default()
        })
    }

    pub(super) fn merge(&mut self, loaded: Self) {
        self.searches.extend(loaded.searches);
        self.applicants.extend(loaded.applicants);
        self.last_id = self.last_id.max(loaded.last_id);
    }
}

/// Where an applicant goes.
enum SearchAssignment {
    /// It asks again later.
    Wait,
    /// There is nothing to make a map of.
    NoGround,
    /// Into the search with this index.
    In(usize),
}
