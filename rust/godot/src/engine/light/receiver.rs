//! How a body is drawn, which decides the lights that fall on it.

use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{CanvasItem, GeometryInstance3D};
use godot::prelude::*;

use super::cache::Expiring;
use super::canvas::Canvas;
use crate::engine::{Dimension, WorldRef, find, find_descendants};

/// The classes that draw a body, as against its labels, particles and debug shapes.
const ART_2D: [&str; 4] = ["Sprite2D", "AnimatedSprite2D", "Polygon2D", "MeshInstance2D"];
const ART_3D: [&str; 3] = ["MeshInstance3D", "SpriteBase3D", "CSGShape3D"];
/// The render layer and the light mask that nodes have by default.
pub(super) const DEFAULT_LAYER: u32 = 1;

pub(super) enum Receiver {
    /// The render layers of a 3D body's meshes.
    Meshes(u32),
    Canvas(CanvasReceiver),
}

pub(super) struct CanvasReceiver {
    pub canvas: Canvas,
    /// The light mask and the final Z index of each sprite. Never empty.
    pub sprites: Vec<(u32, i32)>,
}

#[derive(Default)]
pub(super) struct Receivers {
    bodies: Expiring<Rc<Receiver>>,
    /// By world, the first body that was asked for in this tick. Targets are measured first.
    first: HashMap<InstanceId, Rc<Receiver>>,
}

impl Receivers {
    pub fn begin_tick(&mut self) {
        self.bodies.begin_tick();
        self.first.clear();
    }

    /// A place with no body is lit as a target would be there.
    pub fn get(&mut self, world: &WorldRef, body: Option<InstanceId>) -> Rc<Receiver> {
        let Some(body) = body else {
            return self.first.get(&world.id()).cloned().unwrap_or_else(|| read(world, None).0);
        };
        let receiver = self.bodies.get(body, || read(world, find(body)));
        self.first.entry(world.id()).or_insert_with(|| receiver.clone());
        receiver.clone()
    }
}

/// The receiver, and how many nodes were read.
fn read(world: &WorldRef, body: Option<Gd<Node>>) -> (Rc<Receiver>, usize) {
    let body = body.filter(|body| body.is_inside_tree());
    let (receiver, nodes) = match world.dimension() {
        Dimension::Three => read_meshes(body.as_ref()),
        Dimension::Two => read_sprites(world, body.as_ref()),
    };
    (Rc::new(receiver), nodes)
}

/// A node and its descendants, as far as they are of one class.
pub(super) fn with_descendants<T: Inherits<Node>>(node: Option<&Gd<Node>>) -> Vec<Gd<T>> {
    node.into_iter().flat_map(|node| node.clone().try_cast().into_iter().chain(find_descendants(node))).collect()
}

fn read_meshes(body: Option<&Gd<Node>>) -> (Receiver, usize) {
    let nodes = with_descendants::<GeometryInstance3D>(body);
    let drawn = nodes.iter().filter(|node| {
        ART_3D.iter().any(|&class| node.is_class(class))
            && node.is_visible_in_tree()
            && node.get_cast_shadows_setting() != ShadowCastingSetting::SHADOWS_ONLY
    });
    let layers = drawn.fold(0, |layers, node| layers | node.get_layer_mask());
    (Receiver::Meshes(if layers == 0 { DEFAULT_LAYER } else { layers }), nodes.len())
}

fn read_sprites(world: &WorldRef, body: Option<&Gd<Node>>) -> (Receiver, usize) {
    let nodes = with_descendants::<CanvasItem>(body);
    let own = body.and_then(|body| body.clone().try_cast::<CanvasItem>().ok());
    let canvas = own.as_ref().and_then(Canvas::of).unwrap_or_else(|| Canvas::of_world(world));
    let drawn = nodes.iter().filter(|node| {
        ART_2D.iter().any(|&class| node.is_class(class)) && node.is_visible_in_tree() && node.get_canvas() == canvas.rid
    });
    let describe = |item: &Gd<CanvasItem>| (item.get_light_mask() as u32, final_z_index(item));
    let mut sprites: Vec<_> = drawn.map(describe).collect();
    if sprites.is_empty() {
        sprites.push(own.as_ref().map_or((DEFAULT_LAYER, 0), describe));
    }
    (Receiver::Canvas(CanvasReceiver { canvas, sprites }), nodes.len())
}

fn final_z_index(item: &Gd<CanvasItem>) -> i32 {
    let relative_to = |item: &Gd<CanvasItem>| {
        (item.is_z_relative() && !item.is_set_as_top_level()).then(|| item.get_parent()?.try_cast().ok())?
    };
    std::iter::successors(Some(item.clone()), relative_to).map(|item| item.get_z_index()).sum()
}
