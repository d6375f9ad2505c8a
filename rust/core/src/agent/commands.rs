//! All that the game and the simulation can change in an agent. Call these inside [`Agent::edit`].

use std::sync::Arc;

use glam::Vec3;

use super::combat::{Combat, Vitals};
use super::components::{Component, ComponentSet};
use super::config::AgentConfig;
use super::duty::RouteInForce;
use super::event::{AgentSignal, Event};
use super::inbox::Message;
use super::journal::Journal;
use super::keys::WriteRefused;
use super::outbox::Request;
use super::proxy::ProxyUpdate;
use super::social::{follower, witnessing};
use super::trees::TreeSlot;
use super::{Agent, calls, decision, duty, inbox, interaction, keys, movement, posture, proxy, social, trees};
use crate::base::{Name, ObjectId, Pose, Random};
use crate::behavior::chart::{Chart, State};
use crate::behavior::tree::Breakpoint;
use crate::blackboard::{Declaration, Key, Value};
use crate::config::profile::Profile;
use crate::knowledge::Memory;
use crate::locomotion::patrol::PatrolProgress;
use crate::locomotion::{Destination, Locomotion, MoveResult, Movement, OrderStatus};
use crate::perception::{Eye, Sense, Stimulus, Switches};
use crate::query::{Query, QueryStage};

/// Configuration.
impl Agent {
    /// Applies what the game has configured.
    pub fn configure(&mut self, config: AgentConfig) {
        let old_route = RouteInForce::of(self);
        let old = std::mem::replace(&mut self.config, config);
        if !Arc::ptr_eq(&old.chart, &self.config.chart) {
            self.change_chart(&old.chart);
        }
        if old.tree.as_ref().map(Arc::as_ptr) != self.config.tree.as_ref().map(Arc::as_ptr) {
            trees::restart(self, TreeSlot::Runner);
            if let Some(tree) = self.config.tree.clone() {
                self.declare(tree.plan());
            }
        }
        if self.config.is_dead {
            posture::end_unconsciousness(self);
            // Its enemies are told once more how it is.
            if follower::stop(self) {
                self.outbox.request(Request::Social);
            }
        }
        if old.is_proxy != self.config.is_proxy {
            posture::change_authority(self);
            interaction::drop_use(self);
            for slot in TreeSlot::ALL {
                trees::restart(self, slot);
            }
            movement::end_order(self, MoveResult::Cancelled);
            self.locomotion.drop_paths();
        }
        // A tree in a key may have been edited.
        self.trees.wake();
        if old.body != self.config.body || old.graph.is_some() != self.config.graph.is_some() {
            self.locomotion.drop_paths();
        }
        if !old.profile.travels_like(&self.config.profile) {
            self.locomotion.replan();
        }
        old_route.note_change(self);
        if old.routine != self.config.routine {
            duty::review_routine(self, old.routine.as_deref());
        }
        if old.style.stance != self.config.style.stance {
            self.combat.set_stance(self.config.style.stance);
        }
        if old.body != self.config.body {
            self.post.set_spawn(None);
        }
        if self.movement() == Movement::None {
            self.locomotion.cancel_task_move();
        }
        inbox::receive(self, Message::Reconfigured);
    }

    /// Says which components have nodes, ahead of the next full [`Self::configure`].
    pub fn set_components(&mut self, components: ComponentSet) {
        // Published first, so that a new node emits no signal for what the keys have held all along.
        keys::publish(self);
        self.config.components = components;
        keys::publish(self);
    }

    /// Applies a profile and its chart, ahead of the next full [`Self::configure`].
    pub fn set_profile(&mut self, profile: Arc<Profile>, chart: Arc<Chart<Self>>) {
        if !Arc::ptr_eq(&profile, &self.config.profile) && !profile.travels_like(&self.config.profile) {
            self.locomotion.replan();
        }
        self.config.profile = profile;
        if !Arc::ptr_eq(&chart, &self.config.chart) {
            self.configure(AgentConfig { chart, ..self.config.clone() });
        }
    }

