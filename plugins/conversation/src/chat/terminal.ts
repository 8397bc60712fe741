import type { CommandContext } from "@docket-agent/core";
import { LineEditor } from "@docket-agent/kit/line-editor";
import type { Entry, Screen } from "../orders/orders.js";

const prompts = { ready: "> ", busy: "… " };

/** The chat at a terminal. Messages are printed above what is being typed. */
export class Terminal implements Screen {
  /** Called on Ctrl-C at an empty line. It says whether there was anything to stop. */
  onInterrupt: () => boolean = () => false;
  readonly #context: CommandContext;
  readonly #editor: LineEditor;
  readonly #typed: string[] = [];
  #wake = () => {};
  #question: Promise<string> | undefined;
  #answer: ((line: string) => void) | undefined;

  constructor(context: CommandContext) {
    this.#context = context;
    this.#editor = new LineEditor({
      output: process.stdout,
      prompt: prompts.busy,
      onInput: (input) => this.#entered(input),
      onInterrupt: () => this.#interrupted(),
      onClose: () => {
        this.#answer?.("");
        this.#wake();
      },
    });
  }

  show(_: Entry, text: string): void {
    this.#editor.above(() => this.#context.print(null, () => `${text}\n`));
  }

  async questionAnswered(): Promise<void> {
    while (this.#answer) await this.#question;
  }

  /** Only what is typed after the question is on the screen can answer it. */
  async confirm(question: string): Promise<boolean> {
    if (this.#editor.isClosed) return false;
    this.#editor.clear();
    this.#editor.setPrompt(question);
    this.#question = new Promise<string>((resolve) => {
      this.#answer = resolve;
    });
    const line = await this.#question;
    this.#answer = undefined;
    this.#editor.setPrompt(prompts.busy);
    return /^y(es)?$/i.test(line.trim());
  }

  /** The next input, or nothing once the operator has left. */
  async next(): Promise<string | undefined> {
    if (this.#typed.length === 0 && !this.#editor.isClosed) {
      this.#editor.setPrompt(prompts.ready);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    this.#editor.setPrompt(prompts.busy);
    return this.#typed.shift();
  }

  close(): void {
    this.#editor.close();
  }

  #entered(input: string): void {
    if (this.#answer) this.#answer(input);
    else this.#typed.push(input);
    this.#wake();
  }

  #interrupted(): void {
    if (this.#answer) this.#answer("");
    if (this.#editor.draft !== "") this.#editor.clear();
    else if (!this.#answer && !this.onInterrupt()) this.close();
  }
}
