//! The shape of a tree: composites, decorators and subtrees.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::sync::Arc;

use super::Problem;
use super::keys::{Site, plan};
use crate::Name;
use crate::blackboard::{Declaration, Key};
use crate::document::{Data, MOST_LEVELS, MOST_NODES, Record, Role};
use crate::tree::{
    Abort, Chore, Condition, External, Kind, Label, Node, Operand, Outcome, Question, Service, Task, Tree, resolve,
};

/// A tree before it is flattened.
#[derive(Clone)]
pub(super) struct Branch {
    kind: Kind,
    pub services: Vec<Service>,
    children: Vec<Self>,
    /// Outermost first: a subtree and its root are one node.
    labels: Vec<Label>,
}

impl From<Kind> for Branch {
    fn from(kind: Kind) -> Self {
        Self::new(kind, [])
    }
}

impl From<Task> for Branch {
    fn from(task: Task) -> Self {
        Kind::Task(task).into()
    }
}

impl Branch {
    pub fn new(kind: Kind, children: impl Into<Vec<Self>>) -> Self {
        Self { kind, services: Vec::new(), children: children.into(), labels: Vec::new() }
    }

    pub fn sequence(children: impl Into<Vec<Self>>) -> Self {
        Self::new(Kind::InOrder { onward: Outcome::Success }, children)
    }

    pub fn under(self, decorator: Kind) -> Self {
        Self::new(decorator, [self])
    }

    pub fn flatten(self, plan: Vec<Declaration>) -> Arc<Tree> {
        let mut tree = Tree { plan, ..Tree::default() };
        self.append_to(&mut tree);
        let mut seen = HashSet::new();
        tree.observed.retain(|&key| seen.insert(key));
        tree.fingerprint = crate::fingerprint::fingerprint(&(&tree.labels, tree.nodes.len()));
        Arc::new(tree)
    }

    fn append_to(self, tree: &mut Tree) {
        match &self.kind {
            Kind::If(Condition { question: Question::Compare(key, _, other), .. }, abort) if *abort != Abort::None => {
                tree.observed.push(*key);
                tree.observed.extend(if let Operand::Key(other) = other { Some(*other) } else { None });
            }
            Kind::RestartOn(key) => tree.observed.push(*key),
            Kind::Task(Task::MoveTo { goal, face, .. }) => tree.observed.extend(face.iter().chain([goal])),
            Kind::Token => tree.observed.push(Key::TARGET_ACTOR),
            Kind::If(Condition { question: Question::External(_), .. }, _)
            | Kind::Service(Service { chore: Chore::External(_) | Chore::Poll(..), .. })
            | Kind::Wrapper(_)
            | Kind::External(_) => tree.has_externals = true,
            _ => {}
        }
        if let Kind::External(node) = &self.kind
            && node.record.class.name == "Subtree"
        {
            tree.observed.push(node.key(node.record.get("tree_key").text()));
        }
        let index = tree.nodes.len();
        tree.labels.extend(self.labels.into_iter().map(|label| (index as u32, label)));
        tree.nodes.push(Node { kind: self.kind, first_child: 0, end: 0 });
        self.services.into_iter().for_each(|service| Self::from(Kind::Service(service)).append_to(tree));
        tree.nodes[index].first_child = tree.nodes.len() as u32;
        self.children.into_iter().for_each(|child| child.append_to(tree));
        tree.nodes[index].end = tree.nodes.len() as u32;
    }
}

/// Compiles a `Tree` whose files have all been read in.
pub fn tree(record: &Record) -> Result<Arc<Tree>, Problem> {
    let compiler = Compiler::default();
    Ok(compiler.tree(record, "", Arc::default(), &[], 0)?.flatten(compiler.plan.take()))
}

/// Compiles the tree that a `Subtree` has found in its key.
pub fn subtree(node: &External, record: &Record) -> Result<Arc<Tree>, Problem> {
    let compiler = Compiler::default();
    let site = Site { record: &node.record, path: node.path.clone(), renames: node.renames.clone(), plan: &[] };
    Ok(compiler.subtree(&site, record, node.path.matches('/').count())?.flatten(compiler.plan.take()))
}

