//! How far sight gets along a line, for the cones.

use glam::Vec3;
use godot::prelude::*;
use wary_core::perception::Volumes;

use super::Scenery;
use crate::engine::{Space, WorldRef};
use crate::support::settings;

/// In metres, how exactly the end of a line is found.
const PRECISION: f32 = 0.01;

/// The scene is posed as the game starts with it while one exists, so keep only one, and not past the frame.
#[derive(GodotClass)]
#[class(no_init, tool, internal)]
pub struct WaryEditorSightlines {
    scenery: Scenery,
    space: Space,
    volumes: Volumes,
}

#[godot_api]
impl WaryEditorSightlines {
    /// The furthest point on the way to `end` that a body sees from `eye`, if its profile has this `occlusion_mask`.
    #[func]
    fn reach(&mut self, body: Gd<Node>, eye: Variant, end: Variant, mask: u32) -> Variant {
        let dimension = self.scenery.world().dimension();
        let Some((eye, end)) = dimension.point(&eye).zip(dimension.point(&end)) else { return end };
        dimension.variant(self.furthest_seen(body.instance_id(), [eye, end], mask))
    }
}

impl WaryEditorSightlines {
    pub fn around(node: &Gd<Node>) -> Option<Gd<Self>> {
        settings::read_scale();
        let world = WorldRef::around(node)?;
        let scenery = Scenery::new(node, &world)?;
        Some(Gd::from_object(Self { volumes: scenery.volumes(), scenery, space: Space::new(world) }))
    }

    fn furthest_seen(&mut self, body: InstanceId, [eye, end]: [Vec3; 2], mask: u32) -> Vec3 {
        let transparent = self.scenery.transparent_bodies();
        let end = self.space.first_surface([eye, end], mask, body, transparent).unwrap_or(end);
        let mut is_seen = |point| {
            !self.volumes.obscure(eye, point)
                && self.space.sight_blocker([eye, point], mask, [body; 2], transparent).is_none()
        };
        if is_seen(end.move_towards(eye, PRECISION)) {
            return end;
        }
        // Smoke, the back of a one-sided wall or a solid round the eye ends it sooner, where no single ray tells.
        let (mut near, mut far) = (eye, end);
        for _ in 0..(eye.distance(end) / PRECISION).log2().ceil() as u32 {
            let middle = near.midpoint(far);
            *(if is_seen(middle) { &mut near } else { &mut far }) = middle;
        }
        near
    }
}
