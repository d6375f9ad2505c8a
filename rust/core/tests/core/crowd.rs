//! Sends real agents across a mesh.

use std::sync::Arc;

use glam::Vec3;
use wary_core::config::profile::Profile;
use wary_core::locomotion::Destination;
use wary_core::nav::NavMap;
use wary_core::nav::mesh::NavMesh;

use crate::levels::{grid, mesh, on};
use crate::yard::Yard;

pub const RADIUS: f32 = 0.35;

/// Two halls, and between them a passage along the x axis with this much room for agents' centres.
pub fn passage(length: f32, width: f32) -> NavMesh {
    let xs = [-25.0, -length / 2.0, length / 2.0, 25.0];
    let zs = [-8.0, -width / 2.0, width / 2.0, 8.0];
    mesh([grid(&xs, &zs, |column, row| column != 1 || row == 1)])
}

#[derive(Debug)]
pub struct Outcome {
    /// Until the last agent arrived.
    pub seconds: f32,
    /// The least distance that there ever was between two agents.
    pub closest: f32,
    /// Where each agent was at that moment.
    pub at_closest: Vec<Vec3>,
}

/// Walks an agent from the start to the end of each trip. Panics on a deadlock or a fall.
pub fn run(mesh: NavMesh, trips: &[(Vec3, Vec3)], speed: f32) -> Outcome {
    let (mut yard, mesh) = (Yard::new(), Arc::new(mesh));
    yard.nav.map = NavMap::Copy(mesh.clone());
    yard.profile = Arc::new(Profile { patrol_speed: speed, ..Profile::default() });
    for &(start, goal) in trips {
        let agent = yard.add_guard(start, &[]);
        yard.ground.poses[agent].heading = (goal - start).normalize_or(Vec3::X);
        yard.simulation.edit(agent, |agent| agent.move_to(Destination::Point(goal)));
    }
    let mut outcome = Outcome { seconds: 0.0, closest: f32::INFINITY, at_closest: Vec::new() };
    let mut arrivals = 0;
    while arrivals < trips.len() {
        assert!(outcome.seconds < 120.0, "deadlock: {outcome:?}");
        yard.run(1);
        outcome.seconds += 1.0 / 60.0;
        let places: Vec<_> = yard.ground.poses.values().map(|pose| pose.position).collect();
        for (index, key) in yard.ground.poses.keys().enumerate() {
            let on_link = yard.simulation.edit(key, |agent| agent.hold_at_link(false));
            assert!(on_link || on(&mesh, places[index]).point.distance(places[index]) < 1e-3);
            let closest =
                places[..index].iter().map(|other| other.distance(places[index])).fold(f32::INFINITY, f32::min);
            if closest < outcome.closest {
                (outcome.closest, outcome.at_closest) = (closest, places.clone());
            }
        }
        for ending in yard.trace.drain(..).filter(|line| line.contains("MoveFinished")) {
            assert!(ending.contains("Arrived"), "{ending}");
            arrivals += 1;
        }
    }
    outcome
}