#[derive(Default)]
pub(super) struct Compiler {
    nodes: Cell<usize>,
    /// Every key declared so far.
    pub plan: RefCell<Vec<Declaration>>,
}

impl Compiler {
    pub fn tree(
        &self,
        record: &Record,
        path: &str,
        renames: Arc<[(Name, Key)]>,
        outer: &[Declaration],
        levels: usize,
    ) -> Result<Branch, Problem> {
        let own =
            record.get("plan").record().map(plan).transpose().map_err(|problem| format!("{path}plan/{problem}"))?;
        let renamed = own
            .into_iter()
            .flatten()
            .map(|declared| Declaration { key: resolve(&renames, &declared.key.name()), ..declared });
        let own: Vec<_> = renamed.filter(|declared| declared.key.built_in_type().is_none()).collect();
        self.plan.borrow_mut().extend(own.iter().cloned());
        let site = Site { record, path: path.trim_end_matches('/').into(), renames, plan: &[outer, &own].concat() };
        self.node(&site, record.get("root"), "root", levels)
    }

    /// The site of what a node holds in a field.
    pub fn below<'a>(&self, parent: &Site<'a>, data: &'a Data, place: &str) -> Result<Site<'a>, Problem> {
        let path = format!("{}/{place}", parent.path).trim_start_matches('/').to_owned();
        let Some(record) = data.record() else { return Err(format!("{path} is missing. Put one there.")) };
        if self.nodes.replace(self.nodes.get() + 1) >= MOST_NODES {
            return Err(format!(
                "there are over {MOST_NODES} nodes, counting each use of a subtree. Make the tree smaller."
            ));
        }
        let site = Site {
            record,
            path: format!("{path}:{}", record.class.name),
            renames: parent.renames.clone(),
            plan: parent.plan,
        };
        site.check_fields().map(|()| site)
    }

    pub fn services(&self, site: &Site) -> Result<Vec<Service>, Problem> {
        let listed = site.record.get("services").items().iter().enumerate();
        listed.map(|(index, data)| self.below(site, data, &format!("services[{index}]"))?.service()).collect()
    }

    pub fn condition(&self, site: &Site, data: &Data) -> Result<Condition, Problem> {
        self.below(site, data, "condition")?.condition()
    }

    fn node(&self, parent: &Site, data: &Data, place: &str, levels: usize) -> Result<Branch, Problem> {
        if levels >= MOST_LEVELS {
            return Err(format!("it is nested over {MOST_LEVELS} levels deep, counting subtrees. Flatten it."));
        }
        let site = self.below(parent, data, place)?;
        let record = site.record;
        let child = |is_needed: bool| {
            let child = Some(record.get("child")).filter(|child| is_needed || child.record().is_some());
            child.map(|child| self.node(&site, child, "child", levels + 1)).into_iter().collect::<Result<Vec<_>, _>>()
        };
        let mut branch = match (record.class.role, record.class.name) {
            (Role::Composite, _) => {
                let children = record.get("children").items().iter().enumerate();
                let children = children.map(|(index, child)| self.node(&site, child, &index.to_string(), levels + 1));
                Branch::new(composite(&site)?, children.collect::<Result<Vec<_>, _>>()?)
            }
            (Role::Condition, _) => Branch::new(Kind::If(site.condition()?, site.choice("abort")), child(false)?),
            (_, "Delay") => {
                Branch::sequence([vec![Task::Wait(site.operand("duration")?, 0.0).into()], child(true)?].concat())
            }
            (Role::Decorator, name) => Branch::new(decorator(&site)?, child(name != "ForceResult")?),
            (_, "Subtree") if site.optional_key("tree_key").is_none() => match record.get("tree").record() {
                Some(tree) => self.subtree(&site, tree, levels + 1)?,
                None => return site.refuse("it has no tree. Give it one, or a tree_key."),
            },
            (_, "RunQuery") => {
                let query = self.query(&self.below(&site, record.get("query"), "query")?)?;
                Task::RunQuery(query, site.output("result_key")?, site.optional_output("node_key")?).into()
            }
            _ => site.task()?,
        };
        branch.services.splice(..0, self.services(&site)?);
        branch.labels.insert(0, Label { path: site.path, settings: crate::document::summary(record) });
        Ok(branch)
    }

