//! Connected components of the mesh, which answer reachability without a path search.

use super::filter::Gates;
use super::marks::FloodFill;
use super::{Filter, NavMesh, Portal};

/// An island is a set of polygons with the same layers and gates, and a walk between any two.
#[derive(Clone, Debug, Default)]
pub struct Islands {
    of_polygon: Vec<u32>,
    exits: Vec<Vec<Exit>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Exit {
    to: u32,
    /// A mask must share a bit with each: the island's layers and the link's.
    layers: [u32; 2],
    /// The island's and the link's.
    gates: [Gates; 2],
}

impl Islands {
    pub fn new(mesh: &NavMesh) -> Self {
        let mut of_polygon = vec![u32::MAX; mesh.polygons.len()];
        // Island 0 has all that edits have cut out or replaced.
        let mut count = 1;
        let mut pending = Vec::new();
        for first in 0..mesh.polygons.len() {
            if mesh.polygons[first].layers == 0 {
                of_polygon[first] = 0;
            }
            if of_polygon[first] != u32::MAX {
                continue;
            }
            of_polygon[first] = count;
            pending.push(first as u32);
            while let Some(index) = pending.pop() {
                let polygon = mesh.polygon(index);
                for portal in mesh.edge_portals(polygon) {
                    let next = mesh.polygon(portal.to);
                    if of_polygon[portal.to as usize] == u32::MAX
                        && (next.layers, next.gates) == (polygon.layers, polygon.gates)
                        && mesh.edge_portals(next).iter().any(|back| back.to == index)
                    {
                        of_polygon[portal.to as usize] = count;
                        pending.push(portal.to);
                    }
                }
            }
            count += 1;
        }

        let exit = |portal: &Portal| {
            let link = portal.jump.map(|jump| mesh.jumps[jump as usize]);
            Exit {
                to: of_polygon[portal.to as usize],
                layers: [mesh.polygon(portal.to).layers, link.map_or(u32::MAX, |link| link.layers)],
                gates: [mesh.polygon(portal.to).gates, link.map(|link| link.gates).unwrap_or_default()],
            }
        };
        let mut exits = vec![Vec::new(); count as usize];
        for (polygon, &island) in mesh.polygons.iter().zip(&of_polygon) {
            let leaving = mesh.all_portals(polygon).iter().filter(|portal| of_polygon[portal.to as usize] != island);
            exits[island as usize].extend(leaving.map(exit));
        }
        for exits in &mut exits {
            exits.sort_unstable();
            exits.dedup();
        }
        Self { of_polygon, exits }
    }

    pub fn of(&self, polygon: u32) -> u32 {
        self.of_polygon[polygon as usize]
    }

    /// Whether a path leads from one polygon to another. If none does, `flood` is left having seen
    /// every island that can be reached.
    pub fn connect(&self, mesh: &NavMesh, flood: &mut FloodFill, [from, to]: [u32; 2], filter: Filter) -> bool {
        flood.start(self.of(from), self.exits.len());
        while let Some(island) = flood.pop() {
            if island == self.of(to) {
                return true;
            }
            for exit in &self.exits[island as usize] {
                if exit.layers.iter().all(|needed| needed & filter.layers != 0)
                    && exit.gates.iter().all(|&gates| mesh.gates.is_open(gates, filter))
                {
                    flood.push(exit.to);
                }
            }
        }
        false
    }
}
