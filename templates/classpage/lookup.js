// Finds a student's variant among the data in this page, as grader/classpage/lookup.py laid it out.

const PRIMES = [];
for (let number = 2; PRIMES.length < 64; number++) if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);
const firstBits = (root) => ((root % 1) * 2 ** 32) | 0;
const turned = (word, by) => (word >>> by) | (word << (32 - by));

// Browsers offer their own SHA-256 only to pages from disk or over HTTPS.
function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(64 * Math.ceil((bytes.length + 9) / 64));
  padded.set([...bytes, 0x80]);
  const view = new DataView(padded.buffer);
  view.setUint32(padded.length - 4, 8 * bytes.length);
  let hash = PRIMES.slice(0, 8).map((prime) => firstBits(Math.sqrt(prime)));
  for (let start = 0; start < padded.length; start += 64) {
    const words = Array.from({ length: 16 }, (_, at) => view.getInt32(start + 4 * at));
    let state = hash;
    PRIMES.forEach((prime, at) => {
      const [x, y] = [words[at - 15], words[at - 2]];
      const spread = (turned(x, 7) ^ turned(x, 18) ^ (x >>> 3)) + (turned(y, 17) ^ turned(y, 19) ^ (y >>> 10));
      words[at] ??= (words[at - 16] + words[at - 7] + spread) | 0;
      const [a, b, c, d, e, f, g, h] = state;
      const one = h + (turned(e, 6) ^ turned(e, 11) ^ turned(e, 25)) + ((e & f) ^ (~e & g)) + firstBits(Math.cbrt(prime)) + words[at];
      const two = (turned(a, 2) ^ turned(a, 13) ^ turned(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      state = [(one + two) | 0, a, b, c, (d + one) | 0, e, f, g];
    });
    hash = hash.map((word, at) => (word + state[at]) | 0);
  }
  return hash.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

const stored = (id) => document.getElementById(id).textContent;

function unpacked(id) {
  const packed = stored(`data-${id}`);
  const bytes = Uint8Array.fromBase64?.(packed) ?? Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

// The slot and texts of whoever has this id or address, if anyone has.
export async function variantOf(identifier) {
  const { salt, digits, places } = JSON.parse(stored("lookup"));
  const place = places[sha256(salt + identifier.normalize("NFKC").trim().toLowerCase()).slice(0, digits)];
  if (!place) return null;
  const [group, slot] = place;
  const { pieces, students } = await unpacked(group).json();
  const whole = ([name, numbers]) => [name, numbers.map((number) => pieces[number]).join("")];
  const texts = new Map(Object.entries(students[slot]).map(whole));
  const bytes = Array.from(new TextEncoder().encode(texts.get("problems.json")), (byte) => String.fromCharCode(byte));
  texts.set("submission.ipynb", texts.get("submission.ipynb").replace("\0", btoa(bytes.join(""))));
  return { slot, texts };
}

// The files that every student gets.
export const commonNames = () => JSON.parse(stored("files"));
export const commonFile = (name) => unpacked(`file-${commonNames().indexOf(name)}`).blob();
