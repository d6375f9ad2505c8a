//! Reads a save whole before it changes anything.

use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use wary_core::ObjectId;
use wary_core::actor::Misfit;
use wary_core::event::Part;
use wary_core::save::{self, Refusal, Tables};

use super::{Envelope, SavedSeat, SavedWorld, datum};
use crate::engine::{self, Dimension};
use crate::runtime::{self, Runtime, Seat};
use crate::{nodes, report, values};

/// A save that has passed every check.
pub struct Load {
    root: InstanceId,
    worlds: Vec<SavedWorld>,
}

/// The root must be in the tree.
pub fn load_state(root: &Gd<Node>, bytes: &[u8]) -> Error {
    let refusal = match read(root, bytes) {
        Ok(worlds) => {
            let load = Load { root: root.instance_id(), worlds };
            // From a handler or a script, the worlds are in the middle of a tick, and take it at the start of the next.
            runtime::note(|notes| notes.loads.push(load));
            runtime::with_runtime(Runtime::read_notes);
            return Error::OK;
        }
        Err(refusal) => refusal,
    };
    let (error, cause) = explain(refusal);
    report::each_error(root.instance_id(), &format!("load_state() changes nothing, because the save {cause}."));
    error
}

pub fn check_save(bytes: &[u8]) -> Error {
    save::open(bytes).map_or_else(|refusal| explain(refusal).0, |_| Error::OK)
}

fn explain(refusal: Refusal) -> (Error, String) {
    match refusal {
        Refusal::Foreign => (
            Error::ERR_FILE_UNRECOGNIZED,
            "is empty, or not one that Wary made. Give it what save_state() returned".into(),
        ),
        Refusal::TooLarge => (Error::ERR_OUT_OF_MEMORY, "is over 64 MiB. Give it what save_state() returned".into()),
        Refusal::Newer(version) => (
            Error::ERR_UNAVAILABLE,
            format!("has format version {version}, which is newer than this Wary's. Update Wary"),
        ),
        Refusal::Damaged => (Error::ERR_FILE_CORRUPT, "is cut short or damaged. Load another".into()),
    }
}

fn read(root: &Gd<Node>, bytes: &[u8]) -> Result<Vec<SavedWorld>, Refusal> {
    let Envelope { nodes, values, contents } = save::unpack(save::open(bytes)?, &mut Tables::default())?;
    let find = |path: &Option<String>| Some(engine::object_id(datum::node_at(root, path.as_ref()?)?.instance_id()));
    let objects = nodes.iter().map(|path| find(path).unwrap_or(ObjectId(0))).collect();
    let foreign = values.iter().map(|datum| values::hold(datum.value(root).unwrap_or_default())).collect();
    let worlds: Vec<SavedWorld> = save::unpack(&contents, &mut Tables::new(objects, foreign))?;
    let is_sound = |world: &SavedWorld| {
        world.snapshot.is_sound()
            && world.snapshot.count() == world.seats.len()
            && world.seats.iter().all(SavedSeat::is_sound)
    };
    if worlds.iter().all(is_sound) { Ok(worlds) } else { Err(Refusal::Damaged) }
}

impl SavedSeat {
    fn is_sound(&self) -> bool {
        self.health.is_none_or(|[health, most]| most.is_finite() && most > 0.0 && (0.0..=most).contains(&health))
            && self.agent.as_ref().and_then(|agent| agent.posture).is_none_or(|posture| posture.is_sound())
    }

