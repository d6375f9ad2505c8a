//! The stock chart, trees and queries: the files that the addon ships, built in.

use std::sync::{Arc, LazyLock};

use super::ron::read;
use crate::agent::{Agent, AgentConfig};
use crate::base::Numbered;
use crate::behavior::chart::Chart;
use crate::config::profile::{AttackStyle, StockBehavior};
use crate::document::{Data, Record, Role};

macro_rules! files {
    ($($name:literal)+) => {
        &[$(($name, include_str!(concat!("../../../../addons/wary/stock/", $name)))),+]
    };
}
const FILES: &[(&str, &str)] = files! {
    "chart.ron" "idle.ron" "patrol.ron" "suspicious.ron" "alerted.ron" "searching.ron" "fleeing.ron"
    "civilian_chart.ron" "stare.ron" "panic.ron"
    "combat.ron" "melee.ron" "minion.ron" "chase.ron" "close_in.ron" "may_shoot.ron" "outflank.ron" "shot.ron" "swing.ron"
    "cover.ron" "gunfight.ron" "blocked.ron" "cut_off.ron" "no_line.ron" "shelter.ron" "hold.ron" "return_fire.ron"
    "queries/shelter_far.ron" "queries/vantage_far.ron" "queries/sidestep.ron" "queries/strike.ron"
    "queries/cover.ron" "queries/advance.ron" "queries/lean.ron" "queries/shelter.ron" "queries/vantage.ron"
    "queries/firing_position.ron" "queries/flank.ron" "queries/hiding_spot.ron" "queries/step_back.ron"
};

/// A file, with those that it names read in.
fn load(name: &str) -> Record {
    let (_, text) = FILES.iter().find(|(file, _)| *file == name).expect("stock files name only each other");
    with_files(&read(text.as_bytes(), Role::FILES).unwrap_or_else(|error| panic!("{name}, {error}")))
}

fn with_files(record: &Record) -> Record {
    fn fill(data: &Data) -> Data {
        match data {
            Data::File(name) => load(name).into(),
            Data::Record(record) => with_files(record).into(),
            Data::List(items) => Data::List(items.iter().map(fill).collect()),
            _ => data.clone(),
        }
    }
    Record { class: record.class, fields: record.fields.iter().map(fill).collect() }
}

pub(super) static CHART: LazyLock<Record> = LazyLock::new(|| load("chart.ron"));
pub(super) static CIVILIAN_CHART: LazyLock<Record> = LazyLock::new(|| load("civilian_chart.ron"));
/// For each attack style.
pub(super) static FIGHTS: LazyLock<[Record; 4]> =
    LazyLock::new(|| ["combat.ron", "melee.ron", "minion.ron", "cover.ron"].map(load));

/// The chart of an agent that has been given no other.
pub fn stock_chart(behavior: StockBehavior) -> Arc<Chart<Agent>> {
    fn compile(behavior: StockBehavior) -> Arc<Chart<Agent>> {
        super::compile::chart(None, &[], behavior).expect("the stock chart compiles")
    }
    static GUARDS: LazyLock<Vec<Arc<Chart<Agent>>>> =
        LazyLock::new(|| AttackStyle::ALL.iter().map(|&style| compile(StockBehavior::Guard(style))).collect());
    static CIVILIAN: LazyLock<Arc<Chart<Agent>>> = LazyLock::new(|| compile(StockBehavior::Civilian));
    match behavior {
        StockBehavior::Guard(style) => GUARDS[style as usize].clone(),
        StockBehavior::Civilian => CIVILIAN.clone(),
    }
}

/// The configuration of an agent that the game has not configured yet.
pub fn stock_config() -> AgentConfig {
    AgentConfig::new(stock_chart(StockBehavior::default()))
}
