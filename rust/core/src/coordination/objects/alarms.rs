//! Takes alarms through their phases, and gives the agents in their areas their orders.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::ObjectScene;
use crate::agent::duty::{self, AlarmOrders};
use crate::agent::inbox::{Message, ObjectMessage};
use crate::agent::outbox::AllyCall;
use crate::agent::smart_object::{AlarmPhase, AlarmState, SmartObject};
use crate::agent::social::SocialMessage;
use crate::agent::social::civilian::Fright;
use crate::agent::social::witnessing::Briefing;
use crate::agent::{Agent, Component, chores};
use crate::base::{AgentKey, ObjectId};
use crate::behavior::chart::State;
use crate::config::Relation;
use crate::coordination::social::telling;
use crate::knowledge::{KnownCrime, KnownCrimes};
use crate::save::{Persist, Reader, Writer, schema};
use crate::world::{ObjectEntry, SmartObjects};

/// While an alarm is on, the agents that have come into its area are found once in this many ticks.
const REVIEW_TICKS: u64 = 30;
/// An alert passes on a new sighting at most once in this many seconds.
const REPORT_INTERVAL: f32 = 1.0;

#[derive(Debug, Default)]
pub(super) struct Alarms {
    /// Those whose states the game has set since the last tick.
    edited: BTreeSet<ObjectId>,
    /// Those that have news for their agents.
    calling: BTreeSet<ObjectId>,
    /// Whether agents' orders may be wrong, and must be looked at in this tick.
    are_orders_stale: bool,
    /// False only while no alarm is on and no agent has orders.
    is_active: bool,
    /// What each alarm that is on has been told of crimes, which it tells its agents. The times are the world's.
    crimes: BTreeMap<ObjectId, KnownCrimes>,
}

impl Alarms {
    pub fn note_edit(&mut self, id: ObjectId, has_new_state: bool) {
        self.edited.extend(has_new_state.then_some(id));
        self.are_orders_stale |= self.is_active;
    }

    /// Loaded agents have had their calls. Of what the alarms were told, only the word of those who `stay` is kept.
    pub fn merge(&mut self, loaded: Self, objects: &SmartObjects, stays: impl Fn(ObjectId) -> bool) {
        *self = Self { is_active: true, crimes: std::mem::take(&mut self.crimes), ..Self::default() };
        for crimes in self.crimes.values_mut() {
            crimes.retain(|crime| crime.informant.is_some_and(&stays));
        }
        for (id, crimes) in loaded.crimes {
            self.record([id], crimes.all(), 0.0);
        }
        self.crimes.retain(|&id, _| objects.get(id).is_some_and(|it| it.state.alarm.phase != AlarmPhase::Calm));
    }

    pub fn save_into(&self, saved: &mut schema::World, writer: &mut Writer) {
        saved.alarm_crimes = self.crimes.iter().map(|(id, it)| (id.save(writer), it.save(writer).crimes)).collect();
    }

    pub fn load(saved: &schema::World, reader: &Reader) -> Option<Self> {
        let mut loaded = Self::default();
        for (id, crimes) in Vec::<(ObjectId, Vec<KnownCrime>)>::load(&saved.alarm_crimes, reader)? {
            loaded.record([id], &crimes, reader.time_offset);
        }
        Some(loaded)
    }

    pub fn pardon(&mut self, culprit: ObjectId) {
        for crimes in self.crimes.values_mut() {
            crimes.retain(|crime| crime.culprit != Some(culprit));
        }
    }

    /// Tells alarms of crimes whose times are counted from `now`.
    fn record(&mut self, alarms: impl IntoIterator<Item = ObjectId>, crimes: &[KnownCrime], now: f64) {
        for id in alarms.into_iter().filter(|_| !crimes.is_empty()) {
            for crime in crimes {
                let crime = KnownCrime { happened_at: now + crime.happened_at, ..crime.clone() };
                self.are_orders_stale |= self.crimes.entry(id).or_default().add(crime);
            }
        }
    }

    /// An agent has used an alarm. With nothing to report, it was told to by a tree.
    pub fn raise_by_hand(&mut self, object: &SmartObject, key: AgentKey, scene: &mut ObjectScene) {
        let agent = &scene.agents[key];
        let state = report_of(agent).unwrap_or(AlarmState {
            phase: AlarmPhase::Alert,
            location: object.origin.position,
            raised_by: agent.config().body,
            ..AlarmState::default()
        });
        if scene.objects.get(object.id).is_some_and(|entry| entry.state.alarm.phase.urgency() <= state.phase.urgency())
        {
            self.set(object.id, state, scene);
        }
        self.record(members(object.id, scene), &Briefing::by(&scene.agents[key]).crimes, scene.tick.now);
    }

