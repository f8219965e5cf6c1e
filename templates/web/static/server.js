// Requests to the server, each ending in one shape whatever happens.

const TIMEOUT = 15000;
export const csrf = document.querySelector("meta[name=csrf]").content;

// Resolves to the reply's fields with `ok` and `status`. Status 0: there was no reply.
export async function ask(url, body, { keepalive = false } = {}) {
  const isFile = body instanceof Blob;
  const headers = { "X-CSRF-Token": csrf };
  if (body !== undefined) {
    headers["Content-Type"] = isFile ? "application/octet-stream" : "application/json";
  }
  let status = 0;
  try {
    const response = await fetch(url, {
      method: body === undefined ? "GET" : "POST",
      body: isFile ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(isFile ? 4 * TIMEOUT : TIMEOUT),
      headers,
      keepalive,
    });
    status = response.status;
    return { ...(await response.json()), ok: response.ok, status };
  } catch {
    if (status === 413) return { ok: false, status, message: "That is too large to send." };
    return { ok: false, status: 0, message: "The server cannot be reached." };
  }
}

export const mayPassLater = (reply) => reply.status === 0 || reply.status === 429 || reply.status >= 500;

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
