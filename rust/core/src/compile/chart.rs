//! State charts.

use std::sync::Arc;

use super::keys::Site;
use super::nodes::{Branch, Compiler};
use super::{Problem, stock};
use crate::Numbered;
use crate::document::{Data, Record, unknown};
use crate::profile::AttackStyle;
use crate::state::{Chart, ChartState, Check, Fact, Facts, State, Transition};
use crate::tree::{Chore, Question, Service, Task};

const MOST_STATES: usize = 64;
/// How often a transition's condition is asked if only the engine can answer.
const POLL_INTERVAL: f32 = 0.1;

/// A state as it is written.
struct Draft<'a> {
    name: &'a str,
    parent: Option<usize>,
    tree: Option<&'a Record>,
    services: Vec<Service>,
}

fn site<'a>(record: &'a Record, path: String) -> Site<'a> {
    Site { record, path, renames: Arc::default(), plan: &[] }
}

fn listed<'a>(chart: &'a Record, field: &'static str) -> impl Iterator<Item = Result<Site<'a>, Problem>> {
    chart.get(field).items().iter().enumerate().map(move |(index, data)| {
        let path = format!("{field}[{index}]");
        data.record()
            .ok_or_else(|| format!("{path} is empty. Fill it in, or remove it."))
            .map(|record| site(record, path))
    })
}

/// Compiles a chart over the stock one. `trees`, in the order of the states, come before the chart's own.
pub fn chart(record: Option<&Record>, trees: &[Option<&Record>], style: AttackStyle) -> Result<Arc<Chart>, Problem> {
    let compiler = Compiler::default();
    let mut drafts = draft_states(record, &compiler)?;
    drafts[State::Combat as usize].tree.get_or_insert(&stock::FIGHTS[style as usize]);
    for (draft, &tree) in drafts.iter_mut().zip(trees) {
        draft.tree = tree.or(draft.tree);
    }
    let lineage = |state: usize| std::iter::successors(Some(state), |&state| drafts[state].parent);
    let mut states = Vec::new();
    for (index, draft) in drafts.iter().enumerate() {
        let compiler = Compiler::default();
        let tree = lineage(index).find_map(|state| drafts[state].tree);
        let root = tree.map(|tree| compiler.tree(tree, &format!("{}/", draft.name), Arc::default(), &[], 0));
        let mut root = root.transpose()?.unwrap_or_else(|| Task::Stay.into());
        for state in lineage(index) {
            root.services.splice(..0, drafts[state].services.iter().cloned());
        }
        let top = State::ALL[lineage(index).last().unwrap_or(index)];
        states.push(ChartState {
            name: draft.name.into(),
            parent: draft.parent,
            top,
            tree: root.flatten(compiler.plan.take()),
        });
    }

    let mut watch = Branch::from(Task::Stay);
    watch.services = record.map_or(Ok(Vec::new()), |record| compiler.services(&site(record, String::new())))?;
    let has_stock = record.is_none_or(|record| record.get("stock_transitions").value().is_true());
    let mut transitions = Vec::new();
    for site in
        record.into_iter().chain(has_stock.then_some(&*stock::CHART)).flat_map(|chart| listed(chart, "transitions"))
    {
        transitions.push(transition(&site?, &drafts, &compiler, &mut watch.services)?);
    }
    let has_conditions = transitions.iter().any(Transition::needs_watching);
    Ok(Arc::new(Chart {
        states,
        transitions,
        has_conditions,
        watch: (!watch.services.is_empty()).then(|| watch.flatten(Vec::new())),
    }))
}

fn find(drafts: &[Draft], site: &Site, name: &str) -> Result<usize, Problem> {
    let index = drafts.iter().position(|draft| draft.name == name);
    index.map_or_else(|| site.refuse(unknown("state", name, drafts.iter().map(|draft| draft.name))), Ok)
}

