//! What the editor's scripts ask of the core.

use godot::prelude::*;
use wary_core::assets::class_named;
use wary_core::base::Numbered;
use wary_core::blackboard::{Key, ValueType};
use wary_core::document::Type;

use super::preview;
use crate::assets::compile_cache;
use crate::engine::{MapWatcher, WorldRef};
use crate::support::{report, settings};

/// Scripts reach its functions through `ClassDB.class_call_static()`.
#[derive(GodotClass)]
#[class(init, tool, internal)]
struct WaryEditorSupport {}

/// The name, role and help of each class.
fn document_classes() -> Vec<[&'static str; 3]> {
    let mut classes = Vec::new();
    macro_rules! list_classes {
        ($($(#[doc = $help:literal])+ $class:ident: $role:ident { $($fields:tt)* })+) => {
            classes.extend([$([concat!("Wary", stringify!($class)), stringify!($role), concat!($($help),+)]),+]);
        };
    }
    wary_core::document_classes!(list_classes);
    classes
}

#[godot_api]
impl WaryEditorSupport {
    /// The name, role and help of each class that documents are made of.
    #[func]
    fn list_classes() -> Array<PackedStringArray> {
        document_classes().iter().map(|class| class.iter().map(|text| GString::from(text.trim())).collect()).collect()
    }

    /// The first thing that keeps a tree or a chart from running, or an empty string. Nothing is logged.
    #[func]
    fn find_problem(document: Gd<Resource>) -> GString {
        GString::from(&compile_cache::check(&document).err().unwrap_or_default())
    }

    /// Has a copy of a resource keep the comments and the layout that the original has in its `.ron` file.
    #[func]
    fn share_source(original: Gd<Resource>, copy: Gd<Resource>) {
        crate::assets::share_source(&original, &copy);
    }

    /// Keeps the relative paths in a `.ron` file that has been moved leading where they did.
    #[func]
    fn note_file_moved(old_path: GString, new_path: GString) {
        crate::assets::note_file_moved(&old_path.to_string(), &new_path.to_string());
    }

    /// The built-in keys, each with its `Wary.VALUE_` type.
    #[func]
    fn list_keys() -> VarDictionary {
        let entry = |key: Key| Some(((&*key.name()).to_variant(), (key.built_in_type()? as i64).to_variant()));
        Key::built_in().filter_map(entry).collect()
    }

    /// Whether a key's value is the agent's own to write.
    #[func]
    fn is_read_only(key: GString) -> bool {
        Key::known(&key.to_string()).is_some_and(Key::is_read_only)
    }

    /// Whether a key of one `Wary.VALUE_` type can be used where another is wanted.
    #[func]
    fn serves_as(found: i64, wanted: i64) -> bool {
        ValueType::from_number(found)
            .zip(ValueType::from_number(wanted))
            .is_some_and(|(it, wanted)| it.serves_as(wanted))
    }

    /// The fields of a class that name keys, each with the `Wary.VALUE_` type that it wants.
    #[func]
    fn list_key_fields(class: GString) -> VarDictionary {
        let class = class.to_string().strip_prefix("Wary").and_then(class_named);
        let fields = class.into_iter().flat_map(|class| &class.fields);
        fields
            .filter_map(|field| match field.holds {
                Type::Key(wanted) | Type::List(&Type::Key(wanted)) => {
                    Some((field.name.to_variant(), (wanted as i64).to_variant()))
                }
                _ => None,
            })
            .collect()
    }

    /// What is probably not meant in a tree that runs, as a message for each node's path.
    #[func]
    fn find_warnings(tree: Gd<Resource>) -> VarDictionary {
        crate::bridge::review_tree(&tree)
            .into_iter()
            .map(|it| (it.path.to_variant(), it.problem.to_variant()))
            .collect()
    }

    /// The guard that an agent, a ready-made enemy or a perception is part of: its `lead` node, `body`, `profile`, and
    /// `eye` as `get_eye_transform()` gives it. Empty if it has no body.
    #[func]
    fn describe_guard(part: Gd<Node>) -> VarDictionary {
        let mut description = None;
        // The nodes' own warnings say what is wrong with them.
        report::catch(|| description = preview::describe(&part));
        description.unwrap_or_default()
    }

    /// Scores all of a query's places for an agent or a ready-made enemy, as `WaryProbe.inspect()` gives a `query`.
    /// `target` stands for its target and for the centre of its search. Script tests pass.
    #[func]
    fn preview_query(
        guard: Gd<Node>,
        query: Gd<Resource>,
        target: Option<Gd<Node>>,
        uses_light: bool,
    ) -> VarDictionary {
        preview::preview_query(&guard, query.instance_id(), target, uses_light).unwrap_or_default()
    }

    /// Plays out these agents' and ready-made enemies' patrols without moving them. For each global position in `points`,
    /// `shares` has the share of the time in which any of them sees it, and `dark` has 1 if darkness ever hid it.
    /// `seconds` is the longest round.
    #[func]
    fn measure_coverage(guards: Array<Gd<Node>>, points: VarArray, uses_light: bool) -> VarDictionary {
        let preview::Coverage { shares, is_dark, seconds } =
            preview::Coverage::measure(&Vec::from_iter(guards.iter_shared()), &points, uses_light).unwrap_or_default();
        let dark: PackedByteArray = is_dark.into_iter().map(u8::from).collect();
        vdict! { "shares" => &PackedFloat32Array::from(shares), "dark" => &dark, "seconds" => seconds }
    }

    /// The corners of triangles that cover the ground which guards walk on in a node's world, three for each.
    #[func]
    fn list_ground(node: Gd<Node>) -> Variant {
        settings::read_scale();
        let Some(world) = WorldRef::around(&node) else { return VarArray::new().to_variant() };
        let triangles = MapWatcher::read_cached(&world).mesh().map(|mesh| mesh.triangles()).unwrap_or_default();
        world.dimension().packed_points(&triangles)
    }

    /// What traces lines of sight in a 2D or 3D node's world. Making one also brings the editor's physics up to date.
    #[func]
    fn open_sightlines(node: Gd<Node>) -> Option<Gd<RefCounted>> {
        preview::WaryEditorSightlines::around(&node).map(Gd::upcast)
    }
}
