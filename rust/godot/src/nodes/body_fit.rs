//! The editor's warnings for a body that does not suit the ground that it is given.

use std::cell::RefCell;
use std::collections::HashSet;

use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;
use wary_core::agent::AgentConfig;
use wary_core::locomotion::Movement;
use wary_core::nav::NavData;
use wary_core::nav::fit::{self, Misfit};

use crate::engine::{Character, Dimension, Space, StaticGeometry, WorldRef};

/// A body may be this much larger than a bake allows for, in metres.
const TOLERANCE: f32 = 0.02;

/// A body's radius, height and mask, its piece of the mesh, and whether its width is meant.
type Question = (f32, f32, u32, u32, bool);
type Answers = Vec<(Question, Option<Misfit>)>;

thread_local! {
    /// The answers of one frame. After any edit every guard is asked, and most are alike.
    static KNOWN: RefCell<(u64, Answers)> = RefCell::default();
}

/// What is wrong with a body, whose feet are at a point.
pub(super) fn problems(body: &Gd<Node>, feet: Vec3, config: &AgentConfig, nav: &NavData) -> Vec<String> {
    let Some(world) = WorldRef::around(body).filter(|_| config.movement == Movement::Physics) else {
        return Vec::new();
    };
    let (mut space, own) = (Space::new(world.clone()), HashSet::from([body.instance_id()]));
    let mut geometry = StaticGeometry(&mut space, &own);
    if let Some(graph) = &config.graph {
        let is_floating = world.dimension() == Dimension::Two
            && Character::new(body.clone()).is_some_and(|body| !body.may_be_side_on())
            && !config.profile.can_fly;
        let problem = "its body's motion_mode is Floating, so it flies, but its waypoint_graph stands on ledges, as in a platformer. Set motion_mode to Grounded, or turn on its profile's can_fly if it should fly.";
        return Vec::from_iter((is_floating && fit::is_side_on(graph, &mut geometry)).then(|| problem.into()));
    }
    let regions = regions_around(body, &world);
    let (shape, dimension) = (config.shape, world.dimension());
    let mut check = |setting: &str, needed: f32| {
        let region = regions
            .iter()
            .find(|region| baked(region, setting, dimension).is_some_and(|it| it < needed - TOLERANCE))?;
        let is_width = setting == "agent_radius";
        let Misfit { place, room } = misfit(feet, config, nav, is_width, &mut geometry)?;
        let (adjective, size, what) =
            if is_width { ("wide", 2.0 * needed, "a gap") } else { ("tall", needed, "headroom") };
        let [size, room, needed] = [size, room, needed].map(|meters| length(meters, dimension));
        Some(format!(
            "its body is {size} {adjective}, but the navigation mesh leads through {what} of {room} at {}, where it would get stuck. Raise {setting} to {needed} in the mesh of \"{}\" and bake again, or make the body smaller.",
            dimension.variant((place * 8.0).round() / 8.0),
            region.get_name()
        ))
    };
    [check("agent_radius", shape.radius), check("agent_height", shape.height)].into_iter().flatten().collect()
}

fn misfit(
    feet: Vec3,
    config: &AgentConfig,
    nav: &NavData,
    is_width: bool,
    geometry: &mut StaticGeometry,
) -> Option<Misfit> {
    let (mesh, shape, mask) = (nav.mesh()?, config.shape, config.solid_mask);
    let start = mesh.locate(feet, config.profile.navigation_layers)?;
    let question = (shape.radius, shape.height, mask, mesh.island_of(start), is_width);
    KNOWN.with_borrow_mut(|(frame, answers)| {
        let now = Engine::singleton().get_process_frames();
        if std::mem::replace(frame, now) != now {
            answers.clear();
        }
        answers.iter().find(|(asked, _)| *asked == question).map(|&(_, answer)| answer).unwrap_or_else(|| {
            let find = if is_width { fit::narrow_gap } else { fit::low_ceiling };
            let portals = mesh.portals_around(start, config.profile.navigation_layers);
            // Beside a portal there may be a gap between props, which the mesh does not lead through.
            let is_on_mesh = |misfit: &Misfit| {
                let nearest = mesh.locate(misfit.place, config.profile.navigation_layers);
                nearest.is_some_and(|it| (it.point - misfit.place).with_y(0.0).length() <= TOLERANCE)
            };
            let answer = portals.into_iter().find_map(|portal| find(portal, &shape, mask, geometry).filter(is_on_mesh));
            answers.push((question, answer));
            answer
        })
    })
}

/// Whether a node's scene has an enabled region whose mesh has polygons.
pub(super) fn has_baked_region(node: &Gd<Node>, world: &WorldRef) -> bool {
    let mut meshes = regions_around(node, world).into_iter().filter_map(|region| mesh_of(&region, world.dimension()));
    meshes.any(|mut mesh| mesh.call("get_polygon_count", &[]).booleanize())
}

fn regions_around(node: &Gd<Node>, world: &WorldRef) -> Vec<Gd<Node>> {
    node.get_viewport().map(|root| world.find_nodes(&root.upcast(), "NavigationRegion")).unwrap_or_default()
}

/// A region's mesh, if the region is enabled.
fn mesh_of(region: &Gd<Node>, dimension: Dimension) -> Option<Gd<Resource>> {
    let property = if dimension == Dimension::Two { "navigation_polygon" } else { "navigation_mesh" };
    region.get(property).try_to().ok().filter(|_| region.get("enabled").booleanize())
}

/// A setting of that mesh, in metres.
fn baked(region: &Gd<Node>, setting: &str, dimension: Dimension) -> Option<f32> {
    Some(mesh_of(region, dimension)?.get(setting).try_to::<f32>().ok()? / dimension.pixels_per_meter().unwrap_or(1.0))
}

fn length(meters: f32, dimension: Dimension) -> String {
    match dimension.pixels_per_meter() {
        Some(scale) => format!("{} px", (meters * scale).round()),
        None => format!("{} m", (meters * 100.0).round() / 100.0),
    }
}
