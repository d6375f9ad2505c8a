//! The fuzzer's readers on fixed inputs, whole and cut short, so that they keep working between runs of it.

use wary_core::save;

use crate::heist::{play, saved, yard};
use crate::readers::{packets, reader, version_1_saves};
use crate::ron_v1::{CHART, PLAN, PROFILE, QUERY, TREE};

fn read_in_part_and_whole(name: &str, bytes: &[u8]) {
    (0..=50).for_each(|part| reader(name)(&bytes[..bytes.len() * part / 50]));
}

#[test]
fn documents_are_written_back_equal() {
    for text in [CHART, PLAN, PROFILE, QUERY, TREE] {
        read_in_part_and_whole("ron", text.as_ref());
    }
}

#[test]
fn a_save_is_played_on() {
    let (mut yard, keys) = yard(1);
    play(&mut yard, &keys, 0..400, 0);
    read_in_part_and_whole("save", save::open(&saved(&yard, &keys).0).unwrap().1);
}

#[test]
fn version_1_saves_are_migrated_and_played_on() {
    for contents in version_1_saves() {
        read_in_part_and_whole("migration", &contents);
    }
}

#[test]
fn packets_are_shown() {
    for packet in packets() {
        read_in_part_and_whole("packet", &packet.to_bytes());
    }
}
