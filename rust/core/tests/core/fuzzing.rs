//! The fuzzer's readers on fixed inputs, whole and cut short, so that they keep working between runs of it.

use crate::heist::{play, saved, yard};
use crate::readers::{packets, reader};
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
    read_in_part_and_whole("save", &saved(&yard, &keys).0);
}

#[test]
fn packets_are_shown() {
    for packet in packets() {
        read_in_part_and_whole("packet", &packet.to_bytes());
    }
}
