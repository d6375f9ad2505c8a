//! The methods of a perception node, shared by its 2D and 3D classes.

use godot::prelude::*;
use wary_core::perception::{Sense, SightReason};

use crate::bridge::{AgentLayout, ComponentLink};
use crate::debug::Opinion;
use crate::engine;
use crate::engine::Body;
use crate::support::settings;

pub(super) fn is_enabled(link: &ComponentLink, sense: Sense) -> bool {
    link.read(|agent| agent.senses().switches()[sense as usize])
}

pub(super) fn set_enabled(link: &ComponentLink, sense: Sense, enabled: bool) {
    link.handle().edit(|agent| {
        let mut switches = agent.senses().switches();
        switches[sense as usize] = enabled;
        agent.set_switches(switches);
    });
}

pub(super) fn can_see(link: &ComponentLink, target: Option<Gd<Node>>) -> bool {
    let target = link.resolve_body(target).map(engine::object_id);
    target.is_some_and(|target| link.read(|agent| agent.senses().sees(target)))
}

pub(super) fn explain(link: &ComponentLink, target: Option<Gd<Node>>) -> VarDictionary {
    let target = link.resolve_body(target).map(engine::object_id);
    let rules = settings::rules();
    let found = link.handle().read_simulation(|simulation, key| {
        Some((simulation.explain(key, target?, &rules), Opinion::of(simulation, key, target?, &rules)))
    });
    let (sighting, opinion) = found.flatten().unwrap_or_default();
    let reason = match sighting.reason {
        SightReason::Visible => "visible",
        SightReason::OutOfRange => "out_of_range",
        SightReason::OutsideCone => "outside_cone",
        SightReason::Occluded => "occluded",
        SightReason::Obscured => "obscured",
        SightReason::TooDark => "too_dark",
        SightReason::Invisible => "invisible",
        SightReason::NotHostile => "not_hostile",
        SightReason::SightDisabled => "sight_disabled",
        SightReason::NotATarget => "not_a_target",
        SightReason::Hidden => "hidden",
        SightReason::NotLookedYet => "not_looked_yet",
    };
    let mut explanation = vdict! {
        "visible" => sighting.reason == SightReason::Visible,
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
        "crowd_factor" => sighting.crowd_factor,
        "rate" => sighting.rate,
    };
    opinion.describe(&mut explanation);
    explanation
}

/// The eye as the nodes stand now, which may be later than the last look.
pub(super) fn eye_transform(link: &ComponentLink) -> Transform3D {
    let is_side_on = link.read(|agent| agent.config().shape.is_side_on);
    let body = AgentLayout::of(&link.handle()).and_then(|layout| layout.body(is_side_on)).filter(Body::is_in_world);
    let eye = body.and_then(|mut body| body.pose().map(|_| body.eye())).unwrap_or_default();
    engine::eye_transform(link.read(|agent| agent.gaze(eye)))
}
