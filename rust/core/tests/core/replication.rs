//! Packets, and what a peer makes of them.

use proptest::prelude::*;
use wary_core::event::Event;
use wary_core::replication::{Feed, Item, Packet, Track};

use crate::allocator::LARGEST;
use crate::levels::repeatable;
use crate::readers::{packets, pose_at, read_packet};

proptest! {
    #![proptest_config(ProptestConfig { cases: 40 * repeatable().cases, ..repeatable() })]

    #[test]
    fn a_changed_packet_is_dropped_or_harmless(which in 0..2_usize, changes: Vec<(prop::sample::Index, u8)>, cut: prop::sample::Index) {
        let packet = &packets()[which];
        let mut bytes = packet.to_bytes();
        prop_assert_eq!(Packet::from_bytes(&bytes), Some(packet.clone()));
        prop_assert_eq!(Packet::from_bytes(&bytes[..cut.index(bytes.len())]), None);
        changes.iter().take(4).for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        LARGEST.set(0);
        read_packet(&bytes);
        prop_assert!(LARGEST.get() < 1 << 20);
    }
}

#[test]
fn an_event_that_is_not_for_show_is_dropped_with_its_packet() {
    let order = Item::Cue(Event::HealRequested(1.0), None);
    assert_eq!(Packet::from_bytes(&Packet::News(0, vec![(0, order)]).to_bytes()), None);
}

#[test]
fn a_pose_is_sent_while_it_changes_then_once_reliably_and_then_no_more() {
    let (mut feed, mut sent) = (Feed::default(), Vec::new());
    for (time, x) in (0..).step_by(50).zip([0.0, 0.001, 1.0, 2.0, 2.0, 2.0, 2.0, 2.0]) {
        feed.update(&[pose_at(x)], time, true, |item, is_reliable| sent.push((item, is_reliable)));
    }
    let expected = [
        (pose_at(0.0), true),
        (Item::Relevant(true), true),
        (pose_at(1.0), false),
        (pose_at(2.0), false),
        (pose_at(2.0), true),
    ];
    assert_eq!(sent, expected);
}

#[test]
fn a_track_bridges_a_lost_pose_but_not_a_rest_or_a_teleport() {
    let mut track = Track::default();
    for (time, x) in [(0.0, 0.0), (0.1, 1.0), (5.0, 2.0), (5.05, 90.0)] {
        let Item::Pose(place, turn) = pose_at(x) else { unreachable!() };
        track.push(time, place, turn, 0.05);
    }
    let xs = [0.05, 4.0, 4.975, 5.04, 9.0].map(|time| (track.at(time).unwrap().0.x * 100.0).round() / 100.0);
    assert_eq!(xs, [0.5, 1.0, 1.5, 2.0, 90.0]);
}
