//! All that reaches an agent from outside, whether the game or its simulation sends it.

use std::sync::Arc;

use glam::Vec3;

use super::bark::Bark;
use super::chores::SeenHiding;
use super::duty::{AlarmOrders, Relief};
use super::event::{AgentSignal, EngineWork, Warning};
use super::interaction::Claim;
use super::outbox::AllyCall;
use super::smart_object::SmartObject;
use super::social::SocialMessage;
use super::stimuli::Discovery;
use super::{Agent, attention, cover, decision, duty, interaction, keys, posture, social, stimuli};
use crate::base::{Name, ObjectId, Shift, is_due};
use crate::behavior::chart::State;
use crate::blackboard::{Key, Value};
use crate::perception::Stimulus;
use crate::query::{QueryDebugInfo, QueryResult, QueryStage};
use crate::search::{SearchOrder, SearchRole};

/// Something that an agent is told.
#[derive(Debug)]
pub(crate) enum Message {
    // From the game. Each has taken effect by the time that the game's call returns.
    Reconfigured,
    ChartEvent(Name),
    SetTarget(ObjectId, Vec3),
    Forget(ObjectId),
    LoseSight,
    RaiseAlert(f32),
    Investigate(Vec3),
    /// A stimulus that no sense has made.
    Reported(Stimulus),
    Damage {
        stimulus: Stimulus,
        is_friend: bool,
    },

    // From the world.
    Sensed(Stimulus),
    Evidence(Discovery),
    /// It has seen someone being hurt at this place.
    Witnessed(ObjectId, Vec3),
    /// A friend is waking it.
    Roused,
    /// An object in a key is now here, or has no place.
    ObjectMoved(Key, Option<Vec3>),
    /// A key has a new value: the squad's, or null for an object that is gone.
    KeyValue(Key, Value),
    AllyCall(AllyCall),
    /// Whether a squadmate is already checking on what has lured it.
    LureCovered(bool),

    // Answers to its requests.
    AttackToken {
        is_granted: bool,
    },
    QueryStage(u32, QueryStage),
    /// A query has ended, and may have reserved its best place.
    QueryDone {
        number: u32,
        results: Vec<QueryResult>,
        reserved: Option<Vec3>,
        debug_info: Option<QueryDebugInfo>,
    },
    QueryTooLarge,
    BarkAllowed(Bark),
    MayAdvance,
    SearchApplied,
    /// The number of the search that it is in, or none if there is no map to search.
    SearchJoined(Option<u32>),
    SearchOrder(SearchRole, SearchOrder),
    Object(ObjectMessage),
    Social(SocialMessage),
}

/// Something that an agent is told about smart objects, alarms or shifts. It thinks about each at once.
#[derive(Debug)]
pub(crate) enum ObjectMessage {
    /// The answer to its claim.
    Claim(Option<Box<Claim>>),
    /// The answer to its object search, and where that object is.
    Found(Option<(ObjectId, Vec3)>),
    /// It cannot get to this object.
    OutOfReach(ObjectId),
    /// The game has changed the object that it holds.
    Changed(Arc<SmartObject>),
    /// It no longer holds its object.
    Revoked,
    /// Someone will be waiting to talk to it at this object.
    Invited(ObjectId),
    /// Its partner should be coming from here.
    PartnerComing(Vec3),
    /// Its time to wait is up, and nobody is coming.
    NoPartner,
    Begin,
    Completed,
    SawHiding(SeenHiding),
    Orders(Option<Box<AlarmOrders>>),
    Relief(Relief),
    /// It may leave its post, at this time of day.
    Relieved {
        time: f32,
        has_relief_come: bool,
    },
    /// It has come to a post, and the last to keep that is leaving.
    TookOverPost,
    Warning(Warning),
}

/// How soon an agent acts on a message.
pub(super) enum Reaction {
    /// It changes nothing that a decision depends on.
    None,
    /// It thinks at this time.
    ThinkAt(f64),
    /// It decides at once.
    Decide,
}

/// The stimuli that are on their way to an agent, and when each arrives. Every other message is handled on receipt.
#[derive(Clone, Debug, Default)]
pub(super) struct Inbox {
    delayed: Vec<(f64, Stimulus)>,
}

impl Inbox {
    pub fn delay(&mut self, stimulus: Stimulus, until: f64) {
        self.delayed.push((until, stimulus));
    }

    pub fn has_any_about(&self, source: Option<ObjectId>) -> bool {
        self.delayed.iter().any(|(_, stimulus)| stimulus.source == source)
    }

    pub fn next_arrival(&self) -> f64 {
        self.delayed.iter().fold(f64::MAX, |next, &(at, _)| next.min(at))
    }

    pub fn take_due(&mut self, now: f64) -> Option<Stimulus> {
        let index = self.delayed.iter().position(|&(at, _)| is_due(at, now))?;
        Some(self.delayed.remove(index).1)
    }

    pub fn forget(&mut self, someone: ObjectId) {
        self.delayed.retain(|(_, stimulus)| stimulus.source != Some(someone));
    }

    pub fn shift(&mut self, shift: &Shift) {
        shift.apply(self.delayed.iter_mut().map(|(_, stimulus)| &mut stimulus.position));
    }

    pub fn clear(&mut self) {
        self.delayed.clear();
    }
}

