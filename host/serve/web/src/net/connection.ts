// The socket to the authority.

import { decode } from "@msgpack/msgpack";
import type { Packet } from "../generated/records";
import type { Notice, Request } from "./protocol";

export interface Listener {
  packet(packet: Packet): void;
  notice(notice: Notice): void;
  /** `why` is empty if the server gave no reason. */
  closed(why: string): void;
}

export type Ask = (request: Request) => void;

export class Connection {
  private socket: WebSocket | undefined;

  readonly ask: Ask = (request) => {
    if (this.socket?.readyState === WebSocket.OPEN) {
      this.socket.send(JSON.stringify(request));
    }
  };

  open(listener: Listener): void {
    this.socket = new WebSocket("socket");
    this.socket.binaryType = "arraybuffer";
    this.socket.onclose = (event) => listener.closed(event.reason);
    this.socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data === "string") {
        listener.notice(JSON.parse(data));
      } else {
        listener.packet(decode(data) as Packet);
      }
    };
  }
}
