//! All that leaves an agent: requests for its simulation, and events for the game.

use std::collections::VecDeque;

use glam::Vec3;

use super::bark::Bark;
use super::event::{AgentSignal, Event};
use crate::base::ObjectId;
use crate::blackboard::Key;
use crate::save::{Persist, PersistInBrain, Reader, Writer, schema};

/// Events beyond this are dropped, oldest first, if the game never takes them.
const MAX_EVENTS: usize = 4096;

/// Something that an agent needs other agents or the world for. Any answer comes as a [`super::Message`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    /// Reserve an attack token of this target, or confirm the one that it holds.
    AttackToken(ObjectId),
    /// Start on the query with this number.
    Query(u32),
    /// Say this, unless the squad just has.
    Bark(Bark),
    /// Put it in a search of its lead.
    JoinSearch,
    /// Give the squad this key's value if it `is_written`, and otherwise take the squad's.
    ShareKey {
        key: Key,
        is_written: bool,
    },
    CallAllies(AllyCall),
    /// Give it a turn to leave its cover for a nearer one.
    Advance,
    /// Make its body evidence, or no longer.
    UpdateBody,
    Object(ObjectRequest),
    /// Do whatever its dealings with other people need.
    Social,
}

/// A request about smart objects, alarms or shifts. Its details are in the agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ObjectRequest {
    /// Answer the claim of its interaction.
    Claim,
    /// Answer its object search.
    Find,
    /// Start, complete or end the uses of this object, as far as its holders have got.
    Update(ObjectId),
    /// Tell the alarms that it can reach from where it is of its report.
    Report,
    /// Tell it who keeps its post next.
    FindRelief,
    /// Tell it if it may leave its post.
    CheckRelief,
}

impl Request {
    /// Requests are served in this order, given their places in the queue. A token comes first, since the tree that
    /// gets it may ask for more. Of several keys or calls, the latest comes first.
    fn order(&self, place: usize) -> (u8, isize) {
        let place = place.cast_signed();
        match self {
            Self::AttackToken(_) => (0, place),
            Self::Query(_)
            | Self::Bark(_)
            | Self::JoinSearch
            | Self::Advance
            | Self::UpdateBody
            | Self::Object(_)
            | Self::Social => (1, place),
            Self::ShareKey { .. } | Self::CallAllies(_) => (2, -place),
        }
    }
}

/// Something that an agent tells its allies.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AllyCall {
    /// A call for reinforcements, and not just a shared detection.
    pub is_urgent: bool,
    /// Whether those reinforcements are to search, since no intruder is known.
    pub is_search: bool,
    pub target: Option<ObjectId>,
    pub position: Vec3,
    pub velocity: Vec3,
    /// The evidence that it reports.
    pub evidence: Option<ObjectId>,
    /// The seconds that it took to make.
    pub age: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Outbox {
    requests: Vec<Request>,
    events: VecDeque<Event>,
}

impl Outbox {
    pub fn requests(&self) -> &[Request] {
        &self.requests
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub(super) fn request(&mut self, request: Request) {
        // Most agents never have more than one waiting.
        if self.requests.capacity() == 0 {
            self.requests.reserve_exact(1);
        }
        self.requests.push(request);
    }

    /// Of several barks in one tick, only the most urgent is kept.
    pub(super) fn bark(&mut self, bark: Bark) {
        match self.requests.iter_mut().find(|request| matches!(request, Request::Bark(_))) {
            Some(Request::Bark(waiting)) => *waiting = bark.max(*waiting),
            _ => self.request(Request::Bark(bark)),
        }
    }

    pub(super) fn cancel(&mut self, is_cancelled: impl Fn(&Request) -> bool) {
        self.requests.retain(|request| !is_cancelled(request));
    }

    pub(super) fn take_request(&mut self, is_wanted: impl Fn(&Request) -> bool) -> Option<Request> {
        let wanted = self.requests.iter().enumerate().filter(|(_, request)| is_wanted(request));
        let (place, _) = wanted.min_by_key(|(place, request)| request.order(*place))?;
        Some(self.requests.remove(place))
    }

    pub(super) fn push_event(&mut self, event: Event) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        // Most agents never have more than a change of state waiting.
        if self.events.capacity() == 0 {
            self.events.reserve_exact(2);
        }
        self.events.push_back(event);
    }

    pub(super) fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    pub(super) fn take_signal(&mut self, is_wanted: impl Fn(&AgentSignal) -> bool) -> Option<AgentSignal> {
        let index = self.events.iter().position(|event| matches!(event, Event::Signal(signal) if is_wanted(signal)))?;
        if let Event::Signal(signal) = self.events.remove(index)? { Some(signal) } else { None }
    }

    /// Keeps the events of the agent that a load has replaced, if its nodes have yet to emit them.
    pub(super) fn inherit_events(&mut self, old: Self) {
        self.events = old.events;
        self.events.retain(|event| !event.components().is_empty());
    }
}

/// Events are not saved. Queries, searches and claims ask again after a load, and a token is asked for at every thought.
impl PersistInBrain for Outbox {
    fn save_into(&self, brain: &mut schema::Brain, writer: &mut Writer) {
        for request in &self.requests {
            match *request {
                Request::Bark(bark) => brain.bark = Some(bark.save(writer)),
                Request::ShareKey { key, is_written } => brain.blackboard.outgoing.push((key.save(writer), is_written)),
                Request::CallAllies(call) => brain.calls.push(call.save(writer)),
                Request::AttackToken(_)
                | Request::Query(_)
                | Request::JoinSearch
                | Request::Advance
                | Request::UpdateBody
                | Request::Object(_)
                | Request::Social => {}
            }
        }
    }

    fn load_from(brain: &schema::Brain, reader: &Reader) -> Option<Self> {
        let bark: Option<Bark> = Persist::load(&brain.bark, reader)?;
        let keys: Vec<(Key, bool)> = Persist::load(&brain.blackboard.outgoing, reader)?;
        let calls: Vec<AllyCall> = Persist::load(&brain.calls, reader)?;
        let mut requests = Vec::from_iter(bark.map(Request::Bark));
        requests.extend(keys.into_iter().map(|(key, is_written)| Request::ShareKey { key, is_written }));
        requests.extend(calls.into_iter().map(Request::CallAllies));
        requests.extend(matches!(brain.search, schema::SearchState::New(_)).then_some(Request::JoinSearch));
        Some(Self { requests, events: VecDeque::new() })
    }
}

crate::save::persist! {
    AllyCall as AllyCall { is_urgent, is_search, target, position, velocity, evidence, age }
}
