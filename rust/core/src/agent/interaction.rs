//! An agent's use of one smart object, from the claim to the end of the use.
//!
//! The agent walks there and keeps the time. Its simulation grants the claim, and starts and completes the use.

use std::sync::Arc;

use glam::Vec3;

use super::event::{AgentSignal, Warning};
use super::outbox::{ObjectRequest, Request};
use super::smart_object::{ObjectKind, SmartObject};
use super::trees::TreeSlot;
use super::{Agent, chores, duty, keys, movement, stimuli, trees};
use crate::base::{Changed, ObjectId, Shift, is_due};
use crate::behavior::tree::{Outcome, Status, Tree};
use crate::blackboard::{Key, Value};
use crate::locomotion::{MoveId, MoveRequest, MoveResult, MoveStatus};
use crate::save::numbered;

/// A claim lapses if its agent has not set off after this many seconds. A walk gets as many, besides its length.
const CLAIM_TIME: f64 = 30.0;
/// A walk may take this many times as long as a straight one.
const DETOUR_FACTOR: f32 = 4.0;
/// A body that others keep this near to its place has arrived, and one that is put twice as far off has left.
const NEAR_ENOUGH: f32 = 0.8;
/// The key in which an object's tree finds the object.
const OBJECT_KEY: &str = "smart_object";

numbered! {
    /// Why an agent uses an object. The last four are its own business, and take the place of its state's tree.
    Purpose {
        /// A task of a tree.
        Task,
        /// A stop of its route.
        PatrolStop,
        /// Its squad's search.
        Search,
        /// To pass the time.
        Activity,
        /// To put evidence right.
        Restore,
        /// It saw someone hide there.
        Uncover,
        /// To raise the alarm.
        Alarm,
    }
}

impl Purpose {
    pub(super) fn is_chore(self) -> bool {
        self >= Self::Activity
    }
}

numbered! {
    /// How far a use has got.
    UseStage {
        /// There is none.
        None,
        /// It waits for the answer to its claim.
        Asking,
        /// It holds the object.
        Claimed,
        /// It walks there.
        Going,
        /// It turns to face as its slot says.
        Turning,
        /// It waits for the use to start, which in a conversation takes a partner.
        Waiting,
        /// It uses the object.
        Using,
        /// Its time is up, and it waits for the use to take effect.
        Finishing,
        /// The use has taken effect.
        Completed,
        /// The claim was refused, or the use was cut short.
        Failed,
    }
}

/// A place at an object that an agent has been given.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The object.
    pub object: Arc<SmartObject>,
    /// Its slot, or with no slots a number that no other user has.
    pub slot: u32,
    /// Where to stand.
    pub place: Vec3,
    /// The level unit vector to face along.
    pub facing: Option<Vec3>,
    /// How far that place was from the slot or the object, which shows whether that has been moved.
    pub(crate) gap: f32,
    /// Where the partner of a conversation should be coming from.
    pub(crate) partner_from: Option<Vec3>,
}

/// An agent's use of a smart object.
#[derive(Clone, Debug, Default)]
pub struct Interaction {
    purpose: Purpose,
    stage: UseStage,
    /// The object that it has asked for, unless any that suits its purpose will do.
    wanted: Option<ObjectId>,
    claim: Option<Box<Claim>>,
    /// Whether it sets off as soon as it has the claim.
    goes: bool,
    speed: Option<f32>,
    move_id: MoveId,
    /// When the stage began, and when it must end.
    since: f64,
    deadline: f64,
    /// How many of a conversation's barks are past.
    barks_past: u32,
    has_tree_ended: bool,
    changed: Changed,
}

impl Interaction {
    /// Why it uses the object.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// How far it has got.
    pub fn stage(&self) -> UseStage {
        self.stage
    }

    /// The claim, for as long as the agent holds it.
    pub fn claim(&self) -> Option<&Claim> {
        self.claim.as_deref().filter(|_| (UseStage::Claimed..=UseStage::Finishing).contains(&self.stage))
    }

    /// The object that it holds.
    pub fn object(&self) -> Option<ObjectId> {
        self.claim().map(|claim| claim.object.id)
    }

    /// Whether the use has started, and has yet to end.
    pub fn is_using(&self) -> bool {
        matches!(self.stage, UseStage::Using | UseStage::Finishing)
    }