    /// A camera raises every alarm whose area it is in. A guard keeps the one that has called it out informed.
    pub fn take_report(&mut self, key: AgentKey, scene: &mut ObjectScene) {
        let Some((agent, state)) = scene.agents.get(key).and_then(|agent| Some((agent, report_of(agent)?))) else {
            return;
        };
        let is_told = |entry: &&ObjectEntry| {
            let is_own = agent.duty().orders().is_some_and(|orders| orders.alarm == entry.object.id);
            let AlarmState { phase, time_left, .. } = entry.state.alarm;
            let is_fresh =
                entry.object.alarm().is_some_and(|alarm| time_left > alarm.phase(phase).duration - REPORT_INTERVAL);
            entry.object.is_usable()
                && (is_own || (chores::raises_from_afar(agent) && covers(entry, agent, scene)))
                && (phase.urgency() < state.phase.urgency()
                    || (phase == AlarmPhase::Alert && phase == state.phase && !is_fresh))
        };
        for id in Vec::from_iter(scene.objects.alarms().filter(is_told).map(|entry| entry.object.id)) {
            self.set(id, state, scene);
            self.record(members(id, scene), &Briefing::by(&scene.agents[key]).crimes, scene.tick.now);
        }
    }

    pub fn run(&mut self, scene: &mut ObjectScene) {
        while let Some(id) = self.edited.pop_first() {
            if let Some(state) = scene.objects.get(id).map(|entry| entry.state.alarm) {
                self.share(id, state, scene);
                // An intruder that the game names is known by what it wears now.
                if let Some(target) = state.intruder.and_then(|body| scene.targets.of_body(body))
                    && target.is_social()
                    && state.phase == AlarmPhase::Alert
                {
                    let disguise = &target.config.disguise;
                    let crime =
                        KnownCrime::perceived(KnownCrime::INTRUSION, Some(target.id), disguise, state.location, 0.0);
                    self.record(members(id, scene), &[KnownCrime { informant: Some(id), ..crime }], scene.tick.now);
                }
            }
        }
        if !self.is_active && !self.are_orders_stale {
            return;
        }
        let raised = scene.objects.alarms().filter(|entry| entry.state.alarm.phase != AlarmPhase::Calm);
        for object in Vec::from_iter(raised.map(|entry| entry.object.clone())) {
            let Some(state) = scene.objects.edit_state(object.id).map(|state| &mut state.alarm) else { continue };
            state.time_left = (state.time_left - scene.tick.delta).max(0.0);
            if state.time_left == 0.0 && state.phase != AlarmPhase::Calm && !object.is_proxy {
                let next = AlarmState { phase: state.phase.next(), ..*state };
                self.set(object.id, next, scene);
            }
        }
        if std::mem::take(&mut self.are_orders_stale) || scene.tick.number.is_multiple_of(REVIEW_TICKS) {
            self.give_orders(scene);
        }
    }

    /// Starts a phase afresh.
    fn set(&mut self, id: ObjectId, state: AlarmState, scene: &mut ObjectScene) {
        let Some(alarm) = scene.objects.get(id).and_then(|entry| entry.object.alarm()) else { return };
        self.share(id, AlarmState { time_left: alarm.phase(state.phase).duration, ..state }, scene);
    }

    /// Gives a state to an alarm, and to the others of its area.
    fn share(&mut self, id: ObjectId, state: AlarmState, scene: &mut ObjectScene) {
        for member in members(id, scene) {
            if state.phase == AlarmPhase::Calm {
                self.crimes.remove(&member);
            }
            if let Some(own) = scene.objects.edit_state(member) {
                own.alarm = state;
            }
            self.calling.insert(member);
        }
        self.are_orders_stale = true;
        self.is_active = true;
    }

