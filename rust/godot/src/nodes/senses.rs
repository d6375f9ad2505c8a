//! The methods of a perception node, shared by its 2D and 3D classes.

use godot::prelude::*;
use wary_core::perception::{Reason, Sense};

use crate::bridge::{AgentLayout, ComponentLink};
use crate::engine;
use crate::engine::Body;
use crate::support::settings;

pub(super) fn is_enabled(link: &ComponentLink, sense: Sense) -> bool {
    link.read(|agent| agent.perception.switches[sense as usize])
}

pub(super) fn set_enabled(link: &ComponentLink, sense: Sense, enabled: bool) {
    link.handle().edit(|agent| agent.perception.switches[sense as usize] = enabled);
}

pub(super) fn can_see(link: &ComponentLink, target: Option<Gd<Node>>) -> bool {
    let target = link.resolve_body(target).map(engine::object_id);
    target.is_some_and(|target| link.read(|agent| agent.perception.sees(target)))
}

pub(super) fn explain(link: &ComponentLink, target: Option<Gd<Node>>) -> VarDictionary {
    let target = link.resolve_body(target).map(engine::object_id);
    let rules = settings::rules();
    let sighting =
        link.handle().read_simulation(|simulation, key| Some(simulation.explain(key, target?, &rules))).flatten();
    let sighting = sighting.unwrap_or_default();
    let reason = match sighting.reason {
        Reason::Visible => "visible",
        Reason::OutOfRange => "out_of_range",
        Reason::OutsideCone => "outside_cone",
        Reason::Occluded => "occluded",
        Reason::Obscured => "obscured",
        Reason::TooDark => "too_dark",
        Reason::Invisible => "invisible",
        Reason::NotHostile => "not_hostile",
        Reason::SightDisabled => "sight_disabled",
        Reason::NotATarget => "not_a_target",
        Reason::NotLookedYet => "not_looked_yet",
    };
    vdict! {
        "visible" => sighting.reason == Reason::Visible,
        "reason" => reason,
        "collider" => &sighting.blocker.and_then(engine::object::<Node>).to_variant(),
        "distance" => sighting.distance,
        "exposure" => sighting.exposure,
        "light" => sighting.light,
        "visibility" => sighting.visibility,
        "angle_factor" => sighting.angle_factor,
        "distance_factor" => sighting.distance_factor,
        "clarity" => sighting.clarity,
        "wariness" => sighting.wariness,
        "rate" => sighting.rate,
    }
}

/// The eye as the nodes stand now, which may be later than the last look.
pub(super) fn eye_transform(link: &ComponentLink) -> Transform3D {
    let is_side_on = link.read(|agent| agent.setup().figure.is_side_on);
    let body = AgentLayout::of(&link.handle()).and_then(|layout| layout.body(is_side_on)).filter(Body::is_in_world);
    engine::eye_transform(body.and_then(|mut body| body.pose().map(|_| body.eye())).unwrap_or_default())
}
