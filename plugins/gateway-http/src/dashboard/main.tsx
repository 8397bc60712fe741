import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Overview } from "../board.js";
import { HostPage } from "./host/page.js";
import { NewTask } from "./new-task.js";
import { Notices } from "./parts/notices.js";
import { hasSession, signOut, toSignIn } from "./state/api.js";
import { keepFocusIn, useAddress } from "./state/browser.js";
import { dropDraftsOfGoneTasks } from "./state/gone-tasks.js";
import { announce } from "./state/notices.js";
import { usePolled } from "./state/queries.js";
import { TaskPage } from "./task/page.js";
import { Home } from "./tasks/home.js";
import { TaskList } from "./tasks/list.js";

function Page({ overview }: { overview: Overview | undefined }) {
  const { path, query } = useAddress();
  const id = /^\/tasks\/([^/]+)/.exec(path)?.[1];
  if (id) return <TaskPage key={id} id={id} hold={overview?.holds.find(({ task }) => task === id)} />;
  if (path === "/tasks") return <TaskList query={query} counts={overview?.counts} />;
  if (path === "/host") return <HostPage query={query} />;
  return path === "/new" ? <NewTask /> : <Home key={path} overview={overview} hasAll={path === "/needs"} />;
}

const leave = () =>
  signOut().catch(() => announce({ kind: "refused", text: "You are still signed in: no answer came." }));

function App() {
  const { path } = useAddress();
  const { value: overview, error } = usePolled<Overview>("overview");
  const needing = overview?.needing ?? 0;
  useLayoutEffect(() => {
    document.title = needing > 0 ? `(${needing}) Docket` : "Docket";
  }, [needing]);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    // This browser is signed in already, so the ticket only has to leave its history.
    if (path.startsWith("/sign-in/")) location.replace("#/");
  }, [path]);
  const link = (to: string) => ({ href: `#${to}`, "aria-current": path === to ? ("page" as const) : undefined });
  return (
    <>
      <header>
        <nav class="row" aria-label="Main">
          <a class="brand" {...link("/")}>
            Docket
            {needing > 0 && (
              <span class="badge">
                {needing}
                <span class="unseen"> {needing === 1 ? "needs" : "need"} you</span>
              </span>
            )}
          </a>
          <a class="tab" {...link("/tasks")}>
            Tasks
          </a>
          <a class="tab" {...link("/host")}>
            Host
          </a>
          <span class="grow" />
          <a class="button" {...link("/new")}>
            New task
          </a>
        </nav>
      </header>
      <main>
        <Page overview={overview} />
      </main>
      <footer>
        <button type="button" class="quiet" onClick={leave}>
          Sign out
        </button>
      </footer>
      <Notices outage={error} />
    </>
  );
}

const root = document.getElementById("app") as HTMLElement;
if (hasSession()) {
  keepFocusIn(root);
  render(<App />, root);
  void dropDraftsOfGoneTasks();
} else toSignIn();
