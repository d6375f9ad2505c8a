//! One body's AI, as a struct of components.
//!
//! An agent knows nothing of other agents or of the world, so it can be kept, and given orders, outside any
//! simulation. The world reaches it through its [`inbox`], and it answers through its [`outbox`].
//!
//! Each component keeps its own fields private. Logic that spans components is in functions, one file for each topic.

mod attention;
mod bark;
mod calls;
pub(crate) mod chores;
mod combat;
mod commands;
mod components;
mod config;
pub(crate) mod cover;
pub(crate) mod decision;
pub(crate) mod duty;
pub(crate) mod engagement;
mod event;
mod gaze;
mod holdings;
pub(crate) mod inbox;
pub(crate) mod interaction;
mod journal;
mod keys;
pub(crate) mod leash;
pub(crate) mod movement;
#[doc(hidden)]
pub mod nodes;
mod object_search;
pub(crate) mod outbox;
mod post;
mod posture;
mod proxy;
mod queries;
pub mod routine;
pub(crate) mod saving;
mod search_progress;
pub(crate) mod sensing;
pub(crate) mod shifting;
pub mod smart_object;
pub(crate) mod social;
pub(crate) mod stimuli;
#[doc(hidden)]
pub mod tasks;
pub(crate) mod trees;

use std::sync::Arc;

pub use bark::Bark;
use calls::Calls;
use chores::Chores;
use combat::Combat;
pub use combat::Vitals;
pub use components::{Component, ComponentSet};
pub use config::AgentConfig;
use duty::Duty;
use engagement::Engagement;
pub use event::{AgentSignal, EngineWork, Event, Warning};
use glam::Vec3;
use holdings::Holdings;
pub(crate) use holdings::Reservable;
use inbox::Inbox;
pub use interaction::{Claim, Interaction, Purpose, UseStage};
use journal::Journal;
pub use journal::{Ray, StateChange};
pub use keys::WriteRefused;
use object_search::ObjectSearch;
use outbox::Outbox;
pub use post::Post;
use posture::Posture;
pub use proxy::Activity;
pub(crate) use proxy::ProxyUpdate;
use queries::QueryRequests;
pub use saving::LoadMismatch;
use search_progress::SearchProgress;
use smart_object::AlarmPhase;
pub use social::{Attitude, Social};
use trees::Trees;
pub use trees::{TreeSlot, UpdateMode, run_tree};

use crate::base::{Name, ObjectId, Pose, Random, Squad};
use crate::behavior::Owner;
use crate::behavior::chart::{State, StateMachine};
use crate::behavior::tree::{Host, Label, NodeReport, Runner, ScriptCall, ScriptNode, Status, Tree};
use crate::blackboard::{Blackboard, Key, Value};
use crate::config::profile::Profile;
use crate::knowledge::{Awareness, FalseAlarms, Memory, Stage, Targeting};
use crate::locomotion::patrol::{PatrolProgress, Route};
use crate::locomotion::{Locomotion, Movement};
use crate::perception::{Eye, Sense, Senses};
use crate::search::SearchRole;

/// One body's AI.
#[derive(Clone, Debug)]
pub struct Agent {
    config: AgentConfig,
    /// The seconds that it has been simulated. It stands still while the agent is paused.
    now: f64,
    pose: Pose,
    random: Random,
    vitals: Vitals,

    senses: Senses,
    awareness: Awareness,
    memory: Memory,
    targeting: Targeting,
    false_alarms: FalseAlarms,

    blackboard: Blackboard,
    machine: StateMachine,
    stage: Stage,
    trees: Trees,

    locomotion: Locomotion,
    patrol: PatrolProgress,
    post: Post,
    combat: Combat,
    posture: Posture,
    engagement: Option<Box<Engagement>>,
    calls: Calls,
    holdings: Holdings,
    queries: QueryRequests,
    search: SearchProgress,
    duty: Duty,
    chores: Chores,
    interaction: Interaction,
    object_search: ObjectSearch,
    social: Option<Box<Social>>,

