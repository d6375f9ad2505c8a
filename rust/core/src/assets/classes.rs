//! The list of every class that documents are made of. The RON reader, the compiler and the engine's resources all
//! work from it. The classes of tree nodes are declared beside their code, in `agent/nodes/` and `agent/tasks/`.

use std::sync::LazyLock;

use crate::agent::nodes;
use crate::agent::nodes::Compile;
use crate::blackboard::Value;
use crate::config::profile::{Profile, Setting, SettingKind};
use crate::document::{Class, Field, Role, TREE_FIELDS, Type, classes, types};

/// Calls the macro `$then` with each group of classes, each class as `Name: Role { field: Type = default; }`.
#[macro_export]
macro_rules! document_classes {
    ($then:ident) => {
        $crate::agent::nodes::composites::declarations!($then);
        $crate::agent::nodes::decorators::declarations!($then);
        $crate::agent::nodes::conditions::declarations!($then);
        $crate::agent::tasks::declarations!($then);
        $crate::agent::nodes::services::declarations!($then);
        $crate::other_classes! { $then }
    };
}

/// Each class of node has its compile function.
static CLASSES: LazyLock<Vec<(Class, Option<Compile>)>> = LazyLock::new(|| {
    let mut all = vec![(profile_class(), None)];
    all.extend(nodes::classes().into_iter().map(|(class, compile)| (class, Some(compile))));
    all.extend(crate::other_classes!(classes).map(|class| (class, None)));
    all
});

/// Every class.
pub fn all_classes() -> impl Iterator<Item = &'static Class> + Clone {
    CLASSES.iter().map(|(class, _)| class)
}

/// The class with this name.
pub fn class_named(name: &str) -> Option<&'static Class> {
    all_classes().find(|class| class.name == name)
}

/// The classes that have one of these roles.
pub fn classes_with_role(roles: &[Role]) -> impl Iterator<Item = &'static Class> + Clone {
    all_classes().filter(|class| roles.contains(&class.role))
}

/// How a class of node is compiled.
pub(super) fn compiler_for(class: &Class) -> Option<Compile> {
    CLASSES.iter().find(|(known, _)| std::ptr::eq(known, class))?.1
}

fn profile_class() -> Class {
    let defaults = Profile::default();
    let settings = Setting::all().iter().map(|setting| {
        let default = setting.value(&defaults);
        let holds = match (setting.kind, &default) {
            (SettingKind::Number(range), _) => Type::Number(range.min, range.max, range.unit),
            (SettingKind::Choice(choices), _) => Type::Choice(choices),
            (SettingKind::Names, _) => types::Names,
            (_, Value::Bool(_)) => Type::Switch,
            (_, Value::Int(_)) => Type::Count,
            _ => Type::Text,
        };
        Field::new(setting.name, holds, default)
    });
    let trees = TREE_FIELDS.map(|name| Field::new(name, types::TreeFile, ()));
    let fields = settings.chain([Field::new("chart", types::ChartFile, ())]).chain(trees);
    Class::new("Profile", Role::Profile, fields.collect())
}
