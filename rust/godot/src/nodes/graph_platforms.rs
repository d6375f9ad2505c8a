//! Finds the platforms that a graph's waypoints stand on, and shows them to the core's survey in each tick.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use godot::prelude::*;
use wary_core::nav::graph::{
    BakedGraph, GraphLimits, MAX_ABOVE_GROUND, MAX_BELOW_GROUND, PlatformSighting, PlatformSurvey, Platforms,
};

use crate::engine::{self, PlatformPoint, Space, Spatial, StaticGeometry, WorldRef};

/// A platform may start part of the way along its course. So waypoints with no ground keep looking for one: this many
/// in each tick, for this many seconds.
const LOOKS_PER_TICK: usize = 4;
const LOOKING_TIME: f32 = 60.0;
/// One that is found in that way must reach this far to each side of the waypoint.
const FOOTPRINT: f32 = 0.4;

/// What was under a waypoint.
#[derive(Clone, Copy)]
enum Ground {
    Fixed,
    Missing,
    /// With where that point was, in the graph's space.
    Platform(PlatformPoint, Vec3),
}

#[derive(Default)]
pub(super) struct GraphPlatforms {
    /// By waypoint, with its position in the graph's space.
    grounds: HashMap<InstanceId, (Vec3, Ground)>,
    /// The waypoints, in the order of the bake, and the indices of those that have a platform or no ground.
    waypoints: Vec<InstanceId>,
    riding: Vec<usize>,
    looking: Vec<usize>,
    looking_time: f32,
    /// The bake that is surveyed, and the survey, once there is a platform.
    baked: Option<BakedGraph>,
    survey: Option<PlatformSurvey>,
    space: Option<Space>,
}

impl GraphPlatforms {
    /// Looks under the waypoints that are new or have been moved.
    pub fn find(&mut self, graph: &Spatial, limits: &GraphLimits, waypoints: &[InstanceId], positions: &[Vec3]) {
        let Some(world) = WorldRef::around(&graph.node()).filter(WorldRef::can_be_queried) else { return };
        let (mut space, to_local) = (Space::new(world), graph.converter(true));
        let old = std::mem::take(&mut self.grounds);
        for (&waypoint, &position) in waypoints.iter().zip(positions) {
            let known = old.get(&waypoint).filter(|(place, _)| place.distance(to_local(position)) < 0.01);
            let ground = known.map_or_else(|| look_under(&mut space, graph, limits, position), |it| it.1);
            self.grounds.insert(waypoint, (to_local(position), ground));
        }
        if self.waypoints != waypoints {
            self.waypoints = waypoints.to_vec();
            self.survey = None;
        }
        self.looking_time = LOOKING_TIME;
        self.space = Some(space);
        self.sort();
    }

    fn sort(&mut self) {
        let with = |is_wanted: fn(&Ground) -> bool| {
            (0..self.waypoints.len()).filter(|&index| is_wanted(&self.grounds[&self.waypoints[index]].1)).collect()
        };
        self.riding = with(|ground| matches!(ground, Ground::Platform(..)));
        self.looking = with(|ground| matches!(ground, Ground::Missing));
    }

    /// Has the next [`Self::find`] look again under the waypoints that have no platform.
    pub fn forget_level(&mut self) {
        self.grounds.retain(|_, (_, ground)| matches!(ground, Ground::Platform(..)));
        self.looking.clear();
    }

    /// Lets go of the world, for a graph that has left it.
    pub fn leave_world(&mut self) {
        self.space = None;
    }

    pub fn is_empty(&self) -> bool {
        self.riding.is_empty()
    }

    /// The bodies of the platforms that are away from their waypoints, which a bake must leave out.
    pub fn displaced(&self, graph: &Spatial) -> HashSet<InstanceId> {
        let to_world = graph.converter(false);
        let displaced = self.grounds.values().filter_map(|(_, ground)| match ground {
            Ground::Platform(point, home) => (point.position()?.distance(to_world(*home)) > 0.02).then_some(point.body),
            _ => None,
        });
        displaced.collect()
    }

    /// Takes the graph's bake, or none while it has none. Returns it with what has been learned about its platforms.
    pub fn apply(&mut self, baked: Option<BakedGraph>) -> Option<(BakedGraph, Platforms)> {
        if self.baked != baked {
            self.survey = None;
            self.baked = baked;
        }
        self.survey.as_ref().map(PlatformSurvey::graph).or_else(|| Some((self.baked.clone()?, Platforms::default())))
    }

    pub fn needs_ticks(&self) -> bool {
        !self.is_empty() || (!self.looking.is_empty() && self.looking_time > 0.0)
    }

    /// Returns whether agents need the graph again.
    pub fn tick(&mut self, graph: &Spatial, limits: &GraphLimits, delta: f32) -> bool {
        self.look_again(graph, limits, delta);
        let (Some(baked), Some(space)) = (&self.baked, &mut self.space) else { return false };
        if self.riding.is_empty() || baked.places.len() != self.waypoints.len() || delta <= 0.0 {
            return false;
        }
        let to_world = graph.converter(false);
        let sightings = self.riding.iter().filter_map(|&index| {
            let (_, Ground::Platform(point, home)) = self.grounds.get(&self.waypoints[index])? else { return None };
            let (body, home) = (engine::object_id(point.body), to_world(*home));
            Some(PlatformSighting { waypoint: index as u32, body, home, ground: point.position() })
        });
        let is_new = self.survey.is_none();
        let survey = self.survey.get_or_insert_with(|| PlatformSurvey::new(baked.clone(), *limits));
        space.clear_collider_cache();
        survey.observe(&mut StaticGeometry(space, &HashSet::new()), &Vec::from_iter(sightings), delta) || is_new
    }

    fn look_again(&mut self, graph: &Spatial, limits: &GraphLimits, delta: f32) {
        self.looking_time -= delta;
        let Some(space) = self.space.as_mut().filter(|_| self.looking_time > 0.0) else { return };
        let (to_world, count) = (graph.converter(false), LOOKS_PER_TICK.min(self.looking.len()));
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| limits.level(side) * FOOTPRINT);
        let mut has_found = false;
        self.looking.rotate_left(count);
        for &index in &self.looking[..count] {
            let Some((place, ground)) = self.grounds.get_mut(&self.waypoints[index]) else { continue };
            let mut look = |side: Vec3| look_under(space, graph, limits, to_world(*place) + side);
            let found = look(Vec3::ZERO);
            if matches!(found, Ground::Platform(..)) && sides.iter().all(|&it| matches!(look(it), Ground::Platform(..)))
            {
                *ground = found;
                has_found = true;
            }
        }
        if has_found {
            self.sort();
        }
    }
}

fn look_under(space: &mut Space, graph: &Spatial, limits: &GraphLimits, position: Vec3) -> Ground {
    let ends = [MAX_BELOW_GROUND, -MAX_ABOVE_GROUND].map(|height| position + limits.up() * height);
    let Some(found) = PlatformPoint::on_ray(space, ends, limits.mask) else { return Ground::Missing };
    // A body that carries the whole graph, as a ship does, is its level.
    let found = found.filter(|point| engine::ancestry(graph.node()).all(|node| node.instance_id() != point.body));
    found
        .and_then(|point| Some(Ground::Platform(point, graph.converter(true)(point.position()?))))
        .unwrap_or(Ground::Fixed)
}
