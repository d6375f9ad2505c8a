//! The stock chart and trees: the files that the addon ships, built in.

use std::sync::{Arc, LazyLock};

use crate::document::{Data, Record, Role, read};
use crate::state::Chart;

macro_rules! files {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../../../addons/wary/stock/", $name)))),+]
    };
}
const FILES: [(&str, &str); 8] = files!(
    "chart.ron",
    "idle.ron",
    "patrol.ron",
    "suspicious.ron",
    "alerted.ron",
    "combat.ron",
    "searching.ron",
    "fleeing.ron"
);

fn load(name: &str) -> Record {
    let (_, text) = FILES.iter().find(|(file, _)| *file == name).expect("stock files name only each other");
    read(text.as_bytes(), Role::FILES).unwrap_or_else(|error| panic!("{name}, {error}"))
}

/// The stock chart, with its trees read in.
pub(super) static RECORD: LazyLock<Record> = LazyLock::new(|| {
    let chart = load("chart.ron");
    let states = chart.get("states").items().iter().filter_map(Data::record).map(|state| match state.get("tree") {
        Data::File(name) => state.clone().with("tree", load(name)).into(),
        _ => state.clone().into(),
    });
    let states = Data::List(states.collect());
    chart.with("states", states)
});

/// The chart of an agent that has been given no other.
pub fn stock_chart() -> Arc<Chart> {
    static CHART: LazyLock<Arc<Chart>> = LazyLock::new(|| super::chart(None, &[]).expect("the stock chart compiles"));
    CHART.clone()
}
