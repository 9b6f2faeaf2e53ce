/** Where a line belongs, given the blocks and brackets that are open above it. */

export const STEP = 2;

/** What has been typed so far on a line that may have to move. One more letter undoes the move, as in `ending`. */
export const MOVES_LINE = /^\s*(?:(?:end|else|elif)\w?|[)\]}|=]|.*->)$/;

const CLOSERS = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
  ["do", "end"],
  ["fn", "end"],
]);
const ASKS_FOR_MORE = new Set("= -> <- => | |> || && & == != < <= > >= ++ + - * /".split(" "));
const CONTINUES_LINE_ABOVE = /^[|=]/;
const CLOSES = /^(?:(?:end|else|elif)(?![\p{L}\p{N}_])|[)\]}])/u;
const STARTS_BRANCH = /^(?!(?:let|mut|assert|def)\b)(?:'(?:[^'\\]|\\.)'|(?!\b(?:fn|do)\b)[^"#']|"(?:[^"\\]|\\.)*")*->/;

/** A block or a bracket that is open. The whole text is the outermost one. */
interface Frame {
  closer: string | null;
  /** The indentation of the line that opened it. */
  indent: number;
  /** The indentation of the line on which its current statement began. */
  statement: number;
  /** What the next `->` directly inside it starts. */
  arrow: "function" | "branch" | null;
  /** The indentation of the current branch's body, if that has lines of its own. */
  body: number | null;
  /** Whether the next `do` directly inside it is that of a `case`. */
  inCaseHeader: boolean;
  /** Whether it is that of an `elif`, and so opens nothing. */
  inElifHeader: boolean;
}

export class Layout {
  private enclosing: Frame[] = [];
  private frame = frameAt(0, null, null);
  /** What the last token leaves to the next line: nothing, the rest of a statement, or the body of a branch. */
  private awaited: "rest" | "body" | null = null;
  /** What a block that opens now is indented from: this line, or the line that opened what has since closed. */
  private anchor = 0;

  copy(): Layout {
    const frames = { frame: { ...this.frame }, enclosing: this.enclosing.map((frame) => ({ ...frame })) };
    return Object.assign(new Layout(), this, frames);
  }

  /** The column for a line that comes next and holds `text`. */
  indentation(text: string): number {
    const { closer, indent, statement, arrow, body } = this.frame;
    if (CLOSES.test(text)) return indent;
    if (this.awaited || CONTINUES_LINE_ABOVE.test(text)) return statement + STEP;
    if (arrow === "branch" && body !== null && !STARTS_BRANCH.test(text)) return body;
    // Outside every block a line follows the statement above, as the variants of `%%bench` need.
    return closer ? indent + STEP : statement;
  }

  startLine(indent: number, text: string): void {
    this.anchor = indent;
    if (this.awaited === "body") this.frame.body = indent;
    if (this.awaited !== "rest" && !CONTINUES_LINE_ABOVE.test(text)) this.frame.statement = indent;
    if (this.awaited === null && STARTS_BRANCH.test(text)) this.frame.body = null;
  }

  take(kind: string): void {
    const closer = CLOSERS.get(kind);
    this.awaited = ASKS_FOR_MORE.has(kind) ? "rest" : null;
    if (kind === "do" && this.frame.inElifHeader && !this.frame.inCaseHeader) this.frame.inElifHeader = false;
    else if (closer) this.open(kind, closer);
    else if (kind === "elif") this.frame.inElifHeader = true;
    else if (kind === "case") this.frame.inCaseHeader = true;
    else if (kind === "->") this.takeArrow();
    else this.close(kind);
  }

  private open(opener: string, closer: string): void {
    const hasBranches = opener === "do" && this.frame.inCaseHeader;
    if (hasBranches) this.frame.inCaseHeader = false;
    this.enclosing.push(this.frame);
    this.frame = frameAt(this.anchor, closer, hasBranches ? "branch" : opener === "fn" ? "function" : null);
  }

  private takeArrow(): void {
    if (this.frame.arrow === "branch") {
      this.awaited = "body";
    } else if (this.frame.arrow === "function") {
      this.frame.arrow = null;
      this.awaited = null;
    }
  }

  /** Text is often unfinished, so a closer also ends whatever was left open inside its frame. */
  private close(kind: string): void {
    if (this.frame.closer !== kind && !this.enclosing.some((frame) => frame.closer === kind)) return;
    let closed: Frame;
    do {
      closed = this.frame;
      this.frame = this.enclosing.pop() ?? closed;
    } while (closed.closer !== kind);
    this.anchor = closed.indent;
  }
}

function frameAt(indent: number, closer: string | null, arrow: Frame["arrow"]): Frame {
  return { closer, indent, statement: indent, arrow, body: null, inCaseHeader: false, inElifHeader: false };
}
