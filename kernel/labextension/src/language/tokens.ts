/** Reading one token at a time, as `pellucid.syntax.lexer` does. The kind of a keyword or a symbol is its own text. */

import type { StringStream } from "@codemirror/language";

// A test holds these two lists to the lexer's.
const DECLARATION_KEYWORDS = new Set("def type record class instance constraint protocol mutual import".split(" "));
const OTHER_KEYWORDS = new Set("let mut assert not do end fn if else case when while for in".split(" "));
// These are names wherever a program binds them. The mode does not know what is bound, and goes by where they stand.
const LEADING_KEYWORDS = new Set(["return", "break", "continue", "rewrite"]);
const BEFORE_STATEMENT = new Set(["do", "else", "->", ";"]);

const MAGIC = /^%%?[a-z]\w*/;
const NAME = /^[\p{L}_][\p{L}\p{M}\p{N}_]*/u;
const HOLE = /^\?[\p{L}_][\p{L}\p{M}\p{N}_]*/u;
const ATTRIBUTE = /^@[\p{L}_][\p{L}\p{M}\p{N}_]*/u;
const NUMBER = /^\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][-+]\d)?\w*/;
const STRING = /^"(?:[^"\\]|\\.?)*"?/;
const CHARACTER = /^'(?:[^'\\]|\\u\{\w*\}|\\.)'/u;
const OPERATOR = /^(?:->|<-|=>|\|>|\|\||&&|\+\+|[=!<>]=|[-+*/<>=|&?])/;
const ENDS_OPERAND = /[\p{L}\p{N}_)\]}?"']/u;

export interface Token {
  kind: string;
  /** Highlighting tags. They are chosen among the few to which JupyterLab's themes give a colour. */
  style: string | null;
}

/** Takes the token that the stream is at. `previous` is the kind of the one before it. */
export function readToken(stream: StringStream, previous: string): Token {
  if (stream.match(/^#.*/)) return { kind: "COMMENT", style: "comment" };
  if (startsLine(stream) && stream.match(MAGIC)) return { kind: "MAGIC", style: "meta strong" };
  if (stream.match(ATTRIBUTE)) return { kind: "ATTRIBUTE", style: "meta" };
  if (stream.match(STRING) || stream.match(CHARACTER)) return { kind: "STRING", style: "string" };
  if (stream.match(NUMBER)) return { kind: "NUMBER", style: "number" };
  if (stream.match(NAME)) return word(stream, previous);
  if (!ENDS_OPERAND.test(stream.string.charAt(stream.pos - 1)) && stream.match(HOLE)) {
    return { kind: "HOLE", style: "labelName strong" };
  }
  if (stream.match(OPERATOR)) return { kind: stream.current(), style: "operator" };
  stream.next();
  return { kind: stream.current(), style: null };
}

export function startsLine(stream: StringStream): boolean {
  return stream.start === stream.string.search(/\S/);
}

function word(stream: StringStream, previous: string): Token {
  const text = stream.current();
  if (previous !== "." && isKeyword(text, stream, previous)) return { kind: text, style: "keyword" };
  if (previous === "def") return { kind: "NAME", style: "variableName.definition" };
  if (text === "true" || text === "false") return { kind: "NAME", style: "bool" };
  // Without a style a name is no token to JupyterLab's completer, which would then offer all the cell's other tokens.
  return { kind: "NAME", style: /^\p{Lu}/u.test(text) ? "propertyName" : "variableName" };
}

function isKeyword(text: string, rest: StringStream, previous: string): boolean {
  // Neither the field in `type: 1` nor the error code in `%%fails type-mismatch` starts a declaration.
  if (DECLARATION_KEYWORDS.has(text)) return !rest.match(/^(?:\s*:|-)/, false);
  if (LEADING_KEYWORDS.has(text)) {
    return (startsLine(rest) || BEFORE_STATEMENT.has(previous)) && !rest.match(/^(?:\s*[=:]|[(.])/, false);
  }
  if (text === "elif") return previous !== "def" && !rest.match(/^(?:\s*[=:,)]|[(.])/, false);
  if (text === "some") return Boolean(rest.match(/^\s+\p{Lu}/u, false));
  return OTHER_KEYWORDS.has(text);
}
