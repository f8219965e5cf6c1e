// A browser's worker. Its first message says whether it is the judge or runs a student's code.

let inbox = new Uint8Array();
let written = "";
const host = {
  ...SETTINGS,
  read(buffer) {
    const part = inbox.subarray(0, buffer.length);
    buffer.set(part);
    inbox = inbox.subarray(part.length);
    return part.length;
  },
  cpuSeconds: () => performance.now() / 1000 / SETTINGS.slowness,
  sleep(seconds) {
    // A page that is opened from disk has no shared memory to wait on.
    for (const end = performance.now() + seconds * 1000; performance.now() < end; );
  },
};
const fromBase64 = (text) =>
  Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (c) => c.charCodeAt(0));

const roles = {
  async judge(packed) {
    const stream = new Blob([fromBase64(packed)]).stream();
    const image = await new Response(stream.pipeThrough(new DecompressionStream("gzip"))).blob();
    postMessage({ image });
    host.write = (bytes) => (written += new TextDecoder().decode(bytes));
    const python = await boot(unpack(new Uint8Array(await image.arrayBuffer())), host);
    const receive = entryPoint(python, "grader.sandbox.browser", "receive");
    return (message) => {
      [inbox, written] = [new TextEncoder().encode(JSON.stringify(message)), ""];
      receive();
      postMessage({ id: message.id, ...JSON.parse(written.slice(written.lastIndexOf("\n") + 1)) });
    };
  },

  async code(image) {
    host.write = (bytes) => postMessage({ heard: new TextDecoder().decode(bytes) });
    host.exit = (status) => {
      postMessage({ status });
      for (;;); // until the page ends this worker
    };
    const python = await boot(unpack(new Uint8Array(await image.arrayBuffer())), host);
    const answer = becomeWorker(python, host);
    return (request) => {
      inbox = fromBase64(request);
      answer();
    };
  },
};

let handler;
onmessage = async ({ data }) => {
  try {
    if (handler) (await handler)(data);
    else await (handler = roles[data.role](data.image));
  } catch (error) {
    postMessage({ failed: `${error?.message ?? error} ${written}` });
  }
};
