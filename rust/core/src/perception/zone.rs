//! Parts of a level in which a disguise decides who may be there.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::shapes::RoundedBox;
use crate::base::{Bounds, Name, ObjectId};
use crate::save::numbered;

numbered! {
    /// What happens to a target whose disguise a zone does not allow.
    ZoneKind {
        /// It is attacked.
        Hostile,
        /// It is warned and escorted out.
        Trespassing,
        /// Nothing, since everyone is allowed.
        Public,
    }
}

/// Whether a disguise may be at a place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    /// No zone says.
    #[default]
    Unzoned,
    /// It may.
    Allowed,
    /// It would be escorted out.
    Trespassing,
    /// It would be attacked.
    Forbidden,
}

/// One piece of a zone, in the world.
#[derive(Clone, Debug, PartialEq)]
pub enum ZoneShape {
    /// A box, a ball or a capsule.
    Rounded(RoundedBox),
    /// A polygon in local `(x, z)`, which may be concave, from -1 to 1 in local y.
    Prism {
        /// From the world to those coordinates.
        to_local: Affine3A,
        /// Its corners.
        outline: Vec<Vec2>,
    },
    /// The inside of a closed surface.
    Mesh(Vec<[Vec3; 3]>),
}

fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// Whether a ray from a point meets a triangle. Its direction is one that no level's edges line up with.
fn is_behind(point: Vec3, &[a, b, c]: &[Vec3; 3]) -> bool {
    const WAY: Vec3 = Vec3::new(0.137, 0.953, 0.271);
    let (first, second, offset) = (b - a, c - a, point - a);
    let (across, along) = (WAY.cross(second), offset.cross(first));
    let [u, v, distance] = [offset.dot(across), WAY.dot(along), second.dot(along)].map(|it| it / first.dot(across));
    u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0
}

impl ZoneShape {
    /// The convex hull of some points. It has no faces if they all lie in one plane.
    pub fn around(points: &[Vec3]) -> Self {
        let furthest = |by: &dyn Fn(Vec3) -> f32| {
            points.iter().copied().max_by(|&a, &b| by(a).total_cmp(&by(b))).unwrap_or_default()
        };
        let height = |[a, b, c]: [Vec3; 3], point: Vec3| (b - a).cross(c - a).normalize_or_zero().dot(point - a);
        let a = furthest(&|point| point.x);
        let b = furthest(&|point| point.distance(a));
        let c = furthest(&|point| (b - a).cross(point - a).length());
        let apex = furthest(&|point| height([a, b, c], point).abs());
        let mut faces = vec![[a, b, c], [a, c, b]];
        for &point in [apex].iter().chain(points) {
            let lit = faces.extract_if(.., |face| height(*face, point) > 1e-3);
            let edges = Vec::from_iter(lit.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]));
            faces.extend(edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a))).map(|&(a, b)| [a, b, point]));
        }
        Self::Mesh(if faces.len() > 2 { faces } else { Vec::new() })
    }

    /// Whether it encloses anything, at a finite place.
    pub fn is_valid(&self) -> bool {
        self.volume().is_normal() && self.bounds().corners().iter().all(|corner| corner.is_finite())
    }

    fn contains(&self, point: Vec3) -> bool {
        match self {
            Self::Rounded(shape) => shape.contains(point),
            Self::Prism { to_local, outline } => {
                let local = to_local.transform_point3(point);
                let at = local.xz();
                let is_crossed = |&(a, b): &(Vec2, Vec2)| {
                    (a.y > at.y) != (b.y > at.y) && at.x < a.x + (b.x - a.x) * (at.y - a.y) / (b.y - a.y)
                };
                local.y.abs() <= 1.0 && edges(outline).filter(is_crossed).count() % 2 == 1
            }
            Self::Mesh(faces) => faces.iter().filter(|face| is_behind(point, face)).count() % 2 == 1,
        }
    }

    fn bounds(&self) -> Bounds {
        match self {
            Self::Rounded(shape) => Bounds::around(&[shape.center], 0.01).grown(shape.axes.map(Vec3::abs).iter().sum()),
            Self::Prism { to_local, outline } => {
                let corners = Vec::from_iter(outline.iter().map(|it| Vec3::new(it.x, 0.0, it.y)));
                Bounds::around(&corners, 0.0).grown(Vec3::Y).transformed(&to_local.inverse())
            }
            Self::Mesh(faces) => Bounds::around(faces.as_flattened(), 0.0),
        }
    }

    /// In a flat world, where every shape counts as 2 m high, twice its area.
    fn volume(&self) -> f32 {
        match self {
            Self::Rounded(shape) => shape.volume(),
            Self::Prism { to_local, outline } => {
                edges(outline).map(|(a, b)| a.perp_dot(b)).sum::<f32>().abs() / to_local.matrix3.determinant().abs()
            }
            Self::Mesh(faces) => {
                let origin = faces.first().map_or(Vec3::ZERO, |face| face[0]);
                faces.iter().map(|[a, b, c]| (a - origin).dot((b - origin).cross(c - origin))).sum::<f32>().abs() / 6.0
            }
        }
    }
}

