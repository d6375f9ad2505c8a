//! The engine calls that a crowd makes thousands of times a tick, made through the raw GDExtension interface.
//!
//! godot-rust takes a global lock and looks up a class name for every call, to have an error message ready, which costs
//! as much as these calls do. Each function here still checks that its object is alive.

use std::ffi::CStr;
use std::ptr::{from_mut, from_ref};
use std::sync::LazyLock;

use godot::classes::{
    CharacterBody2D, CharacterBody3D, CollisionObject2D, CollisionObject3D, PhysicsDirectSpaceState2D,
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D, PhysicsShapeQueryParameters2D,
    PhysicsShapeQueryParameters3D,
};
use godot::prelude::*;
use godot::sys::{
    GodotFfi, {self},
};

pub struct Method(sys::GDExtensionMethodBindPtr);

// SAFETY: a method bind never changes once its class is registered.
unsafe impl Send for Method {}
unsafe impl Sync for Method {}

impl Method {
    /// The hash stands for the signature, which the engine keeps working in all later versions.
    fn new(class: &str, name: &str, hash: i64) -> Self {
        let class = StringName::from(class);
        let name = StringName::from(name);
        // SAFETY: both names outlive the call.
        let bind = unsafe { sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), name.string_sys(), hash) };
        assert!(!bind.is_null(), "this Godot has no {class}.{name}");
        Self(bind)
    }

    /// # Safety
    /// The object must be of the method's class, and `A` and `R` laid out as its one argument, if
    /// it has one, and its result.
    unsafe fn call<A, R: Default>(&self, object: sys::GDExtensionObjectPtr, argument: &A) -> R {
        let arguments = [from_ref(argument).cast()];
        let mut result = R::default();
        unsafe {
            sys::interface_fn!(object_method_bind_ptrcall)(
                self.0,
                object,
                arguments.as_ptr(),
                from_mut(&mut result).cast(),
            )
        };
        result
    }
}

fn alive(id: InstanceId) -> Option<sys::GDExtensionObjectPtr> {
    // SAFETY: the engine takes any id.
    let object = unsafe { sys::interface_fn!(object_get_instance_from_id)(id.to_i64() as u64) };
    (!object.is_null()).then_some(object)
}

/// `Node3D` or `Node2D`, with the types and methods of its dimension.
///
/// # Safety
/// The methods must be this class's, or its queries', state's and collider's, and take and give these types.
pub unsafe trait DirectNode: GodotClass {
    type Transform: Default;
    type Vector;
    type State: GodotClass;
    type Query: GodotClass;
    type ShapeQuery: GodotClass;
    type Collider: GodotClass;

    fn methods() -> &'static Methods;
}

pub struct Methods {
    get_global_transform: Method,
    set_global_transform: Method,

    set_from: Method,
    set_to: Method,
    intersect_ray: Method,

    get_collision_mask: Method,
    set_query_transform: Method,
    intersect_shape: Method,
}

impl Methods {
    /// `canvas` is the class that has `get_global_transform()`.
    fn new(suffix: &str, canvas: &str, [get_transform, set_transform, set_vector, ray, shape]: [i64; 5]) -> Self {
        let method = |class: &str, name, hash| Method::new(&format!("{class}{suffix}"), name, hash);
        Self {
            get_global_transform: Method::new(canvas, "get_global_transform", get_transform),
            set_global_transform: method("Node", "set_global_transform", set_transform),

            set_from: method("PhysicsRayQueryParameters", "set_from", set_vector),
            set_to: method("PhysicsRayQueryParameters", "set_to", set_vector),
            intersect_ray: method("PhysicsDirectSpaceState", "intersect_ray", ray),

            get_collision_mask: method("CollisionObject", "get_collision_mask", 3905245786),
            set_query_transform: method("PhysicsShapeQueryParameters", "set_transform", set_transform),
            intersect_shape: method("PhysicsDirectSpaceState", "intersect_shape", shape),
        }
    }
}

// SAFETY: these are the 3D classes' methods and types.
unsafe impl DirectNode for Node3D {
    type Transform = Transform3D;
    type Vector = Vector3;
    type State = PhysicsDirectSpaceState3D;
    type Query = PhysicsRayQueryParameters3D;
    type ShapeQuery = PhysicsShapeQueryParameters3D;
    type Collider = CollisionObject3D;

