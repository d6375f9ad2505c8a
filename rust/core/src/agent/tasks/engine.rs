//! The tasks that need the engine. They are checked here, and the binding runs them by their [`ScriptKind`].

use crate::agent::nodes::{Compiled, node_classes};
use crate::behavior::NodeSource;
use crate::behavior::tree::{NodeKind, ScriptKind};

node_classes! {
    Task:
    /// Calls a method of a node, and succeeds.
    CallMethod {
        /// The node, from the body.
        node: Path = ".";
        /// A key to read the node from.
        node_key: ObjectKey = "";
        /// The method.
        method: Name = "";
        /// Its first arguments.
        arguments: Literals = ();
        /// Keys whose values follow those.
        argument_keys: Names = ();
        /// A key for what it returns.
        result_key: AnyKey = "";
    } => call_method;

    /// Sets a property of a node, and succeeds.
    SetProperty {
        /// The node, from the body.
        node: Path = ".";
        /// A key to read the node from.
        node_key: ObjectKey = "";
        /// The property, or a part of one such as `position:y`.
        property: Name = "";
        /// What to set it to.
        value: Literal = ();
        /// A key to read `value` from.
        value_key: AnyKey = "";
    } => |node| node.required("property").and_then(|_| compile(node, ScriptKind::SetProperty));

    /// Emits a signal of a node, and succeeds.
    EmitSignal {
        /// The node, from the body.
        node: Path = ".";
        /// A key to read the node from.
        node_key: ObjectKey = "";
        /// The signal.
        signal_name: Name = "";
        /// Its first arguments.
        arguments: Literals = ();
        /// Keys whose values follow those.
        argument_keys: Names = ();
    } => |node| node.required("signal_name").and_then(|_| compile(node, ScriptKind::EmitSignal));

    /// Starts an animation, and succeeds.
    PlayAnimation {
        /// The `AnimationPlayer`, from the body. With none, the first that has the animation.
        node: Path = "";
        /// The animation.
        animation: Name = "";
        /// A key to read `animation` from.
        animation_key: AnyKey = "";
        /// Multiplies its speed. Below 0, it plays backward from its end.
        speed: Signed = 1.0;
        /// How long it takes to fade in. At 0, as the player says.
        blend: Seconds = 0.0;
        /// Whether to succeed only once it is no longer playing.
        waits: Switch = false;
    } => |node| animation(node, ScriptKind::PlayAnimation);

    /// Succeeds once an animation is no longer playing.
    AwaitAnimation {
        /// The `AnimationPlayer`, from the body. With none, the first that has the animation.
        node: Path = "";
        /// The animation.
        animation: Name = "";
        /// A key to read `animation` from.
        animation_key: AnyKey = "";
    } => |node| animation(node, ScriptKind::AwaitAnimation);

    /// Prints a line, and succeeds.
    Log {
        /// The line. A key's name in braces, such as `{alert_level}`, stands for its value.
        message: Text = "";
    } => |node| compile(node, ScriptKind::Log);

    /// Runs another tree, and ends as that does.
    Subtree {
        /// The tree.
        tree: TreeFile = ();
        /// A key to read the tree from. When it changes, the old tree is aborted and the new one starts.
        tree_key: AnyKey = "";
        /// Values for keys of that tree. Each such key is private to this node, and set when it starts.
        parameters: Values = ();
        /// For keys of that tree, the names of the keys here that they stand for.
        bindings: Values = ();
    } => |node| compile(node, ScriptKind::Subtree);

    /// Extend it with a script to make a task. Each agent runs its own copy.
    Task {} => |node| compile(node, ScriptKind::User);
}

fn compile(node: &NodeSource, kind: ScriptKind) -> Compiled {
    Ok(NodeKind::ScriptTask(node.script(kind)?).into())
}

fn call_method(node: &NodeSource) -> Compiled {
    node.optional_output("result_key")?;
    node.required("method")?;
    compile(node, ScriptKind::CallMethod)
}

fn animation(node: &NodeSource, kind: ScriptKind) -> Compiled {
    if node.optional_key("animation_key").is_none() {
        node.required("animation")?;
    }
    compile(node, kind)
}
