//! What an agent does, in any number of dimensions.

use glam::Vec3;
use godot::classes::node::InternalMode;
use godot::obj::{Bounds, NewAlloc, bounds};
use godot::prelude::*;
use wary_core::actor::{Actor, Vitals};
use wary_core::document::unknown;
use wary_core::event::Part;
use wary_core::movement::{Destination, MoveResult, Movement};
use wary_core::rules::Relation;
use wary_core::state::State;

use super::{WaryBlackboard, WaryHealth};
use crate::runtime::{Culprit, Member, Possession, REACHED_BY, WaryQueryResult};
use crate::{check, engine, report, settings};

impl Member {
    pub(super) fn read<R>(&self, read: impl FnOnce(&Actor) -> R + Send) -> R {
        self.seat().read(read)
    }

    /// An agent takes orders on its multiplayer authority alone.
    pub(super) fn command(&self, change: impl FnOnce(&mut Actor) + Send) {
        let seat = self.seat();
        if !seat.is_puppet() {
            seat.command(change);
        }
    }

    /// Commands with a point, if it is a usable one.
    pub(super) fn command_at(&self, what: &str, point: Vec3, change: fn(&mut Actor, Vec3)) {
        if let Some(point) = check::point(self.id(), what, point) {
            self.command(|actor| change(actor, point));
        }
    }

    pub(super) fn possess(&self, possession: Possession) {
        self.seat().wish(|wishes| wishes.possession = possession);
        self.settle();
        self.command(|_| ());
    }

    pub(super) fn initialize(&self) {
        let seat = self.seat();
        if seat.is_puppet() {
            return;
        }
        if let Some(mut health) = seat.roster(|roster| roster.node(Part::Health)).and_then(engine::find::<WaryHealth>) {
            health.bind_mut().restore();
        }
        let is_on = !seat.is_switched_off();
        seat.reset_scripts();
        seat.edit(|actor| actor.reset(is_on));
        if let Some(blackboard) = seat.roster(|roster| roster.node(Part::Blackboard)).and_then(engine::find) {
            WaryBlackboard::restore_initial_values(blackboard);
        }
        self.command(|_| ());
    }

    /// Whether the state may be changed. An agent that is switched off stays disabled.
    fn may_change_state(&self, what: &str) -> bool {
        let is_off = self.seat().is_switched_off();
        if is_off {
            report::error(
                self.id(),
                &format!(
                    "{what} is ignored, because the agent is inactive, dead or has no body. Set active, give it health, or call possess(), first."
                ),
            );
        }
        !is_off
    }

    pub(super) fn set_state(&self, state: i64) {
        let state = check::constant(self.id(), "set_state()'s state", "STATE", state);
        if let Some(state) =
            state.filter(|&state| state != self.read(Actor::state) && self.may_change_state("set_state()"))
        {
            self.command(|actor| actor.set_state(state));
        }
    }

    pub(super) fn enter_state(&self, name: &str) {
        let found = self.seat().command(|actor| {
            let chart = &actor.setup().chart.0;
            chart
                .state_names()
                .position(|known| known == name)
                .ok_or_else(|| unknown("state", name, chart.state_names()))
        });
        match found {
            Ok(index) if self.may_change_state("enter_state()") => self.command(|actor| actor.enter_state(index)),
            Ok(_) => {}
            Err(problem) => report::error(self.id(), &format!("enter_state() is ignored, because {problem}")),
        }
    }

    pub(super) fn return_to_patrol(&self) {
        if self.may_change_state("return_to_patrol()") {
            self.command(Actor::calm_down);
        }
    }

    pub(super) fn set_target(&self, node: Option<Gd<Node>>) {
        if node.is_none() {
            return self.clear_target();
        }
        if let Some((target, position)) = check::placed(self.id(), "set_target()'s node", self.identify(node)) {
            self.command(|actor| actor.set_target(engine::object_id(target), position));
        }
    }

    pub(super) fn clear_target(&self) {
        self.command(|actor| actor.target().into_iter().for_each(|target| actor.forget(target)));
    }

    /// The body that a node is part of, or else the node.
    pub(super) fn identify(&self, node: Option<Gd<Node>>) -> Option<InstanceId> {
        let culprit = Culprit::new(node.clone());
        let known = self.seat().ask(|simulation, _| culprit.identify(simulation)).flatten();
        known.and_then(|id| InstanceId::try_from_i64(id.0)).or(engine::id_of(node))
    }

