//! Connected components of the mesh, which answer reachability without a path search.

use super::marks::FloodFill;
use super::{NavMesh, Portal};

/// An island is a set of polygons on the same layers, with a walk between any two.
#[derive(Debug, Default)]
pub struct Islands {
    of_polygon: Vec<u32>,
    exits: Vec<Vec<Exit>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Exit {
    to: u32,
    /// A mask must share a bit with each: the island's layers and the link's.
    layers: [u32; 2],
}

impl Islands {
    pub fn new(mesh: &NavMesh) -> Self {
        let mut of_polygon = vec![u32::MAX; mesh.polygons.len()];
        let mut count = 0;
        let mut pending = Vec::new();
        for first in 0..mesh.polygons.len() {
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
                        && next.layers == polygon.layers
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
            let link = portal.jump.map(|jump| mesh.jumps[jump as usize].layers);
            Exit {
                to: of_polygon[portal.to as usize],
                layers: [mesh.polygon(portal.to).layers, link.unwrap_or(u32::MAX)],
            }
        };
        let mut exits = vec![Vec::new(); count as usize];
        for (polygon, &island) in mesh.polygons.iter().zip(&of_polygon) {
            let portals = &mesh.portals[polygon.first_portal as usize..polygon.end_portal as usize];
            exits[island as usize].extend(portals.iter().map(exit).filter(|e| e.to != island));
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
    pub fn connect(&self, flood: &mut FloodFill, from: u32, to: u32, layers: u32) -> bool {
        flood.start(self.of(from), self.exits.len());
        while let Some(island) = flood.pop() {
            if island == self.of(to) {
                return true;
            }
            for exit in &self.exits[island as usize] {
                if exit.layers.iter().all(|needed| needed & layers != 0) {
                    flood.push(exit.to);
                }
            }
        }
        false
    }
}