/// The eight in their order, and then the chart's own.
fn draft_states<'a>(record: Option<&'a Record>, compiler: &Compiler) -> Result<Vec<Draft<'a>>, Problem> {
    let new = |record: &'a Record| Draft {
        name: record.get("name").text(),
        parent: None,
        tree: record.get("tree").record(),
        services: Vec::new(),
    };
    let mut drafts: Vec<Draft> = stock::CHART.get("states").items().iter().filter_map(Data::record).map(new).collect();
    let sites = record.into_iter().flat_map(|record| listed(record, "states")).collect::<Result<Vec<_>, _>>()?;
    for (index, site) in sites.iter().enumerate() {
        let name = site.required("name")?;
        if name == "rest" || sites[..index].iter().any(|earlier| earlier.record.get("name").text() == name) {
            return site.refuse(format!("the name `{name}` is taken. Use another."));
        }
        if find(&drafts, site, name).is_err() {
            drafts.push(new(site.record));
        }
    }
    if drafts.len() > MOST_STATES {
        return Err(format!("there are over {MOST_STATES} states. Remove some."));
    }
    for site in &sites {
        let (name, parent) = (site.required("name")?, site.record.get("parent").text());
        let index = find(&drafts, site, name)?;
        drafts[index].parent = match (index < State::ALL.len(), parent) {
            (true, "") => None,
            (true, _) => {
                return site
                    .refuse(format!("`{name}` is one of the eight states, and cannot be nested. Clear its parent."));
            }
            (false, "") => {
                let eight = drafts[..State::ALL.len()].iter().map(|draft| draft.name);
                return site
                    .refuse(format!("a new state needs a parent, and {}", unknown("built-in state", name, eight)));
            }
            (false, _) => Some(find(&drafts, site, parent)?),
        };
        if std::iter::successors(drafts[index].parent, |&state| drafts[state].parent)
            .take(MOST_STATES)
            .any(|state| state == index)
        {
            return site.refuse(format!("`{name}` is nested under itself. Change its parent."));
        }
        drafts[index].tree = site.record.get("tree").record().or(drafts[index].tree);
        drafts[index].services = compiler.services(site)?;
    }
    Ok(drafts)
}

fn transition(
    site: &Site,
    drafts: &[Draft],
    compiler: &Compiler,
    polls: &mut Vec<Service>,
) -> Result<Transition, Problem> {
    let names = |field| site.record.get(field).items().iter().map(Data::text);
    let facts = |field| {
        names(field).try_fold(Facts::default(), |mut facts, name| {
            let fact = Fact::named(name).map_or_else(
                || {
                    site.refuse(format!(
                        "{} An event of your own goes in `event`.",
                        unknown("fact", name, Fact::NAMES.iter().copied())
                    ))
                },
                Ok,
            )?;
            facts.set(fact, true);
            Ok::<_, Problem>(facts)
        })
    };
    let (all_of, none_of) = (facts("when")?, facts("unless")?);
    let to = Some(site.required("to")?).filter(|&to| to != "rest").map(|to| find(drafts, site, to)).transpose()?;
    let mut named = names("from").map(|name| find(drafts, site, name)).collect::<Result<Vec<_>, _>>()?;
    if named.is_empty() {
        named.extend(0..State::Disabled as usize);
    }
    // A nested state is not sent to a state that it is in already, and has its own end.
    let inherits = |state: usize| {
        let above = || std::iter::successors(drafts[state].parent, |&state| drafts[state].parent);
        !all_of.has(Fact::BehaviorDone)
            && above().any(|state| named.contains(&state))
            && !above().any(|state| Some(state) == to)
    };
    let from = (0..drafts.len())
        .filter(|&state| named.contains(&state) || inherits(state))
        .fold(0, |bits, state| bits | 1 << state);

    let condition = site.record.get("condition");
    let check = match condition.record().map(|_| compiler.condition(site, condition)).transpose()? {
        Some(_) if polls.len() >= 64 => {
            return site.refuse("the chart has over 64 services and scripted conditions. Remove some.");
        }
        Some(condition) if matches!(condition.question, Question::External(_)) => {
            let bit = polls.len() as u32;
            polls.push(Service { chore: Chore::Poll(condition, bit), interval: POLL_INTERVAL, jitter: 0.0 });
            Some(Check::Verdict(bit))
        }
        condition => condition.map(Check::Ask),
    };
    let event = Some(site.record.get("event").text()).filter(|event| !event.is_empty()).map(Into::into);
    if event.is_none() && check.is_none() && [all_of, none_of] == [Facts::default(); 2] {
        return site.refuse("it would always be taken. Give it an event, a fact or a condition.");
    }
    Ok(Transition { from, to, all_of, none_of, event, check })
}
