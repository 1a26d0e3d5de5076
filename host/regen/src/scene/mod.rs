//! Arranges the converted map as glb nodes: the world, each entity at its pivot,
//! props, ropes, lights, and the 3D skybox under one enlarging root.

mod props;

use crate::decals::Decal;
use crate::details::Details;
use crate::drawn::Drawn;
use crate::glb::{Finish, MeshAccessors, MeshId, Node, NodeId, Writer};
use crate::lightmap::{Atlas, INTENSITY};
use crate::map::Map;
use crate::mesh::Mesh;
use crate::props::Props;
use crate::stand_ins::{StandIns, png};
use crate::surfaces::Surfaces;
use crate::{Job, Result, ropes};
use dotbsp_manifest::space::rotation;
use dotbsp_manifest::{
    Credit, Entity, Layer, Light, LightStyle, Lightmap, NodeExtras, Render, RenderMode, Rope,
    SurfaceKind,
};
use dotbsp_rules::library::Library;
use glam::Vec3;
use std::collections::BTreeMap;

const DEFAULT_RENDER: Render = Render {
    visible: true,
    mode: RenderMode::Normal,
    colour: [255; 3],
    alpha: 255,
};

pub(crate) struct Scene<'a> {
    pub map: &'a Map<'a>,
    pub entities: &'a [Entity],
    pub drawn: &'a Drawn,
    pub surfaces: &'a Surfaces<'a>,
    pub decals: &'a [Decal],
    pub props: &'a Props,
    pub details: Option<&'a Details>,
    pub ropes: &'a [Rope],
    pub lights: &'a [Light],
    pub atlas: Option<&'a Atlas>,
}

/// The meshes of one node, by layer, material and rank.
type Groups = BTreeMap<(Layer, u32, u8), Mesh>;

struct Arranger<'a> {
    scene: &'a Scene<'a>,
    writer: Writer,
    skybox: Option<NodeId>,
    /// By the numbers of a model and of its part.
    model_parts: BTreeMap<(u32, usize), MeshAccessors>,
    model_meshes: BTreeMap<u32, Vec<(props::Variant, Option<MeshId>)>>,
    portal_windows: BTreeMap<u32, f32>,
}

impl Scene<'_> {
    pub fn write(
        &self,
        job: &Job,
        credit: &Credit,
        stand_ins: &mut StandIns,
    ) -> Result<(Vec<u8>, Option<Lightmap>)> {
        let mut writer = Writer::new(self.map.metres_per_unit);
        let lightmap = self.atlas.map(|atlas| embed(&mut writer, atlas));
        let skybox = self.map.skybox.as_ref().map(|skybox| {
            writer.add_node(Node {
                origin: skybox.enlargement().translation.into(),
                scale: Vec3::splat(skybox.scale),
                extras: NodeExtras {
                    skybox: true,
                    ..NodeExtras::default()
                },
                ..Node::new("skybox", None)
            })
        });
        let mut arranger = Arranger {
            scene: self,
            writer,
            skybox,
            model_parts: BTreeMap::new(),
            model_meshes: BTreeMap::new(),
            portal_windows: self.map.portal_windows(),
        };
        arranger.add_brush_models();
        arranger.add_waiting_decals();
        arranger.add_props();
        arranger.add_prepared_models();
        arranger.add_details();
        arranger.add_ropes(stand_ins)?;
        arranger.add_lights();
        let glb = arranger.writer.finish(
            job.id.as_str(),
            format!("{} ({})", credit.author, credit.page),
        )?;
        Ok((glb, lightmap))
    }
}

