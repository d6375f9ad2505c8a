//! Plays the edited scene's guards forward in a private simulation, which moves no node.

mod body;
mod coverage;
mod query;
mod rounds;
mod scenery;
mod sightlines;
mod world;

use std::sync::Arc;

use body::PreviewBody;
pub use body::describe;
pub use coverage::Coverage;
use godot::prelude::*;
pub use query::preview_query;
use scenery::Scenery;
pub use sightlines::WaryEditorSightlines;
use slotmap::SecondaryMap;
use wary_core::agent::{Agent, AgentConfig, Event};
use wary_core::assets::stock_config;
use wary_core::base::AgentKey;
use wary_core::locomotion::Movement;
use wary_core::nav::{NavData, NavMap};
use wary_core::sim::{Output, Simulation};
use world::Surroundings;

use crate::bridge;
use crate::bridge::{AgentBinding, AgentHandle, AgentLayout};
use crate::engine::MapWatcher;
use crate::support::{report, settings};

/// The seconds in one step.
const STEP: f64 = 0.05;
/// Nothing that is waited for takes more steps than this.
const MAX_STEPS: usize = 6000;

/// The scene's colliders are back in their places once it is dropped.
struct Preview {
    simulation: Simulation,
    nav: NavData,
    surroundings: Surroundings,
}

impl Preview {
    /// Adds the guards that are in the same world as the first. Unless it `uses_light`, the light is full.
    fn new(guards: &[Gd<Node>], uses_light: bool) -> Option<Self> {
        settings::read_scale();
        let layouts: Vec<_> = guards.iter().filter_map(AgentLayout::in_editor).collect();
        let first = layouts.first()?;
        let world = first.world()?;
        let nav = MapWatcher::read(&world);
        let scenery = Scenery::new(first.lead(), &world)?;
        let mut simulation = Simulation::default();
        simulation.keep_journals(true);
        scenery.add_to(&mut simulation);
        let mut preview = Self { simulation, nav, surroundings: Surroundings::new(scenery, uses_light) };
        // The nodes' own warnings say what is wrong with them.
        report::catch(|| {
            for layout in layouts.iter().filter(|layout| layout.world().as_ref() == Some(&world)) {
                preview.add_agent(layout);
            }
        });
        Some(preview)
    }

    fn add_agent(&mut self, layout: &AgentLayout) -> Option<()> {
        let has_navmesh = !matches!(self.nav.map, NavMap::Absent);
        let mut body = layout.body(layout.is_side_on(has_navmesh)).filter(|body| layout.is_enabled(Some(body)))?;
        let config = layout.config(Some(&body), layout.route().and_then(bridge::read_route).map(Arc::new), has_navmesh);
        let config = AgentConfig {
            movement: if config.movement == Movement::None { Movement::None } else { Movement::Navmesh },
            ..config
        };
        let stand_in = PreviewBody::of(&mut body)?;
        let binding = AgentBinding::new(AgentHandle::new(), layout, &config, Some(body));
        let key = self.simulation.add_agent(Agent::new(stock_config()), layout.seed());
        self.simulation.configure(key, config, false);
        self.surroundings.add_agent(key, stand_in, binding);
        Some(())
    }

    fn bodies(&self) -> &SecondaryMap<AgentKey, PreviewBody> {
        self.surroundings.bodies()
    }

    /// Plays one step, with its bodies' and doors' motion, and returns what the agents have to tell of it.
    fn step(&mut self) -> Vec<(AgentKey, Event)> {
        let mut output = Output::default();
        self.simulation.step(STEP, &settings::rules(), &self.nav, &mut self.surroundings.queries(), &mut output);
        self.surroundings.apply(&output);
        let mut events = Vec::new();
        for key in output.with_events {
            events.extend(std::iter::from_fn(|| self.simulation.next_event(key)).map(|event| (key, event)));
        }
        events
    }
}
