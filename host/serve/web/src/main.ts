// Loads the map, and starts the page.

import { loadMap } from "./map";
import { Page } from "./page";
import { dropCurtain, showProgress } from "./ui/curtain";
import { byId, write } from "./ui/dom";
import { listLacks } from "./ui/lacks";
import { Scenery } from "./view/scenery";
import { Stage } from "./view/stage";

try {
  const map = await loadMap();
  const { game, map: name, credit, environment } = map.manifest;
  document.title = `${name} · dotbsp`;
  write("name", `${game}/${name}`);
  write("credit", `by ${credit.author}`);
  listLacks(map);
  showProgress(0.1);

  const stage = new Stage(byId("view"), environment);
  const scenery = await Scenery.load(map, stage, (share) => showProgress(0.1 + 0.8 * share));
  await new Page(map, stage, scenery).start();
} catch (error) {
  dropCurtain("The map cannot be shown", error instanceof Error ? error.message : String(error));
}
