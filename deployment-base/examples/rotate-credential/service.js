// A stand-in for a billing API, on loopback. It accepts one key, and starts afresh each time that it is run.
import { appendFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { digest, fingerprint, newKey, save, vaultFile } from "./vault.js";

const auditLog = new URL("audit.log", import.meta.url);
const firstKey = newKey();
let accepted = digest(firstKey);

function audit(line) {
  appendFileSync(auditLog, `${line}\n`);
  console.log(line);
}

const server = createServer(async (request, response) => {
  const body = await text(request);
  const key = request.headers.authorization?.replace(/^Bearer /, "") ?? "";
  if (digest(key) !== accepted) {
    audit(`refused ${fingerprint(key)}`);
    response.statusCode = 401;
  } else if (request.method === "PUT" && request.url === "/key") {
    accepted = digest(body);
    audit(`rotated ${fingerprint(key)} ${fingerprint(body)}`);
  } else {
    audit(`accepted ${fingerprint(key)}`);
  }
  response.end();
});

server.listen(0, "127.0.0.1", () => {
  const url = `http://127.0.0.1:${server.address().port}`;
  writeFileSync(auditLog, "");
  save(vaultFile, { url, key: firstKey });
  console.log(`The billing service is at ${url}. Its key, ${fingerprint(firstKey)}, is in ${vaultFile}.`);
});
