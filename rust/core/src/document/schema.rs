//! What each class and field of a document is.

use super::Data;
use crate::blackboard::{Value, ValueType};

/// The kind of a class, which decides the fields that can hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the kind of class that it names")]
pub enum Role {
    Composite,
    Decorator,
    Condition,
    Task,
    Service,
    Tree,
    Plan,
    Key,
    Chart,
    State,
    Transition,
    Profile,
    Query,
    Generator,
    Test,
}

impl Role {
    /// The roles of the classes that a file can hold.
    pub const FILES: &[Self] = &[Self::Profile, Self::Tree, Self::Plan, Self::Chart, Self::Query];
    /// The roles of a tree's nodes.
    pub const NODES: &[Self] = &[Self::Composite, Self::Decorator, Self::Condition, Self::Task];

    /// Whether many classes have this role, so that RON must name which is meant.
    pub fn is_named(self) -> bool {
        matches!(self, Self::Service | Self::Generator | Self::Test) || Self::NODES.contains(&self)
    }
}

/// What a field holds.
#[derive(Clone, Copy, Debug)]
pub enum Type {
    /// True or false.
    Switch,
    /// A number in a range, with its unit.
    Number(f32, f32, &'static str),
    /// A whole number that is not negative.
    Count,
    /// A string.
    Text,
    /// The name of a key that holds this type, or nothing.
    Key(ValueType),
    /// One of these, by its index.
    Choice(&'static [&'static str]),
    /// Any value of a blackboard.
    Literal,
    /// A record with one of these roles, or nothing.
    One(&'static [Role]),
    /// A list.
    List(&'static Type),
    /// Values by name.
    Values,
}

/// The types by the names that the list of classes uses.
#[expect(non_upper_case_globals, reason = "the engine has a type of each name")]
pub(crate) mod types {
    use super::{Role, Type, ValueType};

    pub const Switch: Type = Type::Switch;
    pub const Seconds: Type = Type::Number(0.0, 1e9, "s");
    pub const Metres: Type = Type::Number(0.0, 1e6, "m");
    pub const Speed: Type = Type::Number(0.0, 1e4, "m/s");
    pub const Share: Type = Type::Number(0.0, 1.0, "");
    pub const Factor: Type = Type::Number(0.0, 1e6, "");
    pub const Angle: Type = Type::Number(0.0, 360.0, "°");
    pub const Signed: Type = Type::Number(-1e6, 1e6, "");
    /// The only list of lists.
    pub const Curve: Type = Type::List(&Type::List(&Signed));
    pub const Context: Type = Type::Choice(&["Self", "Target", "SearchCenter", "Key"]);
    pub const Mode: Type = Type::Choice(&["Best", "All", "NearBest"]);
    pub const Purpose: Type = Type::Choice(&["FilterAndScore", "Filter", "Score"]);
    pub const Generator: Type = Type::One(&[Role::Generator]);
    pub const Tests: Type = Type::List(&Type::One(&[Role::Test]));
    pub const QueryFile: Type = Type::One(&[Role::Query]);
    pub const Count: Type = Type::Count;
    pub const Text: Type = Type::Text;
    pub const Paragraph: Type = Type::Text;
    pub const Name: Type = Type::Text;
    pub const Path: Type = Type::Text;
    pub const AnyKey: Type = Type::Key(ValueType::Any);
    pub const SwitchKey: Type = Type::Key(ValueType::Bool);
    pub const NumberKey: Type = Type::Key(ValueType::Float);
    pub const PlaceKey: Type = Type::Key(ValueType::Position);
    pub const ObjectKey: Type = Type::Key(ValueType::Object);
    pub const Abort: Type = Type::Choice(&["None", "Self", "LowerPriority", "Both"]);
    pub const Comparison: Type =
        Type::Choice(&["IsTrue", "IsSet", "Equal", "NotEqual", "Less", "LessOrEqual", "Greater", "GreaterOrEqual"]);
    pub const ValueType: Type = Type::Choice(&["Any", "Bool", "Int", "Float", "String", "Position", "Object"]);
    pub const Literal: Type = Type::Literal;
    pub const Literals: Type = Type::List(&Literal);
    pub const Numbers: Type = Type::List(&Factor);
    pub const Names: Type = Type::List(&Text);
    pub const Values: Type = Type::Values;
    pub const Node: Type = Type::One(Role::NODES);
    pub const Nodes: Type = Type::List(&Node);
    pub const Check: Type = Type::One(&[Role::Condition]);
    pub const Services: Type = Type::List(&Type::One(&[Role::Service]));
    pub const Keys: Type = Type::List(&Type::One(&[Role::Key]));
    pub const States: Type = Type::List(&Type::One(&[Role::State]));
    pub const Transitions: Type = Type::List(&Type::One(&[Role::Transition]));
    pub const TreeFile: Type = Type::One(&[Role::Tree]);
    pub const PlanFile: Type = Type::One(&[Role::Plan]);
    pub const ChartFile: Type = Type::One(&[Role::Chart]);
}

/// One field of a class.
#[derive(Debug)]
pub struct Field {
    /// As users spell it.
    pub name: &'static str,
    /// What it holds.
    pub holds: Type,
    /// Its value when it is left out.
    pub default: Data,
}

/// A kind of record.
#[derive(Debug)]
pub struct Class {
    /// Its name in RON. In the engine, it has `Wary` before it.
    pub name: &'static str,
    /// Its role.
    pub role: Role,
    /// Its fields: those of every resource, and then its own.
    pub fields: Vec<Field>,
}

/// The field that holds a resource's script, and the one for that script's exported values.
pub const SCRIPT_FIELDS: [&str; 2] = ["script", "properties"];

/// The fields for what any resource of the engine's can hold.
const RESOURCE_FIELDS: [(&str, Type); 5] = [
    ("resource_name", Type::Text),
    ("resource_local_to_scene", Type::Switch),
    (SCRIPT_FIELDS[0], Type::Text),
    (SCRIPT_FIELDS[1], Type::Values),
    ("metadata", Type::Values),
];

/// The fields of a profile that hold the tree of each state but Disabled, in the states' order.
pub const TREE_FIELDS: [&str; 7] =
    ["idle_tree", "patrol_tree", "suspicious_tree", "alerted_tree", "combat_tree", "searching_tree", "fleeing_tree"];

impl Class {
    pub(crate) fn new(name: &'static str, role: Role, fields: Vec<Field>) -> Self {
        let common = RESOURCE_FIELDS.map(|(name, holds)| match holds {
            Type::Switch => Field::new(name, holds, false),
            _ => Field::new(name, holds, ""),
        });
        Self { name, role, fields: common.into_iter().chain(fields).collect() }
    }

    /// The fields that it declares.
    pub fn own_fields(&self) -> &[Field] {
        &self.fields[RESOURCE_FIELDS.len()..]
    }

    /// The names of the fields that are worth suggesting in place of one that is unknown.
    pub(crate) fn usual_fields(&self) -> impl Iterator<Item = &'static str> {
        let script = SCRIPT_FIELDS.into_iter().filter(|_| self.is_scripted());
        script.chain(self.own_fields().iter().map(|field| field.name))
    }

    /// The index of a field.
    pub fn index_of(&self, field: &str) -> Option<usize> {
        self.fields.iter().position(|known| known.name == field)
    }

    /// Whether users extend it with a script.
    pub fn is_scripted(&self) -> bool {
        matches!(self.name, "Composite" | "Task" | "Condition" | "Decorator" | "Service" | "QueryTest")
    }
}

impl Field {
    pub(crate) fn new(name: &'static str, holds: Type, default: impl Into<Value>) -> Self {
        let default = match holds {
            Type::List(_) => Data::List(Vec::new()),
            Type::Values => Data::Values(Vec::new()),
            Type::Number(..) => (default.into().number().unwrap_or(0.0) as f32).into(),
            _ => Data::Value(default.into()),
        };
        Self { name, holds, default }
    }
}

/// Makes an array of classes from their declarations: `Name: Role { field: Type = default; }`.
macro_rules! classes {
    ($($(#[$doc:meta])+ $class:ident: $role:ident { $($(#[$field_doc:meta])+ $field:ident: $type:ident = $default:tt;)* })+) => {
        [$($crate::document::Class::new(
            stringify!($class),
            $crate::document::Role::$role,
            vec![$($crate::document::Field::new(stringify!($field), $crate::document::types::$type, $default)),*],
        )),+]
    };
}
pub(crate) use classes;
