//! The shape of a tree: its nodes' children and services, and its subtrees.

use std::cell::Cell;
use std::sync::Arc;

use crate::agent::Agent;
use crate::agent::nodes::{Compile, Compiled};
use crate::agent::tasks::set_key::SetKey;
use crate::assets::classes::compiler_for;
use crate::assets::ron::summary;
use crate::behavior::tree::{Branch, Condition, Label, NodeKind, ScriptKind, ScriptNode, Service, Tree, resolve_key};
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
    Ok(compiler.finish(root))
}

/// The services of a node, a state or a chart.
pub(super) fn services(source: &NodeSource) -> Result<Vec<Service<Agent>>, CompileError> {
    let service = |(index, data)| {
        let node = source.below(data, &format!("services[{index}]"))?;
        let Some(Compile::Service(compile)) = compiler_for(node.record.class) else { return misplaced(&node) };
        Ok(Service { action: compile(&node)?, interval: node.number("interval"), jitter: node.number("jitter") })
    };
    source.record.get("services").items().iter().enumerate().map(service).collect()
}

pub(super) fn condition(node: &NodeSource) -> Result<Condition<Agent>, CompileError> {
    let Some(Compile::Condition(compile)) = compiler_for(node.record.class) else { return misplaced(node) };
    Ok(Condition { predicate: compile(node)?, negate: node.switch("negate") })
}

/// Both readers of documents refuse such a node first.
fn misplaced<T>(node: &NodeSource) -> Result<T, CompileError> {
    node.refuse("this class cannot stand here. Remove it.")
}

#[derive(Default)]
pub(super) struct TreeCompiler {
    /// Every key declared so far.
    plan: Vec<Declaration>,
}

impl TreeCompiler {
    /// `source` is a `Tree`, which is nested `depth` levels deep.
    pub fn tree(&mut self, source: &NodeSource, depth: usize) -> Compiled {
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

    fn node(&mut self, parent: &NodeSource, data: &Data, place: &str, depth: usize) -> Compiled {
        if depth >= MAX_LEVELS {
            return Err(format!("it is nested over {MAX_LEVELS} levels deep, counting subtrees. Flatten it."));
        }
        let node = parent.below(data, place)?;
        let branch = match compiler_for(node.record.class) {
            Some(Compile::Composite(compile)) => {
                let mut branch = compile(&node)?;
                for (index, child) in node.record.get("children").items().iter().enumerate() {
                    branch = branch.with_children([self.node(&node, child, &index.to_string(), depth + 1)?]);
                }
                branch
            }
            Some(Compile::Decorator(compile)) => self.add_child(compile(&node)?, &node, depth)?,
            Some(Compile::Condition(_)) => {
                self.add_child(NodeKind::If(condition(&node)?, node.choice("abort")).into(), &node, depth)?
            }
            Some(Compile::Task(compile)) => self.inline_subtree(compile(&node)?, &node, depth)?,
            Some(Compile::Service(_)) | None => return misplaced(&node),
        };
        let branch = branch.with_services(services(&node)?);
        Ok(branch.with_label(Label { settings: summary(node.record), path: node.path }))
    }

    /// A condition, or a decorator that forces its result, means something with no child.
    fn add_child(&mut self, branch: Branch<Agent>, node: &NodeSource, depth: usize) -> Compiled {
        let child = node.record.get("child");
        let may_stand_alone = match branch.kind() {
            NodeKind::Map(success, failure) => success == failure,
            kind => matches!(kind, NodeKind::If(..)),
        };
        if may_stand_alone && child.record().is_none() {
            return Ok(branch);
        }
        Ok(branch.with_children([self.node(node, child, "child", depth + 1)?]))
    }

    /// Only a subtree that is read from a key needs the engine. Any other becomes part of this tree.
    fn inline_subtree(&mut self, task: Branch<Agent>, node: &NodeSource, depth: usize) -> Compiled {
        let is_subtree = matches!(task.kind(), NodeKind::ScriptTask(script) if script.kind == ScriptKind::Subtree);
        if !is_subtree || node.optional_key("tree_key").is_some() {
            return Ok(task);
        }
        match node.record.get("tree").record() {
            Some(tree) => self.subtree(node, tree, depth + 1),
            None => node.refuse("it has no tree. Give it one, or a tree_key."),
        }
    }

    fn subtree(&mut self, node: &NodeSource, tree: &Record, depth: usize) -> Compiled {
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
        let root = self.tree(&NodeSource { record: tree, renames: renames.into(), ..node.clone() }, depth)?;
        Ok(if steps.is_empty() { root } else { Branch::sequence(steps).with_children([root]) })
    }
}