    inbox: Inbox,
    outbox: Outbox,
    /// What a proxy's authority says that it is doing.
    reported_activity: Option<Activity>,
    journal: Option<Box<Journal>>,
}

impl Agent {
    /// An agent that has never been simulated.
    pub fn new(config: AgentConfig) -> Self {
        Self {
            config,
            now: 0.0,
            pose: Pose::default(),
            random: Random::default(),
            vitals: Vitals::default(),
            senses: Senses::default(),
            awareness: Awareness::default(),
            memory: Memory::default(),
            targeting: Targeting::default(),
            false_alarms: FalseAlarms::default(),
            blackboard: Blackboard::default(),
            machine: StateMachine::default(),
            stage: Stage::default(),
            trees: Trees::default(),
            locomotion: Locomotion::default(),
            patrol: PatrolProgress::default(),
            post: Post::default(),
            combat: Combat::default(),
            posture: Posture::default(),
            engagement: None,
            calls: Calls::default(),
            holdings: Holdings::default(),
            queries: QueryRequests::default(),
            search: SearchProgress::default(),
            duty: Duty::default(),
            chores: Chores::default(),
            interaction: Interaction::default(),
            object_search: ObjectSearch::default(),
            social: None,
            inbox: Inbox::default(),
            outbox: Outbox::default(),
            reported_activity: None,
            journal: None,
        }
    }

    /// Changes the agent, and then brings up to date whatever depends on the components that have changed.
    ///
    /// Every command, message and task runs inside this, so none of them has to wake a tree or write a built-in key.
    #[inline]
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> R {
        let result = change(self);
        self.propagate_changes();
        result
    }

    fn propagate_changes(&mut self) {
        let affects_tasks = self.locomotion.take_changed()
            | self.combat.take_changed()
            | self.holdings.take_changed()
            | self.queries.take_changed()
            | self.search.take_changed()
            | self.interaction.take_changed()
            | self.object_search.take_changed()
            | self.social.as_mut().is_some_and(|social| social.take_changed())
            | self.false_alarms.take_changed();
        if affects_tasks {
            self.trees.wake();
        }
        if self.take_key_changes() {
            keys::publish(self);
        }
    }

    /// Whether something that a built-in key shows has changed outside a decision.
    fn take_key_changes(&mut self) -> bool {
        self.post.take_changed() | self.patrol.take_changed() | self.combat.take_stance_changed()
    }

    /// Queues an event, unless there is neither a node to emit it nor a peer to tell.
    fn emit(&mut self, event: impl Into<Event>) {
        let event = event.into();
        let is_for_peers = self.config.is_replicated && !matches!(event, Event::Signal(AgentSignal::ValueChanged(_)));
        let components = event.components();
        if is_for_peers || components.is_empty() || components.iter().any(|&it| self.config.components.has(it)) {
            self.outbox.push_event(event);
        }
    }
}

/// Its components, to read.
impl Agent {
    /// What the game has configured.
    pub fn config(&self) -> &AgentConfig {
        &self.config
    }

    /// Its tuning.
    pub fn profile(&self) -> &Profile {
        &self.config.profile
    }

    /// Its own clock.
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Where the body was when it was last read.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Its health and ammunition.
    pub fn vitals(&self) -> Vitals {
        self.vitals
    }

    /// Its eyes and ears.
    pub fn senses(&self) -> &Senses {
        &self.senses
    }

    /// Its meter.
    pub fn awareness(&self) -> &Awareness {
        &self.awareness
    }

    /// What it remembers.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// Its keys.
    pub fn blackboard(&self) -> &Blackboard {
        &self.blackboard
    }

    /// How it is moving.
    pub fn locomotion(&self) -> &Locomotion {
        &self.locomotion
    }

    /// Its attack, stun and healing.
    pub fn combat(&self) -> &Combat {
        &self.combat
    }

    /// Where it belongs.
    pub fn post(&self) -> &Post {
        &self.post
    }

