//! What a perception node does, in any number of dimensions.

use godot::prelude::*;
use wary_core::perception::{Reason, Sense};

use crate::engine::Body;
use crate::runtime::{Layout, Member};
use crate::{engine, settings};

impl Member {
    pub(super) fn switch(&self, sense: Sense) -> bool {
        self.read(|actor| actor.perception.switches[sense as usize])
    }

    pub(super) fn set_switch(&self, sense: Sense, enabled: bool) {
        self.seat().edit(|actor| actor.perception.switches[sense as usize] = enabled);
    }

    pub(super) fn can_see(&self, target: Option<Gd<Node>>) -> bool {
        let target = self.identify(target).map(engine::object_id);
        target.is_some_and(|target| self.read(|actor| actor.perception.sees(target)))
    }

    pub(super) fn explain(&self, target: Option<Gd<Node>>) -> VarDictionary {
        let (target, rules) = (self.identify(target).map(engine::object_id), settings::rules());
        let sighting = self.seat().ask(|simulation, key| Some(simulation.explain(key, target?, &rules))).flatten();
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
    pub(super) fn eye_transform(&self) -> Transform3D {
        let is_side_on = self.read(|actor| actor.setup().figure.is_side_on);
        let body = Layout::of(&self.seat()).and_then(|layout| layout.body(is_side_on)).filter(Body::is_in_world);
        engine::eye_transform(body.and_then(|mut body| body.pose().map(|_| body.eye())).unwrap_or_default())
    }
}
