//! Hands libFuzzer's inputs to the reader that `WARY_READER` names. `cargo xtask fuzz` runs it.

#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

// The core's tests own the readers, so that they can replay what is found here.
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../core/tests/core"]
mod borrowed {
    pub mod allocator;
    pub mod heist;
    pub mod levels;
    pub mod readers;
    pub mod rig;
    pub mod yard;
}
use borrowed::{allocator, heist, levels, readers, rig, yard};

static READER: LazyLock<String> = LazyLock::new(|| env::var("WARY_READER").expect("WARY_READER names a reader"));

fuzz_target!(init: sow(), |bytes: &[u8]| readers::reader(&READER)(bytes));

// Nearly any change to a save breaks its structure, or in version 1 the name of a field, so most go to one byte of a value.
fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let start = (seed >> 11) as usize % size.max(1);
    match (start..size).find(|&at| !bytes[at].is_ascii_lowercase()) {
        Some(at) if matches!(READER.as_str(), "save" | "migration") && seed & 0x300 != 0 => {
            bytes[at] = seed as u8;
            size
        }
        _ => fuzzer_mutate(bytes, size, most),
    }
});

/// Starts the corpus, the first argument, with good saves or packets.
fn sow() {
    let corpus = PathBuf::from(env::args().nth(1).expect("a corpus"));
    let save_after = |ticks| {
        let (mut yard, keys) = heist::yard(1);
        heist::play(&mut yard, &keys, 0..ticks, 0);
        wary_core::save::open(&heist::saved(&yard, &keys).0).expect("a good save").1.to_vec()
    };
    let seeds = match READER.as_str() {
        "save" => [30, 200, 400, 700, 1000, 1400].map(save_after).into(),
        "migration" => readers::version_1_saves(),
        "packet" => readers::packets().map(|packet| packet.to_bytes()).into(),
        _ => Vec::new(),
    };
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).expect("a corpus that can be written");
    }
}