    fn give_orders(&mut self, scene: &mut ObjectScene) {
        let raised: Vec<_> =
            scene.objects.alarms().filter(|entry| entry.state.alarm.phase != AlarmPhase::Calm).collect();
        self.is_active = !raised.is_empty();
        let mut messages = Vec::new();
        for (key, agent) in
            scene.agents.iter().filter(|(_, it)| it.config().components.has(Component::Agent) && !it.config().is_proxy)
        {
            let old = agent.duty().orders();
            let is_own = |entry: &ObjectEntry| old.is_some_and(|old| old.alarm == entry.object.id);
            let heard = raised.iter().filter(|entry| is_own(entry) || (!agent.is_new() && covers(entry, agent, scene)));
            let entry = heard.max_by_key(|entry| (entry.state.alarm.phase.urgency(), is_own(entry)));
            if agent.profile().is_civilian {
                let alert = entry
                    .filter(|it| it.state.alarm.phase == AlarmPhase::Alert && self.calling.contains(&it.object.id));
                let fright = alert.map(|it| Fright { place: it.state.alarm.location, until: f64::MAX, is_panic: true });
                let is_open = scene.agents.is_running(key) && agent.state() <= State::Suspicious;
                messages
                    .extend(fright.filter(|_| is_open).map(|it| (key, Message::Social(SocialMessage::Frightened(it)))));
                continue;
            }
            if let Some(crimes) =
                entry.and_then(|it| self.crimes.get(&it.object.id)).filter(|_| scene.agents.is_running(key))
            {
                let retell =
                    |it: &KnownCrime| KnownCrime { happened_at: it.happened_at - scene.tick.now, ..it.clone() };
                let crimes = Vec::from_iter(crimes.all().iter().map(retell));
                messages.extend(telling::briefing_for(agent, &crimes).map(|message| (key, message)));
            }
            let new = entry.and_then(|entry| orders_for(entry, agent));
            let is_new_phase = new.as_ref().map(|it| it.phase) != old.map(|it| it.phase);
            if new.as_ref() != old {
                messages.push((key, Message::Object(ObjectMessage::Orders(new.map(Box::new)))));
            }
            let news = entry.filter(|entry| is_new_phase || self.calling.contains(&entry.object.id));
            let call = news
                .filter(|_| scene.agents.is_running(key) && !chores::raises_from_afar(agent))
                .and_then(|entry| call_of(&entry.state.alarm, is_new_phase || agent.state().is_calm()));
            messages.extend(call.map(|call| (key, Message::AllyCall(call))));
        }
        self.calling.clear();
        for (key, message) in messages {
            scene.agents.deliver(key, message, scene.tick.now);
        }
    }
}

/// An alarm, and the others of its area.
fn members(id: ObjectId, scene: &ObjectScene) -> Vec<ObjectId> {
    let Some(area) = scene.objects.get(id).and_then(|entry| Some(&entry.object.alarm()?.area)) else {
        return Vec::new();
    };
    let is_linked = |object: &SmartObject| {
        !object.is_proxy && object.alarm().is_some_and(|it| !area.is_empty() && it.area == *area)
    };
    scene
        .objects
        .alarms()
        .map(|entry| &entry.object)
        .filter(|it| it.id == id || is_linked(it))
        .map(|it| it.id)
        .collect()
}

fn report_of(agent: &Agent) -> Option<AlarmState> {
    let (report, raised_by) = (agent.chores().report()?, agent.config().body);
    Some(AlarmState {
        phase: report.phase(),
        time_left: 0.0,
        location: report.position,
        intruder: report.intruder,
        raised_by,
    })
}

/// Whether an agent is in an alarm's area, and on its side.
fn covers(entry: &ObjectEntry, agent: &Agent, scene: &ObjectScene) -> bool {
    entry.object.alarm().is_some_and(|alarm| {
        entry.object.origin.position.distance(agent.feet()) <= alarm.radius
            && scene.tick.rules.relation(&alarm.faction, &agent.profile().faction) == Relation::Friendly
    })
}

/// An agent keeps to the route that it was given, for as long as the phase has it.
fn orders_for(entry: &ObjectEntry, agent: &Agent) -> Option<AlarmOrders> {
    let phase = entry.state.alarm.phase;
    let settings = entry.object.alarm()?.phase(phase);
    let old = agent.duty().orders().and_then(|orders| orders.route_id);
    let routes = || settings.routes.iter().filter(|_| duty::is_roaming(agent));
    let nearest = || routes().min_by(|a, b| a.distance_to(agent.feet()).total_cmp(&b.distance_to(agent.feet())));
    let route = routes().find(|route| Some(route.id) == old).or_else(nearest).map(Arc::clone);
    Some(AlarmOrders {
        alarm: entry.object.id,
        phase,
        wariness: settings.wariness,
        route_id: route.as_ref().map(|it| it.id),
        route,
    })
}

/// An alert sends agents after its intruder. With none, or in evasion, they search where the trouble was.
///
/// Unless the call `is_first`, it is only a shared sighting, or an agent that cannot get there would change state at each.
fn call_of(state: &AlarmState, is_first: bool) -> Option<AllyCall> {
    let target = state.intruder.filter(|_| state.phase == AlarmPhase::Alert);
    let call = AllyCall {
        is_urgent: is_first || target.is_none(),
        is_search: target.is_none(),
        target,
        position: state.location,
        ..AllyCall::default()
    };
    state.phase.is_pursuit().then_some(call)
}
