//! Describes what an agent makes of targets, and what it knows of crimes.

use godot::prelude::*;
use wary_core::agent::{Agent, Attitude};
use wary_core::base::{AgentKey, Name, ObjectId};
use wary_core::config::Rules;
use wary_core::knowledge::KnownCrime;
use wary_core::sim::Simulation;

use crate::engine;
use crate::engine::Dimension;

/// The debugger lists an agent's opinions of this many targets: players first, and then the nearest.
const MAX_OPINIONS: usize = 8;

fn node(id: Option<ObjectId>) -> Variant {
    id.and_then(engine::object::<Node>).to_variant()
}

/// What an agent makes of one body. The default is of one that is no target.
#[derive(Default)]
pub struct Opinion {
    attitude: Option<Attitude>,
    disguise: Name,
    zone: Option<ObjectId>,
    crime: Option<KnownCrime>,
}

impl Opinion {
    /// It reads no engine object, and so may run under the simulation's lock.
    pub fn of(simulation: &Simulation, key: AgentKey, body: ObjectId, rules: &Rules) -> Self {
        let Some((disguise, zone)) = simulation.target(body).map(|it| (it.config.disguise.clone(), it.zone())) else {
            return Self::default();
        };
        let crime = simulation.crime_against(key, body).cloned();
        Self { attitude: simulation.attitude(key, body, rules), disguise, zone, crime }
    }

    /// Of the targets nearest to an agent.
    pub(super) fn of_nearest(
        simulation: &Simulation,
        (key, agent): (AgentKey, &Agent),
        rules: &Rules,
    ) -> Vec<(ObjectId, Self)> {
        let (own, place) = (agent.config().body, agent.pose().position);
        let others = simulation.targets().filter(|target| Some(target.id) != own);
        let mut near = Vec::from_iter(
            others.map(|target| (target.is_npc(), target.position().distance(place).to_bits(), target.id)),
        );
        near.sort_unstable();
        near.into_iter().take(MAX_OPINIONS).map(|(.., body)| (body, Self::of(simulation, key, body, rules))).collect()
    }

    /// Adds its entries to a dictionary.
    pub fn describe(&self, entries: &mut VarDictionary) {
        entries.set("minds", self.attitude.is_some_and(Attitude::minds));
        entries.set("attitude", self.attitude.map_or("", Attitude::name));
        entries.set("disguise", &StringName::from(&*self.disguise));
        entries.set("zone", &node(self.zone));
        entries.set("crime", &StringName::from(self.crime.as_ref().map_or("", |crime| &crime.kind)));
        entries.set("informant", &node(self.crime.as_ref().and_then(|crime| crime.informant)));
    }
}

/// An agent's known crimes, for `get_known_crimes()`. `now` is the agent's clock.
pub fn describe_crimes(crimes: &[KnownCrime], now: f64, dimension: Dimension) -> Array<VarDictionary> {
    let describe = |crime: &KnownCrime| {
        vdict! {
            "kind" => &StringName::from(&*crime.kind),
            "target" => &node(crime.culprit),
            "disguise" => &StringName::from(&*crime.disguise),
            "location" => &dimension.variant(crime.position),
            "informant" => &node(crime.informant),
            "was_told" => crime.informant.is_some(),
            "age" => now - crime.happened_at,
        }
    };
    crimes.iter().map(describe).collect()
}

pub(super) fn describe_dealings(
    agent: &Agent,
    opinions: &[(ObjectId, Opinion)],
    found: &mut VarDictionary,
    dimension: Dimension,
) {
    let (social, activity) = (agent.social(), agent.activity());
    let describe = |(body, opinion): &(ObjectId, Opinion)| {
        let mut entries = vdict! { "target" => &node(Some(*body)) };
        opinion.describe(&mut entries);
        entries
    };
    let (escorted, route) = social.escorted().unzip();
    found.set("opinions", &opinions.iter().map(describe).collect::<Array<_>>());
    found.set("crimes", &describe_crimes(social.known_crimes(), agent.now(), dimension));
    found.set("leader", &node(social.leader()));
    found.set("escorted", &node(escorted));
    found.set("way_out", &dimension.packed_points(route.unwrap_or_default()));
    found.set("reporting_to", &node(social.reporting_to()));
    found.set("is_panicking", activity.is_panicking);
    found.set("is_stripped", activity.is_stripped);
}
