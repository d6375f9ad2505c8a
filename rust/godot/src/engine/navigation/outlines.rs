//! Joins the outlines of tiles into regions.
//!
//! A tile's ground runs right up to the walls, so paths on it would drag a body round every corner. The copy joins the
//! tiles and keeps a margin, as a baked region does.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use godot::classes::{NavigationMeshSourceGeometryData2D, NavigationPolygon, NavigationServer2D};
use godot::prelude::*;
use wary_core::nav::mesh::Region;

use super::placement::{Placement, edges_of, polygons_of, read_polygons};
use crate::engine::{vec3, vector};
use crate::support::settings;

/// What is left of a passage that the margin would shut, in pixels.
const PASSAGE_WIDTH: f32 = 1.0;
/// The least margin round walls, in pixels. The engine cannot bake round walls that touch only at a corner.
const MIN_WALL_MARGIN: f32 = 0.1;

/// In pixels.
pub(super) type Outline = Vec<Vector2>;

/// The walkable outlines of one tile, about its middle.
pub(super) struct TileShape {
    pub outlines: Vec<Outline>,
    pub size: Vector2,
    pub has_collision: bool,
}

/// How far to shrink ground, in metres.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Margin {
    pub width: f32,
    /// Of the body that it is for, or 0 if colliders do not stop that.
    pub body_radius: f32,
}

/// The ground on one set of navigation layers.
#[derive(Default)]
struct Ground {
    tiles: Vec<(Arc<TileShape>, Transform2D)>,
    floors: Vec<Outline>,
    walls: Vec<Outline>,
}

/// All the ground that is given by outlines, by its navigation layers.
#[derive(Default)]
pub(super) struct Outlines(BTreeMap<u32, Ground>);

impl Outlines {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add_tile(&mut self, layers: u32, shape: Arc<TileShape>, placement: Transform2D) {
        self.0.entry(layers).or_default().tiles.push((shape, placement));
    }

    /// Adds floors with walls on them, in world space.
    pub fn add_floors(&mut self, layers: u32, floors: Vec<Outline>, walls: Vec<Outline>) {
        let ground = self.0.entry(layers).or_default();
        ground.floors.extend(floors);
        ground.walls.extend(walls);
    }

    /// A region for each set of layers. Where other walkable ground adjoins it, there is no margin.
    pub fn regions(&self, others: &[Region], margin: Margin) -> Vec<Region> {
        let [pixels, body_radius] = [margin.width, margin.body_radius].map(|it| it * settings::pixels_per_meter());
        let floors_of = |ground: &Ground| -> Vec<Outline> {
            let tiles = ground.tiles.iter().flat_map(|(shape, at)| shape.placed(*at, pixels, body_radius));
            tiles.chain(ground.floors.iter().cloned()).collect()
        };
        let floors: Vec<_> =
            self.0.iter().map(|(&layers, ground)| (layers, floors_of(ground), &ground.walls)).collect();
        let region_of = |(layers, own, walls): &(u32, Vec<Outline>, &Vec<Outline>)| {
            let other_tiles =
                floors.iter().filter(|other| other.0 != *layers).flat_map(|other| other.1.iter().cloned());
            let others: Vec<_> = other_tiles.chain(others.iter().flat_map(outlines_in)).collect();
            let mut region = Region::default();
            if pixels > 0.0 || !walls.is_empty() {
                let baked = shrunk(own, walls, &others, pixels.max(MIN_WALL_MARGIN));
                region = read_polygons(&baked.upcast(), &Placement::Two(Transform2D::IDENTITY));
            }
            if region.polygons.is_empty() && walls.is_empty() {
                region.vertices = own.iter().flatten().copied().map(vec3).collect();
                let mut indices = 0..;
                region.polygons = own.iter().map(|outline| indices.by_ref().take(outline.len()).collect()).collect();
            }
            Region { layers: *layers, ..region }
        };
        floors.iter().map(region_of).collect()
    }
}

impl TileShape {
    /// Its outlines in the world. A passage that is drawn narrower than its tile has a margin of its own, and is widened
    /// so that its middle stays open, unless the tile's collision makes it too narrow for the body.
    fn placed(&self, placement: Transform2D, margin: f32, body_radius: f32) -> impl Iterator<Item = Outline> {
        let corners = self.outlines.iter().flatten();
        let (low, high) =
            corners.fold((Vector2::INF, -Vector2::INF), |(low, high), &it| (low.coord_min(it), high.coord_max(it)));
        let middle = (low + high) / 2.0;
        let wanted = Vector2::splat(margin + PASSAGE_WIDTH / 2.0) / placement.scale().abs();
        let mut stretch = Vector2::ONE;
        for axis in [Vector2Axis::X, Vector2Axis::Y] {
            let [half, own] = [self.size[axis] / 2.0, high[axis] - middle[axis]];
            let fits = !self.has_collision || own * placement.scale()[axis].abs() >= body_radius;
            if fits && own > 0.0 && middle[axis].abs() + own < half {
                stretch[axis] = (wanted[axis].min(half - middle[axis].abs()) / own).max(1.0);
            }
        }
        let place = move |&it: &Vector2| {
            placement * if stretch == Vector2::ONE { it } else { middle + (it - middle) * stretch }
        };
        self.outlines.iter().map(move |outline| outline.iter().map(place).collect())
    }
}

pub(super) fn outlines_in(region: &Region) -> impl Iterator<Item = Outline> {
    polygons_of(region).map(|corners| corners.into_iter().map(vector).collect())
}

fn shrunk(own: &[Outline], walls: &[Outline], others: &[Outline], margin: f32) -> Gd<NavigationPolygon> {
    let mut polygon = NavigationPolygon::new_gd();
    let mut geometry = NavigationMeshSourceGeometryData2D::new_gd();
    let middle = |outline: &Outline| outline.iter().copied().sum::<Vector2>() / outline.len() as f32;
    let square = |point: Vector2| point.round().to_vector2i();
    let middles: HashSet<_> = own.iter().map(middle).map(square).collect();
    // Outlines that wind against each other would cancel where they overlap.
    let wound = |outline: &Outline| {
        let area: f32 = edges_of(outline).map(|[a, b]| (a - outline[0]).cross(b - outline[0])).sum();
        if area < 0.0 { outline.iter().rev().copied().collect() } else { PackedVector2Array::from(&outline[..]) }
    };
    for outline in own {
        geometry.add_traversable_outline(&wound(outline));
    }
    for outline in walls {
        geometry.add_obstruction_outline(&wound(outline));
    }
    // A tile that is on several layers counts as this region's own, and not as a neighbour.
    for outline in others.iter().filter(|outline| !middles.contains(&square(middle(outline)))).map(wound) {
        geometry.add_traversable_outline(&outline);
        geometry.add_projected_obstruction(&outline, true);
    }
    polygon.set_agent_radius(margin);
    NavigationServer2D::singleton().bake_from_source_geometry_data(&polygon, &geometry);
    polygon
}
