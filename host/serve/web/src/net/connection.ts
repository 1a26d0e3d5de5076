// The socket to the authority.

import { decode } from "@msgpack/msgpack";
import type { Packet } from "../generated/records";
import { greeting } from "./identity";
import type { Notice, Request } from "./protocol";

/** The server says something each second. After so many silent ones, it is taken to hang. */
const PATIENCE = 3;

export interface Listener {
  packet(packet: Packet): void;
  notice(notice: Notice): void;
  /** `why` is empty if the server gave no reason. */
  closed(why: string): void;
}

export type Ask = (request: Request) => void;

export class Connection {
  private socket: WebSocket | undefined;
  private listener: Listener | undefined;
  /** What has come before the page was ready for it. */
  private readonly waiting: ((listener: Listener) => void)[] = [];
  private silentSeconds = 0;

  readonly ask: Ask = (request) => {
    if (this.socket?.readyState === WebSocket.OPEN) {
      this.socket.send(JSON.stringify(request));
    }
  };

  isStarted(): boolean {
    return this.socket !== undefined;
  }

  open(): void {
    this.socket = new WebSocket(`socket?${greeting()}`);
    this.socket.binaryType = "arraybuffer";
    // Seconds are counted and not measured, so that a page that was itself held up blames nobody.
    const watch = setInterval(() => {
      this.silentSeconds += 1;
      if (this.silentSeconds > PATIENCE) {
        this.listener?.notice({ silent: true });
      }
    }, 1000);
    this.socket.onclose = (event) => {
      clearInterval(watch);
      this.tell((listener) => listener.closed(event.reason));
    };
    this.socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (this.silentSeconds > PATIENCE) {
        this.listener?.notice({ silent: false });
      }
      this.silentSeconds = 0;
      if (typeof data === "string") {
        this.tell((listener) => listener.notice(JSON.parse(data)));
      } else {
        this.tell((listener) => listener.packet(decode(data) as Packet));
      }
    };
  }

  listen(listener: Listener): void {
    this.listener = listener;
    for (const news of this.waiting.splice(0)) {
      news(listener);
    }
  }

  private tell(news: (listener: Listener) => void): void {
    if (this.listener) {
      news(this.listener);
    } else {
      this.waiting.push(news);
    }
  }
}
