//! The two kinds of world, and how their vectors become the core's.
//!
//! A pixel `(x, y)` is the point `(x, 0, y)` in metres.

use glam::{Affine3A, Vec3};
use godot::prelude::*;

use crate::support::settings;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dimension {
    #[default]
    Three,
    Two,
}

impl Dimension {
    /// None for a node that is neither 2D nor 3D.
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        super::Spatial::new(node.clone()).map(|node| node.dimension())
    }

    /// The suffix of this dimension's class names.
    pub fn suffix(self) -> &'static str {
        if self == Self::Two { "2D" } else { "3D" }
    }

    /// None in 3D, where the engine's units are the core's.
    pub fn pixels_per_meter(self) -> Option<f32> {
        (self == Self::Two).then(settings::pixels_per_meter)
    }

    /// A position or a velocity, for a class that serves both dimensions.
    pub fn variant(self, point: Vec3) -> Variant {
        in_dimension!(self, vector::<Vector>(point).to_variant())
    }

    /// One of the core's transforms, for a class that serves both dimensions.
    pub fn transform_variant(self, transform: Transform3D) -> Variant {
        if self == Self::Two { Transform2D::from_core(transform).to_variant() } else { transform.to_variant() }
    }

    /// Positions as a packed array, for a class that serves both dimensions.
    pub fn packed_points(self, points: &[Vec3]) -> Variant {
        in_dimension!(self, points.iter().copied().map(vector::<Vector>).collect::<PackedArray<Vector>>().to_variant())
    }

    /// None if the value is not this dimension's vector.
    pub fn point(self, value: &Variant) -> Option<Vec3> {
        in_dimension!(self, value.try_to::<Vector>().ok().map(vec3))
    }
}

/// A 3D value or its 2D counterpart, which has methods of the same names.
#[derive(Clone, Debug, PartialEq)]
pub enum ByDimension<A, B> {
    Three(A),
    Two(B),
}

/// Runs the same code on either variant of a [`ByDimension`], with the names of [`three`] or [`two`] in scope.
macro_rules! either {
    ($twin:expr, $inner:pat => $body:expr) => {
        match $twin {
            $crate::engine::ByDimension::Three($inner) => {
                #[allow(unused_imports)]
                use $crate::engine::dimension::three::*;
                $body
            }
            $crate::engine::ByDimension::Two($inner) => {
                #[allow(unused_imports)]
                use $crate::engine::dimension::two::*;
                $body
            }
        }
    };
}
pub(super) use either;

/// Runs the same code with the names of [`three`] or of [`two`] in scope.
macro_rules! in_dimension {
    ($dimension:expr, $body:expr) => {{
        use $crate::engine::{Dimension, ByDimension};
        let twin = if $dimension == Dimension::Two { ByDimension::Two(()) } else { ByDimension::Three(()) };
        $crate::engine::dimension::either!(twin, () => $body)
    }};
}
pub(super) use in_dimension;

macro_rules! names {
    ($module:ident, $variant:ident, $n:literal) => {
        pastey::paste! {
            /// One dimension's classes, under names that both share.
            pub(super) mod $module {
                pub use godot::builtin::[<Vector $n>] as Vector;
                pub use godot::builtin::[<Transform $n D>] as Transform;
                pub use godot::classes::{
                    [<character_body_ $n d>]::MotionMode,
                    [<physics_server_ $n d>]::{BodyMode, BodyState},
                    [<PhysicsServer $n D>] as PhysicsServer,
                    [<PhysicsShapeQueryParameters $n D>] as ShapeQuery,
                    [<PhysicsTestMotionParameters $n D>] as MotionQuery,
                    [<PhysicsTestMotionResult $n D>] as MotionResult,
                    [<navigation_path_query_result_ $n d>]::PathSegmentType,
                    [<Area $n D>] as Area,
                    [<CollisionObject $n D>] as CollisionObject,
                    [<CollisionShape $n D>] as CollisionShape,
                    [<NavigationPathQueryParameters $n D>] as PathQuery,
                    [<NavigationPathQueryResult $n D>] as PathResult,
                    [<NavigationRegion $n D>] as NavigationRegion,
                    [<NavigationServer $n D>] as NavigationServer,
                    [<Node $n D>] as SpatialNode,
                    [<Path $n D>] as Path,
                    [<PhysicsBody $n D>] as PhysicsBody,
                    [<PhysicsRayQueryParameters $n D>] as RayQuery,
                };

                pub use super::ByDimension::$variant as ThisDimension;
            }
        }
    };
}
names!(three, Three, 3);
names!(two, Two, 2);

