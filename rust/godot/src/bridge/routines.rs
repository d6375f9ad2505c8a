//! Reads a routine resource into the core's routine, and validates it.

use std::sync::Arc;

use godot::prelude::*;
use wary_core::agent::routine::{HOURS, Period, Routine, RoutineEntry};
use wary_core::base::Pose;
use wary_core::locomotion::patrol::Route;

use super::node_traits::{self, PatrolPathNode};
use crate::assets::{WaryRoutine, WaryRoutineEntry};
use crate::engine::{self, Spatial};
use crate::support::report;

/// A routine has no more entries than this.
const MAX_ENTRIES: usize = 256;

/// A routine as one guard has it.
pub struct GuardRoutine {
    pub routine: Routine,
    /// The resources and patrol paths that it was read from.
    pub assets: Vec<InstanceId>,
}

/// Reads the routine of a guard's node, at which its paths start.
pub(super) fn read(
    resource: &Gd<WaryRoutine>,
    holder: &Gd<Node>,
    mut read_route: impl FnMut(InstanceId) -> Option<Arc<Route>>,
) -> GuardRoutine {
    let (mut entries, mut assets) = (Vec::<(usize, RoutineEntry)>::new(), vec![resource.instance_id()]);
    let guard = holder.instance_id();
    let listed = resource.bind().entries();
    if listed.len() > MAX_ENTRIES {
        let problem = format!("its routine has over {MAX_ENTRIES} entries, and the rest are ignored. Remove them.");
        report::warning(guard, &problem);
    }
    for (index, entry) in
        listed.iter_shared().take(MAX_ENTRIES).enumerate().filter_map(|(index, it)| Some((index, it?)))
    {
        assets.push(entry.instance_id());
        let WaryRoutineEntry {
            start_time, end_time, ref route, ref post, ref activity, sleeps, waits_for_relief, ..
        } = *entry.bind();
        let find = |field: &str, path: &NodePath, wanted: &str, fits: fn(&Gd<Node>) -> bool| {
            let node = (!path.is_empty()).then(|| holder.get_node_or_null(path).filter(fits)).flatten();
            if node.is_none() && !path.is_empty() {
                let problem = format!(
                    "in entry {index} of its routine, the {field} \"{path}\" is not {wanted}, so it is ignored. Give a path from the node that has the routine."
                );
                report::warning(guard, &problem);
            }
            node.map(|node| node.instance_id())
        };
        let path =
            find("route", route, "a patrol path", |node| node_traits::with_trait::<dyn PatrolPathNode>(node).is_some());
        let marker = find("post", post, "a 2D or 3D node", |node| Spatial::new(node.clone()).is_some());
        assets.extend(path);
        let period = Period { start: start_time, end: end_time };
        if let Some((other, _)) = entries.iter().find(|(_, other)| other.period.overlaps(period)) {
            let problem = format!(
                "the times of entries {other} and {index} of its routine overlap, so the first holds there. Change a start_time or an end_time."
            );
            report::warning(guard, &problem);
        }
        let entry = RoutineEntry {
            period,
            route: path.and_then(&mut read_route),
            post: marker.and_then(|marker| Some((engine::object_id(marker), pose_of(marker)?))),
            activity: Some(activity.to_string().trim().into()).filter(|tag: &Arc<str>| !tag.is_empty()),
            is_asleep: sleeps,
            waits_for_relief,
        };
        entries.push((index, entry));
    }
    GuardRoutine { routine: Routine { entries: entries.into_iter().map(|(_, entry)| entry).collect() }, assets }
}

/// Whether it is the same at every time of day.
pub(super) fn is_timeless(routine: &Routine) -> bool {
    routine.entries.first().is_none_or(|RoutineEntry { period, .. }| (period.start - period.end) % HOURS == 0.0)
}

fn pose_of(marker: InstanceId) -> Option<Pose> {
    let marker = Spatial::find(marker)?;
    Some(Pose { position: marker.position()?, heading: engine::forward_of(&marker)?, settled: true })
}
