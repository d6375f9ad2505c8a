//! Lists the nodes of an `AnimationTree` that can be told to play.

use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeBlendSpace1D, AnimationNodeBlendSpace2D,
    AnimationNodeBlendTree, AnimationNodeOneShot, AnimationNodeStateMachine, AnimationNodeTransition, AnimationTree,
};
use godot::prelude::*;

/// The path of the root node's parameters.
pub(super) const ROOT: &str = "parameters/";

/// A node of a tree. Each `path` is the start of the names of a node's parameters.
#[derive(Clone)]
pub(super) struct Placed {
    pub path: String,
    pub node: Gd<AnimationNode>,
}

#[derive(Clone)]
pub(super) enum PartKind {
    State,
    /// An input of a transition node.
    Input,
    OneShot,
    BlendSpace,
}

#[derive(Clone)]
pub(super) struct Part {
    pub name: StringName,
    pub kind: PartKind,
    /// The node whose parameter plays it: the state machine, the transition, or the one-shot or blend space itself.
    pub control: Placed,
    /// The animation nodes that it plays.
    pub clips: Vec<Placed>,
}

pub(super) fn parts_of(tree: &Gd<AnimationTree>) -> Vec<Part> {
    let mut parts = Vec::new();
    if let Some(root) = tree.get_tree_root() {
        collect(&Placed { path: ROOT.into(), node: root.upcast() }, false, &mut parts);
    }
    parts
}

/// A state machine or a transition inside a state is left to the tree, since it only runs while that state does.
fn collect(parent: &Placed, is_in_state: bool, parts: &mut Vec<Part>) {
    let is_machine = is::<AnimationNodeStateMachine>(parent);
    for (name, child) in children(parent) {
        let mut add = |name: &str, kind, control: &Placed, clips| {
            parts.push(Part { name: name.into(), kind, control: control.clone(), clips });
        };
        if is_machine && !is_in_state && name != "Start" && name != "End" {
            add(&name, PartKind::State, parent, clips_under(&child));
        }
        if is::<AnimationNodeBlendSpace1D>(&child) || is::<AnimationNodeBlendSpace2D>(&child) {
            add(&name, PartKind::BlendSpace, &child, clips_under(&child));
        } else if is::<AnimationNodeOneShot>(&child) {
            add(&name, PartKind::OneShot, &child, clips_into(parent, &name, 1));
        } else if is::<AnimationNodeTransition>(&child) && !is_in_state {
            for input in 0..child.node.get_input_count() {
                let title = child.node.get_input_name(input).to_string();
                add(&title, PartKind::Input, &child, clips_into(parent, &name, input));
            }
        }
        collect(&child, is_in_state || is_machine, parts);
    }
}

fn is<T: Inherits<AnimationNode>>(placed: &Placed) -> bool {
    placed.node.clone().try_cast::<T>().is_ok()
}

fn children(parent: &Placed) -> Vec<(String, Placed)> {
    let place = |name: String, node: Option<Gd<AnimationNode>>| {
        let path = format!("{}{name}/", parent.path);
        Some((name, Placed { path, node: node? }))
    };
    macro_rules! named {
        ($graph:ident) => {
            $graph
                .get_node_list()
                .iter_shared()
                .filter_map(|name| place(name.to_string(), $graph.get_node(&name)))
                .collect()
        };
    }
    macro_rules! points {
        ($space:ident) => {
            (0..$space.get_blend_point_count())
                .filter_map(|point| place(point.to_string(), $space.get_blend_point_node(point).map(Gd::upcast)))
                .collect()
        };
    }
    match_class! { parent.node.clone(),
        machine @ AnimationNodeStateMachine => named!(machine),
        graph @ AnimationNodeBlendTree => named!(graph),
        space @ AnimationNodeBlendSpace1D => points!(space),
        space @ AnimationNodeBlendSpace2D => points!(space),
        _ => Vec::new(),
    }
}

fn clips_under(placed: &Placed) -> Vec<Placed> {
    if is::<AnimationNodeAnimation>(placed) {
        vec![placed.clone()]
    } else if is::<AnimationNodeBlendTree>(placed) {
        clips_into(placed, "output", 0)
    } else {
        children(placed).iter().flat_map(|(_, child)| clips_under(child)).collect()
    }
}

/// The clips that reach an input of a blend tree's node, by way of the first input of each node between.
fn clips_into(graph: &Placed, name: &str, input: i32) -> Vec<Placed> {
    let connections = graph.node.get("node_connections").try_to::<VarArray>().unwrap_or_default();
    let connections: Vec<_> = connections.iter_shared().map(|value| value.to_string()).collect();
    let children = children(graph);
    let source_of = |name: &str, input: i32| {
        let connection = connections.chunks_exact(3).find(|it| it[0] == name && it[1] == input.to_string())?;
        children.iter().find(|(own, _)| *own == connection[2])
    };
    // The engine lets a script connect nodes in a ring.
    let chain = std::iter::successors(source_of(name, input), |(name, _)| source_of(name, 0)).take(children.len());
    chain.last().map(|(_, source)| clips_under(source)).unwrap_or_default()
}
