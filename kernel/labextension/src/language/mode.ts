/** Pellucid for CodeMirror: colours, indentation, comments and folding. */

import {
  foldService,
  HighlightStyle,
  indentUnit,
  LanguageSupport,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { python } from "@codemirror/legacy-modes/mode/python";
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { tags } from "@lezer/highlight";

import { Layout, MOVES_LINE, STEP } from "./layout";
import { readToken, startsLine } from "./tokens";

interface State {
  layout: Layout;
  /** The kind of the last token. */
  previous: string;
  /** A magic's line is no part of the program, and so opens and closes nothing. */
  inMagic: boolean;
  /** The state of Python's mode, which takes over after `%%python`. */
  python: unknown;
}

const language = StreamLanguage.define<State>({
  name: "pellucid",
  startState: () => ({ layout: new Layout(), previous: "", inMagic: false, python: null }),
  copyState: (state) => ({ ...state, layout: state.layout.copy(), python: state.python && copyOf(state.python) }),
  token: (stream, state) => (state.python ? python.token(stream, state.python) : token(stream, state)),
  indent: (state, text, context) =>
    state.python ? (python.indent?.(state.python, text, context) ?? null) : state.layout.indentation(text),
  languageData: {
    commentTokens: { line: "#" },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
    indentOnInput: MOVES_LINE,
  },
});

export const pellucid = (more: Extension) =>
  new LanguageSupport(language, [
    more,
    Prec.highest(indentUnit.of(" ".repeat(STEP))),
    foldService.of(linesIndentedUnder),
    syntaxHighlighting(HighlightStyle.define([{ tag: tags.labelName, class: "pellucid-hole" }], { scope: language })),
  ]);

function token(stream: StringStream, state: State): string | null {
  if (stream.eatSpace()) return null;
  const { kind, style } = readToken(stream, state.previous);
  if (kind === "COMMENT") return style;
  if (startsLine(stream)) {
    state.inMagic = kind === "MAGIC";
    if (!state.inMagic) state.layout.startLine(stream.indentation(), stream.string.trimStart());
  }
  if (stream.current() === "%%python") state.python = python.startState?.(stream.indentUnit);
  if (!state.inMagic) state.layout.take(kind);
  state.previous = kind;
  return style;
}

/** How CodeMirror copies the state of a mode that, like Python's, does not say how. */
function copyOf(state: object): object {
  return Object.fromEntries(Object.entries(state).map(([key, each]) => [key, Array.isArray(each) ? [...each] : each]));
}

function linesIndentedUnder({ doc }: EditorState, start: number): { from: number; to: number } | null {
  const head = doc.lineAt(start);
  const depth = head.text.search(/\S/);
  let to = head.to;
  for (let number = head.number + 1; depth >= 0 && number <= doc.lines; number++) {
    const line = doc.line(number);
    const indent = line.text.search(/\S/);
    if (indent > depth) to = line.to;
    else if (indent >= 0) break;
  }
  return to > head.to ? { from: head.to, to } : null;
}
