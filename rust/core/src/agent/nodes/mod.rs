//! The classes of tree nodes, each declared beside the code that compiles and runs it. Tasks are in `tasks/`.

pub mod composites;
pub mod conditions;
pub mod decorators;
pub mod services;

use super::{Agent, tasks};
use crate::behavior::tree::{Branch, Predicate, ServiceAction};
use crate::behavior::{CompileError, NodeSource};
use crate::document::Class;

/// A compiled node, with any nodes that it is made of.
pub(crate) type Compiled = Result<Branch<Agent>, CompileError>;

/// Compiles a node of one class. The compiler adds its children and services.
#[derive(Clone, Copy)]
pub(crate) enum Compile {
    Composite(fn(&NodeSource) -> Compiled),
    Decorator(fn(&NodeSource) -> Compiled),
    Condition(fn(&NodeSource) -> Result<Predicate<Agent>, CompileError>),
    Task(fn(&NodeSource) -> Compiled),
    Service(fn(&NodeSource) -> Result<ServiceAction<Agent>, CompileError>),
}

/// Every class of node, in the order of the editor's menus.
pub(crate) fn classes() -> Vec<(Class, Compile)> {
    let groups =
        [composites::classes(), decorators::classes(), conditions::classes(), tasks::classes(), services::classes()];
    groups.into_iter().flatten().collect()
}

/// Declares a file's classes, which have one role, each as `Name { field: Type = default; } => compile_function;`.
///
/// A class is `Name` in RON and `WaryName` in the engine, where its doc comments are its help. The types are in
/// `document::types`. A released default can never change.
macro_rules! node_classes {
    (Composite: $($classes:tt)+) => {
        $crate::agent::nodes::node_classes!(@with Composite [
            /// These run while this node does.
            services: Services = ();
            /// The nodes that it runs.
            children: Nodes = ();
        ] $($classes)+);
    };
    (Decorator: $($classes:tt)+) => {
        $crate::agent::nodes::node_classes!(@with Decorator [
            /// These run while this node does.
            services: Services = ();
            /// The node that it runs.
            child: Node = ();
        ] $($classes)+);
    };
    (Condition: $($classes:tt)+) => {
        $crate::agent::nodes::node_classes!(@with Condition [
            /// Whether to turn the answer round.
            negate: Switch = false;
            /// What it does when its answer changes while the tree runs: a `Wary.ABORT_` constant.
            abort: Abort = 0;
            /// These run while this node does.
            services: Services = ();
            /// The node that it runs if it is true. With none, it succeeds if true. If false, it fails.
            child: Node = ();
        ] $($classes)+);
    };
    (Task: $($classes:tt)+) => {
        $crate::agent::nodes::node_classes!(@with Task [
            /// These run while this node does.
            services: Services = ();
        ] $($classes)+);
    };
    (Service: $($classes:tt)+) => {
        $crate::agent::nodes::node_classes!(@with Service [
            /// The time between runs. It also runs when its node starts.
            interval: Seconds = 0.25;
            /// The most by which each interval is longer or shorter, at random.
            jitter: Seconds = 0.05;
        ] $($classes)+);
    };
    // Gives each class a copy of the role's common fields, and notes the first class's name.
    (@with $role:ident $common:tt $($(#[$($doc:tt)+])+ $class:ident $fields:tt => $compile:expr;)+) => {
        $crate::agent::nodes::node_classes!(@declare $role [$($class)+] $($(#[$($doc)+])+ $class $fields [
            /// A note for whoever reads the tree, which the editor and the debugger show.
            node_comment: Paragraph = "";
            /// Leaves it out of the tree, with everything below it.
            node_disabled: Switch = false;
        ] $common $compile;)+);
    };
    (@declare $role:ident [$first:ident $($_:ident)*]
        $($(#[$($doc:tt)+])+ $class:ident { $($field:tt)* } [$($notes:tt)*] [$($common:tt)*] $compile:expr;)+
    ) => {
        pub(crate) fn classes() -> Vec<($crate::document::Class, $crate::agent::nodes::Compile)> {
            let classes = $crate::document::classes!($($(#[$($doc)+])+ $class: $role { $($field)* $($common)* $($notes)* })+);
            classes.into_iter().zip([$($crate::agent::nodes::Compile::$role($compile)),+]).collect()
        }

        // The binding makes its resources from these declarations. An exported macro needs a name that is unique in
        // the crate, and the first class has one.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $first {
            ($then:ident) => {
                $then! { $($(#[$($doc)+])+ $class: $role { $($field)* $($common)* $($notes)* })+ }
            };
        }
        #[doc(hidden)]
        pub use $first as declarations;
    };
}
pub(crate) use node_classes;
