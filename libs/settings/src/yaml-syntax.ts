import { isScalar, visit, type Document, type ErrorCode, type YAMLError } from 'yaml';
import { MAX_DEPTH, misreadings, repeatedKeys, TOO_DEEP, type Fault } from './yaml-misreadings';

const CAUSES: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'This line is indented with a tab, which YAML forbids. Indent with spaces.',
  BLOCK_AS_IMPLICIT_KEY:
    'A key stands where a value should. Check the indentation here and on the next line, and put a value that contains ": " in quotes.',
  MULTILINE_IMPLICIT_KEY: 'This line is not of the form "key: value". Check the colon and the space after it.',
  BAD_DQ_ESCAPE: 'A backslash in double quotes starts an escape. Use single quotes, or write two backslashes.',
  RESOURCE_EXHAUSTION: TOO_DEEP,
};
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", '[': ']', '{': '}' };

/** What is wrong with a document before any schema is asked. */
export function syntaxFaults(document: Document.Parsed, text: string): Fault[] {
  // Errors after the first are mostly its echoes.
  const [error] = document.errors.toSorted((a, b) => a.pos[0] - b.pos[0]);
  if (error) return [unclosed(document, text, error) ?? { offset: error.pos[0], message: explain(error) }];
  const faults = misreadings(document, text);
  return faults.length > 0 ? faults : repeatedKeys(document);
}

function explain(error: YAMLError): string {
  const remedy = 'Check the indentation, and put a value that starts with a symbol in quotes.';
  return CAUSES[error.code] ?? `This is not valid YAML: ${error.message.slice(0, 120)}. ${remedy}`;
}

/** The parser notices a missing quote or bracket where the text runs out. People need the line where it opened. */
function unclosed(document: Document.Parsed, text: string, error: YAMLError): Fault | undefined {
  if (error.code !== 'MISSING_CHAR' && error.code !== 'BAD_INDENT') return undefined;
  let fault: Fault | undefined;
  visit(document, {
    Value(_key, node, ancestors) {
      const [start = 0, end = 0] = node.range ?? [];
      const closer = isScalar(node) || node.flow ? CLOSERS[text.charAt(start)] : undefined;
      if (closer && start < error.pos[0] && text.charAt(end - 1) !== closer)
        fault = {
          offset: start,
          message: `The ${text.charAt(start)} on this line is never closed. Add the ${closer}, and indent any further line of the value.`,
        };
      return ancestors.length > MAX_DEPTH ? visit.SKIP : undefined;
    },
  });
  return fault;
}