    fn subtree(&self, site: &Site, tree: &Record, levels: usize) -> Result<Branch, Problem> {
        let (mut renames, mut steps) = (Vec::new(), Vec::new());
        for (name, value) in site.record.get("parameters").entries() {
            // Each becomes a node that writes it.
            self.nodes.set(self.nodes.get() + 1);
            let key = Key::named(&format!("{name}@{}", site.path));
            renames.push((name.as_str().into(), key));
            steps.push(Task::SetKey { key, value: Operand::Constant(value.value().clone()), adds: false }.into());
        }
        for (name, outer) in site.record.get("bindings").entries() {
            match outer.text() {
                "" => {
                    return site.refuse(format!("the binding of `{name}` is not a key's name. Give one, as a string."));
                }
                outer => renames.push((name.as_str().into(), resolve(&site.renames, outer))),
            }
        }
        renames.extend(site.renames.iter().cloned());
        let root = self.tree(tree, &format!("{}/", site.path), renames.into(), site.plan, levels)?;
        Ok(if steps.is_empty() { root } else { Branch::sequence([steps, vec![root]].concat()) })
    }
}

fn composite(site: &Site) -> Result<Kind, Problem> {
    let (name, count) = (site.record.class.name, site.record.get("children").items().len());
    let onward = Outcome::of(name.ends_with("Sequence"));
    let required = site.record.get("required_successes").number() as usize;
    let weights = site.record.get("weights").items();
    Ok(match name {
        _ if count == 0 => return site.refuse("it has no children. Add some, or remove it."),
        _ if required > count => {
            return site.refuse(format!("required_successes is {required}, with {count} children. Lower it."));
        }
        _ if weights.len() > count || weights.iter().any(|weight| !(0.0..f32::INFINITY).contains(&weight.number())) => {
            return site
                .refuse("weights has too many entries, or a bad one. Give at most one for each child, 0 or more.");
        }
        "Parallel" => Kind::Parallel { required: if required == 0 { count } else { required } as u16 },
        "Background" => Kind::Background,
        "Sequence" | "Selector" => Kind::InOrder { onward },
        "ReactiveSequence" | "ReactiveSelector" => Kind::Reactive { onward },
        _ => Kind::Shuffled {
            onward,
            weights: (0..count).map(|index| weights.get(index).map_or(1.0, Data::number)).collect(),
        },
    })
}

fn decorator(site: &Site) -> Result<Kind, Problem> {
    Ok(match site.record.class.name {
        "Cooldown" => Kind::Cooldown { duration: site.operand("duration")?, from_start: site.switch("from_start") },
        "AttackToken" => Kind::Token,
        "TimeLimit" => Kind::TimeLimit(site.operand("duration")?),
        name @ ("Repeat" | "Retry") => {
            Kind::Loop { onward: Outcome::of(name == "Repeat"), count: site.operand("count")? }
        }
        "RunLimit" => Kind::RunLimit(site.operand("count")?),
        "Chance" => Kind::Chance(site.operand("probability")?),
        "Invert" => Kind::Map(Outcome::Failure, Outcome::Success),
        "ForceResult" => Kind::Map(Outcome::of(site.switch("succeeds")), Outcome::of(site.switch("succeeds"))),
        "RestartOnChange" => Kind::RestartOn(site.key("key")?),
        "ForEach" => {
            site.key("array_key").and(site.output("item_key")).and_then(|_| site.external()).map(Kind::Wrapper)?
        }
        _ => Kind::Wrapper(site.external()?),
    })
}
