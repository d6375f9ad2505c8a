//! The methods of agent nodes and components, shared by their 2D and 3D classes.

use glam::Vec3;
use godot::classes::node::InternalMode;
use godot::obj::{Bounds, NewAlloc, bounds};
use godot::prelude::*;
use wary_core::agent::{Agent, Component, Vitals};
use wary_core::behavior::chart::State;
use wary_core::document::unknown;
use wary_core::locomotion::{Destination, MoveResult, Movement};

use super::blackboard::WaryBlackboard;
use super::health::WaryHealth;
use crate::bridge::{ComponentLink, Possession};
use crate::scripting::WaryQueryResult;
use crate::support::{check, report};
use crate::{bridge, engine, scripting, signals};

/// Runs a command that takes a position, if the position is valid.
pub(super) fn command_at(link: &ComponentLink, what: &str, point: Vec3, change: fn(&mut Agent, Vec3)) {
    if let Some(point) = check::point(link.id(), what, point) {
        signals::command(link, |agent| change(agent, point));
    }
}

pub(super) fn possess(link: &ComponentLink, possession: Possession) {
    link.handle().edit_properties(|properties| properties.possession = possession);
    link.attach();
    signals::command(link, |_| ());
}

pub(super) fn initialize(link: &ComponentLink) {
    let handle = link.handle();
    if handle.is_proxy() {
        return;
    }
    if let Some(mut health) = handle.node(Component::Health).and_then(engine::find::<WaryHealth>) {
        health.bind_mut().restore();
    }
    let is_on = !handle.is_disabled();
    scripting::reset(&handle);
    handle.edit(|agent| agent.reset(is_on));
    if let Some(blackboard) = handle.node(Component::Blackboard).and_then(engine::find) {
        WaryBlackboard::restore_initial_values(blackboard);
    }
    signals::command(link, |_| ());
}

/// Whether the state may be changed. An agent that is switched off stays disabled.
fn may_change_state(link: &ComponentLink, what: &str) -> bool {
    let is_off = link.handle().is_disabled();
    if is_off {
        report::error(
            link.id(),
            &format!(
                "{what} is ignored, because the agent is inactive, dead or has no body. Set active, give it health, or call possess(), first."
            ),
        );
    }
    !is_off
}

pub(super) fn set_state(link: &ComponentLink, state: i64) {
    let state = check::constant(link.id(), "set_state()'s state", "STATE", state);
    if let Some(state) =
        state.filter(|&state| state != link.read(Agent::state) && may_change_state(link, "set_state()"))
    {
        signals::command(link, |agent| agent.set_state(state));
    }
}

pub(super) fn enter_state(link: &ComponentLink, name: &str) {
    let found = signals::edit_and_dispatch(&link.handle(), |agent| {
        let chart = &agent.config().chart;
        chart.state_names().position(|known| known == name).ok_or_else(|| unknown("state", name, chart.state_names()))
    });
    match found {
        Ok(index) if may_change_state(link, "enter_state()") => {
            signals::command(link, |agent| agent.enter_state(index))
        }
        Ok(_) => {}
        Err(problem) => report::error(link.id(), &format!("enter_state() is ignored, because {problem}")),
    }
}

pub(super) fn return_to_patrol(link: &ComponentLink) {
    if may_change_state(link, "return_to_patrol()") {
        signals::command(link, Agent::calm_down);
    }
}

pub(super) fn set_target(link: &ComponentLink, node: Option<Gd<Node>>) {
    if node.is_none() {
        return clear_target(link);
    }
    if let Some((target, position)) = locate_argument(link.id(), "set_target()'s node", link.resolve_body(node)) {
        signals::command(link, |agent| agent.set_target(engine::object_id(target), position));
    }
}

pub(super) fn clear_target(link: &ComponentLink) {
    signals::command(link, |agent| {
        if let Some(target) = agent.target() {
            agent.forget(target);
        }
    });
}

/// A rejected order still emits `move_finished` for a script that awaits it.
fn order(link: &ComponentLink, destination: Option<Destination>) {
    let handle = link.handle();
    match destination.filter(|_| !handle.is_proxy()) {
        Some(destination) => signals::move_to(&handle, destination),
        None => signals::reject_move(&handle, MoveResult::Cancelled),
    }
}

pub(super) fn move_to(link: &ComponentLink, location: Vec3) {
    order(link, check::point(link.id(), "move_to()'s location", location).map(Destination::Point));
}

pub(super) fn move_toward_node(link: &ComponentLink, node: Option<InstanceId>) {
    order(
        link,
        locate_argument(link.id(), "move_toward_node()'s node", node).map(|(node, position)| {
            let judges = engine::find::<Node>(node).is_some_and(|node| node.has_method(signals::REACHED_BY));
            (if judges { Destination::Judge } else { Destination::Object })(engine::object_id(node), position)
        }),
    );
}

