//! What the game does with bytes from outside, for the fuzzer and for tests. A fault is a panic.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};
use wary_core::assets::{compile, ron};
use wary_core::base::{Foreign, ForeignValue, ObjectId, Pose};
use wary_core::document::Role;
use wary_core::nav::mesh::Doorway;
use wary_core::nav::passages::{Door, Ladder, Lift, Passage, PassageKind, PassageState, PassageUse, Swing};
use wary_core::net::{DeltaDecoder, Item, ObjectUpdate, Packet, PeerRequest, PoseBuffer, show_item, show_post};
use wary_core::perception::{TargetStatus, ZoneKind, ZoneRules};
use wary_core::save;
use wary_core::save::Reader;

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
    let Ok(record) = ron::read(bytes, Role::FILES) else { return };
    let text = ron::write(&record).expect("it was read from text");
    let again = ron::read(text.as_bytes(), Role::FILES).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(ron::write(&again), Ok(text));
    match record.class.name {
        "Tree" if compile::tree(&record).is_ok() => Rig::running(&record).run(20),
        "StateChart" => {
            let Ok(chart) = compile::chart(Some(&record), &[], Default::default()) else { return };
            let mut rig = Rig::with_guard();
            rig.configure(|config| config.chart = chart);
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

/// What reads is written back equal and shown as a client would, which then takes the guard over.
pub fn read_packet(bytes: &[u8]) {
    LARGEST.set(0);
    let packet = Packet::from_bytes(bytes);
    assert!(LARGEST.get() <= (1 << 20) + 128 * bytes.len(), "{} bytes at once", LARGEST.get());
    let Some(packet) = packet else { return };
    assert_eq!(Packet::from_bytes(&packet.to_bytes()).as_ref(), Some(&packet));
    match packet {
        Packet::Updates { time, items, .. } => play_updates(time, items),
        Packet::Objects(updates) => play_passages(true, |_, state| {
            for (_, update) in &updates {
                let object_at = |path: &str| Some(ObjectId(path.len() as i64));
                match update {
                    ObjectUpdate::Passage(update) => update.show(state, false, object_at),
                    ObjectUpdate::SmartObject(update) => {
                        assert!(update.to_state(Default::default(), object_at).alarm.time_left >= 0.0)
                    }
                    ObjectUpdate::Zone(update) => {
                        assert!(ZoneRules::from(update.clone()).allowed_disguises.len() <= 128)
                    }
                }
            }
        }),
        Packet::Requests(requests) => play_passages(false, |(rig, passage), _| {
            for request in &requests {
                if let &PeerRequest::UsePassage(_, _, Some(usage)) = request {
                    rig.yard.simulation.use_passage(rig.agent, passage, usage);
                }
            }
        }),
        _ => {}
    }
}

/// Runs a door, a ladder and a lift beside a guard. `prepare` is called for each first.
fn play_passages(is_proxy: bool, prepare: impl Fn((&mut Rig, ObjectId), &mut PassageState)) {
    let (mut rig, ends) = (Rig::with_guard(), [Vec3::X, Vec3::new(1.0, 3.0, 0.0)]);
    let door = Door {
        body: ObjectId(900),
        doorway: Doorway { gate: ObjectId(901), ends: [Vec3::Z, Vec3::new(1.0, 0.0, 1.0)], thickness: 0.1 },
        height: 2.0,
        swing: Some(Swing { hinge: Vec3::Z, radians: 1.5, is_two_way: true }),
        duration: 0.5,
        is_locked: false,
        key: "".into(),
        should_be_closed: true,
    };
    let ladder = Ladder { ends, speed: 1.5, is_enabled: true };
    let half_sides = [Vec2::X, Vec2::Y];
    let lift = Lift { stops: ends, half_sides, speed: 1.5, capacity: 0, is_enabled: true, is_moved_by_game: false };
    let kinds = [PassageKind::Door(door), PassageKind::Ladder(ladder), PassageKind::Lift(lift)];
    for (id, kind) in (901..).map(ObjectId).zip(kinds) {
        let mut state = PassageState::default();
        prepare((&mut rig, id), &mut state);
        rig.yard.simulation.set_passage(id, Some(Passage { id, kind, state, is_proxy }));
    }
    rig.run(4);
    assert!(rig.yard.simulation.navigation().passages().iter().all(|passage| passage.state.position.abs() <= 1.0));
}

fn play_updates(time: u64, items: Vec<(u32, Item)>) {
    let mut rig = Rig::with_guard();
    rig.agent = rig.yard.add_guard(Vec3::X, &[Vec3::X, Vec3::Z, Vec3::NEG_X]);
    rig.configure(|config| config.is_proxy = true);
    let (mut poses, mut decoders) = (PoseBuffer::default(), [DeltaDecoder::default(); 3]);
    for (_, item) in items {
        let item = match item.unreliable_channel() {
            Some(kind) => decoders[kind].decode(time, item),
            None => Some(item),
        };
        match item {
            Some(Item::Pose(place, turn)) => {
                poses.push(time as f64, place, turn, 0.05);
                assert!(
                    poses.at(0.0).is_some_and(|(position, heading)| position.is_finite() && heading.is_normalized())
                );
            }
            Some(Item::Post(post)) => rig.yard.simulation.edit(rig.agent, |agent| show_post(agent, &post, 1)),
            Some(item) => rig.yard.simulation.edit(rig.agent, |agent| show_item(agent, item, Some(ObjectId(1)), true)),
            None => {}
        }
    }
    assert!((0.0..=1.0).contains(&rig.yard.simulation.agent(rig.agent).awareness().level()));
    rig.configure(|config| config.is_proxy = false);
    rig.run(4);
    assert!(rig.yard.ground.poses.values().all(|pose| pose.position.is_finite() && pose.heading.is_finite()));
}

pub fn pose_at(x: f32) -> Item {
    Item::pose(Pose { position: Vec3::X * x, heading: Vec3::X, settled: true })
}

/// Packets of every kind, with items of every kind.
pub fn packets() -> [Packet; 8] {
    use wary_core::net::*;
    let place = QuantizedPosition::from(Vec3::new(3.0, 0.5, -8.0));
    let shot = ReplicatedEvent::AttackRequested {
        origin: place,
        aim: place,
        direction: [0.0, 0.0, 1.0],
        damage: 3.0,
        is_melee: false,
    };
    let noise = Some(("run".into(), 8.0, 0.3, 1, false));
    let heard = ReplicatedEvent::Perceived {
        sense: Default::default(),
        position: place,
        velocity: place,
        strength: 0.2,
        noise,
        opening: None,
    };
    let state = vec![
        Item::LastKnown(Some(place)),
        Item::State(StateUpdate { target: Some("Player".into()), ..StateUpdate::default() }),
        Item::Activity(ActivityUpdate::default()),
        Item::Health([4.0, 9.0]),
        Item::Variant(Some(VariantId { names: vec!["sniper".into()], index: 1 }.into())),
        Item::Post(PostUpdate { spawn: Some((place, 64)), home: Some(Some(place)), route: Some(Some("Route".into())) }),
        Item::Progress(RouteProgress { next: 2, last: Some(1), is_backward: false, is_finished: false }),
        Item::Relevant(true),
        Item::Event(shot, Subject::Target),
        Item::Event(heard, Subject::Path("Level/Player".into())),
        Item::Absent(Absence::Killed),
    ];
    let motion = vec![
        pose_at(-70.3),
        Item::DeltaXz([1, 2]),
        Item::DeltaXzHeading([3, 4], 5),
        Item::DeltaXyzHeading([6, 7, 8], 9),
        Item::Meters([200, 100]),
        Item::LastKnownDelta([1, 2]),
    ];
    let news = |is_reliable, items: Vec<Item>| Packet::Updates {
        time: 123_456,
        is_reliable,
        items: (300..).zip(items).collect(),
    };
    let path = String::from("Level/Guard");
    [
        news(true, state),
        news(false, motion),
        Packet::Requests(vec![
            PeerRequest::Follow(1, path.clone()),
            PeerRequest::Forget(0),
            PeerRequest::MissingVariant(1),
            PeerRequest::Watch(path.clone(), Some(7)),
            PeerRequest::FollowObject(2, "Level/Gate/Door".into()),
            PeerRequest::ForgetObject(1),
            PeerRequest::UsePassage(2, path.clone(), Some(PassageUse::Door { is_near: true })),
            PeerRequest::UsePassage(3, path.clone(), Some(PassageUse::Queue { is_forward: true, is_near: true })),
            PeerRequest::UsePassage(
                3,
                path.clone(),
                Some(PassageUse::Ride { is_forward: false, is_boarding: true, place: 2 }),
            ),
            PeerRequest::UsePassage(2, path.clone(), None),
        ]),
        Packet::Hello(Hello { protocol: PROTOCOL, version: "1.2.3".into(), ..Hello::default() }),
        Packet::Objects(vec![
            (
                2,
                ObjectUpdate::Passage(PassageUpdate {
                    position: -0.3,
                    target: -1,
                    user: Some("Level/Guard".into()),
                    ..Default::default()
                }),
            ),
            (
                3,
                ObjectUpdate::Passage(PassageUpdate {
                    target: 1,
                    riders: vec![("Level/Guard".into(), true)],
                    ..Default::default()
                }),
            ),
            (
                4,
                ObjectUpdate::SmartObject(SmartObjectUpdate {
                    users: vec!["Level/Guard".into()],
                    time_left: 3.0,
                    ..Default::default()
                }),
            ),
            (
                5,
                ObjectUpdate::Zone(
                    ZoneRules {
                        is_enabled: true,
                        allowed_disguises: vec!["waiter".into()],
                        kind: ZoneKind::Trespassing,
                    }
                    .into(),
                ),
            ),
        ]),
        Packet::Status("Level/Player".into(), StatusUpdate { status: TargetStatus::Hunted, disguise: "waiter".into() }),
        Packet::TakenOver(path, 7),
        Packet::Goodbye,
    ]
}