    /// Its use of a smart object.
    pub fn interaction(&self) -> &Interaction {
        &self.interaction
    }

    /// What it knows of crimes, and whom it follows or escorts.
    pub fn social(&self) -> &Social {
        self.social.as_deref().unwrap_or_else(|| Social::none())
    }

    /// Its notes for a debugger, while it keeps any.
    pub fn journal(&self) -> Option<&Journal> {
        self.journal.as_deref()
    }

    pub(crate) fn patrol(&self) -> &PatrolProgress {
        &self.patrol
    }

    pub(crate) fn holdings(&self) -> &Holdings {
        &self.holdings
    }

    pub(crate) fn queries(&self) -> &QueryRequests {
        &self.queries
    }

    pub(crate) fn search(&self) -> &SearchProgress {
        &self.search
    }

    pub(crate) fn duty(&self) -> &Duty {
        &self.duty
    }

    pub(crate) fn chores(&self) -> &Chores {
        &self.chores
    }

    pub(crate) fn object_search(&self) -> &ObjectSearch {
        &self.object_search
    }

    pub(crate) fn outbox(&self) -> &Outbox {
        &self.outbox
    }
}

/// What follows from its components.
impl Agent {
    /// The current built-in state.
    pub fn state(&self) -> State {
        self.machine.state()
    }

    /// The name of the current state, which may be a nested one.
    pub fn state_name(&self) -> Name {
        self.config.chart.state(self.machine.index()).name.clone()
    }

    /// The seconds since the state last changed.
    pub fn time_in_state(&self) -> f64 {
        self.now - self.machine.entered_at()
    }

    /// The meter's stage, or the state's if that is higher.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Whom it is after.
    pub fn target(&self) -> Option<ObjectId> {
        self.targeting.target()
    }

    /// Where the latest target was last known to be.
    pub fn last_known_location(&self) -> Option<Vec3> {
        self.targeting.last_known()
    }

    /// Whether the target is in sight.
    pub fn sees_target(&self) -> bool {
        self.target().is_some_and(|target| self.memory.in_sight(target, self.now))
    }

    /// Whether a sense is at work.
    pub fn can_sense(&self, sense: Sense) -> bool {
        self.state() != State::Disabled
            && self.config.components.runs(Component::Perception)
            && self.senses.is_on(sense, self.profile())
    }

    /// The eye that it sees with when its body has this one: lower in a crouch, and tilted toward what it attends to.
    pub fn gaze(&self, eye: Eye) -> Eye {
        gaze::adjust(self, eye)
    }

    /// From 0 to 1: health, times a factor for ammunition and one for alertness.
    pub fn combat_readiness(&self) -> f32 {
        self.vitals.health * (0.5 + 0.5 * self.vitals.ammo) * (0.5 + 0.5 * self.awareness.level())
    }

    /// Its part in a search, or in checking on a noise.
    pub fn role(&self) -> SearchRole {
        self.search.role()
    }

    /// What it is in the middle of. A proxy gives what its authority has told it.
    pub fn activity(&self) -> Activity {
        self.reported_activity.filter(|_| self.config.is_proxy).unwrap_or_else(|| Activity {
            sees_target: self.sees_target(),
            is_attacking: self.combat.is_attacking(),
            is_healing: self.combat.is_healing(),
            is_crouching: self.posture.is_crouching(),
            is_reloading: self.combat.is_reloading(),
            is_unconscious: self.posture.is_unconscious(),
            is_stunned: self.is_stunned(),
            is_asleep: duty::is_asleep(self),
            is_panicking: self.social().civilian().is_panicking(),
            is_stripped: self.social().is_stripped(),
            role: self.role(),
            link_kind: self.locomotion.link_kind(),
        })
    }

    /// Whether Wary moves the body. A disabled one is left to the game, unless it is down and so must fall.
    pub fn is_driven(&self) -> bool {
        self.movement().is_driven() && (self.state() != State::Disabled || self.is_down())
    }

