//! The shape of a tree: its nodes' children and services, and its subtrees.

use std::cell::Cell;
use std::sync::Arc;

use crate::agent::Agent;
use crate::agent::nodes::{Compile, Compiled};
use crate::agent::tasks::set_key::SetKey;
use crate::assets::classes::compiler_for;
use crate::assets::ron::summary;
use crate::behavior::tree::{
    Branch, Condition, Label, NodeKind, Outcome, ScriptKind, ScriptNode, Service, Tree, resolve_key,
};
use crate::behavior::{CompileError, NodeSource, Operand};
use crate::blackboard::{Declaration, Key};
use crate::document::{Data, MAX_LEVELS, Record};

/// Compiles a `Tree` whose files have all been read in.
pub fn tree(record: &Record) -> Result<Arc<Tree<Agent>>, CompileError> {
    let mut compiler = TreeCompiler::default();
    let root = compiler.tree(&NodeSource::root(record, String::new(), &Cell::default()), 0)?;
    Ok(compiler.finish(root))
}

/// Compiles the tree that a `Subtree` has found in its key.
pub fn subtree(node: &ScriptNode, record: &Record) -> Result<Arc<Tree<Agent>>, CompileError> {
    let (mut compiler, count) = (TreeCompiler::default(), Cell::default());
    let source =
        NodeSource { renames: node.renames.clone(), ..NodeSource::root(&node.record, node.path.clone(), &count) };
    let root = compiler.subtree(&source, record, node.path.matches('/').count())?;
    Ok(compiler.finish(root.unwrap_or_else(failure)))
}

/// The services of a node, a state or a chart.
pub(super) fn services(source: &NodeSource) -> Result<Vec<Service<Agent>>, CompileError> {
    let service = |(index, data)| {
        let node = source.below(data, &format!("services[{index}]"))?;
        let Some(Compile::Service(compile)) = compiler_for(node.record.class) else { return misplaced(&node) };
        Ok(Service { action: compile(&node)?, interval: node.number("interval"), jitter: node.number("jitter") })
    };
    source
        .record
        .get("services")
        .items()
        .iter()
        .enumerate()
        .filter(|(_, data)| !data.record().is_some_and(Record::is_disabled))
        .map(service)
        .collect()
}

pub(super) fn condition(node: &NodeSource) -> Result<Condition<Agent>, CompileError> {
    let Some(Compile::Condition(compile)) = compiler_for(node.record.class) else { return misplaced(node) };
    Ok(Condition { predicate: compile(node)?, negate: node.switch("negate") })
}

/// Both readers of documents refuse such a node first.
fn misplaced<T>(node: &NodeSource) -> Result<T, CompileError> {
    node.refuse("this class cannot stand here. Remove it.")
}

/// A compiled node, or the label of one that is left out: it is disabled, or everything that it would run is.
type Enabled = Result<Branch<Agent>, Label>;

/// What runs in place of a tree that is left out whole.
fn failure(root: Label) -> Branch<Agent> {
    Branch::from(NodeKind::Map(Outcome::Failure, Outcome::Failure)).with_disabled_child(root)
}

fn label(node: &NodeSource, is_disabled: bool) -> Label {
    let [name, comment] = ["resource_name", "node_comment"].map(|field| node.record.get(field).text().into());
    Label { path: node.path.clone(), settings: summary(node.record), name, comment, is_disabled }
}

/// A composite as it would be without its disabled children. In place of each of the others, it has that one's index.
fn without_disabled(composite: &Record, children: &[Enabled]) -> Record {
    let kept: Vec<usize> = (0..children.len()).filter(|&index| children[index].is_ok()).collect();
    let weights = kept.iter().filter_map(|&index| composite.get("weights").items().get(index).cloned());
    let required = (composite.get("required_successes").number() as usize).min(kept.len());
    composite
        .clone()
        .with("children", Data::List(kept.iter().map(|&index| (index as i64).into()).collect()))
        .with("weights", Data::List(weights.collect()))
        .with("required_successes", required as i64)
}

#[derive(Default)]
pub(super) struct TreeCompiler {
    /// Every key declared so far.
    plan: Vec<Declaration>,
}

impl TreeCompiler {
    /// `source` is a `Tree`, which is nested `depth` levels deep.
    pub fn tree(&mut self, source: &NodeSource, depth: usize) -> Compiled {
        Ok(self.root(source, depth)?.unwrap_or_else(failure))
    }

    fn root(&mut self, source: &NodeSource, depth: usize) -> Result<Enabled, CompileError> {
        let in_plan = |problem| format!("{}/plan/{problem}", source.path).trim_start_matches('/').to_owned();
        let own = source.record.get("plan").record().map(super::plan).transpose().map_err(in_plan)?;
        let rename =
            |declared: Declaration| Declaration { key: resolve_key(&source.renames, &declared.key.name()), ..declared };
        let own: Vec<_> = own.into_iter().flatten().map(rename).filter(|it| it.key.built_in_type().is_none()).collect();
        self.plan.extend(own.iter().cloned());
        let source = NodeSource { plan: &[source.plan, &own].concat(), ..source.clone() };
        self.node(&source, source.record.get("root"), "root", depth)
    }