    /// Restores what its nodes hold. It runs the game's code.
    fn furnish(&self, seat: &Arc<Seat>) {
        seat.reset_scripts();
        seat.abandon_queries();
        seat.end_animation();
        seat.set_variant_index(self.variant);
        self.health.into_iter().for_each(|amounts| seat.set_health(amounts, true));
        let Some((saved, agent)) = self.agent.as_ref().zip(seat.roster(|roster| roster.node(Part::Agent))) else {
            return;
        };
        // One that is no longer there leaves what the scene gives.
        let found = |saved: Option<ObjectId>, own| saved.and_then(|id| InstanceId::try_from_i64(id.0).or(own));
        seat.wish(|wishes| {
            (wishes.active, wishes.route, wishes.graph) =
                (saved.is_active, found(saved.route, wishes.route), found(saved.graph, wishes.graph));
        });
        let momentum = saved.posture.map(|posture| posture.momentum());
        seat.momentum.with(|own| *own = momentum);
        saved.posture.zip(seat.body()).into_iter().for_each(|(posture, body)| posture.write(body, agent));
    }
}

impl Runtime {
    pub(in crate::runtime) fn load(&mut self, Load { root, worlds }: Load) {
        for SavedWorld { is_flat, snapshot, seats } in worlds {
            let Some(node) = engine::find::<Node>(root).filter(|node| node.is_inside_tree()) else { return };
            let mut taken = std::collections::HashSet::new();
            let heir_of = |saved: &SavedSeat| {
                let seat = nodes::any_member(&datum::node_at(&node, &saved.path)?)?.seat();
                ((seat.dimension() == Dimension::Two) == is_flat
                    && !seat.is_puppet()
                    && taken.insert(Arc::as_ptr(&seat)))
                .then_some(seat)
            };
            let heirs: Vec<_> = seats.iter().map(heir_of).collect();
            let missing: Vec<_> =
                seats.iter().zip(&heirs).filter(|(_, heir)| heir.is_none()).map(|(saved, _)| &saved.path).collect();
            if let Some(first) = missing.first() {
                let others = if missing.len() > 1 { format!(" and {} more", missing.len() - 1) } else { String::new() };
                report::each_warning(
                    root,
                    &format!(
                        "the save has \"{first}\"{others}, with no such node to load into. Give the same node as to save_state(), spawn such enemies under their saved names first, and load on their authority."
                    ),
                );
            }
            seats.iter().zip(&heirs).for_each(|(saved, heir)| heir.iter().for_each(|seat| saved.furnish(seat)));

            // Actors take their turns in the order of their keys, and freed keys are given out last first.
            let mut present: Vec<_> = heirs.iter().flatten().filter_map(|seat| Some((seat.live()?.1, seat))).collect();
            present.sort_by_key(|&(key, _)| std::cmp::Reverse(key));
            present.iter().for_each(|(_, seat)| self.worlds.iter_mut().for_each(|world| world.release(seat)));
            heirs.iter().flatten().for_each(|seat| self.sync_seat(seat));

            let Some((simulation, _)) = heirs.iter().flatten().find_map(|seat| seat.live()) else { continue };
            let keys: Vec<_> = heirs.iter().map(|seat| seat.as_ref()?.key_in(&simulation)).collect();
            let misfits = simulation.with(|simulation| simulation.restore(snapshot, &keys));
            for ((saved, seat), key) in seats.into_iter().zip(&heirs).zip(keys) {
                let Some((seat, key)) = seat.as_ref().zip(key) else { continue };
                seat.load_scripts(saved.scripts, root);
                misfits.iter().filter(|(own, _)| *own == key).for_each(|&(_, misfit)| seat.report_misfit(misfit));
            }
            heirs.iter().flatten().for_each(|seat| seat.announce());
        }
    }
}

impl Seat {
    pub(in crate::runtime) fn report_misfit(&self, misfit: Misfit) {
        let what = match misfit {
            Misfit::Tree => "a tree that it was running",
            Misfit::Route => "its patrol route",
            Misfit::Level => "its navigation mesh or waypoint graph",
        };
        if let Some(lead) = self.roster(|roster| roster.occupants.first().map(|lead| lead.node)) {
            report::warning(
                lead,
                &format!(
                    "{what} has changed since the save, so it starts that behaviour again. The rest is as it was saved."
                ),
            );
        }
    }
}
