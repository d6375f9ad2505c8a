//! Finds the conditions whose `abort` can have no effect. The rules are those of `behavior/tree/observers.rs`.

use super::{Finding, Part};
use crate::base::Numbered;
use crate::behavior::tree::Abort;
use crate::document::{Record, Role};

const NO_CHILD: &str = "it has no child, so it never has a running branch to end";
const NO_CHILD_REMEDY: &str = "Make the nodes that it should stop its child";
const NOT_WATCHED: &str = "it does not start a branch of a Selector that has a later branch";
const NOT_WATCHED_REMEDY: &str = "Put it at the start of such a branch";

/// A tree that `may_be_subtree` can have a selector above its root.
pub fn useless_aborts(document: &Record, may_be_subtree: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(top) = Part::top(document) {
        visit(&top, may_be_subtree && document.class.role == Role::Tree, &mut findings);
    }
    findings
}

/// A node `is_watched` if a selector evaluates its observers while a later branch runs.
fn visit(part: &Part, is_watched: bool, findings: &mut Vec<Finding>) {
    let below = part.below();
    let branches = below.iter().filter(|it| it.field == "children" || it.field == "child").count();
    findings.extend(problem_of(part, is_watched, branches > 0).map(|problem| part.finding(problem)));
    let (mut index, mut is_at_start) = (0, true);
    for child in &below {
        let is_watched = match (part.record.class.name, child.field) {
            ("Selector", "children") => index + 1 < branches,
            ("Sequence" | "ReactiveSequence", "children") => is_watched && is_at_start,
            ("Background" | "Composite", "children") => is_watched && index == 0,
            ("Delay", _) => false,
            (_, "child" | "root") | ("Subtree", "tree") => is_watched,
            _ => false,
        };
        visit(child, is_watched, findings);
        if child.field == "children" {
            index += 1;
            is_at_start &= is_passed_over(child);
        }
    }
}

/// Whether the node after it in a sequence still counts as the start of the branch.
fn is_passed_over(part: &Part) -> bool {
    let below = part.below();
    let mut nodes = below.iter().filter(|it| matches!(it.field, "children" | "child" | "root" | "tree"));
    match part.record.class.name {
        "Sequence" | "ReactiveSequence" | "Subtree" | "Tree" => nodes.all(is_passed_over),
        name => name == "SetKey" || (part.record.class.role == Role::Condition && nodes.next().is_none()),
    }
}

fn problem_of(part: &Part, is_watched: bool, has_child: bool) -> Option<String> {
    let abort = Abort::from_number(part.record.get("abort").number() as i64)?;
    let (name, reason, remedy) = match abort {
        Abort::None => return None,
        _ if part.field == "condition" => {
            return Some(
                "abort has no effect in a transition, which always watches its condition. Set it to None.".into(),
            );
        }
        Abort::Own if !has_child => ("Self", NO_CHILD.into(), NO_CHILD_REMEDY),
        Abort::LowerPriority if !is_watched => ("LowerPriority", NOT_WATCHED.into(), NOT_WATCHED_REMEDY),
        Abort::Both if !has_child && !is_watched => ("Both", format!("{NO_CHILD}, and {NOT_WATCHED}"), NO_CHILD_REMEDY),
        _ => return None,
    };
    Some(format!("abort is {name}, which has no effect here: {reason}. {remedy}, or set abort to None."))
}