/// One of the engine's vectors.
pub trait EngineVector: Copy {
    const DIMENSION: Dimension;
    /// How many of its units make a metre by default.
    const DEFAULT_UNITS: f32;

    /// On the core's axes, at the same length.
    fn to_axes(self) -> Vec3;
    fn from_axes(vector: Vec3) -> Self;
    /// How many of its units make a metre.
    fn units() -> f32;
}

impl EngineVector for Vector3 {
    const DIMENSION: Dimension = Dimension::Three;
    const DEFAULT_UNITS: f32 = 1.0;

    fn to_axes(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }

    fn from_axes(vector: Vec3) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }

    fn units() -> f32 {
        1.0
    }
}

impl EngineVector for Vector2 {
    const DIMENSION: Dimension = Dimension::Two;
    const DEFAULT_UNITS: f32 = settings::DEFAULT_PIXELS_PER_METER;

    fn to_axes(self) -> Vec3 {
        Vec3::new(self.x, 0.0, self.y)
    }

    fn from_axes(vector: Vec3) -> Self {
        Self::new(vector.x, vector.z)
    }

    fn units() -> f32 {
        settings::pixels_per_meter()
    }
}

/// A position or a velocity, for the core.
pub fn vec3<P: EngineVector>(vector: P) -> Vec3 {
    vector.to_axes() / P::units()
}

/// A position or a velocity, for the engine.
pub fn vector<P: EngineVector>(vector: Vec3) -> P {
    P::from_axes(vector * P::units())
}

/// A unit vector for the engine, which stays one if it loses an axis.
pub fn direction<P: EngineVector>(direction: Vec3) -> P {
    P::from_axes(P::from_axes(direction).to_axes().normalize_or_zero())
}

/// One of the engine's transforms. To the core, each faces along -Z with Y up; in 2D that is its own +X.
pub trait EngineTransform {
    fn to_core(self) -> Transform3D;
    fn from_core(transform: Transform3D) -> Self;
    /// From one that is on the core's axes and in metres at both ends.
    fn from_affine(affine: Affine3A) -> Self;
}

impl EngineTransform for Transform3D {
    fn to_core(self) -> Transform3D {
        self
    }

    fn from_core(transform: Transform3D) -> Self {
        transform
    }

    fn from_affine(Affine3A { matrix3, translation }: Affine3A) -> Self {
        let [x, y, z, origin] =
            [matrix3.x_axis, matrix3.y_axis, matrix3.z_axis, translation].map(|it| vector(it.into()));
        Self::from_cols(x, y, z, origin)
    }
}

impl EngineTransform for Transform2D {
    fn to_core(self) -> Transform3D {
        let [ahead, right] = [self.a, self.b].map(|axis| Vector3::from_axes(axis.to_axes()));
        Transform3D::new(Basis::from_cols(right, Vector3::UP, -ahead), vector(vec3(self.origin)))
    }

    fn from_core(Transform3D { basis, origin }: Transform3D) -> Self {
        let [ahead, right] = [-basis.col_c(), basis.col_a()].map(|axis| Vector2::from_axes(axis.to_axes()));
        Self::from_cols(ahead, right, vector(vec3(origin)))
    }

    fn from_affine(Affine3A { matrix3, translation }: Affine3A) -> Self {
        let [a, b] = [matrix3.x_axis, matrix3.z_axis].map(|axis| Vector2::from_axes(axis.into()));
        Self::from_cols(a, b, vector(translation.into()))
    }
}
