//! A resource class for each class in the core's list.

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use wary_core::blackboard::Value;

use crate::engine::values;

/// The engine's type for each type in the list.
mod types {
    use godot::prelude::*;

    use crate::support::Coerced;

    macro_rules! aliases {
        ($($($name:ident)|+ = $type:ty;)+) => { $($(pub type $name = $type;)+)+ };
    }
    aliases! {
        Switch = bool;
        Seconds | Metres | Speed | Share | Factor | Angle | Signed = f32;
        Count | Abort | Comparison | ValueType | Context | Mode | Purpose = i64;
        Text | Paragraph = GString;
        Name | AnyKey | SwitchKey | NumberKey | PlaceKey | ObjectKey = StringName;
        Path = NodePath;
        Literal = Variant;
        Literals | Numbers | Names | Nodes | Services | Keys | States | Transitions | Tests = Coerced<VarArray>;
        Values = Coerced<VarDictionary>;
        // godot-rust has no inheritance between extension classes, so property hints list the allowed resources.
        Node | Check | Generator = Option<Gd<Resource>>;
        Curve = Option<Gd<godot::classes::Curve>>;
        QueryFile = Option<Gd<super::WaryQuery>>;
        TreeFile = Option<Gd<super::WaryTree>>;
        PlanFile = Option<Gd<super::WaryBlackboardPlan>>;
    }
}

fn initial<T: FromGodot + Default>(default: Value) -> T {
    if default == Value::Null {
        T::default()
    } else {
        values::to_variant(&default).try_to_relaxed().unwrap_or_default()
    }
}

/// Assigns a field, and returns whether its value may have changed.
fn assign<T: ToGodot>(field: &mut T, value: T) -> bool {
    let old = std::mem::replace(field, value);
    !values::is_same(&old.to_variant(), &field.to_variant())
}

macro_rules! declare_classes {
    ($($(#[$($doc:tt)+])+ $class:ident: $role:ident {
        $($(#[$($field_doc:tt)+])+ $field:ident: $type:ident = $default:tt;)*
    })+) => {
        pastey::paste! {$(
            $(#[$($doc)+])+
            #[derive(GodotClass)]
            #[class(init, tool, base = Resource)]
            pub struct [<Wary $class>] {
                $(
                    $(#[$($field_doc)+])+
                    #[export]
                    #[var(set)]
                    #[init(val = initial(Value::from($default)))]
                    $field: types::$type,
                )*
                base: Base<Resource>,
            }

            #[godot_api]
            impl [<Wary $class>] {$(
                #[func]
                fn [<set_ $field>](&mut self, value: types::$type) {
                    if assign(&mut self.$field, value) {
                        self.base_mut().emit_changed();
                    }
                }
            )*}

            #[godot_api]
            impl IResource for [<Wary $class>] {
                fn on_validate_property(&self, property: &mut PropertyInfo) {
                    super::hints::apply(stringify!($class), property);
                }
            }
        )+}
    };
}
wary_core::document_classes!(declare_classes);