    /// Whether it is asking for an object, or holds one.
    pub(crate) fn is_busy(&self) -> bool {
        (UseStage::Asking..=UseStage::Finishing).contains(&self.stage)
    }

    /// The object that it has asked for by name, or has been given.
    pub(crate) fn wanted(&self) -> Option<ObjectId> {
        self.claim.as_ref().map(|claim| claim.object.id).or(self.wanted)
    }

    /// Whether it has waited its time for a partner, and has asked whether to wait on.
    pub(crate) fn is_out_of_patience(&self) -> bool {
        self.stage == UseStage::Waiting && self.deadline == f64::MAX
    }

    /// When the use under way will end.
    pub(crate) fn ends_at(&self) -> Option<f64> {
        self.is_using().then_some(self.deadline)
    }

    /// Whether a chore has the body, in place of the state's tree.
    pub(super) fn has_taken_over(&self) -> bool {
        self.purpose.is_chore() && self.claim.is_some()
    }

    pub(super) fn is_for(&self, purpose: Purpose) -> bool {
        self.purpose == purpose && self.stage != UseStage::None
    }

    /// The object's own tree, while that should run.
    pub(super) fn tree(&self) -> Option<&Arc<Tree<Agent>>> {
        self.claim.as_ref().filter(|_| self.stage == UseStage::Using && !self.has_tree_ended)?.object.tree.as_ref()
    }

    /// The status of a task that waits for the use. The tree is woken when that ends.
    pub(super) fn status(&self, purpose: Purpose) -> Status {
        match self.stage {
            _ if !self.is_for(purpose) => Status::FAILURE,
            UseStage::Completed => Status::SUCCESS,
            UseStage::Failed => Status::FAILURE,
            _ => Status::ASLEEP,
        }
    }

    /// When it next needs a thought, unless something wakes it.
    pub(super) fn next_step(&self) -> f64 {
        match self.stage {
            UseStage::Claimed | UseStage::Going | UseStage::Turning | UseStage::Waiting => self.deadline,
            UseStage::Using => self.next_bark().map_or(self.deadline, |(time, _)| time.min(self.deadline)),
            _ => f64::MAX,
        }
    }

    /// Takes the object as the game now has it.
    pub(super) fn refresh(&mut self, object: &Arc<SmartObject>) {
        if let Some(claim) = self.claim.as_mut().filter(|claim| claim.object.id == object.id) {
            claim.object = object.clone();
        }
    }

    pub(super) fn shift(&mut self, shift: &Shift) {
        if let Some(claim) = &mut self.claim {
            shift.apply(claim.partner_from.iter_mut().chain([&mut claim.place]));
        }
    }

    pub(super) fn take_changed(&mut self) -> bool {
        self.changed.take()
    }

    /// When a conversation's next bark is due, and the claim that has it. The barks share the time equally.
    fn next_bark(&self) -> Option<(f64, &Claim)> {
        let claim = self.claim.as_deref().filter(|claim| (self.barks_past as usize) < claim.object.barks.len())?;
        let share = f64::from(self.barks_past) / claim.object.barks.len() as f64;
        Some((self.since + share * f64::from(claim.object.duration), claim))
    }

    fn enter(&mut self, stage: UseStage, now: f64, deadline: f64) {
        self.stage = stage;
        self.since = now;
        self.deadline = deadline;
    }
}

/// Asks for an object, in place of any other. With none, the simulation picks one for the purpose.
pub(super) fn ask(agent: &mut Agent, purpose: Purpose, wanted: Option<ObjectId>, goes: bool) {
    drop_use(agent);
    let stage = if agent.can_move() { UseStage::Asking } else { UseStage::Failed };
    agent.interaction = Interaction { purpose, stage, wanted, goes, ..Interaction::default() };
    agent.outbox.request(Request::Object(ObjectRequest::Claim));
}

/// Has the agent go to the object that it holds or has asked for. With no speed, it goes at its state's.
pub(super) fn set_off(agent: &mut Agent, speed: Option<f32>) {
    agent.interaction.goes = true;
    agent.interaction.speed = speed;
    if agent.interaction.stage == UseStage::Claimed {
        start_walk(agent);
    }
}

/// For the exit of whatever began a use: ends it, unless another has taken its place.
pub(super) fn end(agent: &mut Agent, purpose: Purpose) {
    if agent.interaction.is_for(purpose) {
        drop_use(agent);
    }
}

