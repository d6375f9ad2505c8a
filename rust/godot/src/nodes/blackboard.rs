use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use wary_core::blackboard::Key;
use wary_core::event::Part;

use super::member;
use crate::documents::{WaryBlackboardPlan, library};
use crate::loose::Loose;
use crate::runtime::Member;
use crate::{engine, report, values};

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
    initial_values: Loose<VarDictionary>,
    /// Blackboards in one world that have the same name here, or all have none, share the keys declared as `shared`.
    #[export]
    #[var(get, set)]
    squad: PhantomVar<StringName>,
    /// Whether `plan` and `initial_values` have yet to be applied.
    is_unseeded: bool,
    /// The keys that have been written through this node.
    given: Vec<Key>,
    #[init(val = Member::new(Part::Blackboard, base.to_init_gd().instance_id()))]
    member: Member,
    base: Base<Node>,
}
super::seated!(WaryBlackboard);

#[godot_api]
impl INode for WaryBlackboard {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        super::warnings::of(self)
    }

    fn on_notification(&mut self, what: NodeNotification) {
        super::notify(self, what);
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
        let (seat, name) = (self.member.seat(), key.to_string());
        let key = seat.scoped_key(&name).or_else(|| Key::known(&name));
        key.map(|key| values::to_variant(&seat.value(key))).unwrap_or_default()
    }

    /// Writes a value, and makes the key if it is new. A declared key takes only null or a value of its type.
    #[func(gd_self)]
    fn set_value(mut this: Gd<Self>, key: StringName, value: Variant) {
        let (member, name) = (member(&this), key.to_string());
        let key = member.seat().scoped_key(&name).unwrap_or_else(|| Key::named(&name));
        let decides = key.is_read_only() && member.read(|actor| actor.setup().parts.runs(Part::StateMachine));
        match (key, decides.then(|| value.try_to()), decides.then(|| value.try_to())) {
            (Key::TARGET_ACTOR, Some(Ok(target)), _) => member.set_target(target),
            (Key::AI_STATE, _, Some(Ok(state))) => member.set_state(state),
            _ => {
                this.bind_mut().seed();
                this.bind_mut().note_given(key);
                write(&member, key, &value);
                member.command(|_| ());
            }
        }
    }

    /// Whether a key is built in, or holds something other than null.
    #[func]
    fn has_value(&mut self, key: StringName) -> bool {
        Key::known(&key.to_string()).and_then(Key::built_in_type).is_some() || !self.get_value(key).is_nil()
    }

    #[func]
    fn set_plan(&mut self, plan: Option<Gd<WaryBlackboardPlan>>) {
        let id = engine::id_of(plan.clone());
        (self.plan, self.is_unseeded) = (plan, true);
        self.member.amend(|occupant| occupant.document = id);
    }

    #[func]
    fn set_initial_values(&mut self, values: Loose<VarDictionary>) {
        (self.initial_values, self.is_unseeded) = (values, true);
    }

    #[func]
    fn get_squad(&self) -> StringName {
        StringName::from(self.member.read(|actor| actor.blackboard.squad().cloned()).as_deref().unwrap_or_default())
    }

    #[func]
    fn set_squad(&mut self, squad: StringName) {
        let squad = (!squad.is_empty()).then(|| squad.to_string().into());
        self.member.seat().edit(|actor| actor.blackboard.set_squad(squad));
    }

    pub(super) fn restore_initial_values(mut this: Gd<Self>) {
        let mut this = this.bind_mut();
        this.given.clear();
        this.is_unseeded = true;
        this.seed();
    }

    fn node_at(&self, path: &NodePath) -> Option<Gd<Node>> {
        let node = self.base().get_node_or_null(path);
        if node.is_none() {
            report::error(
                self.member.id(),
                &format!("there is no node at \"{path}\", in initial_values. Correct the path."),
            );
        }
        node
    }

    /// Returns whether the key had not been given a value before.
    fn note_given(&mut self, key: Key) -> bool {
        let is_new = !self.given.contains(&key);
        self.given.extend(is_new.then_some(key));
        is_new
    }

    /// Declares the plan's keys, and writes the initial values of those that the game has not written.
    fn seed(&mut self) {
        if std::mem::take(&mut self.is_unseeded) && !engine::is_editor() {
            let plan = engine::id_of(self.plan.clone()).map(library::plan).unwrap_or_default();
            self.member.seat().edit(|actor| actor.declare(&plan));
            for (name, value) in self.initial_values.0.duplicate_deep().iter_shared() {
                let key = Key::named(&name.to_string());
                let value = match value.try_to::<NodePath>() {
                    // The scene may not be whole before this enters the tree.
                    Ok(_) if !self.base().is_inside_tree() => continue,
                    Ok(path) => self.node_at(&path).to_variant(),
                    Err(_) => value,
                };
                if self.note_given(key) {
                    write(&self.member, key, &value);
                }
            }
        }
    }
}

fn write(member: &Member, key: Key, value: &Variant) {
    if let Err(mend) = member.seat().set_value(key, value) {
        report::error(member.id(), &format!("\"{}\" cannot be set to {value}. {mend}.", key.name()));
    }
}
