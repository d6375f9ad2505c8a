//! What casts shadows in 2D: `LightOccluder2D`s and tile map layers, indexed by where they are.

use std::collections::{BTreeMap, HashMap};

use glam::Vec2;
use godot::classes::occluder_polygon_2d::CullMode;
use godot::classes::{CanvasItem, LightOccluder2D, OccluderPolygon2D, TileMapLayer};
use godot::prelude::*;
use wary_core::perception::occlusion::{self, BoxIndex, Segment};

use super::cache::Turns;
use super::canvas::Canvas;
use super::tile_occluders::{TileLayer, TileSets};
use super::watch::{self, Change, Listener};
use crate::engine::{ancestry, find};

/// A ray from a 2D light to a point.
pub(super) struct ShadowRay {
    pub ends: [Vector2; 2],
    /// The occluder light masks that stop it.
    pub mask: u32,
    /// Whether polygons wind the other way for the light than they do in the ray's coordinates.
    pub is_mirrored: bool,
}

impl ShadowRay {
    pub fn segment(&self) -> Segment {
        self.ends.map(plane)
    }

    /// Whether the ray crosses an edge from a side that casts shadows.
    pub fn is_stopped_by(&self, edge: Segment, cull_mode: CullMode) -> bool {
        occlusion::crossing(self.segment(), edge).is_some_and(|is_clockwise| match cull_mode {
            CullMode::CLOCKWISE => is_clockwise == self.is_mirrored,
            CullMode::COUNTER_CLOCKWISE => is_clockwise != self.is_mirrored,
            _ => true,
        })
    }
}

pub(super) fn plane(point: Vector2) -> Vec2 {
    Vec2::new(point.x, point.y)
}

pub(super) fn edges_of(polygon: &OccluderPolygon2D, transform: Transform2D) -> Vec<Segment> {
    let points: Vec<_> = polygon.get_polygon().as_slice().iter().map(|&point| plane(transform * point)).collect();
    occlusion::edges(&points, polygon.is_closed()).collect()
}

/// What an occluder's boxes were made from.
#[derive(Clone, Copy, PartialEq)]
struct Placement {
    frame: InstanceId,
    transform: Transform2D,
    /// Its polygon or its tile set.
    resource: Option<InstanceId>,
    used_cells: Rect2i,
}

enum Shape {
    /// With the tick in which it was last read, and its light mask and cull mode then.
    Polygon(Gd<LightOccluder2D>, u64, (u32, CullMode)),
    Tiles(TileLayer),
}

struct Occluder {
    /// For edits to its polygon or its tile set.
    edits: Listener,
    shape: Shape,
    placement: Option<Placement>,
    /// From where its node is, in a preview.
    displacement: Transform2D,
    /// A polygon's edges, or a diagonal of a layer's bounds.
    boxes: Vec<Segment>,
}

#[derive(Default)]
pub(super) struct Occluders {
    tick: u64,
    entries: BTreeMap<InstanceId, Occluder>,
    /// By frame, each box with its occluder.
    frames: HashMap<InstanceId, BoxIndex<(InstanceId, Segment)>>,
    tile_sets: TileSets,
    /// Painting a cell sends no notification, so layers are polled apart from the many polygons.
    layers: BTreeMap<InstanceId, ()>,
    turns: [Turns; 2],
}

impl Occluders {
    /// Checks a few occluders for the changes that send no notification. It may run the game's code.
    pub fn begin_tick(&mut self) {
        for id in [self.turns[0].next(&self.entries), self.turns[1].next(&self.layers)].concat() {
            self.reindex(id, false);
        }
        self.tick += 1;
    }

    /// Files an occluder where it is now. It may run the game's code.
    pub fn reindex(&mut self, id: InstanceId, is_edited: bool) {
        if !self.entries.contains_key(&id) {
            self.add(id);
        }
        let Some(entry) = self.entries.get_mut(&id) else { return };
        let node = find::<CanvasItem>(id);
        if let (Shape::Tiles(layer), Some(_)) = (&mut entry.shape, &node) {
            layer.refresh(&mut self.tile_sets, &entry.edits, is_edited, self.tick);
        }
        let placement = node.as_ref().and_then(|node| entry.shape.placement(node, entry.displacement));
        if placement != entry.placement || is_edited {
            let boxes = placement.map_or_else(Vec::new, |placement| entry.shape.boxes(&placement, &entry.edits));
            let old_boxes = std::mem::replace(&mut entry.boxes, boxes);
            if let Some(old) = std::mem::replace(&mut entry.placement, placement) {
                let index = self.frames.entry(old.frame).or_default();
                for corners in old_boxes {
                    index.remove(corners, &(id, corners));
                }
                if index.is_empty() {
                    self.frames.remove(&old.frame);
                }
            }
            if let Some(new) = placement {
                for &corners in &entry.boxes {
                    self.frames.entry(new.frame).or_default().insert(corners, &(id, corners));
                }
            }
        }
        if node.is_none() {
            self.entries.remove(&id);
            self.layers.remove(&id);
        }
    }

