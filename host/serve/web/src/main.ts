// Loads the map, and starts the page.

import { Designer } from "./designer";
import { loadMap } from "./map";
import { Connection } from "./net/connection";
import { hasHadSeat } from "./net/identity";
import { Page } from "./page";
import { askToJoin, dropCurtain, showProgress } from "./ui/curtain";
import { byId, write } from "./ui/dom";
import { loadImages } from "./view/images";
import { Scenery } from "./view/scenery";
import { Stage } from "./view/stage";

try {
  const connection = new Connection();
  // The server keeps a seat only briefly, and a large map takes longer than that to load.
  if (hasHadSeat()) {
    connection.open();
  }
  const isPlay = (await (await fetch("mode")).json()) === "play";
  for (const element of document.querySelectorAll(isPlay ? "[data-design]" : "[data-play]")) {
    element.remove();
  }

  const map = await loadMap();
  const { game, map: name, credit, environment } = map.manifest;
  document.title = `${name} · dotbsp`;
  write("name", `${game}/${name}`);
  write("credit", `by ${credit.author}`);
  byId("preview").hidden = !map.manifest.art?.not_for_shipping;
  showProgress(0.1);

  const stage = new Stage(byId("view"), environment, await loadImages(environment));
  const scenery = await Scenery.load(map, stage, (share) => showProgress(0.1 + 0.8 * share));
  const page = new Page(map, stage, scenery, connection.ask);
  page.tools = isPlay ? undefined : new Designer(map, page, connection.ask);
  await page.sounds.load();
  if (!connection.isStarted()) {
    if (isPlay) {
      await askToJoin(name, `A map by ${credit.author}`);
      page.controls.takeMouse();
    }
    connection.open();
  }
  connection.listen(page);
} catch (error) {
  dropCurtain("The map cannot be shown", error instanceof Error ? error.message : String(error));
}
