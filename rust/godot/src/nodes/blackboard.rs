use std::collections::HashMap;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::blackboard::{Key, Value};
use wary_core::event::Part;

use super::member;
use crate::runtime::Member;
use crate::{check, engine, report};

/// Named values that a guard shares with the game.
///
/// These keys are always there: `self_actor`, `target_actor`, `target_location`, `last_known_location`,
/// `home_location`, `ai_state`, `alert_level`, `has_los`, `is_investigating`, `patrol_index`, `patrol_path`,
/// `combat_stance` and `stimulus_location`. An agent keeps them up to date, and a location that it does not know is
/// null. Of those, a script may write `target_actor`, `ai_state`, `home_location` and `combat_stance`.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct WaryBlackboard {
    /// Keys and the values that they start with. Each blackboard gets its own copy of arrays and dictionaries.
    #[export]
    #[var(set)]
    initial_values: VarDictionary,
    /// Whether `initial_values` has yet to be written.
    is_unseeded: bool,
    /// The values that the core cannot hold, by the number that stands for each there.
    foreign: HashMap<u64, Variant>,
    last_number: u64,
    #[init(val = Member::new(Part::Blackboard, base.to_init_gd().instance_id()))]
    member: Member,
    base: Base<Node>,
}
super::seated!(WaryBlackboard);

#[godot_api]
impl INode for WaryBlackboard {
    fn on_notification(&mut self, what: NodeNotification) {
        self.member.notify(what);
        if what == NodeNotification::ENTER_TREE && !self.base().is_node_ready() {
            self.is_unseeded = true;
            self.seed();
        }
    }
}

#[godot_api]
impl WaryBlackboard {
    /// A key has a new value.
    #[signal]
    fn value_changed(key: StringName);

    /// A key's value. It is null if there is no such key, or if the object in it has been freed.
    #[func]
    fn get_value(&mut self, key: StringName) -> Variant {
        self.seed();
        match self.stored(&key.to_string()).map(|(_, value)| value).unwrap_or_default() {
            Value::Null => Variant::nil(),
            Value::Bool(value) => value.to_variant(),
            Value::Int(value) => value.to_variant(),
            Value::Float(value) => value.to_variant(),
            Value::Point(point) => engine::point_to_variant(point),
            Value::Object(id) => engine::object::<Object>(id).to_variant(),
            Value::Foreign(number) => self.foreign.get(&number).cloned().unwrap_or_default(),
        }
    }

    /// Writes a value of any type, and makes the key if it is new.
    #[func(gd_self)]
    fn set_value(mut this: Gd<Self>, key: StringName, value: Variant) {
        let member = member(&this);
        let decides = member.read(|actor| actor.setup().parts.runs(Part::StateMachine));
        match (key.to_string().as_str(), value.try_to(), value.try_to()) {
            ("target_actor", Ok(target), _) if decides => member.set_target(target),
            ("ai_state", _, Ok(state)) if decides => member.set_state(state),
            (name, ..) => {
                this.bind_mut().seed();
                this.bind_mut().write(name, &value);
                member.command(|_| ());
            }
        }
    }

    /// Whether a key is built in, or holds something other than null.
    #[func]
    fn has_value(&mut self, key: StringName) -> bool {
        self.stored(&key.to_string()).is_some_and(|(key, _)| key.is_built_in()) || !self.get_value(key).is_nil()
    }

    #[func]
    fn set_initial_values(&mut self, values: VarDictionary) {
        self.initial_values = values;
        self.is_unseeded = true;
    }

    pub(super) fn restore_initial_values(mut this: Gd<Self>) {
        let mut this = this.bind_mut();
        this.foreign.clear();
        this.is_unseeded = true;
        this.seed();
    }

    fn stored(&self, name: &str) -> Option<(Key, Value)> {
        self.member.read(|actor| actor.blackboard.key(name).map(|key| (key, actor.blackboard.get(key))))
    }

    /// Gives the keys that have no value yet their initial ones.
    fn seed(&mut self) {
        if std::mem::take(&mut self.is_unseeded) {
            for (key, value) in self.initial_values.duplicate_deep().iter_shared() {
                let name = key.to_string();
                if self.stored(&name).is_none_or(|(key, value)| key.is_built_in() || value == Value::Null) {
                    self.write(&name, &value);
                }
            }
        }
    }

    fn write(&mut self, name: &str, variant: &Variant) {
        let old = self.stored(name).map(|(_, value)| value);
        let old_number = if let Some(Value::Foreign(number)) = old { Some(number) } else { None };
        // A container may have been changed in place, so writing one again always counts as a change.
        let is_container = matches!(variant.get_type(), VariantType::ARRAY | VariantType::DICTIONARY);
        let is_same = |old: &Variant| old.get_type() == variant.get_type() && !is_container && old == variant;
        if old_number.and_then(|number| self.foreign.get(&number)).is_some_and(is_same) {
            return;
        }
        self.last_number += 1;
        let value = to_core(variant).unwrap_or(Value::Foreign(self.last_number));
        let written = self.member.seat().edit(|actor| {
            let key = actor.blackboard.declare(name);
            actor.set_value(key, value)
        });
        if written.is_err() {
            let mend = match name {
                "combat_stance" => "Give a Wary.STANCE_… constant",
                "home_location" => "Give a finite position",
                "target_actor" => "Give a node or null",
                "ai_state" => "Give a Wary.STATE_… constant",
                _ => "The agent keeps that key itself; use a key of your own",
            };
            return report::error(self.member.id(), &format!("\"{name}\" cannot be set to {variant}. {mend}."));
        }
        old_number.map(|number| self.foreign.remove(&number));
        if let Value::Foreign(number) = value {
            self.foreign.insert(number, variant.clone());
        }
    }
}

/// None for what only the engine can hold, which includes counted objects: a key must keep them alive.
fn to_core(variant: &Variant) -> Option<Value> {
    match variant.get_type() {
        VariantType::NIL => Some(Value::Null),
        VariantType::BOOL => variant.try_to().ok().map(Value::Bool),
        VariantType::INT => variant.try_to().ok().map(Value::Int),
        VariantType::FLOAT => variant.try_to().ok().map(Value::Float),
        VariantType::OBJECT => match variant.try_to::<Gd<Object>>() {
            Ok(object) => (!object.is_ref_counted()).then(|| Value::Object(engine::object_id(object.instance_id()))),
            Err(_) => Some(Value::Null),
        },
        _ => engine::point_from_variant(variant).filter(|&point| check::is_usable(point)).map(Value::Point),
    }
}
