//! How a 3D collider casts shadows, as told by the meshes that it stands for.

use godot::classes::base_material_3d::{BlendMode, CullMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{
    BaseMaterial3D, CollisionObject3D, CsgShape3D, GeometryInstance3D, Material, Mesh, MeshInstance3D,
    MultiMeshInstance3D,
};
use godot::prelude::*;

use super::receiver::{DEFAULT_LAYER, with_descendants};
use crate::engine::{ancestry, find};

/// The render layers on which a collider's faces cast shadows.
#[derive(Default)]
pub(super) struct Caster {
    /// The collider and its ancestors.
    pub ancestry: Vec<InstanceId>,
    /// For the faces that are turned to a light, and those that are turned away.
    pub sides: [u32; 2],
    /// Whether a mesh or a material could not be read, so that both sides are taken to cast.
    pub is_guessed: bool,
}

impl Caster {
    /// The caster, and how many nodes were read.
    pub fn read(collider: InstanceId) -> (Self, usize) {
        let Some(node) = find::<Node>(collider) else { return (Self::unseen(vec![collider]), 0) };
        let ancestry = ancestry(node.clone()).map(|node| node.instance_id()).collect();
        let (meshes, nodes) = meshes_of(&node);
        if meshes.is_empty() {
            return (Self::unseen(ancestry), nodes);
        }
        let mut caster = Self { ancestry, ..Self::default() };
        for mesh in meshes.iter().filter(|mesh| mesh.is_visible_in_tree()) {
            caster.add(mesh);
        }
        (caster, nodes)
    }

    /// A collider with no mesh of its own stands for one elsewhere in the scene.
    fn unseen(ancestry: Vec<InstanceId>) -> Self {
        Self { ancestry, sides: [DEFAULT_LAYER; 2], is_guessed: true }
    }

    fn add(&mut self, mesh: &Gd<GeometryInstance3D>) {
        let setting = mesh.get_cast_shadows_setting();
        if setting == ShadowCastingSetting::OFF {
            return;
        }
        for material in materials_of(mesh) {
            let known = material.and_then(|material| sides_of(material.as_ref()));
            let mut sides = known.unwrap_or([true; 2]);
            if setting == ShadowCastingSetting::DOUBLE_SIDED {
                sides = [sides.contains(&true); 2];
            } else {
                self.is_guessed |= known.is_none();
            }
            for (layers, casts) in self.sides.iter_mut().zip(sides) {
                *layers |= if casts { mesh.get_layer_mask() } else { 0 };
            }
        }
    }
}

/// A CSG shape itself, a body's own meshes, or else the mesh that it is under. Also how many nodes were read.
fn meshes_of(collider: &Gd<Node>) -> (Vec<Gd<GeometryInstance3D>>, usize) {
    if let Ok(csg) = collider.clone().try_cast::<CsgShape3D>() {
        // A hidden one is a blockout that has been kept for its collision.
        return (csg.is_visible_in_tree().then(|| csg.upcast()).into_iter().collect(), 1);
    }
    let mut meshes = with_descendants::<GeometryInstance3D>(Some(collider));
    let nodes = meshes.len();
    meshes.retain(|mesh| {
        let is_mesh = match_class! { mesh.clone(),
            _ @ MeshInstance3D => true,
            _ @ MultiMeshInstance3D => true,
            csg @ CsgShape3D => csg.is_root_shape(),
            _ => false,
        };
        let is_body = |node: &Gd<Node>| node == collider || node.clone().try_cast::<CollisionObject3D>().is_ok();
        is_mesh && ancestry(mesh.clone().upcast()).find(is_body).as_ref() == Some(collider)
    });
    if meshes.is_empty() {
        let parent = collider.get_parent().and_then(|parent| parent.try_cast::<MeshInstance3D>().ok());
        meshes.extend(parent.map(Gd::upcast));
    }
    (meshes, nodes)
}

/// Each surface's material, if it has one. A mesh whose surfaces are not known gives one `None`.
fn materials_of(node: &Gd<GeometryInstance3D>) -> Vec<Option<Option<Gd<Material>>>> {
    if let Some(material) = node.get_material_override() {
        return vec![Some(Some(material))];
    }
    let instance = node.clone().try_cast::<MeshInstance3D>().ok();
    let mesh: Option<Gd<Mesh>> = match_class! { node.clone(),
        instance @ MeshInstance3D => instance.get_mesh(),
        many @ MultiMeshInstance3D => many.get_multimesh().and_then(|many| many.get_mesh()),
        csg @ CsgShape3D => csg.get_meshes().get(1).and_then(|mesh| mesh.try_to().ok()),
        _ => None,
    };
    let Some(mesh) = mesh.filter(|mesh| mesh.get_surface_count() > 0) else { return vec![None] };
    let material = |surface| match &instance {
        Some(instance) => instance.get_active_material(surface),
        None => mesh.surface_get_material(surface),
    };
    (0..mesh.get_surface_count()).map(material).map(Some).collect()
}

/// Whether the front and the back of a surface cast shadows. None for a shader, or a stripped material.
fn sides_of(material: Option<&Gd<Material>>) -> Option<[bool; 2]> {
    let Some(material) = material else { return Some([true, false]) };
    let material = material.clone().try_cast::<BaseMaterial3D>().ok()?;
    let is_see_through =
        material.get_transparency() == Transparency::ALPHA || material.get_blend_mode() != BlendMode::MIX;
    let cull_mode = material.get_cull_mode();
    Some([CullMode::FRONT, CullMode::BACK].map(|culled| !is_see_through && cull_mode != culled))
}