    pub fn displace(&mut self, id: InstanceId, displacement: Transform2D) {
        if let Some(entry) = self.entries.get_mut(&id) {
            entry.displacement = displacement;
            self.reindex(id, false);
        }
    }

    fn add(&mut self, id: InstanceId) {
        let Some(node) = find::<Node>(id) else { return };
        let shape = match_class! { node.clone(),
            occluder @ LightOccluder2D => Shape::Polygon(occluder, 0, (0, CullMode::DISABLED)),
            layer @ TileMapLayer => Shape::Tiles(TileLayer::new(layer)),
            _ => return,
        };
        let watcher = watch::watch(&node, Change::Occluder);
        if matches!(shape, Shape::Tiles(_)) && node.is_instance_valid() {
            Listener::new(watcher, Change::Occluder, id).listen_to(node.upcast());
            self.layers.insert(id, ());
        }
        let edits = Listener::new(watcher, Change::OccluderShape, id);
        self.entries.insert(
            id,
            Occluder { edits, shape, placement: None, displacement: Transform2D::IDENTITY, boxes: Vec::new() },
        );
    }

    /// Whether an occluder in a frame stops a ray. Those under `body` do not.
    pub fn block(&mut self, frame: InstanceId, ray: &ShadowRay, body: Option<InstanceId>) -> bool {
        let Some(index) = self.frames.get(&frame) else { return false };
        let mut tested_layers = Vec::new();
        index.any_along(ray.segment(), |&(id, edge)| {
            let Some(Occluder { shape, placement: Some(placement), .. }) = self.entries.get_mut(&id) else {
                return false;
            };
            match shape {
                Shape::Polygon(node, read_at, casting) => {
                    if std::mem::replace(read_at, self.tick) != self.tick {
                        *casting = read_casting(node, placement).unwrap_or((0, CullMode::DISABLED));
                    }
                    casting.0 & ray.mask != 0
                        && ray.is_stopped_by(edge, casting.1)
                        && ancestry(node.clone().upcast()).all(|above| Some(above.instance_id()) != body)
                }
                Shape::Tiles(_) if tested_layers.contains(&id) => false,
                Shape::Tiles(layer) => {
                    tested_layers.push(id);
                    layer.blocks(ray, placement.transform, placement.used_cells, self.tick)
                }
            }
        })
    }
}

/// An occluder's light mask and cull mode. None if it is hidden or gone.
fn read_casting(node: &Gd<LightOccluder2D>, placement: &Placement) -> Option<(u32, CullMode)> {
    let polygon = node.is_instance_valid().then(|| node.get_occluder_polygon())?;
    if polygon.as_ref().map(Gd::instance_id) != placement.resource {
        watch::mark(Change::Occluder, node.instance_id());
    }
    let cull_mode = polygon?.get_cull_mode();
    node.is_visible_in_tree().then(|| (node.get_occluder_light_mask() as u32, cull_mode))
}

impl Shape {
    /// None if the node is outside the tree.
    fn placement(&self, node: &Gd<CanvasItem>, displacement: Transform2D) -> Option<Placement> {
        let canvas = Canvas::of(node)?;
        let (resource, used_cells) = match self {
            Self::Polygon(node, ..) => (node.get_occluder_polygon().map(|it| it.instance_id()), Rect2i::default()),
            Self::Tiles(layer) => layer.contents(),
        };
        let transform = canvas.transform * displacement * node.get_global_transform();
        Some(Placement { frame: canvas.frame, transform, resource, used_cells })
    }

    fn boxes(&self, placement: &Placement, edits: &Listener) -> Vec<Segment> {
        match self {
            Self::Polygon(node, ..) => {
                // With no polygon it is filed as a point, so that a ray that passes finds out when it is given one.
                let Some(polygon) = node.get_occluder_polygon() else {
                    return vec![[plane(placement.transform.origin); 2]];
                };
                edits.listen_to(polygon.clone().upcast());
                edges_of(&polygon, placement.transform)
            }
            Self::Tiles(layer) => layer.bounds(placement.transform, placement.used_cells).into_iter().collect(),
        }
    }
}
