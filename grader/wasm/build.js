// Runs a Python script in an image that has no heap yet. Writes the script's output, then the
// heap and what is needed to restore it, to the three files named after the image's own.

const [imagePath, outputPath, heapPath, statePath] = Deno.args;
const image = unpack(Deno.readFileSync(imagePath));
const python = await boot(image, {
  write: (bytes) => Deno.stderr.writeSync(bytes),
  memoryBytes: Infinity,
});
const state = JSON.parse(new TextDecoder().decode(image.get("state")));

const before = python.HEAPU8.slice();
python._Py_InitializeEx(0);
python.FS.writeFile("/output", "");
const script = python.stringToNewUTF8(new TextDecoder().decode(image.get("script")));
if (python._PyRun_SimpleString(script)) Deno.exit(1);

// Freed memory still holds the files that passed through it, which would not compress.
const [top, freed] = [python._sbrk(0), []];
for (const size of [1 << 20, 1 << 16, 1 << 12, 1 << 8, 1 << 5]) {
  for (let block = 0; block + size < top; freed.push(block)) {
    block = python._malloc(size);
    python.HEAPU8.fill(0, block, block + size);
  }
}
freed.forEach((block) => python._free(block));

const handles = Object.entries(python.LDSO.loadedLibsByHandle).filter(([handle]) => handle > 0);
const late = handles.find(([, library]) => !state.libraries.includes(library.name));
if (late) throw new Error(`${late[1].name} is imported, but was not loaded first`);
for (const [handle] of handles) {
  const [copy, size] = new Uint32Array(python.HEAPU8.buffer, Number(handle) + 28, 2);
  python.HEAPU8.fill(0, copy, copy + size); // of its file, which dlopen keeps for other threads
}

const after = python.HEAPU8;
const contents = (block) => after.subarray(block * BLOCK, (block + 1) * BLOCK);
const blocks = [...Array(after.length / BLOCK).keys()].filter((block) =>
  contents(block).some((byte, index) => byte !== (before[block * BLOCK + index] ?? 0)),
);
Deno.writeFileSync(outputPath, python.FS.readFile("/output"));
Deno.writeFileSync(heapPath, await new Blob(blocks.map(contents)).bytes());
Deno.writeTextFileSync(
  statePath,
  JSON.stringify({
    ...state,
    blocks,
    handles: Object.fromEntries(handles.map(([handle, library]) => [handle, library.name])),
    memoryBytes: python.HEAPU8.length,
    layout: python.layout,
  }),
);
Deno.exit(0); // Pyodide leaves the event loop something to wait for
