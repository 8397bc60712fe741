/** The gateway's own error codes, with their HTTP statuses. Every other code is the operator API's. */
const refusals = {
  unauthorized: 401,
  host_refused: 403,
  origin_refused: 403,
  route_not_found: 404,
  input_invalid: 400,
  body_too_large: 413,
  backlog_full: 429,
  too_many_streams: 429,
  not_ready: 503,
  internal: 500,
} as const;

export const challenge = { "www-authenticate": 'Bearer realm="docket"' };

export function refuse(code: keyof typeof refusals, message: string): Response {
  const status = refusals[code];
  const headers: Record<string, string> = status === 401 ? challenge : status === 429 ? { "retry-after": "5" } : {};
  return Response.json({ error: { code, message } }, { status, headers });
}
