// Python for a page: the judge in one worker, and each run of a student's code in another.
//
//   const python = startPython({ worker, image });   both in base64; see sandbox/images.py
//   await python.call(text)   the judge's answer, as text; several calls may be under way
//   python.prepare()          gets a worker for code ready, so that the next run starts at once
//   python.stop()             ends all code that is running; those calls reject with "stopped"

function startPython(files) {
  const TICK = 50; // milliseconds between looks at running code
  const calls = new Map();
  let [count, spare] = [0, null];

  const bytes = Uint8Array.from(atob(files.worker), (c) => c.charCodeAt(0));
  const source = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")))
    .text()
    .then((text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" })));

  // Messages may be posted at once, and reach the worker in order.
  function spawn(role, image, listen) {
    const handle = { listen };
    const worker = Promise.all([source, image]).then(([address, image]) => {
      const started = new Worker(address);
      started.onmessage = ({ data }) => handle.listen(data);
      started.onerror = (error) => handle.listen({ failed: error.message ?? "no worker" });
      started.postMessage({ role, image });
      return started;
    });
    worker.catch((error) => handle.listen({ failed: error.message }));
    handle.post = (message) => worker.then((started) => started.postMessage(message));
    handle.end = () => {
      handle.listen = () => {};
      worker.then((started) => started.terminate());
    };
    return handle;
  }

  let [gotImage, failure] = [null, null];
  const image = new Promise((resolve) => (gotImage = resolve));
  const judge = spawn("judge", files.image, (reply) => {
    if (reply.image) return gotImage(reply.image);
    if (!reply.failed) return obey(calls.get(reply.id), reply);
    failure = reply.failed;
    for (const call of calls.values()) obey(call, { error: failure });
  });

  function prepare() {
    spare ??= spawn("code", image, () => (spare = null)); // it speaks first only to fail
  }

  function obey(call, reply) {
    if (!call) return;
    call.asking = false;
    for (const [command, request] of reply.commands ?? []) {
      if (command === "send") call.worker.post(request);
      else if (command === "end") call.worker.end();
      else startCode(call);
    }
    if ("result" in reply || "error" in reply) {
      calls.delete(call.id);
      call.worker?.end();
      if (call.worker) prepare();
      if ("error" in reply) call.reject(new Error(reply.error));
      else call.resolve(reply.result);
    } else if (call.heard || call.stop) ask(call);
    else call.timer = setTimeout(ask, TICK, call);
  }

  function startCode(call) {
    prepare();
    [call.worker, spare, call.heard, call.status] = [spare, null, "", null];
    call.worker.listen = ({ heard = "", status, failed }) => {
      call.heard += failed ? `\n${failed}\n` : heard;
      call.status ??= failed ? -6 : status;
      ask(call);
    };
  }

  function ask(call) {
    if (call.asking) return;
    clearTimeout(call.timer);
    judge.post({ id: call.id, heard: call.heard, status: call.status, stop: call.stop });
    [call.asking, call.heard] = [true, ""];
  }

  return {
    prepare,
    call(request) {
      if (failure) return Promise.reject(new Error(failure));
      return new Promise((resolve, reject) => {
        const id = ++count;
        calls.set(id, { id, resolve, reject, asking: true, heard: "" });
        judge.post({ id, request });
      });
    },
    stop() {
      for (const call of calls.values()) {
        call.stop = true; // one that is about to run code stops then
        if (call.worker) ask(call);
      }
    },
  };
}