/// Cuts short any use, and gives up its claim.
pub(crate) fn cancel(agent: &mut Agent) {
    if agent.interaction.is_busy() {
        close(agent, UseStage::Failed);
    }
}

/// Takes the answer to a claim.
pub(super) fn answer(agent: &mut Agent, claim: Option<Box<Claim>>) {
    let Some(claim) = claim else { return cancel(agent) };
    if agent.interaction.purpose.is_chore() {
        chores::take_over(agent);
    }
    agent.interaction.claim = Some(claim);
    agent.interaction.enter(UseStage::Claimed, agent.now, agent.now + CLAIM_TIME);
    agent.interaction.changed.mark();
}

/// Learns that a conversation's partner has set out from a place, and gives it the time to come.
pub(super) fn expect_partner(agent: &mut Agent, from: Vec3) {
    let Some(claim) = &mut agent.interaction.claim else { return };
    claim.partner_from = Some(from);
    if agent.interaction.stage == UseStage::Waiting {
        agent.interaction.deadline = duty::patient_until(agent, Some(from));
    }
}

/// Leaves a conversation that nobody has come to, and goes to look for whoever should have.
pub(super) fn give_up_on_partner(agent: &mut Agent) {
    let Some((object, from)) = agent.interaction.claim().map(|claim| (claim.object.id, claim.partner_from)) else {
        return;
    };
    agent.chores.avoid(object, agent.now);
    cancel(agent);
    if let Some(place) = from {
        stimuli::miss_ally(agent, place);
    }
}

/// Starts the use.
pub(super) fn begin(agent: &mut Agent) {
    let Some(object) = agent.interaction.claim().map(|claim| claim.object.clone()) else { return };
    let sleeps = agent.interaction.purpose == Purpose::Activity && duty::is_bedtime(agent);
    let is_open_ended = !object.is_conversation() && (sleeps || (object.duration == 0.0 && object.tree.is_some()));
    let deadline = if is_open_ended { f64::MAX } else { agent.now + f64::from(object.duration) };
    agent.interaction.enter(UseStage::Using, agent.now, deadline);
    if let Some(tree) = &object.tree {
        agent.declare(tree.plan());
        keys::write(agent, Key::named(OBJECT_KEY), Value::Object(object.id));
        agent.blackboard.set_place(Key::named(OBJECT_KEY), Some(object.origin.position));
    }
}

/// Ends the use under way now, as if its time were up.
pub(super) fn finish_early(agent: &mut Agent) {
    if agent.interaction.stage == UseStage::Using {
        agent.interaction.deadline = agent.now;
    }
}

/// Learns that the use has taken effect.
pub(super) fn complete(agent: &mut Agent) {
    close(agent, UseStage::Completed);
}

/// The object's tree has ended. A failure ends the use, and so does a success if the object has no duration.
pub(super) fn note_tree_end(agent: &mut Agent, outcome: Outcome) {
    agent.interaction.has_tree_ended = true;
    if outcome == Outcome::Failure {
        cancel(agent);
    } else if agent.interaction.claim().is_some_and(|claim| claim.object.duration == 0.0) {
        finish_early(agent);
    }
}

