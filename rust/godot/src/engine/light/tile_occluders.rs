//! The occluders of a tile map layer. Painting a cell sends no notification, so a ray reads the cells that it passes.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::{Rc, Weak};

use glam::{IVec2, Mat2, Vec2};
use godot::classes::occluder_polygon_2d::CullMode;
use godot::classes::{TileData, TileMapLayer, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use wary_core::perception::occlusion::{self, Segment};

use super::occluders::{ShadowRay, edges_of, plane};
use super::watch::Listener;
use crate::engine::find;

/// The bits of an alternative tile's id that flip it horizontally, flip it vertically, and transpose it.
const FLIPS: [i32; 3] = [
    TileSetAtlasSource::TRANSFORM_FLIP_H,
    TileSetAtlasSource::TRANSFORM_FLIP_V,
    TileSetAtlasSource::TRANSFORM_TRANSPOSE,
];

/// A source, atlas coordinates and an alternative.
type TileId = (i32, Vector2i, i32);

/// One of a tile's polygons, round the centre of its cell.
struct TilePolygon {
    edges: Vec<Segment>,
    mask: u32,
    cull_mode: CullMode,
}

/// The tiles of one tile set that have occluders.
#[derive(Default)]
struct OccludingTiles {
    /// Each occlusion layer's light mask.
    masks: Vec<u32>,
    sources: HashSet<i32>,
    /// The `TileData` of each, with no flips.
    data: HashMap<TileId, InstanceId>,
    /// The polygons of those that rays have met, with their flips.
    polygons: HashMap<TileId, Rc<[TilePolygon]>>,
    /// How far any polygon reaches from its cell's centre, on either axis.
    extent: f32,
    /// The tick in which the tile set was read.
    read_at: u64,
}

/// What has been read from each tile set, shared by its layers.
#[derive(Default)]
pub(super) struct TileSets(HashMap<InstanceId, Weak<RefCell<OccludingTiles>>>);

impl TileSets {
    /// Every layer reports an edit to its tile set, which is read again only once.
    fn get(&mut self, tile_set: &Gd<TileSet>, is_edited: bool, tick: u64) -> Rc<RefCell<OccludingTiles>> {
        let known = self.0.get(&tile_set.instance_id()).and_then(Weak::upgrade);
        known.filter(|tiles| !is_edited || tiles.borrow().read_at == tick).unwrap_or_else(|| {
            let tiles = Rc::new(RefCell::new(OccludingTiles::read(tile_set, tick)));
            self.0.retain(|_, tiles| tiles.strong_count() > 0);
            self.0.insert(tile_set.instance_id(), Rc::downgrade(&tiles));
            tiles
        })
    }
}

impl OccludingTiles {
    fn read(tile_set: &Gd<TileSet>, tick: u64) -> Self {
        let layers = 0..tile_set.get_occlusion_layers_count();
        let masks = layers.map(|layer| tile_set.get_occlusion_layer_light_mask(layer) as u32).collect();
        let mut tiles = Self { masks, read_at: tick, ..Self::default() };
        if tiles.masks.is_empty() {
            return tiles;
        }
        for source_id in (0..tile_set.get_source_count()).map(|index| tile_set.get_source_id(index)) {
            let Some(Ok(source)) = tile_set.get_source(source_id).map(Gd::try_cast::<TileSetAtlasSource>) else {
                continue;
            };
            for coords in (0..source.get_tiles_count()).map(|index| source.get_tile_id(index)) {
                for index in 0..source.get_alternative_tiles_count(coords) {
                    let alternative = source.get_alternative_tile_id(coords, index);
                    if let Some(data) = source.get_tile_data(coords, alternative) {
                        tiles.add((source_id, coords, alternative), &data);
                    }
                }
            }
        }
        tiles
    }

    fn add(&mut self, id: TileId, data: &Gd<TileData>) {
        for polygon in read_polygons(data, &self.masks, 0) {
            let corners = polygon.edges.iter().flatten().filter(|corner| corner.is_finite());
            self.extent = corners.fold(self.extent, |extent, corner| extent.max(corner.abs().max_element()));
            self.sources.insert(id.0);
            self.data.insert(id, data.instance_id());
        }
    }

    fn in_cell(&mut self, layer: &TileMapLayer, cell: Vector2i) -> Option<Rc<[TilePolygon]>> {
        let source = Some(layer.get_cell_source_id(cell)).filter(|source| self.sources.contains(source))?;
        let id @ (_, coords, alternative) =
            (source, layer.get_cell_atlas_coords(cell), layer.get_cell_alternative_tile(cell));
        if !self.polygons.contains_key(&id) {
            let unflipped = FLIPS.iter().fold(alternative, |id, flip| id & !flip);
            let data = find(*self.data.get(&(source, coords, unflipped))?)?;
            self.polygons.insert(id, read_polygons(&data, &self.masks, alternative).into());
        }
        self.polygons.get(&id).cloned()
    }
}

fn read_polygons(data: &Gd<TileData>, masks: &[u32], alternative: i32) -> Vec<TilePolygon> {
    let [flip_h, flip_v, transpose] = FLIPS.map(|flip| alternative & flip != 0);
    let mut polygons = Vec::new();
    for (layer, &mask) in (0..).zip(masks) {
        for index in 0..data.get_occluder_polygons_count(layer) {
            let polygon = data.get_occluder_polygon_ex(layer, index).flip_h(flip_h).flip_v(flip_v);
            if let Some(polygon) = polygon.transpose(transpose).done() {
                let edges = edges_of(&polygon, Transform2D::IDENTITY);
                polygons.push(TilePolygon { edges, mask, cull_mode: polygon.get_cull_mode() });
            }
        }
    }
    polygons
}

/// Where a layer's cells are. In every tile shape and layout, the pattern repeats after two cells each way.
struct Lattice {
    /// The step to the next cell along each axis, on average.
    steps: Mat2,
    /// The centres of the cells (0, 0), (1, 0), (0, 1) and (1, 1), less their steps.
    offsets: [Vec2; 4],
}

impl Lattice {
    fn of(layer: &TileMapLayer) -> Self {
        let centre = |x, y| plane(layer.map_to_local(Vector2i::new(x, y)));
        let steps = Mat2::from_cols(centre(2, 0) - centre(0, 0), centre(0, 2) - centre(0, 0)) / 2.0;
        let offset = |(x, y)| centre(x, y) - steps * IVec2::new(x, y).as_vec2();
        Self { steps, offsets: [(0, 0), (1, 0), (0, 1), (1, 1)].map(offset) }
    }

    fn centre(&self, cell: IVec2) -> Vec2 {
        self.steps * cell.as_vec2() + self.offsets[((cell.x & 1) + 2 * (cell.y & 1)) as usize]
    }

    fn to_cells(&self, point: Vec2) -> Vec2 {
        self.steps.inverse() * (point - self.offsets[0])
    }

    /// How many cells from its own a polygon of this extent may reach.
    fn margin(&self, extent: f32) -> Vec2 {
        let stagger = self.offsets.iter().fold(Vec2::ZERO, |most, &offset| most.max(self.to_cells(offset).abs()));
        stagger + self.steps.inverse().abs() * Vec2::splat(extent) + 0.01
    }
}

/// What a layer has read from its tile set.
struct Occluding {
    tiles: Rc<RefCell<OccludingTiles>>,
    lattice: Lattice,
}

pub(super) struct TileLayer {
    node: Gd<TileMapLayer>,
    tile_set: Option<(InstanceId, Occluding)>,
    /// The tick in which it was last read, whether it cast shadows then, and the cells that were read in it.
    read_at: u64,
    is_casting: bool,
    cells: HashMap<IVec2, Option<Rc<[TilePolygon]>>>,
}

impl TileLayer {
    pub fn new(node: Gd<TileMapLayer>) -> Self {
        Self { node, tile_set: None, read_at: 0, is_casting: false, cells: HashMap::new() }
    }

    /// Reads the tile set if it is new, or may have been edited.
    pub fn refresh(&mut self, tile_sets: &mut TileSets, edits: &Listener, is_edited: bool, tick: u64) {
        let tile_set = self.node.get_tile_set();
        if is_edited || tile_set.as_ref().map(Gd::instance_id) != self.tile_set.as_ref().map(|(id, _)| *id) {
            self.tile_set = tile_set.map(|tile_set| {
                edits.listen_to(tile_set.clone().upcast());
                let tiles = tile_sets.get(&tile_set, is_edited, tick);
                (tile_set.instance_id(), Occluding { tiles, lattice: Lattice::of(&self.node) })
            });
        }
    }

    /// Its tile set, and the cells that may hold occluders.
    pub fn contents(&self) -> (Option<InstanceId>, Rect2i) {
        match &self.tile_set {
            Some((id, it)) if !it.tiles.borrow().data.is_empty() => (Some(*id), self.node.get_used_rect()),
            _ => (None, Rect2i::default()),
        }
    }

    /// Two corners of a box round the occluders of some cells. None if there are none.
    pub fn bounds(&self, transform: Transform2D, cells: Rect2i) -> Option<Segment> {
        let (_, Occluding { tiles, lattice }) = self.tile_set.as_ref().filter(|_| cells.has_area())?;
        let margin = lattice.margin(tiles.borrow().extent);
        let [low, high] = first_and_last(cells).map(|cell| cell.as_vec2());
        let (low, high) = (low - margin, high + margin);
        let corners = [low, low.with_x(high.x), high, low.with_y(high.y)].map(|corner| {
            let local = lattice.steps * corner + lattice.offsets[0];
            plane(transform * Vector2::new(local.x, local.y))
        });
        Some([corners.into_iter().reduce(Vec2::min)?, corners.into_iter().reduce(Vec2::max)?])
    }

    /// Whether an occluder in some cells stops a ray, with the layer at this transform.
    pub fn blocks(&mut self, ray: &ShadowRay, transform: Transform2D, cells: Rect2i, tick: u64) -> bool {
        let node = &self.node;
        if std::mem::replace(&mut self.read_at, tick) != tick {
            self.cells.clear();
            self.is_casting = node.is_instance_valid()
                && node.is_enabled()
                && node.is_occlusion_enabled()
                && node.is_visible_in_tree();
        }
        let Some((_, Occluding { tiles, lattice })) = &self.tile_set else { return false };
        if !self.is_casting || transform.determinant() == 0.0 {
            return false;
        }
        let to_local = transform.affine_inverse();
        let is_mirrored = ray.is_mirrored != (transform.determinant() < 0.0);
        let ray = ShadowRay { ends: ray.ends.map(|end| to_local * end), mask: ray.mask, is_mirrored };
        let mut tiles = tiles.borrow_mut();
        let in_cells = ray.segment().map(|end| lattice.to_cells(end));
        occlusion::cells_along(in_cells, lattice.margin(tiles.extent), first_and_last(cells)).any(|cell| {
            let polygons = self.cells.entry(cell).or_insert_with(|| tiles.in_cell(node, Vector2i::new(cell.x, cell.y)));
            polygons.as_deref().unwrap_or_default().iter().filter(|it| it.mask & ray.mask != 0).any(|polygon| {
                let centre = lattice.centre(cell);
                polygon.edges.iter().any(|edge| ray.is_stopped_by(edge.map(|end| end + centre), polygon.cull_mode))
            })
        })
    }
}

fn first_and_last(cells: Rect2i) -> [IVec2; 2] {
    [cells.position, cells.end() - Vector2i::ONE].map(|cell| IVec2::new(cell.x, cell.y))
}