    /// Says whether the agent is in a 2D world, ahead of the next full [`Self::configure`].
    pub fn set_scale(&mut self, pixels_per_meter: Option<f32>) {
        if std::mem::replace(&mut self.config.pixels_per_meter, pixels_per_meter) != pixels_per_meter {
            keys::publish(self);
        }
    }

    /// Takes over one component's state from another agent, when a lone node joins a body.
    pub fn adopt(&mut self, component: Component, other: &Self) {
        match component {
            Component::Perception => self.senses.set_switches(other.senses.switches()),
            Component::Health => self.vitals.health = other.vitals.health,
            Component::Blackboard | Component::TreeRunner => {
                self.blackboard.adopt(&other.blackboard);
                self.rejoin_squad();
            }
            _ => {}
        }
    }

    /// Forgets everything, as if just spawned. The game's own keys go back to their first values.
    pub fn reset(&mut self, is_enabled: bool) {
        self.patrol = PatrolProgress::default();
        posture::end_unconsciousness(self);
        interaction::drop_use(self);
        if is_enabled {
            self.calm_down();
        }
        decision::restart_state(self);
        trees::restart(self, TreeSlot::Services);
        trees::restart(self, TreeSlot::Runner);
        let own: Vec<_> = self.blackboard.added_keys().filter(|declared| !declared.is_shared).cloned().collect();
        for declared in own {
            keys::write(self, declared.key, declared.value.fresh_copy());
        }
        // A tree with scripts is aborted later, so what its tasks have yet to give up is kept.
        let old = std::mem::replace(self, Self::new(self.config.clone()));
        let Self {
            now,
            pose,
            blackboard,
            machine,
            stage,
            trees,
            post,
            combat,
            holdings,
            queries,
            duty,
            outbox,
            journal,
            ..
        } = old;
        let kept = Self { social: old.social.and_then(|social| social.renewed()), ..Self::new(old.config) };
        *self = Self {
            now,
            pose,
            blackboard,
            machine,
            stage,
            trees,
            post,
            combat,
            holdings,
            queries,
            duty,
            outbox,
            journal,
            ..kept
        };
        self.senses.set_switches(old.senses.switches());
        self.machine.clear_input();
        self.post.set_spawn(None);
        self.combat.end_stun();
        self.combat.fill_magazine();
        self.combat.set_stance(self.config.style.stance);
        self.holdings.set_place(None);
        self.outbox.cancel(|request| matches!(request, Request::Bark(_) | Request::CallAllies(_)));
        decision::update_stage(self);
    }

    fn change_chart(&mut self, old: &Chart<Self>) {
        let chart = self.config.chart.clone();
        self.machine.reattach(&chart, &old.state(self.machine.index()).name);
        self.machine.clear_polled_answers();
        trees::restart(self, TreeSlot::Services);
        decision::restart_state(self);
        for state in chart.states() {
            self.declare(state.tree.plan());
        }
    }
}

/// States and knowledge.
impl Agent {
    /// Changes state, whatever the chart says.
    pub fn set_state(&mut self, state: State) {
        self.enter_state(state as usize);
    }

    /// Changes to the state with this index in the chart, whatever its transitions say.
    pub fn enter_state(&mut self, index: usize) {
        if index != self.machine.index() && index < self.config.chart.states().len() {
            decision::force_state(self, index, "the game set it");
        }
    }

    /// Empties the meter, and goes back to the route or post.
    pub fn calm_down(&mut self) {
        self.awareness.clear();
        self.calls = Default::default();
        movement::end_order(self, MoveResult::Cancelled);
        let rest = if self.has_stops_left() { State::Patrol } else { State::Idle };
        decision::force_state(self, rest as usize, "the game calmed it");
    }

    /// Aborts a tree, so that it starts afresh at its next tick.
    pub fn restart(&mut self, slot: TreeSlot) {
        trees::restart(self, slot);
    }

