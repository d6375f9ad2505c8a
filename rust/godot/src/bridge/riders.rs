//! Tells the map's watcher where a world's bodies are, so that it can tell whether moved ground has taken them along.

use glam::Vec3;
use godot::prelude::*;

use super::bindings::SceneBindings;
use crate::engine;
use crate::engine::Riders;

impl Riders for SceneBindings {
    fn parent(&self) -> Option<InstanceId> {
        let body = self.agents().find_map(|(_, binding)| binding.possessed_body())?;
        engine::id_of(engine::find::<Node>(body)?.get_parent())
    }

    fn steps(&self) -> Vec<[Vec3; 2]> {
        let step = |binding: &super::AgentBinding| {
            let now = engine::locate(binding.possessed_body()?)?;
            Some([binding.handle().read(|agent| (!agent.is_new()).then(|| agent.pose().position))?, now])
        };
        self.agents().filter_map(|(_, binding)| step(binding)).collect()
    }
}
