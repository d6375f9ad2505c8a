//! Makes a copy of a mesh with what its regions do not have: links, doors and obstacles.

mod cutting;
mod doorways;
mod links;

use cutting::Cutter;
pub use doorways::Doorway;
pub use links::{LinkReach, MeshLink};

use super::{Location, NavMesh};
use crate::nav::Prism;

/// What to add to a mesh, and to cut out of it.
#[derive(Clone, Debug, Default)]
pub struct MeshEdits<'a> {
    /// Each is joined to both its sides if the mesh has a gap there, and becomes a gate.
    pub doorways: Vec<Doorway>,
    /// Each is cut out, with its margin.
    pub holes: Vec<(&'a Prism, f32)>,
    /// Jumps, ladders and lifts.
    pub links: Vec<MeshLink>,
}

impl MeshEdits<'_> {
    /// Whether they would change nothing.
    pub fn is_empty(&self) -> bool {
        self.doorways.is_empty() && self.holes.is_empty() && self.links.is_empty()
    }

    /// A copy of a mesh with these edits. It shares the index, and the polygons that no edit touches keep their numbers.
    #[must_use]
    pub fn apply(&self, mesh: &NavMesh) -> NavMesh {
        let mut cutter = Cutter::new(mesh);
        for doorway in &self.doorways {
            doorways::bridge(&mut cutter, doorway);
        }
        for doorway in &self.doorways {
            for piece in cutter.cut(&doorway.threshold(), 0.0, |_| true) {
                let gates = cutter.mesh.gates.with_gate(cutter.mesh.polygon(piece).gates, doorway.gate);
                cutter.mesh.polygons[piece as usize].gates = gates;
            }
        }
        for &(prism, margin) in &self.holes {
            for piece in cutter.cut(prism, margin, |_| true) {
                cutter.mesh.polygons[piece as usize].layers = 0;
            }
        }
        for link in &self.links {
            links::add(&mut cutter, link, self);
        }
        cutter.finish()
    }
}

/// Which places on one side to join to which on the other, each side nearest first. Overlapping meshes for different
/// bodies are each joined to their own kind.
fn pair_by_layers(mesh: &NavMesh, [near, far]: [&[Location]; 2]) -> Vec<[Location; 2]> {
    let layers = |at: &Location| mesh.polygon(at.polygon).layers;
    let alike = near.iter().filter_map(|a| Some([*a, *far.iter().find(|b| layers(a) == layers(b))?]));
    let nearest = near.first().zip(far.first()).map(|(&a, &b)| [a, b]);
    let mut pairs: Vec<_> = alike.collect();
    pairs.extend(
        nearest.filter(|[a, b]| !pairs.iter().any(|pair| pair[0] == *a) || !pairs.iter().any(|pair| pair[1] == *b)),
    );
    pairs
}

/// Keeps the first place on each set of layers.
fn keep_one_for_each_layers(mesh: &NavMesh, places: &mut Vec<Location>) {
    let mut seen = Vec::new();
    places.retain(|at| {
        let layers = mesh.polygon(at.polygon).layers;
        !seen.contains(&layers) && {
            seen.push(layers);
            true
        }
    });
}
