import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { McpProxy, type ProxyOptions } from "./proxy.ts";

/** Serves the proxy on standard input and output, until the input ends or a signal comes. */
export async function serveProxy(options: ProxyOptions): Promise<void> {
  const proxy = await McpProxy.open(options);
  try {
    const served = serveStdio(await proxy.describe());
    // Until here a signal ends this process at once, and the keeper ends a server that hangs as it starts.
    await new Promise((stop) => {
      for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(signal, stop);
      process.stdin.once("end", stop).once("close", stop);
    });
    await served.close();
  } finally {
    await proxy.close();
  }
}
