// The keys and buttons that every player has, apart from those that move the body.

import { MathUtils } from "three";
import { isForTheMap } from "./controls";
import type { Ask } from "./net/connection";
import { giveUpSeat, ownName, rememberName } from "./net/identity";
import type { Page } from "./page";
import { byId } from "./ui/dom";
import { onKey, onPress, onToggle } from "./ui/toolbar";

export function bindPlayerKeys(page: Page, ask: Ask): void {
  const { replica, controls } = page;
  onToggle("mute", (on) => {
    page.sounds.isMuted = on;
  });
  onKey("Enter", () => {
    controls.letGo();
    page.messages.openChat();
  });
  // The body gets R too, as its reload button.
  onKey("KeyR", () => {
    const { weapons, held } = replica.own;
    const canReload = replica.myBody()?.isAlive && (weapons[held]?.loaded ?? null) !== null;
    if (!canReload) {
      ask("ask_respawn");
    }
  });
  bindNumbers(page, ask);
  bindScores(page);
  bindName(ask);
  if (!page.tools) {
    onPress("leave", () => {
      ask("leave");
      giveUpSeat();
      page.stop("You have left the game", "Reload the page to join again.");
    });
  }
}

/** A number answers an open menu. Otherwise it picks a weapon, or for a designer is a tool's key. */
function bindNumbers(page: Page, ask: Ask): void {
  const takeNumber = (event: KeyboardEvent): void => {
    const number = Number(/^Digit(\d)$/.exec(event.code)?.[1] ?? Number.NaN);
    if (Number.isNaN(number) || !isForTheMap(event) || event.repeat) {
      return;
    }
    if (page.menu.press(number)) {
      event.stopImmediatePropagation();
    } else if (!page.tools && number > 0) {
      ask({ weapon: number - 1 });
    }
  };
  addEventListener("keydown", takeNumber, { capture: true });
  addEventListener("wheel", ({ deltaY }) => {
    const { weapons, held } = page.replica.own;
    if (page.controls.hasMouse() && weapons.length > 1) {
      ask({ weapon: MathUtils.euclideanModulo(held + Math.sign(deltaY), weapons.length) });
    }
  });
}

/** While a button or a field has the focus, Tab moves that on, as it does on any page. */
function bindScores({ hud }: Page): void {
  addEventListener("keydown", (event) => {
    if (event.code === "Tab" && event.target === document.body && !event.shiftKey) {
      event.preventDefault();
      hud.wantsScores = true;
    }
  });
  addEventListener("keyup", ({ code }) => {
    hud.wantsScores &&= code !== "Tab";
  });
  addEventListener("blur", () => {
    hud.wantsScores = false;
  });
}

function bindName(ask: Ask): void {
  const field = byId<HTMLInputElement>("own-name");
  field.value = ownName();
  field.addEventListener("change", () => {
    rememberName(field.value);
    ask({ name: field.value });
    field.blur();
  });
}