    fn methods() -> &'static Methods {
        static METHODS: LazyLock<Methods> = LazyLock::new(|| {
            Methods::new("3D", "Node3D", [3229777777, 2952846383, 3460891852, 3957970750, 3762137681])
        });
        &METHODS
    }
}

// SAFETY: these are the 2D classes' methods and types.
unsafe impl DirectNode for Node2D {
    type Transform = Transform2D;
    type Vector = Vector2;
    type State = PhysicsDirectSpaceState2D;
    type Query = PhysicsRayQueryParameters2D;
    type ShapeQuery = PhysicsShapeQueryParameters2D;
    type Collider = CollisionObject2D;

    fn methods() -> &'static Methods {
        static METHODS: LazyLock<Methods> = LazyLock::new(|| {
            Methods::new("2D", "CanvasItem", [3814499831, 2761652528, 743155724, 1590275562, 2488867228])
        });
        &METHODS
    }
}

/// False if the node has been freed.
pub fn is_inside_tree<T: Inherits<Node>>(node: &Gd<T>) -> bool {
    static METHOD: LazyLock<Method> = LazyLock::new(|| Method::new("Node", "is_inside_tree", 36873697));
    // SAFETY: the object is alive and is a node, and the result is a boolean of one byte.
    alive(node.instance_id_unchecked()).is_some_and(|node| unsafe { METHOD.call::<_, u8>(node, &()) } != 0)
}

/// None if the node has been freed.
pub fn global_transform<T: DirectNode>(node: &Gd<T>) -> Option<T::Transform> {
    // SAFETY: the object is alive, and the result is its transform.
    alive(node.instance_id_unchecked()).map(|node| unsafe { T::methods().get_global_transform.call(node, &()) })
}

/// Does nothing if the node has been freed. It may run the game's code.
pub fn set_global_transform<T: DirectNode>(node: &Gd<T>, transform: &T::Transform) {
    if let Some(node) = alive(node.instance_id_unchecked()) {
        // SAFETY: the object is alive, and the argument is its transform.
        unsafe { T::methods().set_global_transform.call::<_, ()>(node, transform) }
    }
}

/// Moves a node in its parent's space, unless it has been freed. It may run the game's code.
pub fn shift(node: &Gd<Node3D>, offset: Vector3) {
    static METHODS: LazyLock<[Method; 2]> = LazyLock::new(|| {
        [Method::new("Node3D", "get_position", 3360562783), Method::new("Node3D", "set_position", 3460891852)]
    });
    let [get_position, set_position] = &*METHODS;
    if let Some(node) = alive(node.instance_id_unchecked()) {
        // SAFETY: the object is alive, and the result and the argument are its vectors.
        unsafe { set_position.call::<_, ()>(node, &(get_position.call::<_, Vector3>(node, &()) + offset)) }
    }
}

/// A character class, with the getter and the setter of its velocity.
///
/// # Safety
/// The methods must be this class's, and give and take this type.
pub unsafe trait DirectCharacter: GodotClass {
    type Vector: Default;

    fn methods() -> &'static [Method; 2];
}

macro_rules! direct_character {
    ($class:ident, $vector:ty, $get:literal, $set:literal) => {
        // SAFETY: these are the class's methods and type.
        unsafe impl DirectCharacter for $class {
            type Vector = $vector;

            fn methods() -> &'static [Method; 2] {
                static METHODS: LazyLock<[Method; 2]> = LazyLock::new(|| {
                    [("get_velocity", $get), ("set_velocity", $set)]
                        .map(|(name, hash)| Method::new(stringify!($class), name, hash))
                });
                &METHODS
            }
        }
    };
}
direct_character!(CharacterBody3D, Vector3, 3360562783, 3460891852);
direct_character!(CharacterBody2D, Vector2, 3341600327, 743155724);

/// None if the body has been freed.
pub fn velocity<T: DirectCharacter>(body: &Gd<T>) -> Option<T::Vector> {
    // SAFETY: the object is alive, and the result is its vector.
    alive(body.instance_id_unchecked()).map(|body| unsafe { T::methods()[0].call(body, &()) })
}

