//! Mirrors the art of a body that stays upright, while it faces left.

use godot::classes::SpriteBase3D;
use godot::classes::base_material_3d::BillboardMode;
use godot::prelude::*;

use super::dimension::either;
use super::{ByDimension, Spatial, find, find_descendants};

/// Metadata that says whether a node was a mirror image as its artist left it. It is copied with the node, so the
/// duplicate of a guard that faces left knows which way is right.
const WAS_REFLECTED: &str = "_wary_was_reflected";

/// What is mirrored.
#[derive(PartialEq)]
pub enum Mirror {
    Nothing,
    /// Each is given `flip_h`.
    Sprites(Vec<InstanceId>),
    /// It is reflected in its parent's space, with all that is under it.
    Branch(InstanceId),
}

impl Mirror {
    /// A body's sprites, but for those under the node that turns.
    pub fn sprites_of(body: &Spatial, turning: &Gd<Node>) -> Self {
        let find = |class| {
            let class = format!("{class}{}", body.dimension().suffix());
            body.node().find_children_ex("*").type_(&class).owned(false).done().iter_shared().collect::<Vec<_>>()
        };
        let sprites = ["Sprite", "AnimatedSprite"].into_iter().flat_map(find);
        Self::Sprites(sprites.filter(|sprite| !turning.is_ancestor_of(sprite)).map(|it| it.instance_id()).collect())
    }

    /// Why a node cannot be mirrored on this body, if it cannot.
    pub fn objection(node: &Gd<Node>, body: &Gd<Node>, agent: &Gd<Node>) -> Option<&'static str> {
        let is_shape =
            || node.get_class().to_string().starts_with("Collision") && node.get_parent().as_ref() == Some(body);
        if node == body {
            Some("is the body itself, which physics cannot mirror")
        } else if node == agent || agent.is_ancestor_of(node) || node.is_ancestor_of(agent) && body.is_ancestor_of(node)
        {
            Some("is or holds a node that turns with the agent")
        } else if !body.is_ancestor_of(node) {
            Some("is not under its body")
        } else {
            is_shape().then_some("is the body's own collision shape")
        }
    }

    /// It may run the game's code.
    pub(super) fn set(&self, is_mirrored: bool) {
        match self {
            Self::Nothing => {}
            Self::Sprites(sprites) => {
                for mut sprite in sprites.iter().filter_map(|&sprite| find::<Node>(sprite)) {
                    sprite.set("flip_h", &is_mirrored.to_variant());
                }
            }
            Self::Branch(node) => {
                if let Some(node) = find(*node).and_then(Spatial::new) {
                    set_branch(&node, is_mirrored);
                }
            }
        }
    }
}

fn set_branch(branch: &Spatial, is_mirrored: bool) {
    let mut node = branch.node();
    let is_reflected = branch.local_transform().basis.determinant() < 0.0;
    let was_reflected =
        if node.has_meta(WAS_REFLECTED) { node.get_meta(WAS_REFLECTED).booleanize() } else { is_reflected };
    let has_size = either!(&branch.0, node => node.get_scale().x != 0.0);
    if (is_reflected != was_reflected) == is_mirrored || !has_size {
        return;
    }
    node.set_meta(WAS_REFLECTED, &if is_mirrored { was_reflected.to_variant() } else { Variant::nil() });
    // Setting the parts, and not the transform, keeps the sign on the scale's `x`, where a script looks for it.
    match branch.0.clone() {
        ByDimension::Two(mut node) => {
            let flip = Vector2::new(-1.0, 1.0);
            let (position, rotation, skew, scale) =
                (node.get_position(), node.get_rotation(), node.get_skew(), node.get_scale());
            node.set_position(position * flip);
            node.set_rotation(-rotation);
            node.set_skew(-skew);
            node.set_scale(scale * flip);
        }
        ByDimension::Three(mut node) => {
            let flip = Vector3::new(-1.0, 1.0, 1.0);
            let (position, rotation, scale) = (node.get_position(), node.get_rotation(), node.get_scale());
            node.set_position(position * flip);
            node.set_rotation(rotation * -flip);
            node.set_scale(scale * flip);
            flip_billboards(&node.upcast());
        }
    }
}

/// A billboard is drawn the same way round whatever its scale.
fn flip_billboards(branch: &Gd<Node>) {
    let sprites = find_descendants::<SpriteBase3D>(branch).into_iter().chain(branch.clone().try_cast().ok());
    for mut sprite in sprites.filter(|sprite| sprite.get_billboard_mode() != BillboardMode::DISABLED) {
        let is_flipped = sprite.is_flipped_h();
        sprite.set_flip_h(!is_flipped);
    }
}
