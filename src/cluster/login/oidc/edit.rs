//! Puts new tokens into a kubeconfig's text, and leaves its comments, order and quoting as they are.

use kube::config::Kubeconfig;
use serde_json::json;

use super::settings::{ID_TOKEN, REFRESH_TOKEN, Settings, Tokens};
use crate::yaml::{Entry, Limits, Node, Position, Reader, Value};

/// Ample for any kubeconfig, and shallow enough for the stack of a runtime's thread.
const LIMITS: Limits = Limits { depth: 64, expansion: 16 << 20 };

pub fn settings_in(text: &str, user: &str) -> Option<Settings> {
    settings_of(&mut Kubeconfig::from_yaml(text).ok()?, user).cloned()
}

/// `None` unless the result reads back as the same kubeconfig with only these tokens changed.
pub fn with_tokens(text: &str, user: &str, tokens: &Tokens) -> Option<String> {
    let mut expected = Kubeconfig::from_yaml(text).ok()?;
    let mut edited = text.to_owned();
    for (key, token) in [(ID_TOKEN, &tokens.id_token), (REFRESH_TOKEN, &tokens.refresh_token)] {
        let Some(token) = token else { continue };
        settings_of(&mut expected, user)?.insert(key.to_owned(), token.clone());
        edited = with_setting(&edited, user, key, token)?;
    }
    let meaning = |kubeconfig| serde_json::to_value::<Kubeconfig>(kubeconfig).ok();
    (meaning(Kubeconfig::from_yaml(&edited).ok()?)? == meaning(expected)?).then_some(edited)
}

fn settings_of<'a>(kubeconfig: &'a mut Kubeconfig, user: &str) -> Option<&'a mut Settings> {
    let named = kubeconfig.auth_infos.iter_mut().find(|named| named.name == user)?;
    Some(&mut named.auth_info.as_mut()?.auth_provider.as_mut()?.config)
}

/// The value is written as a JSON string, which means the same in YAML whatever it holds.
fn with_setting(text: &str, user: &str, key: &str, value: &str) -> Option<String> {
    let settings = find_settings(text, user)?;
    let Value::Map(entries) = &settings.value else { return None };
    if let Some(entry) = entries.iter().find(|entry| entry.key == key) {
        let (before, after) = around_value(text, entry)?;
        return Some(format!("{before} {}{after}", json!(value)));
    }
    let first = entries.first()?;
    let (before, after) = split_at(text, first.at)?;
    let is_in_braces = split_at(text, settings.at)?.1.starts_with('{');
    Some(match is_in_braces {
        true => format!("{before}{}: {}, {after}", json!(key), json!(value)),
        false => format!("{before}{key}: {}\n{}{after}", json!(value), " ".repeat(first.at.column - 1)),
    })
}

fn find_settings(text: &str, user: &str) -> Option<Node> {
    let mut reader = Reader::new(text, LIMITS).ok()?;
    while let Some(document) = reader.document(&mut Some).ok()? {
        if let Some(Value::List(users)) = document.get("users").map(|users| &users.value)
            && let Some(named) = users.iter().find(|named| named.get("name").and_then(Node::text) == Some(user))
        {
            return named.get("user")?.get("auth-provider")?.get("config").cloned();
        }
    }
    None
}

/// The text up to the entry's colon, and the text after its value, which may be plain, quoted or folded.
fn around_value<'a>(text: &'a str, entry: &Entry) -> Option<(&'a str, &'a str)> {
    let (_, from_colon) = split_at(text, entry.at)?.1.split_once(':')?;
    let before = text.strip_suffix(from_colon)?;
    let after = match entry.node.text()?.trim() {
        "" => from_colon.trim_start().strip_prefix(['"', '\''])?,
        old => from_colon.split_once(old)?.1,
    };
    Some((before, after.strip_prefix(['"', '\'']).unwrap_or(after)))
}

fn split_at(text: &str, at: Position) -> Option<(&str, &str)> {
    let line_start: usize = text.split_inclusive('\n').take(at.line - 1).map(str::len).sum();
    let (within_line, _) = text.get(line_start..)?.char_indices().nth(at.column - 1)?;
    text.split_at_checked(line_start + within_line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn renewed(text: &str) -> Option<String> {
        with_tokens(text, "me", &Tokens { id_token: Some("i.2".into()), refresh_token: Some("*r #2".into()) })
    }

    fn in_block_style(settings: &str) -> String {
        let head = "# café\nusers:\n- name: me\n  user:\n    auth-provider:\n      name: oidc\n      config:";
        format!("{head}\n        {}\nkind: Config # the end\n", settings.replace('\n', "\n        "))
    }

    #[test]
    fn replaces_tokens_however_they_are_quoted() {
        let expected = in_block_style("id-token: \"i.2\"\nrefresh-token: \"*r #2\" # mine");
        for id_token in ["i.1", "'i.1'", "\"i.1\"", ">-\n  i.1", "|\n  i.1", "\"\"", "''"] {
            let text = in_block_style(&format!("id-token: {id_token}\nrefresh-token: token # mine"));
            assert_eq!(renewed(&text).as_ref(), Some(&expected), "{id_token}");
        }
    }

    #[test]
    fn adds_an_id_token_that_was_missing() {
        let expected = in_block_style("id-token: \"i.2\"\nrefresh-token: \"*r #2\"");
        assert_eq!(renewed(&in_block_style("refresh-token: r1")), Some(expected));
    }

    #[test]
    fn keeps_json_as_json() {
        let json = |settings| {
            format!(
                r#"{{"é":1,"users":[{{"name":"me","user":{{"auth-provider":{{"name":"oidc","config":{settings}}}}}}}]}}"#
            )
        };
        let expected = json(r#"{"id-token": "i.2", "refresh-token": "*r #2"}"#);
        assert_eq!(renewed(&json(r#"{"refresh-token":"r1"}"#)), Some(expected));
    }

    #[test]
    fn keeps_windows_line_ends_and_earlier_documents() {
        let file =
            |settings| format!("users: [{{name: other}}]\n---\n{}", in_block_style(settings)).replace('\n', "\r\n");
        let expected = file("id-token: \"i.2\"\nrefresh-token: \"*r #2\"");
        assert_eq!(renewed(&file("id-token: i.1\nrefresh-token: r1")), Some(expected));
    }

    #[test]
    fn declines_an_edit_that_would_change_another_user() {
        let text = "users:
- {name: other, user: {auth-provider: {name: oidc, config: &shared {id-token: i.1, refresh-token: r1}}}}
- {name: me, user: {auth-provider: {name: oidc, config: *shared}}}";
        assert_eq!(settings_in(text, "me").map(|settings| settings.len()), Some(2));
        assert_eq!(renewed(text), None);
    }
}
