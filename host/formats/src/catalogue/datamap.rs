//! SourceMod's `sm_dump_datamaps`: every class that a server can create.

use super::{ClassDef, KeyDef};

/// The classes in a dump; none if the text is something else.
pub fn parse(text: &str) -> Vec<ClassDef> {
    let mut classes: Vec<ClassDef> = Vec::new();
    for line in text.lines() {
        if let Some(field) = line.trim_start().strip_prefix("- ") {
            if let Some(class) = classes.last_mut() {
                add_field(class, field);
            }
        } else if let [_network_class, "-", name] = line.split_whitespace().collect::<Vec<_>>()[..]
        {
            let name = name.to_owned();
            classes.push(ClassDef {
                name,
                ..ClassDef::default()
            });
        }
    }
    classes.retain(|class| class.keys.len() + class.inputs.len() + class.outputs.len() > 0);
    classes
}

/// Reads `m_flSpeed (Offset 264) (Save|Key)(4 Bytes) - speed`. Internal fields have no name.
fn add_field(class: &mut ClassDef, field: &str) {
    let Some((description, name)) = field.trim_end().rsplit_once(") - ") else {
        return;
    };
    let name = name.to_owned();
    let has = |flag: &str| {
        description
            .split(['(', ')', '|'])
            .skip(1)
            .any(|word| word == flag)
    };
    // Outputs are flagged as keys too.
    if has("Output") {
        class.outputs.push(name);
        return;
    }
    if has("Input") {
        class.inputs.push(name.clone());
    }
    if has("Key") {
        class.keys.push(KeyDef {
            name,
            ..KeyDef::default()
        });
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn flags_decide_what_a_field_is() {
        let classes = super::parse(
            "// Dump\r\nCLamp - my_lamp\r\n- m_rate (Offset 8) (Save|Key|Input)(4 Bytes) - rate\r\n\
             - m_OnLit (Save|Key|Output)(0 Bytes) - OnLit\r\n- m_inner (Offset 4) (Save)(4 Bytes)\r\n \
             Sub-Class Table (1 Deep): m_Box - CBox\r\n - m_solid (Offset 2) (Save|Key)(1 Bytes) - solid\r\n",
        );
        let [lamp] = &classes[..] else {
            panic!("{classes:?}")
        };
        let keys: Vec<_> = lamp.keys.iter().map(|key| key.name.as_str()).collect();
        assert_eq!(
            (lamp.name.as_str(), keys),
            ("my_lamp", vec!["rate", "solid"])
        );
        assert_eq!(
            (&lamp.inputs[..], &lamp.outputs[..]),
            (&["rate".to_owned()][..], &["OnLit".to_owned()][..])
        );
    }
}
