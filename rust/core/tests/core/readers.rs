//! What the game does with bytes from outside, for the fuzzer and for tests. A fault is a panic.

use std::sync::LazyLock;

use glam::Vec3;
use wary_core::ObjectId;
use wary_core::actor::{Actor, SharedChart};
use wary_core::body::Pose;
use wary_core::document::{self, Role};
use wary_core::event::Event;
use wary_core::replication::{Item, Packet, Track, Wish};
use wary_core::{compile, save};

use crate::heist::{loaded, play, saved, yard};
use crate::rig::Rig;
use crate::yard::Yard;

/// A reader, by the name that `cargo xtask fuzz` takes.
pub fn reader(name: &str) -> fn(&[u8]) {
    match name {
        "ron" => read_ron,
        "save" => read_save,
        "packet" => read_packet,
        _ => panic!("no reader is called {name}"),
    }
}

/// What reads is written back equal, and what compiles runs.
fn read_ron(bytes: &[u8]) {
    let Ok(record) = document::read(bytes, Role::FILES) else { return };
    let text = document::write(&record).expect("it was read from text");
    let again = document::read(text.as_bytes(), Role::FILES).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(document::write(&again), Ok(text));
    match record.class.name {
        "Tree" if compile::tree(&record).is_ok() => Rig::running(&record).run(20),
        "StateChart" => {
            let Ok(chart) = compile::chart(Some(&record), &[], Default::default()) else { return };
            let mut rig = Rig::with_guard();
            rig.configure(|setup| setup.chart = SharedChart(chart));
            rig.yard.ground.thief = Vec3::NEG_Z * 4.0;
            rig.run(20);
        }
        "BlackboardPlan" => drop(compile::plan(&record)),
        "Query" => drop(compile::query(&record)),
        _ => {}
    }
}

/// The contents of a save, since no forger would get the checksum wrong. What loads is played on.
fn read_save(contents: &[u8]) {
    static ORIGINAL: LazyLock<(Yard, Vec<ObjectId>)> = LazyLock::new(|| {
        let (mut original, keys) = yard(1);
        play(&mut original, &keys, 0..300, 0);
        original.trace.clear();
        let objects = saved(&original, &keys).1;
        (original, objects)
    });
    assert_eq!(save::open(&save::seal(contents)), Ok(contents));
    if let Some((mut copy, _)) = loaded(&ORIGINAL.0, contents, ORIGINAL.1.clone()) {
        let keys: Vec<_> = copy.ground.poses.keys().collect();
        play(&mut copy, &keys, 400..440, 0);
        assert!(copy.ground.poses.values().all(|pose| pose.position.is_finite() && pose.heading.is_finite()));
    }
}

/// What reads is shown as a client would.
pub fn read_packet(bytes: &[u8]) {
    let Some(Packet::News(time, items)) = Packet::from_bytes(bytes) else { return };
    let (mut actor, mut track) = (Actor::default(), Track::default());
    for (_, item) in items {
        if let Item::Pose(place, turn) = item {
            track.push(time as f64, place, turn, 0.05);
            assert!(track.at(0.0).is_some_and(|(position, heading)| position.is_finite() && heading.is_normalized()));
        }
        actor.mirror(item, Some(ObjectId(1)), true);
    }
    assert!((0.0..=1.0).contains(&actor.alert.level()));
}

pub fn pose_at(x: f32) -> Item {
    Item::pose(Pose { position: Vec3::X * x, heading: Vec3::X, settled: true })
}

pub fn packets() -> [Packet; 2] {
    let actor = Actor::default();
    let shot = Event::AttackRequested {
        target: ObjectId(5),
        origin: Vec3::Y,
        aim: Vec3::X,
        direction: Vec3::Z,
        damage: 3.0,
        is_melee: false,
    };
    let cue = Item::cue(shot, |_| Some("Level/Player".into())).unwrap();
    let items = [
        pose_at(-70.3),
        Item::meters(&actor, None),
        Item::Mind(actor.mind(Some("Player".into()))),
        Item::Deeds(actor.deeds()),
        Item::Health([4.0, 9.0]),
        cue,
    ];
    [
        Packet::News(123_456, (300..).zip(items).collect()),
        Packet::Wishes(vec![Wish::Follow(1, "Level/Guard".into()), Wish::Forget(0)]),
    ]
}
