import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A stretch of network in front of a URL. When cut it goes silent, as dead Wi-Fi does, and closes nothing. */
export async function lan(to: string) {
  const sockets = new Set<Socket>();
  let up = true;

  function carry(from: Socket, onto: Socket) {
    sockets.add(from);
    from.on("data", (bytes) => up && onto.write(bytes));
    from.on("close", () => up && onto.end());
    from.on("error", () => {});
  }
  const server = createServer((near) => {
    const far = connect(Number(new URL(to).port), "127.0.0.1");
    carry(near, far);
    carry(far, near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  function reset() {
    for (const socket of sockets) socket.destroy();
    sockets.clear();
  }

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut() {
      up = false;
    },
    restore() {
      reset();
      up = true;
    },
    stop() {
      reset();
      server.close();
    },
  };
}
