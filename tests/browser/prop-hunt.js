// Two pages play a round. The hunter faces a barrel on the left and the hider on the right.
// Usage: node prop-hunt.js ADDRESS

import assert from "node:assert/strict";
import { nextFrames, untilText, withBrowser } from "./browser.js";
import { cellsOf, lopsidedness } from "./pixels.js";
import { arrive, join, photograph, turn, wasSent } from "./player.js";

const [address] = process.argv.slice(2);
/** The part of the hunter's view that holds the barrel. The hider is in its mirror image. */
const BARREL = [0.42, 0.46, 0.48, 0.74];

async function brightest(page) {
  return Math.max(...(await cellsOf(page, [0, 0, 1, 1], 80, 48)).flat(2));
}

async function secondsLeft(page) {
  const [, minutes, seconds] = /(\d+):(\d\d)/.exec(await page.textContent("#clocks"));
  return 60 * minutes + Number(seconds);
}

/** Matches the record that ties a name to a body. */
function nameTag({ name }) {
  return new RegExp(`Named.{1,12}${name}`, "s");
}

await withBrowser(async (open) => {
  const players = [await arrive(open, address, "Ann"), await arrive(open, address, "Bob")];
  await photograph(players[0].page, "join");
  await join(players[0]);
  await untilText(players[0].page, "objective", /Waiting for another player/);
  assert.equal(await players[0].page.locator("#inspector, #facts, #fly, #pause").count(), 0);
  await join(players[1]);
  for (const { page } of players) await untilText(page, "clocks", /The hunt begins in/);
  const isAnnHunter = /hunter/.test(await players[0].page.textContent("#identity"));
  const [hunter, hider] = isAnnHunter ? players : players.toReversed();
  assert.match(await hider.page.textContent("#identity"), /You are a prop/);

  // The blind hunter sees nothing, and is not sent the hider.
  assert.match(await hunter.page.textContent("#situation"), /cannot see or move while the props/);
  assert.equal(await brightest(hunter.page), 0);
  assert((await brightest(hider.page)) > 40);
  await photograph(hunter.page, "blind");
  const [blindFrom, before] = [hunter.sent.length, await secondsLeft(hunter.page)];
  await untilText(hunter.page, "clocks", new RegExp(`0:0?${before - 2}|Time left`));
  assert((await secondsLeft(hunter.page)) !== before);
  await turn(hider, 0, 25);
  await untilText(hider.page, "prompt", /Press E to become this/);
  await photograph(hider.page, "prompt");
  await untilText(hunter.page, "clocks", /Time left/);
  const hunting = hunter.sent.findIndex((packet) => packet.includes("Time left"));
  assert(!wasSent({ sent: hunter.sent.slice(blindFrom, hunting) }, /Body|Placed|Moving/));

  // The hider looks like a person, and then like the barrel.
  await nextFrames(hunter.page);
  const [asPerson, leftAtFirst] = [
    await lopsidedness(hunter.page, BARREL),
    await secondsLeft(hunter.page),
  ];
  await photograph(hunter.page, "person");
  await hider.page.keyboard.press("KeyE");
  while (!wasSent(hunter, /Dressed.{1,20}Prop/s)) await nextFrames(hunter.page);
  await untilText(hunter.page, "clocks", new RegExp(`^(?!.*:${leftAtFirst % 60}$)`));
  const asProp = await lopsidedness(hunter.page, BARREL);
  await photograph(hunter.page, "disguised");
  await photograph(hider.page, "wearing");
  assert(asPerson > 12 && asProp < 4, `${asPerson} ${asProp}`);
  assert((await secondsLeft(hunter.page)) < leftAtFirst);

  // Only the hider was sent their name tag, what they wear, and their side's words.
  assert.equal(await hunter.page.textContent("#labels"), "");
  for (const secret of [nameTag(hider), /wearing/, /Press E to become this/]) {
    assert.deepEqual([wasSent(hider, secret), wasSent(hunter, secret)], [true, false], `${secret}`);
  }
  assert(wasSent(hider, nameTag(hunter)));

  await hunter.page.keyboard.press("KeyR");
  await turn(hunter, 10, 11);
  await hunter.page.mouse.down();
  await untilText(hunter.page, "banners", /The hunters win/);
  await hunter.page.mouse.up();
  await untilText(hider.page, "situation", /You died/);
  await untilText(hider.page, "feed", new RegExp(`${hunter.name} killed ${hider.name}`));
  assert.match(await hider.page.textContent("#scores"), /Rounds won: hunters 1/);
  await photograph(hider.page, "over");

  await hunter.page.reload();
  await untilText(hunter.page, "identity", new RegExp(hunter.name));
  await hunter.page.keyboard.down("Tab");
  await untilText(hunter.page, "scores", new RegExp(`${hunter.name}[^0-9]*3`));
});