    /// Whether it has been knocked out, and has yet to wake.
    pub fn is_unconscious(&self) -> bool {
        self.reported_activity.map_or(self.posture.is_unconscious(), |activity| activity.is_unconscious)
    }

    /// Whether it is dead or unconscious.
    pub fn is_down(&self) -> bool {
        self.config.is_dead || self.is_unconscious()
    }

    /// How tall the body should be, while it crouches or lies unconscious.
    pub fn lowered_height(&self) -> Option<f32> {
        match self.activity() {
            Activity { is_unconscious: true, .. } => Some(2.0 * self.config.shape.radius),
            Activity { is_crouching: true, .. } => posture::crouch_height(self),
            _ => None,
        }
    }

    /// Where it has cover from its target, and whether it has a line of fire. For a debugger.
    pub fn fight_summary(&self) -> (Option<Vec3>, bool) {
        (cover::place(self), engagement::has_line_of_fire(self))
    }

    /// The index of its routine's entry, whether it waits for its relief, and the phase of its alarm. For a debugger.
    pub fn duty_summary(&self) -> (Option<usize>, bool, AlarmPhase) {
        (self.duty.entry_index(), self.duty.is_waiting_for_relief(), self.duty.alarm_phase())
    }

    /// The route in force: an alarm's, its routine's or its own.
    pub fn route(&self) -> Option<&Arc<Route>> {
        self.duty.route(&self.config)
    }

    /// What multiplies the range of its sight and hearing, and its speed of detection. It is 1 unless it is asleep.
    pub fn acuity(&self) -> f32 {
        let is_asleep = self.reported_activity.map_or_else(|| duty::is_asleep(self), |activity| activity.is_asleep);
        if is_asleep { self.profile().sleep_factor } else { 1.0 }
    }

    /// Whether it has yet to have its first tick.
    pub fn is_new(&self) -> bool {
        self.post.spawn().is_none()
    }

    /// Whether a tree has started and not ended.
    pub fn is_running(&self, slot: TreeSlot) -> bool {
        self.trees.is_running(slot)
    }

    /// The tree that a debugger shows for a slot. A runner's is shown after it has ended, too.
    pub fn shown_tree(&self, slot: TreeSlot) -> Option<&Arc<Tree<Self>>> {
        if slot == TreeSlot::Runner { self.config.tree.as_ref() } else { trees::tree_in(self, slot) }
    }

