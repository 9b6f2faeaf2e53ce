/** The checker on a site. It is to a worker what `checking_process.py` is to a process. */

import type { Checker, Question } from "../assist/checker";
import { type Python, Stopped } from "./python";

const MOST_MS = 30_000;

export function workerChecker(start: () => Python, mayStart: Promise<unknown>): Checker {
  let python: Python | null = null;
  let last = mayStart;

  const answer = async (question: Question) => {
    python ??= start();
    // One that could not be loaded is kept, or every pause in typing would fetch it again.
    if (await python.ready.then(() => false, Boolean)) return null;
    const timer = setTimeout(() => python?.terminate(new Stopped()), MOST_MS);
    try {
      return await python.ask(question);
    } catch {
      python = null;
      return null;
    } finally {
      clearTimeout(timer);
    }
  };

  return (question) => {
    last = last.then(() => answer(question));
    return last;
  };
}