    pub(super) fn report_damage(&self, amount: f32, instigator: Option<Gd<Node>>) {
        let Some(amount) = check::amount(self.id(), "report_damage()'s amount", amount) else { return };
        let attacker = self.identify(instigator).and_then(|id| Some((engine::object_id(id), engine::locate(id)?)));
        let faction =
            attacker.and_then(|(id, _)| self.seat().ask(|simulation, _| simulation.faction_of(id).cloned())?);
        let rules = settings::rules();
        self.command(|actor| {
            let setup = actor.setup();
            let is_friend =
                faction.is_some_and(|faction| rules.relation(&setup.profile.faction, &faction) == Relation::Friendly);
            actor.report_damage(amount, attacker, is_friend || attacker.is_some_and(|(id, _)| Some(id) == setup.body));
        });
    }

    /// An order that is refused still ends for a script that awaits it.
    fn order(&self, destination: Option<Destination>) {
        let seat = self.seat();
        match destination.filter(|_| !seat.is_puppet()) {
            Some(destination) => seat.move_to(destination),
            None => seat.note_unanswered(MoveResult::Cancelled),
        }
    }

    pub(super) fn move_to(&self, location: Vec3) {
        self.order(check::point(self.id(), "move_to()'s location", location).map(Destination::Point));
    }

    pub(super) fn move_toward_node(&self, node: Option<InstanceId>) {
        self.order(check::placed(self.id(), "move_toward_node()'s node", node).map(|(node, position)| {
            let judges = engine::find::<Node>(node).is_some_and(|node| node.has_method(REACHED_BY));
            (if judges { Destination::Judge } else { Destination::Object })(engine::object_id(node), position)
        }));
    }

    pub(super) fn apply_impulse(&self, velocity: Vec3) {
        let seat = self.seat();
        let is_movable = seat.wishes().movement != Movement::None
            && (self.read(Actor::state) != State::Disabled || seat.roster(|roster| roster.is_dead()));
        if let Some(velocity) = check::impulse(self.id(), velocity).filter(|_| is_movable && !seat.is_puppet()) {
            crate::runtime::note_impulse(seat, velocity);
        }
    }

    pub(super) fn stun(&self, seconds: f32) {
        if let Some(seconds) = check::amount(self.id(), "stun()'s seconds", seconds) {
            self.command(|actor| actor.stun(seconds));
        }
    }

    pub(super) fn run_query(&self, query: Option<InstanceId>) -> Gd<WaryQueryResult> {
        if query.is_none() {
            report::error(self.id(), "run_query()'s query is null, so it finds nothing. Give a WaryQuery.");
        }
        self.seat().run_query(query)
    }

    pub(super) fn search_map(&self) -> VarDictionary {
        let dimension = self.seat().dimension();
        let cells = self.seat().ask(|simulation, key| simulation.search_map(key).collect::<Vec<_>>());
        cells.into_iter().flatten().map(|(place, chance)| (dimension.variant(place), chance.to_variant())).collect()
    }

    pub(super) fn hold_at_link(&self) {
        if !self.seat().edit(|actor| actor.mover.hold_at_link(true)) {
            report::error(
                self.id(),
                "hold_at_link() is ignored, because the agent is not on a link. Call it from link_reached.",
            );
        }
    }

    pub(super) fn set_vital(&self, name: &str, field: fn(&mut Vitals) -> &mut f32, value: f32) {
        if let Some(value) = check::share(self.id(), name, value) {
            self.seat().edit(|actor| *field(&mut actor.vitals) = value);
        }
    }

    /// The home that was set, or the spawn point, or before the first tick where the body is.
    pub(super) fn home(&self) -> Option<Vec3> {
        self.read(Actor::home).or_else(|| engine::locate(self.seat().body().filter(|_| !engine::is_editor())?))
    }

    pub(super) fn set_home(&self, home: Option<Vec3>) {
        if home.is_none_or(|home| check::point(self.id(), "home_location", home).is_some()) {
            self.seat().edit(|actor| actor.set_home(home));
        }
    }

    /// The node for a part: the one on the body, or else one made now.
    pub(super) fn component<T>(&self, part: Part) -> Gd<T>
    where
        T: NewAlloc + Inherits<Node> + Bounds<Declarer = bounds::DeclUser>,
    {
        let find = || self.seat().roster(|roster| roster.node(part)).and_then(engine::find::<T>);
        let found = find().or_else(|| {
            self.settle();
            find()
        });
        found.unwrap_or_else(|| {
            let component = T::new_alloc();
            let mut node = component.clone().upcast::<Node>();
            node.set_name(&format!("{part:?}"));
            if let (Some(mut agent), Some(member)) = (engine::find::<Node>(self.id()), super::component_member(&node)) {
                node.set_multiplayer_authority(agent.get_multiplayer_authority());
                // Internal, so that it is neither saved nor duplicated with the agent.
                agent.add_child_ex(&node).internal(InternalMode::BACK).done();
                member.settle();
            }
            component
        })
    }
}
