//! The scene's light at a point, worked out with no renderer.

mod ambient;
mod canvas_light;
mod lamps;
mod watch;

use std::collections::HashMap;

use canvas_light::TextureCache;
use glam::{IVec3, Vec3};
use godot::prelude::*;
use lamps::LightSource;

use super::{WorldRef, find};

/// The cell size of the spatial index, and the range above which a lamp is not put in cells.
const CELL: f32 = 16.0;
const MAX_INDEXED_RANGE: f32 = 4.0 * CELL;
/// How many lamps each tick polls for a new range, which sends no notification.
const POLLED_PER_TICK: usize = 8;
/// A lamp that contributes less than this is not worth a shadow ray.
const MIN_SHADOWED_LIGHT: f32 = 0.002;

struct IndexedLight {
    node: Gd<Node>,
    /// Its world, and the first and last cells that it reaches. No cells if its range is too long.
    indexed_at: Option<(InstanceId, Option<[IVec3; 2]>)>,
    /// The tick in which it was last read, and the result.
    cached: (u64, Option<LightSource>),
}

/// A spatial index of every lamp in the scene tree. It does nothing until the first query.
#[derive(Default)]
pub struct Lights {
    is_wanted: bool,
    is_ready: bool,
    tick: u64,
    entries: HashMap<InstanceId, IndexedLight>,
    /// By world and cell. Long-range lamps are under the cell `None`.
    cells: HashMap<(InstanceId, Option<IVec3>), Vec<InstanceId>>,
    unpolled: Vec<InstanceId>,
    /// By world, in this tick.
    ambient: HashMap<InstanceId, f32>,
    textures: TextureCache,
}

fn cell_of(point: Vec3) -> IVec3 {
    (point / CELL).floor().as_ivec3()
}

fn cells_in(span: Option<[IVec3; 2]>) -> Vec<Option<IVec3>> {
    let Some([low, high]) = span else { return vec![None] };
    let columns = (low.x..=high.x).flat_map(|x| (low.z..=high.z).map(move |z| (x, z)));
    columns.flat_map(|(x, z)| (low.y..=high.y).map(move |y| Some(IVec3::new(x, y, z)))).collect()
}

impl Lights {
    /// Re-indexes the lamps that were added, removed or moved. It may run the game's code.
    pub fn update(&mut self, root: &Gd<Node>) {
        if !self.is_wanted {
            return;
        }
        if !std::mem::replace(&mut self.is_ready, true) {
            watch::watch_all(root);
        }
        self.tick += 1;
        self.ambient.clear();
        if self.unpolled.is_empty() {
            self.unpolled.extend(self.entries.keys());
        }
        let polled = self.unpolled.split_off(self.unpolled.len().saturating_sub(POLLED_PER_TICK));
        for id in watch::take_changed().into_iter().chain(polled) {
            self.reindex(id);
        }
    }

    fn reindex(&mut self, id: InstanceId) {
        let node = find::<Node>(id);
        let place = node.as_ref().filter(|node| node.is_inside_tree()).and_then(|node| {
            let reach = lamps::reach_of(node).filter(|&(_, range)| range <= MAX_INDEXED_RANGE);
            let span = reach.map(|(centre, range)| [cell_of(centre - range), cell_of(centre + range)]);
            Some((lamps::world_of(node)?.id(), span))
        });
        let old = match node {
            Some(node) => {
                let entry = self.entries.entry(id).or_insert_with(|| {
                    watch::watch(&node);
                    IndexedLight { node, indexed_at: None, cached: (0, None) }
                });
                std::mem::replace(&mut entry.indexed_at, place)
            }
            None => self.entries.remove(&id).and_then(|entry| entry.indexed_at),
        };
        if old == place {
            return;
        }
        for key in old.into_iter().flat_map(|(world, span)| cells_in(span).into_iter().map(move |cell| (world, cell))) {
            self.cells.entry(key).or_default().retain(|&other| other != id);
            if self.cells[&key].is_empty() {
                self.cells.remove(&key);
            }
        }
        if let Some((world, span)) = place {
            for cell in cells_in(span) {
                self.cells.entry((world, cell)).or_default().push(id);
            }
        }
    }

    /// The light at a point, from 0 to 1. None until the tick after the first query.
    ///
    /// `is_blocked` says whether anything lies between a lamp and the point.
    pub fn level(&mut self, world: &WorldRef, point: Vec3, mut is_blocked: impl FnMut(Vec3) -> bool) -> Option<f32> {
        self.is_wanted = true;
        if !self.is_ready {
            return None;
        }
        let mut level = 0.0;
        let mut ambient = *self.ambient.entry(world.id()).or_insert_with(|| ambient::level(world));
        for id in [None, Some(cell_of(point))].iter().filter_map(|&cell| self.cells.get(&(world.id(), cell))).flatten()
        {
            let Some(entry) = self.entries.get_mut(id) else { continue };
            if entry.cached.0 != self.tick {
                entry.cached = (self.tick, LightSource::read(&entry.node));
            }
            let ((light, source), shadow) = match &entry.cached.1 {
                Some(LightSource::Lamp(lamp)) => ((lamp.shed_on(point), lamp.source(point)), lamp.shadow),
                Some(LightSource::CanvasLight(canvas_light)) => {
                    (canvas_light.illuminate(point, &mut self.textures), f32::from(canvas_light.has_shadow))
                }
                Some(LightSource::Tint(tint)) => {
                    ambient = *tint;
                    continue;
                }
                None => continue,
            };
            let is_shaded = shadow > 0.0 && light.abs() > MIN_SHADOWED_LIGHT && is_blocked(source);
            level += if is_shaded { light * (1.0 - shadow) } else { light };
        }
        Some(ambient + level).map(|level| if level.is_finite() { level.clamp(0.0, 1.0) } else { 0.0 })
    }
}

/// How bright a colour from the inspector is.
fn luminance(color: Color) -> f32 {
    color.srgb_to_linear().luminance() as f32
}

/// Warns of a stripped resource: the server decides what guards see, so its light must match the editor's.
fn report_stripped(resource: InstanceId, what: &str) {
    let advice = "To light the level as in the editor, set its file, and the scenes or resources that refer to it, to Keep in the export preset's Resources tab";
    crate::support::report::warning(resource, &format!("the export has stripped {what}. {advice}."));
}
