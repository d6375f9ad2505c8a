//! Tells an agent that it has been hurt or knocked out, and lets those near it see and hear that.

use godot::prelude::*;
use wary_core::agent::Agent;
use wary_core::behavior::chart::State;
use wary_core::config::{ASSAULT, Relation};
use wary_core::perception::Crime;

use crate::bridge::ComponentLink;
use crate::support::{check, settings};
use crate::{engine, signals};

/// A knock-out is heard at this share of the distance of a wound.
const KNOCK_OUT_LOUDNESS: f32 = 0.5;

pub(super) fn report_damage(link: &ComponentLink, amount: f32, instigator: Option<Gd<Node>>) {
    let Some(amount) = check::amount(link.id(), "report_damage()'s amount", amount) else { return };
    let attacker =
        link.resolve_body(instigator.clone()).and_then(|id| Some((engine::object_id(id), engine::locate(id)?)));
    let known = attacker.and_then(|(id, _)| {
        link.handle().read_simulation(|it, _| (it.faction_of(id).cloned(), it.target(id).map(|target| target.pivot)))
    });
    let (faction, pivot) = known.unwrap_or_default();
    let attacker = attacker.map(|(id, origin)| (id, origin + pivot.unwrap_or_default()));
    let rules = settings::rules();
    let is_friend = link.read(|agent| {
        faction.is_some_and(|faction| rules.relation(&agent.profile().faction, &faction) == Relation::Friendly)
            || attacker.is_some_and(|(id, _)| Some(id) == agent.config().body)
    });
    if !is_friend && amount > 0.0 {
        show_injury(link, 1.0);
        report_assault(link, instigator);
    }
    signals::command(link, |agent| agent.report_damage(amount, attacker, is_friend));
}

pub(super) fn knock_out(link: &ComponentLink, seconds: f32) {
    let what = "knock_out()'s seconds";
    let Some(seconds) =
        (seconds == f32::INFINITY).then_some(seconds).or_else(|| check::amount(link.id(), what, seconds))
    else {
        return;
    };
    if seconds > 0.0 && link.read(Agent::state) != State::Disabled {
        show_injury(link, KNOCK_OUT_LOUDNESS);
    }
    signals::command(link, |agent| agent.knock_out(seconds));
}

/// Lets the agents near a body see and hear that it has been hurt. One that is unconscious makes no sound.
pub(super) fn show_injury(link: &ComponentLink, loudness: f32) {
    let handle = link.handle();
    let (body, is_unconscious) = handle.read(|agent| (agent.config().body, agent.is_unconscious()));
    let position = body.and_then(|body| engine::locate(InstanceId::try_from_i64(body.0)?));
    if let (Some(body), Some(position), Some((simulation, _))) = (body, position, handle.simulation())
        && !handle.is_proxy()
    {
        let loudness = if is_unconscious { 0.0 } else { loudness };
        simulation.with(|simulation| simulation.report_injury(body, position, loudness));
    }
}

/// Shows those who can see whoever has hurt a body that it was them, if that is a target.
pub(super) fn report_assault(link: &ComponentLink, instigator: Option<Gd<Node>>) {
    let (handle, rules) = (link.handle(), settings::rules());
    let (victim, culprit) =
        (handle.read(|agent| agent.config().body), link.resolve_body(instigator).map(engine::object_id));
    if let (Some(culprit), Some(kind), Some((simulation, _))) = (culprit, rules.crime(ASSAULT), handle.simulation())
        && victim.is_some_and(|victim| victim != culprit)
        && !handle.is_proxy()
    {
        simulation.with(|simulation| {
            if let Some(disguise) = simulation.target(culprit).map(|target| target.config.disguise.clone()) {
                simulation.report_crime(Crime { culprit, disguise, kind: kind.clone(), victim });
            }
        });
    }
}
