// Runs Vite on the jobs that bundles.py writes to standard input.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const root = fileURLToPath(new URL("..", import.meta.url));

// The oldest that docs/platforms.md names.
const BROWSERS = ["chrome112", "firefox121", "safari16.4"];

for (const { folder, pages, script, name, format, define, notices } of JSON.parse(readFileSync(0, "utf8"))) {
  const output = {
    format,
    entryFileNames: `${name}.js`,
    assetFileNames: `${name}[extname]`,
    codeSplitting: false,
  };
  await build({
    configFile: false,
    root,
    base: "./",
    publicDir: false,
    logLevel: "warn",
    define,
    build: {
      outDir: folder,
      emptyOutDir: false,
      target: BROWSERS,
      license: Boolean(notices) && { fileName: `${name}.licences.json` },
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
      cssCodeSplit: Boolean(pages),
      rolldownOptions: pages
        ? { input: pages }
        : { input: script, preserveEntrySignatures: "strict", output },
    },
  });
}