    pub fn finish(self, root: Branch<Agent>) -> Arc<Tree<Agent>> {
        root.flatten(self.plan)
    }

    fn node(&mut self, parent: &NodeSource, data: &Data, place: &str, depth: usize) -> Result<Enabled, CompileError> {
        if depth >= MAX_LEVELS {
            return Err(format!("it is nested over {MAX_LEVELS} levels deep, counting subtrees. Flatten it."));
        }
        let node = parent.below(data, place)?;
        let branch = match compiler_for(node.record.class) {
            _ if node.record.is_disabled() => None,
            Some(Compile::Composite(compile)) => self.composite(compile, &node, depth)?,
            Some(Compile::Decorator(compile)) => self.add_child(compile(&node)?, &node, depth)?,
            Some(Compile::Condition(_)) => {
                self.add_child(NodeKind::If(condition(&node)?, node.choice("abort")).into(), &node, depth)?
            }
            Some(Compile::Task(compile)) => self.inline_subtree(compile(&node)?, &node, depth)?,
            Some(Compile::Service(_)) | None => return misplaced(&node),
        };
        Ok(match branch {
            Some(branch) => Ok(branch.with_services(services(&node)?).with_label(label(&node, false))),
            None => Err(label(&node, true)),
        })
    }

    fn composite(
        &mut self,
        compile: fn(&NodeSource) -> Compiled,
        node: &NodeSource,
        depth: usize,
    ) -> Result<Option<Branch<Agent>>, CompileError> {
        // Its settings must suit all its children, so that enabling one never breaks it.
        compile(node)?;
        let mut children = Vec::new();
        for (index, child) in node.record.get("children").items().iter().enumerate() {
            children.push(self.node(node, child, &index.to_string(), depth + 1)?);
        }
        if children.iter().all(Result::is_err) {
            return Ok(None);
        }
        let mut branch = compile(&NodeSource { record: &without_disabled(node.record, &children), ..node.clone() })?;
        for child in children {
            branch = match child {
                Ok(child) => branch.with_children([child]),
                Err(label) => branch.with_disabled_child(label),
            };
        }
        Ok(Some(branch))
    }

    /// A condition, or a decorator that forces its result, means something with no child.
    fn add_child(
        &mut self,
        branch: Branch<Agent>,
        node: &NodeSource,
        depth: usize,
    ) -> Result<Option<Branch<Agent>>, CompileError> {
        let child = node.record.get("child");
        let may_stand_alone = match branch.kind() {
            NodeKind::Map(success, failure) => success == failure,
            kind => matches!(kind, NodeKind::If(..)),
        };
        if may_stand_alone && child.record().is_none() {
            return Ok(Some(branch));
        }
        Ok(self.node(node, child, "child", depth + 1)?.ok().map(|child| branch.with_children([child])))
    }

    /// Only a subtree that is read from a key needs the engine. Any other becomes part of this tree.
    fn inline_subtree(
        &mut self,
        task: Branch<Agent>,
        node: &NodeSource,
        depth: usize,
    ) -> Result<Option<Branch<Agent>>, CompileError> {
        let is_subtree = matches!(task.kind(), NodeKind::ScriptTask(script) if script.kind == ScriptKind::Subtree);
        if !is_subtree || node.optional_key("tree_key").is_some() {
            return Ok(Some(task));
        }
        match node.record.get("tree").record() {
            Some(tree) => self.subtree(node, tree, depth + 1).map(Result::ok),
            None => node.refuse("it has no tree. Give it one, or a tree_key."),
        }
    }

    fn subtree(&mut self, node: &NodeSource, tree: &Record, depth: usize) -> Result<Enabled, CompileError> {
        let (mut renames, mut steps) = (Vec::new(), Vec::new());
        for (name, value) in node.record.get("parameters").entries() {
            // Each becomes a node that writes it.
            node.count.set(node.count.get() + 1);
            let key = Key::named(&format!("{name}@{}", node.path));
            renames.push((name.as_str().into(), key));
            steps.push(Branch::task(SetKey { key, value: Operand::Constant(value.value().clone()), adds: false }));
        }
        for (name, outer) in node.record.get("bindings").entries() {
            if outer.text().is_empty() {
                return node.refuse(format!("the binding of `{name}` is not a key's name. Give one, as a string."));
            }
            renames.push((name.as_str().into(), resolve_key(&node.renames, outer.text())));
        }
        renames.extend(node.renames.iter().cloned());
        let root = self.root(&NodeSource { record: tree, renames: renames.into(), ..node.clone() }, depth)?;
        Ok(root.map(|root| if steps.is_empty() { root } else { Branch::sequence(steps).with_children([root]) }))
    }
}