impl Arranger<'_> {
    fn add_brush_models(&mut self) {
        let scene = self.scene;
        let mut decals = BTreeMap::<usize, Vec<&Decal>>::new();
        for decal in scene
            .decals
            .iter()
            .filter(|decal| decal.waits_for.is_none())
        {
            decals.entry(decal.placement).or_default().push(decal);
        }
        for (at, placement) in scene.map.placements.iter().enumerate() {
            let mut in_map = Groups::new();
            let mut in_sky = Groups::new();
            let faces = if placement.is_drawn() {
                scene.drawn.of_model(placement.model)
            } else {
                &[]
            };
            let faces = faces.iter().map(|face| {
                (
                    (Layer::Surface, face.material, face.rank),
                    &face.mesh,
                    face.in_skybox,
                )
            });
            let on_faces = decals.remove(&at).into_iter().flatten().map(|decal| {
                (
                    (Layer::Decal, decal.material, 0),
                    &decal.mesh,
                    decal.in_skybox,
                )
            });
            for (group, mesh, in_skybox) in faces.chain(on_faces) {
                let groups = if in_skybox { &mut in_sky } else { &mut in_map };
                groups.entry(group).or_default().append(mesh);
            }
            let (node, render) = match placement.entity {
                Some(entity) => self.entity_node(&scene.entities[entity as usize]),
                None if placement.model == 0 => (Node::new("world", None), DEFAULT_RENDER),
                None => {
                    let extras = NodeExtras {
                        hidden: true,
                        ..NodeExtras::default()
                    };
                    (
                        Node {
                            extras,
                            ..Node::new(format!("model_{}", placement.model), None)
                        },
                        Render {
                            visible: false,
                            ..DEFAULT_RENDER
                        },
                    )
                }
            };
            self.add_surfaces(node, in_map, &render);
            if !in_sky.is_empty() {
                self.add_surfaces(
                    Node::new("skybox_world", self.skybox),
                    in_sky,
                    &DEFAULT_RENDER,
                );
            }
        }
    }

    fn add_waiting_decals(&mut self) {
        let mut waiting = BTreeMap::<u32, Groups>::new();
        for decal in self.scene.decals {
            if let Some(entity) = decal.waits_for {
                waiting
                    .entry(entity)
                    .or_default()
                    .entry((Layer::Decal, decal.material, 0))
                    .or_default()
                    .append(&decal.mesh);
            }
        }
        for (entity, groups) in waiting {
            let (node, render) = self.entity_node(&self.scene.entities[entity as usize]);
            self.add_surfaces(
                Node {
                    origin: Vec3::ZERO,
                    rotation: glam::Quat::IDENTITY,
                    ..node
                },
                groups,
                &render,
            );
        }
    }

    fn add_surfaces(&mut self, node: Node, groups: Groups, render: &Render) {
        let mut parts = Vec::new();
        let window = node
            .extras
            .entity
            .and_then(|it| self.portal_windows.get(&it).copied());
        for ((layer, index, rank), mesh) in groups {
            let material = &self.scene.surfaces[index].material;
            let accessors = self.writer.store(&mesh, layer);
            let mut add_part = |look, layer| {
                let mut finish = Finish::of_material(index, material, look, layer);
                finish.rank = rank;
                // In the material itself, as the entity's own logic may show it again.
                if let Some(opacity) = window {
                    finish.kind = finish.kind.max(SurfaceKind::Translucent);
                    finish.alpha *= opacity;
                }
                parts.push((finish.rendered(render), accessors.clone()));
            };
            if let Some(look) = &material.look {
                add_part(look, layer);
            }
            if layer == Layer::Surface
                && let Some(look) = &material.second_look
            {
                add_part(look, Layer::Blend);
            }
        }
        let mesh = self.writer.add_mesh(&node.name, parts);
        self.writer.add_node(Node { mesh, ..node });
    }

    fn add_ropes(&mut self, stand_ins: &mut StandIns) -> Result<()> {
        let rubber = Library::get().texture("rubber");
        for rope in self.scene.ropes {
            let (node, _) = self.entity_node(&self.scene.entities[rope.entity as usize]);
            let accessors = self
                .writer
                .store(&ropes::tube(rope, node.origin), Layer::Prop);
            let mesh = self.writer.add_mesh(
                &node.name,
                vec![(
                    Finish::of_stand_in(self.scene.map.packs, rubber, rubber.colour, stand_ins)?,
                    accessors,
                )],
            );
            self.writer.add_node(Node {
                mesh,
                rotation: glam::Quat::IDENTITY,
                ..node
            });
        }
        Ok(())
    }

    fn add_lights(&mut self) {
        for (index, light) in self.scene.lights.iter().enumerate() {
            let node = Node {
                extras: NodeExtras {
                    entity: light.entity,
                    hidden: !light.on,
                    ..NodeExtras::default()
                },
                ..Node::new(format!("light_{index}"), self.parent(light.skybox))
            };
            self.writer.add_light(node, light);
        }
    }

    fn entity_node(&self, entity: &Entity) -> (Node, Render) {
        let render = entity.render.unwrap_or(DEFAULT_RENDER);
        let node = Node {
            origin: entity.origin,
            rotation: rotation(entity.angles),
            extras: NodeExtras {
                entity: Some(entity.index),
                hidden: !render.visible,
                ..NodeExtras::default()
            },
            ..Node::new(
                format!("entity_{}", entity.index),
                self.parent(entity.skybox),
            )
        };
        (node, render)
    }

    fn parent(&self, in_skybox: bool) -> Option<NodeId> {
        if in_skybox { self.skybox } else { None }
    }
}

fn embed(writer: &mut Writer, atlas: &Atlas) -> Lightmap {
    let image = writer.add_image("lightmap".into(), png(&atlas.image));
    writer.use_lightmap(image);
    let styles = atlas.styles.iter().map(|(style, on, layer)| LightStyle {
        style: *style,
        image: writer.add_image(format!("lightmap_style_{style}"), png(layer)),
        on: *on,
    });
    Lightmap {
        image,
        size: atlas.image.dimensions().into(),
        intensity: INTENSITY,
        styles: styles.collect(),
    }
}
