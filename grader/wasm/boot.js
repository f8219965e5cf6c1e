// Starts Python from an image (see image.py), in Deno or in a browser's worker.
//
// Only Pyodide's interpreter is used, and not its bridge to JavaScript. Python talks to its host
// through two devices: /dev/host carries bytes, and /dev/clock gives CPU time and sleeps.

const BLOCK = 4096; // the heap is saved as those of its blocks that starting Python changed
const BEAT_SIGNAL = 10; // SIGUSR1
const BEAT_MILLISECONDS = 50;

function unpack(bytes) {
  const start = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(4, start)));
  let offset = start;
  return new Map(sizes.map(([name, size]) => [name, bytes.subarray(offset, (offset += size))]));
}

// `host` has read(buffer), write(bytes), cpuSeconds(), sleep(seconds) and `memoryBytes`.
async function boot(image, host) {
  const state = JSON.parse(new TextDecoder().decode(image.get("state")));
  const compiled = await WebAssembly.compile(image.get("wasm"));
  const complain = (line) => host.write(new TextEncoder().encode(`\n${line}\n`));
  const python = await _createPyodideModule({
    API: { config: {}, runtimeEnv: {} },
    noInitialRun: true,
    print() {},
    printErr: complain,
    preRun: [(module) => Object.assign(module.ENV, state.environment)],
    instantiateWasm(imports, done) {
      const grow = imports.env.emscripten_resize_heap;
      imports.env.emscripten_resize_heap = (size) => size >>> 0 <= host.memoryBytes && grow(size);
      WebAssembly.instantiate(compiled, imports).then((instance) => done(instance, compiled));
    },
  });
  mount(python.FS, image, state.environment.HOME);
  addDevices(python.FS, host);
  // Loaded before anything else is allocated, each lands where it was when the heap was saved.
  for (const library of state.libraries) {
    python.loadDynamicLibrary(library, { global: false, nodelete: true }, {});
  }
  python.layout = [python.wasmTable.length, python._malloc(1 << 16)].join();
  if (image.has("heap")) restore(python, image.get("heap"), state);
  return python;
}

function mount(FS, image, home) {
  const folders = new Map();
  for (const [path, content] of image) {
    if (!path.startsWith("/")) continue;
    const cut = path.lastIndexOf("/");
    const folder = path.slice(0, cut);
    if (!folders.has(folder)) {
      FS.mkdirTree(folder);
      folders.set(folder, FS.lookupPath(folder).node);
    }
    const parent = folders.get(folder);
    const node = parent.node_ops.mknod(parent, path.slice(cut + 1), 0o100444, 0);
    Object.assign(node, { contents: content, usedBytes: content.length });
  }
  FS.mkdirTree(home);
  FS.chdir(home);
}

function addDevices(FS, host) {
  const view = (heap, offset, length) => new Uint8Array(heap.buffer, offset, length);
  const devices = {
    host: {
      read: (_, heap, offset, length) => host.read(view(heap, offset, length)),
      write: (_, heap, offset, length) => (host.write(view(heap, offset, length)), length),
    },
    clock: {
      read: (_, heap, offset) => (new DataView(heap.buffer).setFloat64(offset, host.cpuSeconds()), 8),
      write: (_, heap, offset) => (host.sleep(new DataView(heap.buffer).getFloat64(offset)), 8),
    },
  };
  Object.entries(devices).forEach(([name, operations], index) => {
    FS.registerDevice(FS.makedev(90, index), operations);
    FS.mkdev(`/dev/${name}`, FS.makedev(90, index));
  });
}

function restore(python, heap, state) {
  if (python.layout !== state.layout) throw new Error("the saved heap does not fit this engine");
  if (python.HEAPU8.length < state.memoryBytes) python.growMemory(state.memoryBytes);
  for (const [index, block] of state.blocks.entries()) {
    python.HEAPU8.set(heap.subarray(index * BLOCK, (index + 1) * BLOCK), block * BLOCK);
  }
  for (const [handle, library] of Object.entries(state.handles)) {
    python.LDSO.loadedLibsByHandle[handle] = python.LDSO.loadedLibsByName[library];
  }
}

// Finds a Python function of no arguments. What it returns is ignored.
function entryPoint(python, module, name) {
  const checked = (object) => {
    if (object) return object;
    python._PyErr_Print();
    throw new Error(`${module}.${name} failed`);
  };
  const loaded = checked(python._PyImport_ImportModule(python.stringToNewUTF8(module)));
  const found = checked(python._PyObject_GetAttrString(loaded, python.stringToNewUTF8(name)));
  return () => checked(python._PyObject_CallNoArgs(found));
}

// Makes this Python a worker for student code. Each call of the result answers one request.
// `host.exit(status)` never returns; as with a process, a negative status is a signal.
function becomeWorker(python, host) {
  limitWriting(python, host);
  let [polls, due] = [0, 0];
  // The interpreter looks here for a signal every few dozen instructions.
  python.Py_EmscriptenSignalBuffer = {
    get 0() {
      if (++polls % 64 || performance.now() < due) return 0;
      due = performance.now() + BEAT_MILLISECONDS;
      return BEAT_SIGNAL;
    },
    set 0(_) {},
  };
  entryPoint(python, "_sandbox.hosted", "start")();
  python.HEAPU8[python._Py_EMSCRIPTEN_SIGNAL_HANDLING] = 1;
  const answer = entryPoint(python, "_sandbox.hosted", "answer");
  const reportCrash = entryPoint(python, "_sandbox.hosted", "report_crash");
  return () => {
    try {
      answer();
    } catch (error) {
      try {
        reportCrash();
      } finally {
        host.exit(error?.name === "ExitStatus" ? error.status & 255 : -6);
      }
    }
  };
}

// Files live in this process's memory, so the limit on memory stands behind these two.
function limitWriting({ FS }, host) {
  const [write, make] = [FS.write, FS.mknod];
  let [bytes, files] = [0, 0];
  const stop = (what) => {
    host.write(new TextEncoder().encode(`\n["excess","${what}"]\n`));
    host.exit(1);
  };
  FS.write = (stream, buffer, offset, length, ...rest) => {
    if (FS.isFile(stream.node.mode) && (bytes += length) > host.diskBytes) stop("bytes");
    return write(stream, buffer, offset, length, ...rest);
  };
  FS.mknod = (...path) => {
    if (++files > host.maxFiles) stop("files");
    return make(...path);
  };
  for (const name of ["unlink", "rmdir"]) {
    const remove = FS[name];
    FS[name] = (path) => (remove(path), void files--);
  }
}
