// The menu that the game offers. Its choices are buttons, and have the number keys.

import type { Ask } from "../net/connection";
import type { Replica } from "../net/replica";
import { button, fill, make } from "./dom";

/** The keys 1 to 9 choose, and 0 turns the page. */
const PAGE_LENGTH = 9;

export class Menu {
  private page = 0;
  private key: string | undefined;

  constructor(
    private readonly replica: Replica,
    private readonly ask: Ask,
  ) {}

  /** Returns false if no menu is open. */
  press(number: number): boolean {
    const { menu } = this.replica.own;
    if (!menu) {
      return false;
    }
    const [key, , choices] = menu;
    if (number === 0) {
      this.page = (this.page + 1) % Math.max(1, Math.ceil(choices.length / PAGE_LENGTH));
    } else {
      this.ask({ choose: { menu: key, choice: this.page * PAGE_LENGTH + number - 1 } });
    }
    return true;
  }

  update(): void {
    const [key, title = "", choices = []] = this.replica.own.menu ?? [];
    if (key !== this.key || this.page * PAGE_LENGTH >= choices.length) {
      this.key = key;
      this.page = 0;
    }
    const shown = choices.slice(this.page * PAGE_LENGTH, (this.page + 1) * PAGE_LENGTH);
    const entry = (number: number, text: string): HTMLElement => {
      const element = button("", text, () => this.press(number));
      element.prepend(make("kbd", "", `${number}`));
      return element;
    };
    fill("menu", [key, title, shown], () => {
      const entries = shown.map((choice, place) => entry(place + 1, choice));
      const more = choices.length > PAGE_LENGTH ? [entry(0, "More")] : [];
      return key === undefined ? [] : [make("div", "", make("h2", "", title), ...entries, ...more)];
    });
  }
}
