//! What the game does with bytes from outside, for the fuzzer and for tests. A fault is a panic.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use wary_core::ObjectId;
use wary_core::actor::{Actor, SharedChart};
use wary_core::blackboard::{Foreign, ForeignValue};
use wary_core::body::Pose;
use wary_core::document::{self, Role};
use wary_core::event::Event;
use wary_core::replication::{Item, Packet, Track, Wish};
use wary_core::save::Reader;
use wary_core::{compile, save};

use crate::allocator::LARGEST;
use crate::heist::{play, restored, yard};
use crate::rig::Rig;
use crate::yard::Yard;

/// A reader, by the name that `cargo xtask fuzz` takes.
pub fn reader(name: &str) -> fn(&[u8]) {
    match name {
        "ron" => read_ron,
        "save" => |contents| read_save(save::VERSION, contents),
        "migration" => |contents| read_save(1, contents),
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
fn read_save(version: u16, contents: &[u8]) {
    static ORIGINAL: LazyLock<Yard> = LazyLock::new(|| {
        let (mut original, keys) = yard(1);
        play(&mut original, &keys, 0..300, 0);
        original.trace.clear();
        original
    });
    let original = &*ORIGINAL;
    LARGEST.set(0);
    if let Ok(save) = save::read(&save::seal(version, contents)) {
        assert!(save::read(&save::write(&save)).is_ok_and(|again| again == save), "it is written back equal");
        for scene in &save.scenes {
            let reader =
                Reader::new((1..200).map(ObjectId).collect(), vec![Foreign(Arc::new(Opaque)); save.values.len()]);
            let Some((mut copy, _)) = restored(original, &scene.world, reader) else { continue };
            let keys: Vec<_> = copy.ground.poses.keys().collect();
            play(&mut copy, &keys, 400..440, 0);
            assert!(copy.ground.poses.values().all(|pose| pose.position.is_finite() && pose.heading.is_finite()));
        }
    }
    assert!(LARGEST.get() <= (1 << 20) + 128 * contents.len(), "{} bytes at once", LARGEST.get());
}

/// Stands in for a value of the engine's.
#[derive(Debug)]
struct Opaque;

impl ForeignValue for Opaque {
    fn fresh_copy(&self) -> Foreign {
        Foreign(Arc::new(Self))
    }

    fn is_object(&self) -> bool {
        false
    }
}

/// The contents of the saves that version 1 of the format made in the engine.
pub fn version_1_saves() -> Vec<Vec<u8>> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/saves_v1")).unwrap();
    let files = folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "bin"));
    files.map(|path| save::open(&std::fs::read(path).unwrap()).unwrap().1.to_vec()).collect()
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
        Item::meters(&actor.alert, None),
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
