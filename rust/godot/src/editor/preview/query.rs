//! Scores a query's places for one guard.

use std::sync::Arc;

use godot::prelude::*;
use wary_core::query::QueryStage;

use super::{MAX_STEPS, Preview};
use crate::assets::compile_cache;
use crate::{debug, engine};

pub fn preview_query(
    guard: &Gd<Node>,
    query: InstanceId,
    target: Option<Gd<Node>>,
    uses_light: bool,
) -> Option<VarDictionary> {
    let mut preview = Preview::new(std::slice::from_ref(guard), uses_light)?;
    let query = Arc::new(compile_cache::query(query)?.scoring_all());
    let key = preview.bodies().keys().next()?;
    let target = engine::id_of(target).and_then(|id| Some((engine::object_id(id), engine::locate(id)?)));
    let dimension = preview.surroundings.scenery().world().dimension();
    preview.surroundings.hold_bodies();
    preview.step();
    let number = preview.simulation.edit(key, |agent| {
        if let Some((target, position)) = target {
            agent.set_target(target, position);
        }
        agent.run_query(query)
    });
    (0..MAX_STEPS).find_map(|_| {
        preview.step();
        preview.simulation.edit(key, |agent| {
            if let Some(QueryStage::Scripting(_, places)) = agent.query_stage(number) {
                agent.advance_query(number, QueryStage::Scripted(vec![1.0; places.len()]));
            }
            let (.., scores) = agent.journal()?.queries().iter().find(|(own, ..)| *own == number)?;
            Some(debug::describe_query(scores, dimension))
        })
    })
}
