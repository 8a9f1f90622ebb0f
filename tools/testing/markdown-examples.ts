import { match } from 'node:assert/strict';

/** Returns the `ts` and `sh` code blocks. A `console` block is for commands that tests cannot run, such as an install. */
export function extractExamples(markdown: string): { language: string; code: string }[] {
  return Array.from(markdown.matchAll(/^```(ts|sh)\n([^]*?)^```/gm), ([, language, code]) => ({ language, code }));
}

/** For each `console.log(…); // expected` line, checks that `stdout` has the comment's words and numbers in order. */
export function checkExampleOutput(code: string, stdout: string): void {
  const tokenize = (text: string) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
  for (const [, expected] of code.matchAll(/^console\.log\(.*\); \/\/ (.*)$/gm)) {
    match(` ${tokenize(stdout).join(' ')} `, new RegExp(` ${tokenize(expected).join(' (.* )?')} `));
  }
}
