//! Matches variants between peers, whose builds may list different ones.

use std::sync::Arc;

use wary_core::event::Part;
use wary_core::replication::VariantId;

use crate::report;
use crate::runtime::Seat;

const REMEDY: &str = "Give every build the same variants.";
/// An authority's name for a variant is cut to this many characters in a message.
const LONGEST_NAME: usize = 120;

/// The variant that a seat has drawn, for other peers.
pub fn identify(seat: &Seat) -> Option<Arc<VariantId>> {
    let names = seat.variant_identity();
    (!names.is_empty()).then(|| Arc::new(VariantId { names, index: seat.variant_index().unwrap_or(0) }))
}

/// The index of an authority's variant in a seat's own list.
pub fn find(seat: &Seat, variant: &VariantId) -> Option<u32> {
    seat.find_variant(&variant.names, Some(variant.index))
}

pub fn report_missing_here(seat: &Seat, variant: &VariantId, authority: i32) {
    let name = name_of(variant);
    complain(
        seat,
        &format!("variants lacks \"{name}\", which peer {authority} has drawn, so the guard has none here."),
    );
}

pub fn report_missing_on_peer(seat: &Seat, variant: &VariantId, peer: i32) {
    let name = name_of(variant);
    complain(seat, &format!("peer {peer}'s variants lacks \"{name}\", so the guard has none there."));
}

/// The last of a variant's names is the one that a person gave it.
fn name_of(variant: &VariantId) -> String {
    let name = variant.names.last().map_or("", String::as_str);
    name.chars().filter(|letter| !letter.is_control()).take(LONGEST_NAME).collect()
}

fn complain(seat: &Seat, problem: &str) {
    if let Some(node) = seat.roster(|roster| roster.node(Part::VariantSelector).or(roster.node(Part::Replicator))) {
        report::each_error(node, &format!("{problem} {REMEDY}"));
    }
}