/// Who may be in a zone. This is all that a game changes in play, and so is what is saved and replicated.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneRules {
    /// While false, it is as if the zone were not there.
    pub is_enabled: bool,
    /// The disguises that are left alone in it.
    pub allowed_disguises: Vec<Name>,
    /// What happens to everyone else.
    pub kind: ZoneKind,
}

/// A part of a level.
#[derive(Clone, Debug)]
pub struct Zone {
    /// Who may be in it.
    pub rules: ZoneRules,
    /// It is all of these together.
    pub shapes: Vec<ZoneShape>,
}

impl ZoneRules {
    /// Whether a disguise may be in the zone. A blank entry in the list does not open it to those who wear none.
    pub fn access(&self, disguise: &Name) -> Access {
        match self.kind {
            _ if !disguise.is_empty() && self.allowed_disguises.contains(disguise) => Access::Allowed,
            ZoneKind::Public => Access::Allowed,
            ZoneKind::Trespassing => Access::Trespassing,
            ZoneKind::Hostile => Access::Forbidden,
        }
    }
}

#[derive(Clone, Debug)]
struct ZoneEntry {
    bounds: Bounds,
    volume: f32,
    id: ObjectId,
    zone: Zone,
}

/// The zones of a world, the smallest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Zones {
    entries: Vec<ZoneEntry>,
    has_changed: bool,
}

impl Zones {
    /// Adds a zone, changes it, or with none removes it.
    pub fn set(&mut self, id: ObjectId, zone: Option<Zone>) {
        self.has_changed |= self.entries.extract_if(.., |entry| entry.id == id).count() > 0;
        let Some(zone) = zone.filter(|zone| zone.rules.is_enabled && !zone.shapes.is_empty()) else { return };
        let volume = zone.shapes.iter().map(ZoneShape::volume).sum::<f32>();
        let bounds = zone.shapes.iter().fold(Bounds::EMPTY, |all, shape| all.union(shape.bounds()));
        // Of two that are the same size, the stricter counts.
        let index =
            self.entries.partition_point(|other| (other.volume, other.zone.rules.kind) <= (volume, zone.rules.kind));
        self.entries.insert(index, ZoneEntry { bounds, volume, id, zone });
        self.has_changed = true;
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn ids(&self) -> impl Iterator<Item = ObjectId> {
        self.entries.iter().map(|entry| entry.id)
    }

    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// Whether one zone would count before another, or before none.
    pub fn is_smaller(&self, zone: Option<ObjectId>, other: Option<ObjectId>) -> bool {
        self.ids().map(Some).find(|&id| id == zone || id == other) == Some(zone)
    }

    /// The smallest zone that holds either of a body's points, and whether it allows a disguise.
    pub fn at(&self, points: [Vec3; 2], disguise: &Name) -> (Option<ObjectId>, Access) {
        let holds = |entry: &ZoneEntry, point: Vec3| {
            entry.bounds.contains(point) && entry.zone.shapes.iter().any(|shape| shape.contains(point))
        };
        let entry = self.entries.iter().find(|entry| points.iter().any(|&point| holds(entry, point)));
        entry.map_or((None, Access::Unzoned), |entry| (Some(entry.id), entry.zone.rules.access(disguise)))
    }
}