    /// The nodes of that tree as its author wrote them, with what each has done.
    pub fn outline(&self, slot: TreeSlot) -> Vec<NodeReport<'_>> {
        let (now, since) = (trees::clock(self, slot), self.watched_since().unwrap_or(self.now));
        self.shown_tree(slot).map(|tree| self.trees.runner(slot).outline(tree, since, now)).unwrap_or_default()
    }

    /// For each of those nodes, its utility score, if it has one.
    pub fn scores(&self, slot: TreeSlot) -> impl Iterator<Item = Option<f32>> {
        self.shown_tree(slot).into_iter().flat_map(|tree| Runner::scores(tree, &self.blackboard))
    }

    /// Every key, and what it holds.
    pub fn keys(&self) -> impl Iterator<Item = (Name, &Value)> {
        let added = self.blackboard.added_keys().map(|declared| declared.key);
        Key::built_in().chain(added).map(|key| (key.name(), self.blackboard.get(key)))
    }

    /// Whether any event is waiting for the game.
    pub fn has_events(&self) -> bool {
        self.outbox.has_events()
    }

    /// The place that a key stands for. For the target, that is where it is believed to be.
    pub(crate) fn place(&self, key: Key) -> Option<Vec3> {
        match (key, self.blackboard.get(key)) {
            (_, point @ (Value::Point(_) | Value::Pixel(_))) => self.config.point_in(point),
            (Key::TARGET_ACTOR, Value::Object(_)) => self.targeting.last_known(),
            (Key::SELF_ACTOR, _) => Some(self.pose.position),
            _ => self.blackboard.place(key),
        }
    }

    /// The place that a small disturbance is drawing it to, if it is free to be drawn.
    pub(crate) fn lure(&self) -> Option<Vec3> {
        self.targeting.place().filter(|_| self.false_alarms.is_lured() && self.state() <= State::Suspicious)
    }

    pub(crate) fn holds(&self, reserved: Reservable) -> bool {
        match reserved {
            Reservable::AttackToken(target) => self.holdings.holds_token(target) && self.target() == Some(target),
            Reservable::Place(place) => self.holdings.place() == Some(place),
            Reservable::Person(person) => self.social().reserved_person() == Some(person),
            Reservable::Object(object) => self.interaction.object() == Some(object),
        }
    }

    /// The post in force: its routine's, or else its own.
    pub(crate) fn home(&self) -> Option<Vec3> {
        self.duty.post(&self.config).map(|post| post.position).or(self.post.home())
    }

    pub(crate) fn hearing_sensitivity(&self) -> f32 {
        self.profile().hearing_sensitivity * self.acuity()
    }

    pub(crate) fn squad(&self) -> Squad {
        (self.profile().faction.clone(), self.blackboard.squad().cloned())
    }

    pub(crate) fn is_in(&self, (faction, name): &Squad) -> bool {
        self.profile().faction == *faction && self.blackboard.squad() == name.as_ref()
    }

    pub(crate) fn is_in_nested_state(&self) -> bool {
        self.machine.index() != self.state() as usize
    }

    pub(crate) fn movement(&self) -> Movement {
        self.config.effective_movement()
    }

    pub(crate) fn can_move(&self) -> bool {
        self.movement() != Movement::None
    }

    /// Whether it is in the middle of telling its allies of a piece of evidence.
    pub(crate) fn is_calling_about(&self, evidence: ObjectId) -> bool {
        self.calls.is_about(evidence)
    }

    /// Whether it could bear on any target's status.
    pub(crate) fn has_concerns(&self) -> bool {
        self.awareness.level() > 0.0
            || !(self.state().is_calm() || self.state() == State::Disabled)
            || self.social.as_ref().is_some_and(|social| !social.known_crimes().is_empty())
    }

    pub(crate) fn feet(&self) -> Vec3 {
        self.config.shape.feet(self.pose.position)
    }

    pub(crate) fn distance_to(&self, point: Vec3) -> f32 {
        self.config.shape.reach_to(self.feet(), point)
    }

    pub(crate) fn is_stunned(&self) -> bool {
        self.combat.stun_left(self.now) > 0.0
    }

    fn walkable_route(&self) -> Option<&Route> {
        self.route().filter(|_| self.can_move()).map(Arc::as_ref)
    }

    pub(crate) fn has_stops_left(&self) -> bool {
        self.walkable_route().is_some() && !self.patrol.is_finished()
    }
}

impl Owner for Agent {
    fn now(&self) -> f64 {
        trees::running_clock(self)
    }

    fn blackboard(&self) -> &Blackboard {
        &self.blackboard
    }

    fn profile(&self) -> &Profile {
        &self.config.profile
    }

    fn draw(&mut self) -> f32 {
        self.random.fraction()
    }

    fn set_polled_answer(&mut self, index: u32, holds: bool) {
        self.machine.set_polled_answer(index, holds);
    }

    fn watched_since(&self) -> Option<f64> {
        self.journal().map(Journal::started_at)
    }

    fn note_entered(&mut self, tree: u32, nodes: &[&Label]) {
        journal::note_entered(self, tree, nodes);
    }
}

/// An agent runs by itself the trees that have no scripts.
impl Host<Self> for Agent {
    fn edit<R>(&mut self, change: impl FnOnce(&mut Self) -> R + Send) -> R {
        Self::edit(self, change)
    }

    fn read<R>(&mut self, read: impl FnOnce(&Self) -> R + Send) -> R {
        read(self)
    }

    fn call(&mut self, _: &Arc<ScriptNode>, _: ScriptCall) -> Status {
        Status::FAILURE
    }
}
