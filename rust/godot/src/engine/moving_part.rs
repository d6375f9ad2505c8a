//! The body of a door or a lift: its size, where it rests, and moving it from there.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};
use godot::classes::{CsgShape3D, Sprite2D, VisualInstance3D};
use godot::prelude::*;

use super::dimension::either;
use super::{ByDimension, EngineTransform, Spatial, direct, shape, vec3};
use crate::support::{Guarded, check};

/// Each door's body, with the door's node.
static DOOR_BODIES: Guarded<BTreeSet<(InstanceId, Option<InstanceId>)>> = Guarded::new(BTreeSet::new());

/// Says which body a door node is on, or with none that it has left the tree.
pub fn set_door_body(door: InstanceId, body: Option<InstanceId>) {
    DOOR_BODIES.with(|bodies| match body {
        Some(body) => drop(bodies.insert((body, Some(door)))),
        None => bodies.retain(|&(_, other)| other != Some(door)),
    });
}

/// Whether any of these nodes is a door's body.
pub(super) fn has_door_body(nodes: &[InstanceId]) -> bool {
    DOOR_BODIES
        .with(|bodies| nodes.iter().any(|&node| bodies.range((node, None)..).next().is_some_and(|it| it.0 == node)))
}

/// A body that moves away from where it rests, and back.
#[derive(Clone)]
pub struct MovingPart {
    body: InstanceId,
    /// The ancestor that it rests on, which its own motion does not move.
    anchor: Option<InstanceId>,
    /// In the anchor's space.
    rest: Affine3A,
    /// The lowest and highest corners of each of its shapes, in its own space.
    boxes: Vec<[Vec3; 2]>,
}

impl MovingPart {
    /// Takes a body to be at rest where it now is. None if it has neither collision shapes nor a size of its own.
    ///
    /// With `is_moved_by_game`, the game may be moving its parent, as it would a hinge.
    pub fn at_rest(body: &Spatial, is_moved_by_game: bool) -> Option<Self> {
        let mut boxes = shape::local_boxes(body);
        if boxes.is_empty() {
            boxes.extend(visible_box(body));
        }
        let above = super::ancestry(body.node()).nth(1 + usize::from(is_moved_by_game));
        let anchor =
            above.and_then(Spatial::new).filter(|it| it.dimension() == body.dimension() && !body.is_top_level());
        let rest = anchor.as_ref().and_then(global_affine).unwrap_or_default().inverse() * global_affine(body)?;
        let is_usable =
            !boxes.is_empty() && rest.is_finite() && boxes.iter().flatten().all(|&corner| check::is_usable(corner));
        is_usable.then(|| Self { body: body.id(), anchor: anchor.map(|anchor| anchor.id()), rest, boxes })
    }

    pub fn body(&self) -> InstanceId {
        self.body
    }

    pub fn boxes(&self) -> &[[Vec3; 2]] {
        &self.boxes
    }

    /// From its own space to the world, while it is at rest.
    pub fn rest(&self) -> Affine3A {
        self.anchor.and_then(Spatial::find).as_ref().and_then(global_affine).unwrap_or_default() * self.rest
    }

    /// How it has been moved from rest, in the world.
    pub fn displacement(&self) -> Option<Affine3A> {
        Some(global_affine(&Spatial::find(self.body)?)? * self.rest().inverse())
    }

    /// Puts it at a displacement from rest. It may run the game's code.
    pub fn displace(&self, displacement: Affine3A) {
        let Some(body) = Spatial::find(self.body) else { return };
        let placement = displacement * self.rest();
        either!(&body.0, node => direct::set_global_transform(node, &Transform::from_affine(placement)));
    }
}

/// From a node's own space to the world, both on the core's axes and in metres.
pub fn global_affine(node: &Spatial) -> Option<Affine3A> {
    let [x, y, z, origin] = match &node.0 {
        ByDimension::Three(node) => {
            let Transform3D { basis, origin } = direct::global_transform(node)?;
            [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(vec3)
        }
        ByDimension::Two(node) => {
            let Transform2D { a, b, origin } = direct::global_transform(node)?;
            [Vec3::new(a.x, 0.0, a.y), Vec3::Y, Vec3::new(b.x, 0.0, b.y), vec3(origin)]
        }
    };
    Some(Affine3A::from_cols(x.into(), y.into(), z.into(), origin.into()))
        .filter(|it| it.is_finite() && check::is_usable(origin))
}

/// The size of a CSG shape, a mesh or a sprite.
fn visible_box(body: &Spatial) -> Option<[Vec3; 2]> {
    // A CSG shape is built at the end of the frame in which it enters the tree, which may be after its first tick.
    if let Ok(mut csg) = body.node().try_cast::<CsgShape3D>()
        && !csg.get_aabb().has_surface()
    {
        csg.try_call("_update_shape", &[]).ok();
    }
    let [low, high] = match_class! { body.node(),
        visual @ VisualInstance3D => [visual.get_aabb().position, visual.get_aabb().end()].map(vec3),
        sprite @ Sprite2D => [sprite.get_rect().position, sprite.get_rect().end()].map(vec3),
        _ => return None,
    };
    (low != high).then_some([low, high])
}
