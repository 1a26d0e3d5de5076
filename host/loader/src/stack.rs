//! Lays a game's plugins over the built-in components: new ones, replacements, and then wrappers.

use crate::component::PluginComponent;
use crate::game::PluginGame;
use crate::{Declared, Library, Summary};
use dotbsp_plugin::boundary::SendingMessage;
use dotbsp_plugin::component::{Declaration, DeclaredInput, Factory, Sending};
use dotbsp_plugin::game::GameFactory;
use std::collections::BTreeMap;

/// What a world runs with.
pub struct Assembly {
    pub components: Vec<&'static dyn Factory>,
    pub games: Vec<&'static dyn GameFactory>,
}

/// Why a link would come to nothing, by the places of the plugin, its component and its input.
type Ask = &'static (dyn Fn([usize; 3], SendingMessage) -> Option<String> + Sync);

/// The error names the plugins that do not fit together.
pub fn assemble(
    built_in: impl Iterator<Item = &'static dyn Factory>,
    plugins: &[&'static Library],
) -> Result<Assembly, String> {
    let summaries = Vec::from_iter(plugins.iter().map(|plugin| &plugin.summary));
    let libraries = plugins.to_vec();
    let ask = leak(move |[plugin, component, input]: [usize; 3], sending| {
        let library = libraries[plugin];
        library
            .refusal(component, input, &sending)
            .unwrap_or_else(|cause| Some(library.blame(&cause)))
    });
    let slot = |plugin: usize| {
        plugins[plugin].game?;
        let earlier = plugins[..plugin].iter();
        Some(earlier.filter(|other| other.game.is_some()).count())
    };
    let built_in = built_in.map(|factory| (factory.declaration(), factory));
    let components = stack(
        built_in,
        &summaries,
        ask,
        |plugin, component, declaration, inner| {
            leak(PluginComponent::new(
                plugins[plugin],
                component,
                slot(plugin),
                declaration,
                inner,
            )) as &dyn Factory
        },
    )?;
    let games = plugins.iter().filter_map(|&library| {
        Some(leak(PluginGame {
            library,
            tables: library.game?,
        }) as &dyn GameFactory)
    });
    Ok(Assembly {
        components: components.map(|(_, factory)| factory).collect(),
        games: games.collect(),
    })
}

/// The same for coverage, with no plugin open.
pub fn declarations(
    built_in: impl Iterator<Item = Declaration>,
    plugins: &[&Summary],
    ask: Ask,
) -> Result<Vec<Declaration>, String> {
    let stacked = stack(
        built_in.map(|declaration| (declaration, ())),
        plugins,
        ask,
        |_, _, _, _| (),
    )?;
    Ok(stacked.map(|(declaration, ())| declaration).collect())
}

fn stack<T: Copy>(
    built_in: impl Iterator<Item = (Declaration, T)>,
    plugins: &[&Summary],
    ask: Ask,
    make: impl Fn(usize, usize, Declaration, Option<(Declaration, T)>) -> T,
) -> Result<impl Iterator<Item = (Declaration, T)>, String> {
    refuse_overlap(plugins)?;
    let mut kinds = BTreeMap::from_iter(built_in.map(|kind| (kind.0.name, kind)));
    let all = plugins.iter().enumerate().flat_map(|(plugin, summary)| {
        summary
            .components
            .iter()
            .enumerate()
            .map(move |(component, declared)| (plugin, component, declared))
    });
    let mut all = Vec::from_iter(all);
    // A wrapper under a new name goes last, so that it has the others inside it.
    all.sort_by_key(|(.., declared)| declared.wraps.as_ref().map(|inner| *inner != declared.name));
    for (plugin, component, declared) in all {
        let inner = declared.wraps.as_ref().map(|name| {
            kinds.get(name.as_str()).cloned().ok_or(format!(
                "the component \"{}\" of the plugin \"{}\" wraps \"{name}\", and there is no such component",
                declared.name, plugins[plugin].name
            ))
        });
        let inner = inner.transpose()?;
        let within = inner
            .as_ref()
            .map(|(declaration, _)| declaration.clone())
            .unwrap_or_default();
        let declaration = merged(declared, within, [plugin, component], ask);
        kinds.insert(
            declaration.name,
            (
                declaration.clone(),
                make(plugin, component, declaration, inner),
            ),
        );
    }
    Ok(kinds.into_values())
}

/// Any number of plugins may wrap a component under its own name.
fn refuse_overlap(plugins: &[&Summary]) -> Result<(), String> {
    let mut givers = BTreeMap::new();
    for plugin in plugins {
        let own = plugin
            .components
            .iter()
            .filter(|declared| declared.wraps.as_ref() != Some(&declared.name));
        let things = own.map(|declared| format!("the component \"{}\"", declared.name));
        for thing in things.chain(plugin.gives_callables.then(|| "the four callables".into())) {
            match givers.insert(thing.clone(), &plugin.name) {
                Some(other) if *other == plugin.name => {
                    return Err(format!("the plugin \"{other}\" gives {thing} twice"));
                }
                Some(other) => {
                    return Err(format!(
                        "the plugins \"{other}\" and \"{}\" both give {thing}",
                        plugin.name
                    ));
                }
                None => {}
            }
        }
    }
    Ok(())
}

/// A wrapper's declaration joined with that of the component inside it. Its own inputs come
/// first, in their order.
fn merged(
    own: &Declared,
    inner: Declaration,
    [plugin, component]: [usize; 2],
    ask: Ask,
) -> Declaration {
    let text = |text: &String| &*text.clone().leak();
    let names = |own: &[String], inner: &[&'static str]| {
        &*Vec::from_iter(own.iter().map(text).chain(inner.iter().copied())).leak()
    };
    let inputs = own
        .inputs
        .iter()
        .enumerate()
        .map(|(input, (name, ignored, is_conditional))| {
            let declared = DeclaredInput::new(text(name), ignored.as_ref().map(text));
            let check = move |sending: &Sending| {
                let sending = (
                    sending.param.to_owned(),
                    sending.allowed_cvars.to_vec(),
                    sending.has_operation,
                );
                ask([plugin, component, input], sending).map(|why| &*why.leak())
            };
            if *is_conditional {
                declared.asking(leak(check))
            } else {
                declared
            }
        });
    let is_inherited = |input: &&DeclaredInput| {
        own.inputs
            .iter()
            .all(|(name, ..)| !name.eq_ignore_ascii_case(input.name))
    };
    Declaration {
        name: text(&own.name),
        keys: names(&own.keys, inner.keys),
        inputs: inputs
            .chain(inner.inputs.iter().filter(is_inherited).copied())
            .collect(),
        outputs: names(&own.outputs, inner.outputs),
    }
}

/// A declaration lives as long as the program, like the code that it describes.
fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}