/// Does nothing if the body has been freed.
pub fn set_velocity<T: DirectCharacter>(body: &Gd<T>, velocity: T::Vector) {
    if let Some(body) = alive(body.instance_id_unchecked()) {
        // SAFETY: the object is alive, and the argument is its vector.
        unsafe { T::methods()[1].call::<_, ()>(body, &velocity) }
    }
}

/// Casts a query's ray between two points. The dictionary is empty if it hits nothing.
pub fn intersect_ray<T: DirectNode>(
    state: &Gd<T::State>,
    query: &Gd<T::Query>,
    [from, to]: [T::Vector; 2],
) -> Option<VarDictionary> {
    let Methods { set_from, set_to, intersect_ray: intersect, .. } = T::methods();
    let state = alive(state.instance_id_unchecked())?;
    let query = query.obj_sys();
    let mut hit = VarDictionary::new();
    // SAFETY: both objects are alive and of these classes, an object is passed as a pointer to its
    // pointer, and the engine assigns its result to a dictionary that is already there.
    unsafe {
        set_from.call::<_, ()>(query, &from);
        set_to.call::<_, ()>(query, &to);
        let arguments = [from_ref(&query).cast()];
        sys::interface_fn!(object_method_bind_ptrcall)(intersect.0, state, arguments.as_ptr(), hit.sys_mut());
    }
    Some(hit)
}

/// None if the body has been freed.
pub fn collision_mask<T: DirectNode>(body: &Gd<T::Collider>) -> Option<u32> {
    // SAFETY: the object is alive, and every integer is passed in 64 bits.
    let mask = alive(body.instance_id_unchecked())
        .map(|body| unsafe { T::methods().get_collision_mask.call::<_, i64>(body, &()) });
    mask.map(|mask| mask as u32)
}

/// Whether a query's shape overlaps anything at this transform. `hits` is a scratch array for the engine's result.
pub fn intersects_shape<T: DirectNode>(
    state: &Gd<T::State>,
    query: &Gd<T::ShapeQuery>,
    transform: &T::Transform,
    hits: &mut VarArray,
) -> bool {
    let Methods { set_query_transform, intersect_shape, .. } = T::methods();
    let (Some(state), query, most) = (alive(state.instance_id_unchecked()), query.obj_sys(), 1_i64) else {
        return false;
    };
    // SAFETY: as for a ray. The array takes on the type of the result, and nothing is ever added to it here.
    unsafe {
        set_query_transform.call::<_, ()>(query, transform);
        let arguments = [from_ref(&query).cast(), from_ref(&most).cast()];
        sys::interface_fn!(object_method_bind_ptrcall)(intersect_shape.0, state, arguments.as_ptr(), hits.sys_mut());
    }
    !hits.is_empty()
}

/// Why a script's method was not called.
pub enum CallFailure {
    NoMethod,
    Parameters,
}

/// Calls a method of an object's script. Unlike godot-rust's calls, it never prints or panics.
pub fn call_script<const N: usize>(
    object: &Gd<RefCounted>,
    method: &'static CStr,
    arguments: [&Variant; N],
) -> Result<Variant, CallFailure> {
    let name = StringName::__cstr(method);
    let arguments = arguments.map(Variant::var_sys);
    let mut result = Variant::nil();
    let mut error = sys::default_call_error();
    // SAFETY: the reference keeps the object alive, the pointers outlive the call, and the nil that
    // the engine writes over owns nothing.
    unsafe {
        sys::interface_fn!(object_call_script_method)(
            object.obj_sys(),
            name.string_sys(),
            arguments.as_ptr(),
            N as i64,
            result.var_sys_mut().cast(),
            &raw mut error,
        );
    }
    match error.error {
        sys::GDEXTENSION_CALL_OK => Ok(result),
        sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD => Err(CallFailure::NoMethod),
        _ => Err(CallFailure::Parameters),
    }
}

/// Whether a typed variable would take this value.
pub fn converts(value: &Variant, to: VariantType) -> bool {
    let from = value.get_type().ord();
    let to = to.ord();
    // SAFETY: it only looks at two numbers, which are both types.
    to == 0 || unsafe { sys::interface_fn!(variant_can_convert_strict)(from as _, to as _) != 0 }
}
