// A worker for student code under Deno, which is given no permission but to read the image.

const [imagePath, settings] = Deno.args;
const image = unpack(Deno.readFileSync(imagePath));
Deno.permissions.revokeSync({ name: "read" });

const { slowness, ...limits } = JSON.parse(settings);
const cell = new Int32Array(new SharedArrayBuffer(4));
const host = {
  ...limits,
  read: (buffer) => Deno.stdin.readSync(buffer) ?? Deno.exit(0),
  write(bytes) {
    try {
      while (bytes.length) bytes = bytes.subarray(Deno.stdout.writeSync(bytes));
    } catch {
      Deno.exit(1); // the judge is gone
    }
  },
  cpuSeconds() {
    const { user, system } = Deno.cpuUsage();
    return (user + system) / 1e6 / slowness;
  },
  sleep: (seconds) => Atomics.wait(cell, 0, 0, seconds * 1000),
  exit: (status) => Deno.exit(status < 0 ? 128 - status : status),
};
const answer = becomeWorker(await boot(image, host), host);
for (;;) answer();
