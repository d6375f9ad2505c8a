//! State charts.

use std::cell::Cell;
use std::iter::successors;
use std::sync::Arc;

use super::nodes;
use super::nodes::TreeCompiler;
use crate::agent::Agent;
use crate::agent::tasks::stay::Stay;
use crate::assets::stock;
use crate::base::Numbered;
use crate::behavior::chart::{Chart, ChartState, Fact, Facts, State, Transition, TransitionCondition};
use crate::behavior::tree::{Branch, Predicate, Service, ServiceAction};
use crate::behavior::{CompileError, NodeSource};
use crate::config::profile::StockBehavior;
use crate::document::{Data, Record, unknown};

const MAX_STATES: usize = 64;
/// How often a transition's condition is asked if only the engine can answer.
const POLL_INTERVAL: f32 = 0.1;

/// A state as it is written.
struct Draft<'a> {
    name: &'a str,
    parent: Option<usize>,
    tree: Option<&'a Record>,
    services: Vec<Service<Agent>>,
}

fn listed<'a>(
    chart: &'a Record,
    field: &'static str,
    count: &'a Cell<usize>,
) -> impl Iterator<Item = Result<NodeSource<'a>, CompileError>> {
    chart.get(field).items().iter().enumerate().map(move |(index, data)| {
        let path = format!("{field}[{index}]");
        let record = data.record().ok_or_else(|| format!("{path} is empty. Fill it in, or remove it."))?;
        Ok(NodeSource::root(record, path, count))
    })
}

/// Compiles a chart over the stock one. `trees`, in the order of the states, come before the chart's own.
pub fn chart(
    record: Option<&Record>,
    trees: &[Option<&Record>],
    behavior: StockBehavior,
) -> Result<Arc<Chart<Agent>>, CompileError> {
    let count = Cell::default();
    let (stock_chart, fight) = match behavior {
        StockBehavior::Guard(style) => (&*stock::CHART, Some(&stock::FIGHTS[style as usize])),
        StockBehavior::Civilian => (&*stock::CIVILIAN_CHART, None),
    };
    let mut drafts = draft_states(stock_chart, record, &count)?;
    drafts[State::Combat as usize].tree = drafts[State::Combat as usize].tree.or(fight);
    for (draft, &tree) in drafts.iter_mut().zip(trees) {
        draft.tree = tree.or(draft.tree);
    }
    let states = (0..drafts.len()).map(|index| state(&drafts, index)).collect::<Result<_, _>>()?;
    let mut services = match record {
        Some(record) => nodes::services(&NodeSource::root(record, String::new(), &count))?,
        None => Vec::new(),
    };
    let has_stock = record.is_none_or(|record| record.get("stock_transitions").value().is_true());
    let charts = record.into_iter().chain(has_stock.then_some(stock_chart));
    let mut transitions = Vec::new();
    for source in charts.flat_map(|chart| listed(chart, "transitions", &count)) {
        let source = source?;
        if !source.record.get("condition").record().is_some_and(Record::is_disabled) {
            transitions.push(transition(&source, &drafts, &mut services)?);
        }
    }
    let services = (!services.is_empty()).then(|| Branch::task(Stay).with_services(services).flatten(Vec::new()));
    Ok(Arc::new(Chart::new(states, transitions, services)))
}

/// A state runs its own tree or else the nearest above it, with the services of all the states above it.
fn state(drafts: &[Draft], index: usize) -> Result<ChartState<Agent>, CompileError> {
    let lineage = || successors(Some(index), |&state| drafts[state].parent);
    let (draft, mut compiler) = (&drafts[index], TreeCompiler::default());
    let mut root = match lineage().find_map(|state| drafts[state].tree) {
        Some(tree) => compiler.tree(&NodeSource::root(tree, draft.name.into(), &Cell::default()), 0)?,
        None => Branch::task(Stay),
    };
    for state in lineage() {
        root = root.with_services(drafts[state].services.iter().cloned());
    }
    let top = State::ALL[lineage().last().unwrap_or(index)];
    Ok(ChartState { name: draft.name.into(), parent: draft.parent, top, tree: compiler.finish(root) })
}

fn find(drafts: &[Draft], source: &NodeSource, name: &str) -> Result<usize, CompileError> {
    let index = drafts.iter().position(|draft| draft.name == name);
    index.map_or_else(|| source.refuse(unknown("state", name, drafts.iter().map(|draft| draft.name))), Ok)
}

