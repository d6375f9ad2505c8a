//! The scene's light at a point, worked out with no renderer.

mod ambient;
mod glow;
mod lamps;
mod watch;

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use glow::Pictures;
use godot::prelude::*;
use lamps::Shine;

use super::{WorldRef, find};

/// The width of a cell of the index, and the range above which a lamp is in none.
const CELL: f32 = 16.0;
const WIDE: f32 = 4.0 * CELL;
/// How many lamps each tick checks for a new range, of which nothing tells.
const POLLED_PER_TICK: usize = 8;
/// A lamp that sheds less than this is not worth a ray.
const FAINT: f32 = 0.002;

struct Entry {
    node: Gd<Node>,
    /// Its world, and the first and last cells that it reaches, unless it is wide.
    filed: Option<(InstanceId, Option<[IVec3; 2]>)>,
    /// As it was in this tick.
    seen: (u64, Option<Shine>),
}

/// Every lamp in the scene tree, filed by where it reaches. It does nothing until it is first asked.
#[derive(Default)]
pub struct Lights {
    is_wanted: bool,
    is_ready: bool,
    tick: u64,
    entries: HashMap<InstanceId, Entry>,
    /// By world and cell. Wide lamps are under no cell.
    cells: HashMap<(InstanceId, Option<IVec3>), Vec<InstanceId>>,
    unpolled: Vec<InstanceId>,
    /// By world, in this tick.
    ambient: HashMap<InstanceId, f32>,
    pictures: Pictures,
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
    /// Files the lamps that have come, gone or moved. It may run the game's code.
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
        watch::take_changed().into_iter().chain(polled).for_each(|id| self.file(id));
    }

    fn file(&mut self, id: InstanceId) {
        let node = find::<Node>(id);
        let place = node.as_ref().filter(|node| node.is_inside_tree()).and_then(|node| {
            let reach = lamps::reach_of(node).filter(|&(_, range)| range <= WIDE);
            let span = reach.map(|(centre, range)| [cell_of(centre - range), cell_of(centre + range)]);
            Some((lamps::world_of(node)?.id(), span))
        });
        let old = match node {
            Some(node) => {
                let entry = self.entries.entry(id).or_insert_with(|| {
                    watch::watch(&node);
                    Entry { node, filed: None, seen: (0, None) }
                });
                std::mem::replace(&mut entry.filed, place)
            }
            None => self.entries.remove(&id).and_then(|entry| entry.filed),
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
            cells_in(span).into_iter().for_each(|cell| self.cells.entry((world, cell)).or_default().push(id));
        }
    }

    /// The light at a point from 0 to 1. None until the tick after it is first asked.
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
            if entry.seen.0 != self.tick {
                entry.seen = (self.tick, Shine::read(&entry.node));
            }
            let ((light, source), shadow) = match &entry.seen.1 {
                Some(Shine::Lamp(lamp)) => ((lamp.shed_on(point), lamp.source(point)), lamp.shadow),
                Some(Shine::Glow(glow)) => (glow.shed_on(point, &mut self.pictures), f32::from(glow.has_shadow)),
                Some(Shine::Tint(tint)) => {
                    ambient = *tint;
                    continue;
                }
                None => continue,
            };
            let is_shaded = shadow > 0.0 && light.abs() > FAINT && is_blocked(source);
            level += if is_shaded { light * (1.0 - shadow) } else { light };
        }
        Some(ambient + level).map(|level| if level.is_finite() { level.clamp(0.0, 1.0) } else { 0.0 })
    }
}

/// How bright a colour from the inspector is.
fn luminance(color: Color) -> f32 {
    color.srgb_to_linear().luminance() as f32
}

/// A server decides what guards see, so it must not quietly light the level otherwise than the editor did.
fn report_stripped(resource: InstanceId, what: &str) {
    let mend = "To light the level as in the editor, set its file, and the scenes or resources that refer to it, to Keep in the export preset's Resources tab";
    crate::report::warning(resource, &format!("the export has stripped {what}. {mend}."));
}
