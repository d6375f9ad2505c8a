use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::agent::Component;
use wary_core::blackboard::Key;

use super::{commands, config_warnings, lifecycle, link_of};
use crate::assets::{WaryBlackboardPlan, compile_cache};
use crate::bridge::{ComponentLink, bound_keys, keys};
use crate::engine::values;
use crate::support::{Coerced, report};
use crate::{engine, scripting, signals};

/// Named values that a guard shares with the game.
///
/// These keys are always there: `self_actor`, `target_actor`, `target_location`, `last_known_location`,
/// `home_location`, `ai_state`, `alert_level`, `has_los`, `is_investigating`, `patrol_index`, `patrol_path`,
/// `combat_stance`, `stimulus_location` and `look_location`.
///
/// An agent keeps them up to date, and a location that it does not know is
/// null. Of those, a script may write `target_actor`, `ai_state`, `home_location` and `combat_stance`.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct WaryBlackboard {
    /// Declares keys, with their types and first values. A tree's own plan adds to it.
    #[export]
    #[var(set)]
    plan: Option<Gd<WaryBlackboardPlan>>,
    /// Keys and the values that they start with here, in place of the plan's. Arrays and dictionaries are copied,
    /// and a `NodePath` from this node gives the node there.
    #[export]
    #[var(set)]
    initial_values: Coerced<VarDictionary>,
    /// Keys that are one with a property, each with a `NodePath` from this node such as `..:health` or `../Gun:ammo`.
    /// A change to either reaches the other. They are bound when this node is ready.
    #[export]
    #[var(set)]
    bindings: Coerced<VarDictionary>,
    /// Blackboards in one world that have the same name here, or all have none, share the keys declared as `shared`.
    #[export]
    #[var(get, set)]
    squad: PhantomVar<StringName>,
    /// Whether `plan` and `initial_values` have yet to be applied.
    needs_initial_values: bool,
    /// The keys that have been written through this node.
    written_keys: Vec<Key>,
    #[init(val = ComponentLink::new(Component::Blackboard, base.to_init_gd().instance_id()))]
    link: ComponentLink,
    base: Base<Node>,
}
super::impl_linked!(WaryBlackboard: ComponentNode);

#[godot_api]
impl INode for WaryBlackboard {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        config_warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        lifecycle::notify_linked(self, what);
        if what == NodeNotification::ENTER_TREE && !self.base().is_node_ready() {
            self.needs_initial_values = true;
            self.apply_initial_values();
        }
        match what {
            NodeNotification::READY => self.apply_bindings(),
            NodeNotification::PREDELETE => bound_keys::unbind_all(self.link.id()),
            _ => {}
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
        self.apply_initial_values();
        let link = self.link.clone();
        let _reentrant = self.base_mut();
        bound_keys::sync(&link);
        let handle = link.handle();
        let name = key.to_string();
        let key = scripting::scoped_key(&handle, &name).or_else(|| Key::known(&name));
        key.map(|key| values::to_variant(&keys::get(&handle, key))).unwrap_or_default()
    }

    /// Writes a value, and makes the key if it is new. A declared key takes only null or a value of its type.
    #[func(gd_self)]
    fn set_value(mut this: Gd<Self>, key: StringName, value: Variant) {
        let link = link_of(&this);
        let name = key.to_string();
        let key = scripting::scoped_key(&link.handle(), &name).unwrap_or_else(|| Key::named(&name));
        let is_command =
            key.is_read_only() && link.read(|agent| agent.config().components.runs(Component::StateMachine));
        match (key, is_command.then(|| value.try_to()), is_command.then(|| value.try_to())) {
            (Key::TARGET_ACTOR, Some(Ok(target)), _) => commands::set_target(&link, target),
            (Key::AI_STATE, _, Some(Ok(state))) => commands::set_state(&link, state),
            _ => {
                this.bind_mut().apply_initial_values();
                this.bind_mut().mark_written(key);
                bound_keys::sync(&link);
                write(&link, key, &value);
                bound_keys::sync(&link);
                signals::command(&link, |_| ());
            }
        }
    }

    /// Whether a key is built in, or holds something other than null.
    #[func]
    fn has_value(&mut self, key: StringName) -> bool {
        Key::known(&key.to_string()).and_then(Key::built_in_type).is_some() || !self.get_value(key).is_nil()
    }

    /// Makes a key one with an object's property, such as `"health"` or `"position:x"`, whose value it takes.
    /// The binding ends when the object is freed.
    #[func(gd_self)]
    fn bind_property(mut this: Gd<Self>, key: StringName, object: Option<Gd<Object>>, property: NodePath) {
        let key = Key::named(&key.to_string());
        this.bind_mut().apply_initial_values();
        this.bind_mut().mark_written(key);
        bind(&link_of(&this), key, object, &property);
    }

