//! A guard's body as the game will start with it, and the stand-in that a preview moves.

use glam::Quat;
use godot::prelude::*;
use wary_core::base::Pose;
use wary_core::nav::NavMap;
use wary_core::perception::Eye;

use crate::bridge::AgentLayout;
use crate::engine;
use crate::engine::{Body, MapWatcher};
use crate::support::settings;

/// A body's simulated pose, and its original pose in the scene.
pub(super) struct PreviewBody {
    pub pose: Pose,
    original: (Pose, Eye),
}

impl PreviewBody {
    pub fn of(body: &mut Body) -> Option<Self> {
        let pose = body.pose()?;
        Some(Self { pose, original: (pose, body.eye()) })
    }

    pub fn eye(&self) -> Eye {
        let (pose, eye) = self.original;
        let turn =
            Quat::from_rotation_y(pose.heading.cross(self.pose.heading).y.atan2(pose.heading.dot(self.pose.heading)));
        Eye {
            position: self.pose.position + turn * (eye.position - pose.position),
            forward: turn * eye.forward,
            up: turn * eye.up,
        }
    }
}

pub fn describe(guard: &Gd<Node>) -> Option<VarDictionary> {
    settings::read_scale();
    let layout = AgentLayout::in_editor(guard)?;
    let world = layout.world()?;
    // Reading the map is slow, and matters only to a body that would be side-on without one.
    let is_side_on = layout.is_side_on(true)
        || layout.is_side_on(false) && matches!(MapWatcher::read_cached(&world).map, NavMap::Absent);
    let mut body = layout.body(is_side_on)?;
    body.pose()?;
    Some(vdict! {
        "lead" => layout.lead(),
        "body" => &engine::find::<Node>(body.id())?,
        "profile" => &layout.profile().and_then(engine::find::<Resource>).to_variant(),
        "eye" => &world.dimension().transform_variant(engine::eye_transform(body.eye())),
    })
}