    /// Ticks the tree of a runner that has a clock of its own, which this advances.
    pub fn update_runner(&mut self, delta: f64) {
        trees::update_runner(self, delta);
    }

    /// Offers an event to the chart's transitions. `position` is where the data is, if that is an object.
    pub fn send_event(&mut self, event: Name, data: &Value, position: Option<Vec3>) {
        keys::write_event_data(self, &event, data, position);
        inbox::receive(self, Message::ChartEvent(event));
    }

    /// Makes the agent sure of a target at a place.
    pub fn set_target(&mut self, target: ObjectId, position: Vec3) {
        inbox::receive(self, Message::SetTarget(target, position));
    }

    /// Drops all that is known of someone, who may be gone from the world.
    pub fn forget(&mut self, someone: ObjectId) {
        inbox::receive(self, Message::Forget(someone));
    }

    /// Empties the memory.
    pub fn forget_everything(&mut self) {
        witnessing::pardon(self, None);
        let memory = std::mem::take(&mut self.memory);
        for someone in memory.targets().iter().map(|known| known.target).chain(self.target()) {
            self.forget(someone);
        }
    }

    /// Takes its outfit, if it has one and is dead or unconscious, and returns that.
    pub fn strip(&mut self) -> Option<Name> {
        social::strip(self)
    }

    /// Ends a sighting of the target, until the next one.
    pub fn lose_sight_of_target(&mut self) {
        inbox::receive(self, Message::LoseSight);
    }

    /// Adds to the meter, with no place or culprit given.
    pub fn raise_alert(&mut self, amount: f32) {
        inbox::receive(self, Message::RaiseAlert(amount));
    }

    /// Sends the agent to check a place, unless it has something more urgent to do.
    pub fn investigate(&mut self, place: Vec3) {
        inbox::receive(self, Message::Investigate(place));
    }

    /// Takes a stimulus from the game as if a sense had made it, whether or not that sense is on.
    pub fn update_perception(&mut self, stimulus: Stimulus) {
        inbox::receive(self, Message::Reported(stimulus));
    }

    /// Feels damage. `attacker` is who dealt it and from where. A friend's blow starts nothing.
    pub fn report_damage(&mut self, amount: f32, attacker: Option<(ObjectId, Vec3)>, is_friend: bool) {
        let stimulus = Stimulus {
            sense: Sense::Damage,
            source: attacker.map(|(id, _)| id),
            position: attacker.map_or(self.pose.position, |(_, position)| position),
            strength: amount,
            ..Stimulus::default()
        };
        inbox::receive(self, Message::Damage { stimulus, is_friend });
    }

    /// Calls nearby allies at once, to the disturbance, or to this agent if it knows of none.
    pub fn request_reinforcements(&mut self) {
        if self.state() != State::Disabled {
            calls::send_for_reinforcements(self);
        }
    }

    /// What it remembers, to change. It acts on that when it next thinks.
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.memory
    }

    /// Its health and ammunition, to change.
    pub fn vitals_mut(&mut self) -> &mut Vitals {
        &mut self.vitals
    }

    /// Turns senses on and off.
    pub fn set_switches(&mut self, switches: Switches) {
        self.senses.set_switches(switches);
    }
}

/// Keys and queries.
impl Agent {
    /// Writes a key for the game or for a tree.
    pub fn set_value(&mut self, key: Key, value: Value) -> Result<(), WriteRefused> {
        keys::set_value(self, key, value)
    }

    /// As [`Self::set_value`], and notes where the object in the value is.
    pub fn set_value_at(&mut self, key: Key, value: Value, place: Option<Vec3>) -> Result<(), WriteRefused> {
        keys::set_value(self, key, value).map(|()| self.blackboard.set_place(key, place))
    }