    /// Ends a key's binding. The key keeps its value.
    #[func]
    fn unbind_property(&self, key: StringName) {
        bound_keys::unbind(self.link.id(), Key::named(&key.to_string()));
    }

    #[func]
    fn set_bindings(&mut self, bindings: Coerced<VarDictionary>) {
        for name in std::mem::replace(&mut self.bindings, bindings).0.keys_shared() {
            bound_keys::unbind(self.link.id(), Key::named(&name.to_string()));
        }
        if self.base().is_node_ready() {
            self.apply_bindings();
        }
    }

    #[func]
    fn set_plan(&mut self, plan: Option<Gd<WaryBlackboardPlan>>) {
        let id = engine::id_of(plan.clone());
        self.plan = plan;
        self.needs_initial_values = true;
        self.link.update_info(|info| info.document = id);
    }

    #[func]
    fn set_initial_values(&mut self, values: Coerced<VarDictionary>) {
        self.initial_values = values;
        self.needs_initial_values = true;
    }

    #[func]
    fn get_squad(&self) -> StringName {
        StringName::from(self.link.read(|agent| agent.blackboard().squad().cloned()).as_deref().unwrap_or_default())
    }

    #[func]
    fn set_squad(&mut self, squad: StringName) {
        let squad = (!squad.is_empty()).then(|| squad.to_string().into());
        self.link.handle().edit(|agent| agent.set_squad(squad));
    }

    pub(super) fn restore_initial_values(mut this: Gd<Self>) {
        let mut this = this.bind_mut();
        this.written_keys.clear();
        this.needs_initial_values = true;
        this.apply_initial_values();
        bound_keys::reload(this.link.id());
    }

    fn apply_bindings(&mut self) {
        if engine::is_editor() {
            return;
        }
        let (link, node) = (self.link.clone(), self.to_gd());
        for (name, path) in self.bindings.0.duplicate_shallow().iter_shared() {
            let key = Key::named(&name.to_string());
            self.mark_written(key);
            let path = NodePath::from(&path.to_string());
            let _reentrant = self.base_mut();
            let property = NodePath::from(&path.get_concatenated_subnames().to_string());
            bind(&link, key, node.get_node_or_null(&path).map(Gd::upcast), &property);
        }
    }

    fn node_at(&self, path: &NodePath) -> Option<Gd<Node>> {
        let node = self.base().get_node_or_null(path);
        if node.is_none() {
            report::error(
                self.link.id(),
                &format!("there is no node at \"{path}\", in initial_values. Correct the path."),
            );
        }
        node
    }

    /// Returns whether the key had not been given a value before.
    fn mark_written(&mut self, key: Key) -> bool {
        let is_new = !self.written_keys.contains(&key);
        self.written_keys.extend(is_new.then_some(key));
        is_new
    }

    /// Declares the plan's keys, and writes the initial values of those that the game has not written.
    fn apply_initial_values(&mut self) {
        if std::mem::take(&mut self.needs_initial_values) && !engine::is_editor() {
            let plan = engine::id_of(self.plan.clone()).map(compile_cache::plan).unwrap_or_default();
            self.link.handle().edit(|agent| agent.declare(&plan));
            for (name, value) in self.initial_values.0.duplicate_deep().iter_shared() {
                let key = Key::named(&name.to_string());
                let value = match value.try_to::<NodePath>() {
                    // The scene may not be whole before this enters the tree.
                    Ok(_) if !self.base().is_inside_tree() => continue,
                    Ok(path) => self.node_at(&path).to_variant(),
                    Err(_) => value,
                };
                if self.mark_written(key) {
                    write(&self.link, key, &value);
                }
            }
        }
    }
}

fn bind(link: &ComponentLink, key: Key, object: Option<Gd<Object>>, property: &NodePath) {
    let object = object.ok_or_else(|| "there is no such node. Give a path such as \"..:health\"".into());
    if let Err(problem) = object.and_then(|object| bound_keys::bind(link, key, &object, property)) {
        report::error(link.id(), &format!("\"{}\" cannot be bound: {problem}.", key.name()));
    }
}

fn write(link: &ComponentLink, key: Key, value: &Variant) {
    if let Err(advice) = keys::set(&link.handle(), key, value) {
        report::error(link.id(), &format!("\"{}\" cannot be set to {value}. {advice}.", key.name()));
    }
}