/// Hands an agent a message. Returns when it should next think because of that, on its own clock.
pub(crate) fn receive(agent: &mut Agent, message: Message) -> Option<f64> {
    let is_call = matches!(message, Message::AllyCall(_));
    let reaction = handle(agent, message);
    // A call reaches every ally in range, and most ignore it. Looking for changes would read much of each of them.
    if is_call && matches!(reaction, Reaction::None) {
        return None;
    }
    agent.edit(|agent| match reaction {
        Reaction::None => None,
        Reaction::ThinkAt(time) => Some(time),
        Reaction::Decide => {
            decision::decide(agent);
            Some(agent.now)
        }
    })
}

fn handle(agent: &mut Agent, message: Message) -> Reaction {
    let soon = Reaction::ThinkAt(agent.now);
    match message {
        Message::SetTarget(..) | Message::RaiseAlert(_) | Message::Investigate(_) | Message::Reported(_)
            if agent.state() == State::Disabled =>
        {
            Reaction::None
        }
        Message::Reconfigured => Reaction::Decide,
        Message::ChartEvent(event) => {
            agent.machine.send(event);
            Reaction::Decide
        }
        Message::SetTarget(target, position) => {
            social::witnessing::expect(agent, target);
            attention::set_target(agent, target, position)
        }
        Message::Forget(someone) => attention::forget(agent, someone),
        Message::LoseSight => attention::lose_sight(agent),
        Message::RaiseAlert(amount) => stimuli::raise_alert(agent, amount),
        Message::Investigate(place) => stimuli::investigate(agent, place),
        Message::Reported(stimulus) => stimuli::take_report(agent, &stimulus),
        Message::Damage { stimulus, is_friend } => stimuli::take_damage(agent, stimulus, is_friend),

        Message::Sensed(stimulus) => {
            stimuli::perceive(agent, stimulus);
            soon
        }
        Message::Evidence(discovery) => {
            stimuli::find_evidence(agent, discovery);
            soon
        }
        Message::Witnessed(victim, position) => {
            stimuli::witness(agent, victim, position);
            soon
        }
        Message::Roused => {
            posture::rouse(agent);
            soon
        }
        Message::MayAdvance => {
            cover::allow_advance(agent);
            soon
        }
        Message::ObjectMoved(key, place) => {
            agent.blackboard.set_place(key, place);
            Reaction::None
        }
        Message::KeyValue(key, value) => {
            if keys::write(agent, key, value) {
                soon
            } else {
                Reaction::None
            }
        }
        Message::AllyCall(call) => stimuli::hear_ally(agent, call),
        Message::LureCovered(is_covered) => {
            attention::choose_role(agent, is_covered);
            Reaction::None
        }

        Message::AttackToken { is_granted } => {
            agent.holdings.answer_token(is_granted, agent.targeting.target(), agent.now);
            Reaction::None
        }
        Message::QueryStage(number, stage) => {
            advance_query(agent, number, stage);
            Reaction::None
        }
        Message::QueryDone { number, results, reserved, debug_info } => {
            if let Some((journal, debug_info)) = agent.journal.as_mut().zip(debug_info) {
                journal.note_query(number, debug_info, agent.now);
            }
            if reserved.is_some() {
                agent.holdings.set_place(reserved);
            }
            advance_query(agent, number, QueryStage::Done(results));
            soon
        }
        Message::QueryTooLarge => {
            agent.emit(Warning::TooManySamples);
            Reaction::None
        }
        Message::BarkAllowed(bark) => {
            agent.emit(AgentSignal::Barked(bark));
            Reaction::None
        }
        Message::SearchApplied => {
            agent.search.note_application();
            Reaction::None
        }
        Message::SearchJoined(search) => {
            agent.search.join(search);
            soon
        }
        Message::SearchOrder(role, order) => {
            agent.search.take_order(role, order);
            soon
        }
        Message::Object(message) => {
            handle_object_message(agent, message);
            soon
        }
        Message::Social(message) => {
            social::handle(agent, message);
            soon
        }
    }
}

fn handle_object_message(agent: &mut Agent, message: ObjectMessage) {
    match message {
        ObjectMessage::Claim(claim) => interaction::answer(agent, claim),
        ObjectMessage::Found(found) => agent.object_search.set_answer(found),
        ObjectMessage::OutOfReach(object) => agent.chores.avoid(object, agent.now),
        ObjectMessage::Changed(object) => agent.interaction.refresh(&object),
        ObjectMessage::Revoked => interaction::cancel(agent),
        ObjectMessage::Invited(object) => agent.chores.take_invitation(object),
        ObjectMessage::PartnerComing(from) => interaction::expect_partner(agent, from),
        ObjectMessage::NoPartner => interaction::give_up_on_partner(agent),
        ObjectMessage::TookOverPost => duty::take_over_post(agent),
        ObjectMessage::Begin => interaction::begin(agent),
        ObjectMessage::Completed => interaction::complete(agent),
        ObjectMessage::SawHiding(seen) => agent.chores.note_hiding(seen),
        ObjectMessage::Orders(orders) => duty::take_orders(agent, orders),
        ObjectMessage::Relief(relief) => duty::expect_relief(agent, relief),
        ObjectMessage::Relieved { time, has_relief_come } => duty::relieve(agent, time, has_relief_come),
        ObjectMessage::Warning(warning) => agent.emit(warning),
    }
}

fn advance_query(agent: &mut Agent, number: u32, stage: QueryStage) {
    if agent.queries.advance(number, stage) {
        agent.emit(EngineWork::QueryAdvanced(number));
    }
}

crate::save::persist_in_brain! {
    Inbox { delayed => perception.inbox }
}