    /// Gives keys their types, and their first values unless they have some. The first plan to declare a key stands.
    pub fn declare(&mut self, plan: &[Declaration]) {
        for declared in plan {
            let Ok(own) = self.blackboard.declare(declared) else { continue };
            if declared.is_shared {
                self.outbox.request(Request::ShareKey { key: declared.key, is_written: own.is_some() });
            }
            keys::write(self, declared.key, own.unwrap_or_else(|| declared.value.fresh_copy()));
        }
    }

    /// Joins a squad, and asks for its values of the shared keys.
    pub fn set_squad(&mut self, squad: Option<Name>) {
        self.blackboard.set_squad(squad);
        self.rejoin_squad();
    }

    /// Asks a query for the game, and returns its number. [`EngineWork::QueryAdvanced`] tells how it goes.
    pub fn run_query(&mut self, query: Arc<Query>) -> u32 {
        self.queries.add(query, false, &mut self.outbox)
    }

    /// How far a query has got. One of the game's that is done is forgotten once this has returned it.
    pub fn query_stage(&mut self, number: u32) -> Option<QueryStage> {
        self.queries.read_stage(number)
    }

    /// Moves a query on, as when a script has scored its places.
    pub fn advance_query(&mut self, number: u32, stage: QueryStage) {
        inbox::receive(self, Message::QueryStage(number, stage));
    }

    pub(crate) fn rejoin_squad(&mut self) {
        for declared in self.blackboard.added_keys().filter(|declared| declared.is_shared) {
            self.outbox.request(Request::ShareKey { key: declared.key, is_written: false });
        }
    }
}

/// Moving and fighting.
impl Agent {
    /// Orders a move, which overrides any task's until it ends.
    pub fn move_to(&mut self, destination: Destination) -> OrderStatus {
        follower::stop(self);
        posture::stand(self, false);
        let status = self.locomotion.order(destination, self.config.arms_length(), self.now);
        if status == OrderStatus::Replaced {
            self.emit(AgentSignal::MoveFinished(MoveResult::Cancelled));
        }
        status
    }

    /// Keeps near a leader, at a distance or else at the profile's. With no leader, stops following.
    pub fn follow(&mut self, leader: Option<ObjectId>, distance: Option<f32>) {
        match leader {
            Some(leader) => follower::start(self, leader, distance),
            None => drop(follower::stop(self)),
        }
    }

    /// Cancels the game's order to move or to follow, or else the current task's move.
    pub fn stop(&mut self) {
        if !follower::stop(self) && !movement::end_order(self, MoveResult::Cancelled) {
            self.locomotion.cancel_task_move();
        }
    }

    /// Takes a goal's answer to [`EngineWork::AskGoal`]. With none, it is asked no more, and distance decides.
    pub fn take_goal_answer(&mut self, goal: ObjectId, is_reached: Option<bool>) {
        let orders = self.locomotion.orders_mut();
        match is_reached {
            _ if orders.judge() != Some(goal) => {}
            Some(true) => movement::finish_order(self, MoveResult::Arrived),
            Some(false) => {}
            None => orders.dismiss_judge(self.config.arms_length()),
        }
    }

    /// Hands the body to the game at a link, or takes it back. Returns whether it is on one.
    pub fn hold_at_link(&mut self, is_held: bool) -> bool {
        self.locomotion.hold_at_link(is_held)
    }

    /// Backs out of a link, and finds another way. Returns false if it is on none, or it is too late.
    pub fn cancel_link(&mut self) -> bool {
        self.locomotion.cancel_link(self.feet(), self.now)
    }

    /// Sets a place to face at all times.
    pub fn set_focal_point(&mut self, point: Option<Vec3>) {
        self.locomotion.facing_mut().set_focal_point(point);
    }

    /// Moves the post.
    pub fn set_home(&mut self, home: Option<Vec3>) {
        self.post.choose(home);
    }

    /// Sends a loaded agent to the post that its scene now gives it.
    pub fn move_post(&mut self, spawn: Pose) {
        self.post.set_spawn(Some(spawn));
        if self.state().is_calm() {
            decision::restart_state(self);
        }
    }