pub(super) fn follow(link: &ComponentLink, leader: Option<InstanceId>, distance: f32) {
    let handle = link.handle();
    if leader.is_none() {
        report::error(link.id(), "follow()'s node is null or freed, and is ignored. Give a node, or call stop().");
    }
    let distance = check::amount(link.id(), "follow()'s distance", distance);
    match leader.filter(|&leader| may_follow(link, leader) && !handle.is_proxy()).zip(distance) {
        Some((leader, distance)) => {
            super::pixel_values::check_follow_distance(link, distance);
            signals::command(link, |agent| {
                agent.follow(Some(engine::object_id(leader)), (distance > 0.0).then_some(distance))
            });
        }
        None => signals::reject_move(&handle, MoveResult::Cancelled),
    }
}

/// For the property's setter, which borrows its node. Any signal waits for the next tick.
pub(super) fn set_leader(link: &ComponentLink, leader: Option<InstanceId>) {
    if leader.is_none_or(|leader| may_follow(link, leader)) {
        link.handle().edit(|agent| agent.follow(leader.map(engine::object_id), None));
    }
}

fn may_follow(link: &ComponentLink, leader: InstanceId) -> bool {
    let is_own = leader == link.id() || link.handle().body() == Some(leader);
    if is_own {
        report::error(link.id(), "it cannot follow itself, so that is ignored. Give another node as its leader.");
    }
    !is_own
}

pub(super) fn apply_impulse(link: &ComponentLink, velocity: Vec3) {
    let handle = link.handle();
    let is_movable = handle.properties().movement != Movement::None
        && (link.read(Agent::state) != State::Disabled || handle.components(|components| components.is_dead()));
    if let Some(velocity) = check::impulse(link.id(), velocity).filter(|_| is_movable && !handle.is_proxy()) {
        bridge::queue_impulse(handle, velocity);
    }
}

pub(super) fn stun(link: &ComponentLink, seconds: f32) {
    if let Some(seconds) = check::amount(link.id(), "stun()'s seconds", seconds) {
        signals::command(link, |agent| agent.stun(seconds));
    }
}

pub(super) fn run_query(link: &ComponentLink, query: Option<InstanceId>) -> Gd<WaryQueryResult> {
    if query.is_none() {
        report::error(link.id(), "run_query()'s query is null, so it finds nothing. Give a WaryQuery.");
    }
    scripting::run_query(&link.handle(), query)
}

pub(super) fn search_map(link: &ComponentLink) -> VarDictionary {
    let dimension = link.handle().dimension();
    let cells = link.handle().read_simulation(|simulation, key| simulation.search_map(key).collect::<Vec<_>>());
    cells.into_iter().flatten().map(|(place, chance)| (dimension.variant(place), chance.to_variant())).collect()
}

pub(super) fn hold_at_link(link: &ComponentLink) {
    if !link.handle().edit(|agent| agent.hold_at_link(true)) {
        report::error(
            link.id(),
            "hold_at_link() is ignored, because the agent is not on a link. Call it from link_reached.",
        );
    }
}

pub(super) fn set_vital(link: &ComponentLink, name: &str, field: fn(&mut Vitals) -> &mut f32, value: f32) {
    if let Some(value) = check::fraction(link.id(), name, value) {
        link.handle().edit(|agent| *field(agent.vitals_mut()) = value);
    }
}

/// The home that was set, or the spawn point, or before the first tick where the body is.
pub(super) fn home(link: &ComponentLink) -> Option<Vec3> {
    link.read(|agent| agent.post().home())
        .or_else(|| engine::locate(link.handle().body().filter(|_| !engine::is_editor())?))
}

pub(super) fn set_home(link: &ComponentLink, home: Option<Vec3>) {
    if home.is_none_or(|home| check::point(link.id(), "home_location", home).is_some()) {
        link.handle().edit(|agent| agent.set_home(home));
    }
}

/// The node for a component: the one on the body, or else a new one.
pub(super) fn component<T>(link: &ComponentLink, kind: Component) -> Gd<T>
where
    T: NewAlloc + Inherits<Node> + Bounds<Declarer = bounds::DeclUser>,
{
    let find = || link.handle().node(kind).and_then(engine::find::<T>);
    let found = find().or_else(|| {
        link.attach();
        find()
    });
    found.unwrap_or_else(|| {
        let component = T::new_alloc();
        let mut node = component.clone().upcast::<Node>();
        node.set_name(&format!("{kind:?}"));
        if let (Some(mut agent_node), Some(new_link)) = (engine::find::<Node>(link.id()), bridge::component_link(&node))
        {
            node.set_multiplayer_authority(agent_node.get_multiplayer_authority());
            // Internal, so that it is neither saved nor duplicated with the agent.
            agent_node.add_child_ex(&node).internal(InternalMode::BACK).done();
            new_link.attach();
        }
        component
    })
}

/// Checks that a node argument is in the tree, and returns it with its position.
fn locate_argument(subject: InstanceId, what: &str, node: Option<InstanceId>) -> Option<(InstanceId, Vec3)> {
    let found = node.and_then(|node| Some((node, engine::locate(node)?)));
    if found.is_none() {
        report::error(
            subject,
            &format!(
                "{what} is null, freed or outside the scene tree, and is ignored. Give a node that is in the scene."
            ),
        );
    }
    found
}

pub(super) fn send_event(link: &ComponentLink, event: &StringName, data: &Variant) {
    let (event, (data, position)) = (event.to_string().into(), bridge::keys::located(data));
    signals::command(link, |agent| agent.send_event(event, &data, position));
}