/// The eight built-in states in their order, and then the chart's own.
fn draft_states<'a>(
    stock_chart: &'a Record,
    record: Option<&'a Record>,
    count: &'a Cell<usize>,
) -> Result<Vec<Draft<'a>>, CompileError> {
    let new = |record: &'a Record| Draft {
        name: record.get("name").text(),
        parent: None,
        tree: record.get("tree").record(),
        services: Vec::new(),
    };
    let mut drafts: Vec<Draft> = stock_chart.get("states").items().iter().filter_map(Data::record).map(new).collect();
    let sources =
        record.into_iter().flat_map(|record| listed(record, "states", count)).collect::<Result<Vec<_>, _>>()?;
    for (index, source) in sources.iter().enumerate() {
        let name = source.required("name")?;
        if name == "rest" || sources[..index].iter().any(|earlier| earlier.record.get("name").text() == name) {
            return source.refuse(format!("the name `{name}` is taken. Use another."));
        }
        if find(&drafts, source, name).is_err() {
            drafts.push(new(source.record));
        }
    }
    if drafts.len() > MAX_STATES {
        return Err(format!("there are over {MAX_STATES} states. Remove some."));
    }
    for source in &sources {
        let (name, parent) = (source.required("name")?, source.record.get("parent").text());
        let index = find(&drafts, source, name)?;
        drafts[index].parent = match (index < State::ALL.len(), parent) {
            (true, "") => None,
            (true, _) => {
                return source
                    .refuse(format!("`{name}` is one of the eight states, and cannot be nested. Clear its parent."));
            }
            (false, "") => {
                let eight = drafts[..State::ALL.len()].iter().map(|draft| draft.name);
                return source
                    .refuse(format!("a new state needs a parent, and {}", unknown("built-in state", name, eight)));
            }
            (false, _) => Some(find(&drafts, source, parent)?),
        };
        if successors(drafts[index].parent, |&state| drafts[state].parent).take(MAX_STATES).any(|state| state == index)
        {
            return source.refuse(format!("`{name}` is nested under itself. Change its parent."));
        }
        drafts[index].tree = source.record.get("tree").record().or(drafts[index].tree);
        drafts[index].services = nodes::services(source)?;
    }
    Ok(drafts)
}

fn transition(
    source: &NodeSource,
    drafts: &[Draft],
    polls: &mut Vec<Service<Agent>>,
) -> Result<Transition<Agent>, CompileError> {
    let names = |field| source.record.get(field).items().iter().map(Data::text);
    let facts = |field| {
        names(field).try_fold(Facts::default(), |mut facts, name| {
            let fact = Fact::named(name).map_or_else(
                || {
                    source.refuse(format!(
                        "{} An event of your own goes in `event`.",
                        unknown("fact", name, Fact::NAMES.iter().copied())
                    ))
                },
                Ok,
            )?;
            facts.set(fact, true);
            Ok::<_, CompileError>(facts)
        })
    };
    let (all_of, none_of) = (facts("when")?, facts("unless")?);
    let to = Some(source.required("to")?).filter(|&to| to != "rest").map(|to| find(drafts, source, to)).transpose()?;
    let mut named = names("from").map(|name| find(drafts, source, name)).collect::<Result<Vec<_>, _>>()?;
    if named.is_empty() {
        named.extend(0..State::Disabled as usize);
    }
    // A nested state is not sent to a state that it is in already, and has its own end.
    let inherits = |state: usize| {
        let above = || successors(drafts[state].parent, |&state| drafts[state].parent);
        !all_of.has(Fact::BehaviorDone)
            && above().any(|state| named.contains(&state))
            && !above().any(|state| Some(state) == to)
    };
    let from = (0..drafts.len())
        .filter(|&state| named.contains(&state) || inherits(state))
        .fold(0, |bits, state| bits | 1 << state);

    let condition = source.record.get("condition");
    let condition = match condition.record().map(|_| nodes::condition(&source.child("condition")?)).transpose()? {
        Some(_) if polls.len() >= 64 => {
            return source.refuse("the chart has over 64 services and scripted conditions. Remove some.");
        }
        Some(condition) if matches!(condition.predicate, Predicate::Script(_)) => {
            let index = polls.len() as u32;
            polls.push(Service { action: ServiceAction::Poll(condition, index), interval: POLL_INTERVAL, jitter: 0.0 });
            Some(TransitionCondition::Polled(index))
        }
        condition => condition.map(TransitionCondition::Direct),
    };
    let event = Some(source.record.get("event").text()).filter(|event| !event.is_empty()).map(Into::into);
    if event.is_none() && condition.is_none() && [all_of, none_of] == [Facts::default(); 2] {
        return source.refuse("it would always be taken. Give it an event, a fact or a condition.");
    }
    let data_key = source.optional_output("data_key")?;
    if data_key.is_some() && event.is_none() {
        return source.refuse("it has a data_key and no event. Name the event, or clear data_key.");
    }
    Ok(Transition { from, to, all_of, none_of, event, data_key, condition })
}
