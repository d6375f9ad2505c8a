//! Packets, and what a peer makes of them.

use proptest::prelude::*;
use wary_core::agent::{AgentSignal, Bark, Event};
use wary_core::net::{Absence, Hello, Item, Packet, PoseBuffer, ReplicatedEvent, Subject, Subscription};

use crate::allocator::LARGEST;
use crate::levels::repeatable;
use crate::readers::{packets, pose_at, read_packet};

proptest! {
    #![proptest_config(ProptestConfig { cases: 40 * repeatable().cases, ..repeatable() })]

    #[test]
    fn a_changed_packet_is_dropped_or_harmless(which in 0..packets().len(), changes: Vec<(prop::sample::Index, u8)>, cut: prop::sample::Index) {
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
fn an_event_that_is_not_for_show_is_not_replicated() {
    assert_eq!(ReplicatedEvent::of(&Event::Signal(AgentSignal::HealRequested(1.0))), None);
    assert_eq!(
        ReplicatedEvent::of(&Event::Signal(AgentSignal::Barked(Bark::Fleeing))),
        Some(ReplicatedEvent::Barked(Bark::Fleeing))
    );
}

#[test]
fn an_event_with_an_unusable_number_is_dropped_with_its_packet() {
    let items = vec![(0, Item::Event(ReplicatedEvent::AlertRaised(f32::NAN), Subject::Nobody))];
    assert_eq!(Packet::from_bytes(&Packet::Updates { time: 0, is_reliable: true, items }.to_bytes()), None);
}

#[test]
fn a_later_protocols_greeting_is_read_but_not_its_news() {
    let hello = Hello { protocol: 9, version: "7.0".into(), wants_answer: true, ..Hello::default() };
    assert_eq!(Packet::from_bytes(b"\x09\xff\x037.0\x01\0\0more"), Some(Packet::Hello(hello)));
    assert_eq!(Packet::from_bytes(b"\x09\xff\x037\n0\x01\0\0"), None, "the version is printed");
    assert_eq!(Packet::from_bytes(&[9, 1, 0, 0]), None);
}

#[test]
fn an_absence_is_sent_once_until_it_changes_or_the_agent_returns() {
    let mut subscription = Subscription::default();
    let sent =
        [Absence::Missing, Absence::Missing, Absence::Killed].map(|absence| subscription.end_for(absence).is_some());
    assert_eq!(sent, [true, false, true]);
    subscription.update(&[pose_at(0.0)], 0, true, |_, _| ());
    assert_eq!(subscription.end_for(Absence::Killed), Some(Item::Absent(Absence::Killed)));
    assert!(!subscription.is_relevant());
}

#[test]
fn a_pose_is_sent_while_it_changes_then_once_reliably_and_then_no_more() {
    let (mut subscription, mut sent) = (Subscription::default(), Vec::new());
    for (time, x) in (0..).step_by(50).zip([0.0, 0.001, 1.0, 2.0, 2.0, 2.0, 2.0, 2.0]) {
        subscription.update(&[pose_at(x)], time, true, |item, is_reliable| sent.push((item, is_reliable)));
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
    let mut poses = PoseBuffer::default();
    for (time, x) in [(0.0, 0.0), (0.1, 1.0), (5.0, 2.0), (5.05, 90.0)] {
        let Item::Pose(place, turn) = pose_at(x) else { unreachable!() };
        poses.push(time, place, turn, 0.05);
    }
    let xs = [0.05, 4.0, 4.975, 5.04, 9.0].map(|time| (poses.at(time).unwrap().0.x * 100.0).round() / 100.0);
    assert_eq!(xs, [0.5, 1.0, 1.5, 2.0, 90.0]);
}
