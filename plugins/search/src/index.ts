import { join } from "node:path";
import type { Plugin, Service, TaskIndex } from "@docket-agent/core";
import { Loop } from "@docket-agent/kit/service";
import { Files } from "./files.js";
import { Search } from "./search.js";
import { WordIndex } from "./word-index.js";

const name = "search";
const [catchUpMs, sweepMs] = [10_000, 3_600_000];

export default {
  name,
  setup(host) {
    const { hooks, clock } = host;
    const words = new WordIndex(new Files(join(host.home, name)));
    let search: Search | undefined;
    const openIndex: TaskIndex["open"] = (source) => {
      search = new Search(source, words, host);
      return search;
    };

    const openService: Service["open"] = ({ operator, onForget }) => {
      onForget((tasks) => words.forget(tasks, false));
      const stopping = new AbortController();
      let loop: Loop | undefined;
      let [isStarting, sweptAt] = [true, Number.NEGATIVE_INFINITY];
      async function keepUp({ signal }: AbortController) {
        await words.look();
        // A home in which nobody has searched pays nothing.
        if (words.isEmpty) return;
        // The host opens the index for its first list with a filter.
        if (!search) await operator.list({ status: "running", limit: 1 });
        await search?.catchUp(signal);
        if (clock.now() < sweptAt + sweepMs) return;
        await search?.sweep(signal);
        sweptAt = clock.now();
      }
      return {
        async serve({ untilIdle }) {
          if (untilIdle) return;
          loop = new Loop(host, async () => {
            // A host that has just started has its tasks to take up first.
            if (!isStarting) await keepUp(stopping);
            isStarting = false;
            return catchUpMs;
          });
        },
        async close() {
          stopping.abort();
          await loop?.stop();
        },
      };
    };

    hooks.indexes.tap(name, (register) => register({ id: name, open: openIndex }));
    hooks.services.tap(name, (register) => register({ id: name, open: openService }));
  },
} satisfies Plugin;
