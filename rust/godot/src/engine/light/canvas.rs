//! The canvases of a 2D world: where each is drawn, and its tint.

use std::collections::HashMap;

use glam::Vec3;
use godot::classes::{CanvasItem, CanvasModulate};
use godot::prelude::*;

use crate::engine::{ByDimension, WorldRef, find};

/// The world's own canvas, or a `CanvasLayer`'s.
#[derive(Clone, Copy)]
pub(super) struct Canvas {
    pub rid: Rid,
    pub layer: i32,
    /// Canvases with the same frame stay in line as the camera moves, so they share point lights and shadows.
    /// It is the world, or else a layer that is fixed to the screen or scrolls at its own pace.
    pub frame: InstanceId,
    /// From its items' global coordinates to the frame's.
    pub transform: Transform2D,
}

impl Canvas {
    pub fn of_world(world: &WorldRef) -> Self {
        let rid = if let ByDimension::Two(world) = &world.0 { world.get_canvas() } else { Rid::Invalid };
        Self { rid, layer: 0, frame: world.id(), transform: Transform2D::IDENTITY }
    }

    /// None for an item that is outside the tree.
    pub fn of(item: &Gd<CanvasItem>) -> Option<Self> {
        let world = item.is_inside_tree().then(|| item.get_world_2d())??.instance_id();
        let rid = item.get_canvas();
        let Some(layer) = item.get_canvas_layer_node() else {
            return Some(Self { rid, layer: 0, frame: world, transform: Transform2D::IDENTITY });
        };
        let is_in_line = layer.is_following_viewport() && layer.get_follow_viewport_scale() == 1.0;
        let (frame, transform) =
            if is_in_line { (world, layer.get_transform()) } else { (layer.instance_id(), Transform2D::IDENTITY) };
        Some(Self { rid, layer: layer.get_layer(), frame, transform })
    }
}

pub(super) fn rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}

/// The `CanvasModulate`s in the tree.
#[derive(Default)]
pub(super) struct Tints {
    /// Of those on one canvas, the engine uses the one that has been visible longest, which is the first here.
    nodes: Vec<InstanceId>,
    /// By canvas, in this tick.
    colors: HashMap<Rid, Vec3>,
}

impl Tints {
    pub fn add(&mut self, id: InstanceId) {
        self.nodes.retain(|&other| other != id);
        self.nodes.push(id);
    }

    pub fn begin_tick(&mut self) {
        self.colors.clear();
        let mut hidden = Vec::new();
        for id in std::mem::take(&mut self.nodes) {
            let Some(tint) = find::<CanvasModulate>(id).filter(|tint| tint.is_inside_tree()) else { continue };
            if tint.is_visible_in_tree() {
                self.colors.entry(tint.get_canvas()).or_insert_with(|| rgb(tint.get_color()));
                self.nodes.push(id);
            } else {
                hidden.push(id);
            }
        }
        self.nodes.append(&mut hidden);
    }

    /// A canvas is fully lit until something tints it.
    pub fn of(&self, canvas: Rid) -> Vec3 {
        self.colors.get(&canvas).copied().unwrap_or(Vec3::ONE)
    }
}