/// Moves on to the next stage, if this one is over.
pub(super) fn advance(agent: &mut Agent) {
    let Interaction { stage, goes, move_id, deadline, .. } = agent.interaction;
    let Some(claim) = agent.interaction.claim() else { return };
    let (object, facing, partner_from) = (claim.object.id, claim.facing, claim.partner_from);
    let distance = agent.distance_to(claim.place);
    let is_seat = !claim.object.slots.is_empty() && matches!(claim.object.kind, ObjectKind::Activity);
    // An object's tree may move its user.
    let has_left = stage > UseStage::Going && distance > 2.0 * NEAR_ENOUGH && claim.object.tree.is_none();
    if goes && (has_left || agent.is_stunned() || agent.locomotion.has_order() || !agent.can_move()) {
        return cancel(agent);
    }
    let is_late = is_due(deadline, agent.now);
    match (stage, agent.locomotion.move_status(move_id)) {
        (UseStage::Claimed, _) if goes => start_walk(agent),
        (UseStage::Claimed, _) if is_late => cancel(agent),
        (UseStage::Going, MoveStatus::UnderWay) if !is_late => {}
        // A move also arrives beside someone who stands on its goal, which is no place to sit.
        (UseStage::Going, MoveStatus::Ended(MoveResult::Arrived)) if is_seat && distance > NEAR_ENOUGH => {
            agent.chores.avoid(object, agent.now);
            cancel(agent);
        }
        (UseStage::Going, status) if status == MoveStatus::Ended(MoveResult::Arrived) || distance <= NEAR_ENOUGH => {
            agent.locomotion.release_move(move_id);
            let turned_at = movement::turn_to(agent, facing);
            agent.interaction.enter(UseStage::Turning, agent.now, turned_at);
        }
        (UseStage::Going, MoveStatus::None | MoveStatus::Ended(MoveResult::Cancelled)) => cancel(agent),
        (UseStage::Going, status) => {
            if status != MoveStatus::Ended(MoveResult::Unreachable) {
                agent.emit(Warning::ObjectBlocked(object, agent.feet()));
            }
            agent.chores.avoid(object, agent.now);
            cancel(agent);
        }
        (UseStage::Turning, _) if is_late => {
            let patient_until = duty::patient_until(agent, partner_from);
            agent.interaction.enter(UseStage::Waiting, agent.now, patient_until);
            agent.outbox.request(Request::Object(ObjectRequest::Update(object)));
        }
        (UseStage::Waiting, _) if is_late => {
            agent.interaction.deadline = f64::MAX;
            agent.outbox.request(Request::Object(ObjectRequest::Update(object)));
        }
        (UseStage::Using, _) => {
            say_due_barks(agent);
            if is_late {
                agent.interaction.stage = UseStage::Finishing;
                agent.outbox.request(Request::Object(ObjectRequest::Update(object)));
            }
        }
        _ => {}
    }
}

fn start_walk(agent: &mut Agent) {
    let Some(goal) = agent.interaction.claim().map(|claim| claim.place) else { return };
    let speed = agent.interaction.speed;
    let pace = speed.unwrap_or_else(|| agent.state().speed(agent.profile())).max(0.1);
    let deadline = agent.now + CLAIM_TIME + f64::from(DETOUR_FACTOR * agent.distance_to(goal) / pace);
    let id = movement::start_move(agent, MoveRequest { goal, speed, is_exact: true, ..MoveRequest::default() });
    agent.interaction.move_id = id;
    let is_under_way = agent.locomotion.move_status(id) == MoveStatus::UnderWay;
    agent.interaction.enter(UseStage::Going, agent.now, if is_under_way { deadline } else { agent.now });
}

/// The user of the first slot speaks first.
fn say_due_barks(agent: &mut Agent) {
    while let Some((_, claim)) = agent.interaction.next_bark().filter(|&(time, _)| is_due(time, agent.now)) {
        let index = agent.interaction.barks_past;
        let own = (index % 2 == claim.slot % 2).then(|| claim.object.barks[index as usize].clone());
        agent.interaction.barks_past += 1;
        if let Some(bark) = own.filter(|bark| !bark.is_empty()) {
            agent.emit(AgentSignal::Said(bark));
        }
    }
}

fn close(agent: &mut Agent, stage: UseStage) {
    let held = agent.interaction.claim().map(|claim| (claim.object.id, claim.object.tree.is_some()));
    let was_using = agent.interaction.is_using();
    agent.interaction.stage = stage;
    agent.interaction.changed.mark();
    agent.locomotion.release_move(agent.interaction.move_id);
    let Some((object, has_tree)) = held else { return };
    agent.outbox.request(Request::Object(ObjectRequest::Update(object)));
    if was_using {
        trees::restart(agent, TreeSlot::Object);
    }
    if was_using && has_tree {
        keys::write(agent, Key::named(OBJECT_KEY), Value::Null);
    }
}

/// Ends any use, and forgets how it ended. A chore gives the body back to the state's tree.
pub(super) fn drop_use(agent: &mut Agent) {
    cancel(agent);
    let old = std::mem::take(&mut agent.interaction);
    if old.purpose.is_chore() {
        chores::note_end(agent, &old);
    }
    if old.has_taken_over() {
        trees::restart(agent, TreeSlot::State);
    }
}

crate::save::persist! {
    Interaction as Interaction {
        purpose, stage, wanted, claim, goes, speed, move_id, since, deadline, barks_past, has_tree_ended,
    } - unsaved { changed }
    Claim as Claim { object, slot, place, facing, gap, partner_from }
}
