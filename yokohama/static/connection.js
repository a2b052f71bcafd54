// A WebSocket that reconnects, also when the network drops its traffic and nothing closes it.

const SILENT_SECONDS = 4; // the server pings every second
const RETRY_MS = 1000;

export class Connection {
  // `onLost` is called before each new attempt.
  constructor(url, onMessage, onLost) {
    Object.assign(this, { url, onMessage, onLost, socket: null, silence: 0, isEnded: false });
    // Ticks are counted rather than timed, since a browser slows the timers of a hidden tab.
    setInterval(() => this.socket && ++this.silence > SILENT_SECONDS && this.drop(), 1000);
  }

  open() {
    this.silence = 0;
    this.socket = new WebSocket(this.url);
    this.socket.onclose = () => this.drop();
    this.socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.silence = 0;
      if (message.message_type === "ping") this.send({ message_type: "pong" });
      if (message.message_type === "disconnect") this.isEnded = true;
      this.onMessage(message);
    };
  }

  // Closing a dead socket takes minutes, so it is not waited for.
  drop() {
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = null;
    this.onLost();
    if (!this.isEnded) setTimeout(() => this.isEnded || this.open(), RETRY_MS);
  }

  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  // Give up the seat, and call `then` once the server has heard, or has had time to.
  leave(then) {
    Object.assign(this, { isEnded: true, onMessage: () => {}, onLost: then });
    if (this.socket?.readyState !== WebSocket.OPEN) return then();
    this.send({ message_type: "disconnect" });
  }
}