    /// Notes that the body has been put this far from where it was saved.
    pub fn displace(&mut self, offset: Vec3) {
        let eye = self.senses.eye();
        self.pose.position += offset;
        self.senses.set_eye(Eye { position: eye.position + offset, ..eye });
        self.locomotion.drop_paths();
    }

    /// Keeps it from steering and attacking for this long, or for what is left of a longer stun.
    pub fn stun(&mut self, seconds: f32) {
        if seconds > 0.0 && self.state() != State::Disabled {
            self.combat.stun(seconds, self.now);
            self.calls.interrupt(self.now + self.combat.stun_left(self.now));
        }
    }

    /// Leaves it unconscious for this long, or for what is left of a longer time.
    pub fn knock_out(&mut self, seconds: f32) {
        posture::knock_out(self, seconds);
    }

    /// Wakes it from a knock-out, as soon as it is neither inactive nor being carried.
    pub fn wake_up(&mut self) {
        posture::wake_now(self);
    }

    /// Its attack, to time or to cancel.
    pub fn combat_mut(&mut self) -> &mut Combat {
        &mut self.combat
    }

    /// Takes the oldest event that is waiting for the game.
    pub fn next_event(&mut self) -> Option<Event> {
        self.outbox.next_event()
    }

    /// Takes the first end of an order out of the waiting events.
    pub fn take_move_end(&mut self) -> Option<AgentSignal> {
        self.outbox.take_signal(|signal| matches!(signal, AgentSignal::MoveFinished(_)))
    }

    /// Shows how a proxy's body is being moved, and lets its clock run.
    pub fn show_motion(&mut self, pose: Pose, velocity: Vec3, delta: f64) {
        self.pose = pose;
        self.now += delta;
        self.locomotion.show(velocity, pose.heading);
    }

    /// Shows what a proxy's authority has told it.
    pub(crate) fn show(&mut self, update: ProxyUpdate) {
        proxy::show(self, update);
    }
}

/// What only a simulation changes.
impl Agent {
    /// Gives up all that it had of another simulation, and asks this one for it afresh.
    pub(crate) fn enter_simulation(&mut self) {
        self.locomotion.drop_paths();
        self.object_search.clear();
        self.queries.restart(|_| false, &mut self.outbox);
        if self.search.is_involved() {
            self.search.join(None);
        }
        self.rejoin_squad();
    }

    pub(crate) fn set_clock(&mut self, now: f64) {
        self.now = now;
    }

    pub(crate) fn set_pose(&mut self, pose: Pose) {
        self.locomotion.note_pose(self.pose, pose);
        self.pose = pose;
    }

    pub(crate) fn set_eye(&mut self, eye: Eye) {
        self.senses.set_eye(self.gaze(eye));
    }

    /// Takes the spawn point, and starts the random stream.
    pub(crate) fn spawn(&mut self, seed: u64) {
        self.post.set_spawn(Some(self.pose));
        self.random = Random::new(seed);
        self.locomotion.seed(seed as u16);
        let delay = self.random.fraction() * self.config.profile.look_interval;
        self.senses.start_looking(delay, self.now);
    }

    pub(crate) fn keep_journal(&mut self, keeps: bool, breakpoints: &Arc<[Breakpoint]>) {
        self.journal = keeps.then(|| self.journal.take().unwrap_or_else(|| Box::new(Journal::new(self.now))));
        if let Some(journal) = &mut self.journal {
            journal.set_breakpoints(breakpoints);
        }
    }

    pub(crate) fn fork_random(&mut self) -> Random {
        self.random.fork()
    }

    pub(crate) fn locomotion_mut(&mut self) -> &mut Locomotion {
        &mut self.locomotion
    }

    /// Takes the next request that `is_wanted`.
    pub(crate) fn take_request(&mut self, is_wanted: impl Fn(&Request) -> bool) -> Option<Request> {
        self.outbox.take_request(is_wanted)
    }
}
