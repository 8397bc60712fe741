import type { CodedError } from "@docket-agent/core";
import pg from "pg";
import type { Database } from "./database.js";

/** Raised by `apply` when the database has no record of a batch that it acknowledged. */
export const lostCommitsState = "DK001";

const sqlState = (thrown: unknown) => (thrown instanceof pg.DatabaseError ? thrown.code : undefined);

/** No answer at all, a broken connection, a restart, a deadlock, no free connection, or a primary turned standby. */
export function isTransient(thrown: unknown): boolean {
  const state = sqlState(thrown);
  return state === undefined || /^(08|57P|40|53300|25006)/.test(state);
}

const certificateAdvice =
  "Docket checks the server's certificate and name, even with sslmode=require. For a private CA, add " +
  "sslrootcert=/path/to/ca.pem to ledger.url, and use the host name that is on the certificate. To check only what " +
  "psql would, add uselibpqcompat=true.";

export function missingLedger({ host, place }: Database): CodedError {
  const advice =
    "Check ledger.url and ledger.schema, or restore the database. If there never was one: docket ledger create";
  return host.error("ledger_missing", `Ledger refused: there is no whole ledger in ${place}.\n${advice}`);
}

export function toLedgerError(thrown: unknown, database: Database): CodedError {
  const { message, code } = thrown as NodeJS.ErrnoException;
  switch (sqlState(thrown)) {
    case "3F000": // schema
    case "42P01": // table
    case "42883": // function
      return missingLedger(database);
    case lostCommitsState:
      return database.damaged(
        "commits that were acknowledged are gone, as after a failover to a replica that was behind",
      );
    case "23505":
      return database.damaged("a stream has commits that its own row does not count");
    case "XX001":
    case "XX002":
      return database.damaged(`PostgreSQL found corruption: ${message}`);
    default: {
      const advice = /CERT|^UNABLE_TO_VERIFY/.test(code ?? "")
        ? certificateAdvice
        : "Check ledger.url, the user's rights and the server, then start again. Every acknowledged commit is there.";
      return database.host.error("ledger_stopped", `Could not use ${database.place}: ${message || code}\n${advice}`);
    }
  }
}
