//! What answers at each address: the page, the map's files, and the socket.

use crate::downloads::Downloads;
use crate::guard::Guard;
use crate::line::{self, Greeting, News};
use crate::{MapFiles, Mode};
use axum::Router;
use axum::extract::{Path, Query, Request, State, WebSocketUpgrade};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

const PAGE: [(&str, &str, &str); 4] = [
    ("/", "text/html", include_str!("../web/index.html")),
    ("/page.css", "text/css", include_str!("../web/page.css")),
    ("/hud.css", "text/css", include_str!("../web/hud.css")),
    (
        "/page.js",
        "text/javascript",
        include_str!(concat!(env!("OUT_DIR"), "/web/page.js")),
    ),
];

/// The browser itself then refuses anything from the network, and any script but ours.
const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; connect-src 'self' blob:; frame-ancestors 'none'";

struct Site {
    guard: Guard,
    files: MapFiles,
    downloads: Downloads,
    idle_limit: Duration,
    news: Sender<News>,
}

pub(crate) fn router(
    guard: Guard,
    files: MapFiles,
    mode: Mode,
    idle_limit: Duration,
    news: Sender<News>,
) -> Router {
    let mode = serde_json::json!(mode).to_string();
    let site = Arc::new(Site {
        guard,
        files,
        downloads: Downloads::default(),
        idle_limit,
        news,
    });
    PAGE.into_iter()
        .fold(Router::new(), |router, (path, media, text)| {
            router.route(path, get(([(header::CONTENT_TYPE, media)], text)))
        })
        .route("/map/{name}", get(file))
        .route(
            "/mode",
            get(([(header::CONTENT_TYPE, "application/json")], mode)),
        )
        .route("/socket", get(socket))
        .layer(middleware::from_fn_with_state(site.clone(), admit))
        .with_state(site)
}

async fn admit(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    if let Err(why) = site.guard.admit(request.headers()) {
        return (StatusCode::FORBIDDEN, why).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        ("content-security-policy", POLICY),
        ("cross-origin-resource-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("cache-control", "no-store"),
    ] {
        let headers = response.headers_mut();
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn file(State(site): State<Arc<Site>>, Path(name): Path<String>) -> Response {
    let Some((path, media)) = site.files.get(&name) else {
        return (StatusCode::NOT_FOUND, "the map has no such file").into_response();
    };
    match site.downloads.read(path).await {
        Ok(bytes) => ([(header::CONTENT_TYPE, media)], bytes).into_response(),
        Err(error) => (StatusCode::NOT_FOUND, error.to_string()).into_response(),
    }
}

async fn socket(
    State(site): State<Arc<Site>>,
    Query(greeting): Query<Greeting>,
    upgrade: WebSocketUpgrade,
) -> Response {
    upgrade
        .max_message_size(line::LONGEST_MESSAGE)
        .max_frame_size(line::LONGEST_MESSAGE)
        .on_upgrade(move |socket| {
            line::attend(socket, greeting, site.idle_limit, site.news.clone())
        })
}
