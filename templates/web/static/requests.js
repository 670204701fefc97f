// Talking to the server from a page.

export const csrfToken = document.querySelector("meta[name=csrf-token]").content;
export const UNREACHABLE = "handprop cannot be reached. Check the connection, and try again.";

/** GET, or POST a FormData or anything that JSON holds. A failure's message says what to do next. */
export async function ask(url, body, options = {}) {
  const headers = { Accept: "application/json", "X-CSRFToken": csrfToken };
  if (body !== undefined && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response;
  try {
    response = await fetch(url, { method: body === undefined ? "GET" : "POST", headers, body, ...options });
  } catch {
    throw new Error(UNREACHABLE);
  }
  const reply = await response.json().catch(() => ({ error: UNREACHABLE }));
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}
